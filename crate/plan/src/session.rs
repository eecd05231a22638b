//! What a statement reads besides its tables: the clock, and a source of random numbers.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Session {
    /// The timestamp at which the clock stands still. Without one, it is the real time.
    pub clock: Option<i64>,
    pub seed: u64,
    /// How many statements have run, so that each draws other numbers.
    pub statements: u32,
}

impl Session {
    pub fn now(&self) -> i64 {
        self.clock.unwrap_or_else(crate::clock::timestamp)
    }
}
