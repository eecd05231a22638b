//! The names and types of functions. What scalar functions compute is in `vector::kernel`.

mod aggregate;
mod date_part;
mod overload;
mod scalar;
mod signatures;
mod window;

pub use aggregate::AggregateFunction;
pub use date_part::DatePart;
pub use overload::Signature;
pub use scalar::ScalarFunction;
pub use window::WindowFunction;

/// A table of names. A function's first entry is its name; later ones are aliases.
type Names<F> = &'static [(&'static str, F)];

fn name_in<F: PartialEq>(names: Names<F>, function: F) -> &'static str {
    names
        .iter()
        .find(|entry| entry.1 == function)
        .map_or("?", |entry| entry.0)
}

fn find_in<F: Copy>(names: Names<F>, name: &str) -> Option<F> {
    names
        .iter()
        .find(|entry| entry.0.eq_ignore_ascii_case(name))
        .map(|entry| entry.1)
}

/// Every name by which a function can be called, for suggestions.
pub fn names() -> impl Iterator<Item = &'static str> {
    let scalars = scalar::NAMES.iter().map(|entry| entry.0);
    let parts = date_part::PARTS.iter().map(|entry| entry.0);
    let aggregates = aggregate::NAMES.iter().map(|entry| entry.0);
    scalars
        .chain(parts)
        .chain(aggregates)
        .chain(window::NAMES.iter().map(|entry| entry.0))
}
