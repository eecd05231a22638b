// What the page shows of a search, against the same worked out from the whole memo and from every step.

import assert from "node:assert/strict";
import { test } from "node:test";
import { chain, plan, planscope, sentence } from "../support/graphs.mjs";

const cycle = planscope.generateGraph("cycle", 7);
const [first, second, third] = Object.keys(cycle.relations);
const stepsOf = (run, kind) => [...run.steps()].filter((step) => step.kind === kind);

test("any part of the memo's table is that of the whole memo, filtered and sorted", () => {
  const run = plan(cycle);
  const keys = { found: (e) => e.row, size: (e) => e.set.length, rows: (e) => e.rows, cost: (e) => e.cost };
  for (const { index } of stepsOf(run, "memo").filter((_, count) => count % 9 === 0)) {
    const { subgraphRow, complementRow, unionRow } = run.searchAt(index);
    const memo = run.memoAt(index);
    for (const [order, key] of Object.entries(keys)) {
      for (const [descending, names] of [
        [false, []],
        [true, [first, third]],
      ]) {
        const matches = ({ set }) => names.every((name) => set.includes(name));
        const isOwn = ({ row, set }) =>
          [subgraphRow, complementRow, unionRow].includes(row) || `${set}` === second;
        const expected = memo
          .filter((entry) => matches(entry) || isOwn(entry))
          .toSorted((a, b) => (key(a) - key(b)) * (descending ? -1 : 1));
        const table = run.memoTable(index, { order, descending, with: names, selected: [second] }, 3, 4);
        assert.deepEqual(
          [table.size, table.matching, table.listed],
          [memo.length, memo.filter(matches).length, expected.length],
        );
        for (const { place, ...entry } of table.entries) assert.deepEqual(entry, expected[place]);
        const places = table.entries.map(({ place }) => place);
        for (const [place, entry] of expected.entries())
          if (isOwn(entry) || (place >= 3 && place < 7)) assert.ok(places.includes(place));
        assert.equal(expected[table.subgraph].row, subgraphRow);
      }
    }
  }
});

test("a word names an alias, or else any table that it begins", () => {
  const run = planscope.optimize({
    version: 1,
    profile: "textbook",
    schema: "CREATE TABLE movies (x INTEGER); CREATE TABLE people (x INTEGER);",
    query: "SELECT * FROM movies m, people p1, people m2 WHERE m.x = p1.x AND p1.x = m2.x",
    settings: { "search.crossProducts": true },
  });
  const table = (...words) => run.memoTable(run.stepCount - 1, { with: words }, 0, 0);
  // Three tables have seven sets: four hold a given table, six either of two, and two both.
  assert.deepEqual(
    [table("M"), table("peo"), table("mov", "p1"), table("nobody")].map(({ matching }) => matching),
    [4, 6, 2, 7],
  );
  assert.deepEqual(table("m", "nobody").unknown, ["nobody"]);
});

test("a set's plan comes with its sum, and says where it stands", () => {
  const run = plan(chain);
  const [worse, better] = stepsOf(run, "memo").filter(({ set }) => set.length === 3);
  const shown = (step, set) => {
    const { standing, text, arithmetic } = run.setPlanAt(step, set);
    return [standing, text, sentence(arithmetic)];
  };
  assert.deepEqual(shown(better.index - 1, []), [
    "tried",
    "A ⋈ B ⋈ C",
    "100 + 0 for the inputs + 4,000 for this join = 4,100",
  ]);
  assert.deepEqual(shown(worse.index, ["C", "A", "B"]), [
    "bestSoFar",
    "A ⋈ (B ⋈ C)",
    "0 + 2,000 for the inputs + 4,000 for this join = 6,000",
  ]);
  assert.equal(shown(run.stepCount - 1, [])[0], "chosen");
  assert.equal(run.setPlanAt(better.index, ["A", "C"]), null);
  assert.equal(
    better.caption,
    "Joining A, B with C costs 4,100. The old plan for these tables cost 6,000, so this one is kept.",
  );
});

test("the outline has each step at which the full plan gets cheaper, and where a fallback takes over", () => {
  for (const settings of [{}, { "search.pairBudget": 20 }, { "search.algorithm": "random" }]) {
    const run = plan(cycle, settings);
    const [search] = run.outline().searches;
    const expected = [];
    for (const { index, set, cost, verdict } of stepsOf(run, "memo"))
      if (set.length === 7 && ["inserted", "improved"].includes(verdict))
        expected.push({ step: index, cost });
    assert.deepEqual(search.best, expected);
    const stops = stepsOf(run, "search").filter(({ event }) => event === "stop");
    assert.deepEqual(
      search.fallbacks.map(({ step }) => step),
      stops.map(({ index }) => index),
    );
    assert.equal(stops.length, "search.pairBudget" in settings ? 1 : 0);
  }
});

test("a forced tree is not called the written order", () => {
  const summary = (settings) => plan(chain, settings).outline().stages[3].summary;
  assert.equal(summary({ "search.tree": "A JOIN (B JOIN C)" }), "Forced tree, 2 pairs");
  assert.equal(summary({ "search.algorithm": "written" }), "Written order, 2 pairs");
});

test("a join of columns with one name says whose they are", () => {
  const run = planscope.optimize({
    version: 1,
    profile: "textbook",
    schema: "CREATE TABLE a (x INTEGER); CREATE TABLE b (x INTEGER);",
    query: "SELECT * FROM a, b WHERE a.x = b.x",
  });
  assert.equal(run.setPlanAt(run.stepCount - 1, []).tree.title, "⋈ a.x = b.x");
});
