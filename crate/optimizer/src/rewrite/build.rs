//! Small constructions that several passes need.

use plan::{
    Assignment, BufferId, ColumnId, ColumnInfo, ColumnSet, Expr, ExprKind, Join, NodeId, Op, Plan,
    Predicate, ScalarFunction, Span,
};

use crate::{Context, Derived};

impl Context<'_> {
    pub(crate) fn node(&mut self, op: Op, inputs: impl IntoIterator<Item = Plan>) -> Plan {
        Plan::new(self.ids.node(), Span::NONE, op, inputs)
    }

    /// `input` itself if there are no predicates.
    pub(crate) fn filter(&mut self, predicates: Vec<Predicate>, input: Plan) -> Plan {
        if predicates.is_empty() {
            input
        } else {
            Plan::new(
                self.ids.node(),
                span_of(&predicates),
                Op::Filter(predicates),
                [input],
            )
        }
    }

    /// No rows, with the columns of `like`.
    pub(crate) fn empty(&mut self, like: &Plan) -> Plan {
        Plan::new(
            self.ids.node(),
            like.span,
            Op::Values {
                columns: like.output().iter().collect(),
                rows: Vec::new(),
            },
            [],
        )
    }

    pub(crate) fn pass_through(&self, column: ColumnId) -> Assignment {
        Assignment {
            column,
            expr: self.ids.reference(column),
        }
    }

    /// A projection of `input` to `columns`. Each is what `define` says, or else passes through.
    pub(crate) fn project(
        &mut self,
        columns: &ColumnSet,
        input: Plan,
        define: &dyn Fn(ColumnId) -> Option<Expr>,
    ) -> Plan {
        let item = |column| {
            define(column).map_or_else(
                || self.pass_through(column),
                |expr| Assignment { column, expr },
            )
        };
        let items = columns.iter().map(item).collect();
        self.node(Op::Project(items), [input])
    }

    /// A projection of `input` to `columns`, with NULL for those that it lacks.
    pub(crate) fn pad(&mut self, columns: &ColumnSet, input: Plan) -> Plan {
        let item = |column| match input.output().contains(column) {
            true => self.pass_through(column),
            false => Assignment {
                column,
                expr: Expr::null(self.ids[column].ty),
            },
        };
        let items = columns.iter().map(item).collect();
        self.node(Op::Project(items), [input])
    }

    pub(crate) fn new_column(&mut self, name: &str, ty: plan::DataType) -> ColumnId {
        self.ids.column(ColumnInfo::computed(name, ty))
    }

    /// For a value that has no name in the query.
    pub(crate) fn numbered_column(&mut self, stem: &str, ty: plan::DataType) -> ColumnId {
        self.new_column(&format!("{stem}_{}", self.ids.column_count()), ty)
    }

    /// A predicate that others imply, noted so that estimates do not count it twice.
    pub(crate) fn derive(&mut self, expr: Expr, source: &Predicate, how: Derived) -> Predicate {
        let predicate = self.ids.predicate(expr, source.span);
        self.findings.notes.set_derived(predicate.id, how);
        predicate
    }

    /// A predicate for each conjunct of `predicate`, but none for TRUE. The first keeps its id.
    pub(crate) fn split(&mut self, predicate: &Predicate) -> Vec<Predicate> {
        let conjuncts = predicate
            .expr
            .conjuncts()
            .iter()
            .filter(|expr| truth(expr) != Some(true))
            .cloned();
        let named = |(index, expr)| {
            if index == 0 {
                predicate.with_expr(expr)
            } else {
                self.ids.predicate(expr, predicate.span)
            }
        };
        conjuncts.enumerate().map(named).collect()
    }
}

pub fn span_of(predicates: &[Predicate]) -> Span {
    predicates
        .iter()
        .fold(Span::NONE, |span, predicate| span.union(predicate.span))
}

/// Whether a literal predicate keeps its row. NULL does not.
pub fn truth(expr: &Expr) -> Option<bool> {
    expr.as_literal()
        .map(|value| matches!(value, plan::Value::Boolean(true)))
}

pub fn is_empty(plan: &Plan) -> bool {
    matches!(&plan.op, Op::Values { rows, .. } if rows.is_empty())
}

/// The filter or join with other predicates. A filter left with none gives way to its input.
pub fn with_predicates(plan: &Plan, predicates: Vec<Predicate>) -> Plan {
    match &plan.op {
        Op::Join(join) => plan.with_op(Op::Join(Join {
            conditions: predicates,
            ..join.clone()
        })),
        _ if predicates.is_empty() => plan.input().clone(),
        _ => plan.with_op(Op::Filter(predicates)),
    }
}

/// The columns that the operator itself reads.
pub fn reads(plan: &Plan) -> ColumnSet {
    let mut columns = ColumnSet::default();
    plan.op
        .for_each_read_column(&mut |column| columns.insert(column));
    columns
}

/// `expr` in terms of what `items` are computed from. `None` if that is much larger: substituting
/// through nested projections could otherwise double an expression at each level.
pub fn inline(expr: &Expr, items: &[Assignment]) -> Option<Expr> {
    const GREATEST_GROWTH: usize = 200;
    let mut growth = 0;
    let inlined = expr.substitute(&mut |column| {
        let item = items
            .iter()
            .find(|item| item.column == column && !item.is_pass_through())?;
        growth += size(&item.expr) - 1;
        Some(item.expr.clone())
    });
    (growth <= GREATEST_GROWTH).then_some(inlined)
}

/// [`inline`] for each of the operator's expressions.
pub fn inline_all(plan: &Plan, items: &[Assignment]) -> Option<Plan> {
    let mut fits = true;
    let inlined = plan.map_exprs(&mut |expr| {
        let inlined = inline(expr, items);
        fits &= inlined.is_some();
        inlined.unwrap_or_else(|| expr.clone())
    });
    fits.then_some(inlined)
}

fn size(expr: &Expr) -> usize {
    1 + expr.args.iter().map(size).sum::<usize>()
}

/// `expr` with each of `from` replaced by the column at the same position in `to`.
pub fn rename(expr: &Expr, from: &[ColumnId], to: &[ColumnId]) -> Expr {
    expr.replace(&mut |part| {
        let column = part.as_column()?;
        Some(Expr::column(
            to[from.iter().position(|from| *from == column)?],
            part.ty,
        ))
    })
}

/// A call with its arguments cast as the function needs. The passes make only calls that exist.
pub fn call(function: ScalarFunction, args: &[Expr]) -> Expr {
    let types: Vec<_> = args.iter().map(|arg| arg.ty).collect();
    let signature = function
        .signature(&types)
        .expect("a call that a pass makes is well typed");
    let args = args.iter().zip(signature.arguments).map(|(arg, ty)| {
        if arg.ty.is_decimal() && arg.ty.is_like(ty) {
            arg.clone()
        } else {
            arg.clone().cast(ty)
        }
    });
    Expr::new(ExprKind::Call(function), args, signature.result)
}

/// The scans of `buffer` in `plan`.
pub fn readers(plan: &Plan, buffer: BufferId) -> Vec<&Plan> {
    let mut scans = Vec::new();
    plan.walk(&mut |node| {
        scans.extend(
            matches!(&node.op, Op::BufferScan(scan) if scan.buffer == buffer).then_some(node),
        )
    });
    scans
}

/// `plan` with `replacement` in place of the node `id`.
pub fn replace_node(plan: &Plan, id: NodeId, replacement: &Plan) -> Plan {
    if plan.id == id {
        replacement.clone()
    } else {
        plan.map_inputs(&mut |input| replace_node(input, id, replacement))
    }
}

/// The columns that `plan`'s inputs must give, if `needed` are wanted of it. Both sets may hold more.
pub fn needed_below(plan: &Plan, needed: &ColumnSet) -> ColumnSet {
    let mut wanted = if plan.op.passed_inputs().is_empty() {
        ColumnSet::default()
    } else {
        needed.clone()
    };
    plan.op
        .for_each_read_column(&mut |column| wanted.insert(column));
    wanted
}
