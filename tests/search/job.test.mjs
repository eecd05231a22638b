// The Join Order Benchmark against optimal.csv, which two other programs computed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { explained, operatorNames } from "../support/runs.mjs";
import { needsShared, readShared, sharedTable, workloadQueries } from "../support/shared.mjs";

const planscope = await load();

function trueCardinalities(query) {
  const words = readShared(`workloads/job/true-cardinalities/job_${query}.csv`).trim().split(/\s+/);
  const [relations, edges, subsets] = words.splice(0, 3).map(Number);
  const aliases = words.splice(0, relations);
  const numbers = words.slice(2 * edges).map(Number);
  return Array.from({ length: subsets }, (_, index) => ({
    relations: aliases.filter((_, bit) => (numbers[2 * index] >> bit) & 1),
    rows: numbers[2 * index + 1],
  }));
}

for (const profile of ["textbook", "default"]) {
  test(`every JOB query plans exactly under ${profile}, with no cross product`, needsShared, () => {
    const schema = readShared("workloads/job/schema.sql");
    const queries = workloadQueries("job");
    assert.equal(queries.length, 113);
    for (const { name, sql } of queries) {
      const { search, plan } = explained(planscope, { schema, query: sql, profile });
      assert.ok(search.exact, name);
      assert.deepEqual(
        operatorNames(plan).filter((op) => /Cross|NestedLoop/.test(op)),
        [],
        name,
      );
    }
  });
}

test(
  "on true cardinalities, JOB's pairs and best, left-deep and worst costs are the known ones",
  needsShared,
  () => {
    const schema = readShared("workloads/job/schema.sql");
    const expected = new Map(sharedTable("workloads/job/optimal.csv").map((row) => [row.query, row]));
    for (const { name, sql } of workloadQueries("job")) {
      const scenario = {
        version: 1,
        schema,
        query: sql,
        profile: "textbook",
        cardinalities: trueCardinalities(name),
      };
      const run = planscope.optimize(scenario);
      const { search, cost } = run.explain();
      const found = {
        pairs: search.pairs,
        subsets: run.searchCounts().connectedSets,
        best_bushy: cost,
        best_left_deep: run.race(["left-deep"]).entries[0].cost,
        worst_bushy: run.planSpace(1).worst.cost,
      };
      run.free();
      for (const [figure, value] of Object.entries(found))
        assert.equal(value, Number(expected.get(name)[figure]), `${figure} of ${name}`);
    }
  },
);
