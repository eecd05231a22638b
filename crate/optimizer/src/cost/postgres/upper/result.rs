//! ORDER BY and LIMIT.

use plan::physical::Operator;
use search::{Bill, Input, Offers, Path};

use super::above;
use crate::cost::postgres::Planner;
use crate::cost::postgres::prices::{Spend, When};
use crate::physical::Limit;

impl Planner {
    pub(super) fn offer_sorts(&self, stage: u8, input: &Input, offers: &mut Offers) {
        let upper = &self.upper;
        let bound = upper.limit.and_then(Limit::bound).unwrap_or(0);
        let mut finish = |sorted: &Path, offers: &mut Offers| match &upper.targets.after_sort {
            Some(target) => {
                let operator = if sorted.operator.can_compute() {
                    Operator::Project
                } else {
                    Operator::Result
                };
                self.offer_above(above(sorted, operator, stage, target), sorted, offers);
            }
            None => offers.push(*sorted),
        };
        for path in input.paths {
            if let Some(sorted) = self.in_order(path, input.cheapest(), upper.order, stage, bound) {
                finish(&sorted, offers);
            }
        }
        self.for_each_sorted_gather(
            input,
            input.partial,
            upper.order,
            (stage, bound),
            offers,
            &mut finish,
        );
    }

    pub(super) fn offer_limits(&self, stage: u8, input: &Input, offers: &mut Offers) {
        for path in input.paths {
            self.offer_above(
                Path {
                    stage,
                    ..path.under(Operator::Limit)
                },
                path,
                offers,
            );
        }
    }

    pub(super) fn price_limit(&self, input: &Path, bill: &mut Bill) {
        if let Some(limit) = self.upper.limit {
            let count = limit.count.map(|count| count.among(input.rows));
            price_first_rows(input, limit.offset.among(input.rows), count, bill);
        }
    }
}

/// It pays for all of its input's start, but only for its share of the rest. That is how a plan that starts
/// sooner can win.
pub fn price_first_rows(input: &Path, offset: u64, count: Option<u64>, bill: &mut Bill) {
    let all = input.rows.max(1.0);
    let skipped = (offset as f64).min(all);
    let mut rows = (all - skipped).max(1.0);
    let mut share = 1.0 - skipped / all;
    if let Some(count) = count {
        rows = rows.min(count.max(1) as f64);
        share = rows / all;
    }
    bill.spend_on(
        When::Startup,
        "start the input",
        1.0,
        input.cost.startup,
        input,
    );
    bill.spend_on(
        When::Startup,
        "skip the rows of OFFSET",
        skipped / all,
        input.cost.run(),
        input,
    );
    bill.spend_on(
        When::Run,
        "run it for the rows that are wanted",
        share,
        input.cost.run(),
        input,
    );
    bill.give(rows);
}
