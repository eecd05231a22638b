//! Edits as a scenario writes them. Whatever is left out keeps the database's own statistic.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// By table name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct StatisticsEdits(pub IndexMap<String, TableEdit>);

impl StatisticsEdits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct TableEdit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pages: Option<f64>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    #[ts(as = "Option<IndexMap<String, ColumnEdit>>", optional)]
    pub columns: IndexMap<String, ColumnEdit>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<CorrelationEdit>>", optional)]
    pub correlations: Vec<CorrelationEdit>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<FilterEdit>>", optional)]
    pub filters: Vec<FilterEdit>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<ExtendedEdit>>", optional)]
    pub extended: Vec<ExtendedEdit>,
    /// By name. A primary key's index is called `table_pkey`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    #[ts(as = "Option<IndexMap<String, IndexEdit>>", optional)]
    pub indexes: IndexMap<String, IndexEdit>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct IndexEdit {
    /// The levels above the leaves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub leaves: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clustered: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ColumnEdit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distinct: Option<f64>,
    /// How `distinct` gives way to the table's rows: true if the column has a value for each row, however many there
    /// are, and false if it is only capped by them. Without this, it must fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows_rows: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub null_fraction: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<Literal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<Literal>,
    /// A Zipf exponent: the k-th most common value is 1/k^skew times as common as the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skew: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub common: Option<Vec<CommonEdit>>,
    /// The fraction of rows that were not NULL when `common` was stated. Its fractions are scaled to what that is now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub common_out_of: Option<f64>,
    /// The ascending bounds of the buckets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub histogram: Option<Vec<Literal>>,
    /// The buckets' relative depths, where they are not equal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bucket_shares: Option<Vec<f64>>,
}

/// A value of a column, read as that column's type. Dates are text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged, expecting = "expected a number, text, true or false")]
pub enum Literal {
    Boolean(bool),
    Integer(i64),
    Number(f64),
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct CommonEdit {
    pub value: Literal,
    pub fraction: f64,
}

/// Another table's column is written `table.column`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct CorrelationEdit {
    pub columns: [String; 2],
    pub strength: f64,
}

/// The selectivity of the conditions that read exactly these columns. With another table's column
/// among them, written `table.column`, it is a join's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct FilterEdit {
    pub columns: Vec<String>,
    pub selectivity: f64,
}

/// Statistics on several columns together, as `CREATE STATISTICS` gathers them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ExtendedEdit {
    pub columns: Vec<String>,
    /// Distinct combinations of the columns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub distinct: Option<f64>,
    /// The fraction of rows in which the other columns determine the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dependency: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct CardinalityEdit {
    /// By alias.
    pub relations: Vec<String>,
    pub rows: f64,
    /// Scales the set's supersets too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub propagate: bool,
}
