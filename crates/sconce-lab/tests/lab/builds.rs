use sconce_lab::builds::Arena;

use crate::*;

/// Made up so that each beats another: Armour stops Quick's many small blows, Heavy goes through
/// Armour, and Quick seldom lets Heavy land.
const CIRCLE: &str = "abilities.Savage.traits.damage_dealt=0 \
    abilities.Quick.traits={roll_bonus=1,damage_dealt=-1} \
    abilities.Armour.traits={roll_bonus=-1,damage_taken=-3.5} \
    abilities.Heavy.traits={roll_bonus=-2,damage_dealt=8}";

fn arena(draft: &Draft, level: u32) -> Arena {
    Arena::new(draft, level, &Control::default()).unwrap()
}

/// How far above an even chance the best answer to the equilibrium gets.
fn best_response_gap(arena: &Arena) -> f64 {
    let all = || 0..arena.builds.len();
    assert!((all().map(|build| arena.share(build)).sum::<f64>() - 1.0).abs() < 1e-9);
    let against =
        |own| all().map(|other| arena.share(other) * arena.chance(own, other)).sum::<f64>();
    all().map(against).fold(0.0, f64::max) - 0.5
}

#[test]
fn the_matrix_is_made_of_duels() {
    let arena = arena(&duel(""), 1);
    let odds = |sets| solved(&duel(sets), "").cells[0].exact.unwrap();
    let attacking = odds("attacker.savage=1 defender.resiliance=1").attacker_wins;
    let defending = odds("defender.savage=1 attacker.resiliance=1").defender_wins;
    assert!((arena.chance(4, 0) - attacking.midpoint(defending)).abs() < 1e-12);
}

#[test]
fn mixes_that_fight_alike_are_one_class() {
    let arena = arena(&duel(""), 4);
    // Only Savage and Resiliance bear on a duel.
    assert_eq!((arena.builds.len(), arena.classes.len()), (70, 15));
    assert!(best_response_gap(&arena) < 1e-9);
    assert_eq!(arena.bans.iter().filter(|ban| ban.is_idle).count(), 3);
}

#[test]
fn a_cycle_has_a_mixed_equilibrium() {
    let circle = duel_with("Quick Armour Heavy", CIRCLE);
    for level in 1..=2 {
        let arena = arena(&circle, level);
        assert!(best_response_gap(&arena).abs() < 1e-9 && arena.exploitability < 1e-9);
    }
    let arena = arena(&circle, 1);
    assert_eq!(arena.classes.iter().filter(|class| class.share > 0.05).count(), 3);
    let cycle = &arena.cycles[0];
    let next = cycle.iter().cycle().skip(1);
    assert!(cycle.iter().zip(next).all(|(&own, &next)| arena.chances[own][next] > 0.5));
    assert_eq!(arena.bans.iter().filter(|ban| ban.loss > 0.0).count(), 3);
}

#[test]
fn a_build_goes_to_the_whole_group_or_to_one_member() {
    use sconce_lab::builds::{Question, Season};
    let text = "players.Guards = { count = 4, abilities.Savage = 1 }\n\
        measures = { own = 'mean(Guards.max_health)', all = 'sum(everyone.max_health)' }";
    let best = |player: &str, alone, measure: &str| {
        let (player, measure) = (player.to_owned(), measure.to_owned());
        let question =
            Question { player, alone, measure, lower_is_better: false, level: 1, trials: 2 };
        let season = Season::new(&draft(text, ""), question, |_| 1, &Control::default()).unwrap();
        (season.subject.name, season.entrants[0].interval.estimate)
    };
    assert_eq!(best("guards", false, "all"), ("Guards".to_owned(), 128.0));
    assert_eq!(best("guards", true, "all"), ("Guards[1]".to_owned(), 122.0));
    assert_eq!(best("Guards[3]", false, "own"), ("Guards[3]".to_owned(), 32.0));
}

#[test]
fn equal_builds_are_seldom_called_worse_than_the_luckiest() {
    use sconce_lab::builds::{Question, Season};
    let gift = |it| format!("abilities.Gift{it}.on.period_end = ['points += 1d50']\n");
    let draft = draft(
        &format!("script = 'next'\nplayers.Alice = {{}}\n{}", String::from_iter((0..15).map(gift))),
        "",
    );
    let is_wrong = |&seed: &u64| {
        let (player, measure) = ("Alice".to_owned(), "Alice.points".to_owned());
        let question = Question {
            player,
            measure,
            alone: false,
            lower_is_better: false,
            level: 1,
            trials: 200,
        };
        let season = Season::new(&draft, question, |_| seed, &Control::default()).unwrap();
        let (gifts, others) = season.entrants.split_at(15);
        assert!(!others.iter().any(|it| it.is_level_with_best()));
        !gifts.iter().all(|it| it.is_level_with_best())
    };
    assert!((0..40).filter(is_wrong).count() <= 4);
}
