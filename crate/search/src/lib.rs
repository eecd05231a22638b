//! Join enumeration on bitsets.
