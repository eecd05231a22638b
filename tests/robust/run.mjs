// node tests/robust/run.mjs SECONDS [READER…]: fuzzes each reader for that long, and stops at the first fault.

import { attempt, READERS } from "./mutate.mjs";

const [seconds = "600", ...named] = process.argv.slice(2);
for (const reader of named.length > 0 ? named : Object.keys(READERS)) {
  const outcomes = { read: 0, refused: 0 };
  const start = Date.now();
  for (let seed = start % 2 ** 30; Date.now() - start < seconds * 1000; seed++)
    outcomes[attempt(reader, seed)]++;
  console.log(`${reader}: ${outcomes.read} read, ${outcomes.refused} refused, no fault`);
}
