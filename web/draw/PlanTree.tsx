import { useMemo } from "preact/hooks";
import type { PlanDetail, PlanNode } from "../generated";
import { useSession } from "../state/hooks";
import { plural } from "../ui/format";
import { Tree, type TreeNode, type TreeProps } from "./Tree";

/** By operator, or else by kind of join. */
const SYMBOLS: Record<string, string> = {
  Filter: "σ",
  CrossProduct: "×",
  inner: "⋈",
  left: "⟕",
  right: "⟖",
  full: "⟗",
  semi: "⋉",
  anti: "▷",
};

export const predicatesOf = (details: PlanDetail[]) => details.flatMap(({ predicate }) => predicate ?? []);

/** Changes how a node is drawn: its role, its edge's label, more details. */
export type Decorate = (node: PlanNode, drawn: TreeNode) => Partial<TreeNode> | undefined;

/** How many letters of an operator's details are shown before the rest is folded. */
const LETTERS = { filter: 100, join: 56, columns: 36 };
/** A longer condition goes without the names of its tables. */
const LONGEST_QUALIFIED = 32;
/** A single condition is shown whole up to this length. */
const LONGEST_CONDITION = 200;

/** As many of the first `parts` as have room in `letters`. */
function firstOf(parts: string[], letters: number): string[] {
  let used = 0;
  return parts.filter((part) => {
    used += part.length + 2;
    return used <= letters;
  });
}

/** Without the names of its tables, unless that leaves `id = id`. */
const shorten = ({ text, short }: PlanDetail) => (/^(\S+) \S+ \1$/.test(short) ? text : short);
const abridge = (detail: PlanDetail) =>
  detail.text.length > LONGEST_QUALIFIED ? shorten(detail) : detail.text;

type Wording = Pick<TreeNode, "title" | "details" | "brief" | "line">;

/** A filter or a join. It spells out its first conditions, or else those that are `wanted`, and counts the rest. */
export function conditionWording({ op, title, join, details }: PlanNode, wanted: number[] = []): Wording {
  const symbol = SYMBOLS[op] ?? SYMBOLS[join ?? ""];
  const heading = symbol ? `${symbol} ${title}` : title;
  const sought = details.filter(({ predicate }) => predicate !== null && wanted.includes(predicate));
  const candidates = sought.length > 0 ? sought : details;
  const [first] = candidates;
  if (!first) return { title: heading };

  const letters = op === "Filter" || sought.length > 0 ? LETTERS.filter : LETTERS.join;
  const fitting = firstOf(candidates.map(abridge), letters);
  const shown = candidates.slice(0, first.text.length > LONGEST_CONDITION ? 0 : Math.max(1, fitting.length));
  const rest = details.length - shown.length;
  const more = shown.length > 0 ? `${rest} more` : plural(rest, "long condition", "conditions");
  const conjoin = (parts: PlanDetail[], spell = ({ text }: PlanDetail) => text) =>
    parts
      .map(spell)
      .map((part) => (details.length > 1 && part.includes(" OR ") ? `(${part})` : part))
      .join(" AND ");
  const isPlain = op === "Filter" || op === "HashJoin" || op === "Join";
  return {
    title: heading,
    details: [conjoin(details)],
    brief: { text: conjoin(shown, abridge), more: rest > 0 ? more : undefined },
    line: [(isPlain && symbol) || heading, conjoin(shown, shorten), rest > 0 && `+ ${more}`]
      .filter(Boolean)
      .join(" "),
  };
}

/** Any other operator, with its columns, aggregates or keys. */
function columnWording({ op, title, alias, details }: PlanNode): Wording {
  const parts = details.map(({ short }) => short);
  const fitting = firstOf(parts, LETTERS.columns);
  const shown = alias && fitting.length < parts.length ? [] : fitting;
  const rest = parts.length - shown.length;
  const more = shown.length > 0 ? `${rest} more` : plural(rest, "column");
  return {
    title,
    details: [parts.join(", ")],
    brief: rest > 0 ? { text: shown.join(", "), more } : undefined,
    line: op === "Scan" ? title.replace(/^Scan /, "") : title,
  };
}

export function toTreeNode(node: PlanNode, decorate?: Decorate): TreeNode {
  const { id, op, alias, join, build, details, rows } = node;
  const drawn: TreeNode = {
    id,
    ...(op === "Filter" || join !== null ? conditionWording(node) : columnWording(node)),
    short: alias ?? undefined,
    rows,
    link: { nodes: [id], relations: alias ? [alias] : [], predicates: predicatesOf(details) },
    children: node.children.map((child, index) => ({
      side: build === null ? undefined : index === build ? "build side" : "probe side",
      ...toTreeNode(child, decorate),
    })),
  };
  const changes = decorate?.(node, drawn);
  // The shorter forms of the old words would hide the new ones.
  const outdated = changes?.details &&
    changes.details !== drawn.details && { brief: undefined, line: undefined };
  return { ...drawn, ...outdated, ...changes };
}

interface PlanTreeProps extends Pick<TreeProps, "label" | "maxScale"> {
  root: PlanNode | undefined;
  /** It should be memoized. */
  decorate?: Decorate;
  /** It is not the plan of the step, so the selection and the arithmetic are not about its operators. */
  isOther?: boolean;
}

/** A plan from the engine. Clicking an operator selects it, and clicking its rows shows their arithmetic. */
export function PlanTree({ root, decorate, isOther, ...props }: PlanTreeProps) {
  const session = useSession();
  const tree = useMemo(() => root && toTreeNode(root, decorate), [root, decorate]);
  if (isOther) return <Tree {...props} root={tree} />;
  const selected = session.selection.value?.node;
  const select = ({ id }: TreeNode) => session.select(id === selected ? undefined : { node: Number(id) });
  const explain = ({ id }: TreeNode) =>
    session.change(() => {
      session.select({ node: Number(id) });
      session.showView("why");
    });
  return <Tree {...props} root={tree} selected={selected} onSelect={select} onExplain={explain} />;
}
