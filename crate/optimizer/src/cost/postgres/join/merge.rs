//! The merge joins that are offered: of both inputs sorted for the purpose, and of an outer input that is in
//! order already.

use plan::JoinMethod;
use plan::physical::JoinType;
use search::{Input, Offers, Order, OrderKey, Path, SortClass};
use smallvec::SmallVec;

use super::cheapest_for_workers;
use super::pairing::{Equality, Form, Pairing};

pub type MergeKeys<'a> = SmallVec<[Equality<'a>; 4]>;

impl<'a> Pairing<'a> {
    /// Each key leads in turn, since a later join may want the rows in its order.
    pub(super) fn offer_sorted_merges(&self, [outer, inner]: [Input; 2], offers: &mut Offers) {
        let all = self.preferred_order();
        let shared = outer.partial.first().zip(cheapest_for_workers(inner));
        let shared = shared.filter(|_| self.may_share() && self.keeps_order());
        for first in all.keys() {
            let order: Order = [first].into_iter().chain(all.keys()).collect();
            let keys = self.keys_for(order);
            let inner_order = inner_order(&keys, order);
            for (outer, inner) in [(outer.cheapest(), inner.cheapest())]
                .into_iter()
                .chain(shared)
            {
                let sorted = match outer.order.satisfies(order) {
                    true => *outer,
                    false => self.planner.sorted(outer, order, 0, 0),
                };
                let inner = self.sorted_inner(inner, inner_order);
                self.try_merge([&sorted, &inner], order, keys.len(), offers);
            }
        }
    }

    /// Merges an outer path by the keys that its order allows: with the cheapest inner path, sorted, and with
    /// any other that is in order by some of them.
    #[inline]
    pub(super) fn offer_merges(
        &self,
        outer: &Path,
        cheapest: &Path,
        inners: &[Path],
        offers: &mut Offers,
    ) {
        if outer.order.is_empty() && self.join_type != JoinType::Full {
            return;
        }
        let keys = self.keys_for(outer.order);
        let needs_all = !self.keeps_order();
        if (keys.is_empty() && self.join_type != JoinType::Full)
            || (needs_all && keys.len() < self.equalities.len())
        {
            return;
        }
        let order = inner_order(&keys, outer.order);
        self.try_merge(
            [outer, &self.sorted_inner(cheapest, order)],
            outer.order,
            keys.len(),
            offers,
        );
        let tried = cheapest.order.satisfies(order).then_some(cheapest);
        let (mut least, mut soonest) = (tried, tried);
        let shortest = if needs_all { order.len().max(1) } else { 1 };
        for length in (shortest..=order.len()).rev() {
            let prefix = order.prefix(length);
            let count = keys
                .iter()
                .take_while(|key| prefix.has(key.inner.class))
                .count();
            let is_usable = |path: &&Path| {
                path.order.satisfies(prefix)
                    && path.parameters.is_empty()
                    && !(outer.is_partial() && path.needs_leader)
            };
            let best = |is_better: fn(&Path, &Path) -> bool, held: Option<&Path>| {
                let found = inners
                    .iter()
                    .filter(is_usable)
                    .reduce(|a, b| if is_better(b, a) { b } else { a });
                found.filter(|found| held.is_none_or(|held| is_better(found, held)))
            };
            if let Some(inner) = best(Path::is_cheaper_than, least) {
                self.try_merge([outer, inner], outer.order, count, offers);
                least = Some(inner);
            }
            if let Some(inner) = best(Path::is_sooner_than, soonest) {
                if least.is_none_or(|least| least.id != inner.id) {
                    self.try_merge([outer, inner], outer.order, count, offers);
                }
                soonest = Some(inner);
            }
        }
    }

    /// A merge join goes back among its inner rows, which an incremental sort cannot do.
    #[inline]
    fn sorted_inner(&self, inner: &Path, order: Order) -> Path {
        if inner.order.satisfies(order) {
            return *inner;
        }
        self.planner.sorted_by(inner, order, 0, 0, false)
    }

    /// Its `choice` says on how many of the outer order's keys it merges.
    #[inline]
    fn try_merge(&self, inputs: [&Path; 2], order: Order, keys: usize, offers: &mut Offers) {
        let mut path = self.path(JoinMethod::Merge, inputs, order);
        path.choice |= (keys as u64) << Form::BITS;
        self.try_path(path, inputs, offers);
    }

    pub(super) fn keys_of(&self, path: &Path, outer: &Path) -> MergeKeys<'a> {
        let mut keys = self.keys_for(outer.order);
        keys.truncate((path.choice >> Form::BITS) as usize);
        keys
    }

    fn mergeable(&self) -> impl Iterator<Item = &Equality<'a>> {
        let is_open = |class| !self.planner.orders.is_constant(class);
        self.equalities
            .iter()
            .filter(move |it| it.classes().into_iter().all(is_open))
    }

    /// The equalities that rows in some order can be merged on.
    #[inline]
    fn keys_for(&self, order: Order) -> MergeKeys<'a> {
        let mut keys = MergeKeys::new();
        for key in order.keys() {
            let before = keys.len();
            for equality in self.mergeable().filter(|it| it.outer.class == key.class) {
                keys.push(*equality);
            }
            if keys.len() == before {
                break;
            }
        }
        keys
    }

    /// All the keys: those of the order that the query wants first, then those that most later joins can use.
    fn preferred_order(&self) -> Order {
        let orders = &self.planner.orders;
        let mut classes: SmallVec<[SortClass; 4]> =
            self.mergeable().map(|it| it.outer.class).collect();
        let wanted = orders
            .wanted
            .keys()
            .take_while(|key| classes.contains(&key.class));
        let mut order: Order = wanted.collect();
        if order != orders.wanted && order.len() < classes.len() {
            order = Order::NONE;
        }
        let later = |class| {
            orders
                .members(class)
                .filter(|(_, it)| !it.intersects(self.set))
                .count()
        };
        if classes.len() > 1 {
            classes.sort_by_key(|&class| std::cmp::Reverse(later(class)));
        }
        classes
            .into_iter()
            .map(OrderKey::ascending)
            .fold(order, Order::then)
    }
}

/// The order that the inner rows must have, to be merged with outer rows in this one.
#[inline]
fn inner_order(keys: &[Equality], outer: Order) -> Order {
    let inner_key = |equality: &Equality| {
        let key = outer.keys().find(|key| key.class == equality.outer.class)?;
        Some(OrderKey {
            class: equality.inner.class,
            ..key
        })
    };
    keys.iter().filter_map(inner_key).collect()
}
