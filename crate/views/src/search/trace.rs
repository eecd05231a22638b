//! One block's steps. They are not stored: each is worked out from the log when it is asked for.
//!
//! ```text
//! fork, relation…, edge… │ memo for each relation, then notes and (pair, memo)…, done
//! ```

use std::ops::Range;
use std::rc::Rc;

use engine::Run;
use optimizer::fork::JoinBlock;
use optimizer::join_order::SearchedBlock;
use optimizer::pipeline::RecordedSearch;
use plan::{Identities, Plan, Stage, TextRange};
use search::{Log, Note, RelSet, Verdict};

use super::graph::{Namer, aliases};
use super::{EdgeOrigin, GraphView, SearchEvent, SearchStep};
use crate::timeline::{StepEvent, Trace, TracedStep};

/// What happens at one step.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Event {
    Fork,
    Relation(usize),
    Edges(Range<usize>),
    /// A relation enters the memo.
    Leaf(usize),
    /// With the number of pairs before it.
    Note(usize, Note),
    Pair(usize),
    Memo(usize),
    Done,
}

/// How far a search has come.
#[derive(Clone, Copy, Default)]
pub(super) struct Moment {
    /// The pairs that the memo has judged.
    pub pairs: usize,
    pub entries: usize,
}

pub struct SearchTrace {
    /// The index of its first step in the run.
    pub first: usize,
    recorded: Rc<RecordedSearch>,
    pub(super) graph: GraphView,
    ids: Rc<Identities>,
    pub(super) run: Run,
    /// The edges that each step of the fork brings out.
    edge_steps: Vec<Range<usize>>,
}

impl Trace for SearchTrace {
    fn stages(&self) -> Vec<(Stage, usize)> {
        vec![
            (Stage::Fork, self.fork_steps()),
            (Stage::Search, self.search_steps()),
        ]
    }

    fn kind(&self, step: usize) -> &'static str {
        match self.event(step) {
            Event::Fork => "fork",
            Event::Relation(_) => "relation",
            Event::Edges(_) => "edge",
            Event::Pair(_) => "pair",
            Event::Leaf(_) | Event::Memo(_) => "memo",
            Event::Note(..) | Event::Done => "search",
        }
    }

    fn step(&self, step: usize, _: &Run) -> TracedStep {
        let event = self.event(step);
        TracedStep {
            stage: if step < self.fork_steps() {
                Stage::Fork
            } else {
                Stage::Search
            },
            caption: self.caption(&event),
            ranges: self.ranges(&event),
            event: StepEvent::Search(self.data(event)),
        }
    }

    fn plan(&self, _: usize, _: &Run) -> &Plan {
        &self.recorded.plan
    }
}

impl SearchTrace {
    /// `number` is its position among the run's searches.
    pub fn new(
        number: usize,
        first: usize,
        recorded: Rc<RecordedSearch>,
        ids: Rc<Identities>,
        run: &Run,
    ) -> SearchTrace {
        let namer = Namer {
            searched: &recorded.searched,
            block: &recorded.searched.block,
            ids: &ids,
            query: run.text(),
        };
        let graph = namer.graph(number, &|relation| recorded.log.entry(relation).rows);
        let mut edge_steps: Vec<Range<usize>> = Vec::new();
        for alike in graph
            .edges
            .chunk_by(|a, b| a.origin == b.origin && a.origin != EdgeOrigin::Written)
        {
            let first = edge_steps.last().map_or(0, |previous| previous.end);
            edge_steps.push(first..first + alike.len());
        }
        SearchTrace {
            first,
            recorded,
            graph,
            ids,
            run: run.clone(),
            edge_steps,
        }
    }

    pub fn number(&self) -> usize {
        self.graph.block
    }

    pub fn searched(&self) -> &SearchedBlock {
        &self.recorded.searched
    }

    pub fn block(&self) -> &JoinBlock {
        &self.recorded.searched.block
    }

    pub fn log(&self) -> &Log {
        &self.recorded.log
    }

    pub fn namer(&self) -> Namer<'_> {
        Namer {
            searched: self.searched(),
            block: self.block(),
            ids: &self.ids,
            query: self.run.text(),
        }
    }

    pub fn fork_steps(&self) -> usize {
        1 + self.graph.relations.len() + self.edge_steps.len()
    }

    pub fn search_steps(&self) -> usize {
        self.graph.relations.len() + self.log().notes().len() + 2 * self.log().pair_count() + 1
    }

    /// The run's step that names the winner.
    pub fn last_step(&self) -> usize {
        self.first + self.fork_steps() + self.search_steps() - 1
    }

    /// Steps are counted from the block's first.
    pub(super) fn event(&self, step: usize) -> Event {
        let relations = self.graph.relations.len();
        let Some(step) = step.checked_sub(self.fork_steps()) else {
            return match step {
                0 => Event::Fork,
                _ if step <= relations => Event::Relation(step - 1),
                _ => Event::Edges(self.edge_steps[step - relations - 1].clone()),
            };
        };
        let Some(step) = step.checked_sub(relations) else {
            return Event::Leaf(step);
        };
        // Note i comes after i other notes, and after two steps for each pair before it.
        let notes = self.log().notes();
        let (mut passed, mut end) = (0, notes.len());
        while passed < end {
            let middle = (passed + end) / 2;
            if 2 * notes[middle].0 + middle < step {
                passed = middle + 1
            } else {
                end = middle
            }
        }
        match (notes.get(passed), (step - passed) / 2) {
            (Some(&(pairs, note)), _) if 2 * pairs + passed == step => Event::Note(pairs, note),
            (_, pair) if pair >= self.log().pair_count() => Event::Done,
            (_, pair) if (step - passed).is_multiple_of(2) => Event::Pair(pair),
            (_, pair) => Event::Memo(pair),
        }
    }

    /// The run's step at which the memo judges a pair.
    pub fn verdict_step(&self, pair: usize) -> usize {
        let notes = self
            .log()
            .notes()
            .partition_point(|(pairs, _)| *pairs <= pair);
        self.first + self.fork_steps() + self.graph.relations.len() + notes + 2 * pair + 1
    }

    pub(super) fn moment(&self, event: &Event) -> Moment {
        let pairs = match *event {
            Event::Fork | Event::Relation(_) | Event::Edges(_) => return Moment::default(),
            Event::Leaf(relation) => {
                let entries = relation + 1;
                return Moment { pairs: 0, entries };
            }
            Event::Note(pairs, _) | Event::Pair(pairs) => pairs,
            Event::Memo(pair) => pair + 1,
            Event::Done => self.log().pair_count(),
        };
        let entries = self.log().entries(pairs).len();
        Moment { pairs, entries }
    }

    /// A set's row in the memo, if it has one by then.
    pub(super) fn row(&self, set: RelSet, moment: Moment) -> Option<usize> {
        self.log().entry_of(set).filter(|&row| row < moment.entries)
    }

    /// The sets that a step is about.
    pub(super) fn sets(&self, event: &Event) -> (RelSet, RelSet) {
        match *event {
            Event::Relation(relation)
            | Event::Leaf(relation)
            | Event::Note(_, Note::Root(relation)) => (RelSet::single(relation), RelSet::EMPTY),
            Event::Edges(ref edges) if edges.len() == 1 => self.graph.edges[edges.start].sides(),
            Event::Note(_, Note::Merge(left, right)) => (left, right),
            Event::Pair(index) | Event::Memo(index) => {
                let pair = self.log().pair(index);
                (pair.left, pair.right)
            }
            _ => (RelSet::EMPTY, RelSet::EMPTY),
        }
    }

    /// The set whose rows a step shows or, if there is none, all relations.
    pub fn costed_set(&self, step: usize) -> RelSet {
        match self.event(step) {
            event @ (Event::Relation(_) | Event::Leaf(_) | Event::Pair(_) | Event::Memo(_)) => {
                let (left, right) = self.sets(&event);
                left | right
            }
            _ => self.block().all(),
        }
    }

    /// The edges that a step is about.
    pub(super) fn edges(&self, event: &Event) -> Vec<usize> {
        if let Event::Edges(edges) = event {
            return edges.clone().collect();
        }
        let (left, right) = self.sets(event);
        let edges = &self.graph.edges;
        let applies = |&index: &usize| {
            let (a, b) = edges[index].sides();
            search::completes(a | b, left, right)
        };
        let mut applied: Vec<usize> = (0..edges.len()).filter(applies).collect();
        if applied
            .iter()
            .any(|&index| edges[index].origin != EdgeOrigin::Cross)
        {
            applied.retain(|&index| edges[index].origin != EdgeOrigin::Cross);
        }
        applied
    }

    /// The SQL that a step is about.
    fn ranges(&self, event: &Event) -> Vec<TextRange> {
        if let Event::Relation(index) | Event::Leaf(index) = *event {
            let relation = &self.graph.relations[index];
            let filters = relation.filters.iter().filter_map(|filter| filter.range);
            return filters.chain(relation.range).collect();
        }
        let edges = self.edges(event).into_iter();
        let conditions = edges.flat_map(|edge| &self.graph.edges[edge].conditions);
        conditions.filter_map(|condition| condition.range).collect()
    }

    fn data(&self, event: Event) -> SearchStep {
        let (log, block) = (self.log(), self.graph.block);
        let names = |set: RelSet| aliases(self.block(), set);
        match event {
            Event::Fork => SearchStep::Fork {
                block,
                relations: names(self.block().all()),
                edges: self.graph.edges.len(),
            },
            Event::Relation(index) => {
                let relation = &self.graph.relations[index];
                SearchStep::Relation {
                    block,
                    alias: relation.alias.clone(),
                    rows: relation.rows,
                }
            }
            Event::Edges(edges) => SearchStep::Edge {
                block,
                edges: edges.collect(),
            },
            Event::Leaf(index) => SearchStep::Memo {
                block,
                pair: None,
                set: names(RelSet::single(index)),
                verdict: Verdict::Inserted,
                rows: log.entry(index).rows,
                cost: log.cost(index, 0),
                previous: None,
                arithmetic: None,
            },
            Event::Pair(index) => {
                let pair = log.pair(index);
                let (left, right, rows) = (
                    names(pair.left),
                    names(pair.right),
                    log.entry(pair.entry).rows,
                );
                SearchStep::Pair {
                    block,
                    pair: index + 1,
                    left,
                    right,
                    rows,
                    cost: pair.cost,
                }
            }
            Event::Memo(index) => {
                let pair = log.pair(index);
                SearchStep::Memo {
                    block,
                    pair: Some(index + 1),
                    set: names(pair.left | pair.right),
                    verdict: pair.verdict,
                    rows: log.entry(pair.entry).rows,
                    cost: pair.cost,
                    previous: log.holder(pair.entry, index).map(|held| held.cost),
                    arithmetic: self.arithmetic(pair).map(|sum| sum.to_string()),
                }
            }
            Event::Note(pairs, note) => {
                let event = match note {
                    Note::Start(_) => SearchEvent::Start,
                    Note::Stop(..) => SearchEvent::Stop,
                    Note::Seed => SearchEvent::Seed,
                    Note::Merge(..) => SearchEvent::Merge,
                    Note::Sample(_) => SearchEvent::Sample,
                    Note::Root(_) => SearchEvent::Root,
                };
                SearchStep::Search {
                    block,
                    event,
                    pairs,
                }
            }
            Event::Done => SearchStep::Search {
                block,
                event: SearchEvent::Done,
                pairs: log.pair_count(),
            },
        }
    }

    /// The steps at which the plan for all relations gets better or, in a small search, any plan does.
    pub fn marks(&self) -> Vec<usize> {
        const SMALL_SEARCH: usize = 100;
        let log = self.log();
        let mut pairs: Vec<usize> = match log.entry_of(self.block().all()) {
            Some(entry) if log.pair_count() > SMALL_SEARCH => log.holders(entry).collect(),
            _ => (0..log.pair_count()).collect(),
        };
        pairs.retain(|&index| match log.verdict(index) {
            Verdict::Inserted => log.entry(log.pair(index).entry).set == self.block().all(),
            verdict => verdict == Verdict::Improved,
        });
        pairs.sort_unstable();
        pairs
            .into_iter()
            .map(|pair| self.verdict_step(pair))
            .collect()
    }
}
