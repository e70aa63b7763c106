//! What Sconce stores: the envelope of every file, and the types of each format.
//!
//! The types of a released format never change, so they are kept apart from the working types of
//! the other crates, which convert to and from them. [`open`] tells which [`Format`] some bytes
//! have, and the caller picks the types to decode. This crate's README describes the bytes.
//!
//! This crate is a part of `sconce`, not a public API.

mod envelope;
mod error;
pub mod format1;
pub mod format2;
pub mod format3;
mod kind;

pub use envelope::{
    CHECKSUM, HEADER, Payload, encode_into, forge, from_message, open, pack, payload,
    stated_length, to_message,
};
pub use error::{Error, Flaw};
pub use kind::{Format, Kind};
