// The command line: how inputs add up, and how bad ones are reported.

import assert from "node:assert/strict";
import { test } from "node:test";
import { cli, output } from "../support/cli.mjs";
import { scratchFile } from "../support/scratch.mjs";
import { firstJoin, query, schema, shop } from "../support/shop.mjs";

const explain = (...args) => JSON.parse(output(["explain", ...args, "--format", "json"]));
const scenario = scratchFile("shop.json", shop(1));

test("inputs apply in order, and the last query is explained", () => {
  const script = scratchFile("more.sql", "CREATE TABLE notes (user_id INTEGER); SELECT * FROM notes;");
  assert.equal(explain(scenario, script).joinTree, "notes");
  assert.equal(explain(script, scenario).search.pairs, 4);
  const { joinTree } = explain(scenario, script, "-c", "SELECT * FROM notes, users WHERE user_id = id");
  assert.deepEqual(joinTree.toSorted(), ["notes", "users"]);
});

test("a scenario may state a graph in place of SQL", () => {
  const graph = { relations: { A: 200, B: 50 }, edges: [{ between: ["A", "B"], selectivity: 0.25 }] };
  assert.equal(explain(scratchFile("graph.json", { version: 1, graph })).cost, 2500);
});

test("options win over a scenario's own settings", () => {
  assert.deepEqual(firstJoin(explain(scenario).joinTree), ["items", "orders"]);
  const { joinTree, search } = explain(scenario, "--set", "search.algorithm=written");
  assert.deepEqual([firstJoin(joinTree), search.algorithm], [["orders", "users"], "written"]);
});

test("a script can come from standard input", () => {
  assert.match(output(["explain", "-"], `${schema}${query}`), /^Estimate {2}Operator\n.*HashJoin/s);
});

test("settings are listed with their values under a profile and options", () => {
  const listed = output(["settings", "--profile", "duckdb", "--set", "cost.model=hash"]);
  assert.match(listed, /^search\.pairBudget = 10000$/m);
  assert.match(listed, /^cost\.model = "hash"$/m);
});

test("bad input is refused with its place", () => {
  const cases = [
    [
      [scratchFile("typo.sql", `${schema}\nSELECT 1;\nSELECT id\nFROM usres;`)],
      /typo\.sql:7:6.*did you mean "users"/s,
    ],
    [[scratchFile("typo.json", '{\n  "qeury": "SELECT 1"\n}')], /typo\.json:2:4.*did you mean "query"/s],
    [[scratchFile("cut.json", '{\n  "query": ')], /cut\.json:2/],
    [[scenario, "-c", "SELECT * FROM users WHERE"], /-c:1:/],
    [["missing.sql"], /cannot read missing\.sql/],
    [[scenario, "--set", "search.pairBudget=many"], /search\.pairBudget.*whole number/],
    [[scenario, "--set", "dphyp"], /KEY=VALUE/],
    [[], /no query/],
  ];
  for (const [args, message] of cases) {
    const { status, stdout, stderr } = cli(["explain", ...args]);
    assert.ok(status === 1 || status === 2, stderr);
    assert.equal(stdout, "");
    assert.match(stderr, message);
  }
});
