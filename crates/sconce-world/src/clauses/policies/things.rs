//! `use random` and `use best by X` (M7.4).

use sconce_scenario::{Action, Argument, Usable, slot};

use super::candidates::Attempt;
use crate::clauses::arguments::chosen::{self, Ranking};
use crate::clauses::choices::{self, Pick};
use crate::clauses::language::evaluate::{holds_if_any, value};
use crate::machine::scratch::{FOUND, VALUES};
use crate::machine::*;

/// The thing that ranks first among those that can be used. All that it takes is drawn by lot.
pub fn choose<M: Machine>(
    game: &View<M>,
    attempt: &Attempt<M>,
    choice: &Argument,
) -> Flow<Pick<M>> {
    let Argument::Chosen { score, filter } = choice else {
        unreachable!("a thing that is named has a line of its own")
    };
    let (Attempt { seat, frame, .. }, lines) = (attempt, &game.plan.lines);
    let thing_at = |place: u32| {
        if let Action::Use(Usable::Thing(thing), ..) = lines.actions[place as usize] {
            thing.0.into()
        } else {
            -1
        }
    };
    let places: Vec<_> =
        lines.uses().map(|place| place as u32).filter(|&place| thing_at(place) >= 0).collect();
    let name = |place: Int<M>| {
        frame.name(slot::DETAIL, game.look_up(place, lines.actions.len(), thing_at).over(1))
    };
    let list = |place: Int<M>| _ = game.call_one_of(Family::ListLegal, place, &places, &[*seat]);
    let (ranking, first) = (Ranking::new(game), lines.uses().start);
    let fill = || {
        game.repeat(first, first + places.len(), |place| {
            name(place);
            let is_legal = game.restoring(VALUES, || {
                game.with_pushed(FOUND, || list(place), |start, end| end.above(start))
            });
            let fits = game.and(is_legal, || holds_if_any(game, filter.as_ref(), frame));
            let ranks = game.and(fits, || {
                score
                    .as_ref()
                    .map_or(true.into(), |score| ranking.admits(game, value(game, score, frame)))
            });
            game.when(ranks, || game.push(FOUND, place));
        })
    };
    let place = game.with_pushed(FOUND, fill, |start, end| {
        game.either(
            end.above(start),
            || game.load(FOUND.entry, start + chosen::draw(game, *seat, end - start)),
            || NOBODY.into(),
        )
    });
    game.require(place.at_least(0))?;
    let place = place.within(0, lines.actions.len() as i64 - 1);
    name(place);
    Ok(choices::draw(game, *seat, || list(place)).0)
}
