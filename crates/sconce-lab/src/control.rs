//! How long work tells the time, shows its progress and is told to stop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

/// Gives the time since some fixed moment.
pub type Clock = fn() -> Duration;

/// The default has no clock, so for it no time passes. That changes no result.
#[derive(Debug, Default)]
pub struct Control {
    clock: Option<Clock>,
    watcher: Option<fn(&Control)>,
    stopped: AtomicBool,
    done: AtomicU64,
    total: AtomicU64,
}

impl Control {
    pub fn with_clock(clock: Clock) -> Self {
        Self { clock: Some(clock), ..Self::default() }
    }

    /// `watcher` is called at each step, for a host that has no second thread to watch from.
    pub fn watched_by(self, watcher: fn(&Control)) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    pub fn now(&self) -> Duration {
        self.clock.map_or(Duration::ZERO, |clock| clock())
    }

    pub(crate) fn clock(&self) -> sconce_world::Clock {
        std::sync::Arc::new(self.clock.unwrap_or(|| Duration::ZERO))
    }

    /// Asks the work to return what it has. Tells whether it had been asked before.
    pub fn stop(&self) -> bool {
        self.stopped.swap(true, Relaxed)
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// The steps done in the present stage, and how many there will probably be.
    pub fn progress(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    pub(crate) fn stand_at(&self, done: u64, total: u64) {
        self.done.store(done, Relaxed);
        self.total.store(total, Relaxed);
        self.watcher.inspect(|watch| watch(self));
    }

    pub(crate) fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Relaxed);
        self.watcher.inspect(|watch| watch(self));
    }
}
