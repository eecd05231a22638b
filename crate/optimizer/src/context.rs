//! What every pass can see and change.

use std::rc::Rc;

use plan::{Catalog, Facts, Identities, Statistics};

use crate::Settings;
use crate::decisions::{Decisions, Lookup};
use crate::estimate::Samples;
use crate::join_order::{Searches, WholePlan};
use crate::pipeline::{Journal, PassRun, Progress, Recorder, Step};
use crate::properties::Notes;
use crate::settings::Rewrites;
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
#[derive(Clone, Default)]
pub struct Findings {
    pub(crate) progress: Progress,
    pub(crate) notes: Notes,
    routes: Vec<Route>,
    samples: Samples,
    pub(crate) searches: Searches,
    pub(crate) lookups: Vec<Lookup>,
    pub(crate) whole_plan: Option<Rc<WholePlan>>,
}

impl Findings {
    /// Before the first search of a run that will repeat the one which left `earlier`.
    pub fn expect_repeat_of(&mut self, earlier: &Findings) {
        self.searches = Searches::repeating(&earlier.searches);
    }

    pub fn searches(&self) -> &Searches {
        &self.searches
    }

    /// The plan as EXPLAIN would show it, if the cost model chooses every operator.
    pub fn whole_plan(&self) -> Option<&Rc<WholePlan>> {
        self.whole_plan.as_ref()
    }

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
    /// Decisions to take again, whatever they now cost.
    pub repeats: Option<&'a Decisions>,
    pub(crate) journal: Journal,
    /// PostgreSQL moves an expression wherever it likes, whatever errors it might raise there.
    pub(crate) ignores_failures: bool,
}

impl<'a> Context<'a> {
    pub fn new(env: Environment<'a>, ids: Identities) -> Context<'a> {
        Context {
            env,
            ids,
            findings: Findings::default(),
            recorder: None,
            repeats: None,
            journal: Journal::default(),
            ignores_failures: false,
        }
    }

    /// Whether only the rewrites that PostgreSQL makes are allowed.
    pub(crate) fn rewrites_as_postgres(&self) -> bool {
        self.env.settings.passes.rewrites == Rewrites::Postgres
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    /// The step is built only if something is recording.
    pub(crate) fn record(&mut self, step: impl FnOnce() -> Step) {
        if let Some(recorder) = &mut self.recorder {
            recorder.record(step());
        }
    }
}
