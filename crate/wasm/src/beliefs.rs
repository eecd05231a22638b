//! Reading and editing what the optimizer believes.

use engine::beliefs::{Parameter, Target};
use plan::NodeId;
use views::statistics;
use wasm_bindgen::prelude::*;

use crate::convert::{self, JsResult, JsScenario, bulk_to_js, from_js, index, to_js};
use crate::engine::Engine;
use crate::run::Run;

fn read_target(target: Option<String>) -> JsResult<Target> {
    match target {
        Some(target) => from_js("target", &target.into()),
        None => Ok(Target::Belief),
    }
}

#[wasm_bindgen]
impl Run {
    /// The statistics of the query's tables.
    #[wasm_bindgen(unchecked_return_type = "T.TableBeliefs[]")]
    pub fn beliefs(&self) -> JsResult {
        bulk_to_js(&statistics::beliefs(&self.run)?)
    }

    /// One column's NULLs, skew, common values and histogram.
    #[wasm_bindgen(unchecked_return_type = "T.Distribution")]
    pub fn distribution(&self, table: &str, column: &str) -> JsResult {
        bulk_to_js(&statistics::distribution(&self.run, table, column)?)
    }

    /// The numbers that bear on this query, for `edited`, `sweep` and `diagram`.
    #[wasm_bindgen(unchecked_return_type = "T.Knob[]")]
    pub fn knobs(&self) -> JsResult {
        bulk_to_js(&statistics::knobs(&self.run))
    }

    /// One number, such as `distinct(users.city)`, as it is believed or as it truly is.
    #[wasm_bindgen(unchecked_return_type = "T.Knob")]
    pub fn knob(
        &self,
        parameter: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "T.Target")] target: Option<String>,
    ) -> JsResult {
        to_js(&statistics::knob(
            &self.run,
            parameter,
            read_target(target)?,
        )?)
    }

    /// How this run's beliefs and truth differ from those of another scenario.
    #[wasm_bindgen(unchecked_return_type = "T.Change[]")]
    pub fn changes(&self, baseline: &JsScenario) -> JsResult {
        to_js(&statistics::changes(
            &self.run,
            &convert::scenario(baseline)?,
        ))
    }

    /// This run's scenario with one of its `changes` taken back.
    #[wasm_bindgen(unchecked_return_type = "T.Scenario")]
    pub fn restored(
        &self,
        parameter: &str,
        #[wasm_bindgen(unchecked_param_type = "T.Target")] target: String,
        baseline: &JsScenario,
    ) -> JsResult {
        let (target, baseline) = (read_target(Some(target))?, convert::scenario(baseline)?);
        let (database, current) = (self.run.database(), self.run.scenario());
        let parameter = Parameter::parse(parameter, database.catalog())?;
        let restored = current.restored(database, &parameter, target, &baseline)?;
        bulk_to_js(&restored.checked(database)?)
    }

    /// The derivation of an estimate: of a set of relations by alias, or of an operator by id, in the
    /// plan as it stands after `step` or in the final one.
    #[wasm_bindgen(unchecked_return_type = "T.Why")]
    pub fn why(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string[] | number")] subject: &JsValue,
        step: Option<f64>,
    ) -> JsResult {
        let Some(node) = subject.as_f64() else {
            let relations: Vec<String> = from_js("relations", subject)?;
            return bulk_to_js(&statistics::why_set(&self.run, &relations)?);
        };
        let node = NodeId(index(node)? as u32);
        match step {
            Some(step) => bulk_to_js(&self.timeline()?.why_node_at(node, index(step)?)?),
            None => bulk_to_js(&statistics::why_node(&self.run, node)?),
        }
    }

    /// The derivation for the set that a step costs or, if it costs none, for its whole join block.
    #[wasm_bindgen(js_name = whyAt, unchecked_return_type = "T.Why | null")]
    pub fn why_at(&self, step: f64) -> JsResult {
        bulk_to_js(&self.timeline()?.why_at(index(step)?)?)
    }
}

#[wasm_bindgen]
impl Engine {
    /// A scenario with some numbers changed; `null` forgets an edit. Throws if that is impossible.
    #[wasm_bindgen(unchecked_return_type = "T.Scenario")]
    pub fn edited(
        &self,
        scenario: &JsScenario,
        #[wasm_bindgen(unchecked_param_type = "T.Edit[]")] edits: &JsValue,
    ) -> JsResult {
        let scenario = convert::scenario(scenario)?;
        let edits: Vec<_> = from_js("edits", edits)?;
        bulk_to_js(&self.engine.borrow_mut().edited(&scenario, &edits)?)
    }
}
