//! The enumerators against closed forms and brute force.

mod algorithms;
mod conflicts;
mod enumeration;
mod limits;
mod recording;
mod support;
