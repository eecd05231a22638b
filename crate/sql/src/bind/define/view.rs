//! Views. A materialized one is a table, filled when it is created or refreshed.

use std::sync::Arc;

use plan::{Error, Relation, Result, Span, TEMPORARY_SCHEMA, Table, View};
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
        let mut search_path = self.catalog.configuration().search_path();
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
        let as_of_now = View {
            search_path: self.catalog.configuration().search_path(),
            ..view.clone()
        };
        self.shared.views.created = Some(view.clone());
        let bound = self.view(&Arc::new(as_of_now), self.tokens.name(&new.name.name));
        let view = self.shared.views.created.take().unwrap_or(view);
        match bound {
            Ok(bound) if new.is_materialized => {
                let (id, full_name) = (self.catalog.next_table_id(), view.full_name.clone());
                let mut table = Table {
                    id,
                    full_name,
                    ..Table::new(view.name.clone(), Vec::new())
                };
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
                changes.push(Change::Note(format!(
                    "The view {} cannot be used: {}.",
                    view.name, error.message
                )));
                changes.push(Change::CreateView(view));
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
            return Err(Error::input(format!(
                "{} is not a materialized view",
                table.name
            )));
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
            return Err(Error::input(format!(
                "the query of {} no longer has its columns",
                table.name
            )));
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
                    view.columns = self
                        .view(old, Span::NONE)?
                        .output
                        .into_iter()
                        .map(|(name, _)| name)
                        .collect();
                    match view
                        .columns
                        .iter()
                        .position(|name| plan::same_name(name, &from.value))
                    {
                        Some(at) => view.columns[at] = to.value.as_str().into(),
                        None => return Err(Error::unknown("column", &from.value, &view.columns)),
                    }
                }
                // Indexes, defaults and triggers change no row of a view.
                _ => return Ok(self.skipped()),
            }
        }
        let mut changes = vec![Change::DropView(old.full_name.clone())];
        let follow = |reader: &View| {
            let mut reader = reader.clone();
            for (_, name) in reader
                .inner_views
                .iter_mut()
                .filter(|(_, name)| *name == old.full_name)
            {
                *name = view.full_name.clone();
            }
            reader
        };
        let reads_it = |reader: &View| {
            reader
                .inner_views
                .iter()
                .any(|(_, name)| *name == old.full_name)
        };
        changes.extend(
            self.catalog
                .views()
                .filter(|reader| reads_it(reader))
                .map(|reader| Change::CreateView(follow(reader))),
        );
        for table in self
            .catalog
            .tables()
            .iter()
            .filter(|table| table.materialized.as_deref().is_some_and(reads_it))
        {
            let materialized = table.materialized.as_deref().map(follow).map(Arc::new);
            changes.push(Change::redefine(Table {
                materialized,
                ..Table::clone(table)
            }));
        }
        changes.push(Change::CreateView(view));
        Ok(changes)
    }
}
