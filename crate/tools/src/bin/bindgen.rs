//! Writes the JavaScript glue for a wasm module: `bindgen MODULE.wasm DIRECTORY`.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, directory] = arguments.as_slice() else {
        return Err("usage: bindgen MODULE.wasm DIRECTORY".into());
    };
    Bindgen::new()
        .input_path(module)
        .out_name("planscope")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate(directory)?;
    Ok(())
}
