//! Values, expressions, operators, catalog, statistics and steps.

pub mod decimal;
pub mod function;
pub mod temporal;
pub mod types;
pub mod value;
pub mod vector;
mod wire;
