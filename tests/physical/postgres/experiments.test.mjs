// Experiments and execution under PostgreSQL's costs. The edited scenario, planned anew, is the oracle.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { near, rowsOf, using } from "../../support/runs.mjs";
import { ourPlan, scenario } from "./bookshop.mjs";

const engine = await load();

const JOIN = "FROM readers r JOIN loans l ON l.reader = r.id";
const shape = (node) => [
  node["Node Type"],
  node.Alias,
  node["Index Name"],
  node.Strategy,
  node["Workers Planned"],
  node.Plans?.map(shape),
];
const planAt = (base, parameter, value) =>
  using(engine, engine.edited(base, [{ parameter, value }]), (run) => ourPlan(run));

const SWEEPS = [
  ["SELECT * FROM loans WHERE days < 20", "setting(random_page_cost)", /index loans_days/, /^loans$|bitmap/],
  [`SELECT * ${JOIN} WHERE r.town = 3`, "selectivity(readers.town)", /nested loop/, /hash join/],
  ["SELECT id, max(note) FROM loans GROUP BY note, id + 0, id ORDER BY 2", "setting(work_mem)", /./, /./],
  [
    `SELECT * ${JOIN} WHERE l.fine > (SELECT avg(fine) FROM loans x WHERE x.days = 7) AND r.town = 3`,
    "selectivity(readers.town)",
    /nested loop/,
    /hash join/,
  ],
  ["SELECT * FROM loans WHERE fine > 9 ORDER BY note, book LIMIT 20", "rows(loans)", /Sort/, /Gather Merge/],
  ["SELECT count(*) FROM loans WHERE fine = 1", "rows(loans)", /^loans/, /Gather of 2 workers/],
];

test("at each value a sweep has the cost of the edited scenario's plan, and at each flip that plan changes", () => {
  for (const [query, parameter, first, last] of SWEEPS) {
    const base = { ...scenario(query), settings: {} };
    const { points, flips, plans } = using(engine, base, (run) => run.sweep({ x: { parameter }, steps: 9 }));
    for (const { value, costs, best } of points)
      assert.ok(
        Math.abs(costs[best] - planAt(base, parameter, value)["Total Cost"]) <= 0.005 + 1e-9 * costs[best],
      );
    for (const { value } of flips) {
      const [below, above] = [0.995, 1].map((share) => shape(planAt(base, parameter, value * share)));
      assert.notDeepEqual(below, above, `${query} at ${value}`);
    }
    assert.equal(new Set(plans.map(({ description }) => description)).size, plans.length, query);
    assert.match(plans[points[0].best].description, first);
    assert.match(plans[points.at(-1).best].description, last);
  }
});

test("every number among the planner's settings can be swept", () => {
  const base = { ...scenario(`SELECT r.town, count(*) ${JOIN} GROUP BY 1`), settings: {} };
  const numbers = engine
    .settings(base)
    .filter(({ key, value }) => !key.includes(".") && typeof value === "number");
  using(engine, base, (run) => {
    const offered = run.knobs().map(({ parameter }) => parameter);
    for (const { key } of numbers) {
      assert.ok(offered.includes(`setting(${key})`), key);
      assert.ok(run.sweep({ x: { parameter: `setting(${key})` }, steps: 5 }).points.length >= 5);
    }
  });
});

test("regret is the true cost of a nested loop that a low estimate chose, over that of the best plan", () => {
  const query = `SELECT * ${JOIN} WHERE r.town % 2 = 1 AND r.region % 2 = 1`;
  using(engine, scenario(query), (run) => {
    const { chosen, best, regret } = run.regret();
    assert.match(chosen.plan.description, /nested loop/);
    assert.match(best.plan.description, /hash join/);
    const told = {
      ...scenario(query),
      cardinalities: [{ relations: ["r"], rows: 8000 / 4, propagate: true }],
    };
    near(
      best.trueCost,
      using(engine, told, (run) => run.explain().cost),
      { tolerance: 0.01 },
    );
    assert.ok(regret > 2);
  });
});

test("every experiment can be made", () => {
  const base = scenario(
    `SELECT r.town, count(*) ${JOIN} JOIN books b ON b.id = l.book WHERE b.shelf = 1 GROUP BY 1`,
  );
  const x = { parameter: "setting(random_page_cost)" };
  const requests = {
    sweep: { x },
    diagram: { x, y: { parameter: "selectivity(books.shelf)" }, size: 6 },
    compare: { with: { ...base, settings: { enable_hashjoin: false } } },
    "why-not": { tree: "r JOIN l JOIN b" },
    workload: { queries: [{ name: "q", sql: base.query }] },
    robustness: { orders: 2 },
  };
  using(engine, base, (run) => {
    for (const { name } of engine.experiments()) {
      run.experiment(name, requests[name]);
      assert.ok(run.experimentCsv(name, requests[name]).split("\n").length > 2, name);
    }
    const { sides } = run.experiment("compare", requests.compare);
    assert.ok(sides.every(({ different, plan }) => different.length > 0 && plan.cost));
  });
});

test("its plans give the rows of the default profile's, also after each pass, and its sets can be counted", () => {
  for (const { name, sql } of engine.datasetQueries("tpch")) {
    const [usual, own] = ["default", "postgres"].map((profile) => ({ dataset: "tpch", query: sql, profile }));
    assert.deepEqual(rowsOf(engine, own), rowsOf(engine, usual), name);
    assert.ok(
      using(engine, own, (run) => run.trueCounts().length > 0),
      name,
    );
  }
  const query = "SELECT id FROM books b WHERE shelf > (SELECT count(*) FROM loans l WHERE l.book = b.id)";
  using(engine, scenario(query), (run) => {
    assert.ok(run.experiment("pass-work").every(({ sameRows, rows }) => sameRows && rows === 9 * 25));
    const { best } = run.regret();
    assert.equal(best.root.truth, 9 * 25);
  });
});

test("a subplan may give the value that another looks for", () => {
  // Shelves run from 0 to 39, and 25 books stand on each.
  const query = `SELECT count(*) FROM books b
    WHERE (SELECT max(x.shelf) FROM books x WHERE x.id = b.id) NOT IN (SELECT id FROM books WHERE id <= 30)`;
  assert.deepEqual(rowsOf(engine, scenario(query)), [[10 * 25]]);
  assert.match(
    using(engine, scenario(query), (run) => run.exportAs("explain-text")),
    /books x/,
  );
});

test("stated ends and a stated correlation stand in for the statistics that ANALYZE would find", () => {
  const rowsWith = (correlations) => {
    const columns = { x: { distinct: 1e6, min: 0, max: 1000 }, y: { distinct: 10 } };
    const stated = {
      ...scenario("SELECT * FROM t WHERE x > 800 AND y = 1"),
      schema: "CREATE TABLE t (x FLOAT, y INT)",
      statistics: { t: { rows: 1e6, columns, correlations } },
    };
    return using(engine, stated, ourPlan)["Plan Rows"];
  };
  near(rowsWith([]), 1e6 * 0.2 * 0.1, { tolerance: 0.001 });
  near(rowsWith([{ columns: ["x", "y"], strength: 1 }]), 1e6 * 0.1, { tolerance: 0.001 });
});
