//! The plans that a set keeps beside its cheapest.
//!
//! A dearer plan can still be part of the best whole: its rows may arrive in an order that saves a later
//! sort (Selinger's *interesting orders*), or its first row may come sooner. And one that takes its keys from
//! an outer loop cannot replace one that needs none. So a path goes only when another *dominates* it.

use plan::JoinMethod;
use rustc_hash::FxHashMap;

use crate::{Bill, Coster, Hypergraph, Input, Join, JoinTree, Path, RelSet, Term};

/// A record lists no more pruned paths than this.
const MOST_LISTED: usize = 300_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Cheapest,
    /// For its order, its start-up cost or its parameters.
    Kept,
    /// By the path with this id.
    Pruned(usize),
}

struct Entry {
    rows: f64,
    width: f64,
    /// The cheapest that has no parameters comes first.
    kept: Vec<Path>,
    /// When recording, the id of every path that was offered.
    listed: Vec<usize>,
}

pub struct Paths {
    dominance: Dominance,
    entries: FxHashMap<RelSet, Entry>,
    /// By id: every path that was ever kept and, when recording, those that were not.
    all: Vec<Path>,
    history: Option<History>,
}

#[derive(Default)]
struct History {
    /// For each path, how many pairs had been costed once it existed.
    born: Vec<usize>,
    /// For each pair, the id of its cheapest path.
    best_of_pair: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Dominance {
    interesting_orders: bool,
}

impl Dominance {
    /// Whether `a` is no worse than `b` in any way.
    #[inline]
    fn holds(self, a: &Path, b: &Path) -> bool {
        a.cost.total <= b.cost.total
            && (!self.interesting_orders || b.order.is_none() || a.order == b.order)
            && a.cost.startup <= b.cost.startup
            && a.parameters.is_subset(b.parameters)
    }

    #[inline]
    fn is_dominated(self, new: &Path, kept: &[Path]) -> bool {
        kept.iter().any(|old| self.holds(old, new))
    }

    /// Enters a path that is not dominated, and drops those that it beats. Of equals, the earlier stays.
    fn admit(self, kept: &mut Vec<Path>, new: &Path) {
        let is_beaten = |old: &Path| new.cost.total < old.cost.total && self.holds(new, old);
        let is_cheapest = new.parameters.is_empty()
            && kept.first().is_none_or(|first| {
                new.cost.total < first.cost.total || !first.parameters.is_empty()
            });
        let place = if is_cheapest {
            0
        } else {
            kept.iter().position(is_beaten).unwrap_or(kept.len())
        };
        kept.retain(|old| !is_beaten(old));
        kept.insert(place, *new);
    }
}

impl Paths {
    pub(super) fn new(interesting_orders: bool, recording: bool) -> Paths {
        Paths {
            dominance: Dominance { interesting_orders },
            entries: FxHashMap::default(),
            all: Vec::new(),
            history: recording.then(History::default),
        }
    }

    /// Enters what a cost model offers for one relation or one pair. `best` is the cheapest's position.
    pub(super) fn add(
        &mut self,
        set: RelSet,
        rows: f64,
        coster: &dyn Coster,
        offers: &[Path],
        best: usize,
    ) {
        let entry = self.entries.entry(set).or_insert_with(|| Entry {
            rows,
            width: coster.width(set),
            kept: Vec::with_capacity(4),
            listed: Vec::new(),
        });
        let born = match &self.history {
            Some(history) if !set.is_single() => history.best_of_pair.len() + 1,
            _ => 0,
        };
        for (position, offer) in offers.iter().enumerate() {
            let is_kept = !self.dominance.is_dominated(offer, &entry.kept);
            let id = self.all.len();
            let is_listed = self.history.is_some() && (position == best || id < MOST_LISTED);
            if !is_kept && !is_listed {
                continue;
            }
            self.all.push(Path { id, ..*offer });
            if is_kept {
                self.dominance.admit(&mut entry.kept, &self.all[id]);
            }
            let Some(history) = &mut self.history else {
                continue;
            };
            entry.listed.push(id);
            history.born.push(born);
            if position == best && !set.is_single() {
                history.best_of_pair.push(id);
            }
        }
    }

    /// A set that has a plan, with the paths that it keeps now.
    #[inline]
    pub fn input(&self, set: RelSet) -> Input<'_> {
        let entry = &self.entries[&set];
        Input {
            set,
            rows: entry.rows,
            width: entry.width,
            paths: &entry.kept,
        }
    }

    /// By id.
    pub fn all(&self) -> &[Path] {
        &self.all
    }

    /// The id of the best complete plan, and its cost with what its reader adds.
    pub fn winner(&self, all: RelSet, coster: &dyn Coster) -> (usize, f64) {
        let result = self.input(all);
        let complete = result
            .paths
            .iter()
            .filter(|path| path.parameters.is_empty());
        let priced = complete.map(|path| {
            let added = Bill::itemize(|bill| coster.price_result(&result, path, bill));
            let total = path.cost.total + added.iter().map(Term::cost).sum::<f64>();
            (path.id, total, added.len())
        });
        // Of two equal totals, the one that needs no sort.
        let best = priced.min_by(|a, b| a.1.total_cmp(&b.1).then(a.2.cmp(&b.2)));
        let (id, total, _) = best.expect("every set keeps a path with no parameters");
        (id, total)
    }

    pub fn tree(&self, id: usize) -> JoinTree {
        let path = self.all[id];
        let mut tree = JoinTree::relation(path.set, self.input(path.set).rows, path.cost.total);
        tree.path = Some(path);
        if let Some([outer, inner]) = path.inputs {
            let mut inner = self.tree(inner);
            if path.method == Some(JoinMethod::Index) && path.index.is_some() {
                // The lookups are the join's cost; the table is not read apart from them.
                inner.cost = 0.0;
                inner.path = Some(Path {
                    index: path.index,
                    ..Path::scan(inner.set)
                });
            }
            tree.inputs = Some(Box::new((self.tree(outer), inner)));
        }
        tree
    }

    /// The terms of a path's cost.
    pub fn terms(&self, id: usize, graph: &Hypergraph, coster: &dyn Coster) -> Vec<Term> {
        let path = &self.all[id];
        let own = self.input(path.set);
        let Some(inputs) = path.inputs else {
            return Bill::itemize(|bill| coster.price_scan(&own, path, bill));
        };
        let [outer, inner] = inputs.map(|input| &self.all[input]);
        let join = Join::new(
            graph,
            self.input(outer.set),
            self.input(inner.set),
            own.rows,
        );
        Bill::itemize(|bill| coster.price_join(&join, path, [outer, inner], bill))
    }
}

/// What a recorded search can tell of its past. A moment is given as the number of pairs costed so far.
impl Paths {
    fn history(&self) -> &History {
        self.history
            .as_ref()
            .expect("only a log gives out its paths")
    }

    /// Whether the record holds every path that was offered.
    pub fn is_complete(&self) -> bool {
        self.all.len() < MOST_LISTED
    }

    /// The id of the cheapest path that a pair gave.
    pub fn best_of_pair(&self, pair: usize) -> usize {
        self.history().best_of_pair[pair]
    }

    /// The moment at which a path was offered.
    pub fn born(&self, id: usize) -> usize {
        self.history().born[id]
    }

    /// The ids of the paths that had been offered for a set at a moment.
    pub fn listed(&self, set: RelSet, pairs: usize) -> &[usize] {
        let listed = &self.entries[&set].listed;
        &listed[..listed.partition_point(|&id| self.born(id) <= pairs)]
    }

    /// What had become of each of [`listed`](Self::listed) by then.
    pub fn fates(&self, set: RelSet, pairs: usize) -> Vec<Fate> {
        let listed = self.listed(set, pairs);
        let mut kept = Vec::new();
        for &id in listed {
            if !self.dominance.is_dominated(&self.all[id], &kept) {
                self.dominance.admit(&mut kept, &self.all[id]);
            }
        }
        let fate = |path: &Path| match kept.iter().position(|other| other.id == path.id) {
            Some(0) => Fate::Cheapest,
            Some(_) => Fate::Kept,
            None => {
                let by = kept.iter().find(|other| self.dominance.holds(other, path));
                Fate::Pruned(by.unwrap_or(&kept[0]).id)
            }
        };
        listed.iter().map(|&id| fate(&self.all[id])).collect()
    }
}
