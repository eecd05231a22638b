// Every feature once, through the JavaScript API and the command line, on small, large and tenfold inputs.
// No peer has these features, so the figures only show where the time goes. Each is a first call.

import { existsSync } from "node:fs";
import { isPlanscopeError, load } from "planscope";
import { binary, cli } from "../support/cli.mjs";
import { scratchFile } from "../support/scratch.mjs";
import { hasShared, readShared, workloadQueries } from "../support/shared.mjs";
import { format, heading } from "./measure.mjs";

const engine = await load();
const builtIn = (dataset, pick, settings) => ({
  version: 1,
  dataset,
  query: engine.datasetQueries(dataset).reduce(pick).sql,
  settings,
});
const longest = (a, b) => (b.sql.length > a.sql.length ? b : a);
const q8 = (a, b) => (b.name === "q8" ? b : a);
const graph = (shape, size) => engine.expand({ version: 1, graph: engine.generateGraph(shape, size) });

const INPUTS = {
  shop: builtIn("shop", longest),
  Q8: builtIn("tpch", q8, { "dataset.scale": 0.025 }),
  "Q8 ×10": builtIn("tpch", q8, { "dataset.scale": 0.25 }),
  movies: builtIn("movies", longest),
  "chain 64": graph("chain", 64),
  "star 18": graph("star", 18),
};
if (hasShared) {
  const { sql } = workloadQueries("tpcds").reduce(longest);
  INPUTS["TPC-DS"] = { version: 1, schema: readShared("workloads/tpcds/schema.sql"), query: sql };
}

const axis = ({ parameter }) => ({ parameter });
const middle = (run) => run.stepCount >> 1;
const API = {
  "record steps": (run) => run.outline(),
  "views of a step": (run) =>
    ["step", "planAt", "graphAt", "searchAt", "whyAt", "dphypAt"].map((view) => run[view](middle(run))),
  "lattice, pairs": (run) => [run.latticeAt(middle(run), [], 12), run.pairs(middle(run), {}, 0, 30)],
  "passes, diffs": (run) => run.passes().map((_, position) => run.passDiff(position)),
  "beliefs, knobs": (run) => [run.beliefs(), run.knobs()],
  sweep: (run) => run.sweep({ x: axis(run.knobs()[0]) }),
  diagram: (run) => run.diagram({ x: axis(run.knobs()[0]), y: axis(run.knobs()[1]), size: 30 }),
  sensitivity: (run) => run.sensitivity(),
  race: (run) => run.race(),
  "plan space": (run) => run.planSpace(),
  "export SQL": (run) => run.exportAs("sql"),
};
/** These need rows. */
const DATA_API = {
  "generate, run": (run) => run.report(),
  "true counts": (run) => run.trueCounts(),
  regret: (run) => run.regret(),
  techniques: (run) => run.study({ kind: "techniques" }),
  robustness: (run) => run.study({ kind: "robustness", orders: 10 }),
};
const COMMANDS = ["explain", "passes", "why", "sensitivity"];
const DATA_COMMANDS = ["run", "count", "regret", "techniques"];

/** Milliseconds, or a dash where the feature does not apply. */
function time(work) {
  const start = performance.now();
  try {
    if (work() === false) return "–";
  } catch (error) {
    if (isPlanscopeError(error) && error.kind !== "internal") return "–";
    throw error;
  }
  return format(performance.now() - start);
}

const line = (label, cells) =>
  console.log(`  ${label.padEnd(18)}${cells.map((cell) => cell.padStart(10)).join("")}`);
const scenarios = Object.values(INPUTS);
const runs = [];

heading("Features through the JavaScript API, in ms");
line("", Object.keys(INPUTS));
line(
  "plan",
  scenarios.map((scenario) => time(() => runs.push(engine.optimize(scenario)))),
);
for (const [name, use] of Object.entries({ ...API, ...DATA_API })) {
  const applies = (index) => name in API || scenarios[index].dataset !== undefined;
  line(
    name,
    runs.map((run, index) => time(() => applies(index) && use(run))),
  );
}

if (binary && existsSync(binary)) {
  heading("Features through the command line, start-up included, in ms");
  const files = scenarios.map((scenario, index) => scratchFile(`${index}.json`, scenario));
  for (const command of [...COMMANDS, ...DATA_COMMANDS]) {
    const applies = (index) => COMMANDS.includes(command) || scenarios[index].dataset !== undefined;
    line(
      command,
      files.map((file, index) => time(() => applies(index) && cli([command, file]).status === 0)),
    );
  }
}
