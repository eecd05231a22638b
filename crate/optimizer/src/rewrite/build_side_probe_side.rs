//! Chooses the input that a join keeps in memory: the one that takes fewer bytes.
//!
//! Only an inner join may simply exchange its inputs. Any other keeps them in place, and is told which
//! one builds.

use plan::{DataType, Identities, Join, JoinKind, JoinMethod, Op, Plan, Result, Side};

use crate::Context;
use crate::estimate::PlanEstimator;
use crate::pipeline::{Mention, Sentence, Tables, rules};

rules! { SWAP = "smaller_side_builds": "A ⋈ B → B ⋈ A, if B takes more bytes" }

/// For each stored row: its hash, and its slot in the table.
const ROW_OVERHEAD: usize = 8 + 24;
/// A lone table on the right pays this much more, since building on the left ends a pipeline of joins.
const PIPELINE_FACTOR: f64 = 1.15;

pub fn run(root: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(choose(root, &cx.estimator(root), cx).0)
}

/// Also returns whether the plan holds a join.
fn choose(plan: &Plan, estimator: &PlanEstimator, cx: &mut Context) -> (Plan, bool) {
    let mut has_join = smallvec::SmallVec::<[bool; 2]>::new();
    let chosen = plan.map_inputs(&mut |input| {
        let (input, joins) = choose(input, estimator, cx);
        has_join.push(joins);
        input
    });
    let Some(join) = plan.as_join() else {
        return (chosen, has_join.contains(&true));
    };
    let is_free =
        join.method == JoinMethod::Hash && join.build == Side::Right && join.domain.is_none();
    let is_swappable = match join.kind {
        JoinKind::Inner | JoinKind::Left | JoinKind::Right | JoinKind::Full => true,
        JoinKind::Semi | JoinKind::Anti => plan.is_hash_join(),
        JoinKind::NullAwareAnti | JoinKind::Mark(_) | JoinKind::Single => false,
    };
    if !is_free || !is_swappable || cx.findings.searches().has_fixed_sides(plan.id) {
        return (chosen, true);
    }
    let [left, mut right] = [0, 1].map(|side| {
        let input = &plan.inputs[side];
        Table {
            input,
            rows: estimator.rows(input),
            width: width(input, &cx.ids),
            factor: 1.0,
        }
    });
    if has_join[..] == [true, false] {
        right.factor = PIPELINE_FACTOR;
    }
    if right.bytes() <= left.bytes() {
        let sentence = "A hash table on {}, and one on {}, so the right side stays the build side.";
        cx.declined(&SWAP, plan, sentence, &[&right, &left]);
        return (chosen, true);
    }
    let swapped = match join.kind {
        JoinKind::Inner => chosen.with_inputs(chosen.inputs.iter().rev().cloned()),
        _ => chosen.with_op(Op::Join(Join {
            build: Side::Left,
            ..join.clone()
        })),
    };
    let sentence = "A hash table on {}, but one on {}, so that becomes the build side.";
    let swapped = cx.applied(&SWAP, plan, swapped, sentence, &[&right, &left]);
    (swapped, true)
}

/// The hash table that one input would need.
struct Table<'a> {
    input: &'a Plan,
    rows: f64,
    width: usize,
    factor: f64,
}

impl Table<'_> {
    fn bytes(&self) -> f64 {
        self.rows * self.width as f64 * self.factor
    }
}

impl Mention for Table<'_> {
    fn mention(&self, sentence: &mut Sentence) {
        // A fraction of a row keeps its digits here, for the product to be checked.
        let template = match plan::caption::number(self.rows).as_str() {
            "1" => "{} costs {} row × {} bytes",
            _ => "{} costs {} rows × {} bytes",
        };
        sentence.write(template, &[&Tables(self.input), &self.rows, &self.width]);
        if self.factor != 1.0 {
            sentence.write(" × {}", &[&self.factor]);
        }
        sentence.write(" = ", &[]);
        sentence.add(|caption| caption.number_as(plan::Role::Strong, self.bytes()));
    }
}

/// Bytes for a row, counted as DuckDB counts them.
fn width(plan: &Plan, ids: &Identities) -> usize {
    let values: usize = plan.output().iter().map(|id| bytes_of(ids[id].ty)).sum();
    let columns = plan.output().len() + 1;
    values + columns.div_ceil(8) + 2 * columns + ROW_OVERHEAD
}

fn bytes_of(ty: DataType) -> usize {
    use DataType::*;
    match ty {
        Null | Boolean | Enum(_) => 1,
        SmallInt => 2,
        Integer | Real | Date => 4,
        BigInt | Double | Money | Time(_) | Timestamp(_) | TimestampTz(_) => 8,
        Decimal { precision, .. } => match precision {
            Some(..=4) => 2,
            Some(5..=9) => 4,
            Some(10..=18) => 8,
            _ => 16,
        },
        DataType::Numeric | Interval | Uuid => 16,
        Text | Varchar(_) | Char(_) | Bytes | Opaque(_) => 16 + 8,
    }
}
