//! The types that carry a name: enums, and those that we do not model.
//!
//! Each different one is allocated once and never freed, so that a `DataType` can be copied.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::DataType;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Enum {
    pub name: String,
    /// In their order.
    pub labels: Vec<String>,
}

impl DataType {
    pub fn enumerated(name: &str, labels: Vec<String>) -> DataType {
        static KNOWN: Mutex<BTreeSet<&Enum>> = Mutex::new(BTreeSet::new());
        let name = name.to_owned();
        DataType::Enum(intern(&KNOWN, Enum { name, labels }))
    }

    pub fn opaque(name: &str) -> DataType {
        static KNOWN: Mutex<BTreeSet<&String>> = Mutex::new(BTreeSet::new());
        let name: &'static String = intern(&KNOWN, name.to_owned());
        DataType::Opaque(name)
    }
}

fn intern<T: Ord>(known: &Mutex<BTreeSet<&'static T>>, wanted: T) -> &'static T {
    let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(found) = known.get(&wanted) {
        return found;
    }
    let added = Box::leak(Box::new(wanted));
    known.insert(added);
    added
}
