//! The algorithms. Each proposes pairs of sets to a [`Receiver`](crate::Receiver).

mod dphyp;
mod exhaustive;
pub(crate) mod greedy;
pub(crate) mod ikkbz;
mod stack;
mod subsets;

pub use dphyp::dphyp;
pub use exhaustive::{dpsize, dpsub, left_deep};
pub use ikkbz::{Module, Precedence, PrecedenceNode, precedence_trees};
pub use stack::{Frame, Procedure, dphyp_stack};
