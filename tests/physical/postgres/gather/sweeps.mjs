// Sweeps along which PostgreSQL's plan flips.

import { Random } from "../../../support/random.mjs";
import { findFlip, pointOf } from "../flip.mjs";
import { randomSweep, sweptAt } from "../random/sweeps.mjs";

const TRIES_FOR_EACH = 300;
/** A flip keeps this ratio from both ends, so that one that is nearly right is still found. */
const MARGIN = 1.2;

/** Each case is the point just past the flip, and also has `sweep`, `flip` and the plan `below` it. */
export async function gatherSweeps(servers, seed, count) {
  const application = await servers.application(seed);
  const counts = {};
  const cases = [];
  for (let i = 0; i < count; i++) {
    const swept = sweptAt(i);
    counts[swept] = (counts[swept] ?? 0) + 1;
    const found = await sweepWithFlip(new Random(seed * 100_003 - 2 - i), application, swept, cases);
    cases.push({ name: `${swept}-${counts[swept]}`, ...found });
  }
  return { cases, dump: await application.database.dump() };
}

async function sweepWithFlip(random, application, swept, earlier) {
  for (let tries = 0; tries < TRIES_FOR_EACH; tries++) {
    const sweep = await randomSweep(random, application, swept);
    const { flip, below, above } = await findFlip(sweep, (point) => application.database.plan(point));
    // Different queries often flip at the same place, where one scan that they share does.
    if (earlier.some((item) => item.flip === flip)) continue;
    if (flip && flip > sweep.low * MARGIN && flip < sweep.high / MARGIN)
      return { ...pointOf(sweep, flip), plan: above, sweep, flip, below };
  }
  throw new Error(`Seed ${application.schema.seed} gives no query whose plan flips with ${swept}.`);
}
