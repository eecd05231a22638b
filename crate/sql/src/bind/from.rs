//! What can stand in FROM: tables, views, CTEs, subqueries and series.

use std::sync::Arc;

use plan::{
    ColumnInfo, Error, FullName, Name, Op, Plan, Relation, Result, Scan, Span, Table, View,
    ViewedTable,
};
use sqlparser::ast::{self, Ident, ObjectName, TableAlias, TableFactor};

use super::header::label;
use super::scope::{Field, Scope};
use super::{Binder, Bound, refuse};
use crate::names;
use crate::syntax::Syntax;

/// What binding needs to know of views.
#[derive(Default)]
pub(super) struct Views {
    /// Those whose text is being bound, the innermost last.
    pub open: Vec<Arc<View>>,
    /// The view that is being created, which notes what its names mean.
    pub created: Option<View>,
}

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
                    (
                        args.as_ref().is_some_and(|args| args.settings.is_some()),
                        "SETTINGS",
                    ),
                ])?;
                let Some(args) = args else {
                    let is_only = matches!(inheritance, Some(ast::TableInheritance::Only { .. }));
                    return self.named(name, alias.as_ref(), is_only, span);
                };
                (
                    self.series(name, &args.args, alias.as_ref(), span)?,
                    Some(names::last(name)),
                    alias,
                )
            }
            TableFactor::Function {
                lateral: _,
                name,
                args,
                with_ordinality,
                alias,
            } => {
                refuse(&[(*with_ordinality, "WITH ORDINALITY")])?;
                (
                    self.series(name, args, alias.as_ref(), span)?,
                    Some(names::last(name)),
                    alias,
                )
            }
            TableFactor::Derived {
                lateral: _,
                subquery,
                alias,
                sample,
            } => {
                refuse(&[(sample.is_some(), "TABLESAMPLE")])?;
                (self.query(subquery)?, None, alias)
            }
            TableFactor::NestedJoin {
                table_with_joins,
                alias,
            } => {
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
            TableFactor::MatchRecognize { .. } => {
                return Err(Error::unsupported("MATCH_RECOGNIZE"));
            }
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
        if let Some(TableAlias {
            explicit: _,
            name: _,
            columns,
            at,
        }) = alias
        {
            refuse(&[(at.is_some(), "AT in an alias")])?;
            rename(
                fields.iter_mut().map(|field| &mut field.name),
                alias_columns(columns)?,
            )?;
        }
        let name = alias.map(|alias| &alias.name).or(name).map(names::exact);
        // A subquery's computed columns are known outside by its alias and their new names.
        for field in &fields {
            if let Some(column) = field.value.as_column()
                && self.shared.ids[column].qualifier.is_none()
            {
                let info = &mut self.shared.ids[column];
                info.qualifier = name.clone();
                info.name = label(&field.name, &info.name);
            }
        }
        Ok(Scope::of(name, fields))
    }

    /// A CTE, a table or a view.
    fn named(
        &mut self,
        name: &ObjectName,
        alias: Option<&TableAlias>,
        is_only: bool,
        span: Span,
    ) -> Result<(Plan, Scope)> {
        let last = names::last(name);
        let shown: Name = alias
            .map_or(last, |alias| &alias.name)
            .value
            .as_str()
            .into();
        let cte = if name.0.len() == 1 {
            self.read_cte(last, &shown, span)?
        } else {
            None
        };
        let (bound, full_name) = match cte {
            Some(bound) => (bound, None),
            None => self
                .stored(name, &shown, is_only, span)
                .map(|(bound, full_name)| (bound, Some(full_name)))?,
        };
        let mut scope = self.aliased(self.fields(&bound), Some(last), alias)?;
        if alias.is_none() {
            scope.relations[0].full_name = full_name;
        }
        Ok((bound.plan, scope))
    }

    fn stored(
        &mut self,
        name: &ObjectName,
        alias: &Name,
        is_only: bool,
        span: Span,
    ) -> Result<(Bound, FullName)> {
        let (catalog, written) = (self.catalog, names::written(name));
        let view = self.shared.views.open.last().cloned();
        if let Some(viewed) = view
            .iter()
            .flat_map(|view| &view.reads)
            .find(|viewed| viewed.written == written)
            && let Some(table) = catalog.table_by_id(viewed.table)
        {
            let Bound { plan, output } = self.with_heirs(table, alias, is_only, span)?;
            let output = viewed
                .columns
                .iter()
                .map(|(name, at)| (name.clone(), output[*at].1))
                .collect();
            return Ok((Bound { plan, output }, table.full_name.clone()));
        }
        let renamed = view
            .iter()
            .flat_map(|view| &view.inner_views)
            .find(|(name, _)| *name == written);
        let found = renamed
            .and_then(|(_, now)| catalog.relation(now))
            .or_else(|| catalog.resolve(&written, &self.search_path()));
        let Views { open, created } = &mut self.shared.views;
        let created = if open.len() == 1 {
            created.as_mut()
        } else {
            None
        };
        match found {
            Some(Relation::Table(table)) => {
                if let Some(created) = created {
                    let columns = table
                        .columns
                        .iter()
                        .map(|column| column.exact_name.clone())
                        .zip(0..)
                        .collect();
                    created.reads.push(ViewedTable {
                        written,
                        table: table.id,
                        columns,
                    });
                }
                Ok((
                    self.with_heirs(table, alias, is_only, span)?,
                    table.full_name.clone(),
                ))
            }
            Some(Relation::View(view)) => {
                if let Some(created) = created {
                    created.inner_views.push((written, view.full_name.clone()));
                }
                Ok((self.view(view, span)?, view.full_name.clone()))
            }
            None => {
                let known = self
                    .ctes
                    .iter()
                    .map(|cte| &cte.name)
                    .chain(catalog.relation_names());
                Err(unknown_relation("table", name, known).at(self.tokens.name(name)))
            }
        }
    }

    /// Within a view, the path under which it was created.
    pub(super) fn search_path(&self) -> Vec<Name> {
        match self.shared.views.open.last() {
            Some(view) => view.search_path.clone(),
            None => self.catalog.configuration().search_path(),
        }
    }

    /// A table's rows, and unless it `is_only` those of the tables that inherit from it.
    fn with_heirs(
        &mut self,
        table: &Arc<Table>,
        alias: &Name,
        is_only: bool,
        span: Span,
    ) -> Result<Bound> {
        let own = self.scan(table, alias, span)?;
        // A partitioned table has no rows but its partitions'.
        if is_only && table.partitioning.is_some() {
            let none = self.shared.ids.predicate(plan::Expr::boolean(false), span);
            return Ok(Bound {
                plan: self.filter(own.plan, vec![none], span)?,
                output: own.output,
            });
        }
        if is_only || !self.catalog.has_heirs(table) {
            return Ok(own);
        }
        let mut parts = vec![own];
        for heir in self.catalog.descendants(table.id) {
            let Bound { plan, output } = self.scan(heir, &heir.full_name.name, span)?;
            let output = table
                .columns
                .iter()
                .map(|column| Ok(output[heir.column(&column.exact_name)?].clone()));
            parts.push(Bound {
                plan,
                output: output.collect::<Result<_>>()?,
            });
        }
        self.combine(plan::SetKind::Union, true, parts, span)
    }

    pub(super) fn scan(&mut self, table: &Arc<Table>, alias: &Name, span: Span) -> Result<Bound> {
        let alias = self.unique_alias(alias);
        let (mut columns, mut output) = (
            Vec::with_capacity(table.columns.len()),
            Vec::with_capacity(table.columns.len()),
        );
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
            output.push((definition.exact_name.clone(), column));
        }
        Ok(Bound {
            plan: self.node(
                span,
                Op::Scan(Scan {
                    table: table.clone(),
                    alias,
                    columns,
                    index: None,
                }),
                [],
            )?,
            output,
        })
    }

    /// A view sees neither the CTEs nor the columns of the query that uses it.
    pub(super) fn view(&mut self, view: &Arc<View>, span: Span) -> Result<Bound> {
        self.expand(view.query.len().max(100))?;
        let context = format!("in the view {}", view.name);
        let parsed = crate::parse(&view.query)
            .map_err(|error| Error::new(error.kind, &error.message).within(&context));
        let mut parsed = parsed?
            .pop()
            .ok_or_else(|| Error::input("there is no query").within(&context))?;
        parsed.tokens.pin(span);
        let Syntax::Query(query) = &parsed.syntax else {
            return Err(Error::input("expected a query").within(context));
        };
        self.shared.views.open.push(view.clone());
        let mut inner = Binder::new(
            self.catalog,
            &parsed.tokens,
            std::mem::take(&mut self.shared),
        );
        let bound = inner.query(query);
        self.shared = inner.shared;
        self.shared.views.open.pop();
        let outermost = self.shared.views.open.is_empty();
        let mut bound = bound.map_err(|error| {
            if outermost {
                error.within(context)
            } else {
                error
            }
        })?;
        rename(
            bound.output.iter_mut().map(|(name, _)| name),
            view.columns.clone(),
        )?;
        Ok(bound)
    }
}

pub(super) fn unknown_relation<'n>(
    what: &str,
    name: &ObjectName,
    known: impl Iterator<Item = &'n Name>,
) -> Error {
    let parts: Vec<&str> = name
        .0
        .iter()
        .filter_map(|part| Some(part.as_ident()?.value.as_str()))
        .collect();
    Error::unknown(what, &parts.join("."), known)
}

pub(super) fn alias_columns(columns: &[ast::TableAliasColumnDef]) -> Result<Vec<Name>> {
    refuse(&[(
        columns.iter().any(|column| column.data_type.is_some()),
        "a type in an alias",
    )])?;
    Ok(columns
        .iter()
        .map(|column| names::exact(&column.name))
        .collect())
}

/// Gives the first columns new names.
pub(super) fn rename<'n>(
    names: impl ExactSizeIterator<Item = &'n mut Name>,
    new: Vec<Name>,
) -> Result<()> {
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
