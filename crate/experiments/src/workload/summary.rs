//! Many queries' assessments, pooled: q-errors by number of joins, and regrets.

use std::collections::BTreeMap;
use std::fmt;

use plan::caption::count;
use serde_json::Value as Json;

use super::Assessment;
use crate::prelude::*;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Workload {
    pub estimators: Vec<EstimatorRecord>,
    pub algorithms: Vec<String>,
    pub queries: Vec<QueryRegrets>,
    /// The queries that could not be planned or counted, each with its error.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub failures: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EstimatorRecord {
    pub name: String,
    /// Q-errors of all the sets, pooled.
    pub error: Spread,
    pub by_joins: Vec<ErrorsAt>,
    /// Over the queries, by algorithm.
    pub regret: Vec<Spread>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ErrorsAt {
    pub joins: u32,
    pub error: Spread,
    /// The estimate over the truth: below 1 is an underestimate.
    pub signed: Spread,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct QueryRegrets {
    pub name: String,
    /// By estimator, then by algorithm.
    pub regrets: Vec<Vec<f64>>,
}

/// A box plot: the box spans the quartiles, and the whiskers the 5th to the 95th percentile.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Spread {
    pub count: usize,
    pub p5: f64,
    pub p25: f64,
    pub median: f64,
    pub p75: f64,
    pub p95: f64,
    pub max: f64,
    /// Geometric.
    pub mean: f64,
}

impl Spread {
    fn of(mut values: Vec<f64>) -> Spread {
        values.sort_by(f64::total_cmp);
        let percentile = |share: f64| {
            let rank = (share * values.len() as f64).ceil() as usize;
            values.get(rank.max(1) - 1).copied().unwrap_or(1.0)
        };
        Spread {
            count: values.len(),
            p5: percentile(0.05),
            p25: percentile(0.25),
            median: percentile(0.5),
            p75: percentile(0.75),
            p95: percentile(0.95),
            max: percentile(1.0),
            mean: geometric_mean(values.iter().copied()),
        }
    }

    fn of_q_errors<'a>(ratios: impl Iterator<Item = &'a f64>) -> Spread {
        Spread::of(ratios.map(|ratio| ratio.max(1.0 / ratio)).collect())
    }

    fn cells(&self) -> Vec<Json> {
        row![
            self.count,
            self.p5,
            self.p25,
            self.median,
            self.p75,
            self.p95,
            self.max
        ]
    }
}

impl Assessment {
    /// An assessment may have come from outside, so its shape is checked too.
    fn fits(&self, first: &Assessment) -> bool {
        let has_shape = |table: &[Vec<f64>], width: usize| {
            table.len() == first.estimators.len() && table.iter().all(|row| row.len() == width)
        };
        self.estimators == first.estimators
            && self.algorithms == first.algorithms
            && has_shape(&self.ratios, self.joins.len())
            && has_shape(&self.regrets, first.algorithms.len())
    }
}

impl EstimatorRecord {
    fn of(assessments: &[Assessment], estimator: usize) -> EstimatorRecord {
        let mut ratios: BTreeMap<u32, Vec<f64>> = BTreeMap::new();
        for each in assessments {
            for (&joins, &ratio) in each.joins.iter().zip(&each.ratios[estimator]) {
                ratios.entry(joins).or_default().push(ratio);
            }
        }
        let errors_at = |(&joins, ratios): (&u32, &Vec<f64>)| ErrorsAt {
            joins,
            error: Spread::of_q_errors(ratios.iter()),
            signed: Spread::of(ratios.clone()),
        };
        let mut regret = Vec::new();
        for algorithm in 0..assessments[0].algorithms.len() {
            let regrets = assessments
                .iter()
                .map(|each| each.regrets[estimator][algorithm]);
            regret.push(Spread::of(regrets.collect()));
        }
        EstimatorRecord {
            name: assessments[0].estimators[estimator].clone(),
            error: Spread::of_q_errors(ratios.values().flatten()),
            by_joins: ratios.iter().map(errors_at).collect(),
            regret,
        }
    }
}

impl Workload {
    pub fn of(assessments: &[Assessment]) -> Result<Workload> {
        let Some(first) = assessments.first() else {
            return Err(Error::input("a workload needs a query that joins tables"));
        };
        let mut workload = Workload::default();
        for each in assessments {
            if !each.fits(first) {
                return Err(Error::input(format!(
                    "{} was assessed under other pairings than {}",
                    each.name, first.name
                )));
            }
            workload.queries.push(QueryRegrets {
                name: each.name.clone(),
                regrets: each.regrets.clone(),
            });
        }
        for estimator in 0..first.estimators.len() {
            workload
                .estimators
                .push(EstimatorRecord::of(assessments, estimator));
        }
        workload.algorithms = first.algorithms.clone();
        Ok(workload)
    }

    /// One row for each box, and one for each of these queries' regret under each pairing.
    fn sheet_with(&self, queries: &[QueryRegrets]) -> Sheet {
        let mut sheet = Sheet::new(&[
            "measure",
            "estimator",
            "algorithm",
            "of",
            "count",
            "p5",
            "p25",
            "median",
            "p75",
            "p95",
            "max",
        ]);
        for record in &self.estimators {
            let mut add = |of: &str, spread: &Spread| {
                let names = row!["q-error", record.name, Json::Null, of];
                sheet.rows.push([names, spread.cells()].concat());
            };
            add("all sets", &record.error);
            for at in &record.by_joins {
                add(&count(at.joins, "join", "joins"), &at.error);
            }
        }
        for (estimator, record) in self.estimators.iter().enumerate() {
            for (algorithm, name) in self.algorithms.iter().enumerate() {
                let mut add = |of: &str, spread: &Spread| {
                    let names = row!["regret", record.name, name, of];
                    sheet.rows.push([names, spread.cells()].concat());
                };
                add("all queries", &record.regret[algorithm]);
                for query in queries {
                    let regret = query.regrets[estimator][algorithm];
                    add(&query.name, &Spread::of(vec![regret]));
                }
            }
        }
        sheet
    }
}

impl Tabular for Workload {
    fn sheet(&self) -> Sheet {
        self.sheet_with(&self.queries)
    }
}

/// The sheet, without the rows of single queries.
impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.sheet_with(&[]).fmt(f)
    }
}
