//! Where one thread lays a moment out to play it, and packs it up again.

use std::cell::Cell;
use std::sync::Arc;

use sconce_machine::{ARGUMENTS, Field, Lists, Memory, REGISTERS, Region};
use sconce_rules::luck::Seed;
use sconce_scenario::{Command, Problem, Scenario, Statement};

use super::differences::{Differences, each_difference, put_difference, unpack_words};
use super::eras::{Chances, Era};
use super::guide::{Guide, Learnt};
use super::packing::{Kind, Reader, put, put_all, question};
use super::stages::{BUSINESS, Cursor, Stage};
use super::turn::Turn;
use crate::amending;
use crate::clauses::{copies, players};
use crate::engine::columns::Columns;
use crate::engine::records;
use crate::engine::snapshot::{self, runs};
use crate::engine::trials::begin;
use crate::machine::scratch::{self, list_of, turns::FIGURE};
use crate::machine::*;
use crate::plan::Plan;
use crate::routines::DISPATCH;
use crate::state::*;

pub struct Desk<'a> {
    pub chances: &'a Chances,
    pub era: &'a Era,
    pub guide: &'a Guide,
    pub lent: Lent<'a>,
    words: &'a [Cell<u32>],
    /// The players' columns as they were when the round began, if its lines read them (L9.2).
    earlier: &'a [Cell<u32>],
    /// Whether the words are those of the base.
    is_clear: bool,
    /// For the words, and for the earlier ones.
    differences: [Differences; 2],
}

fn words_in(plan: &Plan, columns: u8) -> usize {
    runs(plan).filter(|run| run.0 < columns).last().map_or(0, |run| run.1.end)
}

/// For each word, the bits that later play can depend on. The others are as in the base.
pub fn kept_bits(plan: &Plan, chances: &Chances) -> Vec<u32> {
    let mut kept = vec![u32::MAX; words_in(plan, u8::MAX)];
    let notes = [
        Notes::MEMBERS_SEEN,
        Notes::HAS_FAILED,
        Notes::HAS_MOVES,
        Notes::LINKS_SPAN,
        Notes::HAS_VOTES,
    ];
    let period = (chances.unread.period && !chances.counts_periods).then_some(Progress::PERIOD);
    for Field { region, stride, offset, width, .. } in
        chances.unread.fields().chain(notes).chain(period)
    {
        let run =
            runs(plan).find(|run| Region::Column(run.0) == region).expect("every game has it").1;
        for row in kept[run].chunks_mut(stride as usize / 4) {
            (offset..offset + width.bytes())
                .for_each(|byte| row[byte as usize / 4] &= !(0xFF << (8 * (byte % 4))));
        }
    }
    kept
}

pub fn base_of(
    chances: &Chances,
    era: &Era,
    position: &Position,
    is_new: bool,
) -> (Vec<u32>, Vec<u32>) {
    Desk::open(chances, era, &Guide::new(), |desk| {
        desk.lay_out(position, is_new);
        let game = desk.game();
        [Notes::HAS_MOVES, Notes::LINKS_SPAN, Notes::HAS_VOTES]
            .into_iter()
            .for_each(|it| game.set_own(it, 1));
        (
            desk.words.iter().map(Cell::get).collect(),
            game.memory().with_list(COPY_TABLE, |it| it.clone()),
        )
    })
}

impl Desk<'_> {
    pub fn open<R>(
        chances: &Chances,
        era: &Era,
        guide: &Guide,
        work: impl FnOnce(&mut Desk) -> R,
    ) -> R {
        let (plan, blank) = (&era.plan, |words| vec![Cell::new(0); words]);
        let remembered =
            if plan.rounds.business_reads_others { words_in(plan, PLAYER_COLUMNS) } else { 0 };
        let (words, earlier, tally) =
            (blank(era.kept.len()), blank(remembered), blank(size_of::<Tally>() / 4));
        let (mut lists, journal, overflow) =
            (Lists::default(), [Journal::default()], <[Overflow; 2]>::default());
        let (mut memory, mut columns) = (Memory::new(&mut lists, &plan.shape, 1), Columns::new());
        columns.lend_to(&mut memory, plan);
        memory.lend_cells(Tally::COLUMN, &tally);
        for (column, run) in runs(plan) {
            memory.lend_cells(column, &words[run.clone()]);
            if column < PLAYER_COLUMNS && remembered > 0 {
                memory.lend_cells(column + PLAYER_COLUMNS, &earlier[run]);
            }
        }
        let lent = Lent {
            plan,
            memory,
            journals: &journal,
            overflow: overflow.each_ref().map(std::slice::from_ref),
            room_indexes: &[],
            attendance: Attendance {
                seed: Seed::Open(0),
                is_heard: false,
                wants_answers: false,
                may_be_forced: false,
            },
            books: None,
            oracle: Some(guide),
            dispatch: DISPATCH,
            program: None,
            part: 0,
        };
        begin(&lent);
        work(&mut Desk {
            chances,
            era,
            guide,
            lent,
            words: &words,
            earlier: &earlier,
            is_clear: false,
            differences: Default::default(),
        })
    }

    #[inline]
    pub fn game(&self) -> View<'_, Now> {
        self.lent.view(0)
    }

    /// Has ways merged as they are played, or else lets compiled code play them.
    pub fn set_merging(&mut self, merges: bool) {
        self.guide.branches.merges.set(merges);
        self.lent.program = self.era.program.as_ref().filter(|_| !merges);
    }

    /// Fills a desk that has just been opened. Players who are free of their policies have none.
    pub fn lay_out(&self, position: &Position, is_new: bool) {
        let game = &self.game();
        records::put(game, (1, is_new), &position.globals, position.players.iter().cloned());
        for &(player, _) in self.chances.solving.players.iter().filter(|it| it.1) {
            let seat = players::with_number(game, player.0.into());
            game.when(seat.at_least(0), || game.set(Identity::POLICY, seat, -1));
        }
    }

    pub fn set_forced(&mut self, forced: ForcedRolls) {
        self.lent.attendance.may_be_forced = forced.count() > 0;
        self.lent.journals[0].lock().forced = forced;
    }

    /// Working memory may remember what is no longer so.
    #[inline]
    pub fn begin_stage(&self) {
        let (memory, exits) = (&self.lent.memory, list_of(scratch::exits::TAG));
        let stamp = memory.get(scratch::pools::STAMP, 0);
        (ARGUMENTS..REGISTERS).for_each(|register| memory.set_argument(register, 0));
        memory.set(scratch::pools::STAMP, 0, (stamp + 1) & i64::from(i32::MAX));
        if memory.words_in(exits) > 0 {
            memory.with_list(exits, Vec::clear);
        }
    }

    pub fn remember_players(&self) {
        self.earlier.iter().zip(self.words).for_each(|(earlier, word)| earlier.set(word.get()));
        if !self.earlier.is_empty() {
            self.lent.overflow[1][0].lock().clone_from(&self.lent.overflow[0][0].lock());
        }
    }

    fn clear(&mut self) {
        snapshot::store(self.words, &self.era.base.0);
        self.lent.overflow[0][0].lock().clear();
        self.lent.journals[0].lock().clear();
        self.lent.attendance.may_be_forced = false;
    }

    /// Lays out a moment of this era that is no question.
    #[inline]
    pub fn load(&mut self, moment: &[u8], cursor: &mut Cursor) {
        if !std::mem::take(&mut self.is_clear) {
            self.clear();
        }
        let (kind, bytes) = (Kind::of(moment), &mut Reader(&moment[1..]));
        bytes.word();
        cursor.turns.clear();
        (cursor.stage, cursor.statement) = (Stage::with_code(bytes.long()), bytes.word());
        (cursor.periods, cursor.picks, cursor.business, cursor.failure) = (0, 0, 0, 0);
        (cursor.is_cut_short, cursor.has_passed, cursor.opens_period) =
            (kind.is_cut_short(), false, false);
        unpack_words(bytes, self.words, &self.era.base.0);
        if self.era.plan.layout.copies.is_some() {
            self.lent.memory.with_list(COPY_TABLE, |table| {
                table.clone_from(&self.era.base.1);
                table.resize(bytes.word() as usize, 0);
                each_difference(bytes, |at, bits| table[at] ^= bits);
            });
        }
        let mut learnt = [Learnt::default(); 2];
        if kind.has(Kind::LONG) {
            self.load_the_rest(bytes, cursor);
            learnt = learnt.map(|_| Learnt { all: bytes.long(), last_view: bytes.long() });
        }
        self.guide.learnt.set(learnt);
    }

    fn load_the_rest(&mut self, bytes: &mut Reader, cursor: &mut Cursor) {
        [cursor.periods, cursor.picks, cursor.business, cursor.failure] =
            std::array::from_fn(|_| bytes.word());
        cursor.has_passed = bytes.word() != 0;
        (0..bytes.word()).for_each(|_| cursor.turns.push(Turn::unpacked(bytes)));
        if let Some(number) = bytes.word().checked_sub(1) {
            let forced = self.chances.register().forced[number as usize].clone();
            self.set_forced(forced);
        }
        let is_in_business = cursor.stage == Stage::Turns(BUSINESS);
        for overflow in &self.lent.overflow[..=usize::from(is_in_business)] {
            let number = bytes.word().checked_sub(1);
            *overflow[0].lock() = number
                .map(|it| self.chances.register().counters[it as usize].clone())
                .unwrap_or_default();
        }
        if is_in_business {
            self.lent.memory.with_list(list_of(FIGURE), |figures| bytes.all(figures));
            snapshot::store(self.earlier, &self.era.base.0);
            unpack_words(bytes, self.earlier, &self.era.base.0);
        }
    }

    /// Adds the bytes of the game to `out`, and leaves the desk clear. Games that go on alike have the same.
    #[inline]
    pub fn pack(&mut self, cursor: &Cursor, out: &mut Vec<u8>) {
        let (era, is_stop) = (self.era, cursor.is_stop());
        let has_copies = era.plan.layout.copies.is_some();
        // A pick that waits may name a copy by its row.
        if has_copies && cursor.turns.is_empty() {
            copies::records::tidy(&self.game());
        }
        let overflows = !self.lent.overflow[0][0].is_empty();
        let numbers = [cursor.periods, cursor.picks, cursor.business, cursor.failure];
        let is_long = !is_stop || overflows || numbers != [0; 4] || self.is_forced();
        let bits = [
            (cursor.stage == Stage::Over, Kind::OVER),
            (cursor.is_cut_short, Kind::CUT_SHORT),
            (cursor.failure > 0, Kind::FAILED),
            (cursor.opens_period, Kind::OPENS_PERIOD),
            (is_long, Kind::LONG),
        ];
        out.push(bits.into_iter().map(|(holds, bit)| u8::from(holds) * bit).sum());
        put(out, era.number);
        put(out, cursor.stage.code());
        put(out, cursor.statement);
        self.differences[0].pack(out, self.words, era);
        if has_copies {
            self.lent.memory.with_list(COPY_TABLE, |table| {
                put(out, table.len() as u64);
                let (base, mut last) = (era.base.1.iter().chain(std::iter::repeat(&0)), 0);
                (1..).zip(table.iter().zip(base)).for_each(|(end, (word, base))| {
                    put_difference(out, &mut last, end, word ^ base)
                });
                out.push(0);
            });
        }
        if is_long {
            numbers.into_iter().for_each(|number| put(out, number));
            self.pack_the_rest(cursor, out);
            let learnt = if is_stop { Default::default() } else { self.guide.learnt.get() };
            learnt.iter().flat_map(|it| [it.all, it.last_view]).for_each(|hash| put(out, hash));
        }
        self.is_clear = !(overflows || self.lent.attendance.may_be_forced || cursor.failure > 0);
    }

    #[inline(always)]
    fn is_forced(&self) -> bool {
        self.lent.attendance.may_be_forced && self.lent.journals[0].lock().forced.count() > 0
    }

    fn pack_the_rest(&mut self, cursor: &Cursor, out: &mut Vec<u8>) {
        put(out, cursor.has_passed && !cursor.is_stop());
        put(out, cursor.turns.len() as u64);
        cursor.turns.iter().for_each(|turn| turn.pack(out));
        let forced = self
            .is_forced()
            .then(|| self.chances.number_of_forced(&self.lent.journals[0].lock().forced));
        put(out, forced.map_or(0, |number| number as u64 + 1));
        let is_in_business = cursor.stage == Stage::Turns(BUSINESS);
        for overflow in &self.lent.overflow[..=usize::from(is_in_business)] {
            let counters = Some(overflow[0].lock().clone()).filter(|it| !it.is_empty());
            put(
                out,
                counters
                    .map_or(0, |it| self.chances.register().counters.insert_full(it).0 as u64 + 1),
            );
        }
        if is_in_business {
            self.lent.memory.with_list(list_of(FIGURE), |figures| put_all(out, figures));
            self.differences[1].pack(out, self.earlier, self.era);
        }
    }

    /// Plays any stage, and shows `then` the game, which may have moved to a desk of another era.
    pub fn play_or_change<R>(
        &mut self,
        cursor: &mut Cursor,
        then: &mut dyn FnMut(&mut Desk, &Cursor) -> R,
    ) -> R {
        let chances = self.chances;
        let Some(statement) = self.change_at(&chances.scenario.script, cursor) else {
            self.play_stage(cursor);
            return then(self, cursor);
        };
        let (before, mut scenario) =
            (records::position(&self.game()), Arc::clone(&self.era.plan.scenario));
        Scenario::follow(&mut scenario, &statement.command);
        let changes = match &statement.command {
            Command::Amend(amendment) => {
                Some(amendment.changes_in(&before.scenario, &before.globals.settings))
            }
            _ => None,
        };
        let position = match moved_on(before, &scenario, statement) {
            Ok(position) => position,
            Err(problem) => {
                self.game().fail_now(Problem { place: Some(statement.place.clone()), ..problem });
                self.end_stage(cursor);
                return then(self, cursor);
            }
        };
        let forced = self.game().journal().lock().forced.clone();
        Desk::open(
            chances,
            &chances.era_for(&position, cursor.statement as usize + 1, false),
            self.guide,
            |desk| {
                desk.lay_out(&position, false);
                desk.set_forced(forced);
                match &changes {
                    Some(changes) => amending::take_effect(&desk.game(), changes),
                    None => desk.play_statement(statement, cursor),
                }
                cursor.statement += 1;
                desk.end_stage(cursor);
                then(desk, cursor)
            },
        )
    }

    /// Plays up to a question, and gives its answers. The game is left as the question has found it.
    pub fn lay_out_question(&mut self, moment: &[u8], cursor: &mut Cursor) -> Vec<String> {
        let ((_, path, before), guide) = (question(moment), self.guide);
        self.set_merging(true);
        let play = || {
            self.load(before, cursor);
            self.play_or_change(cursor, &mut |_, _| Ok(Some(0)))
        };
        guide.branches.follow(&path, play, |_, _| {}).expect("it has one way");
        self.game().journal().lock().take_failure();
        self.game().set_own(Notes::HAS_FAILED, 0);
        guide.asked.take().expect("its path leads to a question").answers
    }
}

fn moved_on(
    mut position: Position,
    scenario: &Arc<Scenario>,
    statement: &Statement,
) -> Result<Position, Problem> {
    if let Command::Amend(amendment) = &statement.command {
        return position.amended(scenario, amendment);
    }
    position.follow(scenario);
    Ok(position)
}
