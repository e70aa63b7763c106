//! The world against figures that were worked out without it.

use std::sync::Arc;

use sconce_rules::PlayerId;
use sconce_rules::luck::Seed;
use sconce_scenario::Field;
use sconce_world::{Game, Reading};

use crate::{assert_mean, outcome, parse, play, read, sample};

const PAIR: &str = "[players.Ann]\n[players.Bo]\n";

#[test]
fn all_46_656_opening_rolls_cost_what_the_rule_says() {
    let scenario = read(PAIR).1;
    let mut game = Game::new(Arc::clone(&scenario), Seed::Open(1), 1);
    let (attack, mut deaths) = (parse(&scenario, "Ann attack Bo"), 0);
    for rolls in 0..46_656 {
        let [a, b, c, d, e, f] = [0, 1, 2, 3, 4, 5].map(|die| rolls / 6_i32.pow(die) % 6 + 1);
        game.restart(1..2);
        play(&mut game, &parse(&scenario, &format!("dice Ann {a} {b} {c}, Bo {d} {e} {f}")));
        play(&mut game, &attack);

        let lead = (a + b + c + 2) - (d + e + f);
        for (player, loss) in [(PlayerId(0), (-lead).max(0)), (PlayerId(1), lead.max(0))] {
            let left = (15 - loss).max(0);
            let found = [Field::Health, Field::Alive, Field::Strength]
                .map(|field| game.read(|house| house.field(player, field)));
            let strength = if left * 5 < 30 { 5.0 } else { 6.0 };
            let expected =
                [Reading::Number(left.into()), Reading::Flag(left > 0), Reading::Number(strength)];
            assert_eq!(found, expected, "{a} {b} {c} against {d} {e} {f}");
        }
        deaths += outcome(&mut game).1.deaths;
    }
    // Bo dies when the six dice are within two pips of the best for Ann.
    assert_eq!(deaths, 1 + 6 + 21);
}

#[test]
fn the_attacker_wins_58_146_percent_of_fights_to_the_death() {
    let text = format!("script = '''\nAnn attack Bo\nsettle'''\n{PAIR}");
    let ends = sample(&text, 200_000, ["Ann.alive", "Bo.alive"]);
    assert!(ends.iter().all(|[ann, bo]| ann + bo == 1.0));
    assert_mean(ends.iter().map(|[ann, _]| *ann), 0.58146, "the Attacker's wins");
}

#[test]
fn the_crowd_counts_0_631_exchanges_and_0_121_deaths_a_player_period() {
    let crowd = "script = 'next 40'
        rules.death = 'respawn'
        rooms.Cell.count = 4000
        players.Crowd = { count = 64000, room = 'Cell', policy = 'brawler' }
        policies.brawler = ['attack random']";
    let scenario = read(crowd).1;
    let mut game = Game::new(Arc::clone(&scenario), Seed::Open(1), 1);
    play(&mut game, &scenario.script);
    let tally = outcome(&mut game).1;
    for (count, expected) in [(tally.exchanges, 0.631), (tally.deaths, 0.121)] {
        let rate = count as f64 / (64_000.0 * 40.0);
        assert!((rate - expected).abs() < 0.001, "{rate}, not {expected}");
    }
}

#[test]
fn kills_and_deaths_go_on_counting_past_a_byte() {
    let scenario = read(
        "rules = { death = 'respawn', respawn_health = 1, opening_bonus = 100 }
        players = { Ann = { policy = 'hunt' }, Bo = {} }
        policies.hunt = ['attack Bo']",
    )
    .1;
    let mut game = Game::new(scenario, Seed::Open(1), 1);
    for period in 1..=600 {
        game.advance();
        for (player, field) in [(0, Field::Kills), (1, Field::Deaths)] {
            let counted = game.read(|house| house.field(PlayerId(player), field));
            assert_eq!(counted, Reading::Number(period.into()));
        }
    }
}
