//! The script and the steps of a period, cut into stages between which a game can be stopped.

use sconce_scenario::{Command, Setting, Statement};

use super::desk::Desk;
use super::turn::Turn;
use crate::clauses::statutes::setting;
use crate::clauses::{actions, counts, hooks, knowing, one_by_one, period, players, turns};
use crate::machine::scratch::turns::IS_LATER;
use crate::machine::*;
use crate::plan::Spread;
use crate::script::{self, Strictness};
use crate::state::*;

/// What happens next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Script,
    /// The step with this number begins.
    Step(u32),
    /// Those who pick together are about to, or the player whose turn it is. Both are stops.
    BeforePicks,
    InTurn,
    /// The first player from this seat on picks, unless they are solved.
    Picking(u32),
    /// One of the listed turns of the step with this number is played.
    Turns(u32),
    /// The player whose turn it is goes on: by their policy, or as has been decided for them.
    ByPolicy,
    AsDecided,
    /// The first side that has yet to finish its business does that with this number.
    Business(u32),
    /// A turn of several picks is about to end. Many ways meet here, so it is a stop.
    AfterPicks,
    Over,
}

impl Stage {
    pub const KINDS: u64 = 11;

    pub fn code(self) -> u64 {
        let (kind, number) = match self {
            Self::Script => (0, 0),
            Self::Step(number) => (1, number),
            Self::BeforePicks => (2, 0),
            Self::InTurn => (3, 0),
            Self::Picking(seat) => (4, seat),
            Self::Turns(number) => (5, number),
            Self::ByPolicy => (6, 0),
            Self::AsDecided => (7, 0),
            Self::Business(number) => (8, number),
            Self::AfterPicks => (9, 0),
            Self::Over => (10, 0),
        };
        kind + Self::KINDS * u64::from(number)
    }

    pub fn with_code(code: u64) -> Self {
        let number = (code / Self::KINDS) as u32;
        match code % Self::KINDS {
            0 => Self::Script,
            1 => Self::Step(number),
            2 => Self::BeforePicks,
            3 => Self::InTurn,
            4 => Self::Picking(number),
            5 => Self::Turns(number),
            6 => Self::ByPolicy,
            7 => Self::AsDecided,
            8 => Self::Business(number),
            9 => Self::AfterPicks,
            _ => Self::Over,
        }
    }
}

/// How far a game has come, beyond what its state tells.
#[derive(Clone, Default)]
pub struct Cursor {
    pub stage: Stage,
    /// The statement at hand, and the periods that it has begun, if it has a bound.
    pub statement: u32,
    pub periods: u32,
    /// How often all have picked together in this period.
    pub picks: u32,
    /// A bit for each side that may still do business before it picks.
    pub business: u32,
    /// One more than the number of the failure that has ended the game.
    pub failure: u32,
    pub is_cut_short: bool,
    /// Whether a period has opened since the last stop.
    pub has_passed: bool,
    /// Whether it has just come to the first stop of a period.
    pub opens_period: bool,
    pub turns: Vec<Turn>,
}

impl Cursor {
    pub fn is_stop(&self) -> bool {
        matches!(self.stage, Stage::BeforePicks | Stage::InTurn | Stage::AfterPicks | Stage::Over)
    }
}

pub const BUSINESS: u32 = 0;
const PICKS: u32 = 1;
const ONE_BY_ONE: u32 = 3;
pub const FIRST_STEP: u32 = PERIOD.len() as u32;
const _: () = assert!(matches!(PERIOD[BUSINESS as usize], Step::Round(Round::Business)));
const _: () = assert!(matches!(PERIOD[PICKS as usize], Step::Round(Round::Picks)));
const _: () = assert!(matches!(PERIOD[ONE_BY_ONE as usize], Step::OneByOne));

fn step(number: u32) -> Step {
    if number < FIRST_STEP {
        PERIOD[number as usize]
    } else {
        START[(number - FIRST_STEP) as usize]
    }
}

impl Desk<'_> {
    /// The statement that is next, if it changes the rules or the players.
    pub fn change_at<'s>(&self, script: &'s [Statement], cursor: &Cursor) -> Option<&'s Statement> {
        let next = script.get(cursor.statement as usize).filter(|_| cursor.stage == Stage::Script);
        next.filter(|it| it.command.changes_scenario())
    }

    /// The seat of a solved player, if they are in the game.
    #[inline]
    pub fn seat_of(&self, side: usize) -> Option<Int<Now>> {
        let player = self.chances.solving.players.get(side)?.0;
        Some(players::with_number(&self.game(), player.0.into())).filter(|seat| seat.get() >= 0)
    }

    pub fn side_at(&self, seat: Int<Now>) -> Option<usize> {
        self.chances.solving.side_of(self.game().id(seat))
    }

    /// A bit for each side that does its own business.
    #[inline]
    pub fn free_sides(&self) -> u32 {
        let sides = (0..)
            .zip(&self.chances.solving.players)
            .filter(|it| it.1.1 && !self.era.business.is_empty());
        sides.map(|it| 1 << it.0).sum()
    }

    /// Plays any stage but a stop, or a [change](Self::change_at).
    #[inline]
    pub fn play_stage(&mut self, cursor: &mut Cursor) {
        self.begin_stage();
        if let Some(problem) = &self.era.unsolvable {
            self.game().fail_now(problem.clone());
            return self.end_stage(cursor);
        }
        if cursor.stage == Stage::Script {
            self.read_script(cursor);
            return self.end_stage(cursor);
        }
        let game = &self.game();
        let turn = game.own(Progress::TURN);
        match cursor.stage {
            Stage::Step(ONE_BY_ONE) | Stage::ByPolicy => {
                let goes_on = (cursor.stage == Stage::ByPolicy || one_by_one::applies(game).get())
                    && game.call(Family::Advance, &[]).get() != 0;
                self.go_on_in_turns(cursor, goes_on);
            }
            Stage::Step(number) => self.begin_step(cursor, number),
            Stage::Picking(first) => self.pick(cursor, first),
            Stage::Turns(number) => self.play_a_turn(cursor, number),
            Stage::AsDecided => {
                let seat = game.own(Progress::TURN) - 1;
                match cursor.turns.pop() {
                    Some(turn) => {
                        one_by_one::count_pick(game, seat);
                        turn.lay_out(game);
                        turns::carry_out(game, 0.into(), true.into());
                    }
                    None => _ = game.call(Family::EndTurn, &[seat]),
                }
                self.go_on_in_turns(cursor, true);
            }
            Stage::Business(number) => {
                let seat = self
                    .seat_of(cursor.business.trailing_zeros() as usize)
                    .expect("they have chosen it");
                actions::take(game, seat, actions::Deed::new(self.era.business[number as usize]));
                hooks::finish_deed(game);
                cursor.stage = if game.own(Progress::TURN).get() > 0 {
                    Stage::InTurn
                } else {
                    Stage::BeforePicks
                };
                if game.has_ended().get() {
                    self.go_to(cursor, 0);
                }
            }
            Stage::Script
            | Stage::BeforePicks
            | Stage::InTurn
            | Stage::AfterPicks
            | Stage::Over => {
                unreachable!("it is not played")
            }
        }
        if turn.get() > 0 && game.own(Progress::TURN).get() == 0 {
            self.era.allowances.iter().for_each(|&uses| game.set(uses, turn - 1, 0));
        }
        self.end_stage(cursor);
    }

    #[inline(always)]
    pub fn end_stage(&self, cursor: &mut Cursor) {
        let game = &self.game();
        match (game.own(Notes::MEMBERS_SEEN) | game.own(Notes::HELD) | game.own(Notes::HAS_FAILED))
            .get()
        {
            0 => knowing::look_around(game),
            _ => self.check_limits(cursor),
        }
    }

    fn check_limits(&self, cursor: &mut Cursor) {
        let game = &self.game();
        if game.own(Notes::MEMBERS_SEEN).get() > 0 || game.own(Notes::HELD).get() > 0 {
            let (mut notes, mut journal) = (game.own_row::<Notes>(), Journal::default());
            self.guide.add_members(notes.members_seen);
            period::check_limits(&mut notes, &mut journal, game.plan.players());
            game.set_own_row(&notes);
            journal.get_mut().take_failure().into_iter().for_each(|problem| game.fail_now(problem));
        }
        if !game.has_failed().get() {
            return knowing::look_around(game);
        }
        cursor.stage = Stage::Over;
        if !self.guide.branches.has_joined() && self.guide.asked.borrow().is_none() {
            let problem = game.journal().lock().take_failure().expect("it has failed");
            let key = format!("{:?} {}", problem.place.as_ref().map(|it| it.line()), problem.cause);
            cursor.failure =
                self.chances.register().failures.insert_full(key, problem).0 as u32 + 1;
            cursor.turns.clear();
        }
    }

    fn read_script(&mut self, cursor: &mut Cursor) {
        let Some(statement) = self.chances.scenario.script.get(cursor.statement as usize) else {
            return cursor.stage = Stage::Over;
        };
        let (goes_on, bound) = match &statement.command {
            Command::NextTurn => (!self.game().has_ended().get(), Some(Command::USUAL_BOUND)),
            Command::Next(periods) => (!self.game().has_ended().get(), Some(*periods)),
            Command::Until(until, bound) => (script::goes_on(&self.game(), until.as_ref()), *bound),
            _ => {
                self.play_statement(statement, cursor);
                (false, None)
            }
        };
        if goes_on && bound.is_none_or(|bound| cursor.periods < bound) {
            cursor.periods += u32::from(bound.is_some());
            match self.game().own(Progress::TURN).get() {
                0 => self.go_to(cursor, 0),
                _ => self.go_on_in_turns(cursor, true),
            }
        } else {
            cursor.is_cut_short |= goes_on && !matches!(statement.command, Command::Next(_));
            (cursor.statement, cursor.periods) = (cursor.statement + 1, 0);
        }
    }

    /// Plays a statement that ends no period.
    pub fn play_statement(&mut self, statement: &Statement, cursor: &Cursor) {
        let game = &self.game();
        game.set_own_row(&Tally::default());
        // Nothing goes wrong with a deed that is played leniently.
        drop(script::play_deed(game, statement, Strictness::Lenient));
        if matches!(statement.command, Command::Order(..)) && !self.guide.branches.has_joined() {
            let refusal = game.own_row::<Tally>().refusals().next().map(|(reason, _)| reason);
            self.chances.register().orders.insert((cursor.statement as usize, refusal));
        }
        let is_forced = game.journal().lock().forced.count() > 0;
        self.lent.attendance.may_be_forced |= is_forced;
    }

    /// Moves on to the step with this number, or past it if nothing can happen in it.
    #[inline]
    fn go_to(&self, cursor: &mut Cursor, first: u32) {
        let end = if first > FIRST_STEP { Step::COUNT as u32 } else { FIRST_STEP };
        let (game, rounds) = (&self.game(), &self.era.plan.rounds);
        cursor.turns.clear();
        (cursor.picks, cursor.business) = (0, 0);
        let is_played = |&number: &u32| match step(number) {
            // A game of turns stops in them, but must not go round for ever without.
            Step::Round(Round::Picks) => {
                let has_passed = std::mem::replace(&mut cursor.has_passed, true);
                has_passed || self.chances.counts_periods || !one_by_one::applies(game).get()
            }
            step => step != Step::MorePicks && rounds.plays(step),
        };
        let next = if game.has_ended().get() { None } else { (first..end).find(is_played) };
        cursor.stage = next.map_or(Stage::Script, Stage::Step);
        if next == Some(PICKS) {
            (cursor.stage, cursor.business) = (Stage::BeforePicks, self.free_sides());
            cursor.opens_period = self.chances.counts_periods;
            if self.chances.counts_periods {
                game.set_own(Progress::PERIOD, 1);
            }
        }
    }

    #[inline]
    fn go_on_in_turns(&self, cursor: &mut Cursor, goes_on: bool) {
        let game = &self.game();
        if !goes_on || game.has_ended().get() {
            return self.go_to(cursor, ONE_BY_ONE + 1);
        }
        let (seat, has_begun) =
            (game.own(Progress::TURN) - 1, cursor.stage == Stage::Step(ONE_BY_ONE));
        if has_begun && seat.get() >= 0 && self.waits_for(cursor, seat) {
            (cursor.stage, cursor.periods) = (Stage::Script, 0);
            return cursor.statement += 1;
        }
        cursor.stage = Stage::Step(ONE_BY_ONE);
        if seat.get() >= 0 && one_by_one::may_pick(game, seat).get() {
            cursor.stage = Stage::InTurn;
            if has_begun && !self.era.business.is_empty() {
                cursor.business =
                    self.side_at(seat).map_or(0, |side| self.free_sides() & 1 << side);
            }
        } else if seat.get() >= 0 && !has_begun && self.era.stops_after_picks {
            cursor.stage = Stage::AfterPicks;
        }
    }

    /// Whether `next turn` stops as this player's turn begins (M8.4). It goes by the policies as written.
    #[inline]
    fn waits_for(&self, cursor: &Cursor, seat: Int<Now>) -> bool {
        let (game, statement) =
            (self.game(), &self.chances.scenario.script[cursor.statement as usize]);
        matches!(statement.command, Command::NextTurn)
            && game.scenario.cohort_of(game.id(seat)).policy.is_none()
    }

    fn begin_step(&self, cursor: &mut Cursor, number: u32) {
        let (game, step) = (&self.game(), step(number));
        let seats = game.plan.players();
        let in_turns = match step {
            Step::Round(round)
                if self.guide.branches.merges.get() || self.chances.has_secrets() =>
            {
                Some(round)
            }
            Step::Round(round) if self.is_ordered(round) || round == Round::Business => Some(round),
            _ => None,
        };
        if !matches!(step, Step::Round(_)) || in_turns.is_some() {
            game.call(Family::BeforeSeats.of(number), &[]);
        }
        let Some(round) = in_turns else {
            game.call(Family::ForSeats.of(number), &[0.into(), seats.into()]);
            period::after_seats(game, step);
            return self.go_to(cursor, number + 1);
        };
        cursor.turns.extend((0..seats).filter_map(|seat| Turn::of(game, round, seat.into())));
        if round == Round::Business {
            self.remember_players();
        }
        cursor.stage = Stage::Turns(number);
        if cursor.turns.is_empty() {
            self.go_to(cursor, number + 1);
        }
    }

    fn is_ordered(&self, round: Round) -> bool {
        let game = &self.game();
        let spread = if round == Round::Business {
            period::spread(game.plan, round, &game.own_row(), false)
        } else {
            game.plan.rounds.spread(round, false)
        };
        round == Round::Picks || spread != Spread::Alone
    }

    /// Whether a player may pick now, where all pick together.
    pub fn is_picking(&self, cursor: &Cursor, seat: Int<Now>) -> bool {
        let game = &self.game();
        !one_by_one::applies(game).get()
            && players::is_present(game, seat).get()
            && (cursor.picks == 0 || counts::mark(game, Some(seat), Mark::Picking).get() != 0)
    }

    fn pick(&self, cursor: &mut Cursor, first: u32) {
        let game = &self.game();
        let has_anyone_to = !game.plan.lines.compulsory.is_empty();
        let has_lines = |seat| has_anyone_to || game.get(Identity::POLICY, seat).get() >= 0;
        let picks = |&seat: &Int<Now>| {
            has_lines(seat) && self.side_at(seat).is_none() && self.is_picking(cursor, seat)
        };
        if let Some(seat) = (first..game.plan.players() as u32).map(Int::from).find(picks) {
            game.set_register(IS_LATER, cursor.picks.min(1));
            cursor.turns.extend(Turn::picked(game, seat));
            return cursor.stage = Stage::Picking(seat.get() as u32 + 1);
        }
        cursor.turns.sort_by_key(|turn| turn.seat().get());
        for seat in
            (0..game.plan.players()).map(Int::from).filter(|_| game.plan.rounds.repeats_picks)
        {
            let has_pick = cursor.turns.iter().any(|turn| turn.seat().is(seat).get());
            counts::set_mark(game, Some(seat), Mark::Picking, i32::from(has_pick).into());
        }
        cursor.stage = Stage::Turns(PICKS);
        if cursor.turns.is_empty() {
            self.go_to(cursor, PICKS + 1);
        }
    }

    /// Drawing the next turn from those left gives every order the same chance.
    fn play_a_turn(&self, cursor: &mut Cursor, number: u32) {
        let Step::Round(round) = step(number) else { unreachable!("only a round has turns") };
        let (game, left) = (&self.game(), &mut cursor.turns);
        let at = match turns::is_drawn(game).get() {
            _ if !self.is_ordered(round) => 0,
            true => self.guide.choose(left.len() as u32) as usize,
            false => (0..left.len()).min_by_key(|&at| game.id(left[at].seat())).unwrap_or(0),
        };
        left.remove(at).lay_out(game);
        turns::play_one(game, round, 0.into());
        let has_ended = game.has_ended().get();
        if !left.is_empty() && !has_ended {
            return;
        }
        let repeats = round == Round::Picks && game.plan.rounds.repeats_picks && !has_ended;
        if repeats && i64::from(cursor.picks) + 1 < setting(game, Setting::Picks).get() {
            return (cursor.stage, cursor.picks) = (Stage::BeforePicks, cursor.picks + 1);
        }
        self.go_to(cursor, number + 1);
    }
}
