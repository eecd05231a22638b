//! Computes once, in a projection below, what a projection or an aggregate would compute several times.
//!
//! It would be wrong to take an expression out of a branch of CASE, AND, OR or COALESCE, or from behind an
//! aggregate's FILTER: it would then run on rows that the branch was there to keep from it.

use indexmap::IndexMap;
use plan::{Assignment, Expr, ExprKind, Op, Plan, Result};
use rustc_hash::FxBuildHasher;

use super::build::reads;
use crate::Context;
use crate::pipeline::rules;

rules! { SHARE = "shared_expression": "π f(e), g(e) (A) → π f(x), g(x) (π x := e (A))" }

type Counts = IndexMap<Expr, usize, FxBuildHasher>;

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |plan| share(&plan, cx).unwrap_or(plan)))
}

fn share(plan: &Plan, cx: &mut Context) -> Option<Plan> {
    let mut computes = false;
    matches!(plan.op, Op::Project(_) | Op::Aggregate(_))
        .then(|| plan.op.for_each_expr(&mut |expr| computes |= is_work(expr)));
    let mut op = computes.then(|| plan.op.clone())?;
    let mut counts = Counts::default();
    always_computed(&mut op)
        .into_iter()
        .for_each(|expr| count(expr, &mut counts));
    counts.retain(|_, count| *count > 1);
    if counts.is_empty() {
        return None;
    }
    let define = |expr: &Expr| Assignment {
        column: cx.numbered_column("shared", expr.ty),
        expr: expr.clone(),
    };
    let mut items: Vec<_> = counts.keys().map(define).collect();
    always_computed(&mut op)
        .into_iter()
        .for_each(|expr| *expr = replace(expr, &counts, &items));
    let upper = plan.with_op(op);
    let read = reads(&upper);
    items.retain(|item| read.contains(item.column));
    let repeated: Vec<_> = items.iter().map(|item| item.expr.clone()).collect();
    items.extend(
        read.iter()
            .filter(|column| plan.input().output().contains(*column))
            .map(|column| cx.pass_through(column)),
    );
    let after = upper.with_inputs([cx.node(Op::Project(items), [plan.input().clone()])]);
    Some(cx.applied(
        &SHARE,
        plan,
        after,
        "{} would be computed more than once for each row, so a projection below {} does it once.",
        &[&repeated, plan],
    ))
}

/// The operator's expressions that every input row goes through.
fn always_computed(op: &mut Op) -> Vec<&mut Expr> {
    match op {
        Op::Project(items) => items.iter_mut().map(|item| &mut item.expr).collect(),
        Op::Aggregate(aggregate) => {
            let calls = aggregate
                .aggregates
                .iter_mut()
                .filter(|call| call.filter.is_none())
                .flat_map(|call| &mut call.args);
            aggregate
                .groups
                .iter_mut()
                .map(|group| &mut group.expr)
                .chain(calls)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// How many of the first operands are always evaluated.
fn unconditional(expr: &Expr) -> usize {
    match expr.kind {
        ExprKind::Case | ExprKind::And | ExprKind::Or | ExprKind::Coalesce | ExprKind::InList => 1,
        _ => expr.args.len(),
    }
}

fn is_work(expr: &Expr) -> bool {
    match expr.parts() {
        (ExprKind::Cast, [operand]) => is_work(operand),
        (kind, args) => !args.is_empty() && !matches!(kind, ExprKind::Opaque(_)),
    }
}

/// The parts of a repeat are not counted again, so that only the largest repeats are found.
fn count(expr: &Expr, counts: &mut Counts) {
    if is_work(expr) {
        let seen = counts.entry(expr.clone()).or_default();
        *seen += 1;
        if *seen == 1 {
            expr.args[..unconditional(expr)]
                .iter()
                .for_each(|arg| count(arg, counts));
        }
    }
}

fn replace(expr: &Expr, repeats: &Counts, items: &[Assignment]) -> Expr {
    if let Some(index) = repeats.get_index_of(expr) {
        return Expr::column(items[index].column, expr.ty);
    }
    let mut position = 0;
    expr.map_args(&mut |arg| {
        position += 1;
        if position <= unconditional(expr) {
            replace(arg, repeats, items)
        } else {
            arg.clone()
        }
    })
}
