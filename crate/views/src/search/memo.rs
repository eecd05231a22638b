//! The memo and the best plan as of a step.

use optimizer::join_order::tree_text;
use search::{JoinTree, LoggedPair};

use super::graph::{aliases, positions};
use super::trace::{Event, Moment, SearchTrace};
use super::{MemoEntry, MemoWindow, SearchView, plan_text};

impl SearchTrace {
    pub fn memo_entry(&self, row: usize, tree: &JoinTree) -> MemoEntry {
        let (relations, set) = (positions(tree.set), aliases(self.block(), tree.set));
        MemoEntry {
            row,
            relations,
            set,
            plan: plan_text(self.searched(), tree),
            rows: tree.rows,
            cost: tree.cost,
        }
    }

    pub(super) fn memo_window(&self, step: usize, first: usize, count: usize) -> MemoWindow {
        let Moment {
            pairs,
            entries: total,
        } = self.moment(&self.event(step));
        let rows = first.min(total)..first.saturating_add(count).min(total);
        let entries = rows
            .clone()
            .map(|row| self.memo_entry(row, &self.log().tree(row, pairs)))
            .collect();
        MemoWindow {
            total,
            first: rows.start,
            entries,
        }
    }

    pub(super) fn view(&self, step: usize) -> SearchView {
        let (log, event) = (self.log(), self.event(step));
        let moment = self.moment(&event);
        let (subgraph, complement) = self.sets(&event);
        let (relations, edges) = (self.graph.relations.len(), self.graph.edges.len());
        let (relations_out, edges_out) = match event {
            Event::Fork => (0, 0),
            Event::Relation(index) => (index + 1, 0),
            Event::Edges(ref edges) => (relations, edges.end),
            _ => (relations, edges),
        };

        let proposed = |pair: LoggedPair| {
            self.memo_entry(pair.entry, &log.candidate_tree(pair.index, moment.pairs))
        };
        let (mut candidate, mut verdict, mut dropped) = (None, None, None);
        if let Event::Pair(index) | Event::Memo(index) = event {
            candidate = Some(proposed(log.pair(index)));
        }
        if let Event::Memo(index) = event {
            let pair = log.pair(index);
            let loser = if pair.verdict.is_kept() {
                log.holder(pair.entry, index)
            } else {
                Some(pair)
            };
            (verdict, dropped) = (Some(pair.verdict), loser.map(proposed));
        }

        let subgraph_row = self.row(subgraph, moment);
        let complement_row = self.row(complement, moment);
        let union_row = complement_row.and(self.row(subgraph | complement, moment));

        let best = self.best(&event);
        let best = best.as_ref();
        SearchView {
            block: self.number(),
            relations_out,
            edges_out,
            subgraph: positions(subgraph),
            complement: positions(complement),
            edges: self.edges(&event),
            memo_size: moment.entries,
            subgraph_row,
            complement_row,
            union_row,
            candidate,
            verdict,
            dropped,
            best_text: best.map_or(String::new(), |tree| plan_text(self.searched(), tree)),
            best_order: best.map_or(String::new(), |tree| tree_text(self.block(), tree)),
            complete: best.is_some_and(|tree| tree.set == self.block().all()),
            best: best.map(|tree| self.namer().tree(tree)),
        }
    }

    /// The best complete plan so far or, until there is one, the plan that the step is about.
    pub(super) fn best(&self, event: &Event) -> Option<JoinTree> {
        let (log, moment) = (self.log(), self.moment(event));
        let (left, right) = self.sets(event);
        let whole = self.row(self.block().all(), moment);
        let row = match (whole.or(self.row(left | right, moment)), event) {
            (_, Event::Done) => return Some(self.searched().solution.tree.clone()),
            (Some(row), _) => row,
            (None, &Event::Pair(index)) => return Some(log.candidate_tree(index, moment.pairs)),
            (None, _) if moment.pairs > 0 => log.pair(moment.pairs - 1).entry,
            (None, _) => moment.entries.checked_sub(1)?,
        };
        Some(log.tree(row, moment.pairs))
    }
}
