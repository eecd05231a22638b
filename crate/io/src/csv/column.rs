//! Reads a column's cells as its type.

use std::ops::RangeInclusive;

use plan::vector::VectorBuilder;
use plan::{DataType, Numeric, Value, temporal};

use super::cell::{self, Reading};
use super::moment::{self, Detail};
use super::number::{self, Plain};
use super::survey::Candidate;

/// A cell, and what its quotes say about it.
#[derive(Clone, Copy)]
pub enum Cell<'a> {
    /// Whatever it spells.
    Open(&'a str),
    /// Text, whatever it spells, unless the column's type is stated.
    Text(&'a str),
    /// The empty text in a column of text, and NULL in any other.
    Empty,
}

pub struct ColumnReader {
    /// How the cells that were surveyed are written.
    pub surveyed: Candidate,
    pub ty: DataType,
    /// What the type's `stored_range` gives, which is too slow to ask for each cell.
    pub range: Option<RangeInclusive<i64>>,
    /// The type was declared or chosen, so a cell is cast to it as SQL would.
    pub is_stated: bool,
    /// An empty cell is the empty text where NULL is forbidden.
    pub keeps_empty: bool,
    /// The reading is a guess that no cell has tested yet, so only cells that need none are taken.
    pub is_tentative: bool,
    /// The first word, such as NA, that was read as NULL.
    pub null_word: Option<String>,
    /// The first cell, such as 10%, that was read as hundredths.
    pub percentage: Option<String>,
    pub builder: VectorBuilder,
}

impl ColumnReader {
    /// False if the cell is not of the column's type. For a type that was inferred, the survey was too short.
    #[inline(always)]
    pub fn push(&mut self, cell: Cell) -> bool {
        let field = match cell {
            Cell::Open(field) => field,
            Cell::Text(field)
                if self.is_stated || (self.ty == DataType::Text && !self.is_tentative) =>
            {
                field
            }
            Cell::Text(_) => return false,
            Cell::Empty if self.holds_any_text() => return self.push_parsed(""),
            Cell::Empty => "",
        };
        if field.is_empty() && !(self.keeps_empty && self.holds_any_text()) {
            self.builder.push_null();
            return true;
        }
        if self.is_tentative && !self.is_beyond_doubt(field) {
            return false;
        }
        if matches!(self.ty, DataType::Text) {
            self.builder.push_str(field);
            return true;
        }
        self.push_usual(field.trim_ascii()) || self.push_unusual(field)
    }

    fn holds_any_text(&self) -> bool {
        self.ty.is_text() || self.ty.is_opaque()
    }

    fn is_beyond_doubt(&self, field: &str) -> bool {
        let digits = field.bytes().take_while(u8::is_ascii_digit).count();
        match self.surveyed.reading {
            Reading::Number(_) => digits == field.len() || !field.contains(['.', ',']),
            Reading::Date { .. } if digits == 4 => true,
            _ => cell::is_missing(field.trim()),
        }
    }

    /// The quick way, for a cell that is plainly of the column's type.
    #[inline]
    fn push_usual(&mut self, cell: &str) -> bool {
        match self.surveyed.reading {
            Reading::Number(point) => {
                Plain::read(cell, point).is_some_and(|plain| self.push_plain(plain))
            }
            Reading::Date { day_first } => {
                let Some(moment) = moment::read(cell, day_first) else {
                    return false;
                };
                let stored = match (self.ty, moment.detail) {
                    (DataType::Date, Detail::Date | Detail::Infinite) => {
                        temporal::date_of(moment.micros).into()
                    }
                    (DataType::TIMESTAMP, Detail::Date | Detail::Clock | Detail::Infinite) => {
                        moment.micros
                    }
                    (DataType::TIMESTAMP_TZ, Detail::Zone | Detail::Infinite) => moment.micros,
                    _ => return false,
                };
                self.builder.push_int(stored);
                true
            }
            Reading::Time => {
                let Some(micros) = moment::time(cell) else {
                    return false;
                };
                self.builder.push_int(micros);
                true
            }
            Reading::Boolean => self.push_some(cell::boolean(cell).map(Value::Boolean)),
            Reading::Text => false,
        }
    }

    #[inline]
    fn push_plain(&mut self, plain: Plain) -> bool {
        match self.ty {
            DataType::Double if plain.is_short() => {
                let double = plan::numeric::to_f64(plain.digits, plain.scale);
                self.builder.push(&Value::Double(double));
            }
            DataType::Numeric if plain.is_short() => {
                self.builder
                    .push(&Value::Decimal(Numeric::new(plain.digits, plain.scale)));
            }
            _ => match self.stored(plain) {
                Some(stored) => self.builder.push_int(stored),
                None => return false,
            },
        }
        true
    }

    /// The integer that stands for the number in a column of integers or decimals, if it fits unrounded.
    #[inline]
    fn stored(&self, Plain { digits, scale }: Plain) -> Option<i64> {
        let zeros = self.ty.fixed_scale()?.checked_sub(scale)?;
        if zeros > 0 && !self.is_stated && !self.surveyed.pads {
            return None;
        }
        let stored = digits.checked_mul(10i64.checked_pow(zeros.into())?)?;
        if self.range.as_ref()?.contains(&stored) {
            Some(stored)
        } else {
            None
        }
    }

    #[cold]
    fn push_unusual(&mut self, field: &str) -> bool {
        if self.holds_any_text() || matches!(self.ty, DataType::Enum(_) | DataType::Bytes) {
            return self.push_parsed(field);
        }
        let cell = field.trim();
        let holds_nan = self.ty.is_float() || self.ty.is_decimal();
        if cell::is_missing(cell) || (cell == "NaN" && self.is_stated && !holds_nan) {
            if !cell.is_empty() && self.null_word.is_none() {
                self.null_word = Some(cell.into());
            }
            self.builder.push_null();
            return true;
        }
        if self.is_stated {
            if let Reading::Number(point) = self.surveyed.reading
                && let Some(fraction) = number::read_percentage(cell, point)
            {
                self.percentage.get_or_insert_with(|| cell.into());
                return self.push_parsed(&fraction);
            }
            return self.push_parsed(&self.spelled(cell));
        }
        let Reading::Number(point) = self.surveyed.reading else {
            return self.push_usual(cell);
        };
        let Some(number) = number::read(cell, point) else {
            return false;
        };
        self.surveyed.see_number(&number)
            && self.surveyed.data_type() == self.ty
            && self.push_parsed(&number.text)
    }

    /// A cell as SQL would spell it.
    fn spelled(&self, cell: &str) -> String {
        match self.surveyed.reading {
            Reading::Number(point) => {
                let text =
                    number::read(cell, point).map_or_else(|| cell.into(), |number| number.text);
                match text.split_once('.') {
                    // A spreadsheet's 3.00 is a whole number.
                    Some((whole, zeros))
                        if self.ty.is_integer() && zeros.bytes().all(|digit| digit == b'0') =>
                    {
                        whole.into()
                    }
                    _ => text,
                }
            }
            Reading::Date { day_first } => match moment::read(cell, day_first) {
                // The type decides what becomes of the zone, which follows the clock.
                Some(zoned) if zoned.detail == Detail::Zone && cell.find('-') == Some(4) => {
                    cell.into()
                }
                Some(moment) => Value::Timestamp(moment.micros).to_string(),
                None => cell.into(),
            },
            _ => cell.into(),
        }
    }

    fn push_parsed(&mut self, text: &str) -> bool {
        self.push_some(Value::parse(text, self.ty))
    }

    fn push_some(&mut self, value: Option<Value>) -> bool {
        if let Some(value) = &value {
            self.builder.push(value);
        }
        value.is_some()
    }
}
