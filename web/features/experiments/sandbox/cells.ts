// The texts of a sketch that can be typed, each with what it must be.

import type { Doubt } from "../../../ui/read-number";
import { doubtAbout } from "../Mistake";
import { edgeTitle, type Sketch } from "./sketch";

export interface Cell {
  label: string;
  text: string;
  /** Why the text cannot be used. */
  doubt: Doubt | undefined;
  /** The sketch with another text here. */
  with: (text: string) => Sketch;
}

export function relationCells(sketch: Sketch): { name: Cell; rows: Cell }[] {
  const { relations } = sketch;
  const plain = (name: string) => name.trim().toLowerCase();
  return relations.map((relation, place) => {
    const changed = (part: Partial<typeof relation>) => ({
      ...sketch,
      relations: relations.with(place, { ...relation, ...part }),
    });
    const title = relation.name.trim() || `table ${place + 1}`;
    const isShared = relations.some(
      (other, at) => at !== place && plain(other.name) === plain(relation.name),
    );
    const isNamed = plain(relation.name) !== "" && !isShared;
    return {
      name: {
        label: `Name of ${title}`,
        text: relation.name,
        doubt: isNamed ? undefined : { message: "Each table needs a name of its own." },
        with: (name) => changed({ name }),
      },
      rows: {
        label: `Rows of ${title}`,
        text: relation.rows,
        doubt: doubtAbout(relation.rows, { min: 0 }),
        with: (rows) => changed({ rows }),
      },
    };
  });
}

export function edgeCells(sketch: Sketch): Cell[] {
  return sketch.edges.map((edge, place) => ({
    label: `Selectivity of ${edgeTitle(sketch, edge)}`,
    text: edge.selectivity,
    doubt: doubtAbout(edge.selectivity, { min: 0, max: 1 }),
    with: (selectivity) => ({ ...sketch, edges: sketch.edges.with(place, { ...edge, selectivity }) }),
  }));
}

export function firstMistake(sketch: Sketch): Cell | undefined {
  const cells = [...relationCells(sketch).flatMap(({ name, rows }) => [name, rows]), ...edgeCells(sketch)];
  return cells.find(({ doubt }) => doubt);
}
