// Scenarios give their worked values, in wasm and on the command line alike.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { output } from "../support/cli.mjs";
import { explained, near, operators } from "../support/runs.mjs";
import { scratchFile } from "../support/scratch.mjs";
import { needsShared, readShared } from "../support/shared.mjs";
import { costs, firstJoin, shop } from "../support/shop.mjs";

const engine = await load();

function explain(scenario) {
  const explanation = explained(engine, scenario);
  const file = scratchFile("scenario.json", scenario);
  assert.deepEqual(JSON.parse(output(["explain", file, "--format", "json"])), explanation);
  return explanation;
}

test("the cheaper order wins at every strength of correlation", () => {
  for (const strength of [-0.9, -0.2, 0, 0.44, 0.45, 1]) {
    const { usersFirst, itemsFirst } = costs(strength);
    const { cost, joinTree, search } = explain(shop(strength));
    near(cost, Math.min(usersFirst, itemsFirst));
    assert.deepEqual(
      firstJoin(joinTree),
      usersFirst < itemsFirst ? ["orders", "users"] : ["items", "orders"],
    );
    assert.deepEqual([search.algorithm, search.pairs, search.exact], ["dphyp", 4, true]);
  }
});

test("the smaller side of a join builds, and comes second in the tree", () => {
  assert.deepEqual(explain(shop(0)).joinTree, ["items", ["orders", "users"]]);
});

test("a stated cardinality fixes its own set, and its supersets only if it propagates", () => {
  const stated = (entry) => explain({ ...shop(0), cardinalities: [entry] }).cost;
  near(stated({ relations: ["users"], rows: 10 }), 80 + 2);
  near(stated({ relations: ["orders", "users"], rows: 120 }), 120 + 1);
  near(stated({ relations: ["orders", "users"], rows: 120, propagate: true }), 120 + 3);
});

test("the worked example", needsShared, () => {
  const scenario = JSON.parse(readShared("scenarios/worked-example.json"));
  const { cost, joinTree, plan } = explain(scenario);
  near(cost, 50);
  assert.deepEqual(firstJoin(joinTree), ["orders", "users"]);
  const estimates = operators(plan).filter(({ op }) => op === "HashJoin" || op === "Filter");
  assert.deepEqual(
    estimates.map(({ rows }) => Number(rows.toFixed(6))),
    [40, 10, 2],
  );
  near(explain({ ...scenario, settings: { "search.tree": "(orders JOIN items) JOIN users" } }).cost, 200_040);
});

test("the correlation flip", needsShared, () => {
  const scenario = JSON.parse(readShared("scenarios/correlation-flip.json"));
  const listed = [
    [0, 10.02, "users"],
    [9 / 49 - 1e-6, undefined, "users"],
    [9 / 49 + 1e-6, undefined, "items"],
    [0.49, 100.5002, "items"],
    [1, 101, "items"],
  ];
  for (const [strength, expected, partner] of listed) {
    scenario.statistics.users.correlations[0].strength = strength;
    const { cost, joinTree } = explain(scenario);
    assert.deepEqual(firstJoin(joinTree), ["orders", partner].sort());
    if (expected) near(cost, expected);
  }
});
