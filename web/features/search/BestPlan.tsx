import { useMemo } from "preact/hooks";
import { predicatesOf } from "../../draw/PlanTree";
import { Tree, type TreeNode } from "../../draw/Tree";
import type { JoinNode } from "../../generated";
import { useSession } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { formatNumber, type Role } from "../../ui/format";
import { selectSet, useBlock } from "./block";
import { NoJoin } from "./QueryGraph";

export function joinTreeNode({ id, set, title, short, details, rows, cost, children }: JoinNode): TreeNode {
  const filters = details.length > 0 ? `σ ${details.map((detail) => detail.short).join(", ")}` : "no filter";
  return {
    id,
    title,
    short,
    rows,
    details: [children.length > 0 ? `cost ${formatNumber(cost)}` : filters],
    link: { relations: set, predicates: predicatesOf(details) },
    children: children.map(joinTreeNode),
  };
}

/** A join tree from the engine. Clicking a node selects its set. */
export function JoinTree(props: { label: string; root: JoinNode | null | undefined; role?: Role | null }) {
  const { label, root, role } = props;
  const session = useSession();
  const tree = useMemo(() => root && { ...joinTreeNode(root), role }, [root, role]);
  const wanted = session.selection.value?.relations?.join();
  const find = (node: JoinNode): string | undefined =>
    node.set.join() === wanted ? node.id : node.children.map(find).find(Boolean);
  return (
    <Tree
      label={label}
      root={tree}
      selected={root ? find(root) : undefined}
      onSelect={({ link }) => selectSet(session, link?.relations ?? [])}
      onExplain={({ link }) =>
        session.change(() => {
          session.select({ relations: link?.relations });
          session.showView("why");
        })
      }
      firstJoinFirst
    />
  );
}

export function BestPlan() {
  const { search, none } = useBlock();
  return (
    <Card title="Best plan so far" hint={search?.bestText}>
      {none && <NoJoin />}
      {search && !search.best && <p class="empty">The memo holds no plan yet.</p>}
      {search?.best && (
        <JoinTree label="Best join tree" root={search.best} role={search.complete ? "kept" : undefined} />
      )}
    </Card>
  );
}
