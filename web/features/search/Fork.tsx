// The fork: the plan's tree comes apart into a graph and statistics.

import { useCallback, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { type Decorate, PlanTree, predicatesOf } from "../../draw/PlanTree";
import { isStill } from "../../draw/tween";
import type { GraphView, PlanNode, SearchView } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card } from "../../ui/Card";
import { Num } from "../../ui/Num";
import { useNumberWidth, VirtualTable } from "../../ui/VirtualTable";
import { selectSet, useBlock } from "./block";
import { NoJoin } from "./QueryGraph";

const descendants = (node: PlanNode): PlanNode[] => [node, ...node.children.flatMap(descendants)];

/** The operators that have left the tree, and those that leave in this step. */
function partsOf(root: PlanNode, graph: GraphView, search: SearchView) {
  const all = descendants(root);
  const below = (relation: number) =>
    all.filter(({ id }) => id === graph.relations[relation]?.node).flatMap(descendants);
  const holders = (edges: GraphView["edges"]) => {
    const predicates = edges.flatMap(({ conditions }) => predicatesOf(conditions));
    return all.filter(({ details }) => predicatesOf(details).some((id) => predicates.includes(id)));
  };
  const relationsOut = Array.from({ length: search.relationsOut }, (_, relation) => below(relation)).flat();
  let leaving: PlanNode[] = [];
  if (search.edges.length > 0)
    leaving = holders(graph.edges.filter((_, index) => search.edges.includes(index)));
  else if (search.subgraph.length === 1) leaving = below(search.relationsOut - 1);
  return {
    gone: [...relationsOut, ...holders(graph.edges.slice(0, search.edgesOut))].map(({ id }) => id),
    leaving: leaving.map(({ id }) => id),
  };
}

/** Sends a label from one element to another, across the cards. */
function fly(root: HTMLElement, text: string, from: Element | null, to: Element | null) {
  if (!from || !to || isStill()) return undefined;
  const frame = root.getBoundingClientRect();
  const scale = root.clientWidth / frame.width;
  const translate = (element: Element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return `calc(${(x + width / 2 - frame.x) * scale}px - 50%) calc(${(y + height / 2 - frame.y) * scale}px - 50%)`;
  };
  const chip = root.appendChild(document.createElement("span"));
  Object.assign(chip, { className: "flight chip role-subgraph", textContent: text, ariaHidden: "true" });
  const frames = {
    translate: [translate(from), translate(to), translate(to)],
    opacity: [1, 1, 0],
    offset: [0, 0.8, 1],
    easing: "ease-in-out",
  };
  chip.animate(frames, 650).onfinish = () => chip.remove();
  return () => chip.remove();
}

export function ForkTree() {
  const session = useSession();
  const { graph, search, none } = useBlock();
  const root = useRun("planAt", session.step.value).value?.root;
  const parts = useMemo(() => root && graph && partsOf(root, graph, search), [root, graph, search]);
  const decorate = useCallback<Decorate>(
    ({ id }) => {
      if (parts?.leaving.includes(id)) return { role: "subgraph" };
      if (parts?.gone.includes(id)) return { role: "dropped" };
    },
    [parts],
  );

  const out = search ? search.relationsOut + search.edgesOut : 0;
  const before = useRef(out);
  useLayoutEffect(() => {
    const forward = out > before.current;
    before.current = out;
    if (!forward || !graph) return;
    const [edge] = search.edges;
    const relation = search.relationsOut - 1;
    const find = (selector: string) => session.root.querySelector(selector);
    const from = find(`[data-view="fork"] [data-node="${parts?.leaving[0]}"]`);
    const target = edge === undefined ? `[data-node="${relation}"]` : `[data-edge="${edge}"]`;
    const to = find(`[data-view="graph"] ${target}`);
    const text = edge === undefined ? graph.relations[relation]?.alias : graph.edges[edge]?.label;
    return fly(session.root, text ?? "", from, to);
  }, [out]);

  return (
    <Card title="The tree comes apart" hint="dashed: now in the graph">
      {none ? <NoJoin /> : <PlanTree label="Plan tree" root={root} decorate={decorate} />}
    </Card>
  );
}

export function Relations() {
  const session = useSession();
  const links = useLinks();
  const { graph, search, none } = useBlock();
  const rowsWidth = useNumberWidth(graph?.relations.map(({ rows }) => rows) ?? [], 88);
  if (!graph) return <Card title="Relations">{none && <NoJoin />}</Card>;

  function row(index: number) {
    const relation = graph?.relations[index];
    if (!relation) return undefined;
    const { alias, table, filters, rows } = relation;
    const link = { relations: [alias], predicates: predicatesOf(filters) };
    const text = filters.map(({ short }) => short).join(" AND ");
    return {
      props: links.props(link, search?.subgraph.includes(index) && "role-subgraph"),
      cells: [
        <span key="name">
          <b>{alias}</b> {table !== alias && <span class="muted">{table ?? "subquery"}</span>}
        </span>,
        text ? (
          <code key="filters" title={text}>
            {text}
          </code>
        ) : (
          <span key="none" class="muted">
            no filter
          </span>
        ),
        <Num key="rows" value={rows} onClick={() => selectSet(session, [alias])} />,
      ],
    };
  }

  return (
    <Card title="Relations" hint="all that the search knows of each">
      <VirtualTable
        label="Relations"
        columns={[
          { title: "relation", width: "30%" },
          { title: "its own filters" },
          { title: "rows kept", right: true, width: rowsWidth },
        ]}
        count={search.relationsOut}
        reveal={search.relationsOut - 1}
        row={row}
      />
    </Card>
  );
}
