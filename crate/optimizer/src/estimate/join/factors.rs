//! Turns a block's inner conditions, keys and correlations into factors.

use plan::caption::number;
use plan::statistics::TableColumn;
use plan::{Expr, Predicate};
use smallvec::SmallVec;

use super::class::Class;
use super::equalities::Equalities;
use super::{BlockEstimator, Factor, Joins};
use crate::Derived;
use crate::estimate::column::Scope;
use crate::estimate::duckdb::Forest;
use crate::estimate::filter::filtered_scan;
use crate::estimate::{Figure, PlanEstimator};

impl PlanEstimator<'_> {
    pub(super) fn add_conditions(&self, joins: &Joins, block: &mut BlockEstimator) {
        let mut equalities = Equalities::default();
        let mut inequalities = Vec::new();
        let mut stated_columns = Vec::new();
        for (predicate, relations) in &joins.conditions {
            let figure = if let Some((columns, figure)) =
                self.stated_condition(joins, predicate, *relations)
            {
                // One statement covers every condition on those columns.
                if stated_columns.contains(&columns) {
                    continue;
                }
                stated_columns.push(columns);
                figure
            } else if equalities.add(self, joins, predicate, *relations) {
                continue;
            } else if !self.rules.duckdb() {
                self.residual(joins, predicate, *relations)
            } else if predicate.expr.as_comparison().is_some() && relations.count_ones() == 2 {
                inequalities.push((predicate, *relations));
                continue;
            } else {
                self.duckdb_default()
            };
            block.factors.push(Factor::times(
                *relations,
                figure
                    .named(|| self.sql(&predicate.expr))
                    .at(predicate.span),
            ));
        }
        let classes = equalities.finish();
        if self.rules.duckdb() {
            let rows: Vec<f64> = block.factors[..joins.relations.len()]
                .iter()
                .map(|rows| rows.figure.value)
                .collect();
            block.forest = Some(Forest::new(self, joins, &classes, &inequalities, &rows));
            return;
        }
        let classes: Vec<Class> = classes
            .iter()
            .map(|members| Class::new(self, members))
            .collect();
        if self.rules.foreign_keys {
            self.add_keys(joins, &classes, &mut block.factors);
        }
        for class in classes {
            match class.relations.count_ones() {
                2 => block.factors.push(class.factor(class.relations, self)),
                _ => block.classes.push(class),
            }
        }
    }

    pub(super) fn stated_condition(
        &self,
        joins: &Joins,
        predicate: &Predicate,
        relations: u64,
    ) -> Option<(plan::ColumnSet, Figure)> {
        if self.env.statistics.selectivities.is_empty() {
            return None;
        }
        let (ids, plans) = (predicate.expr.columns(), joins.plans(relations));
        let stored = ids
            .iter()
            .map(|id| self.find_column(Scope::Inputs(&plans), id).stored);
        let columns: Vec<TableColumn> = stored.collect::<Option<_>>()?;
        Some((
            ids,
            self.stated_selectivity(&columns)
                .filter(|_| columns.len() > 1)?,
        ))
    }

    /// A condition that is no equality of two columns. What it implied of single tables has already
    /// been counted in their rows.
    fn residual(&self, joins: &Joins, predicate: &Predicate, relations: u64) -> Figure {
        let plans = joins.plans(relations);
        let whole = self.keeps(&plans, &predicate.expr);
        let mut counted = 1.0;
        for table in plans
            .iter()
            .filter_map(|plan| self.estimate(plan).table.clone())
        {
            let implied = |own: &&Predicate| {
                own.span == predicate.span
                    && matches!(self.notes.derived(own.id), Some(Derived::Implied))
            };
            let exprs: Vec<&Expr> = table
                .predicates()
                .filter(implied)
                .map(|own| &own.expr)
                .collect();
            counted *= self.conjunction(Scope::Table(table.scan()), &exprs).value;
        }
        let rest = if counted > 0.0 {
            (whole.value / counted).min(1.0)
        } else {
            1.0
        };
        whole.then(rest, || {
            format!(
                "÷ {} already counted in the tables' filters",
                number(counted)
            )
        })
    }

    /// Where the equalities between two tables cover a foreign key, or a key of several columns, each
    /// row finds one partner, whatever the columns' own statistics suggest.
    fn add_keys(&self, joins: &Joins, classes: &[Class], factors: &mut Vec<Factor>) {
        let scans = || {
            joins
                .relations
                .iter()
                .enumerate()
                .filter_map(|(index, (_, plan))| Some((index, filtered_scan(plan)?)))
        };
        // PostgreSQL prefers a foreign key even to statistics on its one column.
        let narrowest = if self.rules.postgres() { 1 } else { 2 };
        let mut corrected = Vec::new();
        for (to, target) in scans() {
            for key in target.table.keys().filter(|key| key.len() >= narrowest) {
                for (from, source) in scans().filter(|&(from, _)| from != to) {
                    let declared = |column: usize, referenced: usize| {
                        let mut keys = source
                            .table
                            .foreign_keys
                            .iter()
                            .filter(|key| key.table == target.table.id);
                        keys.any(|key| {
                            key.columns
                                .iter()
                                .zip(&key.referenced)
                                .any(|pair| pair == (&column, &referenced))
                        })
                    };
                    let linking = |&position: &usize| {
                        classes.iter().find(|class| {
                            class.positions(to).any(|own| own == position)
                                && class.positions(from).any(|column| {
                                    !self.rules.postgres() || declared(column, position)
                                })
                        })
                    };
                    let pair = 1 << from | 1 << to;
                    let Some(linked) = key
                        .iter()
                        .map(linking)
                        .collect::<Option<SmallVec<[_; 2]>>>()
                    else {
                        continue;
                    };
                    let alone: f64 = linked
                        .iter()
                        .map(|class| class.ratio(pair).value())
                        .product();
                    if alone == 0.0
                        || linked.iter().any(|class| class.pinned)
                        || corrected.contains(&pair)
                    {
                        continue;
                    }
                    corrected.push(pair);
                    let rows = self.table_rows(target.table.id).max(1.0);
                    let arithmetic = || {
                        format!(
                            "(1 ÷ {} rows) ÷ {} by the columns alone",
                            number(rows),
                            number(alone)
                        )
                    };
                    let ratio = self.figure(
                        1.0 / rows / alone,
                        "Each row finds exactly one row of the key's table.",
                        arithmetic,
                    );
                    if (ratio.value - 1.0).abs() > 1e-9 {
                        factors.push(Factor::times(
                            pair,
                            ratio.named(|| format!("key of {}", target.alias)),
                        ));
                    }
                }
            }
        }
    }

    pub(super) fn add_correlations(&self, joins: &Joins, factors: &mut Vec<Factor>) {
        let across = self
            .env
            .statistics
            .correlations
            .iter()
            .filter(|c| c.columns[0].table != c.columns[1].table);
        for correlation in across.filter(|_| !self.rules.duckdb()) {
            let holders = |column: TableColumn| {
                let tables = joins
                    .relations
                    .iter()
                    .enumerate()
                    .filter_map(|(index, (_, plan))| {
                        Some((index, self.estimate(plan).table.clone()?))
                    });
                tables.filter(move |(_, table)| table.scan().table.id == column.table)
            };
            let [a, b] = correlation.columns;
            for (first, left) in holders(a) {
                for (second, right) in holders(b) {
                    if let (Some(a), Some(b)) = (left.group(a.position), right.group(b.position)) {
                        let ratio = self.correlation_ratio(a, b, correlation.strength);
                        factors.push(Factor::times(1 << first | 1 << second, ratio));
                    }
                }
            }
        }
    }
}
