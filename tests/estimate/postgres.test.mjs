// Given PostgreSQL's own statistics, the postgres profile estimates what PostgreSQL estimates.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PGlite } from "@electric-sql/pglite";
import { load } from "planscope";
import { Random } from "../support/random.mjs";
import { explained } from "../support/runs.mjs";
import { expectedRows, statisticsOf } from "./postgres.mjs";

const COUNT = Number(process.env.QUERIES ?? 200);
const SIZES = { small: 300, medium: 4000, large: 12_000 };
const WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heron"];
const NAMES = Object.keys(SIZES);

const schema = NAMES.map(
  (name) => `CREATE TABLE ${name} (
    id INTEGER PRIMARY KEY, parent INTEGER REFERENCES small (id), even INTEGER NOT NULL, skewed INTEGER,
    sparse INTEGER, few INTEGER, price DECIMAL(8, 2), day DATE, word TEXT, flag BOOLEAN);`,
).join("\n");

const postgres = await PGlite.create();
after(() => postgres.close());
await postgres.exec(`${schema} SELECT setseed(0.25);`);
for (const [name, rows] of Object.entries(SIZES)) {
  await postgres.exec(`
    INSERT INTO ${name} SELECT i, CASE WHEN i % 7 > 0 THEN 1 + floor(power(random(), 2) * 300) END,
      floor(random() * 1000), floor(power(random(), 4) * 1000), CASE WHEN random() < 0.6 THEN floor(random() * 1000) END,
      floor(power(random(), 2) * 12), random() * 1000, DATE '2020-01-01' + floor(power(random(), 1.5) * 1000)::integer,
      CASE WHEN random() < 0.9 THEN (ARRAY['${WORDS.join("','")}'])[1 + floor(power(random(), 2) * 8)] || floor(power(random(), 3) * 400) END,
      CASE WHEN random() < 0.8 THEN random() < 0.3 END
    FROM generate_series(1, ${rows}) AS i;
    ANALYZE ${name};`);
}
const statistics = await statisticsOf(postgres);
const engine = await load();

function condition(random, alias) {
  const day = () => new Date(Date.UTC(2020, 0, random.integer(1, 1000))).toISOString().slice(0, 10);
  const number = () => Math.floor(random.fraction() ** 2 * 1000);
  const [name, value] = random.pick([
    ...["even", "skewed", "sparse"].map((name) => [name, number]),
    ["id", () => random.integer(20, 280)],
    ["few", () => random.integer(0, 12)],
    ["price", () => (random.fraction() * 1000).toFixed(2)],
    ["day", () => `DATE '${day()}'`],
    ["word", () => `'${random.pick(WORDS)}${random.integer(0, 40)}'`],
  ]);
  const column = `${alias}.${name}`;
  const not = () => random.pick(["", "", "NOT "]);
  const word = random.pick(WORDS);
  const ascending = () => [value(), value()].sort((a, b) => Number(a) - Number(b) || (a < b ? -1 : 1));
  return random.weighted([
    [3, () => `${column} = ${value()}`],
    [1, () => `${column} <> ${value()}`],
    [4, () => `${column} ${random.pick(["<", "<=", ">", ">="])} ${value()}`],
    [2, () => `${column} BETWEEN ${ascending().join(" AND ")}`],
    [2, () => `${column} ${not()}IN (${[...new Set(random.list(2, 5, value))].join(", ")})`],
    [1, () => `${column} IS ${not()}NULL`],
    [1, () => `${not()}${alias}.flag`],
    [
      2,
      () =>
        `${alias}.word ${not()}LIKE '${random.pick([`${word}%`, `${word}1%`, `%${word[1]}%`, "%12", `${word[0]}_${word[2]}%3`])}'`,
    ],
    [0.5, () => `${alias}.even ${random.pick(["<", "="])} ${alias}.skewed`],
  ]);
}

const filters = (random, alias, least) =>
  random.list(least, 2, () =>
    random.chance(0.15)
      ? `(${condition(random, alias)} OR ${condition(random, alias)})`
      : condition(random, alias),
  );

const filterQuery = (random) =>
  `SELECT * FROM ${random.pick(NAMES)} a WHERE ${filters(random, "a", 1).join(" AND ")}`;

function joinQuery(random) {
  const key = () => random.pick(["id", "parent", "even", "skewed", "sparse", "few"]);
  const [right, on] = random.weighted([
    [6, () => [random.pick(NAMES), `a.${key()} = b.${key()}`]],
    [2, () => ["small", "a.parent = b.id"]],
    [2, () => [random.pick(NAMES), random.pick(["a.word = b.word", "a.day = b.day", "a.even < b.skewed"])]],
  ]);
  const [left, both] = [random.pick(NAMES), [on, ...filters(random, "b", 0)].join(" AND ")];
  const own = ["TRUE", ...filters(random, "a", 0)].join(" AND ");
  return random.weighted([
    [7, () => `SELECT * FROM ${left} a JOIN ${right} b ON ${both} WHERE ${own}`],
    [1, () => `SELECT * FROM ${left} a LEFT JOIN ${right} b ON ${both} WHERE ${own}`],
    [1, () => `SELECT * FROM ${left} a WHERE ${own} AND EXISTS (SELECT 1 FROM ${right} b WHERE ${both})`],
    [1, () => `SELECT * FROM ${left} a WHERE ${own} AND NOT EXISTS (SELECT 1 FROM ${right} b WHERE ${both})`],
  ]);
}

function groupQuery(random) {
  const keys = random.shuffled(["even", "skewed", "few", "word", "day"]).slice(0, random.integer(1, 2));
  return `SELECT count(*) FROM ${random.pick(NAMES)} a WHERE ${condition(random, "a")} GROUP BY ${keys.join(", ")}`;
}

for (const [kind, make, count] of [
  ["filters", filterQuery, COUNT],
  ["two-table joins", joinQuery, COUNT],
  ["groupings", groupQuery, Math.ceil(COUNT / 3)],
]) {
  test(`95% of ${kind} are within 1% or one row of PostgreSQL's estimate`, async (context) => {
    const misses = [];
    for (let seed = 0; seed < count; seed++) {
      const query = make(new Random(seed));
      const ours = explained(engine, { schema, statistics, query, profile: "postgres" }).plan.rows;
      const theirs = await expectedRows(postgres, query);
      if (Math.abs(ours - theirs) > Math.max(1, 0.01 * theirs))
        misses.push(`${ours}, not ${theirs}: ${query}`);
    }
    context.diagnostic(`${count - misses.length} of ${count} ${kind} agree`);
    if (process.env.VERBOSE) console.log(misses.join("\n"));
    assert.ok(misses.length <= 0.05 * count, misses.join("\n"));
  });
}
