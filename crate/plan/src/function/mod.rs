//! The names and types of functions. What scalar functions compute is in `vector::kernel`.

/// Declares an enum of functions, and their table `NAMES`. A function's first name is the one that is
/// shown, and later ones are aliases.
macro_rules! named {
    (pub enum $functions:ident {
        $($(#[$doc:meta])* $variant:ident $(($field:ty))? $(= $($name:literal)|+)?,)*
    }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $functions {
            $($(#[$doc])* $variant $(($field))?,)*
        }

        pub(super) const NAMES: Names<$functions> = &[$($($(($name, $functions::$variant),)+)?)*];
    };
}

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

type Names<F> = &'static [(&'static str, F)];

fn name_in<F: PartialEq>(names: Names<F>, function: F) -> &'static str {
    let found = names.iter().find(|(_, known)| *known == function);
    found.map_or("?", |(name, _)| name)
}

fn find_in<F: Copy>(names: Names<F>, name: &str) -> Option<F> {
    let is_wanted = |(known, _): &&(&str, F)| known.eq_ignore_ascii_case(name);
    names.iter().find(is_wanted).map(|(_, function)| *function)
}

/// Every name by which a function can be called, for suggestions.
pub fn names() -> impl Iterator<Item = &'static str> {
    let scalars = scalar::NAMES.iter().map(|entry| entry.0);
    let parts = date_part::NAMES.iter().map(|entry| entry.0);
    let aggregates = aggregate::NAMES.iter().map(|entry| entry.0);
    scalars
        .chain(parts)
        .chain(aggregates)
        .chain(window::NAMES.iter().map(|entry| entry.0))
}
