//! The sentence that goes with a step. Its parts carry a role and a link, never markup.

use std::fmt;

use serde::Serialize;
use ts_rs::TS;

use crate::{NodeId, PredicateId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Text,
    /// SQL, or a name from it.
    Code,
    Strong,
    Subgraph,
    Complement,
    Kept,
    Misestimated,
}

/// What hovering a part lights up.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Link {
    Node(NodeId),
    Predicate(PredicateId),
    /// By alias.
    Relations(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Fragment {
    pub text: String,
    pub role: Role,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub link: Option<Link>,
    /// The exact value of a rounded number.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub value: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Caption(pub Vec<Fragment>);

impl Caption {
    pub fn new(text: impl Into<String>) -> Caption {
        Caption::default().text(text)
    }

    pub fn part(mut self, role: Role, text: impl Into<String>) -> Caption {
        self.0.push(Fragment {
            text: text.into(),
            role,
            link: None,
            value: None,
        });
        self
    }

    pub fn text(self, text: impl Into<String>) -> Caption {
        self.part(Role::Text, text)
    }

    pub fn code(self, text: impl Into<String>) -> Caption {
        self.part(Role::Code, text)
    }

    pub fn strong(self, text: impl Into<String>) -> Caption {
        self.part(Role::Strong, text)
    }

    pub fn number(self, value: f64) -> Caption {
        self.number_as(Role::Text, value)
    }

    pub fn number_as(self, role: Role, value: f64) -> Caption {
        let mut caption = self.part(role, number(value));
        if let Some(last) = caption.0.last_mut() {
            last.value = Some(value);
        }
        caption
    }

    /// Links the part that was added last.
    pub fn linked(mut self, link: Link) -> Caption {
        if let Some(last) = self.0.last_mut() {
            last.link = Some(link);
        }
        self
    }

    pub fn then(mut self, rest: Caption) -> Caption {
        self.0.extend(rest.0);
        self
    }
}

impl fmt::Display for Caption {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|fragment| f.write_str(&fragment.text))
    }
}

/// A number for reading: separators, whole from 1,000 up, and enough digits below that for a sum
/// such as 250 + 0.5 = 250.5 to be checked by eye.
pub fn number(value: f64) -> String {
    let size = value.abs();
    if size == 0.0 {
        return "0".into();
    }
    if !size.is_finite() {
        return value.to_string();
    }
    if !(1e-6..1e15).contains(&size) {
        return format!("{value:.2e}");
    }
    let digits = if size < 1.0 { 3 } else { 4 };
    let decimals = (digits - 1 - libm::log10(size).floor() as i32).max(0) as usize;
    let plain = format!("{size:.decimals$}");
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let (sign, whole) = (if value < 0.0 { "−" } else { "" }, with_commas(whole));
    match fraction.trim_end_matches('0') {
        "" => format!("{sign}{whole}"),
        fraction => format!("{sign}{whole}.{fraction}"),
    }
}

/// Puts a comma between each three digits.
pub(crate) fn with_commas(digits: &str) -> String {
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 table`, `3 tables`.
pub fn count(amount: impl TryInto<u64>, singular: &str, plural: &str) -> String {
    let amount = amount.try_into().unwrap_or(u64::MAX);
    let noun = if amount == 1 { singular } else { plural };
    format!("{} {noun}", number(amount as f64))
}

#[cfg(test)]
mod tests {
    use super::number;

    #[test]
    fn numbers_read_well() {
        let cases = [
            (0.0, "0"),
            (0.5002, "0.5"),
            (0.000_2, "0.0002"),
            (10.02, "10.02"),
            (250.6002, "250.6"),
            (999.99, "1,000"),
            (200_040.4, "200,040"),
            (-1234.0, "−1,234"),
            (2.5e20, "2.50e20"),
        ];
        for (value, text) in cases {
            assert_eq!(number(value), text);
        }
    }
}
