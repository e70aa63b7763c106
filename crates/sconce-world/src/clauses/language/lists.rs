//! Running a list of steps: a trigger (L6), a replacement (L7), or what a thing, a law or a proposal does.

use sconce_rules::limits;
use sconce_scenario::{Hook, ListId, Steps, Verb};
use smallvec::SmallVec;

use super::frame::Frame;
use super::steps::{self, Run};
use crate::clauses::hooks::{self, Names, fate};
use crate::clauses::{merging, players};
use crate::machine::scratch::deed;
use crate::machine::*;
use crate::state::Account;

impl<'a, M: Machine> Run<'a, '_, M> {
    #[inline(always)]
    fn new(
        game: &View<'a, M>,
        list: &Steps,
        own: Option<Int<M>>,
        cause: Int<M>,
        names: Names<M>,
    ) -> Self {
        let mut frame = Frame::new(game, own, list.slots, names);
        frame.cause = cause;
        frame.draw_under(list.key);
        let (fate, has_fired) = (game.variable(fate::HAPPENS), game.variable_of(Flag::from(false)));
        Self { frame, may_redirect: false.into(), fate, has_fired }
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
    run_steps(game, list, &Run::new(game, list, own, cause, names));
}

fn run_steps<'p, M: Machine>(game: &View<M>, list: &'p Steps, run: &Run<'_, 'p, M>) {
    let (frame, span) = (&run.frame, merging::begin(game));
    game.until_done(|| {
        list.steps.iter().enumerate().try_for_each(|(at, step)| {
            merging::on_state(game, (span, at), || {
                let read_later = (0..).zip(&list.read_until).filter(move |&(_, &until)| at < until);
                read_later.map(|(slot, _)| frame.named(slot).get())
            });
            game.leave_if(game.has_failed(), Exit::Done)?;
            frame.place.set(Some(&step.place));
            steps::run(game, step, run)
        })
    });
    frame.remember_runs(game);
    if let Some(number) = list.number.filter(|_| game.plan.keeps_books) {
        let own = frame.own.unwrap_or(NOBODY.into());
        game.when(run.has_fired.get(), || game.book(own, (number.into(), Account::Fired), 1));
    }
}

/// Runs the trigger at this place in the queue.
pub fn run_trigger<M: Machine>(game: &View<M>, list: ListId, at: Int<M>) {
    let (hook, queued) =
        (game.plan.lists[list].hook.expect("it is a trigger"), |field| game.load(field, at));
    let (units, most) = (queued(deed::AMOUNT), limits::WEALTH * hook.parts());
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
    };
    let own = players::seated(game, queued(deed::OWN));
    run(game, &game.scenario.rulebook.lists[list], Some(own), queued(deed::CAUSE), names);
}

/// Raises the event with which a deed begins. Its lists would be the first in the queue, so they run at once.
#[inline]
pub fn open_deed_with<M: Machine>(game: &View<M>, seat: Int<M>, hook: Hook) {
    // Many lists would make one routine too large.
    const MOST_AT_ONCE: usize = 12;
    if game.scenario.rulebook.at(hook).len() > MOST_AT_ONCE {
        return hooks::raise(game, seat, hook, Names::none);
    }
    let held =
        |&(host, list)| (list, hooks::held(game, seat, host), hooks::cause_of(game, seat, host));
    let (lists, span) = (
        game.scenario.rulebook.at(hook).iter().map(held).collect::<SmallVec<[_; 4]>>(),
        merging::begin(game),
    );
    lists.iter().for_each(|&(list, copies, _)| {
        game.when(copies.above(0), || hooks::count_list(game, list))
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
