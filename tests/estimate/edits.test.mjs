// Edits to a scenario: that none overwrites another, and that those which stop fitting are set aside.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { load } from "../../pkg/index.js";
import { query, schema, shop } from "../support/shop.mjs";

const strict = await load();
const editor = await load();
editor.setMisfitsAside();

const NOTHING = { version: 1 };
const belief = (parameter) => ({ parameter, target: "belief" });
const edited = (scenario, values) =>
  editor.edited(
    scenario,
    Object.entries(values).map(([parameter, value]) => ({ parameter, value })),
  );
const reasons = (run) => Object.fromEntries(run.setAside().map((each) => [each.parameter, each.problem]));

const BASELINES = {
  stated: [shop(), { rows: 1000, id: 1000, city: 20 }],
  gathered: [
    { version: 1, dataset: "shop", query: "SELECT * FROM users WHERE city = 7 AND id > 5" },
    { rows: 10_000, id: 10_000, city: 100 },
  ],
};

for (const [kind, [baseline, first]] of Object.entries(BASELINES)) {
  test(`in any order, an edit or a reset of ${kind} statistics leaves the other edits as they were`, () => {
    const NAMES = { rows: "rows(users)", id: "distinct(users.id)", city: "distinct(users.city)" };
    // Few values, so that counts are often equal.
    const value = fc.option(fc.constantFrom(5, 20, 100, 500, 1000, 10_000, 50_000), { freq: 3 });
    const actions = fc.array(fc.tuple(fc.constantFrom(...Object.keys(NAMES)), value), { minLength: 4 });
    const property = fc.property(actions, (actions) => {
      let scenario = baseline;
      const own = {};
      for (const [name, value] of actions) {
        const parameter = NAMES[name];
        if (value === null) {
          scenario = editor.restored(scenario, [belief(parameter)], baseline);
          delete own[name];
        } else if (name === "rows" || value <= (own.rows ?? first.rows)) {
          scenario = edited(scenario, { [parameter]: value });
          own[name] = value;
        } else assert.throws(() => edited(scenario, { [parameter]: value }), /cannot fit/);

        const rows = own.rows ?? first.rows;
        const expected = {
          rows,
          id: Math.min(own.id ?? rows, rows),
          city: Math.min(own.city ?? first.city, rows),
        };
        const run = strict.optimize(scenario);
        for (const [name, parameter] of Object.entries(NAMES)) {
          assert.equal(run.knob(parameter).value, expected[name], parameter);
          const listed = run.changes(baseline).find((change) => change.parameter === parameter);
          if (own[name] !== first[name]) assert.equal(listed?.value, own[name], parameter);
        }
        run.free();
      }
      assert.deepEqual(editor.restored(scenario, Object.values(NAMES).map(belief), baseline), baseline);
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });
}

test("a column's shape outlasts changes to its NULLs, its bounds, its count and its table's rows", () => {
  const [baseline] = BASELINES.gathered;
  const others = {
    "nulls(t.x)": [0.5, 1],
    "min(t.x)": [3, 60],
    "distinct(t.x)": [1, 7],
    "rows(t)": [1, 9e6],
  };
  const table = { ...baseline, schema: "CREATE TABLE t AS SELECT i % 50 AS x FROM range(1000) r(i)" };
  const start = { ...table, query: "SELECT * FROM t WHERE x = 1" };
  const change = fc.constantFrom(
    ...Object.entries(others).flatMap(([name, all]) => all.map((one) => [name, one])),
  );
  const shapes = fc.constantFrom("common(t.x, 1)", "bar(t.x, 0)", "skew(t.x)");
  const property = fc.property(shapes, fc.array(change), (shape, changes) => {
    const shaped = edited(start, { [shape]: 0.3 });
    let scenario = shaped;
    for (const [parameter, value] of changes) {
      const rows = scenario.statistics.t.rows ?? 1000;
      if (parameter !== "distinct(t.x)" || value <= rows) scenario = edited(scenario, { [parameter]: value });
    }
    for (const [parameter] of changes) scenario = editor.restored(scenario, [belief(parameter)], start);
    assert.deepEqual(scenario, shaped);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test("what names a missing table, column, index or alias is set aside, and the rest applies", () => {
  const fitting = shop(0.5);
  fitting.cardinalities = [{ relations: ["users"], rows: 7 }];
  fitting.truth = { users: { rows: 2000 } };
  const whole = structuredClone(fitting);
  whole.statistics.gone = { rows: 5 };
  whole.statistics.users.columns.zip = { distinct: 3 };
  whole.statistics.users.columns.id.nullFraction = 0.5;
  whole.statistics.users.indexes = { by_zip: { height: 2 } };
  whole.statistics.orders.filters = [{ columns: ["id", "gone.id"], selectivity: 0.1 }];
  whole.truth.users.correlations = [{ columns: ["city", "zip"], strength: 1 }];
  whole.cardinalities.push({ relations: ["users", "u2"], rows: 1 });
  whole.settings = { "search.tree": "users JOIN orders" };

  const run = editor.optimize(whole);
  assert.deepEqual(reasons(run), {
    "rows(gone)": 'The schema has no table "gone".',
    "distinct(users.zip)": 'The table users has no column "zip".',
    "nulls(users.id)": "It does not fit: users.id: it is declared NOT NULL, so its null fraction must be 0.",
    "height(users, by_zip)": 'The schema has no index "by_zip".',
    "selectivity(orders.id, gone.id)": 'The schema has no table "gone".',
    "correlation(users.city, users.zip)": 'The table users has no column "zip".',
    "cardinalityAlone(users, u2)": 'The query has no table "u2".',
    "setting(search.tree)": "It does not fit: the tree leaves out items.",
  });
  assert.equal(
    run.explainText().split("Search")[0],
    strict.optimize(fitting).explainText().split("Search")[0],
  );
  assert.deepEqual(JSON.parse(run.exportAs("scenario")), { ...fitting, settings: {} });
  assert.deepEqual(editor.restored(whole, run.setAside(), NOTHING), fitting);
  assert.throws(() => strict.optimize(whole), /unknown|NOT NULL/);

  // Other numbers can still be moved, at a slider's speed, and nothing that is set aside is lost by that.
  const moved = editor.replan(run, edited(whole, { "rows(orders)": 9000 }));
  assert.ok(moved.sharesForkWith(run));
  assert.deepEqual(reasons(moved), reasons(run));
  assert.equal(moved.knob("rows(orders)").value, 9000);
  assert.equal(moved.sweep({ x: { parameter: "rows(users)" } }).x.knob.value, 1000);
});

test("an edit applies again when the query fits again, and a workload's other queries do without it", () => {
  const forced = { ...shop(), settings: { "search.tree": "items JOIN orders JOIN users" } };
  const pair = "SELECT * FROM users u, orders WHERE u.id = user_id";
  const changed = editor.replan(editor.optimize(forced), { ...forced, query: pair });
  assert.deepEqual(reasons(changed), { "setting(search.tree)": 'The query joins no table "items".' });
  const again = editor.replan(changed, forced);
  assert.deepEqual(again.setAside(), []);
  assert.equal(again.explain().cost, strict.optimize(forced).explain().cost);
  assert.notEqual(again.explain().cost, strict.optimize(shop()).explain().cost);
  const queries = [query, pair].map((sql, at) => ({ name: `q${at}`, sql }));
  assert.deepEqual(again.experiment("workload", { queries }).failures ?? [], []);
});

test("a malformed value stays an error, and is named so that it can be removed", () => {
  for (const [parameter, bad] of Object.entries({
    "rows(users)": { statistics: { users: { rows: -1 } } },
    "cardinality(users)": { cardinalities: [{ relations: ["users"], rows: -1 }] },
    "setting(search.tree)": { settings: { "search.tree": "users JOIN (" } },
    "setting(search.seed)": { settings: { "search.seed": "many" } },
    "setting(passes.disabled)": { settings: { "passes.disabled": "nope" } },
    "setting(nope)": { settings: { nope: 1 } },
  })) {
    const scenario = { version: 1, schema, query, ...bad };
    assert.throws(() => editor.optimize(scenario), parameter);
    const malformed = editor.changes(scenario, scenario).filter(({ problem }) => problem);
    assert.deepEqual(
      malformed.map((change) => change.parameter),
      [parameter],
    );
    editor.optimize(editor.restored(scenario, malformed, NOTHING));
  }
});

test("an edit that makes no difference says what is to blame", () => {
  const statistics = { t: { rows: 1000, columns: { x: { min: 0, max: 100 } } } };
  const schema = "CREATE TABLE t (x DOUBLE, y INT); CREATE TABLE u (z INT)";
  const baseline = { version: 1, schema, statistics, query: "SELECT * FROM t WHERE x < 5" };
  const why = (values) =>
    editor
      .optimize(edited(baseline, values))
      .changes(baseline)
      .flatMap((each) => each.ignored ?? []);
  assert.deepEqual(why({ "bar(t.x, 0)": 0.6 }), []);
  assert.deepEqual(why({ "bar(t.x, 0)": 0.6, "selectivity(t.x)": 0.5 }), [
    "The stated selectivity on t.x takes its place.",
  ]);
  assert.deepEqual(why({ "bar(t.x, 0)": 0.6, "cardinality(t)": 9 }), ["A stated row count takes its place."]);
  assert.deepEqual(why({ "rows(u)": 5 }), ["This query does not read u."]);
  assert.deepEqual(why({ "distinct(t.y)": 5 }), ["This query does not filter, join or group by t.y."]);
});

test("settings are listed as edits, unless they come to what they were", () => {
  const baseline = { ...shop(), settings: { "cost.bufferPages": 12 } };
  const listed = (settings) =>
    editor.changes({ ...baseline, settings }, baseline).map(({ label, was, value }) => [label, was, value]);
  assert.deepEqual(listed({ "cost.bufferPages": 30 }), [["cost.bufferPages", 12, 30]]);
  assert.deepEqual(listed({}), [["cost.bufferPages", 12, null]]);
  assert.deepEqual(listed({ "cost.bufferPages": "12", "cost.descendIndex": true }), []);
});

test("a scenario's own table takes the place of the dataset's, with none of its rows, statistics or keys", () => {
  const schema = "CREATE TABLE orders (id INT, note TEXT); INSERT INTO orders VALUES (1, 'mine')";
  const scenario = { version: 1, dataset: "shop", schema, query: "SELECT * FROM orders" };
  const run = strict.optimize(scenario);
  assert.equal(run.explain().plan.rows, 1);
  assert.deepEqual(
    strict
      .datasetTables(scenario)
      .filter((table) => table.isReplaced)
      .map(({ name }) => name),
    ["orders"],
  );
  // With the foreign key of items still in force, this join would be dropped.
  const joined = { ...scenario, query: "SELECT items.sku FROM items JOIN orders ON order_id = orders.id" };
  assert.match(strict.optimize(joined).explainText(), /orders/);
  const few = { ...scenario, schema: "CREATE TABLE orders AS SELECT * FROM orders ORDER BY id LIMIT 7" };
  assert.equal(strict.optimize(few).explain().plan.rows, 7);
  assert.throws(() => strict.optimize({ ...scenario, schema: `${schema}; ${schema}` }), /already exists/);
  assert.throws(
    () => strict.optimize({ query: "SELECT * FROM t; CREATE TABLE t (x INT)" }),
    /move the query to the end/,
  );
});

test("a distinct count that nobody has stated is shown as the one that the estimate uses", () => {
  for (const model of ["combined", "textbook", "postgres", "duckdb", "fallback"]) {
    for (const [rest, rowsOf] of [
      ["WHERE country = 'NL'", (distinct) => 20_000 / distinct],
      ["GROUP BY country", (distinct) => distinct],
    ]) {
      const run = strict.optimize({
        version: 1,
        schema: "CREATE TABLE authors (country TEXT)",
        query: `SELECT country FROM authors ${rest}`,
        statistics: { authors: { rows: 20_000 } },
        settings: { "estimate.model": model },
      });
      const { value, stated } = run.knob("distinct(authors.country)");
      assert.equal(stated, false);
      assert.equal(Math.round(run.explain().plan.rows), Math.round(rowsOf(value)), `${model}: ${rest}`);
      run.free();
    }
  }
});
