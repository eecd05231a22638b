// Runs seeded random queries in Planscope and in PostgreSQL, and collects the disagreements.

import { load } from "planscope";
import { postgres } from "../../oracle/engines.mjs";
import { difference } from "../../oracle/rows.mjs";
import { Random } from "../../support/random.mjs";
import { rowsOf } from "../../support/runs.mjs";
import { beliefs, variables } from "./beliefs.mjs";
import { query } from "./queries.mjs";
import { database } from "./tables.mjs";

const QUERIES_PER_DATABASE = 50;

/**
 * Checks the queries numbered `first` to `first + count - 1`. Each is run twice: as it is by default, and under
 * random passes, settings and statistics. A query fails if either run differs from PostgreSQL.
 */
export async function differential(first, count) {
  let engine = await load();
  const known = variables(engine);
  const oracle = await postgres();
  const tally = { withRows: 0, failures: [] };
  let data;
  for (let seed = first; seed < first + count; seed++) {
    if (!data || seed % QUERIES_PER_DATABASE === 0) {
      data = database(new Random(-1 - Math.floor(seed / QUERIES_PER_DATABASE)));
      await oracle.run(`DROP TABLE IF EXISTS ${data.tables.map(({ name }) => name)} CASCADE; ${data.script}`);
    }
    const random = new Random(seed);
    const { sql, standardSql, ordered } = query(random, data.tables);
    const plain = { schema: data.script, query: sql };
    let scenario = plain;
    const fail = (problem) => tally.failures.push({ seed, problem, scenario: { version: 1, ...scenario } });
    try {
      const rows = rowsOf(engine, plain);
      tally.withRows += Number(rows.length > 0);
      const problem = difference(rows, await oracle.rows(standardSql), { ordered });
      if (problem) fail(`PostgreSQL: ${problem}`);

      scenario = { ...plain, ...beliefs(random, known, data.tables) };
      const changed = difference(rowsOf(engine, scenario), rows, { ordered });
      if (changed) fail(`other settings change the result: ${changed}`);
    } catch (error) {
      fail(error.message);
      if (error.name !== "PlanscopeError") engine = await load();
    }
  }
  await oracle.close();
  tally.failures.sort((a, b) => a.scenario.query.length - b.scenario.query.length);
  return tally;
}
