//! The running state of an aggregate function, for many groups at once.

use plan::vector::{Vector, VectorBuilder};
use plan::{AggregateFunction, DataType, Result, ScalarFunction, Value};
use vector::kernel;

use super::statistical::{ExactMoments, Medians, Moments};
use super::sums::Sums;
use crate::run::memory::refuse_past;

pub(in crate::run) trait Accumulator {
    /// Makes room for this many groups.
    fn resize(&mut self, groups: usize);

    /// Adds each row to its group. Rows that the function skips, those with a NULL, are already gone.
    fn update(&mut self, groups: &[u32], args: &[Vector]) -> Result<()>;

    fn get(&mut self, group: usize) -> Result<Value>;

    fn bytes(&self) -> usize;

    fn finish(&mut self, groups: usize, ty: DataType) -> Result<Vector> {
        one_by_one(&mut |group| self.get(group), groups, ty)
    }
}

pub(super) fn one_by_one(
    get: &mut dyn FnMut(usize) -> Result<Value>,
    groups: usize,
    ty: DataType,
) -> Result<Vector> {
    let mut values = VectorBuilder::new(ty);
    for group in 0..groups {
        values.push(&get(group)?);
    }
    Ok(values.finish())
}

/// `input` is the type of the first argument, and `ty` that of the result.
pub(in crate::run) fn accumulator(
    function: AggregateFunction,
    input: DataType,
    ty: DataType,
) -> Box<dyn Accumulator> {
    use AggregateFunction::*;
    match function {
        Count | CountStar => Box::new(Counts::default()),
        Sum | Avg if input != DataType::Interval => Box::new(Sums::new(function == Avg, input, ty)),
        Median => Box::new(Medians::default()),
        StddevSamp | StddevPop | VarSamp | VarPop if ty.is_decimal() => {
            Box::new(ExactMoments::new(function))
        }
        StddevSamp | StddevPop | VarSamp | VarPop | Corr | CovarSamp | CovarPop => {
            Box::new(Moments::new(function))
        }
        StringAgg => Box::new(Joined::default()),
        _ => Box::new(Fold {
            function,
            states: Vec::new(),
            text_bytes: 0,
        }),
    }
}

#[derive(Default)]
struct Counts(Vec<i64>);

impl Accumulator for Counts {
    fn resize(&mut self, groups: usize) {
        self.0.resize(groups, 0);
    }

    fn update(&mut self, groups: &[u32], _: &[Vector]) -> Result<()> {
        match self.0.as_mut_slice() {
            [only] => *only += groups.len() as i64,
            counts => groups.iter().for_each(|&group| counts[group as usize] += 1),
        }
        Ok(())
    }

    fn get(&mut self, group: usize) -> Result<Value> {
        Ok(Value::Int(self.0[group]))
    }

    fn bytes(&self) -> usize {
        8 * self.0.len()
    }

    fn finish(&mut self, _: usize, ty: DataType) -> Result<Vector> {
        Ok(Vector::from_ints(ty, std::mem::take(&mut self.0)))
    }
}

/// The functions whose state is one value: extremes, first values, and sums of intervals.
struct Fold {
    function: AggregateFunction,
    /// Each group's value, and how many rows it has had.
    states: Vec<(Value, u64)>,
    text_bytes: usize,
}

impl Accumulator for Fold {
    fn resize(&mut self, groups: usize) {
        self.states.resize(groups, (Value::Null, 0));
    }

    fn update(&mut self, groups: &[u32], args: &[Vector]) -> Result<()> {
        use AggregateFunction::*;
        let input = &args[0];
        let ints = input.ints();
        for (row, &group) in groups.iter().enumerate() {
            let (state, count) = &mut self.states[group as usize];
            *count += 1;
            // Most rows lose, so they are compared where they lie.
            let order = || match (&*state, ints.as_ref().zip(state.stored(input.ty))) {
                (_, Some((ints, best))) => ints[row].cmp(&best),
                (Value::Text(best), _) => input.text(row).cmp(&Some(best)),
                _ => input.get(row).cmp(state),
            };
            let next = match self.function {
                _ if *count == 1 => input.get(row),
                Min | BoolAnd if order().is_lt() => input.get(row),
                Max | BoolOr if order().is_gt() => input.get(row),
                Sum | Avg => kernel::binary(ScalarFunction::Add, state, &input.get(row), input.ty)?,
                _ => continue,
            };
            self.text_bytes += next.as_str().map_or(0, str::len);
            self.text_bytes -= std::mem::replace(state, next).as_str().map_or(0, str::len);
        }
        Ok(())
    }

    fn get(&mut self, group: usize) -> Result<Value> {
        let (state, count) = &self.states[group];
        if self.function == AggregateFunction::Avg && *count > 0 {
            let count = Value::Double(*count as f64);
            return kernel::binary(ScalarFunction::Divide, state, &count, DataType::Interval);
        }
        Ok(state.clone())
    }

    fn bytes(&self) -> usize {
        size_of_val(self.states.as_slice()) + self.text_bytes
    }
}

/// STRING_AGG.
#[derive(Default)]
struct Joined {
    texts: Vec<Option<String>>,
    text_bytes: usize,
}

impl Accumulator for Joined {
    fn resize(&mut self, groups: usize) {
        self.texts.resize(groups, None);
    }

    fn update(&mut self, groups: &[u32], args: &[Vector]) -> Result<()> {
        for (row, &group) in groups.iter().enumerate() {
            let joined = &mut self.texts[group as usize];
            let separator = match args.get(1) {
                _ if joined.is_none() => None,
                Some(separators) => separators.text(row),
                None => Some(","),
            };
            for piece in [separator, args[0].text(row)].into_iter().flatten() {
                self.text_bytes += piece.len();
                refuse_past(self.text_bytes, plan::limits::INTERMEDIATE_BYTES)?;
                joined.get_or_insert_default().push_str(piece);
            }
        }
        Ok(())
    }

    fn get(&mut self, group: usize) -> Result<Value> {
        let joined = self.texts[group].as_deref();
        Ok(joined.map_or(Value::Null, Value::from))
    }

    fn bytes(&self) -> usize {
        size_of_val(self.texts.as_slice()) + 2 * self.text_bytes
    }
}
