//! Using Talismans and Abilities, and performing Ordinances (4.2 to 4.4, L5).

use sconce_rules::{Permit, Refusal, Refusals, limits};
use sconce_scenario::{Check, OpenTo, RuleSource, Setting, Usable, in_units};

use super::actions::Deed;
use super::arguments::{self, Arguments, Using};
use super::combat::link;
use super::copies::handing::Way;
use super::copies::{piles, table};
use super::hooks::{self, Names};
use super::language::{evaluate, lists};
use super::luck::{Lot, Use};
use super::statutes::setting;
use super::{counts, dice, effects, modifiers, ongoing, players, sleep, spending, things};
use crate::machine::scratch::{VALUES, deed};
use crate::machine::*;
use crate::state::*;

/// The `copies` of a thing, with those in usable piles, or of an Ordinance that is performed.
pub fn copies<M: Machine>(game: &View<M>, seat: Int<M>, usable: Usable) -> Int<M> {
    let Usable::Thing(thing) = usable else { return 1.into() };
    let held = counts::copies(game, seat, thing.0.into());
    match arguments::has_copy(game, usable) {
        true => arguments::places_at_hand(game, seat)
            .skip(1)
            .fold(held, |sum, pile| sum + table::count_of(game, pile, thing.0.into())),
        false => held,
    }
}

/// An Ordinance that is `asked` can be performed in no other way (M7.7).
pub fn is_unasked<M: Machine>(game: &View<M>, usable: Usable) -> Flag<M> {
    match usable {
        Usable::Ordinance(id) if game.scenario.procedure(usable).is_asked => {
            game.register(deed::ASKED_FOR).is_not(id.0 + 1)
        }
        _ => false.into(),
    }
}

/// A living, awake player may use each kind of Talisman they hold, and perform each Ordinance of their
/// room, once a period (4.2), or as its `open_to`, `uses` and `cooldown` say.
#[inline]
pub fn refusals<M: Machine>(game: &View<M>, seat: Int<M>, usable: Usable) -> Refusals<M> {
    let (at_hand, permit) = match usable {
        Usable::Thing(_) => {
            (Refusal::NotOwned.when(copies(game, seat, usable).is(0)), Permit::Talismans)
        }
        Usable::Ordinance(id) => {
            let is_here =
                players::room(game, seat).is_among(&game.scenario.ordinances[id.index()].rooms);
            (Refusal::NotHere.when(!is_here), Permit::Ordinances)
        }
    };
    let procedure = game.scenario.procedure(usable);
    let unable = match procedure.open_to {
        OpenTo::Awake => sleep::unless_awake(game, seat),
        OpenTo::Living => Refusal::Dead.when(!players::is_alive(game, seat)),
        OpenTo::Anyone => Refusal::Dead.when(!players::is_present(game, seat)),
    };
    game.first_of(unable | at_hand, || {
        let used = counts::mark(game, Some(seat), Mark::Used(usable));
        let uses = procedure.uses.as_ref().map_or(1.into(), |uses| {
            let copies =
                (copies(game, seat, usable) + used * procedure.copies_used_up).min(u32::MAX);
            in_units(
                evaluate::formula(game, uses, Some(seat), Names { copies, ..Names::none() }),
                1,
            )
            .clamp(0, limits::AMOUNT)
        });
        let is_cooling = counts::mark(game, Some(seat), Mark::Cooling(usable)).above(0);
        link::unless_free_to(game, seat, permit, procedure.in_combat)
            | Refusal::Already.when((used.at_least(uses) & !procedure.is_unlimited) | is_cooling)
            | Refusal::Forbidden.when(is_unasked(game, usable))
            | spending::refusals_to_pay(game, seat, procedure.cost)
    })
}

/// An amount must be in its range.
#[inline(always)]
pub fn refusals_of_amount<M: Machine>(
    game: &View<M>,
    usable: Usable,
    amount: Int<M>,
) -> Refusals<M> {
    let range = game.scenario.procedure(usable).amount.iter();
    Refusal::OutOfRange.when(
        range.fold(false.into(), |_, range| {
            amount.below(*range.start()) | amount.above(*range.end())
        }),
    )
}

/// Its arguments must be in their sets, and its `requires` must hold. Those are read only if the target
/// and the amount are right (L5, M7.3).
pub fn refusals_of_requirement<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    usable: Usable,
    deed: Deed<M>,
) -> Refusals<M> {
    let procedure = game.scenario.procedure(usable);
    let using = |record| Using::new(game, seat, usable, deed.names(), record);
    let can_finish = |record| {
        Refusal::Forbidden
            .when(!using(record).first_copy(game, |using| using.can_finish(game, 0)).1)
    };
    match deed.arguments {
        Arguments::Unread => Refusals::none(),
        Arguments::At(record) => game.first_of(
            Refusal::BadTarget.when(using(record).first_stray(game).at_least(0)),
            || {
                Refusal::Forbidden
                    .when(!using(record).first_copy(game, |using| using.meets_requirement(game)).1)
            },
        ),
        Arguments::Any
            if procedure.takes.is_empty()
                && procedure.requires.is_none()
                && deed.this.known() == Some(NOBODY.into()) =>
        {
            Refusals::none()
        }
        Arguments::Any if procedure.takes.is_empty() => can_finish(0.into()),
        Arguments::Any => {
            game.restoring(VALUES, || can_finish(arguments::new_record(game, procedure)))
        }
    }
}

/// Pay its `cost`; roll its `check`; apply its `target` effects, its `user` effects and its `steps`;
/// begin it, if `ongoing`; lose one copy, if `consumed`. A failed check skips the middle (4.3).
pub fn employ<M: Machine>(game: &View<M>, seat: Int<M>, usable: Usable, deed: Deed<M>) {
    let record = if let Arguments::At(record) = deed.arguments { record } else { 0.into() };
    let mut using = Using::new(game, seat, usable, deed.names(), record);
    if arguments::has_copy(game, usable) {
        using.names.this = using.first_copy(game, |using| using.meets_requirement(game)).0;
    }
    hooks::doing(game, Cause::Use(usable).code(), Some(seat), || carry_out(game, using));
}

fn carry_out<M: Machine>(game: &View<M>, using: Using<M>) {
    let (Using { seat, usable, names, .. }, arguments) = (using, using.values(game));
    let (procedure, room, cause) =
        (game.scenario.procedure(usable), players::room(game, seat), Cause::Use(usable));
    game.book(seat, (Book::Met, cause.code()), 1);
    let earlier_uses = mark_use(game, seat, usable);
    let paid = spending::pay(game, seat, procedure.cost, cause);
    game.tell(|| Event::Used {
        player: game.id(seat),
        usable,
        target: game.id_if_any(names.other),
        amount: names.amount.exists().get().then(|| names.amount.get() as i32),
        arguments: using.shown(game),
        paid: paid.get(),
    });
    let passed = procedure
        .check
        .map_or(true.into(), |check| passes(game, seat, (usable, earlier_uses), check));
    let run = |list: Option<usize>| {
        let source = match usable {
            Usable::Thing(id) => RuleSource::Thing(id),
            Usable::Ordinance(id) => RuleSource::Ordinance(id),
        };
        if let Some(list) = list {
            let names = Names { copies: copies(game, seat, usable), ..names };
            lists::run_with(
                game,
                &game.scenario.rulebook.lists[list],
                (Some(seat), Cause::Rule(source).code()),
                names,
                &arguments,
            );
        }
    };
    let succeed = || {
        if procedure.targets.is_some() {
            effects::apply_all(game, names.other, &procedure.target, cause.code(), Some(seat));
        }
        effects::apply_all(game, seat, &procedure.user, cause.code(), None);
        run(procedure.steps);
        match usable {
            Usable::Ordinance(id) if game.scenario.ordinances[id.index()].ongoing => {
                ongoing::begin(game, seat, id, room)
            }
            _ => {}
        }
    };
    game.when_else(passed, succeed, || run(procedure.failure));
    if let Usable::Thing(talisman) = usable
        && game.scenario.thing(talisman).consumed
    {
        game.when(copies(game, seat, usable).above(0), || {
            game.tell(|| Event::Consumed { player: game.id(seat), talisman });
            match arguments::has_copy(game, usable) {
                true => consume(game, using),
                false => things::lose(game, seat, talisman.0.into(), 1.into()),
            }
        });
    }
}

/// The copy that was used goes, if it is still at hand. Otherwise another does.
fn consume<M: Machine>(game: &View<M>, using: Using<M>) {
    let (used, is_at_hand) = using.first_copy(game, |_| true.into());
    let any = || Using { names: Names::none(), ..using }.first_copy(game, |_| true.into()).0;
    let row = table::row_of(game.either(is_at_hand, || used, any));
    let place = table::place(game, row);
    game.when_else(
        piles::is_pile(game, place),
        || Way { from: Some(Keeper::Pile(place)), to: None, under: false }.hand_copy(game, row),
        || Way::from(using.seat).hand_copy(game, row),
    );
}

/// Counts a use, and returns how many came before it this period.
fn mark_use<M: Machine>(game: &View<M>, seat: Int<M>, usable: Usable) -> Int<M> {
    let earlier = counts::mark(game, Some(seat), Mark::Used(usable));
    // Without a limit, only the luck of a check needs the count.
    let procedure = game.scenario.procedure(usable);
    if !procedure.is_unlimited || (procedure.check.is_some() && game.plan.counts_draws()) {
        counts::set_mark(game, Some(seat), Mark::Used(usable), earlier + 1);
    }
    if let Some(periods) = procedure.cooldown {
        counts::set_mark(game, Some(seat), Mark::Cooling(usable), (periods + 1).into());
    }
    earlier
}

/// A check rolls `dice` dice with as many sides as an effective attribute (4.4).
fn passes<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    (usable, earlier): (Usable, Int<M>),
    check: Check,
) -> Flag<M> {
    let dice = [setting(game, Setting::Dice), modifiers::attribute(game, seat, check.attribute)];
    let (lot, told) = (Lot { earlier, ..Lot::new(Use::Check(usable), seat, 0) }, game.told());
    let passed = dice::roll(game, lot, dice, Cause::Use(usable).code()).at_least(check.at_least);
    if let Some(game) = game.listener() {
        let roll = Box::new(dice::take_rolls(game, told).remove(0));
        game.tell(|| Event::Checked { roll, check, passed: passed.get() });
    }
    passed
}
