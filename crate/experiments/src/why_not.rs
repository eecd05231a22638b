//! "Why not my plan?": costs a proposed tree, and finds the memo entry at which it lost.

use optimizer::fork::JoinBlock;
use optimizer::join_order::{Proposal, objection, tree_text};
use plan::{Caption, Link, Role};
use search::{JoinTree, RelSet};
use views::Timeline;
use views::search::{JoinNode, MemoEntry, SearchTrace, positions};

use crate::prelude::*;

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct WhyNotRequest {
    /// Such as `a JOIN (b JOIN c)`. The right side of each join builds.
    pub tree: String,
    /// The number of a join block. Without it, the largest.
    pub block: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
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
    /// The setting `search.tree` forces a tree of the query's own tables, not one around an early grouping.
    pub can_be_forced: bool,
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

impl Experiment for Judgement {
    const NAME: &str = "why-not";
    const DESCRIPTION: &str =
        "Cost a join tree of your own, and say where it lost or why it is illegal";
    const OPTIONS: &[CommandOption] = &[
        CommandOption::new("tree", Takes::Text, "Such as 'a JOIN (b JOIN c)'"),
        CommandOption::BLOCK,
    ];

    type Request = WhyNotRequest;
    type Report = Judgement;

    fn start(run: &Run, request: WhyNotRequest) -> Result<Judgement> {
        let problem = JoinProblem::of_block(run, request.block)?;
        let (block, chosen) = (&problem.searched.block, &problem.searched.solution.tree);
        let joins = Proposal::parse(&request.tree)?.joins(block);
        if joins.is_err() && !problem.searched.is_of_query() {
            // The tree may name the query's own tables, where this block has an early grouping.
            let request = WhyNotRequest {
                block: None,
                ..request
            };
            let mut judgement = Judgement::start(&run.without_early_grouping()?, request)?;
            let remark = crate::early_grouping_remark(run).unwrap_or_default();
            judgement.verdict = judgement.verdict.text(remark);
            return Ok(judgement);
        }
        let joins = joins?;
        let tree = problem.costed(joins.clone());
        let is_on_graph = |&(left, right): &(RelSet, RelSet)| block.graph.connects(left, right);
        let mut judgement = Judgement {
            plan: problem.text(&tree),
            leaves_graph: !joins.iter().all(is_on_graph),
            chosen_cost: chosen.cost,
            can_be_forced: problem.searched.is_of_query(),
            ..Judgement::default()
        };
        if let Some((culprit, reason)) = objection(block, &joins) {
            let illegal = Caption::default().part(Role::Misestimated, "Illegal");
            judgement.verdict = illegal.text(format!(": {reason}."));
            judgement.culprit = positions(culprit);
            return Ok(judgement);
        }

        let timeline = Timeline::of(run)?;
        let (number, _) = run.numbered_block(request.block)?;
        let trace = &timeline.searches[number];
        judgement.legal = true;
        judgement.tree = Some(trace.namer().tree(&tree));
        judgement.cost = Some(tree.cost);
        judgement.ratio = Some(cost_ratio(tree.cost, chosen.cost));
        judgement.verdict = compare_costs(&tree, chosen).text(".");
        for join in tree.nodes() {
            if let Some((loss, why)) = how_it_lost(trace, join) {
                judgement.culprit = positions(join.set);
                judgement.loss = loss;
                judgement.verdict = judgement.verdict.then(why);
                break;
            }
        }
        Ok(judgement)
    }

    fn report(&self) -> Judgement {
        self.clone()
    }
}

fn compare_costs(tree: &JoinTree, chosen: &JoinTree) -> Caption {
    let costs = Caption::new("It costs ").number_as(Role::Strong, tree.cost);
    if is_dearer(tree.cost, chosen.cost) {
        costs
            .text(" against the chosen plan's ")
            .number(chosen.cost)
            .comparing_all()
    } else if is_dearer(chosen.cost, tree.cost) {
        costs
            .text(", less than the chosen plan's ")
            .number(chosen.cost)
            .comparing_all()
    } else if tree.shape() == chosen.shape() {
        costs.text(", and is the order that the search chose")
    } else {
        costs.text(", the same as the chosen plan")
    }
}

fn named(block: &JoinBlock, set: RelSet, role: Role) -> Caption {
    let aliases = block.aliases(set).map(ToString::to_string).collect();
    let name = Caption::default().part(role, block.list(set));
    name.linked(Link::Relations(aliases))
}

/// The memo's entry for a join's set, if it has one, and why the join is not there. `None` if the search kept it.
fn how_it_lost(trace: &SearchTrace, join: &JoinTree) -> Option<(Option<Loss>, Caption)> {
    let (left, right) = join.inputs.as_deref()?;
    let (left, right) = (left.set, right.set);
    let (log, block) = (trace.log(), trace.block());
    // A plan that is not its set's cheapest can be chosen for its order.
    if join.path.is_some()
        && trace
            .searched()
            .solution
            .tree
            .joins()
            .contains(&(left, right))
    {
        return None;
    }
    let Some(entry) = log.entry_of(join.set) else {
        return Some((None, never_joined(trace, left, right)));
    };
    let kept = log.tree(entry, log.pair_count());
    let mut loss = Loss {
        proposed: trace.memo_entry(entry, join),
        kept: trace.memo_entry(entry, &kept),
        step: None,
    };
    let is_this_join = |&pair: &usize| [left, right].contains(&log.pair(pair).left);
    let Some(pair) = log.candidates(entry).filter(is_this_join).last() else {
        return Some((Some(loss), never_joined(trace, left, right)));
    };

    let holder = log.holder(entry, log.pair_count());
    let is_holder = holder.is_some_and(|holder| is_this_join(&holder.index));
    let [ours, theirs] = plan::caption::apart([join.cost, kept.cost]);
    let winner = tree_text(block, &kept);
    let how = match (is_holder, is_dearer(join.cost, kept.cost)) {
        (true, false) => return None,
        (true, true) => format!(", where the other way round costs {theirs} instead of {ours}."),
        (false, true) => format!(", where {winner} costs {theirs} and its own join {ours}."),
        (false, false) => format!(", where it tied with {winner} and the rule for ties decided."),
    };
    // A join that was kept for a time lost when the next one replaced it.
    let mut decided = pair;
    if log.verdict(pair).is_kept() {
        let later = log.holders(entry).take_while(|&holder| holder > pair);
        decided = later.last().unwrap_or(pair);
    }
    loss.step = Some(trace.verdict_step(decided));
    let why = Caption::new(" It lost at the memo's entry for ")
        .then(named(block, join.set, Role::Kept))
        .text(how);
    Some((Some(loss), why))
}

fn never_joined(trace: &SearchTrace, left: RelSet, right: RelSet) -> Caption {
    let block = trace.block();
    let why = if block.graph.connects(left, right) {
        let algorithm = engine::SearchSummary::of(trace.searched()).title();
        format!(": {algorithm} did not try that pair.")
    } else {
        ": no edge connects them, and the setting search.crossProducts is off.".into()
    };
    Caption::new(" The search never joined ")
        .then(named(block, left, Role::Subgraph))
        .text(" with ")
        .then(named(block, right, Role::Complement))
        .text(why)
}

impl Tabular for Judgement {
    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(&["plan", "legal", "cost", "chosen cost", "ratio"]);
        let row = row![
            self.plan,
            self.legal,
            self.cost,
            self.chosen_cost,
            self.ratio
        ];
        sheet.rows.push(row);
        sheet.notes.push(self.verdict.to_string());
        sheet
    }
}
