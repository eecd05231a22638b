//! A run's steps, in order. A view asks for any of them, or for the plan as of one.

use optimizer::estimate::PlanEstimator;
use plan::caption::count;
use plan::{Caption, Error, Identities, Op, Plan, Result, RuleStep, Span, Stage, Step};

use crate::Run;
use crate::search::BlockTimeline;
use crate::view::{PlanDetail, PlanNode, PlanStep, PlanView, StepEvent, StepView};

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
    /// Each with the index of its first step.
    pub segments: Vec<(usize, Segment)>,
    pub step_count: usize,
    ids: Identities,
    /// The first step whose plan has the joins that the search chose.
    ordered_from: usize,
}

impl Timeline {
    pub fn new(steps: Vec<Step>, ids: Identities, query: &str) -> Timeline {
        let mut blocks = 0..;
        let recorded = steps.into_iter().filter_map(|step| match step {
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
        Timeline {
            segments,
            step_count,
            ids,
            ordered_from,
        }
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
}

impl Run {
    pub fn step_count(&self) -> Result<usize> {
        Ok(self.timeline()?.step_count)
    }

    pub fn steps(&self) -> Result<impl Iterator<Item = Result<StepView>>> {
        Ok((0..self.step_count()?).map(|index| self.step(index)))
    }

    /// A step's `kind`, without the work of writing its caption.
    pub fn step_kind(&self, index: usize) -> Result<&'static str> {
        Ok(match self.timeline()?.locate(index)? {
            (Segment::Bind, _) => "bind",
            (Segment::Pass(_), _) => "pass",
            (Segment::Rule(_), _) => "rule",
            (Segment::Block(block, _), step) => block.kind(step),
            (Segment::Ready, _) => "ready",
        })
    }

    pub fn step(&self, index: usize) -> Result<StepView> {
        let (segment, within) = self.timeline()?.locate(index)?;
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
                    .filter_map(|span| self.range(span))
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
        let timeline = self.timeline()?;
        let plan = match timeline.locate(index)?.0 {
            Segment::Bind => &self.query().plan,
            Segment::Pass(step) => &step.plan,
            Segment::Rule(step) => &step.plan,
            Segment::Block(_, plan) => plan,
            Segment::Ready => self.plan(),
        };
        // Joins keep their ids when they are reordered, so the search's rows do not describe them before.
        let estimator = match index >= timeline.ordered_from {
            true => PlanEstimator::new(self.environment(), self.findings(), plan),
            false => PlanEstimator::afresh(self.environment(), self.findings(), plan),
        };
        Ok((plan, &timeline.ids, estimator))
    }

    /// The plan as it stands after a step.
    pub fn plan_at(&self, index: usize) -> Result<PlanView> {
        let (plan, ids, estimator) = self.estimated_plan_at(index)?;
        let bag = match self.timeline()?.locate(index)?.0 {
            Segment::Rule(step) => step
                .bag
                .iter()
                .map(|filter| PlanDetail::of(filter, ids, self.text()))
                .collect(),
            _ => Vec::new(),
        };
        Ok(PlanView {
            root: PlanNode::of(plan, ids, self.text(), &mut |node| estimator.rows(node)),
            bag,
        })
    }

    /// The block that a step belongs to, and the step's place in it. A step outside every block
    /// has the block before it as it ended, or the first as it will begin.
    pub(crate) fn block_at(&self, index: usize) -> Result<Option<(&BlockTimeline, usize)>> {
        let timeline = self.timeline()?;
        timeline.locate(index)?;
        let begun = timeline
            .blocks()
            .take_while(|(first, _)| *first <= index)
            .last();
        Ok(begun
            .or_else(|| timeline.blocks().next())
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
        self.query().plan.walk(&mut |node| {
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
        self.plan().walk(&mut |_| operators += 1);
        let rows = self.estimator().rows(self.plan());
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
