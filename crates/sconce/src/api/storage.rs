//! What a job may ask of the place where files are kept.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sconce_scenario::{FileSource, OpenFile, Problem, ensure_memory};
use sconce_store::{CHECKSUM, HEADER, Kind, stated_length};

/// Files that can be written as well as read: a disk, or [`InMemory`](super::InMemory).
pub trait Storage: FileSource + Send + Sync {
    /// The length of the plain file at `path`, if there is one.
    fn length(&self, path: &Path) -> Option<u64>;

    /// Whether two paths lead to one file, which need not exist yet. A device is never the same.
    fn is_same(&self, one: &Path, other: &Path) -> bool;

    /// The `.toml` files in a folder and below it, in order, or `None` if `path` is not a folder.
    fn scenarios_in(&self, path: &Path) -> io::Result<Option<Vec<PathBuf>>>;

    /// What writing to `path` would do. Fails now if writing would.
    fn probe(&self, path: &Path) -> io::Result<Destination>;

    /// Begins to write `path`.
    fn create(&self, path: &Path, access: Access) -> io::Result<Box<dyn Output>>;

    /// Keeps other writers from `path`.
    fn lock(&self, path: &Path) -> io::Result<Lock>;
}

/// What an output's path leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// A file, which is made or replaced whole.
    File,
    /// A stream, a pipe or a device, which is added to.
    Stream,
}

/// Who may read an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Whoever could read the file that it replaces, or any new file.
    Usual,
    /// Its owner alone.
    Private,
}

/// An output that is being written. If it is dropped unfinished, a file stays as it was.
pub trait Output: Write + Send {
    /// Puts the output in its place for good.
    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// What came of asking to be a file's one writer.
pub enum Lock {
    /// The right lasts until this is dropped.
    Held(Box<dyn Send>),
    /// Another writer has it.
    Taken,
    /// The file system has no locks.
    Unsupported(io::Error),
}

impl dyn Storage {
    pub(crate) fn write(&self, path: &Path, access: Access, bytes: &[u8]) -> Result<(), Problem> {
        self.write_with(path, access, |out| out.write_all(bytes))
    }

    pub(crate) fn write_with(
        &self,
        path: &Path,
        access: Access,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Problem> {
        let mut output = self.begin(path, access)?;
        fill(&mut output).and_then(|()| output.finish()).map_err(|error| unwritable(path, &error))
    }

    /// Begins to write anything but a save.
    pub(crate) fn begin(&self, path: &Path, access: Access) -> Result<Box<dyn Output>, Problem> {
        self.refuse_save(path)?;
        self.create(path, access).map_err(|error| unwritable(path, &error))
    }

    /// A save may be the only copy of a game and its secret, so no output replaces one.
    pub(crate) fn refuse_save(&self, path: &Path) -> Result<(), Problem> {
        if self.kind_of(path) == Some(Kind::Save) {
            return Err(Problem::new(format!(
                "`{}` holds a saved game, which would be lost",
                path.display()
            ))
            .fix("give another path, go on with that game by --resume, or remove it first"));
        }
        Ok(())
    }

    /// The last bytes of a file, where a save has its checksum. An empty file has none.
    pub(crate) fn checksum_of(&self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        let Some(length) = self.length(path).filter(|&length| length > 0) else { return Ok(None) };
        let (mut reader, mut end) = (self.open(path)?.reader, Vec::new());
        io::copy(
            &mut reader.by_ref().take(length.saturating_sub(CHECKSUM as u64)),
            &mut io::sink(),
        )?;
        reader.take(CHECKSUM as u64).read_to_end(&mut end)?;
        Ok(Some(end))
    }

    /// Reads a save, a checkpoint or a shard, no further than its header says that it goes.
    pub(crate) fn read_stored(&self, kind: Kind, path: &Path) -> Result<Vec<u8>, Problem> {
        /// About how many times larger a payload is once its integers have their full width.
        const UNPACKED: usize = 6;
        let name = path.display().to_string();
        let unreadable = |error: io::Error| {
            Problem::new(format!("cannot read `{name}`: {error}")).fix("check the path")
        };
        let (OpenFile { mut reader, size }, mut bytes) =
            (self.open(path).map_err(unreadable)?, Vec::new());
        reader.by_ref().take(HEADER as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        let length = stated_length(kind, &name, &bytes)?;
        let size = size.min(length) as usize;
        ensure_memory(size.saturating_mul(1 + UNPACKED), || format!("reading `{name}`"))?;
        bytes.reserve_exact(size);
        reader.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    /// The kind of stored file that `path` starts as. A pipe is not looked into.
    pub(crate) fn kind_of(&self, path: &Path) -> Option<Kind> {
        let mut magic = [0; 8];
        self.length(path)?;
        self.open(path).ok()?.reader.read_exact(&mut magic).ok()?;
        Kind::of(&magic)
    }

    /// The files among `paths`, and the scenarios in the folders among them.
    pub(crate) fn scenarios(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>, Problem> {
        let mut files = Vec::new();
        for path in paths {
            let name = path.display();
            match self.scenarios_in(path) {
                Ok(None) => files.push(path.clone()),
                Ok(Some(found)) if !found.is_empty() => files.extend(found),
                Ok(Some(_)) => {
                    let problem = Problem::new(format!("there are no scenarios in `{name}`"));
                    return Err(problem.fix("name a folder with .toml files in it"));
                }
                Err(error) => return Err(Problem::new(format!("cannot search `{name}`: {error}"))),
            }
        }
        if files.is_empty() {
            return Err(Problem::new("no scenario was named").fix("give a file or a folder"));
        }
        Ok(files)
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> Problem {
    Problem::new(format!("cannot write `{}`: {error}", path.display())).fix(match error.kind() {
        io::ErrorKind::PermissionDenied => "give another path, or the right to write this one",
        _ => "check that its folder exists, may be written to and has room",
    })
}
