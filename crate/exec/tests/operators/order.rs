use plan::{Comparison, DataType, Expr, Op, Value};

use crate::{Bench, KEY_TYPES, ascending, draw, sorted, table};

#[test]
fn sort_and_top_n_are_stable_across_many_batches() {
    let mut random = fastrand::Rng::with_seed(3);
    for (ty, count) in KEY_TYPES
        .into_iter()
        .zip([41_000, 16_384, 8193, 100, 25_000])
    {
        let mut rows = table(&mut random, &[ty], count, 500);
        (0..)
            .zip(&mut rows)
            .for_each(|(arrival, row)| row.push(Value::Int(arrival)));
        let mut bench = Bench::default();
        let (scan, columns) = bench.scan(&[ty, DataType::Integer], &rows, None);
        let (keys, expected) = (vec![ascending(&columns[0])], sorted(rows));
        let sort = bench.node(Op::Sort(keys.clone()), [scan.clone()]);
        assert!(bench.run(&sort).unwrap() == expected, "{ty}");
        let top = bench.node(
            Op::TopN {
                keys,
                partition: 0,
                limit: 30,
                offset: 5,
            },
            [scan],
        );
        assert_eq!(bench.run(&top).unwrap(), expected[5..35], "{ty}");
    }
}

#[test]
fn an_index_scan_reads_just_its_range_in_order() {
    use Comparison::*;
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..300 {
        let types = [KEY_TYPES[round % 5], DataType::Integer];
        let rows = table(&mut random, &types, 60, 6);
        let mut bench = Bench::default();
        let (scan, columns) = bench.scan(&types, &rows, Some(&[0, 1]));
        let comparison =
            [Equal, Less, LessOrEqual, Greater, GreaterOrEqual][random.u32(..5) as usize];
        let bound = std::iter::repeat_with(|| draw(&mut random, types[0], 6))
            .find(|value| !value.is_null())
            .unwrap();
        let predicate = bench.predicate(Expr::compare(
            comparison,
            columns[0].clone(),
            Expr::literal(bound.clone(), types[0]),
        ));
        let plan = bench.node(Op::Filter(vec![predicate]), [scan.clone()]);
        let outcome = bench.start(&plan).unwrap().finish().unwrap();
        let expected = sorted(
            rows.into_iter()
                .filter(|row| !row[0].is_null() && comparison.holds(row[0].cmp(&bound)))
                .collect(),
        );
        assert_eq!(
            outcome.metrics.operator(scan.id).unwrap().scanned,
            expected.len() as u64
        );
        assert_eq!(crate::rows_of(&outcome), expected);
    }
}
