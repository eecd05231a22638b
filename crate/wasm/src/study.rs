//! Key filters, and studies that compare configurations.

use engine::Error;
use engine::execution::Sliced;
use experiments::Study;
use views::transfer::{bloom_example, false_positives};
use wasm_bindgen::prelude::*;

use crate::convert::{Outcome, from_js, index, to_js};
use crate::engine::Engine;
use crate::run::Run;

impl Run {
    fn with_study<T>(&self, work: impl FnOnce(&mut Study) -> Outcome<T>) -> Outcome<T> {
        work(
            self.1
                .borrow_mut()
                .study
                .as_mut()
                .ok_or_else(|| Error::input("no study has been started"))?,
        )
    }
}

#[wasm_bindgen]
impl Run {
    /// What each filter on join keys did, tree by tree. It runs the plan if need be.
    #[wasm_bindgen(unchecked_return_type = "T.TransferView[]")]
    pub fn transfers(&self) -> Outcome {
        self.executed(|executed| to_js(&views::transfer::transfers(&self.0, &executed.metrics)))
    }

    /// Runs a whole study on this run's database.
    #[wasm_bindgen(unchecked_return_type = "T.StudyReport")]
    pub fn study(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.StudyRequest")] request: &JsValue,
    ) -> Outcome {
        self.start_study(request)?;
        self.advance_study(f64::INFINITY)?;
        self.study_report()
    }

    /// Prepares a study that `advanceStudy` runs in slices, and `stop` cancels.
    #[wasm_bindgen(js_name = startStudy)]
    pub fn start_study(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.StudyRequest")] request: &JsValue,
    ) -> Outcome<()> {
        self.1.borrow_mut().study = Some(experiments::study(&self.0, from_js("study", request)?)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = advanceStudy, unchecked_return_type = "T.Progress")]
    pub fn advance_study(&self, milliseconds: f64) -> Outcome {
        self.with_study(|study| to_js(&study.advance_for(milliseconds)?))
    }

    /// What the study has found so far.
    #[wasm_bindgen(js_name = studyReport, unchecked_return_type = "T.StudyReport")]
    pub fn study_report(&self) -> Outcome {
        self.with_study(|study| to_js(&study.report()))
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
