//! The many ways in which engines spell the same operators and functions. What has no counterpart here is opaque:
//! it can be planned, but not run.

use plan::function::DatePart;
use plan::{Comparison, DataType, Error, Expr, ExprKind, Result, ScalarFunction, Value};
use sqlparser::ast::{self, BinaryOperator, CastKind, CeilFloorKind, DateTimeField, TrimWhereField};

use super::coerce::{self, call, opaque};
use super::expr::{case, negate_if};
use super::{Binder, literal, refuse};
use crate::types;

pub(super) fn usual_name(name: &str) -> &str {
    match name {
        "count_big" => "count",
        "stdev" => "stddev_samp",
        "stdevp" | "std" => "stddev_pop",
        "var" => "var_samp",
        "varp" => "var_pop",
        "mid" => "substring",
        "truncate" => "trunc",
        "char" => "chr",
        "replicate" => "repeat",
        "eomonth" => "last_day",
        "datefromparts" => "make_date",
        "datetrunc" => "date_trunc",
        other => other,
    }
}

pub(super) fn operator(op: &BinaryOperator, left: Expr, right: Expr) -> Result<Expr> {
    use BinaryOperator::*;
    let function = match op {
        Plus if left.ty == DataType::Text && right.ty == DataType::Text => ScalarFunction::Concat,
        Plus => ScalarFunction::Add,
        Minus => ScalarFunction::Subtract,
        Multiply => ScalarFunction::Multiply,
        Divide => ScalarFunction::Divide,
        Modulo => ScalarFunction::Modulo,
        StringConcat => ScalarFunction::Concat,
        BitwiseAnd => ScalarFunction::BitAnd,
        BitwiseOr => ScalarFunction::BitOr,
        BitwiseXor | PGExp => ScalarFunction::Power,
        PGStartsWith => ScalarFunction::Prefix,
        PGLikeMatch | PGNotLikeMatch => ScalarFunction::Like,
        PGILikeMatch | PGNotILikeMatch => ScalarFunction::ILike,
        Regexp | PGRegexMatch | PGRegexNotMatch => ScalarFunction::RegexpMatches,
        PGRegexIMatch | PGRegexNotIMatch => {
            let matches = call(ScalarFunction::RegexpMatches, vec![left, right, literal::text("i")])?;
            return Ok(negate_if(*op == PGRegexNotIMatch, matches));
        }
        DuckIntegerDivide | MyIntegerDivide => {
            return call(ScalarFunction::Trunc, vec![call(ScalarFunction::Divide, vec![left, right])?]);
        }
        Xor => {
            return Ok(Expr::compare(
                Comparison::NotEqual,
                coerce::condition(left)?,
                coerce::condition(right)?,
            ));
        }
        _ => return Ok(opaque(&op.to_string(), vec![left, right])),
    };
    Ok(negate_if(
        matches!(op, PGNotLikeMatch | PGNotILikeMatch | PGRegexNotMatch),
        call(function, vec![left, right])?,
    ))
}

fn cast(value: Expr, to: &ast::DataType) -> Result<Expr> {
    let name = to.to_string().to_lowercase();
    let (ty, arguments) = (types::named(&name), types::arguments(&name));
    // `0.5::numeric` keeps the digits that it has.
    if matches!(ty, DataType::Decimal { .. }) && arguments.is_empty() && !name.ends_with("money") {
        match value.as_literal() {
            Some(Value::Text(text)) => return literal::number(text.trim()).and_then(as_decimal),
            _ if value.ty.whole_digits().is_some() => return as_decimal(value),
            _ => {}
        }
    }
    // A cast to a type that we do not model may change the value, as one from a timestamp to TIME does.
    if ty == DataType::Opaque && !matches!(value.ty, DataType::Null | DataType::Text | DataType::Opaque) {
        return Ok(opaque(&format!("::{name}"), vec![value]));
    }
    let value = coerce::cast(value, ty)?;
    match (ty, arguments.as_slice()) {
        (DataType::Text, &[length]) => {
            call(ScalarFunction::Left, vec![value, literal::of(Value::Int(length.into()))])
        }
        _ => Ok(value),
    }
}

fn as_decimal(value: Expr) -> Result<Expr> {
    let ty = value.ty.whole_digits().map_or(value.ty, |whole| DataType::decimal(whole, value.ty.scale()));
    coerce::cast(value, ty)
}

fn extract(part: &str, value: Expr) -> Result<Expr> {
    match DatePart::from_name(part) {
        Some(part) => call(ScalarFunction::Extract(part), vec![value]),
        None => coerce::cast(opaque(&part.to_lowercase(), vec![value]), DataType::Double),
    }
}

fn predicate(name: &str, args: Vec<Expr>) -> Expr {
    Expr::new(ExprKind::Opaque(name.into()), args, DataType::Boolean)
}

impl<'a> Binder<'a> {
    pub(super) fn scalar_function(&mut self, name: &str, written: &[&'a ast::Expr]) -> Result<Expr> {
        // SQL Server names the unit without quotes.
        let unit = match (name, written) {
            (
                "dateadd" | "datediff" | "datepart" | "date_trunc" | "timestampdiff" | "timestampadd",
                [ast::Expr::Identifier(unit), _, ..],
            ) if DatePart::from_name(&unit.value).is_some() && self.find_column(unit)?.is_none() => {
                Some(literal::text(&unit.value))
            }
            _ => None,
        };
        let rest = self.exprs(written[usize::from(unit.is_some())..].iter().copied())?;
        let args: Vec<_> = unit.into_iter().chain(rest).collect();
        let text = |arg: &Expr| arg.as_literal().and_then(Value::as_str).map(str::to_owned);
        let date = |arg: &Expr| coerce::cast(arg.clone(), DataType::Date);
        match (name, args.as_slice()) {
            ("coalesce", [_, ..]) | ("ifnull" | "isnull" | "nvl", [_, _]) => coerce::coalesce(args),
            ("isnull", [value]) => Ok(value.clone().test_null()),
            ("if" | "iif", [test, yes, no]) => {
                case(vec![coerce::condition(test.clone())?], vec![yes.clone(), no.clone()])
            }
            ("charindex" | "locate", [needle, text]) => {
                call(ScalarFunction::Position, vec![text.clone(), needle.clone()])
            }
            ("unistr", [value]) if text(value).is_some() => {
                literal::unicode_escapes(&text(value).unwrap_or_default())
            }
            ("date", [value]) => date(value),
            ("datetime", [value]) if text(value).is_none_or(|text| text != "now") => {
                coerce::cast(value.clone(), DataType::Timestamp)
            }
            ("date_add" | "adddate", [_, _]) => call(ScalarFunction::Add, args),
            ("date_sub" | "subdate", [_, _]) => call(ScalarFunction::Subtract, args),
            ("datediff", [end, start]) => call(ScalarFunction::Subtract, vec![date(end)?, date(start)?]),
            ("dateadd" | "timestampadd", [unit, count, value]) if text(unit).is_some() => {
                let interval = literal::intervals_of(count.clone(), &text(unit).unwrap_or_default())?;
                call(ScalarFunction::Add, vec![value.clone(), interval])
            }
            ("current_date" | "curdate", []) => coerce::cast(opaque(name, args), DataType::Date),
            ("current_timestamp" | "localtimestamp" | "now" | "getdate" | "sysdate" | "sysdatetime", []) => {
                coerce::cast(opaque(name, args), DataType::Timestamp)
            }
            ("random" | "rand", []) => coerce::cast(opaque(name, args), DataType::Double),
            _ => match ScalarFunction::from_name(name) {
                Some(function) => call(function, args),
                None => Ok(opaque(name, args)),
            },
        }
    }

    /// Functions with a grammar of their own.
    pub(super) fn special_form(&mut self, written: &'a ast::Expr) -> Result<Expr> {
        use ast::Expr::*;
        match written {
            Cast { kind, expr, data_type, format } => {
                refuse(&[
                    (matches!(kind, CastKind::TryCast | CastKind::SafeCast), "TRY_CAST"),
                    (format.is_some(), "CAST … FORMAT"),
                ])?;
                cast(self.expr(expr)?, data_type)
            }
            Convert { is_try, expr, data_type, charset: _, target_before_value: _, styles } => {
                refuse(&[(*is_try, "TRY_CONVERT"), (!styles.is_empty(), "CONVERT with a style")])?;
                let value = self.expr(expr)?;
                data_type.as_ref().map_or(Ok(value.clone()), |to| cast(value, to))
            }
            TypedString(ast::TypedString { data_type, value, uses_odbc_syntax: _ }) => {
                cast(self.literal(&value.value)?, data_type)
            }
            Extract { field, syntax: _, expr } => {
                extract(field.to_string().trim_matches('\''), self.expr(expr)?)
            }
            Ceil { expr, field } | Floor { expr, field } => {
                refuse(&[(
                    !matches!(field, CeilFloorKind::DateTimeField(DateTimeField::NoDateTime)),
                    "CEIL or FLOOR to a unit",
                )])?;
                let function =
                    if matches!(written, Ceil { .. }) { ScalarFunction::Ceil } else { ScalarFunction::Floor };
                call(function, vec![self.expr(expr)?])
            }
            Position { expr, r#in } => call(ScalarFunction::Position, self.exprs([&**r#in, expr])?),
            Substring { expr, substring_from, substring_for, special: _, shorthand: _ } => {
                let mut args = self.exprs(
                    [&**expr].into_iter().chain(substring_from.as_deref()).chain(substring_for.as_deref()),
                )?;
                if substring_from.is_none() {
                    args.insert(1, literal::of(plan::Value::Int(1)));
                }
                call(ScalarFunction::Substring, args)
            }
            Trim { trim_where, trim_what, expr, trim_characters } => {
                let function = match trim_where {
                    Some(TrimWhereField::Leading) => ScalarFunction::LTrim,
                    Some(TrimWhereField::Trailing) => ScalarFunction::RTrim,
                    Some(TrimWhereField::Both) | None => ScalarFunction::Trim,
                };
                let characters = trim_what.as_deref().into_iter().chain(trim_characters.iter().flatten());
                call(function, self.exprs([&**expr].into_iter().chain(characters))?)
            }
            RLike { negated, expr, pattern, regexp: _ } => {
                Ok(negate_if(*negated, call(ScalarFunction::RegexpMatches, self.exprs([&**expr, pattern])?)?))
            }
            SimilarTo { negated, expr, pattern, escape_char } => {
                let args = self.exprs([&**expr, pattern].into_iter().chain(escape_char.as_deref()))?;
                Ok(negate_if(*negated, predicate("SIMILAR TO", args)))
            }
            IsJson { expr, negated, .. } => {
                Ok(negate_if(*negated, predicate("IS JSON", vec![self.expr(expr)?])))
            }
            Collate { expr, collation } => {
                let (value, name) = (self.expr(expr)?, &crate::names::last(collation).value);
                let bytewise = ["c", "posix", "binary"].iter().any(|known| known.eq_ignore_ascii_case(name));
                if bytewise {
                    Ok(value)
                } else {
                    coerce::cast(opaque(&format!("COLLATE {name}"), vec![value]), DataType::Text)
                }
            }
            AtTimeZone { timestamp, time_zone } => coerce::cast(
                opaque("AT TIME ZONE", self.exprs([&**timestamp, time_zone])?),
                DataType::Timestamp,
            ),
            Overlay { expr, overlay_what, overlay_from, overlay_for } => Ok(opaque(
                "overlay",
                self.exprs([&**expr, overlay_what, overlay_from].into_iter().chain(overlay_for.as_deref()))?,
            )),
            Array(array) => Ok(opaque("ARRAY", self.exprs(&array.elem)?)),
            CompoundFieldAccess { root, access_chain } => self.subscript(root, access_chain),
            MatchAgainst { columns, match_value, opt_search_modifier: _ } => {
                let mut args = vec![self.literal(&match_value.value)?];
                for column in columns {
                    args.push(self.unqualified(crate::names::last(column))?);
                }
                Ok(predicate("MATCH", args))
            }
            Tuple(_) => Err(Error::unsupported("a row value outside a comparison")),
            GroupingSets(_) | Cube(_) | Rollup(_) => Err(Error::unsupported("a grouping set within another")),
            _ => Err(Error::unsupported(format!("the expression {written}"))),
        }
    }

    /// `tags[1]` and `t.tags[1]`.
    fn subscript(&mut self, root: &'a ast::Expr, chain: &'a [ast::AccessExpr]) -> Result<Expr> {
        use ast::{AccessExpr, Subscript};
        let (value, chain) = match (root, chain) {
            (ast::Expr::Identifier(table), [AccessExpr::Dot(ast::Expr::Identifier(name)), rest @ ..]) => {
                (self.qualified(table, name)?, rest)
            }
            _ => (self.expr(root)?, chain),
        };
        let mut args = vec![value];
        for access in chain {
            let AccessExpr::Subscript(Subscript::Index { index }) = access else {
                return Err(Error::unsupported("a slice or a field of a value"));
            };
            args.push(self.expr(index)?);
        }
        Ok(opaque("[]", args))
    }
}
