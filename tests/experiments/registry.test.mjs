import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { cli, output } from "../support/cli.mjs";
import { scratchFile } from "../support/scratch.mjs";

const engine = await load();
const scenario = {
  version: 1,
  schema: `CREATE TABLE a AS SELECT i AS x FROM range(10) r(i);
    CREATE TABLE b AS SELECT i % 10 AS x, i AS y FROM range(100) r(i);
    CREATE TABLE c AS SELECT i AS y FROM range(20) r(i);`,
  query: "SELECT * FROM a JOIN b USING (x) JOIN c USING (y)",
};
const file = scratchFile("registry.json", JSON.stringify(scenario));
const [x, y] = [{ parameter: "rows(a)" }, { parameter: "rows(c)" }];

/** What the experiments that need a request are asked, in JavaScript and on the command line. */
const REQUESTS = {
  sweep: [{ x, target: "truth" }, ["-x", x.parameter, "--truth"]],
  diagram: [{ x, y, size: 4 }, ["-x", x.parameter, "-y", y.parameter, "--size", "4"]],
  compare: [{ with: { ...scenario, profile: "duckdb" } }, ["--with-profile", "duckdb"]],
  race: [{ algorithms: ["dphyp", "greedy"] }, ["--algorithms", "dphyp,greedy"]],
  "why-not": [{ tree: "a JOIN b JOIN c" }, ["--tree", "a JOIN b JOIN c"]],
  robustness: [{ orders: 2 }, ["--orders", "2"]],
};

/** Times differ from run to run, and a file's query is named for the file. */
const timeless = (report) =>
  JSON.stringify(report, (key, value) => (/milliseconds|timeGain|^name$/i.test(key) ? undefined : value));

for (const { name, description } of engine.experiments()) {
  test(`${name} gives one report by name, in slices and as a command`, () => {
    const [request, options = []] = REQUESTS[name] ?? [];
    const profile = name === "why-not-index" ? "postgres" : "default";
    const run = engine.optimize({ ...scenario, profile });
    const report = run.experiment(name, request);
    const printed = (format) => output([name, file, "--profile", profile, ...options, "--format", format]);
    assert.equal(timeless(JSON.parse(printed("json"))), timeless(report));
    assert.equal(printed("csv").split("\n")[0], run.experimentCsv(name, request).split("\n")[0]);
    assert.notEqual(printed("text"), "");
    assert.ok(output(["--help"]).includes(description));

    run.startExperiment(name, request);
    do run.experimentReport();
    while (run.advanceExperiment(0).phase !== "done");
    assert.equal(timeless(run.experimentReport()), timeless(report));
    run.stop();
    assert.throws(() => run.advanceExperiment(0), /no experiment has been started/);
  });
}

test("the command line costs a proposed tree and counts the plans", () => {
  const json = (...args) => JSON.parse(output([...args, file, "--profile", "textbook", "--format", "json"]));
  // a ⋈ b has b's 100 rows, and b ⋈ c and the result have c's 20.
  const { cost, chosenCost } = json("why-not", "--tree", "a JOIN b JOIN c");
  assert.deepEqual([cost, chosenCost], [100 + 20, 20 + 20]);
  assert.equal(json("plan-space").count, 2);
  assert.equal(cli(["why-not", file]).status, 2);
});

test("an experiment's CSV is that of the report that was just made", () => {
  const run = engine.optimize(scenario);
  const [{ milliseconds }] = run.race(["dphyp"]).entries;
  const [header, row] = run.experimentCsv("race", { algorithms: ["dphyp"] }).split("\n");
  assert.equal(Number(row.split(",")[header.split(",").indexOf("ms")]), milliseconds);
  assert.match(run.experimentCsv("race", { algorithms: ["greedy"] }), /^greedy,/m);
  assert.throws(() => run.experiment("rase"), /did you mean "race"/);
});

test("a workload judges the queries that it can, or runs them, but not both", () => {
  const run = engine.optimize(scenario);
  const sqls = { joins: scenario.query, alone: "SELECT * FROM a", bad: "SELECT z FROM a" };
  const queries = Object.entries(sqls).map(([name, sql]) => ({ name, sql }));
  const judged = run.experiment("workload", { queries });
  assert.deepEqual(judged.estimators, engine.workload([run.assess("joins", {})]).estimators);
  assert.match(judged.failures.join(), /^bad: .*"z"/);
  const configurations = [{ name: "only" }];
  const rows = run
    .experiment("workload", { queries, configurations })
    .queries.map(({ trials }) => trials[0].rows);
  assert.deepEqual(rows, [20, 10, 0]);
  assert.throws(() => run.experiment("workload", { configurations, estimators: ["true"] }), /either/);
});

test("a script's query is judged on the rows that stand before it", () => {
  const query = "SELECT * FROM t, t u;";
  const script = `CREATE TABLE t AS SELECT i FROM range(3) r(i); ${query} INSERT INTO t VALUES (7); ${query}`;
  const [{ error }] = JSON.parse(output(["workload", "-c", script, "--format", "json"])).estimators;
  assert.deepEqual([error.count, error.max], [6, 1]);
});
