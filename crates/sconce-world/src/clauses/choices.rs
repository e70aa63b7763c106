//! The one list of a player's legal actions, each with all that it takes.

use sconce_rules::{ProposalId, ThingId};
use sconce_scenario::{Action, Problem, ThingKind};

use super::actions::{self, Deed};
use super::arguments::{self, Arguments, Using, chosen};
use super::copies::table;
use super::hooks::Names;
use super::rooms::{By, Near};
use super::{exits, players, rooms};
use crate::machine::scratch::{FOUND, VALUES};
use crate::machine::*;

/// A deed whose action is known only by its place among the plan's.
#[derive(Clone, Copy)]
pub struct Pick<M> {
    pub action: Int<M>,
    pub object: Int<M>,
    pub amount: Int<M>,
    /// The row of the copy that it uses. With 0 it uses the first that will do.
    pub this: Int<M>,
    pub record: Int<M>,
}

impl<M: Machine> Pick<M> {
    /// How many entries one takes on [`FOUND`].
    pub const SIZE: i32 = 3;

    pub fn of(
        action: impl Into<Int<M>>,
        Deed { object, amount, this, arguments, .. }: Deed<M>,
    ) -> Self {
        let record = if let Arguments::At(record) = arguments { record } else { 0.into() };
        Self { action: action.into(), object, amount, this: table::row_of(this), record }
    }

    /// Its action is the first entry.
    #[inline(always)]
    pub fn push(self, game: &View<M>) {
        let Self { action, object, amount, this, record } = self;
        game.push_all(FOUND, [action, (this << 32) + object, (amount << 32) + record]);
    }

    #[inline(always)]
    pub fn found(game: &View<M>, at: Int<M>) -> Self {
        let entry = |part: i32| game.load(FOUND.entry, at + part);
        let (second, third) = (entry(1), entry(2));
        Self {
            action: entry(0).within(0, u32::MAX.into()),
            object: second & u32::MAX,
            this: (second >> 32).within(0, u32::MAX.into()),
            amount: third >> 32,
            record: third & u32::MAX,
        }
    }

    /// Its deed, once its action is known.
    pub fn deed(self, game: &View<M>, action: Action<(), ()>) -> Deed<M> {
        let object = if action == Action::Move(()) {
            rooms::built(game, self.object)
        } else {
            players::seated(game, self.object)
        };
        let mut deed = Deed { object, amount: self.amount, ..Deed::new(action) };
        if let Action::Use(usable, ..) = action {
            if arguments::has_copy(game, usable) {
                deed.this = self.this.above(0).pick(table::value_of_any(game, self.this), NOBODY);
            }
            if !game.scenario.procedure(usable).takes.is_empty() {
                deed.arguments = Arguments::At(self.record);
            }
        }
        deed
    }
}

/// Shows `visit` all that an action could be aimed at, and perhaps more.
pub fn each_object<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    action: Action<(), ()>,
    by: By,
    mut visit: impl FnMut(Int<M>),
) {
    match (action, Deed::new(action).targets(game)) {
        (Action::Move(()), _) => {
            let exits = exits::Open::to(game, seat);
            game.repeat(0, exits.count, |place| visit(exits.nth(game, place)))
        }
        (_, Some(targets)) => {
            Near::with(game, players::room(game, seat), (targets.reach, by), |near| {
                near.each(game, visit)
            })
        }
        (_, None) => visit(0.into()),
    }
}

/// Shows `visit` each legal way for a player to take one action. Of a range of more than a hundred
/// amounts, only the first 99 and the last are shown.
fn each_legal<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    action: Action<(), ()>,
    visit: &mut dyn FnMut(Deed<M>),
) {
    let procedure = if let Action::Use(usable, ..) = action {
        Some((usable, game.scenario.procedure(usable)))
    } else {
        None
    };
    let amounts: Vec<_> = procedure.map_or(vec![None], |it| it.1.listed_amounts().collect());
    let mut judge = |deed: Deed<M>| {
        let is_legal = |deed| {
            (actions::refusals_of_relation(game, seat, deed)
                | actions::refusals_of_object(game, seat, deed))
            .is_empty()
        };
        let Some((usable, procedure)) = procedure.filter(|it| !it.1.takes.is_empty()) else {
            return game.when(is_legal(deed), || visit(deed));
        };
        game.when(is_legal(Deed { arguments: Arguments::Unread, ..deed }), || {
            let using = Using::new(
                game,
                seat,
                usable,
                deed.names(),
                arguments::new_record(game, procedure),
            );
            let (this, has_copy) = using.first_copy(game, |using| {
                game.or((!arguments::has_copy(game, usable)).into(), || using.can_finish(game, 0))
            });
            let using = Using { names: Names { this, ..using.names }, ..using };
            game.when(has_copy, || {
                using.each_choice(game, 0, &mut || {
                    let record = arguments::new_record(game, procedure);
                    (0..procedure.takes.len()).for_each(|at| {
                        game.store(
                            VALUES.entry,
                            record + at,
                            game.load(VALUES.entry, using.record + at),
                        )
                    });
                    game.when(rooms::may_look_at(game, 10.into(), None), || {
                        visit(Deed { this, arguments: Arguments::At(record), ..deed })
                    });
                })
            });
        })
    };
    game.when(
        game.and(!game.has_ended(), || actions::refusals_of_actor(game, seat, action).is_empty()),
        || {
            each_object(game, seat, action, By::Definition, |object| {
                game.repeat(0, amounts.len(), |at| {
                    let amount = game
                        .look_up(at, amounts.len(), |at| amounts[at as usize].unwrap_or(0).into());
                    judge(Deed { object, amount, ..Deed::new(action) })
                })
            })
        },
    );
}

/// Pushes each legal way to take the action at this place among the plan's.
pub fn push_legal<M: Machine>(game: &View<M>, seat: Int<M>, place: usize) {
    let action = game.plan.lines.actions[place];
    each_legal(game, seat, action, &mut |deed| Pick::of(place, deed).push(game));
}

/// One of the picks that `fill` pushes, each as likely, and whether there is any.
pub fn draw<M: Machine>(game: &View<M>, seat: Int<M>, fill: impl FnOnce()) -> (Pick<M>, Flag<M>) {
    game.with_pushed(FOUND, fill, |start, end| {
        game.reserve(FOUND.entry, start + Pick::<M>::SIZE);
        game.when(end.is(start), || {
            game.repeat(0, Pick::<M>::SIZE, |part| game.store(FOUND.entry, start + part, 0))
        });
        let drawn = chosen::draw(game, seat, (end - start) / Pick::<M>::SIZE);
        (Pick::found(game, start + drawn * Pick::<M>::SIZE), end.above(start))
    })
}

/// Each legal way to take an action. The listing has a limit of its own, past which the game fails.
pub fn legal_ways(game: &View<Now>, seat: Int<Now>, action: Action<(), ()>) -> Vec<Deed<Now>> {
    let mut legal = Vec::new();
    let (_, failure) = game.aside(|| each_legal(game, seat, action, &mut |deed| legal.push(deed)));
    if let Some(problem) = failure {
        let name = game.scenario.names.player(game.id(seat));
        let cause = format!("{name} has too many legal actions to list");
        let fix = "narrow what an action takes, with a smaller set or `count`";
        game.fail_now(if problem.place.is_some() { problem } else { Problem::new(cause).fix(fix) });
    }
    legal
}

/// Every action that a player may take now. `spend 1` stands for every spend.
pub fn legal(game: &View<Now>, seat: Int<Now>) -> Vec<Deed<Now>> {
    let (scenario, lines) = (game.scenario, &game.plan.lines);
    let things = |kind| scenario.things_of(kind).map(ThingId);
    let votes = (0..scenario.proposals.len() as u32)
        .flat_map(|id| [true, false].map(|side| Action::Vote(ProposalId(id), side)));
    let (built_in, using) = lines.actions.split_at(lines.uses().start);
    let actions = (built_in[..3].iter().chain(using).chain(&built_in[3..]).copied())
        .chain([Action::LevelUp].into_iter().chain(things(ThingKind::Ability).map(Action::Create)))
        .chain([Action::Spend(1)].into_iter().chain(things(ThingKind::Talisman).map(Action::Buy)))
        .chain(votes);
    actions.flat_map(|action| legal_ways(game, seat, action)).collect()
}
