// The join block that the step belongs to, and the set that is selected in it.

import type { GraphView, SearchView } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import { searchAround } from "../../state/player";
import type { Session } from "../../state/session";
import type { SetPart } from "./SetColumns";

/** Its hypergraph, and the search as of the step. Both are undefined while they are about different blocks. */
export function useBlock() {
  const session = useSession();
  const step = session.step.value;
  const outline = session.planned.value?.outline;
  // The graph is the same throughout a search, so it is asked for once.
  const graph = useRun("graphAt", (outline && searchAround(step, outline)?.first) ?? step).value;
  const search = useRun("searchAt", step).value;
  return graph && search?.block === graph.block ? { graph, search } : { none: graph === null };
}

export const aliasesOf = ({ relations }: GraphView) => relations.map(({ alias }) => alias);

/** The step's two sets, in their colours. */
export const halvesOf = ({ subgraph, complement }: SearchView): SetPart[] => [
  { relations: subgraph, role: "subgraph" },
  { relations: complement, role: "complement" },
];

export const isSameSet = (a: string[] = [], b: string[] = []) =>
  a.length === b.length && a.every((alias) => b.includes(alias));

export const isSelected = ({ selection }: Session, relations: string[]) =>
  isSameSet(selection.value?.relations, relations);

/** The selected set, or the relation whose operator is selected, unless it is of another join block. */
export function selectedIn({ selection }: Session, graph: GraphView | undefined): string[] | undefined {
  const relation = graph?.relations.find(({ node }) => node === selection.value?.node);
  const set = selection.value?.relations ?? (relation && [relation.alias]);
  return graph && set?.length && set.every((alias) => aliasesOf(graph).includes(alias)) ? set : undefined;
}

/** Selects a set; a second time, lets it go. */
export function selectSet(session: Session, relations: string[]): void {
  session.select(isSelected(session, relations) ? undefined : { relations });
}

/** Selects a set, and shows the view that has the arithmetic of its rows (`why`) or of its cost (`best`). */
export function explainSet(session: Session, relations: string[], view: "why" | "best"): void {
  session.change(() => {
    session.select({ relations });
    session.showView(view);
  });
}

/** A number in a row has its own click, which must not be the row's as well. */
export const isOnButton = ({ target }: Event) =>
  target instanceof Element && target.closest("button") !== null;
