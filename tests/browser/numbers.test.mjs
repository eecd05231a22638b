// The page's main thread has no wasm, so it has its own copy of the rule by which captions write numbers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { importWeb } from "../../scripts/import-web.mjs";
import { Random } from "../support/random.mjs";

const engine = await load();
const { formatApart, formatNumber, formatRows, parseNumber } = await importWeb("ui/format.ts");
const { readNumber } = await importWeb("ui/read-number.ts");

test("a field takes a number as people write it, asks about a decimal comma, and says what it wants", () => {
  const taken = { "10,000": 1e4, " 5K ": 5000, "4.1m": 4_100_000, "10%": 0.1, "1/4": 0.25, ".5": 0.5 };
  for (const [text, value] of Object.entries(taken)) assert.equal(readNumber(text), value, text);
  for (const text of ["0,5", "0,500", "12,5%", "1,5k"])
    assert.equal(readNumber(text).guess, text.replace(",", "."), text);
  assert.equal(readNumber("2 million"), 2e6);
  assert.equal(readNumber("1.000.000").guess, "1,000,000");
  assert.equal(readNumber("1.000,5").guess, "1,000.5");
  for (const text of ["", "1/0", "1e999"])
    assert.deepEqual(readNumber(text), { message: "Type a number." }, text);
  for (const text of [".", "k", "1,2,3", "five"])
    assert.match(readNumber(text).message, /cannot be read as a number.*such as 10,000, 5k or 0.25/, text);
  assert.match(readNumber("half", { min: 0, max: 1 }).message, /^“half”.*such as 0.25, 25% or 1\/4\.$/);
  assert.deepEqual(readNumber("0,5", { min: 1, max: 9, integer: true }), {
    message: "Type a whole number from 1 to 9.",
  });
});

/** The numbers in the captions of a join of two tables that is stated to have so many rows. */
function captioned(rows) {
  const query = "SELECT * FROM users, orders WHERE users.id = orders.user_id";
  const cardinalities = [{ relations: ["users", "orders"], rows }];
  const run = engine.optimize({ version: 1, dataset: "shop", profile: "textbook", query, cardinalities });
  const parts = [...run.steps()].flatMap(({ parts }) => parts);
  run.free();
  return parts.flatMap(({ value, text }, index) => {
    const noun = /^ rows?$/.exec(parts[index + 1]?.text)?.[0] ?? "";
    return value === rows ? [text + noun] : [];
  });
}

test("a number reads on the page as it does in a caption, and can be typed back", () => {
  const random = new Random(16);
  // The edges of each style, and ties, both true and only in decimal.
  const numbers = [
    0,
    1e-12,
    9.996e-13,
    99.96,
    100.5,
    1.125,
    1.005,
    1e-6,
    9.996e-7,
    0.9996,
    1,
    999.96,
    1000.5,
    1001.5,
    1.0625,
    1.0005,
    1e15 - 1,
    1e15,
    1.125e16,
  ];
  for (let round = 0; round < 400; round++) {
    const digits = round % 2 ? random.integer(1, 2 ** 30) : 10 * random.integer(1, 3000) + 5;
    numbers.push(Number(`${digits}e${random.integer(-22, 12)}`));
  }
  for (const number of numbers) {
    const parts = captioned(number);
    assert.ok(parts.length > 0, `no caption holds ${number}`);
    assert.ok(parts.includes(formatRows(number)), `${formatRows(number)} is not among ${parts}`);
    assert.ok(parts.includes(formatNumber(number)), `${formatNumber(number)} is not among ${parts}`);
    assert.ok(Math.abs(parseNumber(formatNumber(number)) - number) <= 0.005 * number);
  }
});

test("rows and suffixes read as people say them", () => {
  const rows = [0, 2.49e-7, 0.9996, 1, 2.5, 48_776.2].map(formatRows);
  assert.deepEqual(rows, ["0 rows", "under 1 row", "1 row", "1 row", "2.5 rows", "48,776 rows"]);
  const typed = ["4.1m", "1.1k", "7%", "10,000", "1e3k", "0,5", "k", "."].map(parseNumber);
  assert.deepEqual(typed, [4_100_000, 1100, 0.07, 10_000, 1e6, Number.NaN, Number.NaN, Number.NaN]);
});

test("a sentence never shows two different costs as equal", () => {
  const query = "SELECT * FROM users u, orders o, items i WHERE u.id = o.user_id AND o.id = i.order_id";
  for (const gap of [0.3, -0.3, 1e-4, -1e-7]) {
    const cardinalities = [
      { relations: ["u", "o"], rows: 250.1 },
      { relations: ["i", "o"], rows: 250.1 + gap },
      { relations: ["u", "o", "i"], rows: 1000 },
    ];
    const run = engine.optimize({ version: 1, dataset: "shop", profile: "textbook", query, cardinalities });
    const verdict = [...run.steps()].find(({ parts }) =>
      parts.some(({ text }) => /(old|earlier) plan( for these tables)? cost/.test(text)),
    );
    run.free();
    const [cost, held] = verdict.parts.filter(({ value }) => value !== undefined).slice(-2);
    assert.notEqual(cost.text, held.text);
    assert.deepEqual([cost.text, held.text], formatApart(cost.value, held.value));
  }
});
