//! The stages of a run, and what a pass or a rule reports of its work.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Caption, NodeId, Plan, Predicate, PredicateId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    Bind,
    Rewrite,
    Fork,
    Search,
    Finish,
    Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PassOutcome {
    Changed,
    Unchanged,
    Disabled,
    /// The slot belongs to another engine's storage, and does nothing here.
    Foreign,
}

/// A pass has finished. Its rule steps come before it.
#[derive(Clone, Debug)]
pub struct PassStep {
    pub name: &'static str,
    pub stage: Stage,
    pub outcome: PassOutcome,
    pub caption: Caption,
    /// The whole plan afterwards.
    pub plan: Plan,
}

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct Rule {
    pub name: &'static str,
    /// Before and after, such as `σp(A ⋈ B) → σp(A) ⋈ B`.
    pub algebra: &'static str,
}

/// Rows that agree on the columns `from` also agree on the columns `to`.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Inference {
    pub from: Vec<String>,
    pub to: Vec<String>,
    pub because: Caption,
}

/// A rule was applied, or declined for a reason worth knowing.
#[derive(Clone, Debug)]
pub struct RuleStep {
    pub pass: &'static str,
    pub stage: Stage,
    pub rule: &'static Rule,
    pub applied: bool,
    pub caption: Caption,
    pub nodes: Vec<NodeId>,
    pub predicates: Vec<PredicateId>,
    /// The filters that pushdown is carrying, which are in no operator just now.
    pub bag: Vec<Predicate>,
    /// The functional dependencies that the rule rests on, in the order of the argument.
    pub chain: Vec<Inference>,
    /// The whole plan afterwards.
    pub plan: Plan,
}
