//! Carries out picks that have been put in order, each by the shortest way that its shape allows.

use sconce_rules::RoomId;
use sconce_scenario::Action;

use crate::clauses::actions;
use crate::clauses::hooks::finish_deed;
use crate::clauses::period::Turn;
use crate::clauses::policy::{self, Pick};
use crate::engine::columns::Writable;
use crate::engine::ruled_strikes;
use crate::engine::shapes::Shape;
use crate::engine::shortcuts::Shortcuts;
use crate::engine::strikes::{self, Fallen};
use crate::engine::turns::{Entry, Playing, Turns};
use crate::state::*;

/// What plays a run of picks.
#[inline(always)]
pub fn playing<const BARE: bool>(shortcuts: &Shortcuts) -> impl Playing<BARE> {
    let (shapes, only_attacks_aim) = (&shortcuts.shapes[..], shortcuts.only_attacks_aim);
    #[inline(never)]
    move |game: &mut View<Writable<BARE>>, mut turns: Turns, fallen: &mut Fallen| {
        let rules = ruled_strikes::rules_of_attacks(game);
        // Only a rule can end a game.
        while let Some(entry) = turns.iter().next().filter(|_| BARE || !game.is_over()) {
            let Entry { turn: Turn { seat, pick }, luck, .. } = *entry;
            // Naming the common actions lets each be compiled by itself.
            let shape = shapes[pick.line as usize];
            if BARE && !matches!(shape, Shape::Attack(_)) {
                fallen.die(game);
            }
            match shape {
                Shape::Attack(_) if BARE => match strikes::attack(game, turns, shapes, fallen) {
                    0 => {
                        fallen.die(game);
                        carry_out_other(game, seat, pick, Action::Attack(()))
                    }
                    played => turns = turns.after(played - 1),
                },
                Shape::Attack(_) => match rules {
                    Some(rules) if ruled_strikes::attack(game, rules, entry).is_some() => {}
                    _ => carry_out_attack(game, seat, pick, luck),
                },
                Shape::AnyExit | Shape::Exit(_) => {
                    let is_sure = is_untouched(game, seat, only_attacks_aim)
                        && game.scenario.rooms.kind(game.room(seat)).openers.is_empty();
                    carry_out_usual(game, (seat, pick), Action::Move(RoomId(pick.object)), is_sure)
                }
                Shape::StandDown => policy::carry_out(game, seat, pick, Action::StandDown, None),
                Shape::Use(usable) => {
                    let is_sure = is_untouched(game, seat, only_attacks_aim);
                    carry_out_usual(game, (seat, pick), Action::Use(usable, None, None), is_sure)
                }
                Shape::Wait | Shape::Other => {
                    if let Some(action) = game.scenario.line_actions[pick.line as usize] {
                        carry_out_other(game, seat, pick, action);
                    }
                }
            }
            finish_deed(game);
            turns = turns.after(1);
        }
    }
}

/// Whether nothing can have befallen a player since the picks were chosen that would bar theirs.
#[inline(always)]
fn is_untouched<P: ReadsAll>(game: &View<P>, seat: Seat, only_attacks_aim: bool) -> bool {
    !P::HAS_RULES
        && only_attacks_aim
        && game.get::<Vitals>(seat).condition == Condition::Awake
        && !game.get::<Link>(seat).exists()
}

/// `policy::carry_out`, which need not judge a pick again if it `is_sure` to be legal still.
#[inline(always)]
fn carry_out_usual(
    game: &mut View<impl WritesAll>,
    (seat, pick): (Seat, Pick),
    action: Action<Seat>,
    is_sure: bool,
) {
    let judged = if is_sure { Ok(()) } else { actions::refusals(game, seat, action).check() };
    if judged.is_ok() {
        actions::take(game, seat, action, None);
    }
    policy::count(game, seat, pick, action, judged);
}

#[inline(never)]
fn carry_out_attack(game: &mut View<impl WritesAll>, seat: Seat, pick: Pick, luck: [u32; 2]) {
    policy::carry_out(game, seat, pick, Action::Attack(Seat(pick.object)), Some(luck));
}

#[inline(never)]
fn carry_out_other(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    pick: Pick,
    action: Action<(), ()>,
) {
    let action = pick.action(action);
    let taken = actions::act_slowly(game, seat, action);
    policy::count(game, seat, pick, action, taken);
}
