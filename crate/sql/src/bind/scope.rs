//! Which names are visible, and what they mean.

use plan::limits::NESTING;
use plan::{
    AggregateCall, ColumnDefinition, ColumnId, ColumnSet, Error, Expr, FullName, Name, Result,
    WindowCall, WrittenName, same_name,
};
use sqlparser::ast::{self, Ident, NamedWindowDefinition};

use super::Binder;
use super::subquery::Pending;
use crate::syntax::Flavor;
use crate::{limits, names};

/// How a written name is compared with one that is visible.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Matching {
    /// As in PostgreSQL.
    Exact,
    /// As in other engines. This is tried only when PostgreSQL would find nothing, however far out it looked.
    AnyCase,
}

impl Matching {
    pub const IN_TURN: [Matching; 2] = [Matching::Exact, Matching::AnyCase];

    /// The position of the first name that matches exactly, or else in any case.
    pub fn first(names: impl Iterator<Item = Name> + Clone, written: &Ident) -> Option<usize> {
        let find = |matching: Matching| names.clone().position(|own| matching.holds(&own, written));
        Matching::IN_TURN.into_iter().find_map(find)
    }

    pub fn holds(self, visible: &str, written: &Ident) -> bool {
        match (self, written.quote_style) {
            (Matching::AnyCase, _) => same_name(visible, &written.value),
            (Matching::Exact, Some(_)) => *visible == *written.value,
            (Matching::Exact, None) => {
                visible.len() == written.value.len()
                    && visible
                        .bytes()
                        .eq(written.value.bytes().map(|byte| byte.to_ascii_lowercase()))
            }
        }
    }
}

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
    /// The name of each scalar subquery's column, which heads it in the result.
    pub subquery_names: Vec<(&'a ast::Query, Name)>,
}

impl Scope {
    pub fn of(alias: Option<Name>, fields: Vec<Field>) -> Scope {
        let relation = |alias| Relation {
            alias,
            full_name: None,
            fields: fields.clone(),
        };
        let relations = Vec::from_iter(alias.map(relation));
        Scope { relations, fields }
    }

    pub fn append(&mut self, mut other: Scope) -> Result<()> {
        // Two tables of one name are told apart by their schemas.
        let clash = |old: &Relation, new: &Relation| {
            let differ = old.full_name.is_some()
                && new.full_name.is_some()
                && old.full_name != new.full_name;
            old.alias == new.alias && !differ
        };
        let is_taken = |new: &&Relation| self.relations.iter().any(|old| clash(old, new));
        if let Some(twice) = other.relations.iter().find(is_taken) {
            let message = format!("the name \"{}\" is used twice in FROM", twice.alias);
            return Err(Error::input(message).with_hint("give one of them an alias"));
        }
        self.relations.append(&mut other.relations);
        self.fields.append(&mut other.fields);
        Ok(())
    }

    fn relation(&self, alias: &Ident, matching: Matching) -> Result<Option<&Relation>> {
        let has_name = |relation: &&Relation| matching.holds(&relation.alias, alias);
        let mut found = self.relations.iter().filter(has_name);
        if let (only, None) = (found.next(), found.next()) {
            return Ok(only);
        }
        let error = Error::input(format!("the table name \"{}\" is ambiguous", alias.value));
        Err(error.with_hint("write its schema, or give it an alias"))
    }

    fn ambiguity(&self, name: &str) -> Error {
        let mut choices = Vec::new();
        for Relation { alias, fields, .. } in &self.relations {
            if fields.iter().any(|field| same_name(&field.name, name)) {
                choices.push(format!("{alias}.{name}"));
            }
        }
        let error = Error::input(format!("the column name \"{name}\" is ambiguous"));
        if choices.len() > 1 {
            error.with_hint(format!("write {}", choices.join(" or ")))
        } else {
            error
        }
    }

    /// The position of the one field with that name.
    pub fn find(
        &self,
        fields: &[Field],
        name: &Ident,
        matching: Matching,
    ) -> Result<Option<usize>> {
        let mut found = (0..fields.len()).filter(|&at| matching.holds(&fields[at].name, name));
        match (found.next(), found.next()) {
            (only, None) => Ok(only),
            _ => Err(self.ambiguity(&name.value)),
        }
    }

    /// Like `find`, where there is nowhere else to look.
    pub fn find_in_turn(&self, fields: &[Field], name: &Ident) -> Result<Option<usize>> {
        match self.find(fields, name, Matching::Exact)? {
            None => self.find(fields, name, Matching::AnyCase),
            exact => Ok(exact),
        }
    }
}

pub(super) fn unknown_field(what: &str, name: &Ident, known: &[Field]) -> Error {
    Error::unknown(what, &name.value, known.iter().map(|field| &field.name))
}

impl<'a> Binder<'a> {
    pub(super) fn level(&mut self) -> &mut Level<'a> {
        self.levels
            .last_mut()
            .expect("expressions are bound within a level")
    }

    /// Runs `bind` with `scope` as the innermost one, and gives the level back.
    pub(super) fn within<T>(
        &mut self,
        scope: Scope,
        clause: &'static str,
        bind: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Level<'a>)> {
        self.levels.push(Level {
            scope,
            scalar_clause: Some(clause),
            ..Level::default()
        });
        let bound = bind(self);
        let level = self.levels.pop().unwrap_or_default();
        Ok((bound?, level))
    }

    /// The innermost column of a FROM clause with that name.
    pub(super) fn find_field(&self, name: &Ident, matching: Matching) -> Result<Option<&Field>> {
        for Level { scope, .. } in self.levels.iter().rev() {
            if let Some(at) = scope.find(&scope.fields, name, matching)? {
                return Ok(Some(&scope.fields[at]));
            }
        }
        Ok(None)
    }

    /// Whether the statement is written for one of the engines in which case never matters.
    pub(in crate::bind) fn ignores_case(&self) -> bool {
        self.tokens.flavor != Flavor::Standard
    }

    /// How a name is matched with this field, before anything further out is tried.
    pub(super) fn matching_of(&self, field: &Field) -> Matching {
        if self.ignores_case()
            || self
                .stored_column(field)
                .is_some_and(|own| own.ignores_case)
        {
            Matching::AnyCase
        } else {
            Matching::Exact
        }
    }

    fn stored_column(&self, field: &Field) -> Option<&ColumnDefinition> {
        let column = field.value.as_column()?;
        // A formula over one table's row names its columns by position; those have no entry.
        if column.0 as usize >= self.shared.ids.column_count() {
            return None;
        }
        let (table, position) = self.shared.ids[column].origin?;
        self.catalog.table_by_id(table)?.columns.get(position)
    }

    pub(super) fn find_column(&self, name: &Ident) -> Result<Option<&Field>> {
        for Level { scope, .. } in self.levels.iter().rev() {
            let matches = |field: &Field| {
                same_name(&field.name, &name.value)
                    && self.matching_of(field).holds(&field.name, name)
            };
            if scope.fields.iter().any(matches) {
                let found = scope.find_in_turn(&scope.fields, name)?;
                return Ok(found.map(|at| &scope.fields[at]));
            }
        }
        self.find_field(name, Matching::AnyCase)
    }

    /// The name under which a column was declared, which may differ in case from how it is written here.
    pub(super) fn name_of_column(&self, relation: &[Ident], name: &Ident) -> Name {
        let field = match relation {
            [_, ..] => self.field_of(relation, name).ok(),
            [] => self.find_column(name).ok().flatten(),
        };
        field.map_or_else(|| names::exact(name), |field| field.name.clone())
    }

    pub(super) fn unqualified(&mut self, name: &Ident) -> Result<Expr> {
        if let Some(field) = self.find_column(name)? {
            return Ok(field.value.clone());
        }
        let level = self.level();
        if let Some(at) = level.scope.find_in_turn(&level.aliases, name)? {
            let value = level.aliases[at].value.clone();
            // Each alias may build on the one before, with no parentheses to count.
            if value.depth() > NESTING {
                return Err(limits::too_deep());
            }
            return self.repeat(&value);
        }
        // A table's name alone stands for its whole row, as in `row_to_json(t)`.
        if let Ok((_, relation)) = self.relation(std::slice::from_ref(name)) {
            let values = relation.fields.iter().map(|field| field.value.clone());
            return Ok(super::coerce::opaque("ROW", values.collect()));
        }
        if name.quote_style == Some('"') && self.tokens.quotes_text() {
            return Ok(super::literal::text(&name.value));
        }
        let levels = self.levels.iter().rev();
        let visible = levels.flat_map(|level| level.scope.fields.iter().chain(&level.aliases));
        let error = Error::unknown("column", &name.value, visible.map(|field| &field.name));
        if name.quote_style != Some('"') {
            return Err(error);
        }
        let mut hint = format!("Text goes in single quotes: '{}'", name.value);
        if let Some(nearest) = &error.hint {
            hint = format!("{nearest} {hint}");
        }
        Err(error.with_hint(hint))
    }

    /// The relation that `alias` or `schema.table` stands for.
    pub(super) fn relation(&self, name: &[Ident]) -> Result<(&Scope, &Relation)> {
        let scopes = || self.levels.iter().rev().map(|level| &level.scope);
        let alias = &name[name.len() - 1];
        for matching in Matching::IN_TURN {
            for scope in scopes() {
                let found = match name {
                    [.., schema, _] => self.table_in(scope, schema, alias),
                    _ => scope.relation(alias, matching)?,
                };
                if let Some(relation) = found {
                    return Ok((scope, relation));
                }
            }
        }
        let aliases = scopes()
            .flat_map(|scope| &scope.relations)
            .map(|relation| &relation.alias);
        let written: Vec<&str> = name.iter().map(|part| part.value.as_str()).collect();
        let error = Error::unknown("table or alias", &written.join("."), aliases);
        Err(error.at(self.tokens.ident(alias)))
    }

    fn table_in<'s>(
        &self,
        scope: &'s Scope,
        schema: &Ident,
        table: &Ident,
    ) -> Option<&'s Relation> {
        let written = WrittenName::qualified(names::exact(schema), names::exact(table));
        let found = self.catalog.resolve(&written, &self.search_path())?;
        let mut relations = scope.relations.iter();
        relations.find(|relation| relation.full_name.as_ref() == Some(found.full_name()))
    }

    fn field_of(&self, relation: &[Ident], name: &Ident) -> Result<&Field> {
        let (scope, Relation { alias, fields, .. }) = self.relation(relation)?;
        match scope.find_in_turn(fields, name)? {
            Some(at) => Ok(&fields[at]),
            None => Err(unknown_field(&format!("column of {alias}"), name, fields)),
        }
    }

    pub(super) fn qualified(&self, relation: &[Ident], name: &Ident) -> Result<Expr> {
        Ok(self.field_of(relation, name)?.value.clone())
    }
}
