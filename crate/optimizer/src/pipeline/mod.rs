//! The one door that every pass goes through. It can disable a pass, and it times it, verifies its
//! result and records what it did.

mod features;
mod recorder;
mod report;
mod schedule;
mod sentence;
mod slots;
mod verify;

use std::rc::Rc;

use plan::{Caption, ColumnSet, PassOutcome, PassStep, Plan, Result, Role, Stage, caption, clock};

pub(crate) use self::features::Features;
pub use self::recorder::{RecordedSearch, Recorder, Step};
pub(crate) use self::report::{Journal, rules};
pub use self::schedule::{Scheduled, schedule};
pub(crate) use self::sentence::{AboutRows, Lazy, Mention, Rows, Sentence, Tables};
pub use self::slots::{Kind, SLOTS, Slot};
pub use self::verify::verify;
use crate::Context;
use crate::cost::Methods;
use crate::rewrite::column_lifetime;

/// What one pass did.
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

    pub(crate) fn has_searched(&self) -> bool {
        self.findings
            .passes()
            .iter()
            .any(|pass| pass.stage == Stage::Search)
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
pub fn rewrite(mut plan: Plan, cx: &mut Context) -> Result<Plan> {
    let passes = schedule(&cx.env.settings.passes)?;
    cx.findings.progress.output = plan.output().clone();
    cx.findings.progress.features =
        verify(&plan, cx).map_err(|error| error.within("the bound plan is invalid"))?;
    cx.findings.progress.passes.reserve(passes.len());
    for pass in passes.iter().take_while(|pass| !pass.slot.costed) {
        plan = run_pass(pass, plan, cx)?;
    }
    Ok(plan)
}

/// Resumes from `rewrite`'s plan, given the `ids` and `findings` that it left.
pub fn finish(mut plan: Plan, cx: &mut Context) -> Result<Plan> {
    let passes = schedule(&cx.env.settings.passes)?;
    for pass in passes.iter().skip(cx.findings.passes().len()) {
        plan = run_pass(pass, plan, cx)?;
    }
    Ok(plan)
}

/// As `finish`, but only until the [`Decisions`](crate::decisions::Decisions) are taken.
pub fn decide(mut plan: Plan, cx: &mut Context) -> Result<Plan> {
    let passes = schedule(&cx.env.settings.passes)?;
    let methods = cx.env.settings.search.cost_model.methods();
    let decides = |pass: &Scheduled| match pass.slot.name {
        "join_order" | "partial_aggregate_pushdown" => true,
        "index_selection" => methods == Methods::ChosenAfterSearch,
        _ => false,
    };
    let last = passes.iter().rposition(decides).unwrap_or(0);
    for pass in passes[..=last].iter().skip(cx.findings.passes().len()) {
        plan = run_pass(pass, plan, cx)?;
    }
    Ok(plan)
}

fn run_pass(pass: &Scheduled, mut plan: Plan, cx: &mut Context) -> Result<Plan> {
    let (slot, stage) = (pass.slot, pass.stage);
    if cx.is_recording() {
        cx.journal = Journal::open(slot.name, stage, plan.clone());
    }
    let (mut start, mut milliseconds) = (0.0, 0.0);
    let mut outcome = PassOutcome::Unchanged;
    match slot.run {
        None => outcome = PassOutcome::Foreign,
        Some(_) if !pass.enabled => outcome = PassOutcome::Disabled,
        Some(_) if !cx.plan_has(slot.needs) => {}
        Some(run) => {
            start = clock::now();
            let mut given = plan.clone();
            // Moved after column_lifetime, a pass may read a column later than that one knew.
            if cx.plan_has(Features::DROPPED_COLUMNS) && slot.precedes("column_lifetime") {
                given = column_lifetime::keep_all(&plan);
            }
            cx.ignores_failures =
                cx.rewrites_as_postgres() && stage != Stage::Finish && slot.name != "decorrelate";
            let after = run(&given, cx)?;
            milliseconds = clock::now() - start;
            if !after.same(&given) {
                cx.findings.progress.features = verify(&after, cx).map_err(|error| {
                    error.within(format_args!("pass {} broke the plan", slot.name))
                })?;
                (outcome, plan) = (PassOutcome::Changed, after);
            }
        }
    }
    let journal = std::mem::take(&mut cx.journal);
    let whole_plan = cx
        .findings
        .whole_plan()
        .filter(|_| slot.name == "index_selection");
    let whole_cost = whole_plan.map(|whole| whole.root.cost.total);
    cx.record(|| {
        Step::Pass(Rc::new(PassStep {
            name: slot.name,
            stage,
            outcome,
            caption: match whole_cost {
                Some(cost) => hand_over(slot, cost),
                None => summary(slot, outcome, &journal),
            },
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

/// Where the search has chosen every operator, the pass that would choose them only passes the choice on.
fn hand_over(slot: &Slot, cost: f64) -> Caption {
    Caption::new("PostgreSQL's plan costs ")
        .number_as(Role::Strong, cost)
        .text(". The pass ")
        .code(slot.name)
        .text(" gives our executor the same joins and indexes.")
}

fn summary(slot: &Slot, outcome: PassOutcome, journal: &Journal) -> Caption {
    let steps = caption::count(journal.applied, "step", "steps");
    let verdict = match outcome {
        PassOutcome::Changed if journal.applied == 0 => "changed the plan",
        PassOutcome::Changed => &format!("changed the plan in {steps}"),
        PassOutcome::Unchanged if journal.declined > 0 => "leaves the plan as it is",
        PassOutcome::Unchanged => "finds nothing to do",
        PassOutcome::Disabled => "is switched off",
        PassOutcome::Foreign => "belongs to DuckDB's storage and does nothing here",
    };
    let mut text = format!(" {verdict}. ");
    if outcome == PassOutcome::Foreign {
        text += slot.description;
    } else {
        let (initial, rest) = slot.description.split_at(1);
        text += &format!("It {}{rest}", initial.to_lowercase());
    }
    if journal.applied + journal.declined > Journal::STEP_LIMIT {
        text += &format!(" Only its first {} steps are shown.", Journal::STEP_LIMIT);
    }
    Caption::new("The pass ").code(slot.name).text(text)
}
