//! The plans that compete in an experiment: whether two are one, what each costs, and what to call them.

mod label;
mod operators;
mod tree;

use optimizer::decisions::{BlockDecision, Decisions, Lookup};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::tree::{Choice, ChoiceKind, FULL_SCAN, list};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct NamedPlan {
    /// What sets it apart from the others, such as `users ⋈ orders first`.
    pub label: String,
    /// The largest block's join tree, as `search.tree` reads it.
    pub tree: String,
    /// All that was chosen, with early groupings and methods.
    pub description: String,
}

pub fn is_same_plan(a: &Decisions, b: &Decisions) -> bool {
    let has_lookups_of = |a: &Decisions, b: &Decisions| {
        let mut taken = b.lookups.iter().filter(|lookup| lookup.is_taken);
        taken.all(|lookup| {
            a.lookup_in(lookup.scan)
                .is_some_and(|own| is_same_lookup(own, lookup))
        })
    };
    a.blocks.len() == b.blocks.len()
        && a.blocks
            .iter()
            .zip(&b.blocks)
            .all(|(a, b)| is_same_block(a, b))
        && has_lookups_of(a, b)
        && has_lookups_of(b, a)
}

fn is_same_lookup(a: &Lookup, b: &Lookup) -> bool {
    (a.is_join, a.is_taken) == (b.is_join, b.is_taken) && (!a.is_taken || a.index == b.index)
}

/// Build sides count only where the cost model chooses them.
fn is_same_block(a: &BlockDecision, b: &BlockDecision) -> bool {
    match (&a.grouping, &b.grouping) {
        (None, None) => a.tree.is_same_plan(&b.tree, a.by_sides() || b.by_sides()),
        (Some(_), Some(_)) => {
            Choice::of_block(a, &[]).description() == Choice::of_block(b, &[]).description()
        }
        _ => false,
    }
}

/// The position of a plan among `plans`, to which it is added if it is new.
pub fn position_in(plans: &mut Vec<Decisions>, plan: Decisions) -> usize {
    if let Some(position) = plans.iter().position(|known| is_same_plan(known, &plan)) {
        return position;
    }
    plans.push(plan);
    plans.len() - 1
}

/// The costs of plans that were priced in one situation: of the largest block's joins, as `explain` gives it,
/// of its groupings if a plan groups early, and of whatever else the plans differ in. A plan whose every operator
/// is priced costs its total.
pub fn costs(plans: &[Decisions]) -> Vec<f64> {
    let cost = |plan: &Decisions| {
        if let Some(whole) = &plan.whole_plan {
            return whole.root.cost.total;
        }
        let blocks = (0..plan.blocks.len()).map(|number| block_cost(plan, number, plans));
        let lookups = plan.lookups.iter().map(|lookup| lookup_cost(lookup, plans));
        blocks.chain(lookups).fold(0.0, |sum, cost| sum + cost)
    };
    plans.iter().map(cost).collect()
}

fn block_cost(plan: &Decisions, number: usize, plans: &[Decisions]) -> f64 {
    let own = &plan.blocks[number];
    if counts_groupings_in(plans, number) {
        own.whole_cost.unwrap_or(own.cost())
    } else if plan.largest() == Some(number) || differ_in(plans, number) {
        own.cost()
    } else {
        0.0
    }
}

/// Whether [`costs`] counts groupings as well as joins. It must where a plan groups early, since that buys
/// cheaper joins with a dearer grouping.
pub fn counts_groupings(plans: &[Decisions]) -> bool {
    let blocks = plans.first().map_or(0, |plan| plan.blocks.len());
    (0..blocks).any(|number| counts_groupings_in(plans, number))
}

fn counts_groupings_in(plans: &[Decisions], number: usize) -> bool {
    let mut all = plans.iter().filter_map(|plan| plan.blocks.get(number));
    all.any(|block| block.grouping.is_some())
        && (plans[0].largest() == Some(number) || differ_in(plans, number))
}

fn differ_in(plans: &[Decisions], number: usize) -> bool {
    let mut all = plans.iter().filter_map(|plan| plan.blocks.get(number));
    all.next()
        .is_some_and(|first| all.any(|other| !is_same_block(first, other)))
}

/// What [`costs`] gives for a plan among others of which one groups early in the largest block.
pub fn cost_with_groupings(plan: &Decisions) -> f64 {
    let largest = plan.largest().map(|number| &plan.blocks[number]);
    let uncounted = largest
        .filter(|block| block.grouping.is_none())
        .and_then(|block| Some(block.whole_cost? - block.cost()));
    costs(std::slice::from_ref(plan))[0] + uncounted.unwrap_or(0.0)
}

/// The search has counted the cheaper way to make each join, and nothing for scans.
fn lookup_cost(own: &Lookup, plans: &[Decisions]) -> f64 {
    let paid = if own.is_taken {
        own.cost
    } else {
        own.other_cost
    };
    if own.is_join {
        return paid - own.cost.min(own.other_cost);
    }
    let is_of_scan = |other: &&Lookup| other.scan == own.scan && !other.is_join;
    let all: Option<Vec<&Lookup>> = plans
        .iter()
        .map(|plan| plan.lookups.iter().find(is_of_scan))
        .collect();
    let differs = all.is_some_and(|all| all.iter().any(|other| !is_same_lookup(own, other)));
    if differs || plans[0].blocks.is_empty() {
        paid
    } else {
        0.0
    }
}

pub fn description(plan: &Decisions) -> String {
    let trees = Choice::all_of(plan);
    trees
        .iter()
        .map(Choice::description)
        .collect::<Vec<_>>()
        .join("; ")
}

pub fn tree_text(plan: &Decisions) -> String {
    match plan.largest() {
        Some(number) => Choice::as_searched(&plan.blocks[number]).order(),
        None => description(plan),
    }
}

pub fn named(plans: &[Decisions]) -> Vec<NamedPlan> {
    let name = |(plan, label)| NamedPlan {
        label,
        tree: tree_text(plan),
        description: description(plan),
    };
    plans.iter().zip(label::labels(plans)).map(name).collect()
}

/// Whether two costs differ only by the order in which they were added up.
pub fn is_tie(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.max(b)
}
