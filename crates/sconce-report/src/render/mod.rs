//! The formats. Each keeps users' text from being taken for anything but text.

pub mod csv;
pub mod html;
pub mod json;
pub mod text;
