// Conditions on one column, with constants from its data. `name` is the column as the query spells it.

import { isNumber, isOrdered } from "./columns.mjs";

const quoted = (text) => `'${text.replaceAll("'", "''")}'`;
const literal = (column, text) =>
  isNumber(column) || ["id", "key"].includes(column.kind) ? text : quoted(text);

/** Mostly a value as often as it occurs, but sometimes any value, so that rare ones are asked for. */
function anyValue(random, { sample }) {
  return random.pick(random.chance(0.6) ? sample : [...new Set(sample)]);
}

export function equality(random, name, column) {
  if (column.kind === "flag") return random.pick([`${name}`, `NOT ${name}`, `${name} = true`]);
  return `${name} = ${literal(column, anyValue(random, column))}`;
}

export function lowered(random, name, column) {
  return `lower(${name}) = ${quoted(anyValue(random, column).toLowerCase())}`;
}

function list(random, name, column, operator = "IN") {
  const values = random.list(2, random.pick([3, 3, 12]), () => literal(column, anyValue(random, column)));
  return `${name} ${operator} (${values.join(", ")})`;
}

/** Keeps from a thousandth to most of the rows, evenly on a log scale, since plans flip all along it. */
export function range(random, name, column) {
  const last = column.sample.length - 1;
  const width = Math.min(last, Math.ceil(last * 0.7 * 0.001 ** random.fraction()));
  const start = random.integer(0, last - width);
  const at = (place) => literal(column, column.sample[place]);
  return random.weighted([
    [3, () => `${name} BETWEEN ${at(start)} AND ${at(start + width)}`],
    [1, () => `${name} >= ${at(start)} AND ${name} < ${at(start + width)}`],
    [2, () => `${name} ${random.pick(["<", "<="])} ${at(width)}`],
    [2, () => `${name} ${random.pick([">", ">="])} ${at(last - width)}`],
  ]);
}

export function like(random, name, column) {
  const value = anyValue(random, column);
  const prefix = value.slice(0, random.integer(2, 14));
  return random.weighted([
    [6, () => `${name} LIKE ${quoted(`${prefix}%`)}`],
    [2, () => `${name} LIKE ${quoted(`%${value.slice(2, random.integer(5, 9))}%`)}`],
    [1, () => `${name} LIKE ${quoted(`%${value.slice(-4)}`)}`],
    [1, () => `${name} NOT LIKE ${quoted(`${prefix}%`)}`],
    [1, () => `${name} ILIKE ${quoted(`${prefix.toLowerCase()}%`)}`],
  ]);
}

/** What an application would ask of a column of this kind. */
export function condition(random, name, column) {
  const isCategory = column.kind === "category";
  return random.weighted([
    [["time", "amount"].includes(column.kind) ? 0.2 : 4, () => equality(random, name, column)],
    [!["time", "amount", "flag"].includes(column.kind) && 1.5, () => list(random, name, column)],
    [isOrdered(column) && 5, () => range(random, name, column)],
    [isCategory && 0.4, () => `${name} <> ${literal(column, anyValue(random, column))}`],
    [isCategory && 0.2, () => list(random, name, column, "NOT IN")],
  ]);
}
