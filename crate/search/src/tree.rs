//! Join trees: what a search returns, and what a user may propose.

use crate::cost::capped_rows;
use crate::ordered::Method;
use crate::{Cardinalities, CostModel, Hypergraph, Input, Joint, RelSet};

#[derive(Clone, Debug, PartialEq)]
pub struct JoinTree {
    pub set: RelSet,
    pub rows: f64,
    /// The cost of the whole subtree.
    pub cost: f64,
    /// The left (probe) and right (build) inputs, unless this is a single relation.
    pub inputs: Option<Box<(JoinTree, JoinTree)>>,
    /// Only costs in pages choose one.
    pub method: Option<Method>,
}

impl JoinTree {
    /// Costs the tree in which each set of several relations has the left input `split(set)`.
    pub fn build(
        graph: &Hypergraph,
        model: &CostModel,
        set: RelSet,
        split: &dyn Fn(RelSet) -> RelSet,
        cardinalities: &mut dyn Cardinalities,
    ) -> JoinTree {
        let rows = capped_rows(cardinalities, set);
        if set.is_single() {
            return JoinTree {
                set,
                rows,
                cost: 0.0,
                inputs: None,
                method: None,
            };
        }
        let left = JoinTree::build(graph, model, split(set), split, cardinalities);
        let right = JoinTree::build(graph, model, set - left.set, split, cardinalities);
        let joint = graph.joint(left.set, right.set).unwrap_or(Joint::INNER);
        let (probe, build) = (left.input(), right.input());
        let cost = model
            .charges(rows, set == graph.all(), joint, probe, build)
            .total(probe, build);
        JoinTree {
            set,
            rows,
            cost,
            inputs: Some(Box::new((left, right))),
            method: None,
        }
    }

    pub fn input(&self) -> Input {
        Input {
            rows: self.rows,
            cost: self.cost,
        }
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
