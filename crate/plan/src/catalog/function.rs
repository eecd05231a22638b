//! The functions and aggregates that a script defines. We never run one, but must not take it for one of ours.

use serde::{Deserialize, Serialize};

use super::FullName;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UserFunction {
    pub name: FullName,
    pub is_aggregate: bool,
    /// The names of their types. `None` if their number is not fixed.
    pub parameters: Option<Vec<String>>,
}
