//! Writes every output: a file is replaced whole, and a stream is added to.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use super::destination::Target;
use super::temporary::Temporary;
use crate::api::{Access, Output};

pub(super) fn create(target: Target, access: Access) -> io::Result<Box<dyn Output>> {
    let stream = match target {
        Target::File(path) => return Ok(Box::new(BufWriter::new(Replacement::of(&path, access)?))),
        Target::Standard(handle) => handle.as_file().try_clone()?,
        Target::Stream(path) => File::options().append(true).open(path)?,
    };
    #[cfg(unix)]
    if access == Access::Private && stream.metadata()?.is_file() {
        stream.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    }
    Ok(Box::new(BufWriter::new(stream)))
}

impl Output for BufWriter<File> {
    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.flush()
    }
}

/// A new file, which takes the old one's place once it is whole and synced. A crash or a full disk
/// leaves the old one.
struct Replacement(Temporary<AtomicWriteFile>);

impl Replacement {
    fn of(path: &Path, access: Access) -> io::Result<Self> {
        // Renaming asks only for the right to write the folder, so the file's own is tested here.
        if let Ok(old) = path.metadata() {
            if old.permissions().readonly() {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
            }
            File::options().append(true).open(path)?;
        }
        let options = &mut AtomicWriteFile::options();
        if access == Access::Private {
            #[cfg(unix)]
            {
                atomic_write_file::unix::OpenOptionsExt::preserve_mode(options, false);
                atomic_write_file::unix::OpenOptionsExt::preserve_owner(options, false);
                std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
            }
        }
        Temporary::make(|| options.open(path)).map(Self)
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.with(|file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.with(Write::flush)
    }
}

impl Output for BufWriter<Replacement> {
    fn finish(self: Box<Self>) -> io::Result<()> {
        self.into_inner().map_err(|error| error.into_error())?.0.finish(AtomicWriteFile::commit)
    }
}
