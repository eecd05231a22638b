//! Scalar functions and operators.

use super::{DatePart, Names, find_in, name_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarFunction {
    Add,
    Subtract,
    Multiply,
    /// Truncates for integers.
    Divide,
    /// Truncates for decimals too.
    WholeDivide,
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
    BitNot,
    ShiftLeft,
    ShiftRight,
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
    /// The text, the pattern, and the group to return: without one, the first if there is any.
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
    Md5,
    /// `Extract` with the part named by its first argument.
    DatePart,
    DateTrunc,
    DateDiff,
    MakeDate,
    MakeTime,
    /// From seconds since 1970.
    ToTimestamp,
    /// The zone, then a timestamp that is to gain it or to be shown in it.
    AtTimeZone,
    IsFinite,
    LastDay,
    /// The years, months and days from the second timestamp to the first.
    Age,
    ToChar,
    Extract(DatePart),
    /// Its argument is the clock's reading when the statement was bound.
    Now,
    /// These two take a seed and a row's number, so that a plan may compute them in any place or order.
    Random,
    RandomUuid,
}

pub(super) const NAMES: Names<ScalarFunction> = &[
    ("add", ScalarFunction::Add),
    ("subtract", ScalarFunction::Subtract),
    ("multiply", ScalarFunction::Multiply),
    ("divide", ScalarFunction::Divide),
    ("div", ScalarFunction::WholeDivide),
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
    ("bitnot", ScalarFunction::BitNot),
    ("shiftleft", ScalarFunction::ShiftLeft),
    ("shiftright", ScalarFunction::ShiftRight),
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
    ("md5", ScalarFunction::Md5),
    ("date_part", ScalarFunction::DatePart),
    ("datepart", ScalarFunction::DatePart),
    ("date_trunc", ScalarFunction::DateTrunc),
    ("date_diff", ScalarFunction::DateDiff),
    ("datediff", ScalarFunction::DateDiff),
    ("make_date", ScalarFunction::MakeDate),
    ("make_time", ScalarFunction::MakeTime),
    ("to_timestamp", ScalarFunction::ToTimestamp),
    ("timezone", ScalarFunction::AtTimeZone),
    ("isfinite", ScalarFunction::IsFinite),
    ("last_day", ScalarFunction::LastDay),
    ("age", ScalarFunction::Age),
    ("to_char", ScalarFunction::ToChar),
    ("now", ScalarFunction::Now),
    ("random", ScalarFunction::Random),
    ("gen_random_uuid", ScalarFunction::RandomUuid),
];

impl ScalarFunction {
    pub fn name(self) -> &'static str {
        match self {
            ScalarFunction::Extract(part) => part.name(),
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
            ShiftLeft => "<<",
            ShiftRight => ">>",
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
        let overflows = matches!(
            self,
            Add | Subtract | Multiply | Negate | Abs | Exp | Degrees | Radians
        );
        let divides = matches!(self, Divide | WholeDivide | Modulo);
        let is_partial = matches!(
            self,
            Power | Sqrt | Ln | Log | Log2 | Sin | Cos | Tan | Asin | Acos
        );
        let takes_count = matches!(self, Substring | LPad | RPad | Repeat | SplitPart | Chr);
        let takes_pattern = matches!(self, RegexpMatches | RegexpReplace | RegexpExtract | ToChar);
        let takes_name = matches!(self, DatePart | DateTrunc | DateDiff | AtTimeZone);
        let makes_date = matches!(self, MakeDate | MakeTime | ToTimestamp);
        overflows
            || divides
            || is_partial
            || takes_count
            || takes_pattern
            || takes_name
            || makes_date
    }

    /// Whether its arguments are the binder's doing, and are not shown.
    pub fn has_hidden_arguments(self) -> bool {
        matches!(
            self,
            ScalarFunction::Now | ScalarFunction::Random | ScalarFunction::RandomUuid
        )
    }
}
