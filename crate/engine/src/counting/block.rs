//! Counts one join block's connected subsets, smaller ones first.
//!
//! Each relation is run once, for its join keys. A subset that cannot be counted from those is run,
//! in the order that the counts of its own subsets show to be the best.

use std::collections::BTreeMap;
use std::rc::Rc;

use exec::{Execution, Storage};
use optimizer::Context;
use optimizer::join_order::{SearchedBlock, rebuild};
use plan::{Assignment, ColumnId, ColumnInfo, Error, Expr, Identities, NodeId, Op, Plan, Result};
use rustc_hash::FxHashMap;
use search::{Flow, JoinTree, Receiver, RelSet, StopReason};

use super::shortcut::Shortcuts;
use super::standalone::standalone;
use crate::Run;
use crate::database::{BlockCounts, SubsetCount};

const PAIR_LIMIT: usize = 2_000_000;

/// For each connected set, by size, the left inputs of the pairs that make it.
#[derive(Default)]
struct Subsets {
    splits: BTreeMap<(usize, RelSet), Vec<RelSet>>,
    pairs: usize,
}

impl Receiver for Subsets {
    fn contains(&self, set: RelSet) -> bool {
        self.splits.contains_key(&(set.len(), set))
    }

    fn pair(&mut self, left: RelSet, right: RelSet) -> Flow {
        let set = left | right;
        self.splits.entry((set.len(), set)).or_default().push(left);
        self.pairs += 1;
        if self.pairs > PAIR_LIMIT {
            Flow::Break(StopReason::Limit)
        } else {
            Flow::Continue(())
        }
    }
}

#[derive(Clone, Copy)]
struct Counted {
    rows: f64,
    /// The least Cout of a plan for the set, and that plan's left input.
    cost: f64,
    left: RelSet,
}

pub struct BlockCounter {
    index: usize,
    searched: Rc<SearchedBlock>,
    /// The plan after join ordering, for its CTEs.
    whole: Plan,
    ids: Identities,
    storage: Storage,
    shortcuts: Shortcuts,
    /// The sets that are still to be run for their keys, the next one last.
    wanted: Vec<RelSet>,
    subsets: Vec<(RelSet, Vec<RelSet>)>,
    counted: FxHashMap<RelSet, Counted>,
    /// The next subset's plan, if it is being run, and the operator whose rows count.
    running: Option<(Execution, NodeId)>,
}

impl BlockCounter {
    /// `None` if the block cannot be run by itself.
    pub fn new(run: &Run, index: usize, storage: Storage) -> Result<Option<BlockCounter>> {
        let searched = run.searches().all()[index].clone();
        let mut passes = run.findings().passes().iter();
        let ordered = passes.rfind(|pass| pass.slot.name == "join_order");
        let whole = ordered.map_or(run.plan(), |pass| &pass.plan).clone();
        let mut ids = run.ids().clone();
        let block = &searched.block;
        if standalone(block.root.clone(), &whole, run, &mut ids).is_none() {
            return Ok(None);
        }
        let singles: Vec<RelSet> = block.all().iter().map(RelSet::single).collect();
        let mut subsets = Subsets::default();
        for &single in &singles {
            subsets.splits.insert((1, single), Vec::new());
        }
        if search::enumerate::dphyp(&block.graph, &mut subsets).is_break() {
            let limit = plan::caption::number(PAIR_LIMIT as f64);
            return Err(Error::limit(format!(
                "true cardinalities are counted for joins of up to {limit} pairs"
            )));
        }
        let splits = subsets.splits.into_iter();
        Ok(Some(BlockCounter {
            index,
            whole,
            ids,
            storage,
            shortcuts: Shortcuts::new(block),
            wanted: singles.into_iter().rev().collect(),
            subsets: splits.map(|((_, set), lefts)| (set, lefts)).collect(),
            counted: FxHashMap::default(),
            running: None,
            searched,
        }))
    }

    /// Does a little of the work, and returns the share that is done.
    pub fn advance(&mut self, run: &Run) -> Result<f64> {
        if let Some(&set) = self.wanted.last() {
            self.read_keys(set, run)?;
        } else if let Some(rows) = self.count_next(run)? {
            let set = self.subsets[self.counted.len()].0;
            let (inputs_cost, left) = self.best_split();
            let cost = inputs_cost + rows;
            self.counted.insert(set, Counted { rows, cost, left });
        }
        Ok(self.counted.len() as f64 / self.subsets.len() as f64)
    }

    pub fn finish(self) -> BlockCounts {
        let block = &self.searched.block;
        let count = |(set, _): &(RelSet, _)| SubsetCount {
            relations: set.iter().map(|relation| relation as u8).collect(),
            rows: self.counted[set].rows,
        };
        BlockCounts {
            block: self.index,
            aliases: block.aliases(block.all()).cloned().collect(),
            subsets: self.subsets.iter().map(count).collect(),
        }
    }

    fn read_keys(&mut self, set: RelSet, run: &Run) -> Result<()> {
        if self.running.is_none() {
            let input = if set.is_single() {
                self.searched.block.relations[set.lowest()].plan.clone()
            } else {
                self.plan(set, self.counted[&set].left, run)
            };
            let keys = self.shortcuts.keys_of(set);
            let mut exprs: Vec<Expr> = keys.map(|key| self.ids.reference(key)).collect();
            // A relation with no keys still needs a column, to have a length.
            if exprs.is_empty() {
                exprs.push(Expr::boolean(true));
            }
            let assign = |expr: Expr| Assignment {
                column: self.ids.column(ColumnInfo::computed("key", expr.ty)),
                expr,
            };
            let op = Op::Project(exprs.into_iter().map(assign).collect());
            let plan = Plan::new(self.ids.node(), input.span, op, [input]);
            let keys: Vec<_> = plan.output().iter().collect();
            self.begin(plan, &keys, run)?;
        }
        if let Some((keys, _)) = self.run_slice()? {
            self.shortcuts.add(set, keys);
            self.wanted.pop();
        }
        Ok(())
    }

    fn count_next(&mut self, run: &Run) -> Result<Option<f64>> {
        let set = self.subsets[self.counted.len()].0;
        if self.running.is_none() {
            if let Some(rows) = self.shortcuts.count(set) {
                return Ok(Some(rows));
            }
            let plan = self.plan(set, self.best_split().1, run);
            self.begin(plan, &[], run)?;
        }
        let Some((_, rows)) = self.run_slice()? else {
            return Ok(None);
        };
        if !set.is_single() && self.shortcuts.wants_core(set, rows) {
            self.wanted.push(set);
        }
        Ok(Some(rows))
    }

    fn plan(&mut self, set: RelSet, left: RelSet, run: &Run) -> Plan {
        let mut cx = Context::new(run.environment(), std::mem::take(&mut self.ids));
        let plan = rebuild(&self.searched.block, &self.tree(set, left), true, &mut cx).0;
        self.ids = cx.ids;
        plan
    }

    /// The cost of the inputs of the next subset's best plan, and its left input.
    fn best_split(&self) -> (f64, RelSet) {
        let (set, lefts) = &self.subsets[self.counted.len()];
        let cost = |left| self.counted[&left].cost + self.counted[&(*set - left)].cost;
        let splits = lefts.iter().map(|&left| (cost(left), left));
        let best = splits.min_by(|a, b| a.0.total_cmp(&b.0));
        best.unwrap_or((0.0, *set))
    }

    fn tree(&self, set: RelSet, left: RelSet) -> JoinTree {
        let mut inputs = None;
        if !set.is_single() {
            let [a, b] = [left, set - left].map(|part| self.tree(part, self.counted[&part].left));
            inputs = Some(Box::new(if a.rows < b.rows { (b, a) } else { (a, b) }));
        }
        JoinTree {
            above: Vec::new(),
            set,
            rows: self.counted.get(&set).map_or(0.0, |counted| counted.rows),
            cost: 0.0,
            inputs,
            path: None,
        }
    }

    fn begin(&mut self, plan: Plan, output: &[ColumnId], run: &Run) -> Result<()> {
        let plan = standalone(plan, &self.whole, run, &mut self.ids)
            .ok_or_else(|| Error::internal("a part of a block cannot be run"))?;
        let mut root = &plan;
        while let Op::With(_) = root.op {
            root = &root.inputs[1];
        }
        let execution = Execution::new(&plan, output, &self.ids, &self.storage)?;
        self.running = Some((execution, root.id));
        Ok(())
    }

    /// The kept columns and the row count, once the running plan is done.
    fn run_slice(&mut self) -> Result<Option<(exec::Table, f64)>> {
        let Some((mut execution, root)) = self.running.take() else {
            return Ok(None);
        };
        if !execution.advance(4)? {
            self.running = Some((execution, root));
            return Ok(None);
        }
        let finished = execution.finish()?;
        let rows = finished.metrics.operator(root).map_or(0, |root| root.rows);
        Ok(Some((finished.table, rows as f64)))
    }
}
