//! Keys that are laid over keys change only what they name.

use serde_json::{Value, json};

use crate::Desk;

fn abilities_of_ann(desk: &Desk, line: &str) -> Value {
    desk.sh(&format!("run {line} --json")).json()["players"]["Ann"]["abilities"].clone()
}

#[test]
fn setting_one_ability_keeps_the_others_wherever_they_came_from() {
    for game in [
        "players.Ann.abilities = { Savage = 1 }",
        "players.Ann.abilities = ['Savage']",
        "players.Ann.abilities = 'Savage'",
        "defaults.abilities = ['Savage']\nplayers.Ann = {}",
        "roster = 'own.csv'",
        "roster = 'bare.csv'\ndefaults.abilities = ['Savage']",
    ] {
        let desk = Desk::with(&[
            ("game.toml", game),
            ("own.csv", "name,abilities\nAnn,Savage"),
            ("bare.csv", "name\nAnn"),
            ("over.toml", "include = 'game.toml'\nplayers.Ann.abilities.Diplomacy = 1"),
        ]);
        let both = json!({ "Diplomacy": 1, "Savage": 1 });
        for set in
            [".abilities.Diplomacy=1", ".abilities={Diplomacy=1}", "={abilities.Diplomacy=1}"]
        {
            assert_eq!(
                abilities_of_ann(&desk, &format!("game.toml --set players.Ann{set}")),
                both,
                "{game}"
            );
        }
        assert_eq!(abilities_of_ann(&desk, "over.toml"), both, "{game}");
        let compared = desk.sh("compare game.toml over.toml --trials 2").ok();
        assert!(compared.contains("players.Ann.abilities"), "{compared}");
        let afresh = "game.toml --set players.Ann.abilities.Negotiation=1 --set players.Ann.abilities=[] \
            --set players.Ann.abilities.Diplomacy=1";
        assert_eq!(abilities_of_ann(&desk, afresh), json!({ "Diplomacy": 1 }), "{game}");

        let kept =
            desk.fed("play game.toml --set players.Ann.abilities.Diplomacy=1", "export out.toml");
        kept.ok();
        assert_eq!(
            desk.sh("replay game.sconce --json").json()["players"]["Ann"]["abilities"],
            both
        );
        assert_eq!(abilities_of_ann(&desk, "out.toml"), both, "{game}");
    }
}

#[test]
fn a_player_who_was_given_one_ability_still_follows_the_defaults() {
    let desk = Desk::with(&[("game.toml", "players.Ann = {}")]);
    let sets =
        "game.toml --set players.Ann.abilities.Diplomacy=1 --set defaults.abilities.Savage=2";
    assert_eq!(abilities_of_ann(&desk, sets), json!({ "Diplomacy": 1, "Savage": 2 }));
}

#[test]
fn an_amendment_or_a_join_that_names_one_thing_keeps_the_others() {
    let game = "defaults.abilities = ['Savage']\ntalismans = { Key = {}, Lamp = {} }
        rooms.Hall.talismans = ['Key', 'Key']
        script = '''
        do take Hall Key
        amend rooms.Hall.talismans.Lamp=3, defaults.abilities.Negotiation=1
        expect Hall.owns(Key) == 1 and Hall.owns(Lamp) == 3
        join Cy Diplomacy=1
        expect Cy.owns(Savage) == 1 and Cy.owns(Negotiation) == 1 and Cy.owns(Diplomacy) == 1'''";
    Desk::with(&[("game.toml", game)]).sh("run game.toml").ok();
}

#[test]
fn a_base_that_is_included_twice_is_laid_down_once() {
    let desk = Desk::with(&[
        ("base.toml", "rules = { dice = 3, opening_bonus = 2 }"),
        ("one.toml", "include = 'base.toml'\nrules.opening_bonus = 9"),
        ("two.toml", "include = './base.toml'\nrules.dice = 2"),
        (
            "game.toml",
            "include = ['one.toml', 'two.toml']\nscript = 'expect rules.opening_bonus == 9 and rules.dice == 2'",
        ),
    ]);
    desk.sh("run game.toml").ok();
}

const RULES: &str =
    "rules.dice = 3\nstats.pot = { of = 'game', start = 0 }\nlaws.Tax.each_period = ['pot += 10']";
const ADOPTION: &str = "next 3\namend rules.dice=2\namend from first.toml
    expect pot == 30 and rules.dice == 2 and rules.rest_heal == 3\namend rules.rest_heal=1\n";
const SECOND_ADOPTION: &str = "amend from second.toml
    expect pot == 30 and rules.dice == 2 and rules.rest_heal == 1 and rules.wake_at == 7 and in_force(New)\n";

fn desk_of_proposals(script: &str) -> Desk {
    Desk::with(&[
        ("rules.toml", RULES),
        (
            "game.toml",
            &format!("include = 'rules.toml'\nplayers.Ann = {{}}\nscript = '''\n{script}'''"),
        ),
        ("first.toml", "include = 'game.toml'\nrules.rest_heal = 3"),
        ("library.toml", "laws.New = {}"),
        ("second.toml", "include = ['first.toml', 'library.toml']\nrules.wake_at = 7"),
    ])
}

#[test]
fn a_proposal_that_includes_the_rules_changes_only_what_it_adds() {
    desk_of_proposals(&format!("{ADOPTION}{SECOND_ADOPTION}")).sh("run game.toml").ok();

    let desk = desk_of_proposals("");
    desk.fed("play game.toml", ADOPTION).ok();
    std::fs::write(desk.path("rules.toml"), format!("{RULES}\nrules.kill_points = 0")).unwrap();
    desk.fed("play game.sconce", SECOND_ADOPTION).ok();
    // An adoption that is undone has laid nothing down.
    desk.fed(
        "play game.sconce",
        "undo\nundo\nundo\namend from second.toml\nexpect rules.rest_heal == 3",
    )
    .ok();
    desk.sh("replay game.sconce").ok();
}

#[test]
fn one_key_varied_twice_is_an_error_under_any_spelling() {
    let desk = Desk::with(&[("game.toml", "players.Ann = {}\nmeasures.m = 'Ann.alive'")]);
    for line in [
        "duel --vary attacker.savage=0,5 --vary attacker.abilities.savage=1,2",
        "duel --vary attacker={savage=1},{savage=2} --vary attacker.savage=1,2",
        "sim game.toml --vary rules.dice=1,2 --vary rules={dice=3}",
        "sim game.toml --vary players.Ann.abilities.Savage=1,2 --vary players.ann.abilities=[]",
        "tune --vary attacker.savage=0,1 --vary attacker.abilities.savage=1,2 --target attacker_wins=..99%",
    ] {
        desk.sh(line).fails(2, "varied twice");
    }
    desk.sh("duel --vary attacker={savage=1},{savage=2} --vary attacker.strength=5,6").ok();
}

#[test]
fn the_file_of_an_amendment_is_a_part_of_a_study_and_of_a_game() {
    let desk = Desk::with(&[
        ("game.toml", "script = 'amend from p.toml'\nplayers.Ann = {}\nmeasures.m = 'rules.dice'"),
        ("p.toml", "rules.dice = 1"),
    ]);
    let (study, game) = ("sim game.toml --seed 1 --trials 10", "play game.toml --save game.sconce");
    let begin = |shard: u8| {
        desk.sh(&format!("{study} --shard {shard}/2 --out {shard}")).ok();
        [desk.sh(&format!("{study} --checkpoint kept")), desk.fed(game, "")]
    };
    assert_eq!(begin(1).map(|ran| ran.status), [0, 0]);
    std::fs::write(desk.path("p.toml"), "[rules]\ndice = 1 # The same.").unwrap();
    assert_eq!(begin(1).map(|ran| ran.status), [0, 0]);
    std::fs::write(desk.path("p.toml"), "rules.dice = 2").unwrap();
    let [resumed, played] = begin(2);
    resumed.fails(2, "different study");
    played.fails(2, "another scenario");
    desk.sh("merge 1 2").fails(2, "another study");
}

#[test]
fn an_ability_of_ones_own_with_a_built_in_name_is_warned_of() {
    let own = "[abilities.Regeneration]\non.period_end = ['health += 1']";
    let desk =
        Desk::with(&[("own.toml", own), ("meant.toml", &format!("{own}\ntraits.health_gain = 1"))]);
    desk.sh("check own.toml").fails(0, "also has `traits.health_gain = 1`");
    assert_eq!(desk.sh("check meant.toml").err, "");
}

#[test]
fn an_empty_file_passes_neither_check_nor_test() {
    let desk = Desk::with(&[("empty.toml", "# To do.\n")]);
    desk.sh("check empty.toml").fails(2, "this file is empty");
    assert!(desk.sh("test empty.toml").out.contains("FAIL"));
}
