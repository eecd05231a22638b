//! Marks the rows and values that we cannot know: those that need an unknown function, or that a trigger may
//! have written. A query that reads them is refused when it runs.

use plan::{Name, Result, Table, TableId, Trigger, Write};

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
        let is_replica = catalog
            .configuration()
            .get("session_replication_role")
            .iter()
            .any(|role| &**role == "replica");
        if catalog.triggers.is_empty() || rows.rows() == 0 || is_replica {
            return Ok(());
        }
        let table = self.table(id)?;
        let mut fired = self.partition_family(table);
        fired.push(id);
        let fires = |trigger: &&Trigger| {
            let holds = |condition| {
                vector::eval::select(condition, &by_position(rows.rows(), rows.columns()))
            };
            let is_ruled_out = trigger.condition.as_ref().is_some_and(|condition| {
                trigger.table != id || holds(condition).is_ok_and(|found| found.is_empty())
            });
            trigger.is_enabled && !(trigger.is_rule && is_copy) && !is_ruled_out
        };
        let mut pending: Vec<Trigger> = catalog
            .triggers
            .iter()
            .filter(|trigger| fired.contains(&trigger.table))
            .filter(fires)
            .cloned()
            .collect();
        while let Some(trigger) = pending.pop() {
            let reason = format!(
                "which the {} {} may have changed",
                if trigger.is_rule { "rule" } else { "trigger" },
                trigger.name
            );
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
                    pending.extend(
                        self.catalog()
                            .triggers
                            .iter()
                            .filter(|other| other.table == written)
                            .cloned(),
                    );
                }
            }
        }
        Ok(())
    }

    /// The same goes for a function.
    pub(super) fn skip_call(&mut self, function: &Name) -> Result<()> {
        let reason = format!("which the function {function} may have changed").into();
        for Write { table, column } in self
            .catalog()
            .functions
            .get(function)
            .cloned()
            .unwrap_or_default()
        {
            if let Some(written) = table.and_then(|name| self.catalog().find_table(&name)) {
                self.mark_family(written.id, column.as_ref(), &reason)?;
            }
        }
        Ok(())
    }

    fn writes_of(&self, trigger: &Trigger) -> Vec<Write> {
        let called = match trigger
            .function
            .as_ref()
            .map(|name| self.catalog().functions.get(name))
        {
            None => Vec::new(),
            Some(Some(writes)) => writes.clone(),
            // Its function is compiled, or was never shown to us.
            Some(None) => vec![Write {
                table: None,
                column: None,
            }],
        };
        [trigger.writes.clone(), called].concat()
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
        let marked = match column.map(|name| old.find_column(name)) {
            Some(Some(at)) if old.columns[at].unknown.is_none() => {
                let mut table = old.clone();
                // What is generated from it is unknown too.
                for (other, column) in table.columns.iter_mut().enumerate() {
                    let reads_it = |formula: &plan::Expr| {
                        formula.columns().contains(plan::ColumnId(at as u32))
                    };
                    if other == at || column.generated.as_ref().is_some_and(reads_it) {
                        column.unknown.get_or_insert(reason.clone());
                    }
                }
                table
            }
            None if old.unknown_rows.is_none() => Table {
                unknown_rows: Some(reason.clone()),
                ..old.clone()
            },
            _ => return Ok(false),
        };
        self.contents.outline.facts.remove(id);
        self.catalog_mut().replace_table(marked)?;
        Ok(true)
    }
}
