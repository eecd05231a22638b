//! The bytes of a row or an index entry.
//!
//! Padding depends on where each field ends, so averages alone will not do: a text of 8 bytes takes
//! 8, and one of 9 takes 16. So we follow the chance of each offset, modulo 8, from field to field.

use plan::statistics::ColumnStatistics;
use plan::{DataType, Table};

use super::{LINE_POINTER, column_statistics, type_width};
use crate::Environment;

/// Tuples start at multiples of this.
const ALIGNMENT: usize = 8;
const ROW_HEADER: usize = 23;
const ENTRY_HEADER: usize = 8;
/// The bitmap of NULLs in an index entry, whatever its keys.
const ENTRY_BITMAP: usize = 4;

/// The chance of each remainder of a length.
type Remainders = [f64; ALIGNMENT];

#[derive(Clone)]
pub struct Field {
    pub null_fraction: f64,
    /// This and the next are of the values that are not NULL.
    bytes: f64,
    remainders: Remainders,
    alignment: usize,
}

impl Field {
    pub fn column(env: Environment, table: &Table, position: usize) -> Field {
        let known = column_statistics(env, table, position);
        Field::new(table.columns[position].ty, known)
    }

    pub fn new(ty: DataType, known: Option<&ColumnStatistics>) -> Field {
        let (bytes, remainders, alignment) = match ty.fixed_layout() {
            Some((bytes, alignment)) => (bytes as f64, only(bytes), alignment),
            None => {
                let (bytes, remainders) = lengths(ty, known);
                (bytes, remainders, 1)
            }
        };
        Field {
            null_fraction: known.and_then(|known| known.null_fraction).unwrap_or(0.0),
            bytes,
            remainders,
            alignment,
        }
    }
}

fn only(bytes: usize) -> Remainders {
    std::array::from_fn(|remainder| f64::from(remainder == bytes % ALIGNMENT))
}

/// The average and the remainders of lengths that vary. The common values and the histogram are a sample of them.
fn lengths(ty: DataType, known: Option<&ColumnStatistics>) -> (f64, Remainders) {
    let (mut weight, mut sum, mut remainders) = (0.0, 0.0, [0.0; ALIGNMENT]);
    if let Some(known) = known {
        let each_bound = known.other_fraction() / known.histogram.len() as f64;
        let common = known.common.iter().map(|one| (&one.value, one.fraction));
        for (value, share) in common.chain(known.histogram.iter().map(|it| (it, each_bound))) {
            let bytes = ty.stored_bytes(value);
            weight += share;
            sum += share * bytes as f64;
            remainders[bytes % ALIGNMENT] += share;
        }
    }
    let (sampled, remainders) = (sum / weight, remainders.map(|share| share / weight));
    let any = [1.0 / ALIGNMENT as f64; ALIGNMENT];
    match (known.and_then(|known| known.width), ty) {
        // PostgreSQL's own average is rounded down.
        (Some(width), _) if (sampled - width).abs() < 1.5 && width.fract() == 0.0 => {
            (sampled.clamp(width, width + 1.0), remainders)
        }
        (Some(width), _) if (sampled - width).abs() < 1.5 => (width, remainders),
        (Some(width), _) => (width, any),
        (None, _) if weight > 0.0 => (sampled, remainders),
        (None, DataType::Char(Some(length))) => (f64::from(length + 1), only(length as usize + 1)),
        (None, _) => (type_width(ty).min(type_width(DataType::Text)), any),
    }
}

#[derive(Clone, Copy)]
pub struct Tuple {
    /// On average, with its header and padding.
    pub bytes: f64,
    /// Whether nearly all have the same length.
    pub is_uniform: bool,
}

impl Tuple {
    pub fn in_heap(fields: &[Field]) -> Tuple {
        Tuple::new(fields, ROW_HEADER, fields.len().div_ceil(8))
    }

    pub fn in_index(fields: &[Field]) -> Tuple {
        Tuple::new(fields, ENTRY_HEADER, ENTRY_BITMAP)
    }

    /// Only a tuple with a NULL has the bitmap.
    fn new(fields: &[Field], header: usize, bitmap: usize) -> Tuple {
        let complete: f64 = fields.iter().map(|it| 1.0 - it.null_fraction).product();
        let padded = |bytes: usize| bytes.next_multiple_of(ALIGNMENT) as f64;
        let mut bytes = complete * padded(header) + (1.0 - complete) * padded(header + bitmap);
        let mut offsets = only(0);
        for field in fields {
            let (mut next, present) = ([0.0; ALIGNMENT], 1.0 - field.null_fraction);
            for (offset, chance) in offsets.into_iter().enumerate() {
                let start = offset.next_multiple_of(field.alignment);
                bytes += chance * present * ((start - offset) as f64 + field.bytes);
                next[offset] += chance * field.null_fraction;
                for (length, share) in field.remainders.into_iter().enumerate() {
                    next[(start + length) % ALIGNMENT] += chance * present * share;
                }
            }
            offsets = next;
        }
        for (offset, chance) in offsets.into_iter().enumerate() {
            bytes += chance * (padded(offset) - offset as f64);
        }
        Tuple::averaging(bytes)
    }

    /// An average that is itself a possible length is taken to be the length of all.
    pub fn averaging(bytes: f64) -> Tuple {
        let nearest = (bytes / ALIGNMENT as f64).round() * ALIGNMENT as f64;
        let is_uniform = (bytes - nearest).abs() < 0.01;
        Tuple {
            bytes: if is_uniform { nearest } else { bytes },
            is_uniform,
        }
    }

    /// How many fit in so many bytes. Of lengths that vary, half a tuple's room is left over on average.
    pub fn fitting(self, room: f64) -> f64 {
        let count = room / (self.bytes + LINE_POINTER);
        let whole = if self.is_uniform {
            count.floor()
        } else {
            count - 0.5
        };
        whole.max(1.0)
    }
}
