// Linked highlighting: hovering a thing in one view lights it in all.

import type { TextRange } from "../generated";
import { classes } from "../ui/format";
import { useSession } from "./hooks";

/** What a thing on the page stands for. Give whatever is known. */
export interface Link {
  /** By alias. */
  relations?: string[];
  nodes?: number[];
  predicates?: number[];
  /** In the query's text. Those of relations, nodes and predicates are found without being given. */
  ranges?: TextRange[];
}

const share = <T>(a: T[] = [], b: T[] = []) => a.some((item) => b.includes(item));

/** A single relation is lit by any set that holds it; a larger set, only by itself. */
function sameSet(item: string[] = [], hovered: string[] = []): boolean {
  return (
    (item.length === 1 || (item.length > 1 && item.length === hovered.length)) &&
    item.every((alias) => hovered.includes(alias))
  );
}

export function useLinks() {
  const session = useSession();
  const hovered = session.hover.value;

  function isLit(link: Link | undefined): boolean {
    if (!link || !hovered) return false;
    return (
      sameSet(link.relations, hovered.relations) ||
      share(link.nodes, hovered.nodes) ||
      share(link.predicates, hovered.predicates)
    );
  }

  /** The handlers of an element that stands for `link`. */
  function hover(link: Link | undefined) {
    if (!link) return {};
    const point = (at?: Link) => () => {
      session.hover.value = at;
    };
    return {
      onPointerEnter: point(link),
      onPointerLeave: point(),
      onFocusIn: point(link),
      onFocusOut: point(),
    };
  }

  /** Spread these on an element that lights and is lit. `names` are its other classes. */
  const props = (link: Link | undefined, ...names: Parameters<typeof classes>) => ({
    class: classes(...names, isLit(link) && "lit"),
    ...hover(link),
  });

  return { isLit, hover, props };
}
