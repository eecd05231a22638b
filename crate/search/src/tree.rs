//! Join trees: what a search returns, and what a user may propose.

use plan::JoinMethod;
use plan::physical::{Node, Operator};

use crate::{Bill, Cardinalities, Coster, Hypergraph, Input, Join, Path, RelSet};

#[derive(Clone, Debug, PartialEq)]
pub struct JoinTree {
    pub set: RelSet,
    pub rows: f64,
    /// The cost of the whole subtree.
    pub cost: f64,
    /// The left (probe) and right (build) inputs, unless this is a single relation.
    pub inputs: Option<Box<(JoinTree, JoinTree)>>,
    /// How it is read or joined, if the cost model chooses that.
    pub path: Option<Path>,
    /// The operators over that, such as a sort, the lowest first.
    pub above: Vec<Path>,
}

impl JoinTree {
    pub(crate) fn relation(set: RelSet, rows: f64, cost: f64) -> JoinTree {
        JoinTree {
            set,
            rows,
            cost,
            inputs: None,
            path: None,
            above: Vec::new(),
        }
    }

    /// Joins two trees under a cost model that leaves methods open.
    pub(crate) fn join(
        graph: &Hypergraph,
        coster: &dyn Coster,
        rows: f64,
        left: JoinTree,
        right: JoinTree,
    ) -> JoinTree {
        let cost = Bill::sum(|bill| JoinTree::price(graph, coster, rows, [&left, &right], bill));
        let tree = JoinTree::relation(left.set | right.set, rows, cost.total);
        JoinTree {
            inputs: Some(Box::new((left, right))),
            ..tree
        }
    }

    /// Writes the cost of such a join, which depends only on its inputs' rows and costs.
    pub(crate) fn price(
        graph: &Hypergraph,
        coster: &dyn Coster,
        rows: f64,
        [left, right]: [&JoinTree; 2],
        bill: &mut Bill,
    ) {
        let (outer, inner) = (
            Path::costing(left.set, left.cost),
            Path::costing(right.set, right.cost),
        );
        let join = Join::new(
            graph,
            Input::of(&outer, left.rows),
            Input::of(&inner, right.rows),
            rows,
        );
        coster.price_join(&join, &Path::join(&outer, &inner), [&outer, &inner], bill);
    }

    /// The same scans and joins by the same methods, priced under other estimates or weights.
    pub(crate) fn with_paths_repriced(
        &self,
        graph: &Hypergraph,
        cardinalities: &mut dyn Cardinalities,
        coster: &dyn Coster,
    ) -> JoinTree {
        let mut path = self.path.unwrap_or_default();
        let mut tree = JoinTree::relation(self.set, cardinalities.rows(self.set), 0.0);
        if let Some((outer, inner)) = self.inputs.as_deref() {
            let outer = outer.with_paths_repriced(graph, cardinalities, coster);
            let mut inner = inner.with_paths_repriced(graph, cardinalities, coster);
            let paths = [outer.top(), inner.top()];
            let (left, right) = (
                outer.input(&paths[0], coster),
                inner.input(&paths[1], coster),
            );
            let join = Join::new(graph, left, right, tree.rows);
            path = Bill::priced(path, |path, bill| {
                coster.price_join(&join, path, paths.each_ref(), bill)
            });
            if path.method() == Some(JoinMethod::Index) && path.index.is_some() {
                inner.cost = 0.0;
            }
            tree.inputs = Some(Box::new((outer, inner)));
        } else {
            path = Bill::priced(path, |path, bill| {
                coster.price_scan(&tree.input(path, coster), path, bill)
            });
        }
        tree.path = Some(path);
        for &above in &self.above {
            let input = path;
            path = Bill::priced(above, |path, bill| {
                coster.price_above(&tree.input(path, coster), path, &input, bill)
            });
            tree.above.push(path);
        }
        tree.cost = path.cost.total;
        if self.set == graph.all() {
            let result = tree.input(&path, coster);
            tree.cost += Bill::sum(|bill| coster.price_result(&result, &path, bill)).total;
        }
        tree
    }

    /// The path that gives its rows.
    pub fn top(&self) -> Path {
        let top = self.above.last().or(self.path.as_ref());
        top.copied().unwrap_or_default()
    }

    /// Its scan or join as EXPLAIN would show it, without the operators over that.
    pub fn described(&self, graph: &Hypergraph, coster: &dyn Coster) -> Option<Node> {
        let mut bare = self.clone();
        bare.above.clear();
        coster.describe(graph, &bare)
    }

    /// Its scan or join, and the operators over that.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.path.iter().chain(&self.above)
    }

    fn input<'a>(&self, path: &'a Path, coster: &dyn Coster) -> Input<'a> {
        Input {
            width: coster.width(self.set),
            ..Input::of(path, self.rows)
        }
    }

    /// Whether the two are one plan. Which input is the outer one counts only if `by_sides`.
    pub fn is_same_plan(&self, other: &JoinTree, by_sides: bool) -> bool {
        let same = |a: &JoinTree, b: &JoinTree| a.is_same_plan(b, by_sides);
        let is_alike = match (&self.path, &other.path) {
            (Some(a), Some(b)) => a.is_like(b) && self.shown_above().eq(other.shown_above()),
            (a, b) => a.is_none() && b.is_none(),
        };
        if self.set != other.set || !is_alike || self.sorts() != other.sorts() {
            return false;
        }
        match (self.inputs.as_deref(), other.inputs.as_deref()) {
            (Some((a, b)), Some((c, d))) if a.set == c.set => same(a, c) && same(b, d),
            (Some((a, b)), Some((c, d))) => !by_sides && same(a, d) && same(b, c),
            _ => true,
        }
    }

    /// What EXPLAIN shows over its scan or join. The search can reach the same operators by several paths.
    fn shown_above(&self) -> impl Iterator<Item = (Operator, u8)> {
        let steps = self.above.iter().filter(|it| !it.operator.is_routine());
        steps.map(|it| (it.operator, it.workers))
    }

    /// Whether this join sorts its left input, and its right.
    pub fn sorts(&self) -> [bool; 2] {
        let (Some(path), Some((left, right))) = (self.path, self.inputs.as_deref()) else {
            return [false; 2];
        };
        [
            path.sorts(0, &left.path.unwrap_or_default()),
            path.sorts(1, &right.path.unwrap_or_default()),
        ]
    }

    /// Every node, inputs first.
    pub fn nodes(&self) -> Vec<&JoinTree> {
        let mut nodes = Vec::with_capacity(2 * self.set.len());
        self.collect(&mut nodes);
        nodes
    }

    fn collect<'a>(&'a self, nodes: &mut Vec<&'a JoinTree>) {
        if let Some((left, right)) = self.inputs.as_deref() {
            left.collect(nodes);
            right.collect(nodes);
        }
        nodes.push(self);
    }

    /// The left and right input of every join, inputs first.
    pub fn joins(&self) -> Vec<(RelSet, RelSet)> {
        let inputs = self
            .nodes()
            .into_iter()
            .filter_map(|node| node.inputs.as_deref());
        inputs.map(|(left, right)| (left.set, right.set)).collect()
    }

    /// The joined sets in ascending order: equal for trees that differ only in which sides build.
    pub fn shape(&self) -> Vec<RelSet> {
        let mut sets: Vec<RelSet> = self
            .joins()
            .into_iter()
            .map(|(left, right)| left | right)
            .collect();
        sets.sort_unstable();
        sets
    }
}
