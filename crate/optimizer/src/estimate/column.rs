//! What is believed of a column anywhere in a plan, found by following it down to its table.

use std::rc::Rc;

use plan::statistics::{ColumnStatistics, CommonValue, TableColumn};
use plan::{Assignment, ColumnId, DataType, Expr, ExprKind, Op, Plan, ScalarFunction, Scan, Value};

use super::PlanEstimator;
use super::filter::FilteredTable;

/// Where expressions find their columns.
#[derive(Clone, Copy)]
pub enum Scope<'s> {
    /// A table before any filter.
    Table(&'s Scan),
    Inputs(&'s [&'s Plan]),
}

/// Statistics that the model may not read are absent.
#[derive(Clone, Default)]
pub struct Column<'a> {
    pub stored: Option<TableColumn>,
    pub statistics: Option<&'a ColumnStatistics>,
    /// The rows of its source, before any filter.
    pub rows: f64,
    /// At least 1.
    pub distinct: Option<f64>,
    pub nulls: Option<f64>,
    pub common: &'a [CommonValue],
    pub unique: bool,
    /// Its table, if only filters and joins lie between.
    pub source: Option<Rc<FilteredTable<'a>>>,
}

impl<'a> Column<'a> {
    fn computed(rows: f64, distinct: Option<f64>) -> Column<'a> {
        Column {
            rows,
            distinct: distinct.map(|distinct| distinct.max(1.0)),
            ..Column::default()
        }
    }

    pub fn null_fraction(&self) -> f64 {
        self.nulls.unwrap_or(0.0)
    }

    /// The fraction of rows that are neither NULL nor common.
    pub fn other_fraction(&self) -> f64 {
        (1.0 - self.null_fraction()
            - self
                .common
                .iter()
                .map(|common| common.fraction)
                .sum::<f64>())
        .max(0.0)
    }

    pub fn bounds(&self) -> Option<(&'a Value, &'a Value)> {
        self.statistics?.bounds()
    }

    /// The rows of its source that pass the source's own filters.
    pub fn filtered_rows(&self) -> f64 {
        self.source
            .as_ref()
            .map_or(self.rows, |table| table.rows.value)
    }

    /// What the filters on this column alone keep.
    pub fn own_selectivity(&self) -> f64 {
        let position = self.stored.map(|stored| stored.position);
        self.source
            .as_ref()
            .zip(position)
            .map_or(1.0, |(table, position)| table.selectivity_of(position))
    }

    /// The constant that a filter makes it equal.
    pub fn pinned(&self) -> Option<&Value> {
        self.source.as_ref()?.pinned(self.stored?.position)
    }

    /// How many of `distinct` values outlive the filters: those on the column itself remove values,
    /// and the others remove rows at random.
    pub fn surviving(&self, distinct: f64) -> f64 {
        if self.pinned().is_some() {
            return 1.0;
        }
        let own = self.own_selectivity();
        thinned(distinct * own, self.rows * own, self.filtered_rows())
    }
}

/// The distinct values expected when `kept` of `rows` rows are drawn.
pub fn thinned(distinct: f64, rows: f64, kept: f64) -> f64 {
    if kept >= rows || distinct <= 0.0 {
        return distinct;
    }
    distinct * (1.0 - libm::pow((rows - kept) / rows, rows / distinct))
}

/// The column that `expr` reads, looking through casts that keep its values apart.
pub fn plain_column(expr: &Expr) -> Option<ColumnId> {
    match expr.parts() {
        (ExprKind::Cast, [inner]) if inner.ty.casts_implicitly_to(expr.ty) => plain_column(inner),
        _ => expr.as_column(),
    }
}

pub fn position_in(scan: &Scan, id: ColumnId) -> Option<usize> {
    scan.columns
        .iter()
        .find(|column| column.0 == id)
        .map(|column| column.1)
}

impl<'a> PlanEstimator<'a> {
    /// Any expression, seen as a column. Little is known of one that computes something.
    pub(super) fn operand(&self, scope: Scope, expr: &Expr) -> Column<'a> {
        if let Some(id) = plain_column(expr) {
            return self.find_column(scope, id);
        }
        let columns = expr.columns();
        let Some(first) = columns.iter().next() else {
            return Column::computed(1.0, Some(1.0));
        };
        let column = self.find_column(scope, first);
        let distinct = match expr.parts() {
            _ if expr.ty == DataType::Boolean => Some(2.0),
            _ if self.rules.postgres() || columns.len() > 1 => None,
            (ExprKind::Call(ScalarFunction::Extract(part)), _) => calendar_values(*part, &column),
            (ExprKind::Call(ScalarFunction::Modulo), [_, divisor]) => {
                divisor.as_literal().and_then(Value::as_f64).map(f64::abs)
            }
            _ => column.distinct,
        };
        let most = column.distinct.unwrap_or(f64::MAX);
        Column::computed(column.rows, distinct.map(|distinct| distinct.min(most)))
    }

    pub(super) fn find_column(&self, scope: Scope, id: ColumnId) -> Column<'a> {
        let found = match scope {
            Scope::Table(scan) => {
                position_in(scan, id).map(|position| self.stored_column(scan, position))
            }
            Scope::Inputs(inputs) => inputs
                .iter()
                .find(|input| input.output().contains(id))
                .map(|input| self.column(input, id)),
        };
        found.unwrap_or_else(|| Column::computed(self.env.settings.estimate.default_rows, None))
    }

    pub(super) fn stored_column(&self, scan: &Scan, position: usize) -> Column<'a> {
        let (table, rules) = (&scan.table, self.rules);
        let stored = TableColumn {
            table: table.id,
            position,
        };
        let statistics = self.env.statistics.column(stored).filter(|_| rules.columns);
        let rows = self.table_rows(table.id);
        let unique = table.keys().any(|key| key == [position]);
        let declared = || {
            let key = table
                .foreign_keys
                .iter()
                .find(|key| rules.foreign_keys && key.columns == [position]);
            let referenced = key
                .filter(|_| !rules.postgres())
                .map(|key| self.table_rows(key.table).min(rows));
            let boolean = table.columns[position].ty == DataType::Boolean;
            unique
                .then_some(rows)
                .or(referenced)
                .or(boolean.then_some(2.0))
        };
        let nulls = statistics
            .and_then(|s| s.null_fraction)
            .or((!table.columns[position].nullable).then_some(0.0));
        Column {
            stored: Some(stored),
            statistics,
            rows,
            distinct: statistics
                .and_then(|s| s.distinct)
                .or_else(declared)
                .map(|distinct| distinct.max(1.0)),
            nulls: nulls.filter(|_| rules.null_fractions),
            common: statistics
                .filter(|_| rules.common_values)
                .map_or(&[], |s| &s.common),
            unique,
            source: None,
        }
    }

    fn column(&self, plan: &Plan, id: ColumnId) -> Column<'a> {
        let defined = |items: &[Assignment]| {
            let item = items.iter().find(|item| item.column == id)?;
            Some(self.operand(Scope::Inputs(&[plan.input()]), &item.expr))
        };
        let found =
            match &plan.op {
                _ if let Some(scan) = super::filter::filtered_scan(plan) => position_in(scan, id)
                    .map(|position| Column {
                        source: self.estimate(plan).table.clone(),
                        ..self.stored_column(scan, position)
                    }),
                Op::Project(items) => defined(items),
                Op::Aggregate(aggregate) => defined(&aggregate.groups).map(|column| {
                    let rows = self.rows(plan);
                    let alone = aggregate.groups.len() == 1;
                    // Each value is now as common as any other, and the groups show how many are left.
                    let distinct = if alone {
                        Some(rows)
                    } else {
                        column.distinct.map(|distinct| distinct.min(rows))
                    };
                    let distinct = if self.rules.duckdb() {
                        column.distinct.map(|d| d.min(rows))
                    } else {
                        distinct
                    };
                    Column {
                        unique: alone,
                        ..Column::computed(rows, distinct)
                    }
                }),
                Op::BufferScan(scan) => self.buffer(scan.buffer).and_then(|buffer| {
                    let position = scan.columns.iter().find(|column| column.0 == id)?.1;
                    let column = self.find_column(
                        Scope::Inputs(&[buffer.plan]),
                        *buffer.columns.get(position)?,
                    );
                    let rows = self.rows(plan);
                    let distinct = column
                        .distinct
                        .map(|distinct| column.surviving(distinct).min(rows));
                    Some(if buffer.distinct {
                        Column::computed(rows, distinct)
                    } else {
                        column
                    })
                }),
                Op::SetOperation(set) => {
                    set.columns
                        .iter()
                        .position(|&column| column == id)
                        .map(|position| {
                            let sources = plan.inputs.iter().zip(&set.sources).take(
                                if set.recursive.is_some() {
                                    0
                                } else {
                                    usize::MAX
                                },
                            );
                            let distinct = sources.map(|(input, ids)| {
                                self.find_column(Scope::Inputs(&[input]), ids[position])
                                    .distinct
                            });
                            Column::computed(self.rows(plan), distinct.flatten().reduce(f64::max))
                        })
                }
                Op::Series { .. } | Op::Values { .. } => {
                    Some(Column::computed(self.rows(plan), Some(self.rows(plan))))
                }
                op => {
                    let input = plan.inputs[op.passed_inputs()]
                        .iter()
                        .find(|input| input.output().contains(id));
                    input.map(|input| self.column(input, id))
                }
            };
        found.unwrap_or_else(|| Column::computed(self.rows(plan), None))
    }
}

/// How many values a part of a date takes.
fn calendar_values(part: plan::function::DatePart, column: &Column) -> Option<f64> {
    use plan::function::DatePart;
    match part {
        DatePart::Year => column
            .bounds()
            .and_then(|(min, max)| Some(((max.as_f64()? - min.as_f64()?) / 365.25).ceil())),
        DatePart::Quarter => Some(4.0),
        DatePart::Month => Some(12.0),
        DatePart::Day => Some(31.0),
        _ => column.distinct,
    }
}
