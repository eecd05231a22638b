//! Checks rows against what their table declares. Rewrites rely on keys, so none is taken on trust.

use exec::key::Groups;
use plan::{DataType, ForeignKey, Table, Value, Vector};

/// A row that breaks a constraint, and how.
pub struct Violation {
    pub row: usize,
    pub message: String,
}

/// NOT NULL, the primary key and the unique constraints.
pub fn check_own(table: &Table, rows: &exec::Table) -> Result<(), Violation> {
    for (position, (definition, column)) in table.columns.iter().zip(rows.columns()).enumerate() {
        let primary_key = table.primary_key.as_deref().unwrap_or_default();
        let is_key = primary_key.contains(&position);
        let is_required = (is_key || !definition.nullable) && definition.unknown.is_none();
        if is_required
            && let Some(valid) = &column.valid
            && let Some(row) = valid.iter().position(|valid| !valid)
        {
            let message = format!("{}.{} may not be NULL", table.name, definition.name);
            return Err(Violation { row, message });
        }
    }
    for key in table.keys() {
        let columns = pick(rows, key);
        let mut seen = vec![false; rows.rows()];
        let groups = Groups::new(key.len()).assign(&columns);
        for (row, group) in groups.into_iter().enumerate() {
            if std::mem::replace(&mut seen[group as usize], true) && !has_null(&columns, row) {
                let key = describe(table, key, &columns, row);
                let message = format!("{} already has a row with the key {key}", table.name);
                return Err(Violation { row, message });
            }
        }
    }
    Ok(())
}

pub fn check_reference(
    (table, rows): (&Table, &exec::Table),
    key: &ForeignKey,
    (parent, parent_rows): (&Table, &exec::Table),
) -> Result<(), Violation> {
    let columns = pick(rows, &key.columns);
    let (mut wanted, mut offered) = (columns.clone(), pick(parent_rows, &key.referenced));
    for (a, b) in wanted.iter_mut().zip(&mut offered) {
        if b.ty == DataType::Opaque("citext") {
            (*a, *b) = (in_lower_case(a), in_lower_case(b));
        }
        let ty = DataType::compared(a.ty, b.ty).unwrap_or(DataType::Text);
        for column in [a, b] {
            *column = vector::kernel::cast(column, ty).map_err(|error| Violation {
                row: 0,
                message: error.message.clone(),
            })?;
        }
    }
    let mut groups = Groups::new(key.columns.len());
    groups.assign(&offered);
    let known = groups.len();
    let is_orphan =
        |&(row, &group): &(usize, &u32)| group as usize >= known && !has_null(&columns, row);
    let Some((row, _)) = groups.assign(&wanted).iter().enumerate().find(is_orphan) else {
        return Ok(());
    };
    let key = describe(table, &key.columns, &columns, row);
    let lack = match parent_rows.rows() {
        0 => "has no rows: load both tables together",
        _ => "has no such row",
    };
    let (child, parent) = (&table.name, &parent.name);
    let message = format!("{child} has {key}, but {parent}, which it references, {lack}");
    Err(Violation { row, message })
}

fn in_lower_case(column: &Vector) -> Vector {
    let lower = |value: Value| match value.as_str() {
        Some(text) => text.to_lowercase().as_str().into(),
        None => Value::Null,
    };
    let values: Vec<Value> = column.values().map(lower).collect();
    Vector::from_values(DataType::Text, &values)
}

fn pick(rows: &exec::Table, positions: &[usize]) -> Vec<Vector> {
    let column = |&position: &usize| rows.column(position).clone();
    positions.iter().map(column).collect()
}

fn has_null(columns: &[Vector], row: usize) -> bool {
    columns.iter().any(|column| column.is_null(row))
}

fn describe(table: &Table, key: &[usize], columns: &[Vector], row: usize) -> String {
    let mut parts = Vec::new();
    for (&position, column) in key.iter().zip(columns) {
        let name = &table.columns[position].name;
        parts.push(format!("{name} = {}", column.get(row).to_sql()));
    }
    parts.join(", ")
}
