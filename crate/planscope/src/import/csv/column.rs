//! A column's type: what its cells allow, and reading them as it.

use plan::temporal::DAY;
use plan::vector::VectorBuilder;
use plan::{DataType, Numeric, Value, numeric};

use super::cell::{self, Number, Reading};

/// With more decimals than this, numbers are measurements rather than amounts.
const EXACT_SCALE: u8 = 9;
const EXACT_DIGITS: u8 = 18;

/// One reading that every cell so far allows.
#[derive(Clone, Copy)]
struct Candidate {
    reading: Reading,
    whole_digits: u8,
    scale: u8,
    is_approximate: bool,
    has_clock: bool,
}

/// What the cells seen so far say about a column.
pub struct Survey {
    /// The most specific first. Text is always possible, and not listed.
    candidates: Vec<Candidate>,
    /// The type is given, so a cell that fits no candidate is the cell's fault.
    is_stated: bool,
    has_values: bool,
    /// The first cell that the remaining candidates read differently, with its line.
    pub disputed: Option<(u64, String)>,
    /// The cell that left no reading but text, after others had allowed one.
    pub spoiler: Option<(u64, String)>,
}

impl Survey {
    pub fn new(stated: Option<DataType>) -> Survey {
        use Reading::*;
        let allows = |reading| {
            stated.is_none_or(|ty| match reading {
                Number(_) => ty.is_numeric(),
                Date { .. } => ty.is_temporal(),
                _ => false,
            })
        };
        let readings =
            [Boolean, Number(b'.'), Number(b','), Date { day_first: true }, Date { day_first: false }];
        let candidate = |reading| Candidate {
            reading,
            whole_digits: 0,
            scale: 0,
            is_approximate: false,
            has_clock: false,
        };
        let candidates = readings.into_iter().filter(|&reading| allows(reading)).map(candidate).collect();
        Survey { candidates, is_stated: stated.is_some(), has_values: false, disputed: None, spoiler: None }
    }

    pub fn see(&mut self, field: &str, line: u64) {
        let cell = field.trim();
        let fits = |mut candidate: Candidate| candidate.see(cell).is_some();
        if self.candidates.is_empty()
            || cell::is_missing(cell)
            || (self.is_stated && !self.candidates.iter().copied().any(fits))
        {
            return;
        }
        let (mut first, mut differs) = (None, false);
        self.candidates.retain_mut(|candidate| {
            candidate.see(cell).inspect(|&value| differs |= *first.get_or_insert(value) != value).is_some()
        });
        if self.candidates.len() < 2 {
            self.disputed = None;
        } else if differs {
            self.disputed.get_or_insert_with(|| (line, cell.to_owned()));
        }
        if self.candidates.is_empty() && self.has_values {
            self.spoiler = Some((line, cell.to_owned()));
        }
        self.has_values = true;
    }

    /// The reading, if the cells have ruled out its rival.
    pub fn settled(&self) -> Option<Reading> {
        matches!(self.candidates[..], [_]).then(|| self.candidates[0].reading).filter(|_| self.has_values)
    }

    pub fn is_blank(&self) -> bool {
        !self.has_values && !self.is_stated
    }

    /// Whether two readings are still possible.
    pub fn is_open(&self) -> bool {
        self.candidates.len() > 1
    }

    /// Takes `preferred` if the cells allow it, and else the first that they do.
    pub fn conclude(&self, preferred: Option<Reading>) -> (Reading, DataType) {
        let chosen = self.candidates.iter().find(|candidate| Some(candidate.reading) == preferred);
        let Some(found) = chosen.or(self.candidates.first()).filter(|_| !self.is_blank()) else {
            return (Reading::Text, DataType::Text);
        };
        let is_exact = !found.is_approximate
            && found.scale <= EXACT_SCALE
            && found.whole_digits + found.scale <= EXACT_DIGITS;
        let ty = match found.reading {
            Reading::Number(_) if found.scale == 0 && !found.is_approximate => DataType::BigInt,
            Reading::Number(_) if is_exact => {
                DataType::decimal((EXACT_DIGITS - found.scale).into(), found.scale.into())
            }
            Reading::Number(_) => DataType::Double,
            Reading::Date { .. } if found.has_clock => DataType::TIMESTAMP,
            Reading::Date { .. } => DataType::Date,
            Reading::Boolean => DataType::Boolean,
            Reading::Text => DataType::Text,
        };
        (found.reading, ty)
    }
}

impl Candidate {
    /// The cell's size under this reading, if it can be read so.
    fn see(&mut self, cell: &str) -> Option<f64> {
        Some(match self.reading {
            Reading::Number(point) => match cell::number(cell, point)? {
                Number::Exact(digits, scale) => {
                    let length = digits.unsigned_abs().checked_ilog10().map_or(0, |log| log as u8 + 1);
                    self.whole_digits = self.whole_digits.max(length.saturating_sub(scale));
                    self.scale = self.scale.max(scale);
                    numeric::to_f64(digits, scale.into())
                }
                Number::Approximate(number) => {
                    self.is_approximate = true;
                    number
                }
            },
            Reading::Date { day_first } => {
                let (micros, has_clock) = cell::moment(cell, day_first)?;
                self.has_clock |= has_clock;
                micros as f64
            }
            _ => cell::boolean(cell)?.into(),
        })
    }
}

/// Reads cells into a vector.
pub struct ColumnReader {
    pub reading: Reading,
    pub ty: DataType,
    /// The type was declared or chosen, so a cell is cast to it as SQL would.
    pub is_stated: bool,
    /// An empty cell is the empty text where NULL is forbidden.
    pub keeps_empty: bool,
    /// The reading is a guess that no cell has tested yet, so only cells that need none are taken.
    pub is_tentative: bool,
    pub builder: VectorBuilder,
}

impl ColumnReader {
    /// False if the cell is not of the column's type.
    #[inline]
    pub fn push(&mut self, field: &str) -> bool {
        if self.is_tentative && !self.is_beyond_doubt(field) {
            return false;
        }
        if matches!(self.ty, DataType::Text | DataType::Varchar(None) | DataType::Opaque(_)) {
            match field.is_empty() && !self.keeps_empty {
                true => self.builder.push_null(),
                false => self.builder.push_str(field),
            }
            return true;
        }
        if self.ty.is_text() {
            let value = if field.is_empty() && !self.keeps_empty {
                Some(Value::Null)
            } else {
                Value::parse(field, self.ty)
            };
            return value.inspect(|value| self.builder.push(value)).is_some();
        }
        let cell = field.trim_ascii();
        self.push_exactly(cell).is_some() || self.push_otherwise(cell.trim()).is_some()
    }

    fn is_beyond_doubt(&self, field: &str) -> bool {
        let digits = field.bytes().take_while(u8::is_ascii_digit).count();
        match self.reading {
            Reading::Number(_) => digits == field.len() || !field.contains(['.', ',']),
            Reading::Date { .. } if digits == 4 => true,
            _ => cell::is_missing(field.trim()),
        }
    }

    #[inline]
    fn push_exactly(&mut self, cell: &str) -> Option<()> {
        match (self.reading, self.ty) {
            (Reading::Number(point), DataType::Double) => {
                self.builder.push(&Value::Double(match cell::number(cell, point)? {
                    Number::Exact(digits, scale) => numeric::to_f64(digits, scale.into()),
                    Number::Approximate(number) => number,
                }))
            }
            (Reading::Number(point), ty) => {
                let Number::Exact(digits, scale) = cell::number(cell, point)? else { return None };
                let missing = ty.fixed_scale()?.checked_sub(scale.into())?;
                let digits = digits.checked_mul(10i64.checked_pow(missing.into())?)?;
                ty.stored_range()?.contains(&digits).then(|| self.builder.push_int(digits))?;
            }
            (Reading::Date { day_first }, ty) => match cell::moment(cell, day_first)? {
                (micros, _) if matches!(ty, DataType::TIMESTAMP | DataType::TIMESTAMP_TZ) => {
                    self.builder.push_int(micros)
                }
                _ if ty != DataType::Date => return None,
                (micros, has_clock) => (!has_clock).then(|| self.builder.push_int(micros / DAY))?,
            },
            (Reading::Boolean, _) => self.builder.push(&Value::Boolean(cell::boolean(cell)?)),
            (Reading::Text, _) => return None,
        }
        Some(())
    }

    #[cold]
    fn push_otherwise(&mut self, cell: &str) -> Option<()> {
        if cell::is_missing(cell) {
            self.builder.push_null();
            return Some(());
        }
        if !self.is_stated {
            return self.push_exactly(cell);
        }
        let spelled = match self.reading {
            Reading::Number(point) => cell::number(cell, point).map(|number| match number {
                Number::Exact(digits, scale) => Value::Decimal(Numeric::new(digits, scale.into())),
                Number::Approximate(number) => Value::Double(number),
            }),
            Reading::Date { day_first } => {
                cell::moment(cell, day_first).map(|(micros, _)| Value::Timestamp(micros))
            }
            _ => None,
        };
        let text = spelled.map_or_else(|| cell.to_owned(), |value| value.to_string());
        // A spreadsheet's 3.00 is a whole number.
        let whole = text
            .split_once('.')
            .filter(|(_, rest)| self.ty.is_integer() && rest.bytes().all(|digit| digit == b'0'));
        self.builder.push(&Value::parse(whole.map_or(&text, |(whole, _)| whole), self.ty)?);
        Some(())
    }
}
