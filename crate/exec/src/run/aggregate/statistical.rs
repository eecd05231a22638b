//! Variance, covariance, correlation and the median.

use plan::vector::{Data, Vector};
use plan::{AggregateFunction, Error, Numeric, Result, Value};

use super::accumulator::Accumulator;

fn doubles(vector: &Vector) -> &[f64] {
    match &vector.data {
        Data::F64(items) => items,
        _ => &[],
    }
}

/// Youngs and Cramer's running sums of squared deviations, which lose no digits to cancellation.
#[derive(Clone, Copy, Default)]
struct Moment {
    count: f64,
    sums: [f64; 2],
    squares: [f64; 2],
    product: f64,
}

/// A variance is a column's covariance with itself.
pub(super) struct Moments {
    function: AggregateFunction,
    states: Vec<Moment>,
}

impl Moments {
    pub fn new(function: AggregateFunction) -> Moments {
        let states = Vec::new();
        Moments { function, states }
    }
}

impl Accumulator for Moments {
    fn resize(&mut self, groups: usize) {
        self.states.resize(groups, Moment::default());
    }

    fn update(&mut self, groups: &[u32], args: &[Vector]) -> Result<()> {
        let (xs, ys) = (doubles(&args[0]), doubles(&args[args.len() - 1]));
        for ((&group, &x), &y) in groups.iter().zip(xs).zip(ys) {
            let Moment {
                count,
                sums,
                squares,
                product,
            } = &mut self.states[group as usize];
            *count += 1.0;
            *sums = [sums[0] + x, sums[1] + y];
            let (dx, dy) = (x * *count - sums[0], y * *count - sums[1]);
            let pairs = (*count * (*count - 1.0)).max(1.0);
            *squares = [squares[0] + dx * dx / pairs, squares[1] + dy * dy / pairs];
            *product += dx * dy / pairs;
            if squares.iter().any(|square| square.is_infinite()) && x.is_finite() && y.is_finite() {
                let message = format!("{} is out of range for DOUBLE", self.function.name());
                return Err(Error::execution(message));
            }
        }
        Ok(())
    }

    fn get(&mut self, group: usize) -> Result<Value> {
        use AggregateFunction::*;
        let state = self.states[group];
        let divisor = match self.function {
            StddevSamp | VarSamp | CovarSamp => state.count - 1.0,
            Corr => (state.squares[0] * state.squares[1]).sqrt(),
            _ => state.count,
        };
        Ok(match self.function {
            _ if divisor <= 0.0 => Value::Null,
            StddevSamp | StddevPop => Value::Double((state.product / divisor).sqrt()),
            _ => Value::Double(state.product / divisor),
        })
    }

    fn bytes(&self) -> usize {
        size_of_val(self.states.as_slice())
    }
}

#[derive(Clone, Default)]
struct ExactMoment {
    count: i64,
    sum: Numeric,
    squares: Numeric,
}

/// The variance of exact numbers is (n Σx² − (Σx)²) / n², with one rounding.
pub(super) struct ExactMoments {
    function: AggregateFunction,
    states: Vec<ExactMoment>,
}

impl ExactMoments {
    pub fn new(function: AggregateFunction) -> ExactMoments {
        let states = Vec::new();
        ExactMoments { function, states }
    }
}

impl Accumulator for ExactMoments {
    fn resize(&mut self, groups: usize) {
        self.states.resize(groups, ExactMoment::default());
    }

    fn update(&mut self, groups: &[u32], args: &[Vector]) -> Result<()> {
        for (&group, value) in groups.iter().zip(args[0].values()) {
            let state = &mut self.states[group as usize];
            let x = value.as_numeric().unwrap_or_default();
            state.count += 1;
            state.squares = state.squares.plus(&x.times(&x)?);
            state.sum = state.sum.plus(&x);
        }
        Ok(())
    }

    fn get(&mut self, group: usize) -> Result<Value> {
        use AggregateFunction::*;
        let state = &self.states[group];
        let freedom = state.count - i64::from(matches!(self.function, StddevSamp | VarSamp));
        if freedom <= 0 {
            return Ok(Value::Null);
        }
        let (count, sum) = (Numeric::from(state.count), &state.sum);
        let spread = count.times(&state.squares)?.minus(&sum.times(sum)?);
        if spread.is_zero() {
            return Ok(Value::Decimal(Numeric::default()));
        }
        let variance = spread.divided_by(&count.times(&freedom.into())?)?;
        Ok(Value::Decimal(match self.function {
            StddevSamp | StddevPop => variance.sqrt_to(variance.scale()),
            _ => variance,
        }))
    }

    fn bytes(&self) -> usize {
        size_of_val(self.states.as_slice())
    }
}

#[derive(Default)]
pub(super) struct Medians {
    values: Vec<Vec<f64>>,
    count: usize,
}

impl Accumulator for Medians {
    fn resize(&mut self, groups: usize) {
        self.values.resize(groups, Vec::new());
    }

    fn update(&mut self, groups: &[u32], args: &[Vector]) -> Result<()> {
        for (&group, &n) in groups.iter().zip(doubles(&args[0])) {
            self.values[group as usize].push(n);
        }
        self.count += groups.len();
        Ok(())
    }

    fn get(&mut self, group: usize) -> Result<Value> {
        let values = &mut self.values[group];
        let len = values.len();
        if len == 0 {
            return Ok(Value::Null);
        }
        let mut nth = |index| *values.select_nth_unstable_by(index, f64::total_cmp).1;
        Ok(Value::Double(nth((len - 1) / 2).midpoint(nth(len / 2))))
    }

    fn bytes(&self) -> usize {
        size_of_val(self.values.as_slice()) + 8 * self.count
    }
}
