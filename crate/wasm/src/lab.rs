use engine::query_graph::GraphProblem;
use wasm_bindgen::prelude::*;

use crate::convert::{Outcome, from_js, index, scenario, to_js};
use crate::engine::Engine;
use crate::run::Run;

const DEFAULT_SAMPLES: usize = 10_000;

fn optional_index(number: Option<f64>) -> Outcome<Option<usize>> {
    number.map(index).transpose()
}

/// `block` is the number of a join block. Without it, the largest is meant.
#[wasm_bindgen]
impl Run {
    /// Runs the algorithms, or all of them, side by side.
    #[wasm_bindgen(unchecked_return_type = "T.Race")]
    pub fn race(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "T.Algorithm[]")] algorithms: Option<
            js_sys::Array,
        >,
        #[wasm_bindgen(unchecked_optional_param_type = "number")] block: Option<f64>,
    ) -> Outcome {
        let algorithms = algorithms.map_or(Ok(experiments::ENUMERATORS.to_vec()), |names| {
            from_js("algorithms", &names)
        })?;
        to_js(&experiments::race(
            &self.0,
            optional_index(block)?,
            &algorithms,
        )?)
    }

    /// Costs a join tree such as `a JOIN (b JOIN c)`, and says where it lost or why it is illegal.
    #[wasm_bindgen(js_name = whyNot, unchecked_return_type = "T.Judgement")]
    pub fn why_not(&self, tree: &str, block: Option<f64>) -> Outcome {
        to_js(&experiments::why_not(
            &self.0,
            optional_index(block)?,
            tree,
        )?)
    }

    /// The distribution of the costs of all valid plans.
    #[wasm_bindgen(js_name = planSpace, unchecked_return_type = "T.PlanSpaceView")]
    pub fn plan_space(&self, samples: Option<f64>, block: Option<f64>) -> Outcome {
        to_js(&experiments::plan_space(
            &self.0,
            optional_index(block)?,
            optional_index(samples)?.unwrap_or(DEFAULT_SAMPLES),
        )?)
    }

    /// How many orders, trees, connected sets and pairs there are.
    #[wasm_bindgen(js_name = searchCounts, unchecked_return_type = "T.SearchCounts")]
    pub fn search_counts(&self, block: Option<f64>) -> Outcome {
        to_js(&self.0.search_counts(optional_index(block)?)?)
    }
}

#[wasm_bindgen]
impl Engine {
    /// A chain, cycle, star, snowflake, clique or random graph, to use as a scenario's `graph`.
    #[wasm_bindgen(js_name = generateGraph, unchecked_return_type = "T.GraphProblem")]
    pub fn generate_graph(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.GraphShape")] shape: JsValue,
        relations: f64,
        seed: Option<f64>,
    ) -> Outcome {
        let seed = optional_index(seed)?.unwrap_or(1) as u64;
        to_js(&GraphProblem::generate(
            from_js("shape", &shape)?,
            index(relations)?,
            seed,
        )?)
    }

    /// A graph's SQL, and the size of its search.
    #[wasm_bindgen(unchecked_return_type = "T.Sandbox")]
    pub fn sandbox(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.GraphProblem")] graph: JsValue,
    ) -> Outcome {
        to_js(&from_js::<GraphProblem>("graph", &graph)?.sandbox()?)
    }

    /// The scenario with its `graph`, if it has one, written out as a schema, statistics and a query.
    #[wasm_bindgen(unchecked_return_type = "T.Scenario")]
    pub fn expand(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Scenario")] input: JsValue,
    ) -> Outcome {
        to_js(&scenario(&input)?.expanded()?)
    }
}
