//! A table under its own filters.

use plan::statistics::{TableColumn, TableStatistics};
use plan::{Expr, ExprKind, NodeId, Op, Plan, Predicate, Scan, Span, TableId, Value};
use smallvec::{SmallVec, smallvec};

use super::column::{plain_column, position_in};
use super::condition::is_equality;
use super::figure::values;
use super::textbook::filter::{conjunction, factors};
use super::{Figure, PlanEstimator, Scope, Shape};
use crate::Derived;

/// The conjuncts that read exactly these columns of a table. They are estimated together.
pub struct Filter {
    pub positions: SmallVec<[usize; 2]>,
    pub predicates: SmallVec<[Predicate; 2]>,
    pub selectivity: Figure,
    pub basis: Basis,
    /// The constant that it makes its column equal. A parameter counts as NULL.
    pub pinned: Option<Value>,
}

/// What a filter's selectivity rests on. Nothing may overrule what the user has stated or edited.
#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    Statistics,
    EditedStatistics,
    Stated,
}

impl Filter {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> + Clone {
        self.predicates.iter().map(|predicate| &predicate.expr)
    }

    fn estimate(&mut self, cx: &PlanEstimator, scan: &Scan) {
        let table = scan.table.id;
        let stored = |&position| TableColumn { table, position };
        let columns: SmallVec<[TableColumn; 2]> = self.positions.iter().map(stored).collect();
        let is_edited = |&column| cx.env.statistics.column(column).is_some_and(|c| c.edited);
        let stated = cx.stated_selectivity(&columns);
        if stated.is_some() {
            self.basis = Basis::Stated;
        } else if columns.iter().any(is_edited) {
            self.basis = Basis::EditedStatistics;
        }
        self.pinned = self.predicates.iter().find_map(pinned_value);
        self.selectivity = stated
            .unwrap_or_else(|| conjunction(cx, Scope::Table(scan), self.exprs()))
            .named(|| cx.conjuncts_sql(self.exprs()))
            .at(span_of(&self.predicates));
    }
}

fn pinned_value(predicate: &Predicate) -> Option<Value> {
    match Shape::of(&predicate.expr) {
        Shape::Compare(operand, comparison, value)
            if is_equality(comparison) && plain_column(operand).is_some() =>
        {
            Some(value.unwrap_or(Value::Null))
        }
        _ => None,
    }
}

pub fn span_of<'p>(predicates: impl IntoIterator<Item = &'p Predicate>) -> Span {
    let spans = predicates.into_iter().map(|predicate| predicate.span);
    spans.fold(Span::NONE, Span::union)
}

pub struct FilteredTable<'a> {
    plan: Plan,
    pub statistics: Option<&'a TableStatistics>,
    pub filters: Vec<Filter>,
    pub rows: Figure,
}

impl<'a> FilteredTable<'a> {
    /// `plan` is `scan` under any number of filters.
    pub(super) fn new(cx: &PlanEstimator<'a>, plan: &Plan, scan: &Scan) -> Self {
        let layers = || std::iter::successors(Some(plan), |plan| plan.inputs.first());
        let predicates: SmallVec<[&Predicate; 8]> =
            layers().flat_map(|plan| plan.op.predicates()).collect();
        let mut table = FilteredTable {
            plan: plan.clone(),
            statistics: cx.env.statistics.table(scan.table.id),
            filters: filters_of(cx, scan, &predicates),
            rows: cx.stored_rows(scan),
        };
        let mut rows = cx.model.filtered_rows(cx, &table);
        if let Some(stated) = cx.stated_rows(&scan.alias) {
            rows = cx.overridden(rows, stated, "as stated");
        }
        let span = layers().last().unwrap_or(plan).span;
        table.rows = rows.named(|| &scan.alias).at(span);
        table
    }

    pub fn scan(&self) -> &Scan {
        filtered_scan(&self.plan).expect("a filtered table is made from a scan")
    }

    /// The filter that reads one column alone.
    pub fn filter_on(&self, position: usize) -> Option<&Filter> {
        self.filters.iter().find(|it| *it.positions == [position])
    }

    pub fn predicates(&self) -> impl Iterator<Item = &Predicate> {
        self.filters.iter().flat_map(|filter| &filter.predicates)
    }
}

/// A table's filters, on their way to being multiplied.
pub struct Filters<'t> {
    pub table: &'t FilteredTable<'t>,
    /// Those that will count one by one.
    pub independent: Vec<&'t Filter>,
    /// The factors that stand for the others.
    pub joint: Vec<Figure>,
}

/// The scan under nothing but filters.
pub fn filtered_scan(plan: &Plan) -> Option<&Scan> {
    match &plan.op {
        Op::Scan(scan) => Some(scan),
        Op::Filter(_) => filtered_scan(plan.input()),
        _ => None,
    }
}

fn filters_of(cx: &PlanEstimator, scan: &Scan, predicates: &[&Predicate]) -> Vec<Filter> {
    let mut filters: Vec<Filter> = Vec::new();
    for &predicate in predicates {
        if !counts(cx, predicate, predicates) {
            continue;
        }
        let columns = predicate.expr.columns();
        let position = |id| position_in(&scan.columns, id);
        let positions = columns.iter().filter_map(position).collect();
        match filters.iter_mut().find(|it| it.positions == positions) {
            Some(filter) => filter.predicates.push(predicate.clone()),
            None => filters.push(Filter {
                positions,
                predicates: smallvec![predicate.clone()],
                selectivity: Figure::unexplained(1.0),
                basis: Basis::Statistics,
                pinned: None,
            }),
        }
    }
    for filter in &mut filters {
        filter.estimate(cx, scan);
    }
    filters
}

/// A predicate that a rewrite derived does not count beside the one that implies it.
fn counts(cx: &PlanEstimator, predicate: &Predicate, all: &[&Predicate]) -> bool {
    let is_original =
        |other: &&Predicate| other.span == predicate.span && cx.notes.derived(other.id).is_none();
    match cx.notes.derived(predicate.id) {
        // What an OR over several tables implies for one has no original among that table's filters.
        Some(Derived::Implied) if predicate.expr.kind == ExprKind::Or => true,
        Some(Derived::Implied) => !all.iter().any(is_original),
        Some(Derived::Transitive) => cx.model.counts_transitive(&predicate.expr),
        None => true,
    }
}

impl PlanEstimator<'_> {
    pub fn table_rows(&self, table: TableId) -> f64 {
        let known = self.env.statistics.rows(table);
        known.unwrap_or(self.settings.default_rows)
    }

    /// The share of a table's rows that pass some predicates, which need not be its filters.
    pub fn share_passing(&self, scan: &Scan, predicates: &[&Predicate]) -> f64 {
        let filters = filters_of(self, scan, predicates);
        if filters.len() < 2 {
            return filters.first().map_or(1.0, |only| only.selectivity.value);
        }
        let table = FilteredTable {
            plan: Plan::new(NodeId(u32::MAX), Span::NONE, Op::Scan(scan.clone()), []),
            statistics: self.env.statistics.table(scan.table.id),
            filters,
            rows: self.stored_rows(scan),
        };
        values(&factors(self, &table)).product()
    }

    pub(super) fn stored_rows(&self, scan: &Scan) -> Figure {
        let table = &scan.table;
        let rows = self.figure_with(self.table_rows(table.id), || {
            format!("rows({})", table.name)
        });
        match self.env.statistics.rows(table.id) {
            Some(_) => rows,
            None => rows.assuming("The table has no statistics, so its size is a default."),
        }
    }

    /// What the user has stated of the conditions on exactly these columns.
    pub(super) fn stated_selectivity(&self, columns: &[TableColumn]) -> Option<Figure> {
        let stated = self.env.statistics.selectivities.iter().find(|stated| {
            stated.columns.iter().all(|c| columns.contains(c))
                && columns.iter().all(|c| stated.columns.contains(c))
        })?;
        Some(self.figure(stated.selectivity, "as stated", &[]))
    }
}
