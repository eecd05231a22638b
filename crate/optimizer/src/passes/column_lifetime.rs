use plan::{Plan, Result, Rule};

use crate::Context;

pub(crate) static RULES: &[&Rule] = &[];

pub fn run(plan: &Plan, _: &mut Context) -> Result<Plan> {
    Ok(plan.clone())
}
