//! The executor's operators, on plans built by hand and checked against brute force.

mod bloom;
mod groups;
mod joins;
mod limits;
mod order;

use std::sync::Arc;

use plan::{
    ColumnId, ColumnInfo, DataType, Expr, Identities, Index, Op, Plan, Predicate, Result, Scan,
    SortKey, Span, TableId, Value,
};
use planscope_exec::{Execution, Finished, Storage, TableBuilder};

type Row = Vec<Value>;

#[derive(Default)]
struct Bench {
    ids: Identities,
    storage: Storage,
}

impl Bench {
    /// A scan of a new table, and its columns.
    fn scan(
        &mut self,
        types: &[DataType],
        rows: &[Row],
        index: Option<&[usize]>,
    ) -> (Plan, Vec<Expr>) {
        let table = plan::Table {
            id: TableId(self.ids.node_count() as u32),
            ..plan::Table::new("t", Vec::new())
        };
        let mut builder = TableBuilder::new(types.iter().copied());
        rows.iter().for_each(|row| builder.push_row(row));
        self.storage.insert(table.id, builder.finish());
        let ids: Vec<ColumnId> = types.iter().map(|&ty| self.column(ty)).collect();
        let index = index.map(|columns| Index {
            name: "i".into(),
            columns: columns.to_vec(),
        });
        let scan = Scan {
            table: Arc::new(table),
            alias: "t".into(),
            columns: ids.iter().copied().zip(0..).collect(),
            index,
        };
        (
            self.node(Op::Scan(scan), []),
            ids.iter().map(|&id| self.ids.reference(id)).collect(),
        )
    }

    fn column(&mut self, ty: DataType) -> ColumnId {
        self.ids.column(ColumnInfo::computed("c", ty))
    }

    fn node<const N: usize>(&mut self, op: Op, inputs: [Plan; N]) -> Plan {
        Plan::new(self.ids.node(), Span::NONE, op, inputs)
    }

    fn predicate(&mut self, expr: Expr) -> Predicate {
        self.ids.predicate(expr, Span::NONE)
    }

    fn start(&self, plan: &Plan) -> Result<Execution> {
        Execution::new(
            plan,
            &plan.output().iter().collect::<Vec<_>>(),
            &self.ids,
            &self.storage,
        )
    }

    fn run(&self, plan: &Plan) -> Result<Vec<Row>> {
        self.start(plan)?.finish().map(|outcome| rows_of(&outcome))
    }
}

fn rows_of(outcome: &Finished) -> Vec<Row> {
    (0..outcome.table.rows())
        .map(|row| outcome.table.row(row))
        .collect()
}

fn ascending(expr: &Expr) -> SortKey {
    SortKey {
        expr: expr.clone(),
        descending: false,
        nulls_first: false,
    }
}

/// One of `distinct` values of the type, or now and then NULL. Wide types spread them over their range.
fn draw(random: &mut fastrand::Rng, ty: DataType, distinct: u32) -> Value {
    let n = i64::from(random.u32(..distinct));
    match ty {
        _ if random.u32(..6) == 0 => Value::Null,
        DataType::Integer => Value::Int(n - 2),
        DataType::BigInt => {
            Value::Int(i64::MIN.wrapping_add(n.wrapping_mul(0x1234_5678_9ABC_DEF1)))
        }
        DataType::Decimal { scale, .. } => {
            Value::Decimal(plan::Numeric::new(i128::from(n - 1) << (n % 3 * 40), scale))
        }
        DataType::Double => Value::Double(
            [f64::NAN, 0.0, -0.0]
                .get(n as usize)
                .copied()
                .unwrap_or(n as f64 / 4.0),
        ),
        _ => "ab"
            .repeat(n as usize % 3)
            .chars()
            .chain(n.to_string().chars().skip(1))
            .collect::<String>()
            .as_str()
            .into(),
    }
}

const KEY_TYPES: [DataType; 5] = [
    DataType::Integer,
    DataType::BigInt,
    DataType::Decimal {
        precision: Some(38),
        scale: 2,
    },
    DataType::Double,
    DataType::Text,
];

fn table(random: &mut fastrand::Rng, types: &[DataType], rows: u32, distinct: u32) -> Vec<Row> {
    (0..rows)
        .map(|_| types.iter().map(|&ty| draw(random, ty, distinct)).collect())
        .collect()
}

fn sorted(mut rows: Vec<Row>) -> Vec<Row> {
    rows.sort();
    rows
}
