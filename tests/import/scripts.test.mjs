import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { rowsOf, using } from "../support/runs.mjs";

const engine = await load();
const rows = (schema, query = "SELECT 1") => rowsOf(engine, { version: 1, schema, query });
const FAMILY = `CREATE TABLE p (id INTEGER PRIMARY KEY, code TEXT UNIQUE);
CREATE TABLE c (p INTEGER REFERENCES p (id), n INTEGER NOT NULL);
`;

test("declared constraints are checked, and the error points at the statement", () => {
  for (const [statements, error] of [
    [
      "INSERT INTO p VALUES (1, 'a');\nINSERT INTO p VALUES (1, 'b')",
      /already has a row with the key id = 1.*line 4/,
    ],
    ["INSERT INTO p VALUES (1, 'a'), (2, 'a')", /key code = 'a'.*line 3/],
    ["INSERT INTO c VALUES (NULL, NULL)", /NULL.*line 3/],
    ["INSERT INTO p VALUES (1, 'a');\nINSERT INTO c VALUES (2, 0)", /c has p = 2, but p.*line 4/],
    ["INSERT INTO c VALUES (NULL, 1), (NULL, 1);\nALTER TABLE c ADD UNIQUE (n)", /key n = 1/],
  ])
    assert.throws(() => rows(FAMILY + statements), error);
});

test("NULLs repeat in unique columns, and children may come before parents", () => {
  const schema = `${FAMILY}INSERT INTO c VALUES (2, 0), (NULL, 0); INSERT INTO p VALUES (1, NULL), (2, NULL)`;
  assert.deepEqual(rows(schema, "SELECT count(*) FROM p JOIN c ON c.p = p.id"), [[1]]);
});

test("statements see what those before them did", () => {
  const schema = `CREATE TABLE t AS SELECT i FROM range(3) r(i);
    INSERT INTO t SELECT i + 3 FROM t;
    ALTER TABLE t ADD COLUMN j INTEGER DEFAULT 2;
    INSERT INTO t VALUES (6, 0)`;
  assert.deepEqual(rows(schema, "SELECT count(*), CAST(sum(i * j) AS INTEGER) FROM t"), [[7, 30]]);
});

test("a generated column that is added to a filled table is computed for its rows", () => {
  const filled = "CREATE TABLE t (i INT); INSERT INTO t VALUES (1), (NULL), (5); ALTER TABLE t ADD COLUMN";
  const doubled = `${filled} j INT GENERATED ALWAYS AS (i * 2) STORED`;
  assert.deepEqual(rows(doubled, "SELECT j FROM t ORDER BY j"), [[2], [10], [null]]);
  assert.throws(
    () => rows(`${filled} j INT GENERATED ALWAYS AS (j + 1) STORED`),
    /j is generated from itself/,
  );
});

test("many one-row INSERTs number their rows", () => {
  const inserts = "INSERT INTO t (name) VALUES ('x');\n".repeat(3000);
  const schema = `CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, name TEXT); INSERT INTO t VALUES (10, 'first'); ${inserts}`;
  assert.deepEqual(rows(schema, "SELECT count(*), max(id) FROM t"), [[3001, 3010]]);
});

test("a script's tables are analyzed without being asked", () => {
  const schema =
    "CREATE TABLE t AS SELECT CASE WHEN i < 300 THEN 0 WHEN i < 900 THEN i END AS x FROM range(1000) r(i)";
  for (const [condition, expected] of [
    ["x = 0", 300],
    ["x IS NULL", 100],
    ["x = 500", 1],
    ["x > 599", 300],
  ]) {
    const scenario = { version: 1, schema, query: `SELECT * FROM t WHERE ${condition}`, profile: "postgres" };
    const estimate = using(engine, scenario, (run) => run.explain().plan.rows);
    assert.ok(Math.abs(estimate - expected) <= expected / 100, `${condition}: ${estimate}`);
  }
});

test("the CSV of a result keeps NULL apart from empty text, and formulas as text", () => {
  const query = `SELECT NULL AS a, '' AS b, '=1+1' AS "=c", 'x,"y"' AS d, -5 AS e, '-2+3' AS g`;
  assert.equal(
    using(engine, { version: 1, query }, (run) => run.csv()),
    `a,b,'=c,d,e,g\n,"",'=1+1,"x,""y""",-5,'-2+3\n`,
  );
});
