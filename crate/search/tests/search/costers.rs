//! The memo under cost models that choose sides, orders, start-up costs and parameterized scans.

use fastrand::Rng;
use plan::JoinMethod;
use plan::physical::Operator;
use planscope_search::{
    Bill, Coster, Input, Join, Offers, Options, Order, Path, PlanSpace, RelSet,
};

use crate::support::*;

/// Building costs twice as much as probing.
struct Hashing;

impl Coster for Hashing {
    fn price_join(&self, join: &Join, _: &Path, inputs: [&Path; 2], bill: &mut Bill) {
        bill.add("to probe", 1.0, join.outer.rows);
        bill.add("to build", 2.0, join.inner.rows);
        bill.add_inputs(inputs);
    }
}

#[test]
fn a_model_that_tells_the_sides_apart_gets_the_cheaper_way_round() {
    for seed in 0..100 {
        let edges = random_hypergraph(&mut Rng::with_seed(seed), 6);
        let mut rows = arbitrary_rows(seed);
        let work = move |&(a, b): &(RelSet, RelSet)| {
            (rows(a) + 2.0 * rows(b)).min(rows(b) + 2.0 * rows(a))
        };
        let all = BruteForce::of_edges(6, &edges);
        let best = least(
            all.complete_trees()
                .iter()
                .map(|tree| tree.iter().map(work).sum()),
        );
        let tree =
            planscope_search::search(&graph(6, &edges), &mut rows, &Hashing, &Options::default())
                .tree;
        assert_eq!(Some(tree.cost), best, "seed {seed}");
        assert!(
            tree.joins()
                .iter()
                .all(|&(probe, build)| rows(build) <= rows(probe))
        );
    }
}

/// Uses all that the memo tells plans apart by. Relation 0 has an index in the order that the query wants,
/// each later relation can be looked up from the one before it, and only an eighth of the result is read.
struct Pipelined;

impl Pipelined {
    fn all_scans(relation: RelSet) -> Vec<Path> {
        let scan = Path::scan(relation);
        let by_index = match relation.lowest() {
            0 => Path {
                order: Order::by(Some(0)),
                ..scan
            },
            later => Path {
                parameters: RelSet::single(later - 1),
                ..scan
            },
        };
        vec![
            scan,
            Path {
                index: Some(0),
                ..by_index
            },
        ]
    }

    fn all_joins(outer: &Path, inner: &Path) -> Vec<Path> {
        let join = Path::join(outer, inner);
        let mut paths = Vec::new();
        if outer.parameters.is_empty() && inner.parameters.is_empty() {
            paths.push(Path {
                operator: Operator::Join(JoinMethod::Hash),
                ..join
            });
        }
        if join.parameters.is_empty() {
            paths.push(Path {
                operator: Operator::Join(JoinMethod::BlockLoop),
                order: outer.order,
                ..join
            });
        }
        paths
    }
}

impl Coster for Pipelined {
    fn chooses_methods(&self) -> bool {
        true
    }

    fn scans(&self, relation: &Input, offers: &mut Offers) {
        priced_scans(relation)
            .into_iter()
            .for_each(|path| offers.push(path));
    }

    fn joins(&self, join: &Join, offers: &mut Offers) {
        priced_joins(join, join.outer.paths, join.inner.paths)
            .into_iter()
            .for_each(|path| offers.push(path));
    }

    fn price_scan(&self, relation: &Input, path: &Path, bill: &mut Bill) {
        match (path.index, path.order.class()) {
            (None, _) => bill.add("to scan", 1.0, relation.rows),
            (_, Some(_)) => bill.add("to scan in order", 3.0, relation.rows),
            _ => bill.add("to look one key up", 1.0, 4.0),
        }
    }

    fn price_join(&self, join: &Join, path: &Path, [outer, inner]: [&Path; 2], bill: &mut Bill) {
        if path.method() == Some(JoinMethod::Hash) {
            bill.add_input("to build", 3.0, inner);
            bill.block();
        } else {
            bill.add_input("to loop", join.outer.rows, inner);
        }
        bill.add_input("to produce the outer", 1.0, outer);
    }

    fn price_result(&self, result: &Input, path: &Path, bill: &mut Bill) {
        if path.order.is_empty() && result.rows > 500.0 {
            bill.add("to sort", 20.0, result.rows);
        } else {
            bill.add(
                "saved by stopping early",
                -0.875,
                path.cost.total - path.cost.startup,
            );
        }
    }
}

fn priced_scans(relation: &Input) -> Vec<Path> {
    let priced = |path| {
        Bill::priced(path, |path, bill| {
            Pipelined.price_scan(relation, path, bill)
        })
    };
    Pipelined::all_scans(relation.set)
        .into_iter()
        .map(priced)
        .collect()
}

fn priced_joins(join: &Join, outers: &[Path], inners: &[Path]) -> Vec<Path> {
    let mut paths = Vec::new();
    for outer in outers {
        for inner in inners {
            let priced = |path| {
                Bill::priced(path, |path, bill| {
                    Pipelined.price_join(join, path, [outer, inner], bill)
                })
            };
            paths.extend(Pipelined::all_joins(outer, inner).into_iter().map(priced));
        }
    }
    paths
}

/// Every plan of a tree, with nothing pruned. `joins` ends with the join of `set`.
fn every_plan(set: RelSet, joins: &Edges, rows: impl Fn(RelSet) -> f64 + Copy) -> Vec<Path> {
    let input = |set| Input::without_paths(set, rows(set), 0.0);
    let Some(&(a, b)) = joins.iter().find(|(a, b)| *a | *b == set) else {
        return priced_scans(&input(set));
    };
    let (of_a, of_b) = (every_plan(a, joins, rows), every_plan(b, joins, rows));
    let graph = graph(5, &clique(5));
    let join = |outer, inner| Join::new(&graph, input(outer), input(inner), rows(set));
    [
        priced_joins(&join(a, b), &of_a, &of_b),
        priced_joins(&join(b, a), &of_b, &of_a),
    ]
    .concat()
}

#[test]
fn pruning_by_dominance_loses_no_plan_and_the_plan_space_has_each_tree_at_its_best() {
    let (mut by_order, mut by_startup, mut by_lookup) = (0, 0, 0);
    for seed in 0..60 {
        let edges = random_hypergraph(&mut Rng::with_seed(seed), 5);
        let (graph, mut rows, options) =
            (graph(5, &edges), arbitrary_rows(seed), Options::default());
        let result = Input::without_paths(graph.all(), rows(graph.all()), 0.0);
        let total = |path: &Path| {
            path.cost.total + Bill::sum(|bill| Pipelined.price_result(&result, path, bill)).total
        };
        let best_of =
            |tree: &Edges| least(every_plan(graph.all(), tree, rows).iter().map(total)).unwrap();
        let mut expected: Vec<f64> = BruteForce::of_edges(5, &edges)
            .complete_trees()
            .iter()
            .map(best_of)
            .collect();
        expected.sort_by(f64::total_cmp);

        let (solution, log) = planscope_search::record(&graph, &mut rows, &Pipelined, &options, 0);
        assert_eq!(solution.tree.cost, expected[0], "seed {seed}");
        let mut sample = PlanSpace::new(&graph, &log, &Pipelined, &options).sample(1000);
        sample.costs.sort_by(f64::total_cmp);
        assert_eq!(sample.costs, expected, "seed {seed}");
        assert_eq!(Some(&sample.worst.cost), expected.last());

        let paths: Vec<Path> = solution
            .tree
            .nodes()
            .iter()
            .filter_map(|node| node.path)
            .collect();
        let (winner, cheapest) = (
            paths[paths.len() - 1],
            log.cost(log.entry_of(graph.all()).unwrap(), usize::MAX),
        );
        by_order += usize::from(winner.cost.total > cheapest && !winner.order.is_empty());
        by_startup += usize::from(winner.cost.total > cheapest && winner.order.is_empty());
        by_lookup += usize::from(paths.iter().any(|path| !path.parameters.is_empty()));
    }
    assert!(
        by_order > 0 && by_startup > 0 && by_lookup > 0,
        "{by_order} {by_startup} {by_lookup}"
    );
}
