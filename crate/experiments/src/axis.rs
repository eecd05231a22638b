//! A number, and the range over which an experiment moves it.

use engine::Run;
use engine::beliefs::{Parameter, Target};
use plan::caption::{apart, number};
use plan::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use views::statistics::{Knob, knob};

const PROBES: u32 = 8;
const HALVINGS: u32 = 14;

/// What is left out is chosen to suit the number.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct AxisRequest {
    /// Such as `rows(users)` or `correlation(users.city, users.age)`.
    pub parameter: String,
    pub from: Option<f64>,
    pub to: Option<f64>,
    /// Moves by ratios rather than by differences.
    pub log: Option<bool>,
}

impl From<&str> for AxisRequest {
    fn from(parameter: &str) -> AxisRequest {
        AxisRequest {
            parameter: parameter.into(),
            ..AxisRequest::default()
        }
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Axis {
    pub knob: Knob,
    pub from: f64,
    pub to: f64,
    pub log: bool,
    #[serde(skip)]
    pub parameter: Parameter,
}

impl Axis {
    pub fn new(run: &Run, request: &AxisRequest, target: Target) -> Result<Axis> {
        let knob = knob(run, &request.parameter, target)?;
        let from = request.from.unwrap_or(knob.range[0]);
        let to = request.to.unwrap_or(knob.range[1]);
        let log = request.log.unwrap_or(knob.log && from > 0.0);
        let refuse = |problem: String| Err(Error::input(format!("the {} {problem}", knob.label)));
        if !(from >= knob.limits[0] && to <= knob.limits[1]) {
            let [least, most] = knob.limits.map(number);
            return refuse(format!("can only be from {least} to {most}"));
        }
        if from >= to {
            let [from, to] = apart([from, to]);
            return refuse(format!("must move upward, not from {from} to {to}"));
        }
        if log && from <= 0.0 {
            return refuse("must start above 0 to move by ratios".into());
        }
        Ok(Axis {
            parameter: Parameter::parse(&request.parameter, run.database().catalog())?,
            knob,
            from,
            to,
            log,
        })
    }

    /// The value a fraction of the way along.
    pub fn at(&self, fraction: f64) -> f64 {
        if fraction == 1.0 {
            return self.to;
        }
        interpolate(self.from, self.to, fraction, self.log)
    }
}

/// The value a fraction of the way from `start` to `end`, either of which may be the larger.
pub fn interpolate(start: f64, end: f64, fraction: f64, by_ratios: bool) -> f64 {
    let value = if by_ratios {
        start * libm::pow(end / start, fraction)
    } else {
        start + (end - start) * fraction
    };
    value.clamp(start.min(end), start.max(end))
}

/// To three significant digits. A round number stays, though arithmetic has put it a hair above itself.
pub fn rounded_up(value: f64) -> f64 {
    if value == 0.0 {
        return value;
    }
    let exponent = libm::log10(value.abs()).floor() - 2.0;
    let digits = (value / libm::exp10(exponent) - 1e-9).ceil();
    format!("{digits}e{exponent}").parse().unwrap_or(value)
}

/// The least fraction at which `holds_at` is false. A few even probes find a gap, and bisection narrows it.
pub fn first_failure(holds_at: impl Fn(f64) -> Result<bool>) -> Result<Option<f64>> {
    for probe in 1..=PROBES {
        let [mut low, mut high] = [probe - 1, probe].map(|at| f64::from(at) / f64::from(PROBES));
        if holds_at(high)? {
            continue;
        }
        for _ in 0..HALVINGS {
            let middle = (low + high) / 2.0;
            if holds_at(middle)? {
                low = middle;
            } else {
                high = middle;
            }
        }
        return Ok(Some(high));
    }
    Ok(None)
}

/// Refuses a count outside `2..=most`.
pub fn checked_steps(what: &str, steps: u32, most: u32) -> Result<usize> {
    if !(2..=most).contains(&steps) {
        let message = format!("{what} must be from 2 to {most}, not {steps}");
        return Err(Error::limit(message));
    }
    Ok(steps as usize)
}
