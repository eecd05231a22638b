// A quick batch of random queries. `npm run fuzz` runs 100,000.

import assert from "node:assert/strict";
import { test } from "node:test";
import { differential } from "./queries/differential.mjs";

const COUNT = 1500;

test("random queries agree with PostgreSQL, under any passes, settings and statistics", async () => {
  const { failures, withRows } = await differential(0, COUNT);
  assert.deepEqual(failures.slice(0, 3), []);
  assert.ok(withRows > COUNT / 3, `only ${withRows} queries return rows`);
});
