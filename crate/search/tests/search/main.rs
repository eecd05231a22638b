//! The enumerators against closed forms and brute force.

mod algorithms;
mod conflicts;
mod costers;
mod enumeration;
mod limits;
mod recording;
mod support;
