// The lessons on PostgreSQL speak for it, so each of their plans must be the one that PGlite makes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PGlite } from "@electric-sql/pglite";
import { load } from "planscope";
import { importWeb } from "../../../scripts/import-web.mjs";
import { near, using } from "../../support/runs.mjs";
import { nodesOf, ourPlan, peerPlan } from "./bookshop.mjs";

const { parseLesson } = await importWeb("features/teaching/lessons/parse.ts");
const engine = await load();

const shape = (plan) => nodesOf(plan).map((node) => [node["Node Type"], node.Alias, node["Index Name"]]);

for (const file of ["21-ignored-index.md", "22-nested-loop.md"]) {
  test(`every plan of ${file} is PostgreSQL's`, async () => {
    const { scenarios } = parseLesson(
      readFileSync(new URL(`../../../lessons/${file}`, import.meta.url), "utf8"),
    );
    const peer = await PGlite.create();
    await peer.exec(scenarios.get("base").schema);
    await peer.exec("VACUUM ANALYZE");
    for (const [name, scenario] of scenarios) {
      if (name === "base") continue;
      const settings = Object.entries(scenario.settings ?? {}).map(
        ([key, value]) => `SET LOCAL ${key} = ${value}`,
      );
      const statements = [...settings, ...scenario.query.split(";")];
      const theirs = await peerPlan(
        peer,
        statements.at(-1),
        [...statements.slice(0, -1), "ANALYZE"].join(";"),
      );
      const ours = using(engine, scenario, ourPlan);
      assert.deepEqual(shape(ours), shape(theirs), name);
      near(ours["Total Cost"], theirs["Total Cost"], { tolerance: 0.02, what: name });
    }
    await peer.close();
  });
}
