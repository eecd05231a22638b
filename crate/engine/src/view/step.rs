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

/// The shape of a run's timeline.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    pub step_count: usize,
    /// All six, in order. One with no steps has a count of 0.
    pub stages: Vec<StageView>,
    /// Unbroken stretches of one stage. Fork and search recur, once for each join block.
    pub sections: Vec<Section>,
    pub passes: Vec<PassRange>,
    /// Steps worth a dot on the timeline: passes that changed the plan, and memo improvements.
    pub marks: Vec<usize>,
    /// From text to plan, with nothing recording.
    pub milliseconds: f64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct StageView {
    pub id: Stage,
    pub title: &'static str,
    pub summary: String,
    pub first: usize,
    pub last: usize,
    pub count: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Section {
    pub stage: Stage,
    pub first: usize,
    pub count: usize,
}

/// A pass's steps. The last is its `pass` step.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PassRange {
    pub name: &'static str,
    pub stage: Stage,
    pub outcome: PassOutcome,
    pub first: usize,
    pub last: usize,
}
