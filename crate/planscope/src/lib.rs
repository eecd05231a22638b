//! A SQL optimizer that you can pause.

pub use engine::*;
