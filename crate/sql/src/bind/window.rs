//! Window functions, and DISTINCT ON, which is one in disguise.

use plan::{
    Comparison, DataType, Error, Expr, Frame, FrameBound, FrameUnit, Op, Plan, Result, SortKey,
    Span, Value, WindowCall, WindowFunction,
};
use sqlparser::ast::{self, NamedWindowExpr, WindowFrameBound, WindowFrameUnits, WindowType};

use super::scope::Matching;
use super::{Binder, coerce};

/// What OVER says, with named windows written out.
#[derive(Default)]
struct Over<'a> {
    partition: &'a [ast::Expr],
    order: &'a [ast::OrderByExpr],
    frame: Option<&'a ast::WindowFrame>,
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
            return Err(Error::input(format!(
                "a window function is not allowed in {clause}"
            )));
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
        for expr in call
            .args
            .iter()
            .chain(&call.filter)
            .chain(&call.partition)
            .chain(call.order.iter().map(|key| &key.expr))
        {
            self.refuse_windows(expr, "another window function")?;
        }
        let same = |earlier: &&WindowCall| {
            WindowCall {
                column: earlier.column,
                ..call.clone()
            } == **earlier
        };
        if let Some(column) = self
            .level()
            .windows
            .iter()
            .find(same)
            .map(|earlier| earlier.column)
        {
            return Ok(self.reference(column));
        }
        let types: Vec<_> = call.args.iter().map(|arg| arg.ty).collect();
        let ty = call
            .function
            .signature(&types)
            .map_or(DataType::UNKNOWN, |signature| signature.result);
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
        let ast::WindowSpec {
            window_name,
            partition_by,
            order_by,
            window_frame,
        } = spec;
        let base = window_name
            .as_ref()
            .map(|name| self.named_window(name, named))
            .transpose()?
            .unwrap_or_default();
        if window_name.is_some()
            && (!partition_by.is_empty() || !order_by.is_empty() && !base.order.is_empty())
        {
            return Err(Error::input(
                "a window cannot override the PARTITION BY or ORDER BY of the one it names",
            ));
        }
        Ok(Over {
            partition: if partition_by.is_empty() {
                base.partition
            } else {
                partition_by
            },
            order: if order_by.is_empty() {
                base.order
            } else {
                order_by
            },
            frame: window_frame.as_ref().or(base.frame),
        })
    }

    /// A definition can name only those before it.
    fn named_window(
        &self,
        name: &ast::Ident,
        named: &'a [ast::NamedWindowDefinition],
    ) -> Result<Over<'a>> {
        let find = |matching: Matching| {
            let mut candidates = named.iter().take(plan::limits::NESTING);
            candidates.position(|window| matching.holds(&crate::names::exact(&window.0), name))
        };
        let at = Matching::IN_TURN.into_iter().find_map(find);
        let at = at.ok_or_else(|| {
            Error::unknown(
                "window",
                &name.value,
                named.iter().map(|window| &window.0.value),
            )
            .at(self.tokens.ident(name))
        })?;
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
        let (start, end) = (
            &frame.start_bound,
            frame.end_bound.as_ref().unwrap_or(&CurrentRow),
        );
        if matches!(
            (start, end),
            (Following(None), _)
                | (_, Preceding(None))
                | (CurrentRow, Preceding(_))
                | (Following(_), Preceding(_) | CurrentRow)
        ) {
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
        Ok(Frame {
            unit,
            start: bound(start)?,
            end: bound(end)?,
        })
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
        let first = Expr::compare(
            Comparison::Equal,
            self.reference(call.column),
            Expr::literal(Value::Int(1), DataType::BigInt),
        );
        let numbered = self.node(span, Op::Window(vec![call]), [input])?;
        let first = self.shared.ids.predicate(first, span);
        self.filter(numbered, vec![first], span)
    }

    pub(super) fn row_number(
        &mut self,
        partition: Vec<Expr>,
        order: Vec<SortKey>,
        span: Span,
    ) -> WindowCall {
        WindowCall {
            column: self.column("row_number", DataType::BigInt, span),
            function: WindowFunction::RowNumber,
            args: Vec::new(),
            distinct: false,
            filter: None,
            partition,
            order,
            frame: Frame::default(),
        }
    }
}
