//! Columns of values. Tables, samples and the batches that flow between operators are made of them.
//!
//! Only the container is here, because statistics hold samples of rows. Everything that computes on
//! columns is in the `vector` crate.

mod buffer;
mod builder;
mod strings;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

pub use buffer::Buffer;
pub use builder::VectorBuilder;
pub use strings::{Dictionary, Strings};

use crate::Numeric;
use crate::types::DataType;
use crate::value::{Interval, Value};

/// In a list of rows to gather, stands for a row of NULLs.
pub const NO_ROW: u32 = u32::MAX;

/// No value of a vector lies outside its bounds, which need not be tight. They let arithmetic skip
/// its overflow checks, and hash tables address keys directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    /// The bounds of no values.
    pub const EMPTY: Bounds = Bounds {
        low: i64::MAX,
        high: i64::MIN,
    };

    pub fn of(values: &[i64]) -> Bounds {
        values
            .iter()
            .copied()
            .fold(Bounds::EMPTY, Bounds::including)
    }

    pub fn union(self, other: Bounds) -> Bounds {
        Bounds {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    pub fn including(self, n: i64) -> Bounds {
        self.union(Bounds { low: n, high: n })
    }

    /// How many integers lie within.
    pub fn span(self) -> u64 {
        if self.low > self.high {
            0
        } else {
            self.high.abs_diff(self.low).saturating_add(1)
        }
    }

    pub fn magnitude(self) -> u64 {
        if self.low > self.high {
            0
        } else {
            self.low.unsigned_abs().max(self.high.unsigned_abs())
        }
    }
}

/// How values are stored. Those that an integer stands for (see [`Value::stored`]) take whichever width
/// holds them. What lies under a NULL is arbitrary.
#[derive(Clone, Debug)]
pub enum Data {
    Bool(Buffer<bool>),
    I32(Buffer<i32>, Bounds),
    I64(Buffer<i64>, Bounds),
    /// Values of type `Numeric`, and decimals of which some are too long for 64 bits or are NaN.
    Numeric(Buffer<Numeric>),
    /// Doubles, and reals too.
    F64(Buffer<f64>),
    /// Codes into the strings. Different codes may name equal strings.
    Text(Buffer<u32>, Arc<Strings>),
    Interval(Buffer<Interval>),
}

/// Applies a method to the buffer, whatever it holds.
macro_rules! map_buffer {
    ($data:expr, $method:ident($argument:expr)) => {
        match $data {
            Data::Bool(items) => Data::Bool(items.$method($argument)),
            Data::I32(items, bounds) => Data::I32(items.$method($argument), *bounds),
            Data::I64(items, bounds) => Data::I64(items.$method($argument), *bounds),
            Data::Numeric(items) => Data::Numeric(items.$method($argument)),
            Data::F64(items) => Data::F64(items.$method($argument)),
            Data::Text(codes, strings) => Data::Text(codes.$method($argument), strings.clone()),
            Data::Interval(items) => Data::Interval(items.$method($argument)),
        }
    };
}

/// An immutable column. Cloning and slicing copy no values.
#[derive(Clone, Debug)]
pub struct Vector {
    pub ty: DataType,
    pub data: Data,
    /// Which rows are not NULL; `None` if that is all of them.
    pub valid: Option<Buffer<bool>>,
}

impl Vector {
    /// The values must already have the type.
    pub fn from_values<'a>(ty: DataType, values: impl IntoIterator<Item = &'a Value>) -> Vector {
        let mut builder = VectorBuilder::new(ty);
        values.into_iter().for_each(|value| builder.push(value));
        builder.finish()
    }

    #[inline]
    pub fn new(ty: DataType, data: Data, valid: Option<Buffer<bool>>) -> Vector {
        Vector { ty, data, valid }
    }

    pub fn from_bools(values: Buffer<bool>, valid: Option<Buffer<bool>>) -> Vector {
        Vector::new(DataType::Boolean, Data::Bool(values), valid)
    }

    pub fn from_ints(ty: DataType, values: Vec<i64>) -> Vector {
        let bounds = Bounds::of(&values);
        Vector::new(ty, Data::I64(values.into(), bounds), None)
    }

    pub fn nulls(ty: DataType, len: usize) -> Vector {
        Vector::from_values(ty, [&Value::Null]).repeat(len)
    }

    pub fn len(&self) -> usize {
        self.shape().0
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn is_null(&self, row: usize) -> bool {
        self.valid.as_ref().is_some_and(|valid| !valid[row])
    }

    pub fn get(&self, row: usize) -> Value {
        if self.is_null(row) {
            return Value::Null;
        }
        match &self.data {
            Data::Bool(items) => Value::Boolean(items[row]),
            Data::I32(items, _) => Value::from_stored(items[row].into(), self.ty),
            Data::I64(items, _) => Value::from_stored(items[row], self.ty),
            Data::Numeric(items) => Value::Decimal(items[row].clone()),
            Data::F64(items) if self.ty == DataType::Real => Value::Real(items[row] as f32),
            Data::F64(items) => Value::Double(items[row]),
            Data::Text(codes, strings) if self.ty.is_padded() => {
                Value::Char(strings.get(codes[row]).into())
            }
            Data::Text(codes, strings) => strings.get(codes[row]).into(),
            Data::Interval(items) => Value::Interval(items[row]),
        }
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = Value> {
        (0..self.len()).map(|row| self.get(row))
    }

    /// A row's text, without a copy. `None` for NULL, and for other types.
    pub fn text(&self, row: usize) -> Option<&str> {
        match &self.data {
            Data::Text(codes, strings) if !self.is_null(row) => Some(strings.get(codes[row])),
            _ => None,
        }
    }

    /// The same rows without the padding that comparisons ignore, so that their bytes can be compared.
    pub fn unpadded(&self) -> Cow<'_, Vector> {
        let (Data::Text(codes, strings), true) = (&self.data, self.ty.is_padded()) else {
            return Cow::Borrowed(self);
        };
        let mut trimmed = Strings::default();
        let codes = codes
            .iter()
            .map(|&code| trimmed.push(strings.get(code).trim_end_matches(' ')))
            .collect();
        let data = Data::Text(codes, Arc::new(trimmed));
        Cow::Owned(Vector::new(DataType::Text, data, self.valid.clone()))
    }

    /// The stored integers, if they are no wider than 64 bits.
    pub fn ints(&self) -> Option<Cow<'_, [i64]>> {
        match &self.data {
            Data::I32(items, _) => Some(items.iter().map(|&n| i64::from(n)).collect()),
            Data::I64(items, _) => Some(Cow::Borrowed(items)),
            _ => None,
        }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        match self.data {
            Data::I32(_, bounds) | Data::I64(_, bounds) => Some(bounds),
            _ => None,
        }
    }

    pub fn slice(&self, rows: Range<usize>) -> Vector {
        let valid = self.valid.as_ref().map(|valid| valid.slice(rows.clone()));
        Vector::new(self.ty, map_buffer!(&self.data, slice(rows)), valid)
    }

    /// The given rows, in that order.
    pub fn gather(&self, rows: &[u32]) -> Vector {
        let valid = self.valid.as_ref().map(|valid| valid.gather(rows));
        Vector::new(self.ty, map_buffer!(&self.data, gather(rows)), valid)
    }

    /// Like `gather`, where some rows may be [`NO_ROW`].
    pub fn gather_padded(&self, rows: &[u32]) -> Vector {
        let mut gathered = self.gather(rows);
        gathered
            .valid
            .get_or_insert_with(|| rows.iter().map(|&row| row != NO_ROW).collect());
        gathered
    }

    /// The first row, `len` times.
    pub fn repeat(&self, len: usize) -> Vector {
        self.gather(&vec![0; len])
    }

    /// The parts must already have the type.
    pub fn concat(ty: DataType, parts: &[Vector]) -> Vector {
        if let [only] = parts {
            return only.clone();
        }
        if let Some(Data::Text(_, strings)) = parts.first().map(|first| &first.data)
            && let Some(codes) = codes_into(strings, parts)
        {
            let mut valid = None;
            if parts.iter().any(|part| part.valid.is_some()) {
                let rows = parts
                    .iter()
                    .flat_map(|part| (0..part.len()).map(|row| !part.is_null(row)));
                valid = Some(rows.collect());
            }
            return Vector::new(ty, Data::Text(codes.into(), strings.clone()), valid);
        }
        let mut builder = VectorBuilder::new(ty);
        parts.iter().for_each(|part| builder.append(part));
        builder.finish()
    }

    /// The memory that the rows take, with their share of the strings.
    pub fn bytes(&self) -> usize {
        let (len, width) = self.shape();
        let strings = match &self.data {
            Data::Text(_, strings) => {
                let average = strings.bytes().div_ceil(strings.count());
                strings.bytes().min(average.saturating_mul(2 * len))
            }
            Data::Numeric(items) => items.iter().map(Numeric::heap_bytes).sum(),
            _ => 0,
        };
        len * (width + usize::from(self.valid.is_some())) + strings
    }

    /// The bytes that a row takes, its string aside.
    pub fn width(&self) -> usize {
        self.shape().1
    }

    fn shape(&self) -> (usize, usize) {
        fn of<T>(items: &[T]) -> (usize, usize) {
            (items.len(), size_of::<T>())
        }
        match &self.data {
            Data::Bool(items) => of(items),
            Data::I32(items, _) => of(items),
            Data::I64(items, _) => of(items),
            Data::Numeric(items) => of(items),
            Data::F64(items) => of(items),
            Data::Text(codes, _) => of(codes),
            Data::Interval(items) => of(items),
        }
    }
}

/// The parts' codes, one after another, if they all name the same strings.
fn codes_into(shared: &Arc<Strings>, parts: &[Vector]) -> Option<Vec<u32>> {
    let mut all: Vec<&[u32]> = Vec::new();
    for part in parts {
        match &part.data {
            Data::Text(codes, strings) if Arc::ptr_eq(strings, shared) => all.push(codes),
            _ => return None,
        }
    }
    Some(all.concat())
}
