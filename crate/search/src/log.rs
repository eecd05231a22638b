//! The record of a search: 26 bytes a pair, from which the memo at any moment can be read back.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::memo::Price;
use crate::{Algorithm, Bill, Coster, Hypergraph, JoinTree, Paths, RelSet, StopReason};

/// What the memo did with a candidate plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    /// The first plan for its set.
    Inserted,
    Improved,
    WonTie,
    LostTie,
    Rejected,
}

impl Verdict {
    #[inline]
    pub fn is_kept(self) -> bool {
        matches!(
            self,
            Verdict::Inserted | Verdict::Improved | Verdict::WonTie
        )
    }
}

/// Something that happens between pairs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Note {
    Start(Algorithm),
    /// The algorithm that was running, or was about to, gives way to another.
    Stop(Algorithm, StopReason),
    /// The written order is entered into the memo ahead of a greedy search.
    Seed,
    /// A greedy round commits to a join.
    Merge(RelSet, RelSet),
    /// The next random tree begins.
    Sample(u32),
    /// IKKBZ's order from this relation is used next.
    Root(usize),
}

const NONE: u32 = u32::MAX;

/// Most pairs lose, so writing one down looks nothing up.
struct Record {
    left: RelSet,
    right: RelSet,
    cost: f64,
}

/// Kept apart from the records, whose size it would round up.
#[derive(Clone, Copy)]
struct Judgement {
    verdict: Verdict,
    swapped: bool,
}

/// A pair that took an entry over.
struct Takeover {
    pair: u32,
    /// The takeover before it, of the same entry.
    previous: u32,
}

/// Each set's entry number: in an array where that is no larger than the records.
enum Numbers {
    Dense(Vec<u32>),
    Hashed(FxHashMap<RelSet, u32>),
}

impl Numbers {
    #[inline]
    fn get(&self, set: RelSet) -> Option<usize> {
        let number = match self {
            Numbers::Dense(numbers) => numbers.get(usize::try_from(set.0).ok()?),
            Numbers::Hashed(numbers) => numbers.get(&set),
        };
        number
            .filter(|&&number| number != NONE)
            .map(|&number| number as usize)
    }

    #[inline]
    fn insert(&mut self, set: RelSet, number: u32) {
        match self {
            Numbers::Dense(numbers) => numbers[set.0 as usize] = number,
            Numbers::Hashed(numbers) => drop(numbers.insert(set, number)),
        }
    }
}

/// A memo entry. They are numbered in order of insertion, so relation `i` is entry `i`.
#[derive(Clone, Copy, Debug)]
pub struct LoggedSet {
    pub set: RelSet,
    pub rows: f64,
    /// How many pairs had been costed once it existed.
    born: u32,
    last_takeover: u32,
}

/// One costed pair, in the order in which its sets were emitted.
#[derive(Clone, Copy, Debug)]
pub struct LoggedPair {
    pub index: usize,
    pub left: RelSet,
    pub right: RelSet,
    pub entry: usize,
    pub cost: f64,
    /// The plan has `right` as its left input.
    pub swapped: bool,
    pub verdict: Verdict,
}

impl LoggedPair {
    /// The plan's left (probe) and right (build) input.
    pub fn sides(&self) -> (RelSet, RelSet) {
        if self.swapped {
            (self.right, self.left)
        } else {
            (self.left, self.right)
        }
    }
}

/// A moment is given as `pairs`, the number of pairs costed so far.
pub struct Log {
    records: Vec<Record>,
    judgements: Vec<Judgement>,
    entries: Vec<LoggedSet>,
    leaf_costs: Vec<f64>,
    takeovers: Vec<Takeover>,
    numbers: Numbers,
    notes: Vec<(usize, Note)>,
    /// Under a cost model that chooses methods, every path that was offered.
    pub paths: Option<Paths>,
}

impl Log {
    /// Room for exactly this many pairs: growing by doubling would treble the peak memory.
    pub(crate) fn new(relations: usize, pairs: usize) -> Log {
        let numbers = match 1usize.checked_shl(relations as u32) {
            Some(sets) if sets / 6 <= pairs => Numbers::Dense(vec![NONE; sets]),
            _ => Numbers::Hashed(FxHashMap::default()),
        };
        Log {
            records: Vec::with_capacity(pairs),
            judgements: Vec::with_capacity(pairs),
            entries: Vec::new(),
            leaf_costs: Vec::new(),
            takeovers: Vec::new(),
            numbers,
            notes: Vec::new(),
            paths: None,
        }
    }

    pub fn pair_count(&self) -> usize {
        self.records.len()
    }

    pub fn pair(&self, index: usize) -> LoggedPair {
        let Record { left, right, cost } = self.records[index];
        let Judgement { verdict, swapped } = self.judgements[index];
        LoggedPair {
            index,
            left,
            right,
            entry: self.number(left | right),
            cost,
            swapped,
            verdict,
        }
    }

    /// A pair's two sets, in the order in which they were emitted.
    pub fn sets(&self, index: usize) -> (RelSet, RelSet) {
        (self.records[index].left, self.records[index].right)
    }

    pub fn verdict(&self, index: usize) -> Verdict {
        self.judgements[index].verdict
    }

    /// The entries of a pair's left input, right input and union.
    pub fn entries_of(&self, index: usize) -> [usize; 3] {
        let (left, right) = self.sets(index);
        [left, right, left | right].map(|set| self.number(set))
    }

    /// Each note, with its moment.
    pub fn notes(&self) -> &[(usize, Note)] {
        &self.notes
    }

    /// The entries that exist at a moment.
    pub fn entries(&self, pairs: usize) -> &[LoggedSet] {
        &self.entries[..self
            .entries
            .partition_point(|entry| entry.born as usize <= pairs)]
    }

    /// The number of a set's entry, if it ever gets one.
    pub fn entry_of(&self, set: RelSet) -> Option<usize> {
        self.numbers.get(set)
    }

    #[inline]
    fn number(&self, set: RelSet) -> usize {
        self.numbers
            .get(set)
            .expect("every set of a pair has an entry")
    }

    pub fn entry(&self, entry: usize) -> LoggedSet {
        self.entries[entry]
    }

    /// The indexes of the pairs that competed for an entry, latest first. It reads every later record.
    pub fn candidates(&self, entry: usize) -> impl Iterator<Item = usize> {
        let LoggedSet { set, born, .. } = self.entries[entry];
        ((born as usize).saturating_sub(1)..self.records.len())
            .rev()
            .filter(move |&index| self.records[index].left | self.records[index].right == set)
    }

    /// The indexes of the pairs that held an entry, latest first.
    pub fn holders(&self, entry: usize) -> impl Iterator<Item = usize> {
        let takeover = |number: u32| self.takeovers.get(number as usize);
        std::iter::successors(takeover(self.entries[entry].last_takeover), move |held| {
            takeover(held.previous)
        })
        .map(|held| held.pair as usize)
    }

    /// The pair that holds an entry at a moment. A single relation has none.
    pub fn holder(&self, entry: usize, pairs: usize) -> Option<LoggedPair> {
        self.holders(entry)
            .find(|&index| index < pairs)
            .map(|index| self.pair(index))
    }

    /// The cost that an entry has at a moment.
    pub fn cost(&self, entry: usize, pairs: usize) -> f64 {
        let leaf = || self.leaf_costs.get(entry).copied().unwrap_or(f64::INFINITY);
        self.holder(entry, pairs)
            .map_or_else(leaf, |pair| pair.cost)
    }

    /// The plan that an entry has at a moment.
    pub fn tree(&self, entry: usize, pairs: usize) -> JoinTree {
        let LoggedSet { set, rows, .. } = self.entries[entry];
        match (self.holder(entry, pairs), &self.paths) {
            (Some(pair), _) => self.candidate_tree(pair.index, pairs),
            (None, Some(paths)) => paths.tree(paths.input(set).cheapest().id),
            (None, None) => JoinTree::relation(set, rows, self.leaf_costs[entry]),
        }
    }

    /// The plan that a pair proposes, on top of its inputs' plans at a moment.
    pub fn candidate_tree(&self, index: usize, pairs: usize) -> JoinTree {
        if let Some(paths) = &self.paths {
            return paths.tree(paths.best_of_pair(index));
        }
        let [left, right, entry] = self.entries_of(index);
        let (left, right) = if self.judgements[index].swapped {
            (right, left)
        } else {
            (left, right)
        };
        let LoggedSet { set, rows, .. } = self.entries[entry];
        let inputs = Some(Box::new((self.tree(left, pairs), self.tree(right, pairs))));
        JoinTree {
            set,
            rows,
            cost: self.records[index].cost,
            inputs,
            path: None,
            above: Vec::new(),
        }
    }

    /// Writes what a pair adds to its inputs' costs, under a cost model that leaves methods open.
    pub fn price_alone(
        &self,
        index: usize,
        graph: &Hypergraph,
        coster: &dyn Coster,
        bill: &mut Bill,
    ) {
        let [left, right, union] = self.entries_of(index).map(|entry| self.entries[entry]);
        let inputs = if self.judgements[index].swapped {
            [right, left]
        } else {
            [left, right]
        };
        let free = inputs.map(|input| JoinTree::relation(input.set, input.rows, 0.0));
        JoinTree::price(graph, coster, union.rows, free.each_ref(), bill);
    }

    fn add_entry(&mut self, set: RelSet, rows: f64, born: usize) {
        self.numbers.insert(set, self.entries.len() as u32);
        self.entries.push(LoggedSet {
            set,
            rows,
            born: born as u32,
            last_takeover: NONE,
        });
    }

    /// The pair that is about to be written down takes its set's entry.
    #[inline(never)]
    fn keep(&mut self, set: RelSet, rows: f64, verdict: Verdict) {
        let pair = self.records.len();
        if verdict == Verdict::Inserted {
            self.add_entry(set, rows, pair + 1);
        }
        let entry = self.number(set);
        let previous = std::mem::replace(
            &mut self.entries[entry].last_takeover,
            self.takeovers.len() as u32,
        );
        self.takeovers.push(Takeover {
            pair: pair as u32,
            previous,
        });
    }

    pub(crate) fn add_relation(&mut self, set: RelSet, rows: f64, cost: f64) {
        self.add_entry(set, rows, 0);
        self.leaf_costs.push(cost);
    }

    #[inline(always)]
    pub(crate) fn add_pair(
        &mut self,
        left: RelSet,
        right: RelSet,
        rows: f64,
        price: Price,
        verdict: Verdict,
    ) {
        if verdict.is_kept() {
            self.keep(left | right, rows, verdict);
        }
        self.records.push(Record {
            left,
            right,
            cost: price.cost,
        });
        self.judgements.push(Judgement {
            verdict,
            swapped: price.swapped,
        });
    }

    pub(crate) fn add_note(&mut self, note: Note) {
        self.notes.push((self.records.len(), note));
    }
}
