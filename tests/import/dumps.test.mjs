// Scripts as each engine's own tool writes them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "planscope";
import { postgres } from "../oracle/engines.mjs";
import { assertSameRows } from "../oracle/rows.mjs";
import { rowsOf } from "../support/runs.mjs";
import { needsShared, readShared } from "../support/shared.mjs";

const fixture = (name) => readFileSync(new URL(`dumps/${name}.sql`, import.meta.url), "utf8");

async function opened(script) {
  const engine = await load();
  const report = engine.loadFile("dump.sql", Buffer.from(script));
  return {
    engine,
    notes: report.notes.join(" "),
    rows: (query) => rowsOf(engine, { dataset: "files", query }),
  };
}

const SKIPPED = {
  postgres: /CREATE FUNCTION/,
  mysql: /CREATE TRIGGER/,
  sqlite: /CREATE TRIGGER/,
  sqlserver: /CREATE PROCEDURE/,
};

for (const [name, skipped] of Object.entries(SKIPPED)) {
  test(`a ${name} dump gives its rows, view and keys, and lists what it skips`, async () => {
    for (const script of [fixture(name), `\ufeff${fixture(name).replaceAll("\n", "\r\n")}`]) {
      const { engine, notes, rows } = await opened(script);
      assert.deepEqual(rows("SELECT * FROM author ORDER BY id"), [
        [1, "O'Brien; \\ é", "1911-10-05"],
        [2, "two\nlines", null],
      ]);
      assert.deepEqual(rows("SELECT id, price, doubled FROM article ORDER BY id"), [
        [7, "1.50", "3.00"],
        [8, null, null],
      ]);
      assert.deepEqual(rows("SELECT * FROM written"), [[1, 2]]);
      assert.match(notes, skipped);
      const orphan = "INSERT INTO article (id, author_id) VALUES (9, 99)";
      if (name !== "postgres")
        assert.throws(() => engine.loadFile("orphan.sql", Buffer.from(orphan)), /no such row/);
    }
  });
}

test("a broken dump is refused at its line, and leaves what was loaded", async () => {
  const { engine, rows } = await opened("CREATE TABLE kept (a INT); INSERT INTO kept VALUES (1)");
  const copy = "CREATE TABLE t (a INT, b TEXT);\nCOPY t FROM stdin;\n1\tx\n";
  const cases = [
    [`${copy}two\ty\n\\.\n`, 4, /'two' is not a valid INTEGER/],
    [`${copy}2\n\\.\n`, 4, /1 values for 2 columns/],
    [copy, 2, /no closing/],
    ["DROP TABLE kept;\nUPDATE t SET a = 1", 2, /UPDATE is not supported/],
    ["CREATE TABLE t (a INT);\n\\copy t from 'rows.csv'", 2, /expected|supported/],
    ["CREATE TABLE t (a INT\n  b INT)", 2, /expected a comma/],
  ];
  for (const [script, line, message] of cases) {
    assert.throws(() => engine.loadFile("broken.sql", Buffer.from(script)), { line, message });
    assert.deepEqual(rows("FROM kept"), [[1]]);
  }
});

test("both Chinook scripts give PostgreSQL's rows", needsShared, async () => {
  const [script, other] = ["PostgreSql", "MySql"].map((name) =>
    readShared(`workloads/dumps/Chinook_${name}.sql`),
  );
  const [fromPostgres, fromMysql, oracle] = [await opened(script), await opened(other), await postgres()];
  await oracle.run(script.slice(script.indexOf("CREATE TABLE")));
  const tables = fromPostgres.engine.catalog({ version: 1, dataset: "files" });
  assert.equal(tables.length, 11);
  for (const { name } of tables) {
    const expected = await oracle.rows(`SELECT * FROM ${name}`);
    // PostgreSQL reads N'…' as a padded string, and so trims it.
    const trimmed = (rows) => rows.map((row) => row.map((value) => value?.trimEnd?.() ?? value));
    assertSameRows(trimmed(fromPostgres.rows(`FROM ${name}`)), expected, name);
    assertSameRows(trimmed(fromMysql.rows(`FROM ${name.replaceAll("_", "")}`)), expected, name);
  }
  await oracle.close();
});

test("Pagila's schema loads, and each of its tables and views plans", needsShared, async () => {
  const { engine } = await opened(readShared("workloads/dumps/pagila-schema.sql"));
  const scenario = { version: 1, dataset: "files" };
  const relations = engine.catalog(scenario);
  assert.equal(relations.length, 71 + 8);
  const failing = relations.flatMap(({ name }) => {
    try {
      engine.optimize({ ...scenario, query: `SELECT * FROM "${name}"` }).free();
      return [];
    } catch (error) {
      return error.message;
    }
  });
  assert.deepEqual(failing, []);
});
