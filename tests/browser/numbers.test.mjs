// The page's main thread has no wasm, so it has its own copy of the rule by which captions write numbers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { importWeb } from "../../scripts/import-web.mjs";
import { Random } from "../support/random.mjs";

const engine = await load();
const { formatNumber, parseNumber } = await importWeb("ui/format.ts");

/** The numbers in the captions of a join of two tables that is stated to have so many rows. */
function captioned(rows) {
  const query = "SELECT * FROM users, orders WHERE users.id = orders.user_id";
  const cardinalities = [{ relations: ["users", "orders"], rows }];
  const run = engine.optimize({ version: 1, dataset: "shop", profile: "textbook", query, cardinalities });
  const parts = [...run.steps()].flatMap(({ parts }) => parts);
  run.free();
  return parts.filter(({ value }) => value === rows);
}

test("a number reads on the page as it does in a caption, and can be typed back", () => {
  const random = new Random(16);
  // The edges of each style, and ties, both true and only in decimal.
  const numbers = [
    0,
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
    numbers.push(Number(`${digits}e${random.integer(-14, 12)}`));
  }
  for (const number of numbers) {
    const parts = captioned(number);
    assert.ok(parts.length > 0, `no caption holds ${number}`);
    for (const { text } of parts) assert.equal(formatNumber(number), text, `for ${number}`);
    assert.ok(Math.abs(parseNumber(formatNumber(number)) - number) <= 0.005 * number);
  }
});
