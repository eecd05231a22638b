//! What trials found: whether their results are equal, and their work and time.

use indexmap::IndexMap;
use plan::Name;
use plan::caption::count;
use serde_json::Value as Json;

use crate::prelude::*;
use crate::robustness::RobustnessReport;
use crate::trials::{Trial, Trials};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QueryTrials {
    pub name: String,
    /// By configuration.
    pub trials: Vec<Trial>,
    /// Whether all that finished gave the same rows, in any order.
    pub equal: bool,
}

/// A configuration's geometric means, over the queries that finished under every configuration.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Means {
    pub name: String,
    pub settings: IndexMap<String, Json>,
    pub work: f64,
    pub milliseconds: f64,
    /// The first configuration's mean over this one's.
    pub work_gain: f64,
    pub time_gain: f64,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Measurements {
    /// Those that have been started.
    pub queries: Vec<QueryTrials>,
    pub means: Vec<Means>,
    /// How many queries the means are over.
    pub compared: usize,
    /// The tables that were read, although no rows were loaded into them.
    pub unfilled: Vec<Name>,
    pub robustness: Option<RobustnessReport>,
}

impl QueryTrials {
    /// Of the repeats under each configuration, the quickest counts.
    fn of(name: &str, done: &[Trial], configurations: usize) -> QueryTrials {
        let mut trials = Vec::new();
        for configuration in 0..configurations {
            let repeats = done.iter().skip(configuration).step_by(configurations);
            let quickest = repeats.min_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds));
            trials.extend(quickest.cloned());
        }
        let results: Vec<_> = done.iter().filter(|trial| trial.has_result()).collect();
        let matches_first = |trial: &&Trial| results[0].digest.matches(&trial.digest);
        QueryTrials {
            name: name.into(),
            trials,
            equal: results.iter().skip(1).all(matches_first),
        }
    }

    /// Its work and time under a configuration, or nulls.
    fn cells(&self, configuration: usize) -> Vec<Json> {
        match self.trials.get(configuration) {
            Some(trial) if trial.has_result() => row![trial.work, trial.milliseconds],
            _ => vec![Json::Null; 2],
        }
    }

    fn verdict(&self) -> &'static str {
        if !self.trials.iter().all(Trial::has_result) {
            "failed"
        } else if self.equal {
            "equal"
        } else {
            "DIFFER"
        }
    }
}

impl Measurements {
    pub fn of(trials: &Trials) -> Measurements {
        let configurations = trials.configurations.len();
        let mut queries = Vec::new();
        for (query, done) in trials
            .queries
            .list
            .iter()
            .zip(trials.done.chunks(trials.per_query()))
        {
            queries.push(QueryTrials::of(&query.name, done, configurations));
        }
        let mut compared: Vec<&[Trial]> = queries.iter().map(|query| &query.trials[..]).collect();
        compared.retain(|all| all.len() == configurations && all.iter().all(Trial::has_result));

        let mut means: Vec<Means> = Vec::new();
        for (index, configuration) in trials.configurations.iter().enumerate() {
            let own = || compared.iter().map(|all| &all[index]);
            let work = geometric_mean(own().map(|trial| trial.work.max(1) as f64));
            // A browser's clock ticks too slowly to tell the shortest runs from none.
            let milliseconds = geometric_mean(own().map(|trial| trial.milliseconds.max(0.01)));
            means.push(Means {
                name: configuration.name.clone(),
                settings: configuration.settings.clone().unwrap_or_default(),
                work,
                milliseconds,
                work_gain: means.first().map_or(1.0, |first| first.work / work),
                time_gain: means
                    .first()
                    .map_or(1.0, |first| first.milliseconds / milliseconds),
            });
        }
        Measurements {
            compared: compared.len(),
            queries,
            means,
            unfilled: trials.unfilled.iter().cloned().collect(),
            robustness: None,
        }
    }

    fn by_configuration(&self, query: &QueryTrials) -> Sheet {
        let mut sheet = Sheet::new(&[
            "configuration",
            "scans",
            "filters",
            "joins and groups",
            "work",
            "ms",
        ]);
        for (index, trial) in query.trials.iter().enumerate() {
            let mut parts = row![trial.scan_work, trial.filter_work, trial.table_work];
            if !trial.has_result() {
                parts.fill(Json::Null);
            }
            let name = row![self.means[index].name];
            sheet.rows.push([name, parts, query.cells(index)].concat());
        }
        sheet
    }

    fn by_query(&self) -> Sheet {
        let mut sheet = Sheet::new(&["query", "results"]);
        for Means { name, .. } in &self.means {
            sheet
                .header
                .extend([format!("{name} work"), format!("{name} ms")]);
        }
        for query in &self.queries {
            let mut row = row![query.name, query.verdict()];
            row.extend((0..self.means.len()).flat_map(|index| query.cells(index)));
            sheet.rows.push(row);
        }
        if self.compared == 0 {
            return sheet;
        }
        let over = count(self.compared, "query", "queries");
        for (index, means) in self.means.iter().enumerate() {
            let (name, work, time) = (&means.name, number(means.work), number(means.milliseconds));
            let mut note = format!("Geometric mean of {over}, {name}: work {work}, {time} ms");
            if index > 0 {
                let [less, faster] = [means.work_gain, means.time_gain].map(number);
                note += &format!(": {less}× less work, {faster}× faster");
            }
            sheet.notes.push(note + ".");
        }
        sheet
    }
}

impl Tabular for Measurements {
    fn sheet(&self) -> Sheet {
        let mut sheet = match (&self.robustness, &self.queries[..]) {
            (Some(robustness), _) => robustness.sheet(),
            (None, [only]) if self.means.len() > 2 => self.by_configuration(only),
            _ => self.by_query(),
        };
        if !self.unfilled.is_empty() {
            let tables = self.unfilled.join(", ");
            let note =
                format!("No rows were loaded into {tables}, so this is work on empty tables.");
            sheet.notes.push(note);
        }
        sheet
    }

    fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for query in &self.queries {
            if !query.equal {
                faults.push(format!("{}: the results differ", query.name));
            }
            // Random orders are expected to be stopped.
            if self.robustness.is_some() {
                continue;
            }
            for (trial, means) in query.trials.iter().zip(&self.means) {
                if let Some(why) = &trial.stopped {
                    faults.push(format!("{}, {}: {why}", query.name, means.name));
                }
            }
        }
        faults
    }
}
