//! A search in pages as a course lays it out: pass 1 lists the access paths, and pass k the joins of k tables.

use optimizer::fork::JoinBlock;
use optimizer::join_order::{SearchedBlock, join_symbol};
use plan::caption::number;
use plan::{Caption, Error, Identities, Name, Result, Role};
use search::ordered::{Fate, Method, Order, OrderedMemo, Term};
use search::{JoinTree, LoggedPair, RelSet};
use serde::Serialize;
use ts_rs::TS;

use super::graph::aliases;
use super::timeline::{BlockTimeline, Event};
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

fn arithmetic(term: &Term) -> String {
    if term.times == 1.0 {
        number(term.pages)
    } else {
        format!("{} × {}", number(term.times), number(term.pages))
    }
}

/// A method in a word or two.
pub(super) fn method_name(method: Method) -> &'static str {
    match method {
        Method::Scan => "scan",
        Method::IndexScan(_) => "index",
        Method::PageLoop => "page loop",
        Method::BlockLoop => "block loop",
        Method::IndexLoop(_) => "index loop",
        Method::Merge { .. } => "merge",
        Method::Hash => "Grace hash",
    }
}

/// A tree with its methods, such as `merge(sort(scan R), index S.b)`. Joins more than `depth` levels
/// down are written as their sets.
pub(crate) fn physical_text(searched: &SearchedBlock, tree: &JoinTree, depth: usize) -> String {
    let (block, method): (&JoinBlock, _) = (&searched.block, tree.method.unwrap_or(Method::Scan));
    let Some((outer, inner)) = tree.inputs.as_deref() else {
        let relation = &block.relations[tree.set.lowest()];
        let scan = relation
            .plan
            .find(&mut |node| matches!(node.op, plan::Op::Scan(_)));
        let columns = match (method, &searched.layout, scan.map(|scan| &scan.op)) {
            (Method::IndexScan(at), Some(layout), Some(plan::Op::Scan(scan))) => {
                let index = &layout.indexes[tree.set.lowest()][at as usize];
                index
                    .columns
                    .iter()
                    .map(|&column| &*scan.table.columns[column].name)
                    .collect()
            }
            _ => Vec::new(),
        };
        let dot = if columns.is_empty() { "" } else { "." };
        return format!(
            "{} {}{dot}{}",
            method_name(method),
            relation.alias,
            columns.join("+")
        );
    };
    let Some(depth) = depth.checked_sub(1) else {
        return format!("{{{}}}", block.list(tree.set));
    };
    let sorts = if let Method::Merge { sorts, .. } = method {
        sorts
    } else {
        [false; 2]
    };
    let [a, b] = [(outer, sorts[0]), (inner, sorts[1])].map(|(input, sorted)| match sorted {
        true => format!("sort({})", physical_text(searched, input, depth)),
        false => physical_text(searched, input, depth),
    });
    let kind = Some(join_symbol(block, outer.set, inner.set)).filter(|&symbol| symbol != "⋈");
    format!(
        "{}{}({a}, {b})",
        method_name(method),
        kind.map_or(String::new(), |symbol| format!(" {symbol}"))
    )
}

/// An order by the name of one of its columns in `set`.
fn order_name(
    searched: &SearchedBlock,
    ids: &Identities,
    order: Order,
    set: RelSet,
) -> Option<String> {
    let mut columns = searched.layout.as_ref()?.orders[order as usize].iter();
    let column = columns.find(|&&column| {
        searched
            .block
            .relation_of(column)
            .is_some_and(|relation| set.contains(relation))
    });
    Some(ids.qualified().column(*column?))
}

impl BlockTimeline {
    fn plan_text(&self, memo: &OrderedMemo, id: usize) -> String {
        physical_text(&self.recorded.searched, &memo.tree(id), 1)
    }

    fn order_text(&self, memo: &OrderedMemo, id: usize) -> Option<String> {
        let candidate = memo.candidate(id);
        order_name(
            &self.recorded.searched,
            self.namer().ids,
            candidate.order?,
            candidate.set,
        )
    }

    fn candidate(&self, memo: &OrderedMemo, id: usize, fate: Fate) -> CandidateView {
        let (candidate, order) = (memo.candidate(id), self.order_text(memo, id));
        let (fate, reason) = match fate {
            Fate::Cheapest => (CandidateFate::Cheapest, "cheapest".into()),
            Fate::KeptForOrder => (
                CandidateFate::KeptForOrder,
                format!("kept: sorted on {}", order.as_deref().unwrap_or_default()),
            ),
            Fate::Pruned(by) => {
                let by = format!(
                    "pruned by {}, {}",
                    number(memo.candidate(by).cost),
                    self.plan_text(memo, by)
                );
                (CandidateFate::Pruned, by)
            }
        };
        let (set, plan) = (
            aliases(self.block(), candidate.set),
            self.plan_text(memo, id),
        );
        CandidateView {
            id,
            set,
            plan,
            cost: candidate.cost,
            order,
            fate,
            reason,
        }
    }

    fn pass_window(
        &self,
        step: usize,
        pass: Option<usize>,
        first: usize,
        count: usize,
    ) -> Option<PassWindow> {
        let (log, event, passes) = (self.log(), self.event(step), self.block().relations.len());
        let (memo, (pairs, size)) = (log.ordered.as_ref()?, self.progress(&event));
        let current_id = match event {
            Event::Leaf(relation) => Some(memo.cheapest(RelSet::single(relation))),
            Event::Memo(pair) => Some(memo.best_of_pair(pair)),
            Event::Done => Some(memo.winner(self.block().all()).0),
            _ => pairs.checked_sub(1).map(|pair| memo.best_of_pair(pair)),
        };
        let pass = pass
            .or(current_id.map(|id| memo.candidate(id).set.len()))
            .unwrap_or(1)
            .clamp(1, passes);
        let (complete, candidates) = (memo.is_complete(), Vec::new());
        let mut window = PassWindow {
            pass,
            passes,
            total: 0,
            first,
            candidates,
            current: None,
            current_id,
            complete,
        };
        for set in (0..size)
            .map(|row| log.entry(row).set)
            .filter(|set| set.len() == pass)
        {
            let (listed, start) = (memo.listed(set, pairs), window.total);
            window.total += listed.len();
            if let Some(position) = current_id.and_then(|id| listed.binary_search(&id).ok()) {
                window.current = Some(start + position);
            }
            if window.total > first && window.candidates.len() < count {
                let rows = listed
                    .iter()
                    .zip(memo.fates(set, pairs))
                    .skip(first.saturating_sub(start));
                let rows = rows.take(count - window.candidates.len());
                window
                    .candidates
                    .extend(rows.map(|(&id, fate)| self.candidate(memo, id, fate)));
            }
        }
        Some(window)
    }

    /// The sum of a candidate's terms.
    fn sum(&self, memo: &OrderedMemo, id: usize) -> Caption {
        let terms: Vec<String> = memo
            .formula(id)
            .iter()
            .filter(|term| term.times > 0.0)
            .map(arithmetic)
            .collect();
        let sum = if let [_] = terms[..] {
            String::new()
        } else {
            terms.join(" + ") + " = "
        };
        Caption::default()
            .code(self.plan_text(memo, id))
            .text(format!(", at {sum}"))
            .number_as(Role::Strong, memo.candidate(id).cost)
    }

    /// The plans among those `born` at this moment that survive for their order.
    fn kept_for_order(&self, memo: &OrderedMemo, set: RelSet, born: usize) -> Caption {
        let fates = memo.listed(set, born).iter().zip(memo.fates(set, born));
        let mut kept = fates
            .filter(|(id, fate)| *fate == Fate::KeptForOrder && memo.candidate(**id).born == born);
        let Some((&id, _)) = kept.next() else {
            return Caption::default();
        };
        let others = match kept.count() {
            0 => String::new(),
            more => format!(", and {more} more for other orders"),
        };
        let order = self.order_text(memo, id).unwrap_or_default();
        Caption::new(" One at ")
            .number(memo.candidate(id).cost)
            .text(format!(" is kept because it is sorted on {order}{others}."))
    }

    /// What follows a relation's name when it enters a memo of costs in pages.
    pub(super) fn access_caption(&self, memo: &OrderedMemo, set: RelSet) -> Caption {
        let paths = plan::caption::count(memo.listed(set, 0).len(), "access path", "access paths");
        let cheapest = self.sum(memo, memo.cheapest(set));
        Caption::new(format!(" has {paths}. The cheapest is "))
            .then(cheapest)
            .text(" pages.")
            .then(self.kept_for_order(memo, set, 0))
    }

    /// A pair's cheapest method, and what it keeps for an order.
    pub(super) fn method_captions(
        &self,
        memo: &OrderedMemo,
        pair: LoggedPair,
    ) -> (Caption, Caption) {
        (
            self.sum(memo, memo.best_of_pair(pair.index)),
            self.kept_for_order(memo, pair.left | pair.right, pair.index + 1),
        )
    }
}

impl Timeline {
    /// With costs in pages: at most `count` candidates of a pass after a step, from the `first`. Without a
    /// pass, the one that the step is in.
    pub fn pass_window(
        &self,
        step: usize,
        pass: Option<usize>,
        first: usize,
        count: usize,
    ) -> Result<Option<PassWindow>> {
        Ok(self
            .block_at(step)?
            .and_then(|(block, step)| block.pass_window(step, pass, first, count)))
    }

    /// The cost of a candidate in the block of `step`, term by term.
    pub fn formula(&self, step: usize, candidate: usize) -> Result<Formula> {
        let block = self.block_at(step)?.map(|(block, _)| block);
        let found = block.and_then(|block| {
            Some((
                block,
                block
                    .log()
                    .ordered
                    .as_ref()
                    .filter(|memo| candidate < memo.candidate_count())?,
            ))
        });
        let (block, memo) = found
            .ok_or_else(|| Error::input(format!("this search has no candidate {candidate}")))?;
        let own = memo.candidate(candidate);
        let term = |term: &Term| FormulaTerm {
            purpose: term.purpose,
            arithmetic: arithmetic(term),
            cost: term.times * term.pages,
            input: own
                .inputs
                .zip(term.input)
                .map(|(inputs, side)| inputs[side]),
        };
        let stream = memo.stream(own.set);
        Ok(Formula {
            plan: block.plan_text(memo, candidate),
            rows: stream.rows,
            pages: stream.pages,
            terms: memo
                .formula(candidate)
                .iter()
                .filter(|term| term.times > 0.0)
                .map(term)
                .collect(),
            cost: own.cost,
            sort: memo
                .final_sort(candidate)
                .filter(|_| own.set == block.block().all())
                .as_ref()
                .map(term),
        })
    }
}
