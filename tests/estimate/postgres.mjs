// Asks PostgreSQL, as PGlite, what it believes.

import { readFileSync } from "node:fs";

/** The rows that PostgreSQL expects of a query. */
export async function expectedRows(postgres, query) {
  const { rows } = await postgres.query(`EXPLAIN (FORMAT JSON) ${query}`);
  return rows[0]["QUERY PLAN"][0].Plan["Plan Rows"];
}

/** PostgreSQL's own statistics, as a scenario states them. */
export async function statisticsOf(postgres) {
  const { rows } = await postgres.query(`
    SELECT tablename, attname, reltuples, null_frac, n_distinct, most_common_freqs,
           most_common_vals::text::text[] AS common, histogram_bounds::text::text[] AS histogram
    FROM pg_stats JOIN pg_class ON relname = tablename WHERE schemaname = 'public'`);
  const statistics = {};
  for (const row of rows) {
    statistics[row.tablename] ??= { rows: row.reltuples, columns: {} };
    statistics[row.tablename].columns[row.attname] = {
      distinct: Math.round(row.n_distinct < 0 ? -row.n_distinct * row.reltuples : row.n_distinct),
      nullFraction: row.null_frac,
      common: (row.common ?? []).map((value, rank) => ({ value, fraction: row.most_common_freqs[rank] })),
      histogram: row.histogram ?? [],
    };
  }
  return statistics;
}

/** Gives PostgreSQL the keys and the rows of a scenario's dataset, and analyzes them as it would by default. */
export async function copyDataset(postgres, engine, scenario) {
  const schema = new URL(`../../crate/exec/src/dataset/${scenario.dataset}/schema.sql`, import.meta.url);
  // A replica does not check foreign keys, which would take most of the time.
  await postgres.exec(`${readFileSync(schema, "utf8")}; SET session_replication_role = replica`);
  for (const { name } of engine.catalog(scenario)) {
    const run = engine.optimize({ ...scenario, query: `SELECT * FROM ${name}` });
    await postgres.query(`COPY ${name} FROM '/dev/blob' (FORMAT csv, HEADER)`, [], {
      blob: new Blob([run.csv()]),
    });
    run.free();
  }
  await postgres.exec("ANALYZE");
}
