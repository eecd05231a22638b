// Queries as drivers and ORMs write them. Each is planned as PGlite plans it, or else its gap is named.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { load } from "planscope";
import { near, using } from "../../support/runs.mjs";
import { nodesOf, openPeer, ourPlan, scenario, schema } from "./bookshop.mjs";

const VISITS = `
CREATE TABLE visits (at TIMESTAMPTZ NOT NULL, reader INTEGER NOT NULL) PARTITION BY RANGE (at);
CREATE TABLE visits_old PARTITION OF visits FOR VALUES FROM (MINVALUE) TO ('2001-01-01');
CREATE TABLE visits_new PARTITION OF visits FOR VALUES FROM ('2001-01-01') TO (MAXVALUE);
INSERT INTO visits SELECT '1990-01-01'::timestamptz + i * interval '1 day', i FROM generate_series(1, 6000) g(i);`;

const [engine, peer] = [await load(), await openPeer()];
await peer.exec(`${VISITS} ANALYZE visits`);
after(() => peer.close());

const planned = (query, read) => using(engine, { ...scenario(query), schema: schema + VISITS }, read);
const gapsOf = (query) => planned(query, (run) => run.explain().notModelled).join();
const shape = (plan) =>
  nodesOf(plan).map((it) => [
    it["Node Type"],
    it["Index Name"],
    it["Plan Rows"],
    it["Subplans Removed"] || 0,
  ]);

test("parameters, casts and the clock are planned as PostgreSQL plans them", async () => {
  const queries = [
    "SELECT * FROM loans WHERE reader = 42.0",
    "SELECT * FROM loans WHERE id IN (1.0, 2.0)",
    "SELECT * FROM loans WHERE id::text = '42'",
    "SELECT * FROM loans WHERE id = ANY ($1)",
    "SELECT * FROM loans WHERE fine = ANY ($1)",
    "SELECT * FROM loans ORDER BY id LIMIT $1 OFFSET $2",
    "SELECT * FROM loans ORDER BY id LIMIT 20 OFFSET $1",
    "SELECT * FROM loans WHERE reader = $1 ORDER BY fine DESC LIMIT $2",
    "SELECT shelf, count(*) FROM books GROUP BY shelf ORDER BY 2 LIMIT $1",
    "SELECT * FROM visits WHERE at > now() - interval '2 days'",
  ];
  for (const query of queries) {
    const [{ rows }] = await peer.exec(`EXPLAIN (GENERIC_PLAN, FORMAT JSON) ${query}`);
    const [ours, theirs] = [planned(query, ourPlan), rows[0]["QUERY PLAN"][0].Plan];
    if (!query.includes("now()")) assert.deepEqual(shape(ours), shape(theirs), query);
    near(ours["Total Cost"], theirs["Total Cost"], { tolerance: 0.02, what: query });
    assert.equal(gapsOf(query), "", query);
  }
  assert.equal(planned(queries.at(-1), ourPlan)["Subplans Removed"], 1);
});

test("an index cannot serve an integer that is compared with a decimal", () => {
  const report = planned("SELECT * FROM loans WHERE reader = 42.0", (run) => run.whyNotIndex("loans_reader"));
  assert.equal(report.indexes[0].standing, "unusable");
});

test("what the plan does not show, or the schema does not tell, is named", () => {
  const empty = "CREATE TABLE drafts (a INT, b INT);";
  const cases = [
    ["SELECT * FROM loans WHERE id = 1 FOR UPDATE SKIP LOCKED", /^FOR UPDATE/],
    ["SELECT * FROM loans WHERE (days, id) > (5, 7)", /comparison of rows/],
    ["SELECT * FROM loans ORDER BY random() LIMIT 1", /^Planscope numbers the rows[^,]*,[^,]*$/],
    ["SELECT * FROM loans WHERE fine > 300 * random()", /^Planscope numbers the rows[^,]*,[^,]*$/],
    ["ALTER TABLE loans ENABLE ROW LEVEL SECURITY; SELECT * FROM loans", /row-level security adds to loans/],
    [`${empty} SELECT * FROM drafts`, /size of drafts is a guess/],
    [
      `${empty} CREATE STATISTICS s ON a, b FROM drafts; SELECT * FROM drafts WHERE a = 1 AND b = 2`,
      /statistics s /,
    ],
  ];
  for (const [query, gap] of cases) assert.match(gapsOf(query), gap);
  const measured =
    "CREATE STATISTICS s ON town, region FROM readers; SELECT * FROM readers WHERE town = 1 AND region = 0";
  assert.equal(gapsOf(measured), "");
});
