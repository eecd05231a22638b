//! Findings out, and other engines' plans in.

use io::explain::RealPlan;
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, bulk_to_js, from_js};
use crate::engine::Engine;
use crate::run::Run;

#[wasm_bindgen]
impl Engine {
    /// Whether the text is meant as a plan, rather than a scenario or a script.
    #[wasm_bindgen(js_name = isRealPlan)]
    pub fn is_real_plan(&self, text: &str) -> bool {
        RealPlan::resembles(text)
    }

    /// Reads PostgreSQL's EXPLAIN, as text or JSON, or DuckDB's as JSON. It needs no schema.
    #[wasm_bindgen(js_name = readRealPlan, unchecked_return_type = "T.RealPlan")]
    pub fn read_real_plan(&self, text: &str) -> JsResult {
        bulk_to_js(&RealPlan::read("the plan", text)?)
    }
}

#[wasm_bindgen]
impl Run {
    /// The run as SQL with explicit joins, hints, CREATE STATISTICS, a plan or a scenario.
    #[wasm_bindgen(js_name = exportAs)]
    pub fn export_as(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.ExportFormat")] format: &JsValue,
    ) -> JsResult<String> {
        Ok(self.run.export(from_js("format", format)?)?)
    }

    /// Sets another engine's plan of this query beside ours, and takes its actual rows as truths.
    #[wasm_bindgen(js_name = compareWithRealPlan, unchecked_return_type = "T.RealComparison")]
    pub fn compare_with_real_plan(&self, text: &str) -> JsResult {
        bulk_to_js(&experiments::real_plan::compare_with_real(
            &self.run,
            &RealPlan::read("the plan", text)?,
        )?)
    }
}
