//! Evaluates expressions over batches. Execution, constant folding and sampling all come here.
//!
//! An operand of AND, OR, CASE or COALESCE sees only the rows that those before it left open, so a
//! guarded row raises no error.

use std::borrow::Cow;
use std::iter::zip;

use crate::Batch;
use crate::kernel::{self, mask};
use plan::vector::Vector;
use plan::{Comparison, DataType, Error, Expr, ExprKind, Result, Value};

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
    if vector.len() == batch.len() {
        return Ok(vector);
    }
    Ok(vector.repeat(batch.len()))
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
    let arg = |index: usize| operand(&expr.args[index], batch);
    let args = || (0..expr.args.len()).map(arg).collect::<Result<Vec<_>>>();
    Ok(match &expr.kind {
        ExprKind::Column(id) => batch.column(*id)?.clone(),
        ExprKind::Literal(value) => Vector::from_values(expr.ty, [value]),
        ExprKind::Compare(comparison) => kernel::compare(*comparison, &arg(0)?, &arg(1)?),
        ExprKind::And => connective(&expr.args, batch, false)?,
        ExprKind::Or => connective(&expr.args, batch, true)?,
        ExprKind::Not => {
            let input = arg(0)?;
            Vector::from_bools(mask::equal_to(&input, false), input.valid)
        }
        ExprKind::IsNull => Vector::from_bools(mask::not(&mask::valid(&arg(0)?)), None),
        ExprKind::IsNotNull => Vector::from_bools(mask::valid(&arg(0)?), None),
        ExprKind::InList => in_list(&expr.args[0], &expr.args[1..], batch)?,
        ExprKind::Case => case(&expr.args, expr.ty, batch)?,
        ExprKind::Coalesce => coalesce(&expr.args, expr.ty, batch)?,
        ExprKind::Cast => kernel::cast(&arg(0)?, expr.ty)?,
        ExprKind::Call(function) => kernel::call(*function, &args()?, expr.ty)?,
        ExprKind::Parameter(name) => {
            let hint = "a query with parameters can be planned; write in values to run it";
            return Err(Error::input(format!("the parameter {name} has no value")).with_hint(hint));
        }
        ExprKind::SubPlan(name) => {
            return Err(Error::input(format!(
                "{name} runs only once it is a join again"
            )));
        }
        ExprKind::Opaque(name) => {
            // An operator is often unknown only because its operand is, which is then the one to name.
            args()?;
            return Err(cannot_run(name, &expr.args));
        }
    })
}

fn cannot_run(name: &str, args: &[Expr]) -> Error {
    let mut types = args.iter().map(|arg| arg.ty);
    match types.find(|&ty| ty.is_opaque() && ty != DataType::UNKNOWN) {
        Some(ty) => Error::unsupported(format!("running {name} on a value of type {ty}")),
        None => Error::unsupported(format!("running {name}")),
    }
}

fn in_list(needle: &Expr, items: &[Expr], batch: &Batch) -> Result<Vector> {
    let needles = operand(needle, batch)?;
    let constants: Option<Vec<_>> = items.iter().map(Expr::as_literal).collect();
    if let Some(constants) = constants {
        return Ok(kernel::is_in(&needles, &constants));
    }
    let equals = |item: &Expr| Expr::compare(Comparison::Equal, needle.clone(), item.clone());
    connective(&items.iter().map(equals).collect::<Vec<_>>(), batch, true)
}

/// OR, which TRUE decides, or AND, which FALSE does.
fn connective(args: &[Expr], batch: &Batch, decisive: bool) -> Result<Vector> {
    let all_rows = || vec![true; batch.len()];
    let mut open = all_rows();
    // The rows in which no operand was NULL, once one has been.
    let mut known: Option<Vec<bool>> = None;
    for arg in args {
        let count = mask::count(&open);
        if count == batch.len() || suits_whole_batch(arg, || count, batch.len()) {
            let value = evaluate(arg, batch)?;
            mask::clear(&mut open, &mask::equal_to(&value, decisive));
            if let Some(valid) = &value.valid {
                mask::clear(known.get_or_insert_with(all_rows), &mask::not(valid));
            }
        } else if count > 0 {
            let positions = mask::positions(&open);
            let value = evaluate(arg, &batch.pick(&positions))?;
            let decided = mask::equal_to(&value, decisive);
            for (&at, &decided) in positions.iter().zip(decided.iter()) {
                open[at as usize] = !decided;
            }
            if let Some(valid) = &value.valid {
                for at in mask::positions(&mask::not(valid)) {
                    known.get_or_insert_with(all_rows)[positions[at as usize] as usize] = false;
                }
            }
        }
    }
    // A NULL operand matters only where no other decided.
    let valid = known.map(|known| zip(known, &open).map(|(a, b)| a | !b).collect());
    let values = if decisive {
        mask::not(&open)
    } else {
        open.into()
    };
    Ok(Vector::from_bools(values, valid))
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
