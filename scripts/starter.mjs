// The starter is the engine cut down to the functions that a rehearsal runs: planning the built-in queries
// and showing their steps. The site plans with it while the rest downloads. Any other function traps, and
// the page then asks the whole engine, so the rehearsal decides only how soon an answer comes.

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { importWeb } from "./import-web.mjs";

const PROFILES = ["default", "textbook"];

async function rehearse(engine) {
  engine.deferCounting();
  engine.profiles();
  const { correlationFlip, workedExample } = await importWeb("features/query/examples.ts");
  const { systemR } = await importWeb("features/search/system-r-example.ts");
  for (const scenario of [correlationFlip, workedExample, { ...systemR, profile: "textbook" }])
    explore(engine, scenario);
  for (const dataset of ["shop", "tpch", "movies"])
    for (const { sql } of engine.datasetQueries(dataset))
      for (const profile of PROFILES) explore(engine, { version: 1, dataset, query: sql, profile });
}

function explore(engine, opened) {
  const scenario = engine.expand(engine.readScenario(JSON.stringify(opened)));
  engine.settings(scenario);
  engine.catalog(scenario);
  const run = engine.optimize(scenario);
  const { stages } = run.outline();
  for (const { first, last } of stages) {
    for (const step of new Set(
      Array.from({ length: 40 }, (_, n) => Math.round(first + ((last - first) * n) / 39)),
    )) {
      for (const view of ["step", "planAt", "graphAt", "searchAt", "whyAt"]) run[view](step);
      run.memoWindow(step, 0, 20);
    }
  }
  run.beliefs();
  run.changes(scenario);
  const [knob] = run.knobs();
  if (knob && scenario.dataset === "shop") {
    run.sweep({ x: { parameter: knob.parameter }, target: "belief" });
    const edited = engine.optimize(
      engine.edited(scenario, [{ parameter: knob.parameter, value: knob.range[1], target: "belief" }]),
    );
    edited.changes(scenario);
    edited.free();
  }
  run.free();
}

/** `tool` runs `crate/tools`' `starter`. The glue lies beside `whole`. */
export async function writeStarter(whole, starter, tool) {
  const [watched, ran] = [`${starter}.watched`, `${starter}.ran`];
  tool("watch", whole, watched);
  const { initSync, Engine } = await import(pathToFileURL(join(dirname(whole), "planscope.js")));
  const flags = initSync({ module: readFileSync(watched) });
  await rehearse(new Engine());
  const raised = Object.keys(flags).filter((name) => name.startsWith("ran ") && flags[name].value);
  writeFileSync(ran, raised.map((name) => name.slice("ran ".length)).join("\n"));
  tool("cut", whole, starter, ran);
  for (const file of [watched, ran]) rmSync(file);
}
