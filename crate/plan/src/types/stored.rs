//! The room that values take in PostgreSQL's pages.

use super::DataType;
use crate::{Numeric, Value};

/// A value up to this long has a header of one byte. A longer one has four.
const SHORT_BYTES: usize = 126;
/// A longer value is moved out of its row, and leaves a pointer.
const INLINE_BYTES: usize = 2000;
const POINTER_BYTES: usize = 18;

impl DataType {
    /// The bytes of each value and the multiple at which it starts, unless values differ in length.
    pub fn fixed_layout(self) -> Option<(usize, usize)> {
        use DataType::*;
        Some(match self {
            Boolean => (1, 1),
            SmallInt => (2, 2),
            Integer | Real | Date | Enum(_) => (4, 4),
            BigInt | Double | Money | Time(_) | Timestamp(_) | TimestampTz(_) => (8, 8),
            Interval | Opaque("point") => (16, 8),
            Uuid => (16, 1),
            Opaque("macaddr") => (6, 4),
            Opaque("timetz" | "time with time zone") => (12, 8),
            _ => return None,
        })
    }

    /// The bytes of a value that is not NULL, with its header. One of an opaque type is as long as its text.
    pub fn stored_bytes(self, value: &Value) -> usize {
        if let Some((bytes, _)) = self.fixed_layout() {
            return bytes;
        }
        let content = match (value, value.as_str()) {
            (Value::Decimal(number), _) => numeric_bytes(number),
            (Value::Int(number), _) => numeric_bytes(&Numeric::new(*number, 0)),
            // Its text is `\x`, and two digits for each byte.
            (_, Some(text)) if self == DataType::Bytes => text.len().saturating_sub(2) / 2,
            (_, text) => text.map_or(0, str::len),
        };
        match content {
            ..=SHORT_BYTES => content + 1,
            _ if content <= INLINE_BYTES => content + 4,
            _ => POINTER_BYTES,
        }
    }
}

/// Two bytes, and two more for each group of four digits from the point. Groups of zeros at the ends are left out.
fn numeric_bytes(number: &Numeric) -> usize {
    let Numeric::Finite { digits, scale } = number else {
        return 2;
    };
    if number.is_zero() {
        return 2;
    }
    let text = digits.to_string();
    let text = text.trim_start_matches('-');
    let group_of = |place: usize| (place as i64 - i64::from(*scale)).div_euclid(4);
    let zeros = text.len() - text.trim_end_matches('0').len();
    2 + 2 * (group_of(text.len() - 1) - group_of(zeros) + 1) as usize
}
