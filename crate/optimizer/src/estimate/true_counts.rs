//! No estimate at all: the rows of each set are counted. What was not counted is left to `combined`.

use super::{Combined, Estimator};

pub struct TrueCounts;

impl Estimator for TrueCounts {
    fn name(&self) -> &'static str {
        "true"
    }

    fn base(&self) -> &dyn Estimator {
        &Combined
    }

    fn needs_true_counts(&self) -> bool {
        true
    }
}
