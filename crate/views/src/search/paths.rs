//! The paths of a search that chooses methods, as a course lays them out: pass 1 lists the access paths,
//! and pass k the joins of k tables.

use optimizer::join_order::{SearchedBlock, join_symbol};
use optimizer::physical::scan_under;
use plan::caption::{apart, count, number};
use plan::{Caption, Error, JoinMethod, Name, Result, Role};
use search::{Bill, Fate, JoinTree, Listed, LoggedPair, Owner, Path, Paths, RelSet, Term};
use serde::Serialize;
use ts_rs::TS;

use super::graph::aliases;
use super::trace::{Event, Moment, SearchTrace};
use crate::Timeline;

/// Some consecutive candidates of one pass.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PassWindow {
    /// The pass that is listed, and how many there are.
    pub pass: usize,
    pub passes: usize,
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

/// A cost with its numbers filled in.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Formula {
    pub plan: String,
    pub rows: f64,
    pub pages: f64,
    pub terms: Vec<FormulaTerm>,
    pub cost: f64,
    /// What the query's GROUP BY or ORDER BY adds to a complete plan that lacks its order.
    pub sort: Option<FormulaTerm>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FormulaTerm {
    pub purpose: &'static str,
    pub arithmetic: String,
    pub cost: f64,
    /// The candidate whose cost this is.
    pub input: Option<usize>,
}

impl FormulaTerm {
    fn of(term: &Term) -> FormulaTerm {
        let arithmetic = if term.times == 1.0 {
            number(term.amount)
        } else {
            format!("{} × {}", number(term.times), number(term.amount))
        };
        FormulaTerm {
            purpose: term.purpose,
            arithmetic,
            cost: term.cost(),
            input: term.input,
        }
    }
}

/// How a path reads or joins, in a word or two.
pub(super) fn method_name(path: &Path) -> &'static str {
    match path.method() {
        Some(JoinMethod::PageLoop) => "page loop",
        Some(JoinMethod::BlockLoop) => "block loop",
        Some(JoinMethod::Index) => "index loop",
        Some(JoinMethod::Merge) => "merge",
        Some(JoinMethod::Hash) => "Grace hash",
        Some(JoinMethod::RowLoop) => "row loop",
        None if path.index.is_some() => "index",
        None => "scan",
    }
}

/// A tree with its methods, such as `merge(sort(scan R), index S.b)`. Joins more than `depth` levels
/// down are written as their sets.
pub(crate) fn physical_text(searched: &SearchedBlock, tree: &JoinTree, depth: usize) -> String {
    let (block, path) = (&searched.block, tree.path.unwrap_or_default());
    let mut text = method_name(&path).to_string();
    let Some((outer, inner)) = tree.inputs.as_deref() else {
        let relation = &block.relations[tree.set.lowest()];
        text += &format!(" {}", relation.alias);
        if let (Some(position), Some((_, scan))) = (path.index, scan_under(&relation.plan)) {
            let index = &searched.layout.indexes[tree.set.lowest()][usize::from(position)];
            let columns: Vec<&str> = index
                .columns
                .iter()
                .map(|&at| &*scan.table.columns[at].name)
                .collect();
            text += &format!(".{}", columns.join("+"));
        }
        return text;
    };
    if depth == 0 {
        return format!("{{{}}}", block.list(tree.set));
    }
    let input_text = |input: &JoinTree, side: usize| {
        let text = physical_text(searched, input, depth - 1);
        if tree.sorts()[side] {
            format!("sort({text})")
        } else {
            text
        }
    };
    let symbol = join_symbol(block, outer.set, inner.set);
    if symbol != "⋈" {
        text += &format!(" {symbol}");
    }
    format!("{text}({}, {})", input_text(outer, 0), input_text(inner, 1))
}

impl SearchTrace {
    fn path_text(&self, paths: &Paths, id: usize) -> String {
        physical_text(self.searched(), &paths.tree(id), 1)
    }

    /// A path's order, by the name of one of its columns in the path's set.
    fn order_text(&self, path: &Path) -> Option<String> {
        let columns = &self.searched().layout.orders[usize::from(path.order.class()?)].columns;
        let is_in_set = |relation| path.set.contains(relation);
        let column = columns
            .iter()
            .find(|&&column| self.block().relation_of(column).is_some_and(is_in_set))?;
        Some(self.namer().ids.qualified().column(*column))
    }

    fn terms(&self, paths: &Paths, id: usize) -> Vec<FormulaTerm> {
        let terms = paths.terms(id, &self.block().graph, &*self.searched().coster);
        terms
            .iter()
            .filter(|term| term.times > 0.0)
            .map(FormulaTerm::of)
            .collect()
    }

    fn candidate(&self, paths: &Paths, id: usize, fate: Fate) -> CandidateView {
        let path = &paths.all()[id];
        let order = self.order_text(path);
        let (fate, reason) = match (fate, &order) {
            (Fate::Cheapest, _) => (CandidateFate::Cheapest, "cheapest".into()),
            (Fate::Kept, Some(order)) => (
                CandidateFate::KeptForOrder,
                format!("kept: sorted on {order}"),
            ),
            (Fate::Kept, None) => (
                CandidateFate::KeptForOrder,
                "kept: no plan beats it in every way".into(),
            ),
            (Fate::Pruned(by), _) => {
                let [cost, _] = apart([paths.all()[by].cost.total, path.cost.total]);
                let plan = self.path_text(paths, by);
                (CandidateFate::Pruned, format!("pruned by {cost}, {plan}"))
            }
        };
        CandidateView {
            id,
            set: aliases(self.block(), path.set),
            plan: self.path_text(paths, id),
            cost: path.cost.total,
            order,
            fate,
            reason,
        }
    }

    /// The path that a step is about.
    fn current_path(&self, paths: &Paths, event: &Event) -> Option<usize> {
        match *event {
            Event::Leaf(relation) => Some(paths.input(RelSet::single(relation)).paths[0].id),
            Event::Done => Some(self.searched().solution.tree.path?.id),
            _ => Some(paths.best_of_pair(self.moment(event).pairs.checked_sub(1)?)),
        }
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
        let passes = self.block().relations.len();
        let pass = pass.or(current_id.map(|id| paths.all()[id].set.len()));
        let mut window = PassWindow {
            pass: pass.unwrap_or(1).clamp(1, passes),
            passes,
            total: 0,
            first,
            candidates: Vec::new(),
            current: None,
            current_id,
            complete: paths.is_complete(),
        };
        for set in (0..entries).map(|row| log.entry(row).set) {
            if set.len() != window.pass {
                continue;
            }
            let (listed, start) = (paths.listed(Owner::Set(set), pairs), window.total);
            window.total += listed.len();
            if let Some(position) =
                current_id.and_then(|id| listed.iter().position(|it| it.id == id))
            {
                window.current = Some(start + position);
            }
            let room = count - window.candidates.len();
            if window.total > first && room > 0 {
                let rows = listed.iter().zip(paths.fates(Owner::Set(set), pairs));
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
        Some(Formula {
            plan: self.path_text(paths, id),
            rows: input.rows,
            pages: coster.size(&input),
            terms: self.terms(paths, id),
            cost: path.cost.total,
            sort: added.first().map(FormulaTerm::of),
        })
    }

    /// The sum of a path's terms.
    fn sum(&self, paths: &Paths, id: usize) -> Caption {
        let terms: Vec<String> = self
            .terms(paths, id)
            .into_iter()
            .map(|term| term.arithmetic)
            .collect();
        let sum = if terms.len() == 1 {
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
            if fate == Fate::Kept && listed.born == born && !path.order.is_empty() {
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
            .then(self.sum(paths, paths.input(set).paths[0].id))
            .text(" pages.")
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
