//! Evaluates expressions over batches. Execution, constant folding and sampling all come here.
//!
//! An operand of AND, OR, CASE or COALESCE sees only the rows that those before it left open, so a
//! guarded row raises no error.

use std::borrow::Cow;

use crate::Batch;
use crate::kernel::{self, mask};
use plan::vector::Vector;
use plan::{DataType, Error, Expr, ExprKind, Result, Value};

/// The value of an expression that reads no columns.
pub fn constant(expr: &Expr) -> Result<Value> {
    match expr.as_literal() {
        Some(value) => Ok(value.clone()),
        None => Ok(operand(expr, &Batch::new(1, []))?.get(0)),
    }
}

/// A value for each row.
pub fn evaluate(expr: &Expr, batch: &Batch) -> Result<Vector> {
    if batch.is_empty() {
        return Ok(Vector::from_values(expr.ty, []));
    }
    let vector = operand(expr, batch)?;
    Ok(if vector.len() == batch.len() {
        vector
    } else {
        vector.repeat(batch.len())
    })
}

/// The positions of the rows for which the predicate is true.
pub fn select(predicate: &Expr, batch: &Batch) -> Result<Vec<u32>> {
    select_all(predicate.conjuncts(), batch)
}

/// The positions of the rows for which every predicate is true.
pub fn select_all(predicates: &[Expr], batch: &Batch) -> Result<Vec<u32>> {
    let Some((first, mut rest)) = predicates.split_first() else {
        return Ok((0..batch.len() as u32).collect());
    };
    let mut passing = mask::equal_to(&evaluate(first, batch)?, true);
    while let [next, later @ ..] = rest
        && suits_whole_batch(next, || mask::count(&passing), batch.len())
    {
        passing = mask::and(&passing, &mask::equal_to(&evaluate(next, batch)?, true));
        rest = later;
    }
    let mut positions = mask::positions(&passing);
    for predicate in rest {
        if !positions.is_empty() {
            let kept = select(predicate, &narrowed(batch, &positions))?;
            positions = kept.iter().map(|&at| positions[at as usize]).collect();
        }
    }
    Ok(positions)
}

/// Whether to test all the rows, not only those still open. SIMD compares several numbers in the time
/// that gathering takes for one, and comparing cannot fail.
fn suits_whole_batch(predicate: &Expr, open: impl Fn() -> usize, rows: usize) -> bool {
    let is_number = |ty: DataType| ty.fixed_scale().is_some() || ty.is_float() || ty.is_temporal();
    let plain = |arg: &Expr| arg.args.is_empty() && is_number(arg.ty);
    predicate.as_comparison().is_some() && predicate.args.iter().all(plain) && open() * 8 > rows
}

fn narrowed<'a>(batch: &'a Batch, positions: &[u32]) -> Cow<'a, Batch> {
    if positions.len() == batch.len() {
        Cow::Borrowed(batch)
    } else {
        Cow::Owned(batch.pick(positions))
    }
}

/// A value for each row, or a single one that stands for them all. The batch is not empty.
fn operand(expr: &Expr, batch: &Batch) -> Result<Vector> {
    let operands = || {
        expr.args
            .iter()
            .map(|arg| operand(arg, batch))
            .collect::<Result<Vec<_>>>()
    };
    Ok(match &expr.kind {
        ExprKind::Column(id) => batch.column(*id)?.clone(),
        ExprKind::Literal(value) => Vector::from_values(expr.ty, [value]),
        ExprKind::Compare(comparison) => kernel::compare(
            *comparison,
            &operand(&expr.args[0], batch)?,
            &operand(&expr.args[1], batch)?,
        ),
        ExprKind::And => connective(&expr.args, batch, false)?,
        ExprKind::Or => connective(&expr.args, batch, true)?,
        ExprKind::Not => {
            let input = operand(&expr.args[0], batch)?;
            Vector::from_bools(mask::equal_to(&input, false), input.valid)
        }
        ExprKind::IsNull => Vector::from_bools(
            mask::not(&mask::valid(&operand(&expr.args[0], batch)?)),
            None,
        ),
        ExprKind::IsNotNull => {
            Vector::from_bools(mask::valid(&operand(&expr.args[0], batch)?), None)
        }
        ExprKind::InList => {
            let (needle, items) = (operand(&expr.args[0], batch)?, &expr.args[1..]);
            match items
                .iter()
                .map(Expr::as_literal)
                .collect::<Option<Vec<_>>>()
            {
                Some(values) => kernel::is_in(&needle, &values),
                None => {
                    let equals = |item: &Expr| {
                        Expr::compare(plan::Comparison::Equal, expr.args[0].clone(), item.clone())
                    };
                    connective(&items.iter().map(equals).collect::<Vec<_>>(), batch, true)?
                }
            }
        }
        ExprKind::Case => case(&expr.args, expr.ty, batch)?,
        ExprKind::Coalesce => coalesce(&expr.args, expr.ty, batch)?,
        ExprKind::Cast => kernel::cast(&operand(&expr.args[0], batch)?, expr.ty)?,
        ExprKind::Call(function) => kernel::call(*function, &operands()?, expr.ty)?,
        ExprKind::Parameter(name) => {
            let error = Error::input(format!("the parameter {name} has no value"));
            return Err(error
                .with_hint("a query with parameters can be planned; write in values to run it"));
        }
        ExprKind::Opaque(name) => {
            // An operator is often unknown only because its operand is, which is then the one to name.
            operands()?;
            let foreign = expr
                .args
                .iter()
                .find(|arg| arg.ty.is_opaque() && arg.ty != DataType::UNKNOWN);
            return Err(match foreign {
                Some(arg) => {
                    Error::unsupported(format_args!("running {name} on a value of type {}", arg.ty))
                }
                None => Error::unsupported(format_args!("running {name}")),
            });
        }
    })
}

/// OR, which TRUE decides, or AND, which FALSE does.
fn connective(args: &[Expr], batch: &Batch, decisive: bool) -> Result<Vector> {
    let mut open = vec![true; batch.len()];
    let mut known: Option<Vec<bool>> = None;
    for arg in args {
        let count = mask::count(&open);
        if count == batch.len() || suits_whole_batch(arg, || count, batch.len()) {
            let value = evaluate(arg, batch)?;
            mask::clear(&mut open, &mask::equal_to(&value, decisive));
            if let Some(valid) = &value.valid {
                mask::clear(
                    known.get_or_insert_with(|| vec![true; batch.len()]),
                    &mask::not(valid),
                );
            }
        } else if count > 0 {
            let positions = mask::positions(&open);
            let value = evaluate(arg, &batch.pick(&positions))?;
            for (&at, &decided) in positions
                .iter()
                .zip(mask::equal_to(&value, decisive).iter())
            {
                open[at as usize] = !decided;
            }
            for at in value
                .valid
                .iter()
                .flat_map(|valid| mask::positions(&mask::not(valid)))
            {
                known.get_or_insert_with(|| vec![true; batch.len()])
                    [positions[at as usize] as usize] = false;
            }
        }
    }
    let valid = known.map(|known| {
        known
            .iter()
            .zip(&open)
            .map(|(&known, &open)| known | !open)
            .collect()
    });
    Ok(Vector::from_bools(
        if decisive {
            mask::not(&open)
        } else {
            open.into()
        },
        valid,
    ))
}

/// A result put together from branches, each of which settles some of the rows still open.
struct Branches {
    ty: DataType,
    open: Vec<u32>,
    parts: Vec<Vector>,
    /// For each row, its place in the concatenated parts.
    places: Vec<u32>,
}

impl Branches {
    fn new(ty: DataType, rows: usize) -> Branches {
        Branches {
            ty,
            open: (0..rows as u32).collect(),
            parts: Vec::new(),
            places: vec![0; rows],
        }
    }

    /// `taken` are positions among the open rows. `values` has one value for each, or one for all.
    fn settle(&mut self, taken: &[u32], values: &Vector) -> Result<()> {
        const SETTLED: u32 = u32::MAX;
        let start = self.parts.iter().map(Vector::len).sum::<usize>() as u32;
        let stride = u32::from(values.len() > 1);
        for (index, &at) in (0..).zip(taken) {
            let row = std::mem::replace(&mut self.open[at as usize], SETTLED);
            self.places[row as usize] = start + index * stride;
        }
        self.open.retain(|&row| row != SETTLED);
        self.parts.push(kernel::cast(values, self.ty)?);
        Ok(())
    }

    fn finish(mut self, otherwise: &Expr, batch: &Batch) -> Result<Vector> {
        if !self.open.is_empty() {
            let values = operand(otherwise, &narrowed(batch, &self.open))?;
            self.settle(&(0..self.open.len() as u32).collect::<Vec<_>>(), &values)?;
        }
        Ok(Vector::concat(self.ty, &self.parts).gather(&self.places))
    }
}

fn case(args: &[Expr], ty: DataType, batch: &Batch) -> Result<Vector> {
    let mut branches = Branches::new(ty, batch.len());
    for branch in args.chunks_exact(2) {
        let open = narrowed(batch, &branches.open);
        let taken = select(&branch[0], &open)?;
        if !taken.is_empty() {
            branches.settle(&taken, &operand(&branch[1], &narrowed(&open, &taken))?)?;
        }
    }
    branches.finish(&args[args.len() - 1], batch)
}

fn coalesce(args: &[Expr], ty: DataType, batch: &Batch) -> Result<Vector> {
    let mut branches = Branches::new(ty, batch.len());
    for arg in &args[..args.len() - 1] {
        let values = evaluate(arg, &narrowed(batch, &branches.open))?;
        let taken = mask::positions(&mask::valid(&values));
        branches.settle(&taken, &values.gather(&taken))?;
    }
    branches.finish(&args[args.len() - 1], batch)
}
