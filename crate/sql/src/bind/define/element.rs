//! Columns, keys and the other parts of a table's definition.

use plan::{
    AwaitedKey, ColumnDefinition, ColumnId, Constraint, DataType, Error, ErrorKind, IndexOrigin,
    Numbering, NumberingKind, Partitioning, Result, Sequence, Table, Typing, WrittenName,
    same_name,
};
use sqlparser::ast::{self, Ident, ObjectName};

use super::index::add_unique;
use super::index_names::Namer;
use super::partition_indexes::add_parts;
use crate::bind::Placed;
use crate::bind::{Binder, coerce, flexible};
use crate::syntax::Flavor;
use crate::syntax::ddl::{Element, SequenceOptions};
use crate::{Change, Source, names};

/// A table whose definition is being written.
pub(super) struct Definer {
    pub table: Table,
    /// For each column, where its values come from.
    pub sources: Vec<Source>,
    /// What must happen first, such as the creation of a column's sequence.
    pub changes: Vec<Change>,
}

impl Definer {
    pub fn new(table: Table) -> Definer {
        Definer {
            sources: Source::unchanged(&table),
            table,
            changes: Vec::new(),
        }
    }

    pub fn into_change(self) -> Change {
        let Definer { table, sources, .. } = self;
        Change::AlterTable { table, sources }
    }

    pub fn add_column(&mut self, column: ColumnDefinition) -> Result<()> {
        self.sources.push(Source::New);
        add_column(&mut self.table, column)
    }

    /// Keeps the columns at these positions, in this order.
    pub fn rearrange(&mut self, kept: &[usize]) {
        self.sources = kept.iter().map(|&at| self.sources[at].clone()).collect();
        self.table.rearrange(kept);
    }

    /// Files a foreign key under its own name, or under the one that PostgreSQL would give it.
    fn name_foreign_key(&mut self, name: &Option<Ident>, columns: Vec<usize>) {
        let table = &self.table;
        let name_of = |&at: &usize| &*table.columns[at].exact_name;
        let written: Vec<&str> = columns.iter().map(name_of).collect();
        let name = match name {
            Some(name) => names::exact(name),
            None => names::made_up(&table.full_name.name, &written, "fkey"),
        };
        (self.table.constraint_names).push((name, Constraint::ForeignKey(columns)));
    }
}

pub(super) fn add_column(table: &mut Table, column: ColumnDefinition) -> Result<()> {
    table.columns.push(column);
    check_name(table, table.columns.len() - 1)
}

/// Refuses a name that is taken. Names that differ only in case are shown as they exactly are.
pub(super) fn check_name(table: &mut Table, at: usize) -> Result<()> {
    let name = table.columns[at].exact_name.clone();
    for other in (0..table.columns.len()).filter(|&other| other != at) {
        if table.columns[other].exact_name == name {
            let message = format!("{} has two columns named \"{name}\"", table.name);
            return Err(Error::input(message));
        }
        if same_name(&table.columns[other].exact_name, &name) {
            for both in [at, other] {
                table.columns[both].name = table.columns[both].exact_name.clone();
            }
        }
    }
    Ok(())
}

impl<'a> Binder<'a> {
    /// Columns first, since a constraint may precede them, and foreign keys last, since one may name the table's own key.
    pub(super) fn add_elements(
        &mut self,
        definer: &mut Definer,
        elements: impl IntoIterator<Item = &'a Element>,
    ) -> Result<()> {
        let mut ordered: Vec<_> = elements.into_iter().collect();
        ordered.sort_by_key(|element| match element {
            Element::Column { .. }
            | Element::Like { .. }
            | Element::OfType(_)
            | Element::PartitionOf(..)
            | Element::Inherits(_) => 0,
            Element::ForeignKey { .. } => 2,
            _ => 1,
        });
        for element in &ordered {
            self.add_element(definer, element)?;
        }
        self.add_key_indexes(&mut definer.table, &ordered)?;
        for element in ordered {
            if let Element::Like { table, included } = element
                && included.indexes
            {
                self.copy_indexes(&mut definer.table, self.table(table)?);
            }
        }
        Ok(())
    }

    fn add_element(&mut self, definer: &mut Definer, element: &'a Element) -> Result<()> {
        let table = &mut definer.table;
        match element {
            Element::Column { name, ty } => {
                let exact_name = names::exact(name);
                // A child may repeat a column that it inherits.
                if table.parents.is_empty() || table.exact_column(&exact_name).is_none() {
                    let column = ColumnDefinition {
                        exact_name,
                        ignores_case: self.ignores_case(),
                        name: name.value.as_str().into(),
                        ..self.column_of(ty)
                    };
                    definer.add_column(column).at(self.tokens.ident(name))?;
                }
            }
            Element::Like {
                table: other,
                included,
            } => self.copy_columns(definer, self.table(other)?, *included)?,
            Element::OfType(name) => {
                for column in self.attributes(name)? {
                    definer.add_column(column.clone())?;
                }
            }
            Element::Inherits(parent) => self.inherit(definer, self.table(parent)?)?,
            Element::PartitionOf(parent, bounds) => {
                let parent = self.table(parent)?;
                table.bounds = Some(self.bounds(parent, bounds)?);
                self.inherit(definer, parent)?;
                let namer = &mut Namer::new(self.catalog);
                add_parts(namer, &mut definer.table, parent, &parent.indexes);
            }
            Element::PartitionBy(keys) => {
                let mut bound = Vec::new();
                for key in keys {
                    bound.push(self.formula(table, &table.name, key, "a partition key")?);
                }
                table.partitioning = Some(Partitioning { keys: bound });
            }
            Element::Foreign => {
                table.unknown_rows = Some("whose rows are on another server".into())
            }
            Element::Nullable(name, nullable) => {
                let at = self.position(table, name)?;
                table.columns[at].nullable = *nullable && !table.is_in_primary_key(at);
            }
            Element::Collation(name, collation) => {
                let at = self.position(table, name)?;
                table.columns[at].collation = super::types::collation(collation);
                table.columns[at].by_bytes = super::types::is_bytewise(collation);
                table.retype_in_indexes(at);
            }
            Element::Default(name, value) => {
                let at = self.position(table, name)?;
                self.set_default(&mut table.columns[at], value.as_deref());
            }
            Element::Numbered(name, kind, options) => {
                let at = self.position(table, name)?;
                self.number_column(definer, at, *kind, options);
            }
            Element::NextNumber(number) => {
                let sequence = Sequence {
                    last: *number,
                    ..Sequence::default()
                };
                definer
                    .changes
                    .extend(Change::set_sequences(table, sequence));
            }
            Element::Generated(name, value) => {
                self.generate_column(table, self.position(table, name)?, value)?
            }
            Element::Position(name, after) => {
                let at = self.position(table, name)?;
                let mut order: Vec<usize> = (0..table.columns.len()).collect();
                order.remove(at);
                let mut place = 0;
                if let Some(after) = after {
                    let after = self.position(table, after)?;
                    place = order
                        .iter()
                        .position(|&own| own == after)
                        .map_or(0, |own| own + 1);
                }
                order.insert(place, at);
                definer.rearrange(&order);
            }
            Element::PrimaryKey(key) => {
                let columns = self.positions(table, &key.columns)?;
                self.add_primary_key(definer, columns)
                    .at(self.tokens.ident(&key.columns[0]))?;
            }
            Element::KeyFromIndex {
                name,
                index,
                is_primary,
            } => {
                let origin = if *is_primary {
                    IndexOrigin::PrimaryKey
                } else {
                    IndexOrigin::Unique
                };
                self.key_from_index(definer, name.as_ref(), index, origin)?;
            }
            Element::Unique(key) => add_unique(table, self.positions(table, &key.columns)?),
            Element::Index(index) => self.add_index(definer, index)?,
            Element::FillFactor(percent) => table.fill_factor = Some(*percent),
            Element::ForeignKey {
                name,
                columns,
                table: target,
                referenced,
                may_wait,
            } => {
                let columns = self.positions(table, columns)?;
                self.add_foreign_key(table, columns.clone(), target, referenced, *may_wait)?;
                definer.name_foreign_key(name, columns);
            }
        }
        Ok(())
    }

    pub(super) fn set_default(
        &mut self,
        column: &mut ColumnDefinition,
        value: Option<&'a ast::Expr>,
    ) {
        (column.default, column.numbering) = (None, None);
        let Some(value) = value else { return };
        if let Some(sequence) = self.next_value_of(value) {
            let kind = NumberingKind::Serial;
            column.numbering = Some(Numbering { sequence, kind });
            return;
        }
        let bound = self
            .constant_expr(value, "a default")
            .and_then(|bound| self.assigned(bound, value, column));
        let mut bound = bound.unwrap_or_else(|_| self.beyond_us(value, column.ty));
        if let Typing::Flexible { .. } = column.typing {
            bound = flexible::admit_default(column, bound);
        }
        column.default = Some(bound);
    }

    fn generate_column(
        &mut self,
        table: &mut Table,
        at: usize,
        value: &'a ast::Expr,
    ) -> Result<()> {
        let formula = match self.formula(table, &table.name, value, "a generated column") {
            Err(error)
                if error.kind == ErrorKind::Unsupported
                    || self.tokens.flavor != Flavor::Standard =>
            {
                self.beyond_us(value, table.columns[at].ty)
            }
            formula => formula?,
        };
        let column = &mut table.columns[at];
        if formula.columns().contains(ColumnId(at as u32)) {
            let message = format!("{} is generated from itself", column.name);
            return Err(Error::input(message));
        }
        // SQL Server's computed columns have no declared type, and SQLite's keep whatever they compute.
        let would_round = matches!(column.typing, Typing::Flexible { .. })
            && column.ty.is_integer()
            && !formula.ty.is_integer();
        if (column.ty == flexible::UNTYPED || would_round) && formula.ty != DataType::Null {
            column.ty = formula.ty;
        }
        column.typing = Typing::Strict;
        let formula = coerce::cast(formula, column.ty);
        column.generated = Some(formula.unwrap_or_else(|_| self.beyond_us(value, column.ty)));
        Ok(())
    }

    pub(super) fn add_primary_key(&mut self, definer: &mut Definer, key: Vec<usize>) -> Result<()> {
        let table = &mut definer.table;
        if table.primary_key.iter().any(|known| *known != key) {
            return Err(Error::input(format!("{} has two primary keys", table.name)));
        }
        for &at in &key {
            table.columns[at].nullable = false;
        }
        table.primary_key = Some(key.clone());
        // SQLite's lone integer key is the row's number.
        if let [at] = key[..]
            && self.tokens.flavor == Flavor::Sqlite
            && table.columns[at].ty.is_integer()
        {
            let options = SequenceOptions::default();
            self.number_column(definer, at, NumberingKind::AutoIncrement, &options);
        }
        Ok(())
    }

    fn add_foreign_key(
        &self,
        table: &mut Table,
        columns: Vec<usize>,
        target: &ObjectName,
        referenced: &[Ident],
        may_wait: bool,
    ) -> Result<()> {
        let mut written = names::written(target);
        // MySQL and SQLite look beside the table, not along a path.
        if matches!(self.tokens.flavor, Flavor::MySql | Flavor::Sqlite) && written.schema.is_none()
        {
            written.schema = Some(table.full_name.schema.clone());
        }
        let key = AwaitedKey {
            columns,
            table: self.catalog.name_to_create(&written),
            referenced: referenced.iter().map(names::exact).collect(),
        };
        let path = self.catalog.search_path();
        let (own, searched) = (
            &table.full_name,
            self.catalog.searched_schemas(&written, &path),
        );
        let is_near_miss = same_name(&written.name, &own.name)
            && self.catalog.resolve_exactly(&written, &path).is_none();
        let is_temporary_self = &*own.schema == plan::TEMPORARY_SCHEMA
            && written == WrittenName::bare(own.name.clone());
        let is_own = is_temporary_self
            || searched.contains(&own.schema) && (key.table == *own || is_near_miss);
        let resolved = match self.catalog.resolve_in_any_case(&written, &path) {
            _ if is_own => key.resolve(table),
            Some(plan::Relation::Table(other)) => key.resolve(other),
            _ if may_wait && (written.schema.is_some() || self.find(target).is_none()) => {
                table.awaited_keys.push(key);
                return Ok(());
            }
            _ => key.resolve(self.table(target)?),
        };
        let key = resolved.at(self.tokens.name(target))?;
        table.foreign_keys.push(key);
        Ok(())
    }
}
