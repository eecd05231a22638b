//! What each operator did.

use plan::NodeId;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
// The name by which TypeScript programs import it.
#[ts(rename = "OperatorProfile")]
pub struct OperatorMetrics {
    /// Rows output.
    pub rows: u64,
    /// Rows read from a table or a buffer.
    pub scanned: u64,
    /// Rows put into a hash table, a filter or a sort.
    pub built: u64,
    /// Rows looked up in a hash table, an index or a filter; for a nested loop, pairs compared.
    pub probed: u64,
    /// Keys that an index join searched its index for.
    pub lookups: u64,
    /// Keys that it found in its cache instead.
    pub saved_lookups: u64,
    /// False if the operator was stopped early, as by a LIMIT. `rows` is then only a lower bound.
    pub finished: bool,
}

impl OperatorMetrics {
    pub fn work(&self) -> u64 {
        self.scanned + self.built + self.probed
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FilterForm {
    Bloom,
    Bitmap,
    Set,
}

/// What one filter did at one USE_BF.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FilterMetrics {
    pub node: NodeId,
    pub filter: u32,
    pub form: FilterForm,
    pub bytes: usize,
    pub probed: u64,
    pub passed: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    /// By node id. `None` for an operator that never ran, such as the probe side of an empty join.
    pub operators: Vec<Option<OperatorMetrics>>,
    pub filters: Vec<FilterMetrics>,
    /// The part of the work that is building and probing filters on join keys.
    pub filter_work: u64,
    /// The most memory that intermediate results and the result held at once.
    pub peak_bytes: usize,
}

impl Metrics {
    pub fn operator(&self, node: NodeId) -> Option<&OperatorMetrics> {
        self.operators.get(node.0 as usize)?.as_ref()
    }

    /// One counter, summed over all operators.
    pub fn total(&self, counter: impl Fn(&OperatorMetrics) -> u64) -> u64 {
        self.operators.iter().flatten().map(counter).sum()
    }

    /// Rows scanned, built and probed.
    pub fn work(&self) -> u64 {
        self.total(OperatorMetrics::work)
    }

    pub(super) fn operator_mut(&mut self, node: NodeId) -> &mut OperatorMetrics {
        let index = node.0 as usize;
        self.operators
            .resize(self.operators.len().max(index + 1), None);
        self.operators[index].get_or_insert_default()
    }
}
