//! The size of tables and indexes in PostgreSQL: as it measured them, or else as it would find
//! them after loading the rows, CREATE INDEX and VACUUM ANALYZE.

mod build;
mod repeats;
mod tuple;

use plan::statistics::{ColumnStatistics, IndexStatistics};
use plan::{DataType, IndexDefinition, KeyServes, Table};

use self::build::Build;
use self::tuple::{Field, Tuple};
use crate::Environment;
use crate::settings::PAGE_BYTES;

const PAGE_HEADER: f64 = 24.0;
/// Each tuple has one in its page's directory.
const LINE_POINTER: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heap {
    pub rows: f64,
    pub pages: f64,
    /// The fraction of pages that an index-only scan need not visit.
    pub all_visible: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BTree {
    pub rows: f64,
    /// All of them: the leaves, the levels above and the metapage.
    pub pages: f64,
    /// The levels above the leaves.
    pub height: f64,
}

pub fn heap(env: Environment, table: &Table) -> Heap {
    let known = env.statistics.table(table.id);
    let rows = table_rows(env, table);
    let derived = || (rows / rows_per_page(env, table)).ceil();
    let pages = match known.and_then(|known| Some((known.pages?, known.doubtful_pages))) {
        Some((pages, 0.0)) => pages,
        Some((pages, doubtful)) => derived().clamp(pages - doubtful, pages),
        None => derived(),
    };
    let vacuumed = if pages > 0.0 { 1.0 } else { 0.0 };
    let all_visible = known.and_then(|known| known.all_visible);
    Heap {
        rows,
        pages,
        all_visible: all_visible.unwrap_or(vacuumed),
    }
}

/// `share` is the fraction of rows that a partial index holds. It counts if they were not measured.
pub fn btree(env: Environment, table: &Table, index: &IndexDefinition, share: f64) -> BTree {
    let known = index_statistics(env, table, index);
    let all_rows = table_rows(env, table);
    let rows = match index.predicate {
        Some(_) => known.rows.unwrap_or((all_rows * share).round()),
        None => all_rows,
    };
    let rows = rows.min(all_rows);
    let build = Build::new(env, table, index, &known, rows);
    let (pages, height) = match (known.leaves, known.pages) {
        (Some(leaves), _) => build.tree_over(leaves),
        (None, Some(pages)) => (pages, build.height_of(pages)),
        (None, None) => build.tree_over(build.leaves()),
    };
    BTree {
        rows,
        pages,
        height: known.height.unwrap_or(height),
    }
}

/// The average bytes of a value that is not NULL. PostgreSQL rounds it down.
pub fn column_width(env: Environment, table: &Table, position: usize) -> f64 {
    let measured = column_statistics(env, table, position).and_then(|column| column.width);
    let measured = measured.map(f64::floor).filter(|&width| width > 0.0);
    measured.unwrap_or_else(|| type_width(table.columns[position].ty))
}

/// PostgreSQL's guess at the bytes of a value that it has no statistics for, in a UTF-8 database.
pub fn type_width(ty: DataType) -> f64 {
    const GUESS: u32 = 32;
    const LONGEST: u32 = 1000;
    let text_bytes = |characters: u32| 4 + 4 * characters;
    // A short value is taken to fill its limit, and a longer one half of the rest.
    let within = |limit: u32| limit.min(GUESS + limit.min(LONGEST).saturating_sub(GUESS) / 2);
    f64::from(match ty {
        DataType::Char(Some(length)) => text_bytes(length),
        DataType::Varchar(Some(length)) => within(text_bytes(length)),
        DataType::Decimal {
            precision: Some(digits),
            ..
        } => within(8 + 2 * ((u32::from(digits) + 6) / 4)),
        _ => ty.fixed_layout().map_or(GUESS, |(bytes, _)| bytes as u32),
    })
}

/// How closely the table is stored in the ascending order of the index's first key, from −1 to 1.
/// It is not yet discounted for further keys.
pub fn correlation(env: Environment, table: &Table, index: &IndexDefinition) -> f64 {
    let known = index_statistics(env, table, index);
    if let Some(clustered) = known.clustered {
        return f64::from(clustered);
    }
    // ANALYZE measures the ordinary order, which says nothing of a pattern class's.
    let first = index.keys.first();
    let first = first.filter(|key| key.serves != KeyServes::Equality);
    let measured = first.and_then(|key| match key.position() {
        Some(position) => column_statistics(env, table, position),
        None => known.key(0),
    });
    measured.and_then(|key| key.correlation).unwrap_or(0.0)
}

fn table_rows(env: Environment, table: &Table) -> f64 {
    let known = env.statistics.rows(table.id);
    known.unwrap_or(env.settings.estimate.default_rows)
}

fn column_statistics<'a>(
    env: Environment<'a>,
    table: &Table,
    position: usize,
) -> Option<&'a ColumnStatistics> {
    env.statistics.table(table.id)?.column(position)
}

/// What was measured under the index's own name, and what was edited under any of its names.
fn index_statistics(env: Environment, table: &Table, index: &IndexDefinition) -> IndexStatistics {
    let known = env.statistics.table(table.id);
    let Some(known) = known.filter(|known| !known.indexes.is_empty()) else {
        return IndexStatistics::default();
    };
    let mut all = known.index(&index.name).cloned().unwrap_or_default();
    for plain in table.plain_forms(index) {
        if let Some(edited) = known.index(&plain.name) {
            all.height = all.height.or(edited.height);
            all.leaves = all.leaves.or(edited.leaves);
            all.clustered = all.clustered.or(edited.clustered);
        }
    }
    all
}

fn rows_per_page(env: Environment, table: &Table) -> f64 {
    let fields = (0..table.columns.len()).map(|position| Field::column(env, table, position));
    let row = Tuple::in_heap(&fields.collect::<Vec<_>>());
    let room = PAGE_BYTES - PAGE_HEADER - reserved(table.fill_factor.unwrap_or(100));
    row.fitting(room)
}

/// The bytes of a page that are left free.
fn reserved(fill_factor: u8) -> f64 {
    (PAGE_BYTES * (100.0 - f64::from(fill_factor)) / 100.0).floor()
}
