//! Names each of some plans for what sets it apart from the others.

use std::collections::HashSet;

use optimizer::decisions::Decisions;

use super::description;
use super::tree::{Choice, ChoiceKind, FULL_SCAN};

/// A plan whose description has no more letters than this can go by that, if two features do not tell it.
const SHORT: usize = 80;
/// A join of more tables than this is too long to be a name.
const SMALL_JOIN: usize = 3;

pub fn labels(plans: &[Decisions]) -> Vec<String> {
    let mut blocks = plans.iter().flat_map(|plan| &plan.blocks);
    let any_groups_early = blocks.any(|block| block.grouping.is_some());
    let features = plans.iter().map(|plan| features(plan, any_groups_early));
    let features: Vec<Vec<String>> = features.collect();
    let sets: Vec<HashSet<&String>> = features.iter().map(|own| own.iter().collect()).collect();
    let label = |(number, own): (usize, &Vec<String>)| {
        let others = (0..plans.len()).filter(|&other| other != number);
        let others = others.map(|other| &sets[other]).collect();
        match description(&plans[number]) {
            whole if whole.chars().count() <= SHORT => telling(own, others, 2).unwrap_or(whole),
            _ => telling(own, others, 3).unwrap_or_else(|| format!("plan {}", number + 1)),
        }
    };
    features.iter().enumerate().map(label).collect()
}

/// A few features that none of the others has all of. Each is the one that rules out most of those left.
fn telling(own: &[String], mut others: Vec<&HashSet<&String>>, most: usize) -> Option<String> {
    let mut said: Vec<&str> = Vec::new();
    while said.len() < most {
        let sharers = |feature: &&String| others.iter().filter(|it| it.contains(feature)).count();
        // Only one thing can come first.
        let reads_on = |feature: &&String| said.is_empty() || !feature.ends_with(" first");
        let rarest = own.iter().filter(reads_on).min_by_key(sharers)?;
        others.retain(|other| other.contains(rarest));
        said.push(rarest.as_str());
        if others.is_empty() {
            return Some(said.join(", "));
        }
    }
    None
}

/// What can be said of a plan, the plainest first.
fn features(plan: &Decisions, any_groups_early: bool) -> Vec<String> {
    let trees = Choice::all_of(plan);
    let mut nodes: Vec<&Choice> = trees.iter().flat_map(Choice::nodes).collect();
    nodes.sort_by_key(|node| (node.inputs.is_empty(), node.relations.len()));
    let of_kind = |kind| nodes.iter().copied().filter(move |node| node.kind == kind);

    let groupings = of_kind(ChoiceKind::Grouping);
    let mut all: Vec<String> = groupings
        .map(|grouping| format!("group {} early", grouping.tables()))
        .collect();
    let groups_early = !all.is_empty();
    let small = of_kind(ChoiceKind::Join).filter(|join| join.relations.len() <= SMALL_JOIN);
    all.extend(small.map(|join| format!("{} first", join.relations.join(" ⋈ "))));
    if any_groups_early && !groups_early {
        all.push("group at the end".into());
    }
    all.extend(trees.iter().flat_map(precedences));
    all.extend(nodes.iter().filter_map(|node| method(node)));
    all.extend(of_kind(ChoiceKind::Join).filter_map(side));
    all.extend(nodes.iter().flat_map(|node| node.then.iter().cloned()));
    let steps = |node: &&Choice| {
        node.then
            .iter()
            .map(|step| format!("{step} over {}", node.tables()))
            .collect::<Vec<_>>()
    };
    all.extend(nodes.iter().flat_map(steps));
    all
}

/// `a before b`, for each table that meets fewer tables in its first join than another does. Neighbours come first.
fn precedences(tree: &Choice) -> Vec<String> {
    let mut ranked = Vec::new();
    for join in tree.nodes() {
        let tables = join.inputs.iter().filter(|it| it.relations.len() == 1);
        ranked.extend(tables.map(|table| (join.relations.len(), &table.relations[0])));
    }
    ranked.sort();
    let pairs = (1..ranked.len()).flat_map(|gap| ranked.iter().zip(&ranked[gap..]));
    pairs
        .filter(|(early, late)| early.0 < late.0)
        .map(|(early, late)| format!("{} before {}", early.1, late.1))
        .collect()
}

fn method(node: &Choice) -> Option<String> {
    let (method, tables) = (node.method.as_deref()?, node.tables());
    Some(match node.kind {
        ChoiceKind::Table if method != FULL_SCAN => format!("{tables} by {method}"),
        _ => format!("{method} of {tables}"),
    })
}

fn side(join: &Choice) -> Option<String> {
    let [outer, inner] = [0, 1].map(|side| join.inputs[side].tables());
    Some(match join.method.as_deref()? {
        "hash join" | "parallel hash join" => format!("hash table on {inner}"),
        _ => format!("{outer} outside {inner}"),
    })
}
