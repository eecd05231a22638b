//! ALTER TABLE, and the other statements that rename things.

use std::sync::Arc;

use plan::{
    Catalog, ColumnId, Constraint, Error, Expr, FullName, IndexOrigin, Name, Relation, Result,
    Table, TableId, UserType, View, same_name,
};
use sqlparser::ast::{self, Ident, ObjectName};

use super::element::{Definer, check_name};
use super::partition_indexes;
use crate::bind::{Binder, coerce};
use crate::syntax::Flavor;
use crate::syntax::ddl::{Action, Element, TypeName};
use crate::{Change, Source, names};

impl<'a> Binder<'a> {
    pub(super) fn alter_table(
        &mut self,
        table: &Table,
        is_only: bool,
        actions: &'a [Action],
    ) -> Result<Vec<Change>> {
        let mut definer = Definer::new(table.clone());
        for action in actions {
            self.act(&mut definer, action)?;
        }
        let mut changes = std::mem::take(&mut definer.changes);
        let mut descendants = Vec::new();
        if !is_only && actions.iter().any(changes_columns) {
            for descendant in self.catalog.descendants(table.id) {
                descendants.push(self.alter_descendant(descendant, &definer.table, actions)?);
            }
        }
        // A partitioned table's rows are gathered from its partitions, so they come first.
        changes.extend(descendants.into_iter().rev());
        changes.push(definer.into_change());
        Ok(partition_indexes::follow(self.catalog, changes, is_only))
    }

    /// A child's columns follow its parent's. Its keys and indexes are its own.
    fn alter_descendant(
        &mut self,
        table: &Table,
        ancestor: &Table,
        actions: &'a [Action],
    ) -> Result<Change> {
        let mut definer = Definer::new(table.clone());
        for action in actions.iter().filter(|action| changes_columns(action)) {
            let Action::Add { elements, .. } = action else {
                self.act(&mut definer, action)?;
                continue;
            };
            let inherited = elements.iter().filter(|element| is_inherited(element));
            self.add_elements(&mut definer, inherited)?;
            for element in elements {
                if let Element::Numbered(name, ..) = element {
                    let at = self.position(&definer.table, name)?;
                    let theirs = &ancestor.columns[self.position(ancestor, name)?];
                    definer.table.columns[at].numbering = theirs.numbering.clone();
                }
            }
        }
        Ok(definer.into_change())
    }

    fn act(&mut self, definer: &mut Definer, action: &'a Action) -> Result<()> {
        let table = &mut definer.table;
        let has_column = |name: &Ident| table.exact_column(&names::exact(name)).is_some();
        match action {
            Action::Add {
                elements,
                if_not_exists,
            } => match elements.first() {
                Some(Element::Column { name, .. }) if *if_not_exists && has_column(name) => {}
                _ => self.add_elements(definer, elements)?,
            },
            Action::DropColumn {
                name,
                if_exists,
                cascades,
            } => {
                if !if_exists || has_column(name) {
                    self.drop_column(definer, name, *cascades)?;
                }
            }
            Action::RenameColumn(old, new) => {
                let at = self.position(table, old)?;
                (table.columns[at].name, table.columns[at].exact_name) =
                    (new.value.as_str().into(), names::exact(new));
                check_name(table, at)?;
            }
            Action::ChangeType { name, ty, using } => {
                self.change_type(definer, name, ty, using.as_deref())?
            }
            Action::MakePlain(name) => {
                let at = self.position(table, name)?;
                (table.columns[at].generated, table.columns[at].numbering) = (None, None);
            }
            Action::AlterNumbering(name, options) => {
                let Some(numbering) = &table.columns[self.position(table, name)?].numbering else {
                    return Err(Error::input(format!("{name} is not an identity column")));
                };
                let change = self.altered(numbering.sequence.clone(), options);
                definer.changes.push(change);
            }
            Action::DropConstraint(name) => drop_constraint(table, &name.value),
            Action::RenameConstraint(old, new) => rename_constraint(table, &old.value, new),
            Action::DropPrimaryKey => {
                (table.indexes).retain(|index| index.origin != IndexOrigin::PrimaryKey);
                drop_key(table, &Constraint::PrimaryKey)
            }
            Action::SwitchRowSecurity(is_on) => table.has_row_security = *is_on,
            Action::Rename(new) => rename(&mut table.name, &mut table.full_name, new),
            Action::SetSchema(schema) => table.full_name.schema = names::exact(schema),
            Action::Attach(child, bounds) => {
                let bounds = Some(self.bounds(table, bounds)?);
                let mut child = Table::clone(self.table(child)?);
                child.bounds = bounds;
                self.adopt(table, &mut child)?;
                definer.changes.push(Change::redefine(child));
            }
            Action::Detach(child) => {
                let mut child = Table::clone(self.table(child)?);
                child.bounds = None;
                for index in &mut child.indexes {
                    index.parent = None;
                }
                child.parents.retain(|&parent| parent != table.id);
                definer.changes.push(Change::redefine(child));
            }
            Action::Inherit(parent) => self.adopt(self.table(parent)?, table)?,
            Action::Disinherit(parent) => {
                let parent = self.table(parent)?.id;
                table.parents.retain(|&other| other != parent);
            }
            Action::SwitchTrigger { name, is_enabled } => {
                let change = self.switch_triggers(table.id, name.as_ref(), *is_enabled);
                definer.changes.push(change);
            }
            Action::StopChecking => definer.changes.push(Change::Unenforced(table.id)),
        }
        Ok(())
    }

    fn adopt(&self, parent: &Table, child: &mut Table) -> Result<()> {
        let ancestors = self.catalog.ancestors(parent);
        if parent.id == child.id || ancestors.iter().any(|ancestor| ancestor.id == child.id) {
            let message = format!("{} cannot be a partition of itself", child.name);
            return Err(Error::input(message));
        }
        for column in &parent.columns {
            if child.columns[child.column(&column.exact_name)?].ty != column.ty {
                let message = format!(
                    "{} has another type in {} than in {}",
                    column.name, child.name, parent.name
                );
                return Err(Error::input(message));
            }
        }
        if !child.parents.contains(&parent.id) {
            child.parents.push(parent.id);
        }
        Ok(())
    }

    fn drop_column(&self, definer: &mut Definer, name: &Ident, cascades: bool) -> Result<()> {
        let table = &definer.table;
        let dropped = self.position(table, name)?;
        let reads_it = |formula: &Expr| formula.columns().contains(ColumnId(dropped as u32));
        if let Some(partitioning) = &table.partitioning
            && partitioning.keys.iter().any(reads_it)
        {
            let message = format!("{} is partitioned by {name}", table.name);
            return Err(Error::input(message));
        }
        let goes = |at: usize| {
            at == dropped
                || (cascades && table.columns[at].generated.as_ref().is_some_and(reads_it))
        };
        let kept: Vec<usize> = (0..table.columns.len()).filter(|&at| !goes(at)).collect();
        if kept.is_empty() {
            return Err(Error::unsupported("dropping a table's last column"));
        }
        definer.rearrange(&kept);
        Ok(())
    }

    fn change_type(
        &mut self,
        definer: &mut Definer,
        name: &Ident,
        ty: &TypeName,
        using: Option<&'a ast::Expr>,
    ) -> Result<()> {
        let Definer { table, sources, .. } = definer;
        let (at, new) = (self.position(table, name)?, self.column_of(ty));
        let ty = new.ty;
        let own = Expr::column(ColumnId(at as u32), table.columns[at].ty);
        let value = match using {
            Some(using) => self.formula(table, &table.name, using, "USING")?,
            None => own.clone(),
        };
        let value = coerce::cast(value, ty)?;
        if let Some(origin) = sources[at].origin()
            && value != own
        {
            // The expression reads the columns as they now are, and the rows are stored as they were.
            let converted =
                value.replace(&mut |part| match &sources[part.as_column()?.0 as usize] {
                    Source::Kept(old) => Some(Expr::column(ColumnId(*old as u32), part.ty)),
                    Source::Converted(_, earlier) => Some(earlier.clone()),
                    Source::New => Some(Expr::null(part.ty)),
                });
            sources[at] = Source::Converted(origin, converted);
        }
        table.columns[at].by_bytes = new.by_bytes;
        retype(table, at, ty);
        (table.columns[at].typing, table.columns[at].collation) = (new.typing, new.collation);
        Ok(())
    }

    /// MySQL's `RENAME TABLE a TO b, c TO a`, in which each pair sees the ones before it.
    pub(super) fn rename_tables(&self, pairs: &[(ObjectName, ObjectName)]) -> Result<Vec<Change>> {
        let (mut catalog, mut changes) = (self.catalog.clone(), Vec::new());
        for (old, new) in pairs {
            let found = catalog.resolve(&names::written(old), &catalog.search_path());
            let Some(Relation::Table(table)) = found else {
                return Err(self.unknown("table", old));
            };
            let mut table = Table::clone(table);
            rename(&mut table.name, &mut table.full_name, new);
            catalog.replace_table(table.clone())?;
            changes.push(Change::redefine(table));
        }
        Ok(changes)
    }

    pub(super) fn rename_schema(&self, old: &Name, new: &Name) -> Vec<Change> {
        let moved = |name: &FullName| FullName::new(new.clone(), name.name.clone());
        let mut changes = vec![Change::CreateSchema(new.clone())];
        for (name, sequence) in &self.catalog.sequences {
            if name.schema == *old {
                changes.push(Change::DefineSequence(moved(name), *sequence));
            }
        }
        for table in self.catalog.tables() {
            let mut table = Table::clone(table);
            let numberings = table.columns.iter_mut().flat_map(|own| &mut own.numbering);
            let sequences = numberings.map(|numbering| &mut numbering.sequence);
            for name in sequences.chain([&mut table.full_name]) {
                if name.schema == *old {
                    *name = moved(name);
                }
            }
            changes.push(Change::redefine(table));
        }
        for ty in &self.catalog.types {
            if ty.name.schema == *old {
                let name = moved(&ty.name);
                changes.push(Change::DefineType(UserType { name, ..ty.clone() }));
            }
        }
        for view in self.catalog.views() {
            if view.full_name.schema == *old {
                let mut view = View::clone(view);
                changes.push(Change::DropView(view.full_name.clone()));
                view.full_name = moved(&view.full_name);
                changes.push(Change::CreateView(view));
            }
        }
        changes.push(Change::DropSchema(old.clone()));
        changes
    }

    /// Drops indexes, or renames one. One that we do not find is of a kind that we left out.
    pub(super) fn alter_indexes(
        &self,
        names: &[ObjectName],
        on: Option<&ObjectName>,
        new_name: Option<&Ident>,
    ) -> Result<Vec<Change>> {
        let mut altered: Vec<Table> = Vec::new();
        for name in names {
            let owner = match on {
                Some(table) => Some(self.table(table)?),
                None => index_owner(self.catalog, name, self.tokens.flavor),
            };
            let Some(owner) = owner else { continue };
            let earlier = altered.extract_if(.., |table| table.id == owner.id).next();
            let mut table = earlier.unwrap_or_else(|| Table::clone(owner));
            match new_name {
                Some(new) => rename_constraint(&mut table, &names::last(name).value, new),
                None => drop_constraint(&mut table, &names::last(name).value),
            }
            altered.push(table);
        }
        if altered.is_empty() {
            return Ok(self.skipped());
        }
        let changes = altered.into_iter().map(Change::redefine).collect();
        Ok(partition_indexes::follow(self.catalog, changes, false))
    }

    pub(super) fn attach_index(&self, whole: &ObjectName, part: &ObjectName) -> Vec<Change> {
        let Some(owner) = index_owner(self.catalog, part, self.tokens.flavor) else {
            return self.skipped();
        };
        let mut table = Table::clone(owner);
        for index in &mut table.indexes {
            if index.is_named(&names::last(part).value) {
                index.parent = Some(names::exact(names::last(whole)));
            }
        }
        vec![Change::redefine(table)]
    }

    fn switch_triggers(&self, table: TableId, name: Option<&Ident>, is_enabled: bool) -> Change {
        let mut triggers = self.triggers_on(table);
        for trigger in &mut triggers {
            if name.map_or(!trigger.is_rule, |name| {
                same_name(&name.value, &trigger.name)
            }) {
                trigger.is_enabled = is_enabled;
            }
        }
        Change::SetTriggers(table, triggers)
    }
}

/// Gives a column another type. Its default, and the formulas that read it, go on through casts.
pub(in crate::bind) fn retype(table: &mut Table, at: usize, ty: plan::DataType) {
    let column = &mut table.columns[at];
    column.ty = ty;
    for expr in column.default.iter_mut().chain(&mut column.generated) {
        *expr = expr.clone().cast(ty);
    }
    let id = ColumnId(at as u32);
    let follow = |formula: &mut Expr| {
        *formula = formula.replace(&mut |part| match part.as_column() {
            Some(read) if read == id => Some(Expr::column(id, ty).cast(part.ty)),
            _ => None,
        });
    };
    table.partition_keys_mut().iter_mut().for_each(follow);
    let formulas = table.columns.iter_mut().flat_map(|own| &mut own.generated);
    formulas.for_each(follow);
    table.retype_in_indexes(at);
}

pub(super) fn rename(shown: &mut Name, full_name: &mut FullName, new: &ObjectName) {
    let written = names::written(new);
    *shown = names::last(new).value.as_str().into();
    full_name.name = written.name;
    if let Some(schema) = written.schema {
        full_name.schema = schema;
    }
}

fn changes_columns(action: &Action) -> bool {
    match action {
        Action::Add { elements, .. } => elements.iter().any(is_inherited),
        Action::DropColumn { .. }
        | Action::RenameColumn(..)
        | Action::ChangeType { .. }
        | Action::MakePlain(_) => true,
        _ => false,
    }
}

fn is_inherited(element: &Element) -> bool {
    matches!(
        element,
        Element::Column { .. }
            | Element::Nullable(..)
            | Element::Collation(..)
            | Element::Default(..)
            | Element::Generated(..)
    )
}

fn index_owner<'c>(
    catalog: &'c Catalog,
    index: &ObjectName,
    flavor: Flavor,
) -> Option<&'c Arc<Table>> {
    let written = names::written(index);
    let has_it = |table: &&Arc<Table>| {
        let mut constraints = table.constraint_names.iter();
        table.indexes.iter().any(|it| it.answers_to(&written.name))
            || constraints.any(|(name, _)| same_name(name, &written.name))
    };
    let mut owners = catalog.tables().iter().filter(has_it);
    // SQL Server writes `table.index`.
    if flavor == Flavor::SqlServer {
        let Some(name) = &written.schema else {
            return owners.next();
        };
        return owners.find(|table| same_name(name, &table.full_name.name));
    }
    let owner_in = |schema| owners.clone().find(|own| own.full_name.schema == schema);
    let schemas = catalog.searched_schemas(&written, &catalog.search_path());
    schemas.into_iter().find_map(owner_in)
}

/// A name that we do not know is that of a CHECK, or of something else that we left out.
pub(super) fn drop_constraint(table: &mut Table, name: &str) {
    let name = own_name(table, name);
    table.indexes.retain(|index| !index.is_named(&name));
    let is_dropped = |(known, _): &mut (Name, _)| same_name(known, &name);
    let dropped: Vec<_> = table.constraint_names.extract_if(.., is_dropped).collect();
    for (_, constraint) in dropped {
        let mut others = table.constraint_names.iter();
        if others.all(|(_, other)| *other != constraint) {
            drop_key(table, &constraint);
        }
    }
}

fn drop_key(table: &mut Table, constraint: &Constraint) {
    match constraint {
        Constraint::PrimaryKey => table.primary_key = None,
        Constraint::Unique(columns) => table.unique.retain(|key| key != columns),
        Constraint::ForeignKey(columns) => {
            table.foreign_keys.retain(|key| key.columns != *columns);
            table.awaited_keys.retain(|key| key.columns != *columns);
        }
    }
}

fn rename_constraint(table: &mut Table, old: &str, new: &Ident) {
    let old = own_name(table, old);
    for index in table.indexes.iter_mut().filter(|it| it.is_named(&old)) {
        index.name = names::exact(new);
        if let Some(plain_name) = &mut index.plain_name {
            *plain_name = new.value.as_str().into();
        }
    }
    for (name, _) in &mut table.constraint_names {
        if same_name(name, &old) {
            *name = names::exact(new);
        }
    }
}

/// A statement may call an index by its plain name, unless that is PostgreSQL's name for another.
fn own_name(table: &Table, name: &str) -> Name {
    let own = table.indexes.iter().find(|index| index.is_named(name));
    let found = own.or_else(|| table.indexes.iter().find(|index| index.answers_to(name)));
    found.map_or(name.into(), |index| index.name.clone())
}
