//! The chosen plan beside its nearest rival along one number, and why it wins.

mod contrast;
mod question;
mod rival;
mod sentence;

use engine::beliefs::{Parameter, Target};
use plan::Caption;
use views::statistics::{Knob, KnobKind, knob, knobs};

use self::contrast::Contrast;
pub use self::question::Question;
pub use self::rival::Rivals;
use self::rival::{Rival, RivalSearch};
use crate::planner::has_choice;
use crate::plans::{Choice, costs, counts_groupings, is_same_plan};
use crate::prelude::*;

/// Looking for a number that flips the plan may cost this many pairs in all, and try this many numbers.
const QUICK_PAIRS: u64 = 2_000_000;
const MOST_TRIED: u64 = 24;
/// Without a sweep, a rival is looked for only if a search costs no more pairs than this.
const FEW_PAIRS: u64 = 2_000;

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct TwoPlansRequest {
    pub parameter: String,
    pub target: Option<Target>,
    /// Without them, the rival is the next cheapest order.
    pub rivals: Option<Rivals>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TwoPlans {
    pub knob: Knob,
    pub question: Question,
    /// From left to right: a plan keeps its side while the number moves. There are fewer if there is no rival,
    /// or nothing to choose.
    pub sides: Vec<Contender>,
    /// The tables that both plans go on to join alike, which are left out.
    pub later: usize,
    pub caption: Caption,
    /// Under PostgreSQL's costs, what its planner would do in this query and ours does not.
    pub not_modelled: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Contender {
    /// What it does and the other does not, such as `Start with users`.
    pub title: String,
    pub is_chosen: bool,
    pub cost: f64,
    /// Its cost over the chosen plan's.
    pub ratio: f64,
    pub root: Choice,
}

impl TwoPlans {
    pub fn of(run: &Run, request: &TwoPlansRequest) -> Result<TwoPlans> {
        let target = request.target.unwrap_or_default();
        let parameter = Parameter::parse(&request.parameter, run.database().catalog())?;
        let knob = knob(run, &request.parameter, target)?;
        let mut report = TwoPlans {
            question: Question::about(run, &parameter, &knob),
            knob,
            sides: Vec::new(),
            later: 0,
            caption: sentence::no_choice(run),
            not_modelled: run.gaps(),
        };
        if !has_choice(run) {
            return Ok(report);
        }
        let planner = Planner::new(run, target, &[&parameter])?;
        let here = planner.with(&[])?;
        let chosen = here.priced(&planner.present())?;
        let search = RivalSearch {
            planner: &planner,
            here: &here,
            chosen: &chosen,
            parameter: &parameter,
            target,
        };
        let better = search.better()?;
        let rival = match &request.rivals {
            _ if better.is_some() => better,
            Some(rivals) => search.nearest(rivals, report.knob.value)?,
            None if pairs(run) <= FEW_PAIRS => here.runner_up(&chosen).map(Rival::on_right),
            None => None,
        };

        let is_rival_first =
            target == Target::Belief && rival.as_ref().is_some_and(|rival| rival.is_left);
        let mut plans = vec![chosen];
        plans.extend(rival.map(|rival| here.priced(&rival.plan)).transpose()?);
        // A lookup that the rival took elsewhere may not be open to it here.
        plans.dedup_by(|rival, chosen| is_same_plan(chosen, rival));
        let (costs, contrast) = (costs(&plans), Contrast::of(&plans));
        let priced = (&costs[..], counts_groupings(&plans));
        report.caption = sentence::verdict(run, (&parameter, target), &contrast, priced);
        report.later = contrast.later;
        for (side, (title, root)) in contrast.titles.into_iter().zip(contrast.roots).enumerate() {
            let ratio = cost_ratio(costs[side], costs[0]);
            report.sides.push(Contender {
                title,
                is_chosen: side == 0,
                cost: costs[side],
                ratio,
                root,
            });
        }
        if is_rival_first {
            report.sides.reverse();
        }
        Ok(report)
    }
}

fn pairs(run: &Run) -> u64 {
    let searches = run.searches().all().iter();
    searches.map(|searched| searched.solution.pairs).sum()
}

/// The query's numbers, with the best one to move first. That is a correlation that the scenario states, or else
/// one that has different plans at the two ends of its range, among as many as can be tried quickly.
pub fn likely_numbers(run: &Run) -> Vec<String> {
    let mut knobs = knobs(run);
    let flips = |knob: &Knob| -> Result<bool> {
        let parameter = Parameter::parse(&knob.parameter, run.database().catalog())?;
        let planner = Planner::new(run, Target::Belief, &[&parameter])?;
        let [low, high] = knob
            .range
            .map(|end| planner.with(&[(&parameter, end)])?.winner());
        Ok(!is_same_plan(&low?, &high?))
    };
    let affordable = (QUICK_PAIRS / (2 * pairs(run)).max(1)).min(MOST_TRIED);
    let mut tried = knobs.iter().take(affordable as usize);
    let is_stated = |knob: &Knob| knob.kind == KnobKind::Correlation && knob.stated;
    if let Some(best) = tried.position(|knob| is_stated(knob) || flips(knob).unwrap_or(false)) {
        knobs[..=best].rotate_right(1);
    }
    knobs.into_iter().map(|knob| knob.parameter).collect()
}
