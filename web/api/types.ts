import type { Diagnostic, RobustnessRequest, StepView, WorkloadRequest } from "../generated";

/** The steps of one kind. */
export type StepOf<Kind extends StepView["kind"]> = Extract<StepView, { kind: Kind }>;

export interface Hooks {
  /** A rewrite rule was applied or declined. */
  onRule?(step: StepOf<"rule">): void;
  /** A pass has finished. */
  onPass?(step: StepOf<"pass">): void;
  /** A join block came apart into a hypergraph and statistics. */
  onFork?(step: StepOf<"fork">): void;
  /** The search found a csg-cmp-pair. */
  onPair?(step: StepOf<"pair">): void;
  /** The memo took, improved or rejected a plan. */
  onMemo?(step: StepOf<"memo">): void;
}

/** An experiment that runs queries, with its name as `kind`. */
export type StudyRequest =
  | ({ kind: "workload" } & WorkloadRequest)
  | { kind: "techniques" }
  | ({ kind: "robustness" } & RobustnessRequest);

/** What bad input throws. `message` has the reason, the place and the hint in one line. */
export type PlanscopeError = Error & Diagnostic;

export function isPlanscopeError(thrown: unknown): thrown is PlanscopeError {
  return thrown instanceof Error && thrown.name === "PlanscopeError";
}
