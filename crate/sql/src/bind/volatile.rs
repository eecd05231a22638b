//! The clock and random numbers.
//!
//! Both become pure expressions, so that no rewrite needs to know of them. `now()` holds the clock's reading.
//! `random()` is a hash of a seed and of its row's number, so it is the same wherever a plan computes it.

use plan::temporal::Interval;
use plan::{DataType, Expr, ExprKind, Op, Plan, Result, ScalarFunction, Value};

use super::{Binder, coerce, literal};

impl Binder<'_> {
    /// The clock is read once for a statement.
    pub(super) fn now(&mut self) -> Expr {
        let session = self.catalog.session;
        let reading = Value::TimestampTz(*self.shared.now.get_or_insert_with(|| session.now()));
        let args = [literal::of(reading)];
        Expr::call(ScalarFunction::Now, args, DataType::TIMESTAMP_TZ)
    }

    /// `'now'`, `'today'`, `'tomorrow'` or `'yesterday'`, cast to a date or a time.
    pub(super) fn relative_moment(&mut self, text: &Expr, ty: DataType) -> Result<Option<Expr>> {
        let text = match text.parts() {
            (ExprKind::Cast, [inner]) => inner,
            _ => text,
        };
        let Some(word) = text.as_literal().and_then(Value::as_str) else {
            return Ok(None);
        };
        let days = match (word.trim().to_ascii_lowercase().as_str(), ty) {
            ("now", DataType::Time(_)) => return coerce::cast(self.now(), ty).map(Some),
            _ if !ty.is_temporal() => return Ok(None),
            ("now", _) => return coerce::cast(self.now(), ty).map(Some),
            ("yesterday", _) => -1,
            ("today", _) => 0,
            ("tomorrow", _) => 1,
            _ => return Ok(None),
        };
        let today = coerce::cast(self.now(), DataType::Date)?;
        let step = literal::of(Value::Interval(Interval::new(0, days, 0)));
        coerce::cast(coerce::call(ScalarFunction::Add, vec![today, step])?, ty).map(Some)
    }

    /// A call that still lacks its row's number. Its argument tells it from every other call.
    pub(super) fn random(&mut self, function: ScalarFunction) -> Expr {
        self.shared.random_calls += 1;
        let call = i64::from(self.catalog.session.statements) << 20 | self.shared.random_calls;
        let ty = match function {
            ScalarFunction::Random => DataType::Double,
            _ => DataType::Uuid,
        };
        Expr::call(function, [Expr::bigint(call)], ty)
    }

    /// The expression as this statement computes it for a row. It may be a default, bound long before.
    pub(super) fn for_row(&mut self, expr: &Expr, number: &Expr) -> Expr {
        let session = self.catalog.session;
        expr.replace(&mut |part| match part.parts() {
            (ExprKind::Call(ScalarFunction::Now), _) => Some(self.now()),
            (_, [call]) if lacks_row(part) => {
                let call = call.as_literal()?.stored(DataType::BigInt)?;
                let seed = call
                    ^ i64::from(session.statements) << 42
                    ^ (session.seed as i64).rotate_left(10);
                Some(part.with_args([Expr::bigint(seed), number.clone()]))
            }
            _ => None,
        })
    }

    /// Numbers the rows below each operator that draws random numbers. A part that runs again for each outer
    /// row would draw the same ones each time, so it is left as it is, and refuses to run.
    pub(super) fn number_rows(&mut self, plan: &Plan) -> Plan {
        let repeats_second = match &plan.op {
            Op::Join(join) => join.dependent,
            Op::SetOperation(set) => set.recursive.is_some(),
            _ => false,
        };
        let mut inputs = plan.inputs.to_vec();
        let once = if repeats_second { 1 } else { inputs.len() };
        for input in &mut inputs[..once] {
            *input = self.number_rows(input);
        }
        let mut draws = false;
        plan.op
            .for_each_expr(&mut |expr| draws |= expr.any(&mut lacks_row));
        let mut column = None;
        if let (true, [input]) = (draws, inputs.as_mut_slice()) {
            let call = self.row_number(Vec::new(), Vec::new(), plan.span);
            column = Some(self.reference(call.column));
            let (id, numbering) = (self.shared.ids.node(), Op::Window(vec![call]));
            *input = Plan::new(id, plan.span, numbering, [input.clone()]);
        }
        let plan = Plan::new(plan.id, plan.span, plan.op.clone(), inputs);
        if plan.inputs.len() > 1 {
            return plan;
        }
        // In VALUES, each expression is computed once.
        let mut position = 0;
        plan.map_exprs(&mut |expr| {
            position += 1;
            let number = column.clone().unwrap_or_else(|| Expr::bigint(position));
            self.for_row(expr, &number)
        })
    }
}

fn lacks_row(expr: &Expr) -> bool {
    use ScalarFunction::{Random, RandomUuid};
    matches!(expr.parts(), (ExprKind::Call(Random | RandomUuid), [_]))
}

/// Whether any expression of the plan reads the clock or draws a number.
pub(super) fn is_volatile(plan: &Plan) -> bool {
    let is_call = &mut |part: &Expr| matches!(part.kind, ExprKind::Call(function) if function.has_hidden_arguments());
    plan.any_expr(&mut |expr| expr.any(is_call))
}
