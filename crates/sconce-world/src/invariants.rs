//! What is true between any two statements. Tests check it after each, and so does opening a save.

use sconce_rules::{Keyword, Meter, limits};
use sconce_scenario::{Holds, Owner, Scenario, Stat, Values, Writable};

use crate::clauses::{modifiers, ongoing, things, writing};
use crate::state::*;

fn require(holds: bool, invariant: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(invariant) }
}

/// Names the first invariant that does not hold.
pub fn check(game: &View<impl ReadsAll>) -> Result<(), String> {
    let (scenario, globals) = (game.scenario, &*game.globals);
    let (mut held, recounted) = (0, RoomContents::new(scenario));
    for seat in game.seats() {
        check_numbers(game, seat)
            .and_then(|()| check_things(game, seat))
            .and_then(|()| check_link(game, seat))
            .map_err(|invariant| {
                format!(
                    "it is not true of {} that {invariant}",
                    scenario.names.player(game.id(seat))
                )
            })?;
        held += game.get::<Belongings>(seat).0.total();
        game.get::<Activity>(seat)
            .0
            .and_then(|activity| recounted.keepers(scenario, activity))
            .into_iter()
            .for_each(|keepers| keepers.add(1));
    }
    require(held == globals.held.get(), "the count of holdings is stale")?;
    require(held <= limits::HELD, "too much is held")?;
    require(
        recounted.all_keepers().eq(globals.rooms.all_keepers()),
        "the count of open exits is stale",
    )?;
    require(
        globals.traits_of_laws == scenario.traits_of_laws(globals.in_force.iter().copied()),
        "the traits of laws are stale",
    )?;
    let of_rooms = scenario
        .stats_of(Owner::Room)
        .collect::<Vec<_>>()
        .into_iter()
        .cycle()
        .zip(globals.rooms.stats.iter().map(SharedNumber::get));
    let mut stats =
        scenario.stats_of(Owner::Game).zip(globals.stats.iter().copied()).chain(of_rooms);
    Ok(require(
        stats.all(|((_, stat), value)| can_hold(scenario, stat, value)),
        "a stat cannot hold its value",
    )?)
}

fn can_hold(scenario: &Scenario, stat: &Stat, value: i64) -> bool {
    let is_below = |count: u32| (-1..i64::from(count)).contains(&value);
    match &stat.values {
        Values::Numbers { range, .. } => range.contains(&value),
        Values::Flag => (0..=1).contains(&value),
        Values::Choices(choices) => choices.contains(&value),
        Values::Names(Holds::Player) => is_below(scenario.names.players.count()),
        Values::Names(Holds::Room) => is_below(scenario.names.rooms.count()),
        Values::Names(holds) => {
            value == -1
                || usize::try_from(value)
                    .ok()
                    .and_then(|id| scenario.things.get(id))
                    .map(|thing| thing.kind)
                    == holds.thing_kind()
        }
    }
}

fn check_numbers(game: &View<impl ReadsAll>, seat: Seat) -> Result<(), &'static str> {
    let (character, vitals, ledger) =
        (game.get::<Character>(seat), game.get::<Vitals>(seat), game.get::<Ledger>(seat));
    let in_range = |meter: Meter| meter.holds(meter.value);
    require(
        vitals.health.holds(vitals.health.value)
            && in_range(character.calm)
            && in_range(character.alertness),
        "meters are in range",
    )?;
    require(vitals.health.is_empty() != vitals.is_alive(), "death is Health 0")?;
    let has_left = game.scenario.history.left.contains(&game.id(seat));
    require(
        has_left == (vitals.condition == Condition::Gone),
        "only those who have left are gone",
    )?;
    let fields = sconce_rules::Attribute::ALL
        .iter()
        .copied()
        .map(Writable::Attribute)
        .chain(sconce_scenario::Gauge::ALL.iter().copied().map(Writable::Gauge));
    let mut fields = fields.chain([
        Writable::Level,
        Writable::BaseMaxHealth,
        Writable::MaxCalm,
        Writable::MaxAlertness,
    ]);
    require(
        fields.all(|field| {
            writing::range(game, seat, field).contains(&writing::value(game, seat, field))
        }),
        "every number is in range",
    )?;
    let stats = &game.get::<Stats>(seat).0;
    require(
        game.scenario
            .stats_of(Owner::Player)
            .zip(stats)
            .all(|((_, stat), &value)| can_hold(game.scenario, stat, value)),
        "stats are in range",
    )?;
    require(
        u64::from(ledger.kills.max(ledger.deaths)) <= game.journal.tally.deaths,
        "each kill and death was counted",
    )?;
    require(i64::from(vitals.moves) <= limits::MOVES, "moves are within the limit")?;
    let fresh =
        modifiers::sum(game.scenario, &game.globals, character, game.get(seat), game.room(seat));
    require(fresh == (*game.get(seat), vitals.health.maximum), "modifiers are fresh")
}

fn check_things(game: &View<impl ReadsAll>, seat: Seat) -> Result<(), &'static str> {
    let (scenario, holdings) = (game.scenario, &game.get::<Belongings>(seat).0);
    require(
        scenario.abilities_held(holdings) <= game.get::<Character>(seat).level.into(),
        "the Level covers the Abilities",
    )?;
    require(
        holdings.iter().all(|(thing, copies)| copies <= scenario.thing(thing).stacks),
        "statuses are within their stacks",
    )?;
    let timed =
        holdings.iter().map(|held| held.0).filter(|&thing| scenario.thing(thing).lasts.is_some());
    require(
        timed.clone().eq(game.get::<Timers>(seat).0.iter().map(|timer| timer.0)),
        "each timed status has a timer",
    )?;
    require(
        timed.into_iter().all(|status| things::remaining(game, seat, status) > 0),
        "no status has run out",
    )?;
    require(
        game.get::<Activity>(seat)
            .0
            .is_none_or(|activity| ongoing::can_keep_up(game, seat, activity)),
        "the activity can go on",
    )
}

fn check_link(game: &View<impl ReadsAll>, seat: Seat) -> Result<(), &'static str> {
    let own = *game.get::<Link>(seat);
    let Some(opponent) = own.opponent() else { return Ok(()) };
    let other = *game.get::<Link>(opponent);
    require(opponent != seat && other.opponent() == Some(seat), "the link is mutual")?;
    require(own.has(Link::ATTACKER) != other.has(Link::ATTACKER), "one end of the link attacked")?;
    require(own.has(Link::BROKEN) == other.has(Link::BROKEN), "both ends know of a break")?;
    require(
        own.has(Link::STOOD_DOWN) == other.has(Link::OPPONENT_STOOD_DOWN),
        "both ends know of a Stand Down",
    )?;
    let together = game.room(seat) == game.room(opponent);
    require(together || game.journal.links_span, "a link across rooms is known")?;
    require(
        own.has(Link::BROKEN) || together && game.get::<Vitals>(seat).condition == Condition::Awake,
        "a whole link can fight",
    )
}
