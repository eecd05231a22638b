//! Settings, by the keys that scenarios and the command line use. A profile is a named set of them.

mod dataset;
mod estimate;
mod pages;
mod passes;
mod postgres;
mod profiles;
mod run;
mod search;
mod server;
mod transfer;
mod value;

use plan::{Error, Result};
use serde_json::Value as Json;

pub use self::dataset::*;
pub use self::estimate::*;
pub use self::pages::*;
pub use self::passes::*;
pub use self::postgres::*;
pub use self::profiles::{PROFILES, Profile};
pub use self::run::*;
pub use self::search::*;
pub use self::transfer::*;
use self::value::choose;
pub use self::value::{SettingInfo, SettingType, SettingValue, spelling};
pub(crate) use self::value::{choices, implementations, settings};

trait Group {
    /// False if the key is not this group's.
    fn set(&mut self, key: &str, json: &Json) -> Result<bool>;
    fn describe(&self) -> Vec<SettingInfo>;

    fn written(&self) -> Vec<(&'static str, Json)> {
        let settings = self.describe().into_iter();
        settings.map(|each| (each.key, each.value)).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub passes: PassSettings,
    pub search: SearchSettings,
    pub pages: PageSettings,
    pub postgres: PostgresSettings,
    pub estimate: EstimateSettings,
    pub transfer: TransferSettings,
    pub dataset: DatasetSettings,
    pub run: RunSettings,
    /// It has no key: only "Why not my index?" sets it.
    pub forced_index: Option<ForcedIndex>,
}

impl Settings {
    pub fn profile(name: &str) -> Result<Settings> {
        let is_named = |profile: &&Profile| profile.name.eq_ignore_ascii_case(name);
        let Some(profile) = PROFILES.iter().find(is_named) else {
            let names = PROFILES.iter().map(|profile| profile.name);
            return Err(Error::unknown("profile", name, names));
        };
        let mut settings = Settings::default();
        for (key, value) in profile.settings {
            settings.set(key, &Json::from(*value))?;
        }
        Ok(settings)
    }

    pub fn set(&mut self, key: &str, value: &Json) -> Result<()> {
        let groups: [&mut dyn Group; _] = [
            &mut self.passes,
            &mut self.search,
            &mut self.pages,
            &mut self.postgres,
            &mut self.estimate,
            &mut self.transfer,
            &mut self.dataset,
            &mut self.run,
        ];
        for group in groups {
            let found = group.set(key, value);
            if found.map_err(|error| error.within(format_args!("setting {key}")))? {
                return Ok(());
            }
        }
        let keys = self.describe().into_iter().map(|setting| setting.key);
        Err(Error::unknown("setting", key, keys))
    }

    /// `value`, or the whole number below it if the setting takes no other. A slider passes through both.
    pub fn fitting(key: &str, value: f64) -> f64 {
        match Settings::default().set(key, &value.into()) {
            Ok(()) if PostgresSettings::unit(key).is_none() => value,
            _ => value.floor(),
        }
    }

    /// Every setting, with its present value.
    pub fn describe(&self) -> Vec<SettingInfo> {
        let groups: [&dyn Group; _] = [
            &self.passes,
            &self.search,
            &self.pages,
            &self.postgres,
            &self.estimate,
            &self.transfer,
            &self.dataset,
            &self.run,
        ];
        groups.iter().flat_map(|group| group.describe()).collect()
    }
}
