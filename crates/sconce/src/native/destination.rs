//! What a path leads to, behind its links.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// Where an output goes.
pub(super) enum Target {
    /// The real path of a file, which need not exist yet.
    File(PathBuf),
    /// The process's own standard output or error. Opening it anew would lose its position.
    Standard(Handle),
    /// A pipe, a device, or a file that the process was handed already open.
    Stream(PathBuf),
}

impl Target {
    pub fn of(path: &Path) -> io::Result<Self> {
        let found = path.metadata().ok();
        if found.as_ref().is_some_and(|found| found.is_dir()) {
            return Err(ErrorKind::IsADirectory.into());
        }
        if let Some(handle) = found.as_ref().and_then(standard_stream) {
            return Ok(Self::Standard(handle));
        }
        if found.is_some_and(|found| !found.is_file()) {
            return Ok(Self::Stream(path.to_owned()));
        }
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::NotFound)?;
            let folder = folder.canonicalize()?;
            if folder.ends_with("fd")
                && (folder.starts_with("/proc") || folder == Path::new("/dev/fd"))
            {
                return Ok(Self::Stream(path));
            }
            match path.read_link() {
                Ok(onward) => path = folder.join(onward),
                Err(_) => return Ok(Self::File(folder.join(name))),
            }
        }
        Err(io::Error::other("its links form a loop"))
    }
}

#[cfg(unix)]
fn standard_stream(file: &std::fs::Metadata) -> Option<Handle> {
    use std::os::unix::fs::MetadataExt;
    let mut streams = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
    streams.find(|stream| (stream.dev(), stream.ino()) == (file.dev(), file.ino()))
}

#[cfg(not(unix))]
fn standard_stream(_: &std::fs::Metadata) -> Option<Handle> {
    None
}

pub(super) fn is_same(one: &Path, other: &Path) -> bool {
    // Only plain files are opened to be compared: opening a pipe would wait for a writer.
    if one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false) {
        return true;
    }
    matches!((Target::of(one), Target::of(other)), (Ok(Target::File(one)), Ok(Target::File(other))) if one == other)
}
