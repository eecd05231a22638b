// What is measured, and the targets.

import { readShared, sharedPath } from "../../support/shared.mjs";
import { sameFlip, samePlan, sameUse } from "./compare/judges.mjs";
import { readCases } from "./folder.mjs";
import { gatherJob, gatherTpch } from "./gather/benchmarks.mjs";
import { gatherIndexes } from "./gather/indexes.mjs";
import { gatherSweeps } from "./gather/sweeps.mjs";
import { randomQueries } from "./random/families.mjs";

function gatherShared() {
  const folder = "workloads/postgres-plans";
  return { dump: readShared(`${folder}/dump.sql`), cases: readCases(sharedPath(folder)) };
}

async function gatherRandom(servers, seed, count) {
  const { database, schema } = await servers.application(seed);
  return { cases: await database.withPlans(randomQueries(schema, count)), dump: await database.dump() };
}

/**
 * `targets` are shares, for the judge's measures in order. A suite either names its `folders`, each
 * with a function that gathers it, or is seeded, with the seeds and count of a `full` run and of `ci`.
 */
export const SUITES = [
  {
    name: "shared",
    judge: samePlan,
    targets: [0.95, 0.9],
    needsShared: true,
    folders: { shared: gatherShared },
  },
  {
    name: "random",
    judge: samePlan,
    targets: [0.9, 0.9],
    gather: gatherRandom,
    full: { seeds: [1, 2, 3], count: 600 },
    ci: { seeds: [1], count: 300 },
  },
  {
    name: "tpch",
    judge: samePlan,
    targets: [16 / 22],
    hasTargetsByFolder: true,
    needsShared: true,
    folders: {
      tpch: (servers) => gatherTpch(servers, { isIndexed: false }),
      "tpch-indexed": (servers) => gatherTpch(servers, { isIndexed: true }),
    },
  },
  { name: "job", judge: samePlan, targets: [0.8], needsShared: true, folders: { job: gatherJob } },
  {
    name: "indexes",
    judge: sameUse,
    targets: [0.95],
    gather: gatherIndexes,
    full: { seeds: [1], count: 100 },
    ci: { seeds: [1], count: 40 },
  },
  {
    name: "sweeps",
    judge: sameFlip,
    targets: [0.9],
    gather: gatherSweeps,
    full: { seeds: [1], count: 50 },
    ci: { seeds: [1], count: 20 },
  },
];

/** `[{ name, gather, count }]`: the folders of a suite. Only a seeded one has a `count`. */
export function foldersOf(suite, options) {
  if (suite.folders) return Object.entries(suite.folders).map(([name, gather]) => ({ name, gather }));
  const usual = process.env.CI ? suite.ci : suite.full;
  const count = options.count ?? usual.count;
  return (options.seeds ?? usual.seeds).map((seed) => ({
    name: `${suite.name}-${seed}`,
    count,
    gather: (servers) => suite.gather(servers, seed, count),
  }));
}
