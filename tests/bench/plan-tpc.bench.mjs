// Plans TPC-H's 22 and TPC-DS's 99 queries from their text, beside EXPLAIN in duckdb-wasm. Both hold the
// same synthetic rows, so that neither can prove a table empty and stop early.

import { load } from "planscope";
import { hasShared, readShared, workloadQueries } from "../support/shared.mjs";
import { figure, heading, race, verdict } from "./measure.mjs";
import { duckdbWasm } from "./peers.mjs";

heading("Planning TPC-H and TPC-DS from text");
if (!hasShared) {
  console.log("  skipped: ../shared is absent");
  process.exit();
}

/** Numbers and dates range widely enough to hold the queries' constants. */
function value({ type }, position) {
  if (/INT/i.test(type)) return `(i * ${2 * position + 1}) % 2503`;
  if (/DECIMAL/i.test(type)) return "(i % 9000) * 0.1 - 20";
  if (type === "TIME") return "TIME '12:00'";
  if (/DATE/i.test(type)) return "DATE '1992-01-01' + CAST(i % 4400 AS INTEGER)";
  return "chr(CAST(33 + i % 94 AS INTEGER))";
}

/** The tables without their constraints, which the synthetic rows would break, and then the rows. */
function withRows(tables) {
  return tables.map(({ name, columns }) => {
    const rows = /lineitem|_sales|inventory/.test(name) ? 20_000 : 2503;
    return `CREATE TABLE ${name} (${columns.map(({ name, type }) => `${name} ${type}`).join(", ")});
      INSERT INTO ${name} SELECT ${columns.map(value).join(", ")} FROM generate_series(1, ${rows}) AS g(i);`;
  });
}

const engine = await load();
for (const [workload, title] of [
  ["tpch", "TPC-H"],
  ["tpcds", "TPC-DS"],
]) {
  const schema = withRows(engine.catalog({ schema: readShared(`workloads/${workload}/schema.sql`) })).join(
    "\n",
  );
  const queries = workloadQueries(workload).map(({ sql }) => sql);
  const duckdb = await duckdbWasm();
  duckdb.query(`${schema} ANALYZE;`);
  const times = await race({
    Planscope() {
      for (const query of queries) {
        const run = engine.optimize({ schema, query });
        run.explain();
        run.free();
      }
    },
    "duckdb-wasm": () => queries.map((query) => duckdb.query(`EXPLAIN ${query}`)),
  });
  for (const [name, time] of Object.entries(times))
    figure(`${title}, ${queries.length} queries: ${name}`, time);
  verdict(`${title}, against duckdb-wasm`, times["duckdb-wasm"] / times.Planscope, "×", { atLeast: 5 });
}
