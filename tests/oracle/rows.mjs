// Compares results across engines, which differ in how they type and print the same value.

import assert from "node:assert/strict";

const NUMBER = /^-?\d+(\.\d+)?$/;
const TOLERANCE = 1e-9;

function canonical(value) {
  if (value === null || typeof value === "number") return value;
  return typeof value !== "string" || NUMBER.test(value) ? Number(value) : value;
}

/** NULL, then numbers, then text. Whole numbers must be exact; others may differ by rounding. */
function compareValues(a, b) {
  if (typeof a !== typeof b) return typeof a < typeof b ? -1 : 1;
  if (a === b) return 0;
  const inexact = typeof a === "number" && !(Number.isInteger(a) && Number.isInteger(b));
  if (inexact && Math.abs(a - b) <= TOLERANCE * Math.max(1, Math.abs(a))) return 0;
  return a < b ? -1 : 1;
}

function compareRows(a, b) {
  for (const [index, value] of a.entries()) {
    const order = compareValues(value, b[index]);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

/** How two results differ, as bags or as lists, or `undefined` if they do not. */
export function difference(actual, expected, { ordered = false } = {}) {
  const [ours, theirs] = [actual, expected].map((rows) => rows.map((row) => row.map(canonical)));
  if (!ordered) for (const rows of [ours, theirs]) rows.sort(compareRows);
  let at = ours.findIndex((row, index) => index >= theirs.length || compareRows(row, theirs[index]) !== 0);
  if (at < 0 && ours.length === theirs.length) return undefined;
  if (at < 0) at = ours.length;
  const [got, wanted] = [ours[at], theirs[at]].map((row) => JSON.stringify(row) ?? "missing");
  return `${ours.length} rows, expected ${theirs.length}; row ${at} is ${got}, expected ${wanted}`;
}

export function assertSameRows(actual, expected, label, options) {
  const found = difference(actual, expected, options);
  if (found) assert.fail(`${label}: ${found}`);
}
