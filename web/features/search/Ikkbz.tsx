import { useMemo } from "preact/hooks";
import * as v from "valibot";
import { Tree, type TreeNode } from "../../draw/Tree";
import type { GraphView, PrecedenceView } from "../../generated";
import { field } from "../../state/field";
import { useField, useRun, useSession } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { Select } from "../../ui/controls";
import { formatNumber } from "../../ui/format";
import { Num } from "../../ui/Num";
import { Table } from "../../ui/Table";
import { useBlock } from "./block";
import { NoJoin } from "./QueryGraph";

/** The alias of the root whose tree is shown. With none, it is the step's. */
const ROOT = field("ikkbz.root", v.string(), "");

const sizeOf = ({ children }: TreeNode): number => children.reduce((sum, child) => sum + sizeOf(child), 1);

function precedenceNode(graph: GraphView, tree: PrecedenceView, relation: number): TreeNode {
  const alias = graph.relations[relation]?.alias ?? "";
  const ranked = tree.nodes.find((node) => node.relation === relation);
  const children = tree.nodes
    .filter(({ parent }) => parent === relation)
    .map((child) => precedenceNode(graph, tree, child.relation));
  return {
    id: relation,
    title: alias,
    details: [ranked ? `rank ${formatNumber(ranked.rank)}` : "root"],
    edgeLabel: ranked && `× ${formatNumber(ranked.selectivity)}`,
    role: ranked ? undefined : "subgraph",
    link: { relations: [alias] },
    // Each relation has its own rank, so a list must fold none away.
    isSubject: true,
    children: children.toSorted((a, b) => sizeOf(b) - sizeOf(a)),
  };
}

/** IKKBZ's precedence tree for one root, and the chain that it becomes. */
export function Ikkbz() {
  const { graph, none } = useBlock();
  const ranks = useRun("ikkbzAt", useSession().step.value).value;
  const [alias, setAlias] = useField(ROOT);
  const picked = ranks?.trees.findIndex(({ order }) => order[0] === alias) ?? -1;
  const root = picked >= 0 ? picked : (ranks?.root ?? 0);
  const tree = ranks?.trees[root];
  const drawn = useMemo(() => graph && tree && precedenceNode(graph, tree, root), [graph, tree, root]);
  if (!ranks || !tree) return <Card title="Precedence tree and ranks">{none && <NoJoin />}</Card>;

  const roots = ranks.trees.map(
    ({ order, cost }, index) => [index, `${order[0]}: cost ${formatNumber(cost)}`] as const,
  );
  const choice = (
    <Select
      class="small no-export"
      label="Root"
      value={picked}
      options={[[-1, "this step's root"], ...roots]}
      onChange={(root) => setAlias(ranks.trees[Number(root)]?.order[0] ?? "")}
    />
  );
  const columns = [`after ${tree.order[0]}, in this order`, "growth T", "cost C", "rank (T − 1) ÷ C"];
  return (
    <Card title="Precedence tree and ranks" actions={choice} class="ikkbz-ranks">
      <div class="ikkbz-order">
        <Table label="Rank table" columns={columns} right={[1, 2, 3]}>
          {tree.chain.map(({ relations, growth, cost, rank }) => (
            <tr key={relations.join()}>
              <td>{relations.join(" → ")}</td>
              {[growth, cost, rank].map((value, column) => (
                <td key={column} class="right">
                  <Num value={value} />
                </td>
              ))}
            </tr>
          ))}
        </Table>
        <p class="note">
          A relation that ranks below its parent cannot go before it, so the two share a row. The tree gives
          each relation’s own rank, and the selectivity of the edge to its parent. This order costs{" "}
          <Num value={tree.cost} />.
        </p>
      </div>
      <Tree label="Precedence tree" root={drawn} />
    </Card>
  );
}
