// node tests/oracle/typed/run.mjs [COUNT] [FIRST]: typed expressions against PostgreSQL, the shortest failures first.

import { typedAgreement } from "./agreement.mjs";

const [count = 500_000, first = 0] = process.argv.slice(2).map(Number);
const { failures, ...tally } = await typedAgreement(first, count);
const outcome = (result) => result?.error ?? JSON.stringify([result?.types, result?.rows.flat()]);
for (const { seed, sql, problem, actual, expected } of failures) {
  console.log(`${seed}: ${sql}\n  ${problem}: ${outcome(actual)} | PostgreSQL: ${outcome(expected)}`);
}
console.log({ ...tally, failures: failures.length });
process.exitCode = failures.length > 0 ? 1 : 0;
