import { useMemo } from "preact/hooks";
import type { PlanNode } from "../generated";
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

/** Changes how a node is drawn: its role, its edge's label, more details. */
export type Decorate = (node: PlanNode, drawn: TreeNode) => Partial<TreeNode> | undefined;

export function toTreeNode(node: PlanNode, decorate?: Decorate): TreeNode {
  const { id, op, title, alias, join, details, rows } = node;
  const conditions = op === "Filter" || join !== null;
  const symbol = join === null ? (op === "Filter" ? "σ" : undefined) : JOIN_SYMBOLS[join];
  const texts = details.map((detail) => (join === null ? detail.short : detail.text));
  const drawn: TreeNode = {
    id,
    title: symbol && op !== "CrossProduct" ? `${symbol} ${title}` : title,
    line:
      symbol && texts.length > 0
        ? `${symbol} ${details.map((detail) => detail.short).join(", ")}`
        : undefined,
    short: op === "CrossProduct" ? "×" : (alias ?? symbol),
    details: [texts.join(conditions ? " AND " : ", ")],
    rows,
    link: {
      nodes: [id],
      relations: alias ? [alias] : [],
      predicates: details.flatMap(({ predicate }) => predicate ?? []),
    },
    children: node.children.map((child) => toTreeNode(child, decorate)),
  };
  return { ...drawn, ...decorate?.(node, drawn) };
}

/** A plan from the engine. Clicking an operator selects it. `decorate` should be memoized. */
export function PlanTree({
  label,
  root,
  decorate,
}: {
  label: string;
  root: PlanNode | undefined;
  decorate?: Decorate;
}) {
  const { selection } = useSession();
  const tree = useMemo(() => root && toTreeNode(root, decorate), [root, decorate]);
  const selected = selection.value?.node;
  const select = ({ id }: TreeNode) => {
    selection.value = id === selected ? undefined : { node: Number(id) };
  };
  return <Tree label={label} root={tree} selected={selected} onSelect={select} />;
}
