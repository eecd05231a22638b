use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use views::Timeline;
use wasm_bindgen::prelude::*;

use crate::convert::{Outcome, bulk_to_js, index};
use crate::engine::Engine;

/// One scenario, planned. Its steps stay in wasm, and are recorded when first asked for.
#[wasm_bindgen]
pub struct Run(
    pub(crate) engine::Run,
    pub(crate) RefCell<crate::execution::Jobs>,
    OnceCell<Timeline>,
    /// The engine that planned it.
    pub(crate) Rc<RefCell<engine::Engine>>,
);

impl Run {
    pub(crate) fn new(run: engine::Run, engine: &Engine) -> Run {
        Run(run, RefCell::default(), OnceCell::new(), engine.0.clone())
    }

    pub(crate) fn timeline(&self) -> Outcome<&Timeline> {
        if let Some(timeline) = self.2.get() {
            return Ok(timeline);
        }
        let timeline = Timeline::of(&self.0)?;
        Ok(self.2.get_or_init(|| timeline))
    }
}

#[wasm_bindgen]
impl Run {
    /// The chosen plan, as `planscope explain --format json` prints it.
    #[wasm_bindgen(unchecked_return_type = "T.Explanation")]
    pub fn explain(&self) -> Outcome {
        bulk_to_js(&self.0.explain())
    }

    /// The chosen plan, as `planscope explain` prints it.
    #[wasm_bindgen(js_name = explainText)]
    pub fn explain_text(&self) -> String {
        self.0.explain().to_string()
    }

    /// Whether `replan` made one of the two runs by resuming from the other's fork.
    #[wasm_bindgen(js_name = sharesForkWith)]
    pub fn shares_fork_with(&self, other: &Run) -> bool {
        self.0.shares_fork_with(&other.0)
    }

    #[wasm_bindgen(getter, js_name = stepCount)]
    pub fn step_count(&self) -> Outcome<usize> {
        Ok(self.timeline()?.step_count)
    }

    /// A step, counted from 0.
    #[wasm_bindgen(unchecked_return_type = "T.StepView")]
    pub fn step(&self, step: f64) -> Outcome {
        bulk_to_js(&self.timeline()?.step(index(step)?)?)
    }

    /// Where the stages and passes lie among the steps.
    #[wasm_bindgen(unchecked_return_type = "T.Outline")]
    pub fn outline(&self) -> Outcome {
        bulk_to_js(&self.timeline()?.outline())
    }

    /// The plan as it stands after a step.
    #[wasm_bindgen(js_name = planAt, unchecked_return_type = "T.PlanView")]
    pub fn plan_at(&self, step: f64) -> Outcome {
        bulk_to_js(&self.timeline()?.plan_at(index(step)?)?)
    }
}
