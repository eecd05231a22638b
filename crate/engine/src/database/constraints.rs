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
        let is_key = table
            .primary_key
            .iter()
            .flatten()
            .any(|&key| key == position);
        let is_required = (is_key || !definition.nullable) && definition.unknown.is_none();
        let first_null = column
            .valid
            .as_ref()
            .filter(|_| is_required)
            .and_then(|valid| valid.iter().position(|valid| !valid));
        if let Some(row) = first_null {
            return Err(Violation {
                row,
                message: format!("{}.{} may not be NULL", table.name, definition.name),
            });
        }
    }
    for key in table.keys() {
        let columns = pick(rows, key);
        let mut seen = vec![false; rows.rows()];
        for (row, group) in Groups::new(key.len())
            .assign(&columns)
            .into_iter()
            .enumerate()
        {
            if std::mem::replace(&mut seen[group as usize], true) && !has_null(&columns, row) {
                let message = format!(
                    "{} already has a row with the key {}",
                    table.name,
                    describe(table, key, &columns, row)
                );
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
    match groups.assign(&wanted).iter().enumerate().find(is_orphan) {
        None => Ok(()),
        Some((row, _)) => {
            let (child, key) = (&table.name, describe(table, &key.columns, &columns, row));
            let lack = if parent_rows.rows() == 0 {
                "has no rows: load both tables together"
            } else {
                "has no such row"
            };
            Err(Violation {
                row,
                message: format!(
                    "{child} has {key}, but {}, which it references, {lack}",
                    parent.name
                ),
            })
        }
    }
}

fn in_lower_case(column: &Vector) -> Vector {
    let lower = |value: Value| {
        value
            .as_str()
            .map_or(Value::Null, |text| text.to_lowercase().as_str().into())
    };
    Vector::from_values(
        DataType::Text,
        &column.values().map(lower).collect::<Vec<_>>(),
    )
}

fn pick(rows: &exec::Table, positions: &[usize]) -> Vec<Vector> {
    positions
        .iter()
        .map(|&position| rows.column(position).clone())
        .collect()
}

fn has_null(columns: &[Vector], row: usize) -> bool {
    columns.iter().any(|column| column.is_null(row))
}

fn describe(table: &Table, key: &[usize], columns: &[Vector], row: usize) -> String {
    let part = |(&position, column): (&usize, &Vector)| {
        format!(
            "{} = {}",
            table.columns[position].name,
            column.get(row).to_sql()
        )
    };
    key.iter()
        .zip(columns)
        .map(part)
        .collect::<Vec<_>>()
        .join(", ")
}
