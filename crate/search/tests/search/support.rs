//! Graphs, estimates, and a brute force that shares no code with the search.

use std::collections::BTreeMap;

use fastrand::Rng;
pub use planscope_search::ENUMERATORS;
pub use planscope_search::enumerate::*;
use planscope_search::{
    Algorithm, Cardinalities, Cout, Hypergraph, Log, Options, Query, RelSet, Solution,
};

pub type Edges = Vec<(RelSet, RelSet)>;

pub fn set(members: &[usize]) -> RelSet {
    members.iter().copied().collect()
}

pub fn graph(relations: usize, edges: &Edges) -> Hypergraph {
    Query::inner(relations, edges.iter().copied()).graph()
}

pub fn chain(n: usize) -> Edges {
    (1..n).map(|i| (set(&[i - 1]), set(&[i]))).collect()
}

pub fn cycle(n: usize) -> Edges {
    (0..n).map(|i| (set(&[i]), set(&[(i + 1) % n]))).collect()
}

pub fn star(n: usize) -> Edges {
    (1..n).map(|i| (set(&[0]), set(&[i]))).collect()
}

pub fn clique(n: usize) -> Edges {
    (0..n)
        .flat_map(|i| (0..i).map(move |j| (set(&[j]), set(&[i]))))
        .collect()
}

/// Under Cout.
pub fn search(graph: &Hypergraph, rows: &mut dyn Cardinalities, options: &Options) -> Solution {
    planscope_search::search(graph, rows, &Cout, options)
}

pub fn record(
    graph: &Hypergraph,
    rows: &mut dyn Cardinalities,
    options: &Options,
    pairs: u64,
) -> (Solution, Log) {
    planscope_search::record(graph, rows, &Cout, options, pairs)
}

pub fn using(algorithm: Algorithm) -> Options {
    Options {
        algorithm,
        ..Options::default()
    }
}

pub fn below(random: &mut Rng, bound: usize) -> usize {
    random.u32(..bound as u32) as usize
}

/// Some of `of`: usually one member, sometimes several.
pub fn some_of(random: &mut Rng, of: RelSet) -> RelSet {
    let members: Vec<usize> = of.iter().collect();
    let draws = if random.u32(..3) == 0 { 3 } else { 1 };
    (0..draws)
        .map(|_| members[below(random, members.len())])
        .collect()
}

/// A connected hypergraph: the edges of a random join tree, and a few more.
pub fn random_hypergraph(random: &mut Rng, n: usize) -> Edges {
    let mut trees: Vec<RelSet> = (0..n).map(RelSet::single).collect();
    let mut edges = Edges::new();
    while trees.len() > 1 {
        let [a, b] = [0, 1].map(|_| trees.swap_remove(below(random, trees.len())));
        edges.push((some_of(random, a), some_of(random, b)));
        trees.push(a | b);
    }
    for _ in 0..below(random, n) {
        let left = some_of(random, RelSet::first(n));
        if left != RelSet::first(n) {
            edges.push((left, some_of(random, RelSet::first(n) - left)));
        }
    }
    edges
}

/// Whole numbers that follow no law, so that sums are exact and no shortcut can find the optimum.
pub fn arbitrary_rows(seed: u64) -> impl Fn(RelSet) -> f64 + Copy {
    move |set| {
        f64::from(Rng::with_seed(seed ^ set.0.wrapping_mul(0x9e37_79b9_7f4a_7c15)).u32(1..1000))
    }
}

pub fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(b.abs())
}

/// Every tree of a set, each as its joins.
pub struct BruteForce(BTreeMap<RelSet, Vec<Edges>>);

impl BruteForce {
    pub fn new(n: usize, joinable: &dyn Fn(RelSet, RelSet) -> bool) -> BruteForce {
        let mut trees = BTreeMap::<RelSet, Vec<Edges>>::new();
        for whole in (1..1u64 << n).map(RelSet) {
            let mut found = if whole.is_single() {
                vec![Edges::new()]
            } else {
                Vec::new()
            };
            for left in (1..whole.0)
                .map(RelSet)
                .filter(|left| left.is_subset(whole) && left.contains(whole.lowest()))
            {
                let right = whole - left;
                if trees[&left].is_empty() || trees[&right].is_empty() || !joinable(left, right) {
                    continue;
                }
                for a in &trees[&left] {
                    found.extend(trees[&right].iter().map(|b| {
                        [a, b, &vec![(left, right)]]
                            .into_iter()
                            .flatten()
                            .copied()
                            .collect()
                    }));
                }
            }
            trees.insert(whole, found);
        }
        BruteForce(trees)
    }

    pub fn of_edges(n: usize, edges: &Edges) -> BruteForce {
        let runs = |from: RelSet, to: RelSet| {
            edges
                .iter()
                .any(|(a, b)| a.is_subset(from) && b.is_subset(to))
        };
        BruteForce::new(n, &|left, right| runs(left, right) || runs(right, left))
    }

    pub fn complete_trees(&self) -> &[Edges] {
        self.0.values().next_back().unwrap()
    }

    /// The top join of every tree of every set, sorted.
    pub fn pairs(&self) -> Edges {
        let mut pairs: Edges = self
            .0
            .values()
            .flatten()
            .filter_map(|tree| tree.last().copied())
            .collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }
}

pub fn cout(tree: &Edges, rows: impl Fn(RelSet) -> f64) -> f64 {
    tree.iter().map(|&(left, right)| rows(left | right)).sum()
}

pub fn least(costs: impl Iterator<Item = f64>) -> Option<f64> {
    costs.min_by(f64::total_cmp)
}

pub fn is_left_deep(tree: &Edges) -> bool {
    tree.iter()
        .all(|(left, right)| left.is_single() || right.is_single())
}
