// A problem as an exercise sheet prints it: rows, and the selectivity of each edge.

import { useMemo } from "preact/hooks";
import { IconButton } from "../../../ui/Icon";
import { type Row, VirtualTable } from "../../../ui/VirtualTable";
import { type Cell, edgeCells, relationCells } from "./cells";
import { edgeTitle, type Sketch, withoutRelation } from "./sketch";

export function SandboxTables({ sketch, onChange }: { sketch: Sketch; onChange: (sketch: Sketch) => void }) {
  const [relations, edges] = useMemo(() => [relationCells(sketch), edgeCells(sketch)] as const, [sketch]);

  const input = (cell: Cell) => (
    <input
      class="small sandbox-field"
      aria-label={cell.label}
      aria-invalid={!!cell.doubt}
      spellcheck={false}
      value={cell.text}
      onInput={(event) => onChange(cell.with(event.currentTarget.value))}
    />
  );

  function relationRow(place: number): Row | undefined {
    const cells = relations[place];
    if (!cells) return undefined;
    const remove = (
      <IconButton
        icon="close"
        label={`Remove ${cells.name.text}`}
        disabled={relations.length === 1}
        onClick={() => onChange(withoutRelation(sketch, place))}
      />
    );
    return { cells: [input(cells.name), input(cells.rows), remove] };
  }

  function edgeRow(place: number): Row | undefined {
    const [edge, cell] = [sketch.edges[place], edges[place]];
    if (!edge || !cell) return undefined;
    const title = edgeTitle(sketch, edge);
    const remove = (
      <IconButton
        icon="close"
        label={`Remove ${title}`}
        onClick={() => onChange({ ...sketch, edges: sketch.edges.toSpliced(place, 1) })}
      />
    );
    return { cells: [title, input(cell), remove] };
  }

  const remove = { title: "remove", head: <span class="unseen">remove</span>, width: "32px" };
  return (
    <div class="sandbox-sheet">
      <VirtualTable
        label="Tables"
        columns={[{ title: "table" }, { title: "rows" }, remove]}
        count={relations.length}
        row={relationRow}
        rowHeight={34}
      />
      <VirtualTable
        label="Edges"
        columns={[{ title: "edge" }, { title: "selectivity" }, remove]}
        count={edges.length}
        row={edgeRow}
        rowHeight={34}
      />
    </div>
  );
}
