//! Triggers and rules on INSERT.

use plan::{Expr, Table, TableId, Trigger, same_name};
use sqlparser::ast::{SelectItem, SetExpr};

use crate::Change;
use crate::bind::{Binder, Shared};
use crate::syntax::{Syntax, TriggerStatement};

impl Binder<'_> {
    pub(in crate::bind) fn trigger(&self, statement: &TriggerStatement) -> Option<Change> {
        match statement {
            TriggerStatement::Function { name, writes } => {
                Some(Change::DefineFunction(name.clone(), writes.clone()))
            }
            TriggerStatement::Create {
                name,
                table,
                is_rule,
                condition,
                writes,
                function,
                is_after,
            } => {
                let table = self.catalog.find_table(table)?;
                let mut triggers = self.triggers_on(table.id);
                triggers.retain(|trigger| trigger.name != *name);
                triggers.push(Trigger {
                    name: name.clone(),
                    table: table.id,
                    is_rule: *is_rule,
                    is_after: *is_after,
                    is_enabled: true,
                    condition: condition
                        .as_ref()
                        .and_then(|condition| self.condition_on_new(table, condition)),
                    writes: writes.clone(),
                    function: function.clone(),
                });
                Some(Change::SetTriggers(table.id, triggers))
            }
            TriggerStatement::Drop { name, table } => {
                let table = match table {
                    Some(table) => self.catalog.find_table(table)?.id,
                    None => {
                        let mut triggers = self.catalog.triggers.iter();
                        triggers
                            .find(|trigger| same_name(&trigger.name, name))?
                            .table
                    }
                };
                let mut triggers = self.triggers_on(table);
                triggers.retain(|trigger| trigger.name != *name);
                Some(Change::SetTriggers(table, triggers))
            }
        }
    }

    pub(super) fn triggers_on(&self, table: TableId) -> Vec<Trigger> {
        let is_on_it = |trigger: &&Trigger| trigger.table == table;
        let triggers = self.catalog.triggers.iter().filter(is_on_it);
        triggers.cloned().collect()
    }

    /// `None` if it is beyond us, and so may hold for any row.
    pub(super) fn condition_on_new(&self, table: &Table, condition: &str) -> Option<Expr> {
        let parsed = crate::parse(&format!("SELECT {condition}")).ok()?.pop()?;
        let Syntax::Query(query) = &parsed.syntax else {
            return None;
        };
        let SetExpr::Select(select) = &*query.body else {
            return None;
        };
        let [SelectItem::UnnamedExpr(written)] = &select.projection[..] else {
            return None;
        };
        let mut binder = Binder::new(self.catalog, &parsed.tokens, Shared::default());
        crate::bind::coerce::condition(binder.formula(table, "new", written, "a rule").ok()?).ok()
    }
}
