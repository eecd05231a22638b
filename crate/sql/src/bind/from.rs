//! What can stand in FROM: tables, views, CTEs, subqueries and series.

use std::sync::Arc;

use plan::{
    ColumnInfo, Error, FullName, Name, Op, Plan, Relation, Result, Scan, Span, Table, View,
    ViewedTable, WrittenName,
};
use sqlparser::ast::{self, Ident, ObjectName, TableAlias, TableFactor};

use super::Placed;
use super::header::label;
use super::scope::{Field, Scope};
use super::{Binder, Bound, refuse_if};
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

impl Views {
    /// Records what a name means, if it stands in the text of the view that is being created.
    fn note(&mut self, written: WrittenName, found: Relation) {
        let (Some(created), [_]) = (&mut self.created, self.open.as_slice()) else {
            return;
        };
        match found {
            Relation::View(view) => created.inner_views.push((written, view.full_name.clone())),
            Relation::Table(table) => {
                let names = table.columns.iter().map(|column| column.exact_name.clone());
                created.reads.push(ViewedTable {
                    written,
                    table: table.id,
                    columns: names.zip(0..).collect(),
                });
            }
        }
    }
}

impl<'a> Binder<'a> {
    pub(super) fn factor(&mut self, factor: &'a TableFactor) -> Result<(Plan, Scope)> {
        let span = self.tokens.factor(factor);
        self.factor_at(factor, span).at(span)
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
                refuse_if(version.is_some(), "reading a table as of a time")?;
                refuse_if(*with_ordinality, "WITH ORDINALITY")?;
                refuse_if(!partitions.is_empty(), "PARTITION in FROM")?;
                refuse_if(json_path.is_some(), "a JSON path in FROM")?;
                refuse_if(sample.is_some(), "TABLESAMPLE")?;
                let Some(args) = args else {
                    let is_only = matches!(inheritance, Some(ast::TableInheritance::Only { .. }));
                    return self.named(name, alias.as_ref(), is_only, span);
                };
                refuse_if(args.settings.is_some(), "SETTINGS")?;
                let bound = self.series(name, &args.args, alias.as_ref(), span)?;
                (bound, Some(names::last(name)), alias)
            }
            TableFactor::Function {
                lateral: _,
                name,
                args,
                with_ordinality,
                alias,
            } => {
                refuse_if(*with_ordinality, "WITH ORDINALITY")?;
                let bound = self.series(name, args, alias.as_ref(), span)?;
                (bound, Some(names::last(name)), alias)
            }
            TableFactor::Derived {
                lateral: _,
                subquery,
                alias,
                sample,
            } => {
                refuse_if(sample.is_some(), "TABLESAMPLE")?;
                (self.query(subquery)?, None, alias)
            }
            TableFactor::NestedJoin {
                table_with_joins,
                alias,
            } => {
                let (plan, scope) = self.descend(2, |binder| binder.joins(table_with_joins))?;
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
        if !bound.plan.inputs.is_empty() {
            let known_as = alias
                .as_ref()
                .map(|alias| &alias.name)
                .or(name)
                .map(names::exact);
            self.shared
                .ids
                .subqueries
                .extend(known_as.map(|name| (bound.plan.id, name)));
        }
        let scope = self.aliased(self.fields(&bound), name, alias.as_ref())?;
        Ok((bound.plan, scope))
    }

    fn aliased(
        &mut self,
        mut fields: Vec<Field>,
        name: Option<&Ident>,
        alias: Option<&TableAlias>,
    ) -> Result<Scope> {
        if let Some(alias) = alias {
            refuse_if(alias.at.is_some(), "AT in an alias")?;
            let names = fields.iter_mut().map(|field| &mut field.name);
            rename(names, alias_columns(&alias.columns)?)?;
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
        let shown = Name::from(alias.map_or(last, |alias| &alias.name).value.as_str());
        if name.0.len() == 1
            && let Some(bound) = self.read_cte(last, &shown, span)?
        {
            let scope = self.aliased(self.fields(&bound), Some(last), alias)?;
            return Ok((bound.plan, scope));
        }
        let (bound, full_name) = self.stored(name, &shown, is_only, span)?;
        let mut scope = self.aliased(self.fields(&bound), Some(last), alias)?;
        if alias.is_none() {
            scope.relations[0].full_name = Some(full_name);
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
        let mut renamed = None;
        // Within a view, a name means what it meant when the view was created.
        if let Some(view) = self.shared.views.open.last().cloned() {
            if let Some(viewed) = view.reads.iter().find(|viewed| viewed.written == written)
                && let Some(table) = catalog.table_by_id(viewed.table)
            {
                let Bound { plan, output } = self.with_heirs(table, alias, is_only, span)?;
                let as_then = |(name, at): &(Name, usize)| (name.clone(), output[*at].1);
                let output = viewed.columns.iter().map(as_then).collect();
                return Ok((Bound { plan, output }, table.full_name.clone()));
            }
            let inner = view.inner_views.iter().find(|(name, _)| *name == written);
            renamed = inner.and_then(|(_, now)| catalog.relation(now));
        }
        let Some(found) = renamed.or_else(|| catalog.resolve(&written, &self.search_path())) else {
            let ctes = self.ctes.iter().map(|cte| &cte.name);
            let error = unknown_relation("table", name, ctes.chain(catalog.relation_names()));
            return Err(error.at(self.tokens.name(name)));
        };
        self.shared.views.note(written, found);
        let bound = match found {
            Relation::Table(table) => self.with_heirs(table, alias, is_only, span)?,
            Relation::View(view) => self.view(view, span)?,
        };
        Ok((bound, found.full_name().clone()))
    }

    /// Within a view, the path under which it was created.
    pub(super) fn search_path(&self) -> Vec<Name> {
        match self.shared.views.open.last() {
            Some(view) => view.search_path.clone(),
            None => self.catalog.search_path(),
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
            let none = self.filter_by(own.plan, vec![plan::Expr::boolean(false)], span)?;
            return Ok(Bound::new(none, own.output));
        }
        if is_only || !self.catalog.has_heirs(table) {
            return Ok(own);
        }
        let mut parts = vec![own];
        for heir in self.catalog.descendants(table.id) {
            let Bound { plan, output } = self.scan(heir, &heir.full_name.name, span)?;
            let mut inherited = Vec::new();
            for column in &table.columns {
                inherited.push(output[heir.column(&column.exact_name)?].clone());
            }
            parts.push(Bound::new(plan, inherited));
        }
        self.combine(plan::SetKind::Union, true, parts, span)
    }

    pub(super) fn scan(&mut self, table: &Arc<Table>, alias: &Name, span: Span) -> Result<Bound> {
        let alias = self.unique_alias(alias);
        let mut columns = Vec::with_capacity(table.columns.len());
        let mut output = Vec::with_capacity(table.columns.len());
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
        let scan = Scan {
            table: table.clone(),
            alias,
            columns,
            index: None,
        };
        Ok(Bound::new(self.node(span, Op::Scan(scan), [])?, output))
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
        self.shared.ids.locks_rows |= parsed.tokens.locks_rows();
        let Syntax::Query(query) = &parsed.syntax else {
            return Err(Error::input("expected a query").within(context));
        };
        self.shared.views.open.push(view.clone());
        let shared = std::mem::take(&mut self.shared);
        let mut inner = Binder::new(self.catalog, &parsed.tokens, shared);
        let bound = inner.query(query);
        self.shared = inner.shared;
        self.shared.views.open.pop();
        let mut bound = match bound {
            Err(error) if self.shared.views.open.is_empty() => return Err(error.within(context)),
            bound => bound?,
        };
        bound.rename(view.columns.clone())?;
        Ok(bound)
    }
}

pub(super) fn unknown_relation<'n>(
    what: &str,
    name: &ObjectName,
    known: impl Iterator<Item = &'n Name>,
) -> Error {
    let parts: Vec<_> = names::parts(name)
        .into_iter()
        .map(|part| part.value)
        .collect();
    Error::unknown(what, &parts.join("."), known)
}

pub(super) fn alias_columns(columns: &[ast::TableAliasColumnDef]) -> Result<Vec<Name>> {
    let mut names = Vec::new();
    for column in columns {
        refuse_if(column.data_type.is_some(), "a type in an alias")?;
        names.push(names::exact(&column.name));
    }
    Ok(names)
}

/// Gives the first columns new names.
pub(super) fn rename<'n>(
    names: impl ExactSizeIterator<Item = &'n mut Name>,
    new: Vec<Name>,
) -> Result<()> {
    let (given, width) = (new.len(), names.len());
    if given > width {
        let message = format!("{given} column names are given for {width} columns");
        return Err(Error::input(message));
    }
    names.zip(new).for_each(|(name, new)| *name = new);
    Ok(())
}
