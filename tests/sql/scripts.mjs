// Runs a script here and in another engine, and expects the same rows, or an error from both.

import assert from "node:assert/strict";
import { execute, planscope } from "../oracle/engines.mjs";

export const engine = await planscope();
export const rows = (schema, query) => execute(engine, { schema, query });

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
