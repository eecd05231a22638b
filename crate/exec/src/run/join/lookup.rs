//! The right side of an index join, which is never run: its rows are fetched as they are matched.

use std::sync::Arc;

use plan::{Assignment, ColumnId, Error, Expr, NodeId, Op, Plan, Result, Scan};
use vector::{Batch, eval};

use crate::index::SortedIndex;
use crate::key::gather;
use crate::run::Context;
use crate::run::scan::stored;

pub(super) struct Lookup {
    pub index: Arc<SortedIndex>,
    /// The index's columns, as far as the scan outputs them.
    pub columns: Vec<ColumnId>,
    /// The whole table.
    pub rows: Batch,
    /// The scan and the operators above it, each with its predicates.
    steps: Vec<(NodeId, Vec<Expr>)>,
}

impl Lookup {
    pub fn new(plan: &Plan, cx: &Context) -> Result<Lookup> {
        let mut lookup = match &plan.op {
            Op::Filter(_) => Lookup::new(plan.input(), cx)?,
            Op::Project(items) if items.iter().all(Assignment::is_pass_through) => {
                Lookup::new(plan.input(), cx)?
            }
            Op::Scan(
                scan @ Scan {
                    index: Some(index), ..
                },
            ) => {
                let (table, rows) = stored(scan, plan.output(), cx)?;
                let columns = scan.columns_at(&index.columns).collect();
                Lookup {
                    index: table.index(&index.columns),
                    columns,
                    rows,
                    steps: Vec::new(),
                }
            }
            _ => {
                return Err(Error::internal(
                    "the right side of an index join is not an index scan",
                ));
            }
        };
        let predicates = plan.op.predicates().iter().map(|own| own.expr.clone());
        lookup.steps.push((plan.id, predicates.collect()));
        Ok(lookup)
    }

    /// Fetches rows, and returns the positions of those that pass the filters.
    pub fn fetch(&self, rows: &[u32], cx: &mut Context) -> Result<Vec<u32>> {
        cx.metrics.operator_mut(self.steps[0].0).scanned += rows.len() as u64;
        let mut batch = self.rows.pick(rows);
        let mut positions: Vec<u32> = (0..rows.len() as u32).collect();
        for (node, predicates) in &self.steps {
            if !predicates.is_empty() {
                let passing = eval::select_all(predicates, &batch)?;
                positions = gather(&positions, &passing);
                batch = batch.filter(&passing);
            }
            cx.metrics.operator_mut(*node).rows += positions.len() as u64;
        }
        Ok(positions)
    }
}
