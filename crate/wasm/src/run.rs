use wasm_bindgen::prelude::*;

use crate::convert::{Outcome, index, to_js};

/// One scenario, planned. Its steps stay in wasm, and are recorded when first asked for.
#[wasm_bindgen]
pub struct Run(
    pub(crate) planscope::Run,
    pub(crate) std::cell::RefCell<crate::execution::Jobs>,
);

#[wasm_bindgen]
impl Run {
    /// The chosen plan, as `planscope explain --format json` prints it.
    #[wasm_bindgen(unchecked_return_type = "T.Explanation")]
    pub fn explain(&self) -> Outcome {
        to_js(&self.0.explain())
    }

    /// The chosen plan, as `planscope explain` prints it.
    #[wasm_bindgen(js_name = explainText)]
    pub fn explain_text(&self) -> String {
        self.0.explain().to_string()
    }

    #[wasm_bindgen(getter, js_name = stepCount)]
    pub fn step_count(&self) -> Outcome<usize> {
        Ok(self.0.step_count()?)
    }

    /// A step, counted from 0.
    #[wasm_bindgen(unchecked_return_type = "T.StepView")]
    pub fn step(&self, step: f64) -> Outcome {
        to_js(&self.0.step(index(step)?)?)
    }

    /// Where the stages and passes lie among the steps.
    #[wasm_bindgen(unchecked_return_type = "T.Outline")]
    pub fn outline(&self) -> Outcome {
        to_js(&self.0.outline()?)
    }

    /// The plan as it stands after a step.
    #[wasm_bindgen(js_name = planAt, unchecked_return_type = "T.PlanView")]
    pub fn plan_at(&self, step: f64) -> Outcome {
        to_js(&self.0.plan_at(index(step)?)?)
    }
}
