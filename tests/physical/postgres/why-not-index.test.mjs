// "Why not my index?", with PGlite as the judge of each of its answers.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { load } from "planscope";
import { near, using } from "../../support/runs.mjs";
import { nodesOf, openPeer, peerPlan, scenario } from "./bookshop.mjs";

const [engine, peer] = [await load(), await openPeer()];
after(() => peer.close());

const report = (query, index) => using(engine, scenario(query), (run) => run.whyNotIndex(index));
const uses = (plan, name) => nodesOf(plan).some((node) => node["Index Name"] === name);

test("an index that cannot serve says why, and PostgreSQL does not search it even as a last resort", async () => {
  const cases = [
    ["readers_email", "lower(email) = 'a'", /sorted by email, but the query tests lower\(email\)/],
    ["readers_email", "email LIKE '%7@example.org'", /begins with a wildcard/],
    ["readers_email", "email ILIKE 'Reader7%'", /upper case from lower/],
    ["readers_email", "email <> 'a'", /not all but some/],
    ["readers_email", "email = 'a' OR town = 3", /every branch/],
    ["loans_days", "days + 1 = 8", /the query tests days \+ 1/],
    ["loans_days", "days > fine", /the same row/],
    ["loans_fine_book", "fine = 7 AND days < 500", /only the rows where days < 100/],
  ];
  for (const [name, condition, reason] of cases) {
    const query = `SELECT * FROM ${name.split("_")[0]} WHERE ${condition}`;
    const [{ standing, verdict }] = report(query, name).indexes;
    assert.equal(standing, "unusable", query);
    assert.match(verdict.map(({ text }) => text).join(""), reason);
    assert.ok(!uses(await peerPlan(peer, query, "SET LOCAL enable_seqscan = off"), name), query);
  }
});

test("an index that lost has the cost of PostgreSQL's plan with it, and wins where we say", async () => {
  const query = "SELECT * FROM loans WHERE days < 550";
  const [{ standing, cost, wins }] = report(query, "loans_days").indexes;
  assert.equal(standing, "lost");
  assert.ok(!uses(await peerPlan(peer, query), "loans_days"));
  near(cost, (await peerPlan(peer, query, "SET LOCAL enable_seqscan = off"))["Total Cost"], {
    tolerance: 0.02,
  });

  const won = (parameter) => wins.find(({ knob }) => knob.parameter === parameter).value;
  const usesAt = async (price) =>
    uses(await peerPlan(peer, query, `SET LOCAL random_page_cost = ${price}`), "loans_days");
  const price = won("setting(random_page_cost)");
  assert.deepEqual([await usesAt(price * 0.9), await usesAt(price * 1.1)], [true, false]);
  // A thousand values of days are equally common.
  const usesBelow = async (days) =>
    uses(await peerPlan(peer, `SELECT * FROM loans WHERE days < ${Math.round(days)}`), "loans_days");
  const days = 1000 * won("selectivity(loans.days)");
  assert.deepEqual([await usesBelow(days * 0.95), await usesBelow(days * 1.05)], [true, false]);
});

test("an index that is used has the cost of PostgreSQL's plan without it", async () => {
  const query = "SELECT * FROM readers r JOIN loans l ON l.reader = r.id WHERE r.id = 77";
  const { indexes } = report(query);
  const named = (name) => indexes.find((index) => index.name === name);
  const { standing, cost, drop } = named("loans_reader");
  assert.equal(standing, "used");
  near(cost, (await peerPlan(peer, query, drop))["Total Cost"], { tolerance: 0.02 });
  assert.deepEqual([named("readers_pkey").standing, named("readers_pkey").drop], ["used", null]);
  assert.equal(named("loans_days").standing, "unrelated");
});

test("each new index is valid SQL, and gives PostgreSQL's plan the cost that we say", async () => {
  const queries = [
    "SELECT * FROM loans WHERE book = 5 AND fine > 280",
    "SELECT * FROM loans WHERE book = 5 ORDER BY fine DESC LIMIT 3",
    "SELECT * FROM readers WHERE lower(email) = 'reader7@example.org'",
    "SELECT * FROM books b JOIN loans l ON l.book = b.id WHERE b.title = 'title 7'",
  ];
  for (const query of queries) {
    const [best] = report(query).additions.filter(({ statement }) => statement.startsWith("CREATE INDEX"));
    const plan = await peerPlan(peer, query, `${best.statement} ANALYZE`);
    near(best.cost, plan["Total Cost"], { tolerance: 0.05, what: best.statement });
  }
});

test("statistics on columns that go together are offered with the true rows, for any town", async () => {
  for (const town of [0, 57, 199]) {
    const query = `SELECT * FROM readers WHERE town = ${town} AND region = ${Math.floor(town / 10)}`;
    const { verdict, statement } = report(query).additions.find((it) => /STATISTICS/.test(it.statement));
    assert.equal(Math.round(verdict.find(({ value }) => value).value), 8000 / 200);
    if (statement.includes("mcv")) continue;
    // Which of 200 equally common pairs make the list of 100 is chance, but dependencies hold for all.
    assert.equal((await peerPlan(peer, query, `${statement} ANALYZE readers`))["Plan Rows"], 8000 / 200);
  }
});

test("another profile and an unknown index are refused by name", () => {
  const query = "SELECT * FROM loans";
  assert.throws(() => report(query, "loans_dayz"), /loans_dayz/);
  const other = { ...scenario(query), profile: "default" };
  assert.throws(() => using(engine, other, (run) => run.whyNotIndex()), /PostgreSQL's costs/);
});
