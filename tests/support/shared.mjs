// Outside workloads, read in place from ../shared. Tests that need them are skipped where the
// folder is absent, except in CI.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const sharedPath = (path) => fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url));
export const readShared = (path) => readFileSync(sharedPath(path), "utf8");
export const hasShared = existsSync(sharedPath("workloads"));

/** Options for `test`. */
export const needsShared = { skip: !hasShared && !process.env.CI && "../shared is absent" };

/** `[{ name, sql }]` for `job`, `tpch` or `tpcds`, in natural order. */
export function workloadQueries(workload) {
  return readdirSync(sharedPath(`workloads/${workload}/queries`))
    .filter((file) => file.endsWith(".sql"))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .map((file) => ({ name: file.slice(0, -4), sql: readShared(`workloads/${workload}/queries/${file}`) }));
}

/** The rows of a CSV file that has a header and no quoting, as objects. */
export function sharedTable(path) {
  const [header, ...rows] = readShared(path)
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]])));
}
