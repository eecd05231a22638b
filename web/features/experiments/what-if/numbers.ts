// Which numbers the experiments move, and over what range. Neither changes because the number itself has moved.

import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import * as v from "valibot";
import { planner } from "../../../engine/planner";
import type { Knob, Scenario, Target } from "../../../generated";
import { useEngine, usePromise, useRun, useSession, useSlowEngine } from "../../../state/hooks";
import { useEditor } from "../../statistics/editor";

/** A number that the user has chosen, and the ends of its range if those were chosen too. */
export const CHOSEN_AXIS = v.optional(
  v.object({ parameter: v.string(), from: v.optional(v.number()), to: v.optional(v.number()) }),
);
export type ChosenAxis = v.InferOutput<typeof CHOSEN_AXIS>;

export interface Range {
  from: number;
  to: number;
}

const NO_KNOBS: Knob[] = [];

/**
 * The query's numbers. There may be hundreds, so they are not listed again when one moves: `useLive` has its value.
 * `likely` names them in an order that no edit changes, with the best to move first.
 */
export function useNumbers() {
  const session = useSession();
  const baseline = session.baseline.value;
  const { dataset, schema, query, profile, settings } = session.planned.value?.scenario ?? {};
  const unedited = useMemo(
    () => ({ ...baseline, dataset, schema, query }),
    [baseline, dataset, schema, query],
  );
  const { value: likely = [], pending } = useEngine(query !== undefined && "likelyNumbers", unedited);
  const list = () => (query === undefined ? undefined : session.run.knobs());
  const { value: knobs = NO_KNOBS } = usePromise(list, [unedited, profile, settings, planner.revision.value]);
  const named = (parameter: string | undefined) => knobs.find((knob) => knob.parameter === parameter);

  /** The chosen number if the query still has it, and otherwise the likeliest that `suits`. */
  function find(chosen: ChosenAxis, suits = (_: Knob) => true): Knob | undefined {
    const own = named(chosen?.parameter);
    if (own) return own;
    for (const parameter of likely) {
      const knob = named(parameter);
      if (knob && suits(knob)) return knob;
    }
    return pending ? undefined : knobs.find(suits);
  }
  return { knobs, find };
}

/** A listed number with its present value. The listed one stands in until that has come. */
export function useLive(listed: Knob | undefined): Knob | undefined {
  const live = useRun(listed && "knob", listed?.parameter ?? "").value;
  return live?.parameter === listed?.parameter ? live : listed;
}

/** The scenario with these numbers as they were when it was opened, and the numbers as they then are. */
export function useUnmoved(
  parameters: string[],
  target: Target,
): { scenario: Scenario; knobs: Knob[] } | undefined {
  const session = useSession();
  const editor = useEditor();
  const [first] = parameters;
  const planned = session.planned.value?.scenario;
  // A drag has one origin, so nothing is asked while it lasts.
  const scenario = planned && first ? editor.origin(planned, first) : undefined;
  const baseline = session.baseline.value;
  const names = parameters.map((parameter) => ({ parameter, target }));
  const { value } = useSlowEngine(scenario && "unmoved", scenario ?? baseline, names, baseline);
  return value?.knobs.every((knob, index) => knob.parameter === parameters[index]) ? value : undefined;
}

/** The ends that the user chose. Otherwise the number's usual range, stretched to a power of ten that holds `value`. */
export function rangeOf({ parameter, range, limits, log }: Knob, value: number, chosen: ChosenAxis): Range {
  const decade = (round: (power: number) => number) => 10 ** round(Math.log10(Math.abs(value)));
  let [from, to] = range;
  if (value > to) to = value > 0 ? decade(Math.ceil) : 0;
  if (value < from && value > 0) from = decade(Math.floor);
  if (value < from && value <= 0 && !log) from = value < 0 ? -decade(Math.ceil) : 0;
  const own = chosen?.parameter === parameter ? chosen : undefined;
  const within = (from: number, to: number) => ({
    from: Math.max(from, limits[0]),
    to: Math.min(to, limits[1]),
  });
  const wanted = within(own?.from ?? from, own?.to ?? to);
  // Another edit may have moved a limit past the chosen ends.
  return wanted.from < wanted.to ? wanted : within(from, to);
}

/** Whether the query has joins to order. It is true until the query is planned. */
export function useHasJoins(): boolean {
  const { planned } = useSession();
  return useComputed(() => planned.value?.outline.searches.length !== 0).value;
}
