//! Coming into a game, and leaving it.

use sconce_rules::{Halves, Keyword, PlayerId};
use sconce_scenario::{Cohort, Gauge, Hook, NONE, Owner, Scenario, Type};

use super::combat::link;
use super::hooks::{self, Names};
use super::{gauges, modifiers, ongoing};
use crate::state::*;

/// A player as they start: dead at Health 0 (1.9), and Asleep at Alertness 0 (1.10).
#[inline]
pub fn at_start(
    scenario: &Scenario,
    globals: &Globals,
    cohort: &Cohort,
    player: PlayerId,
) -> Player {
    let Cohort { attributes, level, base_max_health, calm, alertness, mut health, .. } = *cohort;
    let character = Character { attributes, level, base_max_health, calm, alertness };
    let (belongings, room) = (Belongings(cohort.holdings.clone()), cohort.room_of(player));
    let (modifiers, maximum) = modifiers::sum(scenario, globals, &character, &belongings, room);
    health.resize(maximum);
    let condition = match (health.is_empty(), alertness.is_empty()) {
        (true, _) => Condition::Dead,
        (false, true) => Condition::Asleep,
        (false, false) => Condition::Awake,
    };
    let timed = cohort
        .holdings
        .iter()
        .filter_map(|(thing, _)| Some((thing, scenario.things.get(thing.index())?.lasts?)));
    Player {
        identity: Identity { player, policy: cohort.policy.unwrap_or(Identity::SCRIPTED) },
        character,
        modifiers,
        vitals: Vitals { health, condition, has_attacked: false, moves: 0 },
        location: Location(room),
        link: Link::NONE,
        belongings,
        ledger: Ledger { points: cohort.points, macks: cohort.macks, kills: 0, deaths: 0 },
        activity: Activity(None),
        marks: Marks::default(),
        stats: Stats(cohort.stats[..].into()),
        timers: Timers(timed.collect()),
    }
}

/// `start` is a deed for each player as the game begins, and for one who joins (L6).
pub fn start(game: &mut View<impl WritesAll>, seat: Seat) {
    hooks::raise(game, seat, Hook::Start, Names::NONE);
}

/// A player who has been given a seat comes into the game.
pub fn join(game: &mut View<impl WritesAll>, seat: Seat) {
    game.globals.held.add(game.get::<Belongings>(seat).0.total());
    let room = game.room(seat);
    game.journal.note_move(seat, room, false);
    game.tell(|| Event::Joined { player: game.id(seat), room });
    start(game, seat);
    hooks::finish_deed(game);
}

/// Their link ends at once, their Ordinance stops, their votes are withdrawn and their belongings
/// go with them. A stat that held them is `none`.
pub fn leave(game: &mut View<impl WritesAll>, seat: Seat) {
    let frees = game.get::<Link>(seat).opponent().map(|opponent| game.id(opponent));
    ongoing::stop(game, seat, false);
    game.tell(|| Event::Left { player: game.id(seat), frees });
    link::end_link(game, seat);
    for &gauge in Gauge::ALL {
        game.book(
            seat,
            Account::Change(gauge, Cause::Membership),
            -gauges::value(game, seat, gauge),
        );
    }
    game.globals.held.add(-game.get::<Belongings>(seat).0.total());
    *game.get_mut::<Belongings>(seat) = Belongings::default();
    *game.get_mut::<Ledger>(seat) = Ledger::default();
    // In a plain scenario, players lack these two components.
    if !(game.get::<Marks>(seat).0.is_empty() && game.get::<Timers>(seat).0.is_empty()) {
        *game.get_mut::<Marks>(seat) = Marks::default();
        *game.get_mut::<Timers>(seat) = Timers::default();
    }
    let vitals = game.get_mut::<Vitals>(seat);
    (vitals.condition, vitals.health.value) = (Condition::Gone, Halves::ZERO);
    game.get_mut::<Character>(seat).level = 0;
    modifiers::refresh(game, seat);
    forget(game, game.id(seat));
}

/// Empties every stat that holds this player. That is no change that a rule can watch.
fn forget(game: &mut View<impl WritesAll>, player: PlayerId) {
    let without = |value: i64| if value == i64::from(player.0) { NONE as i64 } else { value };
    let scenario = game.scenario;
    for stat in scenario.stats.iter().filter(|stat| stat.kind == Type::Player) {
        match stat.owner {
            Owner::Player => game.seats().for_each(|seat| {
                let value = &mut game.get_mut::<Stats>(seat).0[stat.column];
                *value = without(*value);
            }),
            Owner::Room => (0..scenario.names.rooms.count()).for_each(|room| {
                let value = game.globals.rooms.stat(sconce_rules::RoomId(room), stat);
                value.set(without(value.get()));
            }),
            Owner::Game => {
                game.globals_mut().stats[stat.column] = without(game.globals.stats[stat.column])
            }
        }
    }
}
