//! The operators that the model has no search for. Each gets one plausible plan, so that the rest of the query
//! can be planned around it, and a [`Gap`] says so.

use plan::physical::Node;
use plan::{ColumnSet, Op, Plan, Result};

use super::Levels;
use crate::cost::postgres;
use crate::physical::{LevelName, Planned, Reader};
use crate::properties::columns::needed_below;

impl Levels<'_, '_, '_> {
    pub(super) fn guess(&mut self, plan: &Plan, needed: &ColumnSet) -> Result<(Plan, Planned)> {
        let (read, depth) = (needed_below(plan, needed), self.work_tables.len());
        if let Op::SetOperation(set) = &plan.op {
            self.work_tables.extend(set.recursive);
        }
        let (mut inputs, mut children, mut needs_leader) = (Vec::new(), Vec::<Node>::new(), false);
        for input in &plan.inputs {
            let (ordered, planned) = self.plan_inner(LevelName::None, input, &read, Reader::All)?;
            inputs.push(ordered);
            children.push(planned.node);
            needs_leader |= planned.needs_leader;
        }
        self.work_tables.truncate(depth);
        let (ordered, cx) = (plan.with_inputs(inputs), &*self.pass.cx);
        let rows = cx.estimator(self.pass.whole).rows(&ordered);
        self.count += 1;
        let mut node = postgres::guess(&ordered, children, rows, &cx.env.settings.postgres);
        (node.level, node.counterpart) = ((self.owner, self.count), Some(ordered.id));
        super::subplans::attach(&mut node, &self.subplans);
        let planned = Planned {
            node,
            order: Vec::new(),
            unique_key: None,
            needs_leader,
            alias: None,
            select_list: Some(plan.output().iter().collect()),
        };
        Ok((ordered, planned))
    }
}
