import assert from "node:assert/strict";
import { test } from "node:test";
import { chain, outerJoins, plan, planscope } from "../support/graphs.mjs";
import { near } from "../support/runs.mjs";

test("a graph is planned on its own numbers, whatever the profile", () => {
  for (const profile of ["textbook", "default", "duckdb", "postgres"])
    near(plan(chain, { "cost.model": "cout" }, profile).explain().cost, 4100);
  const names = {
    relations: { order: 10, 'a "b".c': 20 },
    edges: [{ between: ["order", 'a "b".c'], selectivity: 0.5 }],
  };
  near(plan(names).explain().cost, 100);
});

test("a hyperedge waits for both of its sides", () => {
  const edges = [chain.edges[0], { between: [["A", "B"], "C"], selectivity: 0.5 }];
  const { search, cost } = plan({ ...chain, edges }).explain();
  assert.equal(search.pairs, 2);
  near(cost, 100 + 100 * 400 * 0.5);
});

test("a bad graph is refused with its place", () => {
  const withEdge = (between, selectivity) => () => plan({ ...chain, edges: [{ between, selectivity }] });
  assert.throws(withEdge(["A", "D"], 0.1), /edge 1.*"D"/s);
  assert.throws(withEdge(["A", "A"], 0.1), /different relations/);
  assert.throws(withEdge(["A", "B"], 2), /from 0 to 1/);
  assert.throws(() => plan({ relations: { A: -1 } }), /cannot have -1 rows/);
  assert.throws(() => planscope.generateGraph("chain", 65), /at most 64/);
});

test("the sandbox's counts are the closed forms, and the search's", () => {
  for (const [shape, pairs] of Object.entries({ chain: 165, cycle: 405, star: 2304, clique: 28501 })) {
    const graph = planscope.generateGraph(shape, 10);
    const { counts, cliffs } = planscope.sandbox(graph);
    assert.deepEqual([counts.pairs, plan(graph).explain().search.pairs], [pairs, pairs]);
    assert.deepEqual(
      [counts.orders, cliffs.pastGate, cliffs.pastBudget],
      [3628800, false, shape === "clique"],
    );
  }
});

test("the default profile falls back past its budget, and says why", () => {
  const run = plan(planscope.generateGraph("star", 30), {}, "default");
  assert.deepEqual([run.explain().search.stop, run.explain().search.exact], ["budget", false]);
  assert.ok(
    [...run.steps()].some(({ caption }) => /would not finish within the budget of 1,000,000/.test(caption)),
  );
  assert.ok(plan(planscope.generateGraph("chain", 64), {}, "default").explain().search.exact);
});

test("every algorithm steps through the same views", () => {
  const graph = planscope.generateGraph("random", 6);
  const { entries } = plan(graph).race();
  assert.equal(entries.length, 12);
  for (const { algorithm, cost, ratio } of entries) {
    const run = plan(graph, { "search.algorithm": algorithm });
    const steps = [...run.steps()];
    assert.equal(run.explain().cost, cost);
    assert.ok(
      /^dp|levels/.test(algorithm) ? Math.abs(ratio - 1) < 1e-9 : ratio > 1 - 1e-9 || algorithm === "written",
    );
    assert.equal(steps.filter(({ kind }) => kind === "pair").length, run.explain().search.pairs);
    const best = new Map();
    for (const { index, kind, set, cost } of steps) {
      if (kind === "memo") best.set(set.join(), Math.min(cost, best.get(set.join()) ?? Infinity));
      assert.deepEqual(new Map(run.memoAt(index).map(({ set, cost }) => [set.join(), cost])), best);
      assert.equal(run.searchAt(index).memoSize, best.size);
    }
  }
});

test("seeking and listing find the steps that a scan of all steps does", () => {
  const run = plan(planscope.generateGraph("clique", 5));
  const judged = [...run.steps()].filter(({ kind, pair }) => kind === "memo" && pair);
  const filters = [
    [{ verdicts: ["improved"] }, ({ verdict }) => verdict === "improved"],
    [{ set: ["B", "A", "D"] }, ({ set }) => set.join("") === "ABD"],
    [{ relation: "C" }, ({ set }) => set.includes("C")],
  ];
  for (const [filter, matches] of filters) {
    const expected = judged.filter(matches).map(({ index }) => index);
    assert.ok(expected.length > 1);
    assert.deepEqual(
      run.pairs(0, filter, 0, 1000).pairs.map(({ step }) => step),
      expected,
    );
    assert.deepEqual(
      [0, ...expected].map((step) => run.seek(step, true, filter)),
      [...expected, null],
    );
    assert.deepEqual(
      expected.map((step) => run.seek(step, false, filter)),
      [null, ...expected.slice(0, -1)],
    );
  }
});

test("DPhyp's stack shows the neighbourhood and the forbidden set", () => {
  const run = plan(chain);
  const step = [...run.steps()].find(({ kind, right }) => kind === "pair" && right.join("") === "BC");
  const { stack, line, pseudocode } = run.dphypAt(step.index);
  assert.deepEqual(
    stack.map(({ procedure }) => procedure),
    ["Solve", "EmitCsg", "EnumerateCmpRec"],
  );
  assert.deepEqual([stack[2].set, stack[2].neighbourhood, stack[2].forbidden], [[1], [2], [0]]);
  assert.match(pseudocode[line], /EmitCsgCmp\(S₁, S₂ ∪ N\)/);
});

test("a forced tree keeps its order and its build sides", () => {
  const { joinTree, cost } = plan(chain, { "search.tree": "B JOIN C JOIN A" }).explain();
  assert.deepEqual(joinTree, [["B", "C"], "A"]);
  near(cost, 6000);
  assert.throws(() => plan(chain, { "search.tree": "A JOIN D" }), /search\.tree.*"D"/s);
});

test("DuckDB's correction charges a left join for its nullable input", () => {
  const cost = (on) =>
    outerJoins("SELECT * FROM a LEFT JOIN b ON a.x = b.x", { "cost.leftJoinInput": on }).explain().cost;
  near(cost(true) - cost(false), 1000);
});
