// A set of exercises, which the document holds, and the reader's answers, which the browser keeps.

import * as v from "valibot";
import { field } from "../../../state/field";
import { Records } from "../../../state/records";
import type { Session } from "../../../state/session";
import { readPreference, savePreference, smallStore } from "../../../state/storage";

export const KINDS = {
  estimate: "Estimate this join",
  pair: "Name the next pair",
  memo: "Fill in the memo",
  filter: "May this filter move?",
  beat: "Beat the optimizer",
};
export type Kind = keyof typeof KINDS;
export const ALL_KINDS = Object.keys(KINDS) as Kind[];
export const MAX_EACH = 10;

const exerciseSet = v.object({
  seed: v.pipe(v.number(), v.safeInteger()),
  kinds: v.pipe(
    v.array(v.picklist(ALL_KINDS)),
    v.transform((kinds) => ALL_KINDS.filter((kind) => kinds.includes(kind))),
  ),
  /** How many of each kind. */
  each: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_EACH)),
});
export type ExerciseSet = v.InferOutput<typeof exerciseSet>;

export const SET = field(
  "exercises.set",
  exerciseSet,
  { seed: 1, kinds: ALL_KINDS, each: 1 },
  { lasting: true },
);

/** The short link to a set, without its `#`. */
export const toParameters = ({ seed, kinds, each }: ExerciseSet) =>
  `v=1&tool=exercises&seed=${seed}&kinds=${kinds.join()}&each=${each}`;

function fromParameters(parameters: URLSearchParams): ExerciseSet | undefined {
  const read = v.safeParse(exerciseSet, {
    seed: Number(parameters.get("seed") ?? Number.NaN),
    kinds: parameters.get("kinds")?.split(",").filter(Boolean) ?? ALL_KINDS,
    each: Number(parameters.get("each") ?? 1),
  });
  return read.success ? read.output : undefined;
}

export const lastAnsweredSet = () => fromParameters(new URLSearchParams(readPreference("exercises")));

/** A link to the exercises that names no set comes back to the one that was answered last. */
export function readSetLink(parameters: URLSearchParams, session: Session): void {
  const isNamed = parameters.has("seed");
  if (!isNamed && (parameters.get("tool") !== "exercises" || parameters.has("place"))) return;
  const set = isNamed ? fromParameters(parameters) : lastAnsweredSet();
  if (set) session.put(SET, set);
  else if (isNamed) {
    session.showView("exercises");
    throw new Error(
      `a set of exercises has a whole seed, 1 to ${MAX_EACH} of each kind, and kinds among ${ALL_KINDS.join(", ")}`,
    );
  }
}

export interface Attempt {
  answers: string[];
  verdict?: { right: boolean[]; comment?: string };
  revealed?: boolean;
}

/** They are no part of the document, so that a shared link does not give them away. */
export class Answers {
  /** By the exercise's id, which holds its seed. */
  readonly attempts = new Records<Attempt>(smallStore, "attempt/");
  /** The exercise that was left for the views, to scroll to on the way back. */
  visited: string | undefined;

  constructor() {
    void this.attempts.refresh();
  }

  save(set: ExerciseSet, id: string, attempt: Attempt): void {
    savePreference("exercises", toParameters(set));
    void this.attempts.set(id, attempt);
  }
}
