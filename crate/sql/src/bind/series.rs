//! `range` and `generate_series`.

use plan::{
    BufferScan, Comparison, DataType, Error, Expr, Name, Op, Plan, Result, ScalarFunction, SetKind, Span,
    Value,
};
use sqlparser::ast::{FunctionArg, ObjectName, TableAlias};

use super::scope::Scope;
use super::{Binder, Bound, call, coerce};
use crate::names;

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
            "generate_series" => true,
            "range" => false,
            _ => {
                return Err(Error::unsupported(format!("the table function {function}"))
                    .with_hint("range and generate_series are"));
            }
        };
        let written = call::positional(args)?;
        let (args, level) = self.within(Scope::default(), "a series", |binder| binder.exprs(written))?;
        super::refuse(&[(!level.subqueries.is_empty(), "a subquery in a series")])?;
        let integer = |n| Expr::literal(Value::Int(n), DataType::BigInt);
        let (start, stop, step) = match args.as_slice() {
            [stop] => (integer(0), stop.clone(), integer(1)),
            [start, stop] => (start.clone(), stop.clone(), integer(1)),
            [start, stop, step] => (start.clone(), stop.clone(), step.clone()),
            _ => {
                return Err(Error::input(format!(
                    "{function} takes a start, a stop and a step, of which it needs only the stop"
                )));
            }
        };
        let is_time =
            [&start, &stop].iter().any(|bound| bound.ty.is_temporal()) || step.ty == DataType::Interval;
        let (ty, step_ty) = if is_time {
            (DataType::TIMESTAMP, DataType::Interval)
        } else {
            (DataType::BigInt, DataType::BigInt)
        };
        let (start, stop, step) =
            (coerce::implicit(start, ty)?, coerce::implicit(stop, ty)?, coerce::implicit(step, step_ty)?);
        // PostgreSQL names the column after the alias, and DuckDB after the function.
        let name: Name =
            alias.filter(|_| inclusive).map_or(&function, |alias| &alias.name.value).as_str().into();
        if args.iter().any(|arg| !arg.columns().is_empty()) {
            return self.counted_series(name, [start, stop, step], inclusive, span);
        }
        let column = self.column(name.clone(), ty, span);
        let plan = self.node(span, Op::Series { column, start, stop, step, inclusive }, [])?;
        Ok(Bound { plan, output: vec![(name, column)] })
    }

    /// A series whose ends come from the outer row is a recursion, which decorrelation knows how to treat.
    fn counted_series(
        &mut self,
        name: Name,
        [start, stop, step]: [Expr; 3],
        inclusive: bool,
        span: Span,
    ) -> Result<Bound> {
        let within = match (step.as_literal().and_then(Value::as_f64), inclusive) {
            (None | Some(0.0), _) => {
                return Err(Error::input("the step of this series must be a constant other than 0"));
            }
            (Some(0.0..), true) => Comparison::LessOrEqual,
            (Some(0.0..), false) => Comparison::Less,
            (_, true) => Comparison::GreaterOrEqual,
            (_, false) => Comparison::Greater,
        };
        let (buffer, ty) = (self.shared.ids.buffer(), start.ty);
        let last = self.column(name.clone(), ty, span);
        let one_row = self.node(span, Op::Values { columns: Vec::new(), rows: vec![Vec::new()] }, [])?;
        let previous = self.node(
            span,
            Op::BufferScan(BufferScan { buffer, alias: name.clone(), columns: vec![(last, 0)] }),
            [],
        )?;
        let next = coerce::call(ScalarFunction::Add, vec![self.reference(last), step])?;
        let mut select = |input: Plan, value: Expr| -> Result<Bound> {
            let test = self.shared.ids.predicate(Expr::compare(within, value.clone(), stop.clone()), span);
            let input = self.filter(input, vec![test], span)?;
            let item = self.assign(value, input.output(), name.clone(), span);
            Ok(Bound {
                output: vec![(name.clone(), item.column)],
                plan: self.node(span, Op::Project(vec![item]), [input])?,
            })
        };
        let parts = vec![select(one_row, start)?, select(previous, next)?];
        Ok(self.set_operation(SetKind::Union, true, parts, &[ty], span)?.repeating(buffer))
    }
}
