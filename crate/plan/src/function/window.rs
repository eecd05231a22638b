//! Window functions.

use super::{AggregateFunction, Names, Signature, find_in, name_in};
use crate::types::DataType;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WindowFunction {
    RowNumber,
    Rank,
    DenseRank,
    PercentRank,
    CumeDist,
    Ntile,
    Lag,
    Lead,
    FirstValue,
    LastValue,
    NthValue,
    Aggregate(AggregateFunction),
}

pub(super) const NAMES: Names<WindowFunction> = &[
    ("row_number", WindowFunction::RowNumber),
    ("rank", WindowFunction::Rank),
    ("dense_rank", WindowFunction::DenseRank),
    ("percent_rank", WindowFunction::PercentRank),
    ("cume_dist", WindowFunction::CumeDist),
    ("ntile", WindowFunction::Ntile),
    ("lag", WindowFunction::Lag),
    ("lead", WindowFunction::Lead),
    ("first_value", WindowFunction::FirstValue),
    ("last_value", WindowFunction::LastValue),
    ("nth_value", WindowFunction::NthValue),
];

impl WindowFunction {
    pub fn name(self) -> &'static str {
        match self {
            WindowFunction::Aggregate(function) => function.name(),
            _ => name_in(NAMES, self),
        }
    }

    pub fn from_name(name: &str) -> Option<WindowFunction> {
        find_in(NAMES, name).or_else(|| AggregateFunction::from_name(name).map(WindowFunction::Aggregate))
    }

    /// `None` if the function does not take such arguments.
    pub fn signature(self, given: &[DataType]) -> Option<Signature> {
        use DataType::*;
        use WindowFunction::*;
        match self {
            Aggregate(function) => function.signature(given),
            RowNumber | Rank | DenseRank => Signature::fixed(given, &[], 0, BigInt),
            PercentRank | CumeDist => Signature::fixed(given, &[], 0, Double),
            Ntile => Signature::fixed(given, &[BigInt], 1, BigInt),
            Lag | Lead => {
                let ty = DataType::common(*given.first()?, given.get(2).copied().unwrap_or(Null))?;
                Signature::fixed(given, &[ty, BigInt, ty], 1, ty)
            }
            FirstValue | LastValue => Signature::fixed(given, given.get(..1)?, 1, given[0]),
            NthValue => Signature::fixed(given, &[*given.first()?, BigInt], 2, given[0]),
        }
    }
}
