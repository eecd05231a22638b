//! Computing a subtree once, as a CTE, for several readers.

use plan::{BufferScan, ColumnId, Cte, Op, Plan};

use crate::Context;

pub struct Shared {
    cte: Cte,
    definition: Plan,
}

impl Shared {
    /// The definition takes new columns, which leaves the old ones for a scan to give.
    pub fn new(plan: &Plan, name: &str, cx: &mut Context) -> Shared {
        let (definition, renaming) = cx.with_new_columns(plan);
        let cte = Cte {
            buffer: cx.ids.buffer(),
            name: name.into(),
            columns: plan.output().iter().map(|id| renaming[&id]).collect(),
            materialized: Some(true),
            subquery: None,
        };
        Shared { cte, definition }
    }

    /// Reads the subtree's output, in ascending order of its ids, into `columns`.
    pub fn scan(&self, columns: &[ColumnId], cx: &mut Context) -> Plan {
        let scan = Op::BufferScan(BufferScan {
            buffer: self.cte.buffer,
            alias: self.cte.name.clone(),
            columns: columns.iter().copied().zip(0..).collect(),
        });
        Plan::new(cx.ids.node(), self.definition.span, scan, [])
    }

    pub fn around(self, body: Plan, cx: &mut Context) -> Plan {
        cx.node(Op::With(self.cte), [self.definition, body])
    }
}
