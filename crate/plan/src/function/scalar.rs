//! Scalar functions and operators.

use super::{DatePart, Names, find_in, name_in};

named! {
    pub enum ScalarFunction {
        Add = "add",
        Subtract = "subtract",
        Multiply = "multiply",
        /// Truncates for integers.
        Divide = "divide",
        /// Truncates for decimals too.
        WholeDivide = "div",
        Modulo = "mod",
        Negate = "negate",
        Abs = "abs",
        Sign = "sign",
        Round = "round",
        Trunc = "trunc",
        Floor = "floor",
        Ceil = "ceil" | "ceiling",
        Power = "power" | "pow",
        Sqrt = "sqrt",
        Cbrt = "cbrt",
        Exp = "exp",
        Ln = "ln",
        /// To base 10, or to the base given first.
        Log = "log" | "log10",
        Log2 = "log2",
        Sin = "sin",
        Cos = "cos",
        Tan = "tan",
        Asin = "asin",
        Acos = "acos",
        Atan = "atan",
        Atan2 = "atan2",
        Degrees = "degrees",
        Radians = "radians",
        Pi = "pi",
        BitAnd = "bitand",
        BitOr = "bitor",
        BitXor = "xor",
        BitNot = "bitnot",
        ShiftLeft = "shiftleft",
        ShiftRight = "shiftright",
        Greatest = "greatest",
        Least = "least",
        NullIf = "nullif",
        /// `||`, which is NULL if either side is.
        Concat = "textcat",
        /// `concat(…)`, which skips NULLs.
        ConcatAll = "concat",
        ConcatWs = "concat_ws",
        /// Text, pattern and an optional escape character, which is otherwise a backslash.
        Like = "like",
        ILike = "ilike",
        Prefix = "prefix" | "starts_with",
        Suffix = "suffix" | "ends_with",
        Contains = "contains",
        RegexpMatches = "regexp_matches" | "regexp_like",
        RegexpReplace = "regexp_replace",
        /// The text, the pattern, and the group to return: without one, the first if there is any.
        RegexpExtract = "regexp_extract",
        Length = "length" | "char_length" | "character_length" | "len",
        OctetLength = "octet_length",
        Lower = "lower" | "lcase",
        Upper = "upper" | "ucase",
        Initcap = "initcap",
        Substring = "substring" | "substr",
        Left = "left",
        Right = "right",
        Trim = "trim" | "btrim",
        LTrim = "ltrim",
        RTrim = "rtrim",
        LPad = "lpad",
        RPad = "rpad",
        Replace = "replace",
        Translate = "translate",
        Reverse = "reverse",
        Repeat = "repeat",
        /// The text, then what is looked for in it.
        Position = "strpos" | "instr",
        SplitPart = "split_part",
        Ascii = "ascii",
        Chr = "chr",
        Md5 = "md5",
        /// `Extract` with the part named by its first argument.
        DatePart = "date_part" | "datepart",
        DateTrunc = "date_trunc",
        DateDiff = "date_diff" | "datediff",
        MakeDate = "make_date",
        MakeTime = "make_time",
        /// From seconds since 1970.
        ToTimestamp = "to_timestamp",
        /// The zone, then a timestamp that is to gain it or to be shown in it.
        AtTimeZone = "timezone",
        IsFinite = "isfinite",
        LastDay = "last_day",
        /// The years, months and days from the second timestamp to the first.
        Age = "age",
        ToChar = "to_char",
        Extract(DatePart),
        /// Its argument is the clock's reading when the statement was bound.
        Now = "now",
        /// These two take a seed and a row's number, so that a plan may compute them in any place or order.
        Random = "random",
        RandomUuid = "gen_random_uuid",
    }
}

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
        match self {
            // The result may overflow, or be undefined.
            Add | Subtract | Multiply | Negate | Abs | Exp | Degrees | Radians => true,
            Divide | WholeDivide | Modulo | MakeDate | MakeTime | ToTimestamp => true,
            Power | Sqrt | Ln | Log | Log2 | Sin | Cos | Tan | Asin | Acos => true,
            // A count, a pattern or a name may be wrong.
            Substring | LPad | RPad | Repeat | SplitPart | Chr => true,
            RegexpMatches | RegexpReplace | RegexpExtract | ToChar => true,
            DatePart | DateTrunc | DateDiff | AtTimeZone => true,
            _ => false,
        }
    }

    /// Whether it gives another value each time.
    pub fn is_volatile(self) -> bool {
        matches!(self, Self::Random | Self::RandomUuid)
    }

    /// Whether its arguments are the binder's doing, and are not shown.
    pub fn has_hidden_arguments(self) -> bool {
        matches!(self, Self::Now | Self::Random | Self::RandomUuid)
    }
}
