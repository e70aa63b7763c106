//! No result depends on how the work is cut up, on who listens, or on what was played before.

use std::sync::Arc;

use sconce_rules::luck::Seed;
use sconce_scenario::Scenario;
use sconce_world::{Event, Game, StateHash, Tally};

use crate::random::cases;
use crate::{outcome, parse, play, read};

/// Without forced dice, which make a game keep to one thread.
const UNFORCED: &str = "$player $action\n$player attack $player\n$player $action\n$edit\nnext";

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn outcomes(game: &mut Game) -> Vec<(StateHash, Tally)> {
    let mut all = Vec::new();
    game.each_trial(|_, house| {
        assert_eq!(house.check_invariants(), Ok(()));
        all.push((house.state_hash(), house.tally().clone()));
    });
    all
}

#[test]
fn any_number_of_parts_gives_the_game_that_a_listener_hears() {
    on_threads(2, || {
        for case in cases(250, 25, UNFORCED) {
            let mut heard = case.game(1);
            heard.listen(true);
            let mut others = [1, 2, 5, 100].map(|parts| {
                let mut game = case.game(1);
                game.set_parts(parts);
                (parts, game)
            });
            for round in case.script().chunks(5) {
                play(&mut heard, round);
                let expected = outcomes(&mut heard);
                for (parts, game) in &mut others {
                    play(game, round);
                    assert_eq!(outcomes(game), expected, "{parts} parts, {:?}", round[4].place);
                }
            }
        }
    });
}

/// Players throw each other into a room whose exit someone else holds open, and the referee
/// drags fighters apart, so that links span rooms while their players may still act.
fn melee(players: u32) -> Arc<Scenario> {
    let cells = players / 6;
    let house = format!(
        "rules = {{ death = 'respawn', respawn_room = 'Cell[2]', reattack = true }}
        rooms.Cell = {{ count = {cells}, exits = ['Vault'], traits.permits = ['attack', 'move'] }}
        rooms.Gate.each_period.calm = -1
        rooms.Vault.each_period = {{ alertness = -4, move = 'Cell[3]' }}
        ordinances.Hold = {{ room = 'Gate', ongoing = true, opens = 'Vault' }}
        talismans.Hook = {{ in_combat = true, target = {{ health = -1, move = 'Gate' }} }}
        defaults = {{ room = 'Cell', health = 'max' }}
        players.Mob = {{ count = {players}, policy = 'mob' }}
        players.Hooks = {{ count = {cells}, policy = 'hook', talismans = ['Hook'] }}
        [policies]
        hook = ['use Hook on weakest if target.health < 12', 'move random']
        mob = ['move Vault if health < 9', 'perform Hold if activity == none', 'stop',
               'stand-down if opponent.health > health + 9', 'attack random', 'move random']"
    );
    let mut scenario = Arc::unwrap_or_clone(read(&house).1);
    let round = |period: u32| {
        let drag = |n: u32| {
            let (player, cell) = ((n * 37 + period) % players + 1, (n * 11 + period) % cells + 1);
            format!("set Mob[{player}] room Cell[{cell}]\n")
        };
        (0..40).map(drag).collect::<String>() + "next\n"
    };
    scenario.script = parse(&scenario, &(0..8).map(round).collect::<String>());
    Arc::new(scenario)
}

#[test]
fn moved_players_and_links_across_rooms_give_one_result_on_1_2_and_7_threads() {
    // The larger House is cut up without being asked.
    for (players, parts) in [(600, Some(13)), (30_000, None)] {
        let scenario = melee(players);
        let new_game = || Game::new(Arc::clone(&scenario), Seed::Open(4), 1);
        let mut heard = new_game();
        heard.listen(true);
        play(&mut heard, &scenario.script);
        let events = heard.take_events();
        let happened = |wanted: fn(&Event) -> bool| events.iter().any(wanted);
        assert!(happened(|event| matches!(event, Event::Began { .. })));
        assert!(happened(|event| matches!(event, Event::Dropped { .. })));
        assert!(happened(|event| matches!(event, Event::Used { target: Some(_), .. })));
        assert!(happened(|event| matches!(event, Event::Attacked { frees: [Some(_), _], .. })));

        for threads in [1, 2, 7] {
            let found = on_threads(threads, || {
                let mut game = new_game();
                parts.into_iter().for_each(|parts| game.set_parts(parts));
                play(&mut game, &scenario.script);
                outcomes(&mut game)
            });
            assert_eq!(found, outcomes(&mut heard), "{players} players on {threads} threads");
        }
    }
}

#[test]
fn packed_trials_equal_single_ones_and_see_nothing_of_those_before() {
    for case in cases(120, 80, "$statement") {
        let alone = |trial| {
            let mut game = case.game(trial);
            play(&mut game, case.script());
            outcome(&mut game)
        };
        let mut packed = Game::packed(Arc::clone(&case.scenario), case.seed, 1..5);
        for trials in [1..5, 9..11, (1 << 33)..(1 << 33) + 4] {
            if trials.start > 1 {
                packed.restart(trials.clone());
            }
            play(&mut packed, case.script());
            assert_eq!(outcomes(&mut packed), Vec::from_iter(trials.map(alone)));
        }
    }
}

#[test]
fn a_large_game_that_fails_does_so_alike_on_any_threads() {
    let text = "script = 'next 9'\nrooms.Cell.count = 2000\nstats = { x.start = 999_999_999_999_000, y.start = 999_999_999_999_000 }\n\
        players.Crowd = { count = 33000, room = 'Cell' }\n\
        laws.L.on.period_end = ['x += 1d250', 'y += 1d250']";
    let scenario = crate::read(text).1;
    let [one, two, seven] = [1, 2, 7].map(|threads| {
        on_threads(threads, || {
            let mut game = Game::new(Arc::clone(&scenario), Seed::Open(1), 1);
            let mut watcher = |_: &mut Game| std::ops::ControlFlow::Continue(());
            let failure =
                game.play(&scenario.script[0], sconce_world::Strictness::Lenient, &mut watcher);
            (format!("{:?}", failure.expect_err("a stat runs away")), outcome(&mut game))
        })
    });
    assert_eq!([&two, &seven], [&one; 2]);
}

#[test]
fn the_limit_on_work_starts_afresh_in_each_period_that_is_advanced() {
    // Each period goes through a fifth of the members that it may.
    let text = "players.Crowd.count = 3200\nstats.x = {}\n\
        laws.L.on.period_end = ['x = count(p in everyone where p.alive)']";
    let mut game = Game::new(read(text).1, Seed::Open(1), 1);
    (0..6).for_each(|_| game.advance());
    assert!(game.check().is_ok());
    assert_eq!(game.read(|house| house.period()), 7);
}
