// Estimates that can be worked out by hand, and what every estimate must satisfy.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { Random } from "../support/random.mjs";
import { explained, near } from "../support/runs.mjs";

const engine = await load();

const schema = `
  CREATE TABLE r (id INTEGER PRIMARY KEY, a INTEGER, b INTEGER, x DOUBLE, s TEXT);
  CREATE TABLE s (id INTEGER PRIMARY KEY, a INTEGER, b INTEGER);
  CREATE TABLE t (a INTEGER, b INTEGER);`;
const column = (distinct, more) => ({ distinct, ...more });
const base = () => ({
  r: {
    rows: 1000,
    columns: { a: column(10, { min: 1, max: 10 }), b: column(50), x: column(500, { min: 0, max: 200 }) },
  },
  s: { rows: 400, columns: { a: column(20), b: column(40) } },
  t: { rows: 90, columns: { a: column(30), b: column(5) } },
});

function rows(query, { edit = () => {}, ...more } = {}) {
  const statistics = base();
  edit(statistics);
  const scenario = { schema, statistics, query: `SELECT * FROM ${query}`, profile: "textbook", ...more };
  return explained(engine, scenario).plan.rows;
}

test("textbook formulas", () => {
  for (const [query, expected] of [
    ["r WHERE a = 3", 100],
    ["r WHERE a <> 3", 900],
    ["r WHERE a IN (1, 5, 9)", 300],
    ["r WHERE a <= 3", 300],
    ["r WHERE a BETWEEN 3 AND 6", 400],
    ["r WHERE x > 150", 250],
    ["r WHERE b > 7", 1000 / 3],
    ["r WHERE a = 3 OR b = 4", 1000 * (0.1 + 0.02 - 0.002)],
    ["r WHERE s = 'x'", 100],
    ["r, s WHERE r.a = s.a", (1000 * 400) / 20],
    ["r, s WHERE r.a = s.a AND r.a = 3", 100 * 20],
    ["r, s WHERE r.a < s.a", (1000 * 400) / 3],
    ["r, s, t WHERE r.a = s.a AND s.a = t.a AND r.a = t.a", (1000 * 400 * 90) / 20 / 30],
    ["t LEFT JOIN s ON t.a = s.id AND s.b = 1", 90],
    ["r WHERE EXISTS (SELECT 1 FROM t WHERE t.b = r.b)", 1000 * (5 / 50)],
    ["r WHERE NOT EXISTS (SELECT 1 FROM t WHERE t.b = r.b)", 1000 * (45 / 50)],
    ["(SELECT a, b FROM r GROUP BY a, b) g", 500],
    ["(SELECT a FROM r UNION ALL SELECT a FROM t) u LIMIT 2000", 1090],
  ])
    near(rows(query), expected, { what: query });
});

test("a teacher can match another textbook", () => {
  const given = (settings, query) => rows(query, { settings });
  near(given({ "estimate.rangeFormula": "continuous" }, "r WHERE a <= 3"), (1000 * 2) / 9);
  near(given({ "estimate.rangeFormula": "fixed", "estimate.defaultRange": "1/10" }, "r WHERE a <= 3"), 100);
  near(given({ "estimate.defaultEquality": 0.25 }, "r WHERE s = 'x'"), 250);
  near(given({ "estimate.rounding": "up" }, "r WHERE b > 7"), 334);
  near(given({ "estimate.rounding": "down" }, "r WHERE b > 7"), 333);
  const triangle = "r, s, t WHERE r.a = s.a AND s.a = t.a AND r.a = t.a";
  near(given({ "estimate.equalityClasses": false }, triangle), (1000 * 400 * 90) / 20 / 30 / 30);
});

test("correlations scale the sets that hold both columns", () => {
  const correlated = (other, strength) => ({
    edit(statistics) {
      statistics.r.correlations = [{ columns: ["a", other], strength }];
    },
  });
  near(rows("r WHERE a = 1 AND b = 2", correlated("b", 1)), 20);
  near(rows("r WHERE a = 1 AND b = 2", correlated("b", -0.5)), 1);
  near(rows("r WHERE a = 1", correlated("b", 1)), 100);
  const across = "r, s WHERE r.id = s.id AND r.a = 1 AND s.b = 2";
  near(rows(across, correlated("s.b", 0.5)), 400 * (0.0025 + 0.5 * (0.025 - 0.0025)));
});

test("a stated cardinality reaches as far as it says", () => {
  const chain = "r, s, t WHERE r.a = s.a AND s.b = t.b";
  const plain = rows(chain);
  const stated = (...cardinalities) => rows(chain, { cardinalities });
  near(stated({ relations: ["r"], rows: 10 }), plain / 100);
  near(stated({ relations: ["r", "s"], rows: 200 }), plain);
  near(stated({ relations: ["r", "s"], rows: 200, propagate: true }), plain / 100);
  near(
    stated({ relations: ["r", "s"], rows: 200, propagate: true }, { relations: ["T", "s", "r"], rows: 7 }),
    7,
  );
  assert.throws(() => stated({ relations: ["ss"], rows: 1 }), /unknown relation "ss".*"s"/);
});

test("impossible statistics are refused with the reason", () => {
  const pair = (...columns) => ({ columns, strength: 0.5 });
  const common = (...fractions) => fractions.map((fraction, value) => ({ value, fraction }));
  for (const [table, reason] of [
    [{ rows: -1 }, /rows must be from 0/],
    [{ rows: 5, columns: { a: { distinct: 6 } } }, /r\.a: 6 distinct values cannot fit in 5 rows/],
    [{ columns: { id: { nullFraction: 0.1 } } }, /NOT NULL/],
    [{ columns: { a: { common: common(0.7, 0.6) } } }, /add up to 130%/],
    [{ columns: { a: { min: 9, max: 2 } } }, /above its max/],
    [{ columns: { a: { histogram: [1, 5, 3] } } }, /must ascend/],
    [{ columns: { a: { min: "soon" } } }, /not a value of type INTEGER/],
    [{ columns: { a: { distnct: 3 } } }, /distinct/],
    [{ correlations: [pair("a", "b"), pair("b", "s.a"), pair("s.a", "a")] }, /closes a cycle/],
    [{ correlations: [{ ...pair("a", "b"), strength: 2 }] }, /strength must be from −1 to 1/],
  ])
    assert.throws(() => rows("r", { edit: (statistics) => Object.assign(statistics, { r: table }) }), reason);
});

test("the default profile sees skew, NULLs and popular keys, and each has a switch", () => {
  const data = `
    CREATE TABLE kind (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE fact (kind INTEGER REFERENCES kind, key INTEGER, size INTEGER, twin INTEGER);
    INSERT INTO kind SELECT i, 'k' || i FROM generate_series(1, 20) g(i);
    INSERT INTO fact SELECT CASE WHEN i % 2 = 0 THEN 1 ELSE 1 + i % 19 END, CASE WHEN i % 4 = 0 THEN i END, i * i, i * i
    FROM generate_series(1, 4000) g(i);`;
  for (const [from, setting] of [
    ["fact WHERE kind = 1", "commonValues"],
    ["fact, kind WHERE fact.kind = kind.id AND name = 'k1'", "lookups"],
    ["fact a, fact b WHERE a.key = b.key", "nullFractions"],
    ["fact WHERE size < 1000000", "histograms"],
    ["fact WHERE size < 1000000 AND twin < 1000000", "samples"],
  ]) {
    const error = (settings) => {
      const run = engine.optimize({ schema: data, query: `SELECT * FROM ${from}`, settings });
      const { rows, actualRows } = run.analyze().plan;
      run.free();
      return Math.max(rows / actualRows, actualRows / rows);
    };
    // The sample would stand in for whatever else is switched off.
    const others = setting === "lookups" || setting === "samples" ? {} : { "estimate.samples": false };
    assert.ok(error(others) < 1.2, from);
    assert.ok(error({ ...others, [`estimate.${setting}`]: false }) > 2, `${from} without ${setting}`);
  }
});

test("64 huge tables neither overflow nor vanish", () => {
  const aliases = Array.from({ length: 64 }, (_, index) => `r${index}`);
  const chain = aliases.slice(1).map((alias, index) => `${alias}.id = r${index}.id`);
  const edit = (statistics) => Object.assign(statistics, { r: { rows: 1e15 } });
  near(rows(`${aliases.map((alias) => `r ${alias}`)} WHERE ${chain.join(" AND ")}`, { edit }), 1e15);
});

test("under any model and any statistics, estimates are finite and their derivations arrive at them", () => {
  const queries = [
    "r, s, t WHERE r.a = s.a AND s.a = t.a AND r.x BETWEEN 3 AND 9 AND r.s LIKE 'a%b' AND t.b IN (1, 4)",
    "r LEFT JOIN s ON r.a = s.a AND s.b > 2 FULL JOIN t ON t.b = s.b WHERE r.b IS NULL OR t.a = 1",
    "r WHERE a NOT IN (SELECT a FROM s WHERE b < 3) AND b = (SELECT max(b) FROM t WHERE t.a = r.a)",
    "(SELECT a, count(*) n FROM r GROUP BY a) g, t WHERE g.a = t.a AND n > t.b AND t.b % 2 = 0",
  ];
  const models = ["combined", "textbook", "postgres", "duckdb", "sampling", "fallback"];
  for (let seed = 0; seed < 96; seed++) {
    const random = new Random(seed);
    const table = () => {
      const rows = random.pick([0, 1, 7, 1e4, 1e15]);
      const edit = () => ({
        distinct: random.pick([0, Math.min(1, rows), rows]),
        nullFraction: random.pick([0, 0.5, 1]),
        skew: random.pick([undefined, 0, 2]),
      });
      return random.chance(0.15) ? {} : { rows, columns: { a: edit(), b: edit() } };
    };
    const run = engine.optimize({
      schema,
      statistics: { r: table(), s: table(), t: table() },
      query: `SELECT * FROM ${queries[seed % queries.length]}`,
      settings: {
        "estimate.model": models[Math.floor(seed / queries.length) % models.length],
        "transfer.mode": "off",
      },
    });
    const check = (node) => {
      assert.ok(
        Number.isFinite(node.rows) && node.rows >= 0,
        `seed ${seed}: ${node.title} has ${node.rows} rows`,
      );
      const { reason } = run.why(node.id);
      assert.doesNotMatch(JSON.stringify(reason), /NaN|\binf\b/, `seed ${seed}`);
      near(reason.value, node.rows, { what: `seed ${seed}: ${node.title}` });
      node.children.forEach(check);
    };
    check(run.planAt(run.stepCount - 1).root);
    run.free();
  }
});

test("by default, a computed value seldom repeats, and a subquery's rows find their domain again", () => {
  const profile = "default";
  // One of the 30 sums is the greatest.
  const sums = "(SELECT a, sum(b) AS total FROM t GROUP BY a)";
  near(rows(`${sums} x JOIN (SELECT max(total) AS most FROM ${sums} y) z ON total = most`, { profile }), 1);

  const query = "SELECT * FROM s, LATERAL (SELECT t.b FROM t WHERE t.a < s.a + s.b GROUP BY t.b) x";
  const run = engine.optimize({ schema, statistics: base(), query, profile });
  const all = (node) => [node, ...node.children.flatMap(all)];
  const operators = all(run.explain().plan);
  const join = operators.find(({ text }) => text.includes("duplicate-eliminating"));
  const domain = operators.find(({ text }) => text.includes("BufferScan domain"));
  near(join.rows, (join.children[0].rows * join.children[1].rows) / domain.rows);
});
