// Queries of the kinds that production optimizers once got wrong.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { output } from "../support/cli.mjs";
import { needsShared, readShared, sharedPath } from "../support/shared.mjs";

const FOLDER = "workloads/wrong-rewrites";
const sortedRows = (csv) => csv.trim().split(/\r?\n/).slice(1).sort();

test("each script gives its expected rows, under every profile and with no passes", needsShared, () => {
  const scripts = readdirSync(sharedPath(FOLDER)).filter((file) => file.endsWith(".sql"));
  const profiles = ["default", "textbook", "duckdb", "postgres"].map((name) => ["--profile", name]);
  const variants = [...profiles, ["--set", "passes.disabled=all"], ["--set", "transfer.mode=largest-root"]];
  assert.ok(scripts.length > 0);
  for (const script of scripts) {
    const expected = sortedRows(readShared(`${FOLDER}/${script.replace(".sql", ".expected.csv")}`));
    for (const options of variants) {
      const csv = output(["run", sharedPath(`${FOLDER}/${script}`), "--format", "csv", ...options]);
      assert.deepEqual(sortedRows(csv), expected, `${script} ${options.join(" ")}`);
    }
  }
});

test("an OR does not hide the join key that all of its branches share", needsShared, () => {
  const plan = output(["explain", sharedPath(`${FOLDER}/20-or-hides-join-key.sql`)]);
  assert.match(plan, /HashJoin/);
  assert.doesNotMatch(plan, /cross|nested/i);
});
