//! One writer for each file.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::temporary::Temporary;
use crate::api::Lock;

/// Each write replaces the file, so the lock is held on a hidden one beside it.
struct LockFile {
    path: PathBuf,
    _open: Handle,
}

pub(super) fn take(file: &Path) -> io::Result<Lock> {
    let path =
        file.with_file_name(format!(".{}.lock", file.file_name().unwrap_or_default().display()));
    // Windows locks only a file that is open for reading or for plain writing.
    let opened = File::options().read(true).append(true).create(true).open(&path)?;
    let attempt = opened.try_lock();
    let open = Handle::from_file(opened)?;
    match attempt {
        // The last holder may have removed the file between our opening and our locking it.
        Ok(()) if Handle::from_path(&path).is_ok_and(|present| present == open) => {
            Ok(Lock::Held(Box::new(Temporary::make(|| Ok(LockFile { path, _open: open }))?)))
        }
        Ok(()) | Err(TryLockError::WouldBlock) => Ok(Lock::Taken),
        Err(TryLockError::Error(error)) => {
            drop(LockFile { path, _open: open });
            Ok(Lock::Unsupported(error))
        }
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        // One that is left behind bars nobody.
        let _ = std::fs::remove_file(&self.path);
    }
}
