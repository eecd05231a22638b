//! The plans that each set keeps beside its cheapest, and those of the operators above the joins.

use plan::JoinMethod;
use plan::physical::{Operator, Term};
use rustc_hash::FxHashMap;

use super::history::{History, Listed};
use super::offers::{Lists, Offers, Store, Survivors};
use super::pruning::Pruning;
use crate::{Bill, Coster, Hypergraph, Input, Inputs, Join, JoinTree, Path, RelSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Cheapest,
    /// For its order, its start-up cost or its parameters, or for parallel workers to run.
    Kept,
    /// By the path with this id.
    Pruned(usize),
}

/// Whose paths are meant: a set's, or those of a stage above the joins, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Set(RelSet),
    Stage(u8),
}

#[derive(Default)]
struct Entry {
    set: RelSet,
    rows: f64,
    width: f64,
    survivors: Survivors,
    /// The position of the cheapest path that stands by itself.
    cheapest: usize,
    /// The moment of its last pair, if the cost model has not completed its paths since.
    open_since: Option<usize>,
}

pub struct Paths {
    pruning: Pruning,
    numbers: FxHashMap<RelSet, usize>,
    /// The sets', and then the stages'.
    entries: Vec<Entry>,
    store: Store,
    pairs: usize,
}

/// What the cost model made of one relation or one pair.
pub(super) struct Outcome {
    /// Its cheapest offer, unless it gave up on all of them.
    pub offered: Option<Path>,
    /// The set's cheapest path now.
    pub cheapest: Path,
    pub is_new: bool,
}

impl Entry {
    #[inline]
    fn input(&self) -> Input<'_> {
        Input {
            set: self.set,
            rows: self.rows,
            width: self.width,
            paths: &self.survivors.whole,
            partial: &self.survivors.partial,
            cheapest: self.cheapest,
        }
    }
}

impl Paths {
    pub(super) fn new(pruning: Pruning, recording: bool) -> Paths {
        Paths {
            pruning,
            numbers: FxHashMap::default(),
            entries: Vec::new(),
            store: Store {
                all: Vec::new(),
                history: recording.then(History::default),
            },
            pairs: 0,
        }
    }

    pub(super) fn add_relation(&mut self, set: RelSet, rows: f64, coster: &dyn Coster) -> Path {
        let number = self.number_for(set, rows, coster);
        let relation = Input::without_paths(set, rows, self.entries[number].width);
        self.offer(number, 0, |_, offers| coster.scans(&relation, offers));
        self.entries[number].open_since = Some(0);
        self.complete(number, coster);
        *self.entries[number].input().cheapest()
    }

    pub(super) fn add_pair(
        &mut self,
        sides: [RelSet; 2],
        rows: f64,
        coster: &dyn Coster,
        join: impl FnOnce([Input; 2], &mut Offers),
    ) -> Outcome {
        let inputs = sides.map(|set| self.numbers[&set]);
        for input in inputs {
            self.complete(input, coster);
        }
        let number = self.number_for(sides[0] | sides[1], rows, coster);
        let first_id = self.store.all.len();
        self.pairs += 1;
        let offered = self.offer(number, self.pairs, |entries, offers| {
            join(inputs.map(|input| entries[input].input()), offers)
        });
        let entry = &mut self.entries[number];
        entry.open_since = Some(self.pairs);
        let cheapest = *entry.input().cheapest();
        let is_new = cheapest.id >= first_id;
        let offered = if is_new { Some(cheapest) } else { offered };
        if let Some(history) = &mut self.store.history {
            history.best_of_pair.push(offered.unwrap_or(cheapest).id);
        }
        Outcome {
            offered,
            cheapest,
            is_new,
        }
    }

    /// Plans the operators above the joins of `all`, a stage at a time.
    pub(super) fn add_stages(&mut self, all: RelSet, coster: &dyn Coster) {
        let (joined, first) = (self.numbers[&all], self.entries.len());
        for stage in 1..=coster.stages() {
            self.entries.push(Entry {
                set: all,
                ..Entry::default()
            });
            let number = self.entries.len() - 1;
            self.offer(number, self.pairs, |entries, offers| {
                let below = [joined].into_iter().chain(first..number);
                let below: Vec<Input> = below.map(|at| entries[at].input()).collect();
                coster.offer_stage(stage, &below, offers);
            });
        }
    }

    fn number_for(&mut self, set: RelSet, rows: f64, coster: &dyn Coster) -> usize {
        *self.numbers.entry(set).or_insert_with(|| {
            self.entries.push(Entry {
                set,
                rows,
                width: coster.width(set),
                ..Entry::default()
            });
            self.entries.len() - 1
        })
    }

    /// Once a set is an input, all its joins are known, and paths that build on the best of them can follow.
    #[inline]
    fn complete(&mut self, number: usize, coster: &dyn Coster) {
        if let Some(moment) = self.entries[number].open_since.take() {
            let Entry { set, rows, .. } = self.entries[number];
            self.offer(number, moment, |_, offers| {
                coster.complete(set, rows, offers)
            });
        }
    }

    /// Returns the cheapest offer.
    #[inline]
    fn offer(
        &mut self,
        number: usize,
        moment: usize,
        make: impl FnOnce(&[Entry], &mut Offers),
    ) -> Option<Path> {
        if let Some(history) = &mut self.store.history {
            history.turn_to(number, moment);
        }
        let mut survivors = std::mem::take(&mut self.entries[number].survivors);
        let mut offers = Offers::new(Some(Lists {
            pruning: self.pruning,
            survivors: &mut survivors,
            store: &mut self.store,
        }));
        make(&self.entries, &mut offers);
        let offered = offers.into_cheapest();
        let entry = &mut self.entries[number];
        entry.cheapest = self.pruning.cheapest(&survivors.whole);
        entry.survivors = survivors;
        offered
    }

    fn number_of(&self, owner: Owner) -> usize {
        match owner {
            Owner::Set(set) => self.numbers[&set],
            Owner::Stage(stage) => self.numbers.len() + usize::from(stage) - 1,
        }
    }

    /// A set that has a plan, with the paths that it keeps now.
    pub fn input(&self, set: RelSet) -> Input<'_> {
        self.entries[self.numbers[&set]].input()
    }

    pub fn pruning(&self) -> Pruning {
        self.pruning
    }

    /// By id.
    pub fn all(&self) -> &[Path] {
        &self.store.all
    }

    /// The id of the best complete plan, and its cost with what its reader adds.
    pub fn winner(&self, all: RelSet, coster: &dyn Coster) -> (usize, f64) {
        let result = match coster.stages() {
            0 => self.input(all),
            last => self.entries[self.number_of(Owner::Stage(last))].input(),
        };
        let share = coster.share_read(result.cheapest().rows);
        let priced = |path: &Path| {
            let added = Bill::itemize(|bill| coster.price_result(&result, path, bill));
            let total = path.cost.total + added.iter().map(Term::cost).sum::<f64>();
            let spent = total - (1.0 - share) * path.cost.run();
            // Of two equal totals, the one that needs no sort.
            ((path.cost.disabled, spent, added.len()), path.id, total)
        };
        let mut best = priced(result.cheapest());
        for other in result.paths.iter().filter(|it| it.parameters.is_empty()) {
            let other = priced(other);
            if other.0 < best.0 {
                best = other;
            }
        }
        (best.1, best.2)
    }

    pub fn tree(&self, id: usize) -> JoinTree {
        let path = self.all()[id];
        let mut tree = JoinTree::relation(path.set, self.input(path.set).rows, path.cost.total);
        tree.path = Some(path);
        match path.inputs {
            Inputs::None => {}
            Inputs::One(input) => {
                tree = self.tree(input);
                tree.cost = path.cost.total;
                tree.above.push(path);
            }
            Inputs::Two(outer, inner) => {
                let mut inner = self.tree(inner);
                if path.operator == Operator::Join(JoinMethod::Index) && path.index.is_some() {
                    // The lookups are the join's cost; the table is not read apart from them.
                    inner.cost = 0.0;
                    inner.path = Some(Path {
                        index: path.index,
                        ..Path::scan(inner.set)
                    });
                }
                tree.inputs = Some(Box::new((self.tree(outer), inner)));
            }
        }
        tree
    }

    /// The terms of a path's cost.
    pub fn terms(&self, id: usize, graph: &Hypergraph, coster: &dyn Coster) -> Vec<Term> {
        let (all, path) = (self.all(), &self.all()[id]);
        let own = self.input(path.set);
        Bill::itemize(|bill| match path.inputs {
            Inputs::None => coster.price_scan(&own, path, bill),
            Inputs::One(input) => coster.price_above(&own, path, &all[input], bill),
            Inputs::Two(outer, inner) => {
                let inputs = [&all[outer], &all[inner]];
                let [outer, inner] = inputs.map(|input| self.input(input.set));
                coster.price_join(
                    &Join::new(graph, outer, inner, own.rows),
                    path,
                    inputs,
                    bill,
                );
            }
        })
    }
}

/// What a recorded search can tell of its past. A moment is given as the number of pairs costed so far.
impl Paths {
    fn history(&self) -> &History {
        let history = self.store.history.as_ref();
        history.expect("only a log gives out its paths")
    }

    /// Whether the record holds every path that was offered.
    pub fn is_complete(&self) -> bool {
        self.history().has_room()
    }

    /// The id of the cheapest path that a pair gave.
    pub fn best_of_pair(&self, pair: usize) -> usize {
        self.history().best_of_pair[pair]
    }

    /// The paths that had been offered at a moment.
    pub fn listed(&self, owner: Owner, pairs: usize) -> &[Listed] {
        let listed = &self.history().listed[self.number_of(owner)];
        &listed[..listed.partition_point(|listed| listed.born <= pairs)]
    }

    /// What had become of each of [`listed`](Self::listed) by then.
    pub fn fates(&self, owner: Owner, pairs: usize) -> Vec<Fate> {
        let listed = self.listed(owner, pairs);
        let pruner = |it: &Listed| Some(it.pruned.filter(|(_, when)| *when <= pairs)?.0);
        let kept = listed.iter().filter(|it| pruner(it).is_none());
        let whole = kept
            .map(|it| &self.all()[it.id])
            .filter(|path| path.parameters.is_empty() && !path.is_partial());
        let cheapest = whole.reduce(|a, b| if b.is_cheaper_than(a) { b } else { a });
        let fate = |it: &Listed| match pruner(it) {
            Some(by) => Fate::Pruned(by),
            None if cheapest.is_some_and(|cheapest| cheapest.id == it.id) => Fate::Cheapest,
            None => Fate::Kept,
        };
        listed.iter().map(fate).collect()
    }
}
