//! Changes a scenario's edits, and takes them back.

use plan::{Result, Statistics};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Entry, Fitted, Parameter, Section, Target};
use crate::{Database, Engine, Scenario};

/// A new value for a number such as `distinct(users.city)`. With none, its edit is forgotten.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub parameter: String,
    pub value: Option<f64>,
    #[ts(optional)]
    pub target: Option<Target>,
}

/// Names an [`Entry`].
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct EntryName {
    pub parameter: String,
    pub target: Target,
}

impl Scenario {
    /// The scenario with some numbers changed, in order. An impossible value is refused.
    pub fn edited(&self, database: &Database, edits: &[Edit]) -> Result<Scenario> {
        let (catalog, mut scenario) = (database.catalog(), self.clone());
        let mut written = Vec::new();
        for edit in edits {
            let parameter = Parameter::parse(&edit.parameter, catalog)?;
            let target = edit.target.unwrap_or_default();
            let current = scenario.in_effect(target, database)?;
            scenario.pin(database);
            scenario.write(catalog, &current, (&parameter, target), edit.value)?;
            scenario.unpin(database);
            written.extend(edit.value.map(|_| (parameter.name(catalog), target)));
        }
        scenario.resolve_settings()?;
        // An earlier edit may have to step aside for these, but none of these is made only to be set aside.
        let (fitted, _) = Fitted::new(scenario, database)?;
        let mut scenario = fitted.scenario;
        for aside in fitted.set_aside {
            let section = Section::Statistics(aside.entry.target());
            let is_same = |old: &Entry| old.key == aside.entry.key && aside.entry.repeats(old);
            let name = (aside.entry.parameter.clone(), aside.entry.target());
            if written.contains(&name) || !self.entries(section).iter().any(is_same) {
                return Err(aside.error);
            }
            scenario.add_entry(&aside.entry);
        }
        Ok(scenario)
    }

    /// [`Scenario::statistics_of`], without the edits that are set aside.
    fn in_effect(&self, target: Target, database: &Database) -> Result<Statistics> {
        self.statistics_of(target, database).or_else(|_| {
            let (fitted, _) = Fitted::new(self.clone(), database)?;
            fitted.scenario.statistics_of(target, database)
        })
    }

    /// The scenario with some entries as `baseline` has them, or without them if it has none.
    pub fn restored(
        &self,
        database: &Database,
        names: &[EntryName],
        baseline: &Scenario,
    ) -> Scenario {
        let (mut scenario, mut baseline) = (self.clone(), baseline.clone());
        scenario.pin(database);
        baseline.pin(database);
        for section in Section::ALL {
            let named = names
                .iter()
                .filter(|name| Section::of(&name.parameter, name.target) == section);
            let parameters: FxHashSet<_> = named.map(|name| &name.parameter).collect();
            if parameters.is_empty() {
                continue;
            }
            let (mut entries, earlier) = (scenario.entries(section), baseline.entries(section));
            let both = entries.iter().chain(&earlier);
            let named = both.filter(|entry| parameters.contains(&entry.parameter));
            let keys: FxHashSet<_> = named.map(|entry| entry.key.clone()).collect();
            entries.retain(|entry| !keys.contains(&entry.key));
            entries.extend(
                earlier
                    .into_iter()
                    .filter(|entry| keys.contains(&entry.key)),
            );
            scenario.set_entries(section, &entries);
        }
        scenario.unpin(database);
        scenario
    }
}

impl Engine {
    /// [`Scenario::edited`], on the tables that the scenario's query sees.
    pub fn edited(&mut self, scenario: &Scenario, edits: &[Edit]) -> Result<Scenario> {
        let database = self.database_of_query(scenario)?;
        self.own(scenario).edited(&database, edits)
    }

    /// [`Scenario::restored`]. It works on a scenario that cannot be planned, as it may be the way to mend one.
    pub fn restored(
        &mut self,
        scenario: &Scenario,
        names: &[EntryName],
        baseline: &Scenario,
    ) -> Scenario {
        let database = self.database_of_query(scenario).unwrap_or_default();
        scenario.restored(&database, names, baseline)
    }
}
