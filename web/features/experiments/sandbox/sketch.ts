// The sandbox's graph, as it was typed, and the edits that can be made to it.

import * as v from "valibot";
import type { Endpoint, GraphProblem } from "../../../generated";
import { formatExact } from "../../../ui/format";
import { parseFraction } from "../../../ui/read-number";

export const MAX_RELATIONS = 64;

const PLACES = v.pipe(v.array(v.pipe(v.number(), v.integer(), v.minValue(0))), v.nonEmpty());

/** Numbers are kept as text, so that 1/100 stays a fraction, and a mistake is never replaced by an older number. */
export const SKETCH = v.pipe(
  v.object({
    relations: v.pipe(v.array(v.object({ name: v.string(), rows: v.string() })), v.maxLength(MAX_RELATIONS)),
    edges: v.array(v.object({ left: PLACES, right: PLACES, selectivity: v.string() })),
  }),
  v.check(
    ({ relations, edges }) =>
      edges.flatMap(({ left, right }) => [...left, ...right]).every((at) => at < relations.length),
    "an edge ends at no table",
  ),
);

export type Sketch = v.InferOutput<typeof SKETCH>;
export type Edge = Sketch["edges"][number];

export function fromProblem({ relations, edges }: GraphProblem): Sketch {
  const names = Object.keys(relations);
  const places = (end: Endpoint) => [end].flat().map((name) => names.indexOf(name));
  return {
    relations: Object.entries(relations).map(([name, rows]) => ({ name, rows: formatExact(rows) })),
    edges: edges.map(({ between: [left, right], selectivity }) => ({
      left: places(left),
      right: places(right),
      selectivity: formatExact(selectivity),
    })),
  };
}

const namesAt = ({ relations }: Sketch, places: number[]) =>
  places.map((at) => relations[at]?.name.trim() ?? "");

/** Only for a sketch that has no mistake. */
export function toProblem(sketch: Sketch): GraphProblem {
  return {
    relations: Object.fromEntries(
      sketch.relations.map(({ name, rows }) => [name.trim(), parseFraction(rows)]),
    ),
    edges: sketch.edges.map(({ left, right, selectivity }) => ({
      between: [namesAt(sketch, left), namesAt(sketch, right)],
      selectivity: parseFraction(selectivity),
    })),
  };
}

export const edgeTitle = (sketch: Sketch, { left, right }: Edge) =>
  `${namesAt(sketch, left).join(", ")} – ${namesAt(sketch, right).join(", ")}`;

export function withNewRelation({ relations, edges }: Sketch): Sketch {
  const nameAt = (index: number) => (index < 26 ? String.fromCharCode(65 + index) : `R${index + 1}`);
  let index = 0;
  while (relations.some(({ name }) => name.trim().toUpperCase() === nameAt(index))) index++;
  return { relations: [...relations, { name: nameAt(index), rows: "1,000" }], edges };
}

/** Its edges go with it. */
export function withoutRelation({ relations, edges }: Sketch, place: number): Sketch {
  const moved = (places: number[]) => places.map((at) => (at > place ? at - 1 : at));
  return {
    relations: relations.toSpliced(place, 1),
    edges: edges
      .filter(({ left, right }) => !left.includes(place) && !right.includes(place))
      .map(({ left, right, selectivity }) => ({ left: moved(left), right: moved(right), selectivity })),
  };
}

export const withEdge = ({ relations, edges }: Sketch, left: number[], right: number[]): Sketch => ({
  relations,
  edges: [...edges, { left, right, selectivity: "0.01" }],
});
