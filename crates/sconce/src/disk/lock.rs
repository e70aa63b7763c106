//! One writer for each file.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use same_file::Handle;
use sconce_scenario::Problem;

use super::unwritable;

/// The right to write a file, until this is dropped or the process dies.
///
/// Each write replaces the file, so the lock is held on a hidden one beside it.
#[derive(Debug)]
pub struct Lock(Option<(PathBuf, Handle)>);

impl Lock {
    pub fn take(path: &Path) -> Result<Self, Problem> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let is_device = real.metadata().is_ok_and(|file| !file.is_file());
        let Some(name) = real.file_name().filter(|_| !is_device) else { return Ok(Self(None)) };
        let beside = real.with_file_name(format!(".{}.lock", name.display()));
        let failed = |error| unwritable(path, &error);
        let file = File::options().append(true).create(true).open(&beside).map_err(failed)?;
        let is_ours = match file.try_lock() {
            Ok(()) => true,
            Err(TryLockError::WouldBlock) => false,
            Err(TryLockError::Error(error)) => return Err(failed(error)),
        };
        // The last holder may have removed the file between our opening and our locking it.
        let held = Handle::from_file(file).map_err(failed)?;
        if is_ours && Handle::from_path(&beside).is_ok_and(|present| present == held) {
            return Ok(Self(Some((beside, held))));
        }
        Err(Problem::new(format!("`{}` is in use by another Sconce", path.display()))
            .fix("close that one first, or save to another file"))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some((beside, _still_held)) = &self.0 {
            // One that is left behind bars nobody.
            let _ = std::fs::remove_file(beside);
        }
    }
}
