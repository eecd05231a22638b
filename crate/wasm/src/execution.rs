//! Running plans and counting subsets, at once or in slices.

use engine::Error;
use engine::counting::Counting;
use engine::execution::{Executed, Progress, Running, Sliced};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, JsScenario, bulk_from_js, bulk_to_js, index, to_js};
use crate::engine::Engine;
use crate::run::Run;

/// What a run has under way, and the rows that it has made.
#[derive(Default)]
pub(crate) struct Jobs {
    running: Option<Running>,
    executed: Option<Executed>,
    counting: Option<Counting>,
    pub experiment: Option<Box<dyn experiments::Job>>,
    pub finished: Option<crate::experiment::Finished>,
}

impl Run {
    pub(crate) fn executed<T>(&self, read: impl FnOnce(&Executed) -> JsResult<T>) -> JsResult<T> {
        let jobs = &mut *self.jobs.borrow_mut();
        let executed = match jobs.executed.take() {
            Some(executed) => executed,
            None => jobs
                .running
                .take()
                .map_or_else(|| self.run.execute(), Running::finish)?,
        };
        read(jobs.executed.insert(executed))
    }
}

#[wasm_bindgen]
impl Run {
    /// Runs the plan, and gives every row. Decimals, dates and integers beyond 2⁵³ are strings.
    #[wasm_bindgen(
        unchecked_return_type = "{ columns: T.ResultColumn[]; rows: (string | number | boolean | null)[][] }"
    )]
    pub fn execute(&self) -> JsResult {
        #[derive(Serialize)]
        struct Table<C, R> {
            columns: C,
            rows: R,
        }
        self.stop();
        self.executed(|Executed { rows, .. }| {
            bulk_to_js(&Table {
                columns: &rows.columns,
                rows: rows.json(0..usize::MAX),
            })
        })
    }

    /// Runs the plan for about this long, going on from the last call. A dataset is generated first.
    #[wasm_bindgen(unchecked_return_type = "T.Progress")]
    pub fn advance(&self, milliseconds: f64) -> JsResult {
        let jobs = &mut *self.jobs.borrow_mut();
        if jobs.executed.is_some() {
            return to_js(&Progress::DONE);
        }
        let mut running = jobs.running.take().map_or_else(|| self.run.start(), Ok)?;
        let progress = running.advance_for(milliseconds)?;
        jobs.running = Some(running);
        to_js(&progress)
    }

    /// Cancels running, counting and the started experiment, and frees their rows.
    pub fn stop(&self) {
        self.jobs.take();
    }

    /// Estimate against actual for every operator. Like the next three, it runs the plan if need be.
    #[wasm_bindgen(unchecked_return_type = "T.RunReport")]
    pub fn report(&self) -> JsResult {
        self.executed(|executed| bulk_to_js(&views::execution::report(&self.run, executed)))
    }

    /// The plan with its actual rows, as `planscope explain --analyze --format json` prints it.
    #[wasm_bindgen(unchecked_return_type = "T.Explanation")]
    pub fn analyze(&self) -> JsResult {
        self.executed(|executed| bulk_to_js(&self.run.explain_with(Some(&executed.metrics))))
    }

    /// Some of the result's rows.
    #[wasm_bindgen(unchecked_return_type = "(string | number | boolean | null)[][]")]
    pub fn rows(&self, first: f64, count: f64) -> JsResult {
        let (first, count) = (index(first)?, index(count)?);
        self.executed(|executed| {
            bulk_to_js(&executed.rows.json(first..first.saturating_add(count)))
        })
    }

    /// The result, as `planscope run --format csv` prints it.
    pub fn csv(&self) -> JsResult<String> {
        self.executed(|executed| {
            let mut bytes = Vec::new();
            executed
                .rows
                .write_csv(&mut bytes)
                .map_err(|error| Error::internal(error.to_string()))?;
            Ok(String::from_utf8_lossy(&bytes).into_owned())
        })
    }

    /// The true rows of every connected subset of every join block.
    #[wasm_bindgen(js_name = trueCounts, unchecked_return_type = "T.BlockCounts[]")]
    pub fn true_counts(&self) -> JsResult {
        match self.jobs.borrow_mut().counting.take() {
            Some(counting) => bulk_to_js(&counting.finish()?),
            None => bulk_to_js(&*self.run.true_counts()?),
        }
    }

    /// Counts for about this long, going on from the last call. When done, `trueCounts` answers at once.
    #[wasm_bindgen(js_name = advanceCounting, unchecked_return_type = "T.Progress")]
    pub fn advance_counting(&self, milliseconds: f64) -> JsResult {
        let jobs = &mut *self.jobs.borrow_mut();
        let mut counting = jobs
            .counting
            .take()
            .map_or_else(|| self.run.start_counting(), Ok)?;
        let progress = counting.advance_for(milliseconds)?;
        jobs.counting = Some(counting);
        to_js(&progress)
    }

    /// Whether `receiveCounts` has been given this run's counts.
    #[wasm_bindgen(js_name = hasCounts)]
    pub fn has_counts(&self) -> JsResult<bool> {
        Ok(self.run.has_counts()?)
    }

    /// Every counted subset beside its estimate, the worst first. `null` until counts have been received.
    #[wasm_bindgen(js_name = countedSubsets, unchecked_return_type = "T.CountedSubset[] | null")]
    pub fn counted_subsets(&self) -> JsResult {
        if !self.run.has_counts()? {
            return Ok(JsValue::NULL);
        }
        bulk_to_js(&self.run.counted_subsets()?)
    }
}

#[wasm_bindgen]
impl Engine {
    /// Takes the true counts that another worker has made for a scenario.
    #[wasm_bindgen(js_name = receiveCounts)]
    pub fn receive_counts(
        &self,
        scenario: &JsScenario,
        #[wasm_bindgen(unchecked_param_type = "T.BlockCounts[]")] counts: &JsValue,
    ) -> JsResult<()> {
        let run = self.plan(scenario)?;
        Ok(run.receive_counts(bulk_from_js("counts", counts)?)?)
    }

    /// Under `estimate.model = true`, plans on estimates until counts are received, rather than counting.
    #[wasm_bindgen(js_name = deferCounting)]
    pub fn defer_counting(&self) {
        self.engine.borrow_mut().defers_counting = true;
    }

    /// A built-in dataset's example queries.
    #[wasm_bindgen(js_name = datasetQueries, unchecked_return_type = "T.DatasetQuery[]")]
    pub fn dataset_queries(&self, dataset: &str, scale: Option<f64>) -> JsResult {
        use engine::dataset::{Dataset, Recipe};
        bulk_to_js(&Recipe::new(Dataset::named(dataset)?, scale)?.examples())
    }
}
