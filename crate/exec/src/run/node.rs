//! Turns plan nodes into operators, and counts the rows that leave each.

use plan::eval::Batch;
use plan::{ColumnSet, Op, Plan, Predicate, Result};

use super::{
    Context, Kept, Operator, Pieces, aggregate, buffer, join, scan, set, sort, stream, transfer, window,
};

pub(super) struct Node {
    plan: Plan,
    /// The output columns that something above reads. No others leave the node.
    pub columns: ColumnSet,
    /// Dropped at its end, and its memory with it.
    operator: Option<Box<dyn Operator>>,
    /// Rows that were computed ahead of their use.
    ahead: Option<(Kept, Option<Pieces>)>,
}

impl Node {
    pub fn new(plan: &Plan, wanted: &ColumnSet, cx: &mut Context) -> Result<Node> {
        Node::under(&[], plan, wanted, cx)
    }

    /// A node right below a filter, whose predicates an index scan can use.
    fn under(filter: &[Predicate], plan: &Plan, wanted: &ColumnSet, cx: &mut Context) -> Result<Node> {
        let columns: ColumnSet = plan.output().iter().filter(|&id| wanted.contains(id)).collect();
        let operator = operator(filter, plan, &columns, cx).map_err(|error| error.at(plan.span))?;
        Ok(Node { plan: plan.clone(), columns, operator: Some(operator), ahead: None })
    }

    pub fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        if let Some((_, Some(pieces))) = &mut self.ahead {
            let piece = pieces.next();
            self.ahead.take_if(|_| piece.is_none());
            return Ok(piece);
        }
        let Some(operator) = &mut self.operator else { return Ok(None) };
        let caller = std::mem::replace(&mut cx.node, self.plan.id);
        let batch = operator.next(cx).map_err(|error| error.at(self.plan.span))?;
        let counters = cx.counters();
        counters.rows += batch.as_ref().map_or(0, Batch::len) as u64;
        counters.finished = batch.is_none();
        cx.node = caller;
        self.operator.take_if(|_| batch.is_none());
        Ok(batch.map(|batch| batch.keeping(&self.columns)))
    }

    /// Takes one step towards computing every row, and returns them once it has. `next` still yields them.
    pub fn materialize(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        if let Some((_, Some(pieces))) = &self.ahead {
            return Ok(Some(pieces.whole.clone()));
        }
        let batch = self.next(cx)?;
        let (kept, pieces) = self.ahead.get_or_insert_with(|| (cx.keep(&self.columns), None));
        match batch {
            Some(batch) => kept.push(batch).map(|()| None),
            None => Ok(Some(pieces.insert(Pieces::new(kept.take())).whole.clone())),
        }
    }
}

fn operator(
    filter: &[Predicate],
    plan: &Plan,
    wanted: &ColumnSet,
    cx: &mut Context,
) -> Result<Box<dyn Operator>> {
    let mut read = wanted.clone();
    plan.op.for_each_read_column(&mut |id| read.insert(id));
    let mut input = |index: usize| Node::new(&plan.inputs[index], &read, cx);
    Ok(match &plan.op {
        Op::Scan(table) => Box::new(scan::TableScan::new(table, wanted, filter, cx)?),
        Op::Values { columns, rows } => Box::new(scan::Values::new(columns, rows)),
        Op::Series { column, start, stop, step, inclusive } => {
            Box::new(scan::Series::new(*column, [start, stop, step], *inclusive)?)
        }
        Op::Filter(predicates) => Box::new(stream::Filter::new(
            Node::under(predicates, plan.input(), &read, cx)?,
            predicates,
            wanted,
        )),
        Op::Project(items) => {
            let items: Vec<_> = items.iter().filter(|item| wanted.contains(item.column)).cloned().collect();
            let mut read = ColumnSet::default();
            items.iter().for_each(|item| item.expr.for_each_column(&mut |id| read.insert(id)));
            Box::new(stream::Project { input: Node::new(plan.input(), &read, cx)?, items })
        }
        Op::Limit { limit, offset } => {
            Box::new(stream::Limit { input: input(0)?, limit: *limit, offset: *offset })
        }
        Op::Join(spec) => Box::new(join::Join::new(plan, spec, [input(0)?, input(1)?], wanted, cx)?),
        Op::Aggregate(spec) => Box::new(aggregate::Aggregate::new(input(0)?, spec, cx)),
        Op::Window(calls) => Box::new(window::Window::new(input(0)?, calls, cx)),
        Op::Sort(keys) => Box::new(sort::Sort::new(input(0)?, keys, 0, 0..usize::MAX, cx)),
        Op::TopN { keys, partition, limit, offset } => {
            let size = |rows: u64| usize::try_from(rows).unwrap_or(usize::MAX);
            Box::new(sort::Sort::new(
                input(0)?,
                keys,
                *partition,
                size(*offset)..size(offset.saturating_add(*limit)),
                cx,
            ))
        }
        Op::SetOperation(spec) => Box::new(set::SetOperation::new(plan, spec, cx)?),
        Op::With(cte) => {
            let definition = Node::new(plan.input(), &cte.columns.iter().copied().collect(), cx)?;
            Box::new(buffer::With::new(cte, definition, Node::new(&plan.inputs[1], wanted, cx)?))
        }
        Op::CreateFilters(filters) => Box::new(transfer::CreateFilters::new(plan.id, input(0)?, filters, cx)),
        Op::UseFilters(filters) => Box::new(transfer::UseFilters::new(input(0)?, filters, wanted)),
        Op::BufferScan(spec) => Box::new(buffer::BufferScan::new(spec)),
    })
}
