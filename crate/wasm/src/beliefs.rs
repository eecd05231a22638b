//! Reading and editing what the optimizer believes.

use engine::beliefs::{EntryName, Target};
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

    /// How this run's edits differ from another scenario's, with what each comes to. Those set aside are left out.
    #[wasm_bindgen(unchecked_return_type = "T.Change[]")]
    pub fn changes(&self, baseline: &JsScenario) -> JsResult {
        let baseline = convert::scenario(baseline)?;
        bulk_to_js(&statistics::explained_changes(&self.run, &baseline))
    }

    /// How many `changes` there are, which is much quicker to tell.
    #[wasm_bindgen(js_name = changeCount)]
    pub fn change_count(&self, baseline: &JsScenario) -> JsResult<usize> {
        Ok(statistics::applied_changes(&self.run, &convert::scenario(baseline)?).len())
    }

    /// The edits that do not fit the schema or the query, each with its `problem`. See `Engine.setMisfitsAside`.
    #[wasm_bindgen(js_name = setAside, unchecked_return_type = "T.Change[]")]
    pub fn set_aside(&self) -> JsResult {
        bulk_to_js(&statistics::set_aside(&self.run))
    }

    /// This run's scenario with one of its `changes` taken back.
    #[wasm_bindgen(unchecked_return_type = "T.Scenario")]
    pub fn restored(
        &self,
        parameter: String,
        #[wasm_bindgen(unchecked_param_type = "T.Target")] target: String,
        baseline: &JsScenario,
    ) -> JsResult {
        let (target, baseline) = (read_target(Some(target))?, convert::scenario(baseline)?);
        let (run, names) = (&self.run, [EntryName { parameter, target }]);
        bulk_to_js(&run.scenario().restored(run.database(), &names, &baseline))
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

    /// From now on, edits that do not fit a scenario's schema or query are set aside rather than refused.
    #[wasm_bindgen(js_name = setMisfitsAside)]
    pub fn set_misfits_aside(&self) {
        self.engine.borrow_mut().sets_aside = true;
    }

    /// How a scenario's edits differ from another's, without planning it. A malformed one has a `problem`.
    #[wasm_bindgen(unchecked_return_type = "T.Change[]")]
    pub fn changes(&self, scenario: &JsScenario, baseline: &JsScenario) -> JsResult {
        let (scenario, baseline) = (convert::scenario(scenario)?, convert::scenario(baseline)?);
        bulk_to_js(&statistics::changes(&scenario, &baseline))
    }

    /// A scenario with some of its `changes` as `baseline` has them, or without them if it has none.
    #[wasm_bindgen(unchecked_return_type = "T.Scenario")]
    pub fn restored(
        &self,
        scenario: &JsScenario,
        #[wasm_bindgen(unchecked_param_type = "T.EntryName[]")] changes: &JsValue,
        baseline: &JsScenario,
    ) -> JsResult {
        let (scenario, baseline) = (convert::scenario(scenario)?, convert::scenario(baseline)?);
        let names: Vec<_> = convert::bulk_from_js("changes", changes)?;
        bulk_to_js(
            &self
                .engine
                .borrow_mut()
                .restored(&scenario, &names, &baseline),
        )
    }

    /// Throws if the scenario could not be planned with this value of a setting, whatever its query.
    #[wasm_bindgen(js_name = checkSetting)]
    pub fn check_setting(&self, scenario: &JsScenario, key: &str, value: &str) -> JsResult<()> {
        Ok(convert::scenario(scenario)?.check_setting(key, &value.into())?)
    }
}
