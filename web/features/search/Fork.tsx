// The fork: the plan's tree comes apart into a graph and statistics.

import { useCallback, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { type Decorate, PlanTree, predicatesOf } from "../../draw/PlanTree";
import { revealElement } from "../../draw/reveal";
import { isStill } from "../../draw/tween";
import type { GraphView, PlanNode, SearchView } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card } from "../../ui/Card";
import { roleClass } from "../../ui/format";
import { Num } from "../../ui/Num";
import { Table } from "../../ui/Table";
import { explainSet, halvesOf, isOnButton, selectedIn, selectSet, useBlock } from "./block";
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
  const selected = graph?.relations
    .filter(({ alias }) => session.selection.value?.relations?.includes(alias))
    .map(({ node }) => node);
  const decorate = useCallback<Decorate>(
    ({ id }) => {
      const role = parts?.leaving.includes(id)
        ? "subgraph"
        : parts?.gone.includes(id)
          ? "dropped"
          : undefined;
      return selected?.includes(id) ? { role, isSubject: true, note: "selected" } : role && { role };
    },
    [parts, selected?.join()],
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
    <Card title="The tree comes apart" hint="faded: now in the graph">
      {none ? <NoJoin /> : <PlanTree label="Plan tree" root={root} decorate={decorate} />}
    </Card>
  );
}

export function Relations() {
  const session = useSession();
  const links = useLinks();
  const { graph, search, none } = useBlock();
  const selected = selectedIn(session, graph) ?? [];
  const inSight = useRef<HTMLTableRowElement>(null);
  useLayoutEffect(() => {
    const scroller = inSight.current?.closest(".scroller");
    if (inSight.current && scroller) revealElement(scroller, inSight.current);
  }, [selected[0], search?.subgraph[0]]);
  if (!graph) return <Card title="Relations">{none && <NoJoin />}</Card>;

  const subject = selected[0] ?? graph.relations[search.subgraph[0] ?? -1]?.alias;
  const roleOf = (index: number) => halvesOf(search).find(({ relations }) => relations.includes(index))?.role;
  return (
    <Card title="Relations" hint="all that the search knows of each">
      <Table
        class="relations"
        label="Relations"
        columns={["relation", "its own filters", "rows kept"]}
        right={[2]}
      >
        {graph.relations.slice(0, search.relationsOut).map(({ alias, table, filters, rows }, index) => (
          <tr
            key={index}
            ref={alias === subject ? inSight : undefined}
            onClick={(event) => !isOnButton(event) && selectSet(session, [alias])}
            {...links.props(
              { relations: [alias], predicates: predicatesOf(filters) },
              "memo-row",
              roleClass(roleOf(index)),
              selected.includes(alias) && "selected",
            )}
          >
            <td>
              <b>{alias}</b> {table !== alias && <span class="muted">{table ?? "subquery"}</span>}
            </td>
            <td>
              {filters.length === 0 && <span class="muted">no filter</span>}
              {filters.map(({ short }, at) => (
                <code key={at}>{short}</code>
              ))}
            </td>
            <td class="right">
              <Num rows value={rows} onClick={() => explainSet(session, [alias], "why")} />
            </td>
          </tr>
        ))}
      </Table>
      {search.relationsOut === 0 && <p class="empty">No table has left the tree yet.</p>}
    </Card>
  );
}
