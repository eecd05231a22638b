//! Makes a part of a plan runnable by itself.

use plan::{BufferId, Identities, Op, Plan};

/// `part`, under the definitions in `whole` of the CTEs that it reads. `None` if it reads
/// something else that only the plan around it provides.
pub fn standalone(mut part: Plan, whole: &Plan, ids: &mut Identities) -> Option<Plan> {
    while let Some(buffer) = missing_buffer(&part, &mut Vec::new()) {
        let with =
            whole.find(&mut |node| matches!(&node.op, Op::With(cte) if cte.buffer == buffer))?;
        let inputs = [with.input().clone(), part];
        part = Plan::new(ids.node(), with.span, with.op.clone(), inputs);
    }
    Some(part)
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
