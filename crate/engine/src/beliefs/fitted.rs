//! Sets aside the edits that do not fit a scenario's schema or query.
//!
//! That is done only for a scenario that `sets_aside`, and only once something has been refused, so it costs nothing
//! while every edit fits. The whole scenario stays with its author, so an edit applies again as soon as it can.

use plan::{Error, Name, Result, Statistics, same_name};

use super::{Entry, Section, Target};
use crate::{Database, Scenario};

const FORCED_TREE: &str = "search.tree";

#[derive(Clone, Debug)]
pub struct SetAside {
    pub entry: Entry,
    /// Why it does not fit.
    pub error: Error,
}

/// A scenario without the edits that do not fit, and those edits.
#[derive(Clone)]
pub(crate) struct Fitted {
    pub scenario: Scenario,
    pub set_aside: Vec<SetAside>,
}

impl Fitted {
    /// Fits the statistics and the truth to a database, and gives what is then believed.
    pub fn new(scenario: Scenario, database: &Database) -> Result<(Fitted, Statistics)> {
        let mut fitted = Fitted {
            scenario,
            set_aside: Vec::new(),
        };
        let believed = fitted.fit(Target::Belief, database)?;
        if fitted.scenario.truth.is_some() {
            fitted.fit(Target::Truth, database)?;
        }
        Ok((fitted, believed))
    }

    fn fit(&mut self, target: Target, database: &Database) -> Result<Statistics> {
        match self.scenario.statistics_of(target, database) {
            Err(_) if self.scenario.sets_aside => {}
            statistics => return statistics,
        }
        let section = Section::Statistics(target);
        let entries = self.scenario.entries(section);
        for entry in &entries {
            self.scenario.check_entry(entry)?;
        }
        let mut trial = Scenario {
            statistics: self.scenario.statistics.clone(),
            ..Scenario::default()
        };
        let mut kept = Vec::new();
        self.admit(&entries, &mut kept, &mut |entries| {
            trial.set_entries(section, entries);
            trial.statistics_of(target, database).map(drop)
        });
        self.scenario.set_entries(section, &kept);
        self.scenario.statistics_of(target, database)
    }

    /// Keeps each entry that fits with those before it. Halving finds a few misfits among many in few trials.
    fn admit(
        &mut self,
        entries: &[Entry],
        kept: &mut Vec<Entry>,
        check: &mut dyn FnMut(&[Entry]) -> Result<()>,
    ) {
        let before = kept.len();
        kept.extend_from_slice(entries);
        let Err(error) = check(kept) else { return };
        kept.truncate(before);
        match entries {
            [] => {}
            [entry] => self.set_aside.push(SetAside {
                entry: entry.clone(),
                error,
            }),
            _ => {
                let (first, second) = entries.split_at(entries.len() / 2);
                self.admit(first, kept, check);
                self.admit(second, kept, check);
            }
        }
    }

    /// For when planning has failed with `error`. Gives that back unless there is a forced tree to set aside.
    pub fn without_tree(&self, error: Error) -> Result<Fitted> {
        let mut fitted = self.clone();
        let settings = fitted.scenario.settings.as_mut();
        let tree = settings.and_then(|settings| settings.shift_remove(FORCED_TREE));
        let Some(tree) = tree.filter(|_| self.scenario.sets_aside) else {
            return Err(error);
        };
        self.scenario.check_setting(FORCED_TREE, &tree)?;
        let entry = Entry::of_setting(FORCED_TREE, &tree);
        fitted.set_aside.push(SetAside { entry, error });
        Ok(fitted)
    }

    /// Why `scenario`'s forced tree does not fit, if it is the one that was set aside here.
    pub fn objection_to_tree(&self, scenario: &Scenario) -> Option<&Error> {
        if self.set_aside.is_empty() {
            return None;
        }
        let tree = Entry::of_setting(FORCED_TREE, scenario.settings.as_ref()?.get(FORCED_TREE)?);
        let mut all = self.set_aside.iter();
        let found = all.find(|aside| aside.entry.content == tree.content);
        found.map(|aside| &aside.error)
    }

    /// Sets aside the stated cardinalities that name any of the `unknown` aliases.
    pub fn without_aliases(&self, unknown: &[(Name, Error)]) -> Fitted {
        let mut fitted = self.clone();
        let stated = fitted.scenario.cardinalities.get_or_insert_default();
        stated.retain(|edit| {
            let is_named = |alias| edit.relations.iter().any(|own| same_name(own, alias));
            let misfit = unknown.iter().find(|(alias, _)| is_named(alias));
            fitted.set_aside.extend(misfit.map(|(_, error)| SetAside {
                entry: Entry::of_cardinality(edit),
                error: error.clone(),
            }));
            misfit.is_none()
        });
        fitted.scenario.tidy();
        fitted
    }
}
