//! Expressions in the SQL that PostgreSQL and DuckDB share.

use std::collections::HashMap;

use plan::quote::identifier;
use plan::{
    AggregateCall, AggregateFunction, ColumnId, DataType, Expr, ExprKind, FrameBound, Identities,
    ScalarFunction, SortKey, Value, WindowCall,
};

/// How each column is written at some place in the query.
#[derive(Clone, Copy)]
pub struct Scalars<'a> {
    pub ids: &'a Identities,
    pub columns: &'a HashMap<ColumnId, String>,
}

pub fn type_name(ty: DataType) -> String {
    match ty {
        DataType::Double => "DOUBLE PRECISION".into(),
        DataType::Decimal {
            precision: None,
            scale,
        } => format!("DECIMAL(38,{scale})"),
        DataType::Null | DataType::UNKNOWN => "TEXT".into(),
        _ => ty.to_string(),
    }
}

impl Scalars<'_> {
    /// The usual description of an expression is SQL already, once the parts that differ stand as finished text.
    pub fn expr(self, expr: &Expr) -> String {
        let finished = |part: &Expr| {
            Some(Expr::new(
                ExprKind::Parameter(self.special(part)?.into()),
                [],
                part.ty,
            ))
        };
        self.ids
            .qualified()
            .expr(&expr.replace(&mut |part| finished(part)))
    }

    /// Safe as an operand, and never a bare number, which GROUP BY and ORDER BY would take for a position.
    pub fn atom(self, expr: &Expr) -> String {
        match expr.kind {
            ExprKind::Literal(Value::Null)
            | ExprKind::Column(_)
            | ExprKind::Cast
            | ExprKind::Coalesce => self.expr(expr),
            // DuckDB's decimals hold no more.
            ExprKind::Literal(ref value)
                if expr.ty.is_decimal() && value.to_string().len() > 38 =>
            {
                format!("CAST({} AS NUMERIC)", self.expr(expr))
            }
            ExprKind::Literal(_) => format!("CAST({} AS {})", self.expr(expr), type_name(expr.ty)),
            _ => format!("({})", self.expr(expr)),
        }
    }

    /// With its type, where nothing beside it would give it one.
    pub fn typed(self, expr: &Expr) -> String {
        let is_plain = matches!(
            expr.ty,
            DataType::Integer | DataType::Text | DataType::Boolean
        );
        if is_plain {
            self.expr(expr)
        } else {
            self.atom(expr)
        }
    }

    /// PostgreSQL's functions take INTEGER where ours take BIGINT.
    fn argument(self, expr: &Expr) -> String {
        match expr.parts() {
            (ExprKind::Cast, [narrow]) if expr.ty == DataType::BigInt && narrow.ty.is_integer() => {
                self.expr(narrow)
            }
            _ => self.expr(expr),
        }
    }

    fn arguments(self, exprs: &[Expr]) -> String {
        exprs
            .iter()
            .map(|expr| self.argument(expr))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn special(self, expr: &Expr) -> Option<String> {
        use ScalarFunction::*;
        let text = |expr| self.expr(expr);
        Some(match expr.parts() {
            (ExprKind::Column(column), _) => self.columns.get(column)?.clone(),
            (ExprKind::Literal(Value::Null), _) => format!("CAST(NULL AS {})", type_name(expr.ty)),
            (ExprKind::Literal(value @ (Value::Double(_) | Value::Real(_))), _) => {
                format!("CAST('{value}' AS {})", type_name(expr.ty))
            }
            // Without a point it would be an integer, and divide as one.
            (ExprKind::Literal(value @ Value::Decimal(_)), _)
                if value.to_string().parse::<i64>().is_ok() =>
            {
                format!("CAST({value} AS DECIMAL(19,0))")
            }
            (ExprKind::Literal(value), _) if expr.ty.is_padded() => {
                format!("CAST({} AS BPCHAR)", value.to_sql())
            }
            // DuckDB's bare NUMERIC has three places, and neither engine needs the cast.
            (ExprKind::Cast, [operand])
                if operand.ty.is_decimal()
                    && expr.ty == expr.ty.unlimited()
                    && expr.ty.is_decimal() =>
            {
                self.atom(operand)
            }
            (ExprKind::Cast, [operand]) if expr.ty != DataType::UNKNOWN => {
                format!("CAST({} AS {})", text(operand), type_name(expr.ty))
            }
            (ExprKind::Cast, [operand]) => self.atom(operand),
            (ExprKind::Opaque(name), [operand]) if name.starts_with("a cast from ") => {
                format!("CAST({} AS {})", text(operand), type_name(expr.ty))
            }
            (ExprKind::Opaque(name), args) => self.opaque(name, args),
            (&ExprKind::Call(function), args) => match (function, args) {
                _ if function.has_hidden_arguments() => format!("{}()", function.name()),
                (Add | Subtract | Multiply | ShiftLeft, [a, b])
                    if a.ty == DataType::BigInt && a.as_literal().is_some() =>
                {
                    format!("({} {} {})", self.atom(a), function.infix()?, self.atom(b))
                }
                (Add | Subtract | Multiply, [a, b])
                    if b.ty != a.ty && b.ty == DataType::BigInt && expr.ty == b.ty =>
                {
                    format!("({} {} {})", self.atom(a), function.infix()?, self.atom(b))
                }
                (BitNot, [operand]) => format!("(~ {})", self.atom(operand)),
                (BitXor, [a, b]) => {
                    let (a, b) = (self.atom(a), self.atom(b));
                    format!("(({a} | {b}) - ({a} & {b}))")
                }
                (Log2, [value]) => format!("(ln({}) / ln(2))", text(value)),
                (LastDay, [day]) => {
                    format!(
                        "CAST(date_trunc('month', {}) + INTERVAL '1 month -1 day' AS DATE)",
                        text(day)
                    )
                }
                // Only the operators see padding. Their one flag is the `i` of `~*`.
                (RegexpMatches, [value, pattern, flags @ ..]) if value.ty.is_padded() => {
                    let operator = if flags.is_empty() { "~" } else { "~*" };
                    format!("({} {operator} {})", self.atom(value), self.atom(pattern))
                }
                (RegexpMatches, _) => format!("regexp_like({})", self.arguments(args)),
                (RegexpExtract, [value, pattern]) => {
                    format!(
                        "substring({} FROM {})",
                        self.atom(value),
                        self.atom(pattern)
                    )
                }
                (RegexpExtract, [value, pattern, group]) => {
                    format!(
                        "regexp_substr({}, {}, 1, 1, '', {})",
                        text(value),
                        text(pattern),
                        text(group)
                    )
                }
                (Divide, [a, b]) if expr.ty.is_integer() => {
                    let (a, b) = (self.atom(a), self.atom(b));
                    format!("CAST(({a} - {a} % {b}) / {b} AS {})", expr.ty)
                }
                (Add | Subtract, [a, b]) if expr.ty == DataType::Date => {
                    format!(
                        "(({}) {} ({}))",
                        self.argument(a),
                        function.infix()?,
                        self.argument(b)
                    )
                }
                (Negate, [operand]) => format!("(-{})", self.atom(operand)),
                (Round | Trunc, [value, places]) if value.ty == DataType::Double => {
                    format!(
                        "{}(CAST({} AS DECIMAL(38, 12)), {})",
                        function.name(),
                        text(value),
                        self.argument(places)
                    )
                }
                (Like | ILike, [value, pattern, escape @ ..])
                    if !escape.is_empty()
                        || pattern
                            .as_literal()
                            .and_then(Value::as_str)
                            .is_none_or(|text| text.contains('\\')) =>
                {
                    let escape = escape.first().map_or("'\\'".into(), text);
                    format!(
                        "({} {} {} ESCAPE {escape})",
                        self.atom(value),
                        function.infix()?,
                        self.atom(pattern)
                    )
                }
                (Prefix, _) => format!("starts_with({})", self.arguments(args)),
                (Suffix, [value, end]) => {
                    format!(
                        "(right({}, length({end})) = {end})",
                        text(value),
                        end = text(end)
                    )
                }
                (Contains, _) => format!("(strpos({}) > 0)", self.arguments(args)),
                (Extract(_), [value]) => format!(
                    "CAST(extract({} FROM {}) AS {})",
                    function.name(),
                    text(value),
                    type_name(expr.ty)
                ),
                _ if function.infix().is_none() => {
                    format!("{}({})", function.name(), self.arguments(args))
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    /// What we do not know goes back as it came.
    fn opaque(self, name: &str, args: &[Expr]) -> String {
        let operand = |arg: &Expr| format!("({})", self.expr(arg));
        let is_symbol = !name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        let is_infix = is_symbol
            || name.starts_with("OPERATOR(")
            || matches!(name, "SIMILAR TO" | "LIKE" | "ILIKE");
        match (name, args) {
            ("ARRAY", []) => "'{}'".into(),
            ("ARRAY", _) => format!("ARRAY[{}]", self.arguments(args)),
            ("[]", [array, indexes @ ..]) => indexes.iter().fold(operand(array), |text, index| {
                format!("{text}[{}]", self.expr(index))
            }),
            ("OVERLAPS", [a, b]) => format!("({} OVERLAPS {})", self.expr(a), self.expr(b)),
            ("IS JSON", [value]) => format!("({} IS JSON)", operand(value)),
            ("SIMILAR TO", [value, pattern, escape]) => {
                format!(
                    "({} SIMILAR TO {} ESCAPE {})",
                    operand(value),
                    operand(pattern),
                    operand(escape)
                )
            }
            (_, [value]) if name.starts_with("COLLATE ") => {
                format!(
                    "({} COLLATE {})",
                    operand(value),
                    identifier(&name["COLLATE ".len()..])
                )
            }
            (_, [value]) if is_symbol => format!("({name} {})", operand(value)),
            (_, [a, b]) if is_infix => format!("({} {name} {})", operand(a), operand(b)),
            ("user" | "session_user" | "current_user" | "current_catalog" | "current_time", []) => {
                name.into()
            }
            _ => format!("{name}({})", self.arguments(args)),
        }
    }

    pub fn order_by(self, keys: &[SortKey]) -> String {
        let key = |key: &SortKey| {
            // The engines agree on where NULL goes only in ascending order.
            let suffix = match (key.descending, key.nulls_first) {
                (false, false) => "",
                (false, true) => " NULLS FIRST",
                (true, false) => " DESC NULLS LAST",
                (true, true) => " DESC NULLS FIRST",
            };
            self.atom(&key.expr) + suffix
        };
        format!(
            "ORDER BY {}",
            keys.iter().map(key).collect::<Vec<_>>().join(", ")
        )
    }

    pub fn aggregate(self, call: &AggregateCall) -> String {
        let order = if call.order.is_empty() {
            String::new()
        } else {
            format!(" {}", self.order_by(&call.order))
        };
        // An aggregate that we do not know is planned as the first value of an unknown function.
        if let (AggregateFunction::First, [unknown]) = (call.function, call.args.as_slice())
            && let ExprKind::Opaque(name) = &unknown.kind
        {
            let (arguments, filter) = (self.arguments(&unknown.args), call.filter.as_ref());
            return match &**name {
                "percentile_cont" | "percentile_disc" => {
                    self.within_group(name, &arguments, &order, filter)
                }
                "mode" if !order.is_empty() => self.within_group(name, "", &order, filter),
                _ => self.call(name, &(arguments + &order), call.distinct, filter),
            };
        }
        if call.function == AggregateFunction::Median && !call.distinct {
            let order = format!(" ORDER BY {}", self.arguments(&call.args));
            return self.within_group("percentile_cont", "0.5", &order, call.filter.as_ref());
        }
        let (name, arguments) = match (call.function, self.arguments(&call.args)) {
            (AggregateFunction::StringAgg, text) if call.args.len() == 1 => {
                ("string_agg", text + ", ','")
            }
            (AggregateFunction::First, value) if call.order.is_empty() => ("any_value", value),
            (function, arguments) => (function.name(), arguments),
        };
        self.call(
            name,
            &(arguments + &order),
            call.distinct,
            call.filter.as_ref(),
        )
    }

    fn within_group(
        self,
        name: &str,
        arguments: &str,
        order: &str,
        filter: Option<&Expr>,
    ) -> String {
        self.call(
            &format!("{name}({arguments}) WITHIN GROUP "),
            order.trim_start(),
            false,
            filter,
        )
    }

    fn call(self, name: &str, arguments: &str, distinct: bool, filter: Option<&Expr>) -> String {
        let filter = filter.map_or(String::new(), |filter| {
            format!(" FILTER (WHERE {})", self.expr(filter))
        });
        match name == AggregateFunction::CountStar.name() {
            true => format!("count(*){filter}"),
            false => format!(
                "{name}({}{arguments}){filter}",
                if distinct { "DISTINCT " } else { "" }
            ),
        }
    }

    pub fn window(self, call: &WindowCall) -> String {
        let mut over = Vec::new();
        if !call.partition.is_empty() {
            over.push(format!(
                "PARTITION BY {}",
                call.partition
                    .iter()
                    .map(|key| self.atom(key))
                    .collect::<Vec<_>>()
                    .join(", ")
            ));
        }
        over.extend((!call.order.is_empty()).then(|| self.order_by(&call.order)));
        let bound = |bound: &FrameBound, unbounded: &str| match bound {
            FrameBound::Unbounded => format!("UNBOUNDED {unbounded}"),
            FrameBound::Preceding(offset) => format!("{} PRECEDING", self.expr(offset)),
            FrameBound::CurrentRow => "CURRENT ROW".into(),
            FrameBound::Following(offset) => format!("{} FOLLOWING", self.expr(offset)),
        };
        if call.frame != plan::Frame::default() {
            let (unit, start, end) = (
                format!("{:?}", call.frame.unit).to_uppercase(),
                &call.frame.start,
                &call.frame.end,
            );
            over.push(format!(
                "{unit} BETWEEN {} AND {}",
                bound(start, "PRECEDING"),
                bound(end, "FOLLOWING")
            ));
        }
        let function = self.call(
            call.function.name(),
            &self.arguments(&call.args),
            call.distinct,
            call.filter.as_ref(),
        );
        format!("{function} OVER ({})", over.join(" "))
    }
}
