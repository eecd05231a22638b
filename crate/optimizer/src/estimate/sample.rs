//! Runs filters on a table's sample, or on values that its statistics list.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use plan::statistics::Sample;
use plan::{ColumnId, ColumnSet, DataType, Expr, ExprKind, Scan, Value, Vector};
use smallvec::SmallVec;
use vector::{Batch, eval};

use super::table::Basis;
use super::{Filter, FilteredTable};

/// The rows of a sample that pass.
pub type Matches = Rc<[u32]>;

/// The filters that have been run on samples. It is shared by every estimate of a query, under any
/// beliefs, since no edit changes a sample.
#[derive(Clone, Debug, Default)]
pub struct Samples(Rc<RefCell<Vec<Trial>>>);

#[derive(Debug)]
struct Trial {
    sample: Arc<Sample>,
    exprs: SmallVec<[Expr; 4]>,
    matches: Option<Matches>,
}

impl Samples {
    /// `None` if the filters cannot be run.
    pub(super) fn matches<'e>(
        &self,
        sample: &Arc<Sample>,
        scan: &Scan,
        exprs: impl Iterator<Item = &'e Expr> + Clone,
    ) -> Option<Matches> {
        let mut trials = self.0.borrow_mut();
        for trial in trials.iter() {
            if Arc::ptr_eq(&trial.sample, sample) && trial.exprs.iter().eq(exprs.clone()) {
                return trial.matches.clone();
            }
        }
        let exprs: SmallVec<[Expr; 4]> = exprs.cloned().collect();
        let matches = run(sample, scan, &exprs);
        trials.push(Trial {
            sample: sample.clone(),
            exprs,
            matches: matches.clone(),
        });
        matches
    }
}

fn run(sample: &Sample, scan: &Scan, exprs: &[Expr]) -> Option<Matches> {
    let mut read = ColumnSet::default();
    for expr in exprs {
        read.add_all(&expr.columns());
    }
    let mut columns = Vec::new();
    for &(id, position) in &scan.columns {
        if read.contains(id) {
            columns.push((id, sample.columns.get(position)?.clone()));
        }
    }
    let rows = eval::select_all(exprs, &Batch::new(sample.rows, columns));
    Some(rows.ok()?.into())
}

/// The positions of those values of one column that pass `exprs`.
pub fn passing<'v>(
    exprs: &[Expr],
    column: ColumnId,
    ty: DataType,
    values: impl IntoIterator<Item = &'v Value>,
) -> Option<Vec<u32>> {
    let values = Vector::from_values(ty, values);
    eval::select_all(exprs, &Batch::new(values.len(), [(column, values)])).ok()
}

impl Filter {
    /// Whether the sample can speak for it.
    pub(super) fn can_sample(&self) -> bool {
        let unknown = &mut |part: &Expr| {
            matches!(
                part.kind,
                ExprKind::Parameter(_) | ExprKind::Opaque(_) | ExprKind::SubPlan(_)
            )
        };
        self.basis == Basis::Statistics && !self.exprs().any(|expr| expr.any(unknown))
    }
}

impl FilteredTable<'_> {
    pub(super) fn sample(&self) -> Option<&Arc<Sample>> {
        self.statistics?.sample.as_ref()
    }

    /// Whether the sample is the whole table.
    pub(super) fn is_wholly_sampled(&self) -> bool {
        match (self.statistics, self.sample()) {
            (Some(statistics), Some(sample)) => statistics.rows == Some(sample.rows as f64),
            _ => false,
        }
    }
}
