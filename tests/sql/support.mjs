// Planscope and PostgreSQL over one schema.

import assert from "node:assert/strict";
import { after } from "node:test";
import { load } from "planscope";
import { postgres } from "../oracle/engines.mjs";
import { difference } from "../oracle/rows.mjs";
import { using } from "../support/runs.mjs";

export async function beside(schema) {
  const [engine, pg] = [await load(), await postgres()];
  await pg.run(schema);
  after(() => pg.close());

  const withRun = (scenario, use) => using(engine, { schema, ...scenario }, use);
  const result = (query, scenario) => withRun({ query, ...scenario }, (run) => run.execute());

  /** How the query's rows or headers differ from PostgreSQL's, if they do. */
  async function disagreement(query, scenario) {
    const [{ fields }] = await pg.run(query);
    const [headers, expected] = [fields.map((field) => field.name), await pg.rows(query)];
    try {
      const { columns, rows } = result(query, scenario);
      const names = columns.map((column) => column.name);
      if (String(names) !== String(headers)) return `headed ${names}, expected ${headers}`;
      return difference(rows, expected, { ordered: /ORDER BY [^()]*(\(\w+\))?$/.test(query) });
    } catch (error) {
      return error.message;
    }
  }

  /** Runs `check` on every query, and fails with all that it has to say. */
  async function checkAll(queries, check) {
    const faults = [];
    for (const query of queries) {
      const fault = await check(query).catch((error) => error.message);
      if (fault) faults.push(`${query}\n    ${fault}`);
    }
    assert.equal(faults.length, 0, `${faults.length} faults:\n${faults.slice(0, 40).join("\n")}`);
  }

  const agree = (queries, scenario) => checkAll(queries, (query) => disagreement(query, scenario));
  return { engine, pg, withRun, result, disagreement, checkAll, agree };
}
