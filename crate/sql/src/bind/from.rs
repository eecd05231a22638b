//! What can stand in FROM: tables, views, CTEs, subqueries and series.

use std::sync::Arc;

use plan::{ColumnInfo, Error, Name, Op, Plan, Result, Scan, Span, Table, View};
use sqlparser::ast::{self, Ident, ObjectName, TableAlias, TableFactor};

use super::scope::{Field, Scope};
use super::{Binder, Bound, refuse};
use crate::names;
use crate::syntax::Syntax;

impl<'a> Binder<'a> {
    pub(super) fn factor(&mut self, factor: &'a TableFactor) -> Result<(Plan, Scope)> {
        let span = self.tokens.factor(factor);
        self.factor_at(factor, span).map_err(|error| error.at(span))
    }

    fn factor_at(&mut self, factor: &'a TableFactor, span: Span) -> Result<(Plan, Scope)> {
        let (bound, name, alias) = match factor {
            // Hints about locks and indexes change no result.
            TableFactor::Table {
                name,
                alias,
                args,
                with_hints: _,
                index_directives: _,
                inheritance,
                version,
                with_ordinality,
                partitions,
                json_path,
                sample,
            } => {
                refuse(&[
                    (version.is_some(), "reading a table as of a time"),
                    (*with_ordinality, "WITH ORDINALITY"),
                    (!partitions.is_empty(), "PARTITION in FROM"),
                    (json_path.is_some(), "a JSON path in FROM"),
                    (sample.is_some(), "TABLESAMPLE"),
                    (matches!(inheritance, Some(ast::TableInheritance::Only { .. })), "FROM ONLY"),
                    (args.as_ref().is_some_and(|args| args.settings.is_some()), "SETTINGS"),
                ])?;
                let bound = match args {
                    Some(args) => self.series(name, &args.args, alias.as_ref(), span)?,
                    None => {
                        self.named(name, alias.as_ref().map_or(names::last(name), |alias| &alias.name), span)?
                    }
                };
                (bound, Some(names::last(name)), alias)
            }
            TableFactor::Function { lateral: _, name, args, with_ordinality, alias } => {
                refuse(&[(*with_ordinality, "WITH ORDINALITY")])?;
                (self.series(name, args, alias.as_ref(), span)?, Some(names::last(name)), alias)
            }
            TableFactor::Derived { lateral: _, subquery, alias, sample } => {
                refuse(&[(sample.is_some(), "TABLESAMPLE")])?;
                (self.query(subquery)?, None, alias)
            }
            TableFactor::NestedJoin { table_with_joins, alias } => {
                let (plan, scope) = self.joins(table_with_joins)?;
                return match alias {
                    Some(alias) => Ok((plan, self.aliased(scope.fields, None, Some(alias))?)),
                    None => Ok((plan, scope)),
                };
            }
            TableFactor::TableFunction { .. } => return Err(Error::unsupported("TABLE(…)")),
            TableFactor::UNNEST { .. } => return Err(Error::unsupported("UNNEST")),
            TableFactor::JsonTable { .. } => return Err(Error::unsupported("JSON_TABLE")),
            TableFactor::OpenJsonTable { .. } => return Err(Error::unsupported("OPENJSON")),
            TableFactor::Pivot { .. } => return Err(Error::unsupported("PIVOT")),
            TableFactor::Unpivot { .. } | TableFactor::UnpivotExpr { .. } => {
                return Err(Error::unsupported("UNPIVOT"));
            }
            TableFactor::MatchRecognize { .. } => return Err(Error::unsupported("MATCH_RECOGNIZE")),
            TableFactor::XmlTable { .. } => return Err(Error::unsupported("XMLTABLE")),
            TableFactor::SemanticView { .. } => return Err(Error::unsupported("SEMANTIC_VIEW")),
        };
        let scope = self.aliased(self.fields(&bound), name, alias.as_ref())?;
        Ok((bound.plan, scope))
    }

    fn aliased(
        &mut self,
        mut fields: Vec<Field>,
        name: Option<&Ident>,
        alias: Option<&TableAlias>,
    ) -> Result<Scope> {
        if let Some(TableAlias { explicit: _, name: _, columns, at }) = alias {
            refuse(&[(at.is_some(), "AT in an alias")])?;
            rename(fields.iter_mut().map(|field| &mut field.name), alias_columns(columns)?)?;
        }
        let name: Option<Name> =
            alias.map(|alias| &alias.name).or(name).map(|name| name.value.as_str().into());
        // A subquery's computed columns are known outside by its alias and their new names.
        for field in &fields {
            if let Some(column) = field.value.as_column()
                && self.shared.ids[column].qualifier.is_none()
            {
                let info = &mut self.shared.ids[column];
                (info.qualifier, info.name) = (name.clone(), field.name.clone());
            }
        }
        Ok(Scope::of(name, fields))
    }

    fn named(&mut self, name: &ObjectName, alias: &Ident, span: Span) -> Result<Bound> {
        let alias: Name = alias.value.as_str().into();
        if name.0.len() == 1
            && let Some(bound) = self.read_cte(&names::last(name).value, &alias, span)?
        {
            return Ok(bound);
        }
        let (catalog, stored) = (self.catalog, names::stored(self.catalog, name));
        match (catalog.find_table(&stored), catalog.find_view(&stored)) {
            (Some(table), _) => self.with_partitions(table, &alias, span),
            (_, Some(view)) => self.view(view, span),
            _ => {
                let known = self
                    .ctes
                    .iter()
                    .map(|cte| &cte.name)
                    .chain(catalog.tables().iter().map(|table| &table.name));
                let known = known.chain(catalog.views().iter().map(|view| &view.name));
                Err(Error::unknown("table", &stored, known).at(self.tokens.name(name)))
            }
        }
    }

    /// A table's own rows, and those of its partitions.
    fn with_partitions(&mut self, table: &Arc<Table>, alias: &Name, span: Span) -> Result<Bound> {
        let mut parts = vec![self.scan(table, alias, span)?];
        for partition in self.catalog.partitions(table.id) {
            let Bound { plan, output } = self.with_partitions(partition, &partition.name, span)?;
            let output =
                table.columns.iter().map(|column| Ok(output[partition.column(&column.name)?].clone()));
            parts.push(Bound { plan, output: output.collect::<Result<_>>()? });
        }
        if parts.len() == 1 {
            Ok(parts.remove(0))
        } else {
            self.combine(plan::SetKind::Union, true, parts, span)
        }
    }

    pub(super) fn scan(&mut self, table: &Arc<Table>, alias: &Name, span: Span) -> Result<Bound> {
        let alias = self.unique_alias(alias);
        let (mut columns, mut output) =
            (Vec::with_capacity(table.columns.len()), Vec::with_capacity(table.columns.len()));
        for (position, definition) in table.columns.iter().enumerate() {
            let (name, origin) = (definition.name.clone(), Some((table.id, position)));
            let column = self.shared.ids.column(ColumnInfo {
                name,
                qualifier: Some(alias.clone()),
                ty: definition.ty,
                span,
                origin,
            });
            columns.push((column, position));
            output.push((definition.name.clone(), column));
        }
        Ok(Bound {
            plan: self.node(
                span,
                Op::Scan(Scan { table: table.clone(), alias, columns, index: None }),
                [],
            )?,
            output,
        })
    }

    /// A view sees neither the CTEs nor the columns of the query that uses it.
    fn view(&mut self, view: &View, span: Span) -> Result<Bound> {
        self.expand(view.query.len().max(100))?;
        let context = format!("in the view {}", view.name);
        let parsed = crate::parse(&view.query)
            .map_err(|error| Error::new(error.kind, &error.message).within(&context));
        let mut parsed = parsed?.pop().ok_or_else(|| Error::input("there is no query").within(&context))?;
        parsed.tokens.pin(span);
        let Syntax::Query(query) = &parsed.syntax else {
            return Err(Error::input("expected a query").within(context));
        };
        let mut inner = Binder::new(self.catalog, &parsed.tokens, std::mem::take(&mut self.shared));
        let bound = inner.query(query);
        self.shared = inner.shared;
        let outermost = self.shared.query_depth == 1;
        let mut bound = bound.map_err(|error| if outermost { error.within(context) } else { error })?;
        rename(bound.output.iter_mut().map(|(name, _)| name), view.columns.clone())?;
        Ok(bound)
    }
}

pub(super) fn alias_columns(columns: &[ast::TableAliasColumnDef]) -> Result<Vec<Name>> {
    refuse(&[(columns.iter().any(|column| column.data_type.is_some()), "a type in an alias")])?;
    Ok(columns.iter().map(|column| column.name.value.as_str().into()).collect())
}

/// Gives the first columns new names.
pub(super) fn rename<'n>(names: impl ExactSizeIterator<Item = &'n mut Name>, new: Vec<Name>) -> Result<()> {
    if new.len() > names.len() {
        return Err(Error::input(format!(
            "{} column names are given for {} columns",
            new.len(),
            names.len()
        )));
    }
    names.zip(new).for_each(|(name, new)| *name = new);
    Ok(())
}
