//! Fuses a sort and a LIMIT into a top-N, which keeps only the best rows seen so far.
//!
//! It would be wrong across a filter or a join, which may remove some of the best rows, and it must keep
//! the OFFSET's rows as well as the LIMIT's.

use plan::{Op, Plan, Result};

use super::build::replace_node;
use crate::Context;
use crate::pipeline::{Rows, rules};

rules! { FUSE = "sort_and_limit": "LIMIT n (τk(A)) → TOP n BY k (A)" }

/// Sorting everything is quicker once the limit passes both of these.
const MANY_ROWS: u64 = 5000;
const LARGE_SHARE: f64 = 0.007;

pub fn run(root: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(root.transform_up(&mut |plan| fuse(&plan, root, cx).unwrap_or(plan)))
}

fn fuse(plan: &Plan, root: &Plan, cx: &mut Context) -> Option<Plan> {
    let Op::Limit { limit, offset } = plan.op else {
        return None;
    };
    let mut sort = plan.input();
    while matches!(sort.op, Op::Project(_)) {
        sort = sort.input();
    }
    let (Op::Sort(keys), Some(limit)) = (&sort.op, limit) else {
        return None;
    };
    let kept = limit.saturating_add(offset);
    if kept > MANY_ROWS {
        let rows = cx.estimator(root).rows(sort.input());
        if kept as f64 > LARGE_SHARE * rows {
            let sentence = "{} stays: keeping the best {} of about {} rows would be slower than sorting them all.";
            cx.declined(&FUSE, sort, sentence, &[sort, &kept, &rows]);
            return None;
        }
    }
    let top = Op::TopN {
        keys: keys.clone(),
        partition: 0,
        limit,
        offset,
    };
    let span = sort.span.union(plan.span);
    let top = Plan::new(sort.id, span, top, [sort.input().clone()]);
    let fused = replace_node(plan.input(), sort.id, &top);
    let sentence = "The query wants only {}, so {} need never hold more: it becomes a top-N.";
    Some(cx.applied(&FUSE, plan, fused, sentence, &[&Rows(kept as f64), sort]))
}
