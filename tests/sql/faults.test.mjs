// Scripts that once gave wrong rows or were refused. Each must give PostgreSQL's headers and rows, or fail as it does.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { PGlite } from "@electric-sql/pglite";
import { difference } from "../oracle/rows.mjs";
import { cli } from "../support/cli.mjs";
import { needsShared, readShared, sharedPath } from "../support/shared.mjs";

const [DATE, TIMESTAMP] = [1082, 1114];

test("each script that once failed agrees with PostgreSQL", needsShared, async (t) => {
  const postgres = await PGlite.create({ parsers: { [DATE]: String, [TIMESTAMP]: String } });
  for (const name of readdirSync(sharedPath("faults/sql"))) {
    await t.test(name, async () => {
      const { status, stdout, stderr } = cli(["run", sharedPath(`faults/sql/${name}`), "--format", "json"]);
      await postgres.exec("BEGIN");
      const outcome = await postgres
        .exec(readShared(`faults/sql/${name}`), { rowMode: "array" })
        .catch(String);
      await postgres.exec("ROLLBACK");
      if (typeof outcome === "string") return assert.match(stderr, /is not a valid/, outcome);
      assert.equal(status, 0, stderr);
      const expected = outcome.filter(({ fields }) => fields.length > 0);
      const results = stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
      const headers = (columns) => columns.map(({ name }) => name);
      assert.deepEqual(
        results.map(({ columns }) => headers(columns)),
        expected.map(({ fields }) => headers(fields)),
      );
      for (const [at, { rows }] of results.entries())
        assert.equal(difference(rows, expected[at].rows), undefined);
    });
  }
  await postgres.close();
});
