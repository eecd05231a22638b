//! We read and write values only as PostgreSQL does by default, in UTC. Where a script has `SET` something else,
//! whatever depends on it is refused.

use plan::temporal::Written;
use plan::{Configuration, DataType, Error, Expr, ExprKind, Name, Plan, Result, ScalarFunction};

use crate::names::Words;

/// A setting that is not at its default.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    TimeZone,
    DateStyle,
    IntervalStyle,
    FloatDigits,
    ByteaOutput,
    Monetary,
    /// A backslash escapes in every string.
    Escapes,
    /// `x = NULL` means `x IS NULL`.
    NullEquals,
}

/// Each setting's name, and the values that mean what we do.
const SETTINGS: [(Setting, &str, &str); 8] = [
    (
        Setting::TimeZone,
        "TimeZone",
        "utc gmt etc/utc etc/gmt utc0 z zulu universal 0 +00 +00:00 00:00 system",
    ),
    (
        Setting::DateStyle,
        "DateStyle",
        "iso mdy us noneuro noneuropean",
    ),
    (Setting::IntervalStyle, "IntervalStyle", "postgres"),
    (Setting::FloatDigits, "extra_float_digits", "1 2 3"),
    (Setting::ByteaOutput, "bytea_output", "hex"),
    (
        Setting::Monetary,
        "lc_monetary",
        "c posix c.utf-8 en_us en_us.utf8 en_us.utf-8",
    ),
    (
        Setting::Escapes,
        "standard_conforming_strings",
        "on true 1 yes",
    ),
    (
        Setting::NullEquals,
        "transform_null_equals",
        "off false 0 no",
    ),
];

impl Setting {
    fn bears_on(self, ty: DataType) -> bool {
        match self {
            Setting::TimeZone => matches!(ty, DataType::TimestampTz(_)),
            Setting::DateStyle => ty.is_temporal(),
            Setting::IntervalStyle => ty == DataType::Interval,
            Setting::FloatDigits => ty.is_float(),
            Setting::ByteaOutput => ty == DataType::Bytes,
            Setting::Monetary => ty == DataType::Money,
            Setting::Escapes | Setting::NullEquals => false,
        }
    }

    fn changes(self, expr: &Expr) -> bool {
        let has_type = self.bears_on(expr.ty) || expr.args.iter().any(|arg| self.bears_on(arg.ty));
        let has_text = expr.ty.is_text() || expr.args.iter().any(|arg| arg.ty.is_text());
        let is_changed = match (expr.parts(), self) {
            ((ExprKind::Call(ScalarFunction::Now), _), _) => return false,
            ((ExprKind::Literal(value), _), Setting::Escapes) => {
                value.as_str().is_some_and(|text| text.contains('\\'))
            }
            ((ExprKind::Compare(_), args), Setting::NullEquals) => args
                .iter()
                .any(|arg| arg.as_literal().is_some_and(|value| value.is_null())),
            // These two bear only on output.
            ((ExprKind::Literal(_), _), Setting::FloatDigits | Setting::ByteaOutput) => false,
            ((ExprKind::Literal(value), _), _) => has_type && !value.is_null(),
            ((ExprKind::Cast, [from]), Setting::TimeZone) => {
                has_type && from.ty.unlimited() != expr.ty.unlimited()
            }
            ((ExprKind::Call(_), _), Setting::TimeZone) => has_type,
            ((ExprKind::Cast | ExprKind::Call(_), _), _) => has_type && has_text,
            _ => false,
        };
        is_changed || expr.args.iter().any(|arg| self.changes(arg))
    }
}

/// The refusal for the first changed setting that `matters`.
fn refusal_if(configuration: &Configuration, matters: &dyn Fn(Setting) -> bool) -> Option<Error> {
    if configuration.is_default() {
        return None;
    }
    for (setting, name, defaults) in SETTINGS {
        let value: &[Name] = configuration.get(&name.to_lowercase());
        let is_default = |part: &str| Words(defaults).contains(&part.trim().to_lowercase());
        if !value.iter().all(|list| list.split(',').all(is_default)) && matters(setting) {
            let construct = format!("running this under SET {name} = '{}'", value.join(", "));
            return Some(Error::unsupported(construct));
        }
    }
    None
}

/// `shown` has the types of the columns that will be printed.
pub(super) fn refusal(
    configuration: &Configuration,
    plan: &Plan,
    shown: &[DataType],
) -> Option<Error> {
    refusal_if(configuration, &|setting| {
        shown.iter().any(|&ty| setting.bears_on(ty))
            || plan.any_expr(&mut |expr| setting.changes(expr))
    })
}

/// For a value that a statement computes.
pub(super) fn check_expr(configuration: &Configuration, expr: &Expr) -> Result<()> {
    refusal_if(configuration, &|setting| {
        expr.as_literal().is_none() && setting.changes(expr)
    })
    .map_or(Ok(()), Err)
}

/// For text that is read as a column's type. Most forms mean the same under any setting.
pub(super) fn check_input(
    configuration: &Configuration,
    text: &str,
    ty: DataType,
    has_backslash: bool,
) -> Result<()> {
    let is_ambiguous = |setting: Setting| match setting {
        Setting::Escapes => has_backslash,
        _ if !setting.bears_on(ty) => false,
        Setting::TimeZone => Written::read(text)
            .is_ok_and(|read| read.is_some_and(|written| written.offset.is_none())),
        Setting::DateStyle => {
            text.starts_with(|c: char| c.is_ascii_digit())
                && text.bytes().take(4).any(|byte| !byte.is_ascii_digit())
        }
        Setting::IntervalStyle => text.starts_with('-'),
        Setting::Monetary => true,
        _ => false,
    };
    refusal_if(configuration, &is_ambiguous).map_or(Ok(()), Err)
}
