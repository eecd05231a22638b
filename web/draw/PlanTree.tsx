import { useMemo } from "preact/hooks";
import type { PlanDetail, PlanNode } from "../generated";
import { useSession } from "../state/hooks";
import type { Selection } from "../state/moment";
import { wordingOf } from "./plan-wording";
import { Tree, type TreeNode, type TreeProps } from "./Tree";

export const predicatesOf = (details: PlanDetail[]) => details.flatMap(({ predicate }) => predicate ?? []);

/** Changes how a node is drawn: its role, its edge's label, more details. */
export type Decorate = (node: PlanNode, drawn: TreeNode) => Partial<TreeNode> | undefined;

export function toTreeNode(node: PlanNode, decorate?: Decorate): TreeNode {
  const { id, op, alias, build, details, rows } = node;
  const drawn: TreeNode = {
    id,
    ...wordingOf(node),
    short: alias ?? undefined,
    rows,
    // EXPLAIN's operators are numbered apart from the executor's.
    link: {
      nodes: node.cost ? [] : [id],
      relations: alias ? [alias] : [],
      predicates: predicatesOf(details),
    },
    children: node.children.map((child, index) => ({
      side: build === null ? undefined : index === build ? "build side" : "probe side",
      part: op === "With" ? ["definition", "main query"][index] : undefined,
      ...toTreeNode(child, decorate),
    })),
  };
  const changes = decorate?.(node, drawn);
  // The shorter forms of the old words would hide the new ones.
  const outdated = changes?.details &&
    changes.details !== drawn.details && { brief: undefined, line: undefined };
  return { ...drawn, ...outdated, ...changes };
}

export const operatorsOf = (node: PlanNode): PlanNode[] => [node, ...node.children.flatMap(operatorsOf)];

/** The aliases of the tables below an operator, in alphabetical order. */
export const tablesOf = (top: PlanNode) =>
  operatorsOf(top)
    .flatMap(({ alias }) => alias ?? [])
    .sort();

/** The operator that a selection means. For a set of tables it is the one that joins and filters just those. */
export function selectedIn(root: PlanNode | undefined, selection: Selection | undefined): number | undefined {
  const { node, relations } = selection ?? {};
  if (!root || node !== undefined || !relations) return node;
  const wanted = relations.toSorted().join();
  const isJoinOrTable = ({ op, join, alias, children }: PlanNode): boolean =>
    op === "Filter" ? children.every(isJoinOrTable) : join !== null || alias !== null;
  return operatorsOf(root).find((each) => isJoinOrTable(each) && tablesOf(each).join() === wanted)?.id;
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
  const selection = isOther ? undefined : session.selection.value;
  const selected = useMemo(() => selectedIn(root, selection), [root, selection]);
  if (isOther) return <Tree {...props} root={tree} />;
  const select = ({ id }: TreeNode) => session.select(id === selected ? undefined : { node: Number(id) });
  const explain = ({ id }: TreeNode) =>
    session.change(() => {
      session.select({ node: Number(id) });
      session.showView("why");
    });
  return <Tree {...props} root={tree} selected={selected} onSelect={select} onExplain={explain} />;
}
