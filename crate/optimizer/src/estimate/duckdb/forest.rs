//! A set's denominator, built like a spanning forest from the edges with the largest domains.

use std::cmp::Reverse;

use plan::{Comparison, Span, Value};
use smallvec::SmallVec;

use super::filter::list_length;
use crate::estimate::condition::is_equality;
use crate::estimate::join::{Denominator, JoinCondition};
use crate::estimate::{Column, Factor, Figure, Joins, Member, PlanEstimator, Scope};

/// The values that a column, or a class of equal columns, is taken to range over.
#[derive(Clone, Copy)]
pub struct Domain {
    pub values: f64,
    source: Source,
}

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Counted,
    Bounds,
    Rows,
}

impl Domain {
    pub fn of(column: &Column) -> Domain {
        let (values, source) = match column.distinct {
            Some(distinct) => (distinct, Source::Counted),
            None if let Some(whole) = whole_values(column) => {
                (whole.min(column.rows), Source::Bounds)
            }
            None => (column.rows, Source::Rows),
        };
        let values = values.max(1.0);
        Domain { values, source }
    }

    /// The total domain of two that are compared. The better source wins. Of two counts the larger
    /// does, but of two tables' rows the fewer.
    fn total(self, other: Domain) -> Domain {
        let source = self.source.min(other.source);
        let values = match source {
            _ if self.source < other.source => self.values,
            _ if other.source < self.source => other.values,
            Source::Rows => self.values.min(other.values),
            _ => self.values.max(other.values),
        };
        Domain { values, source }
    }
}

/// How many whole numbers lie within a column's bounds.
fn whole_values(column: &Column) -> Option<f64> {
    match column.bounds()? {
        (Value::Real(_) | Value::Double(_), _) => None,
        (min, max) => Some(max.as_f64()? - min.as_f64()? + 1.0),
    }
}

pub struct Edge {
    relations: u64,
    /// `None` for a comparison that is in no equality class.
    class: Option<usize>,
    domain: Domain,
    /// What it divides by when it links two components.
    divisor: f64,
    /// For the first edge of a pair that looks like a composite key: what it divides by besides.
    composite: Option<f64>,
    label: String,
    span: Span,
}

impl Edge {
    /// Larger domains come first, then later relations.
    fn rank(&self) -> (Reverse<u64>, u32) {
        let domain = self.domain.values.to_bits();
        (Reverse(domain), self.relations.leading_zeros())
    }
}

/// Why a denominator grows.
enum Term<'f> {
    Link(&'f Edge),
    Composite(&'f Edge),
    Unused,
}

/// Its edges, in the order in which they are tried.
pub struct Forest {
    edges: Vec<Edge>,
}

/// An edge for each pair of a class's columns.
fn class_edges(class: usize, members: &[Member]) -> Vec<Edge> {
    let domains = members.iter().map(|member| Domain::of(&member.column));
    let mut domain = domains.reduce(Domain::total).expect("a class has members");
    // If every column is filtered by a list, the longest list is all the values there are.
    let longest = |longest: usize, it: &Member| Some(list_length(&it.column)?.max(longest));
    if let Some(longest) = members.iter().try_fold(0, longest) {
        domain.values = domain.values.min(longest as f64);
    }
    let mut edges = Vec::new();
    for (at, a) in members.iter().enumerate() {
        let later = &members[at + 1..];
        for b in later.iter().filter(|b| b.relation != a.relation) {
            // Members have labels only when derivations are wanted.
            let label = match a.label.as_str() {
                "" => String::new(),
                _ => format!("{} = {}", a.label, b.label),
            };
            edges.push(Edge {
                relations: 1 << a.relation | 1 << b.relation,
                class: Some(class),
                domain,
                divisor: domain.values,
                composite: None,
                label,
                span: b.span,
            });
        }
    }
    edges.sort_by_key(Edge::rank);
    edges
}

/// The edge of a condition that compares two relations.
pub fn comparison_edge(cx: &PlanEstimator, joins: &Joins, on: &JoinCondition) -> Option<Edge> {
    let (comparison, left, right) = on.predicate.expr.as_comparison()?;
    let plans = joins.plans(on.relations);
    if plans.len() != 2 {
        return None;
    }
    let domain_of = |side| Domain::of(&cx.operand(Scope::Inputs(&plans), side));
    let domain = domain_of(left).total(domain_of(right));
    let values = domain.values;
    let divisor = match comparison {
        _ if is_equality(comparison) => values,
        Comparison::Less | Comparison::Greater => 2.0,
        Comparison::LessOrEqual | Comparison::GreaterOrEqual => 2.0 * values / (values + 1.0),
        _ => values / (values - 1.0).max(1.0),
    };
    Some(Edge {
        relations: on.relations,
        class: None,
        domain,
        divisor,
        composite: None,
        label: cx.sql(&on.predicate.expr),
        span: on.predicate.span,
    })
}

impl Forest {
    /// The classes' edges are tried before the other comparisons. `rows` has the rows of each relation.
    pub fn new(classes: &[Vec<Member>], mut comparisons: Vec<Edge>, rows: &[Factor]) -> Forest {
        let classes = classes.iter().enumerate();
        let mut by_class: Vec<_> = classes
            .map(|(at, members)| class_edges(at, members))
            .collect();
        by_class.sort_by_key(|edges| edges[0].rank());
        let mut edges: Vec<Edge> = by_class.into_iter().flatten().collect();
        // Two classes between two relations are one key, if the smaller could be the key's table.
        for at in 0..edges.len() {
            let (edge, domain) = (&edges[at], edges[at].domain.values);
            let is_parallel = |other: &Edge| other.relations == edge.relations;
            let is_second = |other: &Edge| is_parallel(other) && other.class != edge.class;
            if edges[..at].iter().any(is_parallel) || !edges[at..].iter().any(is_second) {
                continue;
            }
            let ends = [edge.relations.trailing_zeros(), edge.relations.ilog2()];
            let [a, b] = ends.map(|end| rows[end as usize].figure.value);
            if (domain..=8.0 * domain).contains(&a.min(b)) {
                edges[at].composite = Some(a.min(b) / domain);
            }
        }
        comparisons.sort_by_key(Edge::rank);
        edges.append(&mut comparisons);
        Forest { edges }
    }

    /// Kruskal's algorithm on bitsets, since it runs for every set of the search. It reports each divisor.
    fn walk(&self, set: u64, mut divide: impl FnMut(Term, f64)) {
        let mut components: SmallVec<[u64; 16]> = SmallVec::new();
        let mut composites: SmallVec<[u64; 4]> = SmallVec::new();
        let mut unused: SmallVec<[f64; 8]> = SmallVec::new();
        // Edges come class by class, so of the classes already used only the last can recur.
        let mut used = None;
        for edge in self.edges.iter().filter(|edge| edge.relations & !set == 0) {
            let is_spanned = components.first() == Some(&set);
            if is_spanned {
                let known =
                    used.is_some() && used == edge.class || composites.contains(&edge.relations);
                let Domain { values, source } = edge.domain;
                if source == Source::Counted && !known && !unused.contains(&values) {
                    unused.push(values);
                }
                continue;
            }
            used = edge.class;
            if let Some(ratio) = edge.composite {
                composites.push(edge.relations);
                divide(Term::Composite(edge), ratio);
            }
            let closes_cycle = components.iter().any(|it| edge.relations & !it == 0);
            if !closes_cycle {
                let touched = components.iter().filter(|&it| it & edge.relations != 0);
                let merged = touched.fold(edge.relations, |merged, component| merged | component);
                components.retain(|component| *component & merged == 0);
                components.push(merged);
                divide(Term::Link(edge), edge.divisor);
            }
        }
        if !unused.is_empty() {
            divide(Term::Unused, 1.0 + unused.len() as f64);
        }
    }
}

impl Denominator for Forest {
    fn for_each_divisor(&self, set: u64, visit: &mut dyn FnMut(f64)) {
        self.walk(set, |_, divisor| visit(divisor));
    }

    fn divisors(&self, cx: &PlanEstimator, set: u64) -> Vec<Figure> {
        let mut divisors = Vec::new();
        self.walk(set, |term, divisor| {
            divisors.push(explain(cx, term, divisor))
        });
        divisors
    }
}

fn explain(cx: &PlanEstimator, term: Term, divisor: f64) -> Figure {
    let of_edge = |edge: &Edge, arithmetic| {
        let figure = cx.figure(divisor, arithmetic, &[edge.domain.values]);
        figure.named(|| &edge.label).at(edge.span)
    };
    match term {
        Term::Composite(edge) => of_edge(edge, "the smaller table's rows ÷ {}")
            .assuming("Two equalities between two tables are one key."),
        Term::Link(edge) if divisor == edge.domain.values => of_edge(edge, "total domain")
            .assuming("The largest distinct count in the class holds for all of it."),
        Term::Link(edge) => of_edge(edge, "an inequality over {} values")
            .assuming("Both sides are spread evenly over one domain."),
        Term::Unused => cx
            .figure_with(divisor, || format!("1 + {} domains", divisor - 1.0))
            .assuming("Conditions that close a cycle remove little.")
            .named(|| "other conditions"),
    }
}
