//! Computing on columns of values: the batches that flow between operators, the kernels of scalar
//! functions, and the evaluator that execution, constant folding and sampling share.

mod batch;
pub mod eval;
pub mod kernel;

pub use batch::Batch;
