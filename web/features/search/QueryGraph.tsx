import { Graph, type GraphEdge, type GraphGroup, type GraphNode } from "../../draw/Graph";
import { predicatesOf } from "../../draw/PlanTree";
import type { GraphView, SearchView } from "../../generated";
import { useSession } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { plural, rowLabels } from "../../ui/format";
import { Setting } from "../../ui/Setting";
import { selectSet, useBlock } from "./block";
import { Inspection } from "./inspection";

export const NoJoin = () => <p class="empty">This query joins nothing, so there is no order to choose.</p>;

const graphNodes = ({ relations }: GraphView): GraphNode[] =>
  relations.map(({ alias, rows, node }) => ({
    label: alias,
    rows,
    details: rowLabels(rows),
    link: { relations: [alias], nodes: [node] },
  }));

const graphEdges = ({ edges }: GraphView): GraphEdge[] =>
  edges.map(({ left, right, label, origin, conditions, reason }) => ({
    left,
    right,
    label,
    title: [...conditions.map(({ text }) => text), reason].filter(Boolean).join("\n") || label,
    dashed: origin !== "written",
    link: { predicates: predicatesOf(conditions) },
  }));

function groupsOf({ subgraph, complement }: SearchView): GraphGroup[] {
  if (complement.length === 0) return [{ nodes: subgraph, role: "subgraph" }];
  return [
    { nodes: subgraph, role: "subgraph", label: "S₁" },
    { nodes: complement, role: "complement", label: "S₂" },
  ];
}

export function QueryGraph() {
  const session = useSession();
  const { graph, search, none } = useBlock();
  if (!graph) return <Card title="Query graph">{none && <NoJoin />}</Card>;

  const call = session.service(Inspection).call.value;
  const nodes = graphNodes(graph).map((node, index): GraphNode => {
    if (index >= search.relationsOut) return { ...node, details: [], faint: true };
    if (call?.neighbourhood.includes(index)) return { ...node, details: ["neighbour"], role: "changed" };
    return call?.forbidden.includes(index) ? { ...node, details: ["forbidden"], faint: true } : node;
  });
  const edges = graphEdges(graph).map((edge, index) => ({
    ...edge,
    active: search.edges.includes(index),
    faint: index >= search.edgesOut,
  }));
  let hint = `${plural(nodes.length, "relation")} · ${plural(edges.length, "edge")}`;
  if (call) hint = "purple: neighbours · dotted: forbidden";
  else if (search.complement.length > 0) hint = "subgraph · complement · connecting edge";
  return (
    <Card title="Query graph" hint={hint} actions={<AlgorithmChoice />}>
      <Graph
        label="Query graph"
        {...{ nodes, edges }}
        groups={groupsOf(search)}
        onNode={(index) => selectSet(session, nodes[index]?.link?.relations ?? [])}
      />
    </Card>
  );
}

/** The algorithm, or the forced tree that stands in its place. */
function AlgorithmChoice() {
  const session = useSession();
  return (
    <span class="no-export">
      {session.scenario.value.settings?.["search.tree"] ? (
        <Button class="small" onClick={() => session.set("search.tree", undefined)}>
          Release the forced tree
        </Button>
      ) : (
        <Setting name="search.algorithm" />
      )}
    </span>
  );
}
