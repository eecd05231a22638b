//! The memo that keeps one plan for each set and interesting order.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Interest, Method, Order, PageModel, Stream, Term};
use crate::{EdgeKind, Hypergraph, JoinTree, Joint, RelSet};

/// A record lists no more pruned candidates than this.
const MOST_LISTED: usize = 300_000;

/// One way to produce a set.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub set: RelSet,
    pub method: Method,
    pub cost: f64,
    /// The order of its rows, if that is interesting.
    pub order: Option<Order>,
    /// The candidates that it joins: outer, inner.
    pub inputs: Option<[usize; 2]>,
    /// How many pairs had been costed once it existed.
    pub born: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Cheapest,
    KeptForOrder,
    /// By this candidate, which is no dearer and has any order that matters.
    Pruned(usize),
}

#[derive(Clone, Debug, Default)]
struct Entry {
    stream: Stream,
    /// The cheapest candidate, then the cheapest in each other order.
    kept: KeptPlans,
    /// Every candidate, when recording.
    listed: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct OrderedMemo {
    model: Rc<PageModel>,
    interest: Interest,
    entries: FxHashMap<RelSet, Entry>,
    candidates: Vec<Candidate>,
    recording: bool,
    pairs: usize,
    /// When recording, the cheapest candidate of each pair.
    best_of_pair: Vec<usize>,
    proposals: Vec<Candidate>,
}

/// A candidate in the memo, with what its rivals are compared on.
#[derive(Clone, Copy, Debug)]
struct Kept {
    id: usize,
    order: Option<Order>,
    cost: f64,
}

type KeptPlans = SmallVec<[Kept; 4]>;

/// Enters a newcomer, unless it is beaten. The earlier of two equals stays.
fn admit(kept: &mut KeptPlans, id: usize, candidate: &Candidate, by_order: bool) -> bool {
    let new = Kept {
        id,
        order: candidate.order,
        cost: candidate.cost,
    };
    if kept.first().is_none_or(|cheapest| new.cost < cheapest.cost) {
        kept.retain(|old| by_order && old.order.is_some() && old.order != new.order);
        kept.insert(0, new);
        return true;
    }
    if !by_order || new.order.is_none() {
        return false;
    }
    match kept.iter_mut().find(|old| old.order == new.order) {
        Some(rival) if new.cost < rival.cost => *rival = new,
        Some(_) => return false,
        None => kept.push(new),
    }
    true
}

impl OrderedMemo {
    pub(crate) fn new(model: Rc<PageModel>, recording: bool) -> OrderedMemo {
        let (entries, candidates, best_of_pair, proposals) = Default::default();
        OrderedMemo {
            interest: Interest::new(&model),
            model,
            entries,
            candidates,
            recording,
            pairs: 0,
            best_of_pair,
            proposals,
        }
    }

    /// Costs every access path of a relation, and returns the least cost.
    pub(crate) fn add_relation(&mut self, relation: usize, rows: f64) -> f64 {
        let (model, set) = (self.model.clone(), RelSet::single(relation));
        self.entries.insert(
            set,
            Entry {
                stream: model.stream(set, set, rows),
                ..Entry::default()
            },
        );
        let indexes = (0..).zip(&model.relations[relation].indexes);
        let paths = [(Method::Scan, None)]
            .into_iter()
            .chain(indexes.map(|(at, index)| (Method::IndexScan(at), index.order)));
        for (method, order) in paths {
            let mut cost = 0.0;
            model.access(relation, method, &mut |term| {
                cost += term.times * term.pages
            });
            let order = order.filter(|&order| self.interest.holds(order, set));
            self.proposals.push(Candidate {
                set,
                method,
                cost,
                order,
                inputs: None,
                born: 0,
            });
        }
        self.settle(set).cost
    }

    /// Costs every way of joining two sets. Returns the least cost, and whether `right` is then the outer.
    pub(crate) fn add_pair(
        &mut self,
        graph: &Hypergraph,
        pair: [RelSet; 2],
        rows: f64,
        may_swap: bool,
    ) -> (f64, bool) {
        let [left, right] = pair;
        let set = left | right;
        if !self.entries.contains_key(&set) {
            let stream = self.model.stream(set, graph.visible(set), rows);
            self.entries.insert(
                set,
                Entry {
                    stream,
                    ..Entry::default()
                },
            );
        }
        self.pairs += 1;
        let mut proposals = std::mem::take(&mut self.proposals);
        self.propose(graph, left, right, false, &mut proposals);
        if may_swap {
            self.propose(graph, right, left, true, &mut proposals);
        }
        self.proposals = proposals;
        let best = self.settle(set);
        (
            best.cost,
            best.inputs
                .is_some_and(|[outer, _]| self.candidates[outer].set == right),
        )
    }

    /// A method that loses its inputs' order only needs their cheapest plans. A `mirror` skips the
    /// methods that cost the same either way round.
    fn propose(
        &self,
        graph: &Hypergraph,
        outer: RelSet,
        inner: RelSet,
        mirror: bool,
        proposals: &mut Vec<Candidate>,
    ) {
        let (model, all, set) = (&*self.model, &self.candidates, outer | inner);
        let (a, b) = (&self.entries[&outer], &self.entries[&inner]);
        let joint = graph.joint(outer, inner).unwrap_or(Joint::INNER);
        let before = proposals.len();
        let candidate = |method, inputs: [usize; 2], order: Option<Order>| {
            let mut cost = 0.0;
            let [outer, inner] = [
                (&a.stream, all[inputs[0]].cost),
                (&b.stream, all[inputs[1]].cost),
            ];
            model.join(method, outer, inner, &mut |term| {
                cost += term.times * term.pages
            });
            let order = order
                .filter(|&order| joint.kind == EdgeKind::Inner && self.interest.holds(order, set));
            Candidate {
                set,
                method,
                cost,
                order,
                inputs: Some(inputs),
                born: self.pairs,
            }
        };
        let cheapest = [a.kept[0].id, b.kept[0].id];
        let loops = [
            (model.methods.block_loop, Method::BlockLoop),
            (model.methods.page_loop, Method::PageLoop),
        ];
        proposals.extend(
            loops
                .into_iter()
                .filter(|(on, _)| *on)
                .map(|(_, method)| candidate(method, cheapest, None)),
        );

        let mut keys: SmallVec<[[Option<Order>; 2]; 4]> = SmallVec::new();
        for key in model
            .keys
            .iter()
            .filter(|key| key.is_of(joint, graph))
            .filter_map(|key| key.between(outer, inner))
        {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        let can_look_up = inner.is_single() && !joint.reversed && joint.kind != EdgeKind::Full;
        if model.methods.index_loop && can_look_up {
            let indexes = (0..).zip(&model.relations[inner.lowest()].indexes);
            let usable = indexes.filter(|(_, index)| {
                index.order.is_some() && keys.iter().any(|key| key[1] == index.order)
            });
            let first = proposals.len();
            proposals.extend(
                usable.map(|(at, _)| candidate(Method::IndexLoop(at), cheapest, a.kept[0].order)),
            );
            // The best index is the same for every outer plan, so the others try only that one.
            if let Some(method) = proposals[first..]
                .iter()
                .min_by(|x, y| x.cost.total_cmp(&y.cost))
                .map(|best| best.method)
            {
                proposals.extend(
                    a.kept[1..]
                        .iter()
                        .map(|plan| candidate(method, [plan.id, cheapest[1]], plan.order)),
                );
            }
        }
        for key in keys
            .iter()
            .filter(|key| model.methods.merge && !(mirror && key[0] == key[1]))
        {
            let [Some(first), Some(second)] = *key else {
                continue;
            };
            let inputs = |entry: &Entry, order: Order| {
                let ordered = entry.kept[1..]
                    .iter()
                    .find(|plan| plan.order == Some(order));
                ordered
                    .map(|plan| plan.id)
                    .into_iter()
                    .chain([entry.kept[0].id])
            };
            let inners = inputs(b, second);
            for (x, y) in inputs(a, first).flat_map(|x| inners.clone().map(move |y| (x, y))) {
                let sorts = [all[x].order != Some(first), all[y].order != Some(second)];
                proposals.push(candidate(
                    Method::Merge {
                        orders: [first, second],
                        sorts,
                    },
                    [x, y],
                    Some(first),
                ));
            }
        }
        if model.methods.hash && !mirror && !keys.is_empty() {
            proposals.push(candidate(Method::Hash, cheapest, None));
        }
        if proposals.len() == before && (keys.is_empty() || !mirror) {
            proposals.push(candidate(Method::BlockLoop, cheapest, None));
        }
    }

    /// Enters the proposals into their set's entry, and returns the cheapest of them.
    fn settle(&mut self, set: RelSet) -> Candidate {
        let proposals = &mut self.proposals;
        let best = (0..proposals.len())
            .min_by(|&a, &b| proposals[a].cost.total_cmp(&proposals[b].cost))
            .unwrap_or(0);
        let (cheapest, entry) = (proposals[best], self.entries.entry(set).or_default());
        for (position, new) in proposals.drain(..).enumerate() {
            let id = self.candidates.len();
            let is_kept = admit(&mut entry.kept, id, &new, self.model.interesting_orders);
            if is_kept || (self.recording && (position == best || id < MOST_LISTED)) {
                self.candidates.push(new);
                entry.listed.extend(self.recording.then_some(id));
            }
            self.best_of_pair
                .extend((self.recording && position == best && !set.is_single()).then_some(id));
        }
        cheapest
    }

    /// Candidates are numbered from 0 up to this.
    pub fn candidate_count(&self) -> usize {
        self.candidates.len()
    }

    /// A set's cheapest candidate at the end of the search.
    pub fn cheapest(&self, set: RelSet) -> usize {
        self.entries[&set].kept[0].id
    }

    pub fn candidate(&self, id: usize) -> &Candidate {
        &self.candidates[id]
    }

    pub fn stream(&self, set: RelSet) -> &Stream {
        &self.entries[&set].stream
    }

    /// Whether the record holds every candidate that was costed.
    pub fn is_complete(&self) -> bool {
        self.candidates.len() < MOST_LISTED
    }

    /// The cheapest candidate that a recorded pair gave.
    pub fn best_of_pair(&self, pair: usize) -> usize {
        self.best_of_pair[pair]
    }

    /// A set's recorded candidates after `pairs` pairs.
    pub fn listed(&self, set: RelSet, pairs: usize) -> &[usize] {
        let listed = &self.entries[&set].listed;
        &listed[..listed.partition_point(|&id| self.candidates[id].born <= pairs)]
    }

    /// What has become of each of [`listed`](Self::listed) by then.
    pub fn fates(&self, set: RelSet, pairs: usize) -> Vec<Fate> {
        let (all, listed, mut kept) = (&self.candidates, self.listed(set, pairs), SmallVec::new());
        for &id in listed {
            admit(&mut kept, id, &all[id], self.model.interesting_orders);
        }
        let fate = |&id: &usize| match kept.iter().position(|other| other.id == id) {
            Some(0) => Fate::Cheapest,
            Some(_) => Fate::KeptForOrder,
            None => {
                let same_order = kept
                    .iter()
                    .find(|by| by.order.is_some() && by.order == all[id].order);
                Fate::Pruned(same_order.unwrap_or(&kept[0]).id)
            }
        };
        listed.iter().map(fate).collect()
    }

    /// The terms of a candidate's cost.
    pub fn formula(&self, id: usize) -> Vec<Term> {
        let (candidate, mut terms) = (&self.candidates[id], Vec::new());
        let input = |id: usize| {
            (
                self.stream(self.candidates[id].set),
                self.candidates[id].cost,
            )
        };
        match candidate.inputs {
            Some([outer, inner]) => {
                self.model
                    .join(candidate.method, input(outer), input(inner), &mut |term| {
                        terms.push(term)
                    })
            }
            None => self
                .model
                .access(candidate.set.lowest(), candidate.method, &mut |term| {
                    terms.push(term)
                }),
        }
        terms
    }

    /// The sort that a complete plan needs after it, if it lacks the order that the query wants.
    pub fn final_sort(&self, id: usize) -> Option<Term> {
        let Candidate { set, order, .. } = self.candidates[id];
        self.model
            .goal
            .filter(|&goal| order != Some(goal))
            .map(|_| self.model.final_sort(self.stream(set)))
    }

    /// The best complete plan, and its cost with any final sort.
    pub fn winner(&self, all: RelSet) -> (usize, f64) {
        let total = |&Kept { id, .. }: &Kept| {
            (
                id,
                self.candidates[id].cost
                    + self
                        .final_sort(id)
                        .map_or(0.0, |sort| sort.times * sort.pages),
            )
        };
        let kept = &self.entries[&all].kept;
        // Of two equal totals, the one that needs no sort.
        let key = |(id, cost): &(usize, f64)| (*cost, self.final_sort(*id).is_some());
        kept[1..]
            .iter()
            .map(total)
            .fold(total(&kept[0]), |best, other| {
                if key(&other) < key(&best) {
                    other
                } else {
                    best
                }
            })
    }

    pub fn tree(&self, id: usize) -> JoinTree {
        let Candidate {
            set,
            method,
            cost,
            inputs,
            ..
        } = self.candidates[id];
        let inputs = inputs.map(|[outer, inner]| {
            let mut inner = self.tree(inner);
            if let Method::IndexLoop(index) = method {
                // The lookups are the join's cost; the table is not read apart from them.
                (inner.method, inner.cost) = (Some(Method::IndexScan(index)), 0.0);
            }
            Box::new((self.tree(outer), inner))
        });
        JoinTree {
            set,
            rows: self.stream(set).rows,
            cost,
            inputs,
            method: Some(method),
        }
    }
}
