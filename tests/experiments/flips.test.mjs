// What experiments say the plan would be, against the plan that the edited scenario really gets.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { explained, near, using } from "../support/runs.mjs";
import { costs, shop } from "../support/shop.mjs";

const engine = await load();

const RHO = "correlation(users.city, users.age)";
const text = (parts) => parts.map((part) => part.text).join("");

function example(dataset, name, more) {
  const { sql } = engine.datasetQueries(dataset).find((query) => query.name === name);
  return { version: 1, dataset, query: sql, ...more };
}

/** The joins and groupings of the plan that runs, whichever side builds. */
function outline({ op, alias, children }) {
  const inputs = children.map(outline).toSorted().join();
  if (children.length === 0) return alias;
  return children.length > 1 || op === "Aggregate" ? `(${inputs})` : inputs;
}

const livePlan = (scenario, ...edits) => outline(explained(engine, engine.edited(scenario, edits)).plan);

/** Things that go by one name in one list go by one name in the other. */
function assertSameGroups(ours, live, what) {
  const firsts = (names) => names.map((name) => names.indexOf(name));
  assert.deepEqual(firsts(ours), firsts(live), what);
}

const GROUPING = ["q3", "q5", "q10", "q13", "q18"].map((name) => [name, example("tpch", name)]);

test("a sweep flips just where the live plan does, early groupings included", () => {
  let groupingFlips = 0;
  for (const [name, scenario] of [...GROUPING, ["m1", example("movies", "m1")]]) {
    for (const parameter of engine.likelyNumbers(scenario).slice(0, 3)) {
      const { plans, points, flips } = using(engine, scenario, (run) =>
        run.sweep({ x: { parameter }, steps: 9 }),
      );
      const at = (value) => livePlan(scenario, { parameter, value });
      const what = `${name}: ${parameter}`;
      assertSameGroups(
        points.map(({ best }) => best),
        points.map(({ value }) => at(value)),
        what,
      );
      for (const { value, rounded, from, to } of flips) {
        assert.notEqual(at(value * (1 - 1e-4)), at(value), what);
        assert.ok(rounded >= value * (1 - 1e-5) && rounded < value * 1.011, what);
        if (plans[from].description.includes("γ") !== plans[to].description.includes("γ")) groupingFlips++;
      }
    }
  }
  assert.ok(groupingFlips >= 2);
});

test("a diagram's cells and sensitivity's limits are the live plan's, when it groups early", () => {
  const scenario = example("tpch", "q10");
  const [x, y] = ["selectivity(orders.o_orderdate)", "rows(customer)"];
  const run = engine.optimize(scenario);
  const { xs, ys, cells } = run.diagram({ x: { parameter: x }, y: { parameter: y }, size: 6 });
  const live = ys.flatMap((up) =>
    xs.map((across) => livePlan(scenario, { parameter: x, value: across }, { parameter: y, value: up })),
  );
  assert.ok(new Set(live).size > 2);
  assertSameGroups(cells, live);

  const limits = run
    .sensitivity()
    .margins.flatMap(({ knob, below, above }) =>
      [below, above].flatMap((tipping) => (tipping ? { knob, tipping } : [])),
    );
  assert.ok(limits.length > 3);
  for (const { knob, tipping } of limits) {
    const at = (value) => livePlan(scenario, { parameter: knob.parameter, value });
    assert.equal(at(tipping.value + 0.02 * (knob.value - tipping.value)), at(knob.value), knob.parameter);
    assert.notEqual(at(tipping.rounded), at(knob.value), knob.parameter);
  }
  assert.match(run.regret([]).remark, /groups orders and lineitem early/);
});

test("where a plan groups early, every view gives one cost for it, and says what that counts", () => {
  const [x, y] = ["selectivity(orders.o_orderdate)", "rows(customer)"];
  const at = (value) => engine.edited(example("tpch", "q10"), [{ parameter: x, value }]);
  const [low, high] = [0.001, 0.04];
  const run = engine.optimize(at(high));
  const range = { parameter: x, from: low, to: high };
  const sweep = run.sweep({ x: range });
  const diagram = run.diagram({ x: range, y: { parameter: y, from: 15_000, to: 20_000 }, size: 2 });
  assert.ok(sweep.countsGroupings && diagram.countsGroupings);
  // The plan at the low end leaves its grouping on top.
  for (const [cell, { costs, chosen }] of [sweep.points[0], sweep.points.at(-1)].entries())
    near(diagram.costs[cell], costs[chosen]);

  const { sides, caption } = run.twoPlans({ parameter: x });
  const { cost } = sides.find(({ isChosen }) => isChosen);
  near(cost, diagram.costs[1]);
  assert.match(text(caption), /Counting joins and groupings/);
  const { result } = run.outline().stages.find(({ id }) => id === "search");
  const whole = `With its groupings, the plan that runs costs ${Math.round(cost).toLocaleString("en-US")}.`;
  assert.ok(run.step(result).caption.endsWith(`That counts only joins. ${whole}`));
  run.free();
});

test("plans that differ only in a method have different names", () => {
  const scenario = {
    ...shop(),
    schema: `${shop().schema} CREATE INDEX orders_user ON orders (user_id);`,
    query: "SELECT * FROM users, orders WHERE users.id = user_id AND city = 1",
    profile: "system-r",
  };
  const { plans, flips } = engine.optimize(scenario).sweep({ x: { parameter: "selectivity(users.city)" } });
  assert.ok(flips.length > 0);
  assert.equal(new Set(plans.map(({ label }) => label)).size, plans.length);
  for (const { label } of plans) assert.doesNotMatch(label, /^plan \d/);
});

test("two plans keep their sides across the flip, and the sentence has the joins' rows", () => {
  const { plans, stretches, x } = engine.optimize(shop()).sweep({ x: { parameter: RHO } });
  const rivals = { plans, stretches, log: x.log };
  for (const [strength, users, winner] of [
    [0.2, 14, "users"],
    [1, 50, "items"],
  ]) {
    const { sides, caption } = engine.optimize(shop(strength)).twoPlans({ parameter: RHO, rivals });
    assert.deepEqual(
      sides.map(({ title, isChosen }) => [title, isChosen]),
      ["users", "items"].map((table) => [`Start with ${table}`, table === winner]),
    );
    near(sides[0].cost, costs(strength).usersFirst);
    near(sides[1].cost, costs(strength).itemsFirst);
    assert.match(
      text(caption),
      new RegExp(`expects ${users} rows.* ${8 * users} rows.* 200 rows.*with ${winner}\\.$`),
    );
  }
});

test("the chosen one of two plans costs what the live plan does, for every number", () => {
  for (const scenario of [shop(0.5), { ...shop(0.5), profile: "system-r" }, example("movies", "m1")]) {
    const run = engine.optimize(scenario);
    for (const { parameter } of run.knobs()) {
      const { sides } = run.twoPlans({ parameter });
      near(sides.find(({ isChosen }) => isChosen).cost, run.explain().cost, { what: parameter });
    }
  }
});

test("a sweep says when the estimator ignores its number, and takes no tie for a flip", () => {
  const sweep = (scenario, parameter) => engine.optimize(scenario).sweep({ x: { parameter } });
  assert.match(sweep({ ...shop(), profile: "duckdb" }, RHO).ignored.reason, /duckdb estimator ignores/);
  assert.equal(sweep(shop(), RHO).ignored, null);

  // Every order of the three copies of `orders` costs the same.
  const query = `SELECT * FROM users, orders a, orders b, orders c
    WHERE users.id = a.user_id AND users.id = b.user_id AND users.id = c.user_id AND city = 1 AND age = 2`;
  assert.deepEqual(sweep({ ...shop(), query }, RHO).flips, []);
});

test("where the optimizer is not told, the rival is the best plan under the truth", () => {
  const run = engine.optimize(engine.edited(shop(), [{ parameter: RHO, value: 1, target: "truth" }]));
  const [chosen, rival] = run.twoPlans({ parameter: RHO, target: "truth" }).sides;
  assert.ok(chosen.isChosen);
  near(rival.ratio, costs(1).itemsFirst / costs(1).usersFirst);
});
