//! A SQL optimizer that you can pause.
