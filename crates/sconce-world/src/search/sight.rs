//! What a player sees of actions and words, as digests that are equal where they look the same (M11.2).

use sconce_scenario::{Action, Type, Usable, named};

use crate::clauses::choices::Pick;
use crate::clauses::copies::{piles, table};
use crate::clauses::language::gathered;
use crate::clauses::views::{mix, of_copy, view};
use crate::machine::scratch::VALUES;
use crate::machine::*;
use crate::state::*;

/// The digest of passing.
pub const PASS: u64 = 0;

/// An action with its object, its amount and its arguments, as far as a player sees them.
#[inline]
pub fn of_action(
    game: &View<Now>,
    viewer: Int<Now>,
    actor: Int<Now>,
    action: Action<(), ()>,
    [object, amount, record]: [Int<Now>; 3],
) -> u64 {
    let thing = match action {
        Action::Use(Usable::Thing(thing), ..) | Action::Create(thing) | Action::Buy(thing) => {
            thing.0
        }
        Action::Use(Usable::Ordinance(ordinance), ..) => ordinance.0,
        Action::Vote(proposal, in_favour) => 2 * proposal.0 + u32::from(in_favour),
        _ => 0,
    };
    let (digest, is_own) =
        (mix(action.verb() as u64, u64::from(thing) << 8), viewer.is(actor).get());
    let Action::Use(usable, target, with) = action else {
        return mix(
            digest,
            if matches!(action, Action::Attack(()) | Action::Wake(()) | Action::Move(())) {
                object.get() as u64
            } else {
                0
            },
        );
    };
    let procedure = game.scenario.procedure(usable);
    if procedure.is_secret && !is_own {
        return digest;
    }
    let of_member = |digest, value: f64, kind: Type| match table::row_of(named::<Now>(value.into()))
    {
        row if kind != Type::Copy || row.get() == 0 => mix(digest, value.to_bits()),
        row if piles::is_seen(game, table::place(game, row), viewer).get() => {
            of_copy(game, viewer, digest, row)
        }
        _ => mix(digest, 1),
    };
    let given = [target.map(|()| object), with.map(|_| amount)]
        .into_iter()
        .flatten()
        .fold(digest, |digest, it| mix(digest, it.get() as u64));
    procedure.takes.iter().enumerate().fold(given, |digest, (at, parameter)| {
        let value = game.load(VALUES.entry, record + at).as_bits_of_real().get();
        match (&parameter.count, parameter.member) {
            (Some(_), member) | (None, Type::Set(&member)) => mix(
                digest,
                gathered::members(game, value)
                    .into_iter()
                    .fold(0, |sum: u64, it| sum.wrapping_add(of_member(0, it, member))),
            ),
            (None, member) => of_member(digest, value, member),
        }
    })
}

/// Whether any of an action's arguments is a copy that this player does not see.
pub fn has_hidden_argument(
    game: &View<Now>,
    viewer: Int<Now>,
    action: Action<(), ()>,
    record: Int<Now>,
) -> bool {
    let Action::Use(usable, ..) = action else { return false };
    let is_hidden = |value: f64| {
        let row = table::row_of(named::<Now>(value.into()));
        row.get() != 0 && !piles::is_seen(game, table::place(game, row), viewer).get()
    };
    game.scenario.procedure(usable).takes.iter().enumerate().any(|(at, parameter)| {
        let value = game.load(VALUES.entry, record + at).as_bits_of_real().get();
        match (&parameter.count, parameter.member) {
            (Some(_), Type::Copy) | (None, Type::Set(&Type::Copy)) => {
                gathered::members(game, value).into_iter().any(is_hidden)
            }
            (None, Type::Copy) => is_hidden(value),
            _ => false,
        }
    })
}

/// The action of each of a player's choices, and its digest for this viewer. Passing comes last.
pub fn of_choices<'a>(
    game: &'a View<Now>,
    viewer: Int<Now>,
    choices: Choices,
) -> impl Iterator<Item = (Option<Action<(), ()>>, u64)> + 'a {
    let actions = if choices.kind == Decision::Business {
        &game.plan.minds.business
    } else {
        &game.plan.lines.actions
    };
    let each = (0..choices.count as i64).map(move |at| {
        let pick = Pick::found(game, (choices.start + at * i64::from(Pick::<Now>::SIZE)).into());
        let action = actions[pick.action.get() as usize];
        (
            Some(action),
            of_action(game, viewer, choices.seat, action, [pick.object, pick.amount, pick.record]),
        )
    });
    each.chain(choices.may_pass.then_some((None, PASS)))
}

/// All that one player has been shown in a stage.
#[derive(Clone, Default)]
pub struct Heard {
    pub digest: u64,
    /// Who took each action, and its digest.
    pub actions: Vec<(i64, u64)>,
}

impl Heard {
    pub fn add(&mut self, game: &View<Now>, viewer: Int<Now>, sight: Sight) {
        match sight {
            Sight::Action(actor, action, parts) => {
                let digest = of_action(game, viewer, actor, action, parts);
                self.actions.push((actor.get(), digest));
                self.digest = mix(mix(self.digest, actor.get() as u64), digest);
            }
            Sight::Words(to, words) if to.is_none_or(|to| to.is(viewer).get()) => {
                self.digest = mix(self.digest, words)
            }
            Sight::Words(..) => {}
        }
    }

    /// With the view that the player now has.
    pub fn and_view(&self, game: &View<Now>, viewer: Int<Now>) -> u64 {
        mix(self.digest, view(game, viewer))
    }
}
