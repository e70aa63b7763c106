//! Files without a disk, as a web page has them.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use sconce_scenario::{FileSource, OpenFile};

use super::storage::{Access, Destination, Lock, Output, Storage};

/// A [`Storage`] that keeps its files in memory. Its clones share them.
#[derive(Clone, Debug, Default)]
pub struct InMemory(Arc<Mutex<BTreeMap<PathBuf, Arc<[u8]>>>>);

impl InMemory {
    /// Adds a file, or replaces it.
    pub fn insert(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        self.files().insert(normal(path.as_ref()), bytes.as_ref().into());
    }

    /// The contents of a file.
    pub fn get(&self, path: impl AsRef<Path>) -> Option<Arc<[u8]>> {
        self.files().get(&normal(path.as_ref())).cloned()
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Arc<[u8]>>> {
        self.0.lock().expect("nothing panics while it holds the files")
    }
}

/// With no links to follow, `.` and `..` can be worked out from the text.
fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            part => normal.push(part),
        }
    }
    normal
}

impl FileSource for InMemory {
    fn open(&self, path: &Path) -> io::Result<OpenFile> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "there is no such file");
        let bytes = self.get(path).ok_or_else(missing)?;
        Ok(OpenFile { size: bytes.len() as u64, reader: Box::new(Cursor::new(bytes)) })
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        Some(normal(path)).filter(|path| self.files().contains_key(path))
    }
}

impl Storage for InMemory {
    fn length(&self, path: &Path) -> Option<u64> {
        self.get(path).map(|bytes| bytes.len() as u64)
    }

    fn is_same(&self, one: &Path, other: &Path) -> bool {
        normal(one) == normal(other)
    }

    fn scenarios_in(&self, path: &Path) -> io::Result<Option<Vec<PathBuf>>> {
        let (folder, files) = (normal(path), self.files());
        let mut inside =
            files.keys().filter(|file| file.starts_with(&folder) && **file != folder).peekable();
        let is_scenario = |file: &&PathBuf| file.extension().is_some_and(|end| end == "toml");
        Ok(inside.peek().is_some().then(|| inside.filter(is_scenario).cloned().collect()))
    }

    fn probe(&self, _: &Path) -> io::Result<Destination> {
        Ok(Destination::File)
    }

    fn create(&self, path: &Path, _: Access) -> io::Result<Box<dyn Output>> {
        Ok(Box::new(Unfinished { files: self.clone(), path: path.to_owned(), bytes: Vec::new() }))
    }

    fn lock(&self, _: &Path) -> io::Result<Lock> {
        Ok(Lock::Held(Box::new(())))
    }
}

struct Unfinished {
    files: InMemory,
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Write for Unfinished {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Output for Unfinished {
    fn finish(self: Box<Self>) -> io::Result<()> {
        self.files.insert(self.path, self.bytes);
        Ok(())
    }
}
