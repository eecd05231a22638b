import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { rowsOf, using } from "../support/runs.mjs";
import { needsShared, readShared } from "../support/shared.mjs";

async function withFiles(files, options) {
  const engine = await load();
  const reports = Object.entries(files).map(([name, text]) =>
    engine.loadFile(name, Buffer.from(text), options),
  );
  const scenario = (query, profile) => ({ version: 1, dataset: "files", query, profile });
  return {
    engine,
    reports,
    rows: (query) => rowsOf(engine, scenario(query)),
    estimate: (query) => using(engine, scenario(query, "postgres"), (run) => run.explain().plan.rows),
    types: () => engine.catalog(scenario())[0].columns.map(({ name, type }) => `${name} ${type}`),
  };
}
const read = async (text, options) => (await withFiles({ "t.csv": text }, options)).rows("SELECT * FROM t");

const PEOPLE = [
  [1, "Zoë, Jr.", "1234.50", "2024-01-31", "007"],
  [2, null, "-0.25", "2023-12-02", "012"],
];

test("a table reads the same however a spreadsheet saves it", async () => {
  for (const text of [
    'id,name,price,day,code\n1,"Zoë, Jr.",1234.50,2024-01-31,007\n2,,-0.25,2023-12-02,012',
    "\uFEFFid;name;price;day;code\r\n1;Zoë, Jr.;1.234,50;31.01.2024;007\r\n;;;;\r\n2;;-0,25;02.12.2023;012\r\n\r\n",
    "Sales report\t\t\t\t\n\nid\tname\tprice\tday\tcode\n1\tZoë, Jr.\t$1,234.50\t1/31/2024\t007\n2\t\t($0.25)\t12/2/2023\t012\n",
    'sep=,\rid,name,price,day,code,,\r1,"Zoë, Jr.", 1234.50 ,31-Jan-24,007,,\r2,,-.25,"Dec 2, 2023",012,,\r',
    "Who||What||\nid|name|price|day|code\n1|Zoë, Jr.|1234.50|2024/01/31|007\n2||0.25-|2023/12/02|012\n",
    "id; name; price; day; code\n; ; €; ; \n1; Zoë, Jr.; 1234,50; 31.1.2024; 007\n2; ; -0,25; 2.12.2023; 012\n",
  ])
    assert.deepEqual(await read(text), PEOPLE, text);
});

test("types are inferred, and can be chosen", async () => {
  const text = "a,b,c,d,e,f\n1,3000000000,1e-3,true,2024-01-02 03:04:05,x\nNA,1,2,FALSE,2024-01-02,1\n";
  const { types } = await withFiles({ "t.csv": text });
  assert.deepEqual(types(), ["a INTEGER", "b BIGINT", "c DOUBLE", "d BOOLEAN", "e TIMESTAMP", "f TEXT"]);
  assert.equal((await read(text, { types: { a: "text" } }))[1][0], "NA");
  await assert.rejects(
    read(text, { types: { f: "INTEGER" } }),
    /line 2: "x" in column f is not a valid INTEGER/,
  );
});

test("what can be read in two ways is asked, not guessed", async () => {
  await assert.rejects(read("id,day\n1,01/02/2024\n"), /line 2: "01\/02\/2024" in column day.*--day-first/);
  assert.deepEqual(await read("id,day\n1,01/02/2024\n", { dayFirst: true }), [[1, "2024-02-01"]]);
  await assert.rejects(read("id;size\n1;1.234\n"), /--decimal-comma/);
  assert.deepEqual(await read("share;size\n0,5;1.234\n"), [["0.5", 1234]]);
  await assert.rejects(read("country,2020\nPeru,3\n"), /--header/);
  await assert.rejects(read("id,n\n1,3\nTotal,3\n"), /line 3.*--totals/);
  assert.deepEqual(await read("id,n\n1,3\nTotal,3\n", { totals: false }), [[1, 3]]);
});

test("a cell far past the first chunk still decides its column", async () => {
  const text = `n,day,late\n${"1,01/02/2024,\n".repeat(90_000)}2.5,01/13/2024,7\n`;
  const { rows } = await withFiles({ "t.csv": text });
  assert.deepEqual(rows("SELECT sum(n), min(day), max(late) FROM t"), [["90002.5", "2024-01-02", 7]]);
});

test("a broken file names its line, and leaves what was loaded", async () => {
  const { engine, rows } = await withFiles({
    "s.sql": "CREATE TABLE t (a INT PRIMARY KEY, b TEXT)",
    "t.csv": "b,a\nx,1\n",
  });
  for (const [bytes, error] of [
    ["a,b\n2,y\n\n3,y,y\n4,z\n", /t\.csv: line 4: 3 fields/],
    ['a,b\n2,y\n3,"Weird Al" Yankovic\n', /line 3: a quoted cell goes on after its closing quote/],
    ['a,b\n2,"y\n3,z\n', /line 2: a quote is opened/],
    ["a,b\r\n2,y\r\nthree,z\r\n", /line 3: "three" in column a/],
    ["a,b\n2,y\n1,z\n", /row 2: t already has a row with the key a = 1/],
    ["a,c\n2,y\n", /unknown column of t "c"/],
    [Buffer.from("a,b\n2,é\n", "latin1"), /line 2: the text is not UTF-8/],
    ["", /empty/],
  ])
    assert.throws(() => engine.loadFile("t.csv", Buffer.from(bytes), { replace: false }), error);
  assert.deepEqual(rows("SELECT * FROM t"), [[1, "x"]]);
});

const exported = (...names) =>
  withFiles(Object.fromEntries(names.map((name) => [name, readShared(`workloads/postgres-export/${name}`)])));

test(
  "PostgreSQL's statistics give its estimates, in any order and with or without a schema",
  needsShared,
  async () => {
    const query = "SELECT * FROM users WHERE city = 'Oxford' AND age = 21";
    for (const [files, rows] of [
      [["pg_dump-schema-statistics.sql"], 25],
      [["pg_dump-statistics-only.sql"], 25],
      [["pg_stats.csv", "pg_class.csv"], 25],
      [["pg_dump-schema-statistics.sql", "pg_stats_ext.csv"], 174],
      [["pg_stats_ext.csv", "pg_class.csv", "pg_stats.csv"], 174],
      [["pg_stats_ext.csv", "pg_stats.csv", "pg_dump-schema-statistics.sql"], 174],
    ])
      assert.equal((await exported(...files)).estimate(query), rows, String(files));
  },
);

test("loadFile says where Parquet is read", async () => {
  const engine = await load();
  assert.throws(() => engine.loadFile("t.parquet", new Uint8Array(8)), /command line/);
});
