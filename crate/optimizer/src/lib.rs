//! Passes, the fork, estimators and cost models.
