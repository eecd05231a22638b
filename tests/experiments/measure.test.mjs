import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { output } from "../support/cli.mjs";
import { using } from "../support/runs.mjs";

const engine = await load();
const schema = `CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t SELECT i, -i FROM range(1000) r(i);
  CREATE INDEX ON t (n);`;
const study = (scenario, request) => using(engine, { version: 1, ...scenario }, (run) => run.study(request));

test("a workload reports each query's work, their geometric mean, failures, and results that differ", () => {
  const sqls = [
    "SELECT * FROM t WHERE id < 10",
    "SELECT sum(n / 3.0) FROM t WHERE n > -40",
    "SELECT 1 / id FROM t",
  ];
  const configurations = [{ name: "scan" }, { name: "index", settings: { "cost.model": "hash" } }];
  const run = (list) => {
    const queries = list.map((sql) => ({ name: sql, sql }));
    return study({ schema, query: "SELECT 1" }, { kind: "workload", queries, configurations, repeats: 2 });
  };
  const { queries, means, compared } = run(sqls);
  assert.deepEqual(
    queries[0].trials.map(({ work }) => work),
    [1000, 10],
  );
  assert.match(queries[2].trials[0].stopped, /division by zero/);
  assert.ok(queries.every(({ equal }) => equal));
  assert.equal(compared, 2);
  assert.ok(Math.abs(means[1].work - Math.sqrt(10 * queries[1].trials[1].work)) < 1e-9);
  // The index reads these rows in the opposite order, so the LIMIT keeps others.
  const limited = ["id", "id / 2.0"].map((column) => `SELECT ${column} FROM t WHERE n > -20 LIMIT 3`);
  assert.deepEqual(
    run(limited).queries.map(({ equal }) => equal),
    [false, false],
  );
});

test("every technique gives the same rows, and transfer narrows the spread of random orders", () => {
  const scenario = {
    dataset: "movies",
    query: engine.datasetQueries("movies")[3].sql,
    settings: { "dataset.scale": 0.1 },
  };
  const techniques = study(scenario, { kind: "techniques" });
  assert.ok(techniques.compared === 1 && techniques.queries[0].equal);
  const { queries, robustness } = study(scenario, { kind: "robustness", orders: 12 });
  const [without, withTransfer] = robustness.series;
  assert.ok(queries[0].equal);
  assert.equal(without.orders.length, 12);
  assert.ok(withTransfer.spread < without.spread, `${withTransfer.spread} against ${without.spread}`);
});

test("a technique's work does not depend on the technique that the scenario uses", () => {
  const scenario = { dataset: "movies", query: engine.datasetQueries("movies")[3].sql };
  const measured = (settings) =>
    study({ ...scenario, settings: { ...settings, "dataset.scale": 0.05 } }, { kind: "techniques" });
  const work = ({ queries }) => queries[0].trials.map((trial) => trial.work);
  const plain = measured({});
  for (const { name, settings } of plain.means) assert.deepEqual(work(measured(settings)), work(plain), name);
});

test("the command line measures two configurations", () => {
  const script = `${schema} SELECT * FROM t WHERE id = 5;`;
  const report = JSON.parse(
    output(["measure", "-c", script, "--after", "cost.model=hash", "--format", "json"]),
  );
  assert.deepEqual(
    report.queries[0].trials.map(({ work }) => work),
    [1000, 1],
  );
});
