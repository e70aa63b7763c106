//! Blocks of luck that are drawn ahead. No result depends on anything here.
//!
//! A block costs several times less when it is drawn in vector lanes. So when a player needs one, the
//! same block is drawn for a *run* of neighbouring rows, of this trial and others, and kept.

use std::ops::Range;

use sconce_machine::Field;
use sconce_rules::PlayerId;
use sconce_rules::luck::{Draw, Luck, Seed, lanes};

use super::luck::{Lot, Use, is_attended};
use crate::machine::scratch::luck::{SKIPPED, SKIPPED_PLAYERS, SKIPS, TAG, WORD};
use crate::machine::scratch::{PLAYOUT, list_of};
use crate::machine::*;
use crate::state::*;

/// The rows of a run, and how many runs are kept in all.
const RUN: u32 = 128;
const SLOTS: u32 = 128;
/// The kept blocks have a column for each of their words. After the slots it has the counters of the last run,
/// and a gap that keeps the four columns apart in the cache.
const COLUMN: u32 = (SLOTS + 1) * RUN + lanes::PADDING as u32;
/// After the tags of the slots, each group has the last row that was drawn for, below the usual gap between such
/// rows. Then comes the tag of the counters.
const DEMANDS: u32 = SLOTS;
const COUNTERS: u32 = SLOTS + SLOTS / 2;
/// A block is not kept for a rule that has drawn so often in the period.
const MOST_EARLIER: i64 = 256;
/// So many of the further blocks of one lot can be kept.
pub const FURTHER_BLOCKS: u32 = 6;
/// Drawing for a run costs as much as drawing so many blocks alone.
const COST_OF_A_RUN: i64 = 7;

// A slot's tag has the number of its run, and from these bits up its kind, its earlier draws, and which further block it is.
const KIND_BIT: u32 = 26;
const EARLIER_BIT: u32 = 49;
const FURTHER_BIT: u32 = 58;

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
    #[inline]
    pub fn of(game: &View<M>, lot: Lot<M>) -> Option<Self> {
        // Small games come in order, and so need few runs of each kind at once.
        let (layout, runs_kept) = (&game.plan.layout, if game.plan.is_indexed() { 4 } else { 2 });
        let half = SLOTS / runs_kept / 2;
        // A rule or a check is known by the place of the mark that counts its draws.
        let by_mark = |mark: Option<Field>, block: u32| {
            let rule = mark?.offset / 4;
            let group = ((lot.earlier + (11 * rule + 5 * block)) & (half - 1)) + half;
            Some((group, 2 + 128 * rule + 2 * block + u32::from(lot.owner.is_some())))
        };
        // Further blocks share their groups, so no two purposes that roll dice have the same kind.
        let (group, kind): (Int<M>, u32) = match (lot.purpose, lot.owner) {
            (Use::Exchange, _) => (0.into(), 0),
            (Use::Order(round), _) => (1.into(), round as u32),
            (Use::Action(earlier), _) => ((2 + earlier % (half - 2)).into(), 1 + earlier),
            (Use::Check(usable), _) => by_mark(layout.mark(Mark::Used(usable)), 0)?,
            (Use::Rule { number: 256.., .. } | Use::Destruction, _) => return None,
            (Use::Rule { key, number }, Some(_)) => {
                by_mark(layout.mark(Mark::Drew(key as u32)), number / 4)?
            }
            (Use::Rule { key, number }, None) => {
                by_mark(layout.game_draws(key as u32), number / 4)?
            }
        };
        let kind =
            (lot.earlier.min(MOST_EARLIER) << EARLIER_BIT) + (i64::from(kind + 1) << KIND_BIT);
        let (row, skipped) =
            lot.owner.map_or((game.trial, SKIPPED), |seat| (game.row(seat), SKIPPED_PLAYERS));
        let row = if game.plan.shape.is_single { row } else { row - game.register(skipped) };
        Some(Self { group, kind, runs_kept, row })
    }

    /// The place of one of the further blocks of a lot, from which many outcomes are read.
    pub fn further(game: &View<M>, lot: Lot<M>, block: u32) -> Option<Self> {
        let own = Self::of(game, lot)?;
        let (half, number) = (SLOTS / own.runs_kept / 2, lot.word * FURTHER_BLOCKS + (block + 1));
        let group = ((own.group + number) & (half - 1)) + half;
        Some(Self { group, kind: own.kind + (number << FURTHER_BIT), ..own })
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

/// The trials that are playing are about to be gone through. Nothing is then drawn for the others.
#[inline(always)]
pub fn count_rows_among_playing<M: Machine>(game: &View<M>) {
    if !game.plan.shape.is_single {
        game.set_register(SKIPS, 1);
    }
}

/// This trial is at that `place` among those that are playing.
#[inline(always)]
pub fn note_place<M: Machine>(game: &View<M>, place: Int<M>) {
    if !game.plan.shape.is_single {
        game.set_register(SKIPPED, game.trial - place);
        game.set_register(SKIPPED_PLAYERS, (game.trial - place) * game.plan.players());
    }
}

/// The trials that have rows, unless all have.
#[inline(always)]
fn only_trials<'a>(game: &View<'a, Now>) -> Option<&'a [u32]> {
    (game.register(SKIPS).get() != 0).then(|| game.memory().fixed(PLAYING))
}

/// Makes room for the tags.
pub fn prepare(game: &View<Now>) {
    game.reserve(TAG, COUNTERS + 1);
}

impl Place<Now> {
    /// Whether enough of the run's later rows are likely to want their blocks. A trial's rows may come in any order.
    #[inline(always)]
    fn is_in_demand(self, game: &View<Now>, rows_of_a_trial: usize) -> bool {
        let (row, run) = (self.row.get(), i64::from(RUN));
        let (demand, disorder) =
            (game.load(TAG, self.group + DEMANDS).get(), (rows_of_a_trial as i64 / 2).min(run / 4));
        let gap = ((row - (demand & i64::from(u32::MAX))).abs() - disorder).clamp(0, 2 * run);
        let usual = (3 * (demand >> 32) + gap + 2) / 4;
        // Another kind's blocks for these rows are likely to be wanted again.
        let kept = game.load(TAG, self.slot()).get();
        let is_taken = kept != 0 && (kept ^ self.tag().get()) % (1 << KIND_BIT) == 0;
        let is_wanted = (COST_OF_A_RUN - 1) * usual < run - row % run + disorder && !is_taken;
        let last = if is_wanted { row | (run - 1) } else { row };
        game.store(TAG, self.group + DEMANDS, usual << 32 | last);
        is_wanted
    }
}

impl Lot<Now> {
    /// So many blocks of a rule's, from its own on, a word to a column.
    #[inline]
    pub fn blocks(self, game: &View<Now>, count: usize, words: &mut [[u32; lanes::PADDING]; 4]) {
        let later = |blocks: usize| Lot { earlier: self.earlier + blocks, ..self };
        let (luck, draw, _) = self.address(game, false);
        let is_one_run = count > 1 && luck == later(count - 1).address(game, false).0;
        let (Seed::Open(key), true) = (luck.seed, is_one_run) else {
            for at in 0..count {
                words.iter_mut().zip(later(at).block(game)).for_each(|(to, word)| to[at] = word);
            }
            return;
        };
        let ([trial, player, period, index], same) = (draw.counter(luck.trial), [0; _]);
        let indices = std::array::from_fn(|later| index.wrapping_add(later as u32));
        let varying = [&same, &same, &same, &indices].map(|it: &[_; lanes::PADDING]| &it[..]);
        let columns = words.each_mut().map(|it| &mut it[..]);
        lanes::draw(lanes::level(), key, ([trial, player, period, 0], varying), columns);
    }

    /// Its 32 bits.
    #[inline(never)]
    pub fn fetch(self, game: &View<Now>) -> u32 {
        let (luck, draw, word) = self.address(game, false);
        match self.keep(game, (luck, draw, 0), || Place::of(game, self)) {
            Some(place) => place.word(game, word.into()).get() as u32,
            None => luck.block(draw)[word],
        }
    }

    /// Has so many of its further blocks kept, if they are likely to be wanted.
    pub fn keep_further(self, game: &View<Now>, blocks: u32) {
        if blocks > FURTHER_BLOCKS || is_attended(game) {
            return;
        }
        let (luck, draw, word) = self.address(game, true);
        let is_kept = |block| {
            let (place, bits) = (Place::further(game, self, block), Draw::further(word, block));
            place.is_some_and(|it| it.is_filled(game).get())
                || self.keep(game, (luck, draw, bits), || place).is_some()
        };
        _ = (0..blocks).all(is_kept);
    }

    /// Draws a block for a whole run and keeps it in its place, if its neighbours are likely to want theirs.
    /// Each player's word of the counter has these `further` bits.
    #[inline]
    fn keep(
        self,
        game: &View<Now>,
        (luck, draw, further): (Luck, Draw, u32),
        place: impl FnOnce() -> Option<Place<Now>>,
    ) -> Option<Place<Now>> {
        let each = self.owner.map_or(1, |_| game.plan.players());
        let rows = only_trials(game).map_or(game.lent().journals.len(), <[_]>::len) * each;
        let may_keep = rows >= lanes::PADDING
            && self.earlier.get() < MOST_EARLIER
            && !is_attended(game)
            && game.register(PLAYOUT).get() == 0;
        let Seed::Open(key) = luck.seed else { return None };
        let place = may_keep.then(place)?.filter(|it| it.is_in_demand(game, each))?;
        let first = place.row.get() as usize / RUN as usize * RUN as usize;
        let rows = first..rows.min(first + RUN as usize);
        game.store(TAG, place.slot(), place.tag());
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
            let halves: [u32; RUN as usize];
            let mut periods = &*c.1;
            if let Use::Exchange = self.purpose {
                halves = std::array::from_fn(|row| periods[row] / 2);
                periods = &halves;
            }
            let ([.., tag], start) = (draw.counter(0), place.slot().get() as usize * RUN as usize);
            let run = [a.0, b.0, c.0, d.0]
                .map(|column| &mut column[start..][..rows.len().next_multiple_of(lanes::PADDING)]);
            lanes::draw(lanes::level(), key, ([0, further, 0, tag], [a.1, b.1, periods, d.1]), run);
        });
        Some(place)
    }
}

/// What all the counters of some rows have in common, whatever they are drawn for. The rows are those
/// of players, or else of trials.
fn write_counters(
    game: &View<Now>,
    (rows, of_players): (Range<usize>, bool),
    columns: [&mut [u32]; 4],
) {
    let [trials, players, periods, tags] = columns
        .map(|column| column.first_chunk_mut::<{ RUN as usize + 4 }>().expect("it has a run"));
    let each = if of_players { game.plan.players() } else { 1 };
    let own = rows.start / each..rows.end.div_ceil(each);
    let only = only_trials(game);
    // The next row of the run, and the end of its trial's rows.
    let (mut row, mut end) = (0, (own.start + 1) * each - rows.start);
    for trial in own.map(|at| only.map_or(at as u32, |only| only[at])) {
        let [number, period] =
            [Progress::TRIAL, Progress::PERIOD].map(|it| game.load(it, trial.into()).get());
        // Whole vectors are written, and the next trial overwrites what is too much.
        while row < end.min(RUN as usize) {
            trials[row..row + 4].fill(number as u32);
            periods[row..row + 4].fill(period as u32);
            tags[row..row + 4].fill(Draw::tag_of_trial((number >> 32) as u32));
            row += 4;
        }
        (row, end) = (end, end + each);
    }
    if !of_players {
        return players.fill(PlayerId::GAME.0);
    }
    // Every trial has the same players.
    let (filled, stride) = (each.min(rows.len()), size_of::<Identity>() / 4);
    let (first_rows, number) = (rows.start..rows.start + filled, Identity::PLAYER.offset / 4);
    game.memory().each_row(Identity::COLUMN, stride, first_rows, number as usize, |at, player| {
        players[at] = player
    });
    repeat_start(&mut players[..rows.len()], filled);
}
