//! The settings of PostgreSQL's planner, under its names, in its units and with its defaults.

use plan::{Error, Name, Result};
use serde_json::Value as Json;

use super::{SettingType, SettingValue, settings, spelling};

pub const PAGE_BYTES: f64 = 8192.0;

/// An amount of memory. A bare number counts units of `UNIT` bytes, as it does in PostgreSQL.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size<const UNIT: u32>(f64);

pub type Kilobytes = Size<1024>;
pub type Pages = Size<8192>;

impl<const UNIT: u32> Size<UNIT> {
    pub fn units(self) -> f64 {
        self.0
    }

    pub fn bytes(self) -> f64 {
        self.0 * f64::from(UNIT)
    }
}

const UNITS: [&str; 5] = ["B", "kB", "MB", "GB", "TB"];

impl<const UNIT: u32> SettingValue for Size<UNIT> {
    fn ty() -> SettingType {
        let unit = if UNIT == 1024 { "kB" } else { "pages" };
        SettingType::Size { unit }
    }

    fn read(json: &Json) -> Result<Self> {
        let text = spelling(json);
        let number = text.trim_end_matches(char::is_alphabetic);
        let unit = &text[number.len()..];
        let bytes = match UNITS.iter().position(|it| it.eq_ignore_ascii_case(unit)) {
            Some(power) => libm::pow(1024.0, power as f64),
            None if unit.is_empty() => UNIT.into(),
            None => return Err(Error::unknown("unit", unit, UNITS)),
        };
        let count = f64::read(&number.into())?;
        Ok(Size((count * bytes / f64::from(UNIT)).round()))
    }

    fn write(&self) -> Json {
        (self.0 as u64).into()
    }
}

settings!(PostgresSettings {
    /// The cost of reading a page that follows the last one read.
    "seq_page_cost" => seq_page_cost: f64 = 1.0,
    /// The cost of reading any other page.
    "random_page_cost" => random_page_cost: f64 = 4.0,
    /// The cost of handling one row.
    "cpu_tuple_cost" => cpu_tuple_cost: f64 = 0.01,
    /// The cost of handling one entry of an index.
    "cpu_index_tuple_cost" => cpu_index_tuple_cost: f64 = 0.005,
    /// The cost of one operator or function call.
    "cpu_operator_cost" => cpu_operator_cost: f64 = 0.0025,
    /// The cost of starting parallel workers.
    "parallel_setup_cost" => parallel_setup_cost: f64 = 1000.0,
    /// The cost of passing one row from a worker to the leader.
    "parallel_tuple_cost" => parallel_tuple_cost: f64 = 0.1,
    /// The memory that one sort or buffer may use, in kB or with a unit such as `64MB`.
    "work_mem" => work_mem: Kilobytes = Size(4096.0),
    /// A hash table may use this many times `work_mem`.
    "hash_mem_multiplier" => hash_mem_multiplier: f64 = 2.0,
    /// The cache that a query may expect, in pages of 8 kB or with a unit such as `4GB`.
    "effective_cache_size" => effective_cache_size: Pages = Size(524_288.0),
    /// The most workers that one Gather may have. With 0, no plan is parallel.
    "max_parallel_workers_per_gather" => max_parallel_workers_per_gather: u64 = 2,
    /// No smaller table is scanned in parallel. It is in pages of 8 kB, or has a unit.
    "min_parallel_table_scan_size" => min_parallel_table_scan_size: Pages = Size(1024.0),
    /// No smaller part of an index is scanned in parallel. It is in pages of 8 kB, or has a unit.
    "min_parallel_index_scan_size" => min_parallel_index_scan_size: Pages = Size(64.0),
    /// The leader does a share of its workers' job.
    "parallel_leader_participation" => parallel_leader_participation: bool = true,
    /// Under the `levels` search, tables that JOIN links are ordered in groups of at most this many.
    "join_collapse_limit" => join_collapse_limit: u64 = 8,
    /// Under the `levels` search, a subquery's tables join those of its FROM list only up to this many in all.
    "from_collapse_limit" => from_collapse_limit: u64 = 8,
    /// Under the `levels` search, gives up the exact search from `geqo_threshold` tables on.
    "geqo" => geqo: bool = true,
    /// From this many tables on, PostgreSQL searches at random, and Planscope uses its fallback.
    "geqo_threshold" => geqo_threshold: u64 = 12,
    /// When off, a sequential scan is the last resort.
    "enable_seqscan" => enable_seqscan: bool = true,
    /// When off, an index scan or an index-only scan is the last resort.
    "enable_indexscan" => enable_indexscan: bool = true,
    /// When off, no scan is index-only.
    "enable_indexonlyscan" => enable_indexonlyscan: bool = true,
    /// When off, a bitmap scan is the last resort.
    "enable_bitmapscan" => enable_bitmapscan: bool = true,
    /// When off, a nested loop is the last resort.
    "enable_nestloop" => enable_nestloop: bool = true,
    /// When off, only a full join may hash.
    "enable_hashjoin" => enable_hashjoin: bool = true,
    /// When off, only a full join may merge.
    "enable_mergejoin" => enable_mergejoin: bool = true,
    /// When off, no input is materialized to save work.
    "enable_material" => enable_material: bool = true,
    /// When off, no nested loop caches its inner rows by key.
    "enable_memoize" => enable_memoize: bool = true,
    /// When off, a sort is the last resort.
    "enable_sort" => enable_sort: bool = true,
    /// When off, no sort builds on rows that are partly in order.
    "enable_incremental_sort" => enable_incremental_sort: bool = true,
    /// When off, grouping by hashing is the last resort.
    "enable_hashagg" => enable_hashagg: bool = true,
    /// When off, Gather Merge is the last resort.
    "enable_gathermerge" => enable_gathermerge: bool = true,
    /// When off, workers never share a hash table.
    "enable_parallel_hash" => enable_parallel_hash: bool = true,
    /// When off, workers never spread over partitions.
    "enable_parallel_append" => enable_parallel_append: bool = true,
    /// When off, every partition is scanned.
    "enable_partition_pruning" => enable_partition_pruning: bool = true,
    /// When off, an aggregate with DISTINCT or ORDER BY sorts its own input.
    "enable_presorted_aggregate" => enable_presorted_aggregate: bool = true,
    /// When off, GROUP BY's keys are not put in the order in which the rows arrive.
    "enable_group_by_reordering" => enable_group_by_reordering: bool = true,
    /// When off, DISTINCT's keys are not put in the order in which the rows arrive.
    "enable_distinct_reordering" => enable_distinct_reordering: bool = true,
});

/// Makes every scan of one relation that does without an index a last resort.
#[derive(Clone, Debug, PartialEq)]
pub struct ForcedIndex {
    pub alias: Name,
    /// The index, and its parts in the table's partitions.
    pub names: Vec<Name>,
}

impl PostgresSettings {
    /// In bytes. PostgreSQL accepts no less than 64 kB.
    pub fn work_memory(&self) -> f64 {
        self.work_mem.bytes().max(65_536.0)
    }

    pub fn hash_memory(&self) -> f64 {
        (self.work_memory() * self.hash_mem_multiplier.max(1.0)).floor()
    }
}
