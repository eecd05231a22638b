// TPC-DS's 99 queries on generated rows, against DuckDB.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { load } from "planscope";
import { rowsOf } from "../support/runs.mjs";
import { needsShared, readShared, workloadQueries } from "../support/shared.mjs";
import { duckdb } from "./engines.mjs";
import { assertSameRows } from "./rows.mjs";

const SCALE = process.env.TPCDS_SCALE ?? "0.01";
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

function adjusted(column, field, demographics) {
  // The generator cuts `customer_demographics` short, so references to it wrap round.
  if (column.endsWith("cdemo_sk")) return field && ((field - 1) % demographics) + 1;
  // At a small scale one free item can be all of a class's revenue, by which query 12 divides.
  return column === "ws_ext_sales_price" && field === "0.00" ? null : field;
}

/** DuckDB does not pad CHAR(n). */
const unpadded = (rows) =>
  rows.map((row) => row.map((value) => (typeof value === "string" ? value.trimEnd() : value)));

test("TPC-DS returns DuckDB's rows", needsShared, async (t) => {
  const [engine, oracle] = [await load(), await duckdb()];
  let script = readShared("workloads/tpcds/schema.sql");
  const demographics = generated("customer_demographics").length;
  for (const table of engine.catalog({ version: 1, schema: script })) {
    const rows = generated(table.name).map((row) =>
      row.map((field, at) => adjusted(table.columns[at].name, field, demographics)),
    );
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
      const agree = async (query, label) => {
        const expected = await oracle.rows(query);
        assertSameRows(unpadded(rowsOf(engine, { dataset: "files", query })), unpadded(expected), label);
        return expected;
      };
      const expected = await agree(sql, "as written");
      // Check the rows that a LIMIT hides, too.
      const query = sql.replace(new RegExp(`LIMIT ${expected.length}\\s*;?\\s*$`, "i"), "");
      if (query !== sql) await agree(query, "unlimited");
      withRows += Number(expected.length > 0);
    });
  }
  t.diagnostic(`${withRows} queries return rows`);
  assert.ok(withRows >= 75, `only ${withRows} queries return rows`);
  oracle.close();
});
