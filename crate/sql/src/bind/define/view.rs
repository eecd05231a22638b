//! Views. A materialized one is a table, filled when it is created or refreshed.

use std::sync::Arc;

use plan::{Error, Name, Relation, Result, Span, TEMPORARY_SCHEMA, Table, View};
use sqlparser::ast::ObjectName;

use super::alter::rename;
use super::note_schema;
use crate::bind::Binder;
use crate::syntax::Flavor;
use crate::syntax::ddl::{Action, NewView};
use crate::{Change, names};

const UNPOPULATED: &str = "a materialized view that has not been refreshed";

impl<'a> Binder<'a> {
    pub(super) fn create_view(&mut self, new: &NewView) -> Result<Vec<Change>> {
        let Some(full_name) = self.name_to_create(&new.name)? else {
            return Ok(vec![Change::Skipped("CREATE VIEW IF NOT EXISTS".into())]);
        };
        let mut search_path = self.catalog.search_path();
        // A temporary table of a later day must not stand in for one that the view reads.
        search_path.sort_by_key(|schema| &**schema == TEMPORARY_SCHEMA);
        let view = View {
            name: names::last(&new.name.name).value.as_str().into(),
            full_name,
            columns: new.columns.iter().map(names::exact).collect(),
            query: self.tokens.text(new.body.0, new.body.1).into(),
            search_path,
            reads: Vec::new(),
            inner_views: Vec::new(),
        };
        let mut changes = Vec::from_iter(note_schema(&new.name.name));
        // The other engines bind a view's names anew at each use, and dump views in any order.
        if self.tokens.flavor != Flavor::Standard {
            changes.push(Change::CreateView(view));
            return Ok(changes);
        }
        let mut as_of_now = view.clone();
        as_of_now.search_path = self.catalog.search_path();
        self.shared.views.created = Some(view.clone());
        let bound = self.view(&Arc::new(as_of_now), self.tokens.name(&new.name.name));
        let view = self.shared.views.created.take().unwrap_or(view);
        match bound {
            Ok(bound) if new.is_materialized => {
                let id = self.catalog.next_table_id();
                let mut table = Table::new(view.name.clone(), Vec::new());
                (table.id, table.full_name) = (id, view.full_name.clone());
                let query = self.as_table(&mut table, bound, Vec::new())?;
                (table.materialized, table.unknown_rows) =
                    (Some(Arc::new(view)), Some(UNPOPULATED.into()));
                changes.push(Change::CreateTable {
                    table,
                    replaces: None,
                    rows: None,
                });
                if new.has_data {
                    changes.push(Change::Refresh { table: id, query });
                }
            }
            Ok(_) => changes.push(Change::CreateView(view)),
            Err(error) => {
                let note = format!("The view {} cannot be used: {}.", view.name, error.message);
                changes.extend([Change::Note(note), Change::CreateView(view)]);
            }
        }
        Ok(changes)
    }

    pub(super) fn refresh(&mut self, name: &ObjectName, has_data: bool) -> Result<Vec<Change>> {
        // One that did not bind was kept as a plain view.
        if let Some(Relation::View(_)) = self.find(name) {
            return Ok(self.skipped());
        }
        let table = self.table(name)?;
        let Some(view) = &table.materialized else {
            let message = format!("{} is not a materialized view", table.name);
            return Err(Error::input(message));
        };
        if !has_data {
            return Ok(vec![Change::redefine(Table {
                unknown_rows: Some(UNPOPULATED.into()),
                ..Table::clone(table)
            })]);
        }
        let bound = self.view(view, Span::NONE)?;
        let types: Vec<_> = table.columns.iter().map(|column| column.ty).collect();
        if bound.output.len() != types.len() {
            let message = format!("the query of {} no longer has its columns", table.name);
            return Err(Error::input(message));
        }
        let bound = self.cast_result(bound, &types)?;
        Ok(vec![Change::Refresh {
            table: table.id,
            query: self.finish(bound),
        }])
    }

    pub(super) fn alter_view(
        &mut self,
        old: &Arc<View>,
        actions: &[Action],
    ) -> Result<Vec<Change>> {
        let mut view = View::clone(old);
        for action in actions {
            match action {
                Action::Rename(new) => rename(&mut view.name, &mut view.full_name, new),
                Action::SetSchema(schema) => view.full_name.schema = names::exact(schema),
                Action::RenameColumn(from, to) => {
                    let output = self.view(old, Span::NONE)?.output;
                    view.columns = output.into_iter().map(|(name, _)| name).collect();
                    let is_meant = |name: &Name| plan::same_name(name, &from.value);
                    let Some(at) = view.columns.iter().position(is_meant) else {
                        return Err(Error::unknown("column", &from.value, &view.columns));
                    };
                    view.columns[at] = to.value.as_str().into();
                }
                // Indexes, defaults and triggers change no row of a view.
                _ => return Ok(self.skipped()),
            }
        }
        let mut changes = vec![Change::DropView(old.full_name.clone())];
        let follow = |reader: &View| {
            let mut reader = reader.clone();
            for (_, name) in &mut reader.inner_views {
                if *name == old.full_name {
                    *name = view.full_name.clone();
                }
            }
            reader
        };
        for reader in self.catalog.views() {
            if reader.reads(Relation::View(old)) {
                changes.push(Change::CreateView(follow(reader)));
            }
        }
        for table in self.catalog.tables() {
            if let Some(reader) = &table.materialized
                && reader.reads(Relation::View(old))
            {
                let mut table = Table::clone(table);
                table.materialized = Some(Arc::new(follow(reader)));
                changes.push(Change::redefine(table));
            }
        }
        changes.push(Change::CreateView(view));
        Ok(changes)
    }
}
