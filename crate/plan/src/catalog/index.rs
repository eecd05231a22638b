//! Indexes, as they were declared.

use serde::{Deserialize, Serialize};

use super::{Name, Table, same_name};
use crate::{ColumnId, Expr};

/// An index on whole columns and all the rows, which is what a scan names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Index {
    pub name: Name,
    pub columns: Vec<usize>,
}

/// Its expressions read the table's columns, with positions as ids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IndexDefinition {
    /// Its exact name in PostgreSQL.
    pub name: Name,
    pub kind: IndexKind,
    pub keys: Vec<IndexKey>,
    /// The columns of INCLUDE.
    pub included: Vec<usize>,
    /// What the index itself calls its keys and then those columns, such as `lower` for `lower(email)`.
    pub column_names: Vec<Name>,
    /// A partial index holds only the rows for which this is true.
    pub predicate: Option<Expr>,
    pub is_unique: bool,
    pub origin: IndexOrigin,
    /// Its name among [`Table::plain_indexes`], if it is one of them.
    pub plain_name: Option<Name>,
    /// The index of the partitioned table above, of which this is a part.
    pub parent: Option<Name>,
    /// The percentage of each leaf that is filled, if it was stated.
    pub fill_factor: Option<u8>,
    /// False after `WITH (deduplicate_items = off)`.
    pub deduplicates: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum IndexKind {
    BTree,
    /// One that we do not model: its method, such as `gin`, or a short reason. It may lack keys.
    Other(Name),
}

/// What made an index.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum IndexOrigin {
    CreateIndex,
    PrimaryKey,
    Unique,
    Exclusion,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IndexKey {
    pub expr: Expr,
    pub descending: bool,
    pub nulls_first: bool,
    /// It orders text by its bytes, so `LIKE 'a%'` is a range of it.
    pub by_bytes: bool,
    pub serves: KeyServes,
}

/// Which of a query's ordinary comparisons a key can answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum KeyServes {
    /// Equality, ranges and ORDER BY.
    All,
    /// A `*_pattern_ops` class has an order of its own.
    Equality,
    /// Its COLLATE is not its column's, so not even `=` matches it. IS NULL still does.
    Nothing,
}

impl IndexKey {
    /// A column, in its ordinary ascending order.
    pub fn column(table: &Table, position: usize) -> IndexKey {
        let column = &table.columns[position];
        IndexKey {
            expr: Expr::column(ColumnId(position as u32), column.ty),
            descending: false,
            nulls_first: false,
            by_bytes: column.by_bytes,
            serves: KeyServes::All,
        }
    }

    /// That of its column, unless it is an expression.
    pub fn position(&self) -> Option<usize> {
        self.expr.as_column().map(|column| column.0 as usize)
    }
}

impl IndexDefinition {
    /// A B-tree with no options.
    pub fn on_columns(name: Name, table: &Table, columns: &[usize], origin: IndexOrigin) -> Self {
        let keys = columns.iter().map(|&at| IndexKey::column(table, at));
        let names = columns.iter().map(|&at| &table.columns[at].exact_name);
        IndexDefinition {
            name,
            kind: IndexKind::BTree,
            keys: keys.collect(),
            included: Vec::new(),
            column_names: names.cloned().collect(),
            predicate: None,
            is_unique: matches!(origin, IndexOrigin::PrimaryKey | IndexOrigin::Unique),
            origin,
            plain_name: None,
            parent: None,
            fill_factor: None,
            deduplicates: true,
        }
    }

    /// The positions of its keys, unless one is an expression.
    pub fn columns(&self) -> Option<Vec<usize>> {
        self.keys.iter().map(IndexKey::position).collect()
    }

    /// Whether it is what enforces a key on these columns.
    pub fn enforces(&self, key: &[usize]) -> bool {
        let positions = self.keys.iter().map(IndexKey::position);
        self.is_unique && self.predicate.is_none() && positions.eq(key.iter().copied().map(Some))
    }

    pub fn is_named(&self, name: &str) -> bool {
        same_name(&self.name, name)
    }

    /// By either of its names.
    pub fn answers_to(&self, name: &str) -> bool {
        self.is_named(name) || self.plain_name.iter().any(|own| same_name(own, name))
    }

    /// Whether both hold the same entries in the same order.
    pub fn is_like(&self, other: &IndexDefinition) -> bool {
        (&self.kind, &self.keys, &self.included) == (&other.kind, &other.keys, &other.included)
            && (&self.predicate, self.is_unique) == (&other.predicate, other.is_unique)
    }

    pub fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let keys = self.keys.iter_mut().map(|key| &mut key.expr);
        keys.chain(&mut self.predicate)
    }

    fn as_plain(&self) -> Option<Index> {
        Some(Index {
            name: self.plain_name.clone()?,
            columns: self.columns()?,
        })
    }
}

impl Table {
    /// Every index once, in the order of their creation.
    pub fn all_indexes(&self) -> Vec<IndexDefinition> {
        let mut all = self.indexes.clone();
        // A program may give a table keys without declaring their indexes.
        for (Index { name, columns }, origin) in self.key_indexes() {
            if !all.iter().any(|index| index.enforces(&columns)) {
                all.push(IndexDefinition::on_columns(name, self, &columns, origin));
            }
        }
        all
    }

    /// The indexes whose names are not in `later`, each with its new name, unless it was dropped.
    pub fn index_successors(&self, later: &Table) -> Vec<(Name, Option<Name>)> {
        let mut added: Vec<_> = later.indexes_not_in(self).collect();
        let successor = |gone: &IndexDefinition| {
            let renamed = added.extract_if(.., |index| index.is_like(gone)).next();
            (gone.name.clone(), renamed.map(|index| index.name.clone()))
        };
        self.indexes_not_in(later).map(successor).collect()
    }

    /// Those whose names `other` does not have.
    pub fn indexes_not_in(&self, other: &Table) -> impl Iterator<Item = &IndexDefinition> {
        let is_lacking =
            |index: &&IndexDefinition| other.indexes.iter().all(|it| it.name != index.name);
        self.indexes.iter().filter(is_lacking)
    }

    /// Makes the indexes follow a column to its new type and collation. Expressions go on through casts.
    pub fn retype_in_indexes(&mut self, position: usize) {
        let column = IndexKey::column(self, position);
        let follow = |expr: &Expr| {
            expr.replace(&mut |part| {
                (part.as_column() == column.expr.as_column())
                    .then(|| column.expr.clone().cast(part.ty))
            })
        };
        for index in &mut self.indexes {
            index.predicate = index.predicate.as_ref().map(follow);
            for key in &mut index.keys {
                if key.position() != Some(position) {
                    key.expr = follow(&key.expr);
                    continue;
                }
                key.expr = column.expr.clone();
                if key.serves == KeyServes::All {
                    key.by_bytes = column.by_bytes;
                }
            }
        }
    }

    /// What the simpler cost models use: the indexes declared on bare columns, then one for each key.
    pub fn plain_indexes(&self) -> Vec<Index> {
        let declared = self.indexes.iter().filter_map(IndexDefinition::as_plain);
        let of_keys = self.key_indexes().map(|(index, _)| index);
        declared.chain(of_keys).collect()
    }

    /// Those of the plain indexes that stand for this one.
    pub fn plain_forms(&self, index: &IndexDefinition) -> Vec<Index> {
        let of_keys = self.key_indexes().map(|(plain, _)| plain);
        let enforced = of_keys.filter(|plain| index.enforces(&plain.columns));
        index.as_plain().into_iter().chain(enforced).collect()
    }

    /// An index named for its table and its columns, such as `orders_user_id_fkey`.
    pub fn supposed_index(&self, columns: &[usize], suffix: &str) -> Index {
        let names: Vec<&str> = columns.iter().map(|&at| &*self.columns[at].name).collect();
        Index {
            name: format!("{}_{}_{suffix}", self.name, names.join("_")).into(),
            columns: columns.to_vec(),
        }
    }

    fn key_indexes(&self) -> impl Iterator<Item = (Index, IndexOrigin)> {
        let primary = self.primary_key.iter().map(|key| {
            let (name, columns) = (format!("{}_pkey", self.name).into(), key.clone());
            (Index { name, columns }, IndexOrigin::PrimaryKey)
        });
        let unique = self.unique.iter();
        primary.chain(unique.map(|key| (self.supposed_index(key, "key"), IndexOrigin::Unique)))
    }
}
