//! What every pass can see and change.

use std::rc::Rc;

use plan::{
    Catalog, ColumnSet, Facts, Identities, NodeId, PredicateId, Recorder, Statistics, Step,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Settings;
use crate::join_order::SearchedBlock;
use crate::pipeline::{Features, Journal, PassRun};

/// What a run is given. Nothing here changes during it.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub catalog: &'a Catalog,
    pub settings: &'a Settings,
    /// Beliefs. They may choose between plans, never change a result.
    pub statistics: &'a Statistics,
    /// What is known of the loaded rows. A rewrite may rely on these.
    pub facts: &'a Facts,
}

/// What passes leave behind, beside the plan. Cloned to resume from the fork under other beliefs.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// Each slot of the pipeline that has been reached, with the plan that it left.
    pub passes: Vec<PassRun>,
    /// The columns that every pass must leave in the result.
    pub output: ColumnSet,
    pub features: Features,
    /// How filters on join keys travel over each tree of joins.
    pub routes: Vec<crate::transfer::Route>,
    /// The predicates that a pass added because others imply them.
    pub derived: FxHashMap<PredicateId, Derived>,
    /// The rows that the join search expects of the operators it made.
    pub rows: FxHashMap<NodeId, f64>,
    /// Each join block that was searched, inner blocks first.
    pub blocks: Vec<Rc<SearchedBlock>>,
    /// The pairs that an unrecorded run found in each block, so that its log is allocated just once.
    pub expected_pairs: Vec<u64>,
    /// The joins whose build side the search has chosen, or the user has.
    pub oriented: FxHashSet<NodeId>,
    /// The access paths and join methods that a search in pages chose.
    pub choices: crate::page_io::Choices,
    pub samples: crate::estimate::Samples,
}

/// How a predicate follows from the one whose span it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Derived {
    /// It is that comparison, copied to a column that is joined to the original's.
    Transitive,
    /// It is a weaker test, which can be made earlier or more cheaply.
    Implied,
}

pub struct Context<'a> {
    pub env: Environment<'a>,
    pub ids: Identities,
    pub findings: Findings,
    pub recorder: Option<&'a mut dyn Recorder>,
    pub journal: Journal,
}

impl<'a> Context<'a> {
    pub fn new(env: Environment<'a>, ids: Identities) -> Context<'a> {
        Context {
            env,
            ids,
            findings: Findings::default(),
            recorder: None,
            journal: Journal::default(),
        }
    }

    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    /// The step is built only if something is recording.
    pub fn record(&mut self, step: impl FnOnce(&Identities) -> Step) {
        if let Some(recorder) = &mut self.recorder {
            recorder.record(step(&self.ids));
        }
    }
}
