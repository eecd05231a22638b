import { useMemo } from "preact/hooks";
import { Graph } from "../../../draw/Graph";
import type { GraphProblem } from "../../../generated";

/** The shape of a problem's graph. Its numbers are in the tables. */
export function ProblemGraph({ graph }: { graph: GraphProblem }) {
  const drawn = useMemo(() => {
    const names = Object.keys(graph.relations);
    const indices = (side: string | string[]) => [side].flat().map((name) => names.indexOf(name));
    return {
      nodes: names.map((label) => ({ label })),
      edges: graph.edges.map(({ between: [left, right] }) => ({
        left: indices(left),
        right: indices(right),
      })),
    };
  }, [graph]);
  return (
    <div class="stack exercise-graph">
      <Graph label="The problem's graph" {...drawn} />
    </div>
  );
}
