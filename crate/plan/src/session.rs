//! What a statement reads besides its tables: the clock, and a source of random numbers.

use serde::{Deserialize, Serialize};
use web_time::{SystemTime, UNIX_EPOCH};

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
        let real = || {
            SystemTime::now()
                .duration_since(UNIX_EPOCH)
                .map_or(0, |since| since.as_micros() as i64)
        };
        self.clock.unwrap_or_else(real)
    }
}
