//! Blocks of luck that are drawn ahead. No result depends on anything here.
//!
//! A block costs several times less when it is drawn in vector lanes. So when a player needs one, the
//! same block is drawn for a *run* of neighbouring rows, of this trial and others, and kept.

use std::ops::Range;

use sconce_machine::Field;
use sconce_rules::PlayerId;
use sconce_rules::luck::{Block, Draw, Seed, lanes};
use smallvec::SmallVec;

use super::luck::{Lot, Use, is_attended};
use crate::machine::scratch::luck::{TAG, WORD};
use crate::machine::scratch::{PLAYOUT, list_of};
use crate::machine::*;
use crate::state::*;

/// The rows of a run, and how many runs are kept in all.
const RUN: u32 = 64;
const SLOTS: u32 = 128;
/// The kept blocks have a column for each of their words. After the slots it has the counters of the last run,
/// and a gap that keeps the four columns apart in the cache.
const COLUMN: u32 = (SLOTS + 1) * RUN + lanes::PADDING as u32;
/// After the tags of the slots, each group has the last row that was drawn for. Then comes the tag of the counters.
const LAST_ROWS: u32 = SLOTS;
const COUNTERS: u32 = SLOTS + SLOTS / 2;
/// A block is not kept for a rule that has drawn so often in the period.
const MOST_EARLIER: i64 = 256;
/// A run is drawn for when a row needs a block this soon after the last that was given one of its group.
const NEAR: u64 = 16;

/// Where a block would be kept. The kinds of one group take turns in its slots, each of which holds one run.
#[derive(Clone, Copy)]
pub struct Place<M> {
    group: Int<M>,
    kind: Int<M>,
    runs_kept: u32,
    row: Int<M>,
}

impl<M: Machine> Place<M> {
    /// `None` if no blocks of its kind are kept.
    #[inline(always)]
    pub fn of(game: &View<M>, lot: Lot<M>) -> Option<Self> {
        // Small games come in order, and so need few runs of each kind at once.
        let (layout, runs_kept) = (&game.plan.layout, if game.plan.is_indexed() { 8 } else { 2 });
        let half = SLOTS / runs_kept / 2;
        // A rule or a check is known by the place of the mark that counts its draws.
        let by_mark = |mark: Option<Field>, block: u32| {
            let rule = mark?.offset / 4;
            let group = ((lot.earlier + (11 * rule + 5 * block)) & (half - 1)) + half;
            Some((group, 128 * rule + 2 * block + u32::from(lot.owner.is_some())))
        };
        let (group, kind): (Int<M>, u32) = match (lot.purpose, lot.owner) {
            (Use::Exchange, _) => (0.into(), 0),
            (Use::Order(round), _) => (1.into(), round as u32),
            (Use::Action(earlier), _) => ((2 + earlier % (half - 2)).into(), earlier),
            (Use::Check(usable), _) => by_mark(layout.mark(Mark::Used(usable)), 0)?,
            (Use::Rule { number: 256.., .. } | Use::Destruction, _) => return None,
            (Use::Rule { key, number }, Some(_)) => {
                by_mark(layout.mark(Mark::Drew(key as u32)), number / 4)?
            }
            (Use::Rule { key, number }, None) => {
                by_mark(layout.game_draws(key as u32), number / 4)?
            }
        };
        let kind = (lot.earlier.min(MOST_EARLIER) << 50) + (i64::from(kind + 1) << 26);
        let row = lot.owner.map_or(game.trial, |seat| game.row(seat));
        Some(Self { group, kind, runs_kept, row })
    }

    #[inline(always)]
    fn slot(self) -> Int<M> {
        (self.row >> RUN.ilog2() & (self.runs_kept - 1)) + self.group * self.runs_kept
    }

    #[inline(always)]
    fn tag(self) -> Int<M> {
        (self.row >> RUN.ilog2()) + self.kind
    }

    #[inline(always)]
    pub fn is_filled(self, game: &View<M>) -> Flag<M> {
        game.load(TAG, self.slot()).is(self.tag())
    }

    /// One word of the block, which must be there.
    #[inline(always)]
    pub fn word(self, game: &View<M>, word: Int<M>) -> Int<M> {
        let first = self.group * (self.runs_kept * RUN) + word * COLUMN;
        game.load(WORD, (self.row & (self.runs_kept * RUN - 1)) + first)
    }
}

/// Makes room for the tags.
pub fn prepare(game: &View<Now>) {
    game.reserve(TAG, COUNTERS + 1);
}

impl Place<Now> {
    /// Whether the rows after this one are likely to want their blocks too.
    fn is_in_demand(self, game: &View<Now>) -> bool {
        let last = game.load(TAG, self.group + LAST_ROWS).get() - 1;
        game.store(TAG, self.group + LAST_ROWS, self.row + 1);
        // Another kind's blocks for these rows are likely to be wanted again.
        let kept = game.load(TAG, self.slot()).get();
        let is_taken = kept != 0 && (kept ^ self.tag().get()) % (1 << 26) == 0;
        (1..=NEAR).contains(&last.abs_diff(self.row.get())) && !is_taken
    }
}

impl Lot<Now> {
    /// So many blocks of a rule's, from its own on.
    pub fn blocks(self, game: &View<Now>, count: usize) -> SmallVec<[Block; lanes::PADDING]> {
        let later = |blocks: usize| Lot { earlier: self.earlier + blocks, ..self };
        let mut blocks = SmallVec::with_capacity(count);
        for first in (0..count).step_by(lanes::PADDING) {
            let end = count.min(first + lanes::PADDING);
            let [(luck, draw, _), last] = [first, end - 1].map(|it| later(it).address(game, false));
            let (Seed::Open(key), true) = (luck.seed, luck == last.0 && end - first > 1) else {
                blocks.extend((first..end).map(|it| later(it).block(game)));
                continue;
            };
            let mut words = draw.counter(luck.trial).map(|word| [word; lanes::PADDING]);
            (0..).zip(&mut words[3]).for_each(|(later, index)| *index = index.wrapping_add(later));
            lanes::scramble_in_place(lanes::level(), key, words.each_mut().map(|it| &mut it[..]));
            blocks.extend((0..end - first).map(|lane| words.each_ref().map(|it| it[lane])));
        }
        blocks
    }

    /// Its 32 bits. Its neighbours' blocks are drawn with its own, and kept, if they are likely to be wanted.
    #[inline(never)]
    pub fn fetch(self, game: &View<Now>) -> u32 {
        let (luck, draw, word) = self.address(game, false);
        let each = self.owner.map_or(1, |_| game.plan.players());
        let rows = game.lent().journals.len() * each;
        let may_keep = rows >= lanes::PADDING
            && self.earlier.get() < MOST_EARLIER
            && !is_attended(game)
            && game.register(PLAYOUT).get() == 0;
        let place = may_keep.then(|| Place::of(game, self)).flatten();
        let (&Seed::Open(key), Some(place)) =
            (&luck.seed, place.filter(|it| it.is_in_demand(game)))
        else {
            return luck.block(draw)[word];
        };
        let first = place.row.get() as usize / RUN as usize * RUN as usize;
        let rows = first..rows.min(first + RUN as usize);
        game.store(TAG, place.slot(), place.tag());
        game.store(TAG, place.group + LAST_ROWS, rows.end);
        let counters_tag = 2 * first as i64 + 1 + i64::from(self.owner.is_some());
        let has_counters = game.load(TAG, COUNTERS.into()).get() == counters_tag;
        game.store(TAG, COUNTERS.into(), counters_tag);
        game.memory().with_list(list_of(WORD), |words| {
            words.resize(4 * COLUMN as usize, 0);
            let columns = words.as_chunks_mut::<{ COLUMN as usize }>().0.first_chunk_mut::<4>();
            let [a, b, c, d] = (columns.expect("they have been made room for").each_mut())
                .map(|column| column.split_at_mut((SLOTS * RUN) as usize));
            if !has_counters {
                write_counters(game, (rows.clone(), self.owner.is_some()), [a.1, b.1, c.1, d.1]);
            }
            let [.., tag] = draw.counter(0);
            let halved = u32::from(matches!(self.purpose, Use::Exchange));
            let slot = place.slot().get() as usize;
            let run =
                [(a, 0, 0), (b, 0, 0), (c, halved, 0), (d, 0, tag)].map(|(column, shift, more)| {
                    let blocks = &mut column.0.as_chunks_mut::<{ RUN as usize }>().0[slot];
                    let counters =
                        column.1.first_chunk::<{ RUN as usize }>().expect("it has a run");
                    blocks
                        .iter_mut()
                        .zip(counters)
                        .for_each(|(to, word)| *to = word >> shift | more);
                    &mut blocks[..rows.len().next_multiple_of(lanes::PADDING)]
                });
            lanes::scramble_in_place(lanes::level(), key, run);
        });
        place.word(game, word.into()).get() as u32
    }
}

/// What all the counters of some rows have in common, whatever they are drawn for. The rows are those
/// of players, or else of trials.
fn write_counters(
    game: &View<Now>,
    (rows, of_players): (Range<usize>, bool),
    [trials, players, periods, tags]: [&mut [u32]; 4],
) {
    let each = if of_players { game.plan.players() } else { 1 };
    let (first, mut own) = (rows.start / each, [[0; RUN as usize]; 3]);
    let count = (rows.end - 1) / each + 1 - first;
    let high_word = Field { offset: Progress::TRIAL.offset + 4, ..Progress::TRIAL };
    for (field, words) in [Progress::TRIAL, Progress::PERIOD, high_word].into_iter().zip(&mut own) {
        game.memory().gather(field, first, &mut words[..count]);
    }
    own[2][..count].iter_mut().for_each(|high| *high = Draw::tag_of_trial(*high));
    for (column, words) in [trials, periods, tags].into_iter().zip(&own) {
        spread(&words[..count], ((first + 1) * each - rows.start, each), column);
    }
    match of_players {
        true => game.memory().gather(Identity::PLAYER, rows.start, &mut players[..rows.len()]),
        false => players.fill(PlayerId::GAME.0),
    }
}

/// Writes the first word so many times, and each of the others so many, as far as a run goes.
#[inline(always)]
fn spread(words: &[u32], (first, each): (usize, usize), column: &mut [u32]) {
    if words.iter().fold(0, |differ, word| differ | word ^ words[0]) == 0 {
        return column[..RUN as usize].fill(words[0]);
    }
    let (mut lane, mut end) = (0, first);
    for &word in words {
        // Whole vectors are written, and the next word overwrites what is too much.
        while lane < end.min(RUN as usize) {
            column[lane..][..4].fill(word);
            lane += 4;
        }
        (lane, end) = (end, end + each);
    }
}
