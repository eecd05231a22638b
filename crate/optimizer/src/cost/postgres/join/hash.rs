//! Hash joins: the inner rows go into a table, in batches if they do not fit, and each outer row probes it.

use plan::JoinMethod;
use plan::physical::{Cost, JoinType, Node, Operator};
use search::{Bill, Input, Offers, Order, Path};

use super::cheapest_for_workers;
use super::pairing::{Equality, Form, Pairing};
use crate::cost::postgres::describe::add_conditions;
use crate::cost::postgres::keys::Key;
use crate::cost::postgres::prices::{
    OUTER, Spend, When, aligned, bytes, pages, power_of_two, whole_rows,
};
use crate::fork::ClauseId;
use crate::settings::PAGE_BYTES;

const POINTER: f64 = 8.0;
/// What PostgreSQL adds to a hash join that one value's rows would overflow, since no batching can split those.
const PROHIBITIVE: f64 = 1e10;

#[derive(Clone, Copy)]
pub struct HashTable {
    buckets: f64,
    pub batches: f64,
}

/// How a key's rows spread over buckets.
#[derive(Clone, Copy)]
pub struct Buckets {
    /// The share of the rows that a probe meets.
    probed: f64,
    commonest: f64,
}

impl Pairing<'_> {
    pub(super) fn offer_hash_joins(&self, [outer, inner]: [Input; 2], offers: &mut Offers) {
        let mut offer = |inputs: [&Path; 2], is_parallel| {
            let path = self.path(JoinMethod::Hash, inputs, Order::NONE);
            self.try_path(
                Path {
                    is_parallel,
                    ..path
                },
                inputs,
                offers,
            );
        };
        let cheapest = [outer.cheapest(), inner.cheapest()];
        let whole = outer.paths.iter().filter(|path| path.parameters.is_empty());
        let soonest = whole.fold(cheapest[0], |best, path| {
            if path.is_sooner_than(best) {
                path
            } else {
                best
            }
        });
        let mut firsts = [soonest, cheapest[0]];
        if self.form == Form::DistinctInner {
            firsts.reverse();
        }
        offer([firsts[0], cheapest[1]], false);
        if firsts[0].id != firsts[1].id {
            offer([firsts[1], cheapest[1]], false);
        }
        // Both inputs may run inside one loop, as long as neither takes its keys from the other.
        if self.form == Form::AsWritten && !self.planner.joins.ordered_sides.is_empty() {
            for probe in keyed_or_cheapest(outer, inner) {
                for build in keyed_or_cheapest(inner, outer) {
                    if !(probe.parameters | build.parameters).is_empty() {
                        offer([probe, build], false);
                    }
                }
            }
        }
        let Some(probe) = outer.partial.first().filter(|_| self.may_share()) else {
            return;
        };
        if let Some(build) = inner.partial.first()
            && self.planner.prices.settings.enable_parallel_hash
        {
            offer([probe, build], true);
        }
        // With a table each, no worker could tell which inner rows had no partner.
        if let Some(build) = cheapest_for_workers(inner).filter(|_| self.keeps_order()) {
            offer([probe, build], false);
        }
    }

    #[inline]
    pub(super) fn hash_table(&self, path: &Path, [outer, inner]: [&Path; 2]) -> HashTable {
        let prices = &self.planner.prices;
        let memory = prices.settings.hash_memory();
        if !path.is_parallel {
            return HashTable::new(inner.rows, inner.width, memory);
        }
        // The processes pool their memory, but only if that lets everything fit.
        let rows = inner.rows * prices.processes(inner.workers);
        let pooled = HashTable::new(rows, inner.width, memory * (f64::from(outer.workers) + 1.0));
        if pooled.batches == 1.0
            && HashTable::fits(rows, inner.width, memory * (f64::from(outer.workers) + 1.0))
        {
            return pooled;
        }
        HashTable::new(rows, inner.width, memory)
    }

    #[inline]
    pub(super) fn price_hashing(
        &self,
        path: &Path,
        inputs @ [outer, inner]: [&Path; 2],
        bill: &mut Bill,
    ) -> HashTable {
        let (prices, keys) = (&self.planner.prices, self.equalities.len() as f64);
        bill.count_disabled(u32::from(!prices.settings.enable_hashjoin));
        bill.consume("produce the inner input", inner);
        bill.spend(
            When::Startup,
            "hash its keys",
            keys * inner.rows,
            prices.operator,
        );
        bill.spend(
            When::Startup,
            "put its rows in the table",
            inner.rows,
            prices.row,
        );
        bill.stream(OUTER, outer);
        bill.spend(
            When::Run,
            "hash its keys",
            keys * outer.rows,
            prices.operator,
        );
        let table = self.hash_table(path, inputs);
        if table.batches > 1.0 {
            let [probed, built] = inputs.map(|input| pages(input.rows, input.width));
            bill.spend(
                When::Startup,
                "write the inner rows out in batches",
                built,
                prices.seq_page,
            );
            bill.spend(
                When::Run,
                "write the outer rows too, and read both back",
                built + 2.0 * probed,
                prices.seq_page,
            );
        }
        table
    }

    #[inline]
    pub(super) fn price_probes(
        &self,
        path: &Path,
        inputs @ [outer, inner]: [&Path; 2],
        table: HashTable,
        bill: &mut Bill,
    ) {
        let (planner, buckets) = (self.planner, table.buckets * table.batches);
        let prices = &planner.prices;
        let (mut probed, mut commonest, mut share) = (1.0_f64, 1.0_f64, 1.0);
        for equality in &self.equalities {
            share *= planner.pairs.selectivity(equality.clause);
            let spread = match self.form {
                Form::DistinctInner => Buckets::even(buckets),
                _ => self.buckets(equality, buckets),
            };
            (probed, commonest) = (probed.min(spread.probed), commonest.min(spread.commonest));
        }
        if bytes(whole_rows(inner.rows * commonest), inner.width) > prices.settings.hash_memory() {
            bill.spend_amount(
                When::Startup,
                "risk one value's rows not fitting in memory",
                1.0,
                PROHIBITIVE,
            );
        }
        // Most rows in a bucket differ in their hashes, and need no real comparison.
        let (comparisons, pairs) = match self.matches {
            None => (
                0.5 * outer.rows * whole_rows(inner.rows * probed),
                whole_rows(share * outer.rows * inner.rows),
            ),
            Some(matches) => {
                let matched = (outer.rows * matches.share).round_ties_even();
                let unmatched = outer.rows - matched;
                let comparisons = 0.5 * matched * whole_rows(inner.rows * probed * matches.scanned)
                    + 0.05 * unmatched * whole_rows(inner.rows / buckets);
                (
                    comparisons,
                    if self.join_type == JoinType::Anti {
                        unmatched
                    } else {
                        matched
                    },
                )
            }
        };
        let keys = self.work_of(self.equalities.iter().map(|it| it.clause));
        prices.evaluate(
            bill,
            When::Run,
            "compare keys within a bucket",
            comparisons,
            keys,
        );
        // Against a unique inner side, PostgreSQL counts far fewer pairs than the join gives.
        let purpose = match self.matches {
            Some(_) => "handle the outer rows that it counts as matched",
            None => "handle the pairs that match",
        };
        bill.spend(When::Run, purpose, pairs, prices.row);
        prices.evaluate(
            bill,
            When::Run,
            "test the other conditions",
            pairs,
            self.work_beside(&self.equalities, path, inputs),
        );
    }

    #[inline]
    fn buckets(&self, equality: &Equality, count: f64) -> Buckets {
        let facts = &self.planner.joins;
        let known = &facts.clauses[equality.clause].buckets[equality.inner_position];
        let own = || Buckets::of(self.planner.keys.of(equality.inner), count);
        if facts.is_tentative.get() {
            return own();
        }
        let buckets = known.get().unwrap_or_else(own);
        known.set(Some(buckets));
        buckets
    }

    /// Puts a Hash over the inner input. Returns the clauses that are its keys.
    pub(super) fn describe_hash(
        &self,
        path: &Path,
        inputs: [&Path; 2],
        node: &mut Node,
    ) -> Vec<ClauseId> {
        let input = node.children.remove(1);
        let cost = Cost {
            startup: input.cost.total,
            ..input.cost
        };
        node.children.push(Node {
            operator: Operator::Hash,
            is_parallel: path.is_parallel,
            batches: self.hash_table(path, inputs).batches,
            terms: Bill::itemize(|bill| bill.consume("produce the input", inputs[1])),
            ..Node::over(input, cost)
        });
        let keys: Vec<ClauseId> = self.equalities.iter().map(|it| it.clause).collect();
        add_conditions(
            node,
            "Hash Cond",
            keys.iter().map(|&key| self.oriented(key)),
        );
        keys
    }
}

fn keyed_or_cheapest<'a>(input: Input<'a>, other: Input) -> impl Iterator<Item = &'a Path> {
    let other = other.set;
    let is_keyed =
        move |path: &&Path| !path.parameters.is_empty() && !path.parameters.intersects(other);
    [input.cheapest()]
        .into_iter()
        .chain(input.paths.iter().filter(is_keyed))
}

impl HashTable {
    /// A row with its headers.
    #[inline]
    fn entry(width: f64) -> f64 {
        32.0 + aligned(width)
    }

    /// What is left once a fiftieth is set aside for the outer input's most common values.
    #[inline]
    fn usable(width: f64, memory: f64) -> f64 {
        let each = HashTable::entry(width) + 84.0;
        memory - ((memory / each).floor() / 50.0).floor() * each
    }

    #[inline]
    fn most_buckets(usable: f64) -> f64 {
        (power_of_two((usable / POINTER).floor() + 1.0) / 2.0).min(f64::from(1 << 26))
    }

    /// The buckets of a table that is held whole: one for each row.
    #[inline]
    fn buckets_for(rows: f64, usable: f64) -> f64 {
        power_of_two(rows.min(HashTable::most_buckets(usable)).max(1024.0))
    }

    #[inline]
    fn fits(rows: f64, width: f64, memory: f64) -> bool {
        let usable = HashTable::usable(width, memory);
        rows * HashTable::entry(width) + POINTER * HashTable::buckets_for(rows, usable) <= usable
    }

    #[inline]
    fn new(rows: f64, width: f64, mut memory: f64) -> HashTable {
        let (entry, usable) = (HashTable::entry(width), HashTable::usable(width, memory));
        if HashTable::fits(rows, width, memory) {
            let buckets = HashTable::buckets_for(rows, usable);
            return HashTable {
                buckets,
                batches: 1.0,
            };
        }
        let most = HashTable::most_buckets(usable);
        let mut buckets = power_of_two((usable / (entry + POINTER)).floor()).min(most);
        let mut batches = power_of_two(
            (rows * entry / (usable - POINTER * buckets))
                .min(most)
                .max(2.0),
        );
        // Each batch has two files with a buffer each. Those must not take more than a larger table would.
        while batches > 1.0 && batches >= (memory / PAGE_BYTES).floor() {
            (buckets, batches, memory) = (2.0 * buckets, batches / 2.0, 2.0 * memory);
        }
        HashTable { buckets, batches }
    }
}

impl Buckets {
    fn even(count: f64) -> Buckets {
        Buckets {
            probed: 1.0 / count,
            commonest: 0.0,
        }
    }

    /// It takes every probe to be for the most common value, so as to avoid building on a skewed key.
    fn of(key: &Key, count: f64) -> Buckets {
        let commonest = key.commonest;
        let mut probed = commonest.max(0.1);
        if !key.is_guess {
            let distinct = whole_rows(key.distinct * key.filtered_rows / key.rows.max(1.0));
            let skew = commonest / ((1.0 - key.nulls) / key.distinct).max(f64::MIN_POSITIVE);
            probed = (skew.max(1.0) / distinct.min(count)).clamp(1e-6, 1.0);
        }
        Buckets { probed, commonest }
    }
}
