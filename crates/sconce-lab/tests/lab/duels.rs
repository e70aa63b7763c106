use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sconce_lab::duel::{Engine, Odds, Outcome};
use sconce_rules::Keyword;
use sconce_rules::luck::lanes;

use crate::*;

fn odds(sets: &str) -> Odds {
    solved(&duel(sets), "").cells[0].exact.unwrap()
}

fn fighter(who: &'static str) -> impl Strategy<Value = String> {
    let strength = prop_oneof![6 => 1..9, 1 => 9..40, 1 => 900..=1_000];
    let meter = || select(vec![1, 5, 15, 30]);
    let traits = (-2..3, -4..5, -4..4);
    (strength, 1..=40_i32, 0..20_i32, meter(), meter(), traits).prop_map(
        move |(strength, halves, spare, calm, alertness, (bonus, dealt, taken))| {
            let half = |halves: i32| f64::from(halves) / 2.0;
            let (health, most) = (half(halves), half((halves + spare).max(2)));
            let (dealt, taken) = (half(dealt), half(taken));
            format!(
                "abilities.{who}s.traits={{roll_bonus={bonus},damage_dealt={dealt},damage_taken={taken}}} \
                 {who}.strength={strength} {who}.max_health={most} {who}.health={health} \
                 {who}.calm={calm} {who}.alertness={alertness} {who}.{who}s=1 "
            )
        },
    )
}

fn settings() -> impl Strategy<Value = String> {
    (1..=8, 0..5, 1..7, 0..4, 0..3).prop_map(|(dice, opening, divisor, penalty, bonus)| {
        format!(
            "rules.dice={dice} rules.opening_bonus={opening} rules.low_divisor={divisor} \
             rules.low_penalty={penalty} rules.full_bonus={bonus}"
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_solver_the_kernel_and_the_world_agree(
        attacker in fighter("attacker"), defender in fighter("defender"), rules in settings(), seed: u64,
    ) {
        const TRIALS: u64 = 1_003;
        let draft = duel_with("attackers defenders", &(attacker + &defender + &rules));
        let solution = solved(&draft, "").solution.unwrap();
        let exact = solution.odds;
        prop_assert!((exact.attacker_wins + exact.defender_wins + exact.stalemate - 1.0).abs() < 1e-9);
        prop_assume!(exact.mean_exchanges.is_some_and(|mean| mean < 200.0) || exact.stalemate == 1.0);

        let sample = |engine| sampled(&draft, "", Goal::Trials(TRIALS), engine, seed).cells.remove(0).sampled.unwrap();
        let world = sample(Engine::Ecs);
        for level in lanes::levels() {
            prop_assert_eq!(&sample(Engine::Kernel(level)), &world);
        }
        for &outcome in Outcome::ALL {
            let (chance, count) = (exact.of(outcome), world.of(outcome).count as f64);
            let deviation = (TRIALS as f64 * chance * (1.0 - chance).max(0.0)).sqrt();
            let allowed = if chance == 0.0 { 0.0 } else { 5.0 * deviation + 2.0 };
            prop_assert!((count - TRIALS as f64 * chance).abs() <= allowed, "{outcome:?}: {count}, {chance}");
        }
        if let Some(mean) = exact.mean_exchanges {
            let lengths = (1..).zip(&solution.lengths.chances).map(|(at, chance)| f64::from(at) * chance);
            let by_length = lengths.sum::<f64>() / (exact.attacker_wins + exact.defender_wins);
            prop_assert!((by_length / mean - 1.0).abs() < 1e-5, "{by_length}, {mean}");
            let sampled = world.mean_exchanges();
            prop_assert!(exact.stalemate > 0.5 || (sampled.estimate - mean).abs() < 3.0 * sampled.half_width() + 0.01);
        }
    }
}

#[test]
fn a_duel_small_enough_for_a_pencil() {
    // Two coins with Health 1, and +1 for the opening: it kills 3 times in 4, and otherwise ties.
    // After that either is as likely to win, in 2 exchanges on average.
    let coins = odds(
        "rules.dice=1 rules.opening_bonus=1 rules.low_penalty=0 defaults.strength=2 defaults.health=1",
    );
    assert!((coins.attacker_wins - 7.0 / 8.0).abs() < 1e-15);
    assert!((coins.mean_exchanges.unwrap() - 1.5).abs() < 1e-15);
}

#[test]
fn two_who_always_tie_are_in_a_stalemate() {
    let tied = odds("defaults.strength=1");
    assert_eq!((tied.stalemate, tied.mean_exchanges), (1.0, None));
}

#[test]
fn a_long_fight_is_not_a_stalemate() {
    // Only the widest gap between the rolls, 15, gets through.
    let draft = duel_with(
        "Hide",
        "abilities.Hide.traits.damage_taken=-14 defaults.hide=1 defaults.health=1 rules.low_penalty=0",
    );
    let cell = sampled(&draft, "", Goal::Trials(20), Engine::default(), 1).cells.remove(0);
    assert!(cell.exact.unwrap().mean_exchanges.unwrap() > 20_000.0);
    assert_eq!(cell.sampled.unwrap().of(Outcome::Stalemate).count, 0);
}

#[test]
fn a_trial_has_the_same_luck_in_a_duel_and_in_a_scenario() {
    let duels = sampled(&duel(""), "", Goal::Trials(3_000), Engine::default(), 9);
    let findings = played(&study(FIGHT, "", 9), Goal::Trials(3_000));
    let wins = duels.cells[0].sampled.as_ref().unwrap().of(Outcome::AttackerWins).interval();
    assert_eq!(findings.sampled.cells[0].measures[0].interval(), wins);
}

#[test]
fn weights_are_differences_of_exact_duels() {
    let duels = Duels::study(&duel(""), sweep(""), None, true, &Control::default()).unwrap();
    let weight =
        |name: &str| duels.cells[0].weights.iter().find(|it| it.name == name).unwrap().sides;
    let gain = odds("attacker.strength=7").attacker_wins - odds("").attacker_wins;
    assert_eq!(weight("strength")[0].unwrap().gain, gain);
    let gain = odds("defender.savage=1").defender_wins - odds("").defender_wins;
    assert_eq!(weight("Savage")[1].unwrap().per_point(), Some(gain / 10.0));
}
