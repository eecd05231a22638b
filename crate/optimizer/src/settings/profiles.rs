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
        settings: &[
            ("estimate.model", "textbook"),
            ("passes.useKeys", "false"),
            ("passes.eagerAggregation", "false"),
            ("search.transitiveEdges", "false"),
            ("search.pairBudget", "none"),
        ],
    },
    Profile {
        name: "duckdb",
        title: "DuckDB",
        purpose: "The estimates and join orders of DuckDB 2.0.1",
        settings: &[
            ("estimate.model", "duckdb"),
            ("passes.useKeys", "false"),
            ("passes.eagerAggregation", "false"),
            ("search.relationGate", "12"),
            ("search.pairBudget", "10000"),
            ("search.countFirst", "false"),
            ("search.fallback", "greedy-cost"),
            ("search.seedGreedy", "true"),
            ("search.ties", "larger-right"),
            ("search.comparisonsOnly", "true"),
            ("cost.leftJoinInput", "true"),
        ],
    },
    Profile {
        name: "postgres",
        title: "PostgreSQL",
        purpose: "The plans, estimates and costs of PostgreSQL 18",
        settings: &[
            ("estimate.model", "postgres"),
            ("passes.rewrites", "postgres"),
            ("estimate.rounding", "nearest"),
            ("search.algorithm", "levels"),
            ("search.pairBudget", "none"),
            ("cost.model", "postgres"),
        ],
    },
    Profile {
        name: "system-r",
        title: "System R",
        purpose: "A database course's answers: page I/O, left-deep plans, interesting orders",
        settings: &[
            ("estimate.model", "textbook"),
            ("passes.useKeys", "false"),
            ("passes.eagerAggregation", "false"),
            ("estimate.defaultRange", "1/10"),
            ("search.algorithm", "left-deep"),
            ("search.transitiveEdges", "false"),
            ("search.fallback", "greedy-left-deep"),
            ("cost.model", "page-io"),
            ("cost.joinMethods", "page-loop,block-loop,index-loop,merge"),
        ],
    },
];
