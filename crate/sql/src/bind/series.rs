//! `range` and `generate_series`.

use plan::{
    BufferScan, ColumnId, Comparison, DataType, Error, Expr, Name, Op, Plan, Result,
    ScalarFunction, SetKind, Span, Value,
};
use sqlparser::ast::{FunctionArg, ObjectName, TableAlias};

use super::comparison::compare;
use super::expr::case;
use super::scope::Scope;
use super::set_returning::GENERATE_SERIES;
use super::{Binder, Bound, call, coerce, literal};
use crate::names;

pub(super) struct Series {
    pub start: Expr,
    pub stop: Expr,
    pub step: Expr,
    /// `generate_series` may reach its stop, and `range` may not.
    inclusive: bool,
}

impl Series {
    pub fn new(args: Vec<Expr>, inclusive: bool) -> Result<Series> {
        let integer = |n| literal::of(Value::Int(n));
        let (start, stop, step) = match args.as_slice() {
            [stop] => (integer(0), stop.clone(), integer(1)),
            [start, stop] => (start.clone(), stop.clone(), integer(1)),
            [start, stop, step] => (start.clone(), stop.clone(), step.clone()),
            _ => {
                return Err(Error::input(
                    "a series takes a start, a stop and a step, of which it needs only the stop",
                ));
            }
        };
        let has = |test: &dyn Fn(DataType) -> bool| args.iter().any(|arg| test(arg.ty));
        let (ty, step_ty) = if has(&|ty| ty.is_temporal() || ty == DataType::Interval) {
            // PostgreSQL prefers the type with a time zone, and so takes dates for that.
            let is_local = has(&|ty| ty.base() == DataType::TIMESTAMP)
                && !has(&|ty| ty.base() == DataType::TIMESTAMP_TZ);
            if is_local || !inclusive {
                (DataType::TIMESTAMP, DataType::Interval)
            } else {
                (DataType::TIMESTAMP_TZ, DataType::Interval)
            }
        } else if has(&DataType::is_decimal) {
            (DataType::Numeric, DataType::Numeric)
        } else if has(&|ty| ty == DataType::BigInt) || !inclusive {
            (DataType::BigInt, DataType::BigInt)
        } else {
            (DataType::Integer, DataType::Integer)
        };
        Ok(Series {
            start: coerce::implicit(start, ty)?,
            stop: coerce::implicit(stop, ty)?,
            step: coerce::implicit(step, step_ty)?,
            inclusive,
        })
    }

    /// Whether the series goes down.
    pub fn descends(&self) -> Result<Expr> {
        let zero = match self.step.ty {
            DataType::Interval => "0 days",
            _ => "0",
        };
        compare(Comparison::Less, self.step.clone(), literal::text(zero))
    }

    /// Whether `value` has yet to pass the stop.
    fn holds(&self, value: &Expr) -> Result<Expr> {
        let upwards = if self.inclusive {
            Comparison::LessOrEqual
        } else {
            Comparison::Less
        };
        let within = |comparison| compare(comparison, value.clone(), self.stop.clone());
        if !self.step.reads_columns() {
            return match vector::eval::constant(&self.step)?.as_f64() {
                None => Ok(Expr::boolean(false)),
                Some(0.0) => Err(Error::input("the step of a series cannot be zero")),
                Some(0.0..) => within(upwards),
                Some(_) => within(upwards.flipped()),
            };
        }
        if self.step.ty == DataType::Interval {
            return Err(Error::unsupported(
                "a column as the step of a series of timestamps",
            ));
        }
        // `step / abs(step)` is 1 or -1, and makes a step of zero an error.
        let step = self.step.clone().cast(DataType::Numeric);
        let size = coerce::call(ScalarFunction::Abs, vec![step.clone()])?;
        let sign = coerce::call(ScalarFunction::Divide, vec![step, size])?;
        let ascends = compare(Comparison::Greater, sign, literal::of(Value::Int(0)))?;
        let (up, down) = (within(upwards)?, within(upwards.flipped())?);
        let results = vec![up, down, Expr::boolean(false)];
        case(vec![ascends, self.descends()?], results)
    }
}

impl<'a> Binder<'a> {
    pub(super) fn series(
        &mut self,
        name: &ObjectName,
        args: &'a [FunctionArg],
        alias: Option<&TableAlias>,
        span: Span,
    ) -> Result<Bound> {
        let function = names::last(name).value.to_lowercase();
        let inclusive = match function.as_str() {
            GENERATE_SERIES => true,
            "range" => false,
            _ => {
                return Err(Error::unsupported(format!("the table function {function}"))
                    .with_hint("range and generate_series are"));
            }
        };
        // PostgreSQL names the column after the alias, and DuckDB after the function.
        let name: Name = match alias {
            Some(alias) if inclusive => names::exact(&alias.name),
            _ => function.into(),
        };
        let written = call::positional(args)?;
        let (bound, _) = self.within(Scope::default(), "a series", |binder| {
            let args = binder.exprs(written)?;
            let one_row = binder.one_row(span)?;
            let ends = binder.join_subqueries(one_row, &mut args.iter())?;
            let (rows, column) =
                binder.series_rows(Series::new(args, inclusive)?, name.clone(), span)?;
            let plan = binder.lateral(ends, rows, span)?;
            Ok(Bound::new(plan, vec![(name, column)]))
        })?;
        Ok(bound)
    }

    /// `right` for each row of `left`.
    pub(super) fn lateral(&mut self, left: Plan, right: Plan, span: Span) -> Result<Plan> {
        if matches!(&left.op, Op::Values { columns, rows } if columns.is_empty() && rows.len() == 1)
        {
            return Ok(right);
        }
        self.cross_join(left, right, true, span)
    }

    pub(super) fn series_rows(
        &mut self,
        series: Series,
        name: Name,
        span: Span,
    ) -> Result<(Plan, ColumnId)> {
        let args = [&series.start, &series.stop, &series.step];
        if args.into_iter().any(Expr::reads_columns) {
            return self.counted_series(series, name, span);
        }
        let column = self.column(name, series.start.ty, span);
        let op = Op::Series {
            column,
            start: series.start,
            stop: series.stop,
            step: series.step,
            inclusive: series.inclusive,
        };
        Ok((self.node(span, op, [])?, column))
    }

    /// A series whose ends come from the outer row is a recursion, which decorrelation knows how to treat.
    fn counted_series(
        &mut self,
        series: Series,
        name: Name,
        span: Span,
    ) -> Result<(Plan, ColumnId)> {
        let (buffer, ty) = (self.shared.ids.buffer(), series.start.ty);
        let last = self.column(name.clone(), ty, span);
        let scan = BufferScan {
            buffer,
            alias: name.clone(),
            columns: vec![(last, 0)],
        };
        let one_row = self.one_row(span)?;
        let previous = self.node(span, Op::BufferScan(scan), [])?;
        // The value after the last may be too large for an INTEGER.
        let last = match ty {
            DataType::Integer => self.reference(last).cast(DataType::BigInt),
            _ => self.reference(last),
        };
        let next = coerce::call(ScalarFunction::Add, vec![last, series.step.clone()])?;
        let mut parts = Vec::new();
        for (input, value) in [(one_row, series.start.clone()), (previous, next)] {
            let input = self.filter_by(input, vec![series.holds(&value)?], span)?;
            let column = self.column(name.clone(), ty, span);
            let plan = self.project(input, column, value.cast(ty), span)?;
            parts.push(Bound::new(plan, vec![(name.clone(), column)]));
        }
        let union = self.set_operation(SetKind::Union, true, parts, &[ty], span)?;
        let Bound { plan, output } = union.repeating(buffer);
        Ok((plan, output[0].1))
    }
}
