//! The parts of dates and times, by name.

use super::{Names, find_in, name_in};
use crate::DataType;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DatePart {
    Millennium,
    Century,
    Decade,
    Year,
    /// The year that the week belongs to.
    IsoYear,
    Quarter,
    Month,
    Week,
    Day,
    /// Sunday is 0.
    DayOfWeek,
    /// Monday is 1.
    IsoDayOfWeek,
    DayOfYear,
    Hour,
    Minute,
    Second,
    Millisecond,
    Microsecond,
    Epoch,
}

pub(super) const PARTS: Names<DatePart> = &[
    ("millennium", DatePart::Millennium),
    ("century", DatePart::Century),
    ("decade", DatePart::Decade),
    ("year", DatePart::Year),
    ("years", DatePart::Year),
    ("isoyear", DatePart::IsoYear),
    ("quarter", DatePart::Quarter),
    ("month", DatePart::Month),
    ("months", DatePart::Month),
    ("week", DatePart::Week),
    ("weeks", DatePart::Week),
    ("day", DatePart::Day),
    ("days", DatePart::Day),
    ("dayofmonth", DatePart::Day),
    ("dow", DatePart::DayOfWeek),
    ("dayofweek", DatePart::DayOfWeek),
    ("isodow", DatePart::IsoDayOfWeek),
    ("doy", DatePart::DayOfYear),
    ("dayofyear", DatePart::DayOfYear),
    ("hour", DatePart::Hour),
    ("hours", DatePart::Hour),
    ("minute", DatePart::Minute),
    ("minutes", DatePart::Minute),
    ("second", DatePart::Second),
    ("seconds", DatePart::Second),
    ("millisecond", DatePart::Millisecond),
    ("milliseconds", DatePart::Millisecond),
    ("microsecond", DatePart::Microsecond),
    ("microseconds", DatePart::Microsecond),
    ("epoch", DatePart::Epoch),
];

impl DatePart {
    pub fn from_name(name: &str) -> Option<DatePart> {
        find_in(PARTS, name)
    }

    pub fn name(self) -> &'static str {
        name_in(PARTS, self)
    }

    /// The digits that it has after the point, in a value of this type.
    pub fn scale(self, of: DataType) -> u16 {
        match self {
            DatePart::Epoch if of == DataType::Date => 0,
            DatePart::Second | DatePart::Epoch => 6,
            DatePart::Millisecond => 3,
            _ => 0,
        }
    }

    /// Whether values of this type have the part.
    pub fn is_in(self, ty: DataType) -> bool {
        use DatePart::*;
        let is_of_clock = matches!(self, Hour | Minute | Second | Millisecond | Microsecond);
        match ty {
            DataType::Date => !is_of_clock,
            DataType::Time(_) => is_of_clock || self == Epoch,
            DataType::Interval => !matches!(self, IsoYear | DayOfWeek | IsoDayOfWeek | DayOfYear),
            _ => true,
        }
    }
}
