//! From a tree of paths to the operators that EXPLAIN shows. A path can stand for more than one of them, or none.

use plan::physical::{Node, Operator};
use plan::{Expr, SortKey};
use search::{Bill, Coster, Hypergraph, Input, Join, JoinTree, Order, Path, RelSet};

use super::{Planner, join, upper};

pub fn add_conditions(
    node: &mut Node,
    label: &'static str,
    conditions: impl IntoIterator<Item = Expr>,
) {
    let conditions: Vec<Expr> = conditions.into_iter().collect();
    if !conditions.is_empty() {
        node.conditions.push((label, conditions));
    }
}

pub fn add_keys(node: &mut Node, label: &'static str, keys: impl IntoIterator<Item = Expr>) {
    let keys: Vec<SortKey> = keys.into_iter().map(SortKey::ascending).collect();
    if !keys.is_empty() {
        node.keys.push((label, keys));
    }
}

/// A scan that only picks among a subquery's columns is left out, if the operator above can take them all.
pub fn drop_idle_scans(node: &mut Node) {
    let is_in_batches = node.children.get(1).is_some_and(|hash| hash.batches > 1.0);
    let takes_all = matches!(
        node.operator,
        Operator::Join(_) | Operator::Aggregate(..) | Operator::Group
    ) && !is_in_batches;
    for child in &mut node.children {
        if takes_all
            && child.operator == Operator::SubqueryScan
            && child.conditions.is_empty()
            && child.children.len() == 1
        {
            *child = child.children.remove(0);
        }
        drop_idle_scans(child);
    }
}

impl Planner {
    pub(super) fn describe_tree(&self, graph: &Hypergraph, tree: &JoinTree) -> Node {
        let mut path = tree.path.unwrap_or_default();
        let set = Input::without_paths(tree.set, tree.rows, self.width(tree.set));
        let mut node = match tree.inputs.as_deref() {
            Some((outer, inner)) => {
                let paths = [outer.top(), inner.top()];
                let inputs = [
                    Input::of(&paths[0], outer.rows),
                    Input::of(&paths[1], inner.rows),
                ];
                let join = Join::new(graph, inputs[0], inputs[1], tree.rows);
                let mut node = self.node(&path, |bill| {
                    self.price_join(&join, &path, paths.each_ref(), bill)
                });
                node.children = vec![
                    self.describe_tree(graph, outer),
                    self.describe_tree(graph, inner),
                ];
                join::describe(self, &join, &path, paths.each_ref(), node)
            }
            None => {
                let node = self.node(&path, |bill| self.price_scan(&set, &path, bill));
                match path.stage {
                    0 => self.relations[tree.set.lowest()].describe(self, &path, node),
                    _ => self.describe_extremes(node),
                }
            }
        };
        for above in &tree.above {
            node = self.describe_above(&set, above, &path, node);
            path = *above;
        }
        node
    }

    /// A path's operator and price, without its inputs.
    pub(super) fn node(&self, path: &Path, price: impl FnOnce(&mut Bill)) -> Node {
        Node {
            operator: path.operator,
            is_parallel: path.is_parallel,
            cost: path.cost,
            rows: path.rows,
            width: path.width,
            processes: self.prices.processes(path.workers),
            terms: Bill::itemize(price),
            relations: if path.stage == 0 { path.set.0 } else { 0 },
            position: path.set.lowest() as u32,
            is_parameterized: !path.parameters.is_empty(),
            ..Node::default()
        }
    }

    pub(super) fn describe_above(
        &self,
        set: &Input,
        path: &Path,
        input: &Path,
        below: Node,
    ) -> Node {
        let mut node = self.node(path, |bill| self.price_above(set, path, input, bill));
        node.children.push(below);
        match path.operator {
            Operator::Sort | Operator::IncrementalSort => {
                let keys = self.sort_keys(path.order, path.set);
                let presorted = keys[..input.order.shared(path.order)].iter();
                let presorted: Vec<Expr> = presorted.map(|key| key.expr.clone()).collect();
                node.keys.push(("Sort Key", keys));
                if path.operator == Operator::IncrementalSort {
                    add_keys(&mut node, "Presorted Key", presorted);
                }
            }
            Operator::Gather | Operator::GatherMerge => node.workers = input.workers,
            Operator::Materialize => {}
            Operator::Memoize => {
                let keys = self.cache_keys(input).unwrap_or_default();
                add_keys(
                    &mut node,
                    "Cache Key",
                    keys.iter().map(|side| side.expr.clone()),
                );
            }
            _ if path.stage == 0 => return self.describe_deduplication(path, input, node),
            _ => return upper::describe(self, path, node),
        }
        node
    }

    /// Each key by the member of its class that the query's own ORDER BY or select list has, or else by the
    /// first that the set has.
    pub(super) fn sort_keys(&self, order: Order, set: RelSet) -> Vec<SortKey> {
        let key = |key: search::OrderKey| {
            let members = || self.orders.members(key.class);
            let own = || members().filter(|(_, relations)| relations.is_subset(set));
            let member = own().find(|(expr, _)| self.upper.outputs.contains(expr));
            let (expr, _) = member
                .or_else(|| own().next())
                .or_else(|| members().next())?;
            Some(SortKey {
                expr: expr.clone(),
                descending: key.descending,
                nulls_first: key.nulls_first,
            })
        };
        order.keys().filter_map(key).collect()
    }
}
