// The in-browser engines that Planscope is measured against, each in its default configuration.

import { createRequire } from "node:module";
import { PGlite } from "@electric-sql/pglite";

const require = createRequire(import.meta.url);

/** duckdb-wasm's blocking build, which spares it the round trip to a worker. */
export async function duckdbWasm() {
  const duckdb = require("@duckdb/duckdb-wasm/dist/duckdb-node-blocking.cjs");
  const bundle = (name) => ({ mainModule: require.resolve(`@duckdb/duckdb-wasm/dist/duckdb-${name}.wasm`) });
  const bundles = { mvp: bundle("mvp"), eh: bundle("eh") };
  const database = await duckdb.createDuckDB(bundles, new duckdb.VoidLogger(), duckdb.NODE_RUNTIME);
  await database.instantiate();
  const connection = database.connect();
  connection.query("SET autoinstall_known_extensions = false");
  return { database, connection, query: (sql) => connection.query(sql) };
}

export const pglite = () => PGlite.create();
