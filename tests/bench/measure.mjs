// Timing and reporting, shared by the benchmarks.

/** The value below which this share of the values lies. */
export function quantile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  const place = share * (sorted.length - 1);
  return (sorted[Math.floor(place)] + sorted[Math.ceil(place)]) / 2;
}

export const median = (values) => quantile(values, 0.5);

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/**
 * The median milliseconds of each contender in `{ name: work }`. They take turns, so that a slow
 * moment of the machine falls on all of them.
 */
export async function race(contenders, { rounds = 5, warmUp = 2 } = {}) {
  const entries = Object.entries(contenders).map(([name, work]) => ({ name, work, times: [] }));
  for (let round = -warmUp; round < rounds; round++) {
    for (const { work, times } of entries) {
      const start = performance.now();
      await work();
      if (round >= 0) times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)]));
}

export const format = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

export function heading(title) {
  console.log(`\n${title}`);
}

export function figure(label, value, unit = "ms") {
  console.log(`  ${label.padEnd(52)}${format(value).padStart(10)} ${unit}`);
}

/** A figure beside its target, which is `{ atLeast }` or `{ atMost }`. */
export function verdict(label, value, unit, { atLeast, atMost }) {
  const met = atLeast === undefined ? value <= atMost : value >= atLeast;
  const target = atLeast === undefined ? `at most ${atMost}` : `at least ${atLeast}`;
  figure(label, value, `${unit.padEnd(4)} ${met ? "meets" : "MISSES"} ${target}`);
}
