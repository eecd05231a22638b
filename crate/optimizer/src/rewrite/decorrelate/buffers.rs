//! CTEs that read the outer row. Their rows are stored for the whole domain, and each scan picks its own.

use plan::{BufferId, ColumnId, Cte, Op, Plan};

use super::sink::below;
use super::{Decorrelator, columns_of, depends_on};
use crate::rewrite::build::in_place_of;

impl Decorrelator<'_, '_> {
    pub(super) fn with(&mut self, site: &Plan, cte: &Cte) -> Plan {
        let (domain, top) = (&site.inputs[0], &site.inputs[1]);
        let (definition, body) = (&top.inputs[0], &top.inputs[1]);
        if !depends_on(definition, domain.output()) {
            return top.with_inputs([definition.clone(), below(site, body)]);
        }
        let (definition, keys) = self.depend_on_copy(site, definition);
        let body = self.widen_scans(body, cte.buffer, cte.columns.len(), &columns_of(domain));
        let mut cte = cte.clone();
        cte.columns.extend(keys);
        in_place_of(top, Op::With(cte), [definition, below(site, &body)])
    }

    /// Makes each scan of `buffer` keep only the rows whose new columns, which follow the first `width`, equal `keys`.
    pub(super) fn widen_scans(
        &mut self,
        plan: &Plan,
        buffer: BufferId,
        width: usize,
        keys: &[ColumnId],
    ) -> Plan {
        plan.transform_up(&mut |node| match &node.op {
            Op::BufferScan(scan) if scan.buffer == buffer => {
                let stored: Vec<_> = keys.iter().map(|id| self.cx.ids.column_like(*id)).collect();
                let mut scan = scan.clone();
                scan.columns.extend(stored.iter().copied().zip(width..));
                let same = self.same_values(&stored, keys, node.span);
                self.cx.filter(same, node.with_op(Op::BufferScan(scan)))
            }
            _ => node,
        })
    }
}
