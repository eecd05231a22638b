//! The join searches of a run, and which of them found the order that runs.
//!
//! Join ordering searches each block of the query. Eager aggregation then tries early groupings, with a
//! search below and above each. It throws most away, and one that it keeps replaces the block's joins.

use std::rc::Rc;

use plan::{NodeId, Plan};
use search::JoinTree;

use super::proposal::{quote_alias, text_with_leaves};
use super::{Purpose, SearchedBlock};
use crate::decisions::EarlyGrouping;

/// Searches are numbered in the order in which they were made: the query's own first, inner blocks first.
#[derive(Clone, Default)]
pub struct Searches {
    all: Vec<Rc<SearchedBlock>>,
    standings: Vec<Standing>,
    /// Each join that an early grouping replaced, with the new join of the same tables.
    successors: Vec<(NodeId, NodeId)>,
    /// The pairs that an unrecorded run found in each search, so that its log is allocated just once.
    expected_pairs: Vec<u64>,
    verdicts: Vec<Verdict>,
}

/// What eager aggregation made of one of the query's blocks.
#[derive(Clone)]
pub(crate) struct Verdict {
    block: usize,
    pub grouping: Option<EarlyGrouping>,
    /// Of the joins and the groupings together.
    pub cost: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// Its joins are in the plan.
    Runs,
    /// Its joins were replaced, but by joins in the same order.
    Confirmed,
    /// Its joins are in the plan, and repeat the order of the search with this number.
    Confirms(usize),
    Discarded,
}

impl Searches {
    /// For a run that will repeat the searches of `earlier`.
    pub fn repeating(earlier: &Searches) -> Searches {
        let pairs = earlier.all.iter().map(|searched| searched.solution.pairs);
        Searches {
            expected_pairs: pairs.collect(),
            ..Searches::default()
        }
    }

    pub fn all(&self) -> &[Rc<SearchedBlock>] {
        &self.all
    }

    /// One for each join block of the query as it was written.
    pub fn of_query(&self) -> &[Rc<SearchedBlock>] {
        let count = self.all.partition_point(|searched| searched.is_of_query());
        &self.all[..count]
    }

    /// Whether a search is the first to have found an order that runs.
    pub fn stands(&self, number: usize) -> bool {
        matches!(self.standings[number], Standing::Runs | Standing::Confirmed)
    }

    /// The number of the search that stands and joins the most relations. Of equals, the first.
    pub fn largest(&self) -> Option<usize> {
        let standing = (0..self.all.len()).filter(|&number| self.stands(number));
        standing.rev().max_by_key(|&number| self.all[number].rank())
    }

    /// The same among the query's own blocks. Unlike a block round an early grouping, it has the same relations
    /// whatever the estimates are.
    pub fn largest_of_query(&self) -> Option<usize> {
        let numbers = (0..self.of_query().len()).rev();
        numbers.max_by_key(|&number| self.all[number].rank())
    }

    /// What a block of the query costs with its groupings, if one of those was moved into it.
    pub fn cost_if_grouped_early(&self, block: usize) -> Option<f64> {
        let verdict = self.verdict_on(block)?;
        verdict.grouping.as_ref().map(|_| verdict.cost)
    }

    /// The searches whose joins are in the plan.
    pub(crate) fn built(&self) -> impl Iterator<Item = &Rc<SearchedBlock>> {
        let numbers = (0..self.all.len()).filter(|&number| self.is_built(number));
        numbers.map(|number| &self.all[number])
    }

    /// Whether a search has chosen which side of a join builds, or the user has.
    pub(crate) fn has_fixed_sides(&self, join: NodeId) -> bool {
        self.built()
            .any(|searched| searched.fixes_sides() && searched.made(join))
    }

    /// The number of the query's own search that made a join.
    pub(crate) fn maker_of(&self, join: NodeId) -> Option<usize> {
        self.of_query()
            .iter()
            .position(|searched| searched.made(join))
    }

    pub(crate) fn note_verdict(
        &mut self,
        joins: &Plan,
        grouping: Option<EarlyGrouping>,
        cost: f64,
    ) {
        if let Some(block) = self.maker_of(joins.id) {
            self.verdicts.push(Verdict {
                block,
                grouping,
                cost,
            });
        }
    }

    pub(crate) fn verdict_on(&self, block: usize) -> Option<&Verdict> {
        self.verdicts.iter().find(|verdict| verdict.block == block)
    }

    fn is_built(&self, number: usize) -> bool {
        matches!(
            self.standings[number],
            Standing::Runs | Standing::Confirms(_)
        )
    }

    pub(super) fn expected_pairs(&self) -> u64 {
        self.expected_pairs
            .get(self.all.len())
            .copied()
            .unwrap_or(0)
    }

    pub(super) fn add(&mut self, searched: Rc<SearchedBlock>) {
        self.standings.push(match searched.purpose {
            Purpose::Query => Standing::Runs,
            _ => Standing::Discarded,
        });
        self.all.push(searched);
    }

    /// Notes that the joins `before` have given way to `after`, which has an early grouping. `above` is the
    /// search of the joins above that.
    pub(crate) fn adopt(&mut self, above: &Rc<SearchedBlock>, before: &Plan, after: &Plan) {
        let (old, new) = (joins_by_leaves(before), joins_by_leaves(after));
        let mut is_same_order = true;
        for (leaves, join) in &old {
            match new.iter().find(|(others, _)| others == leaves) {
                Some((_, successor)) => self.successors.push((*join, *successor)),
                None => is_same_order = false,
            }
        }
        let made_before =
            |&number: &usize| self.is_built(number) && self.all[number].made(before.id);
        let mut standing = Standing::Runs;
        if let Some(replaced) = (0..self.all.len()).find(made_before) {
            let first = match self.standings[replaced] {
                Standing::Confirms(first) => first,
                _ => replaced,
            };
            self.standings[replaced] = Standing::Discarded;
            self.standings[first] = Standing::Discarded;
            if is_same_order {
                self.standings[first] = Standing::Confirmed;
                standing = Standing::Confirms(first);
            }
        }
        for (searched, own) in self.all.iter().zip(&mut self.standings) {
            let is_below = matches!(&above.purpose, Purpose::AboveGrouping { below, .. } if Rc::ptr_eq(below, searched));
            if is_below || Rc::ptr_eq(above, searched) {
                *own = standing;
            }
        }
    }

    /// A search's tree with the build side of each join on the right, as later passes left it in `plan`.
    pub fn oriented(&self, searched: &SearchedBlock, plan: &Plan) -> JoinTree {
        let mut tree = searched.solution.tree.clone();
        self.orient(searched, &mut tree, plan);
        tree
    }

    /// That tree as `search.tree` reads it, with the joins inside an early grouping written out.
    pub fn running_text(&self, searched: &SearchedBlock, plan: &Plan) -> String {
        let leaf = |leaf: usize| match &searched.purpose {
            Purpose::AboveGrouping { relation, below } if *relation == leaf => {
                let text = self.running_text(below, plan);
                if below.size() > 1 {
                    format!("({text})")
                } else {
                    text
                }
            }
            _ => quote_alias(&searched.block.relations[leaf].alias),
        };
        text_with_leaves(&searched.block, &self.oriented(searched, plan), &leaf)
    }

    fn orient(&self, searched: &SearchedBlock, tree: &mut JoinTree, plan: &Plan) {
        let Some((left, right)) = tree.inputs.as_deref_mut() else {
            return;
        };
        let mut id = searched.join_of(tree.set);
        for &(old, new) in &self.successors {
            if id == Some(old) {
                id = Some(new);
            }
        }
        let is_leaf_of_left = &mut |leaf: &Plan| {
            let mut relations = left
                .set
                .iter()
                .map(|relation| &searched.block.relations[relation].plan);
            leaf.inputs.is_empty()
                && relations.any(|relation| relation.find(&mut |node| node.id == leaf.id).is_some())
        };
        if let Some(node) = plan.find(&mut |node| Some(node.id) == id)
            && let Some(join) = node.as_join()
            && node.inputs[join.build.index()]
                .find(is_leaf_of_left)
                .is_some()
        {
            std::mem::swap(left, right);
        }
        self.orient(searched, left, plan);
        self.orient(searched, right, plan);
    }
}

/// Each join of a plan, with the sorted leaves below it, by which it is known in another plan.
fn joins_by_leaves(plan: &Plan) -> Vec<(Vec<NodeId>, NodeId)> {
    let mut joins = Vec::new();
    plan.walk(&mut |join| {
        if join.as_join().is_some() {
            let mut leaves = Vec::new();
            join.walk(&mut |node| {
                if node.inputs.is_empty() {
                    leaves.push(node.id);
                }
            });
            leaves.sort_unstable();
            joins.push((leaves, join.id));
        }
    });
    joins
}
