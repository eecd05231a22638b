//! Indexes: those that CREATE INDEX declares, and those that enforce keys.

use plan::{
    ColumnDefinition, Constraint, DataType, Error, Expr, IndexDefinition, IndexKey, IndexKind,
    IndexOrigin, KeyServes, Name, Result, Table, same_name,
};
use sqlparser::ast::{self, Ident, ObjectName};

use super::element::Definer;
use super::index_names::{self, Namer};
use super::types::{collation, is_bytewise};
use crate::bind::{Binder, coerce};
use crate::names;
use crate::syntax::ddl::{Element, IndexOptions, KeyValue, NewIndex, NewKey};

impl<'a> Binder<'a> {
    pub(super) fn add_index(&mut self, definer: &mut Definer, new: &'a NewIndex) -> Result<()> {
        let table = &mut definer.table;
        let (namer, name) = (
            Namer::new(self.catalog),
            new.name.as_ref().map(names::exact),
        );
        if new.if_not_exists && name.as_ref().is_some_and(|it| namer.is_taken(table, it)) {
            return Ok(());
        }
        let mut index = self.declared_index(table, new)?;
        index.name = name.unwrap_or_else(|| namer.choose(table, &index));
        table.indexes.retain(|old| old.name != index.name);
        if let Some(written) = new.plain_columns() {
            let plain_name = index_names::plain(table, new.name.as_ref(), &written[0].value);
            for old in &mut table.indexes {
                old.plain_name.take_if(|name| *name == plain_name);
            }
            index.plain_name = Some(plain_name);
            if new.is_unique {
                let key = index.columns().unwrap_or_default();
                add_unique(table, key.clone());
                let constraint = (index.name.clone(), Constraint::Unique(key));
                table.constraint_names.push(constraint);
            }
        }
        table.indexes.push(index);
        Ok(())
    }

    /// It has no name yet.
    fn declared_index(&mut self, table: &Table, new: &'a NewIndex) -> Result<IndexDefinition> {
        let mut index =
            IndexDefinition::on_columns("".into(), table, &[], IndexOrigin::CreateIndex);
        index.is_unique = new.is_unique;
        if new.is_exclusion {
            index.origin = IndexOrigin::Exclusion;
        }
        let mut problem = None;
        for written in &new.keys {
            let (key, name) = match self.index_key(table, written) {
                Ok(bound) => bound,
                Err(error) if new.plain_columns().is_some() => return Err(error),
                Err(error) => {
                    problem = Some(error);
                    index.column_names.push(index_names::EXPRESSION.into());
                    continue;
                }
            };
            index.keys.push(key);
            index.column_names.push(name);
        }
        if let Some(written) = &new.predicate {
            match self.index_predicate(table, written.as_deref()) {
                Ok(predicate) => index.predicate = Some(predicate),
                Err(error) => problem = Some(error),
            }
        }
        // What we cannot bind may still be right, so the index is kept, but not modelled.
        if let Some(problem) = problem {
            index.kind = IndexKind::Other(format!("not understood: {}", problem.message).into());
            (index.keys, index.is_unique) = (Vec::new(), false);
        }
        if let Some(method) = new.method.as_ref().filter(|method| &***method != "btree") {
            index.kind = IndexKind::Other(method.clone());
        }
        self.with_options(table, index, &new.options)
    }

    fn with_options(
        &self,
        table: &Table,
        mut index: IndexDefinition,
        options: &IndexOptions,
    ) -> Result<IndexDefinition> {
        index.included = self.positions(table, &options.included)?;
        for &at in &index.included {
            index
                .column_names
                .push(table.columns[at].exact_name.clone());
        }
        index_names::tell_apart(&mut index.column_names);
        (index.fill_factor, index.deduplicates) = (options.fill_factor, !options.keeps_duplicates);
        Ok(index)
    }

    /// A key, and the name of its column in the index.
    fn index_key(&mut self, table: &Table, written: &'a NewKey) -> Result<(IndexKey, Name)> {
        let mut stated = written.collation.as_ref();
        let (expr, name) = match &written.value {
            KeyValue::Column(name) => {
                let at = self.position(table, name)?;
                let name = table.columns[at].exact_name.clone();
                (IndexKey::column(table, at).expr, name)
            }
            KeyValue::Expression(expr) => {
                let (expr, inner) = without_collation(expr);
                stated = stated.or(inner);
                let (expr, name) = self.named_formula(table, &table.name, expr, "an index")?;
                (expr, name.unwrap_or(index_names::EXPRESSION.into()))
            }
            KeyValue::Unread => return Err(unread()),
        };
        // An expression takes its collation from the text that it reads.
        let read = expr.columns();
        let mut read = read.iter().map(|id| &table.columns[id.0 as usize]);
        let source = read.find(|column| column.by_bytes || column.collation.is_some());
        let by_bytes = stated.map_or(source.is_some_and(|column| column.by_bytes), is_bytewise);
        let serves = match stated {
            Some(stated) if !is_collation_of(source, stated) => KeyServes::Nothing,
            _ if written.has_pattern_class => KeyServes::Equality,
            _ => KeyServes::All,
        };
        let key = IndexKey {
            descending: written.descending,
            nulls_first: written.nulls_first.unwrap_or(written.descending),
            by_bytes: expr.ty.is_text() && (by_bytes || written.has_pattern_class),
            serves,
            expr,
        };
        Ok((key, name))
    }

    fn index_predicate(&mut self, table: &Table, written: Option<&'a ast::Expr>) -> Result<Expr> {
        let predicate =
            self.formula(table, &table.name, written.ok_or_else(unread)?, "an index")?;
        coerce::cast(predicate, DataType::Boolean)
    }

    /// Makes and names the indexes of the keys among `elements`. PostgreSQL begins with the primary key,
    /// and makes one index for keys that are alike.
    pub(super) fn add_key_indexes(&self, table: &mut Table, elements: &[&Element]) -> Result<()> {
        let mut indexes: Vec<IndexDefinition> = Vec::new();
        for element in elements {
            let (key, origin, place) = match element {
                Element::PrimaryKey(key) => (key, IndexOrigin::PrimaryKey, 0),
                Element::Unique(key) => (key, IndexOrigin::Unique, indexes.len()),
                _ => continue,
            };
            let name = key.name.as_ref().map(names::exact).unwrap_or_default();
            let columns = self.positions(table, &key.columns)?;
            let index = IndexDefinition::on_columns(name, table, &columns, origin);
            indexes.insert(place, self.with_options(table, index, &key.options)?);
        }
        while !indexes.is_empty() {
            let mut index = indexes.remove(0);
            let twins = indexes.extract_if(.., |other| other.is_like(&index));
            let mut twins: Vec<_> = twins.collect();
            if index.name.is_empty() {
                let given = twins.iter().find(|twin| !twin.name.is_empty());
                let chosen = || Namer::new(self.catalog).choose(table, &index);
                index.name = given.map_or_else(chosen, |twin| twin.name.clone());
            }
            twins.retain(|twin| !twin.name.is_empty());
            for one in twins.iter().chain([&index]) {
                file_constraint(table, one);
            }
            // A primary key may be declared again.
            let is_primary = |it: &IndexDefinition| it.origin == IndexOrigin::PrimaryKey;
            (table.indexes).retain(|old| !(is_primary(old) && is_primary(&index)));
            table.indexes.push(index);
        }
        Ok(())
    }

    /// `ADD PRIMARY KEY USING INDEX`, or the same for UNIQUE. The index takes the constraint's name.
    pub(super) fn key_from_index(
        &mut self,
        definer: &mut Definer,
        name: Option<&Ident>,
        written: &Ident,
        origin: IndexOrigin,
    ) -> Result<()> {
        let table = &mut definer.table;
        let mut indexes = table.indexes.iter_mut();
        let found = indexes.find(|index| index.answers_to(&written.value));
        let Some((key, index)) = found.and_then(|index| Some((index.columns()?, index))) else {
            return Err(Error::input(format!(
                "{} has no index {written}",
                table.name
            )));
        };
        (table.constraint_names).retain(|(known, _)| !same_name(known, &index.name));
        index.name = name.map_or(index.name.clone(), names::exact);
        (index.origin, index.plain_name) = (origin, None);
        let index = index.clone();
        file_constraint(table, &index);
        if origin == IndexOrigin::PrimaryKey {
            table.unique.retain(|unique| *unique != key);
            self.add_primary_key(definer, key)?;
        }
        Ok(())
    }

    /// What `LIKE other INCLUDING INDEXES` copies, but for the keys themselves.
    pub(super) fn copy_indexes(&self, table: &mut Table, other: &Table) {
        for original in other.indexes.iter() {
            let Some(mut index) = copied(original, other, table) else {
                continue;
            };
            index.name = Namer::new(self.catalog).choose(table, &index);
            if let (Some(_), Some(columns)) = (&original.plain_name, index.columns()) {
                let first = &table.columns[columns[0]].name;
                index.plain_name = Some(index_names::plain(table, None, first));
            }
            if (other.constraint_names.iter()).any(|(name, _)| original.is_named(name)) {
                file_constraint(table, &index);
            }
            table.indexes.push(index);
        }
    }
}

pub(super) fn add_unique(table: &mut Table, key: Vec<usize>) {
    if !table.keys().any(|known| known == key) {
        table.unique.push(key);
    }
}

/// Lets the index's name stand for the key that it enforces.
fn file_constraint(table: &mut Table, index: &IndexDefinition) {
    let constraint = match index.origin {
        IndexOrigin::PrimaryKey => Constraint::PrimaryKey,
        _ => Constraint::Unique(index.columns().unwrap_or_default()),
    };
    (table.constraint_names).push((index.name.clone(), constraint));
}

/// The same index, without a name, on the columns of `to` that have the names of those in `from`.
pub(super) fn copied(index: &IndexDefinition, from: &Table, to: &Table) -> Option<IndexDefinition> {
    let origin = |column: &ColumnDefinition| from.exact_column(&column.exact_name);
    let moves = plan::Moves::new(from.columns.len(), to.columns.iter().map(origin));
    let mut copy = IndexDefinition {
        name: "".into(),
        plain_name: None,
        parent: None,
        ..index.clone()
    };
    moves.follow_index(&mut copy).then_some(copy)
}

fn without_collation(mut expr: &ast::Expr) -> (&ast::Expr, Option<&ObjectName>) {
    let mut stated = None;
    loop {
        expr = match expr {
            ast::Expr::Nested(inner) => inner,
            ast::Expr::Collate { expr, collation } => {
                stated = stated.or(Some(collation));
                expr
            }
            _ => return (expr, stated),
        };
    }
}

/// Without a column, whether it is the default.
fn is_collation_of(column: Option<&ColumnDefinition>, stated: &ObjectName) -> bool {
    match column {
        Some(column) => {
            (column.by_bytes, &column.collation) == (is_bytewise(stated), &collation(stated))
        }
        None => same_name(&names::last(stated).value, "default"),
    }
}

fn unread() -> Error {
    Error::input("its expression cannot be parsed")
}
