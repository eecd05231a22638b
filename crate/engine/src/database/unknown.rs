//! Marks the rows and values that we cannot know: those that need an unknown function, or that a trigger may
//! have written. A query that reads them is refused when it runs.

use plan::{ColumnId, Expr, Name, Result, Table, TableId, Trigger, Write};

use super::Draft;
use super::fill::by_position;

impl Draft {
    /// Takes over the marks on a copy of a table's definition.
    pub(super) fn learn_unknown(&mut self, marked: &Table) -> Result<()> {
        for column in &marked.columns {
            if let Some(reason) = &column.unknown {
                self.mark_family(marked.id, Some(&column.exact_name), reason)?;
            }
        }
        Ok(())
    }

    /// We run no trigger, so whatever one could have written is unknown from now on.
    pub(crate) fn fire_triggers(
        &mut self,
        id: TableId,
        rows: &exec::Table,
        is_copy: bool,
    ) -> Result<()> {
        let catalog = self.catalog();
        let configuration = catalog.configuration();
        let role = configuration.get("session_replication_role");
        let is_replica = role.iter().any(|role| &**role == "replica");
        if catalog.triggers.is_empty() || rows.rows() == 0 || is_replica {
            return Ok(());
        }
        let table = self.table(id)?;
        let mut fired = self.partition_family(table);
        fired.push(id);
        let fires = |trigger: &Trigger| {
            let holds = |condition| {
                vector::eval::select(condition, &by_position(rows.rows(), rows.columns()))
            };
            let is_ruled_out = trigger.condition.as_ref().is_some_and(|condition| {
                trigger.table != id || holds(condition).is_ok_and(|found| found.is_empty())
            });
            trigger.is_enabled && !(trigger.is_rule && is_copy) && !is_ruled_out
        };
        let mut pending = catalog.triggers.clone();
        pending.retain(|trigger| fired.contains(&trigger.table) && fires(trigger));
        while let Some(trigger) = pending.pop() {
            let kind = if trigger.is_rule { "rule" } else { "trigger" };
            let reason = format!("which the {kind} {} may have changed", trigger.name);
            for Write { table, column } in self.writes_of(&trigger) {
                let written = match table {
                    Some(name) => self.catalog().find_table(&name).map(|table| table.id),
                    None if trigger.is_after => None,
                    None => Some(trigger.table),
                };
                let Some(written) = written else { continue };
                self.mark_family(written, column.as_ref(), &reason.as_str().into())?;
                // Rows that one trigger inserts may fire another.
                if column.is_none() && !fired.contains(&written) {
                    fired.push(written);
                    let triggers = self.catalog().triggers.iter();
                    pending.extend(triggers.filter(|other| other.table == written).cloned());
                }
            }
        }
        Ok(())
    }

    /// The same goes for a function.
    pub(super) fn skip_call(&mut self, function: &Name) -> Result<()> {
        let reason = format!("which the function {function} may have changed").into();
        let writes = self.catalog().functions.get(function).cloned();
        for Write { table, column } in writes.unwrap_or_default() {
            if let Some(written) = table.and_then(|name| self.catalog().find_table(&name)) {
                self.mark_family(written.id, column.as_ref(), &reason)?;
            }
        }
        Ok(())
    }

    fn writes_of(&self, trigger: &Trigger) -> Vec<Write> {
        let mut writes = trigger.writes.clone();
        if let Some(function) = &trigger.function {
            match self.catalog().functions.get(function) {
                Some(known) => writes.extend_from_slice(known),
                // It is compiled, or was never shown to us.
                None => writes.push(Write {
                    table: None,
                    column: None,
                }),
            }
        }
        writes
    }

    /// The partitioned tables above this one, and the partitions below it.
    fn partition_family(&self, table: &Table) -> Vec<TableId> {
        let mut family = self.catalog().ancestors(table);
        family.retain(|ancestor| ancestor.partitioning.is_some());
        if table.partitioning.is_some() {
            family.extend(self.catalog().descendants(table.id));
        }
        family.iter().map(|table| table.id).collect()
    }

    /// Marks a column, or else the rows, in each table that shares this one's rows.
    pub(crate) fn mark_family(
        &mut self,
        id: TableId,
        column: Option<&Name>,
        reason: &Name,
    ) -> Result<()> {
        if self.mark(id, column, reason)? {
            let table = self.table(id)?;
            let what = column.map_or(table.name.to_string(), |column| {
                format!("{}.{column}", table.name)
            });
            for relative in self.partition_family(table) {
                self.mark(relative, column, reason)?;
            }
            self.note(format!(
                "A query that reads {what}, {reason}, can be planned but not run."
            ));
        }
        Ok(())
    }

    /// Says whether that is news.
    pub(super) fn mark(
        &mut self,
        id: TableId,
        column: Option<&Name>,
        reason: &Name,
    ) -> Result<bool> {
        let old = self.table(id)?;
        let is_known = |&at: &usize| old.columns[at].unknown.is_none();
        let mut marked;
        if let Some(name) = column {
            let Some(at) = old.find_column(name).filter(is_known) else {
                return Ok(false);
            };
            marked = old.clone();
            // What is generated from it is unknown too.
            let reads_it = |formula: &Expr| formula.columns().contains(ColumnId(at as u32));
            for (other, column) in marked.columns.iter_mut().enumerate() {
                if other == at || column.generated.as_ref().is_some_and(reads_it) {
                    column.unknown.get_or_insert(reason.clone());
                }
            }
        } else if old.unknown_rows.is_none() {
            marked = old.clone();
            marked.unknown_rows = Some(reason.clone());
        } else {
            return Ok(false);
        }
        self.contents.facts.remove(id);
        self.catalog_mut().replace_table(marked)?;
        Ok(true)
    }
}
