//! The rows that a table's own filters leave.
//!
//! Conjuncts that read the same columns form a group, and are estimated together. Groups are
//! independent unless a correlation, an extended statistic or the sample says otherwise.

mod extended;
mod like;
mod range;
mod sample;
mod selectivity;

use std::rc::Rc;

use plan::caption::number;
use plan::statistics::{TableColumn, TableStatistics};
use plan::{Expr, Op, Plan, Predicate, Scan, Span, TableId, Value};
use smallvec::SmallVec;

pub use self::range::histogram_share;
pub use self::sample::{Matches, Samples, passing};
pub use self::selectivity::{POSTGRES_DISTINCT, UNKNOWN};
use super::column::{Scope, plain_column, position_in};
use super::condition::{Condition, is_equality};
use super::why::joined;
use super::{Figure, PlanEstimator};
use crate::Derived;
use crate::settings::Model;

/// The conjuncts that read exactly these columns of a table.
pub struct Group {
    pub positions: SmallVec<[usize; 2]>,
    pub predicates: SmallVec<[Predicate; 2]>,
    pub selectivity: Figure,
    /// The user stated its selectivity, or changed what it rests on.
    stated: bool,
    pub stated_outright: bool,
    pinned: Option<Value>,
}

impl Group {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.predicates.iter().map(|predicate| &predicate.expr)
    }
}

pub struct FilteredTable<'a> {
    /// The scan operator.
    plan: Plan,
    pub statistics: Option<&'a TableStatistics>,
    pub groups: Vec<Group>,
    pub rows: Figure,
}

impl FilteredTable<'_> {
    pub fn scan(&self) -> &Scan {
        filtered_scan(&self.plan).expect("a filtered table is made from a scan")
    }

    pub fn group(&self, position: usize) -> Option<&Group> {
        self.groups
            .iter()
            .find(|group| *group.positions == [position])
    }

    pub fn selectivity_of(&self, position: usize) -> f64 {
        self.group(position)
            .map_or(1.0, |group| group.selectivity.value)
    }

    pub fn pinned(&self, position: usize) -> Option<&Value> {
        self.group(position)?.pinned.as_ref()
    }

    pub fn predicates(&self) -> impl Iterator<Item = &Predicate> {
        self.groups.iter().flat_map(|group| &group.predicates)
    }
}

/// The scan under nothing but filters.
pub fn filtered_scan(plan: &Plan) -> Option<&Scan> {
    match &plan.op {
        Op::Scan(scan) => Some(scan),
        Op::Filter(_) => filtered_scan(plan.input()),
        _ => None,
    }
}

/// What two filters keep together, given what each keeps and the strength of their correlation.
fn correlated(a: f64, b: f64, strength: f64) -> f64 {
    let room = if strength >= 0.0 {
        a.min(b) - a * b
    } else {
        a * b - (a + b - 1.0).max(0.0)
    };
    a * b + strength * room
}

impl<'a> PlanEstimator<'a> {
    pub(super) fn table_rows(&self, table: TableId) -> f64 {
        self.env
            .statistics
            .rows(table)
            .unwrap_or(self.env.settings.estimate.default_rows)
    }

    pub(super) fn stored_rows(&self, scan: &Scan) -> Figure {
        let known = self.env.statistics.rows(scan.table.id).is_some();
        let assumption = if known {
            ""
        } else {
            "The table has no statistics, so its size is a default."
        };
        self.figure(self.table_rows(scan.table.id), assumption, || {
            format!("rows({})", scan.table.name)
        })
    }

    /// `plan` is `scan` under any number of filters.
    pub(super) fn filter_table(&self, plan: &Plan, scan: &Scan) -> Rc<FilteredTable<'a>> {
        let layers = || std::iter::successors(Some(plan), |plan| plan.inputs.first());
        let predicates: SmallVec<[&Predicate; 8]> =
            layers().flat_map(|plan| plan.op.predicates()).collect();
        let mut table = FilteredTable {
            plan: plan.clone(),
            statistics: self.env.statistics.table(scan.table.id),
            groups: self.group_conjuncts(scan, &predicates),
            rows: self.stored_rows(scan),
        };
        if self.rules.duckdb() {
            table.rows = self.duckdb_filtered(&table);
        } else if !table.groups.is_empty() {
            let factors = self.factors(&table);
            let rows =
                table.rows.value * factors.iter().map(|factor| factor.value).product::<f64>();
            let assumption = if factors.len() > 1 {
                "Filters are independent unless something says otherwise."
            } else {
                ""
            };
            let arithmetic =
                || format!("{} × {}", number(table.rows.value), joined(&factors, " × "));
            let figure = self.figure(rows, assumption, arithmetic).from(&factors);
            table.rows = self.rounded(figure);
        }
        if let Some(stated) = self.stated_rows(&scan.alias) {
            table.rows = self.overridden(stated, table.rows);
        }
        table.rows = table
            .rows
            .named(|| scan.alias.to_string())
            .at(layers().last().map_or(plan.span, |scan| scan.span));
        Rc::new(table)
    }

    /// Whether a derived predicate only repeats what the model already counts, or would never see.
    fn is_redundant(&self, predicate: &Predicate, all: &[&Predicate]) -> bool {
        match self.notes.derived(predicate.id) {
            Some(Derived::Implied) => all.iter().any(|other| {
                other.span == predicate.span && self.notes.derived(other.id).is_none()
            }),
            // PostgreSQL copies only equalities across a join.
            Some(Derived::Transitive) => {
                self.rules.postgres()
                    && !predicate
                        .expr
                        .as_comparison()
                        .is_some_and(|(op, ..)| is_equality(op))
            }
            None => false,
        }
    }

    fn group_conjuncts(&self, scan: &Scan, predicates: &[&Predicate]) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        for &predicate in predicates
            .iter()
            .filter(|predicate| !self.is_redundant(predicate, predicates))
        {
            let positions = predicate
                .expr
                .columns()
                .iter()
                .filter_map(|id| position_in(scan, id))
                .collect();
            match groups.iter_mut().find(|group| group.positions == positions) {
                Some(group) => group.predicates.push(predicate.clone()),
                None => groups.push(Group {
                    positions,
                    predicates: [predicate.clone()].into_iter().collect(),
                    selectivity: Figure::new(1.0, None),
                    stated: false,
                    stated_outright: false,
                    pinned: None,
                }),
            }
        }
        groups
            .iter_mut()
            .for_each(|group| self.estimate_group(scan, group));
        groups
    }

    fn estimate_group(&self, scan: &Scan, group: &mut Group) {
        let statistics = self.env.statistics;
        let columns: SmallVec<[TableColumn; 2]> = group
            .positions
            .iter()
            .map(|&position| TableColumn {
                table: scan.table.id,
                position,
            })
            .collect();
        let exprs: SmallVec<[&Expr; 2]> = group
            .predicates
            .iter()
            .map(|predicate| &predicate.expr)
            .collect();
        let stated = self.stated_selectivity(&columns);
        group.stated_outright = stated.is_some();
        group.stated = stated.is_some()
            || columns
                .iter()
                .any(|&c| statistics.column(c).is_some_and(|c| c.edited));
        group.pinned = exprs.iter().find_map(|expr| match Condition::of(expr) {
            Condition::Compare(operand, op, value)
                if is_equality(op) && plain_column(operand).is_some() =>
            {
                Some(value.unwrap_or(Value::Null))
            }
            _ => None,
        });
        group.selectivity = stated
            .unwrap_or_else(|| self.conjunction(Scope::Table(scan), &exprs))
            .named(|| {
                exprs
                    .iter()
                    .map(|expr| self.sql(expr))
                    .collect::<Vec<_>>()
                    .join(" AND ")
            })
            .at(group
                .predicates
                .iter()
                .fold(Span::NONE, |span, predicate| span.union(predicate.span)));
    }

    pub(super) fn stated_selectivity(&self, columns: &[TableColumn]) -> Option<Figure> {
        let stated = self.env.statistics.selectivities.iter().find(|stated| {
            stated.columns.iter().all(|c| columns.contains(c))
                && columns.iter().all(|c| stated.columns.contains(c))
        })?;
        Some(self.figure(stated.selectivity, "", || "as stated".into()))
    }

    /// The numbers whose product is the table's selectivity.
    fn factors(&self, table: &FilteredTable) -> Vec<Figure> {
        let id = table.scan().table.id;
        let mut ratios = Vec::new();
        let mut open: Vec<&Group> = table.groups.iter().filter(|group| !group.stated).collect();
        let mut spoken_for: Vec<&Group> = Vec::new();
        for correlation in &self.env.statistics.correlations {
            let [a, b] = correlation
                .columns
                .map(|c| table.group(c.position).filter(|_| c.table == id));
            if let (Some(a), Some(b)) = (a, b) {
                ratios.push(self.correlation_ratio(a, b, correlation.strength));
                spoken_for.extend([a, b]);
            }
        }
        let among = |groups: &[&Group], group: &Group| {
            groups.iter().any(|other| std::ptr::eq(*other, group))
        };
        open.retain(|group| !among(&spoken_for, group));
        let mut factors = Vec::with_capacity(table.groups.len());
        let mut rest: Vec<&Group> = table
            .groups
            .iter()
            .filter(|group| !among(&spoken_for, group))
            .collect();
        // The sample sees every dependency, so extended statistics could only repeat it.
        if let Some((sampled, figure)) = self.sampled(table, open) {
            rest.retain(|group| !among(&sampled, group));
            factors.push(figure);
        }
        if self.rules.extended && self.rules.model != Model::Sampling {
            factors.extend(self.extended(table, &mut rest));
        }
        let alone = table
            .groups
            .iter()
            .filter(|group| among(&rest, group) || among(&spoken_for, group));
        factors.extend(alone.map(|group| group.selectivity.clone()));
        factors.extend(ratios);
        factors
    }

    /// How many times more rows two filters keep than if they were independent.
    pub(super) fn correlation_ratio(&self, first: &Group, second: &Group, strength: f64) -> Figure {
        let (a, b) = (first.selectivity.value, second.selectivity.value);
        let both = correlated(a, b, strength);
        let extreme = correlated(a, b, strength.signum());
        let arithmetic = || {
            let (alone, extreme, strength) =
                (number(a * b), number(extreme), number(strength.abs()));
            format!("({alone} + {strength} × ({extreme} − {alone})) ÷ {alone}")
        };
        let assumption = "Stated: the filters overlap this far along the way from independence to their extreme.";
        self.figure(
            if a * b > 0.0 { both / (a * b) } else { 1.0 },
            assumption,
            arithmetic,
        )
        .named(|| format!("correlation ρ = {}", number(strength)))
    }
}
