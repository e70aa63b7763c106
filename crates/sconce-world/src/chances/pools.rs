//! All that a roll can come to when its dice are kept, explode or are read one by one (M4).

use std::collections::BTreeMap;
use std::sync::Arc;

use sconce_rules::limits;

use crate::state::{KeptDice, Pool, Roll};

/// A pool is too large if it has more outcomes, or if more pairs of a die and the dice before it must be looked at.
const MOST_OUTCOMES: usize = 200_000;
const MOST_PAIRS: usize = 3_000_000;
/// A way that is less likely than this cannot change a float.
const NEGLIGIBLE: f64 = 1e-18;

pub struct Outcomes {
    pub kept: Vec<KeptDice>,
    pub chances: Arc<[f64]>,
}

/// The dice are taken one at a time, and the ways that have kept the same are one.
pub fn outcomes(pool: Pool) -> Option<Outcomes> {
    let (die, mut pairs) = (one_die(pool), 0);
    let mut all = BTreeMap::from([(KeptDice::new(), 1.0)]);
    for _ in 0..pool.dice.count {
        pairs += all.len() * die.len();
        if pairs > MOST_PAIRS {
            return None;
        }
        for (before, chance) in std::mem::take(&mut all) {
            for &(face, share) in &die {
                let mut kept = before.clone();
                kept.push(face);
                Roll::keep_of(&mut kept, pool.keep);
                if pool.keep.is_none() && !pool.wants_faces {
                    kept = [kept.iter().sum()].into_iter().collect();
                }
                *all.entry(kept).or_default() += chance * share;
            }
        }
        all.retain(|_, chance| *chance > 0.0);
        if all.len() > MOST_OUTCOMES {
            return None;
        }
    }
    Some(Outcomes { chances: all.values().copied().collect(), kept: all.into_keys().collect() })
}

/// What one die can come to with all its further throws, and how likely that is.
fn one_die(pool: Pool) -> Vec<(i64, f64)> {
    let (sides, share) = (i64::from(pool.dice.sides), 1.0 / f64::from(pool.dice.sides));
    let further = match pool.explodes {
        true => (NEGLIGIBLE.ln() / share.ln()).abs().ceil().min(limits::EXPLOSIONS.into()) as i32,
        false => 0,
    };
    let faces = |earlier: i32| {
        (1..sides + i64::from(earlier == further))
            .map(move |face| (i64::from(earlier) * sides + face, share.powi(earlier + 1)))
    };
    (0..=further).flat_map(faces).collect()
}
