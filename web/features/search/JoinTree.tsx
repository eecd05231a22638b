import { useMemo } from "preact/hooks";
import { predicatesOf } from "../../draw/PlanTree";
import { Tree, type TreeNode } from "../../draw/Tree";
import type { JoinNode } from "../../generated";
import { useSession } from "../../state/hooks";
import { formatNumber, type Role } from "../../ui/format";
import { explainSet, isSelected, selectSet } from "./block";
import type { SetPart } from "./SetColumns";

export function joinTreeNode({ id, set, title, short, details, rows, cost, children }: JoinNode): TreeNode {
  const filters = details.length > 0 ? [`σ ${details.map((detail) => detail.short).join(", ")}`] : [];
  return {
    id,
    title,
    short,
    rows,
    details: children.length > 0 ? [`cost ${formatNumber(cost)}`] : filters,
    link: { relations: set, predicates: predicatesOf(details) },
    children: children.map(joinTreeNode),
  };
}

interface JoinTreeProps {
  label: string;
  root: JoinNode | null | undefined;
  role?: Role | null;
  /** The roles of the root's two inputs. */
  parts?: SetPart[];
  /** By default, clicking a node selects its set. */
  onSelect?: (set: string[]) => void;
}

/** A join tree from the engine. */
export function JoinTree({ label, root, role, parts, onSelect }: JoinTreeProps) {
  const session = useSession();
  const tree = useMemo(() => {
    if (!root) return undefined;
    const roleOf = (input?: JoinNode) =>
      parts?.find(({ relations }) => relations.join() === input?.relations.join())?.role;
    const top = joinTreeNode(root);
    return {
      ...top,
      role,
      isSubject: true,
      children: top.children.map((child, side) => ({
        ...child,
        role: roleOf(root.children[side]),
        isSubject: false,
      })),
    };
  }, [root, role, JSON.stringify(parts)]);
  const find = (node: JoinNode): string | undefined =>
    isSelected(session, node.set) ? node.id : node.children.map(find).find(Boolean);
  const select = onSelect ?? ((set) => selectSet(session, set));
  return (
    <Tree
      label={label}
      root={tree}
      selected={root ? find(root) : undefined}
      onSelect={({ link }) => select(link?.relations ?? [])}
      onExplain={({ link }) => explainSet(session, link?.relations ?? [], "why")}
      firstJoinFirst
    />
  );
}
