//! Scalar functions and operators.

use super::{Names, Signature, find_in, name_in, or_integer};
use crate::types::{DataType, MAX_PRECISION};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarFunction {
    Add,
    Subtract,
    Multiply,
    /// Truncates for integers; a double for other numbers.
    Divide,
    Modulo,
    Negate,
    Abs,
    Sign,
    Round,
    Trunc,
    Floor,
    Ceil,
    Power,
    Sqrt,
    Cbrt,
    Exp,
    Ln,
    /// To base 10, or to the base given first.
    Log,
    Log2,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Degrees,
    Radians,
    Pi,
    BitAnd,
    BitOr,
    BitXor,
    Greatest,
    Least,
    NullIf,
    /// `||`, which is NULL if either side is.
    Concat,
    /// `concat(…)`, which skips NULLs.
    ConcatAll,
    ConcatWs,
    /// Text, pattern and an optional escape character, which is otherwise a backslash.
    Like,
    ILike,
    Prefix,
    Suffix,
    Contains,
    RegexpMatches,
    RegexpReplace,
    RegexpExtract,
    Length,
    OctetLength,
    Lower,
    Upper,
    Initcap,
    Substring,
    Left,
    Right,
    Trim,
    LTrim,
    RTrim,
    LPad,
    RPad,
    Replace,
    Translate,
    Reverse,
    Repeat,
    /// The text, then what is looked for in it.
    Position,
    SplitPart,
    Ascii,
    Chr,
    /// `Extract` with the part named by its first argument.
    DatePart,
    DateTrunc,
    DateDiff,
    MakeDate,
    LastDay,
    /// The years, months and days from the second timestamp to the first.
    Age,
    ToChar,
    Extract(DatePart),
}

pub(super) const NAMES: Names<ScalarFunction> = &[
    ("add", ScalarFunction::Add),
    ("subtract", ScalarFunction::Subtract),
    ("multiply", ScalarFunction::Multiply),
    ("divide", ScalarFunction::Divide),
    ("mod", ScalarFunction::Modulo),
    ("negate", ScalarFunction::Negate),
    ("abs", ScalarFunction::Abs),
    ("sign", ScalarFunction::Sign),
    ("round", ScalarFunction::Round),
    ("trunc", ScalarFunction::Trunc),
    ("floor", ScalarFunction::Floor),
    ("ceil", ScalarFunction::Ceil),
    ("ceiling", ScalarFunction::Ceil),
    ("power", ScalarFunction::Power),
    ("pow", ScalarFunction::Power),
    ("sqrt", ScalarFunction::Sqrt),
    ("cbrt", ScalarFunction::Cbrt),
    ("exp", ScalarFunction::Exp),
    ("ln", ScalarFunction::Ln),
    ("log", ScalarFunction::Log),
    ("log10", ScalarFunction::Log),
    ("log2", ScalarFunction::Log2),
    ("sin", ScalarFunction::Sin),
    ("cos", ScalarFunction::Cos),
    ("tan", ScalarFunction::Tan),
    ("asin", ScalarFunction::Asin),
    ("acos", ScalarFunction::Acos),
    ("atan", ScalarFunction::Atan),
    ("atan2", ScalarFunction::Atan2),
    ("degrees", ScalarFunction::Degrees),
    ("radians", ScalarFunction::Radians),
    ("pi", ScalarFunction::Pi),
    ("bitand", ScalarFunction::BitAnd),
    ("bitor", ScalarFunction::BitOr),
    ("xor", ScalarFunction::BitXor),
    ("greatest", ScalarFunction::Greatest),
    ("least", ScalarFunction::Least),
    ("nullif", ScalarFunction::NullIf),
    ("textcat", ScalarFunction::Concat),
    ("concat", ScalarFunction::ConcatAll),
    ("concat_ws", ScalarFunction::ConcatWs),
    ("like", ScalarFunction::Like),
    ("ilike", ScalarFunction::ILike),
    ("prefix", ScalarFunction::Prefix),
    ("starts_with", ScalarFunction::Prefix),
    ("suffix", ScalarFunction::Suffix),
    ("ends_with", ScalarFunction::Suffix),
    ("contains", ScalarFunction::Contains),
    ("regexp_matches", ScalarFunction::RegexpMatches),
    ("regexp_like", ScalarFunction::RegexpMatches),
    ("regexp_replace", ScalarFunction::RegexpReplace),
    ("regexp_extract", ScalarFunction::RegexpExtract),
    ("regexp_substr", ScalarFunction::RegexpExtract),
    ("length", ScalarFunction::Length),
    ("char_length", ScalarFunction::Length),
    ("character_length", ScalarFunction::Length),
    ("len", ScalarFunction::Length),
    ("octet_length", ScalarFunction::OctetLength),
    ("lower", ScalarFunction::Lower),
    ("lcase", ScalarFunction::Lower),
    ("upper", ScalarFunction::Upper),
    ("ucase", ScalarFunction::Upper),
    ("initcap", ScalarFunction::Initcap),
    ("substring", ScalarFunction::Substring),
    ("substr", ScalarFunction::Substring),
    ("left", ScalarFunction::Left),
    ("right", ScalarFunction::Right),
    ("trim", ScalarFunction::Trim),
    ("btrim", ScalarFunction::Trim),
    ("ltrim", ScalarFunction::LTrim),
    ("rtrim", ScalarFunction::RTrim),
    ("lpad", ScalarFunction::LPad),
    ("rpad", ScalarFunction::RPad),
    ("replace", ScalarFunction::Replace),
    ("translate", ScalarFunction::Translate),
    ("reverse", ScalarFunction::Reverse),
    ("repeat", ScalarFunction::Repeat),
    ("strpos", ScalarFunction::Position),
    ("instr", ScalarFunction::Position),
    ("split_part", ScalarFunction::SplitPart),
    ("ascii", ScalarFunction::Ascii),
    ("chr", ScalarFunction::Chr),
    ("date_part", ScalarFunction::DatePart),
    ("datepart", ScalarFunction::DatePart),
    ("date_trunc", ScalarFunction::DateTrunc),
    ("date_diff", ScalarFunction::DateDiff),
    ("datediff", ScalarFunction::DateDiff),
    ("make_date", ScalarFunction::MakeDate),
    ("last_day", ScalarFunction::LastDay),
    ("age", ScalarFunction::Age),
    ("to_char", ScalarFunction::ToChar),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DatePart {
    Century,
    Decade,
    Year,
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
    Epoch,
}

pub(super) const PARTS: Names<DatePart> = &[
    ("century", DatePart::Century),
    ("decade", DatePart::Decade),
    ("year", DatePart::Year),
    ("years", DatePart::Year),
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
    ("epoch", DatePart::Epoch),
];

impl DatePart {
    pub fn from_name(name: &str) -> Option<DatePart> {
        find_in(PARTS, name)
    }
}

impl ScalarFunction {
    pub fn name(self) -> &'static str {
        match self {
            ScalarFunction::Extract(part) => name_in(PARTS, part),
            _ => name_in(NAMES, self),
        }
    }

    /// The name of a date part, such as `year`, finds the function that extracts it.
    pub fn from_name(name: &str) -> Option<ScalarFunction> {
        find_in(NAMES, name).or_else(|| DatePart::from_name(name).map(ScalarFunction::Extract))
    }

    /// The operator that is written between two arguments.
    pub fn infix(self) -> Option<&'static str> {
        use ScalarFunction::*;
        Some(match self {
            Add => "+",
            Subtract => "-",
            Multiply => "*",
            Divide => "/",
            Modulo => "%",
            BitAnd => "&",
            BitOr => "|",
            Concat => "||",
            Like => "LIKE",
            ILike => "ILIKE",
            _ => return None,
        })
    }

    /// Whether any NULL argument makes the result NULL.
    pub fn is_strict(self) -> bool {
        use ScalarFunction::*;
        !matches!(self, Greatest | Least | NullIf | ConcatAll | ConcatWs)
    }

    /// Whether some arguments raise an error, so that it matters on which rows the function is called.
    pub fn can_fail(self) -> bool {
        use ScalarFunction::*;
        let numeric = matches!(self, Add | Subtract | Multiply | Divide | Modulo | Negate | Abs | Round);
        let partial = matches!(self, Power | Sqrt | Exp | Ln | Log | Log2 | Asin | Acos);
        let textual = matches!(self, Substring | LPad | RPad | Repeat | SplitPart | Chr);
        let parsing = matches!(self, RegexpMatches | RegexpReplace | RegexpExtract);
        numeric
            || partial
            || textual
            || parsing
            || matches!(self, DatePart | DateTrunc | DateDiff | MakeDate | ToChar)
    }

    /// `None` if the function does not take such arguments.
    pub fn signature(self, given: &[DataType]) -> Option<Signature> {
        use DataType::*;
        use ScalarFunction::*;
        let exactly = |wanted: &[DataType], result| Signature::fixed(given, wanted, wanted.len(), result);
        let at_least = |count, wanted: &[DataType], result| Signature::fixed(given, wanted, count, result);
        let first = given.first().copied().map(or_integer);
        match self {
            Add | Subtract | Multiply | Divide | Modulo => match *given {
                [a, b] => self.numeric_signature(a, b).or_else(|| self.temporal_signature(given)),
                _ => None,
            },
            Negate | Abs => {
                first.filter(|&ty| ty.is_numeric() || ty == Interval).and_then(|ty| exactly(&[ty], ty))
            }
            Sign => exactly(&[Double], Integer),
            Round | Trunc | Floor | Ceil => {
                let ty = first.filter(|ty| ty.is_numeric())?;
                let places = matches!(self, Round | Trunc) && given.len() == 2;
                let result = match ty {
                    Decimal { precision, scale } => {
                        DataType::decimal(precision.saturating_sub(scale) + 1, if places { scale } else { 0 })
                    }
                    _ => ty,
                };
                if places { exactly(&[ty, BigInt], result) } else { exactly(&[ty], result) }
            }
            Sqrt | Cbrt | Exp | Ln | Log2 | Sin | Cos | Tan | Asin | Acos | Atan | Degrees | Radians => {
                exactly(&[Double], Double)
            }
            Log => at_least(1, &[Double, Double], Double),
            Power | Atan2 => exactly(&[Double, Double], Double),
            Pi => exactly(&[], Double),
            BitAnd | BitOr | BitXor => {
                let ty = or_integer(common(given)?);
                exactly(&[ty, ty], ty).filter(|_| ty.is_integer())
            }
            Greatest | Least => common(given).and_then(|ty| Signature::new(&vec![ty; given.len()], ty)),
            NullIf => common(given).and_then(|ty| exactly(&[ty, ty], ty)),
            Concat => Signature::new(&[Text, Text], Text).filter(|_| given.len() == 2),
            ConcatAll | ConcatWs => first.and_then(|_| Signature::new(&vec![Text; given.len()], Text)),
            Like | ILike | RegexpMatches => at_least(2, &[Text; 3], Boolean),
            Prefix | Suffix | Contains => exactly(&[Text, Text], Boolean),
            RegexpReplace => at_least(3, &[Text; 4], Text),
            RegexpExtract => at_least(2, &[Text, Text, BigInt], Text),
            Length | OctetLength | Ascii => exactly(&[Text], Integer),
            Lower | Upper | Initcap | Reverse => exactly(&[Text], Text),
            Substring => at_least(2, &[Text, BigInt, BigInt], Text),
            Left | Right | Repeat => exactly(&[Text, BigInt], Text),
            Trim | LTrim | RTrim => at_least(1, &[Text, Text], Text),
            LPad | RPad => at_least(2, &[Text, BigInt, Text], Text),
            Replace | Translate => exactly(&[Text; 3], Text),
            Position => exactly(&[Text, Text], Integer),
            SplitPart => exactly(&[Text, Text, BigInt], Text),
            Chr => exactly(&[BigInt], Text),
            Extract(part) => {
                let fractional = matches!(part, self::DatePart::Second | self::DatePart::Epoch);
                let result = if fractional { Double } else { BigInt };
                [Date, Timestamp, Interval].into_iter().find_map(|ty| exactly(&[ty], result))
            }
            DatePart => [Date, Timestamp, Interval].into_iter().find_map(|ty| exactly(&[Text, ty], Double)),
            DateTrunc => exactly(&[Text, Timestamp], Timestamp),
            DateDiff => exactly(&[Text, Timestamp, Timestamp], BigInt),
            MakeDate => exactly(&[BigInt; 3], Date),
            Age => exactly(&[Timestamp, Timestamp], Interval),
            ToChar => exactly(&[Timestamp, Text], Text),
            LastDay => exactly(&[Timestamp], Date),
        }
    }

    fn numeric_signature(self, a: DataType, b: DataType) -> Option<Signature> {
        let ty = or_integer(DataType::common(a, b)?);
        let DataType::Decimal { precision, scale } = ty else {
            return Signature::new(&[ty, ty], ty).filter(|_| ty.is_numeric());
        };
        let as_decimal = |ty: DataType| DataType::decimal(ty.whole_digits().unwrap_or(1), ty.scale());
        match self {
            ScalarFunction::Multiply if a.scale() + b.scale() < MAX_PRECISION => {
                let (a, b) = (as_decimal(a), as_decimal(b));
                let whole = a.whole_digits()? + b.whole_digits()?;
                Signature::new(&[a, b], DataType::decimal(whole, a.scale() + b.scale()))
            }
            ScalarFunction::Multiply | ScalarFunction::Divide => {
                Signature::new(&[DataType::Double; 2], DataType::Double)
            }
            _ => Signature::new(&[ty, ty], DataType::decimal(precision.saturating_sub(scale) + 1, scale)),
        }
    }

    fn temporal_signature(self, given: &[DataType]) -> Option<Signature> {
        use DataType::*;
        let overloads: &[[DataType; 3]] = match self {
            ScalarFunction::Add => &[
                [Date, BigInt, Date],
                [BigInt, Date, Date],
                [Interval, Interval, Interval],
                [Timestamp, Interval, Timestamp],
                [Interval, Timestamp, Timestamp],
            ],
            ScalarFunction::Subtract => &[
                [Date, Date, Integer],
                [Date, BigInt, Date],
                [Interval, Interval, Interval],
                [Timestamp, Timestamp, Interval],
                [Timestamp, Interval, Timestamp],
            ],
            ScalarFunction::Multiply => &[[Interval, Double, Interval], [Double, Interval, Interval]],
            ScalarFunction::Divide => &[[Interval, Double, Interval]],
            _ => &[],
        };
        overloads.iter().find_map(|&[a, b, result]| Signature::fixed(given, &[a, b], 2, result))
    }
}

fn common(types: &[DataType]) -> Option<DataType> {
    types.iter().try_fold(*types.first()?, |a, &b| DataType::common(a, b))
}
