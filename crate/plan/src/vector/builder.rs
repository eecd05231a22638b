//! Builds a vector a value at a time, in the least space that holds it.

use std::sync::Arc;

use super::{Bounds, Data, Dictionary, Vector};
use crate::decimal;
use crate::types::DataType;
use crate::value::{Interval, Value};

/// Past this many different strings, looking for repeats costs more than it saves.
const DICTIONARY_LIMIT: usize = 8192;

#[derive(Clone, Debug)]
enum Items {
    Bool(Vec<bool>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    I128(Vec<i128>),
    F64(Vec<f64>),
    Text(Vec<u32>, Dictionary),
    Interval(Vec<Interval>),
}

/// Pushing a value of another type than the builder's is a bug in the caller, and panics.
#[derive(Clone, Debug)]
pub struct VectorBuilder {
    ty: DataType,
    items: Items,
    bounds: Bounds,
    len: usize,
    /// Reaches as far as the last NULL.
    valid: Vec<bool>,
}

impl VectorBuilder {
    pub fn new(ty: DataType) -> VectorBuilder {
        let items = match ty {
            DataType::Null | DataType::Boolean => Items::Bool(Vec::new()),
            DataType::Double => Items::F64(Vec::new()),
            DataType::Text | DataType::Opaque => Items::Text(Vec::new(), Dictionary::default()),
            DataType::Interval => Items::Interval(Vec::new()),
            _ => Items::I32(Vec::new()),
        };
        VectorBuilder { ty, items, bounds: Bounds::EMPTY, len: 0, valid: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn push(&mut self, value: &Value) {
        match (value, &mut self.items) {
            (Value::Null, _) => return self.push_null(),
            (Value::Text(text), _) => return self.push_str(text),
            (&Value::Boolean(b), Items::Bool(items)) => items.push(b),
            (&Value::Interval(interval), Items::Interval(items)) => items.push(interval),
            (_, Items::F64(items)) => items.push(value.as_f64().unwrap_or_default()),
            (&Value::Date(days), _) => return self.push_int(days.into()),
            (&Value::Timestamp(micros), _) => return self.push_int(micros),
            _ => {
                match value.as_decimal().and_then(|(n, scale)| decimal::rescale(n, scale, self.ty.scale())) {
                    Some(digits) => return self.push_wide(digits),
                    None => panic!("{value} pushed to a vector of {}", self.ty),
                }
            }
        }
        self.len += 1;
    }

    pub fn push_null(&mut self) {
        match &mut self.items {
            Items::Bool(items) => items.push(false),
            Items::I32(items) => items.push(0),
            Items::I64(items) => items.push(0),
            Items::I128(items) => items.push(0),
            Items::F64(items) => items.push(0.0),
            Items::Text(codes, _) => codes.push(0),
            Items::Interval(items) => items.push(Interval::default()),
        }
        self.valid.resize(self.len, true);
        self.valid.push(false);
        self.len += 1;
    }

    /// Pushes an integer, a decimal without its point, a date's days or a timestamp's microseconds.
    #[inline]
    pub fn push_int(&mut self, n: i64) {
        match &mut self.items {
            Items::I32(items) if i32::try_from(n).is_ok() => items.push(n as i32),
            Items::I64(items) => items.push(n),
            Items::I128(items) => items.push(n.into()),
            _ => {
                self.widen();
                return self.push_int(n);
            }
        }
        self.bounds = self.bounds.including(n);
        self.len += 1;
    }

    /// Like `push_int`, for a decimal that may need more than 64 bits.
    pub fn push_wide(&mut self, n: i128) {
        match (i64::try_from(n), &mut self.items) {
            (Ok(n), _) => self.push_int(n),
            (_, Items::I128(items)) => {
                items.push(n);
                self.len += 1;
            }
            _ => {
                self.widen();
                self.push_wide(n);
            }
        }
    }

    pub fn push_str(&mut self, text: &str) {
        let Items::Text(codes, dictionary) = &mut self.items else {
            panic!("text pushed to a vector of {}", self.ty)
        };
        let repeats = dictionary.strings().count() < DICTIONARY_LIMIT;
        codes.push(if repeats { dictionary.intern(text) } else { dictionary.append(text) });
        self.len += 1;
    }

    pub fn append(&mut self, vector: &Vector) {
        let whole = vector.valid.is_none() && vector.ty.scale() == self.ty.scale();
        match (&vector.data, &mut self.items) {
            (Data::I32(from, bounds), Items::I32(items)) if whole => {
                items.extend_from_slice(from);
                (self.len, self.bounds) = (self.len + from.len(), self.bounds.union(*bounds));
            }
            (Data::I32(from, _), Items::I64(_)) if whole => {
                from.iter().for_each(|&n| self.push_int(n.into()));
            }
            (Data::I64(from, _), Items::I32(_) | Items::I64(_)) if whole => {
                from.iter().for_each(|&n| self.push_int(n));
            }
            (Data::F64(from), Items::F64(items)) if whole => {
                items.extend_from_slice(from);
                self.len += from.len();
            }
            (Data::Text(..), _) => (0..vector.len()).for_each(|row| match vector.text(row) {
                Some(text) => self.push_str(text),
                None => self.push_null(),
            }),
            _ => vector.values().for_each(|value| self.push(&value)),
        }
    }

    /// Makes room for `factor` times the rows so far, so that they need not be moved as more arrive.
    pub fn reserve_times(&mut self, factor: f64) {
        let more = (self.len as f64 * (factor - 1.0)) as usize;
        match &mut self.items {
            Items::I32(items) => items.reserve_exact(more),
            Items::I64(items) => items.reserve_exact(more),
            Items::F64(items) => items.reserve_exact(more),
            Items::Text(codes, dictionary) => {
                codes.reserve_exact(more);
                if dictionary.strings().count() >= DICTIONARY_LIMIT {
                    dictionary.reserve_times(factor);
                }
            }
            Items::Bool(_) | Items::I128(_) | Items::Interval(_) => {}
        }
    }

    /// The memory that the rows so far take.
    pub fn bytes(&self) -> usize {
        self.valid.len()
            + match &self.items {
                Items::Bool(_) => self.len,
                Items::I32(_) => 4 * self.len,
                Items::I64(_) | Items::F64(_) => 8 * self.len,
                Items::I128(_) | Items::Interval(_) => 16 * self.len,
                Items::Text(_, dictionary) => 4 * self.len + dictionary.bytes(),
            }
    }

    pub fn finish(mut self) -> Vector {
        fn trimmed<T>(mut items: Vec<T>) -> super::Buffer<T> {
            items.shrink_to_fit();
            items.into()
        }
        let data = match self.items {
            Items::Bool(items) => Data::Bool(trimmed(items)),
            Items::I32(items) => Data::I32(trimmed(items), self.bounds),
            Items::I64(items) => Data::I64(trimmed(items), self.bounds),
            Items::I128(items) => Data::I128(trimmed(items)),
            Items::F64(items) => Data::F64(trimmed(items)),
            Items::Text(codes, dictionary) => Data::Text(trimmed(codes), Arc::new(dictionary.finish())),
            Items::Interval(items) => Data::Interval(trimmed(items)),
        };
        let valid = (!self.valid.is_empty()).then(|| {
            self.valid.resize(self.len, true);
            trimmed(self.valid)
        });
        Vector { ty: self.ty, data, valid }
    }

    #[cold]
    fn widen(&mut self) {
        self.items = match &self.items {
            Items::I32(items) => Items::I64(items.iter().map(|&n| n.into()).collect()),
            Items::I64(items) => Items::I128(items.iter().map(|&n| n.into()).collect()),
            _ => panic!("an integer pushed to a vector of {}", self.ty),
        };
    }
}
