//! The sentences for what rules do, and for changes to the game itself.

use std::borrow::Cow;

use sconce_rules::{Keyword, grouped};
use sconce_scenario::{Gauge, Hook, ThingKind, Watched, Writable};
use sconce_world::{Cause, Event, Keeper, Written};

use super::blows::sum;
use super::wording::{Wording, capitalised, plain};

/// The rule that an event's line opens with, as in `Poisoned: Bob loses 2 Health` (L10).
pub(super) fn behind<'a>(words: Wording<'a>, event: &Event) -> Option<Cow<'a, str>> {
    let cause = match *event {
        Event::Changed { cause, .. }
        | Event::Written { cause, .. }
        | Event::Rolled { cause, .. }
        | Event::Handed { cause, .. }
        | Event::Parted { cause, .. }
        | Event::Replaced { cause, .. }
        | Event::Redirected { cause, .. }
        | Event::Enforced { cause, .. }
        | Event::Ended(cause) => cause,
        Event::Moved { cause, .. }
        | Event::FellAsleep { cause, .. }
        | Event::Woke { cause, .. } => cause?,
        _ => return None,
    };
    match cause {
        Cause::Rule(_) | Cause::Proposal(_) => Some(words.cause(cause)),
        Cause::RefereeStep => Some("The referee".into()),
        _ => None,
    }
}

pub(super) fn sentence(words: Wording, event: &Event) -> Option<String> {
    let (names, name) = (&words.0.names, |player| words.player(player));
    Some(match *event {
        Event::Parted { players: [first, second], now: true, .. } => {
            format!("{} and {} are no longer In Combat.", name(first), name(second))
        }
        Event::Parted { players: [first, second], .. } => {
            format!("The fight between {} and {} is broken off.", name(first), name(second))
        }
        Event::Written { variable, before, after, .. } => {
            let (owner, field) = match variable {
                Written::Player(player, field) => (name(player).into_owned(), field),
                Written::Room(room, stat) => (capitalised(&words.room(room)), Writable::Stat(stat)),
                Written::Game(stat) => ("The game".to_owned(), Writable::Stat(stat)),
            };
            let [before, after] =
                [before, after].map(|value| plain(words.field_value(field, value)));
            format!("{owner}'s {} goes from {before} to {after}.", words.field(field))
        }
        Event::Rolled { ref roll, .. } => {
            let who = if roll.player == sconce_rules::PlayerId::GAME {
                "The game".into()
            } else {
                name(roll.player)
            };
            format!("{who} rolls {}: {}.", roll.dice, sum(roll))
        }
        Event::Handed { thing, copies, from, to, .. } => {
            let is_status = words.0.thing(thing).kind == ThingKind::Status;
            let goods = match copies {
                1 if is_status => format!("the status {}", names.thing(thing)),
                1 => format!("one {}", names.thing(thing)),
                _ => format!("{} copies of {}", grouped(copies), names.thing(thing)),
            };
            handing(words, &goods, from, to)?
        }
        Event::Expired { player, status } => {
            format!("{}'s status {} runs out.", name(player), names.thing(status))
        }
        Event::Replaced { player, hook: Hook::WouldDie, .. } => {
            format!("{} does not Die.", name(player))
        }
        Event::Replaced { player, hook, before, after, .. } => {
            let what = replaced_amount(words, hook, &name(player));
            match after {
                Some(after) => format!("{what} goes from {before} to {after}."),
                None => format!("{what} is cancelled."),
            }
        }
        Event::Redirected { from, to, amount, .. } => {
            format!("The {amount} damage to {} passes to {}.", name(from), name(to))
        }
        Event::Enforced { law, in_force: true, .. } => {
            format!("The law {} comes into force.", names.law(law))
        }
        Event::Enforced { law, .. } => format!("The law {} is no longer in force.", names.law(law)),
        Event::Ended(_) => "The game ends.".to_owned(),
        Event::Joined { player, room } => {
            format!("{} joins the game, in {}.", name(player), words.room(room))
        }
        Event::Left { player, frees: None } => format!("{} leaves the game.", name(player)),
        Event::Left { player, frees: Some(opponent) } => {
            format!("{} leaves the game, which frees {}.", name(player), name(opponent))
        }
        Event::Amended(ref changes) if changes.is_empty() => {
            "An amendment leaves the rules as they were.".to_owned()
        }
        Event::Amended(_) => "The rules are amended:".to_owned(),
        _ => return None,
    })
}

fn handing(
    words: Wording,
    goods: &str,
    from: Option<Keeper>,
    to: Option<Keeper>,
) -> Option<String> {
    use Keeper::{Player, Room};
    let (name, room) = (|player| words.player(player), |room| words.room(room));
    Some(match (from, to) {
        (None, Some(Player(to))) => format!("{} gets {goods}.", name(to)),
        (Some(Player(from)), None) => format!("{} loses {goods}.", name(from)),
        (Some(Player(from)), Some(Player(to))) => {
            format!("{} gets {goods} from {}.", name(to), name(from))
        }
        (Some(Player(from)), Some(Room(to))) => {
            format!("{} leaves {goods} in {}.", name(from), room(to))
        }
        (Some(Room(from)), Some(Player(to))) => {
            format!("{} takes {goods} from {}.", name(to), room(from))
        }
        (None, Some(Room(to))) => format!("{} gets {goods}.", capitalised(&room(to))),
        (Some(Room(from)), None) => format!("{} loses {goods}.", capitalised(&room(from))),
        (Some(Room(from)), Some(Room(to))) => {
            format!("{} gets {goods} from {}.", capitalised(&room(to)), room(from))
        }
        (None, None) => return None,
    })
}

fn field_of(watched: Watched) -> Writable {
    match watched {
        Watched::Gauge(gauge) => Writable::Gauge(gauge),
        Watched::Level => Writable::Level,
        Watched::Stat(stat) => Writable::Stat(stat),
    }
}

/// What a replacement has changed, as the subject of a sentence.
fn replaced_amount(words: Wording, hook: Hook, player: &str) -> String {
    match hook {
        Hook::WouldDealDamage => format!("The damage that {player} deals"),
        Hook::WouldTakeDamage => format!("The damage to {player}"),
        Hook::WouldGain(what) => format!("{player}'s gain of {}", words.field(field_of(what))),
        Hook::WouldLose(what) => format!("{player}'s loss of {}", words.field(field_of(what))),
        _ => format!("{player}'s roll"),
    }
}

/// The key of a replacement, as it follows `would.` in a file.
pub(super) fn replaced_event(words: Wording, hook: Hook) -> String {
    let of = |verb: &str, what| match what {
        Watched::Gauge(Gauge::Health) => format!("{verb}_{}", Gauge::Health.word()),
        _ => format!("{verb}.{}", words.key(field_of(what))),
    };
    match hook {
        Hook::WouldDealDamage => "deal_damage".to_owned(),
        Hook::WouldTakeDamage => "take_damage".to_owned(),
        Hook::WouldDie => "die".to_owned(),
        Hook::WouldGain(what) => of("gain", what),
        Hook::WouldLose(what) => of("lose", what),
        _ => "roll".to_owned(),
    }
}
