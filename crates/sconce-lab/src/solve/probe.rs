//! Tells a game that is far too large from a few random walks through it.
//!
//! Walks that have taken as many steps meet at one stop at least as often as they would if all the stops
//! were as likely. So if few of them meet, there must be very many stops.

use rayon::prelude::*;
use sconce_world::{Chances, Kind, Shelf};

use crate::Control;

/// A few walks go first, to see whether many are worth their time.
const FEW: usize = 500;
const MOST_STEPS: usize = 400;
/// The most work that is spent on each try.
const MOST_WORK: [u64; 2] = [300_000, 20_000_000];
/// A game that takes more work than a small one for each step must have fewer stops, to be solved within hours.
const MOST_WORK_TO_SOLVE: u64 = 4_000_000_000;

/// The endings of a few walks, as far as they are soon reached.
pub fn some_endings(chances: &Chances) -> Vec<Vec<u8>> {
    let (mut walkers, mut endings, mut work) = (vec![chances.first(); 64], Vec::new(), 0);
    for step in 0..MOST_STEPS as u64 {
        let Ok(found) = chances.sample(&Vec::from_iter(walkers.iter().map(Vec::as_slice)), step)
        else {
            break;
        };
        walkers = found.outcomes.iter().map(|it| found.moment(it).to_vec()).collect();
        endings.extend(walkers.extract_if(.., |moment| Kind::of(moment).is_over()));
        work += found.effort.done;
        if walkers.is_empty() || work > MOST_WORK[0] {
            break;
        }
    }
    endings
}

/// A number of stops that is too many, if the game has more than that. `most` are as many as fit.
pub fn is_far_past(chances: &Chances, most: usize, control: &Control) -> Option<usize> {
    let work = work_of_a_step(chances);
    // The more stages a step has, the more ways it tends to have too.
    let stages = work.div_ceil(chances.cost_of_a_way());
    let most = most.min((MOST_WORK_TO_SOLVE / (work * stages)) as usize);
    let walks = 6 * most.isqrt() + 6;
    let (few, first_bound) = (FEW.min(walks), (FEW * FEW / 3).min(most));
    let steps = steps_to_pass(chances, few, first_bound, (MOST_STEPS, MOST_WORK[0]), control)?;
    if first_bound < most {
        steps_to_pass(chances, walks, most, (3 * steps + 10, MOST_WORK[1]), control)?;
    }
    Some(most)
}

/// The most work that any of the first few steps of a walk takes.
fn work_of_a_step(chances: &Chances) -> u64 {
    let (mut moment, mut most) = (chances.first(), 1);
    for step in 0..4 {
        let Ok(found) = chances.sample(&[&moment], step) else { break };
        most = most.max(found.effort.done);
        match found.outcomes.first().map(|it| found.moment(it)) {
            Some(next) if !Kind::of(next).is_over() => moment = next.to_vec(),
            _ => break,
        }
    }
    most
}

/// After how many steps so many walks show that there are more than `most` stops, if they do.
fn steps_to_pass(
    chances: &Chances,
    walks: usize,
    most: usize,
    (steps, mut work): (usize, u64),
    control: &Control,
) -> Option<usize> {
    const PART: usize = 256;
    let (mut stops, mut walkers) = (Shelf::default(), vec![0; walks]);
    stops.number(&chances.first());
    for step in (1..=steps).take_while(|_| !control.is_stopped()) {
        let moments: Vec<_> = walkers.iter().map(|&stop| stops.get(stop)).collect();
        let walk = |(part, moments): (usize, &[&[u8]])| {
            chances.sample(moments, (step as u64) << 32 | part as u64).ok()
        };
        let found: Vec<_> =
            moments.par_chunks(PART).enumerate().map(walk).collect::<Option<_>>()?;
        stops.clear();
        let reached =
            found.iter().flat_map(|found| found.outcomes.iter().map(|it| found.moment(it)));
        walkers = reached.map(|moment| stops.number(moment)).collect();
        walkers.sort_unstable();
        let pairs = |walks: usize| walks as u64 * (walks as u64).saturating_sub(1) / 2;
        let meetings: u64 = walkers.chunk_by(|a, b| a == b).map(|met| pairs(met.len())).sum();
        if pairs(walkers.len()) / (meetings + 1) > most as u64 {
            return Some(step);
        }
        walkers.retain(|&stop| !Kind::of(stops.get(stop)).is_over());
        work = work
            .checked_sub(found.iter().map(|it| it.effort.done).sum())
            .filter(|_| pairs(walkers.len()) > most as u64)?;
    }
    None
}
