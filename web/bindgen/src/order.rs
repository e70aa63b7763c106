//! Puts like functions side by side. wasm-bindgen sorts them by size, which compresses badly.

use std::cmp::Reverse;
use std::convert::Infallible;

use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{Operator, Parser, Payload, TypeRef};

/// A call of a function with a lower number than this is a byte shorter.
const SHORT_CALLS: usize = 128;

/// The same module, without its names and other custom sections.
pub fn for_compression(module: &[u8]) -> anyhow::Result<Vec<u8>> {
    let (mut imported, mut calls, mut bodies) = (0, Vec::new(), Vec::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::FunctionSection(defined) => {
                calls = vec![0; imported + defined.count() as usize];
            }
            Payload::CodeSectionEntry(body) => {
                bodies.push(body.as_bytes());
                for operator in body.get_operators_reader()? {
                    if let Operator::Call { function_index } = operator? {
                        calls[function_index as usize] += 1;
                    }
                }
            }
            _ => {}
        }
    }
    let mut order = Vec::from_iter(0..calls.len());
    order[imported..].sort_by_key(|&it| Reverse(calls[it]));
    let rest = order.split_off(imported.max(SHORT_CALLS));
    let bodies = Vec::from_iter(rest.iter().map(|&it| bodies[it - imported]));
    order.extend(crate::likeness::order(&bodies).into_iter().map(|place| rest[place]));
    let mut numbers = vec![0; order.len()];
    (0..).zip(&order).for_each(|(new, &old)| numbers[old] = new);
    let defined = order[imported..].iter().map(|it| it - imported).collect();

    let mut written = Module::new();
    Renumbering { numbers, defined }.parse_core_module(&mut written, Parser::new(0), module)?;
    Ok(written.finish())
}

struct Renumbering {
    /// The new number of each function.
    numbers: Vec<u32>,
    /// The old places of the functions that the module defines, in their new order.
    defined: Vec<usize>,
}

impl Reencode for Renumbering {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, reencode::Error> {
        Ok(self.numbers[old as usize])
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: wasmparser::FunctionSectionReader<'_>,
    ) -> Result<(), reencode::Error> {
        let types: Vec<_> = section.into_iter().collect::<Result<_, _>>()?;
        for &old in &self.defined {
            functions.function(types[old]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: wasmparser::CodeSectionReader<'_>,
    ) -> Result<(), reencode::Error> {
        let bodies: Vec<_> = section.into_iter().collect::<Result<_, _>>()?;
        let mut order = self.defined.clone().into_iter();
        order.try_for_each(|old| self.parse_function_body(code, bodies[old].clone()))
    }

    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: wasmparser::CustomSectionReader<'_>,
    ) -> Result<(), reencode::Error> {
        Ok(())
    }
}
