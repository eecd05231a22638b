//! The pass list, and the examples of every rule.

use serde::Serialize;
use views::passes::{RuleExample, rule_catalog};
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, bulk_to_js, index, to_js};
use crate::engine::Engine;
use crate::run::Run;

#[wasm_bindgen]
impl Run {
    /// Every slot of the pipeline, in the order in which it ran.
    #[wasm_bindgen(unchecked_return_type = "T.PassView[]")]
    pub fn passes(&self) -> JsResult {
        bulk_to_js(&self.timeline()?.passes())
    }

    /// Each pass's mean time in milliseconds, from planning again and again for about this long.
    #[wasm_bindgen(js_name = passTimes, unchecked_return_type = "number[]")]
    pub fn pass_times(&self, milliseconds: f64) -> JsResult {
        to_js(&views::passes::pass_times(&self.run, milliseconds)?)
    }

    /// What the pass at this position of `passes()` changed.
    #[wasm_bindgen(js_name = passDiff, unchecked_return_type = "T.PlanDiff")]
    pub fn pass_diff(&self, position: f64) -> JsResult {
        bulk_to_js(&views::passes::pass_diff(&self.run, index(position)?)?)
    }

    /// What disabling or moving passes has cost. `null` if none is.
    #[wasm_bindgen(js_name = passLoss, unchecked_return_type = "T.PassLoss | null")]
    pub fn pass_loss(&self) -> JsResult {
        bulk_to_js(&views::passes::pass_loss(&self.run)?)
    }

    /// The functional dependencies that a step's rule rests on.
    #[wasm_bindgen(js_name = chainAt, unchecked_return_type = "T.Inference[]")]
    pub fn chain_at(&self, step: f64) -> JsResult {
        to_js(&self.timeline()?.chain_at(index(step)?))
    }
}

#[wasm_bindgen]
impl Engine {
    /// Every pass, with its rules and their examples.
    #[wasm_bindgen(js_name = ruleCatalog, unchecked_return_type = "T.PassRules[]")]
    pub fn rule_catalog(&self) -> JsResult {
        bulk_to_js(&rule_catalog())
    }

    /// A scenario in which a rule fires, or must not, and the step at which to see it.
    #[wasm_bindgen(js_name = ruleExample, unchecked_return_type = "{ scenario: T.Scenario; position: number }")]
    pub fn rule_example(&self, pass: &str, rule: Option<String>, fires: bool) -> JsResult {
        #[derive(Serialize)]
        struct Moment {
            scenario: engine::Scenario,
            position: usize,
        }
        let example = RuleExample::find(pass, rule.as_deref())?;
        bulk_to_js(&Moment {
            scenario: example.scenario(fires),
            position: example.step(fires, &mut self.engine.borrow_mut())?,
        })
    }
}
