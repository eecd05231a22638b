//! Window functions, and DISTINCT ON, which is one in disguise.

use plan::{
    Comparison, DataType, Error, Expr, Frame, FrameBound, FrameUnit, Op, Plan, Result, SortKey,
    Span, WindowCall, WindowFunction,
};
use sqlparser::ast::{self, NamedWindowExpr, WindowFrameBound, WindowFrameUnits, WindowType};

use super::scope::Matching;
use super::{Binder, coerce};
use crate::names;

/// What OVER says, with named windows written out.
struct Over<'a> {
    partition: &'a [ast::Expr],
    order: &'a [ast::OrderByExpr],
    frame: Option<&'a ast::WindowFrame>,
}

pub(super) fn misplaced_window(place: &str) -> Error {
    Error::input(format!("a window function is not allowed in {place}"))
}

pub(super) fn result_type(function: WindowFunction, args: &[Expr]) -> DataType {
    let types: Vec<_> = args.iter().map(|arg| arg.ty).collect();
    let signature = function.signature(&types);
    signature.map_or(DataType::UNKNOWN, |signature| signature.result)
}

impl<'a> Binder<'a> {
    /// Completes and registers a call of which the function, arguments and filter are known.
    pub(super) fn add_window(
        &mut self,
        mut call: WindowCall,
        over: &'a WindowType,
        written: &ast::Expr,
    ) -> Result<Expr> {
        let level = self.level();
        if let Some(clause) = level.scalar_clause {
            return Err(misplaced_window(clause));
        }
        let named = level.named_windows;
        let over = match over {
            WindowType::WindowSpec(spec) => self.window_spec(spec, named)?,
            WindowType::NamedWindow(name) => self.named_window(name, named)?,
        };
        call.partition = self.exprs(over.partition)?;
        call.order = self.sort_keys(over.order, None)?;
        if let Some(frame) = over.frame {
            call.frame = self.frame(frame, &call.order)?;
        }
        for expr in call.exprs() {
            self.refuse_windows(expr, "another window function")?;
        }
        for earlier in &self.level().windows {
            call.column = earlier.column;
            if call == *earlier {
                return Ok(self.reference(call.column));
            }
        }
        let ty = result_type(call.function, &call.args);
        call.column = self.column(call.function.name(), ty, self.tokens.expr(written));
        let result = self.reference(call.column);
        self.level().windows.push(call);
        Ok(result)
    }

    fn window_spec(
        &self,
        spec: &'a ast::WindowSpec,
        named: &'a [ast::NamedWindowDefinition],
    ) -> Result<Over<'a>> {
        let mut over = Over {
            partition: &spec.partition_by,
            order: &spec.order_by,
            frame: spec.window_frame.as_ref(),
        };
        if let Some(name) = &spec.window_name {
            let base = self.named_window(name, named)?;
            if !over.partition.is_empty() || !over.order.is_empty() && !base.order.is_empty() {
                return Err(Error::input(
                    "a window cannot override the PARTITION BY or ORDER BY of the one it names",
                ));
            }
            (over.partition, over.frame) = (base.partition, over.frame.or(base.frame));
            if over.order.is_empty() {
                over.order = base.order;
            }
        }
        Ok(over)
    }

    /// A definition can name only those before it.
    fn named_window(
        &self,
        name: &ast::Ident,
        named: &'a [ast::NamedWindowDefinition],
    ) -> Result<Over<'a>> {
        let candidates = named.iter().take(plan::limits::NESTING);
        let Some(at) = Matching::first(candidates.map(|window| names::exact(&window.0)), name)
        else {
            let known = named.iter().map(|window| &window.0.value);
            return Err(Error::unknown("window", &name.value, known).at(self.tokens.ident(name)));
        };
        match &named[at].1 {
            NamedWindowExpr::NamedWindow(other) => self.named_window(other, &named[..at]),
            NamedWindowExpr::WindowSpec(spec) => self.window_spec(spec, &named[..at]),
        }
    }

    fn frame(&mut self, frame: &'a ast::WindowFrame, order: &[SortKey]) -> Result<Frame> {
        use WindowFrameBound::{CurrentRow, Following, Preceding};
        let unit = match frame.units {
            WindowFrameUnits::Rows => FrameUnit::Rows,
            WindowFrameUnits::Range => FrameUnit::Range,
            WindowFrameUnits::Groups => FrameUnit::Groups,
        };
        let start = &frame.start_bound;
        let end = frame.end_bound.as_ref().unwrap_or(&CurrentRow);
        if let (Following(None), _)
        | (_, Preceding(None))
        | (CurrentRow, Preceding(_))
        | (Following(_), Preceding(_) | CurrentRow) = (start, end)
        {
            return Err(Error::input("a window frame cannot end before it starts"));
        }
        let mut bound = |bound: &'a WindowFrameBound| -> Result<FrameBound> {
            Ok(match bound {
                CurrentRow => FrameBound::CurrentRow,
                Preceding(None) | Following(None) => FrameBound::Unbounded,
                Preceding(Some(offset)) => {
                    FrameBound::Preceding(self.frame_offset(offset, unit, order)?)
                }
                Following(Some(offset)) => {
                    FrameBound::Following(self.frame_offset(offset, unit, order)?)
                }
            })
        };
        let (start, end) = (bound(start)?, bound(end)?);
        Ok(Frame { unit, start, end })
    }

    fn frame_offset(
        &mut self,
        offset: &'a ast::Expr,
        unit: FrameUnit,
        order: &[SortKey],
    ) -> Result<Expr> {
        let bound = self.constant_expr(offset, "a frame's offset")?;
        let ty = match (unit, order) {
            (FrameUnit::Rows | FrameUnit::Groups, _) => DataType::BigInt,
            (_, [key]) if key.expr.ty.is_float() => DataType::Double,
            (_, [key]) if key.expr.ty.is_numeric() && bound.ty.is_numeric() => bound.ty,
            (_, [key]) if key.expr.ty.is_numeric() => key.expr.ty.base(),
            (_, [key]) if key.expr.ty == DataType::Date && bound.ty.is_integer() => bound.ty,
            (_, [key])
                if key.expr.ty.is_temporal()
                    || key.expr.ty.casts_implicitly_to(DataType::Interval) =>
            {
                DataType::Interval
            }
            _ => {
                return Err(Error::input(
                    "RANGE with an offset needs one ORDER BY key, a number or a date",
                ));
            }
        };
        match vector::eval::constant(&coerce::cast(bound, ty)?)? {
            value if value.as_f64().is_some_and(|n| n >= 0.0) => Ok(Expr::literal(value, ty)),
            _ => Err(
                Error::input("a frame's offset must not be negative or NULL")
                    .at(self.tokens.expr(offset)),
            ),
        }
    }

    pub(super) fn compute_windows(&mut self, input: Plan) -> Result<Plan> {
        let calls = std::mem::take(&mut self.level().windows);
        let Some(first) = calls.first() else {
            return Ok(input);
        };
        let span = self.shared.ids[first.column].span;
        let op = Op::Window(calls);
        let mut read = Vec::new();
        op.for_each_expr(&mut |expr| read.push(expr));
        let input = self.join_subqueries(input, &mut read.into_iter())?;
        self.node(span, op, [input])
    }

    /// Keeps the first row, in `order`, for each value of `keys`.
    pub(super) fn first_of_each(
        &mut self,
        input: Plan,
        keys: Vec<Expr>,
        order: Vec<SortKey>,
        span: Span,
    ) -> Result<Plan> {
        let call = self.row_number(keys, order, span);
        let number = self.reference(call.column);
        let is_first = Expr::compare(Comparison::Equal, number, Expr::bigint(1));
        let numbered = self.node(span, Op::Window(vec![call]), [input])?;
        self.filter_by(numbered, vec![is_first], span)
    }

    pub(super) fn row_number(
        &mut self,
        partition: Vec<Expr>,
        order: Vec<SortKey>,
        span: Span,
    ) -> WindowCall {
        let column = self.column("row_number", DataType::BigInt, span);
        let mut call = WindowCall::new(column, WindowFunction::RowNumber, Vec::new());
        (call.partition, call.order) = (partition, order);
        call
    }
}
