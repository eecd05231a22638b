//! The receiver that costs each pair and keeps the best plan for each set.

use rustc_hash::FxHashMap;

use crate::cost::capped_rows;
use crate::log::Hooks;
use crate::memo::{Entry, Memo};
use crate::ordered::OrderedMemo;
use crate::receiver::Meter;
use crate::{
    Cardinalities, CostModel, Flow, Hypergraph, Input, JoinTree, Joint, Note, Options, Receiver,
    RelSet, Ties, Verdict,
};

/// Which inputs of a pair the cost model may exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    Free,
    /// Only two single relations: a join stays on the left.
    LeftDeep,
    Fixed,
}

impl Sides {
    #[inline]
    pub fn may_swap(self, left: RelSet) -> bool {
        self == Sides::Free || (self == Sides::LeftDeep && left.is_single())
    }
}

/// The costing receiver as heuristics see it: they choose their next pair by what the last ones cost.
pub trait Planner: Receiver {
    fn rows(&mut self, set: RelSet) -> f64;

    /// The cost of the best plan so far for a set that has one.
    fn cost(&self, set: RelSet) -> f64;

    fn note(&mut self, note: Note);

    /// Costs the join of two disjoint sets, if both have plans and may be joined.
    fn try_join(&mut self, graph: &Hypergraph, left: RelSet, right: RelSet) -> bool {
        self.offer(
            self.contains(left) && self.contains(right) && graph.joinable(left, right),
            left,
            right,
        )
    }

    /// Costs a left-deep plan with one more relation, if it may go on with it.
    fn try_extend(&mut self, graph: &Hypergraph, plan: RelSet, relation: RelSet) -> bool {
        self.offer(graph.extends(plan, relation), plan, relation)
    }

    fn offer(&mut self, is_pair: bool, left: RelSet, right: RelSet) -> bool {
        // Heuristics take polynomial time, and run with no budget that could stop them.
        let _ = if is_pair {
            self.pair(left, right)
        } else {
            self.discard()
        };
        is_pair
    }
}

pub struct Costing<'a, M, H> {
    graph: &'a Hypergraph,
    cardinalities: &'a mut dyn Cardinalities,
    /// Estimates that were asked for before their sets had plans.
    asked: FxHashMap<RelSet, f64>,
    model: CostModel,
    ties: Ties,
    /// Plain Cout on inner joins, where a pair costs two additions.
    is_plain: bool,
    memo: M,
    /// With costs in pages, `memo` follows only each set's cheapest plan, and this has the rest.
    ordered: Option<OrderedMemo>,
    hooks: &'a mut H,
    pub meter: Meter,
    pub sides: Sides,
}

impl<'a, M: Memo, H: Hooks> Costing<'a, M, H> {
    pub fn new(
        graph: &'a Hypergraph,
        cardinalities: &'a mut dyn Cardinalities,
        options: &Options,
        mut memo: M,
        hooks: &'a mut H,
    ) -> Self {
        let mut ordered = options
            .pages
            .clone()
            .map(|model| OrderedMemo::new(model, H::RECORDS));
        for set in graph.all().iter().map(RelSet::single) {
            let rows = capped_rows(cardinalities, set);
            let cost = ordered
                .as_mut()
                .map_or(0.0, |ordered| ordered.add_relation(set.lowest(), rows));
            *memo.slot(set) = Entry {
                cost,
                rows,
                left: set,
            };
            hooks.leaf(set, rows, cost);
        }
        let model = options.cost;
        Costing {
            graph,
            cardinalities,
            asked: FxHashMap::default(),
            model,
            ties: options.ties,
            is_plain: ordered.is_none()
                && graph.is_inner()
                && CostModel {
                    left_join_input: false,
                    ..model
                } == CostModel::COUT,
            memo,
            ordered,
            hooks,
            meter: options.meter(),
            sides: Sides::Free,
        }
    }

    /// The best complete plan, read from the top down. It is costed afresh, since a heuristic may have
    /// improved an input after using it.
    pub fn finish(self) -> JoinTree {
        let all = self.graph.all();
        let tree = match &self.ordered {
            Some(ordered) => {
                let (winner, cost) = ordered.winner(all);
                JoinTree {
                    cost,
                    ..ordered.tree(winner)
                }
            }
            None => {
                let split = |set| self.memo.get(set).left;
                JoinTree::build(self.graph, &self.model, all, &split, &mut |set| {
                    self.memo.get(set).rows
                })
            }
        };
        self.hooks.finish(self.ordered);
        tree
    }

    #[inline(never)]
    fn estimate(&mut self, set: RelSet) -> f64 {
        let known = if self.asked.is_empty() {
            None
        } else {
            self.asked.get(&set).copied()
        };
        known.unwrap_or_else(|| capped_rows(self.cardinalities, set))
    }

    /// The cost of the pair, and whether its inputs are better exchanged.
    #[inline(always)]
    fn price(&mut self, left: RelSet, right: RelSet, rows: f64) -> (f64, bool) {
        match self.is_plain {
            true => (
                rows + self.memo.get(left).cost + self.memo.get(right).cost,
                false,
            ),
            false => self.price_in_full(left, right, rows),
        }
    }

    #[inline(never)]
    fn price_in_full(&mut self, left: RelSet, right: RelSet, rows: f64) -> (f64, bool) {
        if let Some(ordered) = &mut self.ordered {
            return ordered.add_pair(self.graph, [left, right], rows, self.sides.may_swap(left));
        }
        let [a, b] = [left, right]
            .map(|set| self.memo.get(set))
            .map(|Entry { rows, cost, .. }| Input { rows, cost });
        if !self.graph.lookups.is_empty() {
            return self.price_both_ways(left, right, rows);
        }
        let joint = match self.graph.is_inner() {
            true => Joint::INNER,
            false => self.graph.joint(left, right).unwrap_or(Joint::INNER),
        };
        let swapped = self.model.prefers_swap(a, b) && self.sides.may_swap(left);
        let (probe, build) = if swapped { (b, a) } else { (a, b) };
        let joint = Joint {
            reversed: joint.reversed != swapped,
            ..joint
        };
        let charges =
            self.model
                .charges(rows, left | right == self.graph.all(), joint, probe, build);
        (charges.total(probe, build), swapped)
    }

    /// With indexes, the inputs' sizes alone do not say which way round is cheaper.
    #[inline(never)]
    fn price_both_ways(&self, left: RelSet, right: RelSet, rows: f64) -> (f64, bool) {
        let cost = |first: RelSet, second: RelSet| {
            let [probe, build] = [first, second]
                .map(|set| self.memo.get(set))
                .map(|entry| Input {
                    rows: entry.rows,
                    cost: entry.cost,
                });
            let joint = self.graph.joint(first, second).unwrap_or(Joint::INNER);
            self.model
                .charges(rows, left | right == self.graph.all(), joint, probe, build)
                .total(probe, build)
        };
        let (kept, swapped) = (cost(left, right), cost(right, left));
        if swapped < kept && self.sides.may_swap(left) {
            (swapped, true)
        } else {
            (kept, false)
        }
    }

    /// Costs a pair, and keeps it if it is the best plan for its set so far.
    #[inline(never)]
    fn judge(&mut self, left: RelSet, right: RelSet) {
        let set = left | right;
        let held = self.memo.get(set);
        let rows = if held.has_plan() {
            held.rows
        } else {
            self.estimate(set)
        };
        let (cost, swapped) = self.price(left, right, rows);
        let verdict = if !held.has_plan() {
            Verdict::Inserted
        } else if cost > held.cost {
            Verdict::Rejected
        } else if cost < held.cost {
            Verdict::Improved
        } else if self.wins_tie(left, right, held.left) {
            Verdict::WonTie
        } else {
            Verdict::LostTie
        };
        if verdict.is_kept() {
            *self.memo.slot(set) = Entry {
                cost,
                rows,
                left: if swapped { right } else { left },
            };
        }
        self.hooks.pair(left, right, rows, cost, swapped, verdict);
    }

    /// Whether a plan replaces one of the same cost whose left input is `held`.
    #[inline]
    fn wins_tie(&self, left: RelSet, right: RelSet, held: RelSet) -> bool {
        match self.ties {
            Ties::First => false,
            Ties::Written => {
                self.graph.is_written_split(left, right) && held != left && held != right
            }
            Ties::LargerRight => {
                self.memo.get(right).rows > self.memo.get((left | right) - held).rows
            }
        }
    }
}

impl<M: Memo, H: Hooks> Receiver for Costing<'_, M, H> {
    #[inline]
    fn contains(&self, set: RelSet) -> bool {
        self.memo.get(set).has_plan()
    }

    fn pair(&mut self, left: RelSet, right: RelSet) -> Flow {
        self.meter.pair()?;
        self.judge(left, right);
        Flow::Continue(())
    }

    /// Most pairs lose. Under Cout, this loop finds that out with two loads and two additions.
    #[inline]
    fn pairs(&mut self, left: RelSet, rights: &[RelSet]) -> Flow {
        if !self.is_plain || !self.meter.take(rights.len()) {
            return rights.iter().try_for_each(|&right| self.pair(left, right));
        }
        let left_cost = self.memo.get(left).cost;
        for &right in rights {
            let held = self.memo.get(left | right);
            let cost = held.rows + left_cost + self.memo.get(right).cost;
            if cost > held.cost {
                self.hooks
                    .pair(left, right, held.rows, cost, false, Verdict::Rejected);
            } else {
                self.judge(left, right);
            }
        }
        Flow::Continue(())
    }

    #[inline]
    fn discard(&mut self) -> Flow {
        self.meter.discard()
    }
}

impl<M: Memo, H: Hooks> Planner for Costing<'_, M, H> {
    fn rows(&mut self, set: RelSet) -> f64 {
        let entry = self.memo.get(set);
        if entry.has_plan() {
            return entry.rows;
        }
        *self
            .asked
            .entry(set)
            .or_insert_with(|| capped_rows(self.cardinalities, set))
    }

    fn cost(&self, set: RelSet) -> f64 {
        self.memo.get(set).cost
    }

    fn note(&mut self, note: Note) {
        self.hooks.note(note);
    }
}
