import type { ComponentChildren } from "preact";
import type { Knob } from "../../generated";
import { isAmong } from "./changes";
import { KnobNumber } from "./KnobNumber";

interface BeliefProps {
  knob: Knob;
  unit?: string;
  /** From `editedNumbers`. */
  edited: string;
  /** What the number is of. */
  children: ComponentChildren;
}

/** One line of the pane: a name, and its number. The number ends the last line of a name that wraps. */
export function Belief({ knob, unit, edited, children }: BeliefProps) {
  return (
    <div class="belief">
      {children}{" "}
      <span class="belief-value">
        <KnobNumber knob={knob} edited={isAmong(edited, knob)} />
        <span class="belief-unit">{unit}</span>
      </span>
    </div>
  );
}
