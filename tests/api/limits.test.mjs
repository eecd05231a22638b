// The stated limits on a query, from just inside and just outside, in wasm and on the command line.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { cli } from "../support/cli.mjs";

const schema = "CREATE TABLE users (id INTEGER PRIMARY KEY); INSERT INTO users VALUES (1), (2), (3)";
const engine = await load();
const plan = (query) => engine.optimize({ version: 1, schema, query });

test("input works up to each limit, and is refused by name past it", async (t) => {
  const chain = (count, term, separator) => Array.from({ length: count }, (_, n) => term(n)).join(separator);
  const nest = (depth, open, core, close) => open.repeat(depth) + core + close.repeat(depth);
  const cases = {
    parentheses: [(n) => `SELECT ${nest(n, "(1 + ", "0", ")")}`, 200, 200],
    "derived tables": [(n) => nest(n, "SELECT * FROM (", "SELECT 5 AS a", ") t"), 200, 5],
    "scalar subqueries": [(n) => nest(n, "SELECT (", "SELECT 5", ")"), 200, 5],
    "correlated subqueries": [
      (n) =>
        `SELECT count(*) FROM users u0${chain(n - 1, (i) => ` WHERE EXISTS (SELECT 1 FROM users u${i + 1}`, "")} WHERE (u${n - 1}.id = u0.id)${")".repeat(n - 1)}`,
      200,
      3,
    ],
    CASE: [
      (n) => `SELECT ${nest(n, "CASE WHEN id > 0 THEN ", "id", " END")} FROM users WHERE id = 2`,
      200,
      2,
    ],
    NOT: [(n) => `SELECT count(*) FROM users WHERE ${"NOT ".repeat(n)}id = 1`, 200, 1],
    "an IN list": [
      (n) => `SELECT count(*) FROM users WHERE id IN (${chain(n, (i) => i + 2, ",")})`,
      10_000,
      2,
    ],
    ORs: [(n) => `SELECT count(*) FROM users WHERE ${chain(n, (i) => `id = ${i + 2}`, " OR ")}`, 10_000, 2],
    ANDs: [
      (n) => `SELECT count(*) FROM users WHERE ${chain(n, (i) => `id <> ${i + 2}`, " AND ")}`,
      10_000,
      1,
    ],
    sums: [
      (n) => `SELECT ${chain(n, (i) => (i % 3 ? "- id" : "+ id"), " ")} FROM users WHERE id = 1`,
      10_000,
      -3332,
    ],
    unions: [
      (n) => `SELECT count(*) FROM (${chain(n, (i) => `SELECT ${i}`, " UNION ALL ")}) t`,
      10_000,
      10_000,
    ],
    relations: [
      (n) =>
        `SELECT count(*) FROM users t0 ${chain(n - 1, (i) => `JOIN users t${i + 1} ON t${i}.id = t${i + 1}.id`, " ")}`,
      64,
      3,
    ],
    text: [(n) => `SELECT length('${"x".repeat(n - 17)}')`, 2 ** 20, 2 ** 20 - 17],
  };
  for (const [name, [query, limit, expected]] of Object.entries(cases)) {
    await t.test(name, () => {
      const run = engine.optimize({ version: 1, schema, query: query(limit) });
      assert.ok(run.explain().plan.op && run.planAt(0).root && run.step(run.stepCount - 1).caption);
      assert.deepEqual(run.execute().rows, [[expected]]);
      run.free();
      assert.throws(() => plan(query(limit + 1)), { kind: "limit" });

      const [inside, outside] = [limit, limit + 1].map((size) =>
        cli(["run", "-", "--format", "csv"], `${schema};${query(size)}`),
      );
      assert.equal(inside.stdout.trim().split("\n").at(-1), String(expected), inside.stderr);
      assert.match(outside.stderr, /limit of/);
    });
  }
  const doubling = chain(40, (i) => `a${i} + a${i} AS a${i + 1}`, ", ");
  for (const query of [
    `SELECT ${"NOT ".repeat(50_000)}true`,
    `SELECT 1${"::int".repeat(50_000)}`,
    `SELECT id AS a0, ${doubling} FROM users`,
  ]) {
    assert.throws(() => plan(query), { kind: "limit" });
  }
});
