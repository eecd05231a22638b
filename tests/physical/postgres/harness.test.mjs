// The agreement harness must tell a wrong answer from a right one. No server is needed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { sameFlip, samePlan, sameUse } from "./compare/judges.mjs";
import { standings } from "./compare/report.mjs";
import { findFlip } from "./flip.mjs";
import { randomQueries } from "./random/families.mjs";
import { randomSchema } from "./random/schema.mjs";
import { schemaScript } from "./random/script.mjs";

const node = (type, keys, ...Plans) => ({ "Node Type": type, "Total Cost": 100, ...keys, Plans });
const scan = (table, keys) => node("Seq Scan", { "Relation Name": table, Alias: table, ...keys });
const lookup = (index) => node("Index Scan", { "Index Name": index });
const join = (...inputs) => node("Nested Loop", { "Join Type": "Inner" }, ...inputs);
const compared = (plan, ours) => samePlan.judge({ plan }, async () => ours);

test("plans differ by a key of any node, and by the order or number of inputs", async () => {
  const expected = join(scan("a"), scan("b"));
  const others = [
    join(scan("b"), scan("a")),
    join(scan("a")),
    join(scan("a"), scan("b"), scan("c")),
    join(scan("a"), scan("b", { Alias: "b_1" })),
    join(scan("a"), scan("b", { "Relation Name": undefined })),
    { ...expected, "Join Type": "Semi" },
  ];
  for (const other of others) assert.equal((await compared(expected, other)).isIdentical, false);
  const withMoreKeys = join(scan("a", { "Parallel Aware": false }), scan("b", { "Plan Rows": 7 }));
  assert.equal((await compared(expected, withMoreKeys)).isIdentical, true);
});

test("a cost is close within 2% on either side", async () => {
  const isClose = async (cost) => (await compared(scan("a"), scan("a", { "Total Cost": cost }))).isClose;
  assert.deepEqual(await Promise.all([97.9, 98.1, 101.9, 102.1].map(isClose)), [false, true, true, false]);
});

test("an index is predicted only by its own name", async () => {
  const item = { index: "new", plan: join(scan("a"), lookup("new")) };
  assert.equal((await sameUse.judge(item, async () => lookup("new"))).isRight, true);
  assert.equal((await sameUse.judge(item, async () => lookup("old"))).isRight, false);
});

test("a constant's flip is judged by its distance from the least value", async () => {
  const sweep = { before: "", query: "$x", unit: "integer", origin: 50_000, low: 5, high: 9000 };
  const flipsAt = (value) => async (point) => (Number(point.query) < value ? lookup("i") : scan("a"));
  const { flip } = await findFlip(sweep, flipsAt(51_000));
  assert.ok(Math.abs(flip - 1000) < 3);
  const isClose = async (value) => (await sameFlip.judge({ sweep, flip }, flipsAt(value))).isClose;
  assert.deepEqual(await Promise.all([51_040, 51_060, 50_940, 99_000].map(isClose)), [
    true,
    false,
    false,
    false,
  ]);
});

test("a query that was not planned counts against the target", () => {
  const suite = { name: "suite", judge: samePlan, targets: [0.9, 0.9] };
  const met = (results) => standings(suite, results).map((standing) => standing.isMet);
  assert.deepEqual(met([{ isIdentical: true, isClose: true }, { error: "refused" }]), [false, true]);
  assert.deepEqual(met([{ error: "refused" }]), [false, false]);
});

test("every seed gives a schema of its own, with queries of every family", () => {
  const scripts = new Set();
  for (let seed = 1; seed <= 100; seed++) {
    const schema = randomSchema(seed);
    assert.ok(schema.tables.length >= 7 && schema.tables.length <= 10);
    scripts.add(schemaScript({ ...schema, seed: 0 }));
    for (const column of schema.tables.flatMap((table) => table.columns)) column.sample = ["1", "2", "3"];
    for (const { query } of randomQueries(schema, 60)) assert.doesNotMatch(query, /undefined|\[object/);
  }
  assert.equal(scripts.size, 100);
});
