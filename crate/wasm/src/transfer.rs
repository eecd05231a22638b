//! Filters on join keys.

use views::transfer::{bloom_example, false_positives};
use wasm_bindgen::prelude::*;

use crate::convert::{Outcome, index, to_js};
use crate::engine::Engine;
use crate::run::Run;

#[wasm_bindgen]
impl Run {
    /// What each filter on join keys did, tree by tree. It runs the plan if need be.
    #[wasm_bindgen(unchecked_return_type = "T.TransferView[]")]
    pub fn transfers(&self) -> Outcome {
        self.executed(|executed| to_js(&views::transfer::transfers(&self.0, &executed.metrics)))
    }
}

#[wasm_bindgen]
impl Engine {
    /// A Bloom filter of 512 bits, after so many keys.
    #[wasm_bindgen(js_name = bloomExample, unchecked_return_type = "T.BloomExample")]
    pub fn bloom_example(&self, bits_per_key: f64, inserted: f64) -> Outcome {
        to_js(&bloom_example(
            index(bits_per_key)? as u32,
            index(inserted)? as u64,
        )?)
    }

    /// The Bloom filter's false positives, expected and measured, at each size.
    #[wasm_bindgen(js_name = falsePositives, unchecked_return_type = "T.FalsePositives[]")]
    pub fn false_positives(&self) -> Outcome {
        to_js(&false_positives())
    }
}
