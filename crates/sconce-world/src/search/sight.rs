//! The choices that a player has and what they have been shown, as digests that are equal where they look the same (M11.2).

use sconce_scenario::Action;

use crate::clauses::choices::Pick;
use crate::clauses::views::{mix, of_action, view};
use crate::machine::*;
use crate::state::*;

/// The digest of passing.
const PASS: u64 = 0;

/// The choice at this place, unless it is to pass.
#[inline(always)]
pub fn choice(
    game: &View<Now>,
    choices: Choices,
    place: usize,
) -> Option<(Action<(), ()>, Pick<Now>)> {
    let actions = match choices.kind {
        Decision::Business => &game.plan.minds.business,
        Decision::Pick | Decision::Answer => &game.plan.lines.actions,
    };
    let at = choices.start + place as i64 * i64::from(Pick::<Now>::SIZE);
    let pick = (place < choices.count).then(|| Pick::found(game, at.into()))?;
    Some((actions[pick.action.get() as usize], pick))
}

/// Finds the digest of each of a player's choices for this viewer. Passing comes last.
pub fn of_choices(game: &View<Now>, viewer: Int<Now>, choices: Choices, digests: &mut Vec<u64>) {
    let digest = |place| {
        choice(game, choices, place).map_or(PASS, |(action, pick)| {
            of_action(game, viewer, choices.seat, action, [pick.object, pick.amount, pick.record])
        })
    };
    digests.clear();
    digests.extend((0..choices.count + usize::from(choices.may_pass)).map(digest));
}

/// All that one player has been shown in a stage.
#[derive(Clone, Default)]
pub struct Heard {
    pub digest: u64,
    /// Who took each action, and its digest.
    pub actions: Vec<(i64, u64)>,
}

impl Heard {
    pub fn add(&mut self, game: &View<Now>, viewer: Int<Now>, sight: Sight) {
        match sight {
            Sight::Action(actor, action, parts) => {
                let digest = of_action(game, viewer, actor, action, parts);
                self.actions.push((actor.get(), digest));
                self.digest = mix(mix(self.digest, actor.get() as u64), digest);
            }
            Sight::Words(to, words) if to.is_none_or(|to| to.is(viewer).get()) => {
                self.digest = mix(self.digest, words)
            }
            Sight::Words(..) => {}
        }
    }

    /// With the view that the player now has.
    pub fn and_view(&self, game: &View<Now>, viewer: Int<Now>) -> u64 {
        mix(self.digest, view(game, viewer))
    }
}
