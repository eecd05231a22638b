// `replan` resumes from the fork where it can, and nothing but its speed tells it from `optimize`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { Random } from "../support/random.mjs";
import { shop } from "../support/shop.mjs";

const engine = await load();

/** All that a caller sees of planning: the plan, its steps and its scenario's truth, or the error. */
function attempt(plan) {
  try {
    const run = plan();
    const seen = [run.explain(), [...run.steps()], run.planAt(run.stepCount - 1), run.exportAs("scenario")];
    return { run, seen };
  } catch (error) {
    assert.equal(error.name, "PlanscopeError", error.stack);
    return { seen: { ...error, message: error.message } };
  }
}

/** Gives the new run, if there is one. */
function replanned(earlier, scenario) {
  const [afresh, again] = [
    attempt(() => engine.optimize(scenario)),
    attempt(() => engine.replan(earlier, scenario)),
  ];
  assert.deepEqual(again.seen, afresh.seen, JSON.stringify(scenario));
  afresh.run?.free();
  return again.run;
}

test("after any edit of beliefs it resumes, with the plan and the steps of planning afresh", () => {
  const random = new Random(16);
  const profiles = engine.profiles().map(({ name }) => name);
  const joins = ["shop", "tpch"].flatMap((dataset) =>
    engine.datasetQueries(dataset).map(({ sql }) => ({ dataset, query: sql })),
  );
  for (const [index, input] of joins.entries()) {
    let scenario = { version: 1, ...input, profile: profiles[index % profiles.length] };
    let run = engine.optimize(scenario);
    for (let edit = 0; edit < 3; edit++) {
      const knobs = run.knobs().filter(({ parameter }) => !parameter.startsWith("setting("));
      const { parameter, kind, range } = random.pick(knobs);
      const value = range[0] + random.fraction() * (range[1] - range[0]);
      const target = kind !== "cardinality" && random.chance(0.25) ? "truth" : "belief";
      scenario = engine.edited(scenario, [{ parameter, value, target }]);
      const next = replanned(run, scenario);
      assert.ok(next.sharesForkWith(run), parameter);
      run.free();
      run = next;
    }
    run.free();
  }
});

test("impossible beliefs get the errors of planning afresh", () => {
  const run = engine.optimize(shop());
  const faults = [
    { statistics: { users: { rows: -1 } } },
    { statistics: { nobody: { rows: 1 } } },
    { truth: { users: { columns: { nothing: { distinct: 1 } } } } },
    { cardinalities: [{ relations: ["users", "nobody"], rows: 1 }] },
    { settings: { "no.such": 1 } },
  ];
  for (const fault of faults) assert.equal(replanned(run, { ...shop(), ...fault }), undefined);
});

test("any other change is planned from the start", () => {
  const run = engine.optimize(shop());
  const changes = [
    { query: `${shop().query} AND users.id > 5` },
    { schema: shop().schema.replace("id INTEGER PRIMARY KEY", "id INTEGER") },
    { profile: "default" },
    { settings: { "passes.disabled": ["filter_pushdown"] } },
  ];
  for (const change of changes) assert.ok(!replanned(run, { ...shop(), ...change }).sharesForkWith(run));

  const onFiles = { version: 1, dataset: "files", query: "SELECT * FROM t WHERE n > 1" };
  engine.loadFile("t.csv", Buffer.from("n\n1\n2\n"));
  const before = engine.optimize(onFiles);
  engine.loadFile("u.csv", Buffer.from("m\n3\n"));
  assert.ok(!replanned(before, onFiles).sharesForkWith(before));
});
