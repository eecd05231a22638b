//! Which passes run, and in what order, under the `passes.*` settings.

use plan::{Error, Result, Stage};

use super::{SLOTS, Slot};
use crate::settings::{PassSettings, Rewrites};

/// The passes that do what PostgreSQL's planner does, in its order.
const AS_POSTGRES: [&str; 11] = [
    "decorrelate",
    "expression_rewriter",
    "cte_inlining",
    "projection_pullup",
    "filter_pushdown",
    "outer_join_simplification",
    "projection_pullup",
    "empty_result_pullup",
    "join_elimination",
    "unused_columns",
    "join_order",
];
/// These follow them and never move, since the first turns subplans into joins and the others rely on that.
const FOR_THE_EXECUTOR: [&str; 4] = ["decorrelate", "column_lifetime", "top_n", "index_selection"];

#[derive(Clone, Copy, Debug)]
pub struct Scheduled {
    pub slot: &'static Slot,
    pub stage: Stage,
    pub enabled: bool,
}

/// Every slot, in the order in which it runs.
pub fn schedule(settings: &PassSettings) -> Result<Vec<Scheduled>> {
    let mut all_disabled = false;
    let mut disabled = Vec::new();
    for name in &settings.disabled {
        if name.eq_ignore_ascii_case("all") {
            all_disabled = true;
            continue;
        }
        let &Slot { name, optional, .. } =
            named(name).map_err(|error| error.within("setting passes.disabled"))?;
        if !optional {
            let message = format!("pass {name} cannot be disabled: the plan would not run");
            return Err(Error::input(message));
        }
        disabled.push(name);
    }
    let mut stage = Stage::Rewrite;
    let all_named = |names: &[&str]| names.iter().copied().map(named).collect::<Result<Vec<_>>>();
    let (usual, last) = match settings.rewrites {
        Rewrites::All => (SLOTS.iter().collect(), Vec::new()),
        Rewrites::Postgres => (all_named(&AS_POSTGRES)?, all_named(&FOR_THE_EXECUTOR)?),
    };
    let mut slots =
        ordered(&usual, &settings.order).map_err(|error| error.within("setting passes.order"))?;
    slots.extend(last);
    let mut passes = Vec::with_capacity(slots.len());
    for slot in slots {
        if slot.name == "join_order" {
            stage = Stage::Search;
        } else if stage == Stage::Search {
            stage = Stage::Finish;
        }
        let enabled = !slot.optional || !(all_disabled || disabled.contains(&slot.name));
        passes.push(Scheduled {
            slot,
            stage,
            enabled,
        });
    }
    Ok(passes)
}

fn named(name: &str) -> Result<&'static Slot> {
    let slot = SLOTS
        .iter()
        .find(|slot| slot.name.eq_ignore_ascii_case(name));
    slot.ok_or_else(|| Error::unknown("pass", name, SLOTS.iter().map(|slot| slot.name)))
}

/// The named passes exchange places among themselves, and the others stay where they are. A pass with
/// two slots may be named twice. One that is not among `usual` is passed over.
fn ordered(usual: &[&'static Slot], names: &[String]) -> Result<Vec<&'static Slot>> {
    let mut positions = Vec::new();
    for name in names {
        let name = named(name)?.name;
        let is_free = |at: &usize| usual[*at].name == name && !positions.contains(at);
        let mentions = names.iter().filter(|it| it.eq_ignore_ascii_case(name));
        if let Some(position) = (0..usual.len()).find(is_free) {
            positions.push(position);
        } else if mentions.count() > SLOTS.iter().filter(|slot| slot.name == name).count() {
            let message = format!("{name} is named more often than it runs");
            return Err(Error::input(message));
        }
    }
    let mut places = positions.clone();
    places.sort_unstable();
    let mut slots = usual.to_vec();
    for (place, position) in places.into_iter().zip(positions) {
        for Slot { name, pinned, .. } in [usual[place], usual[position]] {
            if let Some(reason) = pinned
                && place != position
            {
                return Err(Error::input(format!("{name} cannot move: {reason}")));
            }
        }
        slots[place] = usual[position];
    }
    Ok(slots)
}
