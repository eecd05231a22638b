//! The experiments by name, and the methods that are short for some of them.

use engine::Error;
use engine::beliefs::EntryName;
use engine::execution::Phase;
use experiments::compare::{CompareRequest, Comparison};
use experiments::two_plans::{TwoPlans, likely_numbers};
use experiments::workload::{Assessor, Workload};
use experiments::{EXPERIMENTS, Entry, Experiment, Job, Sheet, Tabular};
use js_sys::{Function, JSON};
use serde_json::{Value as Json, json};
use views::statistics::knob;
use wasm_bindgen::prelude::*;

use crate::convert::{
    JsResult, JsScenario, bulk_from_js, bulk_to_js, from_js, index, scenario, to_js,
};
use crate::engine::Engine;
use crate::run::Run;

// These depend on an experiment's name for their types, which an attribute cannot say.
#[wasm_bindgen(typescript_custom_section)]
const BY_NAME: &str = r#"
export interface Run {
  /** Makes an experiment that `experiments()` lists. `onProgress` gets its report each time that there is more in it. */
  experiment<Name extends keyof T.Experiments>(
    name: Name,
    request?: T.Experiments[Name]["request"],
    onProgress?: (partial: T.Experiments[Name]["report"]) => void,
  ): T.Experiments[Name]["report"];
}"#;

/// An experiment that was made in one call. It is kept, so that its CSV costs no second run.
pub(crate) struct Finished {
    name: String,
    request: Json,
    job: Box<dyn Job>,
}

fn report(job: &dyn Job) -> JsResult {
    Ok(JSON::parse(&job.json()?)?)
}

/// No request is the empty one.
fn read_request(request: &JsValue) -> JsResult<Json> {
    if request.is_null_or_undefined() {
        return Ok(json!({}));
    }
    bulk_from_js("request", request)
}

impl Run {
    fn start(&self, name: &str, request: Json) -> JsResult<Box<dyn Job>> {
        // The second scenario may need the files and counts that this run's engine holds.
        if name == Comparison::NAME {
            let request: CompareRequest = io::json::from_value("request", request)?;
            let second = request.plan(&mut self.engine.borrow_mut())?;
            return Ok(Comparison::between(&self.run, &second)?.into_job());
        }
        Ok((Entry::named(name)?.start)(&self.run, request)?)
    }

    fn make(&self, name: &str, request: Json, on_progress: Option<Function>) -> JsResult {
        let (mut job, mut shown) = (self.start(name, request.clone())?, 0.0);
        loop {
            let progress = job.advance()?;
            match (progress.phase, &on_progress) {
                (Phase::Done, _) => break,
                (Phase::Generating, _) | (_, None) => {}
                (_, Some(_)) if progress.fraction <= shown => {}
                (_, Some(callback)) => {
                    shown = progress.fraction;
                    callback.call1(&JsValue::UNDEFINED, &report(&*job)?)?;
                }
            }
        }
        let (name, report) = (name.into(), report(&*job));
        self.jobs.borrow_mut().finished = Some(Finished { name, request, job });
        report
    }

    fn started<T>(&self, work: impl FnOnce(&mut dyn Job) -> JsResult<T>) -> JsResult<T> {
        match &mut self.jobs.borrow_mut().experiment {
            Some(job) => work(&mut **job),
            None => Err(Error::input("no experiment has been started").into()),
        }
    }
}

#[wasm_bindgen]
impl Run {
    #[wasm_bindgen(skip_typescript)]
    pub fn experiment(
        &self,
        name: &str,
        request: JsValue,
        on_progress: Option<Function>,
    ) -> JsResult {
        self.make(name, read_request(&request)?, on_progress)
    }

    /// Prepares an experiment that `advanceExperiment` makes in slices, and `stop` cancels.
    #[wasm_bindgen(js_name = startExperiment)]
    pub fn start_experiment(
        &self,
        #[wasm_bindgen(unchecked_param_type = "keyof T.Experiments")] name: &str,
        #[wasm_bindgen(
            unchecked_optional_param_type = "T.Experiments[keyof T.Experiments]['request']"
        )]
        request: JsValue,
    ) -> JsResult<()> {
        self.jobs.borrow_mut().experiment = Some(self.start(name, read_request(&request)?)?);
        Ok(())
    }

    /// Works on the started experiment for about this long.
    #[wasm_bindgen(js_name = advanceExperiment, unchecked_return_type = "T.Progress")]
    pub fn advance_experiment(&self, milliseconds: f64) -> JsResult {
        self.started(|job| to_js(&job.advance_for(milliseconds)?))
    }

    /// What the started experiment has found so far.
    #[wasm_bindgen(js_name = experimentReport, unchecked_return_type = "T.Experiments[keyof T.Experiments]['report']")]
    pub fn experiment_report(&self) -> JsResult {
        self.started(|job| report(job))
    }

    /// An experiment's result as CSV; without a name, the started one's. The last one that was made with this
    /// name and request is not made again. For `regret`, the request may be just the counts.
    #[wasm_bindgen(js_name = experimentCsv)]
    pub fn experiment_csv(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "keyof T.Experiments")] name: Option<String>,
        #[wasm_bindgen(
            unchecked_optional_param_type = "T.Experiments[keyof T.Experiments]['request'] | T.CardinalityEdit[]"
        )]
        request: JsValue,
    ) -> JsResult<String> {
        let Some(name) = name else {
            return self.started(|job| Ok(job.table().sheet().to_csv()));
        };
        let request = match read_request(&request)? {
            counts @ Json::Array(_) => json!({ "counts": counts }),
            request => request,
        };
        if let Some(last) = &self.jobs.borrow().finished
            && (&last.name, &last.request) == (&name, &request)
        {
            return Ok(last.job.table().sheet().to_csv());
        }
        let mut job = self.start(&name, request)?;
        job.advance_for(f64::INFINITY)?;
        Ok(job.table().sheet().to_csv())
    }

    /// Moves one number, and gives the competing plans' costs and the values at which the winner flips.
    #[wasm_bindgen(unchecked_return_type = "T.Sweep")]
    pub fn sweep(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.SweepRequest")] request: JsValue,
    ) -> JsResult {
        self.experiment("sweep", request, None)
    }

    /// The chosen plan beside its nearest rival along one number, with a sentence on why it wins.
    #[wasm_bindgen(js_name = twoPlans, unchecked_return_type = "T.TwoPlans")]
    pub fn two_plans(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.TwoPlansRequest")] request: JsValue,
    ) -> JsResult {
        bulk_to_js(&TwoPlans::of(
            &self.run,
            &bulk_from_js("request", &request)?,
        )?)
    }

    /// The plan at each point of a grid over two numbers. `onProgress` gets ever finer pictures.
    #[wasm_bindgen(unchecked_return_type = "T.Diagram")]
    pub fn diagram(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.DiagramRequest")] request: JsValue,
        #[wasm_bindgen(js_name = onProgress, unchecked_optional_param_type = "(partial: T.Diagram) => void")]
        on_progress: Option<Function>,
    ) -> JsResult {
        self.experiment("diagram", request, on_progress)
    }

    /// How far each statistic can move before the plan changes, the most fragile first.
    #[wasm_bindgen(unchecked_return_type = "T.Sensitivity")]
    pub fn sensitivity(
        &self,
        #[wasm_bindgen(js_name = onProgress, unchecked_optional_param_type = "(partial: T.Sensitivity) => void")]
        on_progress: Option<Function>,
    ) -> JsResult {
        self.make("sensitivity", json!({}), on_progress)
    }

    /// Whether the truth is counted in the data, rather than stated in the scenario.
    #[wasm_bindgen(js_name = truthIsData)]
    pub fn truth_is_data(&self) -> bool {
        self.run.truth_is_data()
    }

    /// Whether counts, once they are made, stay the truth when the scenario states a `truth`, which scales them.
    #[wasm_bindgen(js_name = truthRestsOnData)]
    pub fn truth_rests_on_data(&self) -> bool {
        self.run.truth_rests_on_data()
    }

    /// What the chosen plan really costs. Without `counts`, the truth is the data or the scenario's `truth`.
    #[wasm_bindgen(unchecked_return_type = "T.Regret")]
    pub fn regret(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "T.CardinalityEdit[]")] counts: JsValue,
    ) -> JsResult {
        let counts = bulk_from_js("counts", &counts)?;
        self.make("regret", request([("counts", counts)]), None)
    }

    /// Runs the algorithms, or all of them, side by side. Without the number of a join block, the largest is meant.
    #[wasm_bindgen(unchecked_return_type = "T.Race")]
    pub fn race(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "T.Algorithm[]")] algorithms: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "number")] block: Option<f64>,
    ) -> JsResult {
        let algorithms = from_js("algorithms", &algorithms)?;
        let keys = [("algorithms", algorithms), ("block", whole(block)?)];
        self.make("race", request(keys), None)
    }

    /// Costs a join tree such as `a JOIN (b JOIN c)`, and says where it lost or why it is illegal.
    #[wasm_bindgen(js_name = whyNot, unchecked_return_type = "T.Judgement")]
    pub fn why_not(&self, tree: &str, block: Option<f64>) -> JsResult {
        let keys = [("tree", tree.into()), ("block", whole(block)?)];
        self.make("why-not", request(keys), None)
    }

    /// Under PostgreSQL's costs: what became of each index, or of the one named, and which new ones would help.
    #[wasm_bindgen(js_name = whyNotIndex, unchecked_return_type = "T.IndexReport")]
    pub fn why_not_index(&self, index: Option<String>) -> JsResult {
        let names = index.map(|name| vec![name]).into();
        self.make("why-not-index", request([("index", names)]), None)
    }

    /// The distribution of the costs of all valid plans.
    #[wasm_bindgen(js_name = planSpace, unchecked_return_type = "T.PlanSpaceView")]
    pub fn plan_space(&self, samples: Option<f64>, block: Option<f64>) -> JsResult {
        let keys = [("samples", whole(samples)?), ("block", whole(block)?)];
        self.make("plan-space", request(keys), None)
    }

    /// This query's part of a `workload`: its errors and its regret under each pairing. `null` if it has no joins.
    #[wasm_bindgen(unchecked_return_type = "T.Assessment | null")]
    pub fn assess(
        &self,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "T.Pairings")] pairings: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "T.CardinalityEdit[]")] counts: JsValue,
    ) -> JsResult {
        if self.run.largest_block().is_none() {
            return Ok(JsValue::NULL);
        }
        let pairings = from_js("pairings", pairings)?;
        let counts: Vec<_> = match bulk_from_js("counts", &counts)? {
            Some(counts) => counts,
            None => self.run.known_counts()?,
        };
        bulk_to_js(&Assessor::new(&self.run, name, &pairings, &counts)?.finish())
    }

    /// The experiment that `kind` names, among those that run queries.
    #[wasm_bindgen(unchecked_return_type = "T.Measurements")]
    pub fn study(
        &self,
        #[wasm_bindgen(unchecked_param_type = "import('../../api/types').StudyRequest")]
        request: &JsValue,
    ) -> JsResult {
        self.start_study(request)?;
        self.advance_experiment(f64::INFINITY)?;
        self.experiment_report()
    }

    /// `startExperiment`, with the name as the request's `kind`.
    #[wasm_bindgen(js_name = startStudy)]
    pub fn start_study(
        &self,
        #[wasm_bindgen(unchecked_param_type = "import('../../api/types').StudyRequest")]
        request: &JsValue,
    ) -> JsResult<()> {
        let mut request = read_request(request)?;
        let kind = request.as_object_mut().and_then(|keys| keys.remove("kind"));
        let Some(Json::String(name)) = kind else {
            return Err(Error::input("a study needs a `kind`").into());
        };
        self.jobs.borrow_mut().experiment = Some(self.start(&name, request)?);
        Ok(())
    }

    /// The same as `advanceExperiment`.
    #[wasm_bindgen(js_name = advanceStudy, unchecked_return_type = "T.Progress")]
    pub fn advance_study(&self, milliseconds: f64) -> JsResult {
        self.advance_experiment(milliseconds)
    }

    /// The same as `experimentReport`.
    #[wasm_bindgen(js_name = studyReport, unchecked_return_type = "T.Measurements")]
    pub fn study_report(&self) -> JsResult {
        self.experiment_report()
    }
}

/// A request with those of the keys that were given.
fn request<const N: usize>(keys: [(&str, Json); N]) -> Json {
    keys.into_iter()
        .filter(|(_, value)| !value.is_null())
        .collect()
}

fn whole(number: Option<f64>) -> JsResult<Json> {
    Ok(number.map(index).transpose()?.into())
}

impl Engine {
    fn comparison(&self, first: &JsValue, second: &JsValue) -> JsResult<Comparison> {
        let (first, second) = (scenario(first)?, scenario(second)?);
        let engine = &mut self.engine.borrow_mut();
        Ok(Comparison::between(
            &engine.optimize(&first)?,
            &engine.optimize(&second)?,
        )?)
    }
}

fn pooled(assessments: &JsValue) -> JsResult<Workload> {
    let assessments: Vec<_> = bulk_from_js("assessments", assessments)?;
    Ok(Workload::of(&assessments)?)
}

#[wasm_bindgen]
impl Engine {
    /// Every experiment that a run can make.
    #[wasm_bindgen(unchecked_return_type = "{ name: keyof T.Experiments; description: string }[]")]
    pub fn experiments(&self) -> JsResult {
        to_js(EXPERIMENTS)
    }

    /// The names of a scenario's `knobs`. One that flips its plan comes first, if it is quickly found.
    #[wasm_bindgen(js_name = likelyNumbers)]
    pub fn likely_numbers(&self, given: &JsScenario) -> JsResult<Vec<String>> {
        let run = self.engine.borrow_mut().optimize(&scenario(given)?)?;
        Ok(likely_numbers(&run))
    }

    /// A scenario with some numbers put back as `baseline` has them, and those numbers as they then are.
    #[wasm_bindgen(unchecked_return_type = "{ scenario: T.Scenario; knobs: T.Knob[] }")]
    pub fn unmoved(
        &self,
        given: &JsScenario,
        #[wasm_bindgen(unchecked_param_type = "T.EntryName[]")] numbers: &JsValue,
        baseline: &JsScenario,
    ) -> JsResult {
        let names: Vec<EntryName> = bulk_from_js("numbers", numbers)?;
        let engine = &mut self.engine.borrow_mut();
        let unmoved = engine.restored(&scenario(given)?, &names, &scenario(baseline)?);
        let run = engine.optimize(&unmoved)?;
        let knobs = names
            .iter()
            .map(|name| knob(&run, &name.parameter, name.target));
        let knobs = knobs.collect::<Result<Vec<_>, _>>()?;
        bulk_to_js(&json!({ "scenario": unmoved, "knobs": knobs }))
    }

    /// Two scenarios' plans, their differences, and the first decision at which they part.
    #[wasm_bindgen(unchecked_return_type = "T.Comparison")]
    pub fn compare(&self, first: &JsScenario, second: &JsScenario) -> JsResult {
        bulk_to_js(&self.comparison(first, second)?)
    }

    #[wasm_bindgen(js_name = compareCsv)]
    pub fn compare_csv(&self, first: &JsScenario, second: &JsScenario) -> JsResult<String> {
        Ok(self.comparison(first, second)?.sheet().to_csv())
    }

    /// Any table as CSV, written as a result is.
    #[wasm_bindgen(js_name = tableCsv)]
    pub fn table_csv(
        &self,
        header: Vec<String>,
        #[wasm_bindgen(unchecked_param_type = "(string | number | null)[][]")] rows: &JsValue,
    ) -> JsResult<String> {
        let (rows, notes) = (bulk_from_js("rows", rows)?, Vec::new());
        Ok(Sheet {
            header,
            rows,
            notes,
        }
        .to_csv())
    }

    /// Pools what `assess` found for each query: q-errors by number of joins, and regrets.
    #[wasm_bindgen(unchecked_return_type = "T.Workload")]
    pub fn workload(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Assessment[]")] assessments: &JsValue,
    ) -> JsResult {
        bulk_to_js(&pooled(assessments)?)
    }

    #[wasm_bindgen(js_name = workloadCsv)]
    pub fn workload_csv(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Assessment[]")] assessments: &JsValue,
    ) -> JsResult<String> {
        Ok(pooled(assessments)?.sheet().to_csv())
    }
}
