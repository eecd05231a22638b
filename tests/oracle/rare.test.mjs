// Shapes that the random queries reach too seldom, or that only PostgreSQL can judge.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { load } from "planscope";
import { rowsOf } from "../support/runs.mjs";
import { postgres } from "./engines.mjs";
import { difference } from "./rows.mjs";

const schema = "CREATE TABLE t (a INTEGER, b INTEGER); INSERT INTO t VALUES (1, 2), (2, 2), (3, NULL);";
const queries = {
  "a LATERAL subquery's ROLLUP gives its grand total even when it finds no rows":
    "SELECT t.a, s.* FROM t, LATERAL (SELECT u.a, count(*) FROM t u WHERE u.b = t.a GROUP BY ROLLUP (u.a)) s",
  "a mark that is still read is resolved above one that is not": `
    SELECT o.a, x.a FROM t o
    LEFT JOIN (t x JOIN t y ON x.a = y.a AND NOT EXISTS (SELECT 1 FROM t z WHERE z.b = y.a))
    ON x.a IN (SELECT w.a FROM t w WHERE w.a <> o.a AND w.a = y.a)`,
};

const [engine, oracle] = [await load(), await postgres()];
await oracle.run(schema);
after(() => oracle.close());

for (const [name, query] of Object.entries(queries)) {
  test(name, async () => {
    const expected = await oracle.rows(query);
    assert.ok(expected.length > 3);
    assert.ok(!difference(rowsOf(engine, { schema, query }), expected, { ordered: false }));
  });
}
