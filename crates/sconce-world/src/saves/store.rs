//! The envelope of every stored file: saves, checkpoints and shards. See `docs/formats.md`.
//!
//! This is the only module that knows `bincode`, which is no longer maintained.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::{AtomicWriteFile, OpenOptions};
use bincode::config::{Config, standard};
use sconce_rules::{Keyword, keywords, luck};
use sconce_scenario::{Problem, ensure_memory};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

pub use super::lock::Lock;

/// The version of the stored types. Changing any of them needs a new one, and a migration.
pub const FORMAT: u32 = 1;
const HEADER: usize = 24;
const CHECKSUM: usize = 32;
/// About how many times larger a payload is once its integers have their full width.
const UNPACKED: usize = 6;

keywords! {
    pub enum Kind {
        Save = "save",
        Checkpoint = "checkpoint",
        Shard = "shard",
    }
}

impl Kind {
    fn magic(self) -> &'static [u8; 8] {
        match self {
            Self::Save => b"SCONCEsv",
            Self::Checkpoint => b"SCONCEcp",
            Self::Shard => b"SCONCEsh",
        }
    }
}

pub(crate) fn encode_into(value: &impl Serialize, bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, bytes, standard())
        .expect("plain data encodes into memory");
}

/// The bytes of a file that holds `value`.
pub fn pack(kind: Kind, value: &impl Serialize) -> Vec<u8> {
    let mut bytes = vec![0; HEADER];
    encode_into(value, &mut bytes);
    wrap(kind, bytes)
}

/// Fills in the header at the start of `bytes`, and appends the checksum.
fn wrap(kind: Kind, mut bytes: Vec<u8>) -> Vec<u8> {
    let length = (bytes.len() - HEADER) as u64;
    let header = [
        kind.magic().as_slice(),
        &FORMAT.to_le_bytes(),
        &luck::VERSION.to_le_bytes(),
        &length.to_le_bytes(),
    ];
    bytes[..HEADER].copy_from_slice(&header.concat());
    let checksum = Sha256::digest(&bytes);
    bytes.extend_from_slice(&checksum);
    bytes
}

/// The bytes of a file with any payload, so that tests can reach the checks behind the checksum.
pub fn forge(kind: Kind, payload: &[u8]) -> Vec<u8> {
    wrap(kind, [&[0; HEADER], payload].concat())
}

/// What lies between the header and the checksum, neither of which is checked.
pub fn payload(bytes: &[u8]) -> Option<&[u8]> {
    bytes.get(HEADER..bytes.len().checked_sub(CHECKSUM)?)
}

/// The error for a file called `name` that fails a check.
pub fn damaged(name: &str, why: &str) -> Problem {
    Problem::new(format!("`{name}` is damaged: {why}")).fix("restore it from a copy")
}

/// Checks the header, and returns the length that the whole file should have.
fn check_header(kind: Kind, name: &str, bytes: &[u8]) -> Result<u64, Problem> {
    let what = kind.word();
    if !bytes.iter().zip(kind.magic()).all(|(byte, magic)| byte == magic) {
        let other = Kind::ALL.iter().find(|other| bytes.starts_with(other.magic()));
        let cause = match other {
            Some(other) => format!("`{name}` is a {}, not a {what}", other.word()),
            None => format!("`{name}` is not a Sconce {what}, or its start is damaged"),
        };
        return Err(Problem::new(cause).fix("check the path"));
    }
    let Some(header) = bytes.first_chunk::<HEADER>() else {
        return Err(damaged(name, "it is cut short"));
    };
    let number = |at: usize, width: usize| {
        header[at..at + width].iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte))
    };
    for (part, found, known) in
        [("format", number(8, 4), FORMAT), ("luck mapping", number(12, 4), luck::VERSION)]
    {
        if found > known.into() {
            let cause = format!(
                "`{name}` is from a newer Sconce: it has {part} {found}, and this one reads {known}"
            );
            return Err(
                Problem::new(cause).fix("upgrade Sconce; if it is up to date, the file is damaged")
            );
        } else if found == 0 {
            return Err(damaged(name, &format!("there is no {part} 0")));
        }
    }
    Ok(number(16, 8).saturating_add((HEADER + CHECKSUM) as u64))
}

/// The value in the bytes of a file called `name`.
pub fn unpack<T: DeserializeOwned>(kind: Kind, name: &str, bytes: &[u8]) -> Result<T, Problem> {
    match (bytes.len() as u64).cmp(&check_header(kind, name, bytes)?) {
        std::cmp::Ordering::Less => return Err(damaged(name, "it is cut short")),
        std::cmp::Ordering::Greater => {
            return Err(damaged(name, "it is longer than its header says"));
        }
        std::cmp::Ordering::Equal => {}
    }
    let (contents, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
    if Sha256::digest(contents).as_slice() != checksum {
        return Err(damaged(name, "its checksum does not match, so it has been altered"));
    }
    // A length inside the payload may claim memory, so the limit follows the payload's real size.
    // It must be a constant, and it counts each integer at its full width.
    let payload = &contents[HEADER..];
    let value = match payload.len() >> 18 {
        0 => decode(payload, standard().with_limit::<{ 1 << 22 }>()),
        1..16 => decode(payload, standard().with_limit::<{ 1 << 26 }>()),
        16..256 => decode(payload, standard().with_limit::<{ 1 << 30 }>()),
        256..1024 => decode(payload, standard().with_limit::<{ u32::MAX as usize }>()),
        _ => decode(payload, standard().with_limit::<{ usize::MAX >> 28 | u32::MAX as usize }>()),
    };
    value.ok_or_else(|| damaged(name, "its contents cannot be read"))
}

fn decode<T: DeserializeOwned>(payload: &[u8], config: impl Config) -> Option<T> {
    let (value, read) = bincode::serde::decode_from_slice(payload, config).ok()?;
    (read == payload.len()).then_some(value)
}

/// Whether a file starts as every one of this kind does. A pipe is not looked into.
pub fn is(kind: Kind, path: &Path) -> bool {
    let mut magic = [0; 8];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == *kind.magic()
}

/// Reads a file no further than its header says that it goes.
pub fn read(kind: Kind, path: &Path) -> Result<Vec<u8>, Problem> {
    let name = path.display().to_string();
    let unreadable = |error: io::Error| {
        Problem::new(format!("cannot read `{name}`: {error}")).fix("check the path")
    };
    let (file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    (&file).take(HEADER as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    let length = check_header(kind, &name, &bytes)?;
    let size = file.metadata().map_or(0, |file| file.len().min(length)) as usize;
    ensure_memory(size.saturating_mul(1 + UNPACKED), || format!("reading `{name}`"))?;
    bytes.reserve_exact(size);
    (&file).take(length).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// Replaces the file whole and syncs it, so that a crash or a full disk leaves the old one.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    write_with(&AtomicWriteFile::options(), path, bytes)
}

/// As [`write`], but on Unix a new file can be read by its owner alone.
pub(super) fn write_secret(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let options = &mut AtomicWriteFile::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    write_with(options, path, bytes)
}

fn write_with(options: &OpenOptions, path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let attempt = || {
        // A device or a pipe cannot be replaced, and a link should go on pointing at its file.
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            return std::fs::write(path, bytes);
        }
        let mut file = options.open(path.canonicalize().as_deref().unwrap_or(path))?;
        file.write_all(bytes)?;
        file.commit()
    };
    attempt().map_err(|error| unwritable(path, &error))
}

/// Fails now if [`write`] would fail for want of a folder or of permission.
pub fn check_writable(path: &Path) -> Result<(), Problem> {
    let attempt = match path.metadata() {
        Ok(file) if file.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(file) if !file.is_file() => Ok(()),
        _ => AtomicWriteFile::open(path).and_then(AtomicWriteFile::discard),
    };
    attempt.map_err(|error| unwritable(path, &error))
}

pub fn unwritable(path: &Path, error: &io::Error) -> Problem {
    Problem::new(format!("cannot write `{}`: {error}", path.display()))
        .fix("check that its folder exists, may be written to and has room")
}
