// The page keeps its last good plan while the input is broken. A file cannot be dimmed, so none is made of that plan.

import { describeFailure } from "../../engine/protocol";
import type { Session } from "../../state/session";

/** Why there is no plan of the present input to export, if there is none. May read signals. */
export function whyNoPlan({ error, awaitsData }: Session): string | undefined {
  if (awaitsData.value) return "there is nothing to export until your files have loaded";
  if (!error.value) return undefined;
  return `nothing is exported, as the query cannot be planned as it is now. ${describeFailure(error.value)}`;
}

/** Waits for the plan of the present input, and throws if there is none. */
export async function requirePlan(session: Session): Promise<void> {
  await session.untilPlanned();
  const refusal = whyNoPlan(session);
  if (refusal) throw new Error(refusal);
}
