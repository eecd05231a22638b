//! A set's denominator, built like a spanning forest from the edges with the largest domains.

use std::cmp::Reverse;

use plan::caption::number;
use plan::{Comparison, Predicate, Span};
use smallvec::SmallVec;

use super::filter::list_length;
use super::{Source, distinct};
use crate::estimate::PlanEstimator;
use crate::estimate::column::{Column, Scope};
use crate::estimate::condition::is_equality;
use crate::estimate::join::{Factor, Joins, Member};

struct Edge {
    relations: u64,
    class: usize,
    domain: f64,
    counted: bool,
    /// What it divides by when it links two components.
    divisor: f64,
    /// For the first edge of a pair that looks like a composite key: what it divides by besides.
    composite: Option<f64>,
    label: String,
    span: Span,
}

/// Why a denominator grows.
#[derive(Clone, Copy)]
pub enum Term {
    Link(usize),
    Composite(usize),
    Unused,
}

pub struct Forest {
    edges: Vec<Edge>,
}

/// The total domain of some columns, and whether it was counted rather than guessed.
fn total_domain<'c>(columns: impl Iterator<Item = &'c Column<'c>> + Clone) -> (f64, bool) {
    let best = columns
        .clone()
        .map(|column| distinct(column).0)
        .min()
        .unwrap_or(Source::Rows);
    let values = columns
        .map(distinct)
        .filter(|known| known.0 == best)
        .map(|known| known.1);
    (
        values
            .reduce(if best == Source::Rows {
                f64::min
            } else {
                f64::max
            })
            .unwrap_or(1.0),
        best == Source::Counted,
    )
}

impl Forest {
    pub fn new(
        estimator: &PlanEstimator,
        joins: &Joins,
        classes: &[Vec<Member>],
        inequalities: &[(&Predicate, u64)],
        rows: &[f64],
    ) -> Forest {
        let mut groups: Vec<Vec<Edge>> = Vec::new();
        for (class, members) in classes.iter().enumerate() {
            let (domain, counted) = total_domain(members.iter().map(|member| &member.column));
            let longest = members.iter().try_fold(0, |longest, member| {
                Some(list_length(&member.column)?.max(longest))
            });
            let domain = longest.map_or(domain, |longest| domain.min(longest as f64));
            let pairs = members
                .iter()
                .enumerate()
                .flat_map(|(at, a)| members[at + 1..].iter().map(move |b| (a, b)));
            let edge = |(a, b): (&Member, &Member)| Edge {
                relations: 1 << a.relation | 1 << b.relation,
                class,
                domain,
                counted,
                divisor: domain,
                composite: None,
                label: if a.label.is_empty() {
                    String::new()
                } else {
                    format!("{} = {}", a.label, b.label)
                },
                span: b.span,
            };
            let mut edges: Vec<Edge> = pairs
                .filter(|(a, b)| a.relation != b.relation)
                .map(edge)
                .collect();
            edges.sort_by_key(|edge| edge.relations.leading_zeros());
            groups.push(edges);
        }
        groups.sort_by_key(|edges| {
            (
                Reverse(edges[0].domain.to_bits()),
                edges[0].relations.leading_zeros(),
            )
        });
        let mut edges: Vec<Edge> = groups.into_iter().flatten().collect();
        for at in 0..edges.len() {
            let Edge {
                relations,
                class,
                domain,
                ..
            } = edges[at];
            let linked = |edge: &Edge| edge.relations == relations;
            if !edges[..at].iter().any(linked)
                && edges[at..]
                    .iter()
                    .any(|edge| linked(edge) && edge.class != class)
            {
                let smaller =
                    rows[relations.trailing_zeros() as usize].min(rows[relations.ilog2() as usize]);
                edges[at].composite = (domain..=8.0 * domain)
                    .contains(&smaller)
                    .then_some(smaller / domain);
            }
        }
        let first_inequality = edges.len();
        for (index, &(predicate, relations)) in inequalities.iter().enumerate() {
            let Some((comparison, left, right)) = predicate.expr.as_comparison() else {
                continue;
            };
            let columns = [left, right]
                .map(|side| estimator.operand(Scope::Inputs(&joins.plans(relations)), side));
            let (domain, counted) = total_domain(columns.iter());
            let divisor = match comparison {
                _ if is_equality(comparison) => domain,
                Comparison::Less | Comparison::Greater => 2.0,
                Comparison::LessOrEqual | Comparison::GreaterOrEqual => {
                    2.0 * domain / (domain + 1.0)
                }
                _ => domain / (domain - 1.0).max(1.0),
            };
            let (class, label, span) = (
                classes.len() + index,
                estimator.sql(&predicate.expr),
                predicate.span,
            );
            edges.push(Edge {
                relations,
                class,
                domain,
                counted,
                divisor,
                composite: None,
                label,
                span,
            });
        }
        edges[first_inequality..].sort_by_key(|edge| {
            (
                Reverse(edge.domain.to_bits()),
                edge.relations.leading_zeros(),
            )
        });
        Forest { edges }
    }

    /// Reports each divisor of the set.
    pub fn walk(&self, set: u64, divide: &mut dyn FnMut(Term, f64)) {
        let mut components: SmallVec<[u64; 16]> = SmallVec::new();
        let mut composites: SmallVec<[u64; 4]> = SmallVec::new();
        let mut unused: SmallVec<[f64; 8]> = SmallVec::new();
        // Edges come class by class, so of the classes already used only the last can recur.
        let mut used = None;
        for (at, edge) in self
            .edges
            .iter()
            .enumerate()
            .filter(|(_, edge)| edge.relations & !set == 0)
        {
            if components.first() == Some(&set) {
                let known = used == Some(edge.class) || composites.contains(&edge.relations);
                if edge.counted && !known && !unused.contains(&edge.domain) {
                    unused.push(edge.domain);
                }
                continue;
            }
            used = Some(edge.class);
            if let Some(ratio) = edge.composite {
                composites.push(edge.relations);
                divide(Term::Composite(at), ratio);
            }
            if components
                .iter()
                .all(|component| edge.relations & !component != 0)
            {
                let touched = components
                    .iter()
                    .filter(|&&component| component & edge.relations != 0);
                let merged = touched.fold(edge.relations, |merged, component| merged | component);
                components.retain(|component| *component & merged == 0);
                components.push(merged);
                divide(Term::Link(at), edge.divisor);
            }
        }
        if !unused.is_empty() {
            divide(Term::Unused, 1.0 + unused.len() as f64);
        }
    }

    pub fn factors(&self, set: u64, estimator: &PlanEstimator) -> Vec<Factor> {
        let mut factors = Vec::new();
        self.walk(set, &mut |term, divisor| {
            let figure = match term {
                Term::Link(at) | Term::Composite(at) => {
                    let edge = &self.edges[at];
                    let domain = number(edge.domain);
                    let (assumption, arithmetic) = match term {
                        Term::Composite(_) => (
                            "Two equalities between two tables are one key.",
                            format!("the smaller table's rows ÷ {domain}"),
                        ),
                        _ if divisor == edge.domain => (
                            "The largest distinct count in the class holds for all of it.",
                            "total domain".into(),
                        ),
                        _ => (
                            "Both sides are spread evenly over one domain.",
                            format!("an inequality over {domain} values"),
                        ),
                    };
                    estimator
                        .figure(divisor, assumption, || arithmetic)
                        .named(|| edge.label.clone())
                        .at(edge.span)
                }
                Term::Unused => estimator
                    .figure(
                        divisor,
                        "Conditions that close a cycle remove little.",
                        || format!("1 + {} domains", divisor - 1.0),
                    )
                    .named(|| "other conditions".into()),
            };
            factors.push(Factor::over(set, figure));
        });
        factors
    }
}
