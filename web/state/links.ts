// Linked highlighting: hovering a thing in one view lights it in all.

import type { TextRange } from "../generated";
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
  const { hover } = useSession();
  const hovered = hover.value;
  return {
    isLit: (link: Link | undefined): boolean =>
      !!link &&
      !!hovered &&
      (sameSet(link.relations, hovered.relations) ||
        share(link.nodes, hovered.nodes) ||
        share(link.predicates, hovered.predicates)),

    /** Spread these on the element that stands for `link`. */
    hover(link: Link | undefined) {
      if (!link) return {};
      const enter = () => {
        hover.value = link;
      };
      const leave = () => {
        hover.value = undefined;
      };
      return { onPointerEnter: enter, onPointerLeave: leave, onFocusIn: enter, onFocusOut: leave };
    },
  };
}
