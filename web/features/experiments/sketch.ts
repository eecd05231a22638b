// The sandbox's graph, and the edits that can be made to it.

import { signal } from "@preact/signals";
import type { Endpoint, GraphProblem, GraphShape } from "../../generated";
import type { Session } from "../../state/session";

export const MAX_RELATIONS = 64;

export const namesAt = (end: Endpoint) => [end].flat();
const toEndpoint = (names: string[]): Endpoint => (names.length === 1 && names[0] ? names[0] : names);

/** It outlives the dialog, so that planning a graph does not lose it. */
export class Sketch {
  readonly graph = signal<GraphProblem>({ relations: {}, edges: [] });
  readonly recipe = signal<{ shape: GraphShape; size: number; seed: number }>({
    shape: "chain",
    size: 5,
    seed: 1,
  });
  /** The graph as it was last drawn by hand, if a shape has since replaced it. */
  readonly replaced = signal<GraphProblem>();
  private isDrawn = false;

  constructor(session: Session) {
    session.watch(() => {
      const recipe = this.recipe.value;
      session.engine.generateGraph(recipe.shape, recipe.size, recipe.seed).then((graph) => {
        if (recipe !== this.recipe.peek()) return;
        if (this.isDrawn) this.replaced.value = this.graph.peek();
        this.isDrawn = false;
        this.graph.value = graph;
      }, session.report);
    });
  }

  get names(): string[] {
    return Object.keys(this.graph.value.relations);
  }

  change(part: Partial<GraphProblem>): void {
    this.isDrawn = true;
    this.graph.value = { ...this.graph.peek(), ...part };
  }

  restore(): void {
    this.change(this.replaced.peek() ?? {});
    this.replaced.value = undefined;
  }

  addRelation(): void {
    const nameAt = (index: number) => (index < 26 ? String.fromCharCode(65 + index) : `R${index + 1}`);
    let index = 0;
    while (this.names.includes(nameAt(index))) index++;
    this.setRows(nameAt(index), 1000);
  }

  setRows(name: string, rows: number): void {
    this.change({ relations: { ...this.graph.peek().relations, [name]: rows } });
  }

  /** Without a new name, the relation and its edges are removed. */
  rename(name: string, to?: string): void {
    const { relations, edges } = this.graph.peek();
    const renamed = (each: string) => (each === name ? (to ?? each) : each);
    const remains = (each: string) => to !== undefined || each !== name;
    const moved = (end: Endpoint) => toEndpoint(namesAt(end).map(renamed));
    this.change({
      relations: Object.fromEntries(
        Object.entries(relations).flatMap(([each, rows]) => (remains(each) ? [[renamed(each), rows]] : [])),
      ),
      edges: edges
        .filter(({ between }) => between.flat().every(remains))
        .map(({ between: [left, right], selectivity }) => ({
          between: [moved(left), moved(right)],
          selectivity,
        })),
    });
  }

  addEdge(left: string[], right: string[]): void {
    const { edges } = this.graph.peek();
    this.change({ edges: [...edges, { between: [toEndpoint(left), toEndpoint(right)], selectivity: 0.01 }] });
  }

  /** Without a selectivity, the edge is removed. */
  setEdge(index: number, selectivity?: number): void {
    const edges = this.graph.peek().edges.flatMap((edge, at) => {
      if (at !== index) return [edge];
      return selectivity === undefined ? [] : [{ ...edge, selectivity }];
    });
    this.change({ edges });
  }
}
