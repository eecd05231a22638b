//! Variance, covariance, correlation and the median.

use plan::vector::{Data, Vector};
use plan::{AggregateFunction, Result, Value};

use super::accumulator::Accumulator;

fn doubles(vector: &Vector) -> &[f64] {
    if let Data::F64(items) = &vector.data { items } else { &[] }
}

/// Welford's running means and sums of squared deviations, which lose no digits to cancellation.
#[derive(Clone, Copy, Default)]
struct Moment {
    count: f64,
    means: [f64; 2],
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
        Moments { function, states: Vec::new() }
    }
}

impl Accumulator for Moments {
    fn resize(&mut self, groups: usize) {
        self.states.resize(groups, Moment::default());
    }

    fn update(&mut self, groups: &[u32], args: &[Vector]) -> Result<()> {
        let (xs, ys) = (doubles(&args[0]), doubles(&args[args.len() - 1]));
        for ((&group, &x), &y) in groups.iter().zip(xs).zip(ys) {
            let Moment { count, means, squares, product } = &mut self.states[group as usize];
            *count += 1.0;
            let (dx, dy) = (x - means[0], y - means[1]);
            *means = [means[0] + dx / *count, means[1] + dy / *count];
            *squares = [squares[0] + dx * (x - means[0]), squares[1] + dy * (y - means[1])];
            *product += dx * (y - means[1]);
        }
        Ok(())
    }

    fn get(&mut self, group: usize) -> Result<Value> {
        use AggregateFunction::*;
        let Moment { count, squares, product, .. } = self.states[group];
        let divisor = match self.function {
            StddevSamp | VarSamp | CovarSamp => count - 1.0,
            Corr => (squares[0] * squares[1]).sqrt(),
            _ => count,
        };
        Ok(match self.function {
            _ if divisor <= 0.0 => Value::Null,
            StddevSamp | StddevPop => Value::Double((product / divisor).sqrt()),
            _ => Value::Double(product / divisor),
        })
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
        groups.iter().zip(doubles(&args[0])).for_each(|(&group, &n)| self.values[group as usize].push(n));
        self.count += groups.len();
        Ok(())
    }

    fn get(&mut self, group: usize) -> Result<Value> {
        let values = &mut self.values[group];
        let len = values.len();
        let mut nth = |index| *values.select_nth_unstable_by(index, f64::total_cmp).1;
        Ok(if len == 0 { Value::Null } else { Value::Double(nth((len - 1) / 2).midpoint(nth(len / 2))) })
    }

    fn bytes(&self) -> usize {
        size_of_val(self.values.as_slice()) + 8 * self.count
    }
}
