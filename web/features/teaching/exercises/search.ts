// Exercises on the join search.

import type { GraphProblem, GraphShape, JoinNode, Scenario } from "../../../generated";
import { formatApart, formatExact, formatNumber, plural } from "../../../ui/format";
import { askNumbers, type Exercise, stepsOf, type Tools } from "./exercise";

const DPHYP = [
  "It starts from each relation in turn, from the last to A, and never adds one that comes before its start.",
  "It pairs a subgraph S₁ with each neighbour, from the last to the first, and then with all that the neighbour grows into without the earlier neighbours.",
  "A set grows first by each choice of its neighbours, the fewest first and then alphabetically (B, C, D, BC, BD and so on), and only then does each result grow further.",
];

const COUT = "A plan costs the sum of the rows of its joins, the last one included. No cross products.";

async function problem(
  { random, engine, runOf }: Tools,
  shapes: GraphShape[],
  size: number,
  algorithm = "dphyp",
) {
  const graph = await engine.generateGraph(random.pick(shapes), size, random.below(2 ** 31));
  const scenario: Scenario = await engine.expand({
    version: 1,
    graph,
    profile: "textbook",
    settings: { "search.algorithm": algorithm },
  });
  return { graph, scenario, run: runOf(scenario) };
}

const edgeName = ({ between }: GraphProblem["edges"][number]) => between.join(" – ");
const setName = (set: string[]) => `{${set.join(", ")}}`;

const statistics = ({ relations, edges }: GraphProblem) => [
  [["relation", "rows"], ...Object.entries(relations).map(([name, rows]) => [name, formatExact(rows)])],
  [["edge", "selectivity"], ...edges.map((edge) => [edgeName(edge), formatExact(edge.selectivity)])],
];

/** The relations that an answer names, however it is spelled. */
function letters(answer: string): string {
  const names = answer.toUpperCase().replace(/\b(AND|JOIN)\b/g, "");
  return [...new Set(names.match(/[A-Z]/g))].sort().join();
}

export async function nextPair(tools: Tools): Promise<Exercise> {
  const { random } = tools;
  const size = 4 + random.below(2);
  const { graph, scenario, run } = await problem(tools, ["chain", "cycle", "star", "random"], size);
  const pairs = (await stepsOf(run, "search")).filter((step) => step.kind === "pair");
  const shown = 3 + random.below(Math.min(7, pairs.length - 3));
  const next = pairs[shown];
  if (!next) throw new Error("the search has too few pairs");
  const wanted = [next.left, next.right].map((set) => set.join());
  return {
    question: `DPhyp searches the graph with the edges ${graph.edges.map(edgeName).join(", ")}. It has found the pairs below. Which is next? Write each set as its letters.`,
    rules: DPHYP,
    graph,
    tables: [
      [
        ["pair", "S₁", "S₂"],
        ...pairs
          .slice(0, shown)
          .map(({ pair, left, right }) => [String(pair), setName(left), setName(right)]),
      ],
    ],
    fields: [
      { label: "S₁", answer: setName(next.left) },
      { label: "S₂", answer: setName(next.right) },
    ],
    async check(answers) {
      // A pair is the same pair whichever side is named first.
      const given = answers.map(letters);
      const ordered = given[0] === wanted[1] || given[1] === wanted[0] ? wanted.toReversed() : wanted;
      return { right: given.map((set, side) => set === ordered[side]) };
    },
    worked: pairs.slice(shown - 1, shown + 1).map(({ pair, caption }) => `Pair ${pair}: ${caption}`),
    moment: { scenario, position: next.index, tabs: ["dphyp"] },
  };
}

export async function fillMemo(tools: Tools): Promise<Exercise> {
  const { graph, scenario, run } = await problem(tools, ["chain", "star"], 4);
  const steps = await stepsOf(run, "search");
  const entries = await run.memoAt(steps.at(-1)?.index ?? 0);
  const bySize = entries
    .filter(({ set }) => set.length > 1)
    .toSorted((a, b) => a.set.length - b.set.length || a.set.join().localeCompare(b.set.join()));
  const costOf = (side: string[]) =>
    formatNumber(entries.find(({ set }) => `${set}` === `${side}`)?.cost ?? 0);
  /** Each way to make a set: what its two sides cost, and then its own rows. */
  function account({ set, rows }: (typeof entries)[number]): string {
    const ways = steps
      .filter((step) => step.kind === "pair")
      .filter(({ left, right }) => `${[...left, ...right].sort()}` === `${set}`)
      .map(({ left, right, cost }) => {
        const sum = [costOf(left), costOf(right), formatNumber(rows)].join(" + ");
        return `${setName(left)} with ${setName(right)} costs ${sum} = ${formatNumber(cost)}`;
      });
    return `${setName(set)} has ${plural(rows, "row")}. ${ways.join("; ")}.`;
  }
  return {
    question: `Give the cost of the best plan for each connected set. A set has the product of its relations' rows and of the selectivities of the edges inside it. ${COUT}`,
    graph,
    tables: statistics(graph),
    ...askNumbers(bySize.map(({ set, cost }) => [`Cost of ${setName(set)}`, cost])),
    worked: bySize.map(account),
    moment: { scenario, position: { stage: "search" } },
  };
}

/** A sentence for each join of a tree, from the leaves up. */
function joinsIn({ set, rows, cost, children }: JoinNode): string[] {
  if (children.length === 0) return [];
  const own = `${setName(set)} has ${plural(rows, "row")}, for a cost so far of ${formatNumber(cost)}.`;
  return [...children.flatMap(joinsIn), own];
}

const ATTEMPTS = 400;

export async function beatOptimizer(tools: Tools): Promise<Exercise> {
  const shapes: GraphShape[] = ["chain", "cycle", "snowflake", "random"];
  // Greedy is often right, so problems are drawn until it is clearly wrong.
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const { graph, scenario, run } = await problem(tools, shapes, 5, "greedy");
    const exact = { ...scenario, settings: { "search.algorithm": "dphyp" } };
    const endOf = async (of: typeof run) => of.searchAt((await of.outline()).stepCount - 1);
    const [greedy, best] = await Promise.all([endOf(run), endOf(tools.runOf(exact))]);
    if (!greedy?.best || !best?.best || greedy.best.cost < 1.15 * best.best.cost || best.best.cost < 10)
      continue;

    const [toBeat, least] = [greedy.best.cost, best.best.cost];
    return {
      question: `A greedy optimizer, which always makes the smallest join next, chose ${greedy.bestText} at a cost of ${formatNumber(toBeat)}. Find a cheaper tree, and write it like (A JOIN B) JOIN (C JOIN D). ${COUT}`,
      graph,
      tables: statistics(graph),
      fields: [{ label: "Your join tree", answer: best.bestText }],
      async check([tree = ""]) {
        const { cost, verdict, leavesGraph } = await run.whyNot(tree);
        if (cost === null) return { right: [false], comment: verdict.map(({ text }) => text).join("") };
        if (leavesGraph)
          return {
            right: [false],
            comment: "It has a cross product: a join with no edge between its sides.",
          };
        let standing = "";
        if (cost <= least * (1 + 1e-9)) standing = "No tree without a cross product is cheaper.";
        else if (cost < toBeat) standing = "There is a still cheaper one.";
        return {
          right: [cost < toBeat * (1 - 1e-9)],
          comment: `It costs ${formatApart(cost, toBeat).join(", against ")}. ${standing}`,
        };
      },
      worked: joinsIn(best.best),
      moment: { scenario: exact, position: { stage: "search" } },
    };
  }
  throw new Error("no problem that defeats the greedy search was found: try another seed");
}
