//! What a merge join costs. It starts at the first key that both inputs have, and stops when either runs out.

use plan::Comparison;
use plan::physical::{JoinType, Node, Operator};
use search::{Bill, OrderKey, Path};

use super::merge::MergeKeys;
use super::pairing::{Equality, Form, Pairing};
use crate::cost::postgres::describe::add_conditions;
use crate::cost::postgres::keys::Key;
use crate::cost::postgres::prices::{INPUT, Spend, When, bytes, whole_rows};
use crate::fork::ClauseId;

/// The part of an input that is read: the share before the first key that can match, and the share up to the last.
#[derive(Clone, Copy)]
pub struct Overlap {
    start: f64,
    end: f64,
}

const WHOLE: Overlap = Overlap {
    start: 0.0,
    end: 1.0,
};

pub struct Merge<'a> {
    keys: MergeKeys<'a>,
    /// For each input, in rows.
    read: [Overlap; 2],
    /// The cost of reading that part of the inner input once.
    inner_run: f64,
}

/// What it takes to read inner rows again, for outer rows with one key.
struct Repeats {
    pairs: f64,
    /// How often the average inner row is read.
    ratio: f64,
    /// The inner rows are materialized.
    are_kept: bool,
}

impl<'a> Pairing<'a> {
    #[inline]
    pub(super) fn price_reading(
        &self,
        path: &Path,
        inputs: [&Path; 2],
        bill: &mut Bill,
    ) -> Merge<'a> {
        const PURPOSES: [[&str; 3]; 2] = [
            [
                "start the outer input",
                "skip its rows below the other's first key",
                "run it up to the other's last key",
            ],
            [
                "start the inner input",
                "skip its rows below the other's first key",
                "run it up to the other's last key",
            ],
        ];
        let keys = self.keys_of(path, inputs[0]);
        let mut read = [WHOLE; 2];
        if let (Some(first), Some(order)) = (keys.first(), inputs[0].order.keys().next()) {
            read = self.overlaps(first, order);
        }
        // An input whose unmatched rows are wanted is read whole.
        match self.join_type {
            JoinType::Left | JoinType::Anti => read[0] = WHOLE,
            JoinType::Right | JoinType::RightAnti => read[1] = WHOLE,
            JoinType::Full => read = [WHOLE; 2],
            _ => {}
        }
        bill.count_disabled(u32::from(!self.planner.prices.settings.enable_mergejoin));
        let mut inner_run = 0.0;
        for ((input, read), [start, skip, run]) in inputs.into_iter().zip(&mut read).zip(PURPOSES) {
            let rows = input.rows.max(1.0);
            (read.start, read.end) = (
                (rows * read.start).round_ties_even(),
                whole_rows(rows * read.end),
            );
            bill.spend_on(When::Startup, start, 1.0, input.cost.startup, input);
            bill.spend_on(
                When::Startup,
                skip,
                read.start / rows,
                input.cost.run(),
                input,
            );
            bill.spend_on(
                When::Run,
                run,
                (read.end - read.start) / rows,
                input.cost.run(),
                input,
            );
            inner_run = (read.end - read.start) / rows * input.cost.run();
        }
        Merge {
            keys,
            read,
            inner_run,
        }
    }

    #[inline]
    pub(super) fn price_merging(
        &self,
        path: &Path,
        inputs: [&Path; 2],
        merge: &Merge,
        bill: &mut Bill,
    ) {
        let (prices, [outer, inner]) = (&self.planner.prices, merge.read);
        let Repeats {
            pairs,
            ratio,
            are_kept,
        } = self.repeats(path, inputs, merge);
        if are_kept {
            bill.spend(
                When::Run,
                "keep the inner rows, to go back to",
                inner.end * ratio,
                prices.operator,
            );
        } else {
            bill.spend_on(
                When::Run,
                "go back among the inner rows",
                ratio - 1.0,
                merge.inner_run,
                inputs[1],
            );
        }
        let keys = self.work_of(merge.keys.iter().map(|key| key.clause));
        let skipped = outer.start + inner.start * ratio;
        prices.evaluate(
            bill,
            When::Startup,
            "compare the keys that are skipped",
            skipped,
            keys.without_setup(),
        );
        prices.evaluate(
            bill,
            When::Run,
            "compare the other keys",
            outer.end + inner.end * ratio - skipped,
            keys,
        );
        bill.spend(When::Run, "handle the pairs that match", pairs, prices.row);
        prices.evaluate(
            bill,
            When::Run,
            "test the other conditions",
            pairs,
            self.work_beside(&merge.keys, path, inputs),
        );
    }

    #[inline]
    fn repeats(&self, path: &Path, inputs @ [outer, inner]: [&Path; 2], merge: &Merge) -> Repeats {
        let (pairs, prices) = (&self.planner.pairs, &self.planner.prices);
        let share: f64 = merge
            .keys
            .iter()
            .map(|key| pairs.selectivity(key.clause))
            .product();
        let pairs = whole_rows(share * outer.rows * inner.rows);
        if self.matches.is_some() && merge.keys.len() == self.clauses_of(path, inputs).len() {
            return Repeats {
                pairs,
                ratio: 1.0,
                are_kept: false,
            };
        }
        let mut ratio = 1.0;
        if self.form != Form::DistinctOuter {
            ratio += (pairs - inner.rows.max(1.0)).max(0.0) / merge.read[1].end;
        }
        let may_keep = prices.settings.enable_material;
        let is_cheaper =
            prices.operator.value * merge.read[1].end * ratio < merge.inner_run * (ratio - 1.0);
        let must_keep = match inner.operator {
            // A sort on disk does its last merge as it goes, if nobody goes back.
            Operator::Sort => {
                may_keep && bytes(inner.rows, inner.width) > prices.settings.work_memory()
            }
            Operator::IndexScan(_) | Operator::IndexOnlyScan(_) => false,
            _ => true,
        };
        Repeats {
            pairs,
            ratio,
            are_kept: must_keep || (may_keep && is_cheaper),
        }
    }

    /// Of the outer input and of the inner one, as shares.
    #[inline]
    fn overlaps(&self, equality: &Equality, order: OrderKey) -> [Overlap; 2] {
        let mut sides = [equality.outer, equality.inner];
        let is_reversed = equality.inner_position == 0;
        if is_reversed {
            sides.reverse();
        }
        let known = &self.planner.joins.clauses[equality.clause].overlaps;
        let known = &known[2 * usize::from(order.descending) + usize::from(order.nulls_first)];
        let [a, b] = *known.get_or_init(|| {
            overlaps(sides.map(|side| self.planner.keys.of(side)), order).unwrap_or([WHOLE; 2])
        });
        if is_reversed { [b, a] } else { [a, b] }
    }

    /// Puts a Materialize over the inner input if it needs one. Returns the clauses that are its keys.
    pub(super) fn describe_merge(
        &self,
        path: &Path,
        inputs: [&Path; 2],
        node: &mut Node,
    ) -> Vec<ClauseId> {
        let merge = self.price_reading(path, inputs, &mut Bill::default());
        if self.repeats(path, inputs, &merge).are_kept {
            let price = |bill: &mut Bill| {
                bill.count_disabled(inputs[1].cost.disabled);
                bill.stream(INPUT, inputs[1]);
                bill.spend(
                    When::Run,
                    "keep the rows",
                    inputs[1].rows,
                    self.planner.prices.operator,
                );
            };
            let input = node.children.remove(1);
            node.children.push(Node {
                operator: Operator::Materialize,
                terms: Bill::itemize(price),
                ..Node::over(input, Bill::sum(price))
            });
        }
        let keys: Vec<ClauseId> = merge.keys.iter().map(|key| key.clause).collect();
        add_conditions(
            node,
            "Merge Cond",
            keys.iter().map(|&key| self.oriented(key)),
        );
        keys
    }
}

fn overlaps(keys: [&Key; 2], order: OrderKey) -> Option<[Overlap; 2]> {
    let mut ranges = [keys[0].range()?, keys[1].range()?];
    let (mut before, mut up_to) = (Comparison::Less, Comparison::LessOrEqual);
    if order.descending {
        ranges.iter_mut().for_each(|range| range.reverse());
        (before, up_to) = (before.flipped(), up_to.flipped());
    }
    let overlap = |own: usize, other: usize| {
        Some(Overlap {
            start: keys[own].share(before, ranges[other][0])?,
            end: keys[own].share(up_to, ranges[other][1])?,
        })
    };
    let estimated = [overlap(0, 1)?, overlap(1, 0)?];
    Some([0, 1].map(|own| {
        // Only one input can start late, and only one can stop early.
        let (mut read, other) = (estimated[own], estimated[1 - own]);
        if read.start <= other.start {
            read.start = 0.0;
        }
        if read.end >= other.end {
            read.end = 1.0;
        }
        if order.nulls_first {
            (read.start, read.end) = (
                (read.start + keys[own].nulls).min(1.0),
                (read.end + keys[own].nulls).min(1.0),
            );
        }
        if read.start < read.end { read } else { WHOLE }
    }))
}
