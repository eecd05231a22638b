use std::collections::BTreeMap;

use fastrand::Rng;
use planscope_search::RelSet;

use crate::support::*;

#[test]
fn the_log_gives_back_the_memo_at_every_moment() {
    for (seed, algorithm) in (0..66).zip(ENUMERATORS.iter().copied().cycle()) {
        let graph = graph(7, &random_hypergraph(&mut Rng::with_seed(seed), 7));
        let mut rows = arbitrary_rows(seed);
        let silent = search(&graph, &mut rows, &using(algorithm));
        let (outcome, log) = record(&graph, &mut rows, &using(algorithm), silent.pairs);
        assert_eq!(
            (&outcome.tree, log.pair_count() as u64),
            (&silent.tree, silent.pairs)
        );

        let mut memo: BTreeMap<RelSet, f64> = (0..7)
            .map(|relation| (RelSet::single(relation), 0.0))
            .collect();
        for index in 0..log.pair_count() {
            let pair = log.pair(index);
            let cost = memo[&pair.left] + memo[&pair.right] + rows(pair.left | pair.right);
            assert_eq!(pair.cost, cost);
            memo.entry(pair.left | pair.right)
                .and_modify(|held| *held = held.min(cost))
                .or_insert(cost);
            let entries = log.entries(index + 1).iter().enumerate();
            assert_eq!(
                entries
                    .map(|(row, entry)| (entry.set, log.cost(row, index + 1)))
                    .collect::<BTreeMap<_, _>>(),
                memo
            );
        }
    }
}
