// Version 1 did not number the steps of the searches that Finish makes to price an early grouping.

import type { Outline } from "../../generated";
import type { Session } from "../../state/session";

function indexToday(number: number, { sections }: Outline): number {
  const finish = sections.findIndex(({ stage }) => stage === "finish");
  const unnumbered = sections.slice(finish).filter(({ stage }) => stage === "fork" || stage === "search");
  let index = number;
  for (const { first, count } of finish < 0 ? [] : unnumbered) if (first <= index) index += count;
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
