use wasm_bindgen::prelude::*;

use crate::convert::{Outcome, index, to_js};
use crate::run::Run;

#[wasm_bindgen]
impl Run {
    /// The hypergraph of the join block that a step belongs to, or of the nearest one.
    #[wasm_bindgen(js_name = graphAt, unchecked_return_type = "T.GraphView | null")]
    pub fn graph_at(&self, step: f64) -> Outcome {
        to_js(&self.0.graph_at(index(step)?)?)
    }

    /// The sets, edges and memo rows that a step is about, and the best plan so far.
    #[wasm_bindgen(js_name = searchAt, unchecked_return_type = "T.SearchView | null")]
    pub fn search_at(&self, step: f64) -> Outcome {
        to_js(&self.0.search_at(index(step)?)?)
    }

    /// The whole memo after a step, in order of insertion.
    #[wasm_bindgen(js_name = memoAt, unchecked_return_type = "T.MemoEntry[]")]
    pub fn memo_at(&self, step: f64) -> Outcome {
        to_js(&self.0.memo_at(index(step)?)?)
    }

    /// At most `count` rows of the memo after a step, from row `first`.
    #[wasm_bindgen(js_name = memoWindow, unchecked_return_type = "T.MemoWindow")]
    pub fn memo_window(&self, step: f64, first: f64, count: f64) -> Outcome {
        to_js(&self.0.memo_window(index(step)?, index(first)?, index(count)?)?)
    }
}
