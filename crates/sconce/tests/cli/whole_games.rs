//! Piles, turns, questions and secrets, in the console, in saves and in reports.

use sconce::api::Host;
use sconce::console::{Console, Line, Play, Speech};
use serde_json::json;

use crate::{Desk, shipped};

const CARDS: &str = r#"
    rules = { turns = "one by one", actions = [] }
    talismans = { Ace.rank = 2, Two.rank = 1 }
    players = { Ann = {}, Bob = {} }
    laws.Deal.on.start = ["transfer deck 2 top talisman hand", "code = 7000 + d100"]
    procedures."pay(sum)" = "gold += sum\nsay 'Paid.' to self\n"
    measures.rich = { is = "Ann.gold", label = "Ann's wealth" }

    [stats]
    rank.of = "talisman"
    gold = {}
    code.seen_by = "owner"

    [piles]
    deck = { of = "game", seen_by = "none", shuffled = true, talismans = { Ace = 4, Two = 4 } }
    hand.seen_by = "owner"
    stake.seen_by = "none"

    [ordinances]
    Demand = { text = "Bob pays twice.", steps = ["pay(d6)", "ask Bob Yield", "ask Bob Yield", "shuffle deck"] }
    Yield = { asked = true, uses = "any", takes.card = "hand", steps = ["transfer hand card stake"] }
    Bid = { seen_by = "owner", takes.sum = "40..50", steps = ["code = sum"] }
    Claim.steps = ["win self"]"#;
const PLAY: &str = "play cards.toml --save game.sconce";

fn desk() -> Desk {
    Desk::with(&[("cards.toml", CARDS)])
}

#[test]
fn a_question_waits_at_the_console_and_its_story_is_told_once() {
    let (desk, host) = (desk(), Host::native());
    let request = json!({ "file": desk.path("cards.toml"), "save": desk.path("game.sconce") });
    let request: Play = serde_json::from_value(request).unwrap();
    let mut console = Console::open(&request, &host).unwrap();
    console.can_ask = true;
    let mut say = |text: &str, is_accepted: bool| {
        assert_eq!(console.obey(&Line::new("test", 1, text)).unwrap(), is_accepted, "{text}");
        let texts = console.commit().unwrap().into_iter();
        texts
            .filter_map(|it| if let Speech::Text(text) = it { Some(text) } else { None })
            .collect::<String>()
    };
    assert!(say("next turn", true).contains("It is Ann's turn."));
    assert!(
        say("Ann perform Demand", true)
            .contains("Bob is asked for Yield:\n  1. perform Yield with card = ")
    );
    assert!(say("undo", true).contains("is not played"));
    assert!(say("Ann perform Demand", true).contains("Ann rolls"));
    say("next", false);
    say("perform Claim", false);
    let second = say("1", true);
    assert!(
        !second.contains("Ann rolls")
            && second.contains("Bob performs Yield")
            && second.contains("2. pass"),
        "{second}"
    );
    let last = say("pass", true);
    assert!(!last.contains("Bob performs") && last.contains("shuffled"), "{last}");
    assert_eq!(console.session.standing().len(), 4);
    drop(console);
    let state = desk.sh("replay game.sconce --json").json();
    assert_eq!(state["players"]["Bob"]["piles"]["stake"].as_array().unwrap().len(), 1);
}

#[test]
fn a_turn_and_waiting_answers_survive_a_save_an_undo_and_a_sealed_export() {
    let desk = desk();
    desk.fed(PLAY, "next turn\nAnn perform Demand\n")
        .fails(1, "first write `answer Bob` and one of these");
    let before = desk.fed("play game.sconce --json", "answer Bob pass\nanswer Bob pass\n").json();
    assert_eq!(before["turn"], "Ann");
    assert_eq!(before["piles"]["deck"].as_array().unwrap().len(), 4);
    let lines = "Ann perform Demand\nnext turn\nBob perform Claim\n";
    let after = desk.fed("play game.sconce --json", lines).json();
    assert_eq!([&after["players"]["Ann"]["won"], &after["players"]["Bob"]["won"]], [false, true]);
    let exported = desk.fed("play game.sconce", "export out.toml\n");
    assert!(!exported.err.contains("warning"), "{}", exported.err);
    let again = desk.sh("run out.toml --json").json();
    assert_eq!([&again["players"], &again["piles"]], [&after["players"], &after["piles"]]);
    assert_eq!(
        desk.fed("play game.sconce --json", "undo\nundo\nundo\n").json()["state_hash"],
        before["state_hash"]
    );
    assert_eq!(
        desk.fed("play game.sconce --json", lines).json()["state_hash"],
        after["state_hash"]
    );
    desk.sh("replay game.sconce").ok();
}

#[test]
fn a_report_holds_only_what_its_readers_know() {
    let desk = desk();
    let lines = "do give Bob.hand Ace\nanswer Bob perform Yield with card = Ace\nanswer Bob pass\n\
        Ann perform Demand\nAnn perform Bid with sum = 47\nset Ann code 4747\n";
    desk.fed(PLAY, lines).ok();
    let report = |line: &str| {
        let text = desk.fed("play game.sconce -q", line).ok();
        text[text.find("Report").unwrap()..text.rfind("The dice are sealed").unwrap()].to_owned()
    };
    let public = report("report\n");
    for secret in ["Ace", "Two", "47", "70", "rolls", "Paid", "asked", "hash"] {
        assert!(!public.contains(secret), "{secret} is in {public}");
    }
    assert!(
        public.contains("Ann performs Bid.") && public.contains("Bob draws 2 cards"),
        "{public}"
    );
    let (ann, bob) = (report("report for Ann\n"), report("report for Bob 1\n"));
    assert!(
        ann.contains("sum 47") && ann.contains("Paid.") && ann.contains("card unseen"),
        "{ann}"
    );
    assert!(bob.contains("with card Ace") && !bob.contains("47"), "{bob}");
}

#[test]
fn rules_and_comparisons_show_the_wording() {
    let desk = desk();
    let rules = desk.fed(PLAY, "rules Demand\nrules pay\nrules piles\n").ok();
    for line in ["    # Bob pays twice.\n", "  pay(sum)\n", "    gold += sum\n", "  stake\n"] {
        assert!(rules.contains(line), "{line} is not in {rules}");
    }
    let proposal = "include = 'cards.toml'\nordinances.Demand.cost = 1";
    std::fs::write(desk.path("dear.toml"), proposal).unwrap();
    assert!(
        desk.sh("compare cards.toml dear.toml --trials 10")
            .ok()
            .contains("Demand: Bob pays twice.")
    );
}

#[test]
fn a_study_has_labels_and_books_of_stats_through_shards_too() {
    let game = "include = 'cards.toml'\nscript = 'do Ann.pay(3)'";
    let desk = Desk::with(&[("cards.toml", CARDS), ("game.toml", game)]);
    let study = "sim game.toml --seed 1 --trials 10 --explain";
    desk.sh(&format!("{study} --shard 1/1 --out one.shard")).ok();
    for command in [study, "merge one.shard"] {
        assert!(desk.sh(command).ok().contains("The mean of \"Ann's wealth\" is 3"));
        let cell = &desk.sh(&format!("{command} --json")).json()["cells"][0];
        assert_eq!(cell["measures"]["rich"]["estimate"], 3.0);
        assert_eq!(
            cell["explain"]["Ann"]["stats"]["gold"],
            json!({ "start": 0.0, "causes": { "referee": 3.0 }, "end": 3.0 })
        );
    }
}

#[test]
fn the_books_count_the_lines_that_answer_questions() {
    let game = "include = 'cards.toml'\nscript = 'Ann perform Demand'\n\
        policies.meek = ['perform Yield']\nplayers.Bob.policy = 'meek'";
    let desk = Desk::with(&[("cards.toml", CARDS), ("game.toml", game)]);
    let study = desk.sh("sim game.toml --trials 5 --explain --json").json();
    assert_eq!(study["cells"][0]["explain"]["Bob"]["lines"][0]["done"], 2.0);
}

#[test]
fn another_game_is_told_without_the_fields_that_nothing_changes() {
    let game = shipped("examples/hidden-hands.toml");
    let desk = Desk::with(&[]);
    let told = desk.run(&["run", &game, "--seed", "1"]).ok();
    assert!(
        ["Health", "Macks", "exchanges", "Lay:"].iter().all(|word| !told.contains(word)),
        "{told}"
    );
    let study =
        desk.run(&["sim", &game, "--trials", "5", "--set", "policies.sly=[]", "--json"]).json();
    assert_eq!(study["cells"][0]["incidents"]["compelled"], 15);
}

#[test]
fn a_program_is_told_whose_turn_it_is_and_which_answers_are_needed() {
    let mut game = sconce::Game::new(&sconce::Scenario::parse(CARDS).unwrap(), 1);
    assert_eq!(game.turn(), None);
    game.play("next turn").unwrap();
    assert_eq!(game.turn().as_deref(), Some("Ann"));
    let before = game.state_hash();
    let error = game.play("Ann perform Demand").unwrap_err().to_string();
    assert!(error.contains("Bob is asked for `Yield`"), "{error}");
    assert_eq!(game.state_hash(), before);
    game.play("answer Bob pass\nanswer Bob pass\nAnn perform Demand").unwrap();
    assert_ne!(game.state()["players"]["Ann"]["stats"]["gold"], 0);
}

#[test]
fn what_if_measures_the_numbers_that_a_game_uses() {
    let game = "rules.actions = []\nstats = { gold = {}, owes.per = 'player' }\nplayers.Ann = {}";
    let told = Desk::with(&[("cards.toml", game)]).fed(PLAY, "what if next; trials 5\n").ok();
    assert!(
        told.contains("Ann.gold") && !told.contains("Ann.health") && !told.contains("owes"),
        "{told}"
    );
}

#[test]
fn dice_that_are_kept_or_explode_have_the_means_that_solve_gives() {
    let rolls = [
        "4d6kh3",
        "2d20kl1",
        "(1d5)d4kl2",
        "6d6kh2",
        "3d6!kh2",
        "faces(3d8)[2]",
        "count(faces((1d9)d2kh3))",
    ];
    for roll in rolls {
        let text = format!(
            "script = 'next'\nstats.x = {{}}\nplayers.Ann = {{}}\nmeasures.x = 'Ann.x'
            laws.Roll.on.period_end = ['x = {roll}']"
        );
        let desk = Desk::with(&[("dice.toml", &text)]);
        let measure = |job: &str| desk.sh(job).json()["cells"][0]["measures"]["x"].clone();
        let exact = measure("solve dice.toml --json")["exact"].as_f64().unwrap();
        let found = measure("sim dice.toml --trials 40000 --seed 1 --json");
        let [low, high] = ["low", "high"].map(|end| found[end].as_f64().unwrap());
        assert!((exact - (low + high) / 2.0).abs() < high - low, "{roll}: {exact}, {found}");
    }
}

#[test]
fn a_solved_or_searching_player_knows_who_asks() {
    let text = r#"
        script = "next"
        rules = { goal = "score", actions = [] }
        stats.score = {}
        players = { Ann = {}, Bob = {}, Cy = {} }
        measures.score = "Cy.score"
        laws.Offers.on.period_end = ["ask Cy Accept if self != Cy and chance(1/2)"]
        ordinances.Accept = { asked = true, uses = "any", steps = ["score += if(asker == Ann, 1, -1)"] }"#;
    let desk = Desk::with(&[("offers.toml", text)]);
    let solved = desk.sh("solve offers.toml --best Cy --maximize score").ok();
    assert!(solved.contains("from 0 to 0.5"), "{solved}");
    let sampled = "sim offers.toml --set players.Cy.policy=search --trials 200 --seed 1 --json";
    let score = desk.sh(sampled).json()["cells"][0]["measures"]["score"]["estimate"].as_f64();
    assert!(score > Some(0.4), "{score:?}");
}

#[test]
fn solve_refuses_a_pool_with_too_many_outcomes() {
    let text = "script = 'next'\nstats.x = {}\nplayers.Ann = {}\nmeasures.x = 'Ann.x'
        laws.Roll.on.period_end = ['x = 1d1000000!']";
    Desk::with(&[("dice.toml", text)]).sh("solve dice.toml").fails(2, "sconce sim");
}

#[test]
fn a_name_that_is_only_said_has_its_value() {
    let game = r#"script = "Ann perform Pay on Bob"
        players = { Ann = {}, Bob.policy = "willing" }
        policies.willing = ["perform Thank"]
        laws.Ledger.on.change.points = ['say "{cause} by {doer}"']
        ordinances.Pay = { reach = "house", steps = ["target.points += 1", "ask target Thank"] }
        ordinances.Thank = { asked = true, steps = ['say "Thanks, {asker}"'] }"#;
    let story = Desk::with(&[("said.toml", game)]).sh("run said.toml").out;
    assert!(story.contains("Pay by Ann") && story.contains("Thanks, Ann"), "{story}");
}

#[test]
fn a_list_of_legal_actions_is_whole_or_is_refused() {
    let game = r#"players = { Ann = {}, Crowd.count = 40 }
        ordinances.Pick = { takes.some = { from = "Crowd", count = 8 }, steps = ["points += 1"] }"#;
    let desk = Desk::with(&[("many.toml", game)]);
    desk.fed("play many.toml --seed 1", "actions Ann").fails(1, "Ann has too many legal actions");
}
