//! CREATE TABLE.

use plan::{ColumnDefinition, DataType, Error, FullName, Name, Query, Relation, Result, Table};

use super::element::{Definer, add_column};
use super::note_schema;
use crate::bind::{Binder, Bound};
use crate::syntax::ddl::{Element, NewTable};
use crate::{Change, names};

impl<'a> Binder<'a> {
    pub(super) fn create_table(&mut self, new: &'a NewTable) -> Result<Vec<Change>> {
        match self.name_to_create(&new.name)? {
            Some(full_name) => self.create_table_named(full_name, new),
            None => Ok(vec![Change::Skipped("CREATE TABLE IF NOT EXISTS".into())]),
        }
    }

    /// It replaces any table that has the name.
    pub(in crate::bind) fn create_table_named(
        &mut self,
        full_name: FullName,
        new: &'a NewTable,
    ) -> Result<Vec<Change>> {
        let (name, elements) = (&new.name, &new.elements);
        let old = self.catalog.relation(&full_name).and_then(Relation::table);
        let replaces = old.map(|old| old.id);
        let shown = names::last(&name.name).value.as_str();
        let mut table = Table {
            id: self.catalog.next_table_id(),
            full_name,
            ..Table::new(shown, Vec::new())
        };
        let mut changes = Vec::from_iter(note_schema(&name.name));
        let Some(query) = &new.query else {
            let mut definer = Definer::new(table);
            self.add_elements(&mut definer, elements)?;
            changes.append(&mut definer.changes);
            changes.push(Change::CreateTable {
                table: definer.table,
                replaces,
                rows: None,
            });
            return Ok(changes);
        };
        let bound = self.query(query)?;
        let mut names = Vec::new();
        for element in elements {
            match element {
                Element::Column { name, ty } if ty.text.is_empty() => {
                    names.push(Name::from(name.value.as_str()))
                }
                Element::FillFactor(percent) => table.fill_factor = Some(*percent),
                _ => {
                    return Err(Error::unsupported(
                        "CREATE TABLE AS with types or constraints",
                    ));
                }
            }
        }
        let rows = self.as_table(&mut table, bound, names)?;
        changes.push(Change::CreateTable {
            table,
            replaces,
            rows: if new.has_data { Some(rows) } else { None },
        });
        Ok(changes)
    }

    /// Gives the table a column for each of the query's, of which the first take these names.
    pub(super) fn as_table(
        &mut self,
        table: &mut Table,
        mut bound: Bound,
        names: Vec<Name>,
    ) -> Result<Query> {
        bound.rename(names)?;
        for (name, column) in &bound.output {
            let ty = match self.shared.ids[*column].ty {
                DataType::Null => DataType::Text,
                // Only a declared scale binds the rows that come later.
                DataType::Decimal {
                    precision: None, ..
                } => DataType::Numeric,
                ty => ty,
            };
            let origin = self.shared.ids[*column].origin;
            let mut column = ColumnDefinition::new(name.clone(), ty);
            column.collation = origin
                .and_then(|(id, at)| self.catalog.table_by_id(id)?.columns[at].collation.clone());
            add_column(table, column)?;
        }
        let types: Vec<_> = table.columns.iter().map(|column| column.ty).collect();
        let bound = self.cast_result(bound, &types)?;
        Ok(self.finish(bound))
    }
}
