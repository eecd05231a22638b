//! The sentence that goes with a step. Its parts carry a role and a link, never markup.

use std::fmt;

use serde::Serialize;
use ts_rs::TS;

pub use crate::number::{DIGITS, apart, count, number, printed, with_digits};
use crate::number::{digits_apart, is_under_one};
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
        self.rounded(role, number(value), value)
    }

    /// `under 1 row`, `1 row`, `20 rows`.
    pub fn rows(self, rows: f64) -> Caption {
        self.rows_as(Role::Text, rows)
    }

    pub fn rows_as(self, role: Role, rows: f64) -> Caption {
        if is_under_one(rows) {
            return self.rounded(role, "under 1".into(), rows).text(" row");
        }
        let noun = if number(rows) == "1" { " row" } else { " rows" };
        self.number_as(role, rows).text(noun)
    }

    /// `about 20 rows`, but `under 1 row`.
    pub fn about_rows(self, rows: f64) -> Caption {
        if is_under_one(rows) {
            self.rows(rows)
        } else {
            self.text("about ").rows(rows)
        }
    }

    fn rounded(mut self, role: Role, text: String, value: f64) -> Caption {
        self.0.push(Fragment {
            text,
            role,
            link: None,
            value: Some(value),
        });
        self
    }

    /// Gives its numbers as many digits as it takes to tell those that are `compared` apart.
    pub fn comparing(mut self, compared: &[f64]) -> Caption {
        let digits = digits_apart(compared);
        if digits == DIGITS {
            return self;
        }
        for fragment in &mut self.0 {
            if let Some(value) = fragment.value.filter(|&it| number(it) == fragment.text) {
                fragment.text = with_digits(value, digits);
            }
        }
        self
    }

    /// For a sentence that may compare any of its numbers.
    pub fn comparing_all(self) -> Caption {
        let values: Vec<f64> = self.0.iter().filter_map(|part| part.value).collect();
        self.comparing(&values)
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
