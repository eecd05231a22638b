//! A trace is a stretch of a run's steps: it has a length, a step at each place, and a state after it.

use engine::Run;
use plan::caption::count;
use plan::{Caption, PassStep, Plan, Predicate, Role, RuleStep, Span, Stage, TextRange};

use super::{PlanStep, StepEvent, written_counts};

/// Steps are counted from the trace's first. A long trace works each out when it is asked for.
pub trait Trace {
    /// Its stages in order, each with its number of steps.
    fn stages(&self) -> Vec<(Stage, usize)>;

    /// A step's `kind`, without the work of writing its caption.
    fn kind(&self, step: usize) -> &'static str;

    fn step(&self, step: usize, run: &Run) -> TracedStep;

    /// The whole plan after a step.
    fn plan<'a>(&'a self, step: usize, run: &'a Run) -> &'a Plan;

    /// The filters that are in no operator after a step, since pushdown is carrying them.
    fn bag(&self, _step: usize) -> &[Predicate] {
        &[]
    }
}

pub struct TracedStep {
    pub stage: Stage,
    pub event: StepEvent,
    pub caption: Caption,
    /// The SQL that the step is about.
    pub ranges: Vec<TextRange>,
}

impl TracedStep {
    fn of_plan(stage: Stage, event: PlanStep, caption: Caption) -> TracedStep {
        TracedStep {
            stage,
            event: StepEvent::Plan(event),
            caption,
            ranges: Vec::new(),
        }
    }
}

/// The first step: the plan as it was written.
pub struct Bind;

impl Trace for Bind {
    fn stages(&self) -> Vec<(Stage, usize)> {
        vec![(Stage::Bind, 1)]
    }

    fn kind(&self, _: usize) -> &'static str {
        "bind"
    }

    fn step(&self, _: usize, run: &Run) -> TracedStep {
        let (tables, predicates) = written_counts(run);
        let caption = Caption::new(
            "The binder looks up every name and gives the plan exactly as written, with ",
        )
        .strong(tables)
        .text(" and ")
        .strong(predicates)
        .text(". It is correct, but nothing about it has been chosen yet.");
        TracedStep::of_plan(Stage::Bind, PlanStep::Bind, caption)
    }

    fn plan<'a>(&'a self, _: usize, run: &'a Run) -> &'a Plan {
        &run.query().plan
    }
}

impl Trace for PassStep {
    fn stages(&self) -> Vec<(Stage, usize)> {
        vec![(self.stage, 1)]
    }

    fn kind(&self, _: usize) -> &'static str {
        "pass"
    }

    fn step(&self, _: usize, _: &Run) -> TracedStep {
        let event = PlanStep::Pass {
            name: self.name,
            outcome: self.outcome,
        };
        TracedStep::of_plan(self.stage, event, self.caption.clone())
    }

    fn plan(&self, _: usize, _: &Run) -> &Plan {
        &self.plan
    }
}

impl Trace for RuleStep {
    fn stages(&self) -> Vec<(Stage, usize)> {
        vec![(self.stage, 1)]
    }

    fn kind(&self, _: usize) -> &'static str {
        "rule"
    }

    fn step(&self, _: usize, run: &Run) -> TracedStep {
        let event = PlanStep::Rule {
            pass: self.pass,
            rule: self.rule.name,
            algebra: self.rule.algebra,
            applied: self.applied,
            nodes: self.nodes.clone(),
            predicates: self.predicates.clone(),
        };
        TracedStep {
            ranges: spans(self)
                .into_iter()
                .filter_map(|span| run.range(span))
                .collect(),
            ..TracedStep::of_plan(self.stage, event, self.caption.clone())
        }
    }

    fn plan(&self, _: usize, _: &Run) -> &Plan {
        &self.plan
    }

    fn bag(&self, _: usize) -> &[Predicate] {
        &self.bag
    }
}

/// The SQL of the predicates that a rule touched or, if it touched none, of its operators.
fn spans(step: &RuleStep) -> Vec<Span> {
    let (mut predicates, mut nodes) = (Vec::from_iter(&step.bag), Vec::new());
    step.plan.walk(&mut |node| {
        predicates.extend(node.op.predicates());
        if step.nodes.contains(&node.id) {
            nodes.push(node.span);
        }
    });
    predicates.retain(|predicate| step.predicates.contains(&predicate.id));
    if predicates.is_empty() {
        nodes
    } else {
        predicates.iter().map(|predicate| predicate.span).collect()
    }
}

/// The last step: the plan is ready to run.
pub struct Ready;

impl Trace for Ready {
    fn stages(&self) -> Vec<(Stage, usize)> {
        vec![(Stage::Run, 1)]
    }

    fn kind(&self, _: usize) -> &'static str {
        "ready"
    }

    fn step(&self, _: usize, run: &Run) -> TracedStep {
        let mut operators = 0;
        run.plan().walk(&mut |_| operators += 1);
        let operators = count(operators, "operator", "operators");
        let rows = run.estimator().rows(run.plan());
        let caption = Caption::new(format!(
            "The plan is ready: {operators}, expected to return "
        ))
        .rows_as(Role::Strong, rows)
        .text(".");
        TracedStep::of_plan(Stage::Run, PlanStep::Ready, caption)
    }

    fn plan<'a>(&'a self, _: usize, run: &'a Run) -> &'a Plan {
        run.plan()
    }
}
