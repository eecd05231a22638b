// The plan-quality gate: the work of each built-in query, on fixed data, against a baseline.
// After a change that is meant to alter plans, run this with UPDATE_BASELINE=1 and review the diff.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "planscope";
import { using } from "../support/runs.mjs";

const BASELINE = new URL("plan-quality.json", import.meta.url);
const SCALES = { tpch: 0.02, movies: 0.25 };
const CONFIGURATIONS = {
  default: {},
  transfer: { "transfer.mode": "largest-root" },
  indexes: { "cost.model": "hash", "cost.indexes": "foreign" },
};
const GROWTH = 1.5;

test("no query's work has grown by half", async () => {
  const engine = await load();
  const work = {};
  for (const [dataset, scale] of Object.entries(SCALES)) {
    for (const { name, sql } of engine.datasetQueries(dataset, scale)) {
      for (const [configuration, settings] of Object.entries(CONFIGURATIONS)) {
        const scenario = {
          version: 1,
          dataset,
          query: sql,
          settings: { "dataset.scale": scale, ...settings },
        };
        work[`${dataset} ${name} ${configuration}`] = using(engine, scenario, (run) => run.analyze().work);
      }
    }
  }
  if (process.env.UPDATE_BASELINE) writeFileSync(BASELINE, `${JSON.stringify(work, null, 2)}\n`);

  const baseline = JSON.parse(readFileSync(BASELINE, "utf8"));
  assert.deepEqual(Object.keys(work), Object.keys(baseline), "the baseline is of other queries");
  const grown = Object.keys(work).filter((key) => work[key] >= GROWTH * Math.max(1, baseline[key]));
  assert.deepEqual(
    grown.map((key) => `${key}: from ${baseline[key]} to ${work[key]}`),
    [],
  );
});
