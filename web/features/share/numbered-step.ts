// Version 1 did not number the steps of the searches that price an early grouping, after the winner is known.

import type { Outline } from "../../generated";
import type { Session } from "../../state/session";

function indexToday(number: number, { sections, stages }: Outline): number {
  const winner = stages.find(({ id }) => id === "search")?.result ?? 0;
  let index = number;
  for (const { stage, first, count } of sections) {
    const wasUnnumbered = first > winner && (stage === "fork" || stage === "search");
    if (wasUnnumbered && first <= index) index += count;
  }
  return index;
}

/** A link that version 1 wrote has no `place`. If it gives a step by number, it opens on the step that was meant. */
export async function readNumberedStep(parameters: URLSearchParams, session: Session): Promise<void> {
  const number = session.position.peek();
  if (!parameters.has("v") || parameters.has("place") || typeof number !== "number") return;
  await session.untilPlanned();
  const outline = session.planned.peek()?.outline;
  if (outline && !session.error.peek()) session.goTo(indexToday(number, outline));
}
