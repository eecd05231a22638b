//! CREATE, ALTER and DROP.

use plan::{
    AwaitedKey, ColumnDefinition, ColumnId, DataType, Error, Expr, ExprKind, Index, Name, Result, Table,
    View, same_name,
};
use sqlparser::ast::{self, Ident, ObjectName};
use sqlparser::keywords::Keyword;

use super::scope::{Field, Scope};
use super::{Binder, coerce, from};
use crate::syntax::ddl::{Clash, Definition, Element};
use crate::{Rows, Statement, names, types};

/// The default of a column that is numbered automatically.
pub(super) const SERIAL: &str = "nextval";

impl<'a> Binder<'a> {
    pub(super) fn define(&mut self, definition: &'a Definition) -> Result<Statement> {
        match definition {
            Definition::Table { name, clash, elements, query } => {
                self.create_table(name, *clash, elements, query.as_deref())
            }
            Definition::View { name, clash, columns, body, query } => {
                let Some(name) = self.new_name(name, *clash)? else {
                    return Ok(Statement::Skipped("CREATE VIEW IF NOT EXISTS".into()));
                };
                let columns = column_names(columns);
                if let Some(query) = query {
                    from::rename(
                        self.query(query)?.output.iter_mut().map(|(name, _)| name),
                        columns.clone(),
                    )?;
                }
                Ok(Statement::CreateView(View {
                    name: name.into(),
                    columns,
                    query: self.tokens.text(body.0, body.1).into(),
                }))
            }
            Definition::Alter { name, if_exists, elements } => {
                let stored = names::stored(self.catalog, name);
                let missing = *if_exists && self.catalog.find_table(&stored).is_none();
                // Dumps give owners to views and sequences by ALTER TABLE, and index materialized views.
                if elements.is_empty() || missing || self.catalog.find_view(&stored).is_some() {
                    return Ok(Statement::Skipped(self.tokens.opening_words()));
                }
                if let [Element::Partition(part)] = elements.as_slice() {
                    let (parent, part) = (self.table(name)?, self.table(part)?);
                    if std::iter::successors(Some(parent), |table| self.catalog.table_by_id(table.parent?))
                        .any(|table| table.id == part.id)
                    {
                        return Err(Error::input(format!("{} cannot be a partition of itself", part.name)));
                    }
                    return Ok(Statement::AlterTable(Table {
                        parent: Some(parent.id),
                        ..Table::clone(part)
                    }));
                }
                let mut table = Table::clone(self.table(name)?);
                self.add_elements(&mut table, elements)?;
                Ok(Statement::AlterTable(table))
            }
            Definition::Drop { object: Keyword::INDEX, .. } => Ok(Statement::Skipped("DROP INDEX".into())),
            Definition::Drop { object, names, if_exists } => {
                let (mut tables, mut views) = (Vec::new(), Vec::new());
                for name in names {
                    let stored = names::stored(self.catalog, name);
                    match (object, self.catalog.find_table(&stored), self.catalog.find_view(&stored)) {
                        (Keyword::TABLE, Some(table), _) => tables.push(table.id),
                        (Keyword::VIEW, _, Some(view)) => views.push(view.name.clone()),
                        _ if *if_exists => {}
                        (Keyword::VIEW, ..) => {
                            let known = self.catalog.views().iter().map(|view| &view.name);
                            return Err(Error::unknown("view", &stored, known).at(self.tokens.name(name)));
                        }
                        _ => tables.push(self.table(name)?.id),
                    }
                }
                Ok(Statement::Drop { tables, views })
            }
        }
    }

    pub(super) fn table(&self, name: &ObjectName) -> Result<&'a std::sync::Arc<Table>> {
        names::table(self.catalog, name).map_err(|error| error.at(self.tokens.name(name)))
    }

    /// The name to create, or `None` if IF NOT EXISTS finds it taken.
    fn new_name(&self, name: &ObjectName, clash: Clash) -> Result<Option<String>> {
        let stored = names::stored(self.catalog, name);
        if !names::is_taken(self.catalog, &stored) || clash == Clash::Replace {
            return Ok(Some(stored));
        }
        match names::qualified(name).filter(|qualified| *qualified != stored) {
            _ if clash == Clash::Keep => Ok(None),
            Some(qualified) => Ok(Some(qualified)),
            None => Err(Error::input(format!("a table or view named \"{stored}\" already exists"))
                .at(self.tokens.name(name))),
        }
    }

    fn create_table(
        &mut self,
        name: &ObjectName,
        clash: Clash,
        elements: &'a [Element],
        query: Option<&'a ast::Query>,
    ) -> Result<Statement> {
        let Some(name) = self.new_name(name, clash)? else {
            return Ok(Statement::Skipped("CREATE TABLE IF NOT EXISTS".into()));
        };
        let replaces = self.catalog.find_table(&name).map(|old| old.id);
        let mut table = Table { id: self.catalog.next_table_id(), ..Table::new(name, Vec::new()) };
        let Some(query) = query else {
            self.add_elements(&mut table, elements)?;
            return Ok(Statement::CreateTable { table, replaces, rows: None });
        };
        let mut bound = self.query(query)?;
        let bare_name = |element: &Element| match element {
            Element::Column { name, ty } if ty.is_empty() => Ok(name.value.as_str().into()),
            _ => Err(Error::unsupported("CREATE TABLE AS with types or constraints")),
        };
        from::rename(
            bound.output.iter_mut().map(|(name, _)| name),
            elements.iter().map(bare_name).collect::<Result<_>>()?,
        )?;
        for (name, column) in &bound.output {
            let ty = Some(self.shared.ids[*column].ty)
                .filter(|&ty| ty != DataType::Null)
                .unwrap_or(DataType::Text);
            add_column(&mut table, name, ty)?;
        }
        let bound =
            self.cast_result(bound, &table.columns.iter().map(|column| column.ty).collect::<Vec<_>>())?;
        Ok(Statement::CreateTable { table, replaces, rows: Some(Rows::Query(self.finish(bound))) })
    }

    /// Columns first, since a constraint may precede them, and foreign keys last, since one may name the table's own key.
    fn add_elements(&mut self, table: &mut Table, elements: &'a [Element]) -> Result<()> {
        let mut ordered: Vec<_> = elements.iter().collect();
        ordered.sort_by_key(|element| match element {
            Element::Column { .. } | Element::Like(_) | Element::Parent(_) => 0,
            Element::ForeignKey { .. } => 2,
            _ => 1,
        });
        ordered.into_iter().try_for_each(|element| self.add_element(table, element))
    }

    pub(super) fn position(&self, table: &Table, name: &Ident) -> Result<usize> {
        table.column(&name.value).map_err(|error| error.at(self.tokens.ident(name)))
    }

    fn positions(&self, table: &Table, names: &[Ident]) -> Result<Vec<usize>> {
        names.iter().map(|name| self.position(table, name)).collect()
    }

    fn add_element(&mut self, table: &mut Table, element: &'a Element) -> Result<()> {
        let marker = |name: &str, ty| Some(Expr::new(ExprKind::Opaque(name.into()), [], ty));
        match element {
            // pg_dump repeats inherited columns.
            Element::Column { name, .. }
                if table.parent.is_some() && table.find_column(&name.value).is_some() => {}
            Element::Column { name, ty } => {
                add_column(table, &name.value, types::named(ty))
                    .map_err(|error| error.at(self.tokens.ident(name)))?;
            }
            Element::Like(other) => table.columns.extend(self.table(other)?.columns.iter().cloned()),
            Element::Parent(parent) => {
                let parent = self.table(parent)?;
                table.columns.extend(parent.columns.iter().cloned());
                table.parent = Some(parent.id);
            }
            Element::Partition(_) => return Err(Error::unsupported("ATTACH PARTITION among other changes")),
            Element::Nullable(name, nullable) => {
                let at = self.position(table, name)?;
                table.columns[at].nullable = *nullable;
            }
            Element::Default(name, value) => {
                let at = self.position(table, name)?;
                let ty = table.columns[at].ty;
                // A default that we cannot compute matters only to an INSERT that needs it.
                table.columns[at].default = value.as_deref().and_then(|value| {
                    let bound =
                        self.constant_expr(value, "a default").and_then(|value| coerce::cast(value, ty));
                    bound.ok().or_else(|| marker(&self.tokens.written(value), ty))
                });
            }
            Element::Serial(name) => {
                let at = self.position(table, name)?;
                table.columns[at].default = marker(SERIAL, table.columns[at].ty);
            }
            Element::Generated(name, value) => {
                let at = self.position(table, name)?;
                let field = |(column, at): (&ColumnDefinition, u32)| Field {
                    name: column.name.clone(),
                    value: Expr::column(ColumnId(at), column.ty),
                };
                let scope = Scope::of(None, table.columns.iter().zip(0..).map(field).collect());
                let (value, level) = self.within(scope, "a generated column", |binder| binder.expr(value))?;
                if !level.subqueries.is_empty() {
                    return Err(Error::input("a subquery is not allowed in a generated column"));
                }
                // One that needs an unknown function stays NULL, rather than keep the other columns from loading.
                let known = !value.any(&mut |part| matches!(part.kind, ExprKind::Opaque(_)));
                table.columns[at].default =
                    known.then(|| coerce::cast(value, table.columns[at].ty)).transpose()?;
            }
            Element::PrimaryKey(names) => {
                let key = self.positions(table, names)?;
                if table.primary_key.as_ref().is_some_and(|known| *known != key) {
                    return Err(Error::input(format!("{} has two primary keys", table.name))
                        .at(self.tokens.ident(&names[0])));
                }
                key.iter().for_each(|&at| table.columns[at].nullable = false);
                table.primary_key = Some(key);
            }
            Element::Unique(names) => {
                let key = self.positions(table, names)?;
                if !table.keys().any(|known| known == key) {
                    table.unique.push(key);
                }
            }
            Element::Index { name, columns } => {
                let name = name.as_ref().map_or_else(
                    || format!("{}_{}_idx", table.name, columns[0].value),
                    |name| name.value.clone(),
                );
                let index = Index { name: name.into(), columns: self.positions(table, columns)? };
                table.indexes.retain(|old| old.name != index.name);
                table.indexes.push(index);
            }
            Element::ForeignKey { columns, table: name, referenced, may_wait } => {
                let stored = names::stored(self.catalog, name);
                let key = AwaitedKey {
                    columns: self.positions(table, columns)?,
                    table: stored.as_str().into(),
                    referenced: column_names(referenced),
                };
                let resolved = match self.table(name) {
                    _ if same_name(&stored, &table.name) => key.resolve(table),
                    // Its rows are in its partitions, where no key of ours can point.
                    Ok(target) if self.catalog.partitions(target.id).next().is_some() => return Ok(()),
                    Ok(target) => key.resolve(target),
                    Err(_) if *may_wait => {
                        table.awaited_keys.push(key);
                        return Ok(());
                    }
                    Err(error) => Err(error),
                };
                table.foreign_keys.push(resolved.map_err(|error| error.at(self.tokens.name(name)))?);
            }
        }
        Ok(())
    }
}

fn column_names(names: &[Ident]) -> Vec<Name> {
    names.iter().map(|name| name.value.as_str().into()).collect()
}

fn add_column(table: &mut Table, name: &str, ty: DataType) -> Result<()> {
    if table.columns.iter().any(|column| *column.name == *name) {
        return Err(Error::input(format!("{} has two columns named \"{name}\"", table.name)));
    }
    table.columns.push(ColumnDefinition { name: name.into(), ty, nullable: true, default: None });
    Ok(())
}
