//! The parts of dates and times, by name.

use super::{Names, find_in, name_in};
use crate::DataType;

named! {
    pub enum DatePart {
        Millennium = "millennium",
        Century = "century",
        Decade = "decade",
        Year = "year" | "years",
        /// The year that the week belongs to.
        IsoYear = "isoyear",
        Quarter = "quarter",
        Month = "month" | "months",
        Week = "week" | "weeks",
        Day = "day" | "days" | "dayofmonth",
        /// Sunday is 0.
        DayOfWeek = "dow" | "dayofweek",
        /// Monday is 1.
        IsoDayOfWeek = "isodow",
        DayOfYear = "doy" | "dayofyear",
        Hour = "hour" | "hours",
        Minute = "minute" | "minutes",
        Second = "second" | "seconds",
        Millisecond = "millisecond" | "milliseconds",
        Microsecond = "microsecond" | "microseconds",
        Epoch = "epoch",
    }
}

impl DatePart {
    pub fn from_name(name: &str) -> Option<DatePart> {
        find_in(NAMES, name)
    }

    pub fn name(self) -> &'static str {
        name_in(NAMES, self)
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
