//! DPhyp's call stack at the moment it emits a pair.
//!
//! DPhyp reaches each set by exactly one route, so the stack follows from the pair and need not be logged.

use serde::Serialize;
use ts_rs::TS;

use crate::{Hypergraph, RelSet};

/// DPhyp's procedures, by their names in the paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub enum Procedure {
    Solve,
    EnumerateCsgRec,
    EmitCsg,
    EnumerateCmpRec,
}

/// One active call.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub procedure: Procedure,
    /// The set that the call is growing or finding complements for.
    pub set: RelSet,
    pub neighbourhood: RelSet,
    pub forbidden: RelSet,
    /// The part of the neighbourhood that it is now trying.
    pub chosen: RelSet,
    /// It is in its recursive call, as opposed to emitting.
    pub recursing: bool,
}

/// The calls that lead to the pair, outermost first. A cross product of whole components has none.
pub fn dphyp_stack(graph: &Hypergraph, subgraph: RelSet, complement: RelSet) -> Vec<Frame> {
    if graph
        .islands()
        .iter()
        .any(|island| island.is_subset(subgraph))
    {
        return Vec::new();
    }
    let start = subgraph.only_lowest();
    let lower = RelSet::first(subgraph.lowest());
    let mut stack = vec![Frame {
        procedure: Procedure::Solve,
        set: RelSet::EMPTY,
        neighbourhood: RelSet::EMPTY,
        forbidden: lower,
        chosen: start,
        recursing: start != subgraph,
    }];
    grow(
        graph,
        Procedure::EnumerateCsgRec,
        start,
        subgraph,
        lower,
        &mut stack,
    );

    let neighbourhood = graph.neighbourhood(subgraph, lower);
    let chosen = (neighbourhood & complement).only_lowest();
    let (procedure, recursing) = (Procedure::EmitCsg, chosen != complement);
    stack.push(Frame {
        procedure,
        set: subgraph,
        neighbourhood,
        forbidden: lower,
        chosen,
        recursing,
    });
    let forbidden = lower | subgraph | (neighbourhood & RelSet::first(chosen.lowest()));
    grow(
        graph,
        Procedure::EnumerateCmpRec,
        chosen,
        complement,
        forbidden,
        &mut stack,
    );
    stack
}

fn grow(
    graph: &Hypergraph,
    procedure: Procedure,
    mut set: RelSet,
    target: RelSet,
    mut forbidden: RelSet,
    stack: &mut Vec<Frame>,
) {
    loop {
        let neighbourhood = graph.neighbourhood(set, forbidden);
        let chosen = neighbourhood & target;
        if chosen.is_empty() {
            return;
        }
        let recursing = set | chosen != target;
        stack.push(Frame {
            procedure,
            set,
            neighbourhood,
            forbidden: forbidden - set,
            chosen,
            recursing,
        });
        set |= chosen;
        forbidden |= neighbourhood;
    }
}
