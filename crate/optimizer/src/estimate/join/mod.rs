//! The rows of any set of a join block's relations.
//!
//! A set's estimate depends on the set alone, never on the order in which it was joined: it is the
//! product of its relations' rows and of every factor whose relations it holds. The estimator gives the
//! factors once, before the search, so that no set costs it a question.

mod class;
mod conditions;
mod joins;
pub mod keys;
mod non_inner;
mod overlap;
mod product;

use std::rc::Rc;

use plan::{Name, Plan, same_name};
use rustc_hash::FxHashMap;
use search::RelSet;

pub use self::class::{Class, Member, Side, Spread, WIDEST_DETAILED, equal_columns};
pub use self::conditions::Conditions;
pub use self::joins::{JoinCondition, Joins};
pub use self::non_inner::{SemiJoin, SemiJoinKey};
pub use self::overlap::{Frequencies, Overlap};
use self::product::{Products, Ratio};
use super::figure::{CEILING, filled};
use super::textbook::correlation;
use super::{Derivation, Figure, PairEstimator, PlanEstimator};
use crate::cost::Methods;
use crate::fork::JoinBlock;
use crate::settings::Rounding;

/// Multiplies or divides the rows of every set that holds `relations`.
pub struct Factor {
    relations: u64,
    divides: bool,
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
            divides: true,
            ..Factor::times(relations, figure)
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

/// Everything that multiplies into the rows of sets.
#[derive(Default)]
pub struct Factors {
    /// The relations' own rows come first, in order.
    pub fixed: Vec<Factor>,
    /// Classes of three or more relations, whose factor depends on which of them a set holds.
    classes: Vec<Class>,
    pub denominator: Option<Box<dyn Denominator>>,
}

impl Factors {
    pub fn add_class(&mut self, cx: &PlanEstimator, class: Class) {
        match class.relations.count_ones() {
            2 => self.fixed.push(class.factor(cx, class.relations)),
            _ => self.classes.push(class),
        }
    }
}

/// Divisors that have to be worked out anew for each set.
pub trait Denominator {
    fn for_each_divisor(&self, set: u64, visit: &mut dyn FnMut(f64));

    /// The same divisors, with their derivations.
    fn divisors(&self, cx: &PlanEstimator, set: u64) -> Vec<Figure>;
}

/// The rows of a set of two or more relations, or `None` to leave the set to its factors.
pub type SetRows = Box<dyn Fn(RelSet) -> Option<f64>>;

pub struct BlockEstimator {
    aliases: Vec<Name>,
    factors: Factors,
    /// How many of the last fixed factors carry a stated set's error on to larger sets.
    corrections: usize,
    /// The fixed factors, arranged for speed.
    products: Products,
    stated: FxHashMap<u64, f64>,
    set_rows: Option<SetRows>,
    /// If present, it gives each set its rows. The factors then hold only what the user has stated.
    pairs: Option<Rc<PairEstimator>>,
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
        let has_clauses = self.env.settings.search.cost_model.methods() == Methods::WholePlan;
        let pairs = (has_clauses && self.model.estimates_by_pairs()).then(|| self.pairs(block));
        BlockEstimator::new(self, &block.into(), pairs)
    }
}

/// The rows of a join operator, whether or not it has been forked.
pub fn join_rows(cx: &PlanEstimator, plan: &Plan) -> Figure {
    let joins = Joins::under(plan);
    let all = u64::MAX >> (64 - joins.relations.len());
    BlockEstimator::new(cx, &joins, None).figure(cx, all)
}

impl BlockEstimator {
    fn new(cx: &PlanEstimator, joins: &Joins, pairs: Option<Rc<PairEstimator>>) -> BlockEstimator {
        let mut factors = Factors::default();
        factors.fixed.reserve(2 * joins.relations.len() + 2);
        for (index, relation) in joins.relations.iter().enumerate() {
            factors
                .fixed
                .push(Factor::times(1 << index, cx.relation_rows(relation)));
        }
        match pairs {
            Some(_) => factors.fixed.extend(correlation::across(cx, joins)),
            None => cx
                .model
                .join_factors(cx, Conditions::of(cx, joins), &mut factors),
        }

        let mut block = BlockEstimator {
            aliases: joins.relations.iter().map(|it| it.alias.clone()).collect(),
            factors,
            corrections: 0,
            products: Products::default(),
            stated: FxHashMap::default(),
            set_rows: cx.model.set_rows(cx, joins),
            pairs,
            rounding: cx.settings.rounding,
            moderate: false,
            least: if joins.non_inner.is_empty() {
                0.0
            } else {
                1e-30
            },
        };
        for join in joins
            .non_inner
            .iter()
            .filter(|_| block.pairs.is_none())
            .collect::<Vec<_>>()
        {
            let sides = [join.left, join.right].map(|side| block.careful_product(side).max(1e-200));
            let factor = non_inner::factor(cx, joins, join, sides);
            block.factors.fixed.push(factor);
        }
        block.add_stated(cx);
        block.moderate = block.factors.denominator.is_none() && block.extent() < 1e250;
        block.products = Products::new(&block.factors.fixed, block.aliases.len(), block.least);
        block
    }

    /// How far from 1 a product of the factors can be, either way.
    fn extent(&self) -> f64 {
        let mut extent = 1.0;
        for factor in &self.factors.fixed {
            extent *= factor.ratio().at_least(self.least).spread();
        }
        for class in &self.factors.classes {
            extent *= class.ratio(u64::MAX).spread();
        }
        extent
    }

    /// Reads the rows that the user has stated, or that were counted, for sets of this block.
    fn add_stated(&mut self, cx: &PlanEstimator) {
        let stated = &cx.env.statistics.cardinalities;
        let find = |alias: &Name| self.aliases.iter().position(|own| same_name(own, alias));
        let indexes: Vec<Option<usize>> = stated.aliases.iter().map(find).collect();
        let mut propagated = Vec::new();
        self.stated.reserve(stated.entries.len());
        for entry in &stated.entries {
            if entry.relations.count_ones() > 1
                && let Some(set) = renumbered(entry.relations, &indexes)
            {
                self.stated.insert(set, entry.rows);
                if entry.propagate {
                    propagated.push(set);
                }
            }
        }
        // Smaller sets first, so that a larger one corrects only what they have left wrong.
        propagated.sort_by_key(|&set| (set.count_ones(), set));
        propagated.dedup();
        for set in propagated {
            let (stated, estimated) = (self.stated[&set], self.careful_product(set));
            if estimated > 0.0 {
                let ratio = cx
                    .figure(
                        stated / estimated,
                        "{} stated ÷ {} estimated",
                        &[stated, estimated],
                    )
                    .assuming("Larger sets are wrong by the same ratio.")
                    .named(|| format!("correction of {}", self.name(set)));
                self.factors.fixed.push(Factor::times(set, ratio));
                self.corrections += 1;
            }
        }
    }

    /// Finite and never negative.
    #[inline]
    pub fn rows(&self, RelSet(set): RelSet) -> f64 {
        if set.is_power_of_two() {
            return self.own_rows(set).value;
        }
        if !self.stated.is_empty()
            && let Some(&rows) = self.stated.get(&set)
        {
            return rows;
        }
        if let Some(rows) = self.given_rows(set) {
            return rows;
        }
        if self.pairs.is_some() {
            return self.rounded(self.careful_product(set));
        }
        let mut ratio = self.products.of(set);
        self.for_each_varying(set, |varying| ratio = ratio * varying);
        let rows = ratio.value();
        let sound = (1e-250..1e250).contains(&rows) || rows == 0.0 && self.moderate;
        self.rounded(if sound {
            rows
        } else {
            self.careful_product(set)
        })
    }

    #[inline]
    fn own_rows(&self, relation: u64) -> &Figure {
        &self.factors.fixed[relation.trailing_zeros() as usize].figure
    }

    #[inline]
    fn given_rows(&self, set: u64) -> Option<f64> {
        let rows = self.set_rows.as_ref()?(RelSet(set))?;
        Some(Figure::unexplained(rows).value)
    }

    #[inline]
    fn rounded(&self, rows: f64) -> f64 {
        let stands_for_zero = rows < self.least * 1e10;
        self.rounding
            .apply(if stands_for_zero { 0.0 } else { rows })
    }

    #[inline]
    fn for_each_varying(&self, set: u64, mut visit: impl FnMut(Ratio)) {
        for class in self.factors.classes.iter().filter(|it| it.links(set)) {
            class.for_each_ratio(set, &mut visit);
        }
        if let Some(denominator) = &self.factors.denominator {
            denominator.for_each_divisor(set, &mut |divisor| visit(Ratio::over(divisor)));
        }
    }

    /// The fixed factors of a set. Its own correction is not among them: that is for larger sets.
    fn fixed_factors(&self, set: u64) -> impl Iterator<Item = &Factor> {
        let fixed = &self.factors.fixed;
        let (plain, corrections) = fixed.split_at(fixed.len() - self.corrections);
        let corrections = corrections.iter().filter(move |it| it.relations != set);
        let factors = plain.iter().chain(corrections);
        factors.filter(move |factor| factor.relations & !set == 0)
    }

    /// The product, in an order that neither overflows nor underflows on the way.
    fn careful_product(&self, set: u64) -> f64 {
        if let Some(pairs) = &self.pairs {
            let stated = self.fixed_factors(set).skip(set.count_ones() as usize);
            return stated.fold(pairs.rows(RelSet(set)), |rows, factor| {
                rows * factor.ratio().value()
            });
        }
        let (mut fraction, mut exponent) = (1.0, 0);
        let mut multiply = |ratio: Ratio| {
            let (scaled, shift) = libm::frexp(fraction * ratio.at_least(self.least).value());
            (fraction, exponent) = (scaled, exponent + shift);
        };
        for factor in self.fixed_factors(set) {
            multiply(factor.ratio());
        }
        self.for_each_varying(set, multiply);
        let rows = libm::ldexp(fraction, exponent);
        if rows > 0.0 { rows.min(CEILING) } else { 0.0 }
    }

    fn name(&self, set: u64) -> String {
        let aliases: Vec<&str> = members(set).map(|index| &*self.aliases[index]).collect();
        aliases.join(", ")
    }

    /// `None` unless `estimator`, which made this, is explaining.
    pub fn derivation(&self, RelSet(set): RelSet, estimator: &PlanEstimator) -> Option<Derivation> {
        self.figure(estimator, set).into_derivation()
    }

    fn figure(&self, cx: &PlanEstimator, set: u64) -> Figure {
        if set.is_power_of_two() {
            return self.own_rows(set).clone();
        }
        if !cx.is_explaining() {
            return Figure::unexplained(self.rows(RelSet(set)));
        }
        let product = self.explained_product(cx, set);
        let figure = if let Some(&rows) = self.stated.get(&set) {
            cx.overridden(product, rows, "as stated")
        } else if let Some(rows) = self.given_rows(set) {
            cx.overridden(product, rows, &format!("as {} says", cx.model.name()))
        } else {
            product.exactly(self.rows(RelSet(set)))
        };
        figure.named(|| self.name(set))
    }

    fn explained_product(&self, cx: &PlanEstimator, set: u64) -> Figure {
        if let Some(pairs) = &self.pairs {
            let figure = pairs.figure(cx, RelSet(set), &|side| self.figure(cx, side.0));
            return figure.then(
                self.rounded(self.careful_product(set)),
                "corrected by what was stated",
                &[],
            );
        }
        let classes = self.factors.classes.iter().filter(|class| class.links(set));
        let mut varying: Vec<Factor> = classes.map(|class| class.factor(cx, set)).collect();
        if let Some(denominator) = &self.factors.denominator {
            for divisor in denominator.divisors(cx, set) {
                varying.push(Factor::over(set, divisor));
            }
        }
        let factors = || self.fixed_factors(set).chain(&varying);
        let mut arithmetic = String::new();
        for factor in factors() {
            let term = if factor.divides { " ÷ {}" } else { " × {}" };
            arithmetic += &filled(term, &[factor.figure.value]);
        }
        let product = self.careful_product(set);
        let figure = cx
            .figure(product, arithmetic.trim_start_matches([' ', '×']), &[])
            .from(factors().map(|factor| &factor.figure));
        match self.rounding {
            Rounding::None => figure,
            _ => figure.then(self.rounded(product), "rounded", &[]),
        }
    }
}

/// The set whose bits are `indexes` of those of `set`, if each has one.
fn renumbered(mut set: u128, indexes: &[Option<usize>]) -> Option<u64> {
    let mut renumbered = 0;
    while set != 0 {
        renumbered |= 1 << indexes[set.trailing_zeros() as usize]?;
        set &= set - 1;
    }
    Some(renumbered)
}
