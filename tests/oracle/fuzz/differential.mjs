// Runs seeded random queries in Planscope and in other engines, and collects the disagreements.

import { Random } from "../../support/random.mjs";
import { duckdb, execute, planscope, postgres, sqlite } from "../engines.mjs";
import { difference } from "../rows.mjs";
import { beliefs, variables } from "./beliefs.mjs";
import { query } from "./queries.mjs";
import { database } from "./tables.mjs";

const QUERIES_PER_DATABASE = 50;

/** DuckDB loses the grand total of a LATERAL subquery that finds no rows. PostgreSQL keeps it, as the standard says. */
const isKnownFault = ({ name, problem }, sql) =>
  problem && name.startsWith("DuckDB") && /LATERAL .*(ROLLUP|CUBE|GROUPING SETS)/.test(sql);

/** An engine that is started, and given the present tables, only when it is asked something. */
function oracle(name, start, setUp = "") {
  let [engine, loaded] = [];
  return {
    name,
    close: () => engine?.close(),
    async rows({ tables, script }, sql) {
      engine ??= await start();
      if (loaded !== script) {
        const drops = tables.map((table) => `DROP TABLE IF EXISTS ${table.name};`).reverse();
        await engine.run(setUp + drops.join("") + script);
        loaded = script;
      }
      try {
        return await engine.rows(sql);
      } catch (error) {
        // DuckDB shuts down after an internal error.
        if (/^(FATAL|INTERNAL) /.test(error.message)) {
          engine.close();
          [engine, loaded] = [];
        }
        return undefined;
      }
    },
  };
}

/**
 * Checks the queries numbered `first` to `first + count - 1`. Each is run twice: as it is by default, and under
 * random passes, settings and statistics. The oracles have faults and gaps of their own, so where the first
 * disagrees the next is asked. A query fails if no oracle agrees, or if Planscope's two runs differ.
 */
export async function differential(first, count) {
  let engine = await planscope();
  const known = variables(engine);
  const oracles = [
    oracle("SQLite", sqlite),
    oracle("DuckDB", duckdb),
    oracle("DuckDB, unoptimized", duckdb, "PRAGMA disable_optimizer;"),
    oracle("PostgreSQL", postgres),
  ];
  const tally = { agreed: {}, withRows: 0, unanswered: 0, failures: [] };
  let data;
  for (let seed = first; seed < first + count; seed++) {
    if (!data || seed % QUERIES_PER_DATABASE === 0)
      data = database(new Random(-1 - Math.floor(seed / QUERIES_PER_DATABASE)));
    const random = new Random(seed);
    const portable = random.chance(0.7);
    const { sql, ordered } = query(random, data.tables, portable);
    const plain = { schema: data.script, query: sql };
    let scenario = plain;
    const fail = (problem) => tally.failures.push({ seed, problem, scenario: { version: 1, ...scenario } });
    try {
      const rows = execute(engine, plain);
      const [verdicts, asked] = [[], oracles.slice(portable ? 0 : 1)];
      for (const { name, rows: ask } of asked) {
        const expected = await ask(data, sql);
        if (expected) verdicts.push({ name, problem: difference(rows, expected, { ordered }) });
        if (expected && !verdicts.at(-1).problem) break;
      }
      const last = verdicts.at(-1);
      if (!last || isKnownFault(last, sql)) tally.unanswered++;
      else if (last.problem) fail(verdicts.map(({ name, problem }) => `${name}: ${problem}`).join("\n"));
      else tally.agreed[last.name] = (tally.agreed[last.name] ?? 0) + 1;
      tally.withRows += Number(rows.length > 0);

      scenario = { ...plain, ...beliefs(random, known, data.tables) };
      const changed = difference(execute(engine, scenario), rows, { ordered });
      if (changed && !last?.problem) fail(`other settings change the result: ${changed}`);
    } catch (error) {
      fail(error.message);
      if (error.name !== "PlanscopeError") engine = await planscope();
    }
  }
  for (const { close } of oracles) await close();
  tally.failures.sort((a, b) => a.scenario.query.length - b.scenario.query.length);
  return tally;
}
