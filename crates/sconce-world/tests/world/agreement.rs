//! Compiled code, threads and packed trials against the interpreter, on random Houses, policies and rules.

use std::collections::{BTreeSet, HashSet};
use std::mem::discriminant;
use std::ops::ControlFlow;
use std::sync::Arc;

use sconce_rules::luck::Seed;
use sconce_rules::{Keyword, PolicyId, Refusal};
use sconce_scenario::{Scenario, Statement};
use sconce_world::{CAN_COMPILE, Compiling, Event, Game, Strictness};

use crate::outcome;
use crate::random::{
    Case, cases, cases_of_brawls, cases_of_chains, cases_of_crowds, cases_of_sums,
    cases_of_whole_games, cases_with_rules,
};

const KINDS_OF_EVENT: usize = 42;

fn goes_through(game: &mut Game, statement: &Statement) -> bool {
    game.play(statement, Strictness::Lenient, &mut |_| ControlFlow::Continue(())).is_ok()
}

fn with(compiling: Compiling, mut game: Game, trials: std::ops::Range<u64>) -> Game {
    game.set_compiling(compiling);
    game.restart(trials);
    game
}

fn lone(scenario: &Arc<Scenario>, seed: Seed, trial: u64, compiling: Compiling) -> Game {
    with(compiling, Game::packed(Arc::clone(scenario), seed, 1..2), trial..trial + 1)
}

/// The same game, with its policies played line by line as those of a search are.
fn with_entrants(scenario: &Scenario) -> Arc<Scenario> {
    let of_lines = scenario.policies.iter().take_while(|it| it.mind.is_none()).count() as u32;
    let mut scenario = scenario.clone();
    scenario.spare_policies = (0..of_lines).map(PolicyId).collect();
    Arc::new(scenario)
}

/// Plays a case every way that there is, and returns its events. Rules that run away end it.
fn play_every_way(case: &Case) -> Vec<Event> {
    let mut heard = case.game(1);
    heard.listen(true);
    // Compiling takes longer than all the rest, so each case is compiled in one of its ways.
    let compiling =
        |way| if case.text.len() % 4 == way { Compiling::Always } else { Compiling::Never };
    let mut unheard = [(1, 0), (3, 1), (40, 4), (1, 2)].map(|(parts, way)| {
        let scenario = if way == 1 { &with_entrants(&case.scenario) } else { &case.scenario };
        let mut game = lone(scenario, case.seed, 1, compiling(way));
        game.set_parts(parts);
        game
    });
    unheard[3].order_every_round();
    let packed = Game::packed(Arc::clone(&case.scenario), case.seed, 5..14);
    let mut packed =
        with(compiling(3), packed, 1..if case.text.len().is_multiple_of(3) { 9 } else { 3 });
    let (mut all, mut is_packed_alive) = (Vec::new(), true);
    for statement in case.script() {
        let (place, went_through) = (&statement.place, goes_through(&mut heard, statement));
        for (at, game) in unheard.iter_mut().enumerate() {
            assert_eq!(goes_through(game, statement), went_through, "unheard game {at}, {place:?}");
        }
        if !went_through {
            break;
        }
        let (expected, events) = (outcome(&mut heard), heard.take_events());
        assert_eq!(heard.read(|game| game.check_invariants()), Ok(()), "{place:?}");
        for (at, game) in unheard.iter_mut().enumerate() {
            assert_eq!(outcome(game), expected, "unheard game {at}, {place:?}");
        }
        // The other trial may run away when this one does not.
        is_packed_alive = is_packed_alive && goes_through(&mut packed, statement);
        assert!(!is_packed_alive || outcome(&mut packed) == expected, "packed, {place:?}");
        all.extend(events);
    }
    all
}

#[test]
fn every_way_plays_the_built_in_rules_alike() {
    let events: usize = cases(150, 60, "$statement").map(|case| play_every_way(&case).len()).sum();
    assert!(events > 50_000, "{events}");
}

#[test]
fn every_way_plays_random_rules_alike() {
    let (mut kinds, mut reasons) = (HashSet::new(), BTreeSet::new());
    for event in cases_with_rules(450, 30).flat_map(|case| play_every_way(&case)) {
        kinds.insert(discriminant(&event));
        if let Event::Refused { reason, .. } = event {
            reasons.insert(reason.refusal);
        }
    }
    assert_eq!(kinds.len(), KINDS_OF_EVENT, "the games should reach every kind of event");
    assert_eq!(Vec::from_iter(reasons), Refusal::ALL, "the games should reach every refusal");
}

#[test]
fn every_way_plays_whole_games_alike() {
    let events: usize = cases_of_whole_games(80).map(|case| play_every_way(&case).len()).sum();
    assert!(events > 10_000, "{events}");
}

#[test]
fn a_round_has_an_order_whenever_it_can_come_to_a_rule_that_needs_one() {
    for case in cases_of_chains(1_500) {
        let mut games = [(); 2].map(|()| lone(&case.scenario, case.seed, 1, Compiling::Never));
        games[1].order_every_round();
        games[1].listen(true);
        let [planned, ordered] = games.map(|mut game| {
            let went_through = case.script().iter().all(|it| goes_through(&mut game, it));
            went_through.then(|| outcome(&mut game))
        });
        assert!(planned.is_some() && planned == ordered);
    }
}

#[test]
fn every_way_plays_brawls_alike() {
    let events: usize = cases_of_brawls(300).map(|case| play_every_way(&case).len()).sum();
    assert!(events > 100_000, "{events}");
}

#[test]
fn every_way_plays_crowds_alike() {
    let events: usize = cases_of_crowds(60).map(|case| play_every_way(&case).len()).sum();
    assert!(events > 100_000, "{events}");
}

#[test]
fn compiled_laws_of_sums_agree_with_the_interpreter() {
    let mut states = HashSet::new();
    for case in cases_of_sums(300) {
        let trials = 1..if case.text.len().is_multiple_of(8) { 70 } else { 10 };
        let packed = Game::packed(Arc::clone(&case.scenario), case.seed, trials.clone());
        let mut packed = with(Compiling::Always, packed, trials.clone());
        let mut alone = Vec::from_iter(
            trials.map(|trial| lone(&case.scenario, case.seed, trial, Compiling::Never)),
        );
        for statement in case.script() {
            let all_go_on = alone.iter_mut().all(|game| goes_through(game, statement));
            assert_eq!(goes_through(&mut packed, statement), all_go_on);
            if !all_go_on {
                break;
            }
            let expected = Vec::from_iter(alone.iter_mut().map(|game| outcome(game).0));
            packed.each_trial(|at, game| assert_eq!(game.state_hash(), expected[at]));
            states.extend(expected.iter().map(|hash| hash.0));
        }
    }
    assert!(states.len() > 1_000, "{}", states.len());
}

#[test]
fn compiled_code_stops_where_the_interpreter_does() {
    let fight = "script = \"Ann attack Bo\\nnext 9\"\nplayers = { Ann = {}, Bo = {} }\n\
        stats = { x = {}, z.start = 1e15, pot = { of = 'game', start = 999_999_999_999_990 } }\n";
    let many =
        |rule: &str| (0..1_021).map(|law| format!("laws.L{law}.{rule}\n")).collect::<String>();
    let after_failing = |step: &str| {
        format!(
            "[laws.L]\nwould.gain.points = ['z += 1']\non.period_end = ['points += 1', '{step}']"
        )
    };
    for rules in [
        many("on.deal_damage = ['x += 1']"),
        many("would.take_damage = ['amount += 0']"),
        after_failing("x += 1"),
        after_failing("end game"),
        "laws.L.each_period = ['pot += 1d6']".to_owned(),
    ] {
        let (scenario, seed) = (crate::read(&format!("{fight}{rules}")).1, Seed::Open(1));
        let [interpreted, compiled] = [Compiling::Never, Compiling::Always].map(|compiling| {
            let mut game = lone(&scenario, seed, 1, compiling);
            let play = |statement| {
                game.play(statement, Strictness::Lenient, &mut |_| ControlFlow::Continue(())).err()
            };
            let failure =
                format!("{:?}", scenario.script.iter().find_map(play).expect("a rule runs away"));
            assert_eq!(game.compiled() > 0, CAN_COMPILE && compiling == Compiling::Always);
            (failure, outcome(&mut game))
        });
        assert_eq!(compiled, interpreted);
    }
}

#[test]
fn rules_are_compiled_in_the_first_period_only_if_much_play_is_sure_to_follow() {
    let compiles_at_once = |rules: &str, runs| {
        let text = format!("script = 'next 4000'\nplayers.Crowd = {{ count = 30 }}\n{rules}");
        let mut game = lone(&crate::read(&text).1, Seed::Open(1), 1, Compiling::WhenWorthIt);
        game.foresee_runs(runs);
        game.advance();
        game.compiled() > 0
    };
    let endless = "laws.Foreseen.on.period_end = ['points += 17']";
    let ending = &format!("{endless}\nlaws.Unforeseen.each_period = ['end game if period == 3']");
    assert!(!compiles_at_once(ending, 1));
    assert_eq!(compiles_at_once(endless, 1), CAN_COMPILE);
    assert_eq!(compiles_at_once(ending, 10_000), CAN_COMPILE);
}

#[test]
fn a_compiled_sum_over_copies_is_exact_up_to_the_limit_on_numbers() {
    let text = "script = 'next'\nplayers.Ann = {}
        stats = { worth.of = 'talisman', total.of = 'game', usual.of = 'game' }
        talismans = { Hoard.worth = 999_999_999_999_999, Debt.worth = -999_999_999_999_993 }
        piles.vault = { of = 'game', talismans = { Hoard = 30, Debt = 30 } }
        laws.Count.each_period = [
            'total = sum(it in vault of it.worth)', 'usual = mean(it in vault of it.worth)']";
    let scenario = crate::read(text).1;
    for compiling in [Compiling::Never, Compiling::Always] {
        let mut game = lone(&scenario, Seed::Open(1), 1, compiling);
        crate::play(&mut game, &scenario.script);
        let check = &crate::parse(&scenario, "expect total == 180 and usual == 3")[0];
        game.play(check, Strictness::Strict, &mut |_| ControlFlow::Continue(())).unwrap();
    }
}

#[test]
fn compiled_halves_round_as_on_paper_up_to_the_limit_on_numbers() {
    let text = "script = 'next'\nplayers.Ann = {}
        stats = { odd.start = 999_999_999_999_999, down = {}, up = {}, near = {}, below = {} }
        laws.Halve.on.period_end = ['down = floor(odd / 2)', 'up = ceil(odd / 2)',
            'near = round(odd / 2)', 'below = floor((0 - odd) / 2)']";
    let scenario = crate::read(text).1;
    for compiling in [Compiling::Never, Compiling::Always] {
        let mut game = lone(&scenario, Seed::Open(1), 1, compiling);
        crate::play(&mut game, &scenario.script);
        let expected = "expect Ann.down == 499999999999999 and Ann.up == 500000000000000 \
                        and Ann.near == 500000000000000 and Ann.below == -500000000000000";
        let check = &crate::parse(&scenario, expected)[0];
        game.play(check, Strictness::Strict, &mut |_| ControlFlow::Continue(())).unwrap();
    }
}

/// Their rooms are matched 16, 12, 8, 4 and 1 at a time, and only some of their trials fill a run of luck.
#[test]
fn packed_games_of_every_small_size_find_who_is_here_and_keep_their_dice() {
    for players in [3, 8, 11, 13, 16, 21, 32] {
        let text = format!(
            "script = 'next 6'\nrooms.Hall = {{ count = 3, exits = 'Hall' }}\nstats.seen = {{}}
            players.Crowd = {{ count = {players}, room = 'Hall', policy = 'restless' }}
            policies.restless = ['attack weakest if health > 9', 'move random']
            laws.Watch.on.period_end = [
                'let low = faces((count(p in here where p.alive) - 1)d4kl2)',
                'seen += sum(die in low of die) + 10 * low[1]',
                'health -= 1 if any(p in here where p.seen > seen)']"
        );
        let (scenario, trials) = (crate::read(&text).1, 1..50);
        let packed = Game::packed(Arc::clone(&scenario), Seed::Open(1), trials.clone());
        let mut packed = with(Compiling::Always, packed, trials.clone());
        crate::play(&mut packed, &scenario.script);
        let told = |trial| {
            let mut game = lone(&scenario, Seed::Open(1), trial, Compiling::Never);
            game.listen(true);
            crate::play(&mut game, &scenario.script);
            outcome(&mut game).0
        };
        let expected = Vec::from_iter(trials.map(told));
        assert_ne!(expected[0], expected[1]);
        packed.each_trial(|at, game| assert_eq!(game.state_hash(), expected[at], "{players}"));
    }
}

/// A told game draws each roll alone, and the others keep its blocks for their neighbours.
#[test]
fn dice_that_need_many_words_fall_alike_whether_or_not_their_luck_is_kept() {
    for players in [1, 7, 300] {
        let text = format!(
            "script = 'next 3'\nplayers.Crowd.count = {players}\nstats = {{ seen = {{}}, pot.of = 'game' }}
            laws.Cast.each_period = ['pot += 3d20 + 1000 * 5d6kl2']
            laws.Cast.on.period_end = [
                'let n = 1d14',
                'seen += 5d6 + 100 * (n)d10 + 2d10000000 + 12d8kh(n) + 13d4 + 5d6!',
                'repeat n % 3: seen += sum(die in faces((n)d12kl3) of die * die)']"
        );
        let (scenario, trials) = (crate::read(&text).1, 1..if players < 9 { 40 } else { 3 });
        let told = |trial| {
            let mut game = lone(&scenario, Seed::Open(1), trial, Compiling::Never);
            game.listen(true);
            crate::play(&mut game, &scenario.script);
            outcome(&mut game).0
        };
        let expected = Vec::from_iter(trials.clone().map(told));
        assert_ne!(expected[0], expected[1]);
        for compiling in [Compiling::Never, Compiling::Always] {
            let packed = Game::packed(Arc::clone(&scenario), Seed::Open(1), trials.clone());
            let mut packed = with(compiling, packed, trials.clone());
            crate::play(&mut packed, &scenario.script);
            packed.each_trial(|at, game| assert_eq!(game.state_hash(), expected[at], "{players}"));
        }
    }
}

#[test]
fn compiled_code_reads_a_copy_that_only_the_referee_has_changed() {
    let text = "players.Ann.talismans = ['Gem']
        stats.worth.of = 'talisman'
        talismans.Gem.worth = 2
        laws.Prize.on.period_end = ['points += 1 if any(it in things where it.worth > 2)']";
    let scenario = crate::read(text).1;
    for change in ["do for each it in Ann.things: it.worth = 7", "do give Ann Gem with worth = 7"] {
        let mut game = lone(&scenario, Seed::Open(1), 1, Compiling::Always);
        let script =
            format!("next\nexpect Ann.points == 0\n{change}\nnext\nexpect Ann.points == 1");
        for statement in crate::parse(&scenario, &script) {
            game.play(&statement, Strictness::Strict, &mut |_| ControlFlow::Continue(())).unwrap();
        }
    }
}

#[test]
fn a_stat_with_no_values_does_not_narrow_its_neighbour_on_a_copy() {
    let text = "script = \"next\\njoin Ann\\nnext\\nexpect total == 42\"
        talismans.Card.worth = 7
        piles.deck = { of = 'game', talismans.Card = 3 }
        laws.Count.each_period = ['total += sum(it in deck of it.worth)']
        [stats]
        seen = { of = 'talisman', per = 'player' }
        worth = { of = 'talisman', seen_by = 'none' }
        owed = { of = 'talisman', per = 'player' }
        total.of = 'game'";
    let scenario = crate::read(text).1;
    let mut game = lone(&scenario, Seed::Open(1), 1, Compiling::Always);
    for statement in &scenario.script {
        game.play(statement, Strictness::Strict, &mut |_| ControlFlow::Continue(())).unwrap();
    }
}

/// Beyond some size, the turns of such a round are played a few at a time.
#[test]
fn a_large_game_plays_every_turn_in_one_order_until_it_ends() {
    let play = |rule: &str| {
        let text = format!(
            "script = 'next 2'\npolicies.brawler = ['attack random']\nrooms.Cell.count = 3001
            players.Crowd = {{ count = 45001, room = 'Cell', policy = 'brawler' }}
            stats.attacks.of = 'game'\nlaws.Count.on.attack = [{rule}]"
        );
        let scenario = crate::read(&text).1;
        let mut game = lone(&scenario, Seed::Open(1), 1, Compiling::WhenWorthIt);
        crate::play(&mut game, &scenario.script);
        outcome(&mut game).1
    };
    assert_eq!(play("'attacks += 1'"), play("'points += 0'"));
    assert_eq!(play("'attacks += 1', 'end game if attacks == 1234'").exchanges, 1_234);
}

#[test]
fn a_huge_room_shares_its_targets_although_copies_are_told_apart() {
    let text = "script = 'next'\npolicies.brawler = ['attack random']
        stats.wear.of = 'talisman'\ntalismans.Sword.each_copy = true
        players.Crowd = { count = 8000, policy = 'brawler', talismans = ['Sword'] }";
    let scenario = crate::read(text).1;
    let mut game = lone(&scenario, Seed::Open(1), 1, Compiling::WhenWorthIt);
    crate::play(&mut game, &scenario.script);
    assert!(outcome(&mut game).1.exchanges > 4_000);
}
