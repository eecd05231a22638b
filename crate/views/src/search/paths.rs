//! The paths of a search that chooses methods, as a course lays them out: pass 1 lists the access paths,
//! and pass k the joins of k tables. PostgreSQL's costs add a pass for each stage above the joins.

use plan::caption::count;
use plan::{Caption, Error, Name, Result, Role};
use search::{Bill, Fate, Listed, LoggedPair, Owner, Path, Paths, RelSet};
use serde::Serialize;
use ts_rs::TS;

use super::graph::aliases;
use super::path_text::physical_text;
use super::trace::{Event, Moment, SearchTrace};
use crate::Timeline;
use crate::formula::{Formula, FormulaTerm};

/// Some consecutive candidates of one pass.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PassWindow {
    /// The pass that is listed, and how many there are.
    pub pass: usize,
    pub passes: usize,
    /// What each pass lists, such as `joins of 2 tables`.
    pub subjects: Vec<String>,
    pub total: usize,
    pub first: usize,
    pub candidates: Vec<CandidateView>,
    /// The position of the candidate that the step is about, and its id.
    pub current: Option<usize>,
    pub current_id: Option<usize>,
    /// False if the search was so large that some pruned candidates are left out.
    pub complete: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CandidateFate {
    Cheapest,
    KeptForOrder,
    /// For its first row, for a loop, or for parallel workers.
    Kept,
    Pruned,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CandidateView {
    /// For [`Run::formula`].
    pub id: usize,
    pub set: Vec<Name>,
    pub plan: String,
    pub cost: f64,
    /// The interesting order that its rows have.
    pub order: Option<String>,
    pub fate: CandidateFate,
    /// The fate in words: for which order it is kept, or by what it is pruned.
    pub reason: String,
}

impl SearchTrace {
    pub(super) fn path_text(&self, paths: &Paths, id: usize) -> String {
        physical_text(self.searched(), &paths.tree(id), 1)
    }

    /// A path's order, by the name of one of its columns in the path's set.
    pub(super) fn order_text(&self, path: &Path) -> Option<String> {
        let names = self.namer().ids.qualified();
        if let Some(keys) = self.searched().coster.describe_order(path) {
            let keys: Vec<String> = keys.iter().map(|key| names.sort_key(key)).collect();
            return (!keys.is_empty()).then(|| keys.join(", "));
        }
        let columns = &self.searched().layout.orders[usize::from(path.order.class()?)].columns;
        let is_in_set = |relation| path.set.contains(relation);
        let column = columns
            .iter()
            .find(|&&column| self.block().relation_of(column).is_some_and(is_in_set))?;
        Some(names.column(*column))
    }

    fn terms(&self, paths: &Paths, id: usize) -> Vec<FormulaTerm> {
        let terms = paths.terms(id, &self.block().graph, &*self.searched().coster);
        if self.searched().plans_whole_level() {
            return FormulaTerm::of_those_spent(&terms);
        }
        terms
            .iter()
            .filter(|term| term.times > 0.0)
            .map(FormulaTerm::of)
            .collect()
    }

    fn candidate(&self, paths: &Paths, id: usize, fate: Fate) -> CandidateView {
        let path = &paths.all()[id];
        let (fate, reason) = self.fate_in_words(paths, path, fate);
        CandidateView {
            id,
            set: aliases(self.block(), path.set),
            plan: self.path_text(paths, id),
            cost: path.cost.total,
            order: self.order_text(path),
            fate,
            reason,
        }
    }

    /// The path that a step is about.
    fn current_path(&self, paths: &Paths, event: &Event) -> Option<usize> {
        match *event {
            Event::Leaf(relation) => Some(paths.input(RelSet::single(relation)).cheapest().id),
            Event::Done => Some(self.searched().solution.tree.path?.id),
            _ => Some(paths.best_of_pair(self.moment(event).pairs.checked_sub(1)?)),
        }
    }

    fn pass_subjects(&self) -> Vec<String> {
        let coster = &self.searched().coster;
        let joins =
            (2..=self.block().relations.len()).map(|size| format!("joins of {size} tables"));
        let stages = (1..=coster.stages()).map(|stage| coster.stage_name(stage).into());
        ["access paths".into()]
            .into_iter()
            .chain(joins)
            .chain(stages)
            .collect()
    }

    fn pass_window(
        &self,
        step: usize,
        pass: Option<usize>,
        first: usize,
        count: usize,
    ) -> Option<PassWindow> {
        let (log, event) = (self.log(), self.event(step));
        let paths = log.paths.as_ref()?;
        let Moment { pairs, entries } = self.moment(&event);
        let current_id = self.current_path(paths, &event);
        let (relations, subjects) = (self.block().relations.len(), self.pass_subjects());
        let pass_of = |path: &Path| path.set.len() + usize::from(path.stage);
        let pass = pass.or(current_id.map(|id| pass_of(&paths.all()[id])));
        let mut window = PassWindow {
            pass: pass.unwrap_or(1).clamp(1, subjects.len()),
            passes: subjects.len(),
            subjects,
            total: 0,
            first,
            candidates: Vec::new(),
            current: None,
            current_id,
            complete: paths.is_complete(),
        };
        let sets = (0..entries).map(|row| log.entry(row).set);
        let sets = sets.filter(|set| set.len() == window.pass);
        let mut owners: Vec<Owner> = sets.map(Owner::Set).collect();
        if window.pass > relations && event == Event::Done {
            owners.push(Owner::Stage((window.pass - relations) as u8));
        }
        for owner in owners {
            let (listed, start) = (paths.listed(owner, pairs), window.total);
            window.total += listed.len();
            if let Some(position) =
                current_id.and_then(|id| listed.iter().position(|it| it.id == id))
            {
                window.current = Some(start + position);
            }
            let room = count - window.candidates.len();
            if window.total > first && room > 0 {
                let rows = listed.iter().zip(paths.fates(owner, pairs));
                for (&Listed { id, .. }, fate) in rows.skip(first.saturating_sub(start)).take(room)
                {
                    window.candidates.push(self.candidate(paths, id, fate));
                }
            }
        }
        Some(window)
    }

    fn formula(&self, id: usize) -> Option<Formula> {
        let paths = self.log().paths.as_ref()?;
        let path = paths.all().get(id)?;
        let (input, coster) = (paths.input(path.set), &self.searched().coster);
        let mut added = Vec::new();
        if path.set == self.block().all() {
            added = Bill::itemize(|bill| coster.price_result(&input, path, bill));
        }
        let is_whole = self.searched().plans_whole_level();
        Some(Formula {
            plan: self.path_text(paths, id),
            rows: if is_whole { path.rows } else { input.rows },
            pages: (!is_whole).then(|| coster.size(&input)),
            startup: is_whole.then_some(path.cost.startup),
            terms: self.terms(paths, id),
            cost: path.cost.total,
            sort: added.first().map(FormulaTerm::of),
        })
    }

    /// The sum of a path's terms. PostgreSQL's are too many for a sentence.
    fn sum(&self, paths: &Paths, id: usize) -> Caption {
        let terms: Vec<String> = self
            .terms(paths, id)
            .into_iter()
            .map(|term| term.arithmetic)
            .collect();
        let sum = if terms.len() == 1 || self.searched().plans_whole_level() {
            String::new()
        } else {
            terms.join(" + ") + " = "
        };
        Caption::default()
            .code(self.path_text(paths, id))
            .text(format!(", at {sum}"))
            .number_as(Role::Strong, paths.all()[id].cost.total)
    }

    /// The paths among those `born` at this moment that survive for their order.
    fn kept_for_order(&self, paths: &Paths, set: RelSet, born: usize) -> Caption {
        let mut kept = Vec::new();
        for (listed, fate) in paths
            .listed(Owner::Set(set), born)
            .iter()
            .zip(paths.fates(Owner::Set(set), born))
        {
            let path = &paths.all()[listed.id];
            let stands_alone = path.parameters.is_empty() && !path.is_partial();
            if fate == Fate::Kept && listed.born == born && stands_alone && !path.order.is_empty() {
                kept.push(path);
            }
        }
        let others = match kept.len() {
            0 => return Caption::default(),
            1 => String::new(),
            all => format!(", and {} more for other orders", all - 1),
        };
        let order = self.order_text(kept[0]).unwrap_or_default();
        Caption::new(" One at ")
            .number(kept[0].cost.total)
            .text(format!(" is kept because it is sorted on {order}{others}."))
    }

    /// What follows a relation's name when it enters the memo with its access paths.
    pub(super) fn access_caption(&self, paths: &Paths, set: RelSet) -> Caption {
        let offered = count(
            paths.listed(Owner::Set(set), 0).len(),
            "access path",
            "access paths",
        );
        Caption::new(format!(" has {offered}. The cheapest is "))
            .then(self.sum(paths, paths.input(set).cheapest().id))
            .text(if self.searched().plans_whole_level() {
                "."
            } else {
                " pages."
            })
            .then(self.kept_for_order(paths, set, 0))
    }

    /// A pair's cheapest method, and what it keeps for an order.
    pub(super) fn method_captions(&self, paths: &Paths, pair: LoggedPair) -> (Caption, Caption) {
        (
            self.sum(paths, paths.best_of_pair(pair.index)),
            self.kept_for_order(paths, pair.left | pair.right, pair.index + 1),
        )
    }
}

impl Timeline {
    /// Where the search chooses methods: at most `count` candidates of a pass after a step, from the
    /// `first`. Without a pass, the one that the step is in.
    pub fn pass_window(
        &self,
        step: usize,
        pass: Option<usize>,
        first: usize,
        count: usize,
    ) -> Result<Option<PassWindow>> {
        let found = self.block_at(step)?;
        Ok(found.and_then(|(search, step)| search.pass_window(step, pass, first, count)))
    }

    /// The cost of a candidate in the search of `step`, term by term.
    pub fn formula(&self, step: usize, candidate: usize) -> Result<Formula> {
        let formula = self
            .block_at(step)?
            .and_then(|(search, _)| search.formula(candidate));
        formula.ok_or_else(|| Error::input(format!("this search has no candidate {candidate}")))
    }
}
