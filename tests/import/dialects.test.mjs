// Whose script it is, whose function a call means, and the rarer statements of a dump.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { postgres, sqlite } from "../oracle/engines.mjs";
import { assertAgrees, engine, rows } from "../sql/scripts.mjs";
import { cli } from "../support/cli.mjs";
import { scratchFile } from "../support/scratch.mjs";

const oracle = await postgres();
after(() => oracle.close());

async function agrees(script, ...queries) {
  await oracle.run("RESET ALL; DROP SCHEMA IF EXISTS public, app CASCADE; CREATE SCHEMA public");
  await assertAgrees(oracle, script, queries);
}

const texts = (schema, query) => rows(schema, query).map((row) => row.map(String));
const DUMP = "SET client_encoding = 'UTF8';\nSELECT pg_catalog.set_config('search_path', '', false);\n";

test("no sign of another engine is taken from a string, a comment or a name", async () => {
  // SQL Server would read the timestamp as bytes, and MySQL the backslash as an escape.
  const probe =
    "CREATE TABLE p (at timestamp, s text); INSERT INTO p VALUES ('2024-01-01 10:00:00', 'a\\nb');";
  for (const decoy of [
    "CREATE TABLE t AS SELECT 'a\nGO\ncreate' AS s;",
    "CREATE TABLE t AS SELECT $x$\ngo\nselect `$x$ AS s;",
    "/*\nGO\ninsert */ /*! not for MySQL */",
    'CREATE TABLE t ("a\nGO\nset" int);',
    "CREATE TABLE t (go int); CREATE VIEW v AS SELECT\n  go\n FROM t;",
    "CREATE TABLE t (a text, b text[] CHECK (b <> ARRAY[a, ']`']));",
    "CREATE TABLE t (a$b$ text DEFAULT '$b$`');",
  ]) {
    await agrees(`${decoy}\n${probe}`, "SELECT at, s FROM p");
  }
  const copied = `CREATE TABLE t (s text);\nCOPY t (s) FROM stdin;\nGO\nset\n\`\n\\.\n${probe}`;
  assert.deepEqual(texts(copied, "SELECT s, (SELECT count(*) FROM t) FROM p"), [["a\\nb", "3"]]);
});

test("what Python's iterdump writes is SQLite's", async () => {
  for (const name of ["s", "`s`"]) {
    const script = `BEGIN TRANSACTION;\nCREATE TABLE t(p decimal(5,2),f real,c char(4),${name} text);
INSERT INTO "t" VALUES(1.239,1234567.891,'a','C:\\new');\nCOMMIT;`;
    await assertAgrees(await sqlite(), script, ["SELECT * FROM t"]);
  }
  const infinite = `BEGIN TRANSACTION;\nCREATE TABLE t(f real);\nINSERT INTO "t" VALUES(-Inf);\nCOMMIT;`;
  assert.deepEqual(texts(infinite, "SELECT f FROM t"), [["-Infinity"]]);
  await agrees(
    `BEGIN TRANSACTION;\nCREATE TABLE t (p decimal(5,2));\nINSERT INTO "t" VALUES (1.239);\nCOMMIT;`,
    "SELECT p FROM t",
  );
});

test("a script's function is never taken for ours, and hides none that PostgreSQL picks", async () => {
  const define = (head) => `CREATE FUNCTION ${head} RETURNS int LANGUAGE sql AS 'SELECT 42';`;
  const heads = [
    "quarter(date)",
    "public.year(year date, fiscal boolean DEFAULT true)",
    "median(int)",
    "upper(text)",
    "lower(s character varying)",
    "round(double precision, digits int)",
    "app.abs(int)",
    "last_day(date)",
    "pick(int, int)",
  ];
  const schema = `CREATE SCHEMA app; ${heads.map(define).join("\n")} DROP FUNCTION last_day(date);
    CREATE AGGREGATE first(int) (SFUNC = pick, STYPE = int, INITCOND = '42');
    CREATE TABLE t (n int, d date, s text, v varchar(5), f float8); INSERT INTO t VALUES (-1, '2024-08-01', 'a', 'B', 1.25);
    CREATE VIEW quarters AS SELECT public.quarter(d) FROM t;`;
  await agrees(
    schema,
    "SELECT upper(s), upper(v), lower(s), round(1.25, 1), abs(n), pg_catalog.lower(v) FROM t",
    "!SELECT nosuch.upper(s) FROM t",
    "!SELECT app.upper(s) FROM t",
  );
  for (const [query, name] of [
    ["SELECT quarter(d) FROM t", "public.quarter"],
    ["SELECT * FROM quarters", "public.quarter"],
    ["SELECT year(d) FROM t", "public.year"],
    ["SELECT median(n) FROM t WHERE median(n) > 0", "public.median"],
    ["SELECT public.upper(s) FROM t", "public.upper"],
    ["SELECT lower(v) FROM t", "public.lower"],
    ["SELECT round(f, 1) FROM t", "public.round"],
    ["SELECT first(n) FROM t GROUP BY s", "public.first"],
    ["SELECT first(n) FROM t WHERE false", "public.first"],
    ["SELECT first(n) OVER () FROM t", "public.first"],
    ["SELECT app.abs(n) FROM t", "app.abs"],
  ]) {
    assert.equal(`${await oracle.rows(query)}`, "42", query);
    assert.doesNotThrow(() => engine.optimize({ schema, query }).free(), query);
    assert.throws(() => rows(schema, query), { message: new RegExp(`running ${name} is not`) }, query);
  }
  const reordered = "SET search_path = app, pg_catalog, public; SELECT abs(n) FROM t";
  assert.throws(() => rows(schema, reordered), /app\.abs/);
  assert.deepEqual(texts(schema, "SELECT last_day(d) FROM t"), [["2024-08-31"]]);
});

test("typed tables, and rules with several actions", () =>
  agrees(
    `CREATE TYPE pair AS (a integer, b numeric(3,1)); CREATE TABLE plain OF pair;
     CREATE TABLE keyed OF pair (a NOT NULL, b WITH OPTIONS DEFAULT 1.25, PRIMARY KEY (a));
     INSERT INTO plain VALUES (1, 2.26); INSERT INTO keyed (a) VALUES (2);
     CREATE RULE r AS ON UPDATE TO keyed DO (INSERT INTO plain VALUES (8); INSERT INTO plain VALUES (9););`,
    "SELECT * FROM plain UNION ALL SELECT * FROM keyed",
    "!INSERT INTO keyed VALUES (2); SELECT 1",
  ));

test("a cast to a domain does not pass over its constraints", async () => {
  const schema = `CREATE DOMAIN positive AS int CHECK (VALUE > 0); CREATE DOMAIN digit AS positive NOT NULL;
    ALTER DOMAIN digit ADD CONSTRAINT small CHECK (VALUE < 10) NOT VALID; CREATE TABLE t AS SELECT -1 AS n`;
  const failing = ["0::positive", "0::digit", "10::digit", "NULL::digit", "n::positive"];
  await agrees(
    schema,
    "SELECT 10::positive, NULL::positive, '9'::digit",
    ...failing.map((cast) => `!SELECT ${cast} FROM t`),
  );
});

test("large objects, citext keys and ON CONFLICT DO NOTHING in a dump", () => {
  const dump = (child) => `${DUMP}CREATE TABLE public.a (c public.citext PRIMARY KEY, o oid);
    CREATE TABLE public.b (c public.citext REFERENCES public.a);
    SELECT pg_catalog.lo_create('5000'); ALTER LARGE OBJECT 5000 OWNER TO postgres;
    INSERT INTO public.a VALUES ('Ab', 5000) ON CONFLICT DO NOTHING; INSERT INTO public.b VALUES ('${child}');
    BEGIN; SELECT pg_catalog.lo_open('5000', 131072); SELECT pg_catalog.lowrite(0, '\\x61');
    SELECT pg_catalog.lo_close(0); COMMIT;`;
  assert.deepEqual(texts(dump("aB"), "SELECT o, b.c FROM a, b"), [["5000", "aB"]]);
  assert.throws(() => rows(dump("aC"), "SELECT 1"), /no such row/);
  const byHand = "CREATE TABLE t (a int); INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING";
  assert.throws(() => rows(byHand, "SELECT 1"), /resolves conflicts/);
});

test("what cannot be loaded says why", () => {
  const complaint = (name, text) =>
    cli(["run", scratchFile(name, Buffer.from(text, "latin1")), "-c", "SELECT 1"]).stderr;
  const latin = `${DUMP.replace("UTF8", "LATIN1")}CREATE TABLE t (s text);\nCOPY t FROM stdin;\n\`a\` 'café'\n\\.\n`;
  assert.match(complaint("latin.sql", latin), /line 5.*encoding is LATIN1.*--encoding=UTF8/s);
  for (const name of ["archive.dump", "archive.sql"]) {
    assert.match(complaint(name, "PGDMP\x01\x0e\x00\x04\x08"), /pg_restore -f/);
  }
  assert.throws(
    () => rows(`CREATE TYPE "Role" AS ENUM ('ADMIN')`, `SELECT 'admin'::"Role"`),
    /'admin' is not a label of the enum "Role"/,
  );
});
