//! Gives scans and joins the indexes and methods that the search chose.
//!
//! This comes after every rewrite, and works out for itself in what order each input arrives. So a pass
//! that has disturbed an order can cost the plan a sort, but never a row.

use plan::physical::Node;
use plan::{ColumnId, Index, Join, JoinKind, JoinMethod, NodeId, Op, Plan, Side, SortKey};
use rustc_hash::FxHashMap;
use search::{JoinTree, SortClass};

use super::{ACCESS_PATH, JOIN_METHOD, SORT_AVOIDED, scan_under, with_index, with_method};
use crate::Context;
use crate::join_order::SearchedBlock;
use crate::pipeline::Tables;
use crate::properties::equalities::equated_across;
use crate::properties::order::RequiredOrder;

/// What a search chose for a scan or a join.
#[derive(Default)]
struct Chosen {
    index: Option<Index>,
    method: Option<JoinMethod>,
    /// For each input of a merge join, the equal columns by which it is sorted.
    orders: [Vec<ColumnId>; 2],
}

type Choices = FxHashMap<NodeId, Chosen>;

pub fn install(plan: &Plan, cx: &mut Context) -> Plan {
    let mut choices = Choices::default();
    match cx.findings.whole_plan() {
        Some(whole) => whole
            .root
            .walk(&mut |node| choices.extend(choice_of_node(node, plan))),
        None => {
            for searched in cx.findings.searches().built() {
                let trees = searched.solution.tree.nodes().into_iter();
                choices.extend(trees.filter_map(|tree| choice_of_tree(searched, tree)));
            }
        }
    }
    visit(plan, &choices, cx)
}

fn choice_of_tree(searched: &SearchedBlock, tree: &JoinTree) -> Option<(NodeId, Chosen)> {
    let (layout, path) = (&searched.layout, tree.path?);
    if tree.inputs.is_none() {
        let (leaf, _) = scan_under(&searched.block.relations[tree.set.lowest()].plan)?;
        let index = Some(layout.indexes[tree.set.lowest()][usize::from(path.index?)].clone());
        return Some((
            leaf.id,
            Chosen {
                index,
                ..Chosen::default()
            },
        ));
    }
    let columns =
        |class: Option<SortClass>| Some(layout.orders[usize::from(class?)].columns.clone());
    let chosen = Chosen {
        index: None,
        method: path.method(),
        orders: path
            .required
            .map(|class| columns(class).unwrap_or_default()),
    };
    Some((searched.join_of(tree.set)?, chosen))
}

/// The executor has one kind of index scan, on whole columns. It stands in for the others where it can.
fn choice_of_node(node: &Node, plan: &Plan) -> Option<(NodeId, Chosen)> {
    let Some(mut method) = node.operator.method() else {
        let name = node
            .index
            .as_ref()
            .or_else(|| node.inputs().next()?.index.as_ref())?;
        let (leaf, scan) = scan_under(plan.find(&mut |it| Some(it.id) == node.counterpart)?)?;
        let declared = scan
            .table
            .all_indexes()
            .into_iter()
            .find(|it| it.name == *name)?;
        let index = scan.table.plain_forms(&declared).into_iter().next();
        return node.table.as_ref().map(|_| {
            (
                leaf.id,
                Chosen {
                    index,
                    ..Chosen::default()
                },
            )
        });
    };
    if node.inputs().last()?.is_parameterized && method == JoinMethod::RowLoop {
        method = JoinMethod::Index;
    }
    let keys = node
        .conditions
        .iter()
        .find(|(label, _)| *label == "Merge Cond");
    let first = keys.and_then(|(_, keys)| keys.first());
    let columns = |side: usize| {
        first
            .and_then(|key| key.args.get(side)?.as_column())
            .into_iter()
            .collect()
    };
    let chosen = Chosen {
        index: None,
        method: Some(method),
        orders: [columns(0), columns(1)],
    };
    Some((node.counterpart?, chosen))
}

fn visit(plan: &Plan, choices: &Choices, cx: &mut Context) -> Plan {
    let plan = plan.map_inputs(&mut |input| visit(input, choices, cx));
    match (&plan.op, choices.get(&plan.id)) {
        (Op::Scan(scan), Some(chosen)) => {
            let Some(index) = &chosen.index else {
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
        (Op::Join(join), Some(chosen)) => install_join(&plan, join, chosen, cx),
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

fn install_join(plan: &Plan, join: &Join, chosen: &Chosen, cx: &mut Context) -> Plan {
    let (joined, how) = match chosen.method {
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
        let sentence =
            "The executor cannot join the inputs of {} that way as they now stand, so it hashes.";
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

fn merge(plan: &Plan, join: &Join, chosen: &Chosen, cx: &mut Context) -> Option<Plan> {
    let (outer, inner) = (join.build.other().index(), join.build.index());
    let (position, key) =
        join.conditions
            .iter()
            .enumerate()
            .find_map(|(position, condition)| {
                let key = equated_across(plan, &condition.expr)?;
                let is_chosen = chosen.orders[0].contains(&key[outer])
                    && chosen.orders[1].contains(&key[inner]);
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
