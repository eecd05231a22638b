//! Gather and Gather Merge, which collect the rows of a partial path from its workers.

use plan::physical::Operator;
use search::{Bill, Input, Offers, Order, Path};

use super::Planner;
use super::prices::{INPUT, Spend, When, whole_rows};

/// A Gather's `choice`, if its rows are not those of a set of relations but whatever its workers give.
const ROWS_OF_WORKERS: u64 = 1;

type Visit<'v> = &'v mut dyn FnMut(&Path, &mut Offers);

impl Planner {
    /// Gathers the partial paths that have been offered so far.
    pub(super) fn offer_gathers(&self, set: &Input, stage: u8, offers: &mut Offers) {
        if !offers.partial().is_empty() {
            let partial = offers.partial().to_vec();
            self.for_each_gather(set, &partial, stage, offers, &mut |path, offers| {
                offers.push(*path)
            });
        }
    }

    /// Gathers some partial paths: as they are, and in the order that is wanted.
    pub(super) fn for_each_gather(
        &self,
        set: &Input,
        partial: &[Path],
        stage: u8,
        offers: &mut Offers,
        visit: Visit,
    ) {
        if let Some(cheapest) = partial.first() {
            visit(
                &self.gathered(Operator::Gather, set, cheapest, stage),
                offers,
            );
        }
        for path in partial.iter().filter(|path| !path.order.is_empty()) {
            visit(
                &self.gathered(Operator::GatherMerge, set, path, stage),
                offers,
            );
        }
        // Above the joins, every key has been computed.
        let order = if stage > 1 {
            self.upper.gathered_order(stage)
        } else {
            self.orders.wanted_of(set.set)
        };
        self.for_each_sorted_gather(set, partial, order, (stage, 0), offers, visit);
    }

    /// Has the workers sort their rows first. `bound` is as for a sort.
    pub(super) fn for_each_sorted_gather(
        &self,
        set: &Input,
        partial: &[Path],
        order: Order,
        (stage, bound): (u8, u64),
        offers: &mut Offers,
        visit: Visit,
    ) {
        for path in partial.iter().filter(|path| !path.order.satisfies(order)) {
            if let Some(sorted) = self.in_order(path, &partial[0], order, stage, bound) {
                let sorted = offers.store(sorted);
                visit(
                    &self.gathered(Operator::GatherMerge, set, &sorted, stage),
                    offers,
                );
            }
        }
    }

    fn gathered(&self, operator: Operator, set: &Input, input: &Path, stage: u8) -> Path {
        let path = Path {
            stage,
            choice: if stage > 1 { ROWS_OF_WORKERS } else { 0 },
            order: if operator == Operator::Gather {
                Order::NONE
            } else {
                input.order
            },
            workers: 0,
            needs_leader: true,
            ..input.under(operator)
        };
        self.priced_above(set, path, input)
    }

    pub(super) fn price_gather(&self, set: &Input, path: &Path, input: &Path, bill: &mut Bill) {
        let prices = &self.prices;
        let rows = match path.choice {
            ROWS_OF_WORKERS => whole_rows(input.rows * prices.processes(input.workers)),
            _ => set.rows,
        };
        bill.give(rows);
        bill.stream(INPUT, input);
        bill.spend(
            When::Startup,
            "start the workers",
            1.0,
            prices.parallel_setup,
        );
        bill.spend(
            When::Run,
            "pass the rows to the leader",
            rows,
            prices.parallel_row,
        );
        if path.operator == Operator::GatherMerge {
            let streams = f64::from(input.workers) + 1.0;
            let comparisons = 2.0 * libm::log2(streams);
            bill.count_disabled(u32::from(!prices.settings.enable_gathermerge));
            bill.spend(
                When::Startup,
                "compare the first rows",
                streams * comparisons,
                prices.operator,
            );
            bill.spend(
                When::Run,
                "merge the workers' rows",
                rows * (comparisons + 1.0),
                prices.operator,
            );
            bill.spend(
                When::Run,
                "wait for the slowest worker",
                0.05 * rows,
                prices.parallel_row,
            );
        }
    }
}
