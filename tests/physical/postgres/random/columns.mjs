// The kinds of column that applications have. A column is `{ name, kind, type, value, isNullable }`,
// where `value` is SQL for its value in row number `g`.

const WORDS =
  "amber birch cedar delta ember fjord grove heron iris juniper kestrel larch maple north opal pine";
const WORD = `(ARRAY['${WORDS.replaceAll(" ", "', '")}'])[1 + floor(16 * random() ^ 1.5)::int]`;

/** From 0 to `count` - 1. The higher the power, the more common the low numbers. */
export const skewed = (count, power) => `floor(${count} * random() ^ ${power})::int`;

export const FIRST_YEAR = 2021;
export const YEARS = 4;

/** A time that follows the row number exactly, loosely or not at all. */
function moment(random, rows) {
  const order = random.pick([1, 1, 0.97, 0.6, 0]);
  const share = `(${order} * (g - 1)::float8 / ${rows} + (1 - ${order})::float8 * random())`;
  return `timestamp '${FIRST_YEAR}-01-01' + floor(${share} * ${YEARS * 365 * 86400}) * interval '1 second'`;
}

const KINDS = {
  category: {
    names: ["status", "kind", "channel", "tier", "source", "stage", "locale"],
    make: (random, _, name) => ({
      type: random.pick(["text", "text", "varchar(20)", "char(10)"]),
      value: `'${name}' || ${skewed(random.pick([3, 5, 8, 20, 60, 250]), random.pick([1, 2, 4]))}`,
    }),
  },
  name: {
    names: ["name", "title", "label"],
    make: (random) => ({
      type: random.pick(["text", "varchar(60)"]),
      value: `initcap(${WORD}) || ' ' || ${WORD} || ' ' || ${skewed(random.pick([30, 9999]), 1)}`,
    }),
  },
  email: {
    names: ["email"],
    make: () => ({ type: "varchar(120)", value: `initcap(${WORD}) || '.' || g || '@example.org'` }),
  },
  code: {
    names: ["code", "reference"],
    make: () => ({ type: "char(10)", value: "upper(left(md5(g::text), 10))" }),
  },
  uuid: {
    names: ["token", "external_id"],
    make: (_, __, name) => ({ type: "uuid", value: `md5('${name}' || g)::uuid` }),
  },
  note: {
    names: ["note", "description"],
    make: (random) => ({
      type: "text",
      value: `repeat(${WORD} || ' ', 1 + ${skewed(random.pick([6, 25]), 2)}) || ${WORD}`,
    }),
  },
  integer: {
    names: ["priority", "quantity", "rating", "attempts", "duration", "views"],
    make: (random) => ({
      type: random.pick(["smallint", "integer", "integer"]),
      value: `1 + ${skewed(random.pick([5, 12, 100, 2000, 30000]), random.pick([1, 2, 3]))}`,
    }),
  },
  amount: {
    names: ["amount", "price", "balance", "weight"],
    make: (random) => ({
      type: random.pick(["numeric(10,2)", "numeric(10,2)", "numeric", "double precision"]),
      value: `round((${random.pick([100, 5000])} * random() ^ ${random.pick([1, 3])})::numeric, 2)`,
    }),
  },
  date: {
    names: ["due_on", "started_on", "closed_on"],
    make: (random, rows) => ({ type: "date", value: `(${moment(random, rows)})::date` }),
  },
  time: {
    names: ["created_at", "updated_at", "seen_at"],
    make: (random, rows) => ({
      type: random.pick(["timestamp", "timestamptz"]),
      value: moment(random, rows),
    }),
  },
  flag: {
    names: ["is_active", "is_public", "is_flagged"],
    make: (random) => ({ type: "boolean", value: `random() < ${random.pick([0.02, 0.3, 0.9])}` }),
  },
};

/** Adds a column of this kind to a table, unless the table has used all of the kind's names. */
export function addColumn(random, table, kind, { nullChance = 0.25 } = {}) {
  const { names, make } = KINDS[kind];
  const name = random.pick(names.filter((it) => !table.columns.some((column) => column.name === it)));
  if (!name) return undefined;
  const column = { name, kind, ...make(random, table.rows, name) };
  table.columns.push(random.chance(nullChance) ? withNulls(random, column) : column);
  return table.columns.at(-1);
}

export function withNulls(random, column) {
  const value = `CASE WHEN random() >= ${random.pick([0.01, 0.1, 0.4, 0.85])} THEN ${column.value} END`;
  return { ...column, value, isNullable: true };
}

/** A city and its country, which the city decides. */
export function dependentColumns() {
  const city = "(hashint4(g) & 255)";
  return [
    { name: "city", kind: "category", type: "text", value: `'city' || ${city}` },
    { name: "country", kind: "category", type: "text", value: `'country' || floor(sqrt(${city}))` },
  ];
}

export const isText = (column) => ["category", "name", "email", "code", "note"].includes(column.kind);
export const isNumber = (column) => ["integer", "amount"].includes(column.kind);
/** Whether an application would filter it by a range. */
export const isOrdered = (column) => isNumber(column) || ["id", "key", "date", "time"].includes(column.kind);
