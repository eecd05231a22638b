//! The space of all valid plans: counted, listed or sampled from the log of an exact search.
//!
//! Trees that differ only in which side of a join builds count as one, with the cheaper side building.

use crate::{CostModel, Hypergraph, Input, JoinTree, Joint, Log, RelSet};

#[derive(Clone, Copy)]
struct Tally {
    trees: f64,
    /// The same, unless it overflows.
    exact: Option<u128>,
    worst_cost: f64,
    worst_pair: usize,
    last_pair: Option<u32>,
}

pub struct PlanSpace<'a> {
    graph: &'a Hypergraph,
    log: &'a Log,
    model: &'a CostModel,
    /// For each entry of the memo.
    tallies: Vec<Tally>,
    /// For each pair, the one before it for the same entry.
    earlier: Vec<Option<u32>>,
    top: usize,
}

impl<'a> PlanSpace<'a> {
    /// `log` must be that of an exact search which finished.
    pub fn new(graph: &'a Hypergraph, log: &'a Log, model: &'a CostModel) -> PlanSpace<'a> {
        let blank = Tally {
            trees: 0.0,
            exact: Some(0),
            worst_cost: -1.0,
            worst_pair: 0,
            last_pair: None,
        };
        let mut tallies = vec![
            Tally {
                trees: 1.0,
                exact: Some(1),
                worst_cost: 0.0,
                ..blank
            };
            graph.relations()
        ];
        tallies.resize(log.entries(log.pair_count()).len(), blank);
        let (earlier, top) = (
            Vec::with_capacity(log.pair_count()),
            log.entry_of(graph.all()).unwrap_or(0),
        );
        let mut space = PlanSpace {
            graph,
            log,
            model,
            tallies,
            earlier,
            top,
        };
        for pair in 0..log.pair_count() {
            let [left, right, union] = log.entries_of(pair);
            let (left, right) = (space.tallies[left], space.tallies[right]);
            let cost = space.own_cost(pair) + left.worst_cost + right.worst_cost;
            let tally = &mut space.tallies[union];
            space.earlier.push(tally.last_pair.replace(pair as u32));
            tally.trees += left.trees * right.trees;
            tally.exact = (|| {
                tally
                    .exact?
                    .checked_add(left.exact?.checked_mul(right.exact?)?)
            })();
            if cost > tally.worst_cost {
                (tally.worst_cost, tally.worst_pair) = (cost, pair);
            }
        }
        space
    }

    fn candidates(&self, entry: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.tallies[entry].last_pair, |&pair| {
            self.earlier[pair as usize]
        })
        .map(|pair| pair as usize)
    }

    fn own_cost(&self, pair: usize) -> f64 {
        let (left, right) = self.log.pair(pair).sides();
        let [a, b, union] = self.log.entries_of(pair).map(|entry| self.log.entry(entry));
        let [probe, build] = if a.set == left { [a, b] } else { [b, a] }.map(|input| Input {
            rows: input.rows,
            cost: 0.0,
        });
        let joint = self.graph.joint(left, right).unwrap_or(Joint::INNER);
        self.model
            .charges(
                union.rows,
                union.set == self.graph.all(),
                joint,
                probe,
                build,
            )
            .total(probe, build)
    }

    pub fn count(&self) -> f64 {
        self.tallies[self.top].trees
    }

    /// To the last digit, for a count below 2¹²⁸.
    pub fn exact_count(&self) -> Option<u128> {
        self.tallies[self.top].exact
    }

    pub fn worst(&self) -> JoinTree {
        let entry = |set: RelSet| self.log.entry_of(set).unwrap_or(0);
        let split = |set| self.log.pair(self.tallies[entry(set)].worst_pair).sides().0;
        JoinTree::build(
            self.graph,
            self.model,
            self.graph.all(),
            &split,
            &mut |set| self.log.entry(entry(set)).rows,
        )
    }

    /// The cost of every plan if there are at most `limit`, or else of `limit` drawn uniformly.
    pub fn costs(&self, limit: usize, seed: u64) -> Vec<f64> {
        if self.count() <= limit as f64 {
            return self.list(self.top);
        }
        let mut costs = vec![0.0; limit];
        let mut random = fastrand::Rng::with_seed(seed);
        self.sample(self.top, (0..limit).collect(), &mut random, &mut costs);
        costs
    }

    fn list(&self, entry: usize) -> Vec<f64> {
        let mut costs = if entry < self.graph.relations() {
            vec![0.0]
        } else {
            Vec::new()
        };
        for pair in self.candidates(entry) {
            let [left, right, _] = self.log.entries_of(pair);
            let (own, right) = (self.own_cost(pair), self.list(right));
            costs.extend(
                self.list(left)
                    .iter()
                    .flat_map(|a| right.iter().map(move |b| own + a + b)),
            );
        }
        costs
    }

    /// Adds a random tree of `entry` to each of the `samples`. A pair is drawn in proportion to its
    /// trees; all samples are dealt out in one walk, since an entry can have thousands of pairs.
    fn sample(
        &self,
        entry: usize,
        samples: Vec<usize>,
        random: &mut fastrand::Rng,
        costs: &mut [f64],
    ) {
        let trees = self.tallies[entry].trees;
        let mut draws: Vec<(f64, usize)> = samples
            .into_iter()
            .map(|sample| (random.f64() * trees, sample))
            .collect();
        draws.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut rest, mut reached) = (draws.as_slice(), 0.0);
        let mut pairs = self.candidates(entry).peekable();
        while let (Some(pair), false) = (pairs.next(), rest.is_empty()) {
            let [left, right, _] = self.log.entries_of(pair);
            reached += self.tallies[left].trees * self.tallies[right].trees;
            let is_last = pairs.peek().is_none();
            let (dealt, later) =
                rest.split_at(rest.partition_point(|(draw, _)| is_last || *draw < reached));
            rest = later;
            if !dealt.is_empty() {
                let own = self.own_cost(pair);
                dealt.iter().for_each(|&(_, sample)| costs[sample] += own);
                for input in [left, right]
                    .into_iter()
                    .filter(|&input| input >= self.graph.relations())
                {
                    self.sample(
                        input,
                        dealt.iter().map(|&(_, sample)| sample).collect(),
                        random,
                        costs,
                    );
                }
            }
        }
    }
}
