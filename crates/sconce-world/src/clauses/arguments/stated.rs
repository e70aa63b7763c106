//! Arguments as a statement gives them (M7.3), and the words in which one would.

use sconce_rules::{Keyword, Refusal};
use sconce_scenario::{Action, Argument, Owner, Stated, Type, Usable, quoted};

use super::{Arguments, Using, has_copy, new_record, places_at_hand};
use crate::clauses::actions::{self, Deed};
use crate::clauses::copies::{piles, table};
use crate::clauses::language::gathered;
use crate::machine::*;
use crate::state::*;

/// The copies of a Talisman that a player can use, in their order.
fn copies_at_hand(game: &View<Now>, seat: Int<Now>, usable: Usable) -> Vec<Int<Now>> {
    let (Usable::Thing(thing), true) = (usable, has_copy(game, usable)) else {
        return vec![NOBODY.into()];
    };
    let mut copies = Vec::new();
    for place in places_at_hand(game, seat) {
        table::each(game, place, |row| {
            copies.extend(
                table::kind(game, row).is(thing.0).get().then(|| table::value_of(game, row)),
            )
        });
    }
    copies
}

/// The deed that a statement orders, if it is legal.
pub fn deed(
    game: &View<Now>,
    seat: Int<Now>,
    action: Action,
    stated: Option<&Stated>,
) -> Result<Deed<Now>, Reason> {
    let deed = Deed::of(game, action);
    let (Action::Use(usable, ..), Some(stated)) = (action, stated) else {
        return actions::judge(game, seat, deed).map(|()| deed);
    };
    actions::judge(game, seat, Deed { arguments: Arguments::Unread, ..deed }).or_else(
        |reason| match reason.refusal {
            Refusal::Forbidden if matches!(reason.detail, Some(Detail::ForbiddenBy(_))) => Ok(()),
            _ => Err(reason),
        },
    )?;
    let mut copies = copies_at_hand(game, seat, usable);
    if let Some(place) = stated.copy.map(|place| place as usize) {
        let is_owned =
            (1..=crate::clauses::usage::copies(game, seat, usable).get() as usize).contains(&place);
        copies = Vec::from_iter(is_owned.then(|| copies[place.min(copies.len()) - 1]));
    }
    let with_copy = |this: Int<Now>| {
        let record = new_record(game, game.scenario.procedure(usable));
        let deed = Deed { this, arguments: Arguments::At(record), ..deed };
        let using = Using {
            given: (&stated.arguments, stated.slots),
            ..Using::new(game, seat, usable, deed.names(), record)
        };
        for (at, argument) in stated.arguments.iter().enumerate() {
            if !matches!(argument, Argument::Given(given, kind) if using.accept(game, at, using.work_out(game, given, at), *kind).get())
            {
                return Err(Reason {
                    refusal: Refusal::BadTarget,
                    detail: Some(Detail::Argument(at)),
                });
            }
        }
        actions::judge(game, seat, deed).map(|()| deed)
    };
    let mut tries = copies.into_iter().map(with_copy);
    let first = tries.next().unwrap_or(Err(Reason { refusal: Refusal::NotOwned, detail: None }));
    first.or_else(|reason| tries.find(Result::is_ok).unwrap_or(Err(reason)))
}

/// A legal deed as a statement would give it, after its player's name.
pub fn words(game: &View<Now>, seat: Int<Now>, deed: Deed<Now>) -> String {
    words_with(game, seat, deed, &|_| None)
}

/// What stands for the copies of a place that is hidden. If that is empty, they are named by where they lie.
type Hidden<'h> = &'h dyn Fn(Int<Now>) -> Option<String>;

pub fn words_with(game: &View<Now>, seat: Int<Now>, deed: Deed<Now>, hidden: Hidden) -> String {
    let (names, action) = (&game.scenario.names, deed.told(game));
    let object = match action {
        Action::Attack(other) | Action::Wake(other) => names.player(other),
        Action::Move(room) => names.room(room),
        Action::Use(Usable::Thing(thing), ..) | Action::Create(thing) | Action::Buy(thing) => {
            names.thing(thing)
        }
        Action::Use(Usable::Ordinance(ordinance), ..) => names.ordinance(ordinance),
        Action::Vote(proposal, _) => names.proposal(proposal),
        Action::Spend(macks) => return format!("spend {macks}"),
        Action::StandDown | Action::Stop | Action::Sleep | Action::LevelUp => {
            return action.verb().word().to_owned();
        }
    };
    let mut words = format!("{} {}", action.verb().word(), quoted(&object));
    match action {
        Action::Vote(_, in_favour) => words += if in_favour { " for" } else { " against" },
        Action::Use(usable, target, amount) => {
            words.extend(target.map(|it| format!(" on {}", quoted(&names.player(it)))));
            let mut given = Vec::from_iter(amount.map(|it| it.to_string()));
            if let Arguments::At(record) = deed.arguments {
                let using = Using::new(game, seat, usable, deed.names(), record);
                let all = using.procedure.takes.iter().enumerate();
                given.extend(all.map(|(at, it)| {
                    format!("{} = {}", quoted(&it.name), argument(&using, game, at, hidden))
                }));
            }
            words.extend((!given.is_empty()).then(|| format!(" with {}", given.join(", "))));
        }
        _ => {}
    }
    words
}

/// Copies are named by their kinds, unless that would mean others that are not like them.
pub(super) fn argument(using: &Using<Now>, game: &View<Now>, at: usize, hidden: Hidden) -> String {
    let (parameter, value) = (&using.procedure.takes[at], using.value(game, at).get());
    let members =
        if parameter.count.is_some() { gathered::members(game, value) } else { vec![value] };
    let kind_will_do = |&copy: &f64| {
        let (copy, mut are_alike) = (Int::from(copy as i64), Vec::new());
        using.each_member(game, at, &mut |member| {
            if table::kind_of(member.to_int()).is(table::kind_of(copy)).get() {
                are_alike.push(table::are_alike(game, [member.to_int(), copy]).get());
            }
            Ok(())
        });
        // In a set, a kind can stand for any of its copies, and else for the first.
        are_alike.iter().take(if parameter.count.is_some() { usize::MAX } else { 1 }).all(|&it| it)
    };
    let by_place = parameter.member == Type::Copy && !members.iter().all(kind_will_do);
    let is_copy =
        |member: f64| parameter.member == Type::Copy && member >= 0.0 && table::is_kept(game);
    let each = members.iter().map(|&it| {
        match is_copy(it)
            .then(|| hidden(table::place(game, table::row_of((it as i64).into()))))
            .flatten()
        {
            Some(words) if !words.is_empty() => words,
            None if !by_place => expression(game, &Shown::of(game, it, parameter.member)),
            _ => place_of(game, it),
        }
    });
    let words = each.collect::<Vec<_>>().join(", ");
    if parameter.count.is_some() { format!("[{words}]") } else { words }
}

fn expression(game: &View<Now>, shown: &Shown) -> String {
    match *shown {
        Shown::Set(ref members) => format!(
            "[{}]",
            members.iter().map(|it| expression(game, it)).collect::<Vec<_>>().join(", ")
        ),
        Shown::One(Reading::Number(number)) => number.to_string(),
        Shown::One(Reading::Pile(pile)) => holder(game, Keeper::Pile(pile)),
        Shown::One(reading) => quoted(&reading.in_words(game.scenario)).into(),
    }
}

fn holder(game: &View<Now>, keeper: Keeper) -> String {
    let names = &game.scenario.names;
    let (owner, field) = match keeper {
        Keeper::Player(player) => (names.player(player), "things".into()),
        Keeper::Room(room) => (names.room(room), "things".into()),
        Keeper::Pile(PileAt { pile, owner }) => match game.scenario.pile(pile).owner {
            Owner::Player => (names.players.name(owner), names.pile(pile)),
            Owner::Room => (names.rooms.name(owner), names.pile(pile)),
            Owner::Game | Owner::Talisman => return quoted(&names.pile(pile)).into(),
        },
    };
    format!("{}.{}", quoted(&owner), quoted(&field))
}

fn place_of(game: &View<Now>, copy: f64) -> String {
    let row = table::row_of((copy as i64).into());
    let (place, mut rows) = (table::place(game, row), Vec::new());
    table::each(game, place, |row| rows.push(row.get()));
    let keeper =
        piles::keeper_of(game, place).map(|keeper| holder(game, keeper)).unwrap_or_default();
    format!("{keeper}[{}]", 1 + rows.iter().take_while(|&&it| it != row.get()).count())
}
