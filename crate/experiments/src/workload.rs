//! Many queries under every pairing of estimator and algorithm, as in Leis et al. (VLDB 2015).

use optimizer::settings::SettingValue;
use plan::{Error, Result};
use search::{Algorithm, Options};
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use super::lab::Lab;
use super::{Sheet, Tabular, cost_ratio, ratio};
use engine::Run;
use engine::beliefs::{CardinalityEdit, set_of};

const ESTIMATORS: [&str; 5] = ["combined", "postgres", "duckdb", "textbook", "sampling"];
const ALGORITHMS: [&str; 3] = ["dphyp", "left-deep", "greedy"];

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Pairings {
    /// Values of `estimate.model`.
    pub estimators: Option<Vec<String>>,
    /// Values of `search.algorithm`.
    pub algorithms: Option<Vec<String>>,
}

/// How one query fared.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Assessment {
    pub name: String,
    pub estimators: Vec<String>,
    pub algorithms: Vec<String>,
    /// The number of joins in each set that was judged.
    pub joins: Vec<u32>,
    /// By estimator, then by set: the estimate over the truth.
    pub ratios: Vec<Vec<f64>>,
    /// By estimator, then by algorithm.
    pub regrets: Vec<Vec<f64>>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Workload {
    pub estimators: Vec<EstimatorRecord>,
    pub algorithms: Vec<String>,
    pub queries: Vec<QueryRegrets>,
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
    fn of(values: impl Iterator<Item = f64>) -> Spread {
        let mut values: Vec<f64> = values.collect();
        values.sort_by(f64::total_cmp);
        let count = values.len();
        let rank = |share: f64| {
            values
                .get(((share * count as f64).ceil() as usize).max(1) - 1)
                .copied()
                .unwrap_or(1.0)
        };
        let mean = libm::exp(
            values.iter().map(|&value| libm::log(value)).sum::<f64>() / count.max(1) as f64,
        );
        Spread {
            count,
            p5: rank(0.05),
            p25: rank(0.25),
            median: rank(0.5),
            p75: rank(0.75),
            p95: rank(0.95),
            max: rank(1.0),
            mean,
        }
    }
}

/// Judges the estimates of every set in `counts` or, with none, of every set that a search reaches.
pub fn assess(
    run: &Run,
    name: &str,
    pairings: &Pairings,
    counts: &[CardinalityEdit],
) -> Result<Assessment> {
    let names = |given: &Option<Vec<String>>, usual: &[&str]| match given {
        Some(given) if !given.is_empty() => given.clone(),
        _ => usual.iter().map(|&name| name.into()).collect(),
    };
    let (estimators, algorithms) = (
        names(&pairings.estimators, &ESTIMATORS),
        names(&pairings.algorithms, &ALGORITHMS),
    );
    let lab = Lab::new(run)?;
    let truth = lab.truth(counts)?;
    let least = truth.best().cost;
    let mut sets: Vec<_> = counts
        .iter()
        .filter_map(|count| set_of(&lab.searched.block, &count.relations))
        .collect();
    if counts.is_empty() {
        let mut note = |set| {
            sets.push(set);
            truth.rows(set)
        };
        search::search(
            &lab.searched.block.graph,
            &mut note,
            &*lab.searched.coster,
            &lab.searched.options,
        );
    }
    sets.sort_unstable();
    sets.dedup();
    let (mut ratios, mut regrets) = (Vec::new(), Vec::new());
    for estimator in &estimators {
        let mut settings = run.settings().clone();
        settings.estimate.model =
            SettingValue::read(&json!(estimator)).map_err(|error| error.within("estimators"))?;
        let believed = lab.world(run.statistics(), &settings);
        let belief = if settings.estimate.model.needs_true_counts() {
            &truth
        } else {
            &believed
        };
        ratios.push(
            sets.iter()
                .map(|&set| ratio(belief.rows(set), truth.rows(set)))
                .collect(),
        );
        let regret = |algorithm: &String| {
            let algorithm =
                Algorithm::read(&json!(algorithm)).map_err(|error| error.within("algorithms"))?;
            let options = Options {
                algorithm,
                tree: None,
                ..lab.searched.options.clone()
            };
            Ok(cost_ratio(truth.cost(&belief.search_with(&options)), least))
        };
        regrets.push(algorithms.iter().map(regret).collect::<Result<_>>()?);
    }
    let joins = sets.iter().map(|set| set.len() as u32 - 1).collect();
    Ok(Assessment {
        name: name.into(),
        estimators,
        algorithms,
        joins,
        ratios,
        regrets,
    })
}

impl Workload {
    pub fn of(assessments: &[Assessment]) -> Result<Workload> {
        let first = assessments
            .first()
            .ok_or_else(|| Error::input("a workload needs a query that joins tables"))?;
        let fits = |each: &Assessment| {
            let has = |table: &[Vec<f64>], width| {
                table.len() == first.estimators.len() && table.iter().all(|row| row.len() == width)
            };
            (&each.estimators, &each.algorithms) == (&first.estimators, &first.algorithms)
                && has(&each.ratios, each.joins.len())
                && has(&each.regrets, first.algorithms.len())
        };
        if let Some(odd) = assessments.iter().find(|each| !fits(each)) {
            return Err(Error::input(format!(
                "{} was assessed under other pairings than {}",
                odd.name, first.name
            )));
        }
        let mut levels: Vec<u32> = assessments
            .iter()
            .flat_map(|each| each.joins.iter().copied())
            .collect();
        levels.sort_unstable();
        levels.dedup();
        let record = |(at, name): (usize, &String)| {
            let all = || {
                assessments
                    .iter()
                    .flat_map(move |each| each.joins.iter().zip(&each.ratios[at]))
            };
            let error = |ratio: f64| ratio.max(1.0 / ratio);
            let level = |&joins: &u32| {
                let ratios = || all().filter(|pair| *pair.0 == joins).map(|pair| *pair.1);
                ErrorsAt {
                    joins,
                    error: Spread::of(ratios().map(error)),
                    signed: Spread::of(ratios()),
                }
            };
            let regret =
                |algorithm| Spread::of(assessments.iter().map(|each| each.regrets[at][algorithm]));
            EstimatorRecord {
                name: name.clone(),
                error: Spread::of(all().map(|pair| error(*pair.1))),
                by_joins: levels.iter().map(level).collect(),
                regret: (0..first.algorithms.len())
                    .map(|algorithm: usize| regret(algorithm))
                    .collect(),
            }
        };
        Ok(Workload {
            estimators: first.estimators.iter().enumerate().map(record).collect(),
            algorithms: first.algorithms.clone(),
            queries: assessments
                .iter()
                .map(|each| QueryRegrets {
                    name: each.name.clone(),
                    regrets: each.regrets.clone(),
                })
                .collect(),
        })
    }
}

/// One row for each box, and one for each query's regret under each pairing.
impl Tabular for Workload {
    fn sheet(&self) -> Sheet {
        let row = |measure: &str,
                   estimator: &str,
                   algorithm: Option<&str>,
                   of: String,
                   spread: &Spread| {
            let numbers = [
                spread.p5,
                spread.p25,
                spread.median,
                spread.p75,
                spread.p95,
                spread.max,
            ]
            .map(|number| json!(number));
            [
                json!(measure),
                json!(estimator),
                json!(algorithm),
                json!(of),
                json!(spread.count),
            ]
            .into_iter()
            .chain(numbers)
            .collect()
        };
        let mut rows = Vec::new();
        for record in &self.estimators {
            rows.push(row(
                "q-error",
                &record.name,
                None,
                "all sets".into(),
                &record.error,
            ));
            let joins = |at: &ErrorsAt| plan::caption::count(at.joins, "join", "joins");
            rows.extend(
                record
                    .by_joins
                    .iter()
                    .map(|at| row("q-error", &record.name, None, joins(at), &at.error)),
            );
        }
        for (at, record) in self.estimators.iter().enumerate() {
            for (column, algorithm) in self.algorithms.iter().enumerate() {
                rows.push(row(
                    "regret",
                    &record.name,
                    Some(algorithm),
                    "all queries".into(),
                    &record.regret[column],
                ));
                let alone =
                    |query: &QueryRegrets| Spread::of([query.regrets[at][column]].into_iter());
                rows.extend(self.queries.iter().map(|query| {
                    row(
                        "regret",
                        &record.name,
                        Some(algorithm),
                        query.name.clone(),
                        &alone(query),
                    )
                }));
            }
        }
        Sheet::new(
            &[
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
            ],
            rows,
        )
    }
}

/// The sheet, without the rows of single queries.
impl std::fmt::Display for Workload {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        Workload {
            queries: Vec::new(),
            ..self.clone()
        }
        .sheet()
        .fmt(f)
    }
}
