import { scratchFile } from "./scratch.mjs";

export const PARQUET_ROWS = [
  [1, "12345678901234567890.12", "-0.05", "1969-12-31", "2024-02-29 23:59:59.000001", "Zoë", true],
  [2, null, "10.00", null, "1960-01-01 00:00:00.5", "", false],
];

/** The path of a Parquet file that DuckDB has written `PARQUET_ROWS` to. */
export async function parquetSample() {
  const { DuckDBConnection } = await import("@duckdb/node-api");
  const connection = await DuckDBConnection.create();
  const path = scratchFile("sample.parquet", "");
  const values = PARQUET_ROWS.map((row) => `(${row.map((cell) => (cell === null ? "NULL" : `'${cell}'`))})`);
  await connection.run(`CREATE TABLE t (id INT, wide DECIMAL(30,2), price DECIMAL(9,2), day DATE, moment TIMESTAMP, name TEXT, paid BOOL);
    INSERT INTO t VALUES ${values}; COPY t TO '${path}' (COMPRESSION zstd)`);
  connection.closeSync();
  return path;
}
