//! Which names are visible, and what they mean.

use plan::{
    AggregateCall, ColumnDefinition, ColumnId, ColumnSet, Error, Expr, FullName, Name, Result, WindowCall,
    WrittenName, same_name,
};
use sqlparser::ast::{Ident, NamedWindowDefinition};

use super::Binder;
use super::subquery::Pending;
use crate::names;

/// A column by its name. One that USING merged is an expression over both sides.
#[derive(Clone)]
pub(super) struct Field {
    pub name: Name,
    pub value: Expr,
}

#[derive(Clone)]
pub(super) struct Relation {
    pub alias: Name,
    /// That of the table or view, if it has no alias.
    pub full_name: Option<FullName>,
    pub fields: Vec<Field>,
}

/// The names that a FROM clause, or a part of one, provides.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub relations: Vec<Relation>,
    /// What `*` and unqualified names see.
    pub fields: Vec<Field>,
}

/// One SELECT, while its expressions are bound. Aggregates, windows and subqueries are taken out of them and
/// wait here until the operator that computes them is built.
#[derive(Default)]
pub(super) struct Level<'a> {
    pub scope: Scope,
    /// The columns of the FROM clause.
    pub columns: ColumnSet,
    /// The select list's own names, which are the last place where a name is sought.
    pub aliases: Vec<Field>,
    /// The clause being bound, if it admits no aggregates or windows.
    pub scalar_clause: Option<&'static str>,
    pub named_windows: &'a [NamedWindowDefinition],
    pub aggregates: Vec<AggregateCall>,
    /// Each `GROUPING(…)`: the column that stands in for it, and its arguments.
    pub groupings: Vec<(ColumnId, Vec<Expr>)>,
    pub windows: Vec<WindowCall>,
    pub subqueries: Vec<Pending>,
}

impl Scope {
    pub fn of(alias: Option<Name>, fields: Vec<Field>) -> Scope {
        let relations = alias
            .map(|alias| Relation { alias, full_name: None, fields: fields.clone() })
            .into_iter()
            .collect();
        Scope { relations, fields }
    }

    pub fn append(&mut self, mut other: Scope) -> Result<()> {
        // Two tables of one name are told apart by their schemas.
        let clash = |old: &Relation, new: &Relation| {
            let differ = old.full_name.is_some() && new.full_name.is_some() && old.full_name != new.full_name;
            same_name(&old.alias, &new.alias) && !differ
        };
        if let Some(twice) =
            other.relations.iter().find(|new| self.relations.iter().any(|old| clash(old, new)))
        {
            let error = Error::input(format!("the name \"{}\" is used twice in FROM", twice.alias));
            return Err(error.with_hint("give one of them an alias"));
        }
        self.relations.append(&mut other.relations);
        self.fields.append(&mut other.fields);
        Ok(())
    }

    fn relation(&self, alias: &Ident) -> Result<Option<&Relation>> {
        let mut found: Vec<_> =
            self.relations.iter().filter(|relation| same_name(&relation.alias, &alias.value)).collect();
        if found.len() > 1 {
            found.retain(|relation| {
                relation.full_name.as_ref().is_some_and(|table| table.name == names::exact(alias))
            });
            if found.len() != 1 {
                let error = Error::input(format!("the table name \"{}\" is ambiguous", alias.value));
                return Err(error.with_hint("write its schema, or give it an alias"));
            }
        }
        Ok(found.pop())
    }

    fn ambiguity(&self, name: &str) -> Error {
        let owners =
            self.relations.iter().filter(|owner| owner.fields.iter().any(|f| same_name(&f.name, name)));
        let choices: Vec<_> = owners.map(|owner| format!("{}.{name}", owner.alias)).collect();
        let error = Error::input(format!("the column name \"{name}\" is ambiguous"));
        if choices.len() > 1 { error.with_hint(format!("write {}", choices.join(" or "))) } else { error }
    }

    /// The position of the one field with that name. Among several, a quoted name picks by its case.
    pub fn find(&self, fields: &[Field], name: &str, quoted: bool) -> Result<Option<usize>> {
        let matches = || (0..fields.len()).filter(|&at| same_name(&fields[at].name, name));
        let mut found = matches();
        match (found.next(), found.next()) {
            (only, None) => Ok(only),
            _ => match *matches().filter(|&at| quoted && *fields[at].name == *name).collect::<Vec<_>>() {
                [exact] => Ok(Some(exact)),
                _ => Err(self.ambiguity(name)),
            },
        }
    }

    fn value(&self, fields: &[Field], name: &Ident) -> Result<Option<Expr>> {
        Ok(self.find(fields, &name.value, name.quote_style.is_some())?.map(|at| fields[at].value.clone()))
    }
}

impl<'a> Binder<'a> {
    pub(super) fn level(&mut self) -> &mut Level<'a> {
        self.levels.last_mut().expect("expressions are bound within a level")
    }

    /// Runs `bind` with `scope` as the innermost one, and gives the level back.
    pub(super) fn within<T>(
        &mut self,
        scope: Scope,
        clause: &'static str,
        bind: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Level<'a>)> {
        self.levels.push(Level { scope, scalar_clause: Some(clause), ..Level::default() });
        let bound = bind(self);
        let level = self.levels.pop().unwrap_or_default();
        Ok((bound?, level))
    }

    pub(super) fn find_column(&self, name: &Ident) -> Result<Option<Expr>> {
        let mut scopes = self.levels.iter().rev().map(|level| &level.scope);
        match scopes.clone().find(|scope| scope.fields.iter().any(|field| self.is_exactly(field, name))) {
            Some(scope) => self.value_among(scope, &scope.fields, name),
            None => scopes.find_map(|scope| scope.value(&scope.fields, name).transpose()).transpose(),
        }
    }

    /// The field that PostgreSQL would pick, or else one whose name differs in case.
    fn value_among(&self, scope: &Scope, fields: &[Field], name: &Ident) -> Result<Option<Expr>> {
        let mut exact = fields.iter().filter(|field| self.is_exactly(field, name));
        match (exact.next(), exact.next()) {
            (Some(only), None) => Ok(Some(only.value.clone())),
            _ => scope.value(fields, name),
        }
    }

    fn is_exactly(&self, field: &Field, name: &Ident) -> bool {
        if !same_name(&field.name, &name.value) {
            return false;
        }
        match field.value.as_column().and_then(|column| self.stored_column(column)) {
            Some(stored) if stored.name == field.name => stored.exact_name == names::exact(name),
            // We do not know whether an alias was quoted.
            _ => name.quote_style.is_none() || *field.name == *name.value,
        }
    }

    /// The table's column that this one is a scan of.
    pub(super) fn stored_column(&self, column: ColumnId) -> Option<&'a ColumnDefinition> {
        // A formula's ids are positions, which no scan has handed out.
        if column.0 as usize >= self.shared.ids.column_count() {
            return None;
        }
        let (table, position) = self.shared.ids[column].origin?;
        self.catalog.table_by_id(table)?.columns.get(position)
    }

    pub(super) fn unqualified(&mut self, name: &Ident) -> Result<Expr> {
        if let Some(value) = self.find_column(name)? {
            return Ok(value);
        }
        let level = self.level();
        if let Some(value) = level.scope.value(&level.aliases, name)? {
            return self.repeat(&value);
        }
        if name.quote_style == Some('"') && self.tokens.quotes_text {
            return Ok(super::literal::text(&name.value));
        }
        let visible =
            self.levels.iter().rev().flat_map(|level| level.scope.fields.iter().chain(&level.aliases));
        let error = Error::unknown("column", &name.value, visible.map(|field| &field.name));
        if name.quote_style != Some('"') {
            return Err(error);
        }
        let nearest = error.hint.as_ref().map_or(String::new(), |hint| format!("{hint} "));
        Err(error.with_hint(format!("{nearest}Text goes in single quotes: '{}'", name.value)))
    }

    /// The relation that `alias` or `schema.table` stands for.
    pub(super) fn relation(&self, name: &[Ident]) -> Result<(&Scope, &Relation)> {
        let scopes = || self.levels.iter().rev().map(|level| &level.scope);
        let alias = &name[name.len() - 1];
        for scope in scopes() {
            let found = match name {
                [.., schema, _] => {
                    let written =
                        WrittenName { schema: Some(names::exact(schema)), name: names::exact(alias) };
                    let table =
                        self.catalog.resolve(&written, &self.search_path()).map(plan::Relation::full_name);
                    scope
                        .relations
                        .iter()
                        .find(|relation| table.is_some() && relation.full_name.as_ref() == table)
                }
                _ => scope.relation(alias)?,
            };
            if let Some(relation) = found {
                return Ok((scope, relation));
            }
        }
        let aliases = scopes().flat_map(|scope| &scope.relations).map(|relation| &relation.alias);
        let written: Vec<&str> = name.iter().map(|part| part.value.as_str()).collect();
        Err(Error::unknown("table or alias", &written.join("."), aliases).at(self.tokens.ident(alias)))
    }

    pub(super) fn qualified(&self, relation: &[Ident], name: &Ident) -> Result<Expr> {
        let (scope, relation) = self.relation(relation)?;
        self.value_among(scope, &relation.fields, name)?.ok_or_else(|| {
            let names = relation.fields.iter().map(|field| &field.name);
            Error::unknown(&format!("column of {}", relation.alias), &name.value, names)
        })
    }
}
