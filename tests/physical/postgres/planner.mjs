// What is asked of the `planscope` command.

import { join } from "node:path";
import { binary } from "../../support/cli.mjs";
import { execute } from "./execute.mjs";

const TIMEOUT_MS = 60_000;

/** Our plan for a query, from nothing but the dump in a gathered folder. */
export async function ourPlan(folder, { before, query }) {
  const input = [join(folder, "dump.sql"), "-c", `${before} ${query}`.trim()];
  const form = ["--profile", "postgres", "--as", "explain-json"];
  const printed = await execute(binary, ["export", ...input, ...form], { timeout: TIMEOUT_MS });
  const plan = JSON.parse(printed)[0]?.Plan;
  if (!plan) throw new Error(`Not the JSON of an EXPLAIN: ${printed.slice(0, 80)}`);
  return plan;
}

/** The result of a query on a built-in dataset, as CSV that COPY reads. */
export async function datasetCsv(dataset, scale, query) {
  const source = ["--dataset", dataset, "--set", `dataset.scale=${scale}`];
  const csv = await execute(binary, ["run", ...source, "-c", query, "--format", "csv"]);
  // Takes off the byte order mark, and the apostrophe before text that a spreadsheet would run.
  return csv.replace(/^\uFEFF/, "").replace(/(^|,)("?)'(?='*\s*[=+\-@])/gm, "$1$2");
}
