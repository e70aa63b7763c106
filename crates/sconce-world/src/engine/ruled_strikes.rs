//! Attacks and exchanges that nobody attends, in a scenario with a [`SimpleCombat`].
//!
//! This restates `exchange` and `damage::deal` for those, and leaves any other to the clauses. The
//! exchange is the last part of its deed, so a trigger that it cannot notice need not be queued.

use std::hint::select_unpredictable;

use sconce_rules::combat::Edge;
use sconce_rules::luck::Lot;
use sconce_rules::{Halves, Trait, limits};
use sconce_scenario::{
    CombatStep, CombatTest, CombatTrait, Gauge, Hook, SimpleAmount, SimpleChange, SimpleCombat,
    SimpleTest, SimpleValue, Steps, Verb, Watched,
};

use super::columns::Writable;
use super::simple_steps::{self, give, write_stat};
use super::strikes::{self, Rolling, Scene, Verdict};
use super::turns::Entry;
use crate::clauses::combat::attack;
use crate::clauses::damage::halves;
use crate::clauses::death;
use crate::clauses::hooks::{self, Names, formula_traits};
use crate::clauses::language::hosts::{self, held};
use crate::state::*;

impl<const BARE: bool> Hastens for Writable<'_, BARE> {
    #[inline(always)]
    fn play_first_steps(
        game: &mut View<Self>,
        list: &Steps,
        own: (Seat, Cause),
        given: &mut Given,
    ) -> Progress {
        simple_steps::play_first(game, list, own, given)
    }

    #[inline(always)]
    fn make_exchange(
        game: &mut View<Self>,
        pair: [Seat; 2],
        lots: [Lot; 2],
        opening: bool,
    ) -> bool {
        let words = [lots[0].bits, lots[1].bits];
        simple_combat(game).is_some_and(|rules| {
            game.journal.deed.lists == 0
                && are_idle(game, pair)
                && exchange(game, rules, pair, words, opening).is_some()
        })
    }
}

#[inline(always)]
fn are_idle<const BARE: bool>(game: &View<Writable<BARE>>, pair: [Seat; 2]) -> bool {
    game.players.activity.is_empty() || pair.iter().all(|&it| game.get::<Activity>(it).0.is_none())
}

/// Tells whether it has made the exchange of a link, as a period opens.
#[inline(always)]
pub fn fight_on(
    game: &mut View<Writable>,
    rules: &SimpleCombat,
    pair: [Seat; 2],
    words: [u32; 2],
) -> bool {
    are_idle(game, pair) && exchange(game, rules, pair, words, false).is_some()
}

#[inline(always)]
pub fn simple_combat<'a, P: Storage>(game: &View<'a, P>) -> Option<&'a SimpleCombat> {
    let is_usual = P::HAS_RULES
        && !game.journal.is_attended()
        && game.settings().roll.or(game.settings().damage).is_none();
    game.scenario.rulebook.simple_combat.as_ref().filter(|_| is_usual)
}

/// The rules of an Attack's exchange, if no rule has to do with the rest of it.
#[inline(always)]
pub fn rules_of_attacks<'a, P: Storage>(game: &View<'a, P>) -> Option<&'a SimpleCombat> {
    let has = |hook| hooks::has(game, hook);
    simple_combat(game)
        .filter(|_| !(has(Hook::Action(Verb::Attack)) || has(Hook::Attacked) || has(Hook::Awaken)))
}

/// Carries out a pick to Attack, or changes nothing and returns `None`.
#[inline(always)]
pub fn attack<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    rules: &SimpleCombat,
    entry: &Entry,
) -> Option<()> {
    let (scene, vitals, link) = Scene::of(&mut game.players);
    match scene.judge(vitals, link, entry, game.globals.settings.reattack) {
        Verdict::Unusual => return None,
        Verdict::Dropped => game.journal.tally.dropped += 1,
        Verdict::Usual(_) => {
            scene.engage(vitals, link, entry.pair());
            if exchange(game, rules, entry.pair(), entry.luck, true).is_none() {
                exchange_plainly(game, entry);
            }
        }
    }
    game.journal.tally.picks += 1;
    Some(())
}

#[inline(never)]
fn exchange_plainly(game: &mut View<impl WritesAll>, entry: &Entry) {
    attack::come_to_blows(game, entry.pair(), Some(entry.luck), true);
}

/// Makes the exchange, or changes nothing and returns `None`.
#[inline(never)]
fn exchange<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    rules: &SimpleCombat,
    [first, second]: [Seat; 2],
    words: [u32; 2],
    opening: bool,
) -> Option<()> {
    let mut edges = [game.get::<Modifiers>(first).edge, game.get::<Modifiers>(second).edge];
    for formula in &rules.formulas {
        let [own, other] = sums(game, [first, second], formula);
        let [own_edge, other_edge] = &mut edges;
        *trait_in(own_edge, formula.which) += own;
        *trait_in(other_edge, formula.which) += other;
    }
    let rolling = Rolling::under(game.settings());
    let lead = rolling.total(&edges[0], game.get(first), words[0])?
        + if opening { game.settings().opening_bonus } else { 0 }
        - rolling.total(&edges[1], game.get(second), words[1])?;
    let (winner, loser) = select_unpredictable(lead > 0, (first, second), (second, first));
    let (amount, mut lists) = (strikes::loss(lead, edges.each_ref()), 0);
    let amount = replaced(game, &rules.would_deal, [winner, loser], amount, &mut lists)?;
    let amount = replaced(game, &rules.would_take, [loser, winner], amount, &mut lists)?;
    game.journal.tally.exchanges += 1;
    if amount > Halves::ZERO {
        raise(game, &rules.on_dealing, Happening::of_damage([winner, loser], amount), &mut lists);
        raise(game, &rules.on_taking, Happening::of_damage([loser, winner], amount), &mut lists);
        let health = &mut game.get_mut::<Vitals>(loser).health.value;
        *health = (*health - amount).max(Halves::ZERO);
        if *health == Halves::ZERO {
            lists += die(game, rules, [loser, winner]);
        }
    }
    // The lists that were played at once count toward the limit of a deed that goes on.
    if game.journal.deed.lists > 0 {
        game.journal.deed.lists += lists;
    }
    Some(())
}

/// What a formula adds to a trait of each player's.
#[inline(always)]
fn sums(game: &View<impl ReadsAll>, [first, second]: [Seat; 2], formula: &CombatTrait) -> [i32; 2] {
    let CombatTrait { which, parts, stat } = *formula;
    let Some((host, column)) = stat else {
        return [sum_formulas(game, first, which), sum_formulas(game, second, which)];
    };
    let copies = [held(game, first, host).unwrap_or(0), held(game, second, host).unwrap_or(0)];
    let stat = |seat| game.get::<Stats>(seat).0[column].clamp(-limits::TRAIT, limits::TRAIT) as i32;
    [stat(first) * parts * copies[0] as i32, stat(second) * parts * copies[1] as i32]
}

#[inline(always)]
fn trait_in(edge: &mut Edge, which: Trait) -> &mut i32 {
    match which {
        Trait::Strength => &mut edge.strength,
        Trait::RollBonus => &mut edge.roll_bonus,
        Trait::DamageDealt => &mut edge.damage_dealt.0,
        _ => &mut edge.damage_taken.0,
    }
}

#[inline(never)]
fn sum_formulas(game: &View<impl ReadsAll>, seat: Seat, which: Trait) -> i32 {
    formula_traits(game, seat, which)
}

/// Returns how many lists were played at once.
#[inline(never)]
fn die<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    rules: &SimpleCombat,
    [loser, winner]: [Seat; 2],
) -> usize {
    let mut lists = 0;
    if hooks::has(game, Hook::Change(Watched::Gauge(Gauge::Points))) {
        death::die(game, loser, Some(winner));
    } else {
        raise(
            game,
            &rules.on_dying,
            Happening { own: loser, other: winner, amount: None },
            &mut lists,
        );
        raise(
            game,
            &rules.on_killing,
            Happening { own: winner, other: loser, amount: None },
            &mut lists,
        );
        death::die(&mut game.through(Writable::fighters), loser, Some(winner));
    }
    lists
}

/// Damage, in halves, or a death, as it comes to the rules of one of the two players.
#[derive(Clone, Copy)]
struct Happening {
    own: Seat,
    other: Seat,
    amount: Option<i64>,
}

impl Happening {
    #[inline(always)]
    fn of_damage([own, other]: [Seat; 2], amount: Halves) -> Self {
        Self { own, other, amount: Some(amount.into()) }
    }

    #[inline(always)]
    fn given(self, copies: u32) -> Given {
        let names = Names::NONE.other(self.other).copies(copies);
        let with = |amount| names.flag(true).amount(amount as f64 / f64::from(Halves::PARTS));
        self.amount.map_or(names, with).0
    }

    #[inline(always)]
    fn passes(self, game: &View<impl ReadsAll>, test: &CombatTest, copies: u32) -> bool {
        match *test {
            CombatTest::Stat(column, numbers) => {
                numbers.contains(game.get::<Stats>(self.own).0[column])
            }
            CombatTest::Amount(numbers) => self.amount.is_none_or(|it| numbers.contains(it)),
            CombatTest::Other(ref test) => holds(game, self, copies, test),
        }
    }
}

#[inline(never)]
fn holds(game: &View<impl ReadsAll>, happening: Happening, copies: u32, test: &SimpleTest) -> bool {
    simple_steps::holds(game, happening.own, &happening.given(copies), test)
}

/// What a player's replacements leave of some damage. `None` if any does more than work that out.
#[inline(always)]
fn replaced(
    game: &View<impl ReadsAll>,
    steps: &[CombatStep],
    [own, other]: [Seat; 2],
    amount: Halves,
    lists: &mut usize,
) -> Option<Halves> {
    if steps.is_empty() || amount <= Halves::ZERO {
        return Some(amount);
    }
    let mut left = i64::from(amount);
    for step in steps {
        let Some(copies) = held(game, own, step.host) else { continue };
        *lists += usize::from(step.begins_list);
        let happening = Happening { own, other, amount: Some(left) };
        let passes = happening.passes(game, &step.test, copies);
        left = match step.change {
            SimpleChange::Amount { write, amount: SimpleAmount::Fixed(amount), .. } => {
                select_unpredictable(passes, write.apply(left, amount), left)
            }
            _ if !passes => left,
            SimpleChange::Amount { write, amount: SimpleAmount::Worked(ref amount), parts } => {
                let amount = worked(game, happening, copies, (amount, parts))?;
                Some(write.apply(left, amount)).filter(|left| left.abs() <= limits::WEALTH)?
            }
            _ => return None,
        };
    }
    Some(halves(left))
}

#[inline(never)]
fn worked(
    game: &View<impl ReadsAll>,
    happening: Happening,
    copies: u32,
    (amount, parts): (&SimpleValue, i64),
) -> Option<i64> {
    simple_steps::worked_units(game, happening.own, &happening.given(copies), amount, parts)
}

/// Plays a player's triggers at once, until one has to be queued. From then on they all are.
#[inline(always)]
fn raise(
    game: &mut View<impl WritesAll>,
    steps: &[CombatStep],
    happening: Happening,
    lists: &mut usize,
) {
    for step in steps {
        let Some(copies) = held(game, happening.own, step.host) else { continue };
        let is_first = game.journal.deed.lists == 0;
        if is_first
            && (!happening.passes(game, &step.test, copies)
                || play(game, happening, step).is_some())
        {
            *lists += usize::from(step.begins_list);
        } else if step.begins_list || is_first {
            queue(game, happening, copies, step);
        }
    }
}

/// `None` if nothing was done.
#[inline(always)]
fn play(game: &mut View<impl WritesAll>, happening: Happening, step: &CombatStep) -> Option<()> {
    match step.change {
        SimpleChange::Stat { column, bounds, write, amount: SimpleAmount::Fixed(amount) } => {
            write_stat(game, happening.own, (column, bounds), (write, amount))
        }
        SimpleChange::Give { to, thing, copies } => {
            give(game, if to.is_some() { happening.other } else { happening.own }, thing, copies);
            Some(())
        }
        _ => None,
    }
}

#[inline(never)]
fn queue(game: &mut View<impl WritesAll>, happening: Happening, copies: u32, step: &CombatStep) {
    let (seat, given) = (happening.own, happening.given(copies));
    let source = step.host.source(game.room(seat));
    hosts::queue(game, Trigger { list: step.list, seat, source, given });
}
