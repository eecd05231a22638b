//! The memo and the best plan as of a step.

use search::{JoinTree, RelSet};

use super::graph::{aliases, positions};
use super::trace::{Event, SearchTrace};
use super::{MemoEntry, MemoWindow, SearchView, plan_text};

/// How many rows on either side of a step's own come with it.
const NEARBY_ROWS: usize = 8;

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
        let (pairs, total) = self.progress(&self.event(step));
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
        let (pairs, memo_size) = self.progress(&event);
        let (subgraph, complement) = self.sets(&event);
        let row = |set: RelSet| log.entry_of(set).filter(|&row| row < memo_size);
        let (relations, edges) = (self.graph.relations.len(), self.graph.edges.len());
        let (relations_out, edges_out) = match event {
            Event::Fork => (0, 0),
            Event::Relation(index) => (index + 1, 0),
            Event::Edges(ref edges) => (relations, edges.end),
            _ => (relations, edges),
        };
        let proposed = |index: usize| {
            self.memo_entry(log.pair(index).entry, &log.candidate_tree(index, pairs))
        };
        let (candidate, verdict, dropped) = match event {
            Event::Pair(index) => (Some(proposed(index)), None, None),
            Event::Memo(index) => {
                let pair = log.pair(index);
                let loser = if pair.verdict.is_kept() {
                    log.holder(pair.entry, index)
                } else {
                    Some(pair)
                };
                (
                    Some(proposed(index)),
                    Some(pair.verdict),
                    loser.map(|loser| proposed(loser.index)),
                )
            }
            _ => (None, None, None),
        };
        let best = self.best(&event, pairs, memo_size);
        let (subgraph_row, complement_row) = (row(subgraph), row(complement));
        let union_row = row(subgraph | complement).filter(|_| !complement.is_empty());
        let focus_row = union_row
            .or(subgraph_row)
            .unwrap_or(memo_size.saturating_sub(1));
        let end = memo_size.min(focus_row.max(NEARBY_ROWS) + NEARBY_ROWS + 1);
        let nearby = end.saturating_sub(2 * NEARBY_ROWS + 1)..end;
        let inputs = [subgraph_row, complement_row]
            .into_iter()
            .flatten()
            .filter(|row| !nearby.contains(row));
        let entries = inputs
            .chain(nearby.clone())
            .map(|row| self.memo_entry(row, &log.tree(row, pairs)));
        SearchView {
            block: self.graph.block,
            relations_out,
            edges_out,
            subgraph: positions(subgraph),
            complement: positions(complement),
            edges: self.edges(&event),
            memo_size,
            subgraph_row,
            complement_row,
            union_row,
            focus_row,
            entries: entries.collect(),
            candidate,
            verdict,
            dropped,
            best_text: best
                .as_ref()
                .map_or(String::new(), |tree| plan_text(self.searched(), tree)),
            complete: best
                .as_ref()
                .is_some_and(|tree| tree.set == self.block().all()),
            best: best.map(|tree| self.namer().tree(&tree)),
        }
    }

    pub(super) fn best(&self, event: &Event, pairs: usize, memo_size: usize) -> Option<JoinTree> {
        if *event == Event::Done {
            return Some(self.searched().solution.tree.clone());
        }
        let log = self.log();
        let row = |set: RelSet| log.entry_of(set).filter(|&row| row < memo_size);
        let (left, right) = self.sets(event);
        let latest = || pairs.checked_sub(1).map(|index| log.pair(index).entry);
        match (row(self.block().all()).or(row(left | right)), event) {
            (None, &Event::Pair(index)) => Some(log.candidate_tree(index, pairs)),
            (entry, _) => {
                Some(log.tree(entry.or_else(latest).or(memo_size.checked_sub(1))?, pairs))
            }
        }
    }
}
