// The one number that Two plans, Sweep and Belief against truth move.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import * as v from "valibot";
import type { Edit, Knob, Scenario, Target } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { field } from "../../../state/field";
import { useEngine, useField, useRun, useSession } from "../../../state/hooks";
import { Counter } from "../../execution/counts";
import { useEditor } from "../../statistics/editor";
import { CHOSEN_AXIS, rangeOf, useLive, useNumbers, useUnmoved } from "./numbers";

export const AXIS = field("what-if.number", CHOSEN_AXIS, undefined);
/** The number of which the optimizer is not told. */
const HIDDEN = field("what-if.hidden", v.optional(v.string()), undefined);
const NOTHING: Scenario = { version: 1 };

export type Moved = ReturnType<typeof useMoved>;

/** It moves in the belief or, if the optimizer is not to know, only in the truth. */
export function useMoved() {
  const session = useSession();
  const editor = useEditor();
  const [axis, setAxis] = useField(AXIS);
  const { knobs, find } = useNumbers();
  const believed = useLive(find(axis));
  const parameter = believed?.parameter ?? "";
  const { knob, target, hasTruth, isInTruth } = useTarget(believed);

  const unmoved = useUnmoved(believed ? [parameter] : [], target);
  const usual = unmoved?.knobs[0] ?? knob;
  // A range that was stretched for the value must not shrink under the hand.
  const [grabbedAt, setGrabbedAt] = useState<number>();
  const range = knob && usual && rangeOf(usual, grabbedAt ?? knob.value, axis);

  // The curves do not depend on the number's own value, so they are made without its edit, and outlast a drag.
  const restsOnData = useRun(target === "truth" && "truthRestsOnData").value;
  const isCounted = useCounts(target === "truth" && restsOnData);
  const request = unmoved && range && isCounted ? { x: { parameter, ...range }, target } : undefined;
  const experiment = useExperiment("sweep", request, { scenario: unmoved?.scenario });
  const sweep = experiment.report?.x.knob.parameter === parameter ? experiment.report : undefined;

  /** A number that has been moved keeps its value, and changes hands. One that has not is left alone, as are its counts. */
  function setKnows(knows: boolean) {
    if (!knob || !usual) return;
    const { value } = knob;
    // Not to know of a correlation is to assume independence.
    const ignorant = knob.kind === "correlation" ? 0 : usual.value;
    const edits: Edit[] = [
      { parameter, value: knows ? null : value, target: "truth" },
      { parameter, value: knows ? value : usual.stated ? ignorant : null },
    ];
    void session.change(() => {
      session.put(HIDDEN, knows ? undefined : parameter);
      if (knows ? isInTruth : value !== ignorant) return editor.set(...edits);
    });
  }

  return {
    knobs,
    knob,
    target,
    axis,
    range,
    experiment,
    sweep,
    isCounted,
    setAxis,
    setKnows: hasTruth ? setKnows : undefined,
    move: (value: number) => void editor.set({ parameter, value, target }),
    isHeld: grabbedAt !== undefined,
    setHeld: (isHeld: boolean) => setGrabbedAt(isHeld ? knob?.value : undefined),
  };
}

/** The truth is moved if the user has asked for that, or if the scenario's `truth` states the number. */
function useTarget(believed: Knob | undefined) {
  const session = useSession();
  const parameter = believed?.parameter ?? "";
  const hasTruth = !!believed && believed.kind !== "cardinality" && believed.kind !== "setting";
  const truth = session.planned.value?.scenario.truth;
  const onlyTruth = useMemo(() => ({ ...NOTHING, truth }), [truth]);
  const stated = useEngine(truth && "changes", onlyTruth, NOTHING).value;
  const isInTruth = !!stated?.some((entry) => entry.parameter === parameter);
  const isHidden = hasTruth && (isInTruth || session.get(HIDDEN) === parameter);
  const actual = useRun(isHidden && "knob", parameter, "truth").value;
  const target: Target = isHidden ? "truth" : "belief";
  return { knob: actual?.parameter === parameter ? actual : believed, target, hasTruth, isInTruth };
}

/** Has the data counted while it `isNeeded`. Says whether nothing is left to wait for. */
export function useCounts(isNeeded: boolean | undefined): boolean {
  const { viewers } = useSession().service(Counter);
  useLayoutEffect(() => {
    if (!isNeeded) return;
    viewers.value++;
    return () => void viewers.value--;
  }, [isNeeded]);
  const hasCounts = useRun(isNeeded && "hasCounts").value;
  return isNeeded === false || !!hasCounts;
}
