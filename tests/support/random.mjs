/** A seeded source of choices (mulberry32). */
export class Random {
  constructor(seed) {
    this.state = Math.imul(seed, 0x9e3779b1);
  }

  fraction() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  below = (bound) => Math.floor(this.fraction() * bound);

  pick = (items) => items[this.below(items.length)];

  /** From `low` to `high`, both included. */
  integer(low, high) {
    return low + this.below(high - low + 1);
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  /** Calls one of `[weight, make]`, in proportion to the weights. A weight may be `false`. */
  weighted(choices) {
    let left = this.fraction() * choices.reduce((sum, [weight]) => sum + Number(weight), 0);
    for (const [weight, make] of choices) {
      left -= Number(weight);
      if (left < 0) return make();
    }
    throw new Error("no choice has a weight");
  }

  list(low, high, make) {
    return Array.from({ length: this.integer(low, high) }, (_, index) => make(index));
  }

  shuffled(items) {
    const keyed = items.map((item) => [this.fraction(), item]);
    return keyed.sort((a, b) => a[0] - b[0]).map(([, item]) => item);
  }
}
