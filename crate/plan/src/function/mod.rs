//! The names and types of functions. What scalar functions compute is in `kernel`.

mod aggregate;
mod scalar;
mod window;

pub use aggregate::AggregateFunction;
pub use scalar::{DatePart, ScalarFunction};
pub use window::WindowFunction;

use crate::types::DataType;

/// The types to which a call's arguments must be cast, and the type of its result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub arguments: Vec<DataType>,
    pub result: DataType,
}

impl Signature {
    fn new(arguments: &[DataType], result: DataType) -> Option<Signature> {
        Some(Signature { arguments: arguments.to_vec(), result })
    }

    /// Matches fixed parameters, of which those after the first `required` may be left out.
    fn fixed(
        given: &[DataType],
        wanted: &[DataType],
        required: usize,
        result: DataType,
    ) -> Option<Signature> {
        let wanted = wanted.get(..given.len()).filter(|_| given.len() >= required)?;
        let widens = |(&from, &to): (&DataType, &DataType)| {
            DataType::common(from, to) == Some(to) || (from, to) == (DataType::Opaque, DataType::Text)
        };
        given.iter().zip(wanted).all(widens).then(|| Signature::new(wanted, result))?
    }
}

/// A table of names. A function's first entry is its name; later ones are aliases.
type Names<F> = &'static [(&'static str, F)];

fn name_in<F: PartialEq>(names: Names<F>, function: F) -> &'static str {
    names.iter().find(|entry| entry.1 == function).map_or("?", |entry| entry.0)
}

fn find_in<F: Copy>(names: Names<F>, name: &str) -> Option<F> {
    names.iter().find(|entry| entry.0.eq_ignore_ascii_case(name)).map(|entry| entry.1)
}

/// The type of a bare `NULL` where a number is wanted.
fn or_integer(ty: DataType) -> DataType {
    if ty == DataType::Null { DataType::Integer } else { ty }
}

/// Every name by which a function can be called, for suggestions.
pub fn names() -> impl Iterator<Item = &'static str> {
    let scalars = scalar::NAMES.iter().map(|entry| entry.0);
    let parts = scalar::PARTS.iter().map(|entry| entry.0);
    let aggregates = aggregate::NAMES.iter().map(|entry| entry.0);
    scalars.chain(parts).chain(aggregates).chain(window::NAMES.iter().map(|entry| entry.0))
}
