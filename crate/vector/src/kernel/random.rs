//! Random numbers, as a hash of a seed and a row's number.

use super::int_at;
use plan::value::uuid_text;
use plan::{Error, Result, ScalarFunction, Value};

pub(super) fn call(function: ScalarFunction, row: &[Value]) -> Result<Value> {
    let (Some(seed), Some(number)) = (int_at(row, 0), int_at(row, 1)) else {
        return Err(Error::unsupported(format_args!(
            "running {}() in this place",
            function.name()
        )));
    };
    let start = fastrand::Rng::with_seed(seed as u64).u64(..)
        ^ fastrand::Rng::with_seed(!number as u64).u64(..);
    let mut random = fastrand::Rng::with_seed(start);
    if function == ScalarFunction::Random {
        return Ok(Value::Double(random.f64()));
    }
    // Six bits say that it is a random UUID: version 4, variant 2.
    let bits = random.u128(..) & !(0xF << 76 | 0x3 << 62) | (0x4 << 76 | 0x2 << 62);
    Ok(uuid_text(bits).as_str().into())
}
