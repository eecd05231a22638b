//! DPhyp (Moerkotte and Neumann, "Dynamic programming strikes back", 2008).
//!
//! It lists every *csg-cmp-pair* once: a connected subgraph, and a connected complement with an edge to
//! it. Both are grown through neighbours, so on a simple graph it never looks at a pair that it cannot
//! join. A *forbidden* set keeps it from reaching the same set by two routes.
//!
//! The paper leaves the order of a neighbourhood's subsets open, so long as subsets come first. We take
//! them by size and then lexicographically, as DuckDB does: the order decides ties, and which pairs fit in
//! a budget.

use crate::{Flow, Hypergraph, Receiver, RelSet};

pub fn dphyp(graph: &Hypergraph, receiver: &mut impl Receiver) -> Flow {
    let queue = Vec::with_capacity(256);
    match graph.is_simple() {
        true => Dphyp::<_, true> { graph, receiver, queue }.solve(),
        false => Dphyp::<_, false> { graph, receiver, queue }.solve(),
    }
}

/// With `SIMPLE`, every set that is grown is connected and every pair legal, so nothing is checked.
struct Dphyp<'a, R, const SIMPLE: bool> {
    graph: &'a Hypergraph,
    receiver: &'a mut R,
    /// The subsets of every neighbourhood on the call stack, each with the neighbours that may extend it.
    queue: Vec<(RelSet, RelSet)>,
}

impl<R: Receiver, const SIMPLE: bool> Dphyp<'_, R, SIMPLE> {
    fn solve(&mut self) -> Flow {
        for relation in (0..self.graph.relations()).rev() {
            let (start, forbidden) = (RelSet::single(relation), RelSet::first(relation + 1));
            self.find_complements(start)?;
            self.grow::<false>(RelSet::EMPTY, start, self.neighbourhood(start, start, forbidden), forbidden)?;
        }
        Flow::Continue(())
    }

    /// The neighbourhood of `set`. On a simple graph only the members `added` last have new neighbours.
    #[inline]
    fn neighbourhood(&self, set: RelSet, added: RelSet, forbidden: RelSet) -> RelSet {
        if SIMPLE { self.graph.adjacent(added) - forbidden } else { self.graph.neighbourhood(set, forbidden) }
    }

    /// The paper's EmitCsg: starts a complement at each neighbour of `subgraph`.
    fn find_complements(&mut self, subgraph: RelSet) -> Flow {
        let closed = subgraph | RelSet::first(subgraph.lowest());
        let neighbours = self.neighbourhood(subgraph, subgraph, closed);
        let mut forbidden = closed | neighbours;
        for relation in neighbours.iter().rev() {
            let start = RelSet::single(relation);
            self.emit(subgraph, start)?;
            let next = match SIMPLE {
                true => self.graph.adjacent_to(relation) - forbidden,
                false => self.graph.neighbourhood(start, forbidden),
            };
            if !next.is_empty() {
                self.grow::<true>(subgraph, start, next, forbidden)?;
            }
            forbidden = forbidden - start;
        }
        Flow::Continue(())
    }

    /// The paper's EnumerateCsgRec or, with `COMPLEMENT`, its EnumerateCmpRec for `subgraph`: extends `set`
    /// by each subset of its neighbours, then extends each of those further.
    fn grow<const COMPLEMENT: bool>(
        &mut self,
        subgraph: RelSet,
        set: RelSet,
        neighbours: RelSet,
        forbidden: RelSet,
    ) -> Flow {
        let base = self.queue.len();
        let (mut parent, mut rest) = (set, neighbours);
        let mut next = base;
        loop {
            while !rest.is_empty() {
                let added = rest.only_lowest();
                rest = rest - added;
                let grown = parent | added;
                self.queue.push((grown, rest));
                if !SIMPLE && !self.receiver.contains(grown) {
                    self.receiver.discard()?;
                } else if COMPLEMENT {
                    self.emit(subgraph, grown)?;
                } else {
                    self.find_complements(grown)?;
                }
            }
            let Some(&queued) = self.queue.get(next) else { break };
            (parent, rest) = queued;
            next += 1;
        }

        let forbidden = forbidden | neighbours;
        if !SIMPLE || !self.graph.adjacent(neighbours).is_subset(forbidden) {
            for index in base..next {
                let grown = self.queue[index].0;
                let further = self.neighbourhood(grown, grown - set, forbidden);
                if !further.is_empty() {
                    self.grow::<COMPLEMENT>(subgraph, grown, further, forbidden)?;
                }
            }
        }
        self.queue.truncate(base);
        Flow::Continue(())
    }

    /// The paper's EmitCsgCmp.
    #[inline(always)]
    fn emit(&mut self, subgraph: RelSet, complement: RelSet) -> Flow {
        if SIMPLE || self.graph.joinable(subgraph, complement) {
            self.receiver.pair(subgraph, complement)
        } else {
            self.receiver.discard()
        }
    }
}
