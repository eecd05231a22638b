//! The pass list: what each pass did to the plan, and what is lost without it.

mod diff;
mod examples;
mod text;

use engine::Run;
use optimizer::pipeline::{Kind, Step};
use plan::clock;
use plan::{Caption, Error, Inference, PassOutcome, Plan, Result, Role, Stage};
use serde::Serialize;
use ts_rs::TS;

pub use self::diff::{Change, DiffLine, PlanDiff};
pub use self::examples::{PassRules, RuleExample, rule_catalog};
use crate::Timeline;

#[derive(Clone, Debug, Serialize, TS)]
pub struct PassView {
    pub name: &'static str,
    pub kind: Kind,
    pub description: &'static str,
    pub stage: Stage,
    pub outcome: PassOutcome,
    pub milliseconds: f64,
    pub optional: bool,
    /// Why it cannot be moved.
    pub pinned: Option<&'static str>,
    /// Its first step, and its `pass` step.
    pub first: usize,
    pub last: usize,
    pub rules: Vec<RuleUse>,
}

/// One step of a pass.
#[derive(Clone, Debug, Serialize, TS)]
pub struct RuleUse {
    pub step: usize,
    pub rule: &'static str,
    pub applied: bool,
}

/// The final plan, against the one that all passes in their usual order give.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PassLoss {
    pub caption: Caption,
    pub diff: PlanDiff,
}

impl Timeline {
    /// Every slot of the pipeline, in the order in which it ran.
    pub fn passes(&self) -> Vec<PassView> {
        let mut runs = self.run.findings().passes().iter();
        let (mut passes, mut rules) = (Vec::<PassView>::new(), Vec::new());
        for (step, recorded) in &self.recorded {
            match recorded {
                Step::Rule(used) => rules.push(RuleUse {
                    step: *step,
                    rule: used.rule.name,
                    applied: used.applied,
                }),
                Step::Pass(_) => passes.extend(runs.next().map(|run| PassView {
                    name: run.slot.name,
                    kind: run.slot.kind,
                    description: run.slot.description,
                    stage: run.stage,
                    outcome: run.outcome,
                    milliseconds: run.milliseconds,
                    optional: run.slot.optional,
                    pinned: run.slot.pinned,
                    first: passes.last().map_or(1, |previous| previous.last + 1),
                    last: *step,
                    rules: std::mem::take(&mut rules),
                })),
                _ => {}
            }
        }
        passes
    }

    /// The functional dependencies that a step's rule rests on. Most steps have none.
    pub fn chain_at(&self, step: usize) -> &[Inference] {
        match self.recorded.iter().find(|(first, _)| *first == step) {
            Some((_, Step::Rule(rule))) => &rule.chain,
            _ => &[],
        }
    }
}

/// Each pass's mean time over repeated planning. A browser's clock is too coarse to time one run.
pub fn pass_times(run: &Run, milliseconds: f64) -> Result<Vec<f64>> {
    let (start, mut runs) = (clock::now(), 0.0);
    let mut totals = vec![0.0; run.findings().passes().len()];
    while runs == 0.0 || clock::now() - start < milliseconds {
        let again = run.with_settings(run.settings().clone())?;
        for (total, pass) in totals.iter_mut().zip(again.findings().passes()) {
            *total += pass.milliseconds;
        }
        runs += 1.0;
    }
    Ok(totals.into_iter().map(|total| total / runs).collect())
}

/// The plan after the first `count` passes. It can be executed once decorrelation is among them.
pub fn plan_after(run: &Run, count: usize) -> Result<&Plan> {
    let Some(last) = count.checked_sub(1) else {
        return Ok(&run.query().plan);
    };
    let passes = run.findings().passes();
    match passes.get(last) {
        Some(pass) => Ok(&pass.plan),
        None => {
            let message = format!("there is no pass {last}: the last is {}", passes.len() - 1);
            Err(Error::input(message))
        }
    }
}

/// What the pass at this position changed.
pub fn pass_diff(run: &Run, position: usize) -> Result<PlanDiff> {
    let after = plan_after(run, position.saturating_add(1))?;
    let before = plan_after(run, position)?;
    Ok(PlanDiff::between((before, run), (after, run)))
}

/// `None` unless a pass is disabled or moved.
pub fn pass_loss(run: &Run) -> Result<Option<PassLoss>> {
    let mut settings = run.settings().clone();
    settings.passes.disabled.clear();
    settings.passes.order.clear();
    if settings == *run.settings() {
        return Ok(None);
    }
    let usual = run.with_settings(settings)?;
    let diff = PlanDiff::between((usual.plan(), &usual), (run.plan(), run));
    let (before, after) = (rows_handled(&usual), rows_handled(run));
    let ratio = after.max(1.0) / before.max(1.0);

    let caption = if diff.lines.iter().all(|line| line.change == Change::Same) {
        Caption::new("Nothing is lost: the final plan is the one that the usual passes give.")
    } else if (0.995..1.005).contains(&ratio) {
        Caption::new("The final plan differs, but makes as many intermediate rows: about ")
            .number(after)
            .text(".")
    } else {
        let role = if ratio > 1.0 {
            Role::Misestimated
        } else {
            Role::Kept
        };
        let times = plan::caption::number((ratio * 100.0).round() / 100.0) + "×";
        Caption::new("The plan now makes about ")
            .number_as(Role::Strong, after)
            .text(" intermediate rows, ")
            .part(role, times)
            .text(" the usual ")
            .number(before)
            .text(".")
            .comparing_all()
    };
    Ok(Some(PassLoss { caption, diff }))
}

/// Estimated, over every operator of the chosen plan but its scans and projections.
fn rows_handled(run: &Run) -> f64 {
    let (estimator, mut rows) = (run.estimator(), 0.0);
    run.plan().walk(&mut |node| {
        if !matches!(node.op, plan::Op::Project(_) | plan::Op::Scan(_)) {
            rows += estimator.rows(node);
        }
    });
    rows
}
