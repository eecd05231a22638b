//! The vocabulary that every stage shares: values and column vectors, expressions, operators,
//! the catalog, statistics, and the steps that stages report.

pub mod caption;
mod catalog;
pub mod clock;
mod describe;
mod error;
mod expr;
pub mod function;
mod identity;
pub mod limits;
mod number;
pub mod numeric;
mod operator;
pub mod physical;
pub mod quote;
mod session;
pub mod statistics;
mod step;
pub mod temporal;
mod tree;
pub mod types;
pub mod value;
pub mod vector;
mod wire;

pub use caption::{Caption, Fragment, Link, Role};
pub use catalog::*;
pub use describe::Describer;
pub use error::*;
pub use expr::*;
pub use function::{AggregateFunction, ScalarFunction, WindowFunction};
pub use identity::*;
pub use numeric::Numeric;
pub use operator::*;
pub use session::Session;
pub use statistics::{Facts, Statistics};
pub use step::*;
pub use tree::*;
pub use types::DataType;
pub use value::Value;
pub use vector::Vector;
