// A second file with the same tables: it asks, replaces or adds, and never silently doubles or is ignored.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { load } from "planscope";
import { cli, output } from "../support/cli.mjs";
import { parquetSample } from "../support/parquet.mjs";
import { rowsOf, using } from "../support/runs.mjs";
import { scratchFile } from "../support/scratch.mjs";
import { needsShared, readShared, sharedPath } from "../support/shared.mjs";

const ON_FILES = { version: 1, dataset: "files" };
const ASKS = /--replace=true.*--replace=false/;

/** Each file is a name, a text and perhaps options. */
async function database(...files) {
  const engine = await load();
  const add = (name, text, options) => engine.loadFile(name, Buffer.from(text), options);
  for (const file of files) add(...file);
  return {
    engine,
    add,
    rows: (query) => rowsOf(engine, { ...ON_FILES, query }),
    types: () => engine.catalog(ON_FILES)[0].columns.map(({ type }) => type),
  };
}

const SCHEMA = "CREATE TABLE t (a integer, b text);";
const COPY = (row) => `COPY public.t (a, b) FROM stdin;\n${row}\n\\.\n`;
const PG = "SET statement_timeout = 0;\n";
const PG_SCHEMA = `${PG}CREATE TABLE public.t (a integer, b text);\nCREATE VIEW public.v AS SELECT a FROM public.t;\n`;
const SQLITE = (row) => `PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;
  CREATE TABLE IF NOT EXISTS "t" (a integer, b text);\nINSERT INTO t VALUES(${row});\nCOMMIT;`;
const [OLD, NEW] = [
  [1, "old"],
  [2, "new"],
];

const REPEATS = {
  "a CSV file": [[["jan/t.csv", "a,b\n1,old\n"]], ["feb/t.csv", "a,b\n2,new\n"]],
  "a TSV file for a declared table": [
    [
      ["s.sql", SCHEMA],
      ["t.csv", "a,b\n1,old\n"],
    ],
    ["T.tsv", "b\ta\nnew\t2\n"],
  ],
  "a CSV file after a dump": [[["1.sql", PG_SCHEMA + COPY("1\told")]], ["t.csv", "a,b\n2,new\n"]],
  "a dump after a CSV file": [[["t.csv", "a,b\n1,old\n"]], ["2.sql", PG_SCHEMA + COPY("2\tnew")]],
  "a newer dump": [[["1.sql", PG_SCHEMA + COPY("1\told")]], ["2.sql", PG_SCHEMA + COPY("2\tnew")]],
  "a dump of data alone": [[["1.sql", PG_SCHEMA + COPY("1\told")]], ["2.sql", COPY("2\tnew")]],
  "a dump of INSERTs alone": [
    [["1.sql", PG_SCHEMA + COPY("1\told")]],
    ["2.sql", `${PG}INSERT INTO public.t VALUES (2, 'new');`],
  ],
  "SQLite's dump": [[["1.sql", SQLITE("1,'old'")]], ["2.sql", SQLITE("2,'new'")]],
  "a script": [
    [["1.sql", `${SCHEMA} INSERT INTO t VALUES (1, 'old')`]],
    ["2.sql", `${SCHEMA} INSERT INTO t VALUES (2, 'new')`],
  ],
};

for (const [kind, [earlier, later]] of Object.entries(REPEATS)) {
  test(`${kind} asks, and then replaces or adds`, async () => {
    for (const [replace, expected] of [
      [true, [NEW]],
      [false, [OLD, NEW]],
    ]) {
      const { add, rows } = await database(...earlier);
      assert.throws(() => add(...later), ASKS);
      assert.deepEqual(rows("SELECT * FROM t"), [OLD]);
      const report = add(...later, { replace });
      assert.deepEqual(rows("SELECT * FROM t"), expected);
      assert.deepEqual([report.tables, report.replaced], [["t"], replace ? ["t"] : []]);
    }
  });
}

test("INSERTs of new rows add without a question, and INSERTs of rows that are there ask", async () => {
  const first = "INSERT INTO u VALUES (7); INSERT INTO t VALUES (1, 'old')";
  const { add, rows } = await database(["s.sql", `${SCHEMA} CREATE TABLE u (n int)`], ["1.sql", first]);
  add("2.sql", "INSERT INTO t VALUES (2, 'new'), (2, 'new'); INSERT INTO u SELECT n FROM u");
  assert.deepEqual(rows("SELECT (SELECT count(*) FROM t), (SELECT count(*) FROM u)"), [[3, 2]]);
  const again = first.replace("7", "8");
  assert.throws(() => add("3.sql", again), ASKS);
  add("3.sql", again, { replace: true });
  assert.deepEqual(rows("SELECT * FROM t, u"), [[...OLD, 8]]);

  const unnumbered = ["n.sql", "INSERT INTO n (b) VALUES ('x')"];
  add("serial.sql", "CREATE TABLE n (id serial PRIMARY KEY, b text)");
  add(...unnumbered);
  assert.throws(() => add(...unnumbered), ASKS);
});

test("what says what it wants, or loses nothing, is not asked about", async () => {
  const { add, rows } = await database(["schema.sql", PG_SCHEMA], ["data.sql", COPY("1\told")]);
  add("more.sql", `CREATE TABLE IF NOT EXISTS t (a int); CREATE OR REPLACE VIEW v AS SELECT b FROM t`);
  assert.deepEqual(rows("SELECT * FROM v"), [["old"]]);
  const report = add(
    "clean.sql",
    `DROP VIEW IF EXISTS v; DROP TABLE IF EXISTS t; ${PG_SCHEMA}${COPY("2\tnew")}`,
  );
  assert.deepEqual([rows("SELECT * FROM t"), report.replaced], [[NEW], ["t"]]);
  assert.throws(() => add("twice.sql", "CREATE TABLE w (a int); CREATE TABLE w (a int)"), /already exists/);
});

test("added rows widen a type that was inferred, and no value changes", async () => {
  const ADD = { replace: false };
  const { add, rows } = await database(["t.csv", "n,p,code,late,day\n1,1.5,A7,,2024-01-31\n"]);
  add("t.csv", "day,n,p,code,late\n2024-02-01 10:00:00,3000000000,1.255,1.50,4\n", ADD);
  assert.deepEqual(rows("SELECT n, p = 1.5 OR p = 1.255, code, late, day FROM t"), [
    [1, true, "A7", null, "2024-01-31 00:00:00"],
    [3000000000, true, "1.50", 4, "2024-02-01 10:00:00"],
  ]);
  assert.deepEqual(rows("SELECT count(DISTINCT p) FROM t"), [[2]]);
  assert.throws(() => add("t.csv", "n,p\n2024-01-31,2\n", ADD), /column n is DATE here, but BIGINT/);
  assert.throws(() => add("t.csv", "other\n2\n", ADD), /none of its columns is in the table t/);
});

test("added rows give what one file of all the rows gives, in either order", async () => {
  for (const parts of [
    ["1,NA\n2,-\n", "3,5\n"],
    ["1,\n", "2,2024-01-31\n"],
    ["1,NA\n", "2,B\n"],
    ["1,$12\n", "2,(3)\n3,$4\n"],
    ["1,13/02/2024\n", "2,2024-03-01\n"],
  ]) {
    for (const [first, second] of [parts, parts.toReversed()]) {
      const whole = await database(["t.csv", `id,v\n${first}${second}`]);
      const added = await database(
        ["t.csv", `id,v\n${first}`],
        ["t.csv", `id,v\n${second}`, { replace: false }],
      );
      assert.deepEqual(added.types(), whole.types(), first + second);
      assert.deepEqual(added.rows("SELECT * FROM t"), whole.rows("SELECT * FROM t"));
    }
  }
});

const CLASHES = [
  [["true", "false"], ["maybe"], /column v is TEXT here, but BOOLEAN/],
  [["$12"], ["€12"], /column v has amounts in € here, but amounts in \$/],
  [["5", "NA", "-"], ["B"], /column v is TEXT here, but INTEGER/],
  [["$1.50", "(3.00)"], ["pending"], /column v is TEXT here, but DECIMAL/],
  [["12345"], ["01234"], /column v is TEXT here/],
  [["13/02/2024"], ["02/13/2024"], /column v has dates with the month first here/],
  [["1.5"], ["2,5"], /column v has decimal commas here/],
  [["2024-01-31 10:00"], ["2024-01-31 10:00Z"], /column v is TIMESTAMPTZ here/],
];
const file = (cells) => `id;v\n${cells.map((cell) => `1;${cell}\n`).join("")}`;

test("loadFile refuses rows that one file would keep as text, until the column is TEXT", async () => {
  for (const [first, second, cause] of CLASHES) {
    const later = ["t.csv", file(second), { replace: false }];
    const { add, rows } = await database(["t.csv", file(first)]);
    assert.throws(() => add(...later), cause);
    assert.deepEqual(rows("SELECT count(*) FROM t"), [[first.length]]);
    const asText = await database(["t.csv", file(first), { types: { v: "TEXT" } }], later);
    assert.deepEqual(asText.rows("SELECT v FROM t").flat(), [...first, ...second]);
  }
});

/** Runs the command line with each text as a file of the table `t`. */
function addedUp(texts, more, input) {
  const paths = texts.map((text, at) => scratchFile(`t.${["csv", "tsv", "tab"][at]}`, text));
  return cli(["run", ...paths, ...more, "--replace=false", "--format", "csv"], input);
}

test("the command line reads a column that clashes again as text, in either order", () => {
  for (const [first, second] of CLASHES) {
    for (const parts of [
      [first, second],
      [second, first],
    ]) {
      const { stdout, stderr } = addedUp(parts.map(file), ["-c", "SELECT '<' || v || '>' AS v FROM t"]);
      const cells = [...stdout.matchAll(/<(.*)>/g)].map(([, cell]) => cell);
      assert.deepEqual(cells, parts.flat(), stderr);
      assert.doesNotMatch(stderr, /read as NULL|plain numbers/);
    }
  }
});

test("a fresh start covers three files, later clashes and a piped script, but no chosen type", () => {
  const texts = ["a,b,n\n$1.50,7,1\n", "€2,08.0,2\n", "n,b,a\n3,x,£3\n"];
  const input = "SELECT a || '|' || b || '|' || (n + 1) AS line FROM t";
  const { stdout, stderr } = addedUp(texts, ["-"], input);
  assert.deepEqual(stdout.match(/[^\s"]+/g), ["line", "$1.50|7|2", "€2|08.0|3", "£3|x|4"], stderr);
  assert.equal(stderr.match(/t\.csv: a is text because the table's files/g).length, 1);
  const chosen = addedUp([file(["5"]), file(["B"])], ["--type", "v=INTEGER", "-c", "SELECT 1"]);
  assert.match(chosen.stderr, /"B" in column v is not a valid INTEGER/);
});

test("an added file may bring a new column, and a replacing one another currency", async () => {
  const { add, rows } = await database(["t.csv", "id,v\n1,$2\n"]);
  const { notes } = add("t.csv", "extra,id,v\nz,2,$3\n", { replace: false });
  assert.match(notes.join(), /extra is a new column/);
  assert.deepEqual(rows("SELECT * FROM t"), [
    [1, 2, null],
    [2, 3, "z"],
  ]);
  add("t.csv", "id,v,extra\n3,€4,y\n", { replace: true });
  assert.deepEqual(rows("SELECT * FROM t"), [[3, 4, "y"]]);
});

test("a chosen type gives way to a replacing file that does not fit it, but not to an added one", async () => {
  const { add, types, rows } = await database([
    "t.csv",
    "id,v\n1,10\n",
    { types: { id: "TEXT", v: "BIGINT" } },
  ]);
  assert.throws(() => add("t.csv", "id,v\n2,1.5\n", { replace: false }), /not a valid BIGINT/);
  const { notes } = add("t.csv", "id,v\n2,1.5\n", { replace: true });
  assert.match(notes.join(), /chosen for v no longer applies: line 2/);
  assert.deepEqual(rows("SELECT * FROM t"), [["2", "1.5"]]);
  add("t.csv", "id,v\n3,4\n", { replace: true });
  assert.deepEqual(types(), ["TEXT", "INTEGER"]);
});

test("earlier rows that do not fit a newer table are refused, not cut", async () => {
  const { add, rows } = await database([
    "1.sql",
    "CREATE TABLE t (a numeric(4,2), b text); INSERT INTO t VALUES (1.25, 'x')",
  ]);
  assert.throws(
    () => add("2.sql", "CREATE TABLE t (a int, b text)", { replace: false }),
    /a was .* do not fit/,
  );
  assert.throws(() => add("2.sql", "CREATE TABLE t (a numeric(4,2))", { replace: false }), /no column b/);
  add("2.sql", "CREATE TABLE t (c int, b text, a numeric(5,3))", { replace: false });
  assert.deepEqual(rows("SELECT * FROM t"), [[null, "x", "1.250"]]);
});

test("chosen types survive the file's replacement, whose other columns are found anew", async () => {
  const { add, types, rows } = await database(["t.csv", "zip,n\n1234,1\n", { types: { zip: "TEXT" } }]);
  add("t.csv", "zip,n\n5678,x\n", { replace: true });
  assert.deepEqual(types(), ["TEXT", "TEXT"]);
  add("t.csv", "more,zip\n1,9012\n", { replace: true });
  assert.deepEqual(rows("SELECT * FROM t"), [[1, "9012"]]);
  add("t.csv", "more,zip\n1,9012\n", { replace: true, types: { zip: "BIGINT" } });
  assert.deepEqual(types(), ["INTEGER", "BIGINT"]);
});

test("replacing a table keeps the foreign keys to it, and checks them", async () => {
  const parent = (id) => `CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (${id});`;
  const child = "CREATE TABLE c (id int REFERENCES p); INSERT INTO c VALUES (1)";
  const { add } = await database(["p.sql", parent(1)], ["c.sql", child]);
  assert.throws(() => add("p.csv", "id\n2\n", { replace: true }), /no such row/);
  assert.throws(() => add("p.sql", parent(2), { replace: true }), /no such row/);
  add("p.sql", parent(1), { replace: true });
  assert.throws(() => add("orphan.sql", "INSERT INTO c VALUES (3)"), /no such row/);
});

test("a newer dump's partitions take the place of the older one's", async () => {
  const dump = (part, n) => `${PG}CREATE TABLE t (n int) PARTITION BY RANGE (n);
    CREATE TABLE ${part} (n int); ALTER TABLE ONLY t ATTACH PARTITION ${part} FOR VALUES FROM (${n}) TO (${n + 1});
    INSERT INTO ${part} VALUES (${n});`;
  for (const [replace, expected] of [
    [true, [[2]]],
    [false, [[1], [2]]],
  ]) {
    const { rows } = await database(["1.sql", dump("t1", 1)], ["2.sql", dump("t2", 2), { replace }]);
    assert.deepEqual(rows("SELECT n FROM t ORDER BY n"), expected);
  }
});

test("a newer dump may define its schemas, types and sequences again", async () => {
  const dump = (labels, row) => `${PG}CREATE SCHEMA app; CREATE TYPE app.mood AS ENUM (${labels});
    CREATE DOMAIN app.id AS integer; CREATE SEQUENCE app.next; CREATE TABLE app.t (n app.id, m app.mood);
    INSERT INTO app.t VALUES (${row});`;
  const [older, newer] = [dump("'sad', 'ok'", "1, 'ok'"), dump("'sad', 'glad', 'ok'", "2, 'glad'")];
  for (const [replace, expected] of [
    [true, [["glad"]]],
    [false, [["ok"], ["glad"]]],
  ]) {
    const { add, rows } = await database(["1.sql", older]);
    assert.throws(() => add("2.sql", newer), ASKS);
    add("2.sql", newer, { replace });
    assert.deepEqual(rows("SELECT m FROM app.t ORDER BY n"), expected);
  }
});

test("newer statistics are in force without a question", async () => {
  const sizes = (rows) => ["pg_class.csv", `relname,reltuples,relpages\nt,${rows},1\n`];
  const { engine } = await database(["s.sql", SCHEMA], sizes(100), sizes(7000));
  const query = "SELECT * FROM t";
  assert.equal(
    using(engine, { ...ON_FILES, query }, (run) => run.explain().plan.rows),
    7000,
  );
});

test("decoded columns ask once for each file, however many slices it has", async () => {
  const { engine, rows } = await database(["t.csv", "a\n1\n"]);
  const feed = (cell) => engine.feedColumns("t.parquet", [{ name: "a", type: "INTEGER", cells: [cell] }]);
  engine.beginFiles(true);
  assert.throws(() => feed("2"), ASKS);
  engine.beginFiles(true);
  assert.equal(engine.openColumns("t.parquet").option, "replace");
  assert.equal(engine.openColumns("t.parquet", { replace: true }), null);
  feed("2");
  feed("3");
  engine.commitFiles();
  assert.deepEqual(rows("SELECT * FROM t"), [[2], [3]]);
});

test("the command line stops and names the option, but never for -c", async () => {
  const count = (table, ...args) => [
    "run",
    ...args,
    "-c",
    `SELECT count(*) AS n FROM ${table}`,
    "--format",
    "csv",
  ];
  const counted = (...args) => Number(output(count(...args)).split(/\s+/)[1]);
  const dump = scratchFile("dump.sql", PG_SCHEMA + COPY("1\told"));
  const sample = await parquetSample();
  for (const [table, file, rows] of [
    ["t", dump, 1],
    ["sample", sample, 2],
    ["twice", scratchFile("twice.csv", "a\n1\n2\n3\n"), 3],
  ]) {
    const { status, stderr } = cli(count(table, file, file));
    assert.notEqual(status, 0);
    assert.match(stderr, ASKS);
    assert.equal(counted(table, file, file, "--replace=true"), rows);
    assert.equal(counted(table, file, file, "--replace=false"), 2 * rows);
  }
  assert.equal(counted("t", dump, "-c", "INSERT INTO t VALUES (1, 'old')"), 2);
});

test("a scenario's files are read with its author's types, or named as missing", () => {
  const files = [
    { name: "zips.csv", bytes: 9, options: { types: { zip: "TEXT" } }, tables: { zips: { zip: "TEXT" } } },
  ];
  const scenario = scratchFile("needs.json", {
    ...ON_FILES,
    files,
    query: "SELECT length(zip) AS n FROM zips",
  });
  assert.match(cli(["run", scenario]).stderr, /needs zips\.csv, which is not loaded/);
  assert.match(
    output(["run", scenario, scratchFile("zips.csv", "zip\n1234\n"), "--format", "csv"]),
    /^n\s+4\s*$/,
  );
});

test("a second CSV file is not rounded to the first one's scale", needsShared, () => {
  const files = ["jan", "feb"].map((month) => sharedPath(`faults/tables/second-csv/${month}/x.csv`));
  const args = ["run", ...files, "-c", "SELECT p FROM x", "--format", "csv"];
  assert.match(cli(args).stderr, ASKS);
  assert.deepEqual(
    output([...args, "--replace=false"])
      .trim()
      .split(/\s+/)
      .slice(1)
      .map(Number),
    [1.5, 1.255],
  );
});

test("a real dump loads again in its own place", needsShared, async () => {
  for (const name of readdirSync(sharedPath("workloads/dumps")).filter((file) => file.endsWith(".sql"))) {
    const dump = [name, readShared(`workloads/dumps/${name}`)];
    const { engine, add, rows } = await database(dump);
    const query = `SELECT count(*) FROM ${name.startsWith("Chinook") ? "track" : "film"}`;
    const before = [rows(query), engine.catalog(ON_FILES).length];
    add(...dump, { replace: true });
    assert.deepEqual([rows(query), engine.catalog(ON_FILES).length], before, name);
  }
});
