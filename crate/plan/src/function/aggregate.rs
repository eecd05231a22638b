//! Aggregate functions.

use super::overload::{Overloads, choose};
use super::{Names, Signature, find_in, name_in};
use crate::types::DataType;

named! {
    pub enum AggregateFunction {
        Count = "count",
        CountStar = "count_star",
        Sum = "sum",
        Avg = "avg" | "mean",
        Min = "min",
        Max = "max",
        StddevSamp = "stddev_samp" | "stddev",
        StddevPop = "stddev_pop",
        VarSamp = "var_samp" | "variance",
        VarPop = "var_pop",
        Corr = "corr",
        CovarSamp = "covar_samp",
        CovarPop = "covar_pop",
        Median = "median",
        BoolAnd = "bool_and" | "every",
        BoolOr = "bool_or",
        /// The text and an optional separator, which is otherwise a comma.
        StringAgg = "string_agg" | "group_concat" | "listagg",
        /// The first value that is not NULL.
        AnyValue = "any_value" | "arbitrary",
        /// The first value, NULL or not.
        First = "first",
    }
}

impl AggregateFunction {
    pub fn name(self) -> &'static str {
        name_in(NAMES, self)
    }

    pub fn from_name(name: &str) -> Option<AggregateFunction> {
        find_in(NAMES, name)
    }

    /// Whether no rows give 0. Every other aggregate gives NULL.
    pub fn is_count(self) -> bool {
        matches!(self, Self::Count | Self::CountStar)
    }

    /// Whether repeating a row leaves the result as it is.
    pub fn ignores_duplicates(self) -> bool {
        use AggregateFunction::*;
        matches!(self, Min | Max | BoolAnd | BoolOr | AnyValue | First)
    }

    /// `None` if the function does not take such arguments.
    pub fn signature(self, given: &[DataType]) -> Option<Signature> {
        use AggregateFunction::*;
        use DataType::*;
        let overloads: Overloads = match (self, given) {
            (CountStar, []) | (Count, [_]) => return Some(Signature::new(given, BigInt)),
            (Min | Max | AnyValue | First, &[ty]) => {
                return Some(Signature::new(given, ty.unlimited()));
            }
            (Sum, &[Decimal { scale, .. }]) => {
                return Some(Signature::new(given, DataType::scaled(scale)));
            }
            (Sum, _) => &[
                (&[Integer], BigInt),
                (&[SmallInt], BigInt),
                (&[BigInt], DataType::WHOLE),
                (&[Numeric], Numeric),
                (&[Real], Real),
                (&[Double], Double),
                (&[Money], Money),
                (&[Interval], Interval),
            ],
            (Avg, [Interval | Time(_)]) => &[(&[Interval], Interval)],
            (Avg | StddevSamp | StddevPop | VarSamp | VarPop, &[ty]) if ty.is_integer() => {
                return Some(Signature::new(given, Numeric));
            }
            (Avg | StddevSamp | StddevPop | VarSamp | VarPop, _) => {
                &[(&[Numeric], Numeric), (&[Double], Double)]
            }
            (Median, _) => &[(&[Double], Double)],
            (Corr | CovarSamp | CovarPop, _) => &[(&[Double, Double], Double)],
            (BoolAnd | BoolOr, _) => &[(&[Boolean], Boolean)],
            (StringAgg, [Bytes, ..]) => &[],
            (StringAgg, [_] | [_, _]) => {
                return Some(Signature::new(&[Text, Text][..given.len()], Text));
            }
            _ => &[],
        };
        choose(overloads, given)
    }
}
