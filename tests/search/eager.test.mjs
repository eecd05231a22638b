// Eager aggregation searches again. Those searches are steps too, and what is shown is the order that runs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import initSqlite from "sql.js";
import { Random } from "../support/random.mjs";

const [planscope, { Database }] = await Promise.all([load(), initSqlite()]);

/** Sales of items in shops. Each shop has visits, so that joining those multiplies the rows. */
function scenarioOf(seed, settings) {
  const { below, pick } = new Random(seed);
  const [items, shops] = [2 + below(30), 2 + below(6)];
  const rows = (count, row) => Array.from({ length: count }, (_, n) => `(${row(n)})`).join(", ");
  const schema = `
    CREATE TABLE item (id INTEGER PRIMARY KEY, kind INTEGER);
    CREATE TABLE shop (id INTEGER PRIMARY KEY, town INTEGER);
    CREATE TABLE visit (shop INTEGER, day INTEGER);
    CREATE TABLE sale (item INTEGER, shop INTEGER, amount INTEGER);
    INSERT INTO item VALUES ${rows(items, (n) => [n, n % 4])};
    INSERT INTO shop VALUES ${rows(shops, (n) => [n, below(3)])};
    INSERT INTO visit VALUES ${rows(1 + below(60), (n) => [below(shops), n % 5])};
    INSERT INTO sale VALUES ${rows(300 + below(600), () => [below(items), below(shops), below(9)])};`;
  const key = pick(["town", "kind", "day"]);
  const query = `SELECT ${key}, sum(amount) FROM sale, item, shop, visit
    WHERE sale.item = item.id AND sale.shop = shop.id AND visit.shop = shop.id
    AND kind < ${1 + below(4)} AND day < ${1 + below(5)} GROUP BY ${key} ORDER BY ${key}`;
  const statistics = { sale: { pages: 400 } };
  return { version: 1, schema, query, statistics, settings };
}

/** The plan's own joins, nested as its operators are. */
function joinsOf({ alias, children }) {
  if (alias) return alias;
  return children.length === 1 ? joinsOf(children[0]) : children.map(joinsOf);
}

const unsided = (tree) => (Array.isArray(tree) ? `(${tree.map(unsided).sort()})` : tree);
const find = (node, test) =>
  (test(node) ? [node] : []).concat(node.children.flatMap((child) => find(child, test)));
const groupsEarly = (plan) =>
  find(plan, ({ join }) => join).some((join) => find(join, ({ op }) => op.includes("Aggregate")).length);

for (const model of ["cout", "hash", "page-io"]) {
  test(`under ${model}, explain and the Search stage show the order that runs`, () => {
    let reordered = 0;
    for (let seed = 1; seed <= 40; seed++) {
      const settings = { "cost.model": model, "cost.bufferPages": 5 };
      const scenario = scenarioOf(seed, settings);
      const run = planscope.optimize(scenario);
      const lazy = planscope.optimize({
        ...scenario,
        settings: { ...settings, "passes.eagerAggregation": false },
      });
      const { plan, joinTree } = run.explain();
      assert.deepEqual(joinTree, joinsOf(plan), `seed ${seed}`);

      const sqlite = new Database().run(scenario.schema);
      assert.deepEqual(run.execute().rows, sqlite.exec(scenario.query)[0]?.values ?? [], `seed ${seed}`);
      sqlite.close();

      const { result } = run.outline().stages.find(({ id }) => id === "search");
      const shown = run.searchAt(result);
      assert.equal(run.step(result).event, "done");
      assert.equal(run.searchAt(run.stepCount - 1).block, shown.block);
      const isReordered = unsided(joinTree) !== unsided(lazy.explain().joinTree);
      assert.equal(shown.block > 0, isReordered, `seed ${seed}`);
      assert.equal(shown.bestText.includes("grouped_"), isReordered, `seed ${seed}`);
      if (isReordered) assert.ok(groupsEarly(plan));
      reordered += Number(isReordered);
      for (const each of [run, lazy]) each.free();
    }
    assert.ok(reordered > 0, "no query was ordered anew");
  });
}

test("every search is recorded: one below and one above each early grouping, and one to compare", () => {
  const run = planscope.optimize(scenarioOf(1, {}));
  const steps = [...run.steps()];
  const forks = steps.filter(({ kind }) => kind === "fork");
  assert.deepEqual(
    forks.map(({ block }) => block),
    forks.map((_, number) => number),
  );
  assert.match(forks.at(-1).caption, /grouping left on top/);
  const above = forks.filter(({ relations }) => relations.some((alias) => alias.startsWith("grouped_")));
  assert.ok(above.length > 1);
  for (const { block, relations } of above) {
    const grouped = 4 - (relations.length - 1);
    if (grouped > 1) assert.equal(forks[block - 1].relations.length, grouped);
  }
  run.free();
});

test("regret judges the query's own joins, even where an early grouping has ordered them anew", () => {
  let checked = 0;
  for (let seed = 1; seed <= 40; seed++) {
    const run = planscope.optimize(scenarioOf(seed, {}));
    if (run.searchAt(run.stepCount - 1).block > 0) {
      const lazy = planscope.optimize(scenarioOf(seed, { "passes.eagerAggregation": false }));
      const { remark, ...regret } = run.regret();
      assert.deepEqual({ ...regret, remark: null }, lazy.regret(), `seed ${seed}`);
      assert.match(remark, /orders the joins anew/);
      lazy.free();
      checked++;
    }
    run.free();
  }
  assert.ok(checked > 0);
});

test("a tree of all the tables is judged beside the plan that has no early grouping", () => {
  const scenarios = Array.from({ length: 40 }, (_, seed) => scenarioOf(seed + 1, {}));
  const runs = scenarios.map((scenario) => planscope.optimize(scenario));
  const at = runs.findIndex((run) => run.searchAt(run.stepCount - 1).block > 0);
  const tree = "sale JOIN item JOIN shop JOIN visit";
  const forced = planscope.optimize({ ...scenarios[at], settings: { "search.tree": tree } });
  const judgement = runs[at].whyNot(tree);
  assert.equal(judgement.cost, forced.explain().cost);
  assert.match(judgement.verdict.at(-1).text, /with eager aggregation off/);
  assert.equal(runs[at].whyNot(tree, runs[at].searchAt(runs[at].stepCount - 1).block).cost, judgement.cost);
  assert.equal(runs[at].whyNot(runs[at].searchAt(runs[at].stepCount - 1).bestText).canBeForced, false);
  for (const run of [forced, ...runs]) run.free();
});

test("round an early grouping, a comparison, the counts and stated rows all speak of the whole query", () => {
  let checked = 0;
  for (let seed = 1; seed <= 40; seed++) {
    const scenario = scenarioOf(seed, {});
    const run = planscope.optimize(scenario);
    const { relations, block } = run.graphAt(run.stepCount - 1);
    if (block > 0) {
      const lazy = { ...scenario, settings: { "passes.eagerAggregation": false } };
      const [{ tree, cost }] = planscope.compare(scenario, lazy).sides;
      const forced = planscope.optimize({ ...scenario, settings: { "search.tree": tree } });
      assert.deepEqual(forced.explain().joinTree, joinsOf(run.explain().plan), `seed ${seed}`);
      const rows = find(run.explain().plan, ({ join }) => join).reduce((sum, { rows }) => sum + rows, 0);
      assert.ok(Math.abs(cost - rows) <= 1e-9 * rows, `seed ${seed}`);
      forced.free();

      planscope.receiveCounts(scenario, run.trueCounts());
      const counted = run.countedSubsets().map(({ relations }) => relations.toSorted().join());
      assert.equal(new Set(counted).size, counted.length);
      assert.ok(!run.race().entries.some(({ algorithm }) => algorithm === "written"));
      const cardinalities = [{ relations: relations.map(({ alias }) => alias), rows: 77 }];
      planscope.optimize({ ...lazy, cardinalities }).free();
      checked++;
    }
    run.free();
  }
  assert.ok(checked > 0);
});
