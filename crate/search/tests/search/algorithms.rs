use std::collections::BTreeSet;

use fastrand::Rng;
use planscope_search::{Cout, Options, PlanSpace, Query, RelSet, StopReason, Ties};

use crate::support::*;

#[test]
fn exact_algorithms_find_the_cheapest_tree_and_heuristics_a_valid_one() {
    for seed in 0..300 {
        let n = 2 + seed as usize % 6;
        let edges = random_hypergraph(&mut Rng::with_seed(seed), n);
        let (graph, rows, all) = (
            graph(n, &edges),
            arbitrary_rows(seed),
            BruteForce::of_edges(n, &edges),
        );
        let best = least(all.complete_trees().iter().map(|tree| cout(tree, rows))).unwrap();
        let left_deep = least(
            all.complete_trees()
                .iter()
                .filter(|tree| is_left_deep(tree))
                .map(|tree| cout(tree, rows)),
        );
        for &algorithm in ENUMERATORS {
            let mut asked = BTreeSet::new();
            let mut once = |set| {
                if asked.insert(set) {
                    rows(set)
                } else {
                    panic!("asked twice for {set:?}")
                }
            };
            let outcome = search(&graph, &mut once, &using(algorithm));
            let joins = outcome.tree.joins();
            assert_eq!(
                outcome.tree.cost,
                cout(&joins, rows),
                "{algorithm:?}, seed {seed}"
            );
            match algorithm {
                _ if algorithm == WRITTEN => assert_eq!(joins, graph.written()),
                _ if algorithm == LEFT_DEEP && left_deep.is_some() => {
                    assert_eq!(Some(outcome.tree.cost), left_deep)
                }
                _ if algorithm == LEFT_DEEP => assert_eq!(outcome.stop, StopReason::NoPlan),
                // It also pairs sets that a hyperedge only touches, and such a cross product may pay.
                _ if algorithm == LEVELS && edges.iter().any(|&(a, b)| (a | b).len() > 2) => {
                    assert!(outcome.tree.cost <= best, "seed {seed}")
                }
                _ if algorithm.is_exhaustive() => {
                    assert_eq!((outcome.tree.cost, outcome.exact), (best, true))
                }
                _ => assert!(
                    joins.iter().all(|&(a, b)| graph.connects(a, b)),
                    "{algorithm:?}, seed {seed}"
                ),
            }
        }
    }
}

#[test]
fn ikkbz_finds_the_best_left_deep_order_of_an_acyclic_graph() {
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let n = 3 + seed as usize % 8;
        let edges: Edges = (1..n)
            .map(|child| (set(&[below(random, child)]), set(&[child])))
            .collect();
        let sizes: Vec<f64> = (0..n).map(|_| f64::from(random.u32(1..1000))).collect();
        let selectivities: Vec<f64> = edges
            .iter()
            .map(|_| 1.0 / f64::from(random.u32(1..1000)))
            .collect();
        let mut rows = |set: RelSet| {
            let inside = edges
                .iter()
                .zip(&selectivities)
                .filter(|((a, b), _)| (*a | *b).is_subset(set));
            set.iter()
                .map(|relation| sizes[relation])
                .chain(inside.map(|(_, selectivity)| *selectivity))
                .product::<f64>()
        };
        let graph = graph(n, &edges);
        let [left_deep, ikkbz, linearized] = [LEFT_DEEP, IKKBZ, LINEARIZED]
            .map(|algorithm| search(&graph, &mut rows, &using(algorithm)).tree.cost);
        let by_ranks = least(
            precedence_trees(&graph, &mut rows)
                .iter()
                .map(|tree| tree.cost),
        )
        .unwrap();
        assert!(
            close(ikkbz, left_deep) && close(by_ranks, left_deep),
            "seed {seed}: {ikkbz} against {left_deep}"
        );
        assert!(linearized <= left_deep * (1.0 + 1e-9), "seed {seed}");
    }
}

/// A – B – C – D, where AB is smallest, and ABC is smaller than CD but dearer with AB's cost added.
#[test]
fn greedy_goes_by_rows_or_by_cumulative_cost() {
    let mut rows = |set: RelSet| match set.0 {
        0b0011 => 10.0,
        0b0111 => 15.0,
        0b1100 => 20.0,
        _ => 100.0,
    };
    let mut shape = |algorithm| {
        search(&graph(4, &chain(4)), &mut rows, &using(algorithm))
            .tree
            .shape()
    };
    assert_eq!(shape(GREEDY), [0b0011, 0b0111, 0b1111].map(RelSet));
    assert_eq!(shape(GREEDY_COST), [0b0011, 0b1100, 0b1111].map(RelSet));
}

#[test]
fn a_seeded_written_order_survives_where_it_is_cheaper() {
    let rows = |set: RelSet| match set.0 {
        0b0111 => 0.5,
        0b1100 => 1.0,
        0b1110 => 1.5,
        0b0011 => 2.0,
        _ => 100.0,
    };
    let cost = |seed_greedy| {
        let options = Options {
            seed_greedy,
            ..using(GREEDY_COST)
        };
        search(&graph(4, &chain(4)), &mut { rows }, &options)
            .tree
            .cost
    };
    assert_eq!([cost(false), cost(true)], [103.0, 102.5]);
}

#[test]
fn ties_follow_their_rule() {
    let tree = |edges: Edges, ties, rows: fn(RelSet) -> f64| {
        let n = edges
            .iter()
            .map(|(_, right)| right.highest() + 1)
            .max()
            .unwrap();
        search(
            &graph(n, &edges),
            &mut { rows },
            &Options {
                ties,
                ..Options::default()
            },
        )
        .tree
        .joins()
    };
    assert_eq!(
        tree(clique(6), Ties::Written, |_| 1.0),
        graph(6, &clique(6)).written()
    );
    let (a_bc, ab_c) = ((set(&[0]), set(&[1, 2])), (set(&[0, 1]), set(&[2])));
    assert_eq!(tree(chain(3), Ties::First, |_| 1.0)[1], a_bc);
    assert_eq!(
        tree(chain(3), Ties::LargerRight, |set| if set.0 == 0b100 {
            9.0
        } else {
            1.0
        })[1],
        ab_c
    );
}

#[test]
fn a_disconnected_graph_gets_only_the_cross_products_that_it_needs() {
    // A – B   C – D   E
    let edges = vec![(set(&[0]), set(&[1])), (set(&[2]), set(&[3]))];
    for (seed, algorithm) in (0..50).zip(ENUMERATORS[..10].iter().cycle()) {
        let outcome = search(
            &graph(5, &edges),
            &mut arbitrary_rows(seed),
            &using(*algorithm),
        );
        let is_product = |&(left, right): &(RelSet, RelSet)| {
            !edges
                .iter()
                .any(|(a, b)| planscope_search::completes(*a | *b, left, right))
        };
        assert_eq!(
            outcome.tree.joins().into_iter().filter(is_product).count(),
            2,
            "{algorithm:?}"
        );
        assert!(
            outcome.stop == StopReason::Finished || *algorithm == LINEARIZED,
            "{algorithm:?}"
        );
    }
}

#[test]
fn allowing_cross_products_searches_every_tree() {
    let graph = Query {
        cross_products: true,
        ..Query::inner(6, star(6))
    }
    .graph();
    let mut rows = arbitrary_rows(7);
    let best = least(
        BruteForce::of_edges(6, &clique(6))
            .complete_trees()
            .iter()
            .map(|tree| cout(tree, rows)),
    );
    assert_eq!(
        Some(search(&graph, &mut rows, &Options::default()).tree.cost),
        best
    );
}

#[test]
fn the_plan_space_is_counted_exactly_and_sampled_uniformly() {
    for seed in 0..60 {
        let edges = random_hypergraph(&mut Rng::with_seed(seed), 6);
        let (graph, mut rows, all) = (
            graph(6, &edges),
            arbitrary_rows(seed),
            BruteForce::of_edges(6, &edges),
        );
        let (_, log) = record(&graph, &mut rows, &Options::default(), 0);
        let options = Options::default();
        let space = PlanSpace::new(&graph, &log, &Cout, &options);
        let costs = || all.complete_trees().iter().map(|tree| cout(tree, rows));
        assert_eq!(
            space.exact_count(),
            Some(all.complete_trees().len() as u128)
        );
        assert_eq!(
            Some(space.sample(1).worst.cost),
            costs().max_by(f64::total_cmp)
        );
        let mut listed: Vec<f64> = space.sample(1000).costs;
        let mut expected: Vec<f64> = costs().collect();
        listed.sort_by(f64::total_cmp);
        expected.sort_by(f64::total_cmp);
        assert_eq!(listed, expected, "a small space is listed whole");
    }

    // A clique of 8 has 135,135 trees, of which 10,395 join A and B first: one in 13.
    let graph = graph(8, &clique(8));
    let (_, log) = record(
        &graph,
        &mut |set: RelSet| f64::from(u8::from(set.0 == 0b11)),
        &Options::default(),
        0,
    );
    let hits: f64 = PlanSpace::new(&graph, &log, &Cout, &Options::default())
        .sample(26_000)
        .costs
        .iter()
        .sum();
    assert!(
        (hits - 2000.0).abs() < 170.0,
        "{hits} is more than four deviations from 2,000"
    );
}
