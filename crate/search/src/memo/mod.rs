//! The memo: for each set of relations, the plans that no other dominates.
//!
//! Every enumerator offers its pairs here, under every cost model. A set's entry holds its cheapest plan.
//! Under a model that chooses methods, a dearer plan may still be worth keeping, and [`Paths`] holds those.

mod paths;
mod table;

use rustc_hash::FxHashMap;

pub use self::paths::{Fate, Paths};
use self::table::{Entry, Table};
use crate::receiver::Meter;
use crate::{
    Cardinalities, Coster, Flow, Hypergraph, Input, Join, JoinTree, Log, Note, Options, Path,
    Receiver, RelSet, Sides, Ties, Verdict,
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
    /// What the cost model has offered for the current pair.
    offers: Vec<Path>,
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
            paths = Some(Paths::new(options.interesting_orders, log.is_some()));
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
            offers: Vec::new(),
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
        let Some(paths) = self.paths.take() else {
            return self.read_tree(self.graph.all());
        };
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
        let mut cost = 0.0;
        if !self.is_cout {
            let width = self.coster.width(set);
            self.offers.clear();
            self.coster.scans(
                &Input {
                    set,
                    rows,
                    width,
                    paths: &[],
                },
                &mut self.offers,
            );
            let best = self.settle_offers(set, rows);
            cost = self.offers[best].cost.total;
        }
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
        let price = if self.is_cout {
            Price {
                cost: rows + self.cost(left) + self.cost(right),
                swapped: false,
            }
        } else {
            self.ask_coster(left, right, rows)
        };
        let verdict = if !held.has_plan() {
            Verdict::Inserted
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

    /// Has the cost model offer its ways to join a pair, both ways round if the enumerator allows that.
    #[inline(never)]
    fn ask_coster(&mut self, left: RelSet, right: RelSet, rows: f64) -> Price {
        let only_paths;
        let [a, b] = match &self.paths {
            Some(paths) => [paths.input(left), paths.input(right)],
            None => {
                only_paths = [left, right].map(|set| Path::costing(set, self.cost(set)));
                only_paths
                    .each_ref()
                    .map(|path| Input::of(path, self.entries.get(path.set).rows))
            }
        };
        self.offers.clear();
        self.coster
            .joins(&Join::new(self.graph, a, b, rows), &mut self.offers);
        let first_mirrored = self.offers.len();
        if self.sides.may_swap(left) {
            let mirror = Join {
                is_mirror: true,
                ..Join::new(self.graph, b, a, rows)
            };
            self.coster.joins(&mirror, &mut self.offers);
        }
        let best = self.settle_offers(left | right, rows);
        Price {
            cost: self.offers[best].cost.total,
            swapped: best >= first_mirrored,
        }
    }

    /// Keeps the offers that nothing dominates. Returns the position of the first of the cheapest that
    /// have no parameters.
    fn settle_offers(&mut self, set: RelSet, rows: f64) -> usize {
        let offers = self.offers.iter().enumerate();
        let (best, _) = offers
            .filter(|(_, path)| path.parameters.is_empty())
            .min_by(|(_, a), (_, b)| a.cost.total.total_cmp(&b.cost.total))
            .expect("a cost model offers a path with no parameters");
        if let Some(paths) = &mut self.paths {
            paths.add(set, rows, self.coster, &self.offers, best);
        }
        best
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
