//! Which passes run, and in what order, under the `passes.*` settings.

use plan::{Error, Result, Stage};

use super::{SLOTS, Slot};
use crate::settings::PassSettings;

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
        let slot = &SLOTS
            [first_position(name).map_err(|error| error.within("setting passes.disabled"))?];
        if !slot.optional {
            return Err(Error::input(format!(
                "pass {} cannot be disabled: the plan would not run",
                slot.name
            )));
        }
        disabled.push(slot.name);
    }
    let mut stage = Stage::Rewrite;
    let slots = ordered(&settings.order).map_err(|error| error.within("setting passes.order"))?;
    Ok(Vec::from_iter(slots.into_iter().map(|slot| {
        if slot.name == "join_order" {
            stage = Stage::Search;
        } else if stage == Stage::Search {
            stage = Stage::Finish;
        }
        Scheduled {
            slot,
            stage,
            enabled: !(slot.optional && (all_disabled || disabled.contains(&slot.name))),
        }
    })))
}

fn first_position(name: &str) -> Result<usize> {
    let position = SLOTS
        .iter()
        .position(|slot| slot.name.eq_ignore_ascii_case(name));
    position.ok_or_else(|| Error::unknown("pass", name, SLOTS.iter().map(|slot| slot.name)))
}

/// The named passes exchange places among themselves, and the others stay where they are. A pass with
/// two slots may be named twice.
fn ordered(names: &[String]) -> Result<Vec<&'static Slot>> {
    let mut named = Vec::new();
    for name in names {
        let name = SLOTS[first_position(name)?].name;
        let free = (0..SLOTS.len())
            .find(|position| SLOTS[*position].name == name && !named.contains(position));
        named.push(
            free.ok_or_else(|| Error::input(format!("{name} is named more often than it runs")))?,
        );
    }
    let mut places = named.clone();
    places.sort_unstable();
    let mut slots: Vec<_> = SLOTS.iter().collect();
    for (place, position) in places.into_iter().zip(named) {
        let pinned = [place, position]
            .into_iter()
            .find_map(|at| Some((SLOTS[at].name, SLOTS[at].pinned?)));
        if let Some((name, reason)) = pinned.filter(|_| place != position) {
            return Err(Error::input(format!("{name} cannot move: {reason}")));
        }
        slots[place] = &SLOTS[position];
    }
    Ok(slots)
}
