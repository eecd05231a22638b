import { Graph, type GraphEdge, type GraphGroup, type GraphNode } from "../../draw/Graph";
import { predicatesOf } from "../../draw/PlanTree";
import type { GraphView, SearchView } from "../../generated";
import { useSession } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { plural, rowLabels } from "../../ui/format";
import { AlgorithmChoice } from "./AlgorithmChoice";
import { aliasesOf, selectedIn, selectSet, useBlock } from "./block";
import { useInspectedCall } from "./inspection";
import { searchedAliases, toggleSearched } from "./memo-search";

/** A drawing of more tables than this needs more height on a phone. */
export const MANY_TABLES = 10;

export const NoJoin = () => <p class="empty">This query joins nothing, so there is no order to choose.</p>;

const graphNodes = ({ relations }: GraphView): GraphNode[] =>
  relations.map(({ alias, rows, node }) => ({
    label: alias,
    rows,
    details: rowLabels(rows),
    link: { relations: [alias], nodes: [node] },
  }));

const graphEdges = ({ edges }: GraphView): GraphEdge[] =>
  edges.map(({ left, right, label, mirrored, origin, conditions, reason }) => ({
    left,
    right,
    label,
    mirrored,
    title: [...conditions.map(({ text }) => text), reason].filter(Boolean).join("\n") || label,
    dashed: origin !== "written",
    link: { predicates: predicatesOf(conditions) },
  }));

/** The two sets of a pair have the names that the memo and the pseudocode give them. */
function groupsOf({ subgraph, complement }: SearchView, isSearching: boolean): GraphGroup[] {
  if (complement.length === 0) return [{ nodes: subgraph, role: "subgraph" }];
  return [
    { nodes: subgraph, role: "subgraph", label: isSearching ? "S₁" : undefined },
    { nodes: complement, role: "complement", label: isSearching ? "S₂" : undefined },
  ];
}

export function QueryGraph() {
  const session = useSession();
  const { graph, search, none } = useBlock();
  const { isInspected, call } = useInspectedCall();
  if (!graph) return <Card title="Query graph">{none && <NoJoin />}</Card>;

  const aliases = aliasesOf(graph);
  const isSearching = session.stage.value !== "fork";
  const marked = [
    ...(selectedIn(session, graph) ?? []),
    ...(isSearching ? searchedAliases(session, aliases) : []),
  ];
  const nodes = graphNodes(graph).map((plain, index): GraphNode => {
    const node = { ...plain, marked: marked.includes(plain.label) };
    if (index >= search.relationsOut) return { ...node, details: [], faint: true };
    if (call?.neighbourhood.includes(index)) return { ...node, details: ["neighbour", "N"], role: "changed" };
    const isForbidden = call?.forbidden.includes(index) && !search.subgraph.includes(index);
    return isForbidden ? { ...node, details: ["forbidden", "X"], faint: true } : node;
  });
  const edges = graphEdges(graph).map((edge, index) => ({
    ...edge,
    active: search.edges.includes(index),
    faint: index >= search.edgesOut,
  }));
  const progress = session.planned.value?.outline.searches[graph.block];
  const size = `${plural(nodes.length, "relation")} · ${plural(edges.length, "edge")}`;

  function onNode(index: number) {
    const alias = aliases[index] ?? "";
    if (isSearching) toggleSearched(session, alias, aliases);
    else selectSet(session, [alias]);
  }

  return (
    <Card
      title="Query graph"
      class={nodes.length > MANY_TABLES ? "many-tables" : undefined}
      hint={isSearching ? undefined : size}
      actions={progress && <AlgorithmChoice progress={progress} />}
    >
      <Graph label="Query graph" {...{ nodes, edges, onNode }} groups={groupsOf(search, isSearching)} />
      {/* It does not change with the step, since another line would move the graph. */}
      <p class="graph-key">
        Numbers are estimated rows.{isInspected && " N is a neighbour, and X is forbidden."}
        {edges.some(({ dashed }) => dashed) && " A dashed edge is not written in the query."}
      </p>
    </Card>
  );
}
