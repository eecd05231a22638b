use std::collections::BTreeMap;

use plan::vector::NO_ROW;
use plan::{DataType, Value, Vector};
use planscope_exec::key::Groups;

use crate::{KEY_TYPES, Row, table};

fn columns(types: &[DataType], rows: &[Row]) -> Vec<Vector> {
    (0..types.len())
        .map(|column| Vector::from_values(types[column], rows.iter().map(|row| &row[column])))
        .collect()
}

/// Later batches hold ever more values, so the table moves between its layouts.
#[test]
fn keys_are_numbered_as_a_map_would_number_them() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..60 {
        let types: Vec<_> = (0..random.u32(1..4))
            .map(|_| KEY_TYPES[random.u32(..5) as usize])
            .collect();
        let (mut groups, mut expected) = (Groups::new(types.len()), BTreeMap::<Row, u32>::new());
        for batch in 0..14 {
            let rows = table(&mut random, &types, 150, 2 << (batch * 2));
            let known: Vec<u32> = rows
                .iter()
                .map(|row| expected.get(row).copied().unwrap_or(NO_ROW))
                .collect();
            assert_eq!(
                groups.find(&columns(&types, &rows), rows.len()),
                known,
                "{types:?}"
            );
            let number = |row: &Vec<Value>| {
                let next = expected.len() as u32;
                *expected.entry(row.clone()).or_insert(next)
            };
            assert_eq!(
                groups.assign(&columns(&types, &rows)),
                rows.iter().map(number).collect::<Vec<_>>(),
                "{types:?}"
            );
        }
    }
}
