// Every type, cast, operator and function against PostgreSQL. `node tests/oracle/typed/run.mjs` runs ten times as many.

import assert from "node:assert/strict";
import { test } from "node:test";
import { typedAgreement } from "./typed/agreement.mjs";

const COUNT = 50_000;

test("typed expressions give PostgreSQL's types and values, or are refused by name", async () => {
  const { failures, equal, skipsFailure } = await typedAgreement(0, COUNT);
  assert.deepEqual(failures.slice(0, 5), []);
  // Refusing or failing on everything would agree too.
  assert.ok(equal > COUNT * 0.75, `only ${equal} cases gave values`);
  assert.ok(skipsFailure < COUNT / 200, `${skipsFailure} cases failed only in PostgreSQL`);
});
