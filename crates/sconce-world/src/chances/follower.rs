//! Follows a game from each stop to all the next ones.
//!
//! Where a stop has few ways, each is played to its end by compiled code. Otherwise the game is
//! interpreted a stage at a time, and ways that have come to the same are merged.

use std::sync::Arc;

use super::branches::TooMany;
use super::desk::Desk;
use super::eras::Chances;
use super::guide::{Guide, Learnt};
use super::options::{Act, Choice, Labels};
use super::packing::{Kind, Reader, era_of, put, put_all, question, stage_of};
use super::shelf::Shelf;
use super::stages::{Cursor, FIRST_STEP, Stage};
use crate::state::*;

/// With more ways than this, or more forks in one, merging is worth its cost.
const FEW_WAYS: u32 = 128;
const FEW_FORKS: usize = 12;
/// What a way costs more if it is.
const MERGING: u64 = 1;
/// The most bytes of moments that may wait between two stages.
const MOST_WAITING: usize = 256 << 20;

/// One stop that can come next.
#[derive(Clone, Copy)]
pub struct Outcome {
    /// Where its bytes are.
    start: usize,
    end: usize,
    pub chance: f64,
    /// A hash of what each side has learnt since the last stop that was no question.
    pub learnt: [u64; 2],
}

/// What can follow some stops. Each has a *row* of outcomes for each pair of choices, the second side's
/// changing first.
#[derive(Default)]
pub struct Found {
    bytes: Vec<u8>,
    pub outcomes: Vec<Outcome>,
    /// Where the outcomes of each row end.
    pub rows: Vec<usize>,
    /// For each stop, how many choices each side has. One who has no say has one.
    pub widths: Vec<[u32; 2]>,
    /// The label of each choice, where there are several, and how likely a lone player's policy is to make it.
    pub choices: Vec<(u32, f64)>,
    pub effort: Effort,
}

impl Found {
    #[inline]
    pub fn moment(&self, outcome: &Outcome) -> &[u8] {
        &self.bytes[outcome.start..outcome.end]
    }

    #[inline]
    fn add(&mut self, chance: f64, learnt: [Learnt; 2], write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.bytes.len();
        write(&mut self.bytes);
        self.outcomes.push(Outcome {
            start,
            end: self.bytes.len(),
            chance,
            learnt: learnt.map(|it| it.all),
        });
    }
}

/// How much work following may take, and what has been learnt of it.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    /// Work is counted in compiled ways of a small game, of which some millions take a second.
    pub most_for_a_stop: u64,
    pub done: u64,
    /// A bit for each kind of stop that has had too many ways to be played without merging.
    pub merged: u32,
}

#[derive(Default)]
struct Follower {
    found: Found,
    cursor: Cursor,
    labels: Labels,
    work_left: u64,
    shelves: [Shelf; 3],
    scratch: Vec<u8>,
}

impl Chances {
    /// The game before anything has happened in it.
    pub fn first(&self) -> Vec<u8> {
        let (scenario, seating) = (Arc::clone(&self.scenario), Seating::new(&self.scenario));
        let (globals, players) =
            (Globals::at_start(&scenario), Player::all_at_start(&scenario, &seating).collect());
        let (position, mut moment) = (Position { scenario, seating, globals, players }, Vec::new());
        Desk::open(self, &self.era_for(&position, 0, true), &Guide::new(), |desk| {
            desk.lay_out(&position, true);
            desk.set_forced(ForcedRolls::at_start(&self.scenario));
            desk.pack(&Cursor { stage: Stage::Step(FIRST_STEP), ..Cursor::default() }, &mut moment);
        });
        moment
    }

    /// Opens a desk for each run of moments that are of one era.
    pub(super) fn at_desks<'m, T, E>(
        &self,
        (items, moment): (&[T], impl Fn(&T) -> &'m [u8]),
        guide: &Guide,
        mut work: impl FnMut(&mut Desk, &T) -> Result<(), E>,
    ) -> Result<(), E> {
        items.chunk_by(|a, b| era_of(moment(a)) == era_of(moment(b))).try_for_each(|alike| {
            let era = self.era(era_of(moment(&alike[0])));
            Desk::open(self, &era, guide, |desk| alike.iter().try_for_each(|item| work(desk, item)))
        })
    }

    /// What can follow each of these moments, or as many as it takes to spend `most_work`. Nothing follows
    /// one that is over.
    pub fn follow(
        &self,
        moments: &[&[u8]],
        effort: Effort,
        most_work: u64,
    ) -> Result<Found, TooMany> {
        let (mut follower, mut choices) = (Follower::default(), Default::default());
        follower.found.effort = Effort { done: 0, ..effort };
        follower.found.outcomes.reserve(8 * moments.len());
        follower.found.bytes.reserve(8 * moments.iter().map(|it| it.len()).sum::<usize>());
        let guide = Guide::new();
        guide.joints.replace(self.register().joints.pop().unwrap_or_default());
        self.at_desks((moments, |it| *it), &guide, |desk, moment| {
            match follower.found.effort.done <= most_work {
                true => follower.branch_out(desk, moment, &mut choices),
                false => Ok(()),
            }
        })?;
        self.register().joints.push(guide.joints.take());
        Ok(follower.found)
    }

    /// One stop that can follow each of these, drawn by lot, as are the choices. None of them may be over.
    pub fn sample(&self, moments: &[&[u8]], luck: u64) -> Result<Found, TooMany> {
        let (mut follower, mut choices, guide) =
            (Follower::default(), Default::default(), Guide::new());
        follower.found.effort.most_for_a_stop = u64::MAX;
        guide.branches.luck.set(Some(luck));
        self.at_desks((moments, |it| *it), &guide, |desk, moment| {
            follower.branch_out(desk, moment, &mut choices)
        })?;
        Ok(follower.found)
    }
}

impl Follower {
    fn branch_out(
        &mut self,
        desk: &mut Desk,
        moment: &[u8],
        choices: &mut [Vec<Choice>; 2],
    ) -> Result<(), TooMany> {
        self.work_left = self.found.effort.most_for_a_stop;
        match Kind::of(moment) {
            kind if kind.is_over() => self.found.widths.push([0; 2]),
            kind if kind.is_question() => self.follow_answers(desk, moment)?,
            _ => self.follow_choices(desk, moment, choices)?,
        }
        self.found.effort.done += self.found.effort.most_for_a_stop - self.work_left;
        Ok(())
    }

    /// The rows that are followed, of so many.
    fn rows(desk: &Desk, count: usize) -> std::ops::Range<usize> {
        let branches = &desk.guide.branches;
        branches.luck.get().map(|_| branches.draw(count)).map_or(0..count, |drawn| drawn..drawn + 1)
    }

    fn follow_choices(
        &mut self,
        desk: &mut Desk,
        moment: &[u8],
        choices: &mut [Vec<Choice>; 2],
    ) -> Result<(), TooMany> {
        let players = &desk.chances.solving.players;
        choices.iter_mut().for_each(Vec::clear);
        desk.set_merging(false);
        if !players.is_empty() {
            desk.load(moment, &mut self.cursor);
        }
        for (side, choices) in
            choices.iter_mut().enumerate().take(players.len()).filter(|_| self.cursor.is_stop())
        {
            desk.list_choices(&self.cursor, side, &mut self.labels, choices)?;
            let first = self.found.choices.len();
            self.found
                .choices
                .extend(choices.iter().filter(|_| choices.len() > 1).map(|it| (it.label, 0.0)));
            if choices.len() > 1 && matches!(players[..], [(_, false)]) {
                let listed = &mut self.found.choices[first..];
                desk.as_written(side, &mut self.labels, |label, chance| {
                    listed.iter_mut().filter(|it| it.0 == label).for_each(|it| it.1 += chance)
                })?;
            }
        }
        let widths = choices.each_ref().map(|it| it.len().max(1));
        self.found.widths.push(widths.map(|it| it as u32));
        for row in Self::rows(desk, widths[0] * widths[1]) {
            let acts = [choices[0].get(row / widths[1]), choices[1].get(row % widths[1])]
                .map(|it| it.map(|it| &it.act));
            if desk.chances.has_questions || self.follow_whole(desk, moment, acts).is_err() {
                let mut decided = Vec::new();
                desk.load(moment, &mut self.cursor);
                self.cursor.decide(acts);
                desk.pack(&self.cursor, &mut decided);
                match self.cursor.is_stop() {
                    true => self.found.add(1.0, Default::default(), |out| out.extend(decided)),
                    false => self.follow_in_stages(desk, &decided, &[])?,
                }
            }
            self.found.rows.push(self.found.outcomes.len());
        }
        Ok(())
    }

    fn follow_answers(&mut self, desk: &mut Desk, moment: &[u8]) -> Result<(), TooMany> {
        let (side, path, before) = question(moment);
        let answers = desk.lay_out_question(moment, &mut self.cursor);
        self.found
            .widths
            .push(std::array::from_fn(|it| if it == side { answers.len() as u32 } else { 1 }));
        for answer in Self::rows(desk, answers.len()) {
            self.follow_in_stages(desk, before, &[&path[..], &[answer as u32]].concat())?;
            self.found.rows.push(self.found.outcomes.len());
        }
        let label = |words: String| {
            let in_public = words.split(" with ").next().map(str::to_owned);
            (desk.label(words, in_public), 0.0)
        };
        self.found.choices.extend(answers.into_iter().map(label));
        Ok(())
    }

    /// Plays each way right to its stop, unless there are too many. It then leaves nothing behind.
    fn follow_whole(
        &mut self,
        desk: &mut Desk,
        moment: &[u8],
        acts: [Option<&Act>; 2],
    ) -> Result<(), TooMany> {
        let kind = 1 << (stage_of(moment) % Stage::KINDS);
        if self.found.effort.merged & kind != 0 {
            return Err(TooMany);
        }
        let (Self { found, cursor, .. }, chances, branches) =
            (&mut *self, desk.chances, &desk.guide.branches);
        let (before, mut ways) = ((found.bytes.len(), found.outcomes.len()), 0..FEW_WAYS);
        let (mut is_wide, mut work) = (true, 0);
        desk.set_merging(false);
        let play = || {
            ways.next().ok_or(TooMany)?;
            desk.load(moment, cursor);
            cursor.decide(acts);
            while !cursor.is_stop() {
                if desk.change_at(&chances.scenario.script, cursor).is_some() {
                    is_wide = false;
                    return Err(TooMany);
                }
                desk.play_stage(cursor);
            }
            work += desk.era.cost_of_a_way + desk.guide.take_work();
            let chance = branches.chance(FEW_FORKS).ok_or(TooMany)?;
            found.add(chance, desk.guide.learnt.get(), |out| desk.pack(cursor, out));
            Ok(())
        };
        let followed = branches.follow_apart(play);
        if followed.is_err() {
            found.bytes.truncate(before.0);
            found.outcomes.truncate(before.1);
            found.effort.merged |= kind * u32::from(is_wide);
        }
        self.work_left = self.work_left.saturating_sub(work);
        followed
    }

    /// The first stage begins with the `given` branches.
    fn follow_in_stages(
        &mut self,
        desk: &mut Desk,
        first: &[u8],
        mut given: &[u32],
    ) -> Result<(), TooMany> {
        let [mut waiting, mut next, mut reached] = std::mem::take(&mut self.shelves);
        let (mut of_waiting, mut of_reached) = (vec![1.0], Vec::new());
        waiting.number(first);
        while waiting.count() > 0 {
            let mut of_next = Vec::new();
            for (at, chance) in of_waiting.into_iter().enumerate() {
                let (moment, mut shares) = (waiting.get(at), Vec::new());
                let mut play = |desk: &mut Desk| {
                    desk.set_merging(true);
                    let branches = &desk.guide.branches;
                    let play = || {
                        (next.size() + reached.size() < MOST_WAITING)
                            .then_some(())
                            .ok_or(TooMany)?;
                        let is_stop = self.play_one_stage(desk, moment);
                        let work = MERGING
                            + moment.len() as u64 / 64
                            + desk.era.cost_of_a_way
                            + desk.guide.take_work();
                        self.work_left = self.work_left.checked_sub(work).ok_or(TooMany)?;
                        Ok(is_stop.map(|it| {
                            2 * if it { &mut reached } else { &mut next }.number(&self.scratch)
                                + usize::from(it)
                        }))
                    };
                    branches.follow(std::mem::take(&mut given), play, |outcome, share| {
                        shares.push((outcome, share))
                    })
                };
                match era_of(moment) == desk.era.number {
                    true => play(desk)?,
                    false => Desk::open(
                        desk.chances,
                        &desk.chances.era(era_of(moment)),
                        desk.guide,
                        play,
                    )?,
                }
                of_next.resize(next.count(), 0.0);
                of_reached.resize(reached.count(), 0.0);
                for (outcome, share) in shares {
                    [&mut of_next, &mut of_reached][outcome % 2][outcome / 2] += chance * share;
                }
            }
            waiting.clear();
            std::mem::swap(&mut waiting, &mut next);
            of_waiting = of_next;
        }
        for (at, chance) in of_reached.into_iter().enumerate() {
            let mut bytes = Reader(reached.get(at));
            let learnt = [(); 2].map(|()| Learnt { all: bytes.long(), last_view: 0 });
            self.found.add(chance, learnt, |out| out.extend_from_slice(bytes.0));
        }
        reached.clear();
        self.shelves = [waiting, next, reached];
        Ok(())
    }

    /// Leaves the outcome in the scratch bytes, and tells whether it is a stop. Those then begin with what
    /// has been learnt. There is none if the way has joined another.
    fn play_one_stage(&mut self, desk: &mut Desk, moment: &[u8]) -> Option<bool> {
        let (Self { cursor, scratch, .. }, guide) = (self, desk.guide);
        desk.load(moment, cursor);
        let mut pack = |desk: &mut Desk, cursor: &Cursor| {
            let asked = guide.asked.take();
            (!guide.branches.has_joined()).then_some(())?;
            scratch.clear();
            guide
                .learnt
                .get()
                .iter()
                .filter(|_| cursor.is_stop())
                .for_each(|it| put(scratch, it.all));
            match asked {
                None => desk.pack(cursor, scratch),
                Some(asked) => {
                    scratch.push(Kind::QUESTION);
                    [era_of(moment), asked.side as u32].into_iter().for_each(|it| put(scratch, it));
                    put_all(scratch, &asked.path);
                    scratch.extend_from_slice(moment);
                }
            }
            Some(cursor.is_stop())
        };
        desk.play_or_change(cursor, &mut pack)
    }
}
