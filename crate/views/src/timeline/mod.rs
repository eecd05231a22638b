//! A run's traces, end to end. A view asks for any step, or for the plan as of one.

mod outline;
mod step;
mod trace;

use std::rc::Rc;

use engine::Run;
use optimizer::estimate::PlanEstimator;
use optimizer::pipeline::Step;
use plan::caption::count;
use plan::{Error, Identities, Op, Plan, Result};

pub use self::outline::*;
pub use self::step::*;
use self::trace::{Bind, Ready};
pub use self::trace::{Trace, TracedStep};
use crate::plan_tree::{PlanDetail, PlanNode, PlanView};
use crate::search::SearchTrace;

pub struct Timeline {
    pub run: Run,
    pub step_count: usize,
    /// Each with the index of its first step.
    traces: Vec<(usize, Rc<dyn Trace>)>,
    /// Those of them that are searches.
    pub searches: Vec<Rc<SearchTrace>>,
    /// What the optimizer recorded, each with the index of its first step.
    pub(crate) recorded: Vec<(usize, Step)>,
    ids: Rc<Identities>,
}

impl Timeline {
    pub fn of(run: &Run) -> Result<Timeline> {
        let recording = run.recording()?;
        let mut timeline = Timeline {
            run: run.clone(),
            step_count: 0,
            traces: Vec::new(),
            searches: Vec::new(),
            recorded: Vec::new(),
            ids: Rc::new(recording.ids.clone()),
        };
        timeline.append(Rc::new(Bind));
        for step in &recording.steps {
            let first = timeline.step_count;
            timeline.recorded.push((first, step.clone()));
            match step {
                Step::Pass(pass) => timeline.append(pass.clone()),
                Step::Rule(rule) => timeline.append(rule.clone()),
                Step::Search(search) => {
                    let number = timeline.searches.len();
                    let trace = Rc::new(SearchTrace::new(
                        number,
                        first,
                        search.clone(),
                        timeline.ids.clone(),
                        run,
                    ));
                    timeline.searches.push(trace.clone());
                    timeline.append(trace);
                }
            }
        }
        timeline.append(Rc::new(Ready));
        Ok(timeline)
    }

    fn append(&mut self, trace: Rc<dyn Trace>) {
        let length: usize = trace.stages().iter().map(|(_, steps)| steps).sum();
        self.traces.push((self.step_count, trace));
        self.step_count += length;
    }

    /// The trace that holds a step, and the step's place in it.
    fn locate(&self, index: usize) -> Result<(&dyn Trace, usize)> {
        if index >= self.step_count {
            let last = self.step_count - 1;
            return Err(Error::input(format!(
                "there is no step {index}: the last is {last}"
            )));
        }
        let (first, trace) =
            &self.traces[self.traces.partition_point(|(first, _)| *first <= index) - 1];
        Ok((&**trace, index - first))
    }

    /// The searches that found the order which runs.
    fn standing_searches(&self) -> impl Iterator<Item = &Rc<SearchTrace>> {
        let stands = |search: &&Rc<SearchTrace>| self.run.searches().stands(search.number());
        self.searches.iter().filter(stands)
    }

    pub fn steps(&self) -> impl Iterator<Item = Result<StepView>> {
        (0..self.step_count).map(|index| self.step(index))
    }

    /// A step's `kind`, without the work of writing its caption.
    pub fn step_kind(&self, index: usize) -> Result<&'static str> {
        let (trace, step) = self.locate(index)?;
        Ok(trace.kind(step))
    }

    pub fn step(&self, index: usize) -> Result<StepView> {
        let (trace, step) = self.locate(index)?;
        let TracedStep {
            stage,
            event,
            caption,
            ranges,
        } = trace.step(step, &self.run);
        Ok(StepView {
            index,
            event,
            stage,
            caption: caption.to_string(),
            parts: caption,
            ranges,
        })
    }

    /// The plan as it stands after a step, and an estimator for it.
    pub(crate) fn estimated_plan_at(
        &self,
        index: usize,
    ) -> Result<(&Plan, &Identities, PlanEstimator<'_>)> {
        let (trace, step) = self.locate(index)?;
        let plan = trace.plan(step, &self.run);
        let (env, findings) = (self.run.environment(), self.run.findings());
        // Joins keep their ids when they are reordered, so the search's rows do not describe them before.
        let last_ordered = self.searches[..findings.searches().of_query().len()].last();
        let estimator = match last_ordered {
            Some(search) if index <= search.last_step() => {
                PlanEstimator::afresh(env, findings, plan)
            }
            _ => PlanEstimator::new(env, findings, plan),
        };
        Ok((plan, &self.ids, estimator))
    }

    /// The plan as it stands after a step.
    pub fn plan_at(&self, index: usize) -> Result<PlanView> {
        let (plan, ids, estimator) = self.estimated_plan_at(index)?;
        let (trace, step) = self.locate(index)?;
        let text = self.run.text();
        Ok(PlanView {
            root: PlanNode::of(plan, ids, text, &mut |node| estimator.rows(node)),
            bag: trace
                .bag(step)
                .iter()
                .map(|filter| PlanDetail::of(filter, ids, text))
                .collect(),
        })
    }

    /// The search that a step belongs to, and the step's place in it. Any other step has the last search
    /// before it whose order runs, as that ended. Failing that it has the nearest search.
    pub(crate) fn block_at(&self, index: usize) -> Result<Option<(&SearchTrace, usize)>> {
        self.locate(index)?;
        let begun = self
            .searches
            .partition_point(|search| search.first <= index);
        let Some(mut search) = self.searches.get(begun.saturating_sub(1)) else {
            return Ok(None);
        };
        if index > search.last_step() {
            let before = self
                .standing_searches()
                .take_while(|search| search.first <= index);
            search = before.last().unwrap_or(search);
        }
        let step = index.clamp(search.first, search.last_step());
        Ok(Some((search, step - search.first)))
    }
}

/// The tables that the query reads, and its predicates.
fn written_counts(run: &Run) -> (String, String) {
    let (mut tables, mut predicates) = (0, 0);
    run.query().plan.walk(&mut |node| {
        tables += usize::from(matches!(node.op, Op::Scan(_)));
        predicates += node.op.predicates().len();
    });
    (
        count(tables, "table", "tables"),
        count(predicates, "predicate", "predicates"),
    )
}
