//! One step of a run.

use plan::{Caption, NodeId, PassOutcome, PredicateId, Stage, TextRange};
use serde::Serialize;
use ts_rs::TS;

use crate::search::SearchStep;

/// One decision of a run: a line of `planscope trace`.
#[derive(Clone, Debug, Serialize, TS)]
pub struct StepView {
    pub index: usize,
    #[serde(flatten)]
    pub event: StepEvent,
    pub stage: Stage,
    /// The sentence, as plain text.
    pub caption: String,
    /// The same sentence, in parts with roles and links.
    pub parts: Caption,
    /// The SQL that the step is about.
    pub ranges: Vec<TextRange>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(untagged)]
pub enum StepEvent {
    Plan(PlanStep),
    Search(SearchStep),
}

/// The steps that concern the plan tree.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum PlanStep {
    /// The first step: the plan as it was written.
    Bind,
    Rule {
        pass: &'static str,
        rule: &'static str,
        algebra: &'static str,
        /// False for a refusal.
        applied: bool,
        nodes: Vec<NodeId>,
        predicates: Vec<PredicateId>,
    },
    /// A pass has finished.
    Pass {
        name: &'static str,
        outcome: PassOutcome,
    },
    /// The last step: the plan is ready to run.
    Ready,
}
