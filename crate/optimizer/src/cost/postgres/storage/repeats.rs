//! How often the keys of an index repeat, which decides what deduplication saves.
//!
//! Each row is taken to draw its key at random, so the rows of one key follow Poisson's distribution.

use plan::statistics::ColumnStatistics;

/// Chances that differ by less than this factor are treated as one.
const ALIKE: f64 = 1.2;
/// From this average on, all the keys of a class are taken to have the same number of rows.
const MANY: f64 = 40.0;
/// Stands for the chance of a key that never repeats.
const NEVER: f64 = 1e-30;

/// So many possible keys, each of which a row has by this chance.
#[derive(Clone, Copy)]
struct Class {
    keys: f64,
    chance: f64,
}

#[derive(Clone)]
pub struct Repeats(Vec<Class>);

impl Repeats {
    pub fn never() -> Repeats {
        Repeats::evenly(1.0, 1.0)
    }

    /// Of `distinct` equally likely keys in so many rows.
    pub fn evenly(distinct: f64, rows: f64) -> Repeats {
        Repeats(vec![Class::showing(distinct, 1.0, rows)])
    }

    /// Of a column of so many rows. NULL repeats like any other key.
    pub fn of_column(column: &ColumnStatistics, distinct: f64, rows: f64) -> Repeats {
        let common = column.common.iter().map(|common| common.fraction);
        let single = |chance| Class { keys: 1.0, chance };
        let mut classes: Vec<Class> = common.chain(column.null_fraction).map(single).collect();
        let others = (distinct - column.common.len() as f64).max(1.0);
        classes.push(Class::showing(others, column.other_fraction(), rows));
        Repeats::merged(classes)
    }

    /// Of the pairs of this key and an independent one.
    pub fn with(&self, other: &Repeats) -> Repeats {
        let pairs = self.0.iter().flat_map(|a| {
            other.0.iter().map(|b| Class {
                keys: a.keys * b.keys,
                chance: a.chance * b.chance,
            })
        });
        Repeats::merged(pairs.collect())
    }

    fn merged(mut classes: Vec<Class>) -> Repeats {
        classes.retain(|class| class.chance > 0.0 && class.keys > 0.0);
        for class in classes.iter_mut().filter(|class| class.chance < NEVER) {
            (class.keys, class.chance) = (class.keys * class.chance / NEVER, NEVER);
        }
        classes.sort_by(|a, b| a.chance.total_cmp(&b.chance));
        classes.dedup_by(|next, kept| {
            let is_alike = next.chance < kept.chance * ALIKE;
            if is_alike {
                let share = kept.keys * kept.chance + next.keys * next.chance;
                kept.keys += next.keys;
                kept.chance = share / kept.keys;
            }
            is_alike
        });
        Repeats(classes)
    }

    /// The different keys among so many rows.
    pub fn distinct(&self, rows: f64) -> f64 {
        let drawn = |class: &Class| class.keys * -libm::expm1(-rows * class.chance);
        self.0.iter().map(drawn).sum()
    }

    /// Among so many rows: a number of rows, and how many keys have that many.
    pub fn groups(&self, rows: f64) -> Vec<(f64, f64)> {
        let mut groups = Vec::new();
        for class in &self.0 {
            let average = rows * class.chance;
            if average >= MANY {
                groups.push((average, class.keys));
                continue;
            }
            let mut keys = class.keys * libm::exp(-average);
            for size in (1..=(2.0 * average) as u32 + 8).map(f64::from) {
                keys *= average / size;
                groups.push((size, keys));
            }
        }
        groups
    }
}

impl Class {
    /// The class of which `distinct` keys show up in a `share` of the rows. More are possible than were drawn.
    fn showing(distinct: f64, share: f64, rows: f64) -> Class {
        // A key that is drawn at all has a ÷ (1 − e⁻ᵃ) rows, where a is the average of all. Solve for a.
        let seen = (rows * share / distinct.max(1.0)).max(1.0);
        let mut average = seen.min(2.0 * (seen - 1.0));
        for _ in 0..20 {
            average = seen * -libm::expm1(-average);
        }
        let chance = (average / rows.max(1.0)).max(NEVER);
        Class {
            keys: share / chance,
            chance,
        }
    }
}
