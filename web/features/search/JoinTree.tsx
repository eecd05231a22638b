import { useMemo } from "preact/hooks";
import { predicatesOf } from "../../draw/PlanTree";
import { Tree, type TreeNode } from "../../draw/Tree";
import type { JoinNode } from "../../generated";
import { useSession } from "../../state/hooks";
import { formatNumber, type Role } from "../../ui/format";
import { explainSet, isSelected, selectSet } from "./block";
import type { SetPart } from "./SetColumns";

/** A larger tree says what only its top costs, so that each join keeps to one line. */
const MOST_WITH_COSTS = 4;

/** `costed` is how many levels of joins say their cost. */
function toNode(
  { id, set, title, short, details, rows, cost, children }: JoinNode,
  costed: number,
): TreeNode {
  const filters = details.length > 0 ? [`σ ${details.map((detail) => detail.short).join(", ")}`] : [];
  return {
    id,
    title,
    short,
    rows,
    details: children.length === 0 ? filters : costed > 0 ? [`cost ${formatNumber(cost)}`] : [],
    link: { relations: set, predicates: predicatesOf(details) },
    children: children.map((child) => toNode(child, costed - 1)),
  };
}

export const joinTreeNode = (root: JoinNode) => toNode(root, Number.POSITIVE_INFINITY);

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
    const top = root.set.length > MOST_WITH_COSTS ? toNode(root, 1) : joinTreeNode(root);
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
