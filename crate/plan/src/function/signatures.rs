//! The types that each scalar function takes and gives.

use super::ScalarFunction::{self, *};
use super::overload::{Overloads, Signature, choose, choose_operator};
use crate::DataType::{self, *};

const TIME: DataType = DataType::TIME;
const TIMESTAMP: DataType = DataType::TIMESTAMP;
const TIMESTAMP_TZ: DataType = DataType::TIMESTAMP_TZ;
const PADDED: DataType = Char(None);
const WHOLE: DataType = DataType::WHOLE;

impl ScalarFunction {
    /// `None` if the function does not take such arguments.
    pub fn signature(self, given: &[DataType]) -> Option<Signature> {
        match (self, given) {
            (Add | Subtract | Multiply | Divide | Modulo, &[a, b]) => self
                .arithmetic(a, b)
                .or_else(|| choose_operator(self.overloads(), given)),
            (BitAnd | BitOr | BitXor, _) => choose_operator(self.overloads(), given),
            (Greatest | Least, _) => {
                let (&first, rest) = given.split_first()?;
                let ty = rest.iter().copied().try_fold(first, DataType::common)?;
                let ty = if ty == Null { Text } else { ty };
                Some(Signature::new(&vec![ty; given.len()], ty))
            }
            // Other engines have these two for floats as well.
            (Round | Trunc, [Real | Double, _]) => choose(&[(&[Double, Integer], Double)], given),
            (Log, [Real | Double, _] | [_, Real | Double]) => {
                choose(&[(&[Double, Double], Double)], given)
            }
            (NullIf, &[a, b]) if a.is_like(b) => Some(Signature::new(given, a)),
            // Bytes are joined as bytes, which we do not do.
            (Concat, [Bytes, _] | [_, Bytes]) => None,
            (Concat, [_, _]) => Some(Signature::new(&[Text, Text], Text)),
            (ConcatAll | ConcatWs, [_, ..]) => {
                let mut signature = Signature::new(given, Text);
                for (at, argument) in signature.arguments.iter_mut().enumerate() {
                    if *argument == Null || (self == ConcatWs && at == 0) {
                        *argument = Text;
                    }
                }
                Some(signature)
            }
            _ => choose(self.overloads(), given).map(|signature| self.with_scale(signature)),
        }
    }

    /// Two numbers, of which one may be open.
    fn arithmetic(self, a: DataType, b: DataType) -> Option<Signature> {
        let known = |ty: DataType, other: DataType| match (ty, other) {
            (Null, Null) => Integer,
            (Null, _) => other.base(),
            _ => ty,
        };
        let (a, b) = (known(a, b), known(b, a));
        if !a.is_numeric() || !b.is_numeric() {
            return None;
        }
        let ty = DataType::compared(a, b)?.unlimited();
        if !ty.is_decimal() {
            return Some(Signature::new(&[ty, ty], ty));
        }
        let as_decimal = |ty: DataType| ty.fixed_scale().map_or(Numeric, DataType::scaled);
        let own = [as_decimal(a), as_decimal(b)];
        Some(match (self, a.fixed_scale().zip(b.fixed_scale())) {
            (Divide, _) | (_, None) => Signature::new(&own, Numeric),
            (Multiply, Some((a, b))) => Signature::new(&own, DataType::scaled(a + b)),
            _ => Signature::new(&[ty, ty], ty),
        })
    }

    /// Gives a NUMERIC result one scale, where all its values have that.
    fn with_scale(self, mut signature: Signature) -> Signature {
        match (self, signature.arguments.as_slice()) {
            (Extract(part), &[ty]) => signature.result = DataType::scaled(part.scale(ty)),
            (Negate | Abs, &[ty @ Decimal { .. }]) => signature.result = ty,
            _ => {}
        }
        signature
    }

    fn overloads(self) -> Overloads<'static> {
        match self {
            Add => &[
                (&[Date, Integer], Date),
                (&[Integer, Date], Date),
                (&[Date, TIME], TIMESTAMP),
                (&[TIME, Date], TIMESTAMP),
                (&[Date, Interval], TIMESTAMP),
                (&[Interval, Date], TIMESTAMP),
                (&[Interval, Interval], Interval),
                (&[TIME, Interval], TIME),
                (&[Interval, TIME], TIME),
                (&[TIMESTAMP, Interval], TIMESTAMP),
                (&[Interval, TIMESTAMP], TIMESTAMP),
                (&[TIMESTAMP_TZ, Interval], TIMESTAMP_TZ),
                (&[Interval, TIMESTAMP_TZ], TIMESTAMP_TZ),
                (&[Money, Money], Money),
            ],
            Subtract => &[
                (&[Date, Date], Integer),
                (&[Date, Integer], Date),
                (&[Date, Interval], TIMESTAMP),
                (&[Interval, Interval], Interval),
                (&[TIME, TIME], Interval),
                (&[TIME, Interval], TIME),
                (&[TIMESTAMP, TIMESTAMP], Interval),
                (&[TIMESTAMP, Interval], TIMESTAMP),
                (&[TIMESTAMP_TZ, TIMESTAMP_TZ], Interval),
                (&[TIMESTAMP_TZ, Interval], TIMESTAMP_TZ),
                (&[Money, Money], Money),
            ],
            Multiply => &[
                (&[Interval, Double], Interval),
                (&[Double, Interval], Interval),
                (&[Money, SmallInt], Money),
                (&[Money, Integer], Money),
                (&[Money, BigInt], Money),
                (&[Money, Double], Money),
                (&[SmallInt, Money], Money),
                (&[Integer, Money], Money),
                (&[BigInt, Money], Money),
                (&[Double, Money], Money),
            ],
            Divide => &[
                (&[Interval, Double], Interval),
                (&[Money, SmallInt], Money),
                (&[Money, Integer], Money),
                (&[Money, BigInt], Money),
                (&[Money, Double], Money),
                (&[Money, Money], Double),
            ],
            WholeDivide => &[(&[Numeric, Numeric], WHOLE)],
            Negate | Abs => &[
                (&[SmallInt], SmallInt),
                (&[Integer], Integer),
                (&[BigInt], BigInt),
                (&[Numeric], Numeric),
                (&[Real], Real),
                (&[Double], Double),
                (&[Interval], Interval),
            ],
            Sign | Floor | Ceil => &[(&[Numeric], WHOLE), (&[Double], Double)],
            Round | Trunc => &[
                (&[Numeric], WHOLE),
                (&[Double], Double),
                (&[Numeric, Integer], Numeric),
            ],
            Sqrt | Exp | Ln => &[(&[Numeric], Numeric), (&[Double], Double)],
            Log => &[
                (&[Numeric], Numeric),
                (&[Double], Double),
                (&[Numeric, Numeric], Numeric),
            ],
            Power => &[(&[Numeric, Numeric], Numeric), (&[Double, Double], Double)],
            Cbrt | Log2 | Sin | Cos | Tan | Asin | Acos | Atan | Degrees | Radians => {
                &[(&[Double], Double)]
            }
            Atan2 => &[(&[Double, Double], Double)],
            Pi => &[(&[], Double)],
            BitAnd | BitOr | BitXor => &[
                (&[Integer, Integer], Integer),
                (&[SmallInt, SmallInt], SmallInt),
                (&[BigInt, BigInt], BigInt),
            ],
            BitNot => &[
                (&[Integer], Integer),
                (&[SmallInt], SmallInt),
                (&[BigInt], BigInt),
            ],
            ShiftLeft | ShiftRight => &[
                (&[Integer, Integer], Integer),
                (&[SmallInt, Integer], SmallInt),
                (&[BigInt, Integer], BigInt),
            ],
            // Patterns see a CHAR's padding.
            Like | ILike | RegexpMatches => &[
                (&[Text, Text], Boolean),
                (&[PADDED, Text], Boolean),
                (&[Text, Text, Text], Boolean),
                (&[PADDED, Text, Text], Boolean),
            ],
            Prefix | Suffix | Contains => &[(&[Text, Text], Boolean)],
            RegexpReplace => &[
                (&[Text, Text, Text], Text),
                (&[Text, Text, Text, Text], Text),
            ],
            RegexpExtract => &[(&[Text, Text], Text), (&[Text, Text, Integer], Text)],
            Length | Ascii => &[(&[Text], Integer)],
            OctetLength => &[(&[Text], Integer), (&[PADDED], Integer)],
            Lower | Upper | Initcap | Reverse | Md5 => &[(&[Text], Text)],
            Substring => &[(&[Text, Integer], Text), (&[Text, Integer, Integer], Text)],
            Left | Right | Repeat => &[(&[Text, Integer], Text)],
            Trim | LTrim | RTrim => &[(&[Text], Text), (&[Text, Text], Text)],
            LPad | RPad => &[(&[Text, Integer], Text), (&[Text, Integer, Text], Text)],
            Replace | Translate => &[(&[Text, Text, Text], Text)],
            Position => &[(&[Text, Text], Integer)],
            SplitPart => &[(&[Text, Text, Integer], Text)],
            Chr => &[(&[Integer], Text)],
            Extract(_) => &[
                (&[TIMESTAMP], Numeric),
                (&[TIMESTAMP_TZ], Numeric),
                (&[Date], Numeric),
                (&[TIME], Numeric),
                (&[Interval], Numeric),
            ],
            DatePart => &[
                (&[Text, TIMESTAMP], Double),
                (&[Text, TIMESTAMP_TZ], Double),
                (&[Text, TIME], Double),
                (&[Text, Interval], Double),
            ],
            DateTrunc => &[
                (&[Text, TIMESTAMP], TIMESTAMP),
                (&[Text, TIMESTAMP_TZ], TIMESTAMP_TZ),
                (&[Text, Interval], Interval),
            ],
            DateDiff => &[
                (&[Text, TIMESTAMP, TIMESTAMP], BigInt),
                (&[Text, TIMESTAMP_TZ, TIMESTAMP_TZ], BigInt),
            ],
            MakeDate => &[(&[Integer, Integer, Integer], Date)],
            MakeTime => &[(&[Integer, Integer, Double], TIME)],
            ToTimestamp => &[(&[Double], TIMESTAMP_TZ)],
            AtTimeZone => &[
                (&[Text, TIMESTAMP], TIMESTAMP_TZ),
                (&[Text, TIMESTAMP_TZ], TIMESTAMP),
                (&[Interval, TIMESTAMP], TIMESTAMP_TZ),
                (&[Interval, TIMESTAMP_TZ], TIMESTAMP),
            ],
            IsFinite => &[
                (&[Date], Boolean),
                (&[TIMESTAMP], Boolean),
                (&[TIMESTAMP_TZ], Boolean),
                (&[Interval], Boolean),
            ],
            Age => &[
                (&[TIMESTAMP, TIMESTAMP], Interval),
                (&[TIMESTAMP_TZ, TIMESTAMP_TZ], Interval),
            ],
            ToChar => &[
                (&[TIMESTAMP, Text], Text),
                (&[TIMESTAMP_TZ, Text], Text),
                (&[Integer, Text], Text),
                (&[BigInt, Text], Text),
                (&[Numeric, Text], Text),
                (&[Real, Text], Text),
                (&[Double, Text], Text),
            ],
            LastDay => &[
                (&[Date], Date),
                (&[TIMESTAMP], Date),
                (&[TIMESTAMP_TZ], Date),
            ],
            Modulo | Greatest | Least | NullIf | Concat | ConcatAll | ConcatWs => &[],
            Now | Random | RandomUuid => &[],
        }
    }
}
