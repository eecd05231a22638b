//! A number, and the range over which an experiment moves it.

use plan::caption::number;
use plan::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use engine::Run;
use engine::beliefs::{Parameter, Target};
use views::statistics::{Knob, knob};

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
    pub(super) parameter: Parameter,
}

impl Axis {
    pub(super) fn new(run: &Run, request: &AxisRequest, target: Target) -> Result<Axis> {
        let knob = knob(run, &request.parameter, target)?;
        let (from, to) = (
            request.from.unwrap_or(knob.range[0]),
            request.to.unwrap_or(knob.range[1]),
        );
        let log = request.log.unwrap_or(knob.log && from > 0.0);
        let [least, most] = knob.limits;
        let problem = if !(from >= least && to <= most) {
            format!("can only be from {} to {}", number(least), number(most))
        } else if from >= to {
            format!(
                "must move upward, not from {} to {}",
                number(from),
                number(to)
            )
        } else if log && from <= 0.0 {
            "must start above 0 to move by ratios".into()
        } else {
            let parameter = Parameter::parse(&request.parameter, run.database().catalog())?;
            return Ok(Axis {
                knob,
                from,
                to,
                log,
                parameter,
            });
        };
        Err(Error::input(format!("the {} {problem}", knob.label)))
    }

    /// The value a fraction of the way along.
    pub(super) fn at(&self, fraction: f64) -> f64 {
        let value = match self.log {
            _ if fraction == 1.0 => self.to,
            true => self.from * libm::pow(self.to / self.from, fraction),
            false => self.from + (self.to - self.from) * fraction,
        };
        value.clamp(self.from, self.to)
    }
}

/// Refuses a count outside `2..=most`.
pub(super) fn steps(what: &str, wanted: Option<u32>, usual: u32, most: u32) -> Result<usize> {
    match wanted.unwrap_or(usual) {
        steps if (2..=most).contains(&steps) => Ok(steps as usize),
        steps => Err(Error::limit(format!(
            "{what} must be from 2 to {most}, not {steps}"
        ))),
    }
}
