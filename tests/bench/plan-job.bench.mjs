// Plans JOB's 113 queries from their text, beside EXPLAIN in duckdb-wasm and PGlite. All three hold
// the same synthetic rows, a thousandth of IMDb's, and have analyzed them.

import assert from "node:assert/strict";
import { load } from "planscope";
import { hasShared, workloadQueries } from "../support/shared.mjs";
import { jobSchema } from "./job.mjs";
import { figure, heading, race, verdict } from "./measure.mjs";
import { duckdbWasm, pglite } from "./peers.mjs";

heading("Planning JOB's 113 queries from text");
if (!hasShared) {
  console.log("  skipped: ../shared is absent");
  process.exit();
}

const engine = await load();
const schema = jobSchema(engine);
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
