//! Makes the starter: the engine with only the functions that a rehearsal ran. The others trap.
//!
//! `starter watch IN OUT` gives each function an exported flag, `ran N`, that it raises when called.
//! `starter cut IN OUT RAN` keeps the functions whose numbers are in the file `RAN`.

use std::collections::HashSet;
use std::error::Error;

use walrus::ir::Value;
use walrus::{ConstExpr, Module, ValType};

fn watch(module: &mut Module) {
    for (id, function) in module.funcs.iter_local_mut() {
        let flag =
            module
                .globals
                .add_local(ValType::I32, true, false, ConstExpr::Value(Value::I32(0)));
        module.exports.add(&format!("ran {}", id.index()), flag);
        function
            .builder_mut()
            .func_body()
            .const_at(0, Value::I32(1))
            .global_set_at(1, flag);
    }
}

fn cut(module: &mut Module, ran: &HashSet<usize>) {
    for (_, function) in module
        .funcs
        .iter_local_mut()
        .filter(|(id, _)| !ran.contains(&id.index()))
    {
        let mut body = function.builder_mut().func_body();
        body.instrs_mut().clear();
        body.unreachable();
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (input, output, ran) = match arguments.as_slice() {
        [verb, input, output] if verb == "watch" => (input, output, None),
        [verb, input, output, ran] if verb == "cut" => {
            (input, output, Some(std::fs::read_to_string(ran)?))
        }
        _ => return Err("usage: starter watch IN OUT | starter cut IN OUT RAN".into()),
    };
    let mut module = Module::from_file(input)?;
    match ran {
        Some(ran) => {
            cut(
                &mut module,
                &ran.split_whitespace()
                    .map(str::parse)
                    .collect::<Result<_, _>>()?,
            );
            walrus::passes::gc::run(&mut module);
        }
        None => watch(&mut module),
    }
    Ok(module.emit_wasm_file(output)?)
}
