//! The edits by which a scenario differs from the one that it started as.

use engine::beliefs::{Measure, Parameter, Stated, Target, column_name, set_of};
use engine::{Run, Scenario};
use optimizer::Environment;
use optimizer::estimate::PlanEstimator;
use optimizer::settings::SettingValue;
use plan::{Catalog, Statistics};
use serde::Serialize;
use ts_rs::TS;

/// Past this many, cardinalities were loaded rather than typed, and are not listed one by one.
const MOST_LISTED: usize = 50;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Change {
    pub parameter: String,
    pub target: Target,
    pub label: String,
    /// Absent where it is no single number, or is no longer stated.
    pub value: Option<f64>,
    /// Why it makes no difference to this query's estimates, if it makes none.
    pub ignored: Option<String>,
}

/// How a run's beliefs and truth differ from `baseline`'s.
pub fn changes(run: &Run, baseline: &Scenario) -> Vec<Change> {
    let (database, scenario) = (run.database(), run.scenario());
    let catalog = database.catalog();
    let differences = differences(scenario, baseline, catalog);
    if differences.is_empty() {
        return Vec::new();
    }
    let estimates = all_estimates(run, run.statistics());
    let mut changes = Vec::new();
    for (parameter, target, value) in differences {
        let mut ignored = None;
        if target == Target::Belief
            && !matches!(parameter, Parameter::Storage(..))
            && let Ok(without) = scenario.restored(database, &parameter, target, baseline)
            && let Ok(statistics) = without.statistics_of(target, database)
            && all_estimates(run, &statistics) == estimates
        {
            let model = run.settings().estimate.model.write();
            let model = model.as_str().unwrap_or_default();
            ignored = Some(format!("The {model} estimator ignores it in this query."));
        }
        let label = match parameter {
            Parameter::Column(column, Measure::Skew) if value.is_none() => {
                format!("values of {}", column_name(catalog, column))
            }
            _ => parameter.label(catalog),
        };
        changes.push(Change {
            parameter: parameter.name(catalog),
            target,
            label,
            value,
            ignored,
        });
    }
    changes
}

/// Each number that differs, with its value in `scenario`.
fn differences(
    scenario: &Scenario,
    baseline: &Scenario,
    catalog: &Catalog,
) -> Vec<(Parameter, Target, Option<f64>)> {
    let mut found = Vec::new();
    for target in [Target::Belief, Target::Truth] {
        let now = scenario.stated(target, catalog);
        let then = baseline.stated(target, catalog);
        for (parameter, stated) in &now {
            if !then
                .iter()
                .any(|(other, was)| other.is_same(parameter) && was == stated)
            {
                let value = match stated {
                    Stated::Number(value) => Some(*value),
                    Stated::Shape(shape) => shape.skew,
                };
                found.push((parameter.clone(), target, value));
            }
        }
        for (parameter, _) in then {
            if !now.iter().any(|(other, _)| other.is_same(&parameter)) {
                found.push((parameter, target, None));
            }
        }
    }
    let now = scenario.cardinalities.as_deref().unwrap_or_default();
    let then = baseline.cardinalities.as_deref().unwrap_or_default();
    // Edits are appended, so whatever the two share at the start is unchanged.
    let shared = now.iter().zip(then).take_while(|(a, b)| a == b).count();
    for edit in &now[shared.max(now.len().saturating_sub(MOST_LISTED))..] {
        if !then[shared..].contains(edit) {
            let parameter = Parameter::Cardinality {
                relations: edit.relations.clone(),
                alone: !edit.propagate && edit.relations.len() > 1,
            };
            found.push((parameter, Target::Belief, Some(edit.rows)));
        }
    }
    found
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
        for edit in stated.iter().rev().take(MOST_LISTED) {
            sets.extend(set_of(block, &edit.relations));
        }
        sets.retain(|set| !set.is_empty());
        let estimates = estimator.block(block);
        rows.extend(sets.into_iter().map(|set| estimates.rows(set)));
    }
    rows
}
