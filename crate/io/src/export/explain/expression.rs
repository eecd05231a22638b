//! Expressions as EXPLAIN writes them: every operator in brackets, and every constant but a plain number with its type.

use plan::quote::{identifier, string};
use plan::{ColumnSet, DataType, Expr, ExprKind, Identities, ScalarFunction, SortKey, Value};

pub struct Writer<'a> {
    pub ids: &'a Identities,
    /// The columns of the table that the operator scans, which are never qualified.
    pub own: &'a ColumnSet,
    pub qualifies: bool,
}

impl Writer<'_> {
    pub fn conjunction(&self, conditions: &[Expr]) -> String {
        self.expr(&Expr::and(conditions.iter().cloned()))
    }

    pub fn sort_key(&self, key: &SortKey) -> String {
        let text = self.expr(&key.expr);
        let direction = if key.descending { " DESC" } else { "" };
        let nulls = match (key.nulls_first, key.descending) {
            (true, false) => " NULLS FIRST",
            (false, true) => " NULLS LAST",
            _ => "",
        };
        format!("{text}{direction}{nulls}")
    }

    fn list(&self, exprs: &[Expr], separator: &str) -> String {
        exprs
            .iter()
            .map(|expr| self.expr(expr))
            .collect::<Vec<_>>()
            .join(separator)
    }

    fn expr(&self, expr: &Expr) -> String {
        let infix = |symbol: &str| format!("({})", self.list(&expr.args, &format!(" {symbol} ")));
        match expr.parts() {
            (&ExprKind::Column(column), _) => {
                let info = &self.ids[column];
                match &info.qualifier {
                    Some(table) if self.qualifies && !self.own.contains(column) => {
                        format!("{}.{}", identifier(table), identifier(&info.name))
                    }
                    Some(_) => identifier(&info.name),
                    None => format!("({})", info.name),
                }
            }
            (ExprKind::Literal(value), _) => constant(value, expr.ty),
            (ExprKind::Compare(comparison), _) => infix(comparison.symbol()),
            (ExprKind::And, _) => infix("AND"),
            (ExprKind::Or, _) => infix("OR"),
            (ExprKind::Not, [list]) if list.kind == ExprKind::InList => {
                self.list_test(list, "<> ALL")
            }
            (ExprKind::Not, [test]) if let Some(symbol) = pattern_operator(test) => {
                format!("({})", self.list(&test.args, &format!(" !{symbol} ")))
            }
            (ExprKind::Not, operand) => format!("(NOT {})", self.list(operand, "")),
            (ExprKind::IsNull, operand) => format!("({} IS NULL)", self.list(operand, "")),
            (ExprKind::IsNotNull, operand) => format!("({} IS NOT NULL)", self.list(operand, "")),
            (ExprKind::InList, _) => self.list_test(expr, "= ANY"),
            _ if let Some((needle, array)) = expr.as_unknown_list() => {
                format!("({} = ANY ({}))", self.expr(needle), self.expr(array))
            }
            (ExprKind::Cast, [operand]) if expr.ty == DataType::UNKNOWN => self.expr(operand),
            (ExprKind::Cast, operand) => {
                format!("({})::{}", self.list(operand, ""), type_name(expr.ty))
            }
            (ExprKind::Coalesce, operands) => format!("COALESCE({})", self.list(operands, ", ")),
            (ExprKind::Case, operands) => {
                let arm = |arm: &[Expr]| {
                    format!(
                        " {} {}",
                        if arm.len() == 2 { "WHEN" } else { "ELSE" },
                        self.list(arm, " THEN ")
                    )
                };
                format!(
                    "CASE{} END",
                    operands.chunks(2).map(arm).collect::<String>()
                )
            }
            _ if let Some(symbol) = pattern_operator(expr) => infix(symbol),
            (ExprKind::Call(function), [_, _]) if let Some(symbol) = function.infix() => {
                infix(symbol)
            }
            (ExprKind::Call(function), operands) if !function.has_hidden_arguments() => {
                format!("{}({})", function.name(), self.list(operands, ", "))
            }
            _ => self.ids.qualified().expr(expr),
        }
    }

    fn list_test(&self, list: &Expr, test: &str) -> String {
        let (needle, items) = (self.expr(&list.args[0]), &list.args[1..]);
        let constants: Option<Vec<String>> = items
            .iter()
            .map(|item| item.as_literal().map(array_item))
            .collect();
        let array = match constants {
            Some(constants) => format!(
                "{}::{}[]",
                string(&format!("{{{}}}", constants.join(","))),
                type_name(list.args[0].ty)
            ),
            None => format!("ARRAY[{}]", self.list(items, ", ")),
        };
        format!("({needle} {test} ({array}))")
    }
}

fn pattern_operator(expr: &Expr) -> Option<&'static str> {
    match expr.parts() {
        (ExprKind::Call(ScalarFunction::Like), [_, _]) => Some("~~"),
        (ExprKind::Call(ScalarFunction::ILike), [_, _]) => Some("~~*"),
        _ => None,
    }
}

fn constant(value: &Value, ty: DataType) -> String {
    let text = value.to_string();
    match value {
        Value::Null => format!("NULL::{}", type_name(ty)),
        Value::Boolean(truth) => truth.to_string(),
        Value::Int(whole) if (0..=i32::MAX.into()).contains(whole) => text,
        Value::Decimal(_) if text.contains('.') && !text.starts_with('-') => text,
        _ => format!("{}::{}", string(&text), type_name(ty)),
    }
}

fn array_item(value: &Value) -> String {
    let text = value.to_string();
    let is_special = |it: char| it.is_whitespace() || "{},\"\\".contains(it);
    match value {
        Value::Null => "NULL".into(),
        _ if text.is_empty() || text.eq_ignore_ascii_case("null") || text.contains(is_special) => {
            format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
        }
        _ => text,
    }
}

fn type_name(ty: DataType) -> String {
    match ty {
        _ if ty.is_padded() => "bpchar".into(),
        _ if ty.is_text() => "text".into(),
        _ if ty.is_decimal() => "numeric".into(),
        DataType::Double => "double precision".into(),
        DataType::Timestamp(_) => "timestamp without time zone".into(),
        DataType::TimestampTz(_) => "timestamp with time zone".into(),
        _ => ty.to_string().to_lowercase(),
    }
}
