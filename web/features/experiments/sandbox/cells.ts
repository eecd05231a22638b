// The texts of a sketch that can be typed, each with what it must be.

import { parseNumber } from "../../../ui/format";
import { edgeTitle, parseFraction, type Sketch } from "./sketch";

export interface Cell {
  label: string;
  text: string;
  accepts: (text: string) => boolean;
  /** What a text must be to be accepted. */
  rule: string;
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
    const isTaken = (name: string) =>
      relations.some((other) => other !== relation && plain(other.name) === plain(name));
    return {
      name: {
        label: `Name of ${title}`,
        text: relation.name,
        accepts: (name) => plain(name) !== "" && !isTaken(name),
        rule: "Each table needs a name of its own.",
        with: (name) => changed({ name }),
      },
      rows: {
        label: `Rows of ${title}`,
        text: relation.rows,
        accepts: (rows) => parseNumber(rows) >= 0 && Number.isFinite(parseNumber(rows)),
        rule: "Rows are a number of at least 0, such as 1,200 or 5k.",
        with: (rows) => changed({ rows }),
      },
    };
  });
}

export function edgeCells(sketch: Sketch): Cell[] {
  return sketch.edges.map((edge, place) => ({
    label: `Selectivity of ${edgeTitle(sketch, edge)}`,
    text: edge.selectivity,
    accepts: (text) => parseFraction(text) >= 0 && parseFraction(text) <= 1,
    rule: "A selectivity is from 0 to 1, such as 0.01 or 1/100.",
    with: (selectivity) => ({ ...sketch, edges: sketch.edges.with(place, { ...edge, selectivity }) }),
  }));
}

export function firstMistake(sketch: Sketch): Cell | undefined {
  const cells = [...relationCells(sketch).flatMap(({ name, rows }) => [name, rows]), ...edgeCells(sketch)];
  return cells.find(({ text, accepts }) => !accepts(text));
}
