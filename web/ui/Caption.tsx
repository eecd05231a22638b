import type { Fragment } from "../generated";
import { useSession } from "../state/hooks";
import { type Link, useLinks } from "../state/links";
import { formatExact } from "./format";
import { pressable } from "./hooks";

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

/** A sentence from the engine, with its roles in colour and its names linked. */
export function Caption({ parts }: { parts: Fragment[] | null | undefined }) {
  const session = useSession();
  const links = useLinks();
  return (
    <span class="caption">
      {parts?.map(({ text, role, value, link: target }, index) => {
        const link = toLink(target);
        const relations = link?.relations;
        return (
          <span
            key={index}
            title={value === undefined ? undefined : formatExact(value)}
            {...links.props(link, STYLES[role])}
            {...pressable(text, relations && (() => session.select({ relations })))}
          >
            {text}
          </span>
        );
      })}
    </span>
  );
}
