// Results as text, and against their targets.

import { aligned } from "./table.mjs";
import { trees } from "./trees.mjs";

const ERRORS_LISTED = 5;

/** `join` for `join-12`. TPC-H's queries have none. */
export const familyOf = (item) => item.family ?? item.name.match(/^(.*)-\d+$/)?.[1];

function count({ among = () => true, holds }, results) {
  const counted = results.filter(among);
  return { held: counted.filter(holds).length, of: counted.length };
}

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const cell = ({ held, of }) => (of ? `${held}/${of} ${percent(held / of).padStart(6)}` : "-");

export const isMiss = (judge, result) => judge.measures.some(({ holds }) => !holds(result));

/** One case in full, for `--show`. */
export function shown(result) {
  const { item, folder, error, verdict } = result;
  const heading = `── ${folder} ${item.name}: ${error ?? verdict}`;
  const sql = `${item.before} ${item.query}`.replace(/\s*\n\s*/g, " ").trim();
  return [heading, sql, ...(error ? [] : [trees(...result.trees)]), ""].join("\n");
}

function groups(results, keyOf) {
  const keys = [...new Set(results.map(keyOf))].filter(Boolean);
  keys.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  return keys.map((key) => [key, results.filter((result) => keyOf(result) === key)]);
}

/** The counts by family, by folder and in all. */
export function summary({ name, judge }, results) {
  const row = ([title, some]) => [title, ...judge.measures.map((measure) => cell(count(measure, some)))];
  const families = groups(results, ({ item }) => familyOf(item)).map(([family, some]) => [
    `  ${family}`,
    some,
  ]);
  const folders = groups(results, ({ folder }) => folder);
  const rows = [...families, ...(folders.length > 1 ? folders : []), ["all", results]].map(row);
  const header = [name, ...judge.measures.map(({ title }) => title)];
  const errors = groups(results, ({ error }) => error?.split("\n")[0]).sort(
    (a, b) => b[1].length - a[1].length,
  );
  const failed = errors
    .slice(0, ERRORS_LISTED)
    .map(([error, some]) => `Not planned, ${some.length}×: ${error}`);
  if (errors.length > ERRORS_LISTED) failed.push(`There are ${errors.length - ERRORS_LISTED} other errors.`);
  return [aligned([header, ...rows]), ...failed, ...judge.notes(results), ""].join("\n");
}

/** `[{ title, held, of, target, isMet }]`. Nothing counted meets no target. */
export function standings({ name, judge, targets, hasTargetsByFolder }, results) {
  const parts = hasTargetsByFolder ? groups(results, ({ folder }) => folder) : [[name, results]];
  return parts.flatMap(([part, some]) =>
    targets.map((target, i) => {
      const { held, of } = count(judge.measures[i], some);
      return { title: `${part}: ${judge.measures[i].title}`, held, of, target, isMet: held / of >= target };
    }),
  );
}

export function standingsTable(all) {
  const row = (it) => [it.title, cell(it), percent(it.target), it.isMet ? "met" : "MISSED"];
  return aligned([["", "measured", "target", ""], ...all.map(row)]);
}
