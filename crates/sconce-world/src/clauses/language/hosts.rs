//! When the rules of a host apply: traits and `forbid` (L2), triggers (L6) and replacements (L7).

use sconce_rules::{FormulaId, Trait, limits};
use sconce_scenario::{
    Expression, Formula, Hook, Host, ListId, Problem, Procedure, Property, RuleSource, Usable,
    Verb, in_units, slot,
};
use smallvec::SmallVec;

use super::evaluate;
use super::frame::{Frame, RuleLuck, with_slots};
use super::steps::{self, Occasion, Stop};
use crate::clauses::hooks::{Fate, Formulas, Names, Rules};
use crate::clauses::{merging, things, usage};
use crate::state::*;

/// A player has each law in force, the room that they are in, and their belongings. Returns how
/// many copies of this host they have, unless none.
#[inline(always)]
pub fn held(game: &View<impl ReadsAll>, seat: Seat, host: Host) -> Option<u32> {
    let copies = match host {
        Host::Law(law) => game.globals.in_force[law.index()].into(),
        Host::Rooms(kind) => is_in_a_room_of(game, seat, kind).into(),
        Host::Thing(thing) => copies_of(game, seat, Usable::Thing(thing)),
    };
    (copies > 0).then_some(copies)
}

#[inline(never)]
fn is_in_a_room_of(game: &View<impl ReadsAll>, seat: Seat, kind: u32) -> bool {
    game.scenario.rooms.kind_number(game.room(seat)) == kind
}

/// The `copies` of a thing, or of an Ordinance that is performed.
#[inline(never)]
fn copies_of(game: &View<impl ReadsAll>, seat: Seat, usable: Usable) -> u32 {
    match usable {
        Usable::Thing(thing) => things::copies(game, seat, thing),
        Usable::Ordinance(_) => 1,
    }
}

impl<P: ReadsAll> Formulas for P {
    #[inline(always)]
    fn formula_traits(game: &View<P>, seat: Seat, which: Trait) -> i32 {
        sum_formulas(game, seat, game.scenario.rulebook.formulas(which), which.parts())
    }

    fn forbidding_host(game: &View<P>, seat: Seat, verb: Verb, names: Names) -> Option<RuleSource> {
        let forbids = game.scenario.rulebook.forbids(verb).iter().find(|(host, condition)| {
            held(game, seat, *host).is_some_and(|copies| {
                evaluate::formula(game, condition, Some(seat), names.copies(copies)) == 1.0
            })
        });
        forbids.map(|(host, _)| host.source(game.room(seat)))
    }

    fn requirement_holds(game: &View<P>, seat: Seat, usable: Usable, names: Names) -> bool {
        let (requires, names) = (
            &game.scenario.procedure(usable).requires,
            names.copies(copies_of(game, seat, usable)),
        );
        requires
            .as_ref()
            .is_none_or(|requires| evaluate::formula(game, requires, Some(seat), names) == 1.0)
    }

    fn uses_allowed(game: &View<P>, seat: Seat, usable: Usable) -> u32 {
        let Procedure { uses, copies_used_up, .. } = game.scenario.procedure(usable);
        let earlier = game.get::<Marks>(seat).get(Mark::Used(usable)).unwrap_or(0);
        let used_up = earlier.saturating_mul(*copies_used_up);
        let names = Names::NONE.copies(copies_of(game, seat, usable).saturating_add(used_up));
        let uses =
            uses.as_ref().map_or(1.0, |uses| evaluate::formula(game, uses, Some(seat), names));
        in_units(uses, 1).clamp(0, limits::AMOUNT) as u32
    }
}

impl<P: WritesAll> Rules for P {
    #[inline(always)]
    fn queue_triggers(game: &mut View<P>, seat: Seat, hook: Hook, names: Names) {
        queue_held(game, seat, game.scenario.rulebook.at(hook), &names);
    }

    /// The queue runs first in, first out, and what its steps raise joins it (L6.2).
    fn run_triggers(game: &mut View<P>) {
        let span = merging::begin(game);
        while let Some(Trigger { list, seat, source, given }) =
            game.journal.deed.triggers.pop_front()
        {
            if !game.journal.has_failed() {
                let occasion = Occasion {
                    own: Some(seat),
                    cause: Cause::Rule(source),
                    names: Names(given),
                    may_redirect: false,
                };
                steps::run(game, &game.scenario.rulebook.lists[list], occasion);
                merging::on_state(game, (span, game.journal.deed.lists), || []);
            }
        }
        game.journal.deed.lists = 0;
        game.journal.deed.last_lists.clear();
    }

    /// The lists are those of the hosts that the player has as the event comes up (L7.1). While a
    /// player's list runs, it does not apply to that player again (L7.2).
    fn run_replacements(
        game: &mut View<P>,
        seat: Seat,
        hook: Hook,
        names: Names,
        may_redirect: bool,
    ) -> Fate {
        let mut lists = SmallVec::<[_; 4]>::new();
        for &(host, list) in game.scenario.rulebook.at(hook) {
            if let Some(copies) = held(game, seat, host)
                && !game.journal.deed.replacing.contains(&(list, seat))
            {
                lists.push((list, copies, host.source(game.room(seat))));
            }
        }
        let (mut amount, span) = (names.0[slot::AMOUNT as usize], merging::begin(game));
        for &(list, copies, source) in &lists {
            merging::on_state(game, (span, list), || [amount]);
            if !count_list(game, list) || !within_depth(game, list) {
                return Fate::Cancelled;
            }
            let (cause, before) = (Cause::Rule(source), amount);
            let occasion = Occasion {
                own: Some(seat),
                cause,
                names: names.amount(amount).copies(copies),
                may_redirect,
            };
            game.journal.deed.replacing.push((list, seat));
            let (stop, after) = steps::run(game, &game.scenario.rulebook.lists[list], occasion);
            game.journal.deed.replacing.pop();
            amount = after;
            if game.is_heard() && (after != before || stop == Some(Stop::Cancel)) {
                let after = (stop != Some(Stop::Cancel)).then_some(after);
                game.tell(|| Event::Replaced { player: game.id(seat), hook, before, after, cause });
            }
            match stop {
                Some(Stop::Cancel) => return Fate::Cancelled,
                Some(Stop::Redirect(guard)) => {
                    game.tell(|| Event::Redirected {
                        from: game.id(seat),
                        to: game.id(guard),
                        amount,
                        cause,
                    });
                    return Fate::Redirected(guard, amount);
                }
                Some(Stop::Done) | None => {}
            }
        }
        Fate::Happens(amount)
    }

    fn run_usage(game: &mut View<P>, seat: Seat, usable: Usable, passed: bool, names: Names) {
        let procedure = game.scenario.procedure(usable);
        if let Some(list) = if passed { procedure.steps } else { procedure.failure } {
            let (cause, names) =
                (Cause::Rule(usage::source(usable)), names.copies(copies_of(game, seat, usable)));
            steps::run(
                game,
                &game.scenario.rulebook.lists[list],
                Occasion { own: Some(seat), cause, names, may_redirect: false },
            );
        }
    }

    #[inline(always)]
    fn merge(game: &View<P>, span: Span, lead: f64) {
        merging::on_state(game, (span, 0), || [lead]);
    }

    fn combat_formula(game: &mut View<P>, seat: Seat, id: FormulaId, names: Names) -> f64 {
        let combat = &game.scenario.rulebook.combat[id.index()];
        with_slots(combat.formula.slots, names, |slots| {
            let mut frame =
                Frame { luck: RuleLuck::of(combat.key), ..Frame::new(Some(seat), slots) };
            let value = evaluate::value(game, &combat.formula.expression, &mut frame);
            frame.luck.remember(game, Some(seat));
            value
        })
    }
}

/// Each formula is cut to the trait's unit, of which `parts` make one, and held within its limit
/// before copies are added up. It counts as 0 when it has no value (L2.5).
#[inline(always)]
fn sum_formulas(
    game: &View<impl ReadsAll>,
    seat: Seat,
    formulas: &[(Host, Formula)],
    parts: i64,
) -> i32 {
    let (limit, mut sum) = (limits::TRAIT * parts, 0);
    for (host, formula) in formulas {
        if let Some(copies) = held(game, seat, *host) {
            let units = match formula.expression {
                // A stat is a whole number already.
                Expression::ReadOwn(Property::Stat(stat)) => {
                    parts * game.get::<Stats>(seat).0[game.scenario.stat(stat).column]
                }
                _ => units_of(game, formula, (seat, copies), parts),
            };
            sum += units.max(-limit).min(limit) as i32 * copies as i32;
        }
    }
    sum
}

#[inline(never)]
fn units_of(
    game: &View<impl ReadsAll>,
    formula: &Formula,
    (seat, copies): (Seat, u32),
    parts: i64,
) -> i64 {
    in_units(evaluate::formula(game, formula, Some(seat), Names::NONE.copies(copies)), parts)
}

/// An event queues the lists of the hosts that the player has at that moment (L6.1).
#[inline(never)]
fn queue_held(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    lists: &[(Host, ListId)],
    names: &Names,
) {
    if game.get::<Vitals>(seat).condition == Condition::Gone {
        return;
    }
    for &(host, list) in lists {
        if let Some(copies) = held(game, seat, host) {
            let (source, given) = (host.source(game.room(seat)), names.copies(copies).0);
            queue(game, Trigger { list, seat, source, given });
        }
    }
}

/// Queues the trigger of one host alone, which the player may no longer have.
pub fn queue_own(game: &mut View<impl WritesAll>, seat: Seat, hook: Hook, host: Host, copies: u32) {
    for &(_, list) in game.scenario.rulebook.at(hook).iter().filter(|filed| filed.0 == host) {
        queue(
            game,
            Trigger {
                list,
                seat,
                source: host.source(game.room(seat)),
                given: Names::NONE.copies(copies).0,
            },
        );
    }
}

#[inline(always)]
pub fn queue<P: Storage>(game: &mut View<P>, trigger: Trigger) {
    if count_list(game, trigger.list) {
        game.journal.deed.triggers.push_back(trigger);
    }
}

/// A deed that runs too many lists fails the run, with a message that names the loop (L6.4).
#[inline(always)]
fn count_list<P: Storage>(game: &mut View<P>, list: ListId) -> bool {
    const WATCHED: usize = 200;
    let (limit, deed) = (limits::lists_in_a_deed(game.seating.count()), &mut game.journal.deed);
    deed.lists += 1;
    deed.lists + WATCHED <= limit || watch_list(game, list, limit)
}

#[cold]
fn watch_list<P: Storage>(game: &mut View<P>, list: ListId, limit: usize) -> bool {
    let deed = &mut game.journal.deed;
    deed.last_lists.push(list);
    if deed.lists > limit {
        let lists = std::mem::take(&mut deed.last_lists);
        let problem = Problem::past_limit("lists of steps for one deed to run", limit);
        fail_in_loop(game, problem, &lists);
        return false;
    }
    true
}

#[inline(always)]
fn within_depth<P: Storage>(game: &View<P>, list: ListId) -> bool {
    let running = &game.journal.deed.replacing;
    if running.len() >= limits::REPLACEMENT_DEPTH {
        let lists: Vec<_> = running.iter().map(|running| running.0).chain([list]).collect();
        fail_in_loop(
            game,
            Problem::past_limit("replacements inside one another", limits::REPLACEMENT_DEPTH),
            &lists,
        );
    }
    !game.journal.has_failed()
}

#[cold]
fn fail_in_loop<P: Storage>(game: &View<P>, problem: Problem, lists: &[ListId]) {
    let mut names = Vec::new();
    for list in lists.iter().map(|&list| &game.scenario.rulebook.lists[list]) {
        if !names.contains(&&*list.name) && names.len() < 8 {
            names.push(&*list.name);
        }
    }
    let first_step =
        lists.first().and_then(|&list| game.scenario.rulebook.lists[list].steps.first());
    let cause =
        format!("the rules loop through `{}`, and that is {}", names.join("` → `"), problem.cause);
    let problem = Problem::new(cause)
        .fix("give one of these steps an `if` that ends the loop, such as `if exchange`");
    game.journal.fail(Problem { place: first_step.map(|step| step.place.clone()), ..problem });
}
