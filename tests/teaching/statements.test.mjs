// What the engine's own sentences and ratios say must be true.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "planscope";
import { duckdb } from "../oracle/engines.mjs";
import { near, using } from "../support/runs.mjs";
import { needsShared, readShared } from "../support/shared.mjs";

const engine = await load();

function problem(relations, edges, settings) {
  const between = Object.entries(edges).map(([ends, selectivity]) => ({ between: [...ends], selectivity }));
  return { version: 1, profile: "textbook", graph: { relations, edges: between }, settings };
}
const verdict = (scenario) =>
  using(engine, scenario, (run) =>
    Array.from({ length: run.stepCount }, (_, step) => run.step(step).caption).find((text) =>
      text.startsWith("After "),
    ),
  );

test("a search claims only the orders that it could have tried", () => {
  const star = (settings) => problem({ F: 1e6, A: 2, B: 2 }, { FA: 0.1, FB: 0.1 }, settings);
  assert.match(verdict(star()), /240,000\. No order that follows the graph’s edges is cheaper/);
  assert.match(verdict(star({ "search.algorithm": "left-deep" })), /No left-deep order that follows/);
  assert.match(verdict(star({ "search.algorithm": "greedy" })), /A cheaper order may exist/);
  assert.match(verdict(star({ "search.crossProducts": true })), /40,004\. No order is cheaper/);
  assert.match(verdict(problem({ F: 1e6, A: 2, B: 2 }, { FA: 0.1 })), /that follows the graph’s edges/);
  const forgetful = { "cost.model": "page-io", "search.interestingOrders": false };
  assert.match(verdict(problem({ A: 10, B: 10 }, { AB: 0.1 }, forgetful)), /may be cheaper/);
});

test("costs below 1 are compared as they are", () => {
  // A ⋈ B has 0.5 rows, B ⋈ C has 0.09, and all three 0.01.
  const small = problem({ A: 10, B: 4.5, C: 1 }, { AB: 1 / 90, BC: 0.02 }, { "search.algorithm": "written" });
  using(engine, small, (run) => {
    near(run.race(["written"]).entries[0].ratio, 5.1);
    near(run.planSpace().worst.ratio, 5.1);
    assert.equal(run.planSpace().nearBest, 0.5);
    near(run.whyNot("A JOIN (B JOIN C)").ratio, 1 / 5.1);
    near(run.regret().regret, 5.1);
    near(run.assess("q", { estimators: ["textbook"], algorithms: ["written"] }).regrets[0][0], 5.1);
    near(run.sweep({ x: { parameter: "rows(A)", from: 10, to: 20 }, target: "truth" }).points[0].regret, 5.1);
  });
  const empty = problem({ A: 10, B: 5, C: 1 }, { AB: 0.01, BC: 0 }, { "search.algorithm": "written" });
  using(engine, empty, (run) => {
    const { regret, estimation, search } = run.regret();
    near(regret, 1.5);
    near(estimation * search, regret);
  });
});

test("a stated set shows the estimate that it replaced", () => {
  const query =
    "SELECT count(*) FROM users, orders, items WHERE users.id = user_id AND orders.id = order_id AND city = 7";
  const why = (relations, cardinalities) =>
    using(
      engine,
      { version: 1, dataset: "shop", profile: "textbook", query, cardinalities },
      (run) => run.why(relations).reason,
    );
  const [pair, all] = [
    ["users", "orders"],
    ["users", "orders", "items"],
  ];
  for (const relations of [["users"], pair, all])
    for (const propagate of [false, true])
      for (const rows of [7, 0]) {
        const { value, parts } = why(relations, [{ relations, rows, propagate }]);
        assert.deepEqual([value, parts[0].label], [rows, "without that"]);
        near(parts[0].value, why(relations).value);
      }
  const both = [pair, all].map((relations) => ({ relations, rows: 100, propagate: true }));
  near(why(all, both).parts[0].value, why(all, both.slice(0, 1)).value);
});

test("a filter is sent with its sender's keys, and tested on its receiver's", () => {
  const prefixes = { customer: "c", orders: "o", lineitem: "l", nation: "n", supplier: "s", region: "r" };
  let checked = 0;
  for (const { name, sql } of engine.datasetQueries("tpch").filter(({ name }) => /^q(3|5|10)$/.test(name)))
    for (const mode of ["bloom-join", "largest-root"]) {
      const settings = { "dataset.scale": 0.01, "transfer.mode": mode };
      const views = using(engine, { version: 1, dataset: "tpch", query: sql, settings }, (run) =>
        run.transfers(),
      );
      for (const { caption } of views.flatMap(({ frames }) => frames).filter(({ travel }) => travel)) {
        const text = caption.map((part) => part.text).join("");
        const [, from, sent, to, tested] = text.match(/: (\S+) sends .* of (.*) to (\S+), which tests (\w+)/);
        const owns = (tables, key) =>
          tables.split("+").some((table) => key.startsWith(`${prefixes[table]}_`));
        assert.ok(owns(from, sent) && owns(to, tested), `${name}: ${text}`);
        checked++;
      }
    }
  assert.ok(checked > 10);
});

test("the docs account for every optimizer of the installed DuckDB", async () => {
  const oracle = await duckdb();
  const theirs = (await oracle.rows("SELECT name FROM duckdb_optimizers()")).flat();
  oracle.close();
  const ours = using(engine, { version: 1, query: "SELECT 1" }, (run) =>
    run.passes().map(({ name }) => name),
  );
  const added = readFileSync(new URL("../../docs/passes.md", import.meta.url), "utf8").match(
    /## What DuckDB[^#]*/,
  )[0];
  assert.deepEqual(
    theirs.filter((name) => !ours.includes(name) && !added.includes(`\`${name}\``)),
    [],
  );
  assert.deepEqual(
    ours.filter((name) => !theirs.includes(name)),
    ["decorrelate", "index_selection", "row_number_rewriter"],
  );
  assert.equal(ours.length - 2, 39);
});

test("the scenarios that once misled give their right figures", needsShared, () => {
  function regret(name) {
    const scenario = JSON.parse(readShared(`faults/teaching/${name}.json`));
    // The figures count rows, where the postgres profile has its own costs.
    scenario.settings = { ...scenario.settings, "cost.model": "cout" };
    return using(engine, scenario, (run) => run.regret().regret);
  }
  assert.deepEqual([regret("lesson13-flat"), regret("lesson13-histogram")], [3370 / 2481, 3777 / 2481]);
  assert.doesNotMatch(verdict(readShared("faults/teaching/no-order-is-cheaper.json")), /No order is cheaper/);
});
