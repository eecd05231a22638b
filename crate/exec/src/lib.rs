//! The columnar executor, ANALYZE and datasets.
