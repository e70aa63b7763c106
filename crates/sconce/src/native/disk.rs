//! The machine's own files.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::destination::{self, Target};
use super::{lock, output};
use crate::api::{Access, Destination, FileSource, Lock, OpenFile, Output, Storage};

/// The [`Storage`] of the file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl FileSource for Disk {
    fn open(&self, path: &Path) -> io::Result<OpenFile> {
        let file = File::open(self.locate(path))?;
        Ok(OpenFile { size: file.metadata()?.len(), reader: Box::new(file) })
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }
}

impl Storage for Disk {
    fn length(&self, path: &Path) -> Option<u64> {
        self.locate(path).metadata().ok().filter(|file| file.is_file()).map(|file| file.len())
    }

    fn is_same(&self, one: &Path, other: &Path) -> bool {
        destination::is_same(&self.locate(one), &self.locate(other))
    }

    fn scenarios_in(&self, path: &Path) -> io::Result<Option<Vec<PathBuf>>> {
        let folder = self.locate(path);
        if !folder.is_dir() {
            return Ok(None);
        }
        let is_hidden = |entry: &DirEntry| {
            entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let mut files = Vec::new();
        for entry in walk.filter_entry(|entry| !is_hidden(entry)) {
            let entry = entry?;
            let is_toml =
                entry.path().extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
            files.extend((is_toml && entry.file_type().is_file()).then(|| entry.into_path()));
        }
        Ok(Some(files))
    }

    fn probe(&self, path: &Path) -> io::Result<Destination> {
        match Target::of(&self.locate(path))? {
            file @ Target::File(_) => {
                output::create(file, Access::Usual).map(|_| Destination::File)
            }
            _ => Ok(Destination::Stream),
        }
    }

    fn create(&self, path: &Path, access: Access) -> io::Result<Box<dyn Output>> {
        output::create(Target::of(&self.locate(path))?, access)
    }

    fn lock(&self, path: &Path) -> io::Result<Lock> {
        match Target::of(&self.locate(path))? {
            Target::File(file) => lock::take(&file),
            _ => Ok(Lock::Held(Box::new(()))),
        }
    }
}
