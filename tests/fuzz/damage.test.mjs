// Damaged input, extreme numbers and long use.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { wasmBytes } from "../support/memory.mjs";
import { shop } from "../support/shop.mjs";
import { attempt, READERS } from "./damage/mutate.mjs";

const engine = await load();

for (const reader of Object.keys(READERS)) {
  test(`damaged ${reader} are read or refused, and never crash`, async () => {
    const outcomes = new Set();
    for (let seed = 0; seed < 500; seed++) outcomes.add(await attempt(reader, seed));
    assert.deepEqual([...outcomes].sort(), ["read", "refused"]);
  });
}

test("empty and enormous tables give finite estimates under every profile and algorithm", () => {
  const algorithms = engine.settings({}).find(({ key }) => key === "search.algorithm").choices;
  const finite = (node) => Number.isFinite(node.rows) && node.rows >= 0 && node.children.every(finite);
  const from = Array.from({ length: 6 }, (_, n) => `t t${n}`).join(", ");
  const query = `SELECT t0.x, count(*) FROM ${from} LEFT JOIN t u ON u.x < t5.x WHERE t0.x = t1.x AND t1.y < t2.y GROUP BY 1`;
  for (const rows of [0, 1, 1e18]) {
    for (const { name: profile } of engine.profiles()) {
      for (const algorithm of algorithms) {
        const scenario = {
          schema: "CREATE TABLE t (x INT, y INT)",
          statistics: { t: { rows } },
          query,
          profile,
        };
        const run = engine.optimize({ ...scenario, settings: { "search.algorithm": algorithm } });
        const { cost, plan } = run.explain();
        assert.ok(Number.isFinite(cost) && finite(plan), `${rows} rows, ${profile}, ${algorithm}`);
        run.free();
      }
    }
  }
});

test("a whole number past JavaScript's safe range crosses to it as the nearest number", () => {
  const graph = engine.generateGraph("cycle", 5);
  const usual = engine.optimize({ graph });
  for (const budget of [2n ** 53n + 1n, 2n ** 63n]) {
    const text = `{"graph": ${JSON.stringify(graph)}, "settings": {"search.pairBudget": ${budget}}}`;
    const scenario = engine.expand(engine.readScenario(text));
    assert.equal(scenario.settings["search.pairBudget"], Number(budget));
    const run = engine.optimize(scenario);
    assert.equal(run.explain().cost, usual.explain().cost);
    run.free();
  }
  usual.free();
});

test("10,000 edits leave the engine's memory flat", () => {
  const edit = (n) => {
    const scenario = shop((n % 100) / 100);
    const run = engine.optimize({ ...scenario, schema: `${scenario.schema} -- ${n}` });
    run.step(0);
    run.free();
  };
  for (let n = 0; n < 200; n++) edit(n);
  const before = wasmBytes();
  for (let n = 0; n < 10_000; n++) edit(n);
  assert.ok(before > 1e6 && wasmBytes() - before < 1e6, `grew from ${before} to ${wasmBytes()} bytes`);
});
