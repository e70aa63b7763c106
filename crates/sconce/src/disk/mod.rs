//! Reads and writes files.

mod lock;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::{AtomicWriteFile, OpenOptions};
use sconce_scenario::{Problem, Problems, ensure_memory};
use sconce_store::{HEADER, Kind, stated_length};

use crate::session::Session;
pub use lock::Lock;

/// About how many times larger a payload is once its integers have their full width.
const UNPACKED: usize = 6;

pub fn open_session(path: &Path) -> Result<Session, Problems> {
    Session::from_bytes(&path.display().to_string(), &read(Kind::Save, path)?)
}

pub fn save_session(session: &mut Session, path: &Path) -> Result<(), Problem> {
    let write = if session.seal().is_some() { write_secret } else { write };
    write(path, &session.to_bytes())
}

/// Whether a file starts as every one of this kind does. A pipe is not looked into.
pub fn is(kind: Kind, path: &Path) -> bool {
    let mut magic = [0; 8];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && Kind::of(&magic) == Some(kind)
}

/// Reads a file no further than its header says that it goes.
pub fn read(kind: Kind, path: &Path) -> Result<Vec<u8>, Problem> {
    let name = path.display().to_string();
    let unreadable = |error: io::Error| {
        Problem::new(format!("cannot read `{name}`: {error}")).fix("check the path")
    };
    let (file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    (&file).take(HEADER as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    let length = stated_length(kind, &name, &bytes)?;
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
fn write_secret(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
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
