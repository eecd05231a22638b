// The sandbox's graph. Two clicks draw an edge; a hyperedge collects each of its sides first.

import * as v from "valibot";
import { Graph, type GraphGroup } from "../../../draw/Graph";
import { field } from "../../../state/field";
import { useField, useSession } from "../../../state/hooks";
import { Button } from "../../../ui/controls";
import { formatNumber, rowLabels } from "../../../ui/format";
import { parseFraction } from "../../../ui/read-number";
import { MAX_RELATIONS, type Sketch, withEdge, withNewRelation } from "./sketch";

/** The edge that is being drawn: the names at each end so far and, for a hyperedge, the end that is being chosen. */
const DRAFT = field(
  "sandbox.edge",
  v.object({
    left: v.array(v.string()),
    right: v.array(v.string()),
    side: v.optional(v.picklist(["left", "right"])),
  }),
  { left: [], right: [] },
);

export function Drawing({ sketch, onChange }: { sketch: Sketch; onChange: (sketch: Sketch) => void }) {
  const session = useSession();
  const [draft, setDraft] = useField(DRAFT);
  const names = sketch.relations.map(({ name }) => name);
  const places = (end: string[]) => end.map((name) => names.indexOf(name)).filter((place) => place >= 0);
  const [left, right] = [places(draft.left), places(draft.right)];

  function finish(other: number[]) {
    session.change(() => {
      if (other.length > 0) onChange(withEdge(sketch, left, other));
      setDraft(DRAFT.initial);
    });
  }
  function onNode(place: number) {
    if (!draft.side && left.length > 0) return finish(left.includes(place) ? [] : [place]);
    const [name, side] = [names[place] ?? "", draft.side ?? "left"];
    const without = (end: string[]) => end.filter((other) => other !== name && names.includes(other));
    const next = { ...draft, left: without(draft.left), right: without(draft.right) };
    if (!draft[side].includes(name)) next[side].push(name);
    setDraft(next);
  }
  function prompt(): [hint: string, action: string, isReady: boolean, next: () => void] {
    const choose = (side: "left" | "right") => () => setDraft({ ...draft, side });
    if (!draft.side) {
      const hint =
        left.length > 0 ? "Choose the table at the other end." : "Choose two tables to draw an edge.";
      return [hint, "Draw a hyperedge", true, choose("left")];
    }
    if (draft.side === "left")
      return ["Choose the tables of one side.", "Now the other side", left.length > 0, choose("right")];
    const hasBoth = left.length > 0 && right.length > 0;
    return ["Choose the tables of the other side.", "Add the hyperedge", hasBoth, () => finish(right)];
  }
  const [hint, action, isReady, next] = prompt();
  const groups: GraphGroup[] = [
    { nodes: left, role: "subgraph" },
    { nodes: right, role: "complement" },
  ];
  return (
    <div class="stack sandbox-drawing">
      <Graph
        label="Sandbox graph"
        nodes={sketch.relations.map(({ name, rows }) => {
          const count = parseFraction(rows);
          if (count < 0 || !Number.isFinite(count)) return { label: name, details: ["?"] };
          return { label: name, rows: count, details: rowLabels(count) };
        })}
        edges={sketch.edges.map(({ left, right, selectivity }) => {
          const share = parseFraction(selectivity);
          return { left, right, label: Number.isFinite(share) ? formatNumber(share) : "?" };
        })}
        {...{ groups, onNode }}
      />
      <div class="row no-export">
        <span class="note sandbox-hint">{hint}</span>
        <Button class="small" disabled={!isReady} onClick={next}>
          {action}
        </Button>
        {draft.side && (
          <Button class="small" onClick={() => finish([])}>
            Cancel
          </Button>
        )}
        <Button
          class="small"
          disabled={names.length >= MAX_RELATIONS}
          onClick={() => onChange(withNewRelation(sketch))}
        >
          Add a table
        </Button>
      </div>
    </div>
  );
}
