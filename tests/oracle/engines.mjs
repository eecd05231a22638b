// The engines that Planscope is checked against. Each answers a query with an array of rows.

import { DuckDBInstance } from "@duckdb/node-api";
import { PGlite } from "@electric-sql/pglite";
import initSqlJs from "sql.js";
import { scratchFile } from "../support/scratch.mjs";

const field = (value) => (value === null ? "" : `"${String(value).replaceAll('"', '""')}"`);
const csv = (rows) => rows.map((row) => `${row.map(field).join(",")}\n`).join("");

/** DuckDB, set to divide integers and to sort NULL as PostgreSQL and Planscope do. */
export async function duckdb() {
  const instance = await DuckDBInstance.create(":memory:", {
    threads: "1",
    autoinstall_known_extensions: "false",
  });
  const connection = await instance.connect();
  await connection.run(
    "SET integer_division = true; SET default_null_order = 'nulls_last_on_asc_first_on_desc'",
  );
  return {
    run: (script) => connection.run(script),
    rows: async (query) => (await connection.runAndReadAll(query)).getRowsJson(),
    /** Creates a table of Planscope's catalog, with these rows. */
    load({ name, columns }, rows) {
      const file = scratchFile(`${name}.csv`, csv(rows));
      return connection.run(`CREATE TABLE ${name} (${columns.map((column) => `${column.name} ${column.type}`)});
        COPY ${name} FROM '${file}' (AUTO_DETECT false, ALLOW_QUOTED_NULLS false)`);
    },
    close: () => instance.closeSync(),
  };
}

export async function sqlite() {
  const database = new (await initSqlJs()).Database();
  return {
    run: (script) => database.run(script),
    rows: (query) => database.exec(query)[0]?.values ?? [],
    close: () => database.close(),
  };
}

export async function postgres() {
  const [DATE, TIMESTAMP] = [1082, 1114];
  const database = await PGlite.create({ parsers: { [DATE]: String, [TIMESTAMP]: String } });
  return {
    run: (script) => database.exec(script),
    async fill({ name }, rows) {
      await database.query(`COPY ${name} FROM '/dev/blob' (FORMAT csv)`, [], { blob: new Blob([csv(rows)]) });
      await database.exec(`ANALYZE ${name}`);
    },
    rows: async (query) => (await database.query(query, [], { rowMode: "array" })).rows,
    close: () => database.close(),
  };
}
