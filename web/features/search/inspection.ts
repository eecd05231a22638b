// While DPhyp's pseudocode or call stack is in sight, the query graph shows one call's neighbourhood.

import { computed, signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import * as v from "valibot";
import type { CallView } from "../../generated";
import { field } from "../../state/field";
import { useRun, useSession } from "../../state/hooks";

/** Which call that is, counted from the outermost. With null, the innermost. */
export const DEPTH = field(
  "call-stack.depth",
  v.nullable(v.pipe(v.number(), v.integer(), v.minValue(0))),
  null,
);

export const shownDepth = (depth: number | null, stack: CallView[]) =>
  Math.min(depth ?? stack.length, stack.length - 1);

/** Which of the two views are in sight. */
export class Inspection {
  readonly inSight = signal<("dphyp" | "call-stack")[]>([]);
  readonly isOpen = computed(() => this.inSight.value.includes("dphyp"));
}

/** DPhyp as of the step, for a view that shows it. */
export function useInspection(view: "dphyp" | "call-stack") {
  const session = useSession();
  const { inSight } = session.service(Inspection);
  useLayoutEffect(() => {
    inSight.value = [...inSight.peek(), view];
    return () => {
      inSight.value = inSight.peek().filter((other) => other !== view);
    };
  }, [inSight]);
  return useRun("dphypAt", session.step.value).value;
}

export function useInspectedCall() {
  const session = useSession();
  const isInspected = session.service(Inspection).inSight.value.length > 0;
  const stack = useRun(isInspected && "dphypAt", session.step.value).value?.stack ?? [];
  return { isInspected, call: stack[shownDepth(session.get(DEPTH), stack)] };
}
