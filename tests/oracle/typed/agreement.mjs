// Runs typed expressions in Planscope and in PostgreSQL. Each must give the same type and the same text,
// fail in both, or be refused by name.

import { PGlite } from "@electric-sql/pglite";
import { load } from "planscope";
import { Random } from "../../support/random.mjs";
import { typedQuery } from "./generator.mjs";
import { PRELUDE, table } from "./values.mjs";

const CASES_PER_TABLE = 100;

const TYPE_NAMES = {
  16: "BOOLEAN",
  17: "BYTEA",
  20: "BIGINT",
  21: "SMALLINT",
  23: "INTEGER",
  25: "TEXT",
  700: "REAL",
  701: "DOUBLE",
  790: "MONEY",
  869: "inet",
  1042: "BPCHAR",
  1043: "VARCHAR",
  1082: "DATE",
  1083: "TIME",
  1114: "TIMESTAMP",
  1184: "TIMESTAMPTZ",
  1186: "INTERVAL",
  1700: "NUMERIC",
  2950: "UUID",
  3802: "jsonb",
};
const AS_TEXT = Object.fromEntries(Object.keys(TYPE_NAMES).map((id) => [id, String]));

/** Without its limits, as PostgreSQL names it. */
const baseType = (name) => name.replace(/\(.*/, "").replace("DECIMAL", "NUMERIC").replace(/^CHAR/, "BPCHAR");

function ours(engine, scenario) {
  let run;
  try {
    run = engine.optimize({ version: 1, ...scenario });
    const { rows, columns } = run.execute();
    return { rows, types: columns.map(({ type }) => baseType(type)) };
  } catch (error) {
    if (error.name !== "PlanscopeError" || error.kind === "internal") throw error;
    return { error: error.reason, isRefusal: error.kind === "unsupported" };
  } finally {
    run?.free();
  }
}

async function theirs(database, sql) {
  try {
    const [{ rows, fields }] = await database.exec(sql, { rowMode: "array", parsers: AS_TEXT });
    return { rows, types: fields.map(({ dataTypeID }) => TYPE_NAMES[dataTypeID] ?? "mood") };
  } catch (error) {
    // Class 42 says that there is no such operator or cast. Planscope takes some of those from other engines.
    return { error: error.message, isIllTyped: error.code.startsWith("42") };
  }
}

function isSameValue(value, text, isApproximate) {
  if (typeof value === "boolean") return text === (value ? "t" : "f");
  if (typeof value !== "number" || text === null) return value === text;
  return Math.abs(value - Number(text)) <= (isApproximate ? 1e-15 * Math.abs(value) : 0);
}

function difference(actual, expected, isApproximate) {
  if (actual.error || expected.error) return actual.error && expected.error ? undefined : "only one fails";
  if (actual.types.join() !== expected.types.join()) return "the types differ";
  const [values, texts] = [actual.rows.flat(), expected.rows.flat()];
  const isSame =
    values.length === texts.length &&
    values.every((value, at) => isSameValue(value, texts[at], isApproximate));
  return isSame ? undefined : "the values differ";
}

/** PostgreSQL may compute an operand that cannot change the result, and fail on it. Planscope need not. */
function skipsFailure(engine, schema, sql, parts) {
  const canSkip = /CASE|coalesce| AND | OR | IN \(| ANY | ALL |WHERE|JOIN|\(\(.*, /.test(sql);
  return canSkip && parts.some((query) => ours(engine, { schema, query }).error);
}

/** Checks seeds from `first` on, until `count` cases were well typed. */
export async function typedAgreement(first, count) {
  let engine = await load();
  const database = await PGlite.create();
  await database.exec(PRELUDE);
  const tally = { cases: 0, equal: 0, bothFail: 0, skipsFailure: 0, refused: {}, illTyped: 0, failures: [] };
  let schema;
  for (let seed = first; tally.cases < count; seed++) {
    if (!schema || seed % CASES_PER_TABLE === 0) {
      const script = table(new Random(-1 - Math.floor(seed / CASES_PER_TABLE)), 4);
      await database.exec(`DROP TABLE IF EXISTS v; ${script}`);
      schema = PRELUDE + script;
    }
    const { sql, parts, isApproximate } = typedQuery(new Random(seed));
    const expected = await theirs(database, sql);
    let actual;
    try {
      actual = ours(engine, { schema, query: sql });
    } catch (error) {
      tally.failures.push({ seed, sql, problem: error.message });
      engine = await load();
      continue;
    }
    if (expected.isIllTyped) {
      tally.illTyped++;
      continue;
    }
    tally.cases++;
    const problem = difference(actual, expected, isApproximate);
    if (!problem) tally[expected.error ? "bothFail" : "equal"]++;
    else if (actual.isRefusal) {
      const construct = actual.error.replace(/'.*'|-?\d[\d.e+]*/g, "…");
      tally.refused[construct] = (tally.refused[construct] ?? 0) + 1;
    } else if (expected.error && skipsFailure(engine, schema, sql, parts)) tally.skipsFailure++;
    else tally.failures.push({ seed, sql, problem, actual, expected });
  }
  await database.close();
  tally.failures.sort((a, b) => a.sql.length - b.sql.length);
  return tally;
}
