// A quick batch of random queries. `npm run fuzz` runs 100,000.

import assert from "node:assert/strict";
import { test } from "node:test";
import { differential } from "./fuzz/differential.mjs";

const COUNT = 1500;

test("random queries agree with other engines, under any passes, settings and statistics", async () => {
  const { failures, unanswered, withRows } = await differential(0, COUNT);
  assert.deepEqual(failures.slice(0, 3), []);
  assert.ok(unanswered < COUNT / 100, `no oracle could run ${unanswered} queries`);
  assert.ok(withRows > COUNT / 3, `only ${withRows} queries return rows`);
});
