//! The planner's settings as a server has them: from `SET`, or from the rows of `pg_settings`.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use plan::{Configuration, Error, Result};
use serde_json::Value as Json;

use super::{Group, PostgresSettings, SettingInfo, SettingType};

/// Those that can change PostgreSQL's plans and do not change ours, each with its default.
const UNMODELLED: [(&str, &str); 7] = [
    ("constraint_exclusion", "partition"),
    ("debug_parallel_query", "off"),
    ("enable_partitionwise_aggregate", "off"),
    ("enable_partitionwise_join", "off"),
    ("enable_self_join_elimination", "on"),
    ("enable_tidscan", "on"),
    ("recursive_worktable_factor", "10"),
];

const GREATEST_INTEGER: f64 = i32::MAX as f64;

impl PostgresSettings {
    /// Whether the setting bears on PostgreSQL's plans.
    pub fn is_for_planner(name: &str) -> bool {
        described(name).is_some() || UNMODELLED.iter().any(|(known, _)| *known == name)
    }

    /// The least and the greatest value of a number. Any other may be anything from 0 up.
    pub fn range(name: &str) -> Option<RangeInclusive<f64>> {
        Some(match name {
            "work_mem" => 64.0..=GREATEST_INTEGER,
            "hash_mem_multiplier" => 1.0..=1000.0,
            "max_parallel_workers_per_gather" => 0.0..=1024.0,
            "effective_cache_size" | "join_collapse_limit" | "from_collapse_limit" => {
                1.0..=GREATEST_INTEGER
            }
            "geqo_threshold" => 2.0..=GREATEST_INTEGER,
            _ => return None,
        })
    }

    /// What a bare number counts, if the setting is a size.
    pub fn unit(name: &str) -> Option<&'static str> {
        match described(name)?.ty {
            SettingType::Size { unit } => Some(unit),
            _ => None,
        }
    }

    /// The value that a server starts with, if the setting is one of these and a number.
    pub fn usual_number(name: &str) -> Option<f64> {
        described(name)?.value.as_f64()
    }

    /// Refuses a value that PostgreSQL would.
    pub fn check(name: &str, value: &str) -> Result<()> {
        let assigned = PostgresSettings::default().assign(name, value);
        assigned.map_err(|error| error.within(format_args!("setting {name}")))
    }

    /// Takes the values that a script or an export has given, all of which were checked.
    pub fn configure(&mut self, configuration: &Configuration) -> Result<()> {
        let mut values = configuration.in_force().into_iter();
        values.try_for_each(|(name, value)| self.assign(name, value))
    }

    /// The settings that we do not follow and that are not at their defaults, such as `enable_partitionwise_join = on`.
    pub fn unmodelled(configuration: &Configuration) -> Vec<String> {
        let (values, mut found) = (configuration.in_force(), Vec::new());
        for (name, default) in UNMODELLED {
            let is_default = |value: &str| match switch(default) {
                Some(default) => switch(value) == Some(default),
                None => value.eq_ignore_ascii_case(default),
            };
            let changed = values.get(name).filter(|value| !is_default(value));
            found.extend(changed.map(|value| format!("{name} = {value}")));
        }
        found
    }

    /// Passes over a setting that is not one of these.
    fn assign(&mut self, name: &str, value: &str) -> Result<()> {
        let Some(SettingInfo { ty, .. }) = described(name) else {
            return Ok(());
        };
        let read = match (ty, value.trim().parse::<f64>()) {
            (SettingType::Switch, _) => switch(value).map(Json::from),
            (SettingType::Number { whole: true, .. }, Ok(number)) if number.is_finite() => {
                Some(number.round_ties_even().to_string().into())
            }
            _ => None,
        };
        self.set(name, &read.unwrap_or(value.into()))?;
        let Some(range) = Self::range(name) else {
            return Ok(());
        };
        let written = self.written().into_iter().find(|(key, _)| *key == name);
        match written.and_then(|(_, number)| number.as_f64()) {
            Some(number) if !range.contains(&number) => {
                let (least, most) = range.into_inner();
                let unit = Self::unit(name).map_or(String::new(), |unit| format!(" {unit}"));
                let message = format!("expected from {least} to {most}{unit}, found {value}");
                Err(Error::input(message))
            }
            _ => Ok(()),
        }
    }
}

fn described(name: &str) -> Option<&'static SettingInfo> {
    static ALL: LazyLock<Vec<SettingInfo>> =
        LazyLock::new(|| PostgresSettings::default().describe());
    ALL.iter().find(|setting| setting.key == name)
}

/// PostgreSQL takes any beginning of one of its words that tells it from the others.
fn switch(text: &str) -> Option<bool> {
    let text = text.trim().to_lowercase();
    let begins = |words: [&str; 4]| words.iter().any(|word| word.starts_with(&text));
    let is_on = begins(["on", "true", "yes", "1"]);
    (is_on != begins(["off", "false", "no", "0"])).then_some(is_on)
}
