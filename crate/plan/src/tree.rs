//! The plan tree: immutable and structurally shared, so that every step can keep its own.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::{
    Aggregate, AggregateCall, Assignment, ColumnId, ColumnSet, Expr, Identities, Join, JoinKind,
    JoinMethod, KeyFilter, Name, NodeId, Op, Predicate, SortKey, Span, WindowCall,
};

#[derive(Debug)]
pub struct Node {
    pub id: NodeId,
    pub span: Span,
    pub op: Op,
    pub inputs: SmallVec<[Plan; 2]>,
    output: ColumnSet,
}

#[derive(Clone, Debug)]
pub struct Plan(Arc<Node>);

impl std::ops::Deref for Plan {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl Plan {
    pub fn new(id: NodeId, span: Span, op: Op, inputs: impl IntoIterator<Item = Plan>) -> Plan {
        Plan::assemble(id, span, op, inputs.into_iter().collect())
    }

    /// Out of line, like `over`, to keep the frames of recursive rewrites small.
    #[inline(never)]
    fn assemble(id: NodeId, span: Span, op: Op, inputs: SmallVec<[Plan; 2]>) -> Plan {
        let mut output = ColumnSet::default();
        for input in &inputs[op.passed_inputs()] {
            output.add_all(&input.output);
        }
        op.for_each_own_column(&mut |column| output.insert(column));
        if let Op::Join(join) = &op {
            output.remove_all(&join.dropped);
        }
        Plan(Arc::new(Node {
            id,
            span,
            op,
            inputs,
            output,
        }))
    }

    /// The columns that this plan outputs. Consumers find them by id, never by position.
    pub fn output(&self) -> &ColumnSet {
        &self.output
    }

    /// The only input, or a join's left one.
    pub fn input(&self) -> &Plan {
        &self.inputs[0]
    }

    /// Whether both are one allocation: how a pass tells that nothing changed.
    pub fn same(&self, other: &Plan) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn with_op(&self, op: Op) -> Plan {
        Plan::new(self.id, self.span, op, self.inputs.iter().cloned())
    }

    /// `same` as `self` if every input is.
    pub fn with_inputs(&self, inputs: impl IntoIterator<Item = Plan>) -> Plan {
        self.over(inputs.into_iter().collect())
    }

    #[inline(never)]
    fn over(&self, inputs: SmallVec<[Plan; 2]>) -> Plan {
        if inputs.len() == self.inputs.len()
            && inputs.iter().zip(&self.inputs).all(|(a, b)| a.same(b))
        {
            return self.clone();
        }
        Plan::assemble(self.id, self.span, self.op.clone(), inputs)
    }

    pub fn map_inputs(&self, rewrite: &mut dyn FnMut(&Plan) -> Plan) -> Plan {
        let mut inputs = SmallVec::new();
        for input in &self.inputs {
            inputs.push(rewrite(input));
        }
        self.over(inputs)
    }

    /// Changes the operators that have this id. It does not recurse, since its callers may be deep in the
    /// same plan already.
    pub fn edited(&self, at: NodeId, change: &mut dyn FnMut(&Plan) -> Plan) -> Plan {
        // The operators above `plan`, each with those of its inputs that are done.
        let (mut path, mut plan) = (Vec::new(), self);
        loop {
            while plan.id != at && !plan.inputs.is_empty() {
                path.push((plan, SmallVec::new()));
                plan = &plan.inputs[0];
            }
            let mut done = if plan.id == at {
                change(plan)
            } else {
                plan.clone()
            };
            plan = loop {
                let Some((parent, mut inputs)) = path.pop() else {
                    return done;
                };
                inputs.push(done);
                if let Some(next) = parent.inputs.get(inputs.len()) {
                    path.push((parent, inputs));
                    break next;
                }
                done = parent.over(inputs);
            };
        }
    }

    /// Rewrites this operator's own expressions. The result is `same` as `self` if every one is.
    pub fn map_exprs(&self, rewrite: &mut dyn FnMut(&Expr) -> Expr) -> Plan {
        // Most operators do not change, so the operator is cloned only once one expression has.
        let mut changes = Vec::new();
        let mut position = 0;
        self.op.for_each_expr(&mut |expr| {
            let rewritten = rewrite(expr);
            if !rewritten.same(expr) {
                changes.push((position, rewritten));
            }
            position += 1;
        });
        if changes.is_empty() {
            return self.clone();
        }
        let mut changes = changes.into_iter().peekable();
        let mut op = self.op.clone();
        position = 0;
        op.for_each_expr_mut(&mut |expr| {
            if let Some((_, rewritten)) = changes.next_if(|(at, _)| *at == position) {
                *expr = rewritten;
            }
            position += 1;
        });
        self.with_op(op)
    }

    /// Rewrites every node, inputs first.
    pub fn transform_up(&self, rewrite: &mut dyn FnMut(Plan) -> Plan) -> Plan {
        let plan = self.map_inputs(&mut |input| input.transform_up(rewrite));
        rewrite(plan)
    }

    /// Visits every node, parents first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Plan)) {
        visit(self);
        self.inputs.iter().for_each(|input| input.walk(visit));
    }

    /// The first node that passes `test`, parents first.
    pub fn find(&self, test: &mut dyn FnMut(&Plan) -> bool) -> Option<&Plan> {
        if test(self) {
            Some(self)
        } else {
            self.inputs.iter().find_map(|input| input.find(test))
        }
    }

    pub fn as_join(&self) -> Option<&Join> {
        match &self.op {
            Op::Join(join) => Some(join),
            _ => None,
        }
    }

    /// Whether any expression of any operator passes `test`.
    pub fn any_expr(&self, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |node| node.op.for_each_expr(&mut |expr| found |= test(expr)));
        found
    }

    /// If `expr` equates something from a join's left input with something from its right, those two.
    pub fn join_key<'a>(&self, expr: &'a Expr) -> Option<(&'a Expr, &'a Expr)> {
        use crate::Comparison::{Equal, NotDistinct};
        let (Equal | NotDistinct, a, b) = expr.as_comparison()? else {
            return None;
        };
        let from = |side: usize, expr: &Expr| {
            let columns = expr.columns();
            !columns.is_empty() && columns.is_subset(self.inputs[side].output())
        };
        [(a, b), (b, a)]
            .into_iter()
            .find(|(left, right)| from(0, left) && from(1, right))
    }

    /// Whether this is a join that runs on a hash table.
    pub fn is_hash_join(&self) -> bool {
        self.as_join().is_some_and(|join| {
            let mut predicates = join.conditions.iter().chain(&join.test);
            join.method == JoinMethod::Hash && predicates.any(|p| self.join_key(&p.expr).is_some())
        })
    }
}

/// A bound query.
#[derive(Clone, Debug)]
pub struct Query {
    pub plan: Plan,
    /// The result's headers and columns, in order. The plan outputs at least these.
    pub output: Vec<(Name, ColumnId)>,
    pub identities: Identities,
    /// Why it can be planned but not run, if running it could give a wrong result.
    pub refusal: Option<crate::Error>,
}

/// Written once for shared and for mutable access.
macro_rules! visit_exprs {
    ($op:expr, $visit:ident, $iter:ident) => {
        match $op {
            Op::Values { rows, .. } => rows.$iter().flatten().for_each($visit),
            Op::Series {
                start, stop, step, ..
            } => [start, stop, step].into_iter().for_each($visit),
            Op::Filter(predicates) => predicates
                .$iter()
                .for_each(|Predicate { expr, .. }| $visit(expr)),
            Op::Project(items) => items
                .$iter()
                .for_each(|Assignment { expr, .. }| $visit(expr)),
            Op::Join(Join {
                conditions, test, ..
            }) => conditions
                .$iter()
                .chain(test)
                .for_each(|Predicate { expr, .. }| $visit(expr)),
            Op::Aggregate(Aggregate {
                groups, aggregates, ..
            }) => {
                groups
                    .$iter()
                    .for_each(|Assignment { expr, .. }| $visit(expr));
                for AggregateCall {
                    args,
                    filter,
                    order,
                    ..
                } in aggregates
                {
                    args.$iter().chain(filter).for_each(&mut *$visit);
                    order.$iter().for_each(|SortKey { expr, .. }| $visit(expr));
                }
            }
            Op::Window(calls) => {
                for WindowCall {
                    args,
                    filter,
                    partition,
                    order,
                    ..
                } in calls
                {
                    args.$iter()
                        .chain(filter)
                        .chain(partition)
                        .for_each(&mut *$visit);
                    order.$iter().for_each(|SortKey { expr, .. }| $visit(expr));
                }
            }
            Op::Sort(keys) | Op::TopN { keys, .. } => {
                keys.$iter().for_each(|SortKey { expr, .. }| $visit(expr))
            }
            Op::CreateFilters(filters) | Op::UseFilters(filters) => filters
                .$iter()
                .for_each(|KeyFilter { keys, .. }| keys.$iter().for_each(&mut *$visit)),
            Op::Scan(_)
            | Op::Limit { .. }
            | Op::SetOperation(_)
            | Op::With(_)
            | Op::BufferScan(_) => {}
        }
    };
}

impl Op {
    pub fn for_each_expr<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit_exprs!(self, visit, iter)
    }

    pub fn for_each_expr_mut(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        visit_exprs!(self, visit, iter_mut)
    }

    /// The input columns that this operator reads, in expressions or by id.
    pub fn for_each_read_column(&self, visit: &mut dyn FnMut(ColumnId)) {
        self.for_each_expr(&mut |expr| expr.for_each_column(visit));
        match self {
            Op::Join(Join {
                domain: Some(domain),
                ..
            }) => domain.columns.iter().copied().for_each(visit),
            Op::SetOperation(set) => set.sources.iter().flatten().copied().for_each(visit),
            Op::With(cte) => cte.columns.iter().copied().for_each(visit),
            _ => {}
        }
    }

    /// The output columns that this operator lists itself, in order.
    pub fn for_each_own_column(&self, visit: &mut dyn FnMut(ColumnId)) {
        match self {
            Op::Scan(crate::Scan { columns, .. })
            | Op::BufferScan(crate::BufferScan { columns, .. }) => {
                columns.iter().for_each(|(column, _)| visit(*column));
            }
            Op::Values { columns, .. } | Op::SetOperation(crate::SetOperation { columns, .. }) => {
                columns.iter().copied().for_each(visit);
            }
            Op::Series { column, .. }
            | Op::Join(Join {
                kind: JoinKind::Mark(column),
                ..
            }) => visit(*column),
            Op::Project(items) => items.iter().for_each(|item| visit(item.column)),
            Op::Aggregate(Aggregate {
                groups,
                aggregates,
                grouping_sets,
                ..
            }) => {
                groups.iter().for_each(|group| visit(group.column));
                aggregates.iter().for_each(|call| visit(call.column));
                grouping_sets.iter().for_each(|sets| visit(sets.id));
            }
            Op::Window(calls) => calls.iter().for_each(|call| visit(call.column)),
            _ => {}
        }
    }

    /// The inputs whose columns all pass through to the output.
    pub fn passed_inputs(&self) -> std::ops::Range<usize> {
        match self {
            Op::Join(join) if join.kind.outputs_right() => 0..2,
            Op::With(_) => 1..2,
            Op::Join(_)
            | Op::Filter(_)
            | Op::CreateFilters(_)
            | Op::UseFilters(_)
            | Op::Window(_)
            | Op::Sort(_)
            | Op::Limit { .. }
            | Op::TopN { .. } => 0..1,
            _ => 0..0,
        }
    }

    /// A filter's predicates, or a join's conditions.
    pub fn predicates(&self) -> &[Predicate] {
        match self {
            Op::Filter(predicates) => predicates,
            Op::Join(join) => &join.conditions,
            _ => &[],
        }
    }
}
