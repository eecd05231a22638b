//! From PostgreSQL's fields to our statistics.

use indexmap::IndexMap;
use plan::statistics::{ColumnStatistics, CommonValue, TableStatistics};
use plan::{Catalog, ColumnDefinition, DataType, Error, FullName, Result, Table, Value};

use super::entry::fraction;
use super::{Entry, TableEntries, extended};

/// What had to be skipped.
pub(super) struct Problems {
    /// The table or column that is being read.
    subject: String,
    pub found: Vec<Error>,
}

impl Problems {
    pub fn of(subject: &str) -> Problems {
        Problems {
            subject: subject.into(),
            found: Vec::new(),
        }
    }

    /// The rows and the pages in a row of `pg_class`. What was never analyzed has −1 rows.
    pub fn size(&mut self, entry: &Entry) -> (Option<f64>, Option<f64>) {
        let [rows, pages] = ["reltuples", "relpages"].map(|field| self.skip(entry.number(field)));
        (rows.filter(|&it| it >= 0.0), pages.filter(|&it| it > 0.0))
    }

    /// What was read, or else nothing.
    pub fn skip<T: Default>(&mut self, read: Result<T>) -> T {
        read.unwrap_or_else(|error| {
            self.found.push(error.within(&self.subject));
            T::default()
        })
    }
}

impl TableEntries {
    /// Lays them over `statistics`, and gives the reasons for those that were skipped.
    pub(super) fn lay_over(
        &self,
        catalog: &Catalog,
        table: &Table,
        statistics: &mut TableStatistics,
    ) -> Vec<Error> {
        let mut problems = Problems::of(&table.name);
        if let Some(size) = &self.size {
            let (rows, pages) = problems.size(size);
            (statistics.rows, statistics.pages) = (rows.or(statistics.rows), pages);
            let visible = problems.skip(size.number("relallvisible")).zip(pages);
            statistics.all_visible = visible.map(|(some, all)| (some / all).clamp(0.0, 1.0));
        }
        let has_heirs = catalog.has_heirs(table);
        statistics.extended.clear();
        for (_, entry) in fitting(&self.extended, has_heirs) {
            let read = extended::read(entry, table, &mut problems).map(Some);
            if let Some(read) = problems.skip(read) {
                statistics.extended.push(read.into());
            }
        }
        for (name, entry) in fitting(&self.columns, has_heirs) {
            problems.subject = format!("{}.{name}", table.name);
            if let Some(position) = problems.skip(table.column(name).map(Some)) {
                let (ty, rows) = (table.columns[position].ty, statistics.rows);
                *statistics.column_mut(position) = column(entry, ty, rows, &mut problems);
            }
        }
        problems.found
    }

    /// A table of the columns that have statistics, for when no schema declares it.
    pub(super) fn infer_table(&self, full_name: FullName) -> Option<Table> {
        let columns = fitting(&self.columns, false)
            .map(|(name, entry)| ColumnDefinition::new(name, infer_type(entry)));
        let table = Table::new(full_name.name.clone(), columns.collect());
        let kind = self.size.as_ref().and_then(|size| size.get("relkind"));
        if table.columns.is_empty() || matches!(kind, Some("i" | "I")) {
            return None;
        }
        Some(Table { full_name, ..table })
    }
}

/// The entries that describe what a scan of the table gives: only its own rows if it has heirs, or else all.
fn fitting(
    entries: &IndexMap<(String, bool), Entry>,
    has_heirs: bool,
) -> impl Iterator<Item = (&str, &Entry)> {
    let fits = move |(name, is_inherited): &(String, bool)| match (has_heirs, is_inherited) {
        (true, _) => !is_inherited,
        (false, true) => true,
        (false, false) => !entries.contains_key(&(name.clone(), true)),
    };
    entries
        .iter()
        .filter(move |(key, _)| fits(key))
        .map(|((name, _), entry)| (name.as_str(), entry))
}

fn infer_type(entry: &Entry) -> DataType {
    use DataType::*;
    let lists = ["most_common_vals", "histogram_bounds"]
        .map(|field| entry.array(field).unwrap_or_default());
    let texts = || lists.iter().flatten().flatten();
    let fits = |ty: &DataType| {
        let is_exact = |text: &String| match (Value::parse(text, *ty), ty) {
            (None, _) => false,
            (_, Boolean) => text == "t" || text == "f",
            (Some(value), Integer | BigInt | Date) => value.to_string() == *text,
            _ => !text.starts_with('0') || text.len() == 1 || text.starts_with("0."),
        };
        texts().next().is_some() && texts().all(is_exact)
    };
    [Boolean, Integer, BigInt, Double, Date, DataType::TIMESTAMP]
        .into_iter()
        .find(fits)
        .unwrap_or(Text)
}

pub(super) fn column(
    entry: &Entry,
    ty: DataType,
    rows: Option<f64>,
    problems: &mut Problems,
) -> ColumnStatistics {
    let common = problems.skip(common_values(entry, ty));
    let histogram = problems.skip(histogram(entry, ty));
    let stated = problems.skip(entry.number("n_distinct"));
    let distinct = match stated {
        // A negative count is a share of the rows.
        Some(share) if share < 0.0 => rows.map(|rows| (share.max(-1.0) * -rows).round()),
        count => count.filter(|&count| count > 0.0),
    };
    let nulls = problems.skip(entry.number("null_frac"));
    let seen = histogram.iter().chain(common.iter().map(|one| &one.value));
    ColumnStatistics {
        distinct,
        distinct_is_share: stated.is_some_and(|count| count < 0.0),
        width: problems
            .skip(entry.number("avg_width"))
            .filter(|&width| width > 0.0),
        correlation: problems
            .skip(entry.number("correlation"))
            .map(|it| it.clamp(-1.0, 1.0)),
        null_fraction: problems.skip(nulls.map(|nulls| fraction("null_frac", nulls)).transpose()),
        min: seen.clone().min().cloned(),
        max: seen.max().cloned(),
        common,
        histogram,
        ..ColumnStatistics::default()
    }
}

fn common_values(entry: &Entry, ty: DataType) -> Result<Vec<CommonValue>> {
    let texts = entry.array("most_common_vals")?;
    let fractions = entry.fractions("most_common_freqs")?;
    // The values of an array column are arrays themselves.
    if ty.is_opaque() && texts.len() != fractions.len() {
        return Ok(Vec::new());
    }
    if texts.len() != fractions.len() && !texts.is_empty() {
        let (values, frequencies) = (texts.len(), fractions.len());
        let message = format!("{values} common values have {frequencies} frequencies");
        return Err(Error::input(message));
    }
    let mut common = Vec::new();
    for (text, fraction) in texts.iter().zip(fractions) {
        if let Some(text) = text {
            let value = Value::read(text, ty).map_err(|error| error.within("most_common_vals"))?;
            common.push(CommonValue { value, fraction });
        }
    }
    Ok(common)
}

fn histogram(entry: &Entry, ty: DataType) -> Result<Vec<Value>> {
    let mut bounds = Vec::new();
    for text in entry.array("histogram_bounds")?.iter().flatten() {
        bounds.push(Value::read(text, ty).map_err(|error| error.within("histogram_bounds"))?);
    }
    // Text is ordered by the database's collation there, and by its bytes here.
    bounds.sort();
    Ok(bounds)
}
