// How values cross between JavaScript and wasm, and what a profiler is told.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { shop } from "../support/shop.mjs";

const engine = await load();
const edited = (edit) => engine.edited(shop(), [{ parameter: "rows(users)", value: 7, ...edit }]);

test("an argument is read as its JSON would be", () => {
  assert.equal(edited({}).statistics.users.rows, 7);
  assert.deepEqual(edited({ target: undefined, misspelt: undefined }), edited({}));
  assert.deepEqual(edited({ value: Number.NaN }), edited({ value: null }));
  const bytes = Buffer.from("a\n1\n");
  assert.equal(engine.loadFile("t.csv", bytes, { types: undefined }).rows, 1);
  assert.throws(() => engine.loadFile("u.csv", bytes, { types: null }), /expected a map/);
});

test("an argument's unknown key is refused with the nearest, and so is what is not data", () => {
  const hint = /did you mean "target"/;
  assert.throws(() => edited({ targte: null }), {
    name: "PlanscopeError",
    source: "edits",
    line: null,
    hint,
  });
  assert.throws(() => edited({ target: "truht" }), /did you mean "truth"/);
  assert.throws(() => edited({ value: () => 7 }), /edits must be plain data/);
});

test("reportTiming shows observers each pass within the run, and keeps nothing", () => {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ entryTypes: ["mark", "measure"] });
  const before = performance.now();
  const run = engine.optimize(shop());
  const after = performance.now();
  assert.deepEqual(observer.takeRecords(), []);

  run.reportTiming();
  const [mark, whole, ...passes] = observer.takeRecords();
  observer.disconnect();
  assert.deepEqual([mark.entryType, mark.name, whole.name], ["mark", "planscope", "planscope"]);
  const end = ({ startTime, duration }) => startTime + duration;
  const times = [
    before,
    whole.startTime,
    ...passes.flatMap((pass) => [pass.startTime, end(pass)]),
    end(whole),
    after,
  ];
  assert.ok(times.every((time, at) => at === 0 || time >= times[at - 1] - 1e-6));
  const ran = run.passes().filter(({ milliseconds }) => milliseconds > 0);
  assert.ok(ran.some(({ name }) => name === "join_order"));
  assert.deepEqual(
    passes.map(({ name }) => name),
    ran.map(({ name }) => `planscope: ${name}`),
  );
  assert.deepEqual([...performance.getEntriesByType("mark"), ...performance.getEntriesByType("measure")], []);
});
