// TPC-H and the Join Order Benchmark on the built-in datasets, against DuckDB on the same rows.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { rowsOf } from "../support/runs.mjs";
import { needsShared, workloadQueries } from "../support/shared.mjs";
import { duckdb } from "./engines.mjs";
import { assertSameRows } from "./rows.mjs";

/** Both engines, holding the dataset. `ours` takes a query and further settings. */
async function loaded(dataset, scale) {
  const [engine, oracle] = [await load(), await duckdb()];
  const scenario = (query, settings) => ({
    dataset,
    query,
    settings: { "dataset.scale": scale, ...settings },
  });
  const ours = (query, settings) => rowsOf(engine, scenario(query, settings));
  for (const table of engine.catalog({ version: 1, ...scenario("") })) {
    await oracle.load(table, ours(`SELECT * FROM ${table.name}`));
  }
  return { ours, oracle };
}

/** Without these two, a comma list of tables is a cross product that nothing could finish. */
async function allButTheEssential() {
  const names = new Set();
  (await load())
    .optimize({ version: 1, query: "SELECT 1" }, { onPass: (step) => names.add(step.name) })
    .free();
  return [...names].filter((name) => !["decorrelate", "filter_pushdown", "join_order"].includes(name));
}

/** Those with few enough tables, or rows in them, to run exactly as written. */
const FEASIBLE_AS_WRITTEN = [1, 4, 6, 13, 15, 20, 22];

test("TPC-H returns DuckDB's rows, in its order", needsShared, async (t) => {
  const { ours, oracle } = await loaded("tpch", Number(process.env.TPCH_SCALE ?? 0.01));
  const disabled = await allButTheEssential();
  const queries = workloadQueries("tpch");
  assert.equal(queries.length, 22);
  for (const [index, { name, sql }] of queries.entries()) {
    await t.test(name, async () => {
      const expected = await oracle.rows(sql);
      const variants = [{}, { "transfer.mode": "largest-root" }];
      // Query 19 has its join key within an OR.
      variants.push({
        "passes.disabled": disabled.filter((pass) => index + 1 !== 19 || pass !== "expression_rewriter"),
      });
      if (FEASIBLE_AS_WRITTEN.includes(index + 1)) variants.push({ "passes.disabled": ["all"] });
      for (const settings of variants) {
        assertSameRows(ours(sql, settings), expected, JSON.stringify(settings), { ordered: true });
      }
    });
  }
  oracle.close();
});

test("JOB returns DuckDB's rows and counts", needsShared, async (t) => {
  const { ours, oracle } = await loaded("movies", Number(process.env.MOVIES_SCALE ?? 0.1));
  const disabled = await allButTheEssential();
  const queries = workloadQueries("job");
  assert.equal(queries.length, 113);
  let withRows = 0;
  for (const { name, sql } of queries) {
    await t.test(name, async () => {
      // MIN hides duplicates, which a count shows.
      const [[count, ...least]] = await oracle.rows(sql.replace(/SELECT/i, "SELECT COUNT(*),"));
      const counting = sql.replace(/SELECT.*?\bFROM\b/is, "SELECT COUNT(*) FROM");
      for (const settings of [{}, { "passes.disabled": disabled }]) {
        assertSameRows(ours(sql, settings), [least], "as written");
        assertSameRows(ours(counting, settings), [[count]], "as COUNT(*)");
      }
      withRows += Number(count > 0);
    });
  }
  // More do at the full scale.
  assert.ok(withRows >= 85, `only ${withRows} queries find rows`);
  oracle.close();
});
