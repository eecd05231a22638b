// The JavaScript API, as its docs describe it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isPlanscopeError, load } from "planscope";
import { query, schema, shop } from "../support/shop.mjs";

const engine = await load();

test("hooks get their steps, in order", () => {
  const seen = [];
  const note = (step) => seen.push(step);
  const run = engine.optimize(shop(), { onPass: note, onFork: note, onPair: note, onMemo: note });
  const steps = [...run.steps()];
  assert.deepEqual(
    seen,
    steps.filter(({ kind }) => ["pass", "fork", "pair", "memo"].includes(kind)),
  );
  const pairs = seen.filter(({ kind }) => kind === "pair").map(({ left, right }) => `${left} | ${right}`);
  assert.deepEqual(pairs, [
    "orders | items",
    "users | orders",
    "users | orders,items",
    "users,orders | items",
  ]);
  assert.equal(steps.length, run.stepCount);
  assert.ok(steps.every((step, index) => step.index === index && step.caption.endsWith(".")));
});

test("the memo grows from nothing to every connected set", () => {
  const run = engine.optimize(shop());
  const sizes = [...run.steps()].map(({ index }) => run.memoAt(index).length);
  assert.deepEqual([...new Set(sizes)], [0, 1, 2, 3, 4, 5, 6]);
});

test("the outline covers every step once, and every step has a plan", () => {
  const run = engine.optimize(shop());
  const stages = run.outline().sections.flatMap(({ stage, count }) => Array(count).fill(stage));
  assert.deepEqual(
    stages,
    [...run.steps()].map(({ stage }) => stage),
  );
  const scans = (node) => (node.op === "Scan" ? [[node.alias, node.id]] : node.children.flatMap(scans));
  const written = scans(run.planAt(0).root).sort();
  assert.equal(written.length, 3);
  for (const { index } of run.steps()) assert.deepEqual(scans(run.planAt(index).root).sort(), written);
});

test("an error in the query is placed in UTF-16 units", () => {
  const text = "SELECT '🙂',\n  agee FROM users";
  assert.throws(
    () => engine.optimize({ schema, query: text }),
    (error) => {
      assert.ok(isPlanscopeError(error));
      assert.equal(text.slice(error.range.from, error.range.to), "agee");
      assert.deepEqual([error.source, error.line, error.column], ["query", 2, 3]);
      assert.match(error.hint, /"(users\.)?age"/);
      return true;
    },
  );
});

test("an unknown key or name suggests the nearest", () => {
  const cases = [
    [{ qeury: query }, /"qeury".*did you mean "query"/],
    [{ profile: "textbok" }, /did you mean "textbook"/],
    [{ dataset: "tcph" }, /did you mean "tpch"/],
    [{ settings: { "search.algoritm": "dphyp" } }, /did you mean "search.algorithm"/],
    [{ settings: { "search.algorithm": "gready" } }, /did you mean "greedy"/],
    [{ settings: { "passes.disabled": "filter_pushdwn" } }, /did you mean "filter_pushdown"/],
    [{ statistics: { user: { rows: 1 } } }, /did you mean "users"/],
    [{ statistics: { users: { row: 1 } } }, /did you mean "rows"/],
    [{ statistics: { users: { columns: { cty: { distinct: 1 } } } } }, /did you mean "city"/],
    [{ cardinalities: [{ relations: ["item"], rows: 1 }] }, /did you mean "items"/],
    [{ version: 2, later: true }, /version 2/],
  ];
  for (const [change, message] of cases)
    assert.throws(() => engine.optimize({ ...shop(), ...change }), message);
  assert.throws(() => engine.optimize(shop(), { onPairs() {} }), /did you mean "onPair"/);
});

test("the engine outlives bad calls and a hook that throws", () => {
  const run = engine.optimize(shop());
  for (const step of [-1, 0.5, Number.NaN, run.stepCount, 2 ** 32])
    assert.throws(() => run.step(step), isPlanscopeError);
  for (const scenario of [undefined, null, 7, [], "{"])
    assert.throws(() => engine.optimize(scenario), isPlanscopeError);
  const onPair = () => assert.fail("stop here");
  assert.throws(() => engine.optimize(shop(), { onPair }), /stop here/);
  assert.deepEqual(engine.optimize(shop()).explain(), run.explain());
});

test("a query's text may create the tables that it reads", () => {
  const run = engine.optimize({ query: `${schema}\n${query};` });
  assert.equal(run.explain().search.pairs, 4);
});
