// node tests/fuzz/damage/run.mjs SECONDS [READER…]: fuzzes each reader for that much processor time, and stops
// at the first fault. An input that takes seconds is a fault too.

import { attempt, READERS } from "./mutate.mjs";

const SLOW = 5;
const [seconds = "600", ...named] = process.argv.slice(2);
const clock = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;

for (const reader of named.length > 0 ? named : Object.keys(READERS)) {
  const outcomes = { read: 0, refused: 0 };
  const end = clock() + Number(seconds);
  for (let seed = Date.now() % 2 ** 30, start = clock(); start < end; seed++) {
    outcomes[await attempt(reader, seed)]++;
    const now = clock();
    if (now - start > SLOW) throw new Error(`${reader}, seed ${seed}: took ${Math.round(now - start)} s`);
    start = now;
  }
  console.log(`${reader}: ${outcomes.read} read, ${outcomes.refused} refused, no fault`);
}
