// Seeded sweeps of a setting or of a constant, as flip.mjs describes them.

import { isOrdered } from "./columns.mjs";
import { Draft } from "./draft.mjs";
import { anyEnding } from "./endings.mjs";
import { FAMILIES } from "./families.mjs";

const SETTINGS = {
  random_page_cost: { unit: "real", low: 1, high: 40 },
  work_mem: { unit: "kilobytes", low: 64, high: 262_144 },
  cpu_tuple_cost: { unit: "real", low: 0.001, high: 1 },
  effective_cache_size: { unit: "kilobytes", low: 512, high: 4_194_304 },
  parallel_setup_cost: { unit: "real", low: 10, high: 100_000 },
  seq_page_cost: { unit: "real", low: 0.1, high: 10 },
  cpu_operator_cost: { unit: "real", low: 0.0002, high: 0.1 },
  parallel_tuple_cost: { unit: "real", low: 0.001, high: 10 },
  cpu_index_tuple_cost: { unit: "real", low: 0.0005, high: 0.5 },
};

/** What sweep number `i` moves: a constant and each setting in turn. */
export const sweptAt = (i) =>
  i % 2 ? Object.keys(SETTINGS)[(i >> 1) % Object.keys(SETTINGS).length] : "constant";

/** A sweep that may or may not have a flip. */
export async function randomSweep(random, { database, schema }, swept) {
  const draft = new Draft(random, schema);
  if (swept === "constant") return constantSweep(draft, database);
  const query = FAMILIES[random.pick(["scan", "join", "join", "group", "order-limit", "exists"])](draft);
  return { before: `SET ${swept} = $x;`, query, origin: 0, ...SETTINGS[swept] };
}

async function constantSweep(draft, database) {
  draft.start((table) => table.rows > 10_000 && !table.partitioning);
  // With few values, a flip could only be exactly right or far off.
  const reference = draft.column((it) => isOrdered(it) && new Set(it.sample).size > 200);
  const { column, relation } = reference;
  const unit = { date: "date", time: "time", amount: "real" }[column.kind] ?? "integer";
  const number = ["date", "time"].includes(unit) ? `extract(epoch FROM ${column.name})` : column.name;
  const [[least, greatest]] = await database.json(
    `SELECT json_build_array(min(${number}), max(${number})) FROM ${relation.table.name}`,
  );
  const query = anyEnding(draft.where(`${reference} < $x`).tables(1, 3).filters(0, 1));
  const span = greatest - least;
  const step = { date: 86_400, real: 0.01 }[unit] ?? 1;
  return { before: "", query, unit, origin: least, low: Math.max(span / 2000, 5 * step), high: 0.95 * span };
}
