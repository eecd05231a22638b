//! Equality classes: columns that a query makes all equal are one fact, however many equalities say so.

use std::cell::Cell;

use plan::caption::number;
use plan::statistics::TableColumn;
use plan::{ColumnId, Expr, Span};
use smallvec::SmallVec;

use super::keys::{Keys, Overlap, postgres_pair};
use super::product::Ratio;
use super::{Factor, members};
use crate::estimate::column::{Column, Scope, plain_column};
use crate::estimate::condition::is_equality;
use crate::estimate::filter::{POSTGRES_DISTINCT, UNKNOWN};
use crate::estimate::{Figure, PlanEstimator};
use crate::fork::{ClassMember, JoinBlock};

/// Wider classes have too many subsets to price each by its common values.
const WIDEST_DETAILED: usize = 10;

pub struct Member<'a> {
    pub relation: usize,
    pub id: ColumnId,
    pub column: Column<'a>,
    /// For derivations: the column's name, and where an equality mentions it.
    pub label: String,
    pub span: Span,
}

struct Entry {
    relation: usize,
    position: Option<usize>,
    distinct: f64,
    /// The fraction of rows whose key is not NULL.
    present: f64,
    guessed: bool,
    label: String,
    span: Span,
}

enum Detail {
    /// Every key is as common as any other.
    Uniform,
    /// The selectivity of each pair of entries, by row.
    Pairs(Vec<f64>),
    /// With the selectivity of each subset of entries, once it has been asked for.
    Overlap(Overlap, Vec<Cell<f64>>),
}

pub struct Class {
    pub relations: u64,
    /// Filters make every column equal to a constant.
    pub pinned: bool,
    /// By ascending distinct values.
    entries: SmallVec<[Entry; 2]>,
    detail: Detail,
}

impl Class {
    pub fn new(estimator: &PlanEstimator, all: &[Member]) -> Class {
        let rules = estimator.rules;
        // Two columns that their own table's filter has made equal count as one.
        let repeats = |at: usize| {
            let equates = |other: &Member, expr: &Expr| {
                let pair = expr
                    .as_comparison()
                    .filter(|parts| is_equality(parts.0))
                    .map(|(_, a, b)| [a, b].map(plain_column));
                pair.is_some_and(|pair| {
                    pair.contains(&Some(other.id)) && pair.contains(&Some(all[at].id))
                })
            };
            let mut twins = all[..at]
                .iter()
                .filter(|other| other.relation == all[at].relation);
            twins.any(|other| {
                other
                    .column
                    .source
                    .iter()
                    .flat_map(|table| table.predicates())
                    .any(|p| equates(other, &p.expr))
            })
        };
        let members: SmallVec<[&Member; 8]> = (0..all.len())
            .filter(|&at| !repeats(at))
            .map(|at| &all[at])
            .take(64)
            .collect();
        let pinned = members
            .iter()
            .all(|member| member.column.pinned().is_some());
        let distinct_of = estimator.class_distinct(members.iter().map(|member| &member.column));
        // A filter that every column shares narrows the values that can meet.
        let shared = members
            .iter()
            .map(|member| member.column.own_selectivity())
            .fold(0.0, f64::max);
        let entry = |member: &Member| {
            let column = &member.column;
            let distinct = distinct_of(column);
            let filtered = !rules.postgres() && column.own_selectivity() < 1.0;
            Entry {
                relation: member.relation,
                position: column.stored.map(|stored| stored.position),
                distinct: if pinned {
                    1.0
                } else if rules.postgres() {
                    distinct
                } else {
                    distinct * shared
                }
                .max(1.0),
                present: if pinned || filtered {
                    1.0
                } else {
                    1.0 - column.null_fraction()
                },
                guessed: column.distinct.is_none(),
                label: member.label.clone(),
                span: member.span,
            }
        };
        let mut sorted: SmallVec<[(Entry, &Member); 8]> = members
            .iter()
            .map(|&member| (entry(member), member))
            .collect();
        sorted.sort_by(|a, b| a.0.distinct.total_cmp(&b.0.distinct));
        let detail = if pinned
            || sorted.len() > WIDEST_DETAILED
            || !(rules.common_values || rules.lookups)
        {
            Detail::Uniform
        } else if rules.postgres() {
            let sides: Vec<_> = sorted
                .iter()
                .map(|(entry, member)| (entry.distinct, member.column.clone()))
                .collect();
            Detail::Pairs(
                sides
                    .iter()
                    .flat_map(|a| sides.iter().map(move |b| postgres_pair(a, b)))
                    .collect(),
            )
        } else {
            let keys: SmallVec<[Keys; 4]> = sorted
                .iter()
                .map(|(entry, member)| {
                    estimator.keys_of(&member.column, entry.distinct / shared.max(1e-18))
                })
                .collect();
            match keys
                .iter()
                .all(|keys| keys.listed.is_empty() && keys.rest > 0.0)
            {
                true => Detail::Uniform,
                false => Detail::Overlap(
                    Overlap::new(&keys),
                    vec![Cell::new(f64::NAN); 1 << keys.len()],
                ),
            }
        };
        let relations = members
            .iter()
            .fold(0, |set, member| set | 1 << member.relation);
        Class {
            relations,
            pinned,
            entries: sorted.into_iter().map(|pair| pair.0).collect(),
            detail,
        }
    }

    /// Whether the set holds two or more of its relations.
    #[inline]
    pub fn links(&self, set: u64) -> bool {
        let held = set & self.relations;
        held & held.wrapping_sub(1) != 0
    }

    /// The stored columns of one relation that are in the class.
    pub fn positions(&self, relation: usize) -> impl Iterator<Item = usize> {
        self.entries
            .iter()
            .filter(move |entry| entry.relation == relation)
            .filter_map(|entry| entry.position)
    }

    #[inline]
    fn held(&self, set: u64) -> u64 {
        self.entries
            .iter()
            .rev()
            .fold(0, |held, entry| held << 1 | set >> entry.relation & 1)
    }

    pub fn ratio(&self, set: u64) -> Ratio {
        let mut product = Ratio::times(1.0);
        self.for_each_ratio(set, |ratio| product = product * ratio);
        product
    }

    /// In parts, since the product of a wide class's alone may overflow.
    #[inline]
    pub fn for_each_ratio(&self, set: u64, mut visit: impl FnMut(Ratio)) {
        let held = self.held(set);
        let (first, others) = (held.trailing_zeros() as usize, members(held & (held - 1)));
        match &self.detail {
            Detail::Uniform => {
                visit(Ratio::times(self.entries[first].present));
                for entry in others.map(|at| &self.entries[at]) {
                    visit(Ratio::times(entry.present) * Ratio::over(entry.distinct));
                }
            }
            Detail::Pairs(pairs) => {
                others.for_each(|at| visit(Ratio::times(pairs[first * self.entries.len() + at])))
            }
            Detail::Overlap(overlap, known) => {
                let known = &known[held as usize];
                if known.get().is_nan() {
                    let (listed, rest) = overlap.of(held);
                    known.set(listed + rest);
                }
                visit(Ratio::times(known.get()));
            }
        }
    }

    pub fn factor(&self, set: u64, estimator: &PlanEstimator) -> Factor {
        let held = self.held(set);
        let entries = || members(held).map(|at| &self.entries[at]);
        let list = |entries: &mut dyn Iterator<Item = f64>, between| {
            entries.map(number).collect::<Vec<_>>().join(between)
        };
        let divisor = || match held.count_ones() {
            _ if self.pinned => "1, as filters leave one value".into(),
            2 => format!(
                "max({})",
                list(&mut entries().map(|entry| entry.distinct), ", ")
            ),
            _ => format!(
                "{} distinct, all but the least",
                list(&mut entries().skip(1).map(|entry| entry.distinct), " × ")
            ),
        };
        let assumption = match entries().all(|entry| entry.guessed) {
            true => UNKNOWN,
            false => "Keys are equally common, and the smaller set of keys lies within the larger.",
        };
        let selectivity = self.ratio(set).value();
        let divides =
            matches!(self.detail, Detail::Uniform) && entries().all(|entry| entry.present == 1.0);
        let figure = match &self.detail {
            _ if divides => estimator.figure(
                entries().skip(1).map(|entry| entry.distinct).product(),
                assumption,
                divisor,
            ),
            Detail::Uniform => estimator.figure(selectivity, assumption, || {
                format!(
                    "{} not NULL ÷ {}",
                    list(&mut entries().map(|entry| entry.present), " × "),
                    divisor()
                )
            }),
            Detail::Pairs(_) => estimator.figure(selectivity, assumption, || {
                format!(
                    "common values that both sides list, and the rest ÷ {}",
                    divisor()
                )
            }),
            Detail::Overlap(overlap, _) => {
                let assumption =
                    "Listed keys meet by their shares of each side; the others are equally common.";
                estimator.figure(selectivity, assumption, || {
                    let (listed, rest) = overlap.of(held);
                    format!(
                        "{} from {} listed keys + {} from the rest",
                        number(listed),
                        overlap.listed(),
                        number(rest)
                    )
                })
            }
        };
        let label = || {
            entries()
                .map(|entry| &*entry.label)
                .collect::<Vec<_>>()
                .join(" = ")
        };
        let span = entries()
            .map(|entry| entry.span)
            .max_by_key(|span| span.start)
            .unwrap_or_default();
        Factor {
            relations: set & self.relations,
            divides,
            figure: figure.named(label).at(span),
        }
    }
}

impl PlanEstimator<'_> {
    /// Gives the distinct values of each of some equal columns. One with no count borrows from the others.
    fn class_distinct<'c>(
        &self,
        columns: impl Iterator<Item = &'c Column<'c>> + Clone,
    ) -> impl Fn(&Column) -> f64 {
        let known = columns
            .clone()
            .filter_map(|column| column.distinct)
            .reduce(f64::min);
        let fewest_rows = columns.map(|column| column.rows).fold(f64::MAX, f64::min);
        let (default, rules) = (self.env.settings.estimate.default_equality, self.rules);
        move |column| {
            column.distinct.unwrap_or_else(|| match (known, default) {
                _ if rules.postgres() => column.rows.min(POSTGRES_DISTINCT),
                (Some(known), _) => known.min(column.rows),
                (None, Some(default)) => 1.0 / default.0.max(1e-18),
                // Computed values, such as sums, seldom repeat.
                (None, None) if rules.combined() && column.stored.is_none() => column.rows,
                // Most joins follow a key, and the smallest table is the likeliest to own it.
                (None, None) => fewest_rows,
            })
        }
    }

    /// The distinct values that a block's estimates take each of its stored join keys to have.
    pub fn key_values(&self, block: &JoinBlock) -> Vec<(TableColumn, f64)> {
        let mut values = Vec::new();
        for class in &block.classes {
            let column = |member: &ClassMember| {
                self.find_column(
                    Scope::Inputs(&[&block.relations[member.relation].plan]),
                    member.column,
                )
            };
            let columns: Vec<Column> = class.members.iter().map(column).collect();
            let distinct_of = self.class_distinct(columns.iter());
            let distinct = |column: &Column| match self.rules.duckdb() {
                true => column.distinct.unwrap_or(column.rows),
                false => distinct_of(column),
            };
            values.extend(
                columns
                    .iter()
                    .filter_map(|column| Some((column.stored?, distinct(column)))),
            );
        }
        values
    }

    /// What an equality of two columns keeps of all pairs of rows.
    pub(in crate::estimate) fn equal_columns<'c>(
        &self,
        left: &Column<'c>,
        right: &Column<'c>,
    ) -> Figure {
        let member = |relation, column: &Column<'c>| Member {
            relation,
            id: ColumnId(relation as u32),
            column: column.clone(),
            label: String::new(),
            span: Span::NONE,
        };
        let factor = Class::new(self, &[member(0, left), member(1, right)]).factor(0b11, self);
        let selectivity = factor.ratio().value();
        factor.figure.then(selectivity, || "inverted".into())
    }
}
