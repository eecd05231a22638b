//! Join problems stated as graphs, and the sizes of their searches.

use engine::query_graph::GraphProblem;
use wasm_bindgen::prelude::*;

use crate::convert::{
    JsResult, JsScenario, bulk_from_js, bulk_to_js, from_js, index, scenario, to_js,
};
use crate::engine::Engine;
use crate::run::Run;

fn optional_index(number: Option<f64>) -> JsResult<Option<usize>> {
    number.map(index).transpose()
}

/// `block` is the number of a join block. Without it, the largest is meant.
#[wasm_bindgen]
impl Run {
    /// How many orders, trees, connected sets and pairs there are.
    #[wasm_bindgen(js_name = searchCounts, unchecked_return_type = "T.SearchCounts")]
    pub fn search_counts(&self, block: Option<f64>) -> JsResult {
        to_js(&self.run.search_counts(optional_index(block)?)?)
    }
}

#[wasm_bindgen]
impl Engine {
    /// The choices of `search.algorithm`, each with its title and how it works.
    #[wasm_bindgen(unchecked_return_type = "T.AlgorithmView[]")]
    pub fn algorithms(&self) -> JsResult {
        to_js(&views::search::algorithms())
    }

    /// A chain, cycle, star, snowflake, clique or random graph, to use as a scenario's `graph`.
    #[wasm_bindgen(js_name = generateGraph, unchecked_return_type = "T.GraphProblem")]
    pub fn generate_graph(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.GraphShape")] shape: JsValue,
        relations: f64,
        seed: Option<f64>,
    ) -> JsResult {
        let seed = optional_index(seed)?.unwrap_or(1) as u64;
        let (shape, relations) = (from_js("shape", &shape)?, index(relations)?);
        bulk_to_js(&GraphProblem::generate(shape, relations, seed)?)
    }

    /// A graph's SQL, and the size of its search.
    #[wasm_bindgen(unchecked_return_type = "T.Sandbox")]
    pub fn sandbox(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.GraphProblem")] graph: JsValue,
    ) -> JsResult {
        bulk_to_js(&bulk_from_js::<GraphProblem>("graph", &graph)?.sandbox()?)
    }

    /// The scenario with its `graph`, if it has one, written out as a schema, statistics and a query.
    #[wasm_bindgen(unchecked_return_type = "T.Scenario")]
    pub fn expand(&self, input: &JsScenario) -> JsResult {
        bulk_to_js(&scenario(input)?.expanded()?)
    }
}
