//! Filters on join keys.

use views::transfer::{bloom_example, false_positives, transfers};
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, bulk_to_js, index};
use crate::engine::Engine;
use crate::run::Run;

#[wasm_bindgen]
impl Run {
    /// What each filter on join keys did, tree by tree. It runs the plan if need be.
    #[wasm_bindgen(unchecked_return_type = "T.TransferView[]")]
    pub fn transfers(&self) -> JsResult {
        self.executed(|executed| bulk_to_js(&transfers(&self.run, &executed.metrics)))
    }
}

#[wasm_bindgen]
impl Engine {
    /// A Bloom filter of 512 bits, after so many keys.
    #[wasm_bindgen(js_name = bloomExample, unchecked_return_type = "T.BloomExample")]
    pub fn bloom_example(&self, bits_per_key: f64, inserted: f64) -> JsResult {
        let (bits_per_key, inserted) = (index(bits_per_key)? as u32, index(inserted)? as u64);
        bulk_to_js(&bloom_example(bits_per_key, inserted)?)
    }

    /// The Bloom filter's false positives, expected and measured, at each size.
    #[wasm_bindgen(js_name = falsePositives, unchecked_return_type = "T.FalsePositives[]")]
    pub fn false_positives(&self) -> JsResult {
        bulk_to_js(&false_positives())
    }
}
