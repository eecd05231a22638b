//! Enums, domains and composite types, and the types of columns.

use plan::quote::identifier;
use plan::{
    Collation, ColumnDefinition, ColumnId, Comparison, DataType, Error, Expr, ExprKind, FullName,
    PUBLIC_SCHEMA, PartitionBounds, RangeBound, Result, Table, Typing, UserType, Value,
};
use sqlparser::ast::{self, ObjectName};

use super::element::Definer;
use crate::bind::{Binder, flexible, literal};
use crate::names::Words;
use crate::syntax::Flavor;
use crate::syntax::ddl::{DomainCheck, Element, TypeChange, TypeName};
use crate::{Change, Source, names, types};

impl<'a> Binder<'a> {
    pub(in crate::bind) fn user_type(&self, name: &ObjectName) -> Option<&'a UserType> {
        self.catalog
            .user_type(&names::written(name), &self.search_path())
    }

    /// A column of this type, still without a name.
    pub(super) fn column_of(&self, written: &TypeName) -> ColumnDefinition {
        let flavor = self.tokens.flavor;
        let mut column = ColumnDefinition::new("", DataType::Null);
        if let Some(labels) = &written.labels {
            column.ty = DataType::enumerated("ENUM", labels.clone());
        } else if let Some(defined) = written.name.as_ref().and_then(|name| self.user_type(name)) {
            column.ty = defined.ty;
            column.default = defined.default.clone();
            column.collation = defined.collation.clone();
        } else if let Some((ty, affinity)) = flexible::declared(&written.text, flavor) {
            column.ty = ty;
            column.typing = Typing::Flexible {
                affinity,
                has_values: false,
            };
        } else {
            column.ty = types::in_flavor(&written.text, flavor);
            if flavor == Flavor::MySql && written.text.starts_with("bit") {
                column.typing = Typing::Bits;
            }
        }
        column
    }

    pub(super) fn create_enum(&self, name: &ObjectName, labels: &[String]) -> Result<Vec<Change>> {
        let name = self.catalog.name_to_create(&names::written(name));
        let ty = enumerated(&name, labels.to_vec())?;
        Ok(vec![Change::DefineType(UserType::new(name, ty))])
    }

    /// Its values are opaque.
    pub(super) fn create_composite(
        &mut self,
        name: &ObjectName,
        attributes: &'a [Element],
    ) -> Result<Vec<Change>> {
        let name = self.catalog.name_to_create(&names::written(name));
        let mut definer = Definer::new(Table::new(name.name.clone(), Vec::new()));
        self.add_elements(&mut definer, attributes)?;
        let mut composite = UserType::new(name.clone(), DataType::opaque(&sql_name(&name)));
        composite.attributes = Some(definer.table.columns);
        Ok(vec![Change::DefineType(composite)])
    }

    pub(super) fn attributes(&self, name: &ObjectName) -> Result<&'a [ColumnDefinition]> {
        let Some(found) = self.user_type(name) else {
            let known = self.catalog.types.iter().map(|ty| &ty.name.name);
            let error = Error::unknown("type", &names::last(name).value, known);
            return Err(error.at(self.tokens.name(name)));
        };
        found.attributes.as_deref().ok_or_else(|| {
            Error::unsupported(format!(
                "a table of the type {name}, which is not composite or has been altered,"
            ))
        })
    }

    pub(super) fn create_domain(
        &mut self,
        name: &ObjectName,
        base: &TypeName,
        default: Option<&'a ast::Expr>,
        collate: Option<&ObjectName>,
        checks: &[DomainCheck],
    ) -> Vec<Change> {
        let inner = base.name.as_ref().and_then(|name| self.user_type(name));
        let mut all_checks = inner.map_or(Vec::new(), |inner| inner.checks.clone());
        all_checks.extend(checks.iter().map(|check| self.check_text(check)));
        let mut column = self.column_of(base);
        if default.is_some() {
            self.set_default(&mut column, default);
        }
        vec![Change::DefineType(UserType {
            name: self.catalog.name_to_create(&names::written(name)),
            ty: column.ty,
            default: column.default,
            collation: collate.map_or(column.collation, collation),
            checks: all_checks,
            attributes: None,
        })]
    }

    pub(super) fn alter_type(&self, name: &ObjectName, change: &TypeChange) -> Result<Vec<Change>> {
        let Some(old) = self.user_type(name) else {
            return Ok(self.skipped());
        };
        let mut new = old.clone();
        let mut labels = match old.ty {
            DataType::Enum(definition) => definition.labels.clone(),
            _ => Vec::new(),
        };
        let position = |labels: &[String], label: &String| {
            let message = || format!("'{label}' is not a label of the enum {name}");
            let found = labels.iter().position(|known| known == label);
            found.ok_or_else(|| Error::input(message()).with_nearest(label, labels))
        };
        // For each old label, the one that takes its place.
        let mut successors = labels.clone();
        match change {
            TypeChange::AddLabel {
                label,
                if_not_exists: true,
                ..
            } if labels.contains(label) => {}
            TypeChange::AddLabel {
                label,
                before,
                after,
                ..
            } => {
                let at = match (before, after) {
                    (Some(before), _) => position(&labels, before)?,
                    (_, Some(after)) => position(&labels, after)? + 1,
                    _ => labels.len(),
                };
                labels.insert(at, label.clone());
            }
            TypeChange::RenameLabel(from, to) => {
                successors[position(&labels, from)?] = to.clone();
                labels = successors.clone();
            }
            TypeChange::AddCheck(check) => new.checks.push(self.check_text(check)),
            TypeChange::Attributes => new.attributes = None,
            TypeChange::Rename(name) => new.name.name = names::exact(name),
            TypeChange::SetSchema(schema) => new.name.schema = names::exact(schema),
        }
        let mut changes = vec![Change::DropType(old.name.clone())];
        // A domain over an enum has the enum's name in its type.
        if matches!(old.ty, DataType::Enum(definition) if definition.name == sql_name(&old.name)) {
            new.ty = enumerated(&new.name, labels)?;
            let relabeling = Relabeling {
                old: old.ty,
                new: new.ty,
                successors,
            };
            for domain in &self.catalog.types {
                if domain.ty == old.ty && domain.name != old.name {
                    let mut domain = domain.clone();
                    domain.ty = new.ty;
                    domain.default = domain.default.map(|default| relabeling.expr(&default));
                    changes.push(Change::DefineType(domain));
                }
            }
            for composite in &self.catalog.types {
                let mut attributes = composite.attributes.iter().flatten();
                if attributes.any(|attribute| attribute.ty == old.ty) {
                    let mut composite = composite.clone();
                    composite.attributes = None;
                    changes.push(Change::DefineType(composite));
                }
            }
            let tables = self.catalog.tables().iter();
            changes.extend(tables.filter_map(|table| relabeling.table(table)));
        }
        changes.push(Change::DefineType(new));
        Ok(changes)
    }

    pub(super) fn drop_type(&self, name: &ObjectName, cascades: bool) -> Result<Option<Change>> {
        let Some(dropped) = self.user_type(name) else {
            return Ok(None);
        };
        let uses_it = |table: &&std::sync::Arc<Table>| {
            table.columns.iter().any(|column| column.ty == dropped.ty)
        };
        if cascades
            && matches!(dropped.ty, DataType::Enum(_))
            && let Some(table) = self.catalog.tables().iter().find(uses_it)
        {
            let construct = format!("dropping a type together with columns of {}", table.name);
            return Err(Error::unsupported(construct));
        }
        Ok(Some(Change::DropType(dropped.name.clone())))
    }
}

/// `None` for one that orders text by its bytes.
pub(super) fn collation(written: &ObjectName) -> Option<Collation> {
    let name = &names::last(written).value;
    let lower = name.to_lowercase();
    let bytewise = Words("c posix default binary ucs_basic c.utf8 c.utf-8");
    if bytewise.contains(&lower) || lower.contains("_bin") {
        return None;
    }
    // PostgreSQL's own are named for a language, as in `en_US` or `de-x-icu`. Those of other engines may ignore case.
    let language = lower.split(['_', '-']).next().unwrap_or_default();
    let is_locale = lower != language
        && (2..=3).contains(&language.len())
        && !lower.contains("_ci")
        && language != "sql";
    let is_builtin = Words("unicode pg_c_utf8 pg_unicode_fast").contains(&lower);
    Some(Collation {
        name: name.as_str().into(),
        is_deterministic: is_locale || is_builtin,
    })
}

/// Whether PostgreSQL knows that it orders text by its bytes. Of a locale such as `C.UTF-8` it does not.
pub(super) fn is_bytewise(collation: &ObjectName) -> bool {
    let name = names::last(collation).value.to_lowercase();
    Words("c posix ucs_basic pg_c_utf8 pg_unicode_fast").contains(&name)
}

fn enumerated(name: &FullName, labels: Vec<String>) -> Result<DataType> {
    let mut seen = std::collections::BTreeSet::new();
    if let Some(twice) = labels.iter().find(|label| !seen.insert(*label)) {
        let message = format!("{} has the label '{twice}' twice", name.name);
        return Err(Error::input(message));
    }
    Ok(DataType::enumerated(&sql_name(name), labels))
}

/// As a cast must write it.
fn sql_name(FullName { schema, name }: &FullName) -> String {
    if &**schema == PUBLIC_SCHEMA {
        identifier(name)
    } else {
        format!("{}.{}", identifier(schema), identifier(name))
    }
}

/// From an enum to what ALTER TYPE has made of it.
struct Relabeling {
    old: DataType,
    new: DataType,
    successors: Vec<String>,
}

impl Relabeling {
    fn value(&self, value: &Value) -> Value {
        match value {
            Value::Enum(_, at) if value.data_type() == self.old => {
                Value::parse(&self.successors[*at as usize], self.new).unwrap_or(Value::Null)
            }
            other => other.clone(),
        }
    }

    fn expr(&self, expr: &Expr) -> Expr {
        let kind = match &expr.kind {
            ExprKind::Literal(value) => ExprKind::Literal(self.value(value)),
            kind => kind.clone(),
        };
        let ty = if expr.ty == self.old {
            self.new
        } else {
            expr.ty
        };
        Expr::new(kind, expr.args.iter().map(|arg| self.expr(arg)), ty)
    }

    /// A stored column's values under their new labels.
    fn converted(&self, at: usize) -> Source {
        let mut label = Expr::column(ColumnId(at as u32), self.old).cast(DataType::Text);
        let mut branches = Vec::new();
        if let DataType::Enum(definition) = self.old {
            for (old, new) in definition.labels.iter().zip(&self.successors) {
                if old != new {
                    let is_old =
                        Expr::compare(Comparison::Equal, label.clone(), literal::text(old));
                    branches.extend([is_old, literal::text(new)]);
                }
            }
        }
        if !branches.is_empty() {
            branches.push(label);
            label = Expr::new(ExprKind::Case, branches, DataType::Text);
        }
        Source::Converted(at, label.cast(self.new))
    }

    fn table(&self, old: &Table) -> Option<Change> {
        if old.columns.iter().all(|column| column.ty != self.old) {
            return None;
        }
        let (mut table, mut sources) = (old.clone(), Source::unchanged(old));
        for (at, column) in table.columns.iter_mut().enumerate() {
            if column.ty == self.old {
                (column.ty, sources[at]) = (self.new, self.converted(at));
            }
            for expr in column.default.iter_mut().chain(&mut column.generated) {
                *expr = self.expr(expr);
            }
        }
        for key in table.partition_keys_mut() {
            *key = self.expr(key);
        }
        match &mut table.bounds {
            Some(PartitionBounds::List(values)) => values
                .iter_mut()
                .for_each(|value| *value = self.value(value)),
            Some(PartitionBounds::Range { from, to }) => {
                for bound in from.iter_mut().chain(to) {
                    if let RangeBound::At(value) = bound {
                        *value = self.value(value);
                    }
                }
            }
            _ => {}
        }
        Some(Change::AlterTable { table, sources })
    }
}
