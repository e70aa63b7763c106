//! Luck that agrees with what a player has seen in mid-deed, when wholly fresh luck almost never does.
//!
//! It starts from the real luck. Draws are then made again, in sweeps, and each change is kept if the player
//! would see the same. That is Metropolis's method, and it leaves of the real luck only what was shown.

use std::rc::Rc;

use rand::prelude::*;

use super::belief::Luck;

/// No luck is used until it has had so many sweeps, and all the sweeps play the deed no more than so often.
const FIRST_SWEEPS: usize = 32;
const MOST_PLAYS: usize = 12_000;

#[derive(Clone, Default)]
pub struct Redrawn {
    /// Each draw of the real deed, in order of their keys, with the seed that it now has in place of the real one.
    seeds: Vec<(u64, Option<u64>)>,
    /// That of any other draw.
    others: Option<u64>,
}

impl Redrawn {
    pub fn seed_of(&self, draw: u64) -> Option<u64> {
        self.seeds.binary_search_by_key(&draw, |it| it.0).map_or(self.others, |at| self.seeds[at].1)
    }
}

/// Plays the deed from one of the games. If the player sees the same, it gives the keys of the draws.
pub type Play<'a> = &'a mut dyn FnMut(usize, &Rc<Redrawn>) -> Option<Vec<u64>>;

struct Walk<'a> {
    play: Play<'a>,
    luck: &'a mut Luck,
    game: usize,
    redrawn: Rc<Redrawn>,
    plays_left: usize,
}

/// Up to so many pairs of a game's place and luck. There are none if the sweeps would take too long.
pub fn sample(
    play: Play,
    luck: &mut Luck,
    (games, wanted): (usize, usize),
) -> Vec<(usize, Rc<Redrawn>)> {
    let real = Rc::default();
    let Some((game, mut draws)) = (0..games).find_map(|game| Some((game, play(game, &real)?)))
    else {
        return Vec::new();
    };
    draws.sort_unstable();
    draws.dedup();
    let (seeds, others) = (draws.iter().map(|&draw| (draw, None)).collect(), Some(luck.next_u64()));
    let redrawn = Rc::new(Redrawn { seeds, others });
    let mut walk = Walk { play, luck, game, redrawn, plays_left: MOST_PLAYS };
    let mut places = Vec::from_iter(0..draws.len());
    let sweep = || {
        let other = walk.luck.random_range(0..games);
        walk.try_out(other, &[])?;
        places.shuffle(walk.luck);
        walk.draw_again(&places)?;
        Some((walk.game, Rc::clone(&walk.redrawn)))
    };
    std::iter::from_fn(sweep).skip(FIRST_SWEEPS).take(wanted).collect()
}

impl Walk<'_> {
    /// Moves to a game and to new seeds at some places, if those agree. It is `None` once no play is left.
    fn try_out(&mut self, game: usize, places: &[usize]) -> Option<bool> {
        self.plays_left = self.plays_left.checked_sub(1)?;
        let mut redrawn = Redrawn { others: Some(self.luck.next_u64()), ..(*self.redrawn).clone() };
        places.iter().for_each(|&at| redrawn.seeds[at].1 = Some(self.luck.next_u64()));
        let redrawn = Rc::new(redrawn);
        let agrees = (self.play)(game, &redrawn).is_some();
        if agrees {
            (self.game, self.redrawn) = (game, redrawn);
        }
        Some(agrees)
    }

    /// Tries some draws together, and if that fails each half of them.
    fn draw_again(&mut self, places: &[usize]) -> Option<()> {
        if self.try_out(self.game, places)? || places.len() <= 1 {
            return Some(());
        }
        places.chunks(places.len().div_ceil(2)).try_for_each(|half| self.draw_again(half))
    }
}
