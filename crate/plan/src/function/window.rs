//! Window functions.

use super::overload::choose;
use super::{AggregateFunction, Names, Signature, find_in, name_in};
use crate::types::DataType;

named! {
    pub enum WindowFunction {
        RowNumber = "row_number",
        Rank = "rank",
        DenseRank = "dense_rank",
        PercentRank = "percent_rank",
        CumeDist = "cume_dist",
        Ntile = "ntile",
        Lag = "lag",
        Lead = "lead",
        FirstValue = "first_value",
        LastValue = "last_value",
        NthValue = "nth_value",
        Aggregate(AggregateFunction),
    }
}

impl WindowFunction {
    pub fn name(self) -> &'static str {
        match self {
            WindowFunction::Aggregate(function) => function.name(),
            _ => name_in(NAMES, self),
        }
    }

    pub fn from_name(name: &str) -> Option<WindowFunction> {
        find_in(NAMES, name)
            .or_else(|| AggregateFunction::from_name(name).map(WindowFunction::Aggregate))
    }

    /// `None` if the function does not take such arguments.
    pub fn signature(self, given: &[DataType]) -> Option<Signature> {
        use DataType::*;
        use WindowFunction::*;
        match self {
            Aggregate(function) => function.signature(given),
            RowNumber | Rank | DenseRank => choose(&[(&[], BigInt)], given),
            PercentRank | CumeDist => choose(&[(&[], Double)], given),
            Ntile => choose(&[(&[Integer], Integer), (&[BigInt], Integer)], given),
            Lag | Lead => {
                let ty = DataType::common(*given.first()?, given.get(2).copied().unwrap_or(Null))?;
                let result = ty.unlimited();
                Some(Signature::new([ty, BigInt, ty].get(..given.len())?, result))
            }
            FirstValue | LastValue | NthValue => match (self, given) {
                (NthValue, &[ty, _]) => Some(Signature::new(&[ty, BigInt], ty.unlimited())),
                (FirstValue | LastValue, &[ty]) => Some(Signature::new(given, ty.unlimited())),
                _ => None,
            },
        }
    }
}
