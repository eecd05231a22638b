//! A run's steps, in order. A view asks for any of them, or for the plan as of one.

mod outline;
mod step;

use engine::Run;

use optimizer::estimate::PlanEstimator;
use plan::caption::count;
use plan::{Caption, Error, Identities, Op, Plan, Result, RuleStep, Span, Stage, Step};

pub use self::outline::*;
pub use self::step::*;
use crate::plan_tree::{PlanDetail, PlanNode, PlanView};
use crate::search::BlockTimeline;

/// One step, or all of a join block's.
pub enum Segment {
    Bind,
    Pass(plan::PassStep),
    Rule(RuleStep),
    /// With the plan that was forked.
    Block(Box<BlockTimeline>, Plan),
    Ready,
}

impl Segment {
    /// Its stages in order, each with its number of steps.
    pub(crate) fn stages(&self) -> Vec<(Stage, usize)> {
        match self {
            Segment::Bind => vec![(Stage::Bind, 1)],
            Segment::Pass(step) => vec![(step.stage, 1)],
            Segment::Rule(step) => vec![(step.stage, 1)],
            Segment::Block(block, _) => {
                vec![
                    (Stage::Fork, block.fork_steps()),
                    (Stage::Search, block.search_steps()),
                ]
            }
            Segment::Ready => vec![(Stage::Run, 1)],
        }
    }
}

pub struct Timeline {
    pub run: Run,
    /// Each with the index of its first step.
    pub segments: Vec<(usize, Segment)>,
    pub step_count: usize,
    ids: Identities,
    /// The first step whose plan has the joins that the search chose.
    ordered_from: usize,
}

impl Timeline {
    pub fn of(run: &Run) -> Result<Timeline> {
        let trace = run.trace()?;
        let (ids, query) = (trace.ids.clone(), run.text());
        let mut blocks = 0..;
        let recorded = trace.steps.iter().cloned().filter_map(|step| match step {
            Step::Pass(step) => Some(Segment::Pass(step)),
            Step::Rule(step) => Some(Segment::Rule(step)),
            Step::Block(step) => {
                let block = BlockTimeline::new(blocks.next()?, &step, &ids, query)?;
                Some(Segment::Block(Box::new(block), step.plan))
            }
        });
        let (mut segments, mut step_count, mut ordered_from) = (Vec::new(), 0, 0);
        for segment in std::iter::once(Segment::Bind)
            .chain(recorded)
            .chain([Segment::Ready])
        {
            let first = step_count;
            step_count += segment
                .stages()
                .iter()
                .map(|(_, steps)| steps)
                .sum::<usize>();
            if matches!(segment, Segment::Block(..)) {
                ordered_from = step_count;
            }
            segments.push((first, segment));
        }
        Ok(Timeline {
            run: run.clone(),
            segments,
            step_count,
            ids,
            ordered_from,
        })
    }

    /// The segment that holds a step, and the step's place in it.
    fn locate(&self, index: usize) -> Result<(&Segment, usize)> {
        if index >= self.step_count {
            return Err(Error::input(format!(
                "there is no step {index}: the last is {}",
                self.step_count - 1
            )));
        }
        let (first, segment) =
            &self.segments[self.segments.partition_point(|(first, _)| *first <= index) - 1];
        Ok((segment, index - first))
    }

    /// The join blocks, each with the index of its first step.
    pub fn blocks(&self) -> impl Iterator<Item = (usize, &BlockTimeline)> {
        self.segments
            .iter()
            .filter_map(|(first, segment)| match segment {
                Segment::Block(block, _) => Some((*first, &**block)),
                _ => None,
            })
    }

    pub fn steps(&self) -> impl Iterator<Item = Result<StepView>> {
        (0..self.step_count).map(|index| self.step(index))
    }

    /// A step's `kind`, without the work of writing its caption.
    pub fn step_kind(&self, index: usize) -> Result<&'static str> {
        Ok(match self.locate(index)? {
            (Segment::Bind, _) => "bind",
            (Segment::Pass(_), _) => "pass",
            (Segment::Rule(_), _) => "rule",
            (Segment::Block(block, _), step) => block.kind(step),
            (Segment::Ready, _) => "ready",
        })
    }

    pub fn step(&self, index: usize) -> Result<StepView> {
        let (segment, within) = self.locate(index)?;
        let (stage, event, parts, ranges) = match segment {
            Segment::Bind => (
                Stage::Bind,
                StepEvent::Plan(PlanStep::Bind),
                self.bind_caption(),
                Vec::new(),
            ),
            Segment::Pass(step) => {
                let event = PlanStep::Pass {
                    name: step.name,
                    outcome: step.outcome,
                };
                (
                    step.stage,
                    StepEvent::Plan(event),
                    step.caption.clone(),
                    Vec::new(),
                )
            }
            Segment::Rule(step) => {
                let event = PlanStep::Rule {
                    pass: step.pass,
                    rule: step.rule.name,
                    algebra: step.rule.algebra,
                    applied: step.applied,
                    nodes: step.nodes.clone(),
                    predicates: step.predicates.clone(),
                };
                let ranges = spans(step)
                    .into_iter()
                    .filter_map(|span| self.run.range(span))
                    .collect();
                (
                    step.stage,
                    StepEvent::Plan(event),
                    step.caption.clone(),
                    ranges,
                )
            }
            Segment::Block(block, _) => {
                let stage = if within < block.fork_steps() {
                    Stage::Fork
                } else {
                    Stage::Search
                };
                let (parts, event, ranges) = block.step(within);
                (stage, StepEvent::Search(event), parts, ranges)
            }
            Segment::Ready => (
                Stage::Run,
                StepEvent::Plan(PlanStep::Ready),
                self.ready_caption(),
                Vec::new(),
            ),
        };
        Ok(StepView {
            index,
            event,
            stage,
            caption: parts.to_string(),
            parts,
            ranges,
        })
    }

    /// The plan as it stands after a step, and an estimator for it.
    pub(crate) fn estimated_plan_at(
        &self,
        index: usize,
    ) -> Result<(&Plan, &Identities, PlanEstimator<'_>)> {
        let plan = match self.locate(index)?.0 {
            Segment::Bind => &self.run.query().plan,
            Segment::Pass(step) => &step.plan,
            Segment::Rule(step) => &step.plan,
            Segment::Block(_, plan) => plan,
            Segment::Ready => self.run.plan(),
        };
        // Joins keep their ids when they are reordered, so the search's rows do not describe them before.
        let estimator = if index >= self.ordered_from {
            PlanEstimator::new(self.run.environment(), self.run.findings(), plan)
        } else {
            PlanEstimator::afresh(self.run.environment(), self.run.findings(), plan)
        };
        Ok((plan, &self.ids, estimator))
    }

    /// The plan as it stands after a step.
    pub fn plan_at(&self, index: usize) -> Result<PlanView> {
        let (plan, ids, estimator) = self.estimated_plan_at(index)?;
        let bag = match self.locate(index)?.0 {
            Segment::Rule(step) => step
                .bag
                .iter()
                .map(|filter| PlanDetail::of(filter, ids, self.run.text()))
                .collect(),
            _ => Vec::new(),
        };
        Ok(PlanView {
            root: PlanNode::of(plan, ids, self.run.text(), &mut |node| estimator.rows(node)),
            bag,
        })
    }

    /// The block that a step belongs to, and the step's place in it. A step outside every block
    /// has the block before it as it ended, or the first as it will begin.
    pub(crate) fn block_at(&self, index: usize) -> Result<Option<(&BlockTimeline, usize)>> {
        self.locate(index)?;
        let begun = self
            .blocks()
            .take_while(|(first, _)| *first <= index)
            .last();
        Ok(begun
            .or_else(|| self.blocks().next())
            .map(|(first, block)| {
                (
                    block,
                    index
                        .saturating_sub(first)
                        .min(block.fork_steps() + block.search_steps() - 1),
                )
            }))
    }

    /// The tables that the query reads, and its predicates.
    pub(crate) fn written_counts(&self) -> (String, String) {
        let (mut tables, mut predicates) = (0, 0);
        self.run.query().plan.walk(&mut |node| {
            tables += usize::from(matches!(node.op, Op::Scan(_)));
            predicates += node.op.predicates().len();
        });
        (
            count(tables, "table", "tables"),
            count(predicates, "predicate", "predicates"),
        )
    }

    fn bind_caption(&self) -> Caption {
        let (tables, predicates) = self.written_counts();
        Caption::new("The binder resolves every name and gives the plan exactly as written, with ")
            .strong(tables)
            .text(" and ")
            .strong(predicates)
            .text(". It is correct, but nothing about it has been chosen yet.")
    }

    fn ready_caption(&self) -> Caption {
        let mut operators = 0;
        self.run.plan().walk(&mut |_| operators += 1);
        let rows = self.run.estimator().rows(self.run.plan());
        Caption::new(format!(
            "The plan is ready: {}, expected to return ",
            count(operators, "operator", "operators")
        ))
        .number_as(plan::Role::Strong, rows)
        .text(if rows == 1.0 { " row." } else { " rows." })
    }
}

/// The SQL of the predicates that a rule touched or, if it touched none, of its operators.
fn spans(step: &RuleStep) -> Vec<Span> {
    let (mut predicates, mut nodes) = (Vec::from_iter(&step.bag), Vec::new());
    step.plan.walk(&mut |node| {
        predicates.extend(node.op.predicates());
        nodes.extend(step.nodes.contains(&node.id).then_some(node.span));
    });
    predicates.retain(|predicate| step.predicates.contains(&predicate.id));
    if predicates.is_empty() {
        nodes
    } else {
        predicates.iter().map(|predicate| predicate.span).collect()
    }
}
