//! Dropping and moving columns. Everything names a column by its position, and so must follow.

use std::sync::Arc;

use super::{Catalog, Constraint, IndexDefinition, Table, TableId, Trigger};
use crate::{ColumnId, Expr};

/// For each old position the new one, unless the column was dropped.
pub struct Moves(Vec<Option<usize>>);

impl Moves {
    /// `origins` has, for each new position, the old one if there is one.
    pub fn new(old_width: usize, origins: impl IntoIterator<Item = Option<usize>>) -> Moves {
        let mut moves = vec![None; old_width];
        for (new, origin) in origins.into_iter().enumerate() {
            if let Some(old) = origin {
                moves[old] = Some(new);
            }
        }
        Moves(moves)
    }

    /// Renumbers the columns, and says whether all of them are still there.
    fn follow(&self, columns: &mut Vec<usize>) -> bool {
        let moved: Option<Vec<usize>> = columns.iter().map(|&old| self.0[old]).collect();
        let Some(moved) = moved else { return false };
        *columns = moved;
        true
    }

    /// Renumbers an index's columns, and says whether all of them are still there.
    pub fn follow_index(&self, index: &mut IndexDefinition) -> bool {
        self.follow(&mut index.included) && index.exprs_mut().all(|expr| self.follow_in(expr))
    }

    fn follow_in(&self, formula: &mut Expr) -> bool {
        let mut is_whole = true;
        *formula = formula.replace(&mut |part| {
            let new = self.0[part.as_column()?.0 as usize];
            is_whole &= new.is_some();
            Some(Expr::column(ColumnId(new? as u32), part.ty))
        });
        is_whole
    }
}

impl Table {
    /// Keeps the columns at these positions, in this order. Keys and indexes on the others go with them.
    pub fn rearrange(&mut self, kept: &[usize]) {
        let moves = Moves::new(self.columns.len(), kept.iter().copied().map(Some));
        self.columns = kept.iter().map(|&old| self.columns[old].clone()).collect();
        for column in &mut self.columns {
            column
                .generated
                .take_if(|formula| !moves.follow_in(formula));
        }
        for key in self.partition_keys_mut() {
            moves.follow_in(key);
        }
        self.primary_key.take_if(|key| !moves.follow(key));
        self.unique.retain_mut(|key| moves.follow(key));
        self.indexes.retain_mut(|index| moves.follow_index(index));
        self.statistics
            .retain_mut(|it| moves.follow(&mut it.columns));
        self.awaited_keys
            .retain_mut(|key| moves.follow(&mut key.columns));
        self.foreign_keys.retain_mut(|key| {
            moves.follow(&mut key.columns)
                && (key.table != self.id || moves.follow(&mut key.referenced))
        });
        self.constraint_names
            .retain_mut(|(_, constraint)| match constraint {
                Constraint::PrimaryKey => self.primary_key.is_some(),
                Constraint::Unique(columns) | Constraint::ForeignKey(columns) => {
                    moves.follow(columns)
                }
            });
    }
}

impl Catalog {
    /// Makes other tables' foreign keys, views and triggers follow a table's columns.
    pub fn follow_columns(&mut self, id: TableId, moves: &Moves) {
        for table in &mut self.tables {
            if table.id != id && table.foreign_keys.iter().any(|key| key.table == id) {
                let keys = &mut Arc::make_mut(table).foreign_keys;
                keys.retain_mut(|key| key.table != id || moves.follow(&mut key.referenced));
            }
        }
        let materialized = self
            .tables
            .iter_mut()
            .filter(|table| table.materialized.is_some())
            .filter_map(|table| Arc::make_mut(table).materialized.as_mut());
        for view in self.views.values_mut().chain(materialized) {
            let reads = Arc::make_mut(view).reads.iter_mut();
            for viewed in reads.filter(|viewed| viewed.table == id) {
                let moved = |(name, old): &(_, usize)| Some((Arc::clone(name), moves.0[*old]?));
                viewed.columns = viewed.columns.iter().filter_map(moved).collect();
            }
        }
        for Trigger {
            table, condition, ..
        } in &mut self.triggers
        {
            if *table == id {
                condition.take_if(|condition| !moves.follow_in(condition));
            }
        }
    }
}
