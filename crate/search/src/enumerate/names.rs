//! An enumerator is compared, written and read by its name.

use std::fmt;
use std::path::PathBuf;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ts_rs::{Config, TS};

use super::{Algorithm, ENUMERATORS, Enumerator};

impl PartialEq for dyn Enumerator {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl fmt::Debug for dyn Enumerator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for dyn Enumerator {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Algorithm {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Algorithm, D::Error> {
        let name = String::deserialize(deserializer)?;
        let known = ENUMERATORS.iter().map(|algorithm| algorithm.name());
        match ENUMERATORS
            .iter()
            .find(|algorithm| algorithm.name() == name)
        {
            Some(algorithm) => Ok(*algorithm),
            None => Err(D::Error::custom(plan::Error::unknown(
                "algorithm",
                &name,
                known,
            ))),
        }
    }
}

/// The TypeScript type `Algorithm`: any of the names.
impl TS for dyn Enumerator {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(_: &Config) -> String {
        "Algorithm".into()
    }

    fn inline(_: &Config) -> String {
        let names: Vec<String> = ENUMERATORS
            .iter()
            .map(|algorithm| format!("\"{algorithm:?}\""))
            .collect();
        names.join(" | ")
    }

    fn decl(config: &Config) -> String {
        format!("type Algorithm = {};", Self::inline(config))
    }

    fn output_path() -> Option<PathBuf> {
        Some("Algorithm.ts".into())
    }
}
