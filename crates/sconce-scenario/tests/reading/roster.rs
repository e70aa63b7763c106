use encoding_rs::{WINDOWS_1251, WINDOWS_1252};

use crate::*;

const CLEAN: &str = "name,health,max_health,abilities\nZoë,7.5,20,Savage x2\nOld Tom,max,,\n";
const AS_TOML: &str = "[players.'Zoë']
health = 7.5
max_health = 20
abilities = { Savage = 2 }
[players.'Old Tom']
health = 'max'
";

fn roster(bytes: impl AsRef<[u8]>) -> Read {
    read_files(&[("game.toml", &b"roster = 'players.csv'"[..]), ("players.csv", bytes.as_ref())])
}

/// `text` as editors and spreadsheets save it.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let (marked, windows) = (format!("\u{feff}{text}"), text.replace('\n', "\r\n"));
    vec![
        text.into(),
        marked.clone().into(),
        windows.clone().into(),
        text.replace('\n', "\r").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        WINDOWS_1252.encode(&windows).0.into(),
    ]
}

#[test]
fn every_layout_in_every_encoding_gives_the_same_players() {
    let layouts = [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', ";").replace("7.5", "7,5"),
        CLEAN.replace("7.5", "\"7,5\""),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.replace('\n', "\n\n,,,\n"),
        CLEAN.replace("name,health,max_health", " NAME ,Health,Max Health"),
        format!("Players; week 94, by name,,\n\n{CLEAN}"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("```csv\n{CLEAN}```\n"),
    ];
    let expected = players(read(AS_TOML));
    for layout in layouts {
        for bytes in encodings(&layout) {
            assert_eq!(players(roster(bytes)), expected, "{layout}");
        }
    }
}

#[test]
fn a_scenario_file_takes_the_same_encodings() {
    let text = format!("script = '''\nZoë sleep\nnext\n'''\n{AS_TOML}");
    for bytes in encodings(&text) {
        assert_eq!(players(read_files(&[("game.toml", bytes)])), players(read(AS_TOML)));
    }
}

#[test]
fn a_cell_lists_abilities_in_several_ways() {
    let expected = players(read("[players.A]\nabilities = { Savage = 2, Diplomacy = 1 }"));
    for cell in [
        "Savage x2, Diplomacy",
        "savage; Diplomacy; SAVAGE",
        "Savage=2|Diplomacy",
        "Savage: 2\nDiplomacy",
        "Savage×2, Diplomacy*1",
    ] {
        assert_eq!(players(roster(format!("name,abilities\nA,\"{cell}\""))), expected, "{cell}");
    }
}

#[test]
fn what_is_ambiguous_gets_its_row_and_cause() {
    for (text, place, words) in [
        ("name;macks\nA;1,000", ":2:3", "row 2: `1,000` is ambiguous"),
        ("name;health\nA;1,500", ":2:3", "row 2: `1,500` is ambiguous"),
        ("name,Ability\nA,Savage", ":1:6", "did you mean `abilities`?"),
        ("n\0a\0m\0e\0", ":1:2", "save it in the encoding UTF-8"),
        ("name,health\nA,7,5", ":2:5", "row 2: `5` is in a column without a heading"),
        ("Title\n\nname,health\n\nA,7.25", ":5:3", "row 5: `health` cannot be 7.25"),
        ("name,health\n,7", ":2:2", "row 2: this player has no name"),
        ("name\nAl\nAL", ":3:1", "row 3: the player `AL` is defined twice"),
        ("name,strenght\nA,7", ":1:6", "did you mean `strength`?"),
        ("name,calm,Calm\nA,7,8", ":1:11", "row 1: the column `Calm` appears twice"),
        ("name,abilities\nA,Savge x2", ":2:3", "did you mean `Savage`?"),
        ("name,calm\n\"A,7\nB,8", ":2:2", "row 2: this name runs over several lines"),
        ("name,calm\nA,7\nB,8\nTotal,15", ":4:1", "row 4: this looks like a row of totals"),
        ("player,calm\nA,7", ":1:1", "no `name` column"),
        ("", ":1:1", "no `name` column"),
    ] {
        assert_errors(roster(text), &[(&format!("players.csv{place}"), words)]);
    }
}

#[test]
fn a_player_may_be_called_total() {
    assert_eq!(roster("name,calm\nA,7\nTotal,9").unwrap().players(), 2);
}

#[test]
fn every_faulty_row_is_told() {
    let read = roster("name,calm,skill\nA,#N/A,0\nB,nan,6");
    assert_errors(read, &[(":2:3", "row 2"), (":2:8", "row 2"), (":3:3", "row 3")]);
}

#[test]
fn a_column_that_is_near_no_key_is_left_out_with_a_warning() {
    let scenario =
        roster("Team,name,Country,points,Remarks\nRed,A,UK,3,\"away, in May\"\n,,,,a footnote")
            .unwrap();
    let named = scenario.warnings.iter().map(|warning| warning.cause.split('`').nth(1).unwrap());
    assert_eq!(Vec::from_iter(named), ["Team", "Country", "Remarks"]);
    assert_eq!(players(Ok(scenario)), players(read("players.A.points = 3")));
}

#[test]
fn a_mark_before_three_digits_parts_thousands_where_only_whole_numbers_fit() {
    let expected =
        players(read("stats.debt = {}\nplayers.A = { points = 1200, macks = 2000, debt = -3000 }"));
    for csv in [
        "name,points,macks,debt\nA,\"1,200\",\"2,000\",\"-3,000\"",
        "name;points;macks;debt\nA;1,200;2.000;-3.000",
    ] {
        let files =
            [("game.toml", "stats.debt = {}\nroster = 'players.csv'"), ("players.csv", csv)];
        assert_eq!(players(read_files(&files)), expected, "{csv}");
    }
}

#[test]
fn a_roster_in_a_code_page_keeps_its_names() {
    let scenario = roster(WINDOWS_1252.encode("name\nAnaïs\n").0).unwrap();
    assert_eq!(Vec::from_iter(scenario.names.players.defined()), ["Anaïs"]);
    let scenario = roster(WINDOWS_1251.encode("name\nАлександр\nНаталья\n").0).unwrap();
    assert_eq!(Vec::from_iter(scenario.names.players.defined()), ["Александр", "Наталья"]);
}
