//! Tables that take their columns from another: heirs, partitions and copies made with LIKE.

use plan::{
    ColumnDefinition, ColumnId, Error, Expr, Name, NumberingKind, PartitionBounds, Partitioning,
    RangeBound, Result, Table, Value,
};
use sqlparser::ast;

use super::element::Definer;
use crate::bind::{Binder, coerce};
use crate::names;
use crate::syntax::ddl::{Bounds, Included, SequenceOptions};

impl<'a> Binder<'a> {
    pub(super) fn inherit(&self, definer: &mut Definer, parent: &Table) -> Result<()> {
        definer.table.parents.push(parent.id);
        let first = definer.table.columns.len();
        for column in &parent.columns {
            if definer.table.exact_column(&column.exact_name).is_none() {
                definer.add_column(ColumnDefinition {
                    unknown: None,
                    ..column.clone()
                })?;
            }
        }
        follow_formulas(&mut definer.table, first, parent);
        Ok(())
    }

    pub(super) fn copy_columns(
        &self,
        definer: &mut Definer,
        other: &Table,
        included: Included,
    ) -> Result<()> {
        let first = definer.table.columns.len();
        for (at, original) in (first..).zip(&other.columns) {
            let mut column = original.clone();
            column.unknown = None;
            if !included.defaults {
                (column.default, column.numbering) = (None, None);
            }
            if !included.generated {
                column.generated = None;
            }
            definer.add_column(column)?;
            // A copy of a serial column shares its sequence, but an identity is the table's own.
            if let Some(numbering) = &original.numbering
                && numbering.kind != NumberingKind::Serial
            {
                definer.table.columns[at].numbering = None;
                if included.identity {
                    let sequence = self.catalog.sequence(&numbering.sequence);
                    let options = SequenceOptions {
                        start: Some(sequence.start),
                        increment: Some(sequence.increment),
                        ..Default::default()
                    };
                    self.number_column(definer, at, numbering.kind, &options);
                }
            }
        }
        let table = &mut definer.table;
        follow_formulas(table, first, other);
        if included.indexes {
            let moved = |key: &Vec<usize>| key.iter().map(|at| at + first).collect::<Vec<_>>();
            table.primary_key = other.primary_key.as_ref().map(moved);
            table.unique.extend(other.unique.iter().map(moved));
        }
        Ok(())
    }

    pub(super) fn bounds(&mut self, parent: &Table, bounds: &'a Bounds) -> Result<PartitionBounds> {
        let Some(Partitioning { keys }) = &parent.partitioning else {
            return Err(Error::input(format!("{} is not partitioned", parent.name)));
        };
        Ok(match bounds {
            Bounds::Range { from, to } => PartitionBounds::Range {
                from: self.range_bounds(from, keys)?,
                to: self.range_bounds(to, keys)?,
            },
            Bounds::List(values) => {
                let values = values
                    .iter()
                    .map(|value| self.bound_value(value, keys.first()));
                PartitionBounds::List(values.collect::<Result<_>>()?)
            }
            Bounds::Hash => PartitionBounds::Hash,
            Bounds::Default => PartitionBounds::Default,
        })
    }

    fn range_bounds(&mut self, written: &'a [ast::Expr], keys: &[Expr]) -> Result<Vec<RangeBound>> {
        let mut bounds = Vec::new();
        for (at, value) in written.iter().enumerate() {
            let word: Name = match value {
                ast::Expr::Identifier(word) => names::exact(word),
                _ => "".into(),
            };
            bounds.push(match &*word {
                "minvalue" => RangeBound::MinValue,
                "maxvalue" => RangeBound::MaxValue,
                _ => RangeBound::At(self.bound_value(value, keys.get(at))?),
            });
        }
        Ok(bounds)
    }

    fn bound_value(&mut self, written: &'a ast::Expr, key: Option<&Expr>) -> Result<Value> {
        let key = key.ok_or_else(|| Error::input("the bounds do not match the partition key"))?;
        let value = coerce::cast(self.constant_expr(written, "a partition's bounds")?, key.ty);
        value
            .and_then(|value| vector::eval::constant(&value))
            .map_err(|error| error.at(self.tokens.expr(written)))
    }
}

/// The columns from `first` on came from `other`, and their formulas still read its positions.
fn follow_formulas(table: &mut Table, first: usize, other: &Table) {
    for at in first..table.columns.len() {
        let Some(formula) = table.columns[at].generated.take() else {
            continue;
        };
        table.columns[at].generated = Some(formula.substitute(&mut |read| {
            let column = &other.columns[read.0 as usize];
            let position = table.find_column(&column.exact_name)?;
            Some(Expr::column(ColumnId(position as u32), column.ty))
        }));
    }
}
