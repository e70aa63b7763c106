//! Lots are fair, and a player's place in the file is worth nothing.

use crate::{assert_mean, sample};

const TRIALS: u64 = 12_000;

#[test]
fn identical_players_do_equally_well_wherever_they_stand_in_the_file() {
    for aim in ["random", "weakest", "strongest"] {
        // Two policies with the same lines, since players pick policy by policy.
        let text = format!(
            "script = 'next 12'
            rules.death = 'respawn'
            players = {{ A.policy = 'one', B.policy = 'two', C.policy = 'one', D.policy = 'two', E.policy = 'one' }}
            policies = {{ one = ['attack {aim}'], two = ['attack {aim}'] }}"
        );
        for field in ["kills", "deaths", "health"] {
            let fields = ["A", "B", "C", "D", "E"].map(|player| format!("{player}.{field}"));
            let ends = sample(&text, TRIALS, fields.each_ref().map(String::as_str));
            for (player, what) in fields.iter().enumerate() {
                let edge = ends.iter().map(|end| 5.0 * end[player] - end.iter().sum::<f64>());
                assert_mean(edge, 0.0, &format!("{what} with `attack {aim}`"));
            }
        }
    }
}

/// Checks how often each of A to D is the target of Me, who follows `line` for one period.
#[track_caller]
fn assert_targets(line: &str, script: &str, shares: [f64; 4]) {
    let (hit, is_attack) = (["A", "B", "C", "D"], line.starts_with("attack"));
    let hit = hit.map(|player| match is_attack {
        true => format!("Me.opponent == {player}"),
        false if line.starts_with("wake") => format!("not {player}.asleep and {player}.calm == 1"),
        false => format!("{player}.points > 0"),
    });
    // No blow does damage, so Health stays as the script sets it.
    let text = format!(
        "script = '''\n{script}\nnext'''
        rooms.Hall.traits = {{ damage_taken = -99, permits = ['attack'] }}
        rooms.Attic = {{}}
        talismans.Gift.target.points = 1
        policies.mine = ['{line}']
        [players]
        A = {{}}
        Dead.health = 0
        B = {{}}
        Me = {{ policy = 'mine', talismans = ['Gift'] }}
        Away = {{ room = 'Attic', health = 1 }}
        C = {{}}
        D = {{}}"
    );
    let ends = sample(&text, TRIALS, hit.each_ref().map(String::as_str));
    for (player, share) in shares.into_iter().enumerate() {
        assert_mean(ends.iter().map(|end| end[player]), share, &hit[player]);
    }
}

#[test]
fn random_is_even_among_the_living_in_the_room() {
    assert_targets("attack random", "set A health 1\nB sleep", [0.25; 4]);
    assert_targets("use Gift on random", "set A health 1\nB sleep", [0.25; 4]);
}

#[test]
fn weakest_and_strongest_draw_among_those_who_tie() {
    let (script, third) = ("set B health 3", 1.0 / 3.0);
    assert_targets("attack weakest", script, [0.0, 1.0, 0.0, 0.0]);
    assert_targets("attack strongest", script, [third, 0.0, third, third]);
    assert_targets("use Gift on weakest", "set A health 3\nset D health 3", [0.5, 0.0, 0.0, 0.5]);
}

#[test]
fn a_player_who_ranks_first_takes_the_next_in_rank() {
    let script = "set Me health 30\nset B health 20\nset C health 20";
    assert_targets("attack strongest", script, [0.0, 0.5, 0.5, 0.0]);
}

#[test]
fn the_present_opponent_is_no_legal_target() {
    let third = 1.0 / 3.0;
    assert_targets("attack random", "C attack Me", [third, third, 0.0, third]);
    assert_targets("attack weakest", "set A health 1\nA attack Me", [0.0, third, third, third]);
}

#[test]
fn wake_draws_among_the_sleepers() {
    let script = "A sleep\nset A calm 1\nD sleep\nset D calm 1";
    assert_targets("wake random", script, [0.5, 0.0, 0.0, 0.5]);
}

#[test]
fn move_random_is_even_among_the_open_exits_however_often_one_is_listed() {
    let text = "script = '''\nKeeper perform Hold\nnext'''
        rooms.Cell = { count = 5, exits = ['Attic', 'Cell[2]'] }
        rooms.Attic = {}
        rooms.Vault = {}
        ordinances.Hold = { room = 'Cell', ongoing = true, opens = 'Vault' }
        players = { Keeper = {}, Me.policy = 'roam' }
        policies.roam = ['move random']";
    let exits =
        ["Me.room == Cell[2]", "Me.room == Cell[5]", "Me.room == Attic", "Me.room == Vault"];
    let ends = sample(text, TRIALS, exits);
    for (exit, what) in exits.iter().enumerate() {
        assert_mean(ends.iter().map(|end| end[exit]), 0.25, what);
    }
}

#[test]
fn each_copy_of_an_ability_is_as_likely_to_be_destroyed() {
    let text = "script = '''\nset Me level 3\nset Me level 1'''
        players.Me.abilities = { Savage = 3, Diplomacy = 1 }";
    let ends = sample(text, TRIALS, ["Me.owns(Savage)"]);
    assert_mean(ends.iter().map(|[savage]| *savage), 0.75, "the copy that is left");
}
