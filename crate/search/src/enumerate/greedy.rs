//! Heuristics that commit to one join at a time.

use crate::{Algorithm, Enumerator, Flow, Hypergraph, Memo, Note, RelSet, Sides};

pub const GREEDY: Algorithm = &Greedy::ByRows;
pub const GREEDY_COST: Algorithm = &Greedy::ByCost;
pub const GREEDY_LEFT_DEEP: Algorithm = &Greedy::LeftDeep;

#[derive(Clone, Copy, PartialEq)]
enum Greedy {
    /// Fegaras's greedy operator ordering.
    ByRows,
    /// By the cost of the whole subtree, as DuckDB does.
    ByCost,
    LeftDeep,
}

/// A join that a round could make. The lowest score wins, and of equals the first.
#[derive(Clone, Copy)]
struct Candidate {
    left: RelSet,
    right: RelSet,
    score: f64,
}

fn best<'a>(candidates: impl Iterator<Item = &'a Candidate>) -> Option<Candidate> {
    candidates
        .min_by(|a, b| a.score.total_cmp(&b.score))
        .copied()
}

impl Enumerator for Greedy {
    fn name(&self) -> &'static str {
        match self {
            Greedy::ByRows => "greedy",
            Greedy::ByCost => "greedy-cost",
            Greedy::LeftDeep => "greedy-left-deep",
        }
    }

    fn title(&self) -> &'static str {
        match self {
            Greedy::ByRows => "Greedy by rows",
            Greedy::ByCost => "Greedy by cost",
            Greedy::LeftDeep => "Left-deep greedy",
        }
    }

    fn description(&self) -> &'static str {
        match self {
            Greedy::ByRows => {
                "works in rounds, each time making the join that gives the fewest rows."
            }
            Greedy::ByCost => {
                "works in rounds, each time making the join whose whole tree costs least."
            }
            Greedy::LeftDeep => {
                "starts with the smallest join, and adds whichever relation keeps the result smallest."
            }
        }
    }

    fn sides(&self) -> Sides {
        if *self == Greedy::LeftDeep {
            Sides::LeftDeep
        } else {
            Sides::Free
        }
    }

    fn enumerate(&self, graph: &Hypergraph, memo: &mut Memo) -> Flow {
        if *self == Greedy::LeftDeep {
            extend_one_tree(graph, memo);
        } else {
            if memo.options.seed_greedy {
                enter_written_order(graph, memo);
            }
            merge_trees(graph, memo, *self);
        }
        Flow::Continue(())
    }
}

/// Keeps a list of trees, and each round merges the best two.
fn merge_trees(graph: &Hypergraph, memo: &mut Memo, greedy: Greedy) {
    struct Tree {
        set: RelSet,
        /// With the trees after it. No round changes their scores.
        joins: Vec<Candidate>,
    }
    let tree = |set| Tree {
        set,
        joins: Vec::new(),
    };
    let mut trees: Vec<Tree> = graph.all().iter().map(RelSet::single).map(tree).collect();
    let mut first_new = 1;
    loop {
        for i in 0..trees.len() {
            for j in first_new.max(i + 1)..trees.len() {
                let (left, right) = (trees[i].set, trees[j].set);
                if memo.try_join(left, right) {
                    let set = left | right;
                    let score = if greedy == Greedy::ByCost {
                        memo.cost(set)
                    } else {
                        memo.rows(set)
                    };
                    trees[i].joins.push(Candidate { left, right, score });
                }
            }
        }
        let Some(Candidate { left, right, .. }) = best(trees.iter().flat_map(|tree| &tree.joins))
        else {
            return;
        };
        memo.note(Note::Merge(left, right));
        let merged = left | right;
        trees.retain(|tree| !tree.set.intersects(merged));
        for tree in &mut trees {
            tree.joins.retain(|join| !join.right.intersects(merged));
        }
        first_new = trees.len();
        trees.push(tree(merged));
    }
}

/// Starts from the smallest join of two relations, and adds the relation that keeps the result smallest.
fn extend_one_tree(graph: &Hypergraph, memo: &mut Memo) {
    let mut candidates = Vec::new();
    for first in graph.all().iter() {
        let later = graph.all() - RelSet::first(first + 1);
        add_extensions(RelSet::single(first), later, memo, &mut candidates);
    }
    while let Some(Candidate { left, right, .. }) = best(candidates.iter()) {
        memo.note(Note::Merge(left, right));
        candidates.clear();
        add_extensions(
            left | right,
            graph.all() - left - right,
            memo,
            &mut candidates,
        );
    }
}

fn add_extensions(
    left: RelSet,
    relations: RelSet,
    memo: &mut Memo,
    candidates: &mut Vec<Candidate>,
) {
    for right in relations.iter().map(RelSet::single) {
        if memo.try_extend(left, right) {
            let score = memo.rows(left | right);
            candidates.push(Candidate { left, right, score });
        }
    }
}

/// Joins the relations in the order of their numbers, for as long as the next has an edge to the rest.
fn enter_written_order(graph: &Hypergraph, memo: &mut Memo) {
    memo.note(Note::Seed);
    for next in 1..graph.relations() {
        if !memo.try_join(RelSet::first(next), RelSet::single(next)) {
            return;
        }
    }
}
