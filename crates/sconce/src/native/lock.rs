//! One writer for each file.

use std::fs::{File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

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
    let abandoned = path.metadata().and_then(|lock| lock.modified()).ok();
    // Windows locks only a file that is open for reading or for plain writing.
    let opened = File::options().read(true).append(true).create(true).open(&path)?;
    let attempt = opened.try_lock();
    let open = Handle::from_file(opened)?;
    match attempt {
        // The last holder may have removed the file between our opening and our locking it.
        Ok(()) if Handle::from_path(&path).is_ok_and(|present| present == open) => {
            // One that cannot be removed does no more harm than before.
            let _ = remove_leftovers(file, abandoned);
            Ok(Lock::Held(Box::new(Temporary::make(|| Ok(LockFile { path, _open: open }))?)))
        }
        Ok(()) | Err(TryLockError::WouldBlock) => Ok(Lock::Taken),
        Err(TryLockError::Error(error)) => {
            drop(LockFile { path, _open: open });
            Ok(Lock::Unsupported(error))
        }
    }
}

/// Removes the hidden copies of `file` that killed writers were making. Each is named after it, with
/// six random letters and digits. A name that a person might choose, like `backup`, is taken for one
/// only if it is newer than a lock that has been `abandoned`.
fn remove_leftovers(file: &Path, abandoned: Option<SystemTime>) -> io::Result<()> {
    let prefix = format!(".{}.", file.file_name().unwrap_or_default().display());
    for entry in file.parent().unwrap_or(file).read_dir()? {
        let (entry, mut start) = (entry?, Vec::new());
        let name = entry.file_name();
        let Some(suffix) = name.as_encoded_bytes().strip_prefix(prefix.as_bytes()) else {
            continue;
        };
        if suffix.len() != 6
            || !suffix.iter().all(u8::is_ascii_alphanumeric)
            || !entry.file_type()?.is_file()
        {
            continue;
        }
        let is_jumbled = suffix[1..].iter().any(u8::is_ascii_uppercase)
            && suffix.iter().any(u8::is_ascii_lowercase);
        let written = entry.metadata()?.modified()?;
        File::open(entry.path())?.take(6).read_to_end(&mut start)?;
        if b"SCONCE".starts_with(&start)
            && (is_jumbled || abandoned.is_some_and(|since| written >= since))
        {
            std::fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

impl Drop for LockFile {
    fn drop(&mut self) {
        // One that is left behind bars nobody.
        let _ = std::fs::remove_file(&self.path);
    }
}
