//! The product of the factors that apply to a set, in a few table look-ups.

use std::ops::{BitOr, Mul};

use super::{Factor, members};

/// Divisors are kept apart until the end, so that whole numbers give whole answers.
#[derive(Clone, Copy)]
pub struct Ratio {
    times: f64,
    over: f64,
}

impl Ratio {
    const ONE: Ratio = Ratio {
        times: 1.0,
        over: 1.0,
    };

    pub fn times(times: f64) -> Ratio {
        Ratio { times, over: 1.0 }
    }

    pub fn over(over: f64) -> Ratio {
        Ratio { times: 1.0, over }
    }

    /// How far its parts are from 1, unless it is zero.
    pub fn spread(self) -> f64 {
        let spread = |part: f64| {
            if part > 0.0 {
                part.max(1.0 / part)
            } else {
                1.0
            }
        };
        spread(self.over) * spread(self.times)
    }

    pub fn at_least(self, least: f64) -> Ratio {
        Ratio {
            times: self.times.max(least),
            ..self
        }
    }

    #[inline]
    pub fn value(self) -> f64 {
        self.times / self.over
    }
}

impl Mul for Ratio {
    type Output = Ratio;

    #[inline]
    fn mul(self, other: Ratio) -> Ratio {
        Ratio {
            times: self.times * other.times,
            over: self.over * other.over,
        }
    }
}

const CHUNK: usize = 6;

/// Folds any subset of up to 64 items, with one look-up for every `CHUNK` of them.
struct Folds<T>(Vec<T>);

impl<T: Copy> Folds<T> {
    fn new(items: &[T], identity: T, combine: impl Fn(T, T) -> T) -> Folds<T> {
        let mut table = Vec::with_capacity(items.len().div_ceil(CHUNK) << CHUNK.min(items.len()));
        for chunk in items.chunks(CHUNK) {
            let start = table.len();
            table.push(identity);
            for &item in chunk {
                for known in start..table.len() {
                    table.push(combine(table[known], item));
                }
            }
        }
        Folds(table)
    }

    #[inline]
    fn of(&self, mut subset: u64, mut folded: T, combine: impl Fn(T, T) -> T) -> T {
        let mut start = 0;
        while subset != 0 {
            folded = combine(folded, self.0[start + (subset % (1 << CHUNK)) as usize]);
            subset >>= CHUNK;
            start += 1 << CHUNK;
        }
        folded
    }
}

/// Up to 64 factors.
struct Batch {
    all: u64,
    /// For some relations, the factors that need any of them.
    needing: Folds<u64>,
    ratios: Folds<Ratio>,
}

#[derive(Default)]
pub struct Products {
    relations: u64,
    batches: Vec<Batch>,
}

impl Products {
    pub fn new(factors: &[Factor], relations: usize, least: f64) -> Products {
        let batch = |factors: &[Factor]| {
            let (mut needing, mut ratios) = ([0; 64], [Ratio::ONE; 64]);
            for (index, factor) in factors.iter().enumerate() {
                for relation in members(factor.relations) {
                    needing[relation] |= 1 << index;
                }
                ratios[index] = factor.ratio().at_least(least);
            }
            Batch {
                all: u64::MAX >> (64 - factors.len()),
                needing: Folds::new(&needing[..relations], 0, u64::bitor),
                ratios: Folds::new(&ratios[..factors.len()], Ratio::ONE, Ratio::mul),
            }
        };
        Products {
            relations: u64::MAX >> (64 - relations.max(1)),
            batches: factors.chunks(64).map(batch).collect(),
        }
    }

    #[inline]
    pub fn of(&self, set: u64) -> Ratio {
        let mut product = Ratio::ONE;
        for batch in &self.batches {
            let unmet = batch.needing.of(self.relations & !set, 0, u64::bitor);
            product = batch.ratios.of(batch.all & !unmet, product, Ratio::mul);
        }
        product
    }
}
