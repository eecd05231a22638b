//! DPhyp (Moerkotte and Neumann, "Dynamic programming strikes back", 2008).
//!
//! It lists every *csg-cmp-pair* once: a connected subgraph, and a connected complement with an edge to
//! it. Both are grown through neighbours, so on a simple graph it never looks at a pair that it cannot
//! join. A *forbidden* set keeps it from reaching the same set by two routes.
//!
//! The paper leaves the order of a neighbourhood's subsets open, so long as subsets come first. We take
//! them by size and then lexicographically, as DuckDB does: the order decides ties, and which pairs fit in
//! a budget.

use super::subsets::Subsets;
use crate::{Algorithm, Coverage, Enumerator, Flow, Hypergraph, Memo, Receiver, RelSet};

pub const DPHYP: Algorithm = &Dphyp;

struct Dphyp;

impl Enumerator for Dphyp {
    fn name(&self) -> &'static str {
        "dphyp"
    }

    fn title(&self) -> &'static str {
        "DPhyp"
    }

    fn description(&self) -> &'static str {
        "grows every connected set through its neighbours, and pairs it with each connected complement."
    }

    fn coverage(&self) -> Coverage {
        Coverage::AllTrees
    }

    /// It discards only what hyperedges leave unconnected, but keeps each such set queued.
    fn discard_limit(&self, pair_limit: u64) -> u64 {
        pair_limit.max(100_000)
    }

    fn enumerate(&self, graph: &Hypergraph, memo: &mut Memo) -> Flow {
        dphyp(graph, memo)
    }
}

pub fn dphyp(graph: &Hypergraph, receiver: &mut impl Receiver) -> Flow {
    if graph.is_simple() {
        Enumeration::<_, true>::new(graph, receiver).solve()?;
    } else {
        Enumeration::<_, false>::new(graph, receiver).solve()?;
    }
    cross(graph.islands(), receiver)
}

/// Crosses finished components in every order. As hyperedges they would give the same pairs, but only
/// after every combination of their unfinished parts had been grown and discarded.
fn cross(islands: &[RelSet], receiver: &mut impl Receiver) -> Flow {
    let relations = |chosen: RelSet| {
        chosen
            .iter()
            .fold(RelSet::EMPTY, |set, index| set | islands[index])
    };
    for both in RelSet::first(islands.len()).subsets() {
        for right in (both - both.only_lowest()).subsets() {
            receiver.pair(relations(both - right), relations(right))?;
        }
    }
    Flow::Continue(())
}

/// With `SIMPLE`, every set that is grown is connected and every pair legal, so nothing is checked.
struct Enumeration<'a, R, const SIMPLE: bool> {
    graph: &'a Hypergraph,
    receiver: &'a mut R,
    /// The sets that the calls on the stack have grown, and may grow further.
    subgraphs: Vec<RelSet>,
    /// All that have been grown for the current subgraph. The receiver takes them in batches, in a loop
    /// of its own, and has seen the first `reported`.
    complements: Vec<RelSet>,
    reported: usize,
}

impl<'a, R: Receiver, const SIMPLE: bool> Enumeration<'a, R, SIMPLE> {
    fn new(graph: &'a Hypergraph, receiver: &'a mut R) -> Self {
        Enumeration {
            graph,
            receiver,
            subgraphs: Vec::new(),
            complements: Vec::new(),
            reported: 0,
        }
    }

    fn solve(&mut self) -> Flow {
        for relation in (0..self.graph.relations()).rev() {
            let (start, forbidden) = (RelSet::single(relation), RelSet::first(relation + 1));
            self.find_complements(start)?;
            self.grow_subgraph(
                start,
                self.neighbourhood(start, start, forbidden),
                forbidden,
            )?;
        }
        Flow::Continue(())
    }

    /// The neighbourhood of `set`. On a simple graph only the members `added` last have new neighbours.
    #[inline]
    fn neighbourhood(&self, set: RelSet, added: RelSet, forbidden: RelSet) -> RelSet {
        if SIMPLE {
            self.graph.adjacent(added) - forbidden
        } else {
            self.graph.neighbourhood(set, forbidden)
        }
    }

    /// Whether any set that was grown by these neighbours could have further ones.
    #[inline]
    fn reaches_further(&self, neighbours: RelSet, forbidden: RelSet) -> bool {
        !SIMPLE || !self.graph.adjacent(neighbours).is_subset(forbidden)
    }

    /// The paper's EnumerateCsgRec: extends `set` by each subset of its neighbours, then each of those further.
    fn grow_subgraph(&mut self, set: RelSet, neighbours: RelSet, forbidden: RelSet) -> Flow {
        let first = self.subgraphs.len();
        let mut subsets = Subsets::new(set, neighbours);
        while let Some(batch) = subsets.append_to(&mut self.subgraphs) {
            for index in batch {
                let grown = self.subgraphs[index];
                if SIMPLE || self.receiver.contains(grown) {
                    self.find_complements(grown)?;
                } else {
                    self.receiver.discard()?;
                }
            }
        }
        let forbidden = forbidden | neighbours;
        if self.reaches_further(neighbours, forbidden) {
            for index in first..self.subgraphs.len() {
                let grown = self.subgraphs[index];
                let further = self.neighbourhood(grown, grown - set, forbidden);
                if !further.is_empty() {
                    self.grow_subgraph(grown, further, forbidden)?;
                }
            }
        }
        self.subgraphs.truncate(first);
        Flow::Continue(())
    }

    /// The paper's EmitCsg: starts a complement at each neighbour of `subgraph`.
    fn find_complements(&mut self, subgraph: RelSet) -> Flow {
        let closed = subgraph | RelSet::first(subgraph.lowest());
        let neighbours = self.neighbourhood(subgraph, subgraph, closed);
        let mut forbidden = closed | neighbours;
        self.complements.clear();
        self.reported = 0;
        for relation in neighbours.iter().rev() {
            let start = RelSet::single(relation);
            self.complements.push(start);
            let further = if SIMPLE {
                self.graph.adjacent_to(relation) - forbidden
            } else {
                self.graph.neighbourhood(start, forbidden)
            };
            if !further.is_empty() {
                self.grow_complement(subgraph, start, further, forbidden)?;
            }
            forbidden = forbidden - start;
        }
        self.emit(subgraph)
    }

    /// The paper's EnumerateCmpRec, which grows a complement as a subgraph is grown.
    fn grow_complement(
        &mut self,
        subgraph: RelSet,
        set: RelSet,
        neighbours: RelSet,
        forbidden: RelSet,
    ) -> Flow {
        let first = self.complements.len();
        let mut subsets = Subsets::new(set, neighbours);
        while subsets.append_to(&mut self.complements).is_some() {
            // A budget can stop the search only when the receiver hears of its pairs.
            if self.complements.len() - self.reported >= Subsets::BATCH {
                self.emit(subgraph)?;
            }
        }
        let forbidden = forbidden | neighbours;
        if self.reaches_further(neighbours, forbidden) {
            for index in first..self.complements.len() {
                let grown = self.complements[index];
                let further = self.neighbourhood(grown, grown - set, forbidden);
                if !further.is_empty() {
                    self.grow_complement(subgraph, grown, further, forbidden)?;
                }
            }
        }
        Flow::Continue(())
    }

    /// The paper's EmitCsgCmp, for each complement that has not been reported.
    #[inline]
    fn emit(&mut self, subgraph: RelSet) -> Flow {
        let fresh = &self.complements[self.reported..];
        self.reported = self.complements.len();
        if SIMPLE {
            return self.receiver.pairs(subgraph, fresh);
        }
        for &complement in fresh {
            if self.receiver.contains(complement) && self.graph.joinable(subgraph, complement) {
                self.receiver.pair(subgraph, complement)?;
            } else {
                self.receiver.discard()?;
            }
        }
        Flow::Continue(())
    }
}
