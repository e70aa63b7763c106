//! Spreads pieces of work over the threads, or over workers that share no memory.
//!
//! Every worker of a [`Crew`] does the same job from its start. Wherever the job is spread, each takes
//! some of the pieces and then learns the results of all. Since those results and the time that comes
//! with them are all that a job goes by, the workers stay in step, and no piece has to be described.

use std::fmt::Debug;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Control;

/// To test this first keeps the code for threads out of the site's download.
pub(crate) const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// One worker's link to the others. A worker has one thread, and only one may go on after a stop.
pub trait Crew: Debug + Send + Sync {
    /// How many workers there are. It is the same for all of them.
    fn size(&self) -> usize;

    /// Hands in the last piece if there was one, and waits for the next of so many `pieces`, or for the results.
    fn take_turn(&self, pieces: usize, finished: Option<Finished>) -> Turn;
}

/// A piece that a worker has done.
#[derive(Debug)]
pub struct Finished {
    /// There is none if something in it failed. No more pieces need then be dealt.
    pub result: Option<Vec<u8>>,
    /// The progress that it made.
    pub steps: u64,
}

/// What a worker is to do next. `steps` is the sum over the pieces that have been handed in.
#[derive(Debug)]
pub enum Turn {
    Play {
        piece: usize,
        steps: u64,
    },
    /// Each worker does for itself any piece that has no result.
    Gather {
        results: Vec<Option<Vec<u8>>>,
        steps: u64,
        /// When the last piece came in, by one clock for all the workers.
        time: Duration,
        is_stopped: bool,
    },
}

/// A result that can pass between workers.
pub(crate) trait Portable: Serialize + DeserializeOwned + Send {}

impl<T: Serialize + DeserializeOwned + Send> Portable for T {}

/// The results of `work` for each of so many `pieces`, in order, or the error of the first to have one.
pub(crate) fn spread<T: Portable, E: Send>(
    pieces: usize,
    control: &Control,
    work: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let is_shared = pieces > 1 && control.workers() > 1;
    let crew = match control.crew() {
        Some(crew) if cfg!(feature = "crew") && is_shared => crew,
        None if is_shared && HAS_THREADS => return over_threads(pieces, work),
        _ => return (0..pieces).map(work).collect(),
    };
    control.as_a_piece(|| {
        let mut own = Vec::from_iter((0..pieces).map(|_| None));
        let results = take_turns(crew, pieces, control, &mut |piece| {
            let result = own[piece].insert(work(piece));
            result.as_ref().ok().and_then(sconce_store::to_message)
        });
        let result = |(piece, (own, sent)): (usize, (Option<_>, Option<Vec<u8>>))| {
            own.or_else(|| sconce_store::from_message(&sent?).map(Ok))
                .unwrap_or_else(|| work(piece))
        };
        own.into_iter().zip(results).enumerate().map(result).collect()
    })
}

/// The pieces are begun in their order, so the largest should come first.
fn over_threads<T: Send, E: Send>(
    pieces: usize,
    work: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let results = Vec::from_iter((0..pieces).map(|_| Mutex::new(None)));
    until_one_fails(pieces, &|piece| {
        let result = work(piece);
        results[piece].lock().is_ok_and(|mut slot| slot.insert(result).is_ok())
    });
    results.into_iter().map_while(|slot| slot.into_inner().ok()?).collect()
}

/// It is not generic, so that `rayon`'s machinery is compiled once.
fn until_one_fails(pieces: usize, succeeds: &(dyn Fn(usize) -> bool + Sync)) {
    let has_failed = AtomicBool::new(false);
    let begun = (0..pieces).take_while(|_| !has_failed.load(Relaxed));
    begun.par_bridge().for_each(|piece| _ = has_failed.fetch_or(!succeeds(piece), Relaxed));
}

fn take_turns(
    crew: &dyn Crew,
    pieces: usize,
    control: &Control,
    play: &mut dyn FnMut(usize) -> Option<Vec<u8>>,
) -> Vec<Option<Vec<u8>>> {
    let (start, mut finished) = (control.progress().0, None);
    loop {
        match crew.take_turn(pieces, finished.take()) {
            Turn::Play { piece, steps } => {
                control.reach(start + steps);
                let result = play(piece);
                let steps = control.progress().0.saturating_sub(start + steps);
                finished = Some(Finished { result, steps });
            }
            Turn::Gather { results, steps, time, is_stopped } => {
                control.agree(time);
                is_stopped.then(|| control.stop());
                control.reach(start + steps);
                return results;
            }
        }
    }
}

/// For a field that may hold a problem. That points into its file, so it cannot pass between workers.
pub(crate) mod unless_failed {
    use sconce_scenario::Problem;
    use serde::ser::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(problem: &Option<Problem>, to: S) -> Result<S::Ok, S::Error> {
        if problem.is_some() { Err(S::Error::custom("it failed")) } else { to.serialize_unit() }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Problem>, D::Error> {
        <()>::deserialize(from).map(|()| None)
    }
}
