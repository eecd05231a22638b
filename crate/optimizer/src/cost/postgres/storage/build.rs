//! The B-tree that CREATE INDEX builds: it fills leaves from sorted entries, and each level from the one below.

use plan::statistics::{ColumnStatistics, IndexStatistics};
use plan::{DataType, Expr, ExprKind, IndexDefinition, IndexKey, Table};

use super::repeats::Repeats;
use super::tuple::{Field, Tuple};
use super::{LINE_POINTER, PAGE_HEADER, column_statistics, reserved, table_rows};
use crate::Environment;
use crate::settings::PAGE_BYTES;

/// A page less its header, its links to its neighbours, and two spare line pointers.
const ROOM: f64 = PAGE_BYTES - PAGE_HEADER - 16.0 - 2.0 * LINE_POINTER;
const LEAF_FILL: u8 = 90;
const INNER_FILL: u8 = 70;
/// The address of a row, and the same when padded.
const ADDRESS: f64 = 6.0;
const PADDED_ADDRESS: f64 = 8.0;
/// An entry that lists the rows of one key is at most this long: about a tenth of a page.
const LONGEST_LIST: f64 = 808.0;
/// What PostgreSQL supposes of a column without statistics.
const DEFAULT_DISTINCT: f64 = 200.0;

pub struct Build {
    rows: f64,
    /// The keys, then the included columns.
    fields: Vec<Field>,
    /// Of the first key, of the first two, and so on.
    prefixes: Vec<Repeats>,
    deduplicates: bool,
    fill_factor: u8,
}

impl Build {
    pub fn new(
        env: Environment,
        table: &Table,
        index: &IndexDefinition,
        known: &IndexStatistics,
        rows: f64,
    ) -> Build {
        let all_rows = table_rows(env, table);
        let (mut fields, mut prefixes) = (Vec::new(), Vec::<Repeats>::new());
        for (at, key) in index.keys.iter().enumerate() {
            let statistics = known.key(at).or_else(|| likeness(env, table, key));
            let narrowed = statistics.and_then(|all| narrowed(all, key, index, rows / all_rows));
            let among = if narrowed.is_some() { rows } else { all_rows };
            let statistics = narrowed.as_ref().or(statistics);
            fields.push(Field::new(key.expr.ty, statistics));
            let own = match statistics.and_then(|known| Some((known, known.distinct?))) {
                Some((known, distinct)) => Repeats::of_column(known, distinct, among),
                None if key.expr.ty == DataType::Boolean => Repeats::evenly(2.0, among),
                None => Repeats::evenly(DEFAULT_DISTINCT, among),
            };
            let together = counted(env, table, &index.keys[..=at]);
            prefixes.push(together.unwrap_or_else(|| match prefixes.last() {
                Some(earlier) => earlier.with(&own),
                None => own,
            }));
        }
        let included = index.included.iter();
        fields.extend(included.map(|&position| Field::column(env, table, position)));
        let can_share = index.keys.iter().all(|key| has_one_spelling(key.expr.ty));
        Build {
            rows,
            fields,
            prefixes,
            deduplicates: index.deduplicates
                && can_share
                && !index.is_unique
                && index.included.is_empty(),
            fill_factor: index.fill_factor.unwrap_or(LEAF_FILL),
        }
    }

    pub fn leaves(&self) -> f64 {
        let (entries, leaves) = self.entries_and_leaves();
        // The last leaf keeps the entry that would have opened the next.
        (leaves * (1.0 - 1.0 / entries.max(1.0)) - 1e-9)
            .ceil()
            .max(self.rows.min(1.0).ceil())
    }

    /// All the pages of a tree with so many leaves, and its height.
    pub fn tree_over(&self, leaves: f64) -> (f64, f64) {
        let fan_out = self.fan_out();
        let (mut pages, mut height, mut level) = (1.0 + leaves, 0.0, leaves);
        while level > 1.0 {
            level = ((level - 1.0) / fan_out).ceil();
            pages += level;
            height += 1.0;
        }
        (pages, height)
    }

    /// The height of a tree of so many pages in all.
    pub fn height_of(&self, pages: f64) -> f64 {
        let fan_out = self.fan_out();
        // The most pages that a tree of each height can have, beginning with a metapage and a root.
        let (mut most, mut height, mut level) = (2.0, 0.0, 1.0);
        while most < pages {
            level = level * fan_out + 1.0;
            most += level;
            height += 1.0;
        }
        height
    }

    fn entries_and_leaves(&self) -> (f64, f64) {
        let entry = Tuple::in_index(&self.fields);
        let Some(repeats) = self.prefixes.last().filter(|_| self.deduplicates) else {
            return (self.rows, self.rows / self.per_leaf(entry, entry));
        };
        // Equal keys share an entry, with a list of their rows' addresses.
        let most = ((LONGEST_LIST - entry.bytes) / ADDRESS).floor().max(1.0);
        let listing = |rows: f64| match rows {
            ..=1.0 => entry.bytes,
            _ => entry.bytes + (rows * ADDRESS / PADDED_ADDRESS).ceil() * PADDED_ADDRESS,
        };
        let (mut full, mut others, mut other_bytes) = (0.0, 0.0, 0.0);
        for (size, keys) in repeats.groups(self.rows) {
            full += keys * (size / most).floor();
            if size % most > 0.0 {
                others += keys;
                other_bytes += keys * listing(size % most);
            }
        }
        let leaves_of = |count: f64, bytes| count / self.per_leaf(Tuple::averaging(bytes), entry);
        let mut leaves = leaves_of(full, listing(most).min(LONGEST_LIST).max(entry.bytes));
        if others > 0.0 {
            leaves += leaves_of(others, other_bytes / others);
        }
        (full + others, leaves)
    }

    /// A leaf ends with a copy of the next leaf's first `key`, which is without its list.
    fn per_leaf(&self, entry: Tuple, key: Tuple) -> f64 {
        let as_filled = ROOM - reserved(self.fill_factor) + (entry.bytes - key.bytes);
        let at_most = ROOM - entry.bytes - PADDED_ADDRESS;
        entry.fitting(as_filled.min(at_most))
    }

    /// An inner entry keeps only the keys that tell two leaves apart, and a row's address if none does.
    fn fan_out(&self) -> f64 {
        let entries = self.entries_and_leaves().0.max(1.0);
        let (mut bytes, mut told_apart, mut prefix) = (0.0, 0.0, 0.0);
        for (at, repeats) in self.prefixes.iter().enumerate() {
            let differing = (repeats.distinct(self.rows) / entries).clamp(told_apart, 1.0);
            prefix = Tuple::in_index(&self.fields[..=at]).bytes;
            bytes += (differing - told_apart) * prefix;
            told_apart = differing;
        }
        bytes += (1.0 - told_apart) * (prefix + PADDED_ADDRESS);
        // A page's first entry has no key.
        let room = ROOM - reserved(INNER_FILL) + (bytes - PADDED_ADDRESS);
        Tuple::averaging(bytes).fitting(room).max(2.0)
    }
}

/// The statistics of a key's column. An expression of one column, with its type, is taken to be like it.
fn likeness<'a>(
    env: Environment<'a>,
    table: &Table,
    key: &IndexKey,
) -> Option<&'a ColumnStatistics> {
    let read = key.expr.columns();
    let position = read.iter().next().filter(|_| read.len() == 1)?.0 as usize;
    let (own, theirs) = (key.expr.ty, table.columns[position].ty);
    let is_alike = own.base() == theirs.base() || (own.is_text() && theirs.is_text());
    column_statistics(env, table, position).filter(|_| is_alike)
}

/// A key's statistics within a partial index whose predicate tests that key, and so keeps whole groups of rows.
fn narrowed(
    all: &ColumnStatistics,
    key: &IndexKey,
    index: &IndexDefinition,
    share: f64,
) -> Option<ColumnStatistics> {
    let tests_key = |test: &&Expr| test.args.contains(&key.expr) && test.kind != ExprKind::IsNull;
    index
        .predicate
        .as_ref()?
        .conjuncts()
        .iter()
        .find(tests_key)?;
    let present = (1.0 - all.null_fraction.unwrap_or(0.0)).max(f64::MIN_POSITIVE);
    let mut narrowed = all.clone();
    narrowed.null_fraction = None;
    narrowed.distinct = all.distinct.map(|all| all * (share / present).min(1.0));
    for common in &mut narrowed.common {
        common.fraction /= present;
    }
    Some(narrowed)
}

/// How these keys repeat, if a constraint or extended statistics say so.
fn counted(env: Environment, table: &Table, keys: &[IndexKey]) -> Option<Repeats> {
    let has = |&position: &usize| keys.iter().any(|key| key.position() == Some(position));
    let is_required = |&position: &usize| !table.columns[position].nullable;
    if table
        .keys()
        .any(|key| key.iter().all(|at| has(at) && is_required(at)))
    {
        return Some(Repeats::never());
    }
    let extended = &env.statistics.table(table.id)?.extended;
    let mut counts = extended.iter().flat_map(|extended| &extended.distinct);
    let count = counts.find(|it| it.columns.len() == keys.len() && it.columns.iter().all(has))?;
    Some(Repeats::evenly(count.distinct, table_rows(env, table)))
}

/// Whether equal values have the same bytes, unlike 1.0 and 1.00. Only then can they share an entry.
fn has_one_spelling(ty: DataType) -> bool {
    match ty {
        DataType::Opaque(name) => ["inet", "cidr", "macaddr", "unknown"].contains(&name),
        _ => !(ty.is_decimal() || ty.is_float() || ty == DataType::Interval),
    }
}
