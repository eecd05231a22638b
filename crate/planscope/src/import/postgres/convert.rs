//! From PostgreSQL's fields to our statistics.

use indexmap::IndexMap;
use plan::statistics::{
    ColumnStatistics, CommonCombination, CommonValue, Dependency, DistinctCombinations, ExtendedStatistics,
    TableStatistics,
};
use plan::{ColumnDefinition, DataType, Error, Result, Table, Value};

use super::{Entry, PostgresStatistics, fraction};

impl PostgresStatistics {
    /// Lays what was exported for the table `name` over `statistics`.
    pub fn apply(&self, name: &str, table: &Table, statistics: &mut TableStatistics) -> Result<()> {
        let entries = &self.tables[name];
        if let Some(size) = &entries.size {
            // A table that was never analyzed has −1 rows.
            statistics.rows = size.number("reltuples")?.filter(|&rows| rows >= 0.0).or(statistics.rows);
            statistics.pages = size.number("relpages")?.filter(|&pages| pages > 0.0);
        }
        for (name, entry) in &entries.columns {
            let position = table.column(name)?;
            let column = column(entry, table.columns[position].ty, statistics.rows);
            *statistics.column_mut(position) =
                column.map_err(|error| error.within(format!("{}.{name}", table.name)))?;
        }
        statistics.extended = entries
            .extended
            .values()
            .map(|entry| Ok(extended(entry, table)?.into()))
            .collect::<Result<_>>()?;
        Ok(())
    }

    /// A table of the columns that have statistics, for when no schema declares it.
    pub fn infer_table(&self, name: &str) -> Option<Table> {
        let definition = |(name, entry): (&String, &Entry)| {
            let lists =
                ["most_common_vals", "histogram_bounds"].map(|field| entry.array(field).unwrap_or_default());
            let texts = || lists.iter().flatten().flatten();
            let fits = |ty: &DataType| {
                let is_exact = |text: &String| match (Value::parse(text, *ty), ty) {
                    (None, _) => false,
                    (_, DataType::Boolean) => text == "t" || text == "f",
                    (Some(value), DataType::Integer | DataType::BigInt | DataType::Date) => {
                        value.to_string() == *text
                    }
                    _ => !text.starts_with('0') || text.len() == 1 || text.starts_with("0."),
                };
                texts().next().is_some() && texts().all(is_exact)
            };
            use DataType::*;
            let ty = [Boolean, Integer, BigInt, Double, Date, DataType::TIMESTAMP]
                .into_iter()
                .find(fits)
                .unwrap_or(Text);
            ColumnDefinition { name: name.as_str().into(), ty, nullable: true, default: None }
        };
        let columns: Vec<_> = self.tables[name].columns.iter().map(definition).collect();
        (!columns.is_empty()).then(|| Table::new(name, columns))
    }
}

/// Finds what is wrong with an entry whatever its table, so that the error can name its line.
pub fn check(entry: &Entry) -> Result<()> {
    entry.number("reltuples")?;
    entry.number("relpages")?;
    if entry.get("attname").is_some() {
        column(entry, DataType::Text, None)?;
    }
    entry.array("most_common_vals")?;
    entry.fractions("most_common_freqs").map(drop)
}

fn value(text: &Option<String>, ty: DataType) -> Result<Value> {
    let Some(text) = text else { return Ok(Value::Null) };
    Value::parse(text, ty)
        .ok_or_else(|| Error::input(format!("\"{text}\" in the statistics is not a valid {ty}")))
}

fn column(entry: &Entry, ty: DataType, rows: Option<f64>) -> Result<ColumnStatistics> {
    // PostgreSQL's dates go on to infinity; ours do not.
    let is_finite = |text: &&Option<String>| {
        !(ty.is_temporal() && text.as_deref().is_some_and(|text| text.ends_with("infinity")))
    };
    let (values, fractions) = (entry.array("most_common_vals")?, entry.fractions("most_common_freqs")?);
    if values.len() != fractions.len() && !values.is_empty() && !ty.is_opaque() {
        return Err(Error::input(format!(
            "{} common values have {} frequencies",
            values.len(),
            fractions.len()
        )));
    }
    let common = values.iter().zip(fractions).filter(|(text, _)| is_finite(text));
    let common = common
        .map(|(text, fraction)| Ok(CommonValue { value: value(text, ty)?, fraction }))
        .collect::<Result<Vec<_>>>()?;
    let mut histogram = entry
        .array("histogram_bounds")?
        .iter()
        .filter(is_finite)
        .map(|text| value(text, ty))
        .collect::<Result<Vec<_>>>()?;
    // Text is ordered by the database's collation there, and by its bytes here.
    histogram.sort();
    let seen = || histogram.iter().chain(common.iter().map(|common| &common.value));
    let distinct = match entry.number("n_distinct")? {
        // A negative count is a share of the rows.
        Some(share) if share < 0.0 => rows.map(|rows| (-share * rows).round()),
        count => count.filter(|&count| count > 0.0),
    };
    Ok(ColumnStatistics {
        distinct,
        null_fraction: entry.number("null_frac")?.map(|nulls| fraction("null_frac", nulls)).transpose()?,
        min: seen().min().cloned(),
        max: seen().max().cloned(),
        common,
        histogram,
        ..ColumnStatistics::default()
    })
}

fn extended(entry: &Entry, table: &Table) -> Result<ExtendedStatistics> {
    let columns = entry
        .array("attnames")?
        .iter()
        .flatten()
        .map(|name| table.column(name))
        .collect::<Result<Vec<_>>>()?;
    // Keys look like "3, 4" and "4 => 3". Negative numbers stand for expressions, which we pass over.
    let keyed = |field: &str| -> Result<Vec<(Vec<i32>, f64)>> {
        let pairs: IndexMap<String, f64> = serde_json::from_str(entry.get(field).unwrap_or("{}"))
            .map_err(|error| Error::input(format!("{field} of {} cannot be read: {error}", table.name)))?;
        let numbers =
            |key: &str| key.split([',', '=', '>']).flat_map(|part| part.trim().parse()).collect::<Vec<i32>>();
        Ok(pairs
            .iter()
            .map(|(key, &figure)| (numbers(key), figure))
            .filter(|(key, _)| key.iter().all(|&n| n > 0))
            .collect())
    };
    let (distinct, dependencies) = (keyed("n_distinct")?, keyed("dependencies")?);
    // Dropped columns leave gaps in PostgreSQL's numbers, but the names are listed in their order.
    let mut numbers: Vec<i32> =
        distinct.iter().chain(&dependencies).flat_map(|(key, _)| key).copied().collect();
    numbers.sort_unstable();
    numbers.dedup();
    let position = |number: &i32| match numbers.len() == columns.len() {
        true => numbers.binary_search(number).ok().map(|index| columns[index]),
        false => Some(*number as usize - 1).filter(|position| columns.contains(position)),
    };
    let positions = |key: &[i32]| key.iter().map(position).collect::<Option<Vec<_>>>();

    let (cells, bases) = (entry.array("most_common_vals")?, entry.fractions("most_common_base_freqs")?);
    let fractions = entry.fractions("most_common_freqs")?;
    let mut common = Vec::new();
    if !columns.is_empty() && cells.len() == columns.len() * fractions.len() {
        for ((texts, fraction), base_fraction) in cells.chunks(columns.len()).zip(fractions).zip(bases) {
            let values =
                texts.iter().zip(&columns).map(|(text, &position)| value(text, table.columns[position].ty));
            common.push(CommonCombination {
                values: values.collect::<Result<_>>()?,
                fraction,
                base_fraction,
            });
        }
    }
    let dependency = |(key, degree): &(Vec<i32>, f64)| {
        let mut from = positions(key)?;
        from.pop().map(|to| Dependency { from, to, degree: *degree })
    };
    let combinations = |(key, distinct): &(Vec<i32>, f64)| {
        Some(DistinctCombinations { columns: positions(key)?, distinct: *distinct })
    };
    Ok(ExtendedStatistics {
        distinct: distinct.iter().filter_map(combinations).collect(),
        dependencies: dependencies.iter().filter_map(dependency).collect(),
        common,
        columns,
    })
}
