// Every type, with ordinary values, edge values, other spellings and a few texts that are no value.

export const PRELUDE = "CREATE TYPE mood AS ENUM ('sad', 'ok', 'happy', 'Angry');";

const words = (text) => text.split(" ");
const digits = (random, most) => random.list(1, most, () => random.below(10)).join("");
const signed = (random, text) => (random.chance(0.3) ? `-${text}` : text);
const two = (number) => String(number).padStart(2, "0");

const whole = (most) => (random) => signed(random, String(BigInt(digits(random, most))));
const fraction = (before, after) => (random) => `${whole(before)(random)}.${digits(random, after)}`;
const date = (random) =>
  `${random.integer(1890, 2110)}-${two(random.integer(1, 12))}-${two(random.integer(1, 28))}`;
const time = (random) =>
  `${two(random.below(24))}:${two(random.below(60))}:${two(random.below(60))}${random.chance(0.5) ? `.${digits(random, 7)}` : ""}`;
const timestamp = (random) => `${date(random)} ${time(random)}`;
const text = (most) => (random) => random.list(0, most, () => random.pick([..."aabbAc1 .é%"])).join("");
const interval = (random) => {
  const units = random
    .shuffled(words("years mons weeks days hours minutes seconds"))
    .slice(0, random.integer(1, 3));
  return units.map((unit) => `${random.pick([whole(2), fraction(1, 3)])(random)} ${unit}`).join(" ");
};

const NUMBERS = words("0 1 -1 2 10 100 0.5 -0.5 1.5 2.5 0.1 0.10 1.005 4.1 NaN");
const FLOATS = [...NUMBERS, ...words("-0 Infinity -inf 1e15 1e-5 123456.789 1e6 16777217 1e38 1e-44")];
const TEXTS = ["", " ", "a", "a ", "a  ", " a", "ab", "a\t", "B", "é", "12", "1.5", "t"];
const MOMENTS = [
  ...words("2024-02-29 2023-12-31 2024-01-31 2000-01-01 1970-01-01 0001-01-01 9999-12-31 2021-01-03"),
  ...["infinity", "-infinity", "epoch", "0044-03-15 BC", "12345-06-07", "20240131", "2024/1/5"],
  ...["Jan 8, 1999", "8 January 1999", "1999-Jan-08"],
];
const TIMESTAMPS = [
  ...MOMENTS,
  ...["2024-03-10 23:30-05", "2024-03-10T23:30:00Z", "2024-01-01 10:00:00.7", "1999-12-31 23:59:59.9995"],
  ...["2024-06-01 12:00 +05:30", "2024-06-01 24:00", "2024-06-01 1:05 PM", "2024-06-01 12:00:00 UTC"],
];

/** `kind` is the family that operators see. `make` gives an ordinary value, and `bad` are no values, or too large to add up. */
export const TYPES = [
  { sql: "boolean", kind: "bool", edges: words("t f true FALSE yes n on of 1 0 tr"), bad: ["o", "2", ""] },
  { sql: "smallint", kind: "int", make: whole(2), edges: words("0 1 -1 32767 -32768 +7"), bad: ["32768"] },
  {
    sql: "integer",
    kind: "int",
    make: whole(4),
    edges: [...words("0 1 -1 2 2147483647 -2147483648 0x1F 1_000 -0b11 0o17"), " 42 "],
    bad: words("1.5 1e3 2147483648 1__0 x"),
  },
  {
    sql: "bigint",
    kind: "int",
    make: whole(12),
    edges: words("0 3 9223372036854775807 -9223372036854775808"),
  },
  { sql: "numeric(6,2)", kind: "decimal", make: fraction(3, 3), edges: NUMBERS, bad: ["10000", "Infinity"] },
  { sql: "numeric(12,0)", kind: "decimal", make: whole(9), edges: [...NUMBERS, "999999999999"] },
  { sql: "numeric(30,8)", kind: "decimal", make: fraction(20, 10), edges: NUMBERS },
  {
    sql: "numeric",
    kind: "decimal",
    make: (random) => fraction(random.pick([1, 4, 25]), random.pick([1, 6, 25]))(random),
    edges: [
      ...NUMBERS,
      ...words("Infinity -inf 1e20 1.5e-20 0.000 .5 5. 9999 10000 0.99 1.0001 1_0.0_1 0x10"),
    ],
    bad: words("1e . 1,5"),
  },
  { sql: "real", kind: "float", make: fraction(4, 4), edges: FLOATS, bad: ["1e39", "1e-60"] },
  {
    sql: "double precision",
    kind: "float",
    make: fraction(6, 12),
    edges: [...FLOATS, ...words("1e50 5e-324 1e-200 9007199254740993 0.30000000000000004")],
    bad: ["1e308", "1e309", "1e-400", ""],
  },
  {
    sql: "money",
    kind: "money",
    make: fraction(5, 3),
    edges: words("0 $9.00 -$1,234.50 ($5) $-0.005 9223372036854775.07"),
    bad: ["€5", "1e3", "92233720368547758.08"],
  },
  {
    sql: "text",
    kind: "text",
    make: text(8),
    edges: [...TEXTS, "José", "ΟΔΟΣ", "😀x", "2024-01-31", "gate 12"],
  },
  { sql: "varchar(4)", kind: "text", make: text(4), edges: TEXTS },
  { sql: "varchar", kind: "text", make: text(6), edges: TEXTS },
  { sql: "char(3)", kind: "text", make: text(3), edges: TEXTS },
  { sql: "char(5)", kind: "text", make: text(5), edges: TEXTS },
  { sql: "date", kind: "date", make: date, edges: TIMESTAMPS, bad: ["2023-02-29", "0000-01-01", "10:00"] },
  { sql: "timestamp", kind: "timestamp", make: timestamp, edges: TIMESTAMPS, bad: ["2024-01-01 25:00"] },
  { sql: "timestamp(0)", kind: "timestamp", make: timestamp, edges: TIMESTAMPS },
  { sql: "timestamptz", kind: "timestamp", make: timestamp, edges: TIMESTAMPS, bad: ["2024-01-01 10:00+16"] },
  { sql: "timestamp(3) with time zone", kind: "timestamp", make: timestamp, edges: TIMESTAMPS },
  {
    sql: "time",
    kind: "time",
    make: time,
    edges: ["00:00", "24:00", "9:00", "23:59:59.999999", "12:30 AM", "10:00+02", "2024-01-01 08:15"],
    bad: ["24:01", "10:60", "2024-01-01"],
  },
  { sql: "time(1)", kind: "time", make: time, edges: ["23:59:59.99", "10:00:00.25"] },
  {
    sql: "interval",
    kind: "interval",
    make: interval,
    edges: [
      ...["0", "90", "1 mon", "30 days", "1 day", "24 hours", "-1 day +2:03", "3 4:05:06", "1-2", "1:30.5"],
      ...["1 year 2 mons ago", "@ 1h30m", "P1Y2M3DT4H5M6.5S", "PT-1.5H", "P2W", "1.5 decades", "-14 mons"],
    ],
    bad: ["1 day 2 days", "1 fortnight", ""],
  },
  {
    sql: "uuid",
    kind: "uuid",
    edges: [
      "0b0b0b0b-0000-4000-8000-00000000000b",
      "0B0B0B0B00004000800000000000000B",
      "{a0eebc99-9c0b4ef8-bb6d6bb9-bd380a11}",
      "A0EE-BC99-9C0B-4EF8-BB6D-6BB9-BD38-0A12",
    ],
    bad: ["0b0b0b0b", "0b-0b0b0b00004000800000000000000b"],
  },
  {
    sql: "bytea",
    kind: "bytes",
    edges: ["\\x", "\\x00FF", "\\x61", "a", "ab\\001", "é"],
    bad: ["\\x0", "\\9"],
  },
  { sql: "mood", kind: "mood", edges: words("sad ok happy Angry"), bad: ["angry"] },
  // Two that stay opaque, and so must be refused wherever their text is not their value.
  { sql: "jsonb", kind: "opaque", edges: ["1.0", "1", "10", "9"] },
  { sql: "inet", kind: "opaque", edges: ["10.0.0.1", "9.0.0.1"] },
].map((type, index) => ({ ...type, column: `c${index}` }));

export const quoted = (text) => `'${text.replaceAll("'", "''")}'`;

/** The text of a value. With `mayBeBad`, now and then it is none. */
export function spelling(random, { make, edges, bad }, mayBeBad) {
  if (mayBeBad && bad && random.chance(0.03)) return random.pick(bad);
  return make && random.chance(0.55) ? make(random) : random.pick(edges);
}

/** A table `v` with a column of each type. */
export function table(random, rows) {
  const cell = (type) => (random.chance(0.1) ? "NULL" : quoted(spelling(random, type, false)));
  const values = Array.from({ length: rows }, (_, id) => `(${id}, ${TYPES.map(cell).join(", ")})`);
  const columns = TYPES.map(({ column, sql }) => `${column} ${sql}`);
  return `CREATE TABLE v (id integer, ${columns.join(", ")}); INSERT INTO v VALUES ${values.join(", ")};`;
}
