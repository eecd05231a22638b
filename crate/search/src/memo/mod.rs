//! The memo: for each set of relations, the plans that no other dominates.
//!
//! Every enumerator offers its pairs here, under every cost model. A set's entry holds its cheapest plan.
//! Under a model that chooses methods, a dearer plan may still be worth keeping, and [`Paths`] holds those.

mod history;
mod offers;
mod paths;
mod pruning;
mod table;

use rustc_hash::FxHashMap;

pub use self::history::Listed;
pub use self::offers::Offers;
pub use self::paths::{Fate, Owner, Paths};
pub use self::pruning::{FUZZ, Pruning};
use self::table::{Entry, Table};
use crate::receiver::Meter;
use crate::{
    Cardinalities, Coster, Flow, Hypergraph, Input, Inputs, Join, JoinTree, Log, Note, Options,
    Path, Receiver, RelSet, Sides, Ties, Verdict,
};

/// Estimates are capped, so that costs can be added up without reaching infinity.
const MOST_ROWS: f64 = 1e290;

pub struct Memo<'a> {
    pub graph: &'a Hypergraph,
    pub options: &'a Options,
    cardinalities: &'a mut dyn Cardinalities,
    /// Estimates that were asked for before their sets had plans.
    asked: FxHashMap<RelSet, f64>,
    coster: &'a dyn Coster,
    is_cout: bool,
    entries: Table,
    paths: Option<Paths>,
    log: Option<&'a mut Log>,
    pub(crate) meter: Meter,
    pub(crate) sides: Sides,
}

/// The cheapest way to join a pair.
#[derive(Clone, Copy)]
pub(crate) struct Price {
    pub cost: f64,
    /// The pair's right set is the outer input.
    pub swapped: bool,
}

impl<'a> Memo<'a> {
    /// Starts with a plan for each relation. The search is expected to fill at least `sets` entries.
    pub(crate) fn new(
        graph: &'a Hypergraph,
        cardinalities: &'a mut dyn Cardinalities,
        coster: &'a dyn Coster,
        options: &'a Options,
        sets: f64,
        log: Option<&'a mut Log>,
    ) -> Memo<'a> {
        let mut paths = None;
        if coster.chooses_methods() {
            let interesting_orders = options.interesting_orders;
            let pruning = coster.pruning();
            let pruning = pruning.unwrap_or(Pruning::Exact { interesting_orders });
            paths = Some(Paths::new(pruning, log.is_some()));
        }
        let mut memo = Memo {
            graph,
            options,
            cardinalities,
            asked: FxHashMap::default(),
            coster,
            is_cout: coster.is_cout(),
            entries: Table::new(graph.relations(), sets),
            paths,
            log,
            meter: options.meter(),
            sides: Sides::Free,
        };
        for relation in graph.all().iter() {
            memo.add_relation(RelSet::single(relation));
        }
        memo
    }

    /// The estimate for any set, whether it has a plan or not.
    pub fn rows(&mut self, set: RelSet) -> f64 {
        let entry = self.entries.get(set);
        if entry.has_plan() {
            return entry.rows;
        }
        let estimate = || self.cardinalities.rows(set).min(MOST_ROWS);
        *self.asked.entry(set).or_insert_with(estimate)
    }

    /// The cost of a set's cheapest plan so far.
    pub fn cost(&self, set: RelSet) -> f64 {
        self.entries.get(set).cost
    }

    /// Tells whoever reads the log what the enumerator is doing.
    pub fn note(&mut self, note: Note) {
        if let Some(log) = &mut self.log {
            log.add_note(note);
        }
    }

    /// For heuristics: costs the join of two disjoint sets, if both have plans and may be joined.
    pub fn try_join(&mut self, left: RelSet, right: RelSet) -> bool {
        let is_pair =
            self.contains(left) && self.contains(right) && self.graph.joinable(left, right);
        self.try_pair(is_pair, left, right)
    }

    /// For heuristics: costs a left-deep plan with one more relation, if it may go on with it.
    pub fn try_extend(&mut self, plan: RelSet, relation: RelSet) -> bool {
        self.try_pair(self.graph.extends(plan, relation), plan, relation)
    }

    fn try_pair(&mut self, is_pair: bool, left: RelSet, right: RelSet) -> bool {
        // Heuristics take polynomial time, and run with no budget that could stop them.
        let _ = if is_pair {
            self.pair(left, right)
        } else {
            self.discard()
        };
        is_pair
    }

    /// The best complete plan.
    pub(crate) fn finish(mut self) -> JoinTree {
        let Some(mut paths) = self.paths.take() else {
            return self.read_tree(self.graph.all());
        };
        paths.add_stages(self.graph.all(), self.coster);
        let (winner, cost) = paths.winner(self.graph.all(), self.coster);
        let tree = JoinTree {
            cost,
            ..paths.tree(winner)
        };
        if let Some(log) = self.log {
            log.paths = Some(paths);
        }
        tree
    }

    /// Follows the entries down. Each join is costed afresh, since a heuristic may have improved an input
    /// after using it.
    fn read_tree(&self, set: RelSet) -> JoinTree {
        let Entry { rows, cost, left } = self.entries.get(set);
        if set.is_single() {
            return JoinTree::relation(set, rows, cost);
        }
        JoinTree::join(
            self.graph,
            self.coster,
            rows,
            self.read_tree(left),
            self.read_tree(set - left),
        )
    }

    #[inline(never)]
    fn estimate(&mut self, set: RelSet) -> f64 {
        match self.asked.get(&set) {
            Some(&rows) => rows,
            None => self.cardinalities.rows(set).min(MOST_ROWS),
        }
    }

    fn add_relation(&mut self, set: RelSet) {
        let rows = self.estimate(set);
        let cost = match &mut self.paths {
            Some(paths) => paths.add_relation(set, rows, self.coster).cost.total,
            None if self.is_cout => 0.0,
            None => {
                let relation = Input::without_paths(set, rows, self.coster.width(set));
                let scan = cheapest_offer(|offers| self.coster.scans(&relation, offers));
                scan.cost.total
            }
        };
        self.entries.insert(
            set,
            Entry {
                cost,
                rows,
                left: set,
            },
        );
        if let Some(log) = &mut self.log {
            log.add_relation(set, rows, cost);
        }
    }

    /// Costs a pair, and keeps it if it is the cheapest plan for its set so far.
    #[inline(never)]
    fn add_pair(&mut self, left: RelSet, right: RelSet) {
        let set = left | right;
        let held = self.entries.get(set);
        let rows = if held.has_plan() {
            held.rows
        } else {
            self.estimate(set)
        };
        let (price, is_cheapest) = if self.is_cout {
            let cost = rows + self.cost(left) + self.cost(right);
            let swapped = false;
            (Price { cost, swapped }, None)
        } else {
            self.ask_coster(left, right, rows)
        };
        let verdict = if !held.has_plan() {
            Verdict::Inserted
        } else if let Some(is_cheapest) = is_cheapest {
            if is_cheapest {
                Verdict::Improved
            } else {
                Verdict::Rejected
            }
        } else if price.cost > held.cost {
            Verdict::Rejected
        } else if price.cost < held.cost {
            Verdict::Improved
        } else if self.wins_tie(left, right, held.left) {
            Verdict::WonTie
        } else {
            Verdict::LostTie
        };
        if verdict.is_kept() {
            let left = if price.swapped { right } else { left };
            self.entries.insert(
                set,
                Entry {
                    cost: price.cost,
                    rows,
                    left,
                },
            );
        }
        if let Some(log) = &mut self.log {
            log.add_pair(left, right, rows, price, verdict);
        }
    }

    /// Most pairs lose. Under Cout, this loop finds that out with two loads and two additions, and it is
    /// compiled apart for the cases in which it need not ask where the entries are or whether to log.
    #[inline(always)]
    fn add_cout_pairs<const IN_ARRAY: bool, const MAY_LOG: bool>(
        &mut self,
        left: RelSet,
        rights: &[RelSet],
    ) {
        let left_cost = self.entries.get_from::<IN_ARRAY>(left).cost;
        for &right in rights {
            let held = self.entries.get_from::<IN_ARRAY>(left | right);
            let cost = held.rows + left_cost + self.entries.get_from::<IN_ARRAY>(right).cost;
            if cost <= held.cost {
                self.add_pair(left, right);
            } else if MAY_LOG && let Some(log) = &mut self.log {
                let price = Price {
                    cost,
                    swapped: false,
                };
                log.add_pair(left, right, held.rows, price, Verdict::Rejected);
            }
        }
    }

    /// Has the cost model offer its ways to join a pair, both ways round if the enumerator allows that. Where
    /// costs are compared fuzzily, it also says whether the set's cheapest plan is now one of them.
    #[inline(never)]
    fn ask_coster(&mut self, left: RelSet, right: RelSet, rows: f64) -> (Price, Option<bool>) {
        let (graph, coster, has_mirror) = (self.graph, self.coster, self.sides.may_swap(left));
        let offer = |[a, b]: [Input; 2], offers: &mut Offers| {
            let join = Join {
                has_mirror,
                ..Join::new(graph, a, b, rows)
            };
            coster.joins(&join, offers);
            if has_mirror {
                let mirror = Join {
                    is_mirror: true,
                    ..Join::new(graph, b, a, rows)
                };
                coster.joins(&mirror, offers);
            }
        };
        let Some(paths) = &mut self.paths else {
            let only_paths = [(0, left), (1, right)].map(|(id, set)| Path {
                id,
                ..Path::costing(set, self.cost(set))
            });
            let input = |path| Input::of(path, self.entries.get(path.set).rows);
            let best = cheapest_offer(|offers| offer(only_paths.each_ref().map(input), offers));
            let (cost, swapped) = (best.cost.total, best.inputs == Inputs::Two(1, 0));
            return (Price { cost, swapped }, None);
        };
        let outcome = paths.add_pair([left, right], rows, coster, offer);
        let best = outcome.offered.unwrap_or(outcome.cheapest);
        let outer_of = |outer: usize| paths.all().get(outer).map(|outer| outer.set);
        let swapped =
            matches!(best.inputs, Inputs::Two(outer, _) if outer_of(outer) == Some(right));
        let is_fuzzy = matches!(paths.pruning(), Pruning::Fuzzy { .. });
        let cost = best.cost.total;
        (Price { cost, swapped }, is_fuzzy.then_some(outcome.is_new))
    }

    /// Whether a plan replaces one of the same cost whose left input is `held`.
    fn wins_tie(&self, left: RelSet, right: RelSet, held: RelSet) -> bool {
        match self.options.ties {
            Ties::First => false,
            Ties::Written => {
                self.graph.is_written_split(left, right) && held != left && held != right
            }
            Ties::LargerRight => {
                self.entries.get(right).rows > self.entries.get((left | right) - held).rows
            }
        }
    }
}

fn cheapest_offer(offer: impl FnOnce(&mut Offers)) -> Path {
    let mut offers = Offers::new(None);
    offer(&mut offers);
    let cheapest = offers.into_cheapest();
    cheapest.expect("a cost model offers a path with no parameters")
}

impl Receiver for Memo<'_> {
    #[inline]
    fn contains(&self, set: RelSet) -> bool {
        self.entries.get(set).has_plan()
    }

    #[inline]
    fn pair(&mut self, left: RelSet, right: RelSet) -> Flow {
        self.meter.pair()?;
        self.add_pair(left, right);
        Flow::Continue(())
    }

    #[inline]
    fn pairs(&mut self, left: RelSet, rights: &[RelSet]) -> Flow {
        if !self.is_cout || !self.meter.take(rights.len()) {
            return rights.iter().try_for_each(|&right| self.pair(left, right));
        }
        match (self.entries.is_array(), self.log.is_some()) {
            (true, false) => self.add_cout_pairs::<true, false>(left, rights),
            (true, true) => self.add_cout_pairs::<true, true>(left, rights),
            (false, _) => self.add_cout_pairs::<false, true>(left, rights),
        }
        Flow::Continue(())
    }

    #[inline]
    fn discard(&mut self) -> Flow {
        self.meter.discard()
    }
}
