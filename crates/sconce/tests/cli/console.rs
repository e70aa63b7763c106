//! `sconce play`, fed from a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::{Desk, Ran};

const HOUSE: &str = "title = 'Test'\nseed = 987654321
    rooms = { Hall.exits = ['Upper Hallway'], 'Upper Hallway' = {} }
    talismans.Salts = { check = { attribute = 'acuity', at_least = 10 }, user.calm = 3 }
    players = { Alice = {}, Bob = {}, Carol.talismans = ['Salts'] }";
const OPENING: &str = "dice Alice 3 4 5, Bob 1 2 3\nAlice attack Bob\n";
const PLAY: &str = "play house.toml --save game.sconce";

fn desk() -> Desk {
    Desk::with(&[("house.toml", HOUSE)])
}

impl Desk {
    pub fn console(&self, line: &str) -> Child {
        let mut command = self.command(&line.split_whitespace().collect::<Vec<_>>());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Runs a command with `input` on its standard input.
    pub fn fed(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.console(line);
        // A command that refuses to start reads nothing.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.wait_with_output().unwrap().into()
    }

    fn saved(&self) -> Value {
        self.sh("replay game.sconce --json").json()
    }

    fn bytes(&self) -> Vec<u8> {
        std::fs::read(self.path("game.sconce")).unwrap()
    }
}

/// The 64 digits that follow `label`.
fn digits_after(label: &str, text: &str) -> String {
    text.split_once(label).expect(text).1[..64].to_owned()
}

#[test]
fn a_game_over_several_sittings_is_the_game_of_one_script() {
    let (desk, script) =
        (desk(), ["Alice attack Bob", "next\r\nCarol use Salts # why not", "settle"]);
    desk.fed(PLAY, format!("\u{feff}{}", script[0])).ok();
    desk.fed("play game.sconce", script[1]).ok();
    let last = desk.fed(&format!("{PLAY} --json"), script[2]).json();
    let set = format!("script='''{}'''", script.join("\n").replace('\r', ""));
    assert_eq!(last, desk.run(&["run", "house.toml", "--json", "--set", &set]).json());
    assert_eq!(desk.saved()["state_hash"], last["state_hash"]);
}

#[test]
fn a_line_that_is_not_accepted_changes_nothing() {
    let desk = desk();
    desk.fed(PLAY, format!("{OPENING}dice Carol 9 9 9")).ok();
    let (before, state) = (desk.bytes(), desk.saved()["state_hash"].clone());
    for (line, saying) in [
        ("Alice atack Bob", "did you mean `attack`?"),
        ("Alcie attack Bob", "did you mean `Alice`?"),
        ("\n\nunod", "input:3:1"),
        ("unod", "did you mean `undo`?"),
        ("undo 2", "takes nothing"),
        ("Bob move \"Upper Hallway\"", "refused as `in-combat`"),
        ("Bob stand-down => refused", "went through"),
        ("Carol attack Bob", "`undo` the forced roll"),
        ("expect Bob.health == 8", "Bob.health is 7"),
        ("odds Alice Alice", "two different players"),
        ("report 2", "no period 2"),
        ("export house.toml", "exists already"),
        ("reveal", "not sealed"),
    ] {
        let ran = desk.fed("play game.sconce --json", line);
        assert_eq!(serde_json::from_str::<Value>(&ran.out).unwrap()["state_hash"], state, "{line}");
        ran.fails(1, saying);
        assert!(desk.bytes() == before, "{line}");
    }
    desk.fed("play game.sconce --strict", "nxet\nnext").fails(1, "did you mean `next`?");
    desk.fed("play game.sconce", b"Jos\xe9 sleep\nnext")
        .fails(2, "line 1 of the input is not UTF-8");
    desk.fed("play game.sconce", vec![b'x'; 1 << 21]).fails(2, "1 MiB");
    assert!(desk.bytes() == before);
    assert_eq!(desk.read("house.toml"), HOUSE);
}

#[test]
fn undo_works_across_sittings_and_stays_in_the_record() {
    let desk = desk();
    desk.fed(PLAY, OPENING).ok();
    let before = desk.saved();
    desk.fed(PLAY, "set Bob health 1\nnext 3").ok();
    assert!(desk.fed(PLAY, "undo\nundo").ok().contains("takes back `set Bob health 1`"));
    let after = desk.saved();
    assert_eq!(after["state_hash"], before["state_hash"]);
    let kinds = after["interventions"].as_array().unwrap().iter().map(|made| &made["kind"]);
    assert_eq!(Vec::from_iter(kinds), ["forced dice", "referee's edit", "undo", "undo"]);
    assert!(desk.fed(PLAY, "undo\nundo\nundo").err.contains("nothing to undo"));
}

#[test]
fn a_console_keeps_other_writers_out_and_loses_nothing_when_killed() {
    let desk = desk();
    let mut first = desk.console(PLAY);
    first.stdin.as_mut().unwrap().write_all(OPENING.as_bytes()).unwrap();
    let mut story = BufReader::new(first.stdout.take().unwrap()).lines();
    assert!(story.any(|line| line.unwrap().contains("Bob loses 8 Health")));

    desk.fed("play game.sconce", "next").fails(2, "in use");
    desk.sh("run house.toml --resume game.sconce --save game.sconce").fails(2, "in use");
    first.kill().unwrap();
    first.wait().unwrap();
    assert_eq!(desk.fed("play game.sconce --json", "").json()["players"]["Bob"]["health"], 7);
}

#[test]
fn no_game_is_written_over_by_another() {
    let desk = Desk::with(&[("house.toml", HOUSE), ("game.toml", "[players.Zed]")]);
    desk.fed(PLAY, OPENING).ok();
    let before = desk.bytes();
    desk.fed("play game.toml --save game.sconce", "next").fails(2, "another scenario");
    desk.fed(&format!("{PLAY} --seed 1"), "next").fails(2, "not begun with seed 1");
    desk.fed(&format!("{PLAY} --sealed"), "next").fails(2, "cannot be sealed");
    desk.fed("play game.sconce --set rules.dice=2", "next").fails(2, "differs from the saved game");
    desk.fed("play house.toml --save house.toml", "next").fails(2, "not a Sconce save");
    desk.fed("play game.toml --save game-2.sconce", "next").ok();
    desk.fed("play game-2.sconce --save game.sconce", "next").fails(2, "already holds");
    assert!(desk.bytes() == before);
}

#[test]
fn without_a_file_there_is_a_practice_game() {
    let out = Desk::with(&[]).fed("play", "help\nplayers\nplayers Bob\nquit\nAlice sleep").ok();
    for part in ["odds A B", "Carol", "15/30", "max_alertness"] {
        assert!(out.contains(part), "{part}: {out}");
    }
    assert!(!out.contains("Asleep"));
}

#[test]
fn a_player_may_have_the_name_of_a_command() {
    let desk = Desk::with(&[("house.toml", "[players.Undo]")]);
    assert!(desk.fed(PLAY, "undo sleep\nundo").ok().contains("takes back `undo sleep`"));
}

#[test]
fn odds_are_those_of_the_present_state() {
    let desk = desk();
    assert!(desk.fed(PLAY, "odds Alice Bob").ok().contains("Alice wins: 58.146%"));
    // After a tie the two are alike, and linked, so nobody has the opening bonus.
    let tied = desk.fed(PLAY, "dice Alice 1 1 1, Bob 1 2 2\nAlice attack Bob\nodds Alice Bob").ok();
    assert!(tied.contains("fight on") && tied.contains("Alice wins: 50.000%"), "{tied}");
    assert!(desk.fed(PLAY, "set Bob health 0\nodds Alice Bob").err.contains("Bob is dead"));
}

#[test]
fn an_export_runs_to_the_same_players() {
    let lines =
        "Bob sleep => refused\nCarol use Salts\nCarol sleep\nundo\nnext 2\ndice Carol 1 1 1\n";
    for flags in ["", "--sealed"] {
        let desk = desk();
        let ran = desk.fed(&format!("{PLAY} {flags}"), format!("{OPENING}{lines}export out.toml"));
        assert!(
            ran.err.contains("still waiting") && !ran.err.contains("differently"),
            "{}",
            ran.err
        );
        assert_eq!(desk.sh("run out.toml --json").json()["players"], desk.saved()["players"]);
    }
}

#[test]
fn an_export_leaves_out_the_answers_that_wait() {
    let game = "players.Ann = {}\nordinances.Accept = { asked = true, steps = 'points += 1' }
        ordinances.Offer.steps = 'ask self Accept'";
    let desk = Desk::with(&[("house.toml", game)]);
    let lines = "answer Ann perform Accept\nanswer Ann pass\nAnn perform Offer\nexport out.toml";
    let ran = desk.fed(PLAY, lines);
    assert!(ran.err.contains("still waiting") && !ran.err.contains("differently"), "{}", ran.err);
    assert_eq!(desk.sh("run out.toml --json").json()["players"]["Ann"]["points"], 1);
}

#[test]
fn an_export_that_cannot_give_the_same_game_says_so() {
    let crowd = "players.Mob = { count = 30, policy = 'mob' }\npolicies.mob = ['attack random']";
    let ran =
        Desk::with(&[("house.toml", crowd)]).fed("play house.toml --sealed", "next 3\nexport");
    assert!(ran.err.contains("plays differently"), "{}", ran.err);
}

#[test]
fn a_report_tells_one_period_and_stays_the_same_afterwards() {
    let desk = desk();
    desk.fed(
        PLAY,
        format!("{OPENING}next\nreport one.txt\nCarol sleep\nnext 2\nreport 1 again.txt"),
    )
    .ok();
    let (first, second) = (desk.read("one.txt"), desk.fed(PLAY, "report 2").ok());
    assert_eq!(first, desk.read("again.txt"));
    for part in ["Test: period 1\n", "Period 1\n  Alice attacks Bob", "Period 2\n", "forced dice"] {
        assert!(first.contains(part), "{part}: {first}");
    }
    assert!(first.contains("Period 2\n  Alice and Bob fight on"), "{first}");
    assert_eq!(second.matches("fight on").count(), 1, "{second}");
    assert!(second.contains("Period 3\n  Alice and Bob fight on"), "{second}");
    assert!(second.contains("Carol falls Asleep") && !second.contains("attacks"), "{second}");
    assert!(!second.contains("forced dice") && !first.contains("987654321"));
}

#[test]
fn sealed_dice_stay_secret_until_revealed_and_then_check_out() {
    let desk = desk();
    let played = desk.fed(&format!("{PLAY} --sealed"), "Alice attack Bob\nnext\nreport\nexport");
    let hash = digits_after("under the hash ", &played.out);
    let replays = ["", "--json"].map(|flag| desk.sh(&format!("replay game.sconce {flag}")).ok());
    let secret = digits_after("The secret is ", &desk.fed("play game.sconce", "reveal").ok());
    for shown in replays.iter().chain([&played.out, &played.err]) {
        assert!(!shown.contains(&secret[..16]), "{shown}");
    }

    let checked =
        desk.sh(&format!("replay game.sconce --json --hash {}", hash.to_uppercase())).json();
    assert_eq!(
        checked["seal"],
        serde_json::json!({ "hash": hash, "secret": secret, "matches": true })
    );
    assert_eq!(checked["seed"], Value::Null);
    desk.sh(&format!("replay game.sconce --hash {secret}")).fails(1, "not the game whose hash");
    desk.fed("play house.toml --save open.sconce", "").ok();
    desk.sh(&format!("replay open.sconce --hash {hash}")).fails(1, "not sealed");
    let another = desk.fed("play house.toml --sealed", "").ok();
    assert_ne!(digits_after("under the hash ", &another), hash);
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(desk.path("game.sconce").metadata().unwrap().mode() & 0o077, 0);
    }
}

#[test]
fn control_characters_in_names_never_reach_the_terminal() {
    let house = r#"title = "T\u001b[2J"
        players = { "A\u001b[31m\u009b" = { talismans = ["S\u0007"] }, "B\u202e" = {} }
        rooms."R\u001b]0;x" = {}
        talismans."S\u0007" = {}"#;
    let desk = Desk::with(&[("house.toml", house)]);
    let (first, second) = ("\"A\u{1b}[31m\u{9b}\"", "\"B\u{202e}\"");
    let lines = format!(
        "odds {first} {second}\n{first} attack {second}\n{first} sleep => refused\nset {second} calm 1\nundo\n\
        players\nplayers {first}\nreport\nexport\n\u{1b}[2J"
    );
    let commands = ["replay game.sconce", "replay game.sconce --json", "run house.toml"];
    for ran in [desk.fed(PLAY, lines)].into_iter().chain(commands.map(|line| desk.sh(line))) {
        let shown = ran.err + &ran.out;
        assert!(shown.contains("[31m"));
        assert!(
            !shown.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'),
            "{shown:?}"
        );
    }
}

#[test]
fn a_name_with_a_line_break_survives_an_export() {
    let house = "policies.p = ['attack random']\nplayers = { \"A\\nB\".policy = 'p', C = {} }";
    let desk = Desk::with(&[("house.toml", house)]);
    desk.fed(&format!("{PLAY} --sealed --strict"), "next\nexport out.toml").ok();
    assert_eq!(desk.sh("run out.toml --json").json()["players"], desk.saved()["players"]);
}

#[test]
fn orders_are_all_taken_when_nobody_reads_the_answers() {
    let desk = desk();
    let mut child = desk.console(&format!("{PLAY} --strict"));
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all("players\nnext\n".repeat(5).as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(desk.saved()["period"], 6);
}

#[test]
fn an_error_far_down_a_pipe_names_its_line() {
    let orders = "adjust Alice points 1\n".repeat(5_000) + "nxet";
    desk().fed(&format!("{PLAY} --strict"), orders).fails(1, "input:5001:1");
}

/// Neither a script nor a policy attacks here, so the exchanges are left out of a period until one is due.
#[test]
fn a_fight_that_nothing_foretold_is_played_as_a_scripted_one_is() {
    let (players, orders) = ("players = { Ann = {}, Ben = {} }", "next\nAnn attack Ben\nnext 3");
    let scripted = format!("script = '''\n{orders}\n'''\n{players}");
    let desk = Desk::with(&[("calm.toml", players), ("scripted.toml", &scripted)]);
    let typed = desk.fed("play calm.toml --seed 1 --json", orders).json();
    let told = desk.sh("run scripted.toml --seed 1 --json").json();
    assert_eq!(typed["players"], told["players"]);
    assert!(typed["players"]["Ben"]["health"].as_f64().unwrap() < 15.0);
}
