//! Luck that agrees with what a player has seen, when wholly fresh luck almost never does.
//!
//! It starts from the real luck. Draws are then made again, in sweeps, and each change is kept if the player
//! would see the same. That is Metropolis's method. `docs/statistics.md` says what of the real luck it can leave.

use std::rc::Rc;

use rand::prelude::*;
use sconce_rules::luck::Seed;

use super::hidden::Luck;
use crate::machine::{Now, View};
use crate::state::Progress;

/// No luck is used until it has had so many sweeps, and all the sweeps play no more than so many stages.
const FIRST_SWEEPS: usize = 32;
const MOST_STAGES: usize = 60_000;
/// A draw is made again so often, to learn whether it is tied.
const TESTS: usize = 8;

#[derive(Clone, Default)]
pub struct Redrawn {
    /// Each real draw, in order of their keys, with the seed that it now has in place of the real one.
    seeds: Vec<(u64, Option<u64>)>,
    /// That of any other draw.
    others: Option<u64>,
}

impl Redrawn {
    pub fn seed_of(&self, draw: u64) -> Option<u64> {
        self.seeds.binary_search_by_key(&draw, |it| it.0).map_or(self.others, |at| self.seeds[at].1)
    }
}

/// The seed and the trial of a game.
pub fn real(game: &View<Now>) -> (Seed, u64) {
    (game.lent().attendance.seed, game.own(Progress::TRIAL).get() as u64)
}

/// What has come of playing some stages, as far as the first in which the player would not see the same.
#[derive(Default)]
pub struct Played {
    pub agrees: bool,
    /// The key of each draw, and after each stage a digest of the stats that are hidden from the player.
    pub draws: Vec<u64>,
    pub secrets: Vec<u64>,
}

/// Plays them from the game at this place.
pub type Play<'a> = &'a mut dyn FnMut(usize, &Rc<Redrawn>) -> Played;

struct Walk<'a> {
    play: Play<'a>,
    luck: &'a mut Luck,
    game: usize,
    redrawn: Rc<Redrawn>,
    secrets: Vec<u64>,
    plays_left: usize,
}

/// Up to so many pairs of a game's place and luck. There are none if the sweeps would take too long.
pub fn sample(
    (play, stages): (Play, usize),
    luck: &mut Luck,
    (games, wanted): (usize, usize),
) -> Vec<(usize, Rc<Redrawn>)> {
    let real = Rc::default();
    let agreeing = |game| Some((game, play(game, &real))).filter(|it| it.1.agrees);
    let Some((game, Played { mut draws, secrets, .. })) = (0..games).find_map(agreeing) else {
        return Vec::new();
    };
    draws.sort_unstable();
    draws.dedup();
    let (seeds, others) = (draws.iter().map(|&draw| (draw, None)).collect(), Some(luck.next_u64()));
    let redrawn = Rc::new(Redrawn { seeds, others });
    let mut walk = Walk { play, luck, game, redrawn, secrets, plays_left: MOST_STAGES / stages };
    let Some(tied) = walk.untie() else { return Vec::new() };
    let mut places = Vec::from_iter(0..draws.len());
    let sweep = || {
        let other = walk.luck.random_range(0..games);
        walk.try_out(other, &[])?;
        walk.try_out(walk.game, &tied)?;
        places.shuffle(walk.luck);
        walk.draw_again(&places)?;
        Some((walk.game, Rc::clone(&walk.redrawn)))
    };
    std::iter::from_fn(sweep).skip(FIRST_SWEEPS).take(wanted).collect()
}

impl Walk<'_> {
    /// Moves to a game and to new seeds at some places, if those agree. It tells whether they do, and whether
    /// they change a secret, unless no play is left.
    fn try_out(&mut self, game: usize, places: &[usize]) -> Option<(bool, bool)> {
        self.plays_left = self.plays_left.checked_sub(1)?;
        let mut redrawn = Redrawn { others: Some(self.luck.next_u64()), ..(*self.redrawn).clone() };
        places.iter().for_each(|&at| redrawn.seeds[at].1 = Some(self.luck.next_u64()));
        let redrawn = Rc::new(redrawn);
        let Played { agrees, secrets, .. } = (self.play)(game, &redrawn);
        let differs = !self.secrets.starts_with(&secrets);
        if agrees {
            (self.game, self.redrawn, self.secrets) = (game, redrawn, secrets);
        }
        Some((agrees, differs))
    }

    /// A draw is *tied* if it makes a secret that it cannot change alone, as where a sum of two is shown.
    /// Sweeps would leave those as they really are, so they are drawn together until they agree.
    fn untie(&mut self) -> Option<Vec<usize>> {
        let mut tied = Vec::new();
        for at in 0..self.redrawn.seeds.len() {
            let tests = (0..TESTS).map(|_| self.try_out(self.game, &[at]));
            let tests: Vec<_> = tests.collect::<Option<_>>()?;
            let is_tied = tests.contains(&(false, true)) && !tests.contains(&(true, true));
            tied.extend(is_tied.then_some(at));
        }
        while !self.try_out(self.game, &tied)?.0 {}
        Some(tied)
    }

    /// Tries some draws together, and if that fails each half of them.
    fn draw_again(&mut self, places: &[usize]) -> Option<()> {
        if self.try_out(self.game, places)?.0 || places.len() <= 1 {
            return Some(());
        }
        places.chunks(places.len().div_ceil(2)).try_for_each(|half| self.draw_again(half))
    }
}
