//! Columns that take any value, as SQLite's do. Such a column has the first type that holds all of its values
//! exactly, and is opaque if they are mixed.

use plan::temporal::Written;
use plan::{Affinity, ColumnDefinition, ColumnId, DataType, Expr, Table, Typing, Value};
use vector::kernel;

use super::define::retype;
use crate::syntax::Flavor;
use crate::{Change, Source, types};

const MIXED: DataType = DataType::Opaque("mixed");
/// Until it is given a value.
pub(super) const UNTYPED: DataType = DataType::Opaque("untyped");

/// The first type and the affinity of a column that is declared so, if it is flexible.
pub(super) fn declared(ty: &str, flavor: Flavor) -> Option<(DataType, Affinity)> {
    let has = |parts: &[&str]| parts.iter().any(|part| ty.contains(part));
    Some(match ty {
        "" => (UNTYPED, Affinity::None),
        // Its values nearly always fit 63 bits, and integers are much the quicker.
        _ if ty.starts_with("bigint") && ty.contains("unsigned") => {
            (DataType::BigInt, Affinity::Numeric)
        }
        _ if flavor != Flavor::Sqlite => return None,
        // SQLite's own rules, in its order.
        _ if has(&["int"]) => (DataType::BigInt, Affinity::Numeric),
        _ if has(&["char", "clob", "text"]) => (DataType::Text, Affinity::Text),
        _ if has(&["blob"]) => (DataType::Bytes, Affinity::None),
        _ if has(&["real", "floa", "doub"]) => (DataType::Double, Affinity::Numeric),
        "any" => (UNTYPED, Affinity::None),
        _ => match types::named(ty).unlimited() {
            DataType::Decimal { .. } => (types::named(ty), Affinity::Numeric),
            DataType::Money => (DataType::Numeric, Affinity::Numeric),
            named @ (DataType::Boolean | DataType::Numeric | DataType::Time(_)) => {
                (named, Affinity::Numeric)
            }
            named if named.is_temporal() => (named, Affinity::Numeric),
            _ => (UNTYPED, Affinity::Numeric),
        },
    })
}

/// A literal as SQLite would store it in a column of this affinity.
pub(super) fn with_affinity(value: Value, ty: DataType, affinity: Affinity) -> Expr {
    let number = |text: &str| {
        let is_plain = text.bytes().all(|byte| b"0123456789+-.eE".contains(&byte));
        match (text.parse(), text.parse::<f64>()) {
            (Ok(integer), _) => Some(Value::Int(integer)),
            (_, Ok(real)) if is_plain && real.is_finite() => Some(Value::Double(real)),
            _ => None,
        }
    };
    let stored = match (&value, affinity) {
        (Value::Null, _) => return Expr::null(DataType::Null),
        _ if ty == DataType::Bytes => return Expr::literal(value, ty),
        (_, Affinity::Text) => value.to_string().as_str().into(),
        (Value::Text(text), Affinity::Numeric) => number(text.trim()).unwrap_or(value),
        // A dump prints a double with more digits than it has.
        (Value::Decimal(number), _)
            if number.scale() > 0 || number.to_f64().abs() > u64::MAX as f64 =>
        {
            Value::Double(number.to_f64())
        }
        _ => value,
    };
    super::literal::of(stored)
}

/// The literal as a value of `ty`, if that loses nothing.
pub(super) fn fitted(literal: &Expr, ty: DataType) -> Option<Value> {
    use DataType::*;
    let value = literal.as_literal()?;
    match (value, ty) {
        (Value::Null, _) => Some(Value::Null),
        _ if ty == MIXED => Some(value.to_string().as_str().into()),
        _ if (ty == Bytes) != (literal.ty == Bytes) => None,
        (Value::Text(_), Text) | (Value::Double(_), Double) => Some(value.clone()),
        (Value::Text(text), Boolean) if text.contains(char::is_alphabetic) => {
            Value::parse(text, ty)
        }
        (Value::Text(text), Date | Time(_) | Timestamp(_) | TimestampTz(_)) => {
            // SQLite's dates are in the ISO form. Any other is just text.
            let Written { date, time, offset } = Written::read(text).ok()??;
            let is_iso = date.is_none() || text.find('-') == Some(4);
            let loses_part = match ty {
                Date => time.is_some(),
                Time(_) => date.is_some() || offset.is_some(),
                Timestamp(_) => offset.is_some(),
                _ => false,
            };
            if is_iso && !loses_part {
                Value::parse(text, ty)
            } else {
                None
            }
        }
        (Value::Int(bit @ (0 | 1)), Boolean) => Some(Value::Boolean(*bit == 1)),
        (Value::Boolean(_), _) if ty.is_numeric() => kernel::cast_value(value, ty).ok(),
        (Value::Int(_) | Value::Decimal(_) | Value::Double(_), _) if ty.is_numeric() => {
            let exact = |value: &Value| plan::Numeric::parse(&value.to_string());
            let stored = kernel::cast_value(&Value::Decimal(exact(value)?), ty).ok()?;
            Some(stored).filter(|stored| exact(stored) == exact(value))
        }
        _ if literal.ty.is_like(ty) => Some(value.clone()),
        _ => None,
    }
}

/// The next type to try, which holds every value that this one does.
fn wider(ty: DataType) -> DataType {
    match ty {
        DataType::Boolean => DataType::BigInt,
        DataType::BigInt | DataType::Decimal { .. } | DataType::Double => DataType::Numeric,
        DataType::Date => DataType::TIMESTAMP,
        DataType::Timestamp(_) => DataType::TIMESTAMP_TZ,
        _ => MIXED,
    }
}

/// Makes room in a flexible column for its default, and gives that the column's type.
pub(super) fn admit_default(column: &mut ColumnDefinition, mut default: Expr) -> Expr {
    if column.ty == UNTYPED || default.as_literal().is_some() {
        let mut widening = Widening::new(&Table::new("", vec![column.clone()]));
        match default.as_literal() {
            Some(_) => widening.admit_literals(0, &[&default]),
            None => widening.admit_type(0, default.ty),
        }
        *column = widening.table.columns.remove(0);
    }
    // SQLite's clock has neither a zone nor fractions of a second.
    if default.ty == DataType::TIMESTAMP_TZ {
        default = default.cast(DataType::Timestamp(0));
    }
    match fitted(&default, column.ty) {
        Some(value) => Expr::literal(value, column.ty),
        None => default.cast(column.ty),
    }
}

/// Widens the flexible columns of a table for the values that a statement brings.
pub(super) struct Widening {
    pub table: Table,
    sources: Vec<Source>,
}

impl Widening {
    pub fn new(table: &Table) -> Widening {
        Widening {
            table: table.clone(),
            sources: Source::unchanged(table),
        }
    }

    pub fn admit_literals(&mut self, at: usize, literals: &[&Expr]) {
        if let Some(first) = literals.iter().find(|literal| literal.ty != DataType::Null) {
            self.admit(at, first.ty, &|ty| {
                literals.iter().all(|literal| fitted(literal, ty).is_some())
            });
        }
    }

    /// For a query's column, of which only the type is known.
    pub fn admit_type(&mut self, at: usize, given: DataType) {
        let affinity = match self.table.columns[at].typing {
            Typing::Flexible { affinity, .. } if given != DataType::Null => affinity,
            _ => return,
        };
        let holds = |ty: DataType| {
            ty == MIXED
                || given.widens_to(ty)
                || (given.is_numeric() && matches!(ty, DataType::Double | DataType::Numeric))
                || (affinity == Affinity::Text && ty == DataType::Text)
        };
        self.admit(at, given, &holds);
    }

    /// NULL stands for MySQL's zero date even where NULL is forbidden, and SQLite allows it in a primary key.
    pub fn admit_null(&mut self, at: usize, flavor: Flavor) {
        let table = &mut self.table;
        let (is_key, column) = (table.is_in_primary_key(at), &mut table.columns[at]);
        let is_allowed = match flavor {
            Flavor::MySql => column.ty.is_temporal(),
            Flavor::Sqlite => is_key && column.numbering.is_none(),
            _ => false,
        };
        if is_allowed {
            column.nullable = true;
            if is_key {
                table.unique.extend(table.primary_key.take());
            }
        }
    }

    fn admit(&mut self, at: usize, natural: DataType, holds: &dyn Fn(DataType) -> bool) {
        let column = &mut self.table.columns[at];
        let Typing::Flexible { has_values, .. } = &mut column.typing else {
            return;
        };
        let (had_values, old) = (std::mem::replace(has_values, true), column.ty);
        let (mut ty, mut stored) = (old, Expr::column(ColumnId(at as u32), old));
        while !holds(ty) && ty != MIXED {
            // Each step of the way, so that true is 1 again.
            if ty == DataType::Boolean {
                stored = stored.cast(wider(ty));
            }
            ty = wider(ty);
        }
        // What was declared has no hold on a column that is still empty.
        if ty == MIXED && !had_values {
            ty = if natural.is_integer() {
                DataType::BigInt
            } else {
                natural.base()
            };
            while !holds(ty) && ty != MIXED {
                ty = wider(ty);
            }
        }
        if ty != old {
            self.sources[at] = Source::Converted(at, stored.cast(DataType::Text).cast(ty));
            retype(&mut self.table, at, ty);
        }
    }

    pub fn finish(self, old: &Table) -> Option<Change> {
        let Widening { table, sources } = self;
        if table.columns == old.columns {
            return None;
        }
        Some(Change::AlterTable { table, sources })
    }
}
