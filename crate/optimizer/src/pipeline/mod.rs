//! The one door that every pass goes through. It can disable a pass, and it times it, verifies its
//! result and records what it did.

mod features;
mod recorder;
mod report;
mod schedule;
mod slots;
mod verify;

use std::rc::Rc;

use plan::{Caption, ColumnSet, PassOutcome, PassStep, Plan, Result, Stage, caption, clock};

pub use self::features::Features;
pub use self::recorder::{RecordedSearch, Recorder, Step};
pub(crate) use self::report::rules;
pub use self::report::{Journal, Lazy, Mention, Rows, Sentence};
pub use self::schedule::{Scheduled, schedule};
pub use self::slots::{Kind, SLOTS, Slot};
pub use self::verify::verify;
use crate::Context;
use crate::rewrite::column_lifetime;

/// What one slot of the pipeline did.
#[derive(Clone, Debug)]
pub struct PassRun {
    pub slot: &'static Slot,
    pub stage: Stage,
    pub outcome: PassOutcome,
    /// By [`clock::now`]. It is 0 for a pass that did not run.
    pub start: f64,
    pub milliseconds: f64,
    /// The whole plan afterwards. It can be executed.
    pub plan: Plan,
}

/// How far the pipeline has come. Only this module changes it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    passes: Vec<PassRun>,
    /// The columns that every pass must leave in the result.
    output: ColumnSet,
    /// What the plan contained after the last pass.
    features: Features,
}

impl Progress {
    pub(crate) fn passes(&self) -> &[PassRun] {
        &self.passes
    }
}

impl Context<'_> {
    /// The columns that every pass must leave in the result.
    pub(crate) fn result_columns(&self) -> ColumnSet {
        self.findings.progress.output.clone()
    }

    /// Whether the plan that the running pass was given contains all of these.
    pub(crate) fn plan_has(&self, features: Features) -> bool {
        self.findings.progress.features.contains(features)
    }
}

/// Runs every pass. What each did is left in `cx.findings.passes()`.
pub fn optimize(plan: Plan, cx: &mut Context) -> Result<Plan> {
    let rewritten = rewrite(plan, cx)?;
    finish(rewritten, cx)
}

/// Runs the passes up to the first that reads a belief, so its result holds under any statistics.
pub fn rewrite(plan: Plan, cx: &mut Context) -> Result<Plan> {
    let passes = schedule(&cx.env.settings.passes)?;
    cx.findings.progress.output = plan.output().clone();
    cx.findings.progress.features =
        verify(&plan, cx).map_err(|error| error.within("the bound plan is invalid"))?;
    cx.findings.progress.passes.reserve(passes.len());
    run_all(passes.iter().take_while(|pass| !pass.slot.costed), plan, cx)
}

/// Resumes from `rewrite`'s plan, given the `ids` and `findings` that it left.
pub fn finish(plan: Plan, cx: &mut Context) -> Result<Plan> {
    let passes = schedule(&cx.env.settings.passes)?;
    run_all(
        passes.iter().skip(cx.findings.progress.passes.len()),
        plan,
        cx,
    )
}

fn run_all<'a>(
    mut passes: impl Iterator<Item = &'a Scheduled>,
    plan: Plan,
    cx: &mut Context,
) -> Result<Plan> {
    passes.try_fold(plan, |plan, pass| run_pass(pass, plan, cx))
}

fn run_pass(
    &Scheduled {
        slot,
        stage,
        enabled,
    }: &Scheduled,
    before: Plan,
    cx: &mut Context,
) -> Result<Plan> {
    cx.journal = Journal::open(slot.name, stage, cx.is_recording().then(|| before.clone()));
    let (mut start, mut milliseconds) = (0.0, 0.0);
    let (outcome, plan) = match slot.run {
        None => (PassOutcome::Foreign, before),
        Some(_) if !enabled => (PassOutcome::Disabled, before),
        Some(_) if !cx.plan_has(slot.needs) => (PassOutcome::Unchanged, before),
        Some(run) => {
            start = clock::now();
            // Moved after column_lifetime, a pass may read a column later than that one knew.
            let is_early =
                cx.plan_has(Features::DROPPED_COLUMNS) && slot.precedes("column_lifetime");
            let given = if is_early {
                column_lifetime::keep_all(&before)
            } else {
                before.clone()
            };
            let after = Some(run(&given, cx)?)
                .filter(|after| !after.same(&given))
                .unwrap_or_else(|| before.clone());
            milliseconds = clock::now() - start;
            (
                if after.same(&before) {
                    PassOutcome::Unchanged
                } else {
                    PassOutcome::Changed
                },
                after,
            )
        }
    };
    if outcome == PassOutcome::Changed {
        let blame =
            |error: plan::Error| error.within(format_args!("pass {} broke the plan", slot.name));
        cx.findings.progress.features = verify(&plan, cx).map_err(blame)?;
    }
    let journal = std::mem::take(&mut cx.journal);
    cx.record(|_| {
        let caption = summary(slot, outcome, &journal);
        Step::Pass(Rc::new(PassStep {
            name: slot.name,
            stage,
            outcome,
            caption,
            plan: plan.clone(),
        }))
    });
    cx.findings.progress.passes.push(PassRun {
        slot,
        stage,
        outcome,
        start,
        milliseconds,
        plan: plan.clone(),
    });
    Ok(plan)
}

fn summary(slot: &Slot, outcome: PassOutcome, journal: &Journal) -> Caption {
    let verdict = match (outcome, journal.applied) {
        (PassOutcome::Changed, 0) => "changed the plan".into(),
        (PassOutcome::Changed, rules) => {
            format!(
                "changed the plan in {}",
                caption::count(rules, "step", "steps")
            )
        }
        (PassOutcome::Unchanged, _) if journal.declined > 0 => "leaves the plan as it is".into(),
        (PassOutcome::Unchanged, _) => "finds nothing to do".into(),
        (PassOutcome::Disabled, _) => "is switched off".into(),
        (PassOutcome::Foreign, _) => "belongs to DuckDB's storage and does nothing here".into(),
    };
    let mut text = match (outcome, slot.description.split_at(1)) {
        (PassOutcome::Foreign, _) => format!(" {verdict}. {}", slot.description),
        (_, (initial, rest)) => format!(" {verdict}. It {}{rest}", initial.to_lowercase()),
    };
    if journal.applied + journal.declined > Journal::STEP_LIMIT {
        text += &format!(" Only its first {} steps are shown.", Journal::STEP_LIMIT);
    }
    Caption::default().code(slot.name).text(text)
}
