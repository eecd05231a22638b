// The random queries' tables fit one batch. These span several, and meet every kind of join and grouping.

import { test } from "node:test";
import { load } from "planscope";
import { beliefs, variables } from "../fuzz/queries/beliefs.mjs";
import { Random } from "../support/random.mjs";
import { rowsOf } from "../support/runs.mjs";
import { duckdb } from "./engines.mjs";
import { assertSameRows } from "./rows.mjs";

/** Keys of each type and width, each with NULLs, repeats, and values that the other table lacks. */
const table = (name, rows, modulus) => `CREATE TABLE ${name} AS
  SELECT id, k, k * 1000000007 AS wide, 'key number ' || k AS s, CAST(k AS DOUBLE) / 4 AS f, k * 0.25 AS m,
    TIMESTAMP '2024-01-01' + k * INTERVAL '1 hour' AS ts, id % 7 AS g
  FROM (SELECT n AS id, CASE WHEN n % 97 > 0 THEN n * 7919 % ${modulus} END AS k FROM range(${rows}) r (n)) numbers;`;
const schema = table("a", 18_000, 12_007) + table("b", 9000, 15_013);

const shapes = (key) => [
  ...["", "LEFT", "RIGHT", "FULL"].map(
    (kind) => `SELECT a.id, b.id FROM a ${kind} JOIN b ON a.${key} = b.${key} AND a.g <> b.g`,
  ),
  `SELECT a.id, b.id FROM a JOIN b ON a.${key} IS NOT DISTINCT FROM b.${key} AND a.g = b.g`,
  `SELECT id, g FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.${key} = a.${key} AND b.id > a.id)`,
  `SELECT id, g FROM a WHERE ${key} NOT IN (SELECT ${key} FROM b WHERE b.g = a.g AND (b.g < 3 OR k > 0))`,
  `SELECT id, CASE ${key} IN (SELECT ${key} FROM b) WHEN true THEN 1 WHEN false THEN 2 END FROM a`,
  `SELECT id, (SELECT count(*) FROM b WHERE b.${key} = a.${key}) FROM a WHERE g < 6`,
  `SELECT min(id), count(DISTINCT g) FROM a GROUP BY ROLLUP (${key}, g)`,
  `SELECT id, rank() OVER (PARTITION BY g ORDER BY ${key} DESC) FROM a`,
  `SELECT id, g FROM a ORDER BY ${key} DESC, id LIMIT 9000 OFFSET 100`,
  `SELECT g, count(*) FROM (SELECT ${key}, g FROM a EXCEPT ALL SELECT ${key}, g FROM b) t GROUP BY g`,
];

test("results that span batches agree with DuckDB", async () => {
  const [engine, oracle, random] = [await load(), await duckdb(), new Random(1)];
  const known = variables(engine);
  await oracle.run(schema);
  for (const shape of ["k", "wide", "s", "f", "m", "ts"].flatMap(shapes)) {
    const query = `SELECT count(*), sum(x), sum(y), sum(x * (y + 1) % 1009) FROM (${shape}) t (x, y)`;
    const { settings } = beliefs(random, known, []);
    // Costs in pages would choose nested loops, which take seconds here.
    const varied = { settings: { ...settings, "cost.model": random.pick(["cout", "hash"]) } };
    const expected = await oracle.rows(query);
    assertSameRows(rowsOf(engine, { schema, query }), expected, shape);
    assertSameRows(
      rowsOf(engine, { schema, query, ...varied }),
      expected,
      `${shape} ${JSON.stringify(varied)}`,
    );
  }
  oracle.close();
});
