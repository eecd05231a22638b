// Makes a table partitioned: it gains `partitioning`, which is `{ method, column, bounds }`.

import { addColumn, FIRST_YEAR, skewed, YEARS } from "./columns.mjs";

export function partitionByRange(random, table) {
  const column = addColumn(random, table, random.pick(["date", "time"]), { nullChance: 0 });
  const months = random.pick([4, 6, 12]);
  const start = (i) => new Date(Date.UTC(FIRST_YEAR, i * months)).toISOString().slice(0, 10);
  const bound = (_, i) => `FOR VALUES FROM ('${start(i)}') TO ('${start(i + 1)}')`;
  partition(table, "RANGE", column, Array.from({ length: (YEARS * 12) / months }, bound));
}

export function partitionByList(random, table) {
  const value = `'zone' || ${skewed(8, random.pick([1, 2]))}`;
  const column = { name: "zone", kind: "category", type: "text", value };
  table.columns.push(column);
  const lists = ["'zone0'", "'zone1', 'zone2'", "'zone3'", "'zone4', 'zone5'"].slice(0, random.integer(2, 4));
  partition(table, "LIST", column, [...lists.map((list) => `FOR VALUES IN (${list})`), "DEFAULT"]);
}

function partition(table, method, column, bounds) {
  table.partitioning = { method, column, bounds };
  // PostgreSQL requires it of a partitioned table's keys.
  table.primaryKey.push(column);
}
