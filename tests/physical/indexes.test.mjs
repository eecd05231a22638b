import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { operators, using } from "../support/runs.mjs";

const engine = await load();
const schema = `
  CREATE TABLE big (id INT PRIMARY KEY, kind INT);
  CREATE TABLE few (id INT PRIMARY KEY, big_id INT);
  CREATE TABLE many (few_id INT REFERENCES few (id));
  INSERT INTO big SELECT i, i % 1000 FROM range(10000) t(i);
  INSERT INTO few SELECT i, i % 5 * 2499 FROM range(100) t(i);
  INSERT INTO many SELECT i % 100 FROM range(5000) t(i);
  CREATE INDEX by_kind ON big (kind);`;

function analyze(query, settings) {
  const scenario = { version: 1, schema, query, settings: { "cost.model": "hash", ...settings } };
  const explanation = using(engine, scenario, (run) => run.analyze());
  return { ...explanation, find: (op) => operators(explanation.plan).find((node) => node.op === op) };
}

test("an index join is priced by its lookups, and repeated keys are looked up once", () => {
  const query = "SELECT * FROM few JOIN big ON big.id = few.big_id";
  const indexed = analyze(query, { "cost.lookupWeight": 3 });
  assert.equal(indexed.cost, 3 * 100);
  const { lookups, savedLookups, actualRows } = indexed.find("IndexJoin");
  assert.deepEqual([lookups, savedLookups, actualRows], [5, 95, 100]);

  for (const settings of [{ "cost.indexes": "none" }, { "cost.lookupWeight": 200 }]) {
    const hashed = analyze(query, settings);
    assert.equal(hashed.cost, 10_000 + 2 * 100);
    assert.equal(hashed.find("HashJoin").actualRows, 100);
  }
});

test("foreign keys have indexes only when asked", () => {
  const query = "SELECT * FROM few JOIN many ON few.id = many.few_id WHERE few.big_id + few.id = 0";
  assert.equal(analyze(query).find("IndexJoin"), undefined);
  assert.equal(analyze(query, { "cost.indexes": "foreign" }).find("IndexJoin").actualRows, 50);
});

test("CREATE INDEX serves a narrow filter, and not a wide one", () => {
  assert.equal(analyze("SELECT * FROM big WHERE kind BETWEEN 10 AND 12").work, 30);
  assert.equal(analyze("SELECT * FROM big WHERE kind > 100").find("IndexScan"), undefined);
});
