//! Computes once, in a projection below, what a projection or an aggregate would compute several times.
//!
//! It would be wrong to take an expression out of a branch of CASE, AND, OR or COALESCE, or from behind an
//! aggregate's FILTER: it would then run on rows that the branch was there to keep from it.

use indexmap::IndexMap;
use plan::{Assignment, Expr, ExprKind, Op, Plan, Result};
use rustc_hash::FxBuildHasher;

use crate::Context;
use crate::pipeline::rules;
use crate::properties::columns::{any_expr, reads};

rules! { SHARE = "shared_expression": "π f(e), g(e) (A) → π f(x), g(x) (π x := e (A))" }

type Counts = IndexMap<Expr, usize, FxBuildHasher>;

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |plan| share(&plan, cx).unwrap_or(plan)))
}

fn share(plan: &Plan, cx: &mut Context) -> Option<Plan> {
    if !matches!(plan.op, Op::Project(_) | Op::Aggregate(_)) || !any_expr(&plan.op, &mut is_work) {
        return None;
    }
    let mut op = plan.op.clone();
    let mut counts = Counts::default();
    for expr in always_computed(&mut op) {
        count(expr, &mut counts);
    }
    counts.retain(|_, count| *count > 1);
    if counts.is_empty() {
        return None;
    }
    let mut items = Vec::new();
    for expr in counts.keys().cloned() {
        let column = cx.numbered_column("shared", expr.ty);
        items.push(Assignment { column, expr });
    }
    for expr in always_computed(&mut op) {
        *expr = replace(expr, &counts, &items);
    }
    let upper = plan.with_op(op);
    let read = reads(&upper);
    items.retain(|item| read.contains(item.column));
    let repeated: Vec<_> = items.iter().map(|item| item.expr.clone()).collect();
    for column in read.iter() {
        if plan.input().output().contains(column) {
            items.push(cx.pass_through(column));
        }
    }
    let after = upper.with_inputs([cx.node(Op::Project(items), [plan.input().clone()])]);
    let sentence =
        "{} would be computed more than once for each row, so a projection below {} does it once.";
    Some(cx.applied(&SHARE, plan, after, sentence, &[&repeated, plan]))
}

/// The operator's expressions that every input row goes through.
fn always_computed(op: &mut Op) -> Vec<&mut Expr> {
    let (items, calls) = match op {
        Op::Project(items) => (items, &mut [][..]),
        Op::Aggregate(aggregate) => (&mut aggregate.groups, &mut aggregate.aggregates[..]),
        _ => return Vec::new(),
    };
    let mut exprs: Vec<_> = items.iter_mut().map(|item| &mut item.expr).collect();
    for call in calls.iter_mut().filter(|call| call.filter.is_none()) {
        exprs.extend(&mut call.args);
    }
    exprs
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
            for arg in &expr.args[..unconditional(expr)] {
                count(arg, counts);
            }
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
