//! The types that a setting can have, and the macros that declare settings.

use plan::{Error, Result};
use serde::Serialize;
use serde_json::Value as Json;
use ts_rs::TS;

/// What a form needs to edit a setting.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum SettingType {
    Switch,
    Number {
        whole: bool,
        optional: bool,
    },
    /// An amount of memory. It may be written with a unit, such as `64MB`, and otherwise counts these.
    Size {
        unit: &'static str,
    },
    Choice {
        choices: Vec<&'static str>,
    },
    Names,
    Text,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SettingInfo {
    pub key: &'static str,
    pub help: &'static str,
    #[serde(flatten)]
    pub ty: SettingType,
    pub value: Json,
}

/// Every type also reads its value from a string, as the command line gives it.
pub trait SettingValue: Sized {
    fn ty() -> SettingType;
    fn read(json: &Json) -> Result<Self>;
    fn write(&self) -> Json;
}

fn expected(what: &str, json: &Json) -> Error {
    Error::input(format!("expected {what}, found {json}"))
}

/// The text of a string, or the spelling of a number or switch.
pub fn spelling(json: &Json) -> String {
    json.as_str()
        .map_or_else(|| json.to_string(), |text| text.trim().into())
}

impl SettingValue for bool {
    fn ty() -> SettingType {
        SettingType::Switch
    }

    fn read(json: &Json) -> Result<bool> {
        match spelling(json).to_lowercase().as_str() {
            "true" | "on" => Ok(true),
            "false" | "off" => Ok(false),
            _ => Err(expected("true or false", json)),
        }
    }

    fn write(&self) -> Json {
        (*self).into()
    }
}

impl SettingValue for f64 {
    fn ty() -> SettingType {
        SettingType::Number {
            whole: false,
            optional: false,
        }
    }

    fn read(json: &Json) -> Result<f64> {
        match spelling(json).parse::<f64>() {
            Ok(number) if number.is_finite() && number >= 0.0 => Ok(number),
            _ => Err(expected("a number of at least 0", json)),
        }
    }

    fn write(&self) -> Json {
        (*self).into()
    }
}

impl SettingValue for u64 {
    fn ty() -> SettingType {
        SettingType::Number {
            whole: true,
            optional: false,
        }
    }

    fn read(json: &Json) -> Result<u64> {
        match f64::read(json) {
            Ok(number) if number.fract() == 0.0 => Ok(number as u64),
            _ => Err(expected("a whole number of at least 0", json)),
        }
    }

    fn write(&self) -> Json {
        (*self).into()
    }
}

/// `null` or `"none"` leaves it unset.
impl<T: SettingValue> SettingValue for Option<T> {
    fn ty() -> SettingType {
        match T::ty() {
            SettingType::Number { whole, .. } => SettingType::Number {
                whole,
                optional: true,
            },
            other => other,
        }
    }

    fn read(json: &Json) -> Result<Option<T>> {
        match spelling(json).as_str() {
            "null" | "none" | "" => Ok(None),
            _ => T::read(json).map(Some),
        }
    }

    fn write(&self) -> Json {
        self.as_ref().map_or(Json::Null, T::write)
    }
}

impl SettingValue for String {
    fn ty() -> SettingType {
        SettingType::Text
    }

    fn read(json: &Json) -> Result<String> {
        let text = json.as_str().ok_or_else(|| expected("text", json))?;
        Ok(text.into())
    }

    fn write(&self) -> Json {
        self.as_str().into()
    }
}

/// An array of names, or one string of them with commas between.
impl SettingValue for Vec<String> {
    fn ty() -> SettingType {
        SettingType::Names
    }

    fn read(json: &Json) -> Result<Vec<String>> {
        match json {
            Json::Array(names) => names.iter().map(String::read).collect(),
            Json::String(names) => {
                let names = names.split(',').map(str::trim);
                Ok(names.filter(|it| !it.is_empty()).map(Into::into).collect())
            }
            _ => Err(expected("a list of names", json)),
        }
    }

    fn write(&self) -> Json {
        self.as_slice().into()
    }
}

/// Which of `names` a value is.
pub(super) fn choose(names: &[&str], json: &Json) -> Result<usize> {
    let name = spelling(json).to_lowercase();
    let index = names.iter().position(|known| *known == name);
    index.ok_or_else(|| Error::unknown("value", &name, names))
}

/// Lets an enum be a setting: `choices!(Ties { Written = "written", First = "first" })`. After
/// `pub enum`, it also declares the enum.
macro_rules! choices {
    (pub enum $ty:ident { $($variant:ident = $name:literal),+ $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $ty { $($variant),+ }
        choices!($ty { $($variant = $name),+ });
    };
    ($ty:ty { $($variant:ident = $name:literal),+ $(,)? }) => {
        impl $crate::settings::SettingValue for $ty {
            fn ty() -> $crate::settings::SettingType {
                $crate::settings::SettingType::Choice { choices: vec![$($name),+] }
            }

            fn read(json: &serde_json::Value) -> plan::Result<Self> {
                Ok([$(Self::$variant),+][$crate::settings::choose(&[$($name),+], json)?])
            }

            fn write(&self) -> serde_json::Value {
                match self { $(Self::$variant => $name.into()),+ }
            }
        }
    };
}

/// Lets a trait with a `name` method be a setting, whose choices are a list of its implementations:
/// `implementations!(Estimator in ESTIMATORS)`. The setting's type is then `&'static dyn Estimator`.
macro_rules! implementations {
    ($interface:ident in $list:expr) => {
        impl $crate::settings::SettingValue for &'static dyn $interface {
            fn ty() -> $crate::settings::SettingType {
                let choices = $list.iter().map(|choice| choice.name()).collect();
                $crate::settings::SettingType::Choice { choices }
            }

            fn read(json: &serde_json::Value) -> plan::Result<Self> {
                let names: Vec<_> = $list.iter().map(|choice| choice.name()).collect();
                Ok($list[$crate::settings::choose(&names, json)?])
            }

            fn write(&self) -> serde_json::Value {
                self.name().into()
            }
        }
    };
}

/// Declares a group of settings. A field's doc comment is the help that users see, and its default
/// is the `default` profile's value.
macro_rules! settings {
    ($(#[$meta:meta])* $group:ident {
        $($(#[doc = $help:literal])+ $key:literal => $field:ident: $ty:ty = $default:expr),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone)]
        pub struct $group {
            $($(#[doc = $help])+ pub $field: $ty),*
        }

        impl Default for $group {
            fn default() -> Self {
                Self { $($field: $default),* }
            }
        }

        // Settings are compared and shown as they are written, since a trait object has only its name.
        impl PartialEq for $group {
            fn eq(&self, other: &Self) -> bool {
                $crate::settings::Group::written(self) == $crate::settings::Group::written(other)
            }
        }

        impl std::fmt::Debug for $group {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                $crate::settings::Group::written(self).fmt(f)
            }
        }

        impl $crate::settings::Group for $group {
            fn set(&mut self, key: &str, json: &serde_json::Value) -> plan::Result<bool> {
                match key {
                    $($key => self.$field = $crate::settings::SettingValue::read(json)?,)*
                    _ => return Ok(false),
                }
                Ok(true)
            }

            fn describe(&self) -> Vec<$crate::settings::SettingInfo> {
                vec![$($crate::settings::SettingInfo {
                    key: $key,
                    help: concat!($($help),+).trim(),
                    ty: <$ty as $crate::settings::SettingValue>::ty(),
                    value: $crate::settings::SettingValue::write(&self.$field),
                }),*]
            }
        }
    };
}

pub(crate) use {choices, implementations, settings};
