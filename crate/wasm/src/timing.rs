//! User Timing, which puts each pass on the timeline of the browser's profiler.
//!
//! The entries are made afterwards, from the times that every run keeps, so planning pays nothing for them.

use plan::clock::PERFORMANCE;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, to_js};
use crate::run::Run;

// web-sys has the forms that take a time only behind its flag for unstable APIs.
#[wasm_bindgen(js_namespace = performance)]
extern "C" {
    fn mark(name: &str, options: JsValue);
    fn measure(name: &str, options: JsValue);
}

#[wasm_bindgen]
impl Run {
    /// Reports the planning to User Timing: a mark and a measure called `planscope`, and a measure such as
    /// `planscope: join_order` for each pass that ran. Profilers and observers get them, and none is kept.
    #[wasm_bindgen(js_name = reportTiming)]
    pub fn report_timing(&self) -> JsResult<()> {
        let started = self.run.started();
        mark("planscope", to_js(&json!({ "startTime": started }))?);
        PERFORMANCE.with(|performance| performance.clear_marks_with_mark_name("planscope"));
        report("planscope", started, self.run.milliseconds())?;
        for pass in self.run.findings().passes() {
            // A run that resumed from the fork has the earlier passes of another.
            if pass.start >= started {
                report(
                    &format!("planscope: {}", pass.slot.name),
                    pass.start,
                    pass.milliseconds,
                )?;
            }
        }
        Ok(())
    }
}

fn report(name: &str, start: f64, duration: f64) -> JsResult<()> {
    measure(
        name,
        to_js(&json!({ "start": start, "duration": duration }))?,
    );
    // The host would keep it for ever.
    PERFORMANCE.with(|performance| performance.clear_measures_with_measure_name(name));
    Ok(())
}
