use plan::{Comparison, DataType, Expr, Join, JoinKind, JoinMethod, Op, Side, Value};

use crate::{Bench, KEY_TYPES, Row, ascending, rows_of, sorted, table};

/// A comparison of a column of the left rows with the same column of the right rows.
type Test = (usize, Comparison);

fn holds((column, comparison): Test, left: &Row, right: &Row) -> Option<bool> {
    let (a, b) = (&left[column], &right[column]);
    (comparison.is_null_safe() || !(a.is_null() || b.is_null())).then(|| comparison.holds(a.cmp(b)))
}

/// The join by its definition. `None` if a single join finds two matches.
fn brute_force(
    kind: JoinKind,
    conditions: &[Test],
    test: Option<Test>,
    left: &[Row],
    right: &[Row],
) -> Option<Vec<Row>> {
    let matches = |a: &Row, b: &Row| {
        conditions
            .iter()
            .all(|&condition| holds(condition, a, b) == Some(true))
    };
    let (nulls, mut rows) = (vec![Value::Null; 3], Vec::new());
    for a in left {
        let found: Vec<&Row> = right.iter().filter(|b| matches(a, b)).collect();
        let results: Vec<_> = found
            .iter()
            .map(|b| test.map_or(Some(true), |test| holds(test, a, b)))
            .collect();
        let mark = if results.contains(&Some(true)) {
            Some(true)
        } else {
            (!results.contains(&None)).then_some(false)
        };
        match kind {
            JoinKind::Single if found.len() > 1 => return None,
            JoinKind::Semi | JoinKind::Anti | JoinKind::NullAwareAnti => {
                if mark == Some(kind == JoinKind::Semi) {
                    rows.push(a.clone());
                }
            }
            JoinKind::Mark(_) => {
                rows.push([&a[..], &[mark.map_or(Value::Null, Value::Boolean)]].concat())
            }
            _ if found.is_empty() && kind.pads(Side::Right) => rows.push([&a[..], &nulls].concat()),
            _ => rows.extend(found.iter().map(|b| [&a[..], b].concat())),
        }
    }
    let unmatched = right
        .iter()
        .filter(|b| kind.pads(Side::Left) && !left.iter().any(|a| matches(a, b)));
    rows.extend(unmatched.map(|b| [&nulls[..], b].concat()));
    Some(rows)
}

#[test]
fn every_kind_and_method_agrees_with_its_definition() {
    use Comparison::*;
    use JoinKind::*;
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..4000 {
        let types = [(); 3].map(|()| KEY_TYPES[random.u32(..5) as usize]);
        // A few joins are large enough that their pairs fill several batches.
        let most = if round % 100 == 0 { 400 } else { 12 };
        let [left, right] = [random.u32(..most), random.u32(..most)]
            .map(|rows| table(&mut random, &types, rows, 5));
        let method = [
            JoinMethod::Hash,
            JoinMethod::Hash,
            JoinMethod::BlockLoop,
            JoinMethod::Merge,
            JoinMethod::Index,
        ][round % 5];
        let mut comparison =
            || [Equal, Equal, NotDistinct, Less, NotEqual][random.u32(..5) as usize];
        let mut conditions = vec![(0, comparison()), (1, comparison())];
        let test = (2, comparison());
        conditions.truncate(random.u32(..3) as usize);
        if method == JoinMethod::Merge {
            conditions.insert(0, (0, Equal));
        }

        let mut bench = Bench::default();
        let (mut left_plan, a) = bench.scan(&types, &left, None);
        let (mut right_plan, b) = bench.scan(
            &types,
            &right,
            (method == JoinMethod::Index).then_some(&[0, 1]),
        );
        if method == JoinMethod::Merge {
            left_plan = bench.node(Op::Sort(vec![ascending(&a[0])]), [left_plan]);
            right_plan = bench.node(Op::Sort(vec![ascending(&b[0])]), [right_plan]);
        }
        let kinds = [
            Inner,
            Left,
            Semi,
            Anti,
            NullAwareAnti,
            Mark(bench.column(DataType::Boolean)),
            Single,
            Right,
            Full,
        ];
        let kind = kinds[random.u32(..if method == JoinMethod::Index { 7 } else { 9 }) as usize];
        let test = (matches!(kind, NullAwareAnti | Mark(_)) && random.u32(..4) > 0).then_some(test);
        let build = if method != JoinMethod::Index && random.bool() {
            Side::Left
        } else {
            Side::Right
        };
        let mut predicate = |(column, comparison): Test| {
            bench.predicate(Expr::compare(
                comparison,
                a[column].clone(),
                b[column].clone(),
            ))
        };
        let plain = Join::new(
            kind,
            conditions.iter().copied().map(&mut predicate).collect(),
        );
        let join = Join {
            test: test.map(predicate),
            build,
            method,
            ..plain
        };
        let plan = bench.node(Op::Join(join), [left_plan, right_plan]);

        let expected = brute_force(kind, &conditions, test, &left, &right).map(sorted);
        let actual = bench.run(&plan).map(sorted);
        assert_eq!(
            actual.ok(),
            expected,
            "round {round}: {kind:?} {method:?} {build:?} {conditions:?} {test:?}"
        );
    }
}

#[test]
fn an_index_join_looks_each_key_up_once() {
    let mut bench = Bench::default();
    let numbers = |count: i64, distinct: i64| {
        (0..count)
            .map(|n| vec![Value::Int(n % distinct)])
            .collect::<Vec<_>>()
    };
    let (left, a) = bench.scan(&[DataType::Integer], &numbers(20_000, 7), None);
    let (right, b) = bench.scan(&[DataType::Integer], &numbers(1000, 1000), Some(&[0]));
    let condition = bench.predicate(Expr::compare(Comparison::Equal, a[0].clone(), b[0].clone()));
    let join = Join {
        method: JoinMethod::Index,
        ..Join::new(JoinKind::Inner, vec![condition])
    };
    let plan = bench.node(Op::Join(join), [left, right]);
    let outcome = bench.start(&plan).unwrap().finish().unwrap();
    let counters = outcome.metrics.operator(plan.id).unwrap();
    assert_eq!(
        (counters.lookups, counters.saved_lookups, counters.built),
        (7, 19_993, 0)
    );
    assert_eq!(rows_of(&outcome).len(), 20_000);
}

#[test]
fn a_merge_join_refuses_unsorted_input() {
    let mut bench = Bench::default();
    let rows = [2, 1].map(|n| vec![Value::Int(n)]);
    let [(left, a), (right, b)] = [(); 2].map(|()| bench.scan(&[DataType::Integer], &rows, None));
    let condition = bench.predicate(Expr::compare(Comparison::Equal, a[0].clone(), b[0].clone()));
    let join = Join {
        method: JoinMethod::Merge,
        ..Join::new(JoinKind::Inner, vec![condition])
    };
    let plan = bench.node(Op::Join(join), [left, right]);
    assert!(bench.run(&plan).unwrap_err().message.contains("not sorted"));
}
