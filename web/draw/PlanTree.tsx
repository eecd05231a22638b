import { useMemo } from "preact/hooks";
import type { PlanDetail, PlanNode } from "../generated";
import { useSession } from "../state/hooks";
import { Tree, type TreeNode } from "./Tree";

const JOIN_SYMBOLS: Record<string, string> = {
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

export function toTreeNode(node: PlanNode, decorate?: Decorate): TreeNode {
  const { id, op, title, alias, join, details, rows } = node;
  const conditions = op === "Filter" || join !== null;
  const symbol = op === "Filter" ? "σ" : JOIN_SYMBOLS[join ?? ""];
  const shorts = details.map(({ short }) => short);
  const texts = join === null ? shorts : details.map(({ text }) => text);
  const drawn: TreeNode = {
    id,
    title: symbol && op !== "CrossProduct" ? `${symbol} ${title}` : title,
    line: symbol && shorts.length > 0 ? `${symbol} ${shorts.join(", ")}` : undefined,
    short: op === "CrossProduct" ? "×" : (alias ?? symbol),
    details: [texts.join(conditions ? " AND " : ", ")],
    rows,
    link: { nodes: [id], relations: alias ? [alias] : [], predicates: predicatesOf(details) },
    children: node.children.map((child) => toTreeNode(child, decorate)),
  };
  return { ...drawn, ...decorate?.(node, drawn) };
}

/** A plan from the engine. Clicking an operator selects it. `decorate` should be memoized. */
export function PlanTree(props: { label: string; root: PlanNode | undefined; decorate?: Decorate }) {
  const { label, root, decorate } = props;
  const session = useSession();
  const tree = useMemo(() => root && toTreeNode(root, decorate), [root, decorate]);
  const selected = session.selection.value?.node;
  const select = ({ id }: TreeNode) => session.select(id === selected ? undefined : { node: Number(id) });
  return <Tree label={label} root={tree} selected={selected} onSelect={select} />;
}
