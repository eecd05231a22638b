//! The space of all valid plans: counted, listed or sampled from the log of an exact search.
//!
//! Trees that differ only in the sides or the methods of their joins count as one, at the least of their costs.

use fastrand::Rng;

use crate::{Bill, Coster, Hypergraph, JoinTree, Log, Memo, Options, Receiver};

/// The trees of one entry of the memo.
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
    coster: &'a dyn Coster,
    options: &'a Options,
    tallies: Vec<Tally>,
    /// For each pair, the one before it for the same entry.
    earlier: Vec<Option<u32>>,
    top: usize,
}

/// The costs of all plans, or of a uniform sample.
pub struct Sample {
    pub costs: Vec<f64>,
    pub worst: JoinTree,
    /// Where a join's cost depends on its inputs' plans, the worst is known only among those costed.
    pub is_worst_of_all: bool,
}

/// One tree being chosen, and its place among the trees of the entry that it has reached.
#[derive(Clone, Copy)]
struct Draw {
    tree: usize,
    rank: f64,
}

impl<'a> PlanSpace<'a> {
    /// `log` must be that of an exact search which finished.
    pub fn new(
        graph: &'a Hypergraph,
        log: &'a Log,
        coster: &'a dyn Coster,
        options: &'a Options,
    ) -> Self {
        let blank = Tally {
            trees: 0.0,
            exact: Some(0),
            worst_cost: -1.0,
            worst_pair: 0,
            last_pair: None,
        };
        let mut tallies = vec![blank; log.entries(log.pair_count()).len()];
        for relation in graph.all().iter() {
            tallies[relation] = Tally {
                trees: 1.0,
                exact: Some(1),
                worst_cost: log.cost(relation, 0),
                ..blank
            };
        }
        let earlier = Vec::with_capacity(log.pair_count());
        let top = log.entry_of(graph.all()).unwrap_or(0);
        let mut space = PlanSpace {
            graph,
            log,
            coster,
            options,
            tallies,
            earlier,
            top,
        };
        for pair in 0..log.pair_count() {
            space.add_pair(pair);
        }
        space
    }

    fn add_pair(&mut self, pair: usize) {
        let [left, right, union] = self.log.entries_of(pair);
        let (left, right) = (self.tallies[left], self.tallies[right]);
        let mut cost = 0.0;
        if !self.coster.chooses_methods() {
            cost = self.own_cost(pair, union) + left.worst_cost + right.worst_cost;
        }
        let tally = &mut self.tallies[union];
        self.earlier.push(tally.last_pair.replace(pair as u32));
        tally.trees += left.trees * right.trees;
        tally.exact = match (tally.exact, left.exact, right.exact) {
            (Some(before), Some(a), Some(b)) => {
                a.checked_mul(b).and_then(|new| new.checked_add(before))
            }
            _ => None,
        };
        if cost > tally.worst_cost {
            (tally.worst_cost, tally.worst_pair) = (cost, pair);
        }
    }

    pub fn count(&self) -> f64 {
        self.tallies[self.top].trees
    }

    /// To the last digit, for a count below 2¹²⁸.
    pub fn exact_count(&self) -> Option<u128> {
        self.tallies[self.top].exact
    }

    /// Costs every plan if there are at most `limit`, or else `limit` of them.
    pub fn sample(&self, limit: usize) -> Sample {
        let is_whole = self.count() <= limit as f64;
        let size = if is_whole {
            self.count() as usize
        } else {
            limit
        };
        let mut random = if is_whole {
            None
        } else {
            Some(Rng::with_seed(self.options.seed))
        };
        let draws = (0..size)
            .map(|tree| Draw {
                tree,
                rank: tree as f64,
            })
            .collect();

        if !self.coster.chooses_methods() {
            let scans = self
                .graph
                .all()
                .iter()
                .map(|relation| self.log.cost(relation, 0));
            let mut costs = vec![scans.sum(); size];
            self.deal(self.top, draws, &mut random, &mut |pair, entry, draws| {
                let cost = self.own_cost(pair, entry);
                for draw in draws {
                    costs[draw.tree] += cost;
                }
            });
            return Sample {
                costs,
                worst: self.worst(self.top),
                is_worst_of_all: true,
            };
        }

        let mut trees = vec![Vec::new(); size];
        self.deal(self.top, draws, &mut random, &mut |pair, _, draws| {
            for draw in draws {
                trees[draw.tree].push(pair as u32);
            }
        });
        let mut worst = self.with_best_methods(&trees[0]);
        let mut costs = Vec::with_capacity(size);
        for pairs in &trees {
            let tree = self.with_best_methods(pairs);
            costs.push(tree.cost);
            if tree.cost > worst.cost {
                worst = tree;
            }
        }
        Sample {
            costs,
            worst,
            is_worst_of_all: is_whole,
        }
    }

    /// Gives each draw a pair of `entry`, in proportion to the pair's trees, and goes on into its inputs.
    /// All draws are dealt out in one walk, since an entry can have thousands of pairs.
    fn deal(
        &self,
        entry: usize,
        mut draws: Vec<Draw>,
        random: &mut Option<Rng>,
        take: &mut impl FnMut(usize, usize, &[Draw]),
    ) {
        // A rank has too few digits to pick all the joins of a large tree, so a sample draws each afresh.
        if let Some(random) = random {
            for draw in &mut draws {
                draw.rank = random.f64() * self.tallies[entry].trees;
            }
        }
        draws.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        let (mut rest, mut first_rank) = (draws.as_slice(), 0.0);
        let mut next = self.tallies[entry].last_pair;
        while let Some(pair) = next
            && !rest.is_empty()
        {
            let pair = pair as usize;
            next = self.earlier[pair];
            let [left, right, _] = self.log.entries_of(pair);
            let right_trees = self.tallies[right].trees;
            let end_rank = first_rank + self.tallies[left].trees * right_trees;
            let dealt;
            (dealt, rest) =
                rest.split_at(rest.partition_point(|draw| next.is_none() || draw.rank < end_rank));
            if !dealt.is_empty() {
                take(pair, entry, dealt);
                let left_rank = |rank: f64| ((rank - first_rank) / right_trees).floor();
                let right_rank = |rank: f64| rank - first_rank - left_rank(rank) * right_trees;
                let ranked = |rank_in: &dyn Fn(f64) -> f64| {
                    let again = |draw: &Draw| Draw {
                        rank: rank_in(draw.rank),
                        ..*draw
                    };
                    dealt.iter().map(again).collect()
                };
                if left >= self.graph.relations() {
                    self.deal(left, ranked(&left_rank), random, take);
                }
                if right >= self.graph.relations() {
                    self.deal(right, ranked(&right_rank), random, take);
                }
            }
            first_rank = end_rank;
        }
    }

    /// What a pair of this entry adds to its inputs' costs.
    fn own_cost(&self, pair: usize, entry: usize) -> f64 {
        if self.coster.is_cout() {
            return self.log.entry(entry).rows;
        }
        Bill::sum(|bill| self.log.price_alone(pair, self.graph, self.coster, bill)).total
    }

    fn worst(&self, entry: usize) -> JoinTree {
        let own = self.log.entry(entry);
        if own.set.is_single() {
            return JoinTree::relation(own.set, own.rows, self.log.cost(entry, 0));
        }
        let pair = self.tallies[entry].worst_pair;
        let [mut left, mut right, _] = self.log.entries_of(pair);
        if self.log.pair(pair).swapped {
            std::mem::swap(&mut left, &mut right);
        }
        JoinTree::join(
            self.graph,
            self.coster,
            own.rows,
            self.worst(left),
            self.worst(right),
        )
    }

    /// The cheapest plan that has these pairs, which are listed from the top down.
    fn with_best_methods(&self, pairs: &[u32]) -> JoinTree {
        let mut rows = |set| {
            self.log
                .entry_of(set)
                .map_or(0.0, |entry| self.log.entry(entry).rows)
        };
        let mut memo = Memo::new(self.graph, &mut rows, self.coster, self.options, 1.0, None);
        memo.meter.lift_limits();
        for &pair in pairs.iter().rev() {
            let (left, right) = self.log.sets(pair as usize);
            let _ = memo.pair(left, right);
        }
        memo.finish()
    }
}
