//! What the optimizer believes about tables, and, apart from it, what is known for certain.
//!
//! [`Statistics`] may be edited, imported or stale, so only estimates read them. [`Facts`] come from
//! loaded rows, and are all that a rewrite may rely on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Name, TableId, Value, Vector, same_name};

/// The factor by which an estimate is off, either way. Both sides count as at least one row.
pub fn q_error(estimate: f64, actual: f64) -> f64 {
    let ratio = estimate.max(1.0) / actual.max(1.0);
    ratio.max(1.0 / ratio)
}

/// Beliefs about every table. Cloning copies pointers; a change copies only what it touches.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Statistics {
    tables: Vec<Option<Arc<TableStatistics>>>,
    /// They form a forest over the columns.
    pub correlations: Vec<Correlation>,
    pub selectivities: Vec<StatedSelectivity>,
    /// These name one query's relations, so they are not stored with a database.
    #[serde(skip)]
    pub cardinalities: Arc<Cardinalities>,
}

impl Statistics {
    /// `None` means that nothing is known, which is not the same as having no rows.
    pub fn table(&self, table: TableId) -> Option<&TableStatistics> {
        self.tables.get(table.0 as usize)?.as_deref()
    }

    pub fn column(&self, column: TableColumn) -> Option<&ColumnStatistics> {
        self.table(column.table)?.column(column.position)
    }

    pub fn rows(&self, table: TableId) -> Option<f64> {
        self.table(table)?.rows
    }

    pub fn table_mut(&mut self, table: TableId) -> &mut TableStatistics {
        Arc::make_mut(slot(&mut self.tables, table.0 as usize).get_or_insert_default())
    }

    pub fn set(&mut self, table: TableId, statistics: TableStatistics) {
        *slot(&mut self.tables, table.0 as usize) = Some(Arc::new(statistics));
    }

    pub fn remove(&mut self, table: TableId) {
        *slot(&mut self.tables, table.0 as usize) = None;
    }
}

/// A column of a stored table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TableColumn {
    pub table: TableId,
    pub position: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TableStatistics {
    pub rows: Option<f64>,
    pub pages: Option<f64>,
    /// How many of those may be empty, because a partly filled page was multiplied with the rows.
    #[serde(default)]
    pub doubtful_pages: f64,
    /// The fraction of pages in which every transaction sees every row.
    pub all_visible: Option<f64>,
    /// By position. It may be shorter than the table is wide.
    pub columns: Vec<Arc<ColumnStatistics>>,
    pub sample: Option<Arc<Sample>>,
    /// The rows that other tables' common values refer to, if the sample is not the whole table.
    #[serde(default)]
    pub popular: Option<Arc<Sample>>,
    pub extended: Vec<Arc<ExtendedStatistics>>,
    #[serde(default)]
    pub indexes: Vec<IndexStatistics>,
}

/// The shape of a B+ tree, and what is in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct IndexStatistics {
    pub name: String,
    /// The levels above the leaves.
    pub height: Option<f64>,
    pub leaves: Option<f64>,
    /// Whether the table is stored in its order.
    pub clustered: Option<bool>,
    /// All of them, as PostgreSQL counted them.
    pub pages: Option<f64>,
    pub rows: Option<f64>,
    /// By position among the keys, for those that are expressions. It may be shorter than they are many.
    #[serde(default)]
    pub keys: Vec<Option<Arc<ColumnStatistics>>>,
}

impl IndexStatistics {
    pub fn key(&self, position: usize) -> Option<&ColumnStatistics> {
        self.keys.get(position)?.as_deref()
    }

    pub fn set_key(&mut self, position: usize, statistics: ColumnStatistics) {
        *slot(&mut self.keys, position) = Some(Arc::new(statistics));
    }
}

impl TableStatistics {
    pub fn index(&self, name: &str) -> Option<&IndexStatistics> {
        let mut indexes = self.indexes.iter();
        indexes.find(|index| same_name(&index.name, name))
    }

    pub fn index_entry(&mut self, name: &str) -> &mut IndexStatistics {
        let is_other = |index: &&IndexStatistics| !same_name(&index.name, name);
        let at = self.indexes.iter().take_while(is_other).count();
        let index = slot(&mut self.indexes, at);
        index.name = name.into();
        index
    }

    pub fn column(&self, position: usize) -> Option<&ColumnStatistics> {
        self.columns.get(position).map(Arc::as_ref)
    }

    pub fn column_mut(&mut self, position: usize) -> &mut ColumnStatistics {
        Arc::make_mut(slot(&mut self.columns, position))
    }
}

/// One column's distribution. Values have the column's type, and fractions are of all the table's rows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ColumnStatistics {
    /// Distinct values other than NULL, as a count.
    pub distinct: Option<f64>,
    /// PostgreSQL gave that count as a share of the rows, so it grows with them.
    #[serde(default)]
    pub distinct_is_share: bool,
    pub null_fraction: Option<f64>,
    /// The average bytes in which PostgreSQL stores a value other than NULL.
    pub width: Option<f64>,
    /// How closely the rows are stored in the order of their values, from −1 (reversed) to 1.
    pub correlation: Option<f64>,
    pub min: Option<Value>,
    pub max: Option<Value>,
    /// The most common first.
    pub common: Vec<CommonValue>,
    /// The ascending bounds of buckets over the values that are neither NULL nor common.
    pub histogram: Vec<Value>,
    /// Each bucket's share of the histogram. Empty when the buckets are equally deep, as after ANALYZE.
    pub bucket_shares: Vec<f64>,
    /// The user changed this distribution, so the sample no longer speaks for it.
    pub edited: bool,
}

impl ColumnStatistics {
    /// The fraction of rows that hold a common value.
    pub fn common_fraction(&self) -> f64 {
        self.common.iter().map(|common| common.fraction).sum()
    }

    /// The fraction of rows that are neither NULL nor common: what the histogram describes.
    pub fn other_fraction(&self) -> f64 {
        (1.0 - self.null_fraction.unwrap_or(0.0) - self.common_fraction()).max(0.0)
    }

    /// The least and the greatest value, as stated or as the histogram and the common values show them.
    pub fn bounds(&self) -> Option<(&Value, &Value)> {
        let (mut min, mut max) = (self.min.as_ref(), self.max.as_ref());
        // Common values alone are bounds only if there are no others.
        if self.buckets() > 0 || self.other_fraction() < 1e-6 {
            let ends = [self.histogram.first(), self.histogram.last()];
            let common = self.common.iter().map(|common| &common.value);
            let known = ends.into_iter().flatten().chain(common);
            min = min.or_else(|| known.clone().min());
            max = max.or_else(|| known.max());
        }
        min.zip(max)
    }

    pub fn buckets(&self) -> usize {
        self.histogram.len().saturating_sub(1)
    }

    pub fn bucket_share(&self, bucket: usize) -> f64 {
        let even = 1.0 / self.buckets() as f64;
        self.bucket_shares.get(bucket).copied().unwrap_or(even)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CommonValue {
    pub value: Value,
    pub fraction: f64,
}

/// Rows drawn uniformly from a table, in random order: all of them, if it is small.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sample {
    pub rows: usize,
    /// By position, each `rows` long.
    pub columns: Vec<Vector>,
}

/// What PostgreSQL's `CREATE STATISTICS` gathers about several columns of one table, all by position.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ExtendedStatistics {
    /// That of the declaration that asked for them, if one did.
    pub name: Option<Name>,
    pub columns: Vec<usize>,
    pub distinct: Vec<DistinctCombinations>,
    pub dependencies: Vec<Dependency>,
    pub common: Vec<CommonCombination>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DistinctCombinations {
    pub columns: Vec<usize>,
    pub distinct: f64,
}

/// In a fraction `degree` of the rows, the columns `from` determine the column `to`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dependency {
    pub from: Vec<usize>,
    pub to: usize,
    pub degree: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CommonCombination {
    /// In the order of [`ExtendedStatistics::columns`].
    pub values: Vec<Value>,
    pub fraction: f64,
    /// What the fraction would be if the columns were independent.
    pub base_fraction: f64,
}

/// How the filters on two columns, of one table or of two, overlap: from −1 (as little as they can)
/// through 0 (independent) to 1 (as much as they can).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Correlation {
    pub columns: [TableColumn; 2],
    pub strength: f64,
}

/// The fraction of rows kept, together, by the conditions that read exactly these columns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StatedSelectivity {
    pub columns: Vec<TableColumn>,
    pub selectivity: f64,
}

/// Sets of a query's relations whose rows are stated rather than estimated.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cardinalities {
    pub aliases: Vec<Name>,
    /// Of two entries for one set, the later counts.
    pub entries: Vec<StatedRows>,
}

impl Cardinalities {
    /// The bit that stands for an alias. `None` once there are too many.
    fn bit(&mut self, alias: &str) -> Option<u128> {
        let known = self.aliases.iter().position(|own| same_name(own, alias));
        let index = known.unwrap_or_else(|| {
            self.aliases.push(alias.into());
            self.aliases.len() - 1
        });
        1u128.checked_shl(index as u32)
    }

    pub fn state(&mut self, aliases: &[String], rows: f64, propagate: bool) -> Option<()> {
        let mut relations = 0;
        for alias in aliases {
            relations |= self.bit(alias)?;
        }
        self.entries.push(StatedRows {
            relations,
            rows,
            propagate,
        });
        Some(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StatedRows {
    /// Bit i stands for `aliases[i]`.
    pub relations: u128,
    pub rows: f64,
    /// Whether the set's supersets are scaled by the same ratio. A single relation's always are.
    pub propagate: bool,
}

/// What loaded rows prove. No edit or import reaches it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    tables: Vec<Option<Arc<TableFacts>>>,
}

impl Facts {
    pub fn table(&self, table: TableId) -> Option<&TableFacts> {
        self.tables.get(table.0 as usize)?.as_deref()
    }

    pub fn column(&self, column: TableColumn) -> Option<&ColumnFacts> {
        self.table(column.table)?.columns.get(column.position)
    }

    pub fn set(&mut self, table: TableId, facts: TableFacts) {
        *slot(&mut self.tables, table.0 as usize) = Some(Arc::new(facts));
    }

    pub fn remove(&mut self, table: TableId) {
        *slot(&mut self.tables, table.0 as usize) = None;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TableFacts {
    pub rows: u64,
    /// By position.
    pub columns: Vec<ColumnFacts>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ColumnFacts {
    /// No value but NULL lies outside these. `None` proves nothing.
    pub bounds: Option<(Value, Value)>,
    pub null_free: bool,
}

fn slot<T: Default>(slots: &mut Vec<T>, index: usize) -> &mut T {
    if slots.len() <= index {
        slots.resize_with(index + 1, T::default);
    }
    &mut slots[index]
}
