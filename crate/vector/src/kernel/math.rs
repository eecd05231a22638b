//! Powers, logarithms and angles. Those of doubles come from libraries in Rust, so that native and wasm builds
//! agree to the last bit. `pxfm` rounds correctly where `libm` is often a bit off, as in `exp(1)`.

use ScalarFunction::*;

use plan::{Error, Numeric, Result, ScalarFunction, Value};

const RADIANS_A_DEGREE: f64 = std::f64::consts::PI / 180.0;

pub(super) fn call(function: ScalarFunction, row: &[Value]) -> Result<Value> {
    let exact = match (function, row) {
        (Sqrt, [Value::Decimal(x)]) => x.sqrt(),
        (Exp, [Value::Decimal(x)]) => x.exp(),
        (Ln, [Value::Decimal(x)]) => x.ln(),
        (Log, [Value::Decimal(x)]) => x.log(&Numeric::from(10)),
        (Log, [Value::Decimal(base), Value::Decimal(x)]) => x.log(base),
        (Power, [Value::Decimal(x), Value::Decimal(y)]) => x.power(y),
        _ => return of_doubles(function, row).map(Value::Double),
    };
    exact.map(Value::Decimal)
}

fn of_doubles(function: ScalarFunction, row: &[Value]) -> Result<f64> {
    let number = |index: usize| row.get(index).and_then(Value::as_f64);
    let (x, y) = (number(0).unwrap_or_default(), number(1).unwrap_or_default());
    let result = match function {
        Power => pxfm::f_pow(x, y),
        Sqrt => libm::sqrt(x),
        Cbrt => libm::cbrt(x),
        Exp => pxfm::f_exp(x),
        Ln => pxfm::f_log(x),
        Log if row.len() == 2 && x > 0.0 => libm::log10(y) / libm::log10(x),
        Log => libm::log10(x),
        Log2 => libm::log2(x),
        Sin => libm::sin(x),
        Cos => libm::cos(x),
        Tan => libm::tan(x),
        Asin => libm::asin(x),
        Acos => libm::acos(x),
        Atan => libm::atan(x),
        Atan2 => libm::atan2(x, y),
        Degrees => x / RADIANS_A_DEGREE,
        Radians => x * RADIANS_A_DEGREE,
        _ => std::f64::consts::PI,
    };
    let is_ordinary = x.is_finite() && y.is_finite();
    let is_undefined = !x.is_nan()
        && !y.is_nan()
        && (result.is_nan()
            || (function == Power && ((x == 0.0 && y < 0.0) || (x < 0.0 && y.floor() != y))));
    let underflows = result == 0.0 && x != 0.0 && matches!(function, Power | Exp | Radians);
    if is_undefined || (is_ordinary && (result.is_infinite() || underflows)) {
        let arguments: Vec<String> = row.iter().map(Value::to_string).collect();
        let name = function.name();
        return Err(Error::execution(format!(
            "{name}({}) has no value that a DOUBLE holds",
            arguments.join(", ")
        )));
    }
    Ok(result)
}
