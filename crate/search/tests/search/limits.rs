use fastrand::Rng;
use planscope_search::{Counts, Note, Options, RelSet, StopReason};

use crate::support::*;

fn duckdb() -> Options {
    let (relation_gate, pair_budget) = (Some(12), Some(10_000));
    Options {
        relation_gate,
        pair_budget,
        fallback: GREEDY_COST,
        count_first: false,
        ..Options::default()
    }
}

#[test]
fn the_gate_and_the_budget_hand_over_to_the_fallback() {
    let run = |n, edges: Edges| record(&graph(n, &edges), &mut arbitrary_rows(1), &duckdb(), 0);
    assert!(run(11, chain(11)).0.exact);
    let (gated, _) = run(12, chain(12));
    assert_eq!(
        (gated.stop, gated.algorithm, gated.exact),
        (StopReason::Gate, GREEDY_COST, false)
    );

    assert_eq!(run(9, clique(9)).0.pairs, 9_330);
    let (stopped, log) = run(10, clique(10));
    assert_eq!(
        (stopped.stop, stopped.tree.set),
        (StopReason::Budget, RelSet::first(10))
    );
    assert!(
        log.notes()
            .contains(&(9_999, Note::Stop(DPHYP, StopReason::Budget)))
    );
}

#[test]
fn sparse_graphs_of_64_are_exact_and_every_graph_gets_a_plan() {
    let options = Options {
        pair_budget: Some(150_000),
        ..Options::default()
    };
    let run = |edges: &Edges, options: &Options| {
        search(&graph(64, edges), &mut arbitrary_rows(1), options)
    };
    let exact = run(&chain(64), &options);
    assert_eq!((exact.exact, exact.pairs), (true, (64 * 64 * 64 - 64) / 6));
    assert!(run(&cycle(64), &options).exact);
    // Eight chains of eight, and then a clique of eight.
    let islands: Edges = chain(64)
        .into_iter()
        .filter(|(_, right)| right.lowest() % 8 != 0)
        .collect();
    assert_eq!(run(&islands, &options).pairs, 8 * 84 + 3_025);
    for edges in [
        star(64),
        clique(64),
        Edges::new(),
        random_hypergraph(&mut Rng::with_seed(3), 64),
    ] {
        assert_eq!(run(&edges, &options).tree.set, RelSet::first(64));
    }
    for algorithm in [DPHYP, DPSIZE, DPSUB, LEFT_DEEP] {
        assert_eq!(run(&star(64), &using(algorithm)).stop, StopReason::Limit);
    }
}

#[test]
fn counts_agree_with_the_searches_that_they_predict() {
    let mut graphs = vec![(9, chain(9)), (9, cycle(9)), (9, star(9)), (7, clique(7))];
    graphs.extend((0..50).map(|seed| (7, random_hypergraph(&mut Rng::with_seed(seed), 7))));
    for (n, edges) in graphs {
        let graph = graph(n, &edges);
        let counts = Counts::of(&graph);
        let (outcome, log) = record(&graph, &mut arbitrary_rows(1), &Options::default(), 0);
        assert_eq!(counts.pairs, Some(outcome.pairs as f64));
        assert_eq!(
            counts.connected_sets,
            Some(log.entries(log.pair_count()).len() as f64)
        );
        let (_, log) = record(&graph, &mut arbitrary_rows(1), &using(LEFT_DEEP), 0);
        let end = log
            .notes()
            .get(1)
            .map_or(log.pair_count(), |(pairs, _)| *pairs);
        let both_ways = (0..end)
            .filter(|&pair| (log.pair(pair).left | log.pair(pair).right).len() == 2)
            .count();
        assert_eq!(
            counts.left_deep_joins,
            Some((end + both_ways) as f64),
            "{edges:?}"
        );
    }
    let star = Counts::of(&graph(64, &star(64)));
    assert_eq!(star.pairs, Some(63.0 * 2f64.powi(62)));
    let four = Counts::of(&graph(4, &clique(4)));
    assert_eq!((four.orders, four.bushy_trees), (24.0, 120.0));
}
