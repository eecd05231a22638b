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
        let columns = plan
            .output()
            .iter()
            .map(|column| renaming[&column])
            .collect();
        Shared {
            cte: Cte {
                buffer: cx.ids.buffer(),
                name: name.into(),
                columns,
                materialized: Some(true),
            },
            definition,
        }
    }

    /// Reads the subtree's output, in ascending order of its ids, into `columns`.
    pub fn scan(&self, columns: &[ColumnId], cx: &mut Context) -> Plan {
        let columns = columns.iter().copied().zip(0..).collect();
        let scan = BufferScan {
            buffer: self.cte.buffer,
            alias: self.cte.name.clone(),
            columns,
        };
        Plan::new(
            cx.ids.node(),
            self.definition.span,
            Op::BufferScan(scan),
            [],
        )
    }

    pub fn around(self, body: Plan, cx: &mut Context) -> Plan {
        cx.node(Op::With(self.cte), [self.definition, body])
    }
}
