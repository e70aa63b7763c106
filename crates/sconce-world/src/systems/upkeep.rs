//! Recovery where no rule can step in, stat modifiers, and the opening of a period.

use bevy_ecs::prelude::*;
use sconce_rules::Halves;

use crate::clauses::{hooks, modifiers, period, recovery};
use crate::engine::columns::{
    Allowances, Column, Earners, Modified, Resting, WholePlayer, Writable,
};
use crate::engine::masks::{each_masked, mask, mask_one_by_one};
use crate::engine::parts::in_parts;
use crate::engine::trials::{Games, each};
use crate::state::*;

/// A living player not In Combat gains `rest_heal` Health.
pub fn rest(mut games: Games, mut players: Query<(&Identity, &Modifiers, &Link, &mut Vitals)>) {
    each!(games, None, Resting::of(&mut players), |game, tools| {
        if game.settings().rest_heal > Halves::ZERO {
            in_parts(
                game.through(Resting::lend),
                tools,
                #[inline(always)]
                |part, _, _| {
                    for seat in part.seats() {
                        recovery::rest(part, seat)
                    }
                },
            );
        }
    });
}

/// Sleepers sleep on, and the dead respawn. That may move them, and so change their modifiers.
pub fn wake_and_respawn(mut games: Games, mut players: Query<WholePlayer>) {
    let columns = Writable::of(&mut players);
    if games.are_packed() && columns.vitals.chunks(64).all(|vitals| are_down(vitals) == 0) {
        return;
    }
    each!(games, None, columns, |game, tools| {
        if game.seats.len() <= 64 && are_down(game.players.run(&game.seats)) == 0 {
            return;
        }
        in_parts(game.through(Writable::lend), tools, |part, _, _| {
            let are_down =
                |part: &View<Writable<_>>, seats| are_down(part.players.run_and_prefetch(&seats));
            each_masked(part, are_down, |part, seat| {
                recovery::sleep_on(part, seat);
                recovery::respawn(part, seat);
                hooks::finish_deed(part);
            });
        });
    });
}

/// A bit for each player who is not `Awake`, which is the one condition that is 0.
#[inline(always)]
fn are_down(vitals: &[Vitals]) -> u64 {
    mask(vitals, |it| it.condition as u8)
}

/// Everyone gets `points_income` and `macks_income`.
pub fn pay_income(mut games: Games, mut players: Query<(&Identity, &Vitals, &mut Ledger)>) {
    each!(games, None, Earners::of(&mut players), |game, tools| {
        if recovery::has_income(game) {
            in_parts(
                game.through(Earners::lend),
                tools,
                #[inline(always)]
                |part, _, _| part.seats().for_each(|seat| recovery::earn_income(part, seat)),
            );
            recovery::tell_of_income(game);
        }
    });
}

/// Sums everyone's stat modifiers again, after a proposal has changed the settings (1.5, 1.6).
#[allow(clippy::type_complexity, reason = "the query is the system's contract")]
pub fn apply_modifiers(
    mut games: Games,
    mut players: Query<(
        &Identity,
        &Character,
        &Belongings,
        &Location,
        &Link,
        &mut Modifiers,
        &mut Vitals,
        Option<&mut Activity>,
    )>,
) {
    games.each(Modified::of(&mut players), |game, tools| {
        if std::mem::take(&mut game.journal.settings_changed) {
            in_parts(game.through(Modified::lend), tools, |part, _, _| {
                modifiers::refresh_everyone(part)
            });
        }
    });
}

/// The next period opens, and whatever may be done once a period may be done again. Of `Vitals`, it
/// writes only the Attack and the moves that have been used.
pub fn open_period(
    mut games: Games,
    mut players: Query<(&Identity, &Location, &mut Vitals, Option<&mut Marks>)>,
) {
    each!(games, None, Allowances::of(&mut players), |game, tools| {
        let has_marks = period::open(game);
        in_parts(
            game.through(Allowances::lend),
            tools,
            #[inline(always)]
            move |part, _, _| {
                let rows = part.players.rows(&part.seats);
                part.players.vitals[rows].iter_mut().for_each(period::renew_allowances);
                if has_marks && !part.players.marks.is_empty() {
                    let have_any = |part: &View<Allowances<_>>, seats| {
                        let marks = &part.players.marks[part.players.rows(&seats)];
                        mask_one_by_one(marks, |it| !it.0.is_empty())
                    };
                    each_masked(part, have_any, period::renew_uses);
                }
            },
        );
    });
}
