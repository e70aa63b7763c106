//! A header, a payload and a checksum.
//!
//! This is the only module that knows `bincode`, which is no longer maintained.

use std::cmp::Ordering;

use bincode::config::{Config, standard};
use sconce_rules::luck;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::{Error, Flaw, Format, Kind};

/// The length of the header.
pub const HEADER: usize = 24;
/// The length of the checksum, which ends a file.
pub const CHECKSUM: usize = 32;

/// Appends `value` as a payload would hold it. State hashes are taken of these bytes.
pub fn encode_into(value: &impl Serialize, bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, bytes, standard())
        .expect("plain data encodes into memory");
}

/// The bytes of `value` for another copy of this very program, unless it declines. They are never stored.
pub fn to_message(value: &impl Serialize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    bincode::serde::encode_into_std_write(value, &mut bytes, standard()).ok().map(|_| bytes)
}

/// Reads what [`to_message`] wrote.
pub fn from_message<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    bincode::serde::decode_from_slice(bytes, standard()).ok().map(|(value, _)| value)
}

/// The bytes of a file that holds `value`, which is a type of `format`.
pub fn pack(kind: Kind, format: Format, value: &impl Serialize) -> Vec<u8> {
    let mut bytes = vec![0; HEADER];
    encode_into(value, &mut bytes);
    wrap(kind, format, bytes)
}

/// Fills in the header at the start of `bytes`, and appends the checksum.
fn wrap(kind: Kind, format: Format, mut bytes: Vec<u8>) -> Vec<u8> {
    let length = (bytes.len() - HEADER) as u64;
    let header = [
        kind.magic().as_slice(),
        &(format as u32).to_le_bytes(),
        &luck::VERSION.to_le_bytes(),
        &length.to_le_bytes(),
    ];
    bytes[..HEADER].copy_from_slice(&header.concat());
    let checksum = Sha256::digest(&bytes);
    bytes.extend_from_slice(&checksum);
    bytes
}

/// The bytes of a file with any payload, so that tests can reach the checks behind the checksum.
pub fn forge(kind: Kind, format: Format, payload: &[u8]) -> Vec<u8> {
    wrap(kind, format, [&[0; HEADER], payload].concat())
}

/// What lies between the header and the checksum, neither of which is checked.
pub fn payload(bytes: &[u8]) -> Option<&[u8]> {
    bytes.get(HEADER..bytes.len().checked_sub(CHECKSUM)?)
}

/// The length that a whole file should have, from its first [`HEADER`] bytes.
pub fn stated_length(kind: Kind, name: &str, bytes: &[u8]) -> Result<u64, Error> {
    read_header(kind, name, bytes).map(|(_, length)| length)
}

fn read_header(kind: Kind, name: &str, bytes: &[u8]) -> Result<(Format, u64), Error> {
    let flawed = |flaw| Error { name: name.to_owned(), flaw };
    if !bytes.iter().zip(kind.magic()).all(|(byte, magic)| byte == magic) {
        return Err(flawed(Flaw::WrongKind { wanted: kind, found: Kind::of(bytes) }));
    }
    let Some(header) = bytes.first_chunk::<HEADER>() else {
        return Err(Error::damaged(name, "it is cut short"));
    };
    let number = |at: usize, width: usize| {
        header[at..at + width].iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte))
    };
    let version = |part, at, known: u32| match number(at, 4) {
        0 => Err(Error::damaged(name, format!("there is no {part} 0"))),
        found if found > known.into() => Err(flawed(Flaw::Newer { part, found, known })),
        found => Ok(found as usize),
    };
    let format = Format::ALL[version("format", 8, Format::ALL.len() as u32)? - 1];
    version("luck mapping", 12, luck::VERSION)?;
    Ok((format, number(16, 8).saturating_add((HEADER + CHECKSUM) as u64)))
}

/// The contents of a file whose header and checksum are right.
pub struct Payload<'a> {
    pub format: Format,
    name: &'a str,
    bytes: &'a [u8],
}

/// Checks the bytes of a file called `name`.
pub fn open<'a>(kind: Kind, name: &'a str, bytes: &'a [u8]) -> Result<Payload<'a>, Error> {
    let (format, length) = read_header(kind, name, bytes)?;
    match (bytes.len() as u64).cmp(&length) {
        Ordering::Less => return Err(Error::damaged(name, "it is cut short")),
        Ordering::Greater => return Err(Error::damaged(name, "it is longer than its header says")),
        Ordering::Equal => {}
    }
    let (contents, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
    if Sha256::digest(contents).as_slice() != checksum {
        return Err(Error::damaged(name, "its checksum does not match, so it has been altered"));
    }
    Ok(Payload { format, name, bytes: &contents[HEADER..] })
}

impl Payload<'_> {
    /// `T` must be a type of this payload's format.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, Error> {
        // A length inside the payload may claim memory, so the limit follows the payload's real
        // size. It must be a constant, and it counts each integer at its full width.
        let value = match self.bytes.len() >> 18 {
            0 => self.within(standard().with_limit::<{ 1 << 22 }>()),
            1..16 => self.within(standard().with_limit::<{ 1 << 26 }>()),
            16..256 => self.within(standard().with_limit::<{ 1 << 30 }>()),
            256..1024 => self.within(standard().with_limit::<{ u32::MAX as usize }>()),
            _ => self.within(standard().with_limit::<{ usize::MAX >> 28 | u32::MAX as usize }>()),
        };
        value.ok_or_else(|| Error::damaged(self.name, "its contents cannot be read"))
    }

    fn within<T: DeserializeOwned>(&self, config: impl Config) -> Option<T> {
        let (value, read) = bincode::serde::decode_from_slice(self.bytes, config).ok()?;
        (read == self.bytes.len()).then_some(value)
    }
}
