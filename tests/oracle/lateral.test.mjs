// A case that the random queries cannot always judge, since DuckDB gets it wrong.

import assert from "node:assert/strict";
import { test } from "node:test";
import { execute, planscope, postgres } from "./engines.mjs";
import { difference } from "./rows.mjs";

test("a LATERAL subquery's ROLLUP gives its grand total even when it finds no rows", async () => {
  const schema = "CREATE TABLE t (a INTEGER, b INTEGER); INSERT INTO t VALUES (1, 2), (2, 2), (3, NULL);";
  const query =
    "SELECT t.a, s.* FROM t, LATERAL (SELECT u.a, count(*) FROM t u WHERE u.b = t.a GROUP BY ROLLUP (u.a)) s";
  const oracle = await postgres();
  await oracle.run(schema);
  const expected = await oracle.rows(query);
  await oracle.close();
  assert.equal(expected.length, 5);
  assert.ok(!difference(execute(await planscope(), { schema, query }), expected, { ordered: false }));
});
