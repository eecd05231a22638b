//! Stable identities. Columns, operators and predicates keep their ids through every rewrite,
//! which is what lets a view animate them and light up their SQL.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use ts_rs::TS;

use crate::{DataType, Expr, Name, Predicate, Span, TableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct ColumnId(pub u32);

/// Unique within a plan: a copied subtree takes new ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct NodeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct PredicateId(pub u32);

/// Ties an operator that keeps rows (a CTE, a join's domain) to the scans that read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BufferId(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub struct ColumnInfo {
    pub name: Name,
    /// The alias of the relation that the column belongs to.
    pub qualifier: Option<Name>,
    pub ty: DataType,
    pub span: Span,
    /// The stored column that a scan reads into this one.
    pub origin: Option<(TableId, usize)>,
}

impl ColumnInfo {
    pub fn computed(name: impl Into<Name>, ty: DataType) -> ColumnInfo {
        ColumnInfo {
            name: name.into(),
            qualifier: None,
            ty,
            span: Span::NONE,
            origin: None,
        }
    }
}

/// Hands out one query's ids, and remembers what each column is.
#[derive(Clone, Debug, Default)]
pub struct Identities {
    columns: Vec<ColumnInfo>,
    nodes: u32,
    predicates: u32,
    buffers: u32,
    /// The alias of each subquery or view in FROM, by its top operator. Its columns may keep their tables' aliases.
    pub subqueries: Vec<(NodeId, Name)>,
    /// The query has FOR UPDATE or FOR SHARE, which its plan does not show.
    pub locks_rows: bool,
    /// It has a test such as `(a, b) < (x, y)`, which its plan spells out.
    pub orders_rows: bool,
}

impl Identities {
    pub fn column(&mut self, info: ColumnInfo) -> ColumnId {
        self.columns.push(info);
        ColumnId(self.columns.len() as u32 - 1)
    }

    /// A new column with the name and type of `original`.
    pub fn column_like(&mut self, original: ColumnId) -> ColumnId {
        self.column(self[original].clone())
    }

    pub fn column_count(&self) -> usize {
        self.columns.len()
    }

    /// The expression that reads `column`.
    pub fn reference(&self, column: ColumnId) -> Expr {
        Expr::column(column, self[column].ty)
    }

    pub fn node(&mut self) -> NodeId {
        self.nodes += 1;
        NodeId(self.nodes - 1)
    }

    pub fn node_count(&self) -> usize {
        self.nodes as usize
    }

    pub fn predicate(&mut self, expr: Expr, span: Span) -> Predicate {
        self.predicates += 1;
        Predicate {
            id: PredicateId(self.predicates - 1),
            span,
            expr,
        }
    }

    pub fn buffer(&mut self) -> BufferId {
        self.buffers += 1;
        BufferId(self.buffers - 1)
    }
}

impl std::ops::Index<ColumnId> for Identities {
    type Output = ColumnInfo;

    fn index(&self, column: ColumnId) -> &ColumnInfo {
        &self.columns[column.0 as usize]
    }
}

impl std::ops::IndexMut<ColumnId> for Identities {
    fn index_mut(&mut self, column: ColumnId) -> &mut ColumnInfo {
        &mut self.columns[column.0 as usize]
    }
}

/// A bitset of columns. The last word is never zero, so equal sets compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ColumnSet(SmallVec<[u64; 3]>);

impl ColumnSet {
    pub fn insert(&mut self, column: ColumnId) {
        let word = column.0 as usize / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (column.0 % 64);
    }

    pub fn contains(&self, column: ColumnId) -> bool {
        self.0
            .get(column.0 as usize / 64)
            .is_some_and(|word| word >> (column.0 % 64) & 1 == 1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_subset(&self, other: &ColumnSet) -> bool {
        self.0.len() <= other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| a & !b == 0)
    }

    pub fn intersects(&self, other: &ColumnSet) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    pub fn add_all(&mut self, other: &ColumnSet) {
        if other.0.len() > self.0.len() {
            self.0.resize(other.0.len(), 0);
        }
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a |= b);
    }

    pub fn remove_all(&mut self, other: &ColumnSet) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a &= !b);
        while self.0.last() == Some(&0) {
            self.0.pop();
        }
    }

    /// In ascending order.
    pub fn iter(&self) -> impl Iterator<Item = ColumnId> + '_ {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            // Each step clears the lowest bit that is set.
            std::iter::successors(Some(word), |bits| Some(bits & bits.wrapping_sub(1)))
                .take_while(|&bits| bits != 0)
                .map(move |bits| ColumnId(index as u32 * 64 + bits.trailing_zeros()))
        })
    }
}

impl Extend<ColumnId> for ColumnSet {
    fn extend<I: IntoIterator<Item = ColumnId>>(&mut self, columns: I) {
        columns.into_iter().for_each(|column| self.insert(column));
    }
}

impl FromIterator<ColumnId> for ColumnSet {
    fn from_iter<I: IntoIterator<Item = ColumnId>>(columns: I) -> ColumnSet {
        let mut set = ColumnSet::default();
        set.extend(columns);
        set
    }
}
