//! One *level* of a query, as PostgreSQL plans it: a join block, and at most one of each clause above it.
//!
//! Its expressions are written in terms of the block's columns, its aggregates and its window functions.

use std::cell::RefCell;
use std::rc::Rc;

use plan::physical::Node;
use plan::{
    Aggregate, AggregateCall, Assignment, BufferId, ColumnId, ColumnSet, Expr, Name, NodeId, Op,
    Plan, Predicate, SortKey, WindowCall,
};
use rustc_hash::FxHashMap;

use super::Limit;
use crate::cost::postgres::Work;
use crate::properties::columns::definition;

#[derive(Default)]
pub struct Level {
    pub outputs: Vec<Assignment>,
    pub grouping: Option<Grouping>,
    pub windows: Vec<Window>,
    pub distinct: Option<Distinct>,
    pub order: Vec<SortKey>,
    pub sort: Option<NodeId>,
    pub limit: Option<Limit>,
    pub reader: Reader,
    /// The plans of those of its relations that are levels of their own.
    pub subqueries: FxHashMap<NodeId, Planned>,
    pub subplans: PlannedSubplans,
    /// The CTEs around it.
    pub ctes: Vec<KeptCte>,
    /// The buffers of the recursive unions around it.
    pub work_tables: Vec<BufferId>,
    /// The columns that its scans output for a join that has been removed.
    pub leftovers: ColumnSet,
    pub name: LevelName,
    pub appends: Appends,
}

/// What PostgreSQL's `pg_plan_advice` knows a level by.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum LevelName {
    #[default]
    Main,
    /// A CTE, or a subquery in FROM.
    Written(Name),
    /// The stem of a subplan's name, to which PostgreSQL adds a number.
    Subplan(&'static str),
    None,
}

/// The scans of the partitions under each Append, with their numbers, by the path's `choice`. A path has no room
/// for them, and one that is priced under other statistics must keep them.
pub type Appends = Rc<RefCell<FxHashMap<u64, Vec<(usize, search::Path)>>>>;

pub struct Grouping {
    pub written_keys: Vec<Expr>,
    /// Without those that a table's key determines, and starting as ORDER BY does.
    pub keys: Vec<SortKey>,
    pub aggregates: Vec<AggregateCall>,
    pub having: Vec<Predicate>,
    pub node: NodeId,
}

/// The calls that share one window.
pub struct Window {
    /// The first `partition` of them are those of PARTITION BY.
    pub keys: Vec<SortKey>,
    pub partition: usize,
    pub calls: Vec<WindowCall>,
    pub node: NodeId,
}

pub struct Distinct {
    pub keys: Vec<SortKey>,
    pub node: NodeId,
}

/// How much of a level's result is expected to be read.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Reader {
    #[default]
    All,
    /// IN stops at the first match.
    Half,
    /// So does EXISTS, for which any row is a match.
    FirstRow,
}

impl Reader {
    pub fn share(self, rows: f64) -> f64 {
        match self {
            Reader::All => 1.0,
            Reader::Half => 0.5,
            Reader::FirstRow => 1.0 / rows.max(1.0),
        }
    }
}

/// A level that has been planned, as the one around it sees it.
#[derive(Clone)]
pub struct Planned {
    pub node: Node,
    /// In terms of its output columns, like `unique_key`.
    pub order: Vec<SortKey>,
    pub unique_key: Option<Vec<Expr>>,
    pub needs_leader: bool,
    /// Its columns as the query lists them, unless it also carries some for its own use.
    pub select_list: Option<Vec<ColumnId>>,
    pub alias: Option<Name>,
}

#[derive(Clone)]
pub struct KeptCte {
    pub buffer: BufferId,
    pub name: Name,
    /// Its columns have their positions as ids.
    pub order: Vec<SortKey>,
}

/// The subqueries that a level's expressions may run.
#[derive(Clone, Default)]
pub struct PlannedSubplans {
    pub all: Vec<Rc<PlannedSubplan>>,
    /// The parameters by which the level, if it is such a subquery, reads the outer row.
    pub outer_values: Vec<Name>,
}

pub struct PlannedSubplan {
    pub name: Name,
    pub node: Node,
    /// What each use of it costs. One that runs once is paid for at the top of its level instead.
    pub work: Work,
    pub cost_once: Option<f64>,
    pub needs_leader: bool,
}

impl PlannedSubplans {
    pub fn find(&self, name: &str) -> Option<&PlannedSubplan> {
        self.all.iter().map(|it| &**it).find(|it| *it.name == *name)
    }
}

/// A relation's filters, and what they filter. HAVING is part of the level that groups.
pub fn filters_over(plan: &Plan) -> (Vec<Predicate>, &Plan) {
    match &plan.op {
        Op::Filter(own) if place(plan).is_none() => {
            let (mut filters, below) = filters_over(plan.input());
            filters.extend_from_slice(own);
            (filters, below)
        }
        _ => (Vec::new(), plan),
    }
}

fn is_having(plan: &Plan) -> bool {
    matches!((&plan.op, plan.inputs.first().map(|input| &input.op)), (Op::Filter(_), Some(Op::Aggregate(below))) if !below.is_distinct)
}

/// The place of an operator's clause in the order in which SQL evaluates them.
fn place(plan: &Plan) -> Option<u8> {
    Some(match &plan.op {
        Op::Aggregate(aggregate) if aggregate.is_distinct => 4,
        Op::Aggregate(_) => 1,
        Op::Filter(_) if is_having(plan) => 2,
        Op::Window(_) => 3,
        Op::Sort(_) => 5,
        _ if Limit::of(plan).is_some() => 6,
        _ => return None,
    })
}

/// Whether the window below an operator is there only to serve an unknown LIMIT.
fn numbers_rows_for(plan: &Plan) -> bool {
    matches!(plan.op, Op::Filter(_)) && Limit::of(plan).is_some()
}

/// The operators of the level that starts at `top`, from the top down, and the root of its join block.
pub fn clauses_of(top: &Plan) -> (Vec<&Plan>, &Plan) {
    let (mut operators, mut plan, mut last) = (Vec::new(), top, u8::MAX);
    loop {
        match place(plan) {
            Some(own) if own < last => last = own,
            _ if matches!(plan.op, Op::Project(_)) => {}
            _ => return (operators, plan),
        }
        operators.push(plan);
        if numbers_rows_for(plan) {
            plan = plan.input();
            operators.push(plan);
        }
        plan = plan.input();
    }
}

impl Level {
    /// `needed` are the columns that are read of its top operator, and `reference` gives each as an expression.
    pub fn of(operators: &[&Plan], needed: impl Iterator<Item = Expr>) -> Level {
        let (mut level, mut known) = (Level::default(), Vec::<Assignment>::new());
        for (position, &written) in operators.iter().enumerate().rev() {
            if operators[..position]
                .last()
                .is_some_and(|above| numbers_rows_for(above))
            {
                continue;
            }
            let plan = written.map_exprs(&mut |expr| inlined(expr, &known));
            match &plan.op {
                _ if let Some(limit) = Limit::of(written) => level.limit = Some(limit),
                Op::Project(items) => known.clone_from(items),
                Op::Aggregate(aggregate) => {
                    known.clone_from(&aggregate.groups);
                    level.add_aggregate(aggregate, plan.id);
                }
                Op::Filter(having) => {
                    if let Some(grouping) = &mut level.grouping {
                        (grouping.having, grouping.node) = (having.clone(), plan.id);
                    }
                }
                Op::Window(calls) => calls
                    .iter()
                    .for_each(|call| level.add_window_call(call, plan.id)),
                Op::Sort(keys) => (level.order, level.sort) = (keys.clone(), Some(plan.id)),
                _ => {}
            }
        }
        let output = |expr: Expr| {
            Some(Assignment {
                column: expr.as_column()?,
                expr: inlined(&expr, &known),
            })
        };
        level.outputs = needed.filter_map(output).collect();
        let grouped = level.grouping.iter_mut().map(|it| &mut it.keys);
        for keys in grouped.chain(level.distinct.iter_mut().map(|it| &mut it.keys)) {
            follow_order(keys, &level.order);
        }
        level
    }

    fn add_aggregate(&mut self, aggregate: &Aggregate, node: NodeId) {
        let written_keys: Vec<Expr> = aggregate
            .groups
            .iter()
            .map(|key| key.expr.clone())
            .collect();
        let keys = written_keys
            .iter()
            .cloned()
            .map(SortKey::ascending)
            .collect();
        if aggregate.is_distinct {
            self.distinct = Some(Distinct { keys, node });
            return;
        }
        self.grouping = Some(Grouping {
            written_keys,
            keys,
            aggregates: aggregate.aggregates.clone(),
            having: Vec::new(),
            node,
        });
    }

    fn add_window_call(&mut self, call: &WindowCall, node: NodeId) {
        let is_alike = |it: &WindowCall| {
            (&it.partition, &it.order, &it.frame) == (&call.partition, &call.order, &call.frame)
        };
        if let Some(window) = self
            .windows
            .iter_mut()
            .find(|window| is_alike(&window.calls[0]))
        {
            return window.calls.push(call.clone());
        }
        let partition = call.partition.iter().cloned().map(SortKey::ascending);
        self.windows.push(Window {
            keys: partition.chain(call.order.iter().cloned()).collect(),
            partition: call.partition.len(),
            calls: vec![call.clone()],
            node,
        });
    }

    /// Drops the group keys of a table whose own key is among them.
    pub fn drop_determined_keys(&mut self, block: &Plan) {
        let Some(grouping) = self.grouping.as_mut().filter(|it| it.keys.len() > 1) else {
            return;
        };
        let grouped: ColumnSet = grouping
            .written_keys
            .iter()
            .filter_map(Expr::as_column)
            .collect();
        block.walk(&mut |node| {
            let Op::Scan(scan) = &node.op else { return };
            let columns = |key: &[usize]| -> Option<Vec<ColumnId>> {
                let columns: Vec<ColumnId> = scan
                    .columns_at(key)
                    .filter(|&it| grouped.contains(it))
                    .collect();
                let is_certain = key.iter().all(|&at| !scan.table.columns[at].nullable);
                (is_certain && columns.len() == key.len()).then_some(columns)
            };
            if let Some(key) = scan.table.keys().filter_map(columns).min_by_key(Vec::len) {
                let is_determined =
                    |column| node.output().contains(column) && !key.contains(&column);
                grouping
                    .keys
                    .retain(|it| !it.expr.as_column().is_some_and(is_determined));
            }
        });
    }

    pub fn for_each_expr(&self, visit: &mut dyn FnMut(&Expr)) {
        self.outputs.iter().for_each(|output| visit(&output.expr));
        if let Some(grouping) = &self.grouping {
            let having = grouping.having.iter().map(|it| &it.expr);
            let arguments = grouping.aggregates.iter().flat_map(AggregateCall::exprs);
            grouping
                .written_keys
                .iter()
                .chain(having)
                .chain(arguments)
                .for_each(&mut *visit);
        }
        let calls = self.windows.iter().flat_map(|window| &window.calls);
        calls.flat_map(WindowCall::exprs).for_each(&mut *visit);
        let keys = self
            .distinct
            .iter()
            .flat_map(|it| &it.keys)
            .chain(&self.order);
        keys.for_each(|key| visit(&key.expr));
    }

    /// What decides how many values an expression has: itself, or else the columns that its aggregates read.
    pub fn sources_of(&self, expr: &Expr) -> Vec<Expr> {
        let aggregates = self
            .grouping
            .iter()
            .flat_map(|it| &it.aggregates)
            .map(|it| (it.column, &it.args));
        let calls = self
            .windows
            .iter()
            .flat_map(|it| &it.calls)
            .map(|it| (it.column, &it.args));
        let calls = aggregates.chain(calls);
        if !calls
            .clone()
            .any(|(column, _)| expr.columns().contains(column))
        {
            return vec![expr.clone()];
        }
        let arguments = calls
            .clone()
            .find(|(column, _)| expr.as_column() == Some(*column));
        let parts = arguments.map_or(&expr.args[..], |(_, arguments)| arguments);
        parts
            .iter()
            .flat_map(|part| self.sources_of(part))
            .collect()
    }

    /// The output columns on which no two of its rows agree, if it makes sure of that.
    pub fn unique_key(&self) -> Option<Vec<Expr>> {
        let keys: Vec<&Expr> = match (&self.distinct, &self.grouping) {
            (Some(distinct), _) => distinct.keys.iter().map(|key| &key.expr).collect(),
            (None, Some(grouping)) => grouping.written_keys.iter().collect(),
            (None, None) => return None,
        };
        keys.into_iter().map(|key| self.output_for(key)).collect()
    }

    pub fn output_for(&self, expr: &Expr) -> Option<Expr> {
        let output = self.outputs.iter().find(|output| output.expr == *expr)?;
        Some(Expr::column(output.column, expr.ty))
    }
}

fn inlined(expr: &Expr, known: &[Assignment]) -> Expr {
    expr.substitute(&mut |column| definition(known, column).cloned())
}

/// Keys that are sorted only to bring equal rows together can go in any order. So they take that of ORDER BY,
/// as far as they can, and one sort serves both.
fn follow_order(keys: &mut [SortKey], order: &[SortKey]) {
    for key in keys.iter_mut() {
        if let Some(ordered) = order.iter().find(|it| it.expr == key.expr) {
            key.clone_from(ordered);
        }
    }
    let shared = order
        .iter()
        .take_while(|ordered| keys.contains(ordered))
        .count();
    keys.sort_by_key(|key| {
        order[..shared]
            .iter()
            .position(|it| it == key)
            .unwrap_or(shared)
    });
}
