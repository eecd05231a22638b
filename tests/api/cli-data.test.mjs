import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { output } from "../support/cli.mjs";
import { PARQUET_ROWS, parquetSample } from "../support/parquet.mjs";
import { scratch, scratchFile } from "../support/scratch.mjs";
import { needsShared, sharedPath } from "../support/shared.mjs";

const json = (...args) => JSON.parse(output([...args, "--format", "json"]));

test("run prints each query's result, on the data as of then", () => {
  const script =
    "CREATE TABLE t (a INT); SELECT max(a) AS m, 1 AS n FROM t; INSERT INTO t VALUES (4); SELECT a FROM t";
  assert.equal(output(["run", "-c", script, "--format", "csv"]), "m,n\n,1\na\n4\n");
});

test("data files fill a schema's tables in any order", () => {
  const files = Object.entries({
    "schema.sql": "CREATE TABLE p (id INT PRIMARY KEY); CREATE TABLE c (p INT REFERENCES p, day DATE)",
    "c.tsv": "day\tp\n02/03/2024\t7\n",
    "p.csv": "id\n7\n",
  }).map(([name, text]) => scratchFile(name, text));
  const { rows } = json("run", ...files, "--day-first=false", "-c", "SELECT day FROM c JOIN p ON p = id");
  assert.deepEqual(rows, [["2024-02-03"]]);
});

test("Parquet keeps its decimals and times exactly", async () => {
  assert.deepEqual(json("run", await parquetSample(), "-c", "SELECT * FROM sample").rows, PARQUET_ROWS);
});

test("--analyze adds actual rows and work", () => {
  const args = ["explain", "--analyze", "--dataset", "shop", "-c", "SELECT * FROM users WHERE city = 7"];
  const { plan, work } = json(...args);
  assert.deepEqual([plan.actualRows, work], [100, 10_000]);
  assert.match(output(args), /^Estimate +Actual +Operator/);
});

test("count lists every connected subset", () => {
  const query = "SELECT 1 FROM users JOIN orders ON user_id = users.id WHERE city = 7";
  const counts = json("count", "--dataset", "shop", "-c", query).rows.map(([set, , actual]) => [set, actual]);
  assert.deepEqual(Object.fromEntries(counts), { users: 100, orders: 50_000, "users orders": 500 });
});

test("a folder's data files fill its schema before its queries run", () => {
  const folder = join(scratch, "folder");
  mkdirSync(folder);
  const files = {
    "q10.sql": "SELECT max(a) AS m FROM t",
    "q2.sql": "SELECT min(a) AS m FROM t",
    "t.csv": "a\n1\n5\n",
    "tables.sql": "CREATE TABLE t (a INT)",
  };
  for (const [name, text] of Object.entries(files)) scratchFile(`folder/${name}`, text);
  assert.equal(output(["run", folder, "--format", "csv"]), "m\n1\nm\n5\n");
});

test("a workload folder brings its schema, row counts and queries", needsShared, () => {
  const { plan } = json("explain", sharedPath("workloads/job"), "-c", "SELECT * FROM title");
  assert.equal(plan.rows, 2_528_312);
});
