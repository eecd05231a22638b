// TPC-DS's 99 queries on generated rows, against DuckDB.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { needsShared, readShared, workloadQueries } from "../support/shared.mjs";
import { duckdb, execute, planscope } from "./engines.mjs";
import { assertSameRows } from "./rows.mjs";

const SCALE = process.env.TPCDS_SCALE ?? "0.02";
const root = fileURLToPath(new URL("../..", import.meta.url));
const folder = `${root}target/tpcds-${SCALE}`;

function generated(table) {
  if (!existsSync(`${folder}/web_site.dat`)) {
    execFileSync("cargo", ["run", "-q", "-p", "planscope-tools", "--example", "tpcds", SCALE, folder], {
      cwd: root,
    });
  }
  const path = `${folder}/${table}.dat`;
  const lines = existsSync(path) ? readFileSync(path, "utf8").trimEnd().split("\n") : [];
  return lines.map((line) =>
    line
      .split("|")
      .slice(0, -1)
      .map((field) => field || null),
  );
}

/** The generator cuts `customer_demographics` short, so references to it wrap round. */
function rowsOf({ name, columns }, demographics) {
  const wraps = columns.map((column) => column.name.endsWith("cdemo_sk"));
  return generated(name).map((row) =>
    row.map((field, at) => (wraps[at] && field ? ((field - 1) % demographics) + 1 : field)),
  );
}

test("TPC-DS returns DuckDB's rows", needsShared, async (t) => {
  const [engine, oracle] = [await planscope(), await duckdb()];
  let script = readShared("workloads/tpcds/schema.sql");
  const demographics = generated("customer_demographics").length;
  for (const table of engine.catalog({ version: 1, schema: script })) {
    const rows = rowsOf(table, demographics);
    await oracle.load(table, rows);
    const lines = rows.map((row) => `${row.map((field) => field ?? "\\N").join("\t")}\n`);
    script += `\nCOPY ${table.name} FROM stdin;\n${lines.join("")}\\.\n`;
  }
  engine.loadFile("tpcds.sql", Buffer.from(script));

  const queries = workloadQueries("tpcds");
  assert.equal(queries.length, 99);
  let withRows = 0;
  for (const { name, sql } of queries) {
    await t.test(name, async () => {
      // Without its LIMIT a query is checked on every row, and ties in its order cannot change which those are.
      const unlimited = sql.replace(/LIMIT \d+\s*;?\s*$/i, "");
      const expected = await oracle.rows(unlimited);
      assertSameRows(execute(engine, { dataset: "files", query: unlimited }), expected, "without its LIMIT");
      if (unlimited !== sql) {
        assertSameRows(
          execute(engine, { dataset: "files", query: sql }),
          await oracle.rows(sql),
          "as written",
        );
      }
      withRows += Number(expected.length > 0);
    });
  }
  t.diagnostic(`${withRows} queries return rows`);
  assert.ok(withRows >= 75, `only ${withRows} queries return rows`);
  oracle.close();
});
