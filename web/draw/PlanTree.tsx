import { useMemo } from "preact/hooks";
import type { PlanNode } from "../generated";
import { useRun, useSession, useStep } from "../state/hooks";
import { useLinks } from "../state/links";
import { Card } from "../ui/Card";
import { classes } from "../ui/format";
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

/** The plan as of the step, with the operators that the step touched. */
export function PlanView() {
  const session = useSession();
  const links = useLinks();
  const step = useStep();
  const plan = useRun("planAt", session.step.value).value;
  const decorate = useMemo((): Decorate => {
    const carried = plan?.bag.map(({ predicate }) => predicate) ?? [];
    return ({ id, op, details }) => {
      const role =
        step?.kind === "rule" && step.nodes.includes(id)
          ? step.applied
            ? "changed"
            : "complement"
          : undefined;
      // A filter whose conditions are all in the bag stays in the plan only to keep it runnable.
      const emptied = op === "Filter" && details.every(({ predicate }) => carried.includes(predicate));
      return emptied ? { role: role ?? "dropped", details: ["in the bag"], line: "σ in the bag" } : { role };
    };
  }, [step, plan]);

  const hint =
    step?.kind === "rule"
      ? step.algebra
      : step?.kind === "bind"
        ? "as it was written"
        : "estimated rows on each edge";
  return (
    <Card title="Plan" hint={hint}>
      <PlanTree label="Plan tree" root={plan?.root} decorate={decorate} />
      {plan && plan.bag.length > 0 && (
        <div class="bag well row">
          <h3>Filters in the bag</h3>
          {plan.bag.map(({ text, predicate }, index) => {
            const link = { predicates: predicate === null ? [] : [predicate] };
            return (
              <code
                key={index}
                class={classes("chip clip role-changed", links.isLit(link) && "lit")}
                title={text}
                {...links.hover(link)}
              >
                {text}
              </code>
            );
          })}
        </div>
      )}
    </Card>
  );
}
