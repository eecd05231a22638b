//! Which types turn into which, and what two types have in common.

use super::DataType::{self, *};

impl DataType {
    /// A type's category and its place there. It turns into the later ones without being asked.
    fn rank(self) -> Option<(Category, u8)> {
        Some(match self {
            SmallInt => (Category::Numbers, 0),
            Integer => (Category::Numbers, 1),
            BigInt => (Category::Numbers, 2),
            Decimal { .. } | Numeric => (Category::Numbers, 3),
            Real => (Category::Numbers, 4),
            Double => (Category::Numbers, 5),
            Text | Varchar(_) | Char(_) => (Category::Texts, 0),
            Date => (Category::Moments, 0),
            Timestamp(_) => (Category::Moments, 1),
            TimestampTz(_) => (Category::Moments, 2),
            Time(_) => (Category::Durations, 0),
            Interval => (Category::Durations, 1),
            _ => return None,
        })
    }

    /// Whether PostgreSQL makes this cast without being asked, limits and scales aside.
    pub fn casts_implicitly_to(self, to: DataType) -> bool {
        match (self.rank(), to.rank()) {
            (Some((category, rank)), Some((other, other_rank))) => {
                category == other && rank <= other_rank
            }
            _ => self == Null || self == to,
        }
    }

    /// Whether there is a cast at all. Besides PostgreSQL's, other engines have those between booleans
    /// and every number.
    pub fn casts_to(self, to: DataType) -> bool {
        match (self, to) {
            _ if self.is_text() || to.is_text() => true,
            _ if self.casts_implicitly_to(to) || to.casts_implicitly_to(self) => true,
            (Boolean, other) | (other, Boolean) => other.is_numeric(),
            (Integer | BigInt | SmallInt | Decimal { .. } | Numeric, Money) => true,
            (Money, Decimal { .. } | Numeric) | (Timestamp(_) | TimestampTz(_), Time(_)) => true,
            (Enum(_), Enum(_)) => true,
            _ => false,
        }
    }

    /// Whether values of both are stored and compared in one way, so that they meet without a cast.
    pub fn is_like(self, other: DataType) -> bool {
        match (self, other) {
            (Text | Varchar(_), Text | Varchar(_)) => true,
            _ => self.unlimited() == other.unlimited() || (self.is_integer() && other.is_integer()),
        }
    }

    /// Whether the cast never fails, and leaves each value as it is, equal to no other.
    pub fn widens_to(self, to: DataType) -> bool {
        match (self, to) {
            _ if self == to || self == Null || self.unlimited() == to => true,
            (Text | Varchar(_) | Char(_), Text | Varchar(None)) => true,
            (SmallInt | Integer | BigInt | Decimal { .. }, Numeric) => true,
            (SmallInt | Integer | Real, Double) | (SmallInt, Real) => true,
            (
                Date | Timestamp(_) | TimestampTz(_),
                DataType::TIMESTAMP | DataType::TIMESTAMP_TZ,
            ) => true,
            (_, SmallInt | Integer | BigInt) => self.is_integer() && self.casts_implicitly_to(to),
            (_, Decimal { precision, scale }) => {
                let has_room = self
                    .whole_digits()
                    .is_some_and(|whole| Some(whole) <= to.whole_digits());
                self.fixed_scale().is_some_and(|own| own <= scale)
                    && (precision.is_none() || has_room)
            }
            _ => false,
        }
    }

    /// The type of a column or a CASE that holds values of both. Among kinds of text, the first wins.
    pub fn common(first: DataType, second: DataType) -> Option<DataType> {
        if first == second || second == Null {
            return Some(first);
        }
        if first == Null {
            return Some(second);
        }
        let wider = if second.casts_implicitly_to(first) {
            first
        } else if first.casts_implicitly_to(second) {
            second
        } else {
            return None;
        };
        // Each value keeps its own scale.
        let is_one_scale = first.fixed_scale() == second.fixed_scale();
        Some(if is_one_scale {
            wider.unlimited()
        } else {
            wider.base()
        })
    }

    /// The type as which the two are compared.
    pub fn compared(a: DataType, b: DataType) -> Option<DataType> {
        let common = DataType::common(a, b)?;
        if a == b || a == Null || b == Null {
            return Some(common);
        }
        Some(match (a, b, a.fixed_scale().zip(b.fixed_scale())) {
            (_, _, Some((a, b))) if common == Numeric => DataType::scaled(a.max(b)),
            _ if common == Real => Double,
            (Text, ..) | (_, Text, _) => Text,
            (Char(_), ..) | (_, Char(_), _) => Char(None),
            _ => common,
        })
    }

    /// Whether PostgreSQL prefers it to the other types of its category, where a call could take several.
    pub(crate) fn is_preferred(self) -> bool {
        matches!(self, Boolean | Double | Text | TimestampTz(_) | Interval)
    }

    /// Whether both are numbers, both are text, and so on.
    pub(crate) fn has_category_of(self, other: DataType) -> bool {
        match (self, other) {
            (Time(_), Interval) | (Interval, Time(_)) => false,
            (Time(_), moment) | (moment, Time(_)) if moment.is_temporal() => true,
            (Money, number) | (number, Money) if number.is_numeric() => true,
            _ => self.casts_implicitly_to(other) || other.casts_implicitly_to(self),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Category {
    Numbers,
    Texts,
    Moments,
    Durations,
}
