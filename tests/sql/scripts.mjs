// Runs a script here and in another engine, and expects the same rows, or an error from both.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { load } from "planscope";
import { postgres } from "../oracle/engines.mjs";
import { rowsOf } from "../support/runs.mjs";

export const engine = await load();
export const rows = (schema, query) => rowsOf(engine, { schema, query });

const asText = (found) =>
  found.map((row) => JSON.stringify(row.map((value) => (value === null ? null : `${value}`)))).sort();

async function outcome(work) {
  try {
    return asText(await work());
  } catch (error) {
    return error;
  }
}

/** A query that starts with `!` must fail in both engines, and any other in neither. */
export async function assertAgrees(oracle, script, queries) {
  await oracle.run(script);
  for (const written of queries) {
    const query = written.replace(/^!/, "");
    const [ours, theirs] = [
      await outcome(() => rows(script, query)),
      await outcome(async () => {
        // The last statement gives the rows.
        const statements = query.split("; ");
        for (const statement of statements.slice(0, -1)) await oracle.run(statement);
        return oracle.rows(statements.at(-1));
      }),
    ];
    if (written !== query) {
      assert.ok(theirs instanceof Error, `the oracle accepts ${query}`);
      assert.ok(ours instanceof Error && ours.kind !== "internal", `${query} gives ${ours}`);
    } else {
      assert.ifError(theirs instanceof Error ? theirs : null);
      assert.deepEqual(ours instanceof Error ? ours.message : ours, theirs, query);
    }
  }
}

const FRESH = `ROLLBACK; RESET ALL; DISCARD TEMP;
  DROP SCHEMA IF EXISTS public, auth, app, "App", main, moved CASCADE; CREATE SCHEMA public; SET TimeZone = 'UTC'`;

/** Gives a function that declares a test of one script, in a database that has been emptied. */
export async function againstPostgres() {
  const oracle = await postgres();
  after(() => oracle.close());
  return (name, script, ...queries) =>
    test(name, async () => {
      await oracle.run(FRESH);
      await assertAgrees(oracle, script, queries);
    });
}
