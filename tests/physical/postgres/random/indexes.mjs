// The B-trees of a random schema. An index is `{ definition, columns }`, and may have `isUnique`,
// a `predicate` on one column, or `isLowered`. Queries use these to aim at it.

import { isOrdered } from "./columns.mjs";

const scalars = (table) => table.columns.filter((it) => isOrdered(it) && !["id", "key"].includes(it.kind));
const ofKind = (table, ...kinds) => table.columns.filter((column) => kinds.includes(column.kind));

// Each gives nothing if the table lacks the columns.
const FORMS = {
  single(random, table) {
    const column = random.pick([...scalars(table), ...ofKind(table, "category", "code", "name")]);
    return column && { columns: [column], definition: `(${column.name})` };
  },
  multiple(random, table) {
    const leading = random.shuffled(ofKind(table, "key", "category")).slice(0, random.pick([1, 1, 2]));
    const last = random.pick(scalars(table));
    const columns = [...leading, last];
    return last && { columns, definition: `(${columns.map((it) => it.name).join(", ")})` };
  },
  descending(random, table) {
    const columns = [
      ...random.list(0, 1, () => random.pick(ofKind(table, "key"))),
      random.pick(scalars(table)),
    ];
    if (!columns.every(Boolean)) return undefined;
    const nulls = columns.at(-1).isNullable && random.chance(0.5) ? " NULLS LAST" : "";
    return { columns, definition: `(${columns.map((it) => it.name).join(", ")} DESC${nulls})` };
  },
  partial(random, table) {
    const column = random.pick([...scalars(table), ...ofKind(table, "key")]);
    const predicates = [
      ...ofKind(table, "flag").map((it) => it.name),
      ...ofKind(table, "category").map((it) => `${it.name} = '${it.name}${random.integer(0, 2)}'`),
      ...table.columns.filter((it) => it.isNullable).map((it) => `${it.name} IS NOT NULL`),
    ];
    const predicate = random.pick(predicates);
    if (!column || !predicate) return undefined;
    return { columns: [column], predicate, definition: `(${column.name}) WHERE ${predicate}` };
  },
  expression(random, table) {
    const column = random.pick(ofKind(table, "email", "name"));
    return column && { columns: [column], isLowered: true, definition: `(lower(${column.name}))` };
  },
  covering(random, table) {
    const [key, included] = [random.pick(ofKind(table, "key")), random.pick(scalars(table))];
    if (!key || !included) return undefined;
    return { columns: [key], included, definition: `(${key.name}) INCLUDE (${included.name})` };
  },
  unique(random, table) {
    const column = random.pick(ofKind(table, "uuid", "email"));
    if (!column || table.partitioning) return undefined;
    return { columns: [column], isUnique: true, definition: `(${column.name})` };
  },
  pattern(random, table) {
    const column = random.pick(ofKind(table, "name", "email"));
    return column && { columns: [column], definition: `(${column.name} text_pattern_ops)` };
  },
};

/** Gives each table its `indexes`. Every form occurs in every schema. */
export function chooseIndexes(random, tables) {
  const add = (table, index) => {
    const isNew = index && !table.indexes.some((it) => it.definition === index.definition);
    if (isNew) table.indexes.push(index);
    return isNew;
  };
  for (const table of tables) table.indexes = [];
  const large = tables.filter((table) => table.rows > 10_000 && !table.partitioning);
  for (const form of Object.values(FORMS))
    random.shuffled(large).some((table) => add(table, form(random, table)));

  for (const table of tables.filter((it) => it.role !== "lookup")) {
    const leads = (column) => table.indexes.some((index) => index.columns[0] === column && !index.predicate);
    const keys = ofKind(table, "key").filter((it) => it !== table.primaryKey[0] && !leads(it));
    if (table.partitioning?.method === "RANGE") keys.push(table.partitioning.column);
    for (const column of keys.filter(() => random.chance(0.7)))
      add(table, { columns: [column], definition: `(${column.name})` });
    for (const form of random.list(0, 2, () => random.pick([FORMS.single, ...Object.values(FORMS)])))
      add(table, form(random, table));
  }
}
