//! How long work tells the time, shows its progress, finds its workers and is told to stop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use crate::Crew;

/// Gives the time since some fixed moment.
pub type Clock = fn() -> Duration;

/// How long a search that has been stopped may take to measure what it has found.
const GRACE: Duration = Duration::from_millis(1_500);

/// The default has no clock, so for it no time passes. That changes no result.
#[derive(Debug, Default)]
pub struct Control {
    clock: Option<Clock>,
    watcher: Option<fn(&Control)>,
    deadline: Option<Duration>,
    stopped: AtomicBool,
    done: AtomicU64,
    total: AtomicU64,
    /// The steps of the whole work before the present stage, and after it.
    around: [AtomicU64; 2],
    crew: Option<Box<dyn Crew>>,
    is_in_a_piece: AtomicBool,
    /// The time that the crew last gave, in microseconds.
    agreed_time: AtomicU64,
}

impl Control {
    pub fn with_clock(clock: Clock) -> Self {
        Self { clock: Some(clock), ..Self::default() }
    }

    /// `watcher` is called very often, for a host that has no second thread to watch from.
    pub fn watched_by(self, watcher: fn(&Control)) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    /// The work is shared with other workers, who are given the same job and seed.
    #[cfg(feature = "crew")]
    pub fn in_crew(self, crew: impl Crew + 'static) -> Self {
        Self { crew: Some(Box::new(crew)), ..self }
    }

    /// For work that has been stopped, a control that allows it a last moment.
    pub(crate) fn grace(&self) -> Self {
        let deadline = self.clock.map(|clock| clock() + GRACE);
        Self { clock: self.clock, deadline, ..Self::default() }
    }

    /// The workers of a crew must all size their work alike, so they do not read their own clocks.
    pub fn now(&self) -> Duration {
        match self.crew {
            Some(_) => Duration::from_micros(self.agreed_time.load(Relaxed)),
            None => self.clock.map_or(Duration::ZERO, |clock| clock()),
        }
    }

    pub(crate) fn agree(&self, time: Duration) {
        self.agreed_time.fetch_max(time.as_micros() as u64, Relaxed);
    }

    pub(crate) fn clock(&self) -> sconce_world::Clock {
        std::sync::Arc::new(self.clock.unwrap_or(|| Duration::ZERO))
    }

    /// The crew, unless the present work is this worker's alone.
    pub(crate) fn crew(&self) -> Option<&dyn Crew> {
        let is_alone = self.is_in_a_piece.load(Relaxed) || self.stopped.load(Relaxed);
        self.crew.as_deref().filter(|_| !is_alone)
    }

    /// How many can share the present work: the crew, or else the threads.
    pub(crate) fn workers(&self) -> usize {
        self.crew().map_or_else(rayon::current_num_threads, Crew::size)
    }

    /// Does `work` that the rest of the crew knows nothing of.
    pub(crate) fn as_a_piece<R>(&self, work: impl FnOnce() -> R) -> R {
        self.is_in_a_piece.store(true, Relaxed);
        let result = work();
        self.is_in_a_piece.store(false, Relaxed);
        result
    }

    /// Asks the work to return what it has. Tells whether it had been asked before.
    pub fn stop(&self) -> bool {
        self.stopped.swap(true, Relaxed)
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.watcher.inspect(|watch| watch(self));
        self.stopped.load(Relaxed) || self.deadline.is_some_and(|it| self.now() >= it)
    }

    /// The steps done, and how many there will probably be. Most jobs count each stage afresh.
    pub fn progress(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    /// The next stages are counted as lying between so many steps `before` and `after`.
    pub(crate) fn count_between(&self, before: u64, after: u64) {
        self.around.iter().zip([before, after]).for_each(|(it, steps)| it.store(steps, Relaxed));
    }

    /// A stage within a piece is not shown, since the pieces are being counted.
    #[doc(hidden)]
    pub fn stand_at(&self, done: u64, total: u64) {
        if self.is_in_a_piece.load(Relaxed) {
            return;
        }
        let [before, after] = self.around.each_ref().map(|it| it.load(Relaxed));
        self.total.store(before.saturating_add(total).saturating_add(after), Relaxed);
        self.reach(before + done);
    }

    pub(crate) fn reach(&self, done: u64) {
        self.done.store(done, Relaxed);
        self.watcher.inspect(|watch| watch(self));
    }

    pub(crate) fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Relaxed);
        self.watcher.inspect(|watch| watch(self));
    }
}
