//! Every stop that a game can reach, and what can follow each.

use std::sync::Arc;

use rayon::prelude::*;
use sconce_rules::PlayerId;
use sconce_scenario::{Problem, Scenario, ensure_memory};
use sconce_world::{Chances, Effort, Found, Kind, Onlooker, Posing, Shelf, TooMany};

use super::graph::{Graph, NO_CHOICE};
use super::{probe, stakes};
use crate::Control;
use crate::cells::interrupted;

/// A game with endless stops is first tried as it stands once it has this many.
const FIRST_TRY: usize = 4_096;
/// A game is probed for its size once it has taken this much work, in all or for one stop.
const WORK_BEFORE_PROBING: [u64; 2] = [3_000_000, 400_000];
const MOST_WORK_FOR_A_STOP: u64 = 100_000_000;
/// Without a limit that the user has set, a game may go on for so many stops without coming back to one.
const LONGEST: usize = 1_000_000;
const MOST_PLAYERS: usize = 10_000;
const USUAL_BYTES_FOR_A_STOP: u64 = 400;
/// The most stops that are followed at once, the work that they should take, and the parts in which
/// threads share them.
const BATCH: usize = 16_384;
const WORK_FOR_A_BATCH: u64 = 1_000_000;
const PARTS: usize = 32;

/// Why a game has no answer.
pub enum Halt {
    /// How it is too large, after "this game".
    TooLarge(String),
    /// It might fit in memory, but has too many ways to go.
    TooSlow,
    Other(Problem),
}

impl From<TooMany> for Halt {
    fn from(_: TooMany) -> Self {
        Self::TooLarge("can go too many ways to solve".to_owned())
    }
}

/// How large a game may be.
#[derive(Clone, Copy)]
pub struct Limit {
    pub stops: Option<usize>,
    /// Whether it may take any time.
    pub is_patient: bool,
}

pub struct Stops {
    pub chances: Chances,
    shelf: Shelf,
    pub graph: Graph,
    /// If there are secrets, what each side learns along each edge.
    pub learnt: Vec<[u64; 2]>,
    /// If there is a lone player with lines, how likely their policy is to make each choice.
    as_written: Vec<f64>,
    keeps_as_written: bool,
    /// Two players whose goals must be opposed.
    rivals: Option<[PlayerId; 2]>,
    /// For each stop, no more than the chance of reaching it when all choices are as likely.
    reach: Vec<f32>,
    limit: Limit,
    pub most_bytes: u64,
    effort: Effort,
    /// The work for each stop in the heaviest part of the last batch.
    usual_work: u64,
}

/// The most memory that can be had, to within a quarter. A little is left for the rest of the machine.
fn memory() -> u64 {
    let sizes = std::iter::successors(Some(1_u64 << 40), |bytes| Some(bytes / 5 * 4));
    let mut granted = sizes.filter(|&bytes| {
        usize::try_from(bytes).is_ok_and(|it| ensure_memory(it, String::new).is_ok())
    });
    granted.next().unwrap_or(0) / 5 * 3
}

impl Stops {
    pub fn new(scenario: Arc<Scenario>, posing: Posing, limit: Limit) -> Self {
        let keeps_as_written = matches!(posing.players[..], [(_, false)]);
        let rivals = match posing.players[..] {
            [first, second] if posing.reads_goals => Some([first.0, second.0]),
            _ => None,
        };
        let chances = Chances::new(scenario, posing);
        Self {
            rivals,
            keeps_as_written: keeps_as_written && !chances.has_secrets(),
            chances,
            shelf: Shelf::default(),
            graph: Graph::new(),
            learnt: Vec::new(),
            as_written: vec![1.0],
            reach: vec![1.0],
            limit,
            most_bytes: u64::MAX,
            effort: Effort { most_for_a_stop: WORK_BEFORE_PROBING[1], ..Effort::default() },
            usual_work: 1,
        }
    }

    pub fn count(&self) -> usize {
        self.shelf.count()
    }

    /// The play of a lone player's policy, where they have lines and know everything.
    pub fn as_written(&self) -> Option<&[f64]> {
        self.keeps_as_written.then_some(&self.as_written)
    }

    pub fn kind(&self, stop: usize) -> Kind {
        Kind::of(self.shelf.get(stop))
    }

    pub fn is_unexplored(&self, stop: usize) -> bool {
        stop >= self.graph.filled() && !self.kind(stop).is_over()
    }

    /// Shows `visit` each of these items, with its stop laid out.
    pub fn look<T>(
        &self,
        items: &[T],
        stop: impl Fn(&T) -> usize,
        visit: impl FnMut(&T, &Onlooker),
    ) {
        self.chances.look(items, |item| self.shelf.get(stop(item)), visit);
    }

    /// Finds the stops until there are no more, or until `is_enough` says that the rest cannot show in any
    /// result. That is not asked while they are likely, unless the best play `may_shun` them.
    pub fn explore(
        &mut self,
        control: &Control,
        may_shun: bool,
        is_enough: impl Fn(&Self) -> Result<bool, TooMany>,
    ) -> Result<(), Halt> {
        if self.chances.scenario.players() > MOST_PLAYERS {
            return Err(Halt::TooLarge("has too many players to solve".to_owned()));
        }
        self.shelf.number(&self.chances.first());
        let (mut next_try, mut is_probed, mut batches) = (FIRST_TRY, false, 0);
        let mut next_probe = WORK_BEFORE_PROBING[0];
        while self.graph.filled() < self.count() {
            if control.is_stopped() {
                return Err(Halt::Other(interrupted()));
            }
            if self.count() >= next_try {
                let open =
                    (self.graph.filled()..self.count()).filter(|&stop| self.is_unexplored(stop));
                let is_unlikely = open.map(|stop| f64::from(self.reach[stop])).sum::<f64>()
                    < super::odds::NEGLIGIBLE;
                if (may_shun || is_unlikely) && is_enough(self)? {
                    break;
                }
                next_try = 2 * self.count();
            }
            control.stand_at(self.graph.filled() as u64, self.count() as u64);
            let (grown, last_try) = (self.grow(control), is_probed);
            if self.effort.done > next_probe || (grown.is_err() && !is_probed) {
                self.probe(!is_probed, control)?;
                (is_probed, next_probe) = (true, 2 * next_probe.max(self.effort.done));
            }
            if last_try {
                grown?;
            }
            batches += 1;
            match self.limit.stops {
                Some(most) if self.count() > most => return Err(too_many(most)),
                None if batches > LONGEST => {
                    return Err(Halt::TooLarge("goes on and on through new states".to_owned()));
                }
                _ if self.graph.is_full() || self.bytes() > self.most_bytes => {
                    return Err(Halt::TooLarge(
                        "has too many states for the memory of this machine".to_owned(),
                    ));
                }
                _ => {}
            }
        }
        self.shelf.close();
        self.reach = Vec::new();
        Ok(())
    }

    /// Refuses a game that is far too large. The first time, walks look beyond the stops that are known.
    fn probe(&mut self, is_first: bool, control: &Control) -> Result<(), Halt> {
        let (chances, Limit { stops, is_patient }) = (&self.chances, self.limit);
        if is_first {
            (self.effort.most_for_a_stop, self.most_bytes) = (MOST_WORK_FOR_A_STOP, memory());
            if let Some(rivals) = self.rivals {
                stakes::check_some_endings(chances, rivals).map_err(Halt::Other)?;
            }
        }
        let open = (self.graph.filled()..self.count()).filter(|&stop| self.is_unexplored(stop));
        let open = Vec::from_iter(open.map(|stop| self.shelf.get(stop)));
        if !is_patient && probe::are_too_slow(chances, &open, self.effort) {
            return Err(Halt::TooSlow);
        }
        if !is_first {
            return Ok(());
        }
        let fits = (self.most_bytes / USUAL_BYTES_FOR_A_STOP) as usize;
        let in_time = (!is_patient).then(|| probe::most_in_time(chances));
        let most = stops.iter().chain(&in_time).fold(fits, |most, &it| most.min(it));
        if probe::is_far_past(chances, most, control) {
            return Err(too_many(most));
        }
        match !is_patient && probe::is_too_slow(chances, self.effort, control) {
            true => Err(Halt::TooSlow),
            false => Ok(()),
        }
    }

    fn bytes(&self) -> u64 {
        self.graph.bytes() + (self.shelf.size() + size_of_val(&self.learnt[..])) as u64
    }

    pub fn memory_left(&self) -> u64 {
        memory().min(self.most_bytes.saturating_sub(self.bytes()))
    }

    /// Follows some of the stops that have waited longest. They are cut into parts by their number alone, so
    /// no result depends on the threads.
    fn grow(&mut self, control: &Control) -> Result<(), TooMany> {
        let (first, most) = (self.graph.filled(), (WORK_FOR_A_BATCH / self.usual_work) as usize);
        let last = self.count().min(first + most.clamp(PARTS / 4, BATCH));
        let part = (last - first).div_ceil(PARTS).max(512 / self.usual_work as usize);
        let (effort, most_work) = (self.effort, 4 * WORK_FOR_A_BATCH / PARTS as u64);
        // Few parts are followed at once, so that what they find is still in the cache when it is added.
        let at_once = part * (4 * rayon::current_num_threads() - 3);
        let mut usual_work = 1;
        'batch: for start in (first..last).step_by(at_once) {
            let stops = start..last.min(start + at_once);
            let moments = Vec::from_iter(stops.map(|stop| self.shelf.get(stop)));
            let follow = |part: &[&[u8]]| match control.is_stopped() {
                true => Ok(Found::default()),
                false => self.chances.follow(part, effort, most_work),
            };
            let all: Vec<_> = match moments.len() <= part {
                true => vec![follow(&moments)],
                false => moments.par_chunks(part).map(follow).collect(),
            };
            for found in all {
                let found = found?;
                usual_work = usual_work.max(found.effort.done / found.widths.len().max(1) as u64);
                self.add(&found);
                // Stops are added in their order, so nothing after a part that has run out of work is of use.
                if found.widths.len() < part {
                    break 'batch;
                }
            }
        }
        self.usual_work = usual_work;
        Ok(())
    }

    fn add(&mut self, found: &Found) {
        self.effort.done += found.effort.done;
        self.effort.merged |= found.effort.merged;
        let (mut choices, mut ends, mut start) = (&found.choices[..], found.rows.iter(), 0);
        // In a loop of their own, the look-ups wait for memory side by side.
        let numbers =
            Vec::from_iter(found.outcomes.iter().map(|it| self.shelf.number(found.moment(it))));
        self.graph.size = self.count();
        self.reach.resize(self.count(), 0.0);
        let (mut edges, has_secrets) = (Vec::new(), self.chances.has_secrets());
        for widths in &found.widths {
            let own = [0, 1].map(|side| {
                match choices.split_off(..if widths[side] > 1 { widths[side] as usize } else { 0 })
                {
                    Some(own @ [_, ..]) => {
                        self.as_written
                            .extend(own.iter().filter(|_| self.keeps_as_written).map(|it| it.1));
                        self.graph.add_point(side, NO_CHOICE, own.iter().map(|it| it.0))
                    }
                    _ => NO_CHOICE..NO_CHOICE + widths[side],
                }
            });
            let reach = self.reach[self.graph.filled()] / (own[0].len() * own[1].len()) as f32;
            for (first, second) in
                own[0].clone().flat_map(|first| own[1].clone().map(move |second| (first, second)))
            {
                let end = *ends.next().expect("each pair has a row");
                edges.clear();
                edges.extend((std::mem::replace(&mut start, end)..end).map(|at| {
                    ((numbers[at], found.outcomes[at].learnt), found.outcomes[at].chance)
                }));
                edges.sort_by_key(|edge| edge.0);
                edges.dedup_by(|later, earlier| {
                    (later.0 == earlier.0).then(|| earlier.1 += later.1).is_some()
                });
                make_whole(&mut edges);
                edges.iter().for_each(|&((to, _), chance)| self.reach[to] += reach * chance as f32);
                self.learnt.extend(edges.iter().filter(|_| has_secrets).map(|edge| edge.0.1));
                self.graph
                    .add_row([first, second], edges.iter().map(|edge| (edge.0.0 as u32, edge.1)));
            }
            self.graph.finish_node();
        }
    }
}

/// Has chances that were added up from many parts come to 1, since a slow game multiplies what they miss.
fn make_whole<T>(edges: &mut [(T, f64)]) {
    if let Some(most) = edges.iter().position(|edge| edge.1 > 0.9) {
        let others: f64 = edges[..most].iter().chain(&edges[most + 1..]).map(|edge| edge.1).sum();
        edges[most].1 = 1.0 - others;
    }
}

fn too_many(most: usize) -> Halt {
    Halt::TooLarge(format!(
        "has too many states to solve: more than {}",
        sconce_rules::grouped(most)
    ))
}
