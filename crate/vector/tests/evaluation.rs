//! Loops over whole arrays must agree with the definitions on single values, errors included.

use plan::{
    ColumnId, Comparison, DataType, Expr, ExprKind, Numeric, ScalarFunction, Value, Vector,
};
use planscope_vector::{Batch, eval, kernel};

const TYPES: [DataType; 8] = [
    DataType::SmallInt,
    DataType::Integer,
    DataType::BigInt,
    DataType::Decimal {
        precision: Some(15),
        scale: 2,
    },
    DataType::Decimal {
        precision: Some(38),
        scale: 6,
    },
    DataType::Numeric,
    DataType::Real,
    DataType::Double,
];

fn column(random: &mut fastrand::Rng, ty: DataType) -> Vec<Value> {
    let bits = random.u32(1..100);
    let signed = random.bool();
    let value = |_| {
        let mut n = random.i128(if signed { -1 << bits } else { 1 }..=1 << bits);
        if let Some(range) = ty.stored_range()
            && ty.whole_digits() < Some(20)
        {
            n = n.clamp((*range.start()).into(), (*range.end()).into());
        }
        match ty {
            _ if random.u32(..8) == 0 => Value::Null,
            DataType::Decimal { scale, .. } => Value::Decimal(Numeric::new(n, scale)),
            DataType::Numeric => Value::Decimal(Numeric::new(n, random.u16(..5))),
            DataType::Real => Value::Real(n as f32 / 8.0),
            DataType::Double => Value::Double(n as f64 / 8.0),
            _ => Value::Int(n as i64),
        }
    };
    (0..5).map(value).collect()
}

#[test]
fn arithmetic_casts_and_comparisons_agree_with_single_values() {
    use ScalarFunction::*;
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..20_000 {
        let types = [(); 2].map(|()| TYPES[random.usize(..TYPES.len())]);
        let values = types.map(|ty| column(&mut random, ty));
        let function = [Add, Subtract, Multiply, Divide, Modulo][round % 5];
        let signature = function.signature(&types).unwrap();
        let batch = Batch::new(
            5,
            [0, 1].map(|side| {
                (
                    ColumnId(side as u32),
                    Vector::from_values(types[side], &values[side]),
                )
            }),
        );
        let args = [0, 1].map(|side| {
            Expr::column(ColumnId(side as u32), types[side]).cast(signature.arguments[side])
        });
        let one = |row: usize| {
            let [a, b] = [0, 1]
                .map(|side| kernel::cast_value(&values[side][row], signature.arguments[side]).ok());
            let (a, b) = (a?, b?);
            if a.is_null() || b.is_null() {
                Some(Value::Null)
            } else {
                kernel::binary(function, &a, &b, signature.result).ok()
            }
        };
        let all = eval::evaluate(
            &Expr::new(ExprKind::Call(function), args, signature.result),
            &batch,
        );
        let context = format!("{function:?} of {values:?} as {types:?}");
        assert_eq!(
            all.ok().map(|all| all.values().collect::<Vec<_>>()),
            (0..5).map(one).collect(),
            "{context}"
        );

        let comparison = [
            Comparison::Less,
            Comparison::GreaterOrEqual,
            Comparison::NotDistinct,
            Comparison::NotEqual,
        ][round % 4];
        let [a, b] = [0, 1].map(|side| Vector::from_values(types[side], &values[side]));
        let one = |(a, b): (&Value, &Value)| {
            if !comparison.is_null_safe() && (a.is_null() || b.is_null()) {
                return Value::Null;
            }
            Value::Boolean(comparison.holds(a.cmp(b)))
        };
        assert!(
            kernel::compare(comparison, &a, &b)
                .values()
                .eq(values[0].iter().zip(&values[1]).map(one)),
            "{context}"
        );
    }
}

#[test]
fn guarded_rows_raise_no_error() {
    let int = |n| Expr::literal(Value::Int(n), DataType::Integer);
    let x = Expr::column(ColumnId(0), DataType::Integer);
    let batch = Batch::new(
        3,
        [(
            ColumnId(0),
            Vector::from_values(DataType::Integer, &[0, 5, 20].map(Value::Int)),
        )],
    );
    let quotient = Expr::new(
        ExprKind::Call(ScalarFunction::Divide),
        [int(10), x.clone()],
        DataType::Integer,
    );
    let is_zero = Expr::compare(Comparison::Equal, x.clone(), int(0));
    let positive = Expr::compare(Comparison::Greater, quotient.clone(), int(0));
    let values = |expr: &Expr| {
        eval::evaluate(expr, &batch)
            .unwrap()
            .values()
            .map(|value| value.to_string())
            .collect::<Vec<_>>()
    };

    assert_eq!(
        eval::evaluate(&quotient, &batch).unwrap_err().message,
        "division by zero"
    );
    assert_eq!(
        values(&Expr::new(
            ExprKind::Case,
            [is_zero.clone(), int(-1), quotient.clone()],
            x.ty
        )),
        ["-1", "2", "0"]
    );
    assert_eq!(
        values(&Expr::new(ExprKind::Coalesce, [x.clone(), quotient], x.ty)),
        ["0", "5", "20"]
    );
    assert_eq!(
        values(&Expr::or([is_zero.clone(), positive.clone()])),
        ["true", "true", "false"]
    );
    let both = Expr::and([is_zero.negate(), positive]);
    assert_eq!(values(&both), ["false", "true", "false"]);
    assert_eq!(eval::select(&both, &batch).unwrap(), [1]);
}

#[test]
fn like_agrees_with_backtracking() {
    fn like(text: &[char], pattern: &[char]) -> bool {
        match (pattern, text) {
            ([], _) => text.is_empty(),
            (['%', rest @ ..], _) => (0..=text.len()).any(|skipped| like(&text[skipped..], rest)),
            ([wanted, rest @ ..], [first, others @ ..]) => {
                (*wanted == '_' || wanted == first) && like(others, rest)
            }
            _ => false,
        }
    }
    let mut random = fastrand::Rng::with_seed(2);
    let mut word = |letters: u32| {
        (0..random.u32(..6))
            .map(|_| ['a', 'é', '%', '_'][random.u32(..letters) as usize])
            .collect::<Vec<_>>()
    };
    for _ in 0..20_000 {
        let (text, pattern) = (word(2), word(4));
        let args = [&text, &pattern]
            .map(|word| Expr::literal(String::from_iter(word).as_str().into(), DataType::Text));
        let result = eval::constant(&Expr::new(
            ExprKind::Call(ScalarFunction::Like),
            args,
            DataType::Boolean,
        ));
        assert_eq!(
            result.unwrap(),
            Value::Boolean(like(&text, &pattern)),
            "{text:?} LIKE {pattern:?}"
        );
    }
}
