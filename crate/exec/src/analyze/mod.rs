//! ANALYZE: a table's statistics, from its rows.
//!
//! Counts are exact: rows, NULLs, distinct values and each common value's share. Only a large
//! table's histogram, widths and correlations come from a sample.

mod combinations;
mod indexes;
mod storage;

use std::cmp::Reverse;
use std::sync::Arc;

use plan::statistics::{
    ColumnFacts, ColumnStatistics, CommonValue, Sample, TableFacts, TableStatistics,
};
use plan::vector::{Data, Vector};
use plan::{Catalog, DataType, Statistics, TableId, Value};
use rustc_hash::FxHashMap;

pub use self::combinations::analyze_combinations;
pub use self::indexes::analyze_index;
use crate::Table;
use crate::filter::word_of;
use crate::key::Groups;

const COMMON_VALUES: usize = 100;
const BUCKETS: usize = 100;
/// As many as PostgreSQL reads for 100 buckets.
const HISTOGRAM_ROWS: usize = 30_000;
/// The sample has this many rows, or a hundredth of the table if that is more.
const SAMPLE_ROWS: usize = 1_000;
/// Of which this many may be chosen for their popularity.
const POPULAR_ROWS: usize = 400;

pub fn analyze(table: &Table) -> (TableStatistics, TableFacts) {
    Analysis::new(table.clone()).finish()
}

/// ANALYZE, a column at a time.
#[derive(Clone)]
pub struct Analysis {
    table: Table,
    /// Rows in random order.
    drawn: Vec<u32>,
    columns: Vec<Arc<ColumnStatistics>>,
}

impl Analysis {
    pub fn new(table: Table) -> Analysis {
        let drawn = draw(table.rows(), HISTOGRAM_ROWS.max(table.rows() / 100));
        Analysis {
            table,
            drawn,
            columns: Vec::new(),
        }
    }

    /// Analyzes one more column, and says whether all are done.
    pub fn advance(&mut self) -> bool {
        if let Some(column) = self.table.columns().nth(self.columns.len()) {
            self.columns
                .push(Arc::new(analyze_column(column, &self.drawn)));
        }
        self.columns.len() == self.table.columns().len()
    }

    pub fn progress(&self) -> f64 {
        self.columns.len() as f64 / self.table.columns().len().max(1) as f64
    }

    pub fn finish(mut self) -> (TableStatistics, TableFacts) {
        while !self.advance() {}
        let rows = self.table.rows();
        let mut facts = exact_facts(rows as u64, &self.columns);
        for (facts, column) in facts.columns.iter_mut().zip(self.table.columns()) {
            // Its text need not sort as its values do.
            if column.ty.is_opaque() {
                facts.bounds = None;
            }
        }
        self.drawn.truncate(sample_size(&self.table));
        let statistics = TableStatistics {
            rows: Some(rows as f64),
            columns: self.columns,
            sample: Some(sample(&self.table, &self.drawn)),
            ..Default::default()
        };
        (statistics, facts)
    }
}

/// Adds the rows that foreign keys most often point at, to the statistics of a table that is too
/// large to be sampled whole. They come out of the sample's budget.
pub fn add_popular_rows(
    definition: &plan::Table,
    table: &Table,
    catalog: &Catalog,
    statistics: &mut Statistics,
) {
    if table.rows() <= SAMPLE_ROWS {
        return;
    }
    let wanted = referenced_values(definition.id, catalog, statistics);
    if wanted.is_empty() {
        return;
    }
    let mut found = vec![None; wanted.len()];
    for (position, column) in table.columns().enumerate() {
        let mut ranks = FxHashMap::default();
        for (rank, reference) in wanted.iter().enumerate() {
            if reference.position == position {
                ranks.entry(&reference.value).or_insert(rank);
            }
        }
        if ranks.is_empty() {
            continue;
        }
        for (row, value) in (0..).zip(column.values()) {
            if let Some(&rank) = ranks.get(&value) {
                found[rank] = Some(row);
            }
        }
    }
    let rows: Vec<u32> = found.into_iter().flatten().take(POPULAR_ROWS).collect();
    let statistics = statistics.table_mut(definition.id);
    statistics.popular = Some(sample(table, &rows));
    if let Some(drawn) = statistics.sample.as_mut().map(Arc::make_mut) {
        drawn.rows = drawn.rows.min(sample_size(table) - rows.len());
        for column in &mut drawn.columns {
            *column = column.slice(0..drawn.rows);
        }
    }
}

/// A common value of a foreign key, and how many rows hold it.
struct Reference {
    /// That of the referenced column.
    position: usize,
    value: Value,
    rows: f64,
}

/// The most often referenced first.
fn referenced_values(
    parent: TableId,
    catalog: &Catalog,
    statistics: &Statistics,
) -> Vec<Reference> {
    let mut references = Vec::new();
    for child in catalog.tables() {
        let Some(known) = statistics.table(child.id) else {
            continue;
        };
        for key in child.foreign_keys.iter().filter(|key| key.table == parent) {
            if let [position] = key.columns[..]
                && let Some(column) = known.column(position)
            {
                references.extend(column.common.iter().map(|common| Reference {
                    position: key.referenced[0],
                    value: common.value.clone(),
                    rows: common.fraction * known.rows.unwrap_or_default(),
                }));
            }
        }
    }
    references.sort_by(|a, b| b.rows.total_cmp(&a.rows));
    references
}

fn sample_size(table: &Table) -> usize {
    SAMPLE_ROWS.max(table.rows() / 100)
}

fn sample(table: &Table, rows: &[u32]) -> Arc<Sample> {
    Arc::new(Sample {
        rows: rows.len(),
        columns: table.columns().map(|column| column.gather(rows)).collect(),
    })
}

/// What ANALYZE's own, unedited statistics prove.
pub(crate) fn exact_facts(rows: u64, columns: &[Arc<ColumnStatistics>]) -> TableFacts {
    let facts = |column: &Arc<ColumnStatistics>| ColumnFacts {
        bounds: column.min.clone().zip(column.max.clone()),
        null_free: column.null_fraction == Some(0.0),
    };
    let columns = columns.iter().map(facts).collect();
    TableFacts { rows, columns }
}

/// Up to `wanted` different rows: the start of a seeded shuffle.
fn draw(rows: usize, wanted: usize) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(rows as u64);
    let mut order: Vec<u32> = (0..rows as u32).collect();
    for next in 0..wanted.min(rows) {
        order.swap(next, random.u32(next as u32..rows as u32) as usize);
    }
    order[..wanted.min(rows)].to_vec()
}

/// The rows that hold one value.
#[derive(Clone, Copy)]
struct Tally {
    first_row: u32,
    count: u32,
}

/// Numbers the column's values in order of arrival, in batches so that little scratch space is needed.
fn group_ids(column: &Vector) -> Vec<u32> {
    const BATCH: usize = 1 << 16;
    let mut groups = Groups::new(1);
    let mut ids = Vec::with_capacity(column.len());
    for start in (0..column.len()).step_by(BATCH) {
        let batch = column.slice(start..column.len().min(start + BATCH));
        ids.extend(groups.assign(&[fingerprinted(batch)]));
    }
    ids
}

/// Many different texts are told apart by 63 bits of hash, which is far quicker than comparing them.
fn is_fingerprinted(column: &Vector) -> bool {
    matches!(&column.data, Data::Text(_, strings) if strings.count() > 1024)
}

fn fingerprinted(column: Vector) -> Vector {
    let (Data::Text(codes, strings), true) = (&column.data, is_fingerprinted(&column)) else {
        return column;
    };
    let mix = |hash: u64, word: u64| {
        let product = (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (product ^ (product >> 32))
            .wrapping_mul(0xD6E8_FEB8_6659_FD93)
            .rotate_left(29)
    };
    let fingerprint = |&code: &u32| {
        let text = strings.get_bytes(code);
        let (words, rest) = text.as_chunks::<8>();
        let words = words.iter().map(|&word| u64::from_le_bytes(word));
        let hash = words.fold(mix(0, text.len() as u64), mix);
        (mix(hash, word_of(rest)) >> 1) as i64
    };
    Vector {
        valid: column.valid.clone(),
        ..Vector::from_ints(DataType::BigInt, codes.iter().map(fingerprint).collect())
    }
}

fn analyze_column(column: &Vector, drawn: &[u32]) -> ColumnStatistics {
    // Values are told apart and ordered without their padding, but are listed with it.
    let value = |row: u32| column.get(row as usize);
    let is_present = |row: &u32| !column.is_null(*row as usize);
    let mut sorted: Vec<u32> = drawn.iter().copied().filter(is_present).collect();
    let width = storage::width(column, &sorted);
    let column = &*column.unpadded();
    let groups = group_ids(column);
    let mut tallies: Vec<Tally> = Vec::new();
    for (row, &group) in (0..).zip(&groups) {
        match tallies.get_mut(group as usize) {
            Some(tally) => tally.count += 1,
            None => tallies.push(Tally {
                first_row: row,
                count: 1,
            }),
        }
    }
    tallies.retain(|tally| !column.is_null(tally.first_row as usize));
    let present: usize = tallies.iter().map(|tally| tally.count as usize).sum();
    let fraction = |count: usize| count as f64 / column.len().max(1) as f64;
    let order = row_order(column);

    let common = most_common(&tallies, present);
    let group_of = |tally: &Tally| groups[tally.first_row as usize];
    let mut common_groups: Vec<u32> = common.iter().map(group_of).collect();
    common_groups.sort_unstable();
    // Rows with equal values count as being in order.
    sorted.sort_unstable_by(|a, b| order(a, b).then(a.cmp(b)));
    let correlation = storage::correlation(&sorted);
    let mut others = sorted;
    others.retain(|&row| common_groups.binary_search(&groups[row as usize]).is_err());
    let other_values = others.len().min(tallies.len() - common.len());
    let buckets = BUCKETS.min(other_values.saturating_sub(1));
    let bound = |index: usize| value(others[index * (others.len() - 1) / buckets]);

    let firsts = || tallies.iter().map(|tally| tally.first_row);
    let bounds = match &column.data {
        // Bounds become facts, so they rest on every row rather than on fingerprints.
        Data::Text(codes, strings) if is_fingerprinted(column) => {
            let rows = (0..column.len() as u32).filter(|&row| !column.is_null(row as usize));
            extremes(rows, |row| text_key(strings.get_bytes(codes[row as usize])))
        }
        Data::I32(items, _) => extremes(firsts(), |row| items[row as usize]),
        _ => extremes(firsts(), value),
    };
    let common = common.iter().map(|tally| CommonValue {
        value: value(tally.first_row),
        fraction: fraction(tally.count as usize),
    });
    ColumnStatistics {
        distinct: Some(tallies.len() as f64),
        null_fraction: Some(fraction(column.len() - present)),
        width,
        correlation,
        min: bounds.map(|(least, _)| value(least)),
        max: bounds.map(|(_, greatest)| value(greatest)),
        common: common.collect(),
        histogram: match buckets {
            0 => Vec::new(),
            _ => (0..=buckets).map(bound).collect(),
        },
        ..ColumnStatistics::default()
    }
}

/// Every value, if they all fit the list. Otherwise those that chance alone does not explain: more
/// than four standard deviations above the average count.
fn most_common(tallies: &[Tally], present: usize) -> Vec<Tally> {
    let average = present as f64 / tallies.len().max(1) as f64;
    let all_fit = tallies.len() <= COMMON_VALUES && present > tallies.len();
    let threshold = if all_fit {
        0.0
    } else {
        average + 4.0 * (average - 1.0).sqrt().max(0.25)
    };
    let is_common = |tally: &&Tally| f64::from(tally.count) > threshold;
    let mut common: Vec<Tally> = tallies.iter().filter(is_common).copied().collect();
    common.sort_unstable_by_key(|tally| (Reverse(tally.count), tally.first_row));
    common.truncate(COMMON_VALUES);
    common
}

/// The rows with the least and the greatest key.
fn extremes<K: Ord + Clone>(
    rows: impl Iterator<Item = u32>,
    key: impl Fn(u32) -> K,
) -> Option<(u32, u32)> {
    let mut keyed = rows.map(|row| (key(row), row));
    let mut least = keyed.next()?;
    let mut greatest = least.clone();
    for next in keyed {
        if next.0 < least.0 {
            least = next;
        } else if next.0 > greatest.0 {
            greatest = next;
        }
    }
    Some((least.1, greatest.1))
}

/// Orders as the text does. Most texts differ within eight bytes, which compare as one number.
#[inline]
fn text_key(text: &[u8]) -> (u64, &[u8]) {
    let padded = || std::array::from_fn(|at| text.get(at).copied().unwrap_or(0));
    let start = text.first_chunk().copied().unwrap_or_else(padded);
    (u64::from_be_bytes(start), text)
}

type RowOrder<'a> = Box<dyn Fn(&u32, &u32) -> std::cmp::Ordering + 'a>;

/// Compares two rows that are not NULL, without making values of them where that is slow.
fn row_order(column: &Vector) -> RowOrder<'_> {
    match &column.data {
        Data::I32(items, _) => Box::new(|&a, &b| items[a as usize].cmp(&items[b as usize])),
        Data::I64(items, _) => Box::new(|&a, &b| items[a as usize].cmp(&items[b as usize])),
        Data::Text(codes, strings) => {
            let codes: &[u32] = codes;
            let key = |row: u32| text_key(strings.get_bytes(codes[row as usize]));
            Box::new(move |&a, &b| key(a).cmp(&key(b)))
        }
        _ => Box::new(|&a, &b| column.get(a as usize).cmp(&column.get(b as usize))),
    }
}
