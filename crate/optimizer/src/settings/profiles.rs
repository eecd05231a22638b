//! The profiles. Nothing else looks at their names.

use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Serialize, TS)]
pub struct Profile {
    pub name: &'static str,
    pub title: &'static str,
    pub purpose: &'static str,
    /// Where it departs from the defaults.
    #[serde(skip)]
    pub settings: &'static [(&'static str, &'static str)],
}

pub const PROFILES: &[Profile] = &[
    Profile {
        name: "default",
        title: "Default",
        purpose: "The best plan that Planscope can find",
        settings: &[],
    },
    Profile {
        name: "textbook",
        title: "Textbook",
        purpose: "Estimates and costs that can be checked by hand",
        settings: &[("search.transitiveEdges", "false"), ("estimate.model", "textbook")],
    },
];
