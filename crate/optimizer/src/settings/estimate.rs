use plan::{Error, Result};
use serde_json::Value as Json;

use super::{SettingType, SettingValue, choices, implementations, settings, spelling};
use crate::estimate::{Combined, ESTIMATORS, Estimator};

implementations!(Estimator in ESTIMATORS);

choices!(
    pub enum RangeFormula {
        ByType = "by-type",
        Continuous = "continuous",
        Discrete = "discrete",
        Fixed = "fixed",
    }
);

choices!(
    pub enum Rounding {
        None = "none",
        Nearest = "nearest",
        Up = "up",
        Down = "down",
    }
);

impl Rounding {
    #[inline]
    pub fn apply(self, rows: f64) -> f64 {
        // 30 × 0.1 is a hair above 3, and must not be rounded up to 4.
        const SLACK: f64 = 1e-12;
        match self {
            Rounding::None => rows,
            Rounding::Nearest => rows.round_ties_even().max(1.0),
            Rounding::Up => (rows * (1.0 - SLACK)).ceil(),
            Rounding::Down => (rows * (1.0 + SLACK)).floor(),
        }
    }
}

/// From 0 to 1. It may be written as textbooks do: `1/3`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fraction(pub f64);

impl SettingValue for Fraction {
    fn ty() -> SettingType {
        f64::ty()
    }

    fn read(json: &Json) -> Result<Fraction> {
        let text = spelling(json);
        let (top, bottom) = text.split_once('/').unwrap_or((&text, "1"));
        let value = f64::read(&top.into())? / f64::read(&bottom.into())?;
        if (0.0..=1.0).contains(&value) {
            return Ok(Fraction(value));
        }
        Err(Error::input(format!(
            "expected a fraction from 0 to 1, found {text}"
        )))
    }

    fn write(&self) -> Json {
        self.0.into()
    }
}

settings!(EstimateSettings {
    /// The formulas that estimate rows.
    "estimate.model" => model: &'static dyn Estimator = &Combined,
    /// Treats columns that are all equal as one fact, rather than each equality as a filter of its own.
    "estimate.equalityClasses" => equality_classes: bool = true,
    /// Reads ranges from histograms.
    "estimate.histograms" => histograms: bool = true,
    /// Prices equalities and joins by the most common values.
    "estimate.commonValues" => common_values: bool = true,
    /// Knows that a NULL passes no comparison and joins with nothing.
    "estimate.nullFractions" => null_fractions: bool = true,
    /// Knows that a declared foreign key finds one row.
    "estimate.foreignKeys" => foreign_keys: bool = true,
    /// Uses statistics on several columns together.
    "estimate.extended" => extended: bool = true,
    /// Tries filters on a sample of the rows.
    "estimate.samples" => samples: bool = true,
    /// Reads the rows that a filter leaves in a lookup table, and prices the join by their keys' popularity.
    "estimate.lookups" => lookups: bool = true,
    /// The rows assumed for a table that has no statistics.
    "estimate.defaultRows" => default_rows: f64 = 1000.0,
    /// What an equality keeps when distinct values are unknown. Unset, it is the model's own.
    "estimate.defaultEquality" => default_equality: Option<Fraction> = None,
    /// What an inequality keeps when bounds are unknown.
    "estimate.defaultRange" => default_range: Fraction = Fraction(1.0 / 3.0),
    /// What a pattern keeps when there is nothing to try it on.
    "estimate.defaultLike" => default_like: Fraction = Fraction(0.1),
    /// What any other condition keeps.
    "estimate.defaultOther" => default_other: Fraction = Fraction(0.5),
    /// How a range is measured between bounds: by length, by counting whole values, by whichever suits the type, or not at all.
    "estimate.rangeFormula" => range_formula: RangeFormula = RangeFormula::ByType,
    /// How estimated rows are rounded. To the nearest, they are at least 1.
    "estimate.rounding" => rounding: Rounding = Rounding::None,
});
