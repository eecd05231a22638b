use wasm_bindgen::prelude::*;

use crate::convert::{JsMemoListing, JsPairFilter, JsResult, bulk_to_js, from_js, index, to_js};
use crate::run::Run;

#[wasm_bindgen]
impl Run {
    /// The hypergraph of the join block that a step belongs to, or of the nearest one.
    #[wasm_bindgen(js_name = graphAt, unchecked_return_type = "T.GraphView | null")]
    pub fn graph_at(&self, step: f64) -> JsResult {
        bulk_to_js(&self.timeline()?.graph_at(index(step)?)?)
    }

    /// The sets, edges and memo rows that a step is about, and the best plan so far.
    #[wasm_bindgen(js_name = searchAt, unchecked_return_type = "T.SearchView | null")]
    pub fn search_at(&self, step: f64) -> JsResult {
        bulk_to_js(&self.timeline()?.search_at(index(step)?)?)
    }

    /// The whole memo after a step, in order of insertion.
    #[wasm_bindgen(js_name = memoAt, unchecked_return_type = "T.MemoEntry[]")]
    pub fn memo_at(&self, step: f64) -> JsResult {
        bulk_to_js(&self.timeline()?.memo_at(index(step)?)?)
    }

    /// At most `count` rows of the memo after a step, from row `first`.
    #[wasm_bindgen(js_name = memoWindow, unchecked_return_type = "T.MemoWindow")]
    pub fn memo_window(&self, step: f64, first: f64, count: f64) -> JsResult {
        let (step, first, count) = (index(step)?, index(first)?, index(count)?);
        bulk_to_js(&self.timeline()?.memo_window(step, first, count)?)
    }

    /// The memo after a step, searched and sorted: `count` entries from the place `first`, and the step's own.
    #[wasm_bindgen(js_name = memoTable, unchecked_return_type = "T.MemoTable")]
    pub fn memo_table(
        &self,
        step: f64,
        listing: JsMemoListing,
        first: f64,
        count: f64,
    ) -> JsResult {
        let (step, listing) = (index(step)?, from_js("listing", &listing)?);
        let (first, count) = (index(first)?, index(count)?);
        bulk_to_js(&self.timeline()?.memo_table(step, &listing, first, count)?)
    }

    /// The memo's plan for a set of aliases after a step. With none, the step's own plan or the best so far.
    #[wasm_bindgen(js_name = setPlanAt, unchecked_return_type = "T.SetPlan | null")]
    pub fn set_plan_at(&self, step: f64, set: Vec<String>) -> JsResult {
        bulk_to_js(&self.timeline()?.set_plan_at(index(step)?, &set)?)
    }

    /// The memo after a step by set size, with about `width` entries of each size and the plan of `focus`.
    #[wasm_bindgen(js_name = latticeAt, unchecked_return_type = "T.Lattice | null")]
    pub fn lattice_at(&self, step: f64, focus: Vec<String>, width: f64) -> JsResult {
        let (step, width) = (index(step)?, index(width)?);
        bulk_to_js(&self.timeline()?.lattice_at(step, &focus, width)?)
    }

    /// DPhyp's pseudocode, current line and call stack at a step.
    #[wasm_bindgen(js_name = dphypAt, unchecked_return_type = "T.DphypView | null")]
    pub fn dphyp_at(&self, step: f64) -> JsResult {
        bulk_to_js(&self.timeline()?.dphyp_at(index(step)?)?)
    }

    /// IKKBZ's precedence trees and rank tables.
    #[wasm_bindgen(js_name = ikkbzAt, unchecked_return_type = "T.IkkbzView | null")]
    pub fn ikkbz_at(&self, step: f64) -> JsResult {
        bulk_to_js(&self.timeline()?.ikkbz_at(index(step)?)?)
    }

    /// The next or previous step at which the memo judges a pair that meets the filter.
    #[wasm_bindgen(unchecked_return_type = "number | null")]
    pub fn seek(&self, step: f64, forward: bool, filter: JsPairFilter) -> JsResult {
        let (step, filter) = (index(step)?, from_js("filter", &filter)?);
        to_js(&self.timeline()?.seek(step, forward, &filter)?)
    }

    /// At most `count` of the pairs that meet the filter, from the `first` such.
    #[wasm_bindgen(unchecked_return_type = "T.PairWindow")]
    pub fn pairs(&self, step: f64, filter: JsPairFilter, first: f64, count: f64) -> JsResult {
        let (step, filter) = (index(step)?, from_js("filter", &filter)?);
        let (first, count) = (index(first)?, index(count)?);
        bulk_to_js(&self.timeline()?.pairs(step, &filter, first, count)?)
    }
}

/// These are for the cost models that choose methods: `page-io` and `postgres`.
#[wasm_bindgen]
impl Run {
    /// At most `count` of the access paths (pass 1) or joins of k tables (pass k) after a step, from the
    /// `first`. Without a pass, the one that the step is in.
    #[wasm_bindgen(js_name = passWindow, unchecked_return_type = "T.PassWindow | null")]
    pub fn pass_window(&self, step: f64, first: f64, count: f64, pass: Option<f64>) -> JsResult {
        let pass = pass.map(index).transpose()?;
        let (step, first, count) = (index(step)?, index(first)?, index(count)?);
        bulk_to_js(&self.timeline()?.pass_window(step, pass, first, count)?)
    }

    /// A candidate's cost, term by term.
    #[wasm_bindgen(unchecked_return_type = "T.Formula")]
    pub fn formula(&self, step: f64, candidate: f64) -> JsResult {
        to_js(&self.timeline()?.formula(index(step)?, index(candidate)?)?)
    }

    /// The chosen plan as PostgreSQL's EXPLAIN shows it, under its costs.
    #[wasm_bindgen(js_name = explainTree, unchecked_return_type = "T.ExplainView | null")]
    pub fn explain_tree(&self) -> JsResult {
        bulk_to_js(&views::explain::explained(&self.run))
    }

    /// The cost of the operator of `explainTree` with this id, term by term.
    #[wasm_bindgen(js_name = explainFormula, unchecked_return_type = "T.Formula | null")]
    pub fn explain_formula(&self, node: f64) -> JsResult {
        let node = plan::NodeId(index(node)? as u32);
        bulk_to_js(&views::explain::formula(&self.run, node))
    }

    /// The cost model's settings, and the pages and indexes of the query's tables.
    #[wasm_bindgen(unchecked_return_type = "T.StorageView")]
    pub fn storage(&self) -> JsResult {
        bulk_to_js(&views::statistics::storage(&self.run)?)
    }
}
