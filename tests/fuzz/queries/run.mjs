// node tests/fuzz/queries/run.mjs [COUNT] [FIRST]
// Each failure is saved as a scenario in target/fuzz, which `planscope run` and the page can open.

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { differential } from "./differential.mjs";

const [count = 100_000, first = 0] = process.argv.slice(2).map(Number);
const { failures, ...tally } = await differential(first, count);

const folder = new URL("../../../target/fuzz/", import.meta.url);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
for (const { seed, scenario } of failures)
  writeFileSync(new URL(`${seed}.json`, folder), JSON.stringify(scenario, null, 2));

// One of each kind, the shortest.
const kinds = new Map();
for (const failure of failures) {
  const kind = failure.problem.replace(/\d|".*|\(.*|;.*|, in .*|\w+\.\w+/g, "").slice(0, 60);
  kinds.set(kind, [...(kinds.get(kind) ?? []), failure]);
}
for (const alike of kinds.values()) {
  const [{ problem, scenario }] = alike;
  console.log(
    `${alike.length} × (seeds ${alike
      .slice(0, 8)
      .map(({ seed }) => seed)
      .join(", ")})\n${scenario.query}\n${problem}\n`,
  );
}
console.log(`${count} queries from seed ${first}: ${failures.length} failed`, tally);
process.exitCode = failures.length > 0 ? 1 : 0;
