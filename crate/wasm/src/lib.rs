//! The JavaScript facade. Its classes are the package's API, so their doc comments are users' docs.
//!
//! Arguments and results are plain data. `T.` in a signature names a type generated from Rust.

#[cfg(target_arch = "wasm32")]
mod allocator;
mod beliefs;
mod convert;
mod engine;
mod execution;
mod experiment;
mod export;
mod files;
mod passes;
mod query_graph;
mod run;
mod search;
#[cfg(target_arch = "wasm32")]
mod timing;
mod transfer;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"import type * as T from "../index";"#;

#[wasm_bindgen(start)]
fn start() {
    // A panic is thrown with its message. That leaves a bare trap to mean that memory ran out.
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        let message = panic.payload_as_str().unwrap_or("a panic");
        wasm_bindgen::throw_val(js_sys::WebAssembly::RuntimeError::new(message).into());
    }));
}
