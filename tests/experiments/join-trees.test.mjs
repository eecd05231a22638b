import assert from "node:assert/strict";
import { test } from "node:test";
import { chain, outerJoins, plan, planscope, sentence } from "../support/graphs.mjs";
import { near } from "../support/runs.mjs";

test("a proposed tree is costed, and shown where it lost", () => {
  const run = plan(chain);
  for (const text of ["A JOIN (B JOIN C)", "a ⋈ (b ⨝ c)", '"A" inner join ((B) join C)']) {
    const { cost, loss, plan } = run.whyNot(text);
    near(cost, 6000);
    assert.deepEqual([plan, loss.kept.set], ["A ⋈ (B ⋈ C)", ["A", "B", "C"]]);
    assert.equal(run.step(loss.step).verdict, "improved");
  }
  assert.equal(run.whyNot("C JOIN (B JOIN A)").loss, null);
  assert.match(sentence(run.whyNot("A JOIN C JOIN B").verdict), /never joined A with C: no edge/);
  assert.throws(() => run.whyNot("A JOIN B"), /leaves out C/);
  assert.throws(() => run.whyNot("A JOIN B JOIN A"), /uses A twice/);
  assert.throws(() => run.whyNot("A JOIN (B C)"), /character 11/);
  assert.throws(() => run.whyNot("(".repeat(5000)), /nest more than 200/);
});

test("a tree that would change the result is refused with the reason", () => {
  const query = "SELECT * FROM a LEFT JOIN (b JOIN c ON b.y = c.y) ON a.x = b.x";
  const run = outerJoins(query);
  const edge = run.graphAt(0).edges.find(({ kind }) => kind === "left");
  assert.deepEqual([edge.left, edge.right], [[0], [1, 2]]);
  assert.match(edge.reason, /inner join of b, c would change the result/);
  const { legal, verdict } = run.whyNot("a JOIN b JOIN c");
  assert.equal(legal, false);
  assert.match(sentence(verdict), /left join of b, c must have a on one side and b, c on the other/);
  assert.throws(() => outerJoins(query, { "search.tree": "a JOIN b JOIN c" }), /could change the result/);
});

test("the plan space of a chain is counted by the Catalan numbers", () => {
  const small = plan(chain).planSpace();
  assert.deepEqual(
    [small.count, small.sampled, small.bins[0].plans, small.bins.at(-1).plans],
    [2, false, 1, 1],
  );
  near(small.worst.cost, 6000);
  let catalan = 1n;
  for (let n = 0n; n < 63n; n++) catalan = (catalan * 2n * (2n * n + 1n)) / (n + 2n);
  const large = plan(planscope.generateGraph("chain", 64)).planSpace(500);
  assert.equal(large.exactCount, String(catalan));
  assert.equal(
    large.bins.reduce((sum, { plans }) => sum + plans, 0),
    500,
  );
});
