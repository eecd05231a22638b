//! The ways to join two sets: `merge`, `nested_loop` and `hash`, in the order in which PostgreSQL tries them.
//!
//! Most paths lose. So each is priced in two halves, and the second is skipped if the first has already
//! cost more than a path that the set keeps.

mod deduplicate;
mod facts;
mod hash;
mod merge;
mod merge_cost;
mod nested_loop;
mod pairing;
mod rescan;

use plan::JoinMethod;
use plan::physical::{JoinType, Node, Operator};
use search::{Bill, Input, Join, Joint, Offers, Order, Path};

pub use self::facts::JoinFacts;
use self::pairing::{Form, Pairing};
pub use self::rescan::price_materialize;
use super::Planner;
use super::describe::add_conditions;
use crate::fork::ClauseId;

pub(super) fn offer(planner: &Planner, join: &Join, offers: &mut Offers) {
    let is_early = join.joint.deduplicates;
    // Every path of a set is as wide as its first.
    let width = offers.kept().first().map(|path| path.width);
    let width = width.unwrap_or_else(|| planner.widths.of(join.outer.set | join.inner.set));
    if !is_early {
        Pairing::new(planner, join, Form::AsWritten, width).offer(offers);
    }
    if join.has_mirror {
        return;
    }
    // A semi join's right side can instead lose its duplicates, and be joined like any other set.
    let (mut own, mut mirror) = (*join, mirrored(join));
    if join.is_mirror {
        std::mem::swap(&mut own, &mut mirror);
    }
    for join in [Some(own), join.is_mirror.then_some(mirror)]
        .into_iter()
        .flatten()
    {
        if let Some(form) = planner.deduplicated_form(&join) {
            Pairing::new(planner, &join, form, width).offer(offers);
        }
    }
    // PostgreSQL refuses a full join with no equality. And another search may have fixed the sides.
    if offers.kept().iter().all(|path| !path.parameters.is_empty()) {
        let form = planner.deduplicated_form(join).filter(|_| is_early);
        Pairing::new(planner, join, form.unwrap_or(Form::AsWritten), width)
            .offer_last_resort(offers);
    }
}

fn mirrored<'a>(join: &Join<'a>) -> Join<'a> {
    Join {
        outer: join.inner,
        inner: join.outer,
        joint: Joint {
            reversed: !join.joint.reversed,
            ..join.joint
        },
        ..*join
    }
}

pub(super) fn price(
    planner: &Planner,
    join: &Join,
    path: &Path,
    inputs: [&Path; 2],
    bill: &mut Bill,
) {
    planner.joins.is_tentative.set(path.lost_early);
    Pairing::new(planner, join, Form::of(path), path.width).price(path, inputs, bill, |_| true);
    planner.joins.is_tentative.set(false);
}

pub(super) fn describe(
    planner: &Planner,
    join: &Join,
    path: &Path,
    inputs: [&Path; 2],
    mut node: Node,
) -> Node {
    let pairing = Pairing::new(planner, join, Form::of(path), path.width);
    node.join = Some(pairing.join_type);
    node.is_inner_unique = pairing.is_inner_unique;
    let mut clauses = pairing.clauses_of(path, inputs);
    let keys = match path.method() {
        Some(JoinMethod::Hash) => pairing.describe_hash(path, inputs, &mut node),
        Some(JoinMethod::Merge) => pairing.describe_merge(path, inputs, &mut node),
        _ => Vec::new(),
    };
    clauses.retain(|clause| !keys.contains(clause));
    let exprs = |clauses: Vec<ClauseId>| {
        let exprs = clauses.into_iter().map(|id| pairing.oriented(id));
        exprs.filter(|expr| expr.as_literal().is_none())
    };
    let decides = |clause: &ClauseId| planner.pairs.is_join_condition(&pairing.pair, *clause);
    let (conditions, filters) = clauses.into_iter().partition(decides);
    add_conditions(&mut node, "Join Filter", exprs(conditions));
    add_conditions(&mut node, "Filter", exprs(filters));
    node
}

impl Pairing<'_> {
    fn offer(mut self, offers: &mut Offers) {
        let settings = &self.planner.prices.settings;
        let deduplicated = self.deduplicated_input(offers);
        let mut inputs = [self.outer, self.inner];
        if let Some((side, path)) = &deduplicated {
            inputs[*side] = Input::of(path, inputs[*side].rows);
        }
        let is_full = self.join_type == JoinType::Full;
        self.may_merge &= settings.enable_mergejoin || is_full;
        if self.may_merge {
            self.offer_sorted_merges(inputs, offers);
        }
        let materialized = self.materialized(inputs[1].cheapest());
        let may_loop = self.may_loop();
        let loop_inners = self.loop_inners(inputs[1], materialized.as_ref());
        for outer in inputs[0]
            .paths
            .iter()
            .filter(|it| !it.parameters.intersects(self.inner.set))
        {
            if may_loop {
                self.offer_loops(outer, &loop_inners, offers);
            }
            if self.may_merge && self.form != Form::DistinctOuter {
                self.offer_merges(outer, inputs[1].cheapest(), inputs[1].paths, offers);
            }
        }
        if self.may_share() && may_loop && !inputs[0].partial.is_empty() {
            let safe = || loop_inners.iter().filter(|(inner, _)| !inner.needs_leader);
            let inners: Vec<_> = safe().copied().collect();
            for outer in inputs[0].partial {
                self.offer_loops(outer, &inners, offers);
            }
            if self.may_merge
                && let Some(inner) = cheapest_for_workers(inputs[1])
            {
                for outer in inputs[0].partial {
                    self.offer_merges(outer, inner, inputs[1].paths, offers);
                }
            }
        }
        if !self.equalities.is_empty() && (settings.enable_hashjoin || is_full) {
            self.offer_hash_joins(inputs, offers);
        }
    }

    fn offer_last_resort(&self, offers: &mut Offers) {
        let mut inputs = [*self.outer.cheapest(), *self.inner.cheapest()];
        if let Some((side, path)) = self.deduplicated_input(offers) {
            inputs[side] = path;
        }
        self.try_path(
            self.path(JoinMethod::RowLoop, inputs.each_ref(), Order::NONE),
            inputs.each_ref(),
            offers,
        );
    }

    /// Not yet priced. It is in as much of `order` as is of any use.
    #[inline]
    fn path(&self, method: JoinMethod, [outer, inner]: [&Path; 2], order: Order) -> Path {
        let path = Path::join(outer, inner);
        Path {
            operator: Operator::Join(method),
            choice: self.form as u64,
            order: if self.keeps_order() {
                self.planner.orders.useful(order, self.set)
            } else {
                Order::NONE
            },
            needs_leader: path.needs_leader || self.needs_leader,
            width: self.width,
            ..path
        }
    }

    #[inline]
    fn try_path(&self, mut path: Path, inputs: [&Path; 2], offers: &mut Offers) {
        if !path.parameters.is_empty() && !self.is_worth_parameters(&path, inputs[1]) {
            return;
        }
        let (mut bill, mut beaten_by) = (Bill::default(), None);
        let is_tentative = &self.planner.joins.is_tentative;
        let is_priced = self.price(&path, inputs, &mut bill, |bill| {
            beaten_by = offers.beaten_by(&path, bill.cost());
            is_tentative.set(beaten_by.is_some());
            beaten_by.is_none() || offers.is_recording()
        });
        path.lost_early = is_tentative.replace(false);
        if !is_priced {
            return;
        }
        bill.settle(&mut path);
        if path.method() == Some(JoinMethod::Hash) {
            path.spills = self.hash_table(&path, inputs).batches > 1.0;
        }
        match beaten_by {
            Some(by) => offers.push_beaten(path, &inputs, by),
            None => offers.push_over(path, &inputs),
        }
    }

    /// Writes the first half of the cost and then, if `goes_on` says so, the rest.
    #[inline]
    fn price(
        &self,
        path: &Path,
        inputs: [&Path; 2],
        bill: &mut Bill,
        goes_on: impl FnOnce(&Bill) -> bool,
    ) -> bool {
        bill.count_disabled(inputs[0].cost.disabled + inputs[1].cost.disabled);
        let finished = match path.method() {
            Some(JoinMethod::Hash) => {
                let table = self.price_hashing(path, inputs, bill);
                goes_on(bill).then(|| self.price_probes(path, inputs, table, bill))
            }
            Some(JoinMethod::Merge) => {
                let merge = self.price_reading(path, inputs, bill);
                goes_on(bill).then(|| self.price_merging(path, inputs, &merge, bill))
            }
            _ => {
                let rescan = self.price_looping(inputs, bill);
                goes_on(bill).then(|| self.price_matching(path, inputs, rescan, bill))
            }
        };
        if finished.is_some() {
            bill.give(
                self.planner
                    .prices
                    .share(self.rows_of(path, inputs), path.workers),
            );
        }
        finished.is_some()
    }
}

/// The cheapest whole path that each worker can run by itself.
fn cheapest_for_workers<'a>(input: Input<'a>) -> Option<&'a Path> {
    let mut paths = [input.cheapest()].into_iter().chain(input.paths);
    paths.find(|path| !path.needs_leader && path.parameters.is_empty())
}
