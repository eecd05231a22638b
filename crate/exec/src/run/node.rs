//! Turns plan nodes into operators, and counts the rows that leave each.

use plan::{ColumnSet, Op, Plan, Predicate, Result};
use vector::Batch;

use super::{
    Context, Kept, Operator, Pieces, aggregate, buffer, join, scan, set, sort, stream, transfer,
    window,
};

pub(super) struct Node {
    plan: Plan,
    /// The output columns that something above reads. No others leave the node.
    pub columns: ColumnSet,
    /// Dropped at its end, and its memory with it.
    operator: Option<Box<dyn Operator>>,
    ahead: Option<Ahead>,
}

/// Rows that are computed ahead of their use.
struct Ahead {
    kept: Kept,
    /// All of them, once the operator has ended.
    pieces: Option<Pieces>,
}

impl Node {
    pub fn new(plan: &Plan, wanted: &ColumnSet, cx: &mut Context) -> Result<Node> {
        Node::under(&[], plan, wanted, cx)
    }

    /// A node right below a filter, whose predicates an index scan can use.
    fn under(
        filter: &[Predicate],
        plan: &Plan,
        wanted: &ColumnSet,
        cx: &mut Context,
    ) -> Result<Node> {
        let output = plan.output().iter();
        let columns: ColumnSet = output.filter(|&id| wanted.contains(id)).collect();
        let inputs = inputs(plan, &columns, cx)?;
        let operator =
            operator(filter, plan, inputs, &columns, cx).map_err(|error| error.at(plan.span))?;
        Ok(Node {
            plan: plan.clone(),
            columns,
            operator: Some(operator),
            ahead: None,
        })
    }

    pub fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        if let Some(ahead) = &mut self.ahead
            && let Some(pieces) = &mut ahead.pieces
        {
            let piece = pieces.next();
            if piece.is_none() {
                self.ahead = None;
            }
            return Ok(piece);
        }
        let Some(operator) = &mut self.operator else {
            return Ok(None);
        };
        let caller = std::mem::replace(&mut cx.node, self.plan.id);
        let batch = operator.next(cx).map_err(|e| e.at(self.plan.span))?;
        let counters = cx.counters();
        counters.rows += batch.as_ref().map_or(0, Batch::len) as u64;
        counters.finished = batch.is_none();
        cx.node = caller;
        if batch.is_none() {
            self.operator = None;
        }
        Ok(batch.map(|batch| batch.keeping(&self.columns)))
    }

    /// Takes one step towards computing every row, and returns them once it has. `next` still yields them.
    pub fn materialize(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        if let Some(ahead) = &self.ahead
            && let Some(pieces) = &ahead.pieces
        {
            return Ok(Some(pieces.whole.clone()));
        }
        let batch = self.next(cx)?;
        let Ahead { kept, pieces } = self.ahead.get_or_insert_with(|| Ahead {
            kept: cx.keep(&self.columns),
            pieces: None,
        });
        match batch {
            Some(batch) => kept.push(batch).map(|()| None),
            None => Ok(Some(pieces.insert(Pieces::new(kept.take())).whole.clone())),
        }
    }
}

/// Each input, asked only for the columns that are read.
#[inline(never)]
fn inputs(plan: &Plan, wanted: &ColumnSet, cx: &mut Context) -> Result<Vec<Node>> {
    let filter = match &plan.op {
        // It makes its own.
        Op::SetOperation(_) => return Ok(Vec::new()),
        Op::Filter(predicates) => &predicates[..],
        _ => &[],
    };
    let mut nodes = Vec::with_capacity(plan.inputs.len());
    for (index, input) in plan.inputs.iter().enumerate() {
        let read = read_from(plan, index, wanted);
        nodes.push(Node::under(filter, input, &read, cx)?);
    }
    Ok(nodes)
}

#[inline(never)]
fn read_from(plan: &Plan, input: usize, wanted: &ColumnSet) -> ColumnSet {
    let mut read = wanted.clone();
    match &plan.op {
        Op::Project(items) => {
            read = ColumnSet::default();
            let items = items.iter().filter(|item| wanted.contains(item.column));
            items.for_each(|item| item.expr.for_each_column(&mut |id| read.insert(id)));
        }
        Op::With(cte) if input == 0 => return cte.columns.iter().copied().collect(),
        Op::With(_) => {}
        op => op.for_each_read_column(&mut |id| read.insert(id)),
    }
    read
}

/// Kept out of the recursion, since its frame is large.
#[inline(never)]
fn operator(
    filter: &[Predicate],
    plan: &Plan,
    inputs: Vec<Node>,
    wanted: &ColumnSet,
    cx: &mut Context,
) -> Result<Box<dyn Operator>> {
    let mut inputs = inputs.into_iter();
    let mut input = || inputs.next().expect("a plan has its operator's inputs");
    Ok(match &plan.op {
        Op::Scan(table) => Box::new(scan::TableScan::new(table, wanted, filter, cx)?),
        Op::Values { columns, rows } => Box::new(scan::Values::new(columns, rows)),
        Op::Series {
            column,
            start,
            stop,
            step,
            inclusive,
        } => Box::new(scan::Series::new(*column, [start, stop, step], *inclusive)?),
        Op::Filter(predicates) => Box::new(stream::Filter::new(input(), predicates, wanted)),
        Op::Project(items) => {
            let (input, mut items) = (input(), items.clone());
            items.retain(|item| wanted.contains(item.column));
            Box::new(stream::Project { input, items })
        }
        Op::Limit { limit, offset } => Box::new(stream::Limit {
            input: input(),
            limit: *limit,
            offset: *offset,
        }),
        Op::Join(spec) => Box::new(join::Join::new(plan, spec, [input(), input()], wanted, cx)?),
        Op::Aggregate(spec) => Box::new(aggregate::Aggregate::new(input(), spec, cx)),
        Op::Window(calls) => Box::new(window::Window::new(input(), calls, cx)),
        Op::Sort(keys) => Box::new(sort::Sort::new(input(), keys, 0, 0..usize::MAX, cx)),
        Op::TopN {
            keys,
            partition,
            limit,
            offset,
        } => {
            let size = |rows: u64| usize::try_from(rows).unwrap_or(usize::MAX);
            let range = size(*offset)..size(offset.saturating_add(*limit));
            Box::new(sort::Sort::new(input(), keys, *partition, range, cx))
        }
        Op::SetOperation(spec) => Box::new(set::SetOperation::new(plan, spec, cx)?),
        Op::With(cte) => Box::new(buffer::With::new(cte, input(), input())),
        Op::CreateFilters(filters) => {
            Box::new(transfer::CreateFilters::new(plan.id, input(), filters, cx))
        }
        Op::UseFilters(filters) => Box::new(transfer::UseFilters::new(input(), filters, wanted)),
        Op::BufferScan(spec) => Box::new(buffer::BufferScan::new(spec)),
    })
}
