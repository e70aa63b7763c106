//! The sentences for what rules do, and for changes to the game itself.

use indexmap::IndexMap;
use sconce_rules::{Keyword, ThingId, grouped};
use sconce_scenario::{Gauge, Hook, SeenBy, ThingKind, Type, Watched, Writable};
use sconce_world::{Cause, Event, Having, Keeper, PileAt, Reading, Shown, Written};

use super::blows::{notation, sum};
use super::viewer::{Viewer, player_of};
use super::wording::{Wording, capitalised, plain};
use crate::figures::counted;

/// The rule that an event's line opens with, as in `Poisoned: Bob loses 2 Health` (L10).
pub(super) fn cause_of(event: &Event) -> Option<Cause> {
    Some(match *event {
        Event::Changed { cause, .. }
        | Event::Written { cause, .. }
        | Event::Rolled { cause, .. }
        | Event::Handed { cause, .. }
        | Event::Dealt { cause, .. }
        | Event::Shuffled { cause, .. }
        | Event::Won { cause, .. }
        | Event::Said { cause, .. }
        | Event::Parted { cause, .. }
        | Event::Replaced { cause, .. }
        | Event::Redirected { cause, .. }
        | Event::Enforced { cause, .. }
        | Event::Ended(cause) => cause,
        Event::Moved { cause, .. }
        | Event::FellAsleep { cause, .. }
        | Event::Woke { cause, .. } => cause?,
        _ => return None,
    })
}

pub(super) fn sentence(words: Wording, viewer: Viewer, event: &Event) -> Option<String> {
    let (names, name) = (&words.0.names, |player| words.player(player));
    Some(match *event {
        Event::Parted { players: [first, second], now: true, .. } => {
            format!("{} and {} are no longer In Combat.", name(first), name(second))
        }
        Event::Parted { players: [first, second], .. } => {
            format!("The fight between {} and {} is broken off.", name(first), name(second))
        }
        Event::Written { variable: Written::Remaining(player, status), after, .. } => {
            format!(
                "{}'s status {} has {} left.",
                name(player),
                names.thing(status),
                counted(after as u64, "period")
            )
        }
        Event::Written { variable, before, after, .. } => {
            let (owner, field, index) = match variable {
                Written::Player(player, field) => (name(player).into_owned(), field, None),
                Written::Stat(having, stat, place) => (
                    owner(words, having),
                    Writable::Stat(stat),
                    place.map(|it| words.index(stat, it)),
                ),
                Written::Remaining(..) => unreachable!("it has a sentence of its own"),
            };
            if matches!(field, Writable::Stat(stat) if words.0.stat(stat).is_quiet) {
                return None;
            }
            let [before, after] =
                [before, after].map(|value| plain(words.field_value(field, value)));
            let index = index.map(|index| format!("[{index}]")).unwrap_or_default();
            let (field_name, is_plain) = (words.field(field), words.0.is_another_game());
            let what = match variable {
                Written::Stat(Having::Game, ..) if is_plain => format!("{field_name}{index}"),
                _ => format!("{owner}'s {field_name}{index}"),
            };
            match field {
                Writable::Stat(stat) if is_plain && words.0.stat(stat).kind != Type::Number => {
                    format!("{what} is now {after}.")
                }
                _ => format!("{what} goes from {before} to {after}."),
            }
        }
        Event::Dealt { ref kinds, from, to, under, .. } => {
            dealing(words, viewer, kinds, [from, to], under)?
        }
        Event::Shuffled { pile, .. } => {
            format!("{} is shuffled.", opening(words, Keeper::Pile(pile)))
        }
        Event::TurnBegan(player) => format!("It is {}'s turn.", name(player)),
        Event::Asked { player, ordinance, passes } => {
            format!(
                "{} is asked for {}{}.",
                name(player),
                names.ordinance(ordinance),
                if passes { ", and passes" } else { "" }
            )
        }
        Event::Compelled(player) => {
            format!("{} cannot pass, so an action is drawn by lot.", name(player))
        }
        Event::Said { ref text, to: None, .. } => text.clone(),
        Event::Said { ref text, to: Some(to), .. } => format!("(to {}) {text}", name(to)),
        Event::Won { ref players, .. } => {
            let winners =
                Shown::Set(players.iter().map(|&it| Shown::One(Reading::Player(it))).collect());
            match players.len() {
                0 => "The game ends in a draw.".to_owned(),
                1 => format!("{} wins.", winners.in_words(words.0)),
                _ => format!("{} win.", winners.in_words(words.0)),
            }
        }
        Event::Rolled { ref roll, .. } => {
            let who = if roll.player == sconce_rules::PlayerId::GAME {
                "The game".into()
            } else {
                name(roll.player)
            };
            format!("{who} rolls {}: {}.", notation(roll), sum(roll))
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
            format!("{amount} damage passes from {} to {}.", name(from), name(to))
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

/// A keeper at the start of a sentence. A player's name keeps its case.
fn opening(words: Wording, keeper: Keeper) -> String {
    let text = words.keeper_in_words(keeper);
    if text.starts_with("the ") { capitalised(&text) } else { text }
}

fn owner(words: Wording, having: Having) -> String {
    match having {
        Having::Game => "The game".to_owned(),
        Having::Player(player) => words.player(player).into(),
        Having::Room(room) => capitalised(&words.room(room)),
        Having::Copy(kind, Some(Keeper::Player(player))) => {
            format!("{}'s {}", words.player(player), words.0.names.thing(kind))
        }
        Having::Copy(kind, _) => format!("One {}", words.0.names.thing(kind)),
    }
}

/// `Copper ×3 and Estate`.
pub(super) fn copies(words: Wording, kinds: &[ThingId]) -> String {
    let mut counts = IndexMap::<_, u32>::new();
    kinds.iter().for_each(|kind| *counts.entry(*kind).or_default() += 1);
    let each = |(kind, copies): (ThingId, u32)| match copies {
        1 => words.0.names.thing(kind).into_owned(),
        _ => format!("{} ×{}", words.0.names.thing(kind), grouped(copies)),
    };
    match &counts.into_iter().map(each).collect::<Vec<_>>()[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        only => only.concat(),
    }
}

/// What comes to a player out of a pile that nobody sees is drawn.
fn dealing(
    words: Wording,
    viewer: Viewer,
    kinds: &[ThingId],
    [from, to]: [Option<Keeper>; 2],
    under: bool,
) -> Option<String> {
    let goods = match [from, to].into_iter().flatten().any(|it| viewer.sees_into(words.0, it)) {
        true => copies(words, kinds),
        false => counted(kinds.len() as u64, "card"),
    };
    let (named, player_of) = (|it| words.keeper_in_words(it), |it| player_of(words.0, it));
    let seen_by = |keeper: Keeper| {
        if let Keeper::Pile(PileAt { pile, .. }) = keeper {
            words.0.pile(pile).seen_by
        } else {
            SeenBy::Owner
        }
    };
    let (goes, end) = (
        if kinds.len() == 1 { "goes" } else { "go" },
        if under { "to the bottom of" } else { "to" },
    );
    Some(match (from, to) {
        (Some(from), Some(to)) => match player_of(to)
            .filter(|_| [seen_by(from), seen_by(to)] == [SeenBy::Nobody, SeenBy::Owner])
        {
            Some(player) if player_of(from) == Some(player) => {
                format!("{} draws {goods}.", words.player(player))
            }
            Some(player) => format!("{} draws {goods} from {}.", words.player(player), named(from)),
            None => format!("{goods} {goes} from {} {end} {}.", named(from), named(to)),
        },
        (None, Some(to)) => format!("{} gets {goods}.", opening(words, to)),
        (Some(from), None) => format!("{} loses {goods}.", opening(words, from)),
        (None, None) => return None,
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
        _ => return None,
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
