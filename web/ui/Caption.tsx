import type { Fragment } from "../generated";
import { useSession } from "../state/hooks";
import { type Link, useLinks } from "../state/links";
import { formatExact } from "./format";
import { findTerms, namesIn, type TermName } from "./glossary";
import { pressable } from "./hooks";
import { Explained, withTerms } from "./Term";

const STYLES: Record<Fragment["role"], string | undefined> = {
  text: undefined,
  code: "mono",
  strong: "strong",
  subgraph: "chip role-subgraph",
  complement: "chip role-complement",
  kept: "chip role-kept",
  misestimated: "chip role-bad",
};

function toLink(link: Fragment["link"]): Link | undefined {
  if (!link) return undefined;
  if ("node" in link) return { nodes: [link.node] };
  return "predicate" in link ? { predicates: [link.predicate] } : link;
}

interface CaptionProps {
  parts: Fragment[] | null | undefined;
  /** Whether a click on some tables selects them. */
  selects?: boolean;
  /** Whether its terms of art are explained, which makes it a stop for the keyboard. */
  explains?: boolean;
}

/** A sentence from the engine, with its roles in colour, its names linked and its terms of art explained. */
export function Caption({ parts, selects = true, explains = true }: CaptionProps) {
  const session = useSession();
  const links = useLinks();
  const terms = new Set<TermName>();
  const isName = namesIn(session.scenario.peek().query ?? "");
  const explained = (text: string) => withTerms(findTerms(text, terms, isName), false);

  const drawn = parts?.map(({ text, role, value, link: target }, index) => {
    const link = toLink(target);
    const relations = link?.relations;
    const isProse = (role === "text" || role === "strong") && !relations;
    return (
      <span
        key={index}
        title={value === undefined ? undefined : formatExact(value)}
        {...links.props(link, STYLES[role])}
        {...pressable(text, relations && selects ? () => session.select({ relations }) : undefined)}
      >
        {isProse && explains ? explained(text) : text}
      </span>
    );
  });
  return (
    <Explained class="caption" terms={[...terms]}>
      {drawn}
    </Explained>
  );
}
