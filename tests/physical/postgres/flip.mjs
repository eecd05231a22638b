// Where a plan changes as one number grows. The server and Planscope are searched in the same way.
//
// A sweep is `{ before, query, unit, origin, low, high }`. One of its texts has `$x` where the number
// goes. The number is a distance from `origin`, which is 0 for a setting, and for a constant is the
// least value of its column.

import { differenceOf } from "./compare/plans.mjs";

/** Bisection stops at this ratio, which is far finer than what counts as agreeing. */
const PRECISION = 1.002;

const timestamp = (seconds) => new Date(Math.round(seconds) * 1000).toISOString().replace("T", " ");

const SPELLINGS = {
  real: (value) => String(Number(value.toPrecision(6))),
  integer: (value) => String(Math.round(value)),
  kilobytes: (value) => `'${Math.round(value)}kB'`,
  date: (seconds) => `'${timestamp(seconds).slice(0, 10)}'`,
  time: (seconds) => `'${timestamp(seconds).slice(0, 19)}'`,
};

export const spell = ({ unit, origin }, distance) => SPELLINGS[unit](origin + distance);

/** The `{ before, query }` at one point of a sweep. */
export function pointOf(sweep, distance) {
  const fill = (text) => text.replace("$x", spell(sweep, distance));
  return { before: fill(sweep.before), query: fill(sweep.query) };
}

/**
 * `{ flip, below, above }`: where the plan stops being the one at `low`, and the plans on both
 * sides. There is no `flip` if both ends have the same plan.
 */
export async function findFlip(sweep, planOf) {
  const planAt = (distance) => planOf(pointOf(sweep, distance));
  let { low, high } = sweep;
  let below = await planAt(low);
  let above = await planAt(high);
  if (!differenceOf(below, above)) return { below, above };
  while (high / low > PRECISION) {
    // The ends are orders of magnitude apart, and the tolerance is a ratio.
    const middle = Math.sqrt(low * high);
    const plan = await planAt(middle);
    if (differenceOf(below, plan)) [high, above] = [middle, plan];
    else [low, below] = [middle, plan];
  }
  return { flip: high, below, above };
}
