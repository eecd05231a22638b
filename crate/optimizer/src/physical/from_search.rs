//! Gives scans and joins the indexes and methods that the search chose.
//!
//! This comes after every rewrite, and works out for itself in what order each input arrives. So a pass
//! that has disturbed an order can cost the plan a sort, but never a row.

use std::rc::Rc;

use plan::{ColumnId, Index, Join, JoinKind, JoinMethod, NodeId, Op, Plan, Side, SortKey};
use rustc_hash::FxHashMap;
use search::JoinTree;

use super::{ACCESS_PATH, JOIN_METHOD, SORT_AVOIDED, scan_under, with_index, with_method};
use crate::Context;
use crate::join_order::SearchedBlock;
use crate::pipeline::Tables;
use crate::properties::equalities::equated_across;
use crate::properties::order::RequiredOrder;

/// A scan or a join, as a search chose it.
#[derive(Clone, Copy)]
struct Chosen<'a> {
    searched: &'a SearchedBlock,
    tree: &'a JoinTree,
}

impl<'a> Chosen<'a> {
    /// The index that a scan reads, or that a join looks rows up in.
    fn index(self) -> Option<&'a Index> {
        let table = self
            .tree
            .inputs
            .as_deref()
            .map_or(self.tree, |(_, inner)| inner);
        Some(&self.searched.layout.indexes[table.set.lowest()][self.tree.path?.index?])
    }

    /// Whether a join needs its outer (0) or inner (1) input sorted by `column`.
    fn requires(self, side: usize, column: ColumnId) -> bool {
        let order = self.tree.path.and_then(|path| path.required[side]);
        order.is_some_and(|order| {
            self.searched.layout.orders[order as usize]
                .columns
                .contains(&column)
        })
    }
}

pub fn install(plan: &Plan, cx: &mut Context) -> Plan {
    let searches: Vec<Rc<SearchedBlock>> = cx.findings.searches().built().cloned().collect();
    let mut choices = FxHashMap::default();
    for searched in &searches {
        for tree in searched.solution.tree.nodes() {
            let scan = scan_under(&searched.block.relations[tree.set.lowest()].plan);
            if let Some(node) = searched.join_of(tree.set).or(scan.map(|(leaf, _)| leaf.id)) {
                choices.insert(node, Chosen { searched, tree });
            }
        }
    }
    visit(plan, &choices, cx)
}

fn visit(plan: &Plan, choices: &FxHashMap<NodeId, Chosen>, cx: &mut Context) -> Plan {
    let plan = plan.map_inputs(&mut |input| visit(input, choices, cx));
    match (&plan.op, choices.get(&plan.id)) {
        (Op::Scan(scan), Some(chosen)) => {
            let Some(index) = chosen.index() else {
                return plan;
            };
            let indexed = with_index(&plan, scan, index);
            let sentence = "{} is read through its index {}.";
            cx.applied(
                &ACCESS_PATH,
                &plan,
                indexed,
                sentence,
                &[&plan, &index.name],
            )
        }
        (Op::Join(join), Some(chosen)) => install_join(&plan, join, *chosen, cx),
        (Op::Sort(keys), _) if RequiredOrder::of_keys(keys).is_met_by(plan.input()) => {
            let sentence = "The rows already arrive in that order, so {} is not needed.";
            cx.applied(
                &SORT_AVOIDED,
                &plan,
                plan.input().clone(),
                sentence,
                &[&plan],
            )
        }
        _ => plan,
    }
}

fn install_join(plan: &Plan, join: &Join, chosen: Chosen, cx: &mut Context) -> Plan {
    let (joined, how) = match chosen.tree.path.and_then(|path| path.method) {
        None | Some(JoinMethod::Hash) => return plan.clone(),
        Some(JoinMethod::Merge) => (
            merge(plan, join, chosen, cx),
            "by merging its sorted inputs",
        ),
        Some(JoinMethod::Index) => (
            look_up(plan, join),
            "by looking each outer row up in the index",
        ),
        Some(nested_loop) => (
            Some(with_method(plan, join.clone(), nested_loop)),
            "as a nested loop",
        ),
    };
    let Some(joined) = joined else {
        let sentence = "A later pass changed the inputs of {}, so it hashes.";
        cx.declined(&JOIN_METHOD, plan, sentence, &[plan]);
        return plan.clone();
    };
    let sentence = "The join of {} runs {}, as the search chose.";
    cx.applied(&JOIN_METHOD, plan, joined, sentence, &[&Tables(plan), &how])
}

/// The inner scan has been given its index already.
fn look_up(plan: &Plan, join: &Join) -> Option<Plan> {
    let (_, scan) = scan_under(&plan.inputs[1])?;
    let first = scan.columns_at(&scan.index.as_ref()?.columns).next()?;
    let mut keys = join
        .conditions
        .iter()
        .filter_map(|condition| equated_across(plan, &condition.expr));
    let keeps_inner = matches!(join.kind, JoinKind::Right | JoinKind::Full);
    if join.build != Side::Right || keeps_inner || !keys.any(|[_, right]| right == first) {
        return None;
    }
    Some(with_method(plan, join.clone(), JoinMethod::Index))
}

fn merge(plan: &Plan, join: &Join, chosen: Chosen, cx: &mut Context) -> Option<Plan> {
    let (outer, inner) = (join.build.other().index(), join.build.index());
    let (position, key) =
        join.conditions
            .iter()
            .enumerate()
            .find_map(|(position, condition)| {
                let key = equated_across(plan, &condition.expr)?;
                let is_chosen = chosen.requires(0, key[outer]) && chosen.requires(1, key[inner]);
                if is_chosen {
                    Some((position, key))
                } else {
                    None
                }
            })?;
    // A merge join merges on its first condition.
    let mut join = join.clone();
    join.conditions[..=position].rotate_right(1);
    let mut inputs = plan.inputs.to_vec();
    for (input, column) in inputs.iter_mut().zip(key) {
        if !RequiredOrder::Ascending(column).is_met_by(input) {
            let key = SortKey {
                expr: cx.ids.reference(column),
                descending: false,
                nulls_first: false,
            };
            *input = Plan::new(
                cx.ids.node(),
                join.conditions[0].span,
                Op::Sort(vec![key]),
                [input.clone()],
            );
        }
    }
    Some(with_method(plan, join, JoinMethod::Merge).with_inputs(inputs))
}
