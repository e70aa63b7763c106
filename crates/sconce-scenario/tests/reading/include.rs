use crate::*;

#[test]
fn later_files_and_the_including_one_override_key_by_key() {
    let merged = read_files(&[
        ("game.toml", "include = ['a.toml', 'sub/b.toml']\n[PLAYERS.alice]\nacuity = 3"),
        ("a.toml", "[players.Alice]\nstrength = 1\nskill = 1\nacuity = 1\nabilities = ['Savage']"),
        ("sub/b.toml", "include = 'c.toml'\n[players.Alice]\nskill = 2\nacuity = 2"),
        ("sub/c.toml", "[players.Alice]\nabilities = ['Diplomacy']\n[players.Bob]"),
    ]);
    let whole = "[players.Alice]\nstrength = 1\nskill = 2\nacuity = 3\nabilities = ['Diplomacy']
[players.Bob]";
    assert_eq!(players(merged), players(read(whole)));
}

#[test]
fn a_roster_is_found_beside_the_file_that_names_it() {
    let files = [
        ("game.toml", "include = 'sub/a.toml'"),
        ("sub/a.toml", "roster = 'players.csv'"),
        ("sub/players.csv", "name\nAlice\nBob"),
    ];
    assert_eq!(players(read_files(&files)), players(read(TWO)));
}

#[test]
fn a_loop_is_shown() {
    let files = [("a.toml", "include = 'b.toml'"), ("b.toml", "include = './a.toml'")];
    let problems = read_files(&files).unwrap_err();
    let cause = &problems.as_slice()[0].cause;
    let chain: Vec<_> = cause.split(" → ").map(|path| &path[path.len() - 6..]).collect();
    assert_eq!(chain, ["a.toml", "b.toml", "a.toml"]);
    assert_errors(Err(problems), &[("b.toml:1:11", "loop")]);
}

#[test]
fn a_file_included_twice_is_no_loop_and_is_read_once() {
    let twice = |at| (format!("{at}.toml"), format!("include = ['{0}.toml', '{0}.toml']", at + 1));
    let ladder: Vec<_> = (0..50).map(twice).chain([("50.toml".into(), TWO.into())]).collect();
    assert_eq!(players(read_files(&ladder)), players(read(TWO)));
}

#[test]
fn an_error_names_the_file_that_holds_it() {
    let files = [("a.toml", "include = 'b.toml'\nsead = 1"), ("b.toml", "[rules]\ndise = 2")];
    assert_errors(read_files(&files), &[("a.toml:2:1", "`seed`?"), ("b.toml:2:1", "`dice`?")]);
}

#[test]
fn a_missing_file_hides_no_faulty_key_and_blames_no_name() {
    for key in ["include", "roster "] {
        let text = format!("{key} = 'gone'\nscript = 'Carol sleep'\n[rules]\ndise = 2");
        let read = read_files(&[("a.toml", text)]);
        assert_errors(read, &[(":1:11", "cannot read"), (":4:1", "`dice`?")]);
    }
}
