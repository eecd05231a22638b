//! Why an edit makes no difference to a query's estimates.

use std::cell::OnceCell;
use std::sync::Arc;

use engine::Run;
use engine::beliefs::{Parameter, column_name, same_columns, set_of};
use optimizer::Environment;
use optimizer::estimate::PlanEstimator;
use optimizer::settings::SettingValue;
use plan::Statistics;
use plan::statistics::TableColumn;

use super::usage::table_uses;

/// Past this many, edits were loaded rather than typed, and are not explained one by one.
pub(super) const MOST_EXPLAINED: usize = 50;

/// Compares a run's estimates with those that other beliefs would give.
pub(super) struct Probe<'a> {
    run: &'a Run,
    estimates: OnceCell<Vec<f64>>,
}

impl<'a> Probe<'a> {
    pub fn new(run: &'a Run) -> Probe<'a> {
        let estimates = OnceCell::new();
        Probe { run, estimates }
    }

    /// `without` is what would be believed without the edit.
    pub fn why_ignored(
        &self,
        parameter: Option<&Parameter>,
        without: &Statistics,
    ) -> Option<String> {
        let run = self.run;
        let estimates = self
            .estimates
            .get_or_init(|| all_estimates(run, run.statistics()));
        if all_estimates(run, without) != *estimates {
            return None;
        }
        let unread = parameter.and_then(|parameter| self.unread(parameter));
        unread.or_else(|| self.mask(without)).or_else(|| {
            let model = run.settings().estimate.model.write();
            Some(format!(
                "The {} estimator ignores it in this query.",
                model.as_str()?
            ))
        })
    }

    /// Says so if the query has no use for the number.
    fn unread(&self, parameter: &Parameter) -> Option<String> {
        let (uses, catalog) = (table_uses(self.run), self.run.database().catalog());
        let unread_table = |id| {
            let is_read = uses.iter().any(|usage| usage.scan.table.id == id);
            let table = catalog.table_by_id(id).filter(|_| !is_read)?;
            Some(format!("This query does not read {}.", table.name))
        };
        let unread_column = |column: &TableColumn| {
            let is_used = uses.iter().any(|usage| usage.columns.contains(column));
            unread_table(column.table).or_else(|| {
                let name = column_name(catalog, *column);
                (!is_used).then(|| format!("This query does not filter, join or group by {name}."))
            })
        };
        match parameter {
            Parameter::Rows(table) => unread_table(*table),
            Parameter::Column(column, _) => unread_column(column),
            Parameter::Selectivity(columns) => columns.iter().find_map(unread_column),
            Parameter::Correlation(columns) => columns.iter().find_map(unread_column),
            Parameter::Cardinality { relations, .. } => Some(match self.run.find_set(relations) {
                Ok(_) => "It is what would be estimated anyway.".into(),
                Err(_) => "This query does not join these with each other.".into(),
            }),
            Parameter::Storage(..) | Parameter::Setting(_) => None,
        }
    }

    /// Names the stated number but for which the edit would make a difference.
    fn mask(&self, without: &Statistics) -> Option<String> {
        let run = self.run;
        let matters_after = |unmask: &dyn Fn(&mut Statistics)| {
            let [with, without] = [run.statistics(), without].map(|statistics| {
                let mut statistics = statistics.clone();
                unmask(&mut statistics);
                all_estimates(run, &statistics)
            });
            with != without
        };
        let has_counts = !run.statistics().cardinalities.entries.is_empty();
        if has_counts && matters_after(&|it| it.cardinalities = Arc::default()) {
            return Some("A stated row count takes its place.".into());
        }
        for stated in run.statistics().selectivities.iter().take(MOST_EXPLAINED) {
            let unmask = |it: &mut Statistics| {
                it.cardinalities = Arc::default();
                it.selectivities
                    .retain(|own| !same_columns(&own.columns, &stated.columns));
            };
            if matters_after(&unmask) {
                let label =
                    Parameter::Selectivity(stated.columns.clone()).label(run.database().catalog());
                return Some(format!("The stated {label} takes its place."));
            }
        }
        None
    }
}

/// The estimates that any belief about the query would show in: of its operators, of each edge's
/// two ends together, and of the stated sets.
fn all_estimates(run: &Run, statistics: &Statistics) -> Vec<f64> {
    let environment = Environment {
        statistics,
        ..run.environment()
    };
    let estimator = PlanEstimator::afresh(environment, run.findings(), run.plan());
    let mut rows = Vec::new();
    run.plan().walk(&mut |plan| {
        if plan.as_join().is_none() {
            rows.push(estimator.rows(plan));
        }
    });
    let stated = run.scenario().cardinalities.as_deref().unwrap_or_default();
    let regrouped = run.largest_block().filter(|largest| !largest.is_of_query());
    for searched in run.searches().of_query().iter().chain(regrouped) {
        let block = &searched.block;
        let mut sets: Vec<_> = block.predicates.iter().map(|join| join.needs).collect();
        sets.extend(searched.solution.tree.shape());
        for edit in stated.iter().rev().take(MOST_EXPLAINED) {
            sets.extend(set_of(block, &edit.relations));
        }
        sets.retain(|set| !set.is_empty());
        let estimates = estimator.block(block);
        rows.extend(sets.into_iter().map(|set| estimates.rows(set)));
    }
    rows
}
