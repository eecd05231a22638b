// A seeded schema like an application's: lookup tables, entities, their facts, and logs.

import { Random } from "../../../support/random.mjs";
import { addColumn, dependentColumns, skewed, withNulls } from "./columns.mjs";
import { chooseIndexes } from "./indexes.mjs";
import { partitionByList, partitionByRange } from "./partitions.mjs";

// A table's first foreign key is to one of its `parents`, so every schema is connected.
const ROLES = {
  lookup: { names: ["region", "plan", "brand", "carrier", "genre"], rows: [24, 300], parents: [] },
  group: { names: ["store", "vendor", "project", "team", "course"], rows: [400, 9000], parents: ["lookup"] },
  entity: { names: ["customer", "member", "device", "account"], rows: [15_000, 90_000], parents: ["group"] },
  fact: { names: ["booking", "invoice", "post", "shipment"], rows: [120_000, 300_000], parents: ["entity"] },
  detail: { names: ["item", "comment", "payment", "step"], rows: [250_000, 500_000], parents: ["fact"] },
  link: {
    names: ["assignment", "favorite", "mention"],
    rows: [50_000, 250_000],
    parents: ["entity", "fact"],
  },
  log: { names: ["event", "reading", "visit"], rows: [100_000, 300_000], parents: ["entity", "fact"] },
  queue: { names: ["task", "alert", "request"], rows: [20_000, 120_000], parents: ["group", "entity"] },
};
const OPTIONAL_ROLES = ["lookup", "group", "detail", "detail"];
const EXTRA_KINDS = ["category", "integer", "amount", "date", "time", "flag", "uuid", "code", "note"];

/**
 * `{ seed, tables }`, where a table has `name`, `role`, `rows`, `columns`, `primaryKey`, `indexes`
 * and `foreignKeys` of `{ column, parent, isDeclared }`.
 */
export function randomSchema(seed) {
  const random = new Random(seed);
  const optional = random.shuffled(OPTIONAL_ROLES).slice(0, random.integer(0, 4));
  const tables = [];
  for (const role of Object.keys(ROLES)) {
    const isExtra = optional.includes(role);
    const count = role === "detail" ? Number(isExtra) : 1 + Number(isExtra);
    for (let i = 0; i < count; i++) tables.push(randomTable(random, role, tables));
  }
  const withRole = (...roles) => random.pick(tables.filter((table) => roles.includes(table.role)));
  partitionByRange(random, withRole("log"));
  partitionByList(random, withRole("queue"));
  const entity = withRole("entity");
  entity.dependent = dependentColumns();
  entity.columns.push(...entity.dependent);
  withRole("entity", "fact", "detail").changedShare = random.pick([0.2, 0.5, 0.9]);
  chooseIndexes(random, tables);
  return { seed, tables };
}

function randomTable(random, role, earlier) {
  const { names, rows, parents } = ROLES[role];
  const noun = random.pick(names.filter((name) => !earlier.some((table) => table.noun === name)));
  const table = { noun, name: `${noun}s`, role, rows: random.integer(...rows), columns: [], foreignKeys: [] };
  if (role !== "link") {
    const type = random.chance(table.rows > 10_000 ? 0.6 : 0.15) ? "bigint" : "integer";
    table.columns.push({ name: "id", kind: "id", type, value: "g" });
  }

  const first = random.pick(earlier.filter((it) => parents.includes(it.role)));
  if (first) addForeignKey(random, table, first);
  // A table that nothing refers to yet comes first, so that none is left out of the joins.
  const isUsed = (parent) => earlier.some((it) => it.foreignKeys.some((key) => key.parent === parent));
  const small = earlier.filter((it) => it !== first && ["lookup", "group"].includes(it.role));
  const others = random.shuffled(first ? small : []).sort((a, b) => isUsed(a) - isUsed(b));
  const count = role === "link" ? 1 : random.integer(["entity", "fact"].includes(role) ? 1 : 0, 2);
  for (const parent of others.slice(0, count)) addForeignKey(random, table, parent);

  table.primaryKey = table.columns.slice(0, role === "link" ? 2 : 1);
  for (const kind of columnKinds(random, role)) addColumn(random, table, kind);
  return table;
}

function columnKinds(random, role) {
  const extras = (low, high) => random.shuffled(EXTRA_KINDS).slice(0, random.integer(low, high));
  if (role === "link") return random.list(0, 1, () => random.pick(["integer", "date"]));
  if (role === "lookup") return ["name", "category", ...extras(0, 1)];
  if (role === "group") return ["name", "category", "integer", ...extras(1, 3)];
  if (role === "entity") return ["name", "email", "uuid", "code", "date", "flag", "integer", ...extras(0, 2)];
  if (role === "fact") return ["category", "time", "amount", "name", ...extras(1, 4)];
  return ["category", "integer", ...extras(1, 3)];
}

function addForeignKey(random, table, parent) {
  const clustered = `floor((g - 1)::float8 * ${parent.rows} / ${table.rows})::int`;
  const isFirst = table.foreignKeys.length === 0;
  const place = isFirst && random.chance(0.5) ? clustered : skewed(parent.rows, random.pick([1, 1, 2, 3]));
  const type = random.chance(0.75) ? parent.columns[0].type : random.pick(["integer", "bigint"]);
  const plain = { name: `${parent.noun}_id`, kind: "key", type, value: `1 + ${place}` };
  const column = !isFirst && table.role !== "link" && random.chance(0.35) ? withNulls(random, plain) : plain;
  table.columns.push(column);
  table.foreignKeys.push({ column, parent, isDeclared: random.chance(0.82) });
}
