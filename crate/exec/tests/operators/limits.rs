use plan::{DataType, ErrorKind, Join, JoinKind, Op, Plan, Value};

use crate::{Bench, ascending};

/// A cross product of a million million rows, and one of its columns.
fn runaway(bench: &mut Bench) -> (Plan, plan::Expr) {
    let rows: Vec<_> = (0..10_000).map(|n| vec![Value::Int(n)]).collect();
    let (mut plan, columns) = bench.scan(&[DataType::Integer], &rows, None);
    for _ in 0..2 {
        let (other, _) = bench.scan(&[DataType::Integer], &rows, None);
        plan = bench.node(
            Op::Join(Join::new(JoinKind::Inner, Vec::new())),
            [plan, other],
        );
    }
    (plan, columns[0].clone())
}

#[test]
fn a_runaway_join_stops_at_the_memory_limit() {
    let mut bench = Bench::default();
    let (join, column) = runaway(&mut bench);
    let sort = bench.node(Op::Sort(vec![ascending(&column)]), [join.clone()]);
    for plan in [join, sort] {
        let error = bench
            .start(&plan)
            .unwrap()
            .with_memory_limit(8 << 20)
            .finish()
            .unwrap_err();
        assert_eq!(error.kind, ErrorKind::Limit);
        assert!(error.message.contains("8 MB"), "{error}");
    }
}

#[test]
fn a_run_pauses_after_bounded_work_and_a_limit_ends_it_early() {
    let mut bench = Bench::default();
    let (join, _) = runaway(&mut bench);
    let mut execution = bench.start(&join).unwrap();
    assert!(!execution.advance(50).unwrap());
    assert!((1..1_000_000).contains(&execution.metrics().work()));

    let limit = bench.node(
        Op::Limit {
            limit: Some(3),
            offset: 20_000,
        },
        [join.clone()],
    );
    let outcome = bench.start(&limit).unwrap().finish().unwrap();
    assert_eq!(outcome.table.rows(), 3);
    assert!(!outcome.metrics.operator(join.id).unwrap().finished);
}
