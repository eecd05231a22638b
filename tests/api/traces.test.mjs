// The command line and wasm take the same steps, to the last digit.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { load } from "planscope";
import { binary } from "../support/cli.mjs";
import { scratchFile } from "../support/scratch.mjs";
import { needsShared, readShared, workloadQueries } from "../support/shared.mjs";
import { shop } from "../support/shop.mjs";

/** A few JOB queries have most of all the steps. `EVERY_STEP=1` compares those to the end too. */
const MOST_STEPS = process.env.EVERY_STEP ? Number.POSITIVE_INFINITY : 10_000;

const engine = await load();

async function assertSameTrace(scenario, name) {
  const native = spawn(binary, ["trace", scratchFile("scenario.json", scenario)]);
  const run = engine.optimize(scenario);
  let index = 0;
  try {
    for await (const line of createInterface({ input: native.stdout })) {
      assert.equal(
        JSON.stringify(run.step(index)),
        JSON.stringify(JSON.parse(line)),
        `${name}, step ${index}`,
      );
      if (++index === MOST_STEPS) break;
    }
    assert.equal(index, Math.min(run.stepCount, MOST_STEPS), name);
  } finally {
    native.kill();
    run.free();
  }
}

test("under every profile", async () => {
  for (const { name } of engine.profiles()) await assertSameTrace({ ...shop(0.5), profile: name }, name);
});

test("after a comment", () => assertSameTrace({ ...shop(0), query: `-- 🙂\n${shop(0).query}` }, "comment"));

for (const [workload, database] of Object.entries({
  tpch: () => ({ dataset: "tpch" }),
  job: () => ({ dataset: "movies" }),
  tpcds: () => ({ schema: readShared("workloads/tpcds/schema.sql") }),
})) {
  test(`on every query of ${workload}`, needsShared, async () => {
    for (const { name, sql } of workloadQueries(workload))
      await assertSameTrace({ ...database(), query: sql }, name);
  });
}
