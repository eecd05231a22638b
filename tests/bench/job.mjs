import { readShared, sharedTable } from "../support/shared.mjs";

/** JOB's tables with synthetic rows, a thousandth of IMDb's, as a script that every peer loads. */
export function jobSchema(engine) {
  const declared = readShared("workloads/job/schema.sql");
  const realRows = Object.fromEntries(
    sharedTable("workloads/job/row-counts.csv").map((t) => [t.table, t.rows]),
  );
  const inserts = engine.catalog({ schema: declared }).map(({ name, columns }) => {
    const rows = Math.max(Math.min(realRows[name], 200), Math.round(realRows[name] / 1000));
    const values = columns.map((column, position) => {
      if (column.name === "id") return "i";
      if (/INT/i.test(column.type))
        return `(i * ${2 * position + 5}) % ${Math.min(rows, 2000 + position)} + 1`;
      return position < 3 && rows > 200 ? "CAST(i % 997 AS VARCHAR)" : "CAST(i % 10 AS VARCHAR)";
    });
    return `INSERT INTO ${name} SELECT ${values.join(", ")} FROM generate_series(1, ${rows}) AS g(i);`;
  });
  return [declared, ...inserts].join("\n");
}
