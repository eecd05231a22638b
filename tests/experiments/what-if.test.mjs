// Experiments on three tables, against closed forms and against planning each scenario afresh.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { cli, output } from "../support/cli.mjs";
import { near } from "../support/runs.mjs";
import { scratchFile } from "../support/scratch.mjs";
import { costs, shop } from "../support/shop.mjs";

const engine = await load();

const RHO = "correlation(users.city, users.age)";
/** Where 8 orders for each of the 5 + 45ρ users equal the 200 items. */
const FLIP = 4 / 9;
const misled = () => engine.edited(shop(0), [{ parameter: RHO, value: 1, target: "truth" }]);

test("a sweep follows both plans' costs and finds the flip", () => {
  const { plans, points, flips } = engine.optimize(shop(0)).sweep({ x: { parameter: RHO }, steps: 5 });
  assert.deepEqual(
    plans.map(({ label }) => label),
    ["users ⋈ orders first", "orders ⋈ items first"],
  );
  assert.equal(flips.length, 1);
  near(flips[0].value, FLIP, { tolerance: 1e-6 });
  for (const point of points) {
    near(point.costs[0], costs(point.value).usersFirst);
    near(point.costs[1], costs(point.value).itemsFirst);
  }
});

test("an optimizer that does not know keeps its plan, and pays", () => {
  const { usersFirst, itemsFirst } = costs(1);
  const { points } = engine.optimize(shop(0)).sweep({ x: { parameter: RHO }, target: "truth" });
  assert.ok(points.every(({ chosen }) => chosen === 0));
  near(points.at(-1).regret, usersFirst / itemsFirst);

  const { regret, estimation, search, correction } = engine.optimize(misled()).regret();
  near(regret, usersFirst / itemsFirst);
  assert.deepEqual([estimation, search], [regret, 1]);
  assert.deepEqual(
    [correction.parameter, correction.truth, correction.regret],
    ["cardinality(users)", 50, 1],
  );
});

test("regret blames the search when the beliefs are right", () => {
  const { usersFirst, itemsFirst } = costs(1);
  const judged = engine.optimize({ ...shop(1), settings: { "search.algorithm": "written" } }).regret();
  near(judged.search, usersFirst / itemsFirst);
  assert.equal(judged.estimation, 1);
});

test("on data, the truth is counted", () => {
  const run = engine.optimize({
    schema: `CREATE TABLE a AS SELECT i % 10 AS k FROM range(100) r(i); CREATE TABLE b AS SELECT i AS k FROM range(5) r(i);`,
    statistics: { a: { rows: 1e6 } },
    query: "SELECT * FROM a, b WHERE a.k = b.k",
  });
  assert.equal(run.regret().chosen.trueCost, 50);
});

test("each cell of a diagram is what its scenario plans", () => {
  for (const [x, y] of [
    [RHO, "selectivity(items.sku)"],
    ["rows(items)", "skew(orders.user_id)"],
    ["cardinality(users, orders)", "distinct(items.sku)"],
  ]) {
    const scenario = { ...shop(0.2), profile: "default" };
    const pictures = [];
    const request = { x: { parameter: x }, y: { parameter: y }, size: 13 };
    const diagram = engine.optimize(scenario).diagram(request, ({ done }) => pictures.push(done));
    assert.ok(pictures[0] < 0.5 && diagram.done === 1 && diagram.plans.length === 2, x);
    for (let cell = 0; cell < 169; cell += 7) {
      const edits = [
        { parameter: x, value: diagram.xs[cell % 13] },
        { parameter: y, value: diagram.ys[Math.floor(cell / 13)] },
      ];
      near(diagram.costs[cell], engine.optimize(engine.edited(scenario, edits)).explain().cost);
    }
  }
});

test("sensitivity finds how far each statistic can move", () => {
  const { margins } = engine.optimize(shop(0)).sensitivity();
  const margin = (parameter) => margins.find(({ knob }) => knob.parameter === parameter);
  near(margin(RHO).above.value, FLIP, { tolerance: 1e-3 });
  near(margin("rows(items)").below.value, 8000, { tolerance: 1e-3 });
  assert.equal(margin("rows(items)").above, null);
  assert.equal(margins.at(-1).above ?? margins.at(-1).below, null);
});

test("two scenarios part where the memo decides differently", () => {
  const { parting, sides } = engine.compare(shop(0), shop(1));
  assert.equal(engine.optimize(shop(0)).step(parting[0].step).kind, "memo");
  assert.ok(sides.every(({ different }) => different.length === 2));
  assert.equal(engine.compare(shop(0), shop(0.01)).parting, null);
});

test("a workload pools errors by number of joins", () => {
  const assessment = engine
    .optimize(misled())
    .assess("q", { estimators: ["textbook", "true"], algorithms: ["dphyp"] });
  const [believed, counted] = engine.workload([assessment]).estimators;
  assert.deepEqual(
    believed.byJoins.map(({ joins, error }) => [joins, error.count, Math.round(error.max)]),
    [
      [0, 3, 10],
      [1, 2, 10],
      [2, 1, 10],
    ],
  );
  near(believed.regret[0].max, costs(1).usersFirst / costs(1).itemsFirst);
  assert.deepEqual([counted.error.max, counted.regret[0].max], [1, 1]);
});

test("edits are listed, say when they are ignored, and can be taken back", () => {
  const baseline = shop(0);
  const edits = [
    { parameter: "rows(users)", value: 5000 },
    { parameter: "nulls(users.city)", value: 0.5 },
  ];
  let scenario = engine.edited(baseline, edits);
  assert.equal(engine.optimize(scenario).knob("distinct(users.id)").value, 5000);
  const changes = () => engine.optimize(scenario).changes(baseline);
  const ignored = (parameter) => changes().find((change) => change.parameter === parameter).ignored;
  assert.equal(ignored("rows(users)"), null);
  assert.match(ignored("nulls(users.city)"), /textbook estimator ignores/);
  for (const { parameter } of edits)
    scenario = engine.optimize(scenario).restored(parameter, "belief", baseline);
  assert.deepEqual(changes(), []);
  assert.throws(
    () => engine.edited(baseline, [{ parameter: "distinct(users.city)", value: 2000 }]),
    /cannot fit/,
  );
});

test("a dragged bar holds the rows that it was given", () => {
  const statistics = { t: { rows: 1000, columns: { x: { min: 0, max: 100 } } } };
  const scenario = { schema: "CREATE TABLE t (x DOUBLE)", statistics, query: "SELECT * FROM t WHERE x < 5" };
  const run = engine.optimize(engine.edited(scenario, [{ parameter: "bar(t.x, 0)", value: 0.6 }]));
  near(run.explain().plan.rows, 600);
  assert.match(JSON.stringify(run.why(run.planAt(run.stepCount - 1).root.id)), /"from":0,"to":0.05/);
});

test("the command line prints experiments as CSV and JSON, and refuses a bad number", () => {
  const file = scratchFile("what-if.json", JSON.stringify(misled()));
  const json = (...args) => JSON.parse(output([...args, file, "--format", "json"]));
  near(json("sweep", "-x", RHO).flips[0].value, FLIP, { tolerance: 1e-6 });
  near(json("why", "--of", "users,orders").value, 40);
  assert.ok(json("regret").regret > 1);
  assert.equal(json("compare", "--with-set", "search.algorithm=greedy").settings.length, 1);
  assert.equal(json("workload").queries.length, 1);
  const csv = output([
    "diagram",
    file,
    "-x",
    RHO,
    "-y",
    "rows(items)=1e3..1e6",
    "--size",
    "3",
    "--format",
    "csv",
  ]);
  assert.equal(csv.trim().split("\n").length, 1 + 9);
  assert.match(cli(["sweep", file, "-x", "rows(usres)"]).stderr, /did you mean "users"/);
  assert.match(cli(["sweep", file, "-x", `${RHO}=0..2`]).stderr, /can only be from −1 to 1/);
});

test("a join key with no statistics shows the distinct values that its estimate used", () => {
  const run = engine.optimize({
    schema: "CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE b (a INT)",
    statistics: { a: { rows: 400 }, b: { rows: 9000 } },
    query: "SELECT * FROM a JOIN b ON a.id = b.a",
  });
  const { value, stated } = run.knob("distinct(b.a)");
  assert.deepEqual([value, stated], [400, false]);
  assert.equal(run.whyAt(run.stepCount - 1).reason.value, (400 * 9000) / value);
});

test("under every profile, stating a filter's selectivity as it is shown changes no estimate", () => {
  const query = `SELECT * FROM orders WHERE o_orderdate >= DATE '1993-10-01' AND o_orderdate < DATE '1993-10-08'
    AND o_custkey = 7 AND o_comment LIKE '%a%b%'`;
  for (const profile of ["duckdb", "postgres", "textbook"]) {
    const scenario = { dataset: "tpch", profile, settings: { "dataset.scale": 0.01 }, query };
    const run = engine.optimize(scenario);
    for (const column of ["o_orderdate", "o_custkey", "o_comment"]) {
      const { value } = run.knob(`selectivity(orders.${column})`);
      const filters = [{ columns: [column], selectivity: value }];
      const stated = engine.optimize({ ...scenario, statistics: { orders: { filters } } });
      const [before, after] = [run, stated].map((each) => each.explain().plan.rows);
      assert.ok(Math.abs(after - before) <= 1, `${profile}, ${column}: ${before} became ${after}`);
    }
  }
});
