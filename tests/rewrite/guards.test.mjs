// A subquery raises no error for a row that does not need it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { beside } from "../sql/support.mjs";
import { lines } from "../support/runs.mjs";

// Whatever is dangerous lies with the teams that have no heads.
const { agree, result, withRun } = await beside(`
  CREATE TABLE teams (id INT PRIMARY KEY, heads INT, code TEXT);
  CREATE TABLE prizes (team INT, coins INT, note TEXT);
  INSERT INTO teams VALUES (1, 0, 'none'), (2, 2, '4'), (3, 0, 'x'), (4, 4, '8'), (5, 1, '0');
  INSERT INTO prizes VALUES (1, 4, 'a'), (1, 0, 'b'), (2, 4, '2'), (3, 0, 'c'), (3, 6, 'd'), (4, 8, '5'), (9, 0, 'e')`);

/** Each is an integer, and fails for a team without heads. */
const CORRELATED = lines(`
  (SELECT coins / heads FROM prizes WHERE team = id)
  (SELECT coins FROM prizes WHERE team = id)
  (SELECT max(note::int) FROM prizes WHERE team = id)
  (SELECT max(coins) / heads FROM prizes)
  (SELECT count(*)::int FROM prizes WHERE coins = code::int)
  (SELECT team FROM prizes ORDER BY coins / heads, team LIMIT 1)
  (SELECT 8 / heads)
  (SELECT max(1) FROM prizes WHERE team = id GROUP BY 8 / coins)
  (SELECT max(r) FROM (SELECT sum(8 / coins) OVER ()::int AS r FROM prizes WHERE team = id) w)
  (SELECT max((SELECT q.coins FROM prizes q WHERE q.team = p.team)) FROM prizes p WHERE team = id)
  (SELECT max(x) FROM (SELECT 8 / heads AS x UNION SELECT coins FROM prizes WHERE team = id) s)
  (SELECT max(q.coins) FROM prizes p LEFT JOIN prizes q ON q.coins = p.coins / heads)
  (SELECT max(n) FROM generate_series(1, 8 / heads) n)
  (EXISTS (SELECT 1 FROM prizes WHERE coins = code::int))::int
  (4 IN (SELECT 16 / coins FROM prizes WHERE team = id))::int
  (8 / heads IN (SELECT coins FROM prizes))::int
  (code::int > ALL (SELECT coins FROM prizes WHERE team = id))::int
  ((SELECT coins FROM prizes WHERE team = id) = ANY (SELECT coins FROM prizes))::int`);

/** Each fails whenever it is computed. */
const UNCORRELATED = lines(`
  (SELECT coins FROM prizes)
  (SELECT max(8 / coins) FROM prizes)
  (SELECT max(coins * 2000000000) FROM prizes)
  (SELECT max(p.team) FROM prizes p JOIN teams u ON u.id = p.note::int)
  (SELECT max((SELECT coins FROM prizes)) FROM teams)
  (EXISTS (SELECT 1 FROM prizes WHERE note::int > 100))::int
  (id IN (SELECT note::int FROM prizes))::int`);

const BRANCHES = [
  (safe, value) => `CASE WHEN ${safe} THEN ${value} END`,
  (safe, value) => `CASE WHEN NOT (${safe}) THEN -1 WHEN ${value} > 1 THEN 1 ELSE 0 END`,
  (safe, value) => `CASE ${safe} WHEN false THEN -1 ELSE 1 + ${value} END`,
  (safe, value) => `coalesce(CASE WHEN NOT (${safe}) THEN -1 END, ${value})`,
  (safe, value) => `(${safe} AND ${value} > 1)::int`,
  (safe, value) => `(NOT (${safe}) OR id > 1 AND ${value} BETWEEN 1 AND 4)::int`,
  (safe, value) => `CASE WHEN (SELECT ${safe}) THEN CASE WHEN id < 5 THEN ${value} END END`,
];

const CLAUSES = [
  (value) => `SELECT id, ${value} AS v FROM teams`,
  (value) => `SELECT id FROM teams WHERE ${value} > 0`,
  (value) => `SELECT id FROM teams ORDER BY ${value}, id`,
  (value) => `SELECT sum(${value}) FROM teams`,
  (value) => `SELECT ${value} AS v, count(*) FROM teams GROUP BY 1`,
  (value) => `SELECT id, ${value} AS v FROM teams GROUP BY id, heads, code HAVING count(*) > 0`,
  (value) => `SELECT id FROM teams GROUP BY id, heads, code HAVING ${value} > 0`,
  (value) => `SELECT id, sum(${value}) OVER (ORDER BY id) FROM teams`,
  (value) => `SELECT id, k FROM teams JOIN (VALUES (1), (2)) v (k) ON k <= ${value}`,
  (value) => `SELECT id, k FROM teams LEFT JOIN (VALUES (1), (2)) v (k) ON k <= ${value}`,
  (value) => `SELECT id, k FROM (VALUES (1), (2)) v (k) LEFT JOIN teams ON k <= ${value}`,
  (value) => `SELECT id, k FROM teams FULL JOIN (VALUES (1), (2)) v (k) ON k = ${value}`,
  (value) => `SELECT id, k FROM (VALUES (1), (2)) v (k) FULL JOIN teams ON k = ${value}`,
  (value) => `SELECT k, (SELECT max(${value}) FROM teams WHERE id > k) AS v FROM (VALUES (0), (2)) v (k)`,
];

const cases = [
  ...CORRELATED.map((value) => ["heads > 0", value]),
  ...UNCORRELATED.map((value) => ["heads > 100", value]),
];
// Every subquery meets every clause and every branch, though not every pair of them.
const queries = cases.flatMap(([safe, value], i) =>
  CLAUSES.map((clause, j) => clause(BRANCHES[(i + j) % BRANCHES.length](safe, value))),
);

test("the subqueries do fail without a guard", () => {
  for (const [, value] of cases) {
    assert.throws(() => result(`SELECT ${value} FROM teams`), { kind: "execution" }, value);
    assert.throws(() => result(`SELECT CASE WHEN id < 5 THEN ${value} END FROM teams`), {
      kind: "execution",
    });
  }
});

const OTHERS = [
  ...cases.map(([safe, value]) => `SELECT id FROM teams WHERE ${safe} AND ${value} > heads`),
  ...cases.map(([safe, value]) => `SELECT ${value} AS v FROM teams WHERE ${safe}`),
  ...lines(`
    SELECT sum((SELECT coins FROM prizes WHERE team = id)) FILTER (WHERE heads > 0) FROM teams
    SELECT id FROM teams WHERE id IN (SELECT team FROM prizes WHERE note < 'a') AND (SELECT coins / heads FROM prizes WHERE team = id) > 0
    SELECT heads, CASE WHEN count(*) = 1 THEN (SELECT id FROM teams u WHERE u.heads = t.heads) END AS v FROM teams t GROUP BY heads
    SELECT DISTINCT ON (heads) heads, CASE WHEN heads > 0 THEN (SELECT 8 / heads) END AS v FROM teams ORDER BY heads, 2
    WITH a AS (SELECT 8 / coins AS x FROM prizes), b AS (SELECT x FROM a) SELECT CASE WHEN id > 9 THEN (SELECT max(x) FROM b) END AS v FROM teams
    SELECT CASE WHEN heads > 0 THEN (WITH RECURSIVE r (n) AS (SELECT 0 UNION ALL SELECT n + heads FROM r WHERE n < 8) SELECT max(n) FROM r) END AS v FROM teams
    SELECT id, k FROM teams LEFT JOIN (VALUES (2), (4)) v (k) ON k = id AND (SELECT coins FROM prizes WHERE team = id) > 4
    SELECT id, k FROM teams LEFT JOIN (VALUES (2), (4)) v (k) ON CASE WHEN k > 5 THEN id = (SELECT coins FROM prizes) END`),
];

for (const disabled of ["", "all"]) {
  const scenario = { settings: { "passes.disabled": disabled } };
  const label = disabled ? "with no optional pass" : "with every pass";
  test(`a branch that is not taken raises no error, ${label}`, () =>
    agree([...queries, ...OTHERS], scenario));

  test(`inner rows that no outer row reaches raise no error, ${label}`, () =>
    agree(
      lines(`
        (SELECT 8 / coins FROM prizes WHERE team = id)
        (SELECT sum(8 / coins) FROM prizes WHERE team = id)
        (SELECT count(*) FROM prizes WHERE team = id AND 8 / coins > 1)
        (SELECT count(*) FROM prizes WHERE note::int = heads AND team = id)
        (SELECT 8 / min(coins) FROM prizes WHERE team = id GROUP BY team)
        (SELECT note::int FROM prizes WHERE team = id ORDER BY 1 LIMIT 1)
        (SELECT (SELECT q.coins FROM prizes q WHERE q.team = p.team) FROM prizes p WHERE team = id)
        EXISTS (SELECT 1 FROM prizes WHERE team = id AND note::int = heads OFFSET 0)
        2 IN (SELECT note::int FROM prizes WHERE team = id)`).map(
        (value) => `SELECT id, ${value} AS v FROM teams WHERE heads > 0`,
      ),
      scenario,
    ));
}

test("IF guards as CASE does", () => {
  const query =
    "SELECT IF(heads = 0, 0, (SELECT coins / heads FROM prizes WHERE team = id)) FROM teams ORDER BY id";
  assert.deepEqual(result(query).rows.flat(), [0, 2, 0, 2, null]);
});

test("only a subquery that can fail is guarded", () => {
  const isGuarded = (value) =>
    withRun({ query: `SELECT CASE WHEN coins > 0 THEN ${value} END FROM prizes p` }, (run) =>
      run.passes().some((pass) => pass.rules.some((used) => used.rule === "guard_subquery")),
    );
  assert.equal(isGuarded("(SELECT heads / coins FROM teams WHERE id = team)"), true);
  for (const value of lines(`
    (SELECT heads + 1 FROM teams WHERE id = team)
    (SELECT max(heads) / 2 FROM teams)
    (SELECT id FROM teams WHERE heads = coins LIMIT 1)
    team IN (SELECT id FROM teams)`)) {
    assert.equal(isGuarded(value), false, value);
  }
});
