//! Code for a browser. Each function is a module of its own that shares the engine's memory, and its
//! address is a place in the engine's table of functions, which must be linked so that it can grow.

mod locals;
mod writer;

use std::cell::RefCell;

use js_sys::wasm_bindgen::{self, JsCast, JsValue};
use js_sys::{Object, Reflect, Uint8Array, WebAssembly};
use wasm_encoder::ValType::{I32, I64};
use wasm_encoder::{
    CodeSection, ExportKind, ExportSection, FunctionSection, ImportSection, MemoryType, Module,
    RefType, TableType, TypeSection,
};

use super::lower::lower;
use crate::Function;
use writer::Writer;

pub const CAN_COMPILE: bool = true;

thread_local! {
    /// Places in the table whose code has been dropped.
    static FREE: RefCell<Vec<u32>> = RefCell::default();
}

pub struct Executable {
    pub address: usize,
}

impl Executable {
    /// `None` if the browser refuses it.
    pub fn of(function: &Function, tables: &[Box<[i64]>]) -> Option<Self> {
        let mut writer = Writer::new();
        lower(function, tables, &mut writer);
        let place = install(&module_of(&writer.finish())).ok()?;
        Some(Self { address: place as usize })
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        FREE.with_borrow_mut(|free| free.push(self.address as u32));
    }
}

fn install(module: &[u8]) -> Result<u32, JsValue> {
    let table: WebAssembly::Table = wasm_bindgen::function_table().unchecked_into();
    let (imports, engine) = (Object::new(), Object::new());
    Reflect::set(&engine, &"memory".into(), &wasm_bindgen::memory())?;
    Reflect::set(&engine, &"table".into(), &table)?;
    Reflect::set(&imports, &"engine".into(), &engine)?;
    let module = WebAssembly::Module::new(&Uint8Array::from(module))?;
    let exports = WebAssembly::Instance::new(&module, &imports)?.exports();
    let place = FREE.with_borrow_mut(Vec::pop).map_or_else(|| table.grow(1), Ok)?;
    table.set(place, Reflect::get(&exports, &"routine".into())?.unchecked_ref())?;
    Ok(place)
}

/// Its one type is that of an [`Entry`](super::Entry).
fn module_of(function: &wasm_encoder::Function) -> Vec<u8> {
    let (maximum, shared) = (None, false);
    let memory = MemoryType { minimum: 0, maximum, memory64: false, shared, page_size_log2: None };
    let table =
        TableType { element_type: RefType::FUNCREF, table64: false, minimum: 0, maximum, shared };
    let (mut module, mut types) = (Module::new(), TypeSection::new());
    types.ty().function([I32, I64], [I64]);
    module
        .section(&types)
        .section(
            ImportSection::new()
                .import("engine", "memory", memory)
                .import("engine", "table", table),
        )
        .section(FunctionSection::new().function(0))
        .section(ExportSection::new().export("routine", ExportKind::Func, 0))
        .section(CodeSection::new().function(function));
    module.finish()
}
