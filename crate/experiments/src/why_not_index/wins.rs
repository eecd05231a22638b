//! How far a number must move before an index that lost is used.

use engine::beliefs::{Parameter, Target};
use optimizer::decisions::{BlockDecision, Decisions};
use views::statistics::{Knob, knobs};

use super::Win;
use super::subject::Subject;
use crate::axis::{first_failure, interpolate, rounded_up};
use crate::prelude::*;

pub const MOST_MOVES: usize = 7;
/// A number is tried up to this many times larger or smaller.
const FARTHEST: f64 = 10_000.0;

/// The numbers that favour indexes, each with the end of the way along which it does.
pub fn likely_moves(run: &Run, subject: &Subject) -> Vec<(Knob, f64)> {
    let (table, settings) = (subject.table().id, &run.settings().postgres);
    let mut moves = Vec::new();
    for knob in knobs(run) {
        let (smaller, larger) = (knob.value / FARTHEST, knob.value * FARTHEST);
        let (rank, end) = match Parameter::parse(&knob.parameter, run.database().catalog()) {
            Ok(Parameter::Selectivity(columns)) if columns[0].table == table => (0, smaller),
            // No page is cheaper to read at random than in sequence.
            Ok(Parameter::Setting(key)) if key == "random_page_cost" => {
                (1, settings.seq_page_cost.min(knob.value))
            }
            Ok(Parameter::Setting(key)) if key == "effective_cache_size" => {
                (2, larger.min(knob.limits[1]))
            }
            Ok(Parameter::Rows(own)) if own == table => (3, larger),
            // Fewer rows of another table make fewer rounds of a loop.
            Ok(Parameter::Selectivity(_)) => (4, smaller),
            _ => continue,
        };
        if end > 0.0 && end != knob.value {
            moves.push((rank, knob, end));
        }
    }
    moves.sort_by_key(|(rank, ..)| *rank);
    let likeliest = moves.into_iter().take(MOST_MOVES);
    likeliest.map(|(_, knob, end)| (knob, end)).collect()
}

pub fn first_win(run: &Run, subject: &Subject, knob: Knob, end: f64) -> Result<Option<Win>> {
    let parameter = Parameter::parse(&knob.parameter, run.database().catalog())?;
    let planner = Planner::new(run, Target::Belief, &[&parameter])?;
    let is_used_at = |value| -> Result<bool> {
        Ok(uses(
            &planner.with(&[(&parameter, value)])?.winner()?,
            subject,
        ))
    };
    let value_at = |fraction| interpolate(knob.value, end, fraction, true);
    let Some(fraction) = first_failure(|fraction| Ok(!is_used_at(value_at(fraction))?))? else {
        return Ok(None);
    };
    let away = (end - knob.value).signum();
    let mut value = away * rounded_up(away * value_at(fraction));
    if knob.whole {
        value = away * (away * value).ceil();
    }
    // It may win only in a sliver, which the rounding has stepped over.
    Ok(is_used_at(value)?.then_some(Win { knob, value }))
}

fn uses(plan: &Decisions, subject: &Subject) -> bool {
    let described = |block: &BlockDecision| {
        block
            .coster
            .describe(&block.searched.block.graph, &block.tree)
    };
    let mut levels = plan.blocks.iter().filter_map(described);
    levels.any(|root| subject.scan_in(&root).is_some())
}
