//! Tries filters on a table's sample.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use plan::caption::number;
use plan::statistics::Sample;
use plan::{ColumnId, DataType, Expr, ExprKind, Scan, Value, Vector};
use smallvec::SmallVec;
use vector::{Batch, eval};

use super::{FilteredTable, Group};
use crate::estimate::condition::Condition;
use crate::estimate::why::joined;
use crate::estimate::{Figure, PlanEstimator};
use crate::settings::Model;

/// The rows of a sample that pass.
pub type Matches = Rc<[u32]>;

/// What filters have kept of samples. It is shared by every estimate of a query, under any beliefs,
/// since no edit changes a sample.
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
    pub fn matches(&self, sample: &Arc<Sample>, scan: &Scan, exprs: &[&Expr]) -> Option<Matches> {
        let mut trials = self.0.borrow_mut();
        let same = |trial: &&Trial| {
            Arc::ptr_eq(&trial.sample, sample) && trial.exprs.iter().eq(exprs.iter().copied())
        };
        if let Some(trial) = trials.iter().find(same) {
            return trial.matches.clone();
        }
        let exprs: SmallVec<[Expr; 4]> = exprs.iter().copied().cloned().collect();
        let read: plan::ColumnSet = exprs
            .iter()
            .flat_map(|expr| expr.columns().iter().collect::<SmallVec<[_; 2]>>())
            .collect();
        let columns = scan.columns.iter().filter(|column| read.contains(column.0));
        let columns =
            columns.map(|&(id, position)| Some((id, sample.columns.get(position)?.clone())));
        let batch = columns
            .collect::<Option<Vec<_>>>()
            .map(|columns| Batch::new(sample.rows, columns));
        let matches = batch
            .and_then(|batch| eval::select_all(&exprs, &batch).ok())
            .map(Matches::from);
        trials.push(Trial {
            sample: sample.clone(),
            exprs,
            matches: matches.clone(),
        });
        matches
    }
}

/// The positions of those values of one column that pass `exprs`.
pub fn passing<'v>(
    exprs: &[&Expr],
    column: ColumnId,
    ty: DataType,
    values: impl IntoIterator<Item = &'v Value>,
) -> Option<Vec<u32>> {
    let values = Vector::from_values(ty, values);
    let exprs: SmallVec<[Expr; 2]> = exprs.iter().copied().cloned().collect();
    eval::select_all(&exprs, &Batch::new(values.len(), [(column, values)])).ok()
}

impl Group {
    /// Whether the sample can speak for it.
    pub fn can_sample(&self) -> bool {
        let unknown =
            &mut |part: &Expr| matches!(part.kind, ExprKind::Parameter(_) | ExprKind::Opaque(_));
        !self.stated && !self.exprs().any(|expr| expr.any(unknown))
    }

    /// Whether common values and a histogram answer it as well as a sample would.
    fn is_plain(&self) -> bool {
        self.exprs().all(|expr| match Condition::of(expr) {
            Condition::Compare(operand, ..) | Condition::In(operand, _) => {
                operand.as_column().is_some()
            }
            Condition::Null(operand) | Condition::NotNull(operand) => operand.as_column().is_some(),
            _ => false,
        })
    }
}

impl FilteredTable<'_> {
    /// Whether the sample is the whole table.
    pub fn is_wholly_sampled(&self) -> bool {
        self.statistics.is_some_and(|s| {
            s.sample
                .as_ref()
                .is_some_and(|sample| s.rows == Some(sample.rows as f64))
        })
    }
}

impl PlanEstimator<'_> {
    /// The groups that the sample was asked about, and what they keep together.
    pub(super) fn sampled<'g>(
        &self,
        table: &FilteredTable,
        mut groups: Vec<&'g Group>,
    ) -> Option<(Vec<&'g Group>, Figure)> {
        let sample = table
            .statistics?
            .sample
            .as_ref()
            .filter(|sample| self.rules.samples && sample.rows > 0)?;
        groups.retain(|group| group.can_sample());
        let (whole, alone) = (
            table.is_wholly_sampled(),
            self.rules.model == Model::Sampling,
        );
        let described =
            self.rules.histograms && self.rules.common_values && self.rules.null_fractions;
        if groups.is_empty()
            || matches!(groups[..], [only] if only.is_plain() && described && !whole)
        {
            return None;
        }
        let exprs: SmallVec<[&Expr; 4]> = groups.iter().flat_map(|group| group.exprs()).collect();
        let (found, tried) = (
            self.samples.matches(sample, table.scan(), &exprs)?.len() as f64,
            sample.rows as f64,
        );
        let parts = || groups.iter().map(|group| &group.selectivity);
        let formula: f64 = parts().map(|part| part.value).product();
        let counted = || format!("{} of {} sampled rows", number(found), number(tried));
        // A count is good to about its square root.
        let plausible = found - found.sqrt()..=found + 1.0 + found.sqrt();
        let figure = if whole {
            self.figure(found / tried, "The sample is the whole table.", counted)
        } else if !alone && plausible.contains(&(formula * tried)) {
            let arithmetic = || format!("{}, and {} pass", joined(parts(), " × "), counted());
            let figure = self
                .figure(formula, "The sample agrees with the formulas.", arithmetic)
                .from(parts());
            let one_row = (1.0 / table.rows.value).min(0.5 / tried);
            figure.then(formula.max(one_row), || "at least one row".into())
        } else if found == 0.0 {
            self.figure(
                0.5 / tried,
                "The sample only just missed the rows that pass.",
                || format!("half of 1 in {}", number(tried)),
            )
        } else {
            self.figure(
                found / tried,
                "The sample is typical of the table.",
                counted,
            )
        };
        let label = || {
            exprs
                .iter()
                .map(|expr| self.sql(expr))
                .collect::<Vec<_>>()
                .join(" AND ")
        };
        let span = groups
            .iter()
            .flat_map(|group| &group.predicates)
            .fold(plan::Span::NONE, |all, p| all.union(p.span));
        let figure = figure.named(label).at(span);
        drop(exprs);
        Some((groups, figure))
    }
}
