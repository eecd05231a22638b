//! When one path makes another needless.
//!
//! A dearer plan can still be part of the best whole: its rows may arrive in an order that saves a later
//! sort (Selinger's *interesting orders*), or its first row may come sooner. And one that takes its keys from
//! an outer loop cannot replace one that needs none. So a path goes only when another *dominates* it.

use plan::physical::Cost;

use crate::{Order, Path, RelSet};

/// PostgreSQL takes costs within 1% of each other for equal, which keeps its lists short.
pub const FUZZ: f64 = 1.01;
/// Paths that are alike in all else differ only by more than rounding.
const ROUNDING: f64 = 1.000_000_000_1;

#[derive(Clone, Copy, Debug)]
pub enum Pruning {
    /// A path dominates another if it is no worse in any way.
    Exact { interesting_orders: bool },
    /// The same, but costs are compared fuzzily, and an early first row counts only where it can matter.
    Fuzzy {
        /// Not all of the block's rows may be wanted, as under a LIMIT.
        stops_early: bool,
        /// The relations that a semi or anti join reads only up to the first match.
        probed: RelSet,
    },
}

/// Which of two paths stays.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Survivor {
    New,
    Old,
    Both,
}

#[derive(Clone, Copy, PartialEq)]
enum Better {
    First,
    Second,
    Neither,
    /// Each is better in its own way.
    Each,
}

impl Better {
    #[inline]
    fn of(first_is_as_good: bool, second_is_as_good: bool) -> Better {
        match (first_is_as_good, second_is_as_good) {
            (true, true) => Better::Neither,
            (true, false) => Better::First,
            (false, true) => Better::Second,
            (false, false) => Better::Each,
        }
    }

    /// Taking two respects together.
    #[inline]
    fn and(self, other: Better) -> Better {
        match (self, other) {
            (Better::Neither, verdict) | (verdict, Better::Neither) => verdict,
            _ if self == other => self,
            _ => Better::Each,
        }
    }

    #[inline]
    fn by_order(a: Order, b: Order) -> Better {
        Better::of(a.satisfies(b), b.satisfies(a))
    }

    /// The lower, where they differ by more than `fuzz`.
    #[inline]
    fn by_amount(a: f64, b: f64, fuzz: f64) -> Better {
        Better::of(a <= b * fuzz, b <= a * fuzz)
    }
}

/// The order of a path that runs inside a loop is of no use.
#[inline]
fn usable_order(path: &Path) -> Order {
    if path.parameters.is_empty() {
        path.order
    } else {
        Order::NONE
    }
}

impl Pruning {
    #[inline]
    pub(super) fn survivor(self, new: &Path, old: &Path) -> Survivor {
        let better = match self {
            Pruning::Exact { interesting_orders } => {
                let holds = |a: &Path, b: &Path| {
                    a.cost.total <= b.cost.total
                        && (!interesting_orders || a.order.satisfies(b.order))
                        && a.cost.startup <= b.cost.startup
                        && a.parameters.is_subset(b.parameters)
                };
                let is_beaten = new.cost.total < old.cost.total && holds(new, old);
                Better::of(is_beaten, holds(old, new))
            }
            Pruning::Fuzzy { .. } if new.is_partial() => compare_partial(new, old),
            Pruning::Fuzzy { .. } => self.compare_fuzzily(new, old),
        };
        match better {
            Better::First => Survivor::New,
            Better::Second | Better::Neither => Survivor::Old,
            Better::Each => Survivor::Both,
        }
    }

    /// Those of some paths that none of the others dominates, for a list that is not the memo's.
    pub fn survivors(self, paths: Vec<Path>) -> Vec<Path> {
        let mut kept: Vec<Path> = Vec::new();
        for new in paths {
            let mut is_beaten = false;
            kept.retain(|old| {
                let survivor = if is_beaten {
                    Survivor::Both
                } else {
                    self.survivor(&new, old)
                };
                is_beaten |= survivor == Survivor::Old;
                survivor != Survivor::New
            });
            if !is_beaten {
                kept.insert(self.place(&new, &kept, None), new);
            }
        }
        kept
    }

    /// Whether a path with these parameters is kept for giving its first row sooner.
    #[inline]
    pub fn values_startup(self, path: &Path) -> bool {
        match self {
            Pruning::Exact { .. } => true,
            _ if path.is_partial() => false,
            Pruning::Fuzzy { stops_early, .. } if path.parameters.is_empty() => stops_early,
            Pruning::Fuzzy { probed, .. } => path.set.is_single() && probed.intersects(path.set),
        }
    }

    #[inline]
    fn compare_fuzzily(self, new: &Path, old: &Path) -> Better {
        let by_cost = self.compare_costs(new, old, FUZZ);
        if by_cost == Better::Each {
            return by_cost;
        }
        let (a, b) = (new.parameters, old.parameters);
        let by_use = Better::by_order(usable_order(new), usable_order(old))
            .and(Better::of(a.is_subset(b), b.is_subset(a)));
        let by_rows = Better::by_amount(new.rows, old.rows, 1.0);
        let by_safety = Better::of(
            new.needs_leader <= old.needs_leader,
            old.needs_leader <= new.needs_leader,
        );
        match by_cost.and(by_use) {
            Better::Neither => [by_safety, by_rows]
                .into_iter()
                .find(|&better| better != Better::Neither)
                .unwrap_or_else(|| match self.compare_costs(new, old, ROUNDING) {
                    Better::First => Better::First,
                    _ => Better::Second,
                }),
            better => better.and(by_rows).and(by_safety),
        }
    }

    #[inline]
    fn compare_costs(self, a: &Path, b: &Path, fuzz: f64) -> Better {
        if a.cost.disabled != b.cost.disabled {
            let is_fewer = a.cost.disabled < b.cost.disabled;
            return Better::of(is_fewer, !is_fewer);
        }
        let by_total = Better::by_amount(a.cost.total, b.cost.total, fuzz);
        let by_startup = Better::by_amount(a.cost.startup, b.cost.startup, fuzz);
        match by_total {
            Better::First if !self.values_startup(b) => by_total,
            Better::Second if !self.values_startup(a) => by_total,
            _ => by_total.and(by_startup),
        }
    }

    /// The kept path that is sure to beat a new one, which will cost at `least` so much.
    #[inline]
    pub(super) fn beating<'k>(self, new: &Path, least: Cost, kept: &'k [Path]) -> Option<&'k Path> {
        let Cost { startup, total, .. } = least;
        let is_cheaper = |old: &&Path| match old.cost.disabled.cmp(&least.disabled) {
            std::cmp::Ordering::Equal => total > old.cost.total * FUZZ,
            by_count => by_count.is_lt(),
        };
        let values_startup = self.values_startup(new);
        kept.iter().take_while(is_cheaper).find(|old| {
            old.parameters == new.parameters
                && (!values_startup || startup > old.cost.startup * FUZZ)
                && usable_order(old).satisfies(usable_order(new))
        })
    }

    /// Where in a list a new path goes. Exact pruning keeps only the cheapest in its place, which is first.
    #[inline]
    pub(super) fn place(self, new: &Path, kept: &[Path], first_beaten: Option<usize>) -> usize {
        if let Pruning::Fuzzy { .. } = self {
            let key = |path: &Path| (path.cost.disabled, path.cost.total);
            return kept.partition_point(|old| key(old) <= key(new));
        }
        let is_cheapest = new.parameters.is_empty()
            && kept.first().is_none_or(|first| {
                new.cost.total < first.cost.total || !first.parameters.is_empty()
            });
        if is_cheapest {
            0
        } else {
            first_beaten.unwrap_or(kept.len())
        }
    }

    /// The position of the cheapest path that needs no parameters. Of equals, the one in more order.
    #[inline]
    pub(super) fn cheapest(self, kept: &[Path]) -> usize {
        if let Pruning::Exact { .. } = self {
            return 0;
        }
        let mut best: Option<usize> = None;
        for (at, path) in kept.iter().enumerate() {
            let is_better = |best: &Path| {
                let is_in_more_order = Better::by_order(path.order, best.order) == Better::First;
                path.is_cheaper_than(best) || (is_in_more_order && !best.is_cheaper_than(path))
            };
            if path.parameters.is_empty() && best.is_none_or(|best| is_better(&kept[best])) {
                best = Some(at);
            }
        }
        best.unwrap_or(0)
    }
}

/// Workers run a partial path to its end, so only its total and its order count.
#[inline]
fn compare_partial(new: &Path, old: &Path) -> Better {
    let by_order = Better::by_order(new.order, old.order);
    if by_order != Better::Each && new.cost.disabled != old.cost.disabled {
        let is_fewer = new.cost.disabled < old.cost.disabled;
        return Better::of(is_fewer, !is_fewer);
    }
    match Better::by_amount(new.cost.total, old.cost.total, FUZZ).and(by_order) {
        Better::Neither => Better::by_amount(new.cost.total, old.cost.total, ROUNDING),
        better => better,
    }
}
