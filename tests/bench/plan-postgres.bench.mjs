// Plans JOB's queries of fewer than 12 tables as PostgreSQL would, from their text to EXPLAIN's, beside PGlite's
// EXPLAIN. Both hold the same rows and the benchmark's indexes on foreign keys.

import { load } from "planscope";
import { hasShared, workloadQueries } from "../support/shared.mjs";
import { jobSchema } from "./job.mjs";
import { figure, heading, race, verdict } from "./measure.mjs";
import { pglite } from "./peers.mjs";

const GEQO_THRESHOLD = 12;

heading("Planning JOB with PostgreSQL's costs");
if (!hasShared) {
  console.log("  skipped: ../shared is absent");
  process.exit();
}

const engine = await load();
const tables = jobSchema(engine);
const foreignKeys = engine
  .catalog({ schema: tables })
  .flatMap(({ name, columns }) =>
    columns
      .filter((column) => column.name.endsWith("_id") && column.name !== "imdb_id")
      .map((it) => [name, it.name]),
  );
const indexes = foreignKeys.map(([table, column]) => `CREATE INDEX ON ${table} (${column});`).join("\n");
const queries = workloadQueries("job")
  .map(({ sql }) => sql)
  .filter((sql) => /FROM(.*?)WHERE/s.exec(sql)[1].split(",").length < GEQO_THRESHOLD);

for (const [title, schema] of [
  ["primary keys", tables],
  ["foreign keys too", `${tables}\n${indexes}`],
]) {
  const postgres = await pglite();
  await postgres.exec(`${schema} ANALYZE;`);
  const times = await race({
    Planscope() {
      for (const query of queries) {
        const run = engine.optimize({ schema, query, profile: "postgres" });
        run.exportAs("explain-text");
        run.free();
      }
    },
    async PGlite() {
      for (const query of queries) await postgres.exec(`EXPLAIN ${query}`);
    },
  });
  await postgres.close();
  for (const [name, time] of Object.entries(times))
    figure(`${queries.length} queries, ${title}: ${name}`, time);
  verdict("Against PGlite", times.PGlite / times.Planscope, "×", { atLeast: 3 });
}
