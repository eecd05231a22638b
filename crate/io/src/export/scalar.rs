//! Expressions in the SQL that PostgreSQL and DuckDB share.

use std::collections::HashMap;

use plan::quote::identifier;
use plan::{
    AggregateCall, AggregateFunction, ColumnId, DataType, Expr, ExprKind, FrameBound, Identities,
    ScalarFunction, SortKey, Value, WindowCall,
};

use super::comma_separated;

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
        let finished = expr.replace(&mut |part| {
            let text = ExprKind::Parameter(self.special(part)?.into());
            Some(Expr::new(text, [], part.ty))
        });
        self.ids.qualified().expr(&finished)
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
        match expr.ty {
            DataType::Integer | DataType::Text | DataType::Boolean => self.expr(expr),
            _ => self.atom(expr),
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
        comma_separated(exprs.iter().map(|expr| self.argument(expr)))
    }

    fn special(self, expr: &Expr) -> Option<String> {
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
            (&ExprKind::Call(function), args) => self.function(function, args, expr.ty)?,
            _ => return None,
        })
    }

    /// `None` for an operator that is written as usual. `ty` is the result's.
    fn function(self, function: ScalarFunction, args: &[Expr], ty: DataType) -> Option<String> {
        use ScalarFunction::*;
        let name = function.name();
        let (text, atom) = (|expr| self.expr(expr), |expr| self.atom(expr));
        Some(match (function, args) {
            _ if function.has_hidden_arguments() => format!("{name}()"),
            (Add | Subtract | Multiply | ShiftLeft, [a, b])
                if a.ty == DataType::BigInt && a.as_literal().is_some() =>
            {
                format!("({} {} {})", atom(a), function.infix()?, atom(b))
            }
            (Add | Subtract | Multiply, [a, b])
                if b.ty != a.ty && b.ty == DataType::BigInt && ty == b.ty =>
            {
                format!("({} {} {})", atom(a), function.infix()?, atom(b))
            }
            (BitNot, [operand]) => format!("(~ {})", atom(operand)),
            (BitXor, [a, b]) => format!("(({0} | {1}) - ({0} & {1}))", atom(a), atom(b)),
            (Log2, [value]) => format!("(ln({}) / ln(2))", text(value)),
            (LastDay, [day]) => {
                let day = text(day);
                format!("CAST(date_trunc('month', {day}) + INTERVAL '1 month -1 day' AS DATE)")
            }
            // Only the operators see padding. Their one flag is the `i` of `~*`.
            (RegexpMatches, [value, pattern, flags @ ..]) if value.ty.is_padded() => {
                let operator = if flags.is_empty() { "~" } else { "~*" };
                format!("({} {operator} {})", atom(value), atom(pattern))
            }
            (RegexpMatches, _) => format!("regexp_like({})", self.arguments(args)),
            (RegexpExtract, [value, pattern]) => {
                format!("substring({} FROM {})", atom(value), atom(pattern))
            }
            (RegexpExtract, [value, pattern, group]) => {
                let [value, pattern, group] = [value, pattern, group].map(text);
                format!("regexp_substr({value}, {pattern}, 1, 1, '', {group})")
            }
            (Divide, [a, b]) if ty.is_integer() => {
                format!("CAST(({0} - {0} % {1}) / {1} AS {ty})", atom(a), atom(b))
            }
            (Add | Subtract, [a, b]) if ty == DataType::Date => {
                let (a, b) = (self.argument(a), self.argument(b));
                format!("(({a}) {} ({b}))", function.infix()?)
            }
            (Negate, [operand]) => format!("(-{})", atom(operand)),
            (Round | Trunc, [value, places]) if value.ty == DataType::Double => {
                let (value, places) = (text(value), self.argument(places));
                format!("{name}(CAST({value} AS DECIMAL(38, 12)), {places})")
            }
            (Like | ILike, [value, pattern, escape @ ..]) => {
                let literal = pattern.as_literal().and_then(Value::as_str);
                if escape.is_empty() && literal.is_some_and(|text| !text.contains('\\')) {
                    return None;
                }
                let escape = escape.first().map_or("'\\'".into(), text);
                let (value, pattern) = (atom(value), atom(pattern));
                format!("({value} {} {pattern} ESCAPE {escape})", function.infix()?)
            }
            (Prefix, _) => format!("starts_with({})", self.arguments(args)),
            (Suffix, [value, end]) => {
                format!("(right({}, length({1})) = {1})", text(value), text(end))
            }
            (Contains, _) => format!("(strpos({}) > 0)", self.arguments(args)),
            (Extract(_), [value]) => {
                let (value, ty) = (text(value), type_name(ty));
                format!("CAST(extract({name} FROM {value}) AS {ty})")
            }
            _ if function.infix().is_none() => format!("{name}({})", self.arguments(args)),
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
                let [value, pattern, escape] = [value, pattern, escape].map(operand);
                format!("({value} SIMILAR TO {pattern} ESCAPE {escape})")
            }
            (_, [value]) if name.starts_with("COLLATE ") => {
                let collation = identifier(&name["COLLATE ".len()..]);
                format!("({} COLLATE {collation})", operand(value))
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
        format!("ORDER BY {}", comma_separated(keys.iter().map(key)))
    }

    pub fn aggregate(self, call: &AggregateCall) -> String {
        let order = if call.order.is_empty() {
            String::new()
        } else {
            format!(" {}", self.order_by(&call.order))
        };
        let filter = call.filter.as_ref();
        // An aggregate that we do not know is planned as the first value of an unknown function.
        if let (AggregateFunction::First, [unknown]) = (call.function, call.args.as_slice())
            && let ExprKind::Opaque(name) = &unknown.kind
        {
            let arguments = self.arguments(&unknown.args);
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
            return self.within_group("percentile_cont", "0.5", &order, filter);
        }
        let (name, arguments) = match (call.function, self.arguments(&call.args)) {
            (AggregateFunction::StringAgg, text) if call.args.len() == 1 => {
                ("string_agg", text + ", ','")
            }
            (AggregateFunction::First, value) if call.order.is_empty() => ("any_value", value),
            (function, arguments) => (function.name(), arguments),
        };
        self.call(name, &(arguments + &order), call.distinct, filter)
    }

    fn within_group(
        self,
        name: &str,
        arguments: &str,
        order: &str,
        filter: Option<&Expr>,
    ) -> String {
        let head = format!("{name}({arguments}) WITHIN GROUP ");
        self.call(&head, order.trim_start(), false, filter)
    }

    fn call(self, name: &str, arguments: &str, distinct: bool, filter: Option<&Expr>) -> String {
        let filter = filter.map_or(String::new(), |filter| {
            format!(" FILTER (WHERE {})", self.expr(filter))
        });
        if name == AggregateFunction::CountStar.name() {
            return format!("count(*){filter}");
        }
        let distinct = if distinct { "DISTINCT " } else { "" };
        format!("{name}({distinct}{arguments}){filter}")
    }

    pub fn window(self, call: &WindowCall) -> String {
        let mut over = Vec::new();
        if !call.partition.is_empty() {
            let keys = call.partition.iter().map(|key| self.atom(key));
            over.push(format!("PARTITION BY {}", comma_separated(keys)));
        }
        if !call.order.is_empty() {
            over.push(self.order_by(&call.order));
        }
        let bound = |bound: &FrameBound, unbounded: &str| match bound {
            FrameBound::Unbounded => format!("UNBOUNDED {unbounded}"),
            FrameBound::Preceding(offset) => format!("{} PRECEDING", self.expr(offset)),
            FrameBound::CurrentRow => "CURRENT ROW".into(),
            FrameBound::Following(offset) => format!("{} FOLLOWING", self.expr(offset)),
        };
        if call.frame != plan::Frame::default() {
            let unit = format!("{:?}", call.frame.unit).to_uppercase();
            let start = bound(&call.frame.start, "PRECEDING");
            let end = bound(&call.frame.end, "FOLLOWING");
            over.push(format!("{unit} BETWEEN {start} AND {end}"));
        }
        let (arguments, filter) = (self.arguments(&call.args), call.filter.as_ref());
        let function = self.call(call.function.name(), &arguments, call.distinct, filter);
        format!("{function} OVER ({})", over.join(" "))
    }
}
