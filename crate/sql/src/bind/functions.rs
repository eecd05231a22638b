//! Scalar functions, under the many names that engines give them. One that we lack is opaque: it can be planned,
//! but not run.

use plan::function::DatePart;
use plan::{DataType, Expr, Result, ScalarFunction, Value};
use sqlparser::ast;

use super::coerce::{self, call, opaque};
use super::expr::case;
use super::{Binder, comparison, literal};
use crate::names::Words;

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
        "rand" => "random",
        "uuid_generate_v4" | "uuidv4" | "uuid" | "newid" => "gen_random_uuid",
        "transaction_timestamp"
        | "statement_timestamp"
        | "clock_timestamp"
        | "sysdatetimeoffset" => "now",
        "getdate" | "getutcdate" | "sysdate" | "sysdatetime" | "sysutcdatetime"
        | "utc_timestamp" => "localtimestamp",
        "curdate" | "today" => "current_date",
        "curtime" => "localtime",
        other => other,
    }
}

pub(super) fn extract(part: &str, value: Expr) -> Result<Expr> {
    match DatePart::from_name(part) {
        Some(part) if !coerce::is_unknown(&value) => {
            call(ScalarFunction::Extract(part), vec![value])
        }
        _ => coerce::cast(opaque(&part.to_lowercase(), vec![value]), DataType::Numeric),
    }
}

/// `SUBSTRING(text FROM …)` takes a position or a regular expression.
pub(super) fn substring(args: Vec<Expr>) -> Result<Expr> {
    let is_pattern = args[1..].iter().all(|arg| arg.ty.is_text());
    match args.len() {
        2 if is_pattern => call(ScalarFunction::RegexpExtract, args),
        3 if is_pattern => coerce::cast(opaque("substring with SIMILAR", args), DataType::Text),
        _ => call(ScalarFunction::Substring, args),
    }
}

/// `year(x)` and its like, which other engines have, give an integer.
fn whole_part(part: DatePart, mut value: Expr) -> Result<Expr> {
    if value.ty == DataType::Date && !part.is_in(DataType::Date) {
        value = coerce::cast(value, DataType::TIMESTAMP)?;
    }
    let exact = call(ScalarFunction::Extract(part), vec![value])?;
    if exact.ty.fixed_scale() == Some(0) {
        let args = exact.args.iter().cloned();
        return Ok(Expr::new(exact.kind.clone(), args, DataType::BigInt));
    }
    if part == DatePart::Epoch {
        return Ok(exact);
    }
    coerce::cast(call(ScalarFunction::Trunc, vec![exact])?, DataType::BigInt)
}

/// PostgreSQL's overloads that we lack, of functions that we have.
fn is_other_overload(function: ScalarFunction, args: &[Expr]) -> bool {
    use ScalarFunction::*;
    match (function, args) {
        (RegexpReplace, [_, _, _, start, ..]) => !start.ty.is_text(),
        (ToChar, [value, _]) => value.ty.casts_implicitly_to(DataType::Interval),
        (DateTrunc, [_, _, _]) | (ToTimestamp | Length, [_, _]) | (Random, [_, ..]) => true,
        (AtTimeZone, [_, value]) => matches!(value.ty, DataType::Time(_)),
        _ => false,
    }
}

fn text(arg: &Expr) -> Option<&str> {
    arg.as_literal()?.as_str()
}

impl<'a> Binder<'a> {
    pub(super) fn scalar_function(
        &mut self,
        name: &str,
        written: &[&'a ast::Expr],
    ) -> Result<Expr> {
        let args = self.call_arguments(name, written)?;
        self.scalar_call(name, args)
    }

    pub(super) fn call_arguments(
        &mut self,
        name: &str,
        written: &[&'a ast::Expr],
    ) -> Result<Vec<Expr>> {
        // SQL Server names the unit without quotes.
        let take_units = Words("dateadd datediff datepart date_trunc timestampdiff timestampadd");
        if let [ast::Expr::Identifier(unit), _, ..] = written
            && take_units.contains(name)
            && DatePart::from_name(&unit.value).is_some()
            && self.find_column(unit)?.is_none()
        {
            let rest = self.exprs(written[1..].iter().copied())?;
            return Ok([vec![literal::text(&unit.value)], rest].concat());
        }
        self.exprs(written.iter().copied())
    }

    pub(super) fn scalar_call(&mut self, name: &str, args: Vec<Expr>) -> Result<Expr> {
        if let Some(reading) = self.clock_function(name, &args)? {
            return Ok(reading);
        }
        match (name, args.as_slice()) {
            ("coalesce", [_, ..]) | ("ifnull" | "isnull" | "nvl", [_, _]) => coerce::coalesce(args),
            ("nullif", [value, other]) => comparison::null_if(value.clone(), other.clone()),
            ("greatest" | "least", [_, ..]) => {
                let function = match name {
                    "least" => ScalarFunction::Least,
                    _ => ScalarFunction::Greatest,
                };
                let (args, ty) = coerce::unify(args)?;
                Ok(Expr::call(function, args, ty))
            }
            ("isnull", [value]) => Ok(value.clone().test_null()),
            ("if" | "iif", [test, yes, no]) => case(
                vec![coerce::condition(test.clone())?],
                vec![yes.clone(), no.clone()],
            ),
            ("charindex" | "locate", [needle, text]) => {
                call(ScalarFunction::Position, vec![text.clone(), needle.clone()])
            }
            ("unistr", [value]) if text(value).is_some() => {
                literal::unicode_escapes(text(value).unwrap_or_default())
            }
            ("substring", [_, _, ..]) => substring(args),
            // Only the operators see a CHAR's padding.
            ("regexp_like", [text, rest @ ..]) if text.ty.is_padded() => {
                let unpadded = coerce::cast(text.clone(), DataType::Text)?;
                call(ScalarFunction::RegexpMatches, [&[unpadded], rest].concat())
            }
            ("regexp_matches", _) => Ok(opaque(name, args)),
            ("regexp_extract" | "regexp_substr", [_, _]) => call(
                ScalarFunction::RegexpExtract,
                [args, vec![literal::of(Value::Int(0))]].concat(),
            ),
            ("date", [value]) => self.explicit_cast(value.clone(), DataType::Date),
            ("datetime", [value]) => self.explicit_cast(value.clone(), DataType::TIMESTAMP),
            ("date_add" | "adddate", [_, _]) => call(ScalarFunction::Add, args),
            ("date_sub" | "subdate", [_, _]) => call(ScalarFunction::Subtract, args),
            ("datediff", [_, _]) => {
                let dates = args
                    .into_iter()
                    .map(|arg| coerce::cast(arg, DataType::Date));
                call(ScalarFunction::Subtract, dates.collect::<Result<_>>()?)
            }
            ("dateadd" | "timestampadd", [unit, count, value]) if text(unit).is_some() => {
                let interval =
                    literal::intervals_of(count.clone(), text(unit).unwrap_or_default())?;
                call(ScalarFunction::Add, vec![value.clone(), interval])
            }
            ("age", [moment]) => {
                let today = coerce::cast(self.now(), DataType::Date)?;
                call(ScalarFunction::Age, vec![today, moment.clone()])
            }
            ("random", []) => Ok(self.random(ScalarFunction::Random)),
            ("gen_random_uuid", []) => Ok(self.random(ScalarFunction::RandomUuid)),
            _ => match (ScalarFunction::from_name(name), args.as_slice()) {
                (Some(ScalarFunction::Extract(part)), [value]) => whole_part(part, value.clone()),
                (Some(function), _) if !is_other_overload(function, &args) => call(function, args),
                _ => Ok(opaque(name, args)),
            },
        }
    }

    /// `now()`, `current_date`, `localtimestamp(0)` and their kin.
    fn clock_function(&mut self, name: &str, args: &[Expr]) -> Result<Option<Expr>> {
        let digits = match args.first().map(Expr::as_literal) {
            None => plan::types::SECOND_DIGITS,
            Some(Some(&Value::Int(digits @ 0..=6))) => digits as u8,
            Some(_) => return Ok(None),
        };
        let ty = match name {
            "now" | "current_timestamp" => DataType::TimestampTz(digits),
            "localtimestamp" => DataType::Timestamp(digits),
            "localtime" => DataType::Time(digits),
            "current_date" => DataType::Date,
            _ => return Ok(None),
        };
        coerce::cast(self.now(), ty).map(Some)
    }
}
