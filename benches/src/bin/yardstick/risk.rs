//! The game in risk.toml: ten armies against ten, until one side has none.

use std::time::Instant;

use rand::prelude::*;
use rand::rngs::SmallRng;

const ARMIES: u32 = 10;

/// The highest two of `count` dice. A die that is not thrown shows 0.
fn best_two(rng: &mut SmallRng, count: u32) -> [u32; 2] {
    (0..count).fold([0, 0], |[first, second], _| {
        let face = rng.random_range(1..=6);
        [first.max(face), second.max(first.min(face))]
    })
}

pub fn battles(trials: usize) {
    let (mut rng, start) = (SmallRng::seed_from_u64(1), Instant::now());
    let conquests = (0..trials).filter(|_| {
        let (mut attackers, mut defenders) = (ARMIES, ARMIES);
        while attackers > 0 && defenders > 0 {
            let attack = best_two(&mut rng, attackers.min(3));
            let defence = best_two(&mut rng, defenders.min(2));
            let pairs = attackers.min(defenders).min(2);
            let wins =
                u32::from(attack[0] > defence[0]) + u32::from(pairs == 2 && attack[1] > defence[1]);
            (attackers, defenders) = (attackers - (pairs - wins), defenders - wins);
        }
        defenders == 0
    });
    let wins = conquests.count();
    println!(r#"{{"ns": {}, "wins": {wins}}}"#, start.elapsed().as_nanos() as f64 / trials as f64);
}
