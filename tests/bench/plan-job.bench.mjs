// Plans JOB's 113 queries from their text, beside EXPLAIN in duckdb-wasm and PGlite. All three hold
// the same synthetic rows, a thousandth of IMDb's, and have analyzed them.

import assert from "node:assert/strict";
import { load } from "planscope";
import { hasShared, readShared, sharedTable, workloadQueries } from "../support/shared.mjs";
import { figure, heading, race, verdict } from "./measure.mjs";
import { duckdbWasm, pglite } from "./peers.mjs";

heading("Planning JOB's 113 queries from text");
if (!hasShared) {
  console.log("  skipped: ../shared is absent");
  process.exit();
}

const engine = await load();
const declared = readShared("workloads/job/schema.sql");
const realRows = Object.fromEntries(
  sharedTable("workloads/job/row-counts.csv").map((t) => [t.table, t.rows]),
);
const inserts = engine.catalog({ schema: declared }).map(({ name, columns }) => {
  const rows = Math.max(Math.min(realRows[name], 200), Math.round(realRows[name] / 1000));
  const values = columns.map((column, position) => {
    if (column.name === "id") return "i";
    if (/INT/i.test(column.type)) return `(i * ${2 * position + 5}) % ${Math.min(rows, 2000 + position)} + 1`;
    return position < 3 && rows > 200 ? "CAST(i % 997 AS VARCHAR)" : "CAST(i % 10 AS VARCHAR)";
  });
  return `INSERT INTO ${name} SELECT ${values.join(", ")} FROM generate_series(1, ${rows}) AS g(i);`;
});
const schema = [declared, ...inserts].join("\n");
const queries = workloadQueries("job").map(({ sql }) => sql);

const [duckdb, postgres] = [await duckdbWasm(), await pglite()];
duckdb.query(`${schema} ANALYZE;`);
await postgres.exec(`${schema} ANALYZE;`);

const planAll = (profile) => () => {
  for (const query of queries) {
    const run = engine.optimize({ schema, query, profile });
    assert.ok(run.explain().search.exact);
    run.free();
  }
};
const times = await race({
  "Planscope, default profile": planAll("default"),
  "Planscope, textbook profile": planAll("textbook"),
  "duckdb-wasm": () => queries.map((query) => duckdb.query(`EXPLAIN ${query}`)),
  PGlite: async () => {
    for (const query of queries) await postgres.exec(`EXPLAIN ${query}`);
  },
});
await postgres.close();

for (const [name, time] of Object.entries(times)) figure(name, time);
const peer = Math.min(times["duckdb-wasm"], times.PGlite);
for (const profile of ["default", "textbook"]) {
  const ratio = peer / times[`Planscope, ${profile} profile`];
  verdict(`${profile}, exact, against the faster peer`, ratio, "×", { atLeast: 10 });
}
