//! The steps of a period (section 6, L9), as rounds in which players take turns.

use sconce_rules::luck::{Draw, Purpose, word};
use sconce_rules::{LawId, PlayerId, RoomId, limits};
use sconce_scenario::{Hook, Problem, RuleSource};

use super::combat::exchange;
use super::hooks::{self, Names};
use super::language::{evaluate, steps};
use super::policy::{self, Earlier, Pick};
use super::{business, effects, membership, merging, recovery};
use crate::state::*;

/// A step in which each player, or each link, has a deed of its own. Luck is keyed on its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Round {
    Start = 0,
    Exchanges = 1,
    Business = 2,
    Picks = 3,
    RoomEffects = 4,
    PeriodEnd = 5,
    Recovery = 6,
    Expiry = 7,
}

impl Round {
    pub const COUNT: usize = 8;

    /// Where a player's place in the order of this round is drawn: a block, and a word of it.
    #[inline(always)]
    pub fn order_draw(self, player: PlayerId, period: u32) -> (Draw, usize) {
        match self {
            Self::Picks => (Draw::new(player, period, Purpose::Action, 0), word::ORDER),
            _ => (Draw::new(player, period, Purpose::Order, self as u32), 0),
        }
    }
}

/// One player's part in a round, as it was settled when the round began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Turn {
    pub seat: Seat,
    /// Outside the round of picks, only its object is used, for the player's room.
    pub pick: Pick,
}

/// A player's turn in any round but that of picks, if they may have a deed in it.
#[inline(always)]
pub fn turn(game: &View<impl ReadsAll>, round: Round, seat: Seat) -> Option<Turn> {
    let takes_part = match round {
        Round::Exchanges => exchange::fights_on(game, seat),
        Round::Business => {
            policy::policy_of(game, seat).is_some_and(|policy| !policy.business.is_empty())
        }
        Round::RoomEffects => game.scenario.rooms.kind(game.room(seat)).has_effects,
        // A status that an earlier turn gives loses a period too, so everyone has a turn for that.
        Round::Start | Round::Picks | Round::PeriodEnd | Round::Recovery | Round::Expiry => {
            game.get::<Vitals>(seat).condition != Condition::Gone
        }
    };
    takes_part.then(|| Turn { seat, pick: Pick { object: game.room(seat).0, ..Pick::default() } })
}

/// Plays one turn, and then the triggers that it has raised.
#[inline(always)]
pub fn play_turn(
    game: &mut View<impl WritesAll>,
    round: Round,
    Turn { seat, pick }: Turn,
    earlier: &Earlier,
) {
    match round {
        Round::Start => membership::start(game, seat),
        Round::Exchanges if exchange::fights_on(game, seat) => exchange::fight_on(game, seat, None),
        Round::Business => business::do_business(game, seat, earlier),
        Round::Picks => {
            let action = game.scenario.line_actions[pick.line as usize].expect("`wait` is no turn");
            policy::carry_out(game, seat, pick, pick.action(action), None);
        }
        // Each living player gets the effects of the room they are in as this step starts.
        Round::RoomEffects => {
            let room = RoomId(pick.object);
            effects::apply_all(
                game,
                seat,
                &game.scenario.rooms.kind(room).each_period,
                Cause::Room(room),
                None,
            );
        }
        Round::PeriodEnd if game.get::<Vitals>(seat).is_alive() => {
            hooks::raise(game, seat, Hook::PeriodEnd, Names::NONE)
        }
        Round::Recovery => recovery::recover(game, seat),
        Round::Expiry => recovery::run_down_statuses(game, seat),
        Round::Exchanges | Round::PeriodEnd => {}
    }
    hooks::finish_deed(game);
}

pub fn run_laws(game: &mut View<impl WritesAll>) {
    let span = merging::begin(game);
    for law in (0..game.scenario.laws.len() as u32).map(LawId) {
        if game.scenario.laws[law.index()].each_period.is_some() {
            merging::on_state(game, (span, law.index()), || []);
        }
        run_law(game, law);
    }
}

/// A law that is in force runs its `each_period` steps, as a deed of its own (L2.3).
#[inline]
pub fn run_law(game: &mut View<impl WritesAll>, law: LawId) {
    let is_due = game.globals.in_force[law.index()] && !game.is_over();
    if let Some(list) = game.scenario.laws[law.index()].each_period.filter(|_| is_due) {
        steps::run_for_the_game(
            game,
            &game.scenario.rulebook.lists[list],
            Cause::Rule(RuleSource::Law(law)),
        );
        hooks::finish_deed(game);
    }
}

/// The next period opens. Returns whether any player has marks to [renew](renew_uses).
#[inline(always)]
pub fn open(game: &mut View<impl Reads<Identity> + Reads<Location> + Reads<Vitals>>) -> bool {
    if game.keeps_books() {
        let present =
            game.seats().filter(|&seat| game.get::<Vitals>(seat).condition != Condition::Gone);
        present.for_each(|seat| game.book(seat, Account::Periods(game.room(seat)), 1));
    }
    let globals = game.globals_mut();
    globals.period += 1;
    globals.destructions = 0;
    globals.marks.0.clear();
    game.tell(|| Event::PeriodOpened(game.globals.period));
    std::mem::take(&mut game.journal.marked)
}

/// Whatever may be done once a period may be done again.
#[inline(always)]
pub fn renew_allowances(vitals: &mut Vitals) {
    (vitals.has_attacked, vitals.moves) = (false, 0);
}

/// So may whatever has been used, unless it is cooling down.
#[inline(always)]
pub fn renew_uses(game: &mut View<impl Writes<Marks>>, seat: Seat) {
    match game.get::<Marks>(seat).0.last() {
        None => {}
        // The marks that last are sorted last.
        Some((Mark::Cooling(_), _)) => {
            cool_down(game.get_mut(seat));
            game.journal.marked = true;
        }
        Some(_) => game.get_mut::<Marks>(seat).0.clear(),
    }
}

fn cool_down(marks: &mut Marks) {
    marks.0.retain(|(mark, periods)| {
        let lasts = matches!(mark, Mark::Cooling(_)) && *periods > 0;
        *periods = periods.saturating_sub(1);
        lasts
    });
}

/// Fails the run if the period or the statement just played has passed a limit that is on all its
/// deeds together, and starts their count afresh.
#[inline(always)]
pub fn check_limits(journal: &Journal, globals: &Globals, players: usize) {
    let limit = limits::members_in_a_period(players);
    if journal.members_seen.take() > limit {
        journal.fail(evaluate::too_many_members(limit));
    }
    if globals.held.get() > limits::HELD {
        journal.fail(too_much_held());
    }
}

#[cold]
fn too_much_held() -> Problem {
    Problem::past_limit("Abilities, Talismans and statuses held in all", limits::HELD)
        .fix("`give` fewer, or count them in a stat")
}
