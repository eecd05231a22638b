//! The rows of any set of a join block's relations.
//!
//! A set's estimate depends on the set alone, never on the order in which it was joined: it is the
//! product of its relations' rows and of every factor whose relations it holds.

mod class;
mod equalities;
mod factors;
mod joins;
mod keys;
mod non_inner;
mod product;

use plan::caption::number;
use plan::{Name, same_name};
use rustc_hash::FxHashMap;
use search::RelSet;

use self::class::Class;
pub use self::class::Member;
pub use self::joins::Joins;
use self::joins::NonInnerJoin;
use self::product::{Products, Ratio};
use super::duckdb::Forest;
use super::why::CEILING;
use super::{Derivation, Figure, PlanEstimator};
use crate::fork::JoinBlock;
use crate::settings::Rounding;

/// Multiplies or divides the rows of every set that holds `relations`.
pub struct Factor {
    pub relations: u64,
    pub divides: bool,
    pub figure: Figure,
}

impl Factor {
    pub fn times(relations: u64, figure: Figure) -> Factor {
        Factor {
            relations,
            divides: false,
            figure,
        }
    }

    pub fn over(relations: u64, figure: Figure) -> Factor {
        Factor {
            relations,
            divides: true,
            figure,
        }
    }

    fn ratio(&self) -> Ratio {
        if self.divides {
            Ratio::over(self.figure.value)
        } else {
            Ratio::times(self.figure.value)
        }
    }
}

pub struct BlockEstimator {
    aliases: Vec<Name>,
    /// The relations' own rows come first, in order.
    factors: Vec<Factor>,
    /// How many of the last factors carry a stated set's error on to larger sets.
    corrections: usize,
    /// The same factors, arranged for speed.
    products: Products,
    /// Classes of three or more relations, whose factor depends on which of them a set holds.
    classes: Vec<Class>,
    forest: Option<Forest>,
    stated: FxHashMap<u64, f64>,
    rounding: Rounding,
    /// No product of the factors can overflow or underflow, so a zero is a real one.
    moderate: bool,
    /// Stands in for zero where an outer join would have to divide by it.
    least: f64,
}

#[inline]
fn members(set: u64) -> impl Iterator<Item = usize> {
    RelSet(set).iter()
}

impl PlanEstimator<'_> {
    pub fn block(&self, block: &JoinBlock) -> BlockEstimator {
        self.prepare(&block.into())
    }

    pub(super) fn prepare(&self, joins: &Joins) -> BlockEstimator {
        let mut block = BlockEstimator {
            aliases: joins
                .relations
                .iter()
                .map(|relation| relation.0.clone())
                .collect(),
            factors: Vec::with_capacity(2 * joins.relations.len() + 2),
            corrections: 0,
            products: Products::default(),
            classes: Vec::new(),
            forest: None,
            moderate: false,
            stated: FxHashMap::default(),
            rounding: self.env.settings.estimate.rounding,
            least: if joins.non_inner.is_empty() {
                0.0
            } else {
                1e-30
            },
        };
        for (index, (alias, plan)) in joins.relations.iter().enumerate() {
            let mut rows = self.input_rows(plan);
            if let Some(stated) = self
                .stated_rows(alias)
                .filter(|&stated| stated != rows.value)
            {
                rows = self.overridden(stated, rows);
            }
            block
                .factors
                .push(Factor::times(1 << index, rows.named(|| alias.to_string())));
        }
        self.add_conditions(joins, &mut block);
        self.add_correlations(joins, &mut block.factors);
        for join in &joins.non_inner {
            let factor = self.non_inner_factor(joins, join, &block);
            block.factors.push(factor);
        }
        self.add_stated(&mut block);
        let sizes = block
            .factors
            .iter()
            .map(|factor| factor.figure.value.max(block.least))
            .filter(|&size| size > 0.0);
        let widest = block
            .classes
            .iter()
            .map(|class| class.ratio(u64::MAX).spread())
            .product::<f64>();
        let extent = sizes.map(|size| size.max(1.0 / size)).product::<f64>() * widest;
        block.moderate = extent < 1e250 && block.forest.is_none();
        block.products = Products::new(&block.factors, block.aliases.len(), block.least);
        block
    }

    fn add_stated(&self, block: &mut BlockEstimator) {
        let stated = &self.env.statistics.cardinalities;
        let find = |alias: &Name| block.aliases.iter().position(|own| same_name(own, alias));
        let bits: Vec<Option<usize>> = stated.aliases.iter().map(find).collect();
        let mut propagated = Vec::new();
        block.stated.reserve(stated.entries.len());
        for entry in stated
            .entries
            .iter()
            .filter(|entry| entry.relations.count_ones() > 1)
        {
            let (low, high) = (entry.relations as u64, (entry.relations >> 64) as u64);
            let mut named = members(low).chain(members(high).map(|bit| bit + 64));
            if let Some(set) = named.try_fold(0u64, |set, bit| Some(set | 1 << bits[bit]?)) {
                block.stated.insert(set, entry.rows);
                propagated.extend(entry.propagate.then_some(set));
            }
        }
        // Smaller sets first, so that a larger one corrects only what they have left wrong.
        propagated.sort_by_key(|&set| (set.count_ones(), set));
        propagated.dedup();
        for set in propagated {
            let (stated, estimated) = (block.stated[&set], block.careful(set));
            if estimated > 0.0 {
                let arithmetic = || {
                    format!(
                        "{} stated ÷ {} estimated",
                        number(stated),
                        number(estimated)
                    )
                };
                let ratio = self.figure(
                    stated / estimated,
                    "Larger sets are wrong by the same ratio.",
                    arithmetic,
                );
                block.factors.push(Factor::times(
                    set,
                    ratio.named(|| format!("correction of {}", block.name(set))),
                ));
                block.corrections += 1;
            }
        }
    }
}

impl BlockEstimator {
    /// Finite and never negative.
    #[inline]
    pub fn rows(&self, RelSet(set): RelSet) -> f64 {
        if set.is_power_of_two() {
            return self.factors[set.trailing_zeros() as usize].figure.value;
        }
        if !self.stated.is_empty()
            && let Some(&rows) = self.stated.get(&set)
        {
            return rows;
        }
        let mut ratio = self.products.of(set);
        self.for_each_varying(set, |varying| ratio = ratio * varying);
        let rows = ratio.value();
        let sound = (1e-250..1e250).contains(&rows) || rows == 0.0 && self.moderate;
        self.settled(if sound { rows } else { self.careful(set) })
    }

    #[inline]
    fn settled(&self, rows: f64) -> f64 {
        self.rounding
            .apply(if rows < self.least * 1e10 { 0.0 } else { rows })
    }

    #[inline]
    fn for_each_varying(&self, set: u64, mut visit: impl FnMut(Ratio)) {
        for class in self.classes.iter().filter(|class| class.links(set)) {
            class.for_each_ratio(set, &mut visit);
        }
        if let Some(forest) = &self.forest {
            forest.walk(set, &mut |_, divisor| visit(Ratio::over(divisor)));
        }
    }

    /// The factors of a set's own estimate. Its correction is not among them: that is for larger sets.
    fn factors_of(&self, set: u64) -> impl Iterator<Item = &Factor> {
        let (plain, corrections) = self.factors.split_at(self.factors.len() - self.corrections);
        let below = corrections
            .iter()
            .filter(move |factor| factor.relations != set);
        plain
            .iter()
            .chain(below)
            .filter(move |factor| factor.relations & !set == 0)
    }

    /// The product, in an order that neither overflows nor underflows on the way.
    #[cold]
    fn careful(&self, set: u64) -> f64 {
        let (mut fraction, mut exponent) = (1.0, 0);
        let mut multiply = |ratio: Ratio| {
            let (scaled, shift) = libm::frexp(fraction * ratio.at_least(self.least).value());
            (fraction, exponent) = (scaled, exponent + shift);
        };
        self.factors_of(set)
            .for_each(|factor| multiply(factor.ratio()));
        self.for_each_varying(set, multiply);
        let rows = libm::ldexp(fraction, exponent);
        if rows > 0.0 { rows.min(CEILING) } else { 0.0 }
    }

    fn name(&self, set: u64) -> String {
        members(set)
            .map(|index| &*self.aliases[index])
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// `None` unless `estimator`, which made this, is explaining.
    pub fn derivation(&self, RelSet(set): RelSet, estimator: &PlanEstimator) -> Option<Derivation> {
        self.figure(set, estimator).into_derivation()
    }

    pub(super) fn figure(&self, set: u64, estimator: &PlanEstimator) -> Figure {
        if set.is_power_of_two() {
            return self.factors[set.trailing_zeros() as usize].figure.clone();
        }
        if estimator.names.is_none() {
            return Figure::new(self.rows(RelSet(set)), None);
        }
        let mut varying: Vec<Factor> = self
            .classes
            .iter()
            .filter(|class| class.links(set))
            .map(|class| class.factor(set, estimator))
            .collect();
        varying.extend(
            self.forest
                .iter()
                .flat_map(|forest| forest.factors(set, estimator)),
        );
        let factors: Vec<&Factor> = self.factors_of(set).chain(&varying).collect();
        let arithmetic = || {
            let term = |factor: &&Factor| {
                format!(
                    " {} {}",
                    if factor.divides { '÷' } else { '×' },
                    number(factor.figure.value)
                )
            };
            factors
                .iter()
                .map(term)
                .collect::<String>()
                .trim_start_matches([' ', '×'])
                .into()
        };
        let stated = self.stated.get(&set);
        let unrounded = self.careful(set);
        let mut figure = estimator
            .figure(unrounded, "", arithmetic)
            .from(factors.iter().map(|factor| &factor.figure));
        if self.rounding != Rounding::None {
            figure = figure.then(self.settled(unrounded), || "rounded".into());
        }
        let figure = match stated {
            Some(&rows) => estimator.overridden(rows, figure),
            None => figure.exactly(self.rows(RelSet(set))),
        };
        figure.named(|| self.name(set))
    }
}
