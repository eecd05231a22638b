// Statistics that PostgreSQL exported.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "planscope";
import { cli, output } from "../support/cli.mjs";
import { using } from "../support/runs.mjs";
import { needsShared, readShared, sharedPath } from "../support/shared.mjs";

async function opened(files) {
  const engine = await load();
  const notes = Object.entries(files).flatMap(
    ([name, text]) => engine.loadFile(name, Buffer.from(text)).notes,
  );
  const estimate = (query) =>
    Math.round(
      using(
        engine,
        { version: 1, dataset: "files", query: query.replace(/^FROM/, "SELECT * FROM"), profile: "postgres" },
        (run) => run.explain().plan.rows,
      ),
    );
  return { estimate, skipped: notes.filter((note) => note.startsWith("Skipped a statistic")) };
}

const STATS =
  "schemaname,tablename,attname,inherited,null_frac,n_distinct,most_common_vals,most_common_freqs,histogram_bounds";
const SIZES = "nspname,relname,reltuples,relpages";

test("a statistic that cannot be read is listed, and the rest are used", async () => {
  const files = {
    "pg_class.csv": `sep=,\n${SIZES}\npublic,t,1000,many\npublic,cut`,
    "pg_stats.csv": `${STATS}\npublic,t,a,f,0.25,10,"{x,2}","{0.5,0.1}",\npublic,t,gone,f,0,1,,,\npublic,t,b,f,7,5,{3},{0.4},"{1,2`,
    "schema.sql": "CREATE TABLE t (a int, b int)",
  };
  const { estimate, skipped } = await opened(files);
  for (const cause of [/relpages/, /line 4: 2 fields/, /quote/, /t\.a: most_common_vals: 'x'/, /"gone"/])
    assert.match(skipped.join("\n"), cause);
  assert.equal(estimate("SELECT * FROM t WHERE a IS NULL"), 250);
});

test("statistics go to the table of their schema", async () => {
  const sizes = { "pg_class.csv": `${SIZES}\nauth,users,10,1\npublic,users,2000,9\nauth,User,30,1` };
  const columns = { "pg_stats.csv": `${STATS}\nauth,users,id,f,0.5,5,,,\npublic,users,id,f,0.1,5,,,` };
  const schema = {
    "s.sql":
      'CREATE TABLE auth.users (id int); CREATE TABLE users (id int); CREATE TABLE auth."User" (id int)',
  };
  for (const files of [
    { ...schema, ...sizes, ...columns },
    { ...columns, ...sizes, ...schema },
    { ...sizes, ...columns },
  ]) {
    const { estimate } = await opened(files);
    assert.deepEqual(
      ["users", "auth.users"].map((table) => estimate(`FROM ${table} WHERE id IS NULL`)),
      [200, 5],
    );
  }
  const renamed = await opened({
    ...schema,
    ...sizes,
    ...columns,
    "m.sql": "ALTER TABLE users RENAME TO people; ALTER TABLE people RENAME id TO n",
  });
  assert.equal(renamed.estimate("FROM people WHERE n IS NULL"), 200);
  const unclear = await opened({ ...schema, "pg_class.csv": "relname,reltuples\nusers,10\nusers,2000" });
  assert.match(unclear.skipped.join(), /several schemas have users/);
});

test("a parent's rows count once, whichever of the family were analyzed", async () => {
  const { estimate } = await opened({
    "s.sql": `CREATE TABLE p (k int) PARTITION BY RANGE (k); CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (0) TO (100);
      CREATE TABLE p2 PARTITION OF p FOR VALUES FROM (100) TO (200); CREATE TABLE a (k int); CREATE TABLE b () INHERITS (a)`,
    "pg_class.csv": `${SIZES}\npublic,p,-1,0\npublic,p1,300,1\npublic,p2,100,1\npublic,a,10,1\npublic,b,90,1`,
    "pg_stats.csv": `${STATS}\npublic,p1,k,f,0,1,{5},{1},\npublic,p2,k,f,0,-1,,,"{100,150,199}"
public,a,k,t,0.1,1,,,\npublic,a,k,f,1,0,,,\npublic,b,k,f,0,1,,,`,
  });
  assert.deepEqual(
    ["p", "p WHERE k = 5", "a", "ONLY a WHERE k IS NULL"].map((from) => estimate(`FROM ${from}`)),
    [400, 300, 100, 10],
  );
  assert.ok(Math.abs(estimate("FROM p WHERE k > 150") - 50) <= 2);
});

test("common values are found in every type", async () => {
  const columns = [
    ["char(4)", '""ab  ""', "'ab'"],
    ["heat", "hot", "'hot'"],
    ["money", '""$1,200.00""', "'1200'"],
    ["time", "09:00:00", "'9:00'"],
    ["uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "'A0EEBC999C0B4EF8BB6D6BB9BD380A11'"],
    ["real", "0.1", "'0.1'"],
    ["timestamptz", "-infinity", "'-infinity'"],
    ["numeric", "NaN", "'NaN'"],
  ];
  const { estimate, skipped } = await opened({
    "s.sql": `CREATE TYPE heat AS ENUM ('mild', 'hot'); CREATE TABLE t (${columns.map(([type], at) => `c${at} ${type}`)})`,
    "pg_class.csv": `${SIZES}\npublic,t,1000,9`,
    "pg_stats.csv": [
      STATS,
      ...columns.map(([, value], at) => `public,t,c${at},f,0,50,"{${value}}",{0.4},`),
    ].join("\n"),
  });
  assert.deepEqual(skipped, []);
  columns.forEach(([type, , literal], at) => {
    assert.equal(estimate(`FROM t WHERE c${at} = ${literal}`), 400, type);
  });
});

test("real exports give PostgreSQL's figures", needsShared, async () => {
  const real = (...names) =>
    opened(Object.fromEntries(names.map((name) => [name, readShared(`faults/statistics/${name}`)])));
  for (const [file, query, expected] of [
    ["money-dump.sql", "FROM m WHERE price = '2'", 20],
    ["char-dump.sql", "FROM ch WHERE seg = 'BUILDING'", 500],
    ["infinity-dump.sql", "FROM inf WHERE valid_to = 'infinity'", 500],
    ["partition-dump.sql", "FROM ev JOIN u ON ev.k = u.k", 1000],
  ]) {
    const { estimate, skipped } = await real(file);
    assert.deepEqual([estimate(query), skipped], [expected, []], file);
  }
  const { estimate, skipped } = await opened({
    "s.sql": "CREATE TABLE customers (id int, country text, city text, zip text)",
    "pg_class.csv": `${SIZES}\npublic,customers,10000,90`,
    "pg_stats.csv": `${STATS}\npublic,customers,city,f,0,100,,,\npublic,customers,zip,f,0,100,,,`,
    "ext.csv": readShared("faults/statistics/pg19-stats-ext.csv"),
  });
  assert.deepEqual([estimate("SELECT DISTINCT city, zip FROM customers"), skipped], [100, []]);
});

test("a plan over partitions is compared with ours", needsShared, () => {
  const files = ["dump.sql", "query.sql", "plan.txt"].map((name) =>
    sharedPath(`faults/statistics/partition-${name}`),
  );
  const text = output(["explain", ...files]);
  assert.match(text, /in the same order/);
  assert.match(text, /Measured: ev has 1,000 rows/);
});

test("each script that once failed gives its stated result", needsShared, () => {
  for (const name of readdirSync(sharedPath("faults/scripts")).filter((name) => name.endsWith(".sql"))) {
    const path = sharedPath(`faults/scripts/${name}`);
    const stated = readFileSync(path, "latin1")
      .replaceAll("\0", "")
      .match(/Expected: (\d+)/)?.[1];
    const query = name === "two-schemas.sql" ? ["-c", "SELECT count(*) FROM users"] : [];
    const { stdout, stderr } = cli(["run", path, ...query, "--format", "csv"]);
    assert.equal(
      stdout.trim().split("\n").at(-1),
      stated ?? (query.length > 0 ? "2" : "1"),
      `${name}: ${stderr}`,
    );
  }
});
