//! Studies as tables.

use plan::caption::{count, number};
use serde_json::{Value as Json, json};

use super::{RobustnessReport, StudyReport, Trial};
use crate::{Sheet, Tabular};

fn measures(trial: Option<&Trial>) -> [Json; 2] {
    match trial.filter(|trial| trial.stopped.is_none()) {
        Some(trial) => [json!(trial.work), json!(trial.milliseconds)],
        None => [Json::Null, Json::Null],
    }
}

impl StudyReport {
    /// Why the study cannot be trusted: results that differ, and queries that failed.
    pub fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for query in &self.queries {
            faults.extend((!query.equal).then(|| format!("{}: the results differ", query.name)));
            for (trial, means) in query
                .trials
                .iter()
                .zip(&self.means)
                .filter(|_| self.robustness.is_none())
            {
                faults.extend(
                    trial
                        .stopped
                        .iter()
                        .map(|why| format!("{}, {}: {why}", query.name, means.name)),
                );
            }
        }
        faults
    }

    fn by_configuration(&self) -> Sheet {
        let rows = self
            .means
            .iter()
            .zip(&self.queries[0].trials)
            .map(|(means, trial)| {
                let [work, milliseconds] = measures(Some(trial));
                let parts = [trial.scan_work, trial.filter_work, trial.table_work].map(|part| {
                    if work.is_null() {
                        Json::Null
                    } else {
                        json!(part)
                    }
                });
                [json!(means.name)]
                    .into_iter()
                    .chain(parts)
                    .chain([work, milliseconds])
                    .collect()
            });
        Sheet::new(
            &[
                "configuration",
                "scans",
                "filters",
                "joins and groups",
                "work",
                "ms",
            ],
            rows,
        )
    }

    fn by_query(&self) -> Sheet {
        let titles = self
            .means
            .iter()
            .flat_map(|means| ["work", "ms"].map(|measure| format!("{} {measure}", means.name)));
        let header = ["query".into(), "results".into()]
            .into_iter()
            .chain(titles)
            .collect();
        let rows = self.queries.iter().map(|query| {
            let failed = query.trials.iter().any(|trial| trial.stopped.is_some());
            let results = if failed {
                "failed"
            } else if query.equal {
                "equal"
            } else {
                "DIFFER"
            };
            let measures =
                (0..self.means.len()).flat_map(|index| measures(query.trials.get(index)));
            [json!(query.name), json!(results)]
                .into_iter()
                .chain(measures)
                .collect()
        });
        let notes = self
            .means
            .iter()
            .enumerate()
            .filter(|_| self.compared > 0)
            .map(|(index, means)| {
                let over = count(self.compared, "query", "queries");
                let gains = format!(
                    ": {}× less work, {}× faster",
                    number(means.work_gain),
                    number(means.time_gain)
                );
                let figures = format!(
                    "work {}, {} ms",
                    number(means.work),
                    number(means.milliseconds)
                );
                format!(
                    "Geometric mean of {over}, {}: {figures}{}.",
                    means.name,
                    if index > 0 { &gains } else { "" }
                )
            });
        Sheet {
            header,
            rows: rows.collect(),
            notes: notes.collect(),
        }
    }
}

impl Tabular for RobustnessReport {
    fn sheet(&self) -> Sheet {
        let rows = self.series.iter().map(|series| {
            let [chosen, _] = measures(series.chosen.as_ref());
            let figures = [series.least, series.median, series.most].map(|work| json!(work));
            [
                [json!(series.name), chosen].as_slice(),
                &figures,
                &[json!(series.spread), json!(series.stopped)],
            ]
            .concat()
        });
        let sheet = Sheet::new(
            &[
                "work", "chosen", "least", "median", "most", "spread", "stopped",
            ],
            rows,
        );
        Sheet {
            notes: vec![self.caption.to_string()],
            ..sheet
        }
    }
}

impl Tabular for StudyReport {
    fn sheet(&self) -> Sheet {
        match &self.robustness {
            Some(robustness) => robustness.sheet(),
            None if self.queries.len() == 1 && self.means.len() > 2 => self.by_configuration(),
            None => self.by_query(),
        }
    }
}
