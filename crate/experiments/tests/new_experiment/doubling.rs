//! An example of a new experiment: doubles one number again and again, and notes what the plan then costs.

use engine::beliefs::{Parameter, Target};
use experiments::prelude::*;

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct DoublingRequest {
    number: String,
    times: usize,
}

/// Each value of the number, with its cost.
#[derive(Clone, Serialize, TS)]
pub struct Costs(Vec<(f64, f64)>);

pub struct Doubling {
    what_if: WhatIf,
    parameter: Parameter,
    value: f64,
    times: usize,
    costs: Vec<(f64, f64)>,
}

impl Experiment for Doubling {
    const NAME: &str = "doubling";
    const DESCRIPTION: &str = "Double one number, and follow the plan's cost";
    const OPTIONS: &[CommandOption] = &[
        CommandOption::new("number", Takes::Text, "Such as rows(users)"),
        CommandOption::new("times", Takes::Count, "How often to double it").or("5"),
    ];

    type Request = DoublingRequest;
    type Report = Costs;

    fn start(run: &Run, request: DoublingRequest) -> Result<Self> {
        let axis = Axis::new(run, &request.number.as_str().into(), Target::Belief)?;
        Ok(Doubling {
            what_if: WhatIf::new(run, Target::Belief)?,
            parameter: axis.parameter,
            value: axis.knob.value,
            times: request.times,
            costs: Vec::new(),
        })
    }

    fn advance(&mut self) -> Result<Progress> {
        if self.costs.len() == self.times {
            return Ok(Progress::DONE);
        }
        self.value *= 2.0;
        let problem = self.what_if.with(&[(&self.parameter, self.value)])?;
        self.costs.push((self.value, problem.choose().cost));
        Ok(planning(self.costs.len(), self.times))
    }

    fn report(&self) -> Costs {
        Costs(self.costs.clone())
    }
}

impl Tabular for Costs {
    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(&["value", "cost"]);
        for (value, cost) in &self.0 {
            sheet.rows.push(row![value, cost]);
        }
        sheet
    }
}
