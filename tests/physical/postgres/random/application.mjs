// A random schema, built on a server, with values from its data for queries to use.

import { randomSchema } from "./schema.mjs";
import { schemaScript } from "./script.mjs";

const SAMPLE_ROWS = 3000;

/** `{ database, schema }`. Each column gains `sample`: some of its values, in order, as text. */
export async function buildApplication(server, seed) {
  const schema = randomSchema(seed);
  const database = await server.createDatabase(`application_${seed}`);
  await database.run(schemaScript(schema));
  const samples = await database.json(schema.tables.map(sampleQuery).join("\n"));
  for (const [i, table] of schema.tables.entries())
    for (const [j, column] of table.columns.entries()) column.sample = samples[i][j] ?? [];
  return { database, schema };
}

function sampleQuery({ name, rows, columns }) {
  const values = columns.map(
    (it) => `json_agg(${it.name}::text ORDER BY ${it.name}) FILTER (WHERE ${it.name} IS NOT NULL)`,
  );
  const percent = Math.min(100, (100 * SAMPLE_ROWS) / rows);
  return `SELECT json_build_array(${values.join(", ")}) FROM ${name} TABLESAMPLE BERNOULLI (${percent}) REPEATABLE (1);`;
}
