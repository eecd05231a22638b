//! A SQL optimizer that you can pause.

pub use engine::*;
pub use experiments as experiment;
