//! Triggers and rules on INSERT. We never run one, but know what it could change.

use super::{Name, TableId};
use crate::Expr;

#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    pub name: Name,
    pub table: TableId,
    /// COPY fires triggers, but not rules.
    pub is_rule: bool,
    /// It runs once the row is stored, and so cannot change or drop it on its way.
    pub is_after: bool,
    pub is_enabled: bool,
    /// It fires only for rows that satisfy this, which reads their columns by position.
    pub condition: Option<Expr>,
    pub writes: Vec<Write>,
    /// Its function, which may write more.
    pub function: Option<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    /// `None` stands for the rows that are being inserted.
    pub table: Option<Name>,
    /// `None` stands for whole rows.
    pub column: Option<Name>,
}
