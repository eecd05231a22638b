//! The JavaScript facade. Its classes are the package's API, so their doc comments are users' docs.
//!
//! Arguments and results are plain data. `T.` in a signature names a type generated from Rust.

mod beliefs;
mod convert;
mod engine;
mod execution;
mod experiment;
mod export;
mod files;
mod lab;
mod passes;
mod run;
mod search;
mod study;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"import type * as T from "../index";"#;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// Planning makes many small allocations, which this serves faster than the standard allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
