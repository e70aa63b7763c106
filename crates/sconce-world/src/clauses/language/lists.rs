//! Running a list of steps: a trigger (L6), a replacement (L7), or what a thing, a law or a proposal does.

use sconce_rules::limits;
use sconce_scenario::{Gauge, Hook, ListId, Steps, Verb, slot};
use smallvec::SmallVec;

use super::frame::Frame;
use super::steps::{self, Run};
use crate::clauses::hooks::{self, Names, fate};
use crate::clauses::{merging, players, runaway};
use crate::machine::scratch::{FOUND, VALUES, deed};
use crate::machine::*;
use crate::plan::has_doer;
use crate::state::Book;

impl<'a, 'p, M: Machine> Run<'a, 'p, M> {
    #[inline(always)]
    fn new(
        game: &View<'a, M>,
        list: &'p Steps,
        own: Option<Int<M>>,
        cause: Int<M>,
        names: Names<M>,
    ) -> Self {
        let mut frame = Frame::new(game, own, list.slots, names);
        frame.cause = cause;
        frame.draw_under(list.key);
        frame.allow_writing(game, &list.written);
        let (fate, has_fired) = (game.variable(fate::HAPPENS), game.variable_of(Flag::from(false)));
        Self { list, frame, may_redirect: false.into(), fate, has_fired }
    }
}

/// Runs a list from top to bottom.
pub fn run<M: Machine>(
    game: &View<M>,
    list: &Steps,
    own: Option<Int<M>>,
    cause: Int<M>,
    names: Names<M>,
) {
    run_with(game, list, (own, cause), names, &[]);
}

/// The same for an action, with the values of its arguments.
pub fn run_with<M: Machine>(
    game: &View<M>,
    list: &Steps,
    (own, cause): (Option<Int<M>>, Int<M>),
    names: Names<M>,
    arguments: &[Real<M>],
) {
    let run = Run::new(game, list, own, cause, names);
    (slot::FIRST_FREE..).zip(arguments).for_each(|(slot, &value)| run.frame.name(slot, value));
    run_steps(game, list, &run);
}

fn run_steps<'p, M: Machine>(game: &View<M>, list: &'p Steps, run: &Run<'_, 'p, M>) {
    let (frame, span) = (&run.frame, merging::begin(game));
    let run_all = || {
        game.until_done(|| {
            let mut played = 0;
            list.steps.iter().enumerate().try_for_each(|(at, step)| {
                if at < played {
                    return Ok(());
                }
                merging::on_state(game, (span, at), || {
                    let read_later =
                        (0..).zip(&list.read_until).filter(move |&(_, &until)| at < until);
                    read_later.map(|(slot, _)| frame.named(slot).get())
                });
                played = at + merging::roll_together(game, (list, at), frame);
                if at < played { Ok(()) } else { steps::run(game, step, run) }
            })
        })
    };
    hooks::doing(game, frame.cause, frame.own, || {
        match list.number.is_none_or(|it| game.plan.lists[it].gathers) {
            true => game.restoring(FOUND, || game.restoring(VALUES, run_all)),
            false => run_all(),
        }
    });
    frame.remember_runs(game);
    if let Some(number) = list.number.filter(|_| game.plan.keeps_books) {
        let own = frame.own.unwrap_or(NOBODY.into());
        game.when(run.has_fired.get(), || game.book(own, (Book::Fired, number.into()), 1));
    }
}

/// Runs the trigger at this place in the queue.
pub fn run_trigger<M: Machine>(game: &View<M>, list: ListId, at: Int<M>) {
    let (hook, queued) =
        (game.plan.lists[list].hook.expect("it is a trigger"), |field| game.load(field, at));
    // `damage::bounded` and the limits on traits keep a blow far below this, so its halves and quarters stay whole numbers.
    const MOST_DAMAGE: i64 = 1 << 40;
    let is_damage = matches!(hook, Hook::DealDamage | Hook::TakeDamage);
    let most = if is_damage { MOST_DAMAGE } else { limits::WEALTH };
    let (units, most) = (queued(deed::AMOUNT), most * hook.parts());
    let may_lack_amount =
        matches!(hook, Hook::Action(Verb::Use | Verb::Perform)) || game.now().is_some();
    let has_amount = units.is_not(Names::<M>::NO_AMOUNT) | !may_lack_amount;
    let names = Names {
        other: queued(deed::OTHER),
        amount: has_amount
            .pick(units, 0)
            .within(-most, most)
            .over(hook.parts())
            .only_if(has_amount),
        detail: queued(deed::DETAIL),
        flag: queued(deed::FLAG).is_not(0),
        copies: queued(deed::COPIES),
        extra: queued(deed::EXTRA).over(if has_doer(hook) { 1 } else { Gauge::Health.parts() }),
        attacking: queued(deed::ATTACKING).is_not(0),
        this: queued(deed::THIS),
    };
    let own = players::seated(game, queued(deed::OWN));
    run(game, &game.scenario.rulebook.lists[list], Some(own), queued(deed::CAUSE), names);
}

/// Raises the event with which a deed begins. Its lists would be the first in the queue, so they run at once.
#[inline]
pub fn open_deed_with<M: Machine>(game: &View<M>, seat: Int<M>, hook: Hook) {
    // Many lists would make one routine too large.
    const MOST_AT_ONCE: usize = 12;
    let filed = game.scenario.rulebook.at(hook);
    if filed.len() > MOST_AT_ONCE || filed.iter().any(|it| hooks::is_for_each_copy(game, it.0)) {
        return hooks::raise(game, seat, hook, Names::none);
    }
    let held =
        |&(host, list)| (list, hooks::held(game, seat, host), hooks::cause_of(game, seat, host));
    let (lists, span) = (
        game.scenario.rulebook.at(hook).iter().map(held).collect::<SmallVec<[_; 4]>>(),
        merging::begin(game),
    );
    lists.iter().for_each(|&(list, copies, _)| {
        game.when(copies.above(0), || runaway::count_list(game, list))
    });
    for (list, copies, cause) in lists {
        game.when(copies.above(0), || {
            run(
                game,
                &game.scenario.rulebook.lists[list],
                Some(seat),
                cause,
                Names { copies, ..Names::none() },
            );
            merging::on_state(game, (span, list), || [game.register(deed::LISTS).get() as f64]);
        });
    }
}

/// Runs a replacement, whose `amount` comes and goes in its units. It leaves its fate in a register.
pub fn run_replacement<M: Machine>(
    game: &View<M>,
    list: ListId,
    (own, cause): (Int<M>, Int<M>),
    (amount, names): (Int<M>, Names<M>),
    may_redirect: Flag<M>,
) -> Int<M> {
    let (plan, list) = (game.plan.lists[list], &game.scenario.rulebook.lists[list]);
    let names = plan.hook.map_or(names, |hook| hooks::with_doer(game, hook, names));
    let mut run = Run { may_redirect, ..Run::new(game, list, Some(own), cause, names) };
    run.frame.amount = Some((game.variable(amount), plan.hook.map_or(1, Hook::parts)));
    run_steps(game, list, &run);
    if plan.stops_event {
        game.set_register(
            deed::FATE,
            run.fate.get().is(fate::DONE).pick(fate::HAPPENS, run.fate.get()),
        );
    }
    run.frame.amount.map_or(amount, |(amount, _)| amount.get())
}
