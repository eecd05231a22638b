// What the page shows of PostgreSQL's search: its paths, their fates, and the terms of each cost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { near, operators, using } from "../../support/runs.mjs";
import { needsShared, readShared, sharedPath, workloadQueries } from "../../support/shared.mjs";
import { scenario } from "./bookshop.mjs";
import { readCases } from "./folder.mjs";

const engine = await load();

function assertAddsUp({ terms, cost, plan }, query) {
  const sum = terms.reduce((sum, term) => sum + term.cost, 0);
  near(sum, cost, { what: `${query}\n${plan}:` });
}

function applicationScenarios() {
  const schema = readShared("workloads/postgres-plans/dump.sql");
  const cases = readCases(sharedPath("workloads/postgres-plans"));
  return cases.map(({ before, query }) => ({ schema, query: `${before} ${query}`, profile: "postgres" }));
}

const benchmarkScenarios = () =>
  workloadQueries("tpch").map(({ sql }) => ({ dataset: "tpch", query: sql, profile: "postgres" }));

/** The last step of each search, with all the candidates of each of its passes. */
function* passes(run) {
  for (const { last } of run.outline().searches)
    for (let pass = 1; pass <= run.passWindow(last, 0, 0).passes; pass++)
      yield [last, run.passWindow(last, 0, 150, pass).candidates];
}

test("every operator's terms add up to its cost, and so do every path's", needsShared, () => {
  for (const each of [...applicationScenarios(), ...benchmarkScenarios()])
    using(engine, each, (run) => {
      const { root } = run.explainTree();
      assert.equal(root.cost[1], run.explain().cost);
      for (const { id } of operators(root)) assertAddsUp(run.explainFormula(id), each.query);
      for (const [step, candidates] of passes(run))
        for (const { id } of candidates) assertAddsUp(run.formula(step, id), each.query);
    });
});

test("a scan's terms are its pages and its rows, each times a setting", () => {
  const each = { ...scenario("SELECT * FROM t WHERE x < y"), schema: "CREATE TABLE t (x INT, y INT)" };
  each.statistics = { t: { rows: 5000, pages: 70 } };
  const { terms } = using(engine, each, (run) => run.explainFormula(run.explainTree().root.id));
  assert.deepEqual(
    terms.map(({ arithmetic, cost }) => [arithmetic, cost]),
    [
      ["70 × seq_page_cost", 70],
      ["5,000 × cpu_tuple_cost", 50],
      ["5,000 × cpu_operator_cost", 12.5],
    ],
  );
});

test("each path says why it was kept or pruned", () => {
  const query =
    "SELECT * FROM readers r JOIN loans l ON l.reader = r.id WHERE l.days < 900 ORDER BY l.id LIMIT 5";
  const reasons = (settings) =>
    using(engine, scenario(query, settings), (run) => {
      const { candidates } = run.passWindow(run.outline().searches[0].last, 0, 100, 1);
      return (plan) => candidates.filter((each) => each.plan === plan).map(({ reason }) => reason);
    });
  const usual = reasons();
  assert.deepEqual(usual("Seq Scan l"), ["cheapest"]);
  assert.deepEqual(usual("Index Scan l using loans_pkey"), ["kept: sorted on l.id"]);
  assert.match(usual("Index Scan l using loans_days")[0], /^dearer, and in no useful order: Seq Scan costs/);
  assert.ok(
    usual("Index Scan l using loans_reader").some((reason) => /loop that takes keys from r/.test(reason)),
  );
  assert.match(reasons({ enable_seqscan: false })("Seq Scan l")[0], /^switched off by a setting/);
});

test("what is not modelled is named beside the plan, in every form", () => {
  const tables = Array.from({ length: 12 }, (_, at) => `books b${at}`);
  const links = tables.slice(1).map((_, at) => `b${at}.id = b${at + 1}.shelf`);
  const cases = [
    [`SELECT 1 FROM ${tables} WHERE ${links.join(" AND ")}`, /searches at random/],
    [
      "CREATE INDEX ON books USING hash (shelf); SELECT * FROM books WHERE shelf = 1",
      /books_shelf_idx \(hash\)/,
    ],
    ["SELECT id FROM books UNION SELECT id FROM readers", /UNION/],
  ];
  for (const [query, gap] of cases)
    using(engine, scenario(query), (run) => {
      const last = run.step(run.outline().searches.at(-1).last);
      const texts = ["explain-text", "explain-json", "text"].map((format) => run.exportAs(format));
      for (const text of [...texts, run.explainTree().notModelled.join(), last.caption])
        assert.match(text, gap);
    });
  assert.deepEqual(
    using(engine, scenario("SELECT * FROM books"), (run) => run.explain().notModelled),
    [],
  );
});
