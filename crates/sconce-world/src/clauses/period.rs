//! What happens in each step of a period (section 6, L9). `state/steps.rs` has their order.
//!
//! A step has a part for each seat, which threads can share, between two parts for the whole trial.

use sconce_rules::{LawId, limits};
use sconce_scenario::{Formula, Hook, Law, ListId, Owner, Problem, RuleSource};

use super::combat::disengage;
use super::copies::{handing, piles, table};
use super::hooks::{self, Names};
use super::language::{evaluate, lists};
use super::policies::{business, figures};
use super::{
    counts, kept_luck, merging, minds, modifiers, one_by_one, players, recovery, rooms, statutes,
    turns, votes,
};
use crate::machine::scratch::{UNSETTLED, playout};
use crate::machine::*;
use crate::plan::{Plan, Spread};
use crate::state::*;

/// Shows `visit` each of the trials that are playing, of which there are so many, unless it is over.
pub fn each_trial<M: Machine>(game: &View<M>, trials: Int<M>, visit: impl Fn(&View<M>)) {
    let playing = one_word(PLAYING, [0, u16::MAX.into()]);
    kept_luck::count_rows_among_playing(game);
    game.repeat(0, trials, |place| {
        let game = &game.of_trial(game.load(playing, place));
        kept_luck::note_place(game, place);
        game.when(!game.is_over(), || visit(game));
    });
}

/// Whether `next until` has yet to see its condition hold, or `settle` everyone out of combat.
pub fn is_unsettled<M: Machine>(game: &View<M>, until: Option<&Formula>) -> Flag<M> {
    let Some(condition) = until else {
        let any = game.variable(0);
        players::each(game, |seat| any.set(any.get() | game.get(Link::BITS, seat)));
        return any.get().is_not(0);
    };
    !evaluate::formula_holds(game, condition, None, Names::none())
}

/// Lists the trials that are unsettled, and tells how many they are.
pub fn list_unsettled<M: Machine>(
    game: &View<M>,
    trials: Int<M>,
    until: Option<&Formula>,
) -> Int<M> {
    let listed = game.variable(0);
    game.reserve(UNSETTLED, trials + 1);
    each_trial(game, trials, |game| {
        game.store(UNSETTLED, listed.get(), game.trial);
        listed.set(listed.get() + is_unsettled(game, until).count());
    });
    listed.get()
}

/// Plays a whole step of a trial that is not over, on one thread.
pub fn play<M: Machine>(game: &View<M>, step: Step) {
    let everyone = [0.into(), game.plan.players().into()];
    before_seats(game, step);
    match step {
        Step::Round(round) if is_ordered(game, round) => {
            turns::list(game, round, everyone);
            turns::play_listed(game, round);
        }
        Step::Round(round) => game.attempt(|| {
            game.rarely(is_near_the_limit(game.plan, round, game.own(Notes::HELD)), || {
                game.call(Family::ListTurns.of(round as u32), &everyone);
                game.call(Family::PlayTurns.of(round as u32), &[]);
                Err(Exit::Skip)
            })?;
            for_seats(game, step, everyone);
            Ok(())
        }),
        _ => for_seats(game, step, everyone),
    }
    after_seats(game, step);
}

/// Plays a lone trial on from the step at this place, until period `last` is open or the script would stop.
pub fn play_on<M: Machine>(game: &View<M>, first: Int<M>, last: Int<M>) {
    let first = game.variable(first);
    let play_period = || {
        for step in PERIOD.into_iter().filter(|&step| game.plan.rounds.plays(step)) {
            game.when(first.get().at_most(step.number()), || {
                _ = game.call(Family::EveryTrial.of(step.number()), &[1.into()])
            });
        }
        first.set(0);
        let work = (game.own(Notes::MEMBERS_SEEN) >> 2) + 8 * game.plan.players();
        game.set_register(playout::WORK, game.register(playout::WORK) + work);
        game.set_own(Notes::MEMBERS_SEEN, 0);
        let period = game.own(Progress::PERIOD);
        game.and(!game.is_over() & period.below(last), || match &game.plan.minds.ending.until {
            Some((until, from)) => {
                game.or(period.below(*from), || is_unsettled(game, until.as_ref()))
            }
            None => true.into(),
        })
    };
    game.repeat_while(play_period, || {});
}

/// Whether the order of a round's turns can matter, short of the limit on holdings.
#[inline]
fn is_ordered<M: Machine>(game: &View<M>, round: Round) -> bool {
    game.plan.rounds.spread(round, game.listener().is_some()) != Spread::Alone
}

/// Near the limit on holdings, it matters who does their business first.
#[inline]
fn is_near_the_limit<M: Machine>(plan: &Plan, round: Round, held: Int<M>) -> Flag<M> {
    held.above(limits::HELD - (plan.players() * plan.rounds.most_business) as i64)
        & (round == Round::Business)
}

/// The spread of a round that is about to be played.
pub fn spread(plan: &Plan, round: Round, notes: &Notes, is_heard: bool) -> Spread {
    match plan.rounds.spread(round, is_heard) {
        Spread::Room if notes.links_span != 0 => Spread::House,
        _ if is_near_the_limit::<Now>(plan, round, notes.held.into()).get() => Spread::House,
        spread => spread,
    }
}

pub fn before_seats<M: Machine>(game: &View<M>, step: Step) {
    if !matches!(step, Step::MorePicks | Step::OneByOne) {
        minds::begin_stage(game, Stage::Step(step));
    }
    match step {
        Step::Round(Round::FightEnds) => game.set_own(Notes::LINKS_SPAN, 0),
        Step::Round(round) => figures::work_out(game, round),
        Step::Setup => {
            game.call_out([], shuffle_piles);
            run_laws(game, |law| law.at_start);
        }
        Step::MorePicks => turns::pick_again(game),
        Step::OneByOne => one_by_one::play(game),
        Step::Laws => run_laws(game, |law| law.each_period),
        Step::Disengagement if hooks::has(game, Hook::FightEnd) => {}
        Step::Disengagement => {
            game.listener().into_iter().for_each(disengage::tell_of_endings);
            game.set_own(Notes::LINKS_SPAN, 0);
        }
        Step::Votes => game.when(game.own(Notes::HAS_VOTES).is_not(0), || {
            game.call_out([], |game, []| {
                votes::count(game);
                0
            });
        }),
        Step::Modifiers => {}
        Step::Opening => open(game),
    }
}

/// Whether a step that is no round has anything to do for each seat.
#[inline]
pub fn has_work_for_seats<M: Machine>(game: &View<M>, step: Step) -> Flag<M> {
    match step {
        Step::Setup | Step::MorePicks | Step::OneByOne | Step::Laws | Step::Votes => false.into(),
        Step::Round(Round::Business) => !one_by_one::applies(game),
        Step::Modifiers => game.own(Notes::SETTINGS_CHANGED).is_not(0),
        Step::Round(_) | Step::Disengagement | Step::Opening => true.into(),
    }
}

pub fn for_seats<M: Machine>(game: &View<M>, step: Step, seats @ [first, end]: [Int<M>; 2]) {
    game.when(has_work_for_seats(game, step), || match (step, game.listener()) {
        (Step::Round(Round::Business), Some(game)) => business::do_line_by_line(game),
        (Step::Round(Round::Recovery), Some(game))
            if !game.plan.rounds.has_rules_when_heard(Round::Recovery) =>
        {
            recovery::recover_part_by_part(game)
        }
        (Step::Round(round), _) => turns::play_in_any_order(game, round, seats),
        (Step::Disengagement, _) => {
            game.repeat(first, end, |seat| disengage::after_the_period(game, seat))
        }
        (Step::Modifiers, _) => game.repeat(first, end, |seat| modifiers::refresh(game, seat)),
        // Whatever may be done once a period may be done again.
        (Step::Opening, _) => game.repeat(first, end, |seat| {
            game.set(Vitals::HAS_ATTACKED, seat, 0);
            game.set(Vitals::MOVES, seat, 0);
            counts::renew_marks(game, seat);
        }),
        (Step::Setup | Step::MorePicks | Step::OneByOne | Step::Laws | Step::Votes, _) => {}
    });
}

pub fn after_seats<M: Machine>(game: &View<M>, step: Step) {
    match step {
        Step::Round(Round::Recovery) => recovery::tell_of_income(game),
        Step::Modifiers => game.set_own(Notes::SETTINGS_CHANGED, 0),
        _ => {}
    }
}

fn shuffle_piles(game: &View<Now>, []: [i64; 0]) -> i64 {
    if game.scenario.piles.iter().any(|pile| pile.is_shuffled) {
        piles::shuffle_at_start(game, Owner::Game, 0.into());
        game.repeat(0, game.scenario.names.rooms.count(), |room| {
            piles::shuffle_at_start(game, Owner::Room, room)
        });
        players::each(game, |id| {
            piles::shuffle_at_start(game, Owner::Player, players::seat_of(game, id))
        });
    }
    0
}

/// Each law that is in force runs its `each_period` or its `at_start`, as a deed of its own (L2.3, M9.1).
fn run_laws<M: Machine>(game: &View<M>, steps: fn(&Law) -> Option<ListId>) {
    let span = merging::begin(game);
    for (law, list) in
        (0..).map(LawId).zip(&game.scenario.laws).filter_map(|(id, law)| Some((id, steps(law)?)))
    {
        merging::on_state(game, (span, law.index()), || []);
        game.when(statutes::is_in_force(game, law) & !game.is_over(), || {
            let cause = Cause::Rule(RuleSource::Law(law)).code();
            lists::run(game, &game.scenario.rulebook.lists[list], None, cause, Names::none());
            hooks::finish_deed(game);
        });
    }
}

/// The next period opens.
fn open<M: Machine>(game: &View<M>) {
    if game.plan.keeps_books {
        players::each(game, |seat| {
            let account = (Book::Periods, players::room(game, seat));
            game.when(players::is_present(game, seat), || game.book(seat, account, 1));
        });
    }
    game.add_to_own(Progress::PERIOD, 1);
    game.set_own(Progress::DESTRUCTIONS, 0);
    game.set_own(Notes::HAS_VOTES, 0);
    counts::renew_other_marks(game);
    if table::is_kept(game) {
        handing::reuse_destroyed(game);
    }
    game.tell(|| Event::PeriodOpened(game.own(Progress::PERIOD).get() as u32));
}

/// Fails the run if the period or the statement just played has passed a limit that is on all its deeds
/// together, and starts their count afresh.
#[inline(always)]
pub fn check_limits(notes: &mut Notes, journal: &mut Journal, players: usize) {
    let limit = limits::members_in_a_period(players);
    let has_seen_too_many = std::mem::take(&mut notes.members_seen) > limit;
    if (has_seen_too_many | (notes.held > limits::HELD)) && notes.has_failed == 0 {
        std::hint::cold_path();
        notes.has_failed = 1;
        journal.get_mut().fail(
            0,
            if has_seen_too_many { rooms::too_many_members(limit) } else { too_much_held() },
        );
    }
}

#[cold]
fn too_much_held() -> Problem {
    Problem::past_limit("Abilities, Talismans and statuses held in all", limits::HELD)
        .fix("`give` fewer, or count them in a stat")
}
