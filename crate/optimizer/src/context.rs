//! What every pass can see and change.

use std::rc::Rc;

use plan::{Catalog, Facts, Identities, NodeId, Recorder, Statistics, Step};
use rustc_hash::FxHashSet;

use crate::Settings;
use crate::estimate::Samples;
use crate::join_order::SearchedBlock;
use crate::pipeline::{Journal, PassRun, Progress};
use crate::properties::Notes;
use crate::transfer::Route;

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
    pub(crate) progress: Progress,
    pub(crate) notes: Notes,
    routes: Vec<Route>,
    samples: Samples,
    /// Each join block that was searched, inner blocks first.
    pub blocks: Vec<Rc<SearchedBlock>>,
    /// The pairs that an unrecorded run found in each block, so that its log is allocated just once.
    pub expected_pairs: Vec<u64>,
    /// The joins whose build side the search has chosen, or the user has.
    pub oriented: FxHashSet<NodeId>,
    /// The access paths and join methods that a search in pages chose.
    pub choices: crate::page_io::Choices,
}

impl Findings {
    /// Each pass that has been reached, with the plan that it left.
    pub fn passes(&self) -> &[PassRun] {
        self.progress.passes()
    }

    /// How filters on join keys travel over each tree of joins.
    pub fn routes(&self) -> &[Route] {
        &self.routes
    }

    pub(crate) fn add_route(&mut self, route: Route) {
        self.routes.push(route);
    }

    /// A handle on the filters that have been tried on samples, which every estimator of a run shares.
    pub(crate) fn samples(&self) -> Samples {
        self.samples.clone()
    }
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
