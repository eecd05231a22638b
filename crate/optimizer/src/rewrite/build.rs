//! Small constructions that several passes need.

use plan::{
    Aggregate, AggregateCall, Assignment, ColumnId, ColumnInfo, ColumnSet, DataType, Expr,
    ExprKind, Join, JoinKind, NodeId, Op, Plan, Predicate, ScalarFunction, Side, Span, Value,
};
use rustc_hash::FxHashMap;

use super::inspect::truth;
use crate::properties::columns::{definition, difference};
use crate::{Context, Derived};

impl Context<'_> {
    pub(crate) fn node(&mut self, op: Op, inputs: impl IntoIterator<Item = Plan>) -> Plan {
        Plan::new(self.ids.node(), Span::NONE, op, inputs)
    }

    /// `input` itself if there are no predicates.
    pub(crate) fn filter(&mut self, predicates: Vec<Predicate>, input: Plan) -> Plan {
        if predicates.is_empty() {
            return input;
        }
        let span = span_of(&predicates);
        Plan::new(self.ids.node(), span, Op::Filter(predicates), [input])
    }

    /// No rows, with the columns of `like`.
    pub(crate) fn empty(&mut self, like: &Plan) -> Plan {
        let (columns, rows) = (like.output().iter().collect(), Vec::new());
        Plan::new(self.ids.node(), like.span, Op::Values { columns, rows }, [])
    }

    /// Defines `column` as a copy of `source`.
    pub(crate) fn assign(&self, column: ColumnId, source: ColumnId) -> Assignment {
        let expr = self.ids.reference(source);
        Assignment { column, expr }
    }

    pub(crate) fn pass_through(&self, column: ColumnId) -> Assignment {
        self.assign(column, column)
    }

    pub(crate) fn pass_all(&self, columns: &ColumnSet) -> Vec<Assignment> {
        columns.iter().map(|id| self.pass_through(id)).collect()
    }

    /// A projection of `input` to `columns`. Those without a definition pass through.
    pub(crate) fn project(
        &mut self,
        columns: &ColumnSet,
        input: Plan,
        definitions: &[(ColumnId, Expr)],
    ) -> Plan {
        let definitions: FxHashMap<_, _> = definitions.iter().cloned().collect();
        let mut items = Vec::with_capacity(columns.len());
        for column in columns.iter() {
            items.push(match definitions.get(&column).cloned() {
                Some(expr) => Assignment { column, expr },
                None => self.pass_through(column),
            });
        }
        self.node(Op::Project(items), [input])
    }

    /// `input` with one more column.
    pub(crate) fn append(&mut self, input: &Plan, column: ColumnId, expr: Expr) -> Plan {
        let mut columns = input.output().clone();
        columns.insert(column);
        self.project(&columns, input.clone(), &[(column, expr)])
    }

    /// A projection of `input` to `columns`, with NULL for those that it lacks.
    pub(crate) fn pad(&mut self, columns: &ColumnSet, input: Plan) -> Plan {
        let missing = difference(columns, input.output());
        let null = |column: ColumnId| (column, Expr::null(self.ids[column].ty));
        let nulls: Vec<_> = missing.iter().map(null).collect();
        self.project(columns, input, &nulls)
    }

    pub(crate) fn new_column(&mut self, name: &str, ty: DataType) -> ColumnId {
        self.ids.column(ColumnInfo::computed(name, ty))
    }

    /// For a value that has no name in the query.
    pub(crate) fn numbered_column(&mut self, stem: &str, ty: DataType) -> ColumnId {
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
        let mut parts = Vec::new();
        for expr in predicate.expr.conjuncts() {
            if truth(expr) == Some(true) {
                continue;
            }
            if parts.is_empty() {
                parts.push(predicate.with_expr(expr.clone()));
            } else {
                parts.push(self.ids.predicate(expr.clone(), predicate.span));
            }
        }
        parts
    }
}

pub fn span_of(predicates: &[Predicate]) -> Span {
    let spans = predicates.iter().map(|predicate| predicate.span);
    spans.fold(Span::NONE, Span::union)
}

/// Another operator that takes over the identity of `plan`, so that steps show one turn into the other.
pub fn in_place_of(plan: &Plan, op: Op, inputs: impl IntoIterator<Item = Plan>) -> Plan {
    Plan::new(plan.id, plan.span, op, inputs)
}

pub fn with_input(plan: &Plan, index: usize, input: Plan) -> Plan {
    let mut inputs = plan.inputs.clone();
    inputs[index] = input;
    plan.with_inputs(inputs)
}

/// The join as another kind. The right input builds again, since not every kind can build on the left.
pub fn with_kind(join: &Join, kind: JoinKind) -> Join {
    Join {
        kind,
        build: Side::Right,
        ..join.clone()
    }
}

/// A grouping without grouping sets.
pub fn group_by(groups: Vec<Assignment>, aggregates: Vec<AggregateCall>) -> Op {
    Op::Aggregate(Aggregate::new(groups, aggregates))
}

pub fn integer(value: i64, ty: DataType) -> Expr {
    Expr::literal(Value::Int(value), ty)
}

pub fn coalesce(first: Expr, second: Expr) -> Expr {
    let ty = first.ty;
    Expr::new(ExprKind::Coalesce, [first, second], ty)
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

/// `expr` in terms of what `items` are computed from. `None` if that is much larger: substituting
/// through nested projections could otherwise double an expression at each level.
pub fn inline(expr: &Expr, items: &[Assignment]) -> Option<Expr> {
    const GREATEST_GROWTH: usize = 200;
    let mut growth = 0;
    let inlined = expr.substitute(&mut |column| {
        let defined = definition(items, column)?;
        if defined.as_column() == Some(column) {
            return None;
        }
        growth += size(defined) - 1;
        Some(defined.clone())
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
        let position = from.iter().position(|from| *from == column)?;
        Some(Expr::column(to[position], part.ty))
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

/// `plan` with `replacement` in place of the node `id`.
pub fn replace_node(plan: &Plan, id: NodeId, replacement: &Plan) -> Plan {
    if plan.id == id {
        replacement.clone()
    } else {
        plan.map_inputs(&mut |input| replace_node(input, id, replacement))
    }
}
