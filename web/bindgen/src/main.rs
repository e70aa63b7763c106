//! `wasm-bindgen --target web`, without the test runner that makes its command slow to install.

mod likeness;
mod order;

use std::fs;
use std::path::Path;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        anyhow::bail!("usage: sconce-bindgen MODULE.wasm FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .generate(folder)?;
    let module = Path::new(folder).join("engine_bg.wasm");
    Ok(fs::write(&module, order::for_compression(&fs::read(&module)?)?)?)
}
