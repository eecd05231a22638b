//! The search algorithms, as a menu lists them.

use search::{Algorithm, ENUMERATORS};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, TS)]
pub struct AlgorithmView {
    /// The value of `search.algorithm`.
    pub name: &'static str,
    pub title: &'static str,
    /// The rest of a sentence that starts with the title.
    pub description: &'static str,
    /// It finds the cheapest of the trees that it builds. The others are heuristics.
    pub exhaustive: bool,
}

pub fn algorithms() -> Vec<AlgorithmView> {
    let view = |algorithm: &Algorithm| AlgorithmView {
        name: algorithm.name(),
        title: algorithm.title(),
        description: algorithm.description(),
        exhaustive: algorithm.is_exhaustive(),
    };
    ENUMERATORS.iter().map(view).collect()
}
