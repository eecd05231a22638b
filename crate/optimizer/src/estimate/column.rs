//! What is believed of a column anywhere in a plan, found by following it down to its table.

use std::rc::Rc;

use plan::statistics::{ColumnStatistics, CommonValue, TableColumn};
use plan::{Assignment, ColumnId, DataType, Expr, ExprKind, Op, Plan, Scan, Table, Value};

use super::{DEFAULT_DISTINCT, Filter, FilteredTable, PlanEstimator, filtered_scan};

/// Where expressions find their columns.
#[derive(Clone, Copy)]
pub enum Scope<'s> {
    /// A table before any filter.
    Table(&'s Scan),
    Inputs(&'s [&'s Plan]),
}

/// Statistics that the estimator does not read are absent.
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
    pub declared_not_null: bool,
    /// An index starts with it, and can tell its true least and greatest value.
    pub leads_index: bool,
    /// Its table, if only filters and joins lie between.
    pub source: Option<Rc<FilteredTable<'a>>>,
}

/// An estimator starts from what is declared, and adds what it reads. The settings can withhold most.
impl<'a> Column<'a> {
    pub fn declared(cx: &PlanEstimator, table: &Table, position: usize) -> Self {
        let rows = cx.table_rows(table.id);
        let unique = table.keys().any(|key| key == [position]);
        let distinct = match table.columns[position].ty {
            _ if unique => Some(rows),
            DataType::Boolean => Some(2.0),
            _ => None,
        };
        let stored = TableColumn {
            table: table.id,
            position,
        };
        Column {
            stored: Some(stored),
            unique,
            declared_not_null: !table.columns[position].nullable,
            ..Column::computed(rows, distinct)
        }
    }

    /// Reads its distinct values and its bounds.
    pub fn with_statistics(mut self, cx: &PlanEstimator<'a>) -> Self {
        self.statistics = self.stored.and_then(|it| cx.env.statistics.column(it));
        if let Some(distinct) = self.counted_distinct() {
            self.distinct = Some(distinct.max(1.0));
        }
        self
    }

    pub fn with_nulls(mut self, cx: &PlanEstimator) -> Self {
        if cx.settings.null_fractions {
            self.nulls = self.statistics.and_then(|known| known.null_fraction);
            if self.nulls.is_none() && self.declared_not_null {
                self.nulls = Some(0.0);
            }
        }
        self
    }

    pub fn with_common_values(mut self, cx: &PlanEstimator) -> Self {
        if let Some(statistics) = self.statistics
            && cx.settings.common_values
        {
            self.common = &statistics.common;
        }
        self
    }

    /// A foreign key whose values nobody has counted is taken to refer to every row.
    pub fn with_foreign_key(mut self, cx: &PlanEstimator, table: &Table) -> Self {
        if self.unique || self.counted_distinct().is_some() || !cx.settings.foreign_keys {
            return self;
        }
        if let Some(position) = self.position()
            && let Some(key) = table.foreign_keys.iter().find(|k| k.columns == [position])
        {
            self.distinct = Some(cx.table_rows(key.table).min(self.rows).max(1.0));
        }
        self
    }

    fn counted_distinct(&self) -> Option<f64> {
        self.statistics?.distinct
    }

    pub(super) fn computed(rows: f64, distinct: Option<f64>) -> Self {
        Column {
            rows,
            distinct: distinct.map(|distinct| distinct.max(1.0)),
            ..Column::default()
        }
    }
}

impl<'a> Column<'a> {
    pub fn position(&self) -> Option<usize> {
        Some(self.stored?.position)
    }

    /// Its distinct values if they are known, or if it has so few rows that they may well all differ.
    pub fn believed_distinct(&self) -> Option<f64> {
        self.distinct
            .or((self.rows < DEFAULT_DISTINCT).then_some(self.rows.max(1.0)))
    }

    pub fn null_fraction(&self) -> f64 {
        self.nulls.unwrap_or(0.0)
    }

    pub fn common_fraction(&self) -> f64 {
        self.common.iter().map(|common| common.fraction).sum()
    }

    /// The fraction of rows that are neither NULL nor common.
    pub fn other_fraction(&self) -> f64 {
        (1.0 - self.null_fraction() - self.common_fraction()).max(0.0)
    }

    pub fn bounds(&self) -> Option<(&'a Value, &'a Value)> {
        self.statistics?.bounds()
    }

    /// The rows of its source that pass the source's own filters.
    pub fn filtered_rows(&self) -> f64 {
        match &self.source {
            Some(table) => table.rows.value,
            None => self.rows,
        }
    }

    /// The filter that reads this column alone.
    pub fn own_filter(&self) -> Option<&Filter> {
        self.source.as_ref()?.filter_on(self.position()?)
    }

    pub fn own_selectivity(&self) -> f64 {
        self.own_filter().map_or(1.0, |own| own.selectivity.value)
    }

    /// The constant that a filter makes it equal.
    pub fn pinned(&self) -> Option<&Value> {
        self.own_filter()?.pinned.as_ref()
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

/// The distinct values expected when `drawn` of `rows` rows are drawn.
pub fn thinned(distinct: f64, rows: f64, drawn: f64) -> f64 {
    if drawn >= rows || distinct <= 0.0 {
        return distinct;
    }
    distinct * (1.0 - libm::pow((rows - drawn) / rows, rows / distinct))
}

/// The column that `expr` reads, looking through casts that keep its values apart.
pub fn plain_column(expr: &Expr) -> Option<ColumnId> {
    match expr.parts() {
        (ExprKind::Cast, [inner]) if inner.ty.casts_implicitly_to(expr.ty) => plain_column(inner),
        _ => expr.as_column(),
    }
}

/// Where in its table or buffer a scan finds a column.
pub fn position_in(columns: &[(ColumnId, usize)], id: ColumnId) -> Option<usize> {
    Some(columns.iter().find(|column| column.0 == id)?.1)
}

impl<'a> PlanEstimator<'a> {
    /// Any expression, seen as a column. Little is known of one that computes something.
    pub fn operand(&self, scope: Scope, expr: &Expr) -> Column<'a> {
        let is_converted = matches!(expr.parts(), (ExprKind::Cast, [inner]) if inner.ty.is_integer() && !expr.ty.is_integer());
        if let Some(id) = plain_column(expr)
            && !(is_converted && self.model.stops_at_casts())
        {
            return self.find_column(scope, id);
        }
        let columns = expr.columns();
        let Some(first) = columns.iter().next() else {
            return Column::computed(1.0, Some(1.0));
        };
        let column = self.find_column(scope, first);
        let scan = match scope {
            Scope::Table(scan) => Some(scan),
            Scope::Inputs(_) => column.source.as_ref().map(|table| table.scan()),
        };
        if let Some(known) = scan.and_then(|scan| self.model.expression(self, scan, expr)) {
            return Column {
                source: column.source,
                ..known
            };
        }
        let distinct = if expr.ty == DataType::Boolean {
            Some(2.0)
        } else if columns.len() == 1 {
            self.model.computed_distinct(expr, &column)
        } else {
            None
        };
        let most = column.distinct.unwrap_or(f64::MAX);
        Column::computed(column.rows, distinct.map(|distinct| distinct.min(most)))
    }

    pub fn find_column(&self, scope: Scope, id: ColumnId) -> Column<'a> {
        let found = match scope {
            Scope::Table(scan) => self.scanned_column(scan, id),
            Scope::Inputs(inputs) => self.column_among(inputs.iter().copied(), id),
        };
        found.unwrap_or_else(|| Column::computed(self.settings.default_rows, None))
    }

    fn scanned_column(&self, scan: &Scan, id: ColumnId) -> Option<Column<'a>> {
        let position = position_in(&scan.columns, id)?;
        Some(self.model.column(self, &scan.table, position))
    }

    fn column_among<'p>(
        &self,
        mut plans: impl Iterator<Item = &'p Plan>,
        id: ColumnId,
    ) -> Option<Column<'a>> {
        let plan = plans.find(|plan| plan.output().contains(id))?;
        let traced = self.trace_column(plan, id);
        Some(traced.unwrap_or_else(|| Column::computed(self.rows(plan), None)))
    }

    /// `None` for a column of which nothing is known, such as a sum.
    fn trace_column(&self, plan: &Plan, id: ColumnId) -> Option<Column<'a>> {
        if let Some(scan) = filtered_scan(plan) {
            let mut column = self.scanned_column(scan, id)?;
            column.source = self.table(plan);
            return Some(match scan.table.partitioning {
                Some(_) => self.model.narrowed(self, column, plan),
                None => column,
            });
        }
        let assigned = |items: &[Assignment]| {
            let item = items.iter().find(|item| item.column == id)?;
            Some(self.operand(Scope::Inputs(&[plan.input()]), &item.expr))
        };
        match &plan.op {
            Op::Project(items) => assigned(items),
            Op::Limit { .. } => Some(self.model.narrowed(
                self,
                self.column_among(plan.inputs.iter(), id)?,
                plan,
            )),
            // Each value is now as common as any other.
            Op::Aggregate(aggregate) => {
                let key = assigned(&aggregate.groups)?;
                let (keys, groups) = (aggregate.groups.len(), self.rows(plan));
                let distinct = self.model.grouped_distinct(&key, keys, groups);
                let mut column = Column::computed(groups, distinct);
                column.unique = keys == 1;
                Some(column)
            }
            Op::BufferScan(scan) => {
                let buffer = self.buffer(scan.buffer)?;
                let source = *buffer.columns.get(position_in(&scan.columns, id)?)?;
                let column = self.find_column(Scope::Inputs(&[buffer.plan]), source);
                if !buffer.distinct {
                    return Some(column);
                }
                let rows = self.rows(plan);
                let distinct = column.distinct.map(|all| column.surviving(all).min(rows));
                Some(Column::computed(rows, distinct))
            }
            Op::SetOperation(set) if set.recursive.is_some() => None,
            Op::SetOperation(set) => {
                let at = set.columns.iter().position(|&column| column == id)?;
                let sources = plan.inputs.iter().zip(&set.sources);
                let most = sources
                    .map(|(input, ids)| self.find_column(Scope::Inputs(&[input]), ids[at]))
                    .filter_map(|source| source.distinct)
                    .reduce(f64::max);
                Some(Column::computed(self.rows(plan), most))
            }
            Op::Series { .. } | Op::Values { .. } => {
                Some(Column::computed(self.rows(plan), Some(self.rows(plan))))
            }
            op => self.column_among(plan.inputs[op.passed_inputs()].iter(), id),
        }
    }
}
