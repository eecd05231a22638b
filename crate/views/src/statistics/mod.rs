//! The statistics editor: what the optimizer believes, which numbers can be moved, and why an estimate is what it is.

mod changes;
mod ignored;
mod knobs;
mod parameters;
mod sizes;
mod storage;
mod table;
mod usage;
mod why;

pub use changes::{Change, applied_changes, changes, explained_changes, set_aside};
pub use knobs::{Knob, KnobKind, knob, knobs};
pub use storage::{StorageView, storage};
pub use table::{Distribution, TableBeliefs, beliefs, distribution};
pub use why::{Reason, Why, why_node, why_set};
