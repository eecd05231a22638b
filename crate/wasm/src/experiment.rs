//! The experiments.

use engine::Error;
use engine::beliefs::CardinalityEdit;
use experiments::{Tabular, Workload};
use js_sys::Function;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::convert::{Outcome, from_js, scenario, to_js};
use crate::engine::Engine;
use crate::run::Run;

/// Calls back with each partial result. The first error that the callback throws ends up thrown.
fn reporting<T: Serialize>(
    callback: Option<Function>,
    work: impl FnOnce(&mut dyn FnMut(&T)) -> engine::Result<T>,
) -> Outcome {
    let mut thrown = Ok(JsValue::UNDEFINED);
    let result = work(&mut |partial| {
        if let (Some(callback), Ok(_)) = (&callback, &thrown) {
            thrown = to_js(partial)
                .and_then(|partial| Ok(callback.call1(&JsValue::UNDEFINED, &partial)?));
        }
    });
    thrown?;
    to_js(&result?)
}

impl Run {
    fn counts(&self, counts: JsValue) -> Outcome<Vec<CardinalityEdit>> {
        if counts.is_null_or_undefined() {
            Ok(self.0.known_counts()?)
        } else {
            from_js("counts", &counts)
        }
    }
}

#[wasm_bindgen]
impl Run {
    /// Moves one number, and gives the competing plans' costs and the values at which the winner flips.
    #[wasm_bindgen(unchecked_return_type = "T.Sweep")]
    pub fn sweep(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.SweepRequest")] request: &JsValue,
    ) -> Outcome {
        to_js(&experiments::sweep(&self.0, &from_js("request", request)?)?)
    }

    /// The plan at each point of a grid over two numbers. `onProgress` gets ever finer pictures.
    #[wasm_bindgen(unchecked_return_type = "T.Diagram")]
    pub fn diagram(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.DiagramRequest")] request: &JsValue,
        #[wasm_bindgen(js_name = onProgress, unchecked_optional_param_type = "(partial: T.Diagram) => void")]
        on_progress: Option<Function>,
    ) -> Outcome {
        let request = from_js("request", request)?;
        reporting(on_progress, |progress| {
            experiments::diagram(&self.0, &request, progress)
        })
    }

    /// How far each statistic can move before the plan changes, the most fragile first.
    #[wasm_bindgen(unchecked_return_type = "T.Sensitivity")]
    pub fn sensitivity(
        &self,
        #[wasm_bindgen(js_name = onProgress, unchecked_optional_param_type = "(partial: T.Sensitivity) => void")]
        on_progress: Option<Function>,
    ) -> Outcome {
        reporting(on_progress, |progress| {
            experiments::sensitivity(&self.0, progress)
        })
    }

    /// Whether the truth is counted in the data, rather than stated in the scenario.
    #[wasm_bindgen(js_name = truthIsData)]
    pub fn truth_is_data(&self) -> bool {
        self.0.truth_is_data()
    }

    /// What the chosen plan really costs. Without `counts`, the truth is the data or the scenario's `truth`.
    #[wasm_bindgen(unchecked_return_type = "T.Regret")]
    pub fn regret(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "T.CardinalityEdit[]")] counts: JsValue,
    ) -> Outcome {
        to_js(&experiments::regret(&self.0, &self.counts(counts)?)?)
    }

    /// This query's part of a `workload`: its errors and its regret under each pairing. `null` if it has no joins.
    #[wasm_bindgen(unchecked_return_type = "T.Assessment | null")]
    pub fn assess(
        &self,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "T.Pairings")] pairings: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "T.CardinalityEdit[]")] counts: JsValue,
    ) -> Outcome {
        let assess = |_| {
            Ok::<_, crate::convert::Thrown>(experiments::assess(
                &self.0,
                name,
                &from_js("pairings", pairings)?,
                &self.counts(counts)?,
            )?)
        };
        to_js(&self.0.largest_block().map(assess).transpose()?)
    }

    /// An experiment's result as CSV. `request` is what its own method takes.
    #[wasm_bindgen(js_name = experimentCsv)]
    pub fn experiment_csv(
        &self,
        #[wasm_bindgen(unchecked_param_type = "'sweep' | 'diagram' | 'sensitivity' | 'regret'")]
        name: &str,
        #[wasm_bindgen(
            unchecked_optional_param_type = "T.SweepRequest | T.DiagramRequest | T.CardinalityEdit[]"
        )]
        request: JsValue,
    ) -> Outcome<String> {
        let sheet = match name {
            "sweep" => experiments::sweep(&self.0, &from_js("request", &request)?)?.sheet(),
            "diagram" => {
                experiments::diagram(&self.0, &from_js("request", &request)?, &mut |_| {})?.sheet()
            }
            "sensitivity" => experiments::sensitivity(&self.0, &mut |_| {})?.sheet(),
            "regret" => experiments::regret(&self.0, &self.counts(request)?)?.sheet(),
            _ => {
                return Err(Error::unknown(
                    "experiment",
                    name,
                    ["sweep", "diagram", "sensitivity", "regret"],
                )
                .into());
            }
        };
        Ok(sheet.to_csv())
    }
}

impl Engine {
    fn comparison(&self, first: &JsValue, second: &JsValue) -> Outcome<experiments::Comparison> {
        let run = |value| Outcome::Ok(self.0.borrow_mut().optimize(&scenario(value)?)?);
        Ok(experiments::compare(&run(first)?, &run(second)?)?)
    }
}

#[wasm_bindgen]
impl Engine {
    /// Two scenarios' plans, their differences, and the first decision at which they part.
    #[wasm_bindgen(unchecked_return_type = "T.Comparison")]
    pub fn compare(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Scenario")] first: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "T.Scenario")] second: &JsValue,
    ) -> Outcome {
        to_js(&self.comparison(first, second)?)
    }

    #[wasm_bindgen(js_name = compareCsv)]
    pub fn compare_csv(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Scenario")] first: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "T.Scenario")] second: &JsValue,
    ) -> Outcome<String> {
        Ok(self.comparison(first, second)?.sheet().to_csv())
    }

    /// Any table as CSV, written as a result is.
    #[wasm_bindgen(js_name = tableCsv)]
    pub fn table_csv(
        &self,
        header: Vec<String>,
        #[wasm_bindgen(unchecked_param_type = "(string | number | null)[][]")] rows: &JsValue,
    ) -> Outcome<String> {
        let rows = from_js("rows", rows)?;
        Ok(experiments::Sheet {
            header,
            rows,
            notes: Vec::new(),
        }
        .to_csv())
    }

    /// Pools what `assess` found for each query: q-errors by number of joins, and regrets.
    #[wasm_bindgen(unchecked_return_type = "T.Workload")]
    pub fn workload(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Assessment[]")] assessments: &JsValue,
    ) -> Outcome {
        to_js(&Workload::of(&from_js::<Vec<_>>(
            "assessments",
            assessments,
        )?)?)
    }

    #[wasm_bindgen(js_name = workloadCsv)]
    pub fn workload_csv(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Assessment[]")] assessments: &JsValue,
    ) -> Outcome<String> {
        Ok(
            Workload::of(&from_js::<Vec<_>>("assessments", assessments)?)?
                .sheet()
                .to_csv(),
        )
    }
}
