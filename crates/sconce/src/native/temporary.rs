//! Things that remove a file when they are dropped, and must be dropped before a signal ends the
//! process.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

static ALL: Mutex<Vec<Weak<dyn Discard>>> = Mutex::new(Vec::new());

pub(super) struct Temporary<T>(Arc<Mutex<Option<T>>>);

impl<T: Send + 'static> Temporary<T> {
    pub fn make(make: impl FnOnce() -> io::Result<T>) -> io::Result<Self> {
        let mut all = locked(&ALL);
        let made = Arc::new(Mutex::new(Some(make()?)));
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&made) as Weak<dyn Discard>);
        Ok(Self(made))
    }

    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        work(locked(&self.0).as_mut().expect("what is discarded stays locked"))
    }

    pub fn finish<R>(self, work: impl FnOnce(T) -> R) -> R {
        let mut held = locked(&self.0);
        work(held.take().expect("what is discarded stays locked"))
    }
}

#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command handles signals"))]
trait Discard: Send + Sync {
    fn discard(&self);
}

impl<T: Send> Discard for Mutex<Option<T>> {
    fn discard(&self) {
        let mut held = locked(self);
        *held = None;
        std::mem::forget(held);
    }
}

/// Drops every temporary thing. A thread that then needs one waits for the process to end.
#[cfg(feature = "cli")]
pub fn discard_all_for_exit() {
    let all = locked(&ALL);
    all.iter().filter_map(Weak::upgrade).for_each(|temporary| temporary.discard());
    std::mem::forget(all);
}

fn locked<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
