//! Nested loops: the inner input runs again for each outer row, perhaps with that row's values as its keys.

use plan::JoinMethod;
use plan::physical::{Cost, JoinType, Operator};
use search::{Bill, Input, Offers, Path};
use smallvec::SmallVec;

use super::pairing::{Form, Pairing};
use crate::cost::postgres::prices::{OUTER, Spend, When};

/// An inner input, and whether its rows can be cached by key.
pub type Inner<'p> = (&'p Path, bool);

impl Pairing<'_> {
    /// The inner input with its rows kept for reading again, unless it keeps them anyway.
    pub(super) fn materialized(&self, inner: &Path) -> Option<Path> {
        let is_useful = self.planner.prices.settings.enable_material
            && self.may_loop()
            && self.form != Form::DistinctInner
            && !inner.operator.keeps_rows();
        is_useful.then(|| {
            self.planner
                .priced_above(&self.inner, inner.under(Operator::Materialize), inner)
        })
    }

    /// The cheapest path, every path that takes keys, and then the materialized one.
    pub(super) fn loop_inners<'p>(
        &self,
        inner: Input<'p>,
        materialized: Option<&'p Path>,
    ) -> SmallVec<[Inner<'p>; 8]> {
        let mut inners = SmallVec::new();
        if self.may_loop() {
            inners.push((inner.cheapest(), false));
            for keyed in inner.paths.iter().filter(|it| !it.parameters.is_empty()) {
                inners.push((keyed, self.may_memoize(keyed)));
            }
            if let Some(materialized) = materialized {
                inners.push((materialized, false));
            }
        }
        inners
    }

    /// A cached scan is complete only if it ran to its end, or could have had no second row.
    fn may_memoize(&self, inner: &Path) -> bool {
        let planner = self.planner;
        let tests_all = || {
            let taken = planner
                .pairs
                .clauses
                .taken_from(inner.parameters, inner.set);
            self.pair
                .clauses
                .iter()
                .all(|clause| taken.contains(clause))
        };
        planner.prices.settings.enable_memoize
            && self.outer.rows >= 2.0
            && inner.set.is_single()
            && inner.parameters.is_subset(self.outer.set)
            && !matches!(self.join_type, JoinType::Semi | JoinType::Anti)
            && (!self.is_inner_unique || tests_all())
            && planner.cache_keys(inner).is_some()
    }

    #[inline]
    pub(super) fn offer_loops(&self, outer: &Path, inners: &[Inner], offers: &mut Offers) {
        let order = self
            .path(JoinMethod::RowLoop, [outer, outer], outer.order)
            .order;
        let mut offer = |inner: &Path| {
            let path = self.path(JoinMethod::RowLoop, [outer, inner], search::Order::NONE);
            self.try_path(Path { order, ..path }, [outer, inner], offers);
        };
        for &(inner, may_memoize) in inners {
            offer(inner);
            if may_memoize {
                offer(&self.planner.priced_above(
                    &self.inner,
                    inner.under(Operator::Memoize),
                    inner,
                ));
            }
        }
    }

    /// Returns the cost of running the inner input again.
    #[inline]
    pub(super) fn price_looping(&self, [outer, inner]: [&Path; 2], bill: &mut Bill) -> Cost {
        let (again, repeats) = (
            self.planner.rescan(inner, outer.rows),
            (outer.rows - 1.0).max(0.0),
        );
        bill.count_disabled(u32::from(!self.planner.prices.settings.enable_nestloop));
        bill.stream(OUTER, outer);
        bill.spend_on(
            When::Startup,
            "start the inner input",
            1.0,
            inner.cost.startup,
            inner,
        );
        bill.spend_on(
            When::Run,
            "start it again for each other outer row",
            repeats,
            again.startup,
            inner,
        );
        if self.matches.is_none() {
            bill.spend_on(
                When::Run,
                "run the inner input",
                1.0,
                inner.cost.run(),
                inner,
            );
            bill.spend_on(
                When::Run,
                "run it again for each other outer row",
                repeats,
                again.run(),
                inner,
            );
        }
        again
    }

    #[inline]
    pub(super) fn price_matching(
        &self,
        path: &Path,
        inputs @ [outer, inner]: [&Path; 2],
        again: Cost,
        bill: &mut Bill,
    ) {
        let (planner, clauses) = (self.planner, self.clauses_of(path, inputs));
        let (outer_rows, inner_rows) = (outer.rows.max(1.0), inner.rows.max(1.0));
        let mut pairs = outer_rows * inner_rows;
        if let Some(matches) = self.matches {
            let mut matched = (outer_rows * matches.share).round_ties_even();
            let mut unmatched = outer_rows - matched;
            pairs = matched * inner_rows * matches.scanned;
            let is_lookup = clauses.is_empty()
                && inner.set.is_single()
                && planner.relations[inner.set.lowest()].is_looked_up(inner);
            let first = if is_lookup { matches.scanned } else { 1.0 };
            if is_lookup {
                // An index soon finds that there is no partner.
                (matched, unmatched) = (matched - 1.0, unmatched / inner_rows);
            } else {
                pairs += unmatched * inner_rows;
                *(if unmatched >= 1.0 {
                    &mut unmatched
                } else {
                    &mut matched
                }) -= 1.0;
            }
            let scans = matched.max(0.0) * matches.scanned;
            bill.spend_on(
                When::Run,
                "run the inner input",
                first,
                inner.cost.run(),
                inner,
            );
            bill.spend_on(
                When::Run,
                "run it up to each other row's partner",
                scans,
                again.run(),
                inner,
            );
            bill.spend_on(
                When::Run,
                "run it for the rows that have none",
                unmatched,
                again.run(),
                inner,
            );
        }
        bill.spend(
            When::Run,
            "handle the pairs of rows",
            pairs,
            planner.prices.row,
        );
        planner
            .prices
            .evaluate(bill, When::Run, "test them", pairs, self.work_of(clauses));
    }
}
