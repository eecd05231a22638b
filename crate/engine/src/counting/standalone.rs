//! Makes a part of a plan runnable by itself.

use plan::{BufferId, Cte, Expr, ExprKind, Identities, Op, Plan};

use crate::Run;

/// `part`, under the definitions in `whole` of the CTEs and subplans that it uses. `None` if it reads
/// something else that only the plan around it provides.
pub fn standalone(mut part: Plan, whole: &Plan, run: &Run, ids: &mut Identities) -> Option<Plan> {
    loop {
        let with = match missing_buffer(&part, &mut Vec::new()) {
            Some(buffer) => definition(whole, &|cte| cte.buffer == buffer)?,
            None if let Some(with) = missing_subplan(&part, whole) => with,
            None => break,
        };
        let inputs = [with.input().clone(), part];
        part = Plan::new(ids.node(), with.span, with.op.clone(), inputs);
    }
    let part = run.runnable(&part, ids);
    let is_outer_value = |expr: &Expr| matches!(expr.kind, ExprKind::Parameter(_));
    (!mentions(&part, &is_outer_value)).then_some(part)
}

fn definition<'p>(plan: &'p Plan, is_wanted: &dyn Fn(&Cte) -> bool) -> Option<&'p Plan> {
    plan.find(&mut |node| matches!(&node.op, Op::With(cte) if is_wanted(cte)))
}

/// The definition in `whole` of a subplan that `part` runs and does not define.
fn missing_subplan<'p>(part: &Plan, whole: &'p Plan) -> Option<&'p Plan> {
    definition(whole, &|cte| {
        let call = ExprKind::SubPlan(cte.name.clone());
        cte.subquery.is_some()
            && mentions(part, &|expr| expr.kind == call)
            && definition(part, &|own| own.buffer == cte.buffer).is_none()
    })
}

fn mentions(plan: &Plan, is_wanted: &dyn Fn(&Expr) -> bool) -> bool {
    let mut found = false;
    plan.walk(&mut |node| {
        node.op
            .for_each_expr(&mut |expr| found |= expr.any(&mut |part| is_wanted(part)))
    });
    found
}

fn missing_buffer(plan: &Plan, provided: &mut Vec<BufferId>) -> Option<BufferId> {
    let before = provided.len();
    match &plan.op {
        Op::BufferScan(scan) if !provided.contains(&scan.buffer) => return Some(scan.buffer),
        Op::With(cte) => provided.push(cte.buffer),
        Op::Join(join) => provided.extend(join.domain.as_ref().map(|domain| domain.buffer)),
        Op::SetOperation(set) => provided.extend(set.recursive),
        _ => {}
    }
    let missing = plan
        .inputs
        .iter()
        .find_map(|input| missing_buffer(input, provided));
    provided.truncate(before);
    missing
}
