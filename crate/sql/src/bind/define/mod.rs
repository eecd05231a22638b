//! The statements that define things, as changes to the catalog.

mod alter;
mod domain;
mod drop;
mod element;
mod index;
mod index_names;
mod inherit;
mod partition_indexes;
mod sequence;
mod statistics;
mod table;
mod trigger;
mod types;
mod view;

use std::sync::Arc;

use plan::{
    ColumnDefinition, ColumnId, Error, Expr, FullName, Name, Relation, Result, TEMPORARY_SCHEMA,
    Table,
};
use sqlparser::ast::{self, Ident, ObjectName};

pub(super) use self::alter::retype;
use super::Binder;
use super::scope::{Field, Scope};
use crate::bind::Placed;
use crate::syntax::Flavor;
use crate::syntax::ddl::{Action, Clash, Definition, NewName};
use crate::{Change, names, skip};

impl<'a> Binder<'a> {
    pub(super) fn define(&mut self, definition: &'a Definition) -> Result<Vec<Change>> {
        match definition {
            Definition::Table(table) => self.create_table(table),
            Definition::View(view) => self.create_view(view),
            Definition::Alter {
                name,
                if_exists,
                is_only,
                actions,
            } => match (self.target(name, *if_exists), actions.as_slice()) {
                (Some(Relation::Table(table)), _) => self.alter_table(table, *is_only, actions),
                (_, [action]) if action.adds_special_index() => Ok(self.skipped()),
                (Some(Relation::View(view)), _) => self.alter_view(view, actions),
                (None, _) if *if_exists => Ok(self.skipped()),
                (None, [Action::Rename(new)]) if self.is_sequence(name) => {
                    self.rename_sequence(name, new)
                }
                (None, _) => Err(self.unknown("table", name)),
            },
            Definition::RenameTables(pairs) => self.rename_tables(pairs),
            Definition::Indexes {
                names,
                table,
                new_name,
            } => self.alter_indexes(names, table.as_ref(), new_name.as_ref()),
            Definition::AttachIndex { whole, part } => Ok(self.attach_index(whole, part)),
            Definition::Statistics(new) => self.create_statistics(new),
            Definition::DropStatistics(names) => Ok(self.drop_statistics(names)),
            Definition::Drop {
                object,
                names,
                if_exists,
                cascades,
            } => self.drop(*object, names, *if_exists, *cascades),
            Definition::Enum(name, labels) => self.create_enum(name, labels),
            Definition::Composite(name, attributes) => self.create_composite(name, attributes),
            Definition::Domain {
                name,
                base,
                default,
                collation,
                checks,
            } => Ok(self.create_domain(name, base, default.as_deref(), collation.as_ref(), checks)),
            Definition::AlterType(name, change) => self.alter_type(name, change),
            Definition::Schema(name) => Ok(vec![Change::CreateSchema(names::exact(name))]),
            Definition::RenameSchema(old, new) => {
                Ok(self.rename_schema(&names::exact(old), &names::exact(new)))
            }
            Definition::Sequence {
                name,
                clash,
                options,
            } => Ok(self.create_sequence(name, *clash, options)),
            Definition::AlterSequence(name, options) => self.alter_sequence(name, options),
            Definition::SetSequence {
                sequence,
                value,
                is_called,
            } => self.setval(sequence, value, is_called.as_deref()),
            Definition::Refresh { name, has_data } => self.refresh(name, *has_data),
            Definition::Analyze(names) => self.analyze(names),
            Definition::Empty { statement, names } => {
                let empty = |name| {
                    Ok(Change::Empty {
                        table: self.table(name)?.id,
                        statement,
                    })
                };
                names.iter().map(empty).collect()
            }
            Definition::Skipped => Ok(self.skipped()),
        }
    }

    fn skipped(&self) -> Vec<Change> {
        vec![Change::Skipped(
            self.tokens.opening_words().replace("UNIQUE", "INDEX"),
        )]
    }

    fn analyze(&self, names: &[ObjectName]) -> Result<Vec<Change>> {
        let mut tables = Vec::new();
        if names.is_empty() {
            tables.extend(self.catalog.tables().iter().map(|table| table.id));
        }
        for name in names {
            if skip::is_sqlite_own(&names::last(name).value) {
                continue;
            }
            let table = self.table(name)?;
            tables.push(table.id);
            if table.partitioning.is_some() {
                let partitions = self.catalog.descendants(table.id);
                tables.extend(partitions.iter().map(|partition| partition.id));
            }
        }
        Ok(vec![Change::Analyze(tables)])
    }

    /// What a query would read by this name.
    fn find(&self, name: &ObjectName) -> Option<Relation<'a>> {
        self.catalog
            .resolve(&names::written(name), &self.catalog.search_path())
    }

    /// What ALTER or DROP means. IF EXISTS must not hit on a near miss, so it finds only what the script's own engine would.
    fn target(&self, name: &ObjectName, if_exists: bool) -> Option<Relation<'a>> {
        if !if_exists {
            return self.find(name);
        }
        let (written, path) = (names::written(name), self.catalog.search_path());
        let in_any_case = self.catalog.resolve_in_any_case(&written, &path);
        match self.tokens.flavor {
            Flavor::Standard => self.catalog.resolve_exactly(&written, &path),
            Flavor::MySql => {
                in_any_case.filter(|found| found.name().ends_with(&names::last(name).value))
            }
            Flavor::Sqlite | Flavor::SqlServer => in_any_case,
        }
    }

    fn unknown(&self, what: &str, name: &ObjectName) -> Error {
        super::from::unknown_relation(what, name, self.catalog.relation_names())
            .at(self.tokens.name(name))
    }

    pub(super) fn table(&self, name: &ObjectName) -> Result<&'a Arc<Table>> {
        match self.find(name) {
            Some(Relation::Table(table)) => Ok(table),
            Some(Relation::View(view)) => {
                let error = Error::unsupported(format!("using the view {} as a table", view.name));
                Err(error.at(self.tokens.name(name)))
            }
            None => Err(self.unknown("table", name)),
        }
    }

    pub(super) fn position(&self, table: &Table, name: &Ident) -> Result<usize> {
        match table.find_column(&names::exact(name)) {
            Some(position) => Ok(position),
            None => table.column(&name.value).at(self.tokens.ident(name)),
        }
    }

    fn positions(&self, table: &Table, names: &[Ident]) -> Result<Vec<usize>> {
        names
            .iter()
            .map(|name| self.position(table, name))
            .collect()
    }

    /// The name to create, or `None` if IF NOT EXISTS finds it taken.
    fn name_to_create(&self, new: &NewName) -> Result<Option<FullName>> {
        let mut full_name = self.catalog.name_to_create(&names::written(&new.name));
        if new.is_temporary {
            full_name.schema = TEMPORARY_SCHEMA.into();
        }
        match (self.catalog.refuse_taken(&full_name), new.clash) {
            (Ok(()), _) | (_, Clash::Replace) => Ok(Some(full_name)),
            (Err(_), Clash::Keep) => Ok(None),
            (Err(taken), Clash::Fail) => Err(taken.at(self.tokens.name(&new.name))),
        }
    }

    /// An expression over one row, which reads the columns with their positions as ids.
    fn formula(
        &mut self,
        table: &Table,
        alias: &str,
        written: &'a ast::Expr,
        clause: &'static str,
    ) -> Result<Expr> {
        Ok(self.named_formula(table, alias, written, clause)?.0)
    }

    /// The same, with the name that it would have as a result column, if any.
    fn named_formula(
        &mut self,
        table: &Table,
        alias: &str,
        written: &'a ast::Expr,
        clause: &'static str,
    ) -> Result<(Expr, Option<Name>)> {
        let field = |(column, at): (&ColumnDefinition, u32)| Field {
            name: column.exact_name.clone(),
            value: Expr::column(ColumnId(at), column.ty),
        };
        let fields = table.columns.iter().zip(0..).map(field).collect();
        let scope = Scope::of(Some(alias.into()), fields);
        let (value, level) = self.within(scope, clause, |binder| {
            Ok((binder.expr(written)?, binder.suggested_name(written)))
        })?;
        if !level.subqueries.is_empty() {
            return Err(Error::input(format!(
                "a subquery is not allowed in {clause}"
            )));
        }
        Ok(value)
    }

    /// Stands for an expression that we cannot bind, which matters only where its value is needed.
    fn beyond_us(&self, written: &ast::Expr, ty: plan::DataType) -> Expr {
        super::coerce::opaque_of(&self.tokens.written(written), Vec::new(), ty)
    }
}

/// A script that says `public` has real schemas, so that another schema's name cannot mean its tables.
fn note_schema(name: &ObjectName) -> Option<Change> {
    let schema: Name = names::written(name).schema?;
    if &*schema != plan::PUBLIC_SCHEMA {
        return None;
    }
    Some(Change::CreateSchema(schema))
}
