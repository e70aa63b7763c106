//! What is true between any two statements. Tests check it after each, and so does opening a save.

use sconce_machine::Field;
use sconce_rules::{ThingId, limits};
use sconce_scenario::{Holds, Owner, Scenario, Stat, ThingKind, Values};

use crate::clauses::copies::table;
use crate::clauses::{modifiers, ongoing};
use crate::engine::records;
use crate::machine::*;
use crate::state::*;

type Checked = Result<(), &'static str>;

fn require(holds: bool, invariant: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(invariant) }
}

pub fn untrue_of(scenario: &Scenario, player: &Player, invariant: &str) -> String {
    format!("it is not true of {} that {invariant}", scenario.names.player(player.id()))
}

/// Names the first invariant that does not hold.
pub fn check(game: &View<Now>) -> Result<(), String> {
    let (scenario, layout) = (game.scenario, &game.plan.layout);
    let (mut held, mut keepers) = (0, vec![0; layout.width(Keepers::COLUMN) as usize]);
    for (seat, player) in (0..).map(Int::from).zip(records::players(game)) {
        check_record(scenario, &player)
            .and_then(|()| check_in_play(game, seat, &player))
            .and_then(|()| check_link(game, seat, &player))
            .map_err(|invariant| untrue_of(scenario, &player, invariant))?;
        held += player.holdings.total();
        let Activity { ordinance, room } = player.activity;
        if let Some(kept) =
            scenario.ordinances.get(ordinance as usize).filter(|it| it.opens.is_some())
        {
            keepers[(layout.first_keeper(sconce_rules::OrdinanceId(ordinance as u32)) + room
                - kept.rooms.start) as usize] += 1;
        }
    }
    require(held == game.own(Notes::HELD).get(), "the count of holdings is stale")?;
    require(held <= limits::HELD, "too much is held")?;
    let mut counted = (0..)
        .zip(keepers)
        .map(|(place, count)| game.own(layout.count(Keepers::COLUMN, place)).get() - count);
    require(counted.all(|difference| difference == 0), "the count of open exits is stale")?;
    Ok(check_globals(scenario, &records::globals(game))?)
}

pub fn check_globals(scenario: &Scenario, globals: &Globals) -> Checked {
    let of_copies =
        globals.copies.iter().all(|copy| can_all_hold(scenario, Owner::Talisman, &copy.stats));
    let of_rooms = can_all_hold(scenario, Owner::Room, &globals.room_stats);
    require(
        of_copies && of_rooms && can_all_hold(scenario, Owner::Game, &globals.stats),
        "a stat cannot hold its value",
    )
}

/// Of one owner's values, or of those of several, one after another.
fn can_all_hold(scenario: &Scenario, owner: Owner, values: &[i64]) -> bool {
    let stats =
        scenario.stats_of(owner).flat_map(|(_, stat)| std::iter::repeat_n(stat, stat.width));
    stats.cycle().zip(values).all(|(stat, &value)| can_hold(scenario, stat, value))
}

fn can_hold(scenario: &Scenario, stat: &Stat, value: i64) -> bool {
    let is_below = |count: u32| (-1..i64::from(count)).contains(&value);
    match &stat.values {
        Values::Numbers { range, .. } => range.contains(&value),
        Values::Flag => (0..=1).contains(&value),
        Values::Choices(choices) => choices.contains(&value),
        Values::Names(Holds::Player) => is_below(scenario.names.players.count()),
        Values::Names(Holds::Copy) => is_below(2 * limits::COPIES as u32),
        Values::Names(Holds::Room) => is_below(scenario.names.rooms.count()),
        Values::Names(holds) => {
            let thing = usize::try_from(value).ok().and_then(|id| scenario.things.get(id));
            value == -1 || thing.map(|thing| thing.kind) == holds.thing_kind()
        }
    }
}

/// What can be told of a player alone. Clauses rely on it, so a save is held to it before any is run.
pub fn check_record(scenario: &Scenario, player: &Player) -> Checked {
    let Player { character, vitals, ledger, holdings, timers, .. } = player;
    let fits = |(field, value): (Field, i64)| (field.range[0]..=field.range[1]).contains(&value);
    let meters =
        [(character.calm, character.max_calm), (character.alertness, character.max_alertness)];
    require(
        vitals.health >= 0 && meters.iter().all(|&(value, most)| (0..=most).contains(&value)),
        "meters are in range",
    )?;
    require(
        (vitals.health == 0) == (i32::from(vitals.condition) >= condition::DEAD),
        "death is Health 0",
    )?;
    require(
        scenario.history.left.contains(&player.id()) == player.is(condition::GONE),
        "only those who have left are gone",
    )?;
    let numbers = [
        (Character::LEVEL, character.level.into()),
        (Character::BASE_MAX_HEALTH, character.base_max_health.into()),
        (Character::MAX_CALM, character.max_calm.into()),
        (Character::MAX_ALERTNESS, character.max_alertness.into()),
        (Ledger::POINTS, ledger.points),
        (Ledger::MACKS, ledger.macks),
    ];
    let attributes = character.attributes.map(|value| (Character::ATTRIBUTES, value.into()));
    require(numbers.into_iter().chain(attributes).all(fits), "every number is in range")?;
    require(can_all_hold(scenario, Owner::Player, &player.stats), "stats are in range")?;
    require(fits((Vitals::MOVES, vitals.moves.into())), "moves are within the limit")?;
    require(
        scenario.abilities_held(holdings) <= character.level.into(),
        "the Level covers the Abilities",
    )?;
    require(
        holdings.iter().all(|(thing, copies)| copies <= scenario.thing(thing).stacks),
        "statuses are within their stacks",
    )?;
    let has_timer = |thing| timers.iter().any(|timer| timer.0 == thing);
    let is_held = |&(thing, _): &(_, u32)| {
        holdings.copies(thing) > 0 && scenario.thing(thing).kind == ThingKind::Status
    };
    require(
        holdings.iter().all(|held| scenario.thing(held.0).lasts.is_none() || has_timer(held.0)),
        "each timed status has a timer",
    )?;
    require(timers.iter().all(is_held), "each timer is of a status that is held")?;
    require(
        timers.iter().all(|timer| (1..=limits::AMOUNT).contains(&timer.1.into())),
        "no status has run out",
    )?;
    let Activity { ordinance, room } = player.activity;
    let activity = scenario.ordinances.get(ordinance as usize);
    require(
        activity.is_none_or(|it| it.ongoing && it.rooms.contains(&room)),
        "the activity can go on",
    )
}

fn check_in_play(
    game: &View<Now>,
    seat: Int<Now>,
    Player { vitals, ledger, activity, holdings, .. }: &Player,
) -> Checked {
    require(vitals.health <= vitals.max_health, "meters are in range")?;
    require(
        i64::from(ledger.kills.max(ledger.deaths)) <= game.own(Tally::DEATHS).get(),
        "each kill and death was counted",
    )?;
    let mut is_fresh = true;
    modifiers::each_sum(game, seat, |field, sum| is_fresh &= game.get(field, seat).is(sum).get());
    require(is_fresh, "modifiers are fresh")?;
    if let Some(layout) = &game.plan.layout.copies {
        let place = table::place_of(game, Keeper::Player(seat));
        let mut counts = layout.kinds.clone().map(|kind| {
            table::count_of(game, place, kind.into()).get()
                - i64::from(holdings.copies(ThingId(kind)))
        });
        require(counts.all(|difference| difference == 0), "each copy that is counted is there")?;
    }
    require(
        activity.ordinance < 0 || ongoing::can_keep_up(game, seat).get(),
        "the activity can go on",
    )
}

fn check_link(game: &View<Now>, seat: Int<Now>, player: &Player) -> Checked {
    let (own, seat) = (player.link, seat.get() as u32);
    let Some(opponent) = own.opponent() else { return Ok(()) };
    let other: Link = game.load_row(game.row(opponent.into()));
    require(opponent != seat && other.opponent() == Some(seat), "the link is mutual")?;
    require(own.has(Link::ATTACKER) != other.has(Link::ATTACKER), "one end of the link attacked")?;
    require(own.has(Link::BROKEN) == other.has(Link::BROKEN), "both ends know of a break")?;
    require(
        own.has(Link::STOOD_DOWN) == other.has(Link::OPPONENT_STOOD_DOWN),
        "both ends know of a Stand Down",
    )?;
    let together = player.location == game.load_row(game.row(opponent.into()));
    require(together || game.own(Notes::LINKS_SPAN).get() != 0, "a link across rooms is known")?;
    require(
        own.has(Link::BROKEN) || together && player.is(condition::AWAKE),
        "a whole link can fight",
    )
}
