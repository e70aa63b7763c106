//! Tells a game that is far too large from a few random walks through it.
//!
//! Walks that have taken as many steps meet at one stop at least as often as they would if all the stops
//! were as likely. So if few of them meet, there must be very many stops. Fewer may still be too many, if
//! each can go a great many ways.

use rayon::prelude::*;
use sconce_world::{Chances, Effort, Kind, Shelf};

use crate::Control;

/// A few walks go first, to see whether many are worth their time.
const FEW: usize = 500;
const MOST_STEPS: usize = 400;
/// The most work that is spent on each try.
const MOST_WORK: [u64; 2] = [1_000_000, 8_000_000];
/// A game that needs more work would take minutes at the very least.
const MOST_WORK_TO_SOLVE: u64 = 400_000_000;
/// The work of a stop is told from so many, as far as this much work goes.
const SAMPLE: (usize, u64) = (32, 3_000_000);
/// Stops are counted in so many rounds of so many walks, as far as this much work goes.
const CENSUS: (u64, usize, u64) = (64, 256, 2_000_000);

/// Shows `visit` each stop of so many walks, as far as it is soon reached. Returns the work.
fn walk(chances: &Chances, (walks, luck): (usize, u64), mut visit: impl FnMut(&[u8])) -> u64 {
    let (mut walkers, mut work) = (vec![chances.first(); walks], 0);
    for step in 0..MOST_STEPS as u64 {
        let moments = Vec::from_iter(walkers.iter().map(Vec::as_slice));
        let Ok(found) = chances.sample(&moments, luck << 32 | step) else { break };
        let reached = found.outcomes.iter().map(|it| found.moment(it)).inspect(|it| visit(it));
        walkers = reached.filter(|it| !Kind::of(it).is_over()).map(<[u8]>::to_vec).collect();
        work += found.effort.done;
        if walkers.is_empty() || work > MOST_WORK[0] {
            break;
        }
    }
    work
}

/// The endings of a few walks.
pub fn some_endings(chances: &Chances) -> Vec<Vec<u8>> {
    let mut endings = Vec::new();
    walk(chances, (64, 0), |it| endings.extend(Kind::of(it).is_over().then(|| it.to_vec())));
    endings
}

/// The mean work of following some of these stops. Enough is spent on each to tell whether `count` like
/// it are too many.
fn usual_work(chances: &Chances, stops: &[&[u8]], count: u64, effort: Effort) -> u64 {
    let most_for_a_stop = (4 * MOST_WORK_TO_SOLVE / count.max(1)).min(SAMPLE.1);
    let (mut work, mut followed) = (0, 0);
    while followed < SAMPLE.0.min(stops.len()) && work < SAMPLE.1 {
        // Multiples of the golden ratio are evenly spread, however few they are.
        let place = ((followed + 1) as f64 * 0.618_033_988_75).fract() * stops.len() as f64;
        let found =
            chances.follow(&[stops[place as usize]], Effort { most_for_a_stop, ..effort }, 0);
        work += found.map_or(most_for_a_stop, |it| it.effort.done);
        followed += 1;
    }
    // One heavy stop may be the only one.
    work / followed.max(4) as u64
}

/// Whether it would take too long to follow these stops, none of which is over.
pub fn are_too_slow(chances: &Chances, stops: &[&[u8]], effort: Effort) -> bool {
    let count = stops.len() as u64;
    count * usual_work(chances, stops, count, effort) > MOST_WORK_TO_SOLVE
}

/// The same for all the stops of a game. Their number is bounded from below after Chao, by how many the
/// walks have met once and twice.
pub fn is_too_slow(chances: &Chances, effort: Effort, control: &Control) -> bool {
    let (mut stops, mut meetings) = (Shelf::default(), Vec::<u32>::new());
    let (mut work, mut for_each) = (0, None);
    for round in (0..CENSUS.0).take_while(|_| !control.is_stopped()) {
        work += walk(chances, (CENSUS.1, round), |moment| {
            if !Kind::of(moment).is_over() {
                let stop = stops.number(moment);
                meetings.resize(stops.count(), 0);
                meetings[stop] += 1;
            }
        });
        let [once, twice] =
            [1, 2].map(|it| meetings.iter().filter(|&&met| met == it).count() as u64);
        let count = stops.count() as u64 + once * once / (2 * (twice + 3));
        let met = || Vec::from_iter((0..stops.count()).map(|stop| stops.get(stop)));
        let all =
            count * *for_each.get_or_insert_with(|| usual_work(chances, &met(), count, effort));
        let is_in_doubt = (MOST_WORK_TO_SOLVE / 50..=MOST_WORK_TO_SOLVE).contains(&all);
        if !is_in_doubt || work > CENSUS.2 {
            return all > MOST_WORK_TO_SOLVE;
        }
    }
    false
}

/// The most stops that can be so much as reached in good time.
pub fn most_in_time(chances: &Chances) -> usize {
    (MOST_WORK_TO_SOLVE / work_of_a_step(chances)) as usize
}

/// Whether the game has more stops than this.
pub fn is_far_past(chances: &Chances, most: usize, control: &Control) -> bool {
    let walks = 6 * most.isqrt() + 6;
    let (few, first_bound) = (FEW.min(walks), (FEW * FEW / 3).min(most));
    let steps = steps_to_pass(chances, few, first_bound, (MOST_STEPS, MOST_WORK[0]), control);
    steps.is_some_and(|steps| {
        let further = (3 * steps + 10, MOST_WORK[1]);
        first_bound == most || steps_to_pass(chances, walks, most, further, control).is_some()
    })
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
