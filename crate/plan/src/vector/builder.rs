//! Builds a vector a value at a time, in the least space that holds it.

use std::sync::Arc;

use super::{Bounds, Data, Dictionary, Vector};
use crate::Numeric;
use crate::types::DataType;
use crate::value::{Interval, Value};

/// Past this many different strings, looking for repeats costs more than it saves.
const DICTIONARY_LIMIT: usize = 8192;

#[derive(Clone, Debug)]
enum Items {
    Bool(Vec<bool>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    Numeric(Vec<Numeric>),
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
            DataType::Numeric => Items::Numeric(Vec::new()),
            DataType::Real | DataType::Double => Items::F64(Vec::new()),
            _ if ty.is_stored_as_text() => Items::Text(Vec::new(), Dictionary::default()),
            DataType::Interval => Items::Interval(Vec::new()),
            _ => Items::I32(Vec::new()),
        };
        VectorBuilder {
            ty,
            items,
            bounds: Bounds::EMPTY,
            len: 0,
            valid: Vec::new(),
        }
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
            (Value::Text(text) | Value::Char(text), _) => return self.push_str(text),
            (&Value::Boolean(b), Items::Bool(items)) => items.push(b),
            (&Value::Interval(interval), Items::Interval(items)) => items.push(interval),
            (_, Items::F64(items)) => items.push(value.as_f64().unwrap_or_default()),
            _ => {
                return match (value.stored(self.ty), value.as_numeric()) {
                    (Some(stored), _) => self.push_int(stored),
                    (None, Some(number)) => self.push_numeric(number),
                    (None, None) => panic!("{value} pushed to a vector of {}", self.ty),
                };
            }
        }
        self.len += 1;
    }

    pub fn push_null(&mut self) {
        match &mut self.items {
            Items::Bool(items) => items.push(false),
            Items::I32(items) => items.push(0),
            Items::I64(items) => items.push(0),
            Items::Numeric(items) => items.push(Numeric::default()),
            Items::F64(items) => items.push(0.0),
            Items::Text(codes, _) => codes.push(0),
            Items::Interval(items) => items.push(Interval::default()),
        }
        self.valid.resize(self.len, true);
        self.valid.push(false);
        self.len += 1;
    }

    /// Pushes the integer that stands for a value: see [`Value::stored`].
    #[inline]
    pub fn push_int(&mut self, n: i64) {
        match &mut self.items {
            Items::I32(items) if i32::try_from(n).is_ok() => items.push(n as i32),
            Items::I64(items) => items.push(n),
            Items::Numeric(items) => {
                items.push(Numeric::new(n, self.ty.fixed_scale().unwrap_or(0)))
            }
            _ => {
                self.widen();
                return self.push_int(n);
            }
        }
        self.bounds = self.bounds.including(n);
        self.len += 1;
    }

    fn push_numeric(&mut self, mut number: Numeric) {
        if let Some(scale) = self.ty.fixed_scale() {
            number = number.rescaled(scale);
            if let Some(stored) = number.stored(scale) {
                return self.push_int(stored);
            }
        }
        while !matches!(self.items, Items::Numeric(_)) {
            self.widen();
        }
        if let Items::Numeric(items) = &mut self.items {
            items.push(number);
            self.len += 1;
        }
    }

    pub fn push_str(&mut self, text: &str) {
        let Items::Text(codes, dictionary) = &mut self.items else {
            panic!("text pushed to a vector of {}", self.ty)
        };
        let repeats = dictionary.strings().count() < DICTIONARY_LIMIT;
        codes.push(if repeats {
            dictionary.intern(text)
        } else {
            dictionary.append(text)
        });
        self.len += 1;
    }

    pub fn append(&mut self, vector: &Vector) {
        let whole = vector.valid.is_none() && vector.ty.is_like(self.ty);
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
            Items::Bool(_) | Items::Numeric(_) | Items::Interval(_) => {}
        }
    }

    /// The memory that the rows so far take.
    pub fn bytes(&self) -> usize {
        self.valid.len()
            + match &self.items {
                Items::Bool(_) => self.len,
                Items::I32(_) => 4 * self.len,
                Items::I64(_) | Items::F64(_) => 8 * self.len,
                Items::Interval(_) => 16 * self.len,
                Items::Numeric(_) => size_of::<Numeric>() * self.len,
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
            Items::Numeric(items) => Data::Numeric(trimmed(items)),
            Items::F64(items) => Data::F64(trimmed(items)),
            Items::Text(codes, dictionary) => {
                Data::Text(trimmed(codes), Arc::new(dictionary.finish()))
            }
            Items::Interval(items) => Data::Interval(trimmed(items)),
        };
        if self.valid.is_empty() {
            return Vector::new(self.ty, data, None);
        }
        self.valid.resize(self.len, true);
        Vector::new(self.ty, data, Some(trimmed(self.valid)))
    }

    #[cold]
    fn widen(&mut self) {
        self.items = match &self.items {
            Items::I32(items) => Items::I64(items.iter().map(|&n| n.into()).collect()),
            Items::I64(items) if self.ty.is_decimal() => {
                let scale = self.ty.fixed_scale().unwrap_or(0);
                Items::Numeric(items.iter().map(|&n| Numeric::new(n, scale)).collect())
            }
            _ => panic!("a number pushed to a vector of {}", self.ty),
        };
    }
}
