// The join block that the step belongs to.

import { useRun, useSession } from "../../state/hooks";
import type { Session } from "../../state/session";

/** Its hypergraph, and the search as of the step. Both are undefined while they are about different blocks. */
export function useBlock() {
  const session = useSession();
  const step = session.step.value;
  // The graph is the same throughout a section, so it is asked for once.
  const section = session.planned.value?.outline.sections.findLast(({ first }) => first <= step);
  const graph = useRun("graphAt", section?.first ?? 0).value;
  const search = useRun("searchAt", step).value;
  return graph && search?.block === graph.block ? { graph, search } : { none: graph === null };
}

export const isSelected = ({ selection }: Session, relations: string[]) =>
  selection.value?.relations?.join() === relations.join();

/** Selects a set, so that its estimate is explained; a second time, lets it go. */
export function selectSet(session: Session, relations: string[]): void {
  session.select(isSelected(session, relations) ? undefined : { relations });
}
