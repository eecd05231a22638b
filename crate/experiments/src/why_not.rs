//! "Why not my plan?": costs a proposed tree, and finds the memo entry at which it lost.

use optimizer::join_order::{Proposal, objection, tree_text};
use plan::caption::number;
use plan::{Caption, Error, Link, Result, Role};
use search::{JoinTree, RelSet};
use serde::Serialize;
use ts_rs::TS;

use crate::cost_ratio;
use engine::Run;
use views::search::{JoinNode, MemoEntry, SearchTrace, positions};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Judgement {
    /// The tree, written out in full. It is a value for the setting `search.tree`.
    pub plan: String,
    /// Whether it gives the query's result. An illegal tree has no cost.
    pub legal: bool,
    /// Whether it joins two sets that have no edge between them.
    pub leaves_graph: bool,
    pub tree: Option<JoinNode>,
    pub cost: Option<f64>,
    pub chosen_cost: f64,
    /// Its cost over the chosen plan's.
    pub ratio: Option<f64>,
    /// The lowest join that is illegal, or that the search did not keep.
    pub culprit: Vec<usize>,
    pub loss: Option<Loss>,
    pub verdict: Caption,
}

/// The memo entry at which a tree lost.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Loss {
    /// What the tree has for that set, and what the memo kept.
    pub proposed: MemoEntry,
    pub kept: MemoEntry,
    /// The step at which the proposed join was dropped or replaced, if the search costed it.
    pub step: Option<usize>,
}

/// Sums of the same rows in another order may differ in their last digits.
fn is_dearer(cost: f64, other: f64) -> bool {
    cost > other * (1.0 + 1e-12)
}

/// Judges a tree such as `a JOIN (b JOIN c)`, in which the right side of each join builds.
pub fn why_not(run: &Run, block: Option<usize>, tree: &str) -> Result<Judgement> {
    let (number, searched) = run.numbered_block(block)?;
    let timeline = views::Timeline::of(run)?;
    let recorded = timeline.blocks().nth(number);
    let (first_step, timeline) =
        recorded.ok_or_else(|| Error::internal("a block was not recorded"))?;
    let block = &searched.block;
    let joins = Proposal::parse(tree)?.joins(block)?;
    let estimates = run.block_estimates(searched);
    let tree = search::cost_tree(
        &block.graph,
        &mut |set| estimates.rows(set),
        &*searched.coster,
        &searched.options,
        joins.clone(),
    );
    let (plan, chosen_cost) = (tree_text(block, &tree), searched.solution.tree.cost);
    let leaves_graph = joins
        .iter()
        .any(|&(left, right)| !block.graph.connects(left, right));
    if let Some((culprit, reason)) = objection(block, &joins) {
        let verdict = Caption::default()
            .part(Role::Misestimated, "Illegal")
            .text(format!(": {reason}."));
        let culprit = positions(culprit);
        return Ok(Judgement {
            plan,
            legal: false,
            leaves_graph,
            tree: None,
            cost: None,
            chosen_cost,
            ratio: None,
            culprit,
            loss: None,
            verdict,
        });
    }

    let (culprit, loss, why) = find_loss(timeline, &tree, first_step);
    let verdict = Caption::new("It costs ").number_as(Role::Strong, tree.cost);
    let verdict = match (
        is_dearer(tree.cost, chosen_cost),
        is_dearer(chosen_cost, tree.cost),
    ) {
        (true, _) => verdict
            .text(" against the chosen plan's ")
            .number(chosen_cost),
        (_, true) => verdict
            .text(", less than the chosen plan's ")
            .number(chosen_cost),
        _ if tree.shape() == searched.solution.tree.shape() => {
            verdict.text(", and is the order that the search chose")
        }
        _ => verdict.text(", the same as the chosen plan"),
    };
    Ok(Judgement {
        plan,
        legal: true,
        leaves_graph,
        cost: Some(tree.cost),
        chosen_cost,
        ratio: Some(cost_ratio(tree.cost, chosen_cost)),
        tree: Some(timeline.namer().tree(&tree)),
        culprit: positions(culprit),
        loss,
        verdict: verdict.text(".").then(why),
    })
}

fn find_loss(
    timeline: &SearchTrace,
    tree: &JoinTree,
    first_step: usize,
) -> (RelSet, Option<Loss>, Caption) {
    let (log, block) = (timeline.log(), timeline.block());
    let end = log.pair_count();
    let named = |set: RelSet, role| {
        let aliases = block.aliases(set).map(ToString::to_string).collect();
        Caption::default()
            .part(role, block.list(set))
            .linked(Link::Relations(aliases))
    };
    for node in tree.nodes() {
        let Some((left, right)) = node.inputs.as_deref() else {
            continue;
        };
        // A plan that is not its set's cheapest can be chosen for its order.
        if node.path.is_some()
            && timeline
                .searched()
                .solution
                .tree
                .joins()
                .contains(&(left.set, right.set))
        {
            continue;
        }
        let is_same_join = |&index: &usize| [left.set, right.set].contains(&log.pair(index).left);
        let entry = log.entry_of(node.set);
        let pair = entry.and_then(|entry| log.candidates(entry).filter(is_same_join).last());
        let kept = entry.map(|entry| (entry, log.tree(entry, end)));
        let loss = |step| {
            let (entry, kept) = kept.as_ref()?;
            Some(Loss {
                proposed: timeline.memo_entry(*entry, node),
                kept: timeline.memo_entry(*entry, kept),
                step,
            })
        };
        let (Some(pair), Some((entry, kept))) = (pair, &kept) else {
            let why = match block.graph.connects(left.set, right.set) {
                true => format!(
                    ": {} did not try that pair.",
                    timeline.searched().solution.algorithm.title()
                ),
                false => {
                    ": no edge connects them, and the setting search.crossProducts is off.".into()
                }
            };
            let joined = named(left.set, Role::Subgraph)
                .text(" with ")
                .then(named(right.set, Role::Complement));
            return (
                node.set,
                loss(None),
                Caption::new(" The search never joined ")
                    .then(joined)
                    .text(why),
            );
        };
        let is_holder = log
            .holder(*entry, end)
            .is_some_and(|holder| is_same_join(&holder.index));
        if is_holder && !is_dearer(node.cost, kept.cost) {
            continue;
        }
        let replaced_by = log.holders(*entry).take_while(|&index| index > pair).last();
        let decided = replaced_by
            .filter(|_| log.verdict(pair).is_kept())
            .unwrap_or(pair);
        let how = match (is_holder, is_dearer(node.cost, kept.cost)) {
            (true, _) => format!(
                ", where the other way round costs {} instead of {}.",
                number(kept.cost),
                number(node.cost)
            ),
            (_, true) => format!(
                ", where {} costs {} and its own join {}.",
                tree_text(block, kept),
                number(kept.cost),
                number(node.cost)
            ),
            _ => {
                format!(
                    ", where it tied with {} and the rule for ties decided.",
                    tree_text(block, kept)
                )
            }
        };
        let why = Caption::new(" It lost at the memo's entry for ")
            .then(named(node.set, Role::Kept))
            .text(how);
        return (
            node.set,
            loss(Some(first_step + timeline.memo_step(decided))),
            why,
        );
    }
    (RelSet::EMPTY, None, Caption::default())
}
