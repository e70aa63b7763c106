//! The rule language: its errors, and its keys outside a file's own tables.

use sconce_scenario::Override;
use serde_json::json;

use crate::*;

#[test]
fn every_faulty_step_is_told_in_one_run_at_its_place_inside_the_step() {
    let text = r#"[laws.A]
on.period_end = ["helth += 1", "give self Savge if true", "amount += 1"]
would.die = [
  "health = 1 if \"Zed\".alive",
  "redirect killer",
  "health += room",
]
forbid.attack = "level + 1d6 > 3"
each_period = ["health += 1", "let n = roll(101, 6)"]
traits.skill = "1 + strength"
on.dye = []"#;
    assert_errors(
        read(text),
        &[
            (":2:19", "did you mean `health`?"),
            (":2:43", "did you mean `Savage`?"),
            (":2:60", "no `amount` in `on.period_end`"),
            (":4:18", "`Zed`"),
            (":5:4", "take_damage"),
            (":6:14", "number"),
            (":8:26", "cannot roll"),
            (":9:17", "health"),
            (":9:40", "too many dice"),
            (":10:21", "base_strength"),
            (":11:4", "did you mean `die`?"),
        ],
    );
}

#[test]
fn what_a_newcomer_might_guess_gets_the_way_to_write_it() {
    for (rule, fix) in [
        ("laws.A.on.start = ['let foes = everyone where alive']", "those(x in SET where"),
        ("laws.A.on.start = ['move self Hall']", "`room = Hall`"),
        ("laws.A.on.start = ['enact A for 2']", "`repeal` it"),
        ("laws.A.on.start = ['points += 1 if can(self)']", "add steps with `on`"),
        ("laws.A.on.start = ['points += room.rich']\nformulas.rich = '2'", "`rich(x)`"),
        ("laws.A.would.gain = ['cancel']", "`on.gain`"),
        ("laws.A.on.fight_start = []", "`on.attack`"),
        ("ordinances.A.open_to = 'the dead'", "`anyone`"),
        ("laws.A.on.fight_end = ['f()']\nprocedures.'f()' = ['opponent.calm = 1']", "an argument"),
        ("laws.A.lasts = 2", "a key of statuses"),
        ("talismans.A = { cost = { points = 2 } }", "`requires` and a step"),
        ("ordinances.A = { ongoing = true, open_to = 'anyone' }", "remove `open_to`"),
    ] {
        assert_errors(read(rule), &[("", fix)]);
    }
}

#[test]
fn a_faulty_let_is_not_blamed_again_where_its_name_is_used() {
    let text = "laws.A.on.start = ['let n = helth', 'points += n', 'macks += nn']";
    assert_errors(read(text), &[(":1:29", "`health`"), (":1:62", "`nn`")]);
}

#[test]
fn a_line_is_read_against_the_names_of_its_own_time() {
    let script = "do Bob.rage = 1\namend stats.rage={}\ndo Bob.rage = 1\nleave Bob\nBob sleep";
    assert_errors(scripted(script), &[(":2:8", "`rage`"), (":6:1", "has left")]);
}

const STATS: &str = "roster = 'players.csv'
    players.Ann = {}
    rooms = { Hall.talismans = ['Key'], Cellar.dark = true }
    talismans.Key = {}
    statuses.Ill = {}
    laws.Tax = {}
    [stats]
    pot.of = 'game'
    rage.min = 1
    team.choices = ['red', 'blue']
    rival.holds = 'player'
    dark = { of = 'room', start = false }";

#[test]
fn the_new_keys_have_present_values_whether_or_not_a_file_states_them() {
    let roster = "name,rage,Team,rival,statuses\nBo,3,BLUE,Ann,Ill\n";
    let folder = write_files(&[("game.toml", STATS), ("players.csv", roster)]);
    let draft = Draft::open(&Disk, &folder.path().join("game.toml"), &[]).unwrap();
    let scenario = draft.check().unwrap();
    for (key, value) in [
        ("stats.pot.start", json!(0)),
        ("defaults.rage", json!(1)),
        ("players.Ann.team", json!("red")),
        ("players.Ann.rival", json!("none")),
        ("players.Ann.statuses.Ill", json!(0)),
        ("players.Bo.rage", json!(3)),
        ("players.Bo.team", json!("blue")),
        ("players.Bo.rival", json!("Ann")),
        ("players.Bo.statuses.Ill", json!(1)),
        ("rooms.Hall.dark", json!(false)),
        ("rooms.Cellar.dark", json!(true)),
        ("rooms.Hall.talismans.Key", json!(1)),
        ("laws.Tax.in_force", json!(true)),
        ("statuses.Ill.stacks", json!(1)),
    ] {
        let set = Override::parse("--set", &format!("{key}=0")).unwrap();
        assert_eq!(draft.present_value(&scenario, &set), Some(value), "{key}");
    }
}

#[test]
fn an_override_of_a_stat_is_pointed_to_its_start() {
    for set in ["pot=3", "stats.pot=3"] {
        assert_errors(read_with("stats.pot.of = 'game'", &[set]), &[("", "`stats.pot.start`")]);
    }
}

#[test]
fn one_copy_can_be_added_to_any_list_of_things() {
    let text = "statuses = { Ill = {}, Sad = {} }\nplayers.Ann.statuses = ";
    assert_eq!(
        players(read_with(&format!("{text}['Ill']"), &["players.Ann.statuses.Sad=1"])),
        players(read(&format!("{text}['Ill', 'Sad']")))
    );
}
