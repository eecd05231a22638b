//! A SQL optimizer that you can pause.

pub mod beliefs;
