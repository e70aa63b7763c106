//! One self-contained page.

use crate::Page;

/// What reproduces a page.
pub struct Provenance<'a> {
    pub command: &'a str,
    pub version: &'a str,
}

pub fn page(page: &Page, provenance: &Provenance<'_>) -> String {
    let text = format!(
        "{}\n{}\nSconce {}",
        super::text::page(page),
        provenance.command,
        provenance.version
    );
    format!(
        "<!doctype html><meta charset=utf-8><pre>{}</pre>",
        text.replace('&', "&amp;").replace('<', "&lt;")
    )
}
