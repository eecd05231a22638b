//! Sequences, and the columns that they number.

use plan::{DataType, Error, FullName, Numbering, NumberingKind, Result, Sequence, Table, Value};
use sqlparser::ast::{self, ObjectName};

use super::element::Definer;
use crate::bind::{Binder, coerce, literal};
use crate::syntax::ddl::{Clash, Restart, SequenceOptions, arguments};
use crate::{Change, names};

impl<'a> Binder<'a> {
    pub(super) fn create_sequence(
        &self,
        name: &ObjectName,
        clash: Clash,
        options: &SequenceOptions,
    ) -> Vec<Change> {
        let name = self.catalog.name_to_create(&names::written(name));
        if clash == Clash::Keep && self.catalog.sequences.contains_key(&name) {
            return self.skipped();
        }
        vec![Change::DefineSequence(name, created(options))]
    }

    pub(super) fn is_sequence(&self, name: &ObjectName) -> bool {
        let name = self.sequence_name(name);
        self.catalog.sequences.contains_key(&name)
    }

    pub(super) fn sequence_name(&self, name: &ObjectName) -> FullName {
        self.catalog.sequence_name(&names::written(name))
    }

    pub(super) fn alter_sequence(
        &self,
        name: &ObjectName,
        options: &SequenceOptions,
    ) -> Result<Vec<Change>> {
        match &options.name {
            Some(new) => self.rename_sequence(name, new),
            None => Ok(vec![self.altered(self.sequence_name(name), options)]),
        }
    }

    pub(super) fn altered(&self, name: FullName, options: &SequenceOptions) -> Change {
        let sequence = self.catalog.sequence(&name);
        Change::DefineSequence(name, with_options(sequence, options))
    }

    pub(super) fn rename_sequence(
        &self,
        old: &ObjectName,
        new: &ObjectName,
    ) -> Result<Vec<Change>> {
        let old = self.sequence_name(old);
        let new = old.sibling(names::exact(names::last(new)));
        let sequence = self.catalog.sequence(&old);
        let mut changes = vec![
            Change::DropSequence(old.clone()),
            Change::DefineSequence(new.clone(), sequence),
        ];
        for table in self.catalog.tables() {
            let mut renamed = Table::clone(table);
            let columns = renamed.columns.iter_mut();
            for numbering in columns.flat_map(|column| &mut column.numbering) {
                if numbering.sequence == old {
                    numbering.sequence = new.clone();
                }
            }
            if renamed != **table {
                changes.push(Change::redefine(renamed));
            }
        }
        Ok(changes)
    }

    /// Gives a column a sequence of its own.
    pub(super) fn number_column(
        &self,
        definer: &mut Definer,
        at: usize,
        kind: NumberingKind,
        options: &SequenceOptions,
    ) {
        let table = &mut definer.table;
        let (owner, column) = (&table.full_name, &*table.columns[at].exact_name);
        let made_up = |suffix: &str| owner.sibling(names::made_up(&owner.name, &[column], suffix));
        let sequence = match &options.name {
            Some(name) => self.catalog.name_to_create(&names::written(name)),
            None => {
                let (mut name, mut attempt) = (made_up("seq"), 0);
                while self.catalog.sequences.contains_key(&name) {
                    attempt += 1;
                    name = made_up(&format!("seq{attempt}"));
                }
                name
            }
        };
        definer
            .changes
            .push(Change::DefineSequence(sequence.clone(), created(options)));
        table.columns[at].nullable = false;
        table.columns[at].numbering = Some(Numbering { sequence, kind });
    }

    /// The sequence, if the expression is a call of `nextval`.
    pub(in crate::bind) fn next_value_of(&self, expr: &ast::Expr) -> Option<FullName> {
        match without_casts(expr) {
            call if is_call_of(call, "nextval") => self.sequence_named(arguments(call).first()?),
            _ => None,
        }
    }

    /// `'ids'::regclass`, or `pg_get_serial_sequence('t', 'id')`.
    fn sequence_named(&self, expr: &ast::Expr) -> Option<FullName> {
        let expr = without_casts(expr);
        if !is_call_of(expr, "pg_get_serial_sequence") {
            let written = names::written_in_string(string(expr)?);
            return Some(self.catalog.sequence_name(&written));
        }
        let [table, column] = arguments(expr)[..] else {
            return None;
        };
        let (written, path) = (
            names::written_in_string(string(table)?),
            self.catalog.search_path(),
        );
        let table = self.catalog.resolve(&written, &path)?.table()?;
        let column = &table.columns[table.find_column(string(column)?)?];
        Some(column.numbering.as_ref()?.sequence.clone())
    }

    pub(super) fn setval(
        &mut self,
        sequence: &ast::Expr,
        value: &'a ast::Query,
        is_called: Option<&'a ast::Expr>,
    ) -> Result<Vec<Change>> {
        let sequence = self
            .sequence_named(sequence)
            .ok_or_else(|| Error::input("setval names no sequence"))?;
        let is_called = match is_called {
            Some(written) => {
                let flag = coerce::cast(self.constant_expr(written, "setval")?, DataType::Boolean)?;
                vector::eval::constant(&flag)? == Value::Boolean(true)
            }
            None => true,
        };
        let bound = self.query(value)?;
        let bound = self.cast_result(bound, &[DataType::BigInt])?;
        Ok(vec![Change::SetSequence {
            sequence,
            value: self.finish(bound),
            is_called,
        }])
    }
}

fn created(options: &SequenceOptions) -> Sequence {
    let sequence = with_options(Sequence::default(), options);
    let start = options.start.unwrap_or(sequence.first());
    Sequence {
        start,
        last: start,
        ..sequence
    }
}

fn with_options(old: Sequence, options: &SequenceOptions) -> Sequence {
    let mut sequence = Sequence {
        start: options.start.unwrap_or(old.start),
        increment: options.increment.unwrap_or(old.increment),
        minimum: options.minimum.or(old.minimum),
        maximum: options.maximum.or(old.maximum),
        cycles: options.cycles.unwrap_or(old.cycles),
        ..old
    };
    match options.restart {
        Some(Restart::At(number)) => (sequence.last, sequence.is_called) = (number, false),
        Some(Restart::AtStart) => (sequence.last, sequence.is_called) = (sequence.start, false),
        None => {}
    }
    sequence
}

fn without_casts(mut expr: &ast::Expr) -> &ast::Expr {
    while let ast::Expr::Cast { expr: inner, .. } | ast::Expr::Nested(inner) = expr {
        expr = inner;
    }
    expr
}

fn is_call_of(expr: &ast::Expr, name: &str) -> bool {
    matches!(expr, ast::Expr::Function(call) if names::last(&call.name).value.eq_ignore_ascii_case(name))
}

fn string(expr: &ast::Expr) -> Option<&str> {
    literal::string(without_casts(expr))
}
