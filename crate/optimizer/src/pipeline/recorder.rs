//! The recorder that every pass and every search reports to.

use std::rc::Rc;

use plan::{PassStep, Plan, RuleStep};
use search::Log;

use crate::join_order::SearchedBlock;

/// A context holds an `Option<&mut dyn Recorder>`, and builds no step when it is `None`.
pub trait Recorder {
    fn record(&mut self, step: Step);
}

impl Recorder for Vec<Step> {
    fn record(&mut self, step: Step) {
        self.push(step);
    }
}

#[derive(Clone)]
pub enum Step {
    Pass(Rc<PassStep>),
    Rule(Rc<RuleStep>),
    Search(Rc<RecordedSearch>),
}

/// One join block was forked and searched. Its many steps stay in a compact log until a view asks for one.
pub struct RecordedSearch {
    /// The whole plan before the search.
    pub plan: Plan,
    pub searched: Rc<SearchedBlock>,
    pub log: Log,
}
