use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use views::Timeline;
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, bulk_to_js, index};
use crate::engine::Engine;

/// One scenario, planned. Its steps stay in wasm, and are recorded when first asked for.
#[wasm_bindgen]
pub struct Run {
    pub(crate) run: engine::Run,
    pub(crate) jobs: RefCell<crate::execution::Jobs>,
    timeline: OnceCell<Timeline>,
    /// The engine that planned it.
    pub(crate) engine: Rc<RefCell<engine::Engine>>,
}

impl Run {
    pub(crate) fn new(run: engine::Run, engine: &Engine) -> Run {
        Run {
            run,
            jobs: RefCell::default(),
            timeline: OnceCell::new(),
            engine: engine.engine.clone(),
        }
    }

    pub(crate) fn timeline(&self) -> JsResult<&Timeline> {
        if let Some(timeline) = self.timeline.get() {
            return Ok(timeline);
        }
        let timeline = Timeline::of(&self.run)?;
        Ok(self.timeline.get_or_init(|| timeline))
    }
}

#[wasm_bindgen]
impl Run {
    /// The chosen plan, as `planscope explain --format json` prints it.
    #[wasm_bindgen(unchecked_return_type = "T.Explanation")]
    pub fn explain(&self) -> JsResult {
        bulk_to_js(&self.run.explain())
    }

    /// The chosen plan, as `planscope explain` prints it.
    #[wasm_bindgen(js_name = explainText)]
    pub fn explain_text(&self) -> String {
        self.run.explain().to_string()
    }

    /// Whether `replan` made one of the two runs by resuming from the other's fork.
    #[wasm_bindgen(js_name = sharesForkWith)]
    pub fn shares_fork_with(&self, other: &Run) -> bool {
        self.run.shares_fork_with(&other.run)
    }

    #[wasm_bindgen(getter, js_name = stepCount)]
    pub fn step_count(&self) -> JsResult<usize> {
        Ok(self.timeline()?.step_count)
    }

    /// A step, counted from 0.
    #[wasm_bindgen(unchecked_return_type = "T.StepView")]
    pub fn step(&self, step: f64) -> JsResult {
        bulk_to_js(&self.timeline()?.step(index(step)?)?)
    }

    /// Where the stages and passes lie among the steps.
    #[wasm_bindgen(unchecked_return_type = "T.Outline")]
    pub fn outline(&self) -> JsResult {
        bulk_to_js(&self.timeline()?.outline())
    }

    /// The plan as it stands after a step.
    #[wasm_bindgen(js_name = planAt, unchecked_return_type = "T.PlanView")]
    pub fn plan_at(&self, step: f64) -> JsResult {
        bulk_to_js(&self.timeline()?.plan_at(index(step)?)?)
    }
}
