//! Where a cost model offers its paths for one set, and where they are pruned.

use plan::physical::Cost;

use super::history::History;
use super::pruning::{Pruning, Survivor};
use crate::{Inputs, Path};

/// The paths that survive for one set, or in one stage above the joins.
#[derive(Default)]
pub(super) struct Survivors {
    pub whole: Vec<Path>,
    pub partial: Vec<Path>,
}

/// Every path that was ever kept or is an input of one and, when recording, those that were not. By id.
#[derive(Default)]
pub(super) struct Store {
    pub all: Vec<Path>,
    pub history: Option<History>,
}

pub struct Offers<'a> {
    /// `None` under a cost model that leaves methods open, where a set needs only its cheapest plan.
    lists: Option<Lists<'a>>,
    /// The first of the cheapest offers that stand by themselves.
    cheapest: Option<Path>,
}

pub(super) struct Lists<'a> {
    pub pruning: Pruning,
    pub survivors: &'a mut Survivors,
    pub store: &'a mut Store,
}

impl<'a> Offers<'a> {
    pub(super) fn new(lists: Option<Lists<'a>>) -> Offers<'a> {
        Offers {
            lists,
            cheapest: None,
        }
    }

    pub(super) fn into_cheapest(self) -> Option<Path> {
        self.cheapest
    }

    /// Whether no path that stands by itself has been offered for this pair.
    pub fn is_empty(&self) -> bool {
        self.cheapest.is_none()
    }

    /// The paths that the set keeps so far, without its partial ones.
    pub fn kept(&self) -> &[Path] {
        self.lists
            .as_ref()
            .map_or(&[], |lists| &lists.survivors.whole)
    }

    pub fn partial(&self) -> &[Path] {
        self.lists
            .as_ref()
            .map_or(&[], |lists| &lists.survivors.partial)
    }

    /// Offers a priced path.
    #[inline]
    pub fn push(&mut self, path: Path) {
        self.push_over(path, &[]);
    }

    /// The same, where an input may be a path of the cost model's own making, such as a sort. That is
    /// stored only if it is needed.
    #[inline]
    pub fn push_over(&mut self, path: Path, inputs: &[&Path]) {
        self.settle(path, inputs, None);
    }

    /// Gives a path an id without offering it, so that it can be an input.
    pub fn store(&mut self, path: Path) -> Path {
        match &mut self.lists {
            Some(lists) => lists.store.add(path, &[]),
            None => path,
        }
    }

    /// The id of a kept path that is sure to beat `path`, if that costs at `least` so much. Most paths
    /// lose so, and are never priced in full.
    #[inline]
    pub fn beaten_by(&self, path: &Path, least: Cost) -> Option<usize> {
        let Lists {
            pruning, survivors, ..
        } = self.lists.as_ref()?;
        if !path.is_partial() {
            return Some(pruning.beating(path, least, &survivors.whole)?.id);
        }
        let whole = || {
            let (serial, startup) = (
                Path {
                    workers: 0,
                    ..*path
                },
                least.total,
            );
            pruning.beating(&serial, Cost { startup, ..least }, &survivors.whole)
        };
        let partial = pruning.beating(path, least, &survivors.partial);
        let is_improvement = |old: &Path| {
            old.cost.total > least.total * super::FUZZ && path.order.satisfies(old.order)
        };
        if partial.is_none() && survivors.partial.iter().any(is_improvement) {
            return None;
        }
        Some(partial.or_else(whole)?.id)
    }

    /// Whether someone will want to see the paths that lose.
    #[inline]
    pub fn is_recording(&self) -> bool {
        let history = self.lists.as_ref().and_then(|it| it.store.history.as_ref());
        history.is_some()
    }

    /// Records a path that [`beaten_by`](Self::beaten_by) has ruled out.
    pub fn push_beaten(&mut self, path: Path, inputs: &[&Path], by: usize) {
        self.settle(path, inputs, Some(by));
    }

    #[inline]
    fn settle(&mut self, mut path: Path, inputs: &[&Path], beaten_by: Option<usize>) {
        let key = |path: &Path| (path.cost.disabled, path.cost.total);
        let is_cheapest = path.parameters.is_empty()
            && !path.is_partial()
            && self.cheapest.as_ref().is_none_or(|it| key(&path) < key(it));
        if let Some(lists) = &mut self.lists {
            lists.enter(&mut path, inputs, beaten_by, is_cheapest);
        }
        if is_cheapest {
            self.cheapest = Some(path);
        }
    }
}

impl Lists<'_> {
    /// Keeps a path unless another dominates it, and drops those that it dominates.
    fn enter(
        &mut self,
        new: &mut Path,
        inputs: &[&Path],
        mut beaten_by: Option<usize>,
        is_cheapest_offer: bool,
    ) {
        let (pruning, store) = (self.pruning, &mut *self.store);
        let kept = if new.is_partial() {
            &mut self.survivors.partial
        } else {
            &mut self.survivors.whole
        };
        let (mut first_beaten, mut at) = (None, 0);
        let mut dropped = Vec::new();
        while beaten_by.is_none() && at < kept.len() {
            match pruning.survivor(new, &kept[at]) {
                Survivor::Old => beaten_by = Some(kept[at].id),
                Survivor::Both => at += 1,
                Survivor::New => {
                    first_beaten.get_or_insert(at);
                    let old = kept.remove(at);
                    if store.history.is_some() {
                        dropped.push(old.id);
                    }
                }
            }
        }
        let is_listed = (store.history.as_ref())
            .is_some_and(|history| is_cheapest_offer || !dropped.is_empty() || history.has_room());
        if beaten_by.is_none() || is_listed {
            *new = store.add(*new, inputs);
            if let Some(history) = &mut store.history {
                history.list(new.id, beaten_by, &dropped);
            }
        }
        if beaten_by.is_none() {
            kept.insert(pruning.place(new, kept, first_beaten), *new);
        }
    }
}

impl Store {
    /// A path that an earlier stage passes on keeps its id.
    fn add(&mut self, mut path: Path, inputs: &[&Path]) -> Path {
        if self.all.get(path.id) == Some(&path) {
            return path;
        }
        match *inputs {
            [input] => path.inputs = Inputs::One(self.id_of(input)),
            [outer, inner] => path.inputs = Inputs::Two(self.id_of(outer), self.id_of(inner)),
            _ => {}
        }
        path.id = self.all.len();
        self.all.push(path);
        path
    }

    fn id_of(&mut self, input: &Path) -> usize {
        match self.all.get(input.id) == Some(input) {
            true => input.id,
            false => self.add(*input, &[]).id,
        }
    }
}
