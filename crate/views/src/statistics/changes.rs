//! The edits by which a scenario differs from the one that it started as, and those that are set aside.

use engine::beliefs::{
    CardinalityEdit, Content, Entry, EntryName, Measure, Parameter, Section, SetAside, Target,
};
use engine::{Run, Scenario, Settings};
use plan::Statistics;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use ts_rs::TS;

use super::ignored::{MOST_EXPLAINED, Probe};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    #[serde(flatten)]
    pub name: EntryName,
    pub label: String,
    /// Absent where it is no single number, or is no longer stated.
    pub value: Option<f64>,
    /// The value, where it is no single number.
    pub text: Option<String>,
    /// What a reset would make it, where that is a known number.
    pub was: Option<f64>,
    /// What it comes to, where it has had to give way to the table's rows.
    pub in_effect: Option<f64>,
    /// Why it makes no difference to this query's estimates, if it makes none.
    pub ignored: Option<String>,
    /// Why it is set aside, or is malformed.
    pub problem: Option<String>,
}

impl Change {
    fn of(entry: &Entry) -> Change {
        Change {
            name: EntryName {
                parameter: entry.parameter.clone(),
                target: entry.target(),
            },
            label: entry.label.clone(),
            value: entry.value,
            text: entry.text.clone(),
            was: None,
            in_effect: None,
            ignored: None,
            problem: None,
        }
    }
}

/// How a scenario's edits differ from `baseline`'s. A malformed one is listed even if it does not.
pub fn changes(scenario: &Scenario, baseline: &Scenario) -> Vec<Change> {
    let mut changes = Vec::new();
    for section in Section::ALL {
        let [now, then] = entries_to_compare(section, scenario, baseline);
        let earlier: FxHashMap<_, _> = then.iter().map(|entry| (&entry.key, entry)).collect();
        // Of two entries for one thing, the later counts.
        let latest: FxHashMap<_, _> = now.iter().map(|entry| (&entry.key, entry)).collect();
        for entry in &now {
            let was = earlier.get(&entry.key);
            let problem = scenario.check_entry(entry).err();
            let differs = std::ptr::eq(latest[&entry.key], entry)
                && !was.is_some_and(|was| entry.repeats(was))
                && !is_same_setting(entry, scenario, baseline);
            if differs || problem.is_some() {
                changes.push(Change {
                    was: was.and_then(|was| was.value),
                    problem: problem.map(|error| error.to_string()),
                    ..Change::of(entry)
                });
            }
        }
        for gone in then.iter().filter(|entry| !latest.contains_key(&entry.key)) {
            if !is_same_setting(gone, scenario, baseline) {
                changes.push(Change {
                    value: None,
                    text: None,
                    was: gone.value,
                    ..Change::of(gone)
                });
            }
        }
    }
    changes
}

fn entries_to_compare(
    section: Section,
    scenario: &Scenario,
    baseline: &Scenario,
) -> [Vec<Entry>; 2] {
    if section != Section::Cardinalities {
        return [scenario, baseline].map(|each| each.entries(section));
    }
    // There may be thousands. Edits are appended, so whatever the two share at the start is unchanged.
    let [now, then] =
        [scenario, baseline].map(|each| each.cardinalities.as_deref().unwrap_or_default());
    let is_sound = |edit: &CardinalityEdit| edit.check_values().is_ok();
    let shared = now
        .iter()
        .zip(then)
        .take_while(|(a, b)| a == b && is_sound(a))
        .count();
    [now, then].map(|all| all[shared..].iter().map(Entry::of_cardinality).collect())
}

/// A switch that was turned off and on again is stated, and yet no edit.
fn is_same_setting(entry: &Entry, scenario: &Scenario, baseline: &Scenario) -> bool {
    let Content::Setting(key, _) = &entry.content else {
        return false;
    };
    let [now, then] = [scenario, baseline].map(|each| {
        let mut settings =
            Settings::profile(scenario.profile.as_deref().unwrap_or("default")).ok()?;
        if let Some(value) = each.settings.as_ref().and_then(|own| own.get(key)) {
            settings.set(key, value).ok()?;
        }
        Some(settings)
    });
    now.is_some() && now == then
}

/// The [`changes`] that apply to a run.
pub fn applied_changes(run: &Run, baseline: &Scenario) -> Vec<Change> {
    let mut changes = changes(run.scenario(), baseline);
    let set_aside = run.set_aside().iter().map(|aside| &aside.entry);
    let set_aside: FxHashSet<_> = set_aside
        .map(|entry| (&entry.parameter, entry.target()))
        .collect();
    changes.retain(|change| !set_aside.contains(&(&change.name.parameter, change.name.target)));
    changes
}

/// The same, with what each comes to. That takes estimating the query once more for each.
pub fn explained_changes(run: &Run, baseline: &Scenario) -> Vec<Change> {
    let mut changes = applied_changes(run, baseline);
    let probe = Probe::new(run);
    for change in changes.iter_mut().take(MOST_EXPLAINED) {
        if change.name.target == Target::Belief {
            explain(change, run, baseline, &probe);
        }
    }
    changes
}

fn explain(change: &mut Change, run: &Run, baseline: &Scenario, probe: &Probe) {
    let database = run.database();
    let parameter = Parameter::parse(&change.name.parameter, database.catalog()).ok();
    match &parameter {
        Some(Parameter::Setting(key)) => {
            if key == "search.tree" && run.searches().all().is_empty() {
                change.ignored = Some("This query has no joins to order.".into());
            }
            return;
        }
        Some(Parameter::Storage(..)) => {
            if !run.settings().search.cost_model.methods().are_searched() {
                change.ignored = Some("This cost model does not count pages.".into());
            }
            return;
        }
        _ => {}
    }
    let names = std::slice::from_ref(&change.name);
    let without = run.scenario().restored(database, names, baseline);
    let Ok(without) = without.statistics_of(Target::Belief, database) else {
        return;
    };
    let value_in = |statistics| statistic(parameter.as_ref()?, statistics);
    change.was = value_in(&without).or(change.was);
    change.in_effect =
        value_in(run.statistics()).filter(|&now| change.value.is_some_and(|own| own != now));
    change.ignored = match change.was {
        Some(was) if Some(was) == change.in_effect.or(change.value) => None,
        _ => probe.why_ignored(parameter.as_ref(), &without),
    };
}

/// The number, if it is one that a database gathers.
fn statistic(parameter: &Parameter, statistics: &Statistics) -> Option<f64> {
    match parameter {
        Parameter::Rows(table) => statistics.rows(*table),
        Parameter::Column(column, Measure::Distinct) => statistics.column(*column)?.distinct,
        Parameter::Column(column, Measure::Nulls) => statistics.column(*column)?.null_fraction,
        _ => None,
    }
}

/// The edits that do not fit a run's schema or query.
pub fn set_aside(run: &Run) -> Vec<Change> {
    let change = |aside: &SetAside| Change {
        problem: Some(reason(aside)),
        ..Change::of(&aside.entry)
    };
    run.set_aside().iter().map(change).collect()
}

/// The refusal as a sentence. It is not the typing mistake that the command line would take it for.
fn reason(SetAside { entry, error }: &SetAside) -> String {
    // It begins with the scenario's key.
    let cause = error
        .message
        .split_once(": ")
        .map_or(&*error.message, |(_, cause)| cause);
    let unknown = cause.rsplit_once("unknown ").map(|(_, what)| what);
    match (&entry.content, unknown) {
        (Content::Statistic(..), Some(what)) => {
            let column = what
                .strip_prefix("column of ")
                .and_then(|it| it.split_once(" \""));
            match column {
                Some((table, name)) => format!("The table {table} has no column \"{name}."),
                None => format!("The schema has no {what}."),
            }
        }
        (Content::Cardinality(_), Some(what)) => {
            format!(
                "The query has no {}.",
                what.replacen("relation", "table", 1)
            )
        }
        (Content::Setting(..), Some(what)) => format!("The query joins no {what}."),
        (_, None) => format!("It does not fit: {cause}."),
    }
}
