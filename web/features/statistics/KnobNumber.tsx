import type { Knob, Target } from "../../generated";
import { useSession } from "../../state/hooks";
import { capitalized } from "../../ui/format";
import { DragNumber } from "../../ui/Num";
import { hasSizeUnit, trySetting } from "../../ui/Setting";
import { useEditor } from "./editor";

export function dragStyle({ kind, log, whole: integer, value, range, limits: [min, max] }: Knob) {
  const isSmallCount = integer && !log && range[1] <= 25;
  if (isSmallCount) return { min, max, integer, step: 1 };
  if (log || integer) return { min, max, integer };
  // A bound moves by about a hundredth of itself.
  const size = kind === "bound" ? 10 ** Math.max(0, Math.floor(Math.log10(Math.abs(value) || 1)) - 2) : 0.01;
  const isFine = kind === "bound" && !Number.isInteger(value) && size === 1;
  return { min, max, integer, step: kind === "share" ? 0.002 : isFine ? 0.01 : size };
}

export const settingOf = ({ parameter }: Knob) => /^setting\((.*)\)$/.exec(parameter)?.[1];

/** A belief that can be dragged or typed. One that is only assumed is shown faint. */
export function KnobNumber({ knob, target, edited }: { knob: Knob; target?: Target; edited?: boolean }) {
  const session = useSession();
  const editor = useEditor();
  const name = { parameter: knob.parameter, target };
  const asked = editor.asked(name).value;

  function onChange(value: number) {
    // Entering a guess makes it a belief. Entering a belief again is no edit.
    if (!knob.stated || value !== (asked ?? knob.value)) editor.set({ ...name, value });
  }

  const key = settingOf(knob);
  const takeSize = (text: string) =>
    key && hasSizeUnit(text) ? trySetting(session, key, text.trim()) : undefined;

  return (
    <span class={knob.stated || asked !== undefined ? undefined : "assumed"}>
      <DragNumber
        label={capitalized(knob.label)}
        value={asked ?? knob.value}
        {...dragStyle(knob)}
        edited={edited}
        whyMax={knob.kind === "distinct" ? "The table has no more rows, so change those first." : undefined}
        onChange={onChange}
        takeText={takeSize}
      />
    </span>
  );
}
