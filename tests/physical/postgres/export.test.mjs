// The plan as EXPLAIN and as advice, against PGlite's own.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { load } from "planscope";
import { operators, using } from "../../support/runs.mjs";
import { nodesOf, openPeer, ourPlan, peerPlan, scenario } from "./bookshop.mjs";

const extension = new URL("pg_plan_advice.tar.gz", import.meta.resolve("@electric-sql/pglite"));
const [engine, peer] = [await load(), await openPeer({ extensions: { pg_plan_advice: extension } })];
after(() => peer.close());

const THREE = "FROM readers r JOIN loans l ON l.reader = r.id JOIN books b ON b.id = l.book";
const QUERIES = [
  "SELECT * FROM loans WHERE days = 5 AND note LIKE 'x%'",
  "SELECT days FROM loans WHERE days > 990 ORDER BY days DESC LIMIT 3",
  `SELECT r.email, b.title ${THREE} WHERE r.town = 3 AND b.shelf < 20`,
  `SELECT b.shelf, count(*) ${THREE} WHERE l.days < 300 GROUP BY b.shelf`,
  'SELECT * FROM readers "R x" LEFT JOIN loans ON loans.reader = "R x".id WHERE "R x".town = 9',
  "SELECT * FROM books b WHERE EXISTS (SELECT 1 FROM loans l WHERE l.book = b.id AND l.days = 4)",
  "SELECT * FROM books b WHERE NOT EXISTS (SELECT 1 FROM loans l WHERE l.book = b.id AND l.days = 4)",
  "SELECT b.title, s.n FROM books b JOIN (SELECT book, count(*) AS n FROM loans GROUP BY book) s ON s.book = b.id",
  "SELECT (SELECT sum(fine) FROM loans l WHERE l.reader = r.id) FROM readers r WHERE r.town = 3",
];

test("EXPLAIN's text is PostgreSQL's, line for line but for its numbers", async () => {
  const withoutNumbers = (text) => text.trimEnd().replace(/\(cost=.*\)/g, "");
  for (const query of QUERIES.slice(0, 5)) {
    const { rows } = await peer.query(`EXPLAIN ${query}`);
    const ours = using(engine, scenario(query), (run) => run.exportAs("explain-text"));
    assert.equal(withoutNumbers(ours), withoutNumbers(rows.map((row) => row["QUERY PLAN"]).join("\n")));
  }
});

test("a subquery that could fail is joined as PostgreSQL joins it", async () => {
  const query =
    "SELECT * FROM books WHERE shelf = 3 AND id IN (SELECT book FROM loans WHERE 1000 / (days + 1) = 5)";
  const types = (plan) => nodesOf(plan).map((node) => node["Node Type"]);
  assert.deepEqual(types(using(engine, scenario(query), ourPlan)), types(await peerPlan(peer, query)));
});

test("an operator that hands on no column has the width 0", () => {
  const text = using(engine, scenario("SELECT count(*) FROM books"), (run) => run.exportAs("explain-text"));
  assert.match(text, /rows=1000 width=0\)/);
});

test("both forms of EXPLAIN are read back as the same plan", () => {
  for (const query of [...QUERIES, "SELECT id FROM books UNION SELECT id FROM readers"])
    using(engine, scenario(query), (run) => {
      const rows = (format) =>
        operators(engine.readRealPlan(run.exportAs(format)).root).map((it) => it.estimate);
      assert.deepEqual(rows("explain-text"), rows("explain-json"));
      assert.equal(rows("explain-json")[0], ourPlan(run)["Plan Rows"]);
    });
});

const scansAndJoins = (plan) =>
  nodesOf(plan)
    .filter((node) => node["Relation Name"] || node["Join Type"] || node["Node Type"] === "Memoize")
    .map((node) => [node["Node Type"], node.Alias, node["Index Name"]].join());

test("under our advice, PostgreSQL takes our scans and joins, though it would not choose them", async () => {
  const variants = [
    {},
    { enable_hashjoin: false },
    { enable_nestloop: false, enable_hashjoin: false },
    { enable_mergejoin: false, enable_hashjoin: false },
    { enable_indexscan: false, enable_bitmapscan: false },
    { random_page_cost: 0.2 },
  ];
  let overruled = 0;
  for (const query of QUERIES)
    for (const settings of variants) {
      const [ours, script] = using(engine, scenario(query, settings), (run) => [
        scansAndJoins(ourPlan(run)),
        run.exportAs("advice"),
      ]);
      assert.ok(script.endsWith(`${query};\n`), script);
      const before = script.slice(0, -query.length - 3);
      assert.deepEqual(scansAndJoins(await peerPlan(peer, query, before)), ours, script);
      overruled += String(scansAndJoins(await peerPlan(peer, query))) !== String(ours);
    }
  assert.ok(overruled > 20, `only ${overruled} plans needed advice`);
});

test("tables whose names PostgreSQL would number get no advice, and the script says so", () => {
  const query = "SELECT * FROM loans WHERE book IN (SELECT book FROM loans WHERE days = 1)";
  const script = using(engine, scenario(query), (run) => run.exportAs("advice"));
  assert.match(script, /no advice on loans/);
  assert.doesNotMatch(script, /JOIN_ORDER/);
});
