//! What scalar functions, comparisons and casts compute.
//!
//! Each is defined on single values. The common cases also have a loop over whole arrays, which
//! declines whenever it cannot rule out an error. Operands are equally long, except that one of a
//! single value stands for a constant.

mod arithmetic;
mod cast;
mod compare;
mod date;
mod date_format;
mod extract;
pub mod mask;
mod math;
mod number_format;
mod pattern;
mod random;
mod regex;
mod rounding;
mod text;

pub use arithmetic::binary;
pub use cast::{cast, cast_value};
pub use compare::{compare, is_in};

use plan::vector::{Buffer, Data, Vector, VectorBuilder};
use plan::{DataType, Error, Result, ScalarFunction, Value, limits};

/// Calls a function whose arguments have the types of its signature.
pub fn call(function: ScalarFunction, args: &[Vector], ty: DataType) -> Result<Vector> {
    if let [first, rest @ ..] = args
        && function.is_strict()
        && rest.iter().all(|arg| arg.len() == 1)
        && let Some(result) = by_dictionary(first, &|words| {
            call(function, &[&[words], rest].concat(), ty).ok()
        })
    {
        return Ok(result);
    }
    use ScalarFunction::*;
    let whole = match function {
        Add | Subtract | Multiply | Divide | Modulo => {
            arithmetic::on_arrays(function, &args[0], &args[1], ty)
        }
        Like | ILike | Prefix | Suffix | Contains => pattern::on_arrays(function, args),
        Substring => text::substring_on_arrays(args),
        Extract(part) => extract::on_arrays(part, &args[0], ty),
        _ => None,
    };
    if let Some(data) = whole {
        return Ok(Vector::new(ty, data, all_valid(args)));
    }
    by_row(args, ty, &mut |row| call_on_row(function, row, ty))
}

fn call_on_row(function: ScalarFunction, row: &[Value], ty: DataType) -> Result<Value> {
    use ScalarFunction::*;
    if function.is_strict() && row.iter().any(Value::is_null) {
        return Ok(Value::Null);
    }
    let present = row.iter().filter(|value| !value.is_null());
    match function {
        // Of equal values, the first is taken.
        Greatest => Ok(present.rev().max().cloned().unwrap_or(Value::Null)),
        Least => Ok(present.min().cloned().unwrap_or(Value::Null)),
        NullIf if row[0] == row[1] => Ok(Value::Null),
        NullIf | Now => Ok(row[0].clone()),
        Add | Subtract | Multiply | Divide | WholeDivide | Modulo => {
            binary(function, &row[0], &row[1], ty)
        }
        Negate | Abs | Sign => arithmetic::of_sign(function, &row[0], ty),
        BitAnd | BitOr | BitXor | BitNot | ShiftLeft | ShiftRight => {
            Ok(arithmetic::of_bits(function, row, ty))
        }
        Round | Trunc | Floor | Ceil => Ok(rounding::call(function, row)),
        Power | Sqrt | Cbrt | Exp | Ln | Log | Log2 | Sin | Cos | Tan | Asin | Acos | Atan
        | Atan2 | Degrees | Radians | Pi => math::call(function, row),
        Like | ILike | Prefix | Suffix | Contains => {
            pattern::matches(function, row).map(Value::Boolean)
        }
        RegexpMatches | RegexpReplace | RegexpExtract => regex::call(function, row),
        Extract(part) => extract::extract(part, &row[0], ty),
        DatePart => extract::extract(date::part_named(&row[0])?, &row[1], ty),
        DateTrunc | DateDiff | MakeDate | MakeTime | ToTimestamp | AtTimeZone | IsFinite
        | LastDay | Age => date::call(function, row, ty),
        ToChar => match (row[0].as_timestamp(), text_at(row, 1).unwrap_or_default()) {
            (Some(timestamp), format) => date_format::to_char(timestamp, format),
            (None, format) => number_format::to_char(&row[0], format),
        },
        Random | RandomUuid => random::call(function, row),
        _ => text::call(function, row),
    }
}

/// The value of an operand that stands for a constant.
fn constant(arg: &Vector) -> Option<Value> {
    if arg.len() == 1 {
        Some(arg.get(0))
    } else {
        None
    }
}

fn by_row(
    args: &[Vector],
    ty: DataType,
    compute: &mut dyn FnMut(&[Value]) -> Result<Value>,
) -> Result<Vector> {
    let initial = |arg| constant(arg).unwrap_or(Value::Null);
    let mut row: Vec<Value> = args.iter().map(initial).collect();
    let mut result = VectorBuilder::new(ty);
    for index in 0..common_len(args) {
        for (value, arg) in row.iter_mut().zip(args).filter(|(_, arg)| arg.len() > 1) {
            *value = arg.get(index);
        }
        result.push(&compute(&row)?);
        if ty.is_text() {
            refuse_long_text(result.bytes())?;
        }
    }
    Ok(result.finish())
}

/// Text is copied a few times on its way into a vector, and all the copies must fit the memory limit.
fn refuse_long_text(bytes: usize) -> Result<()> {
    const LIMIT: usize = limits::INTERMEDIATE_BYTES / 8;
    if bytes > LIMIT {
        return Err(Error::limit(format!(
            "an expression makes more than {} MB of text at once",
            LIMIT >> 20
        )));
    }
    Ok(())
}

fn common_len(args: &[Vector]) -> usize {
    let mut lengths = args.iter().map(Vector::len);
    lengths.find(|&len| len != 1).unwrap_or(1)
}

/// The rows in which no operand is NULL.
fn all_valid(args: &[Vector]) -> Option<Buffer<bool>> {
    let (valid, len) = (mask::valid_in_all(args)?, common_len(args));
    if valid.len() == len {
        return Some(valid);
    }
    Some(vec![valid[0]; len].into())
}

/// Where rows far outnumber their strings, computes a strict function once for each string.
fn by_dictionary(input: &Vector, compute: &dyn Fn(Vector) -> Option<Vector>) -> Option<Vector> {
    let Data::Text(codes, strings) = &input.data else {
        return None;
    };
    if strings.count() * 2 > codes.len() {
        return None;
    }
    let words = Data::Text((0..strings.count() as u32).collect(), strings.clone());
    let mut result = compute(Vector::new(input.ty, words, None))?.gather(codes);
    result.valid = all_valid(&[result.clone(), input.clone()]);
    Some(result)
}

/// Combines two operands, either of which may be a constant.
#[inline]
fn zip<A: Copy, T>(a: &[A], b: &[A], combine: impl Fn(A, A) -> T) -> Vec<T> {
    match (a, b) {
        (_, &[b]) => a.iter().map(|&a| combine(a, b)).collect(),
        (&[a], _) => b.iter().map(|&b| combine(a, b)).collect(),
        _ => a.iter().zip(b).map(|(&a, &b)| combine(a, b)).collect(),
    }
}

fn out_of_range(ty: DataType) -> Error {
    Error::execution(format!("the result is out of range for {ty}"))
}

/// The text argument at `index`, if it was given.
fn text_at(row: &[Value], index: usize) -> Option<&str> {
    row.get(index)?.as_str()
}

/// The integer argument at `index`, if it was given.
fn int_at(row: &[Value], index: usize) -> Option<i64> {
    match row.get(index)? {
        Value::Int(n) => Some(*n),
        _ => None,
    }
}
