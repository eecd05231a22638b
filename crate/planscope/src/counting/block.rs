//! Counts one join block's connected subsets, smaller ones first.
//!
//! Each relation is run once, for its join keys. A subset whose joins are inner, on equalities and
//! acyclic is then counted from those alone. Any other is run, in the order that the counts of its
//! own subsets show to be the best.

use std::collections::BTreeMap;
use std::rc::Rc;

use exec::count::{Attribute, JoinCounter};
use exec::{Execution, Storage};
use optimizer::Context;
use optimizer::fork::{ClassMember, JoinBlock};
use optimizer::join_order::{SearchedBlock, rebuild};
use plan::{Assignment, ColumnInfo, Comparison, Error, Expr, Identities, NodeId, Op, Plan, Result};
use rustc_hash::FxHashMap;
use search::{Flow, JoinTree, Receiver, RelSet, StopReason};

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
        if self.pairs > PAIR_LIMIT { Flow::Break(StopReason::Limit) } else { Flow::Continue(()) }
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
    /// The sides of the equalities, each with its relation.
    keys: Vec<(usize, Expr)>,
    equalities: Vec<(usize, usize)>,
    /// A set that holds one of these has a join that is not an inner equality.
    obstacles: Vec<RelSet>,
    /// The keys of each relation that has been run.
    relations: Vec<exec::Table>,
    counter: Option<JoinCounter>,
    subsets: Vec<(RelSet, Vec<RelSet>)>,
    counted: FxHashMap<RelSet, Counted>,
    /// The next subset's plan, if it is being run, and the operator whose rows count.
    running: Option<(Execution, NodeId)>,
}

impl BlockCounter {
    /// `None` if the block cannot be run by itself.
    pub fn new(run: &Run, index: usize, storage: Storage) -> Result<Option<BlockCounter>> {
        let searched = run.findings().blocks[index].clone();
        let ordered = run.findings().passes.iter().rfind(|pass| pass.slot.name == "join_order");
        let (whole, mut ids) = (ordered.map_or(run.plan(), |pass| &pass.plan).clone(), run.ids().clone());
        let block = &searched.block;
        if standalone(block.root.clone(), &whole, &mut ids).is_none() {
            return Ok(None);
        }
        let singles = block.all().iter().map(|relation| ((1, RelSet::single(relation)), Vec::new()));
        let mut subsets = Subsets { splits: singles.collect(), pairs: 0 };
        if search::enumerate::dphyp(&block.graph, &mut subsets).is_break() {
            let limit = plan::caption::number(PAIR_LIMIT as f64);
            return Err(Error::limit(format!(
                "true cardinalities are counted for joins of up to {limit} pairs"
            )));
        }
        let mut counter = BlockCounter {
            index,
            searched: searched.clone(),
            whole,
            ids,
            storage,
            keys: Vec::new(),
            equalities: Vec::new(),
            obstacles: block.operators.iter().map(|operator| operator.needs).collect(),
            relations: Vec::new(),
            counter: None,
            subsets: subsets.splits.into_iter().map(|((_, set), lefts)| (set, lefts)).collect(),
            counted: FxHashMap::default(),
            running: None,
        };
        counter.read_predicates(block);
        Ok(Some(counter))
    }

    fn read_predicates(&mut self, block: &JoinBlock) {
        let side = |expr: &Expr| {
            let owner = block.relations.iter().position(|relation| expr.reads_only(relation.plan.output()));
            // Only a bare column is sure to raise no error on rows that the join would drop.
            owner.filter(|_| expr.as_column().is_some()).map(|owner| (owner, expr.clone()))
        };
        let mut pairs = Vec::new();
        for predicate in &block.predicates {
            match predicate
                .predicate
                .expr
                .as_comparison()
                .map(|(comparison, a, b)| (comparison, side(a), side(b)))
            {
                Some((Comparison::Equal, Some(a), Some(b))) if predicate.needs == predicate.reads => {
                    pairs.push([a, b])
                }
                _ => self.obstacles.push(predicate.needs),
            }
        }
        // A plan joins on every equality that a class implies, written or not.
        for class in &block.classes {
            let key = |member: &ClassMember| (member.relation, self.ids.reference(member.column));
            for (index, a) in class.members.iter().enumerate() {
                pairs.extend(
                    class.members[..index]
                        .iter()
                        .filter(|b| a.relation != b.relation)
                        .map(|b| [key(a), key(b)]),
                );
            }
        }
        for pair in pairs {
            let [a, b] = pair.map(|key| {
                self.keys.iter().position(|known| *known == key).unwrap_or_else(|| {
                    self.keys.push(key);
                    self.keys.len() - 1
                })
            });
            self.equalities.push((a, b));
        }
    }

    /// Does a little of the work, and returns the share that is done.
    pub fn advance(&mut self, run: &Run) -> Result<f64> {
        let rows = match self.relations.len() < self.searched.block.relations.len() {
            true => self.read_relation().map(|()| None)?,
            false => self.count_next(run)?,
        };
        if let Some(rows) = rows {
            let set = self.subsets[self.counted.len()].0;
            let (cost, left) = self.best_split();
            self.counted.insert(set, Counted { rows, cost: cost + rows, left });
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

    fn read_relation(&mut self) -> Result<()> {
        let relation = self.relations.len();
        if self.running.is_none() {
            // A relation with no keys still needs a column, to have a length.
            let keys = self.keys.iter().filter(|key| key.0 == relation).map(|key| key.1.clone());
            let mut exprs: Vec<Expr> = keys.collect();
            exprs.extend(exprs.is_empty().then(|| Expr::boolean(true)));
            let assign = |expr: Expr| Assignment {
                column: self.ids.column(ColumnInfo::computed("key", expr.ty)),
                expr,
            };
            let op = Op::Project(exprs.into_iter().map(assign).collect());
            let input = self.searched.block.relations[relation].plan.clone();
            let plan = Plan::new(self.ids.node(), input.span, op, [input]);
            self.begin(plan, true)?;
        }
        let finished = self.run_slice()?;
        self.relations.extend(finished.map(|(table, _)| table));
        Ok(())
    }

    fn count_next(&mut self, run: &Run) -> Result<Option<f64>> {
        let set = self.subsets[self.counted.len()].0;
        if self.running.is_none() {
            let is_plain = !self.obstacles.iter().any(|needs| needs.is_subset(set));
            if let Some(rows) = is_plain.then(|| self.counter().count(set.0)).flatten() {
                return Ok(Some(rows));
            }
            let mut cx = Context::new(run.environment(), std::mem::take(&mut self.ids));
            let plan = rebuild(&self.searched.block, &self.tree(set, self.best_split().1), true, &mut cx).0;
            self.ids = cx.ids;
            self.begin(plan, false)?;
        }
        Ok(self.run_slice()?.map(|(_, rows)| rows))
    }

    fn counter(&mut self) -> &mut JoinCounter {
        self.counter.get_or_insert_with(|| {
            let mut columns: Vec<_> = self.relations.iter().map(exec::Table::columns).collect();
            let attribute = |&(relation, _): &(usize, Expr)| {
                Some(Attribute { relation, values: columns[relation].next()?.clone() })
            };
            let attributes = self.keys.iter().filter_map(attribute).collect();
            JoinCounter::new(
                self.relations.iter().map(exec::Table::rows).collect(),
                attributes,
                self.equalities.clone(),
            )
        })
    }

    /// The cost of the inputs of the next subset's best plan, and its left input.
    fn best_split(&self) -> (f64, RelSet) {
        let (set, lefts) = &self.subsets[self.counted.len()];
        let costs =
            lefts.iter().map(|&left| (self.counted[&left].cost + self.counted[&(*set - left)].cost, left));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, *set))
    }

    fn tree(&self, set: RelSet, left: RelSet) -> JoinTree {
        let inputs = (!set.is_single()).then(|| {
            let [a, b] = [left, set - left].map(|input| self.tree(input, self.counted[&input].left));
            Box::new(if a.rows < b.rows { (b, a) } else { (a, b) })
        });
        JoinTree {
            set,
            rows: self.counted.get(&set).map_or(0.0, |counted| counted.rows),
            cost: 0.0,
            inputs,
            method: None,
        }
    }

    fn begin(&mut self, plan: Plan, keeps_rows: bool) -> Result<()> {
        let (root, output): (_, Vec<_>) = (plan.id, plan.output().iter().filter(|_| keeps_rows).collect());
        let plan = standalone(plan, &self.whole, &mut self.ids)
            .ok_or_else(|| Error::internal("a part of a block cannot be run"))?;
        self.running = Some((Execution::new(&plan, &output, &self.ids, &self.storage)?, root));
        Ok(())
    }

    /// The kept columns and the row count, once the running plan is done.
    fn run_slice(&mut self) -> Result<Option<(exec::Table, f64)>> {
        let Some((mut execution, root)) = self.running.take() else { return Ok(None) };
        if !execution.advance(4)? {
            self.running = Some((execution, root));
            return Ok(None);
        }
        let outcome = execution.finish()?;
        Ok(Some((outcome.table, outcome.profile.operator(root).map_or(0.0, |operator| operator.rows as f64))))
    }
}
