//! Functions of doubles. They come from `libm`, so that native and wasm builds agree to the last bit.

use crate::{Error, Result, ScalarFunction, Value};

pub(super) fn call(function: ScalarFunction, row: &[Value]) -> Result<Value> {
    use ScalarFunction::*;
    let number = |index: usize| row.get(index).and_then(Value::as_f64);
    let (x, y) = (number(0).unwrap_or_default(), number(1).unwrap_or_default());
    let result = match function {
        Power => libm::pow(x, y),
        Sqrt => libm::sqrt(x),
        Cbrt => libm::cbrt(x),
        Exp => libm::exp(x),
        Ln => libm::log(x),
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
        Degrees => x.to_degrees(),
        Radians => x.to_radians(),
        _ => std::f64::consts::PI,
    };
    if !result.is_finite() && x.is_finite() && y.is_finite() && function.can_fail() {
        let arguments: Vec<String> = row.iter().map(Value::to_string).collect();
        return Err(Error::execution(format!(
            "{}({}) has no finite value",
            function.name(),
            arguments.join(", ")
        )));
    }
    Ok(Value::Double(result))
}
