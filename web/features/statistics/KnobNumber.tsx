import type { Knob, Target } from "../../generated";
import { capitalized } from "../../ui/format";
import { DragNumber } from "../../ui/Num";
import { useEditor } from "./editor";

export function dragStyle({ kind, log, limits: [min, max] }: Knob) {
  const step = kind === "share" ? 0.002 : 0.01;
  return { min, max, step: log ? undefined : step, integer: kind === "rows" || kind === "distinct" };
}

/** A belief that can be dragged or typed. One that is only assumed is shown faint. */
export function KnobNumber({ knob, target, edited }: { knob: Knob; target?: Target; edited?: boolean }) {
  const editor = useEditor();
  return (
    <span class={knob.stated ? undefined : "assumed"}>
      <DragNumber
        label={capitalized(knob.label)}
        value={knob.value}
        {...dragStyle(knob)}
        edited={edited}
        onChange={(value) => editor.set({ parameter: knob.parameter, value, target })}
      />
    </span>
  );
}
