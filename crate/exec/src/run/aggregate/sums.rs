//! SUM and AVG of numbers and money.

use plan::vector::{Data, Vector};
use plan::{DataType, Error, Numeric, Result, Value};
use vector::kernel;

use super::accumulator::{Accumulator, one_by_one};

#[derive(Clone, Copy, Default)]
struct Tally {
    /// The part of an exact sum that is not in `Sums::wide`, without its point.
    sum: i64,
    count: i64,
}

/// Exact sums stay in 64 bits for as long as the inputs' bounds prove that safe.
pub(super) struct Sums {
    average: bool,
    input: DataType,
    ty: DataType,
    narrow: Vec<Tally>,
    /// No sum in `narrow` is further from zero.
    reach: u64,
    wide: Vec<Numeric>,
    floats: Vec<f64>,
}

impl Sums {
    pub fn new(average: bool, input: DataType, ty: DataType) -> Sums {
        let (narrow, wide, floats) = Default::default();
        Sums {
            average,
            input,
            ty,
            narrow,
            reach: 0,
            wide,
            floats,
        }
    }

    fn scale(&self) -> u16 {
        match self.input {
            DataType::Money => 2,
            ty => ty.fixed_scale().unwrap_or(0),
        }
    }

    /// Makes sure that adding `added` to any narrow sum cannot overflow it, if that can be done.
    fn make_room(&mut self, added: u64) -> bool {
        const LIMIT: u64 = i64::MAX as u64;
        // Moving every sum must cost less than the rows that it makes room for.
        if added > LIMIT / 64 {
            return false;
        }
        if self.reach + added > LIMIT {
            let scale = self.scale();
            self.wide.resize(self.narrow.len(), Numeric::default());
            for (wide, tally) in self.wide.iter_mut().zip(&mut self.narrow) {
                *wide = wide.plus(&Numeric::new(std::mem::take(&mut tally.sum), scale));
            }
            self.reach = 0;
        }
        self.reach += added;
        true
    }

    fn add_narrow<T: Copy + Into<i64>>(&mut self, groups: &[u32], items: &[T]) {
        match self.narrow.as_mut_slice() {
            [Tally { sum, count }] => {
                *sum += items.iter().map(|&n| n.into()).sum::<i64>();
                *count += items.len() as i64;
            }
            tallies => groups.iter().zip(items).for_each(|(&group, &n)| {
                let tally = &mut tallies[group as usize];
                tally.sum += n.into();
                tally.count += 1;
            }),
        }
    }

    fn add_wide(&mut self, groups: &[u32], numbers: &[Numeric]) {
        self.wide.resize(self.narrow.len(), Numeric::default());
        for (&group, number) in groups.iter().zip(numbers) {
            let sum = &mut self.wide[group as usize];
            *sum = sum.plus(number);
            self.narrow[group as usize].count += 1;
        }
    }

    fn add_floats(&mut self, groups: &[u32], items: &[f64]) -> Result<()> {
        self.floats.resize(self.narrow.len(), 0.0);
        for (&group, &n) in groups.iter().zip(items) {
            let sum = &mut self.floats[group as usize];
            let tally = &mut self.narrow[group as usize];
            let is_first = tally.count == 0 && !self.average;
            let mut next = if is_first { n } else { *sum + n };
            if self.ty == DataType::Real {
                next = (next as f32).into();
            }
            if f64::is_infinite(next) && sum.is_finite() && n.is_finite() {
                return Err(self.overflow());
            }
            *sum = next;
            tally.count += 1;
        }
        Ok(())
    }

    fn overflow(&self) -> Error {
        Error::execution(format!("a sum is out of range for {}", self.ty))
    }
}

impl Accumulator for Sums {
    fn resize(&mut self, groups: usize) {
        self.narrow.resize(groups, Tally::default());
    }

    fn update(&mut self, groups: &[u32], args: &[Vector]) -> Result<()> {
        let added = args[0]
            .bounds()
            .map(|bounds| bounds.magnitude().saturating_mul(groups.len() as u64));
        let fits = added.is_some_and(|added| self.make_room(added));
        match &args[0].data {
            Data::I32(items, _) if fits => self.add_narrow(groups, items),
            Data::I64(items, _) if fits => self.add_narrow(groups, items),
            Data::F64(items) => self.add_floats(groups, items)?,
            Data::Numeric(items) => self.add_wide(groups, items),
            _ => {
                let stored = args[0].ints().unwrap_or_default();
                let numbers = stored.iter().map(|&n| Numeric::new(n, self.scale()));
                self.add_wide(groups, &numbers.collect::<Vec<_>>());
            }
        }
        Ok(())
    }

    fn get(&mut self, group: usize) -> Result<Value> {
        let Tally { sum, count } = self.narrow[group];
        if count == 0 {
            return Ok(Value::Null);
        }
        if self.input.is_float() {
            let divisor = if self.average { count as f64 } else { 1.0 };
            return kernel::cast_value(&Value::Double(self.floats[group] / divisor), self.ty);
        }
        let mut total = Numeric::new(sum, self.scale());
        if let Some(wide) = self.wide.get(group) {
            total = total.plus(wide);
        }
        if self.average {
            return total.divided_by(&count.into()).map(Value::Decimal);
        }
        kernel::cast_value(&Value::Decimal(total), self.ty).map_err(|_| self.overflow())
    }

    fn bytes(&self) -> usize {
        size_of_val(self.narrow.as_slice())
            + size_of_val(self.wide.as_slice())
            + 8 * self.floats.len()
    }

    fn finish(&mut self, groups: usize, ty: DataType) -> Result<Vector> {
        let is_narrow = ty.fixed_scale().is_some() && self.wide.is_empty();
        if is_narrow && self.narrow.iter().all(|tally| tally.count > 0) {
            let sums = self.narrow.iter().map(|tally| tally.sum);
            return Ok(Vector::from_ints(ty, sums.collect()));
        }
        one_by_one(&mut |group| self.get(group), groups, ty)
    }
}
