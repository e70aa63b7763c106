use crate::*;

#[test]
fn each_limit_is_allowed_and_one_more_is_refused_by_name() {
    let limits: [(&str, i64); 12] = [
        ("[players.A]\ncount = #", 20_000_000),
        ("[rooms.A]\ncount = #", 5_000_000),
        ("[players.A]\ntalismans = { T = # }\n[talismans.T]", 100_000_000),
        ("[players.A]\nstrength = #", 1_000),
        ("[players.A]\nlevel = #", 1_000),
        ("[players.A]\nabilities = { Savage = # }", 1_000),
        ("[abilities.A]\ntraits = { skill = -# }", 1_000),
        ("[rules]\ndice = #", 8),
        ("[rules]\nmoves_per_period = #", 1_000),
        ("[players.A]\nmax_calm = #", 1_000_000),
        ("[players.A]\npoints = #", 1_000_000_000_000_000),
        ("[players.A]\nmacks = #", 1_000_000_000_000_000),
    ];
    for (text, limit) in limits {
        let with = |value: &dyn ToString| read(&text.replace('#', &value.to_string()));
        assert!(with(&limit).is_ok(), "{text}");
        assert_errors(with(&(limit + 1)), &[("", &sconce_rules::grouped(limit))]);
        // These would wrap to 1 in 32 or 64 bits.
        for huge in [(1_i128 << 64) + 1, (1 << 62) + (1 << 32) + 1] {
            assert_errors(with(&huge), &[("", "limit")]);
        }
    }
}

#[test]
fn totals_are_limited_across_definitions() {
    let text = "[players.A]\ncount = '20M'\n[players.B]";
    assert_errors(read(text), &[(":3:10", "players: the limit is 20,000,000")]);
    let text = "[rooms.A]\ncount = '5M'\n[rooms.B]";
    assert_errors(read(text), &[(":3:8", "rooms: the limit is 5,000,000")]);
    let text = "[players.A]\ncount = '20M'\nabilities = { Savage = 6 }";
    assert_errors(read(text), &[(":1:10", "in all: the limit is 100,000,000")]);
    let text = "[players.A]\ntalismans = { T = 10_001 }\n[talismans.T]\ntraits = { skill = 1000 }";
    assert_errors(read(text), &[(":1:10", "one player: the limit is 10,000,000")]);
    assert_errors(scripted("next 600M\nnext 600M"), &[(":3:1", "the limit is 1,000,000,000")]);
}

#[test]
fn expressions_nest_64_deep() {
    for (open, close) in [("(", ")"), ("not ", "")] {
        let nested =
            |depth| scripted(&format!("expect {}true{}", open.repeat(depth), close.repeat(depth)));
        assert!(nested(64).is_ok());
        for depth in [65, 100_000] {
            assert_errors(nested(depth), &[("", "nesting in an expression: the limit is 64")]);
        }
    }
}

#[test]
fn a_chain_of_operators_counts_as_nesting() {
    let chain = |length| scripted(&format!("expect true{}", " and Alice.alive".repeat(length)));
    assert!(chain(64).is_ok());
    for length in [65, 100_000] {
        assert_errors(chain(length), &[("", "nesting in an expression: the limit is 64")]);
    }
}

#[test]
fn a_row_of_a_roster_is_a_mebibyte_at_most() {
    let roster = |text: String| read_files(&[("a.toml", "roster = 'b.csv'"), ("b.csv", &text)]);
    let many: String = (0..300_000).map(|number| format!("Player{number}\n")).collect();
    assert_eq!(roster(format!("name\n{many}")).unwrap().players(), 300_000);
    assert_errors(roster(format!("name\nAlice\n\"Bob\n{many}")), &[(":3:1", "1 MiB")]);
    assert_errors(roster(format!("name{}", ",".repeat(3 << 20))), &[(":1:1", "1 MiB")]);
}

#[test]
fn toml_nests_only_so_deep() {
    let text = format!("title = {}{}", "[".repeat(100_000), "]".repeat(100_000));
    assert_errors(read(&text), &[("", "limit on nesting")]);
}

#[test]
fn includes_nest_64_deep() {
    let nested = |depth: u32| {
        let file = |at| (format!("{at}.toml"), format!("include = '{}.toml'", at + 1));
        let last = (format!("{depth}.toml"), TWO.to_owned());
        read_files(&(0..depth).map(file).chain([last]).collect::<Vec<_>>())
    };
    assert!(nested(64).is_ok());
    assert_errors(nested(65), &[("64.toml:1:11", "includes: the limit is 64")]);
}

#[test]
fn an_oversized_file_is_refused_unread() {
    for (name, size, limit) in [("a.toml", 64 << 20, "64 MiB"), ("b.csv", 1 << 30, "1 GiB")] {
        let folder = write_files(&[("a.toml", "roster = 'b.csv'"), ("b.csv", "name")]);
        let file = std::fs::File::options().write(true).open(folder.path().join(name)).unwrap();
        file.set_len(size + 1).unwrap();
        let read = Draft::open(&crate::Disk, &folder.path().join("a.toml"), &[])
            .and_then(|draft| draft.check());
        assert_errors(read, &[("", limit)]);
    }
}

#[test]
fn a_sweep_has_a_million_cells_at_most() {
    let sweep = |last: &str| {
        let axes = ["rules.opening_bonus=1..1000".to_owned(), format!("rules.wake_at=1..{last}")];
        sconce_scenario::Sweep::parse(&axes).map(|_| ()).map_err(|error| error.to_string())
    };
    assert_eq!(sweep("1000"), Ok(()));
    for last in ["1001", "1e15"] {
        assert!(sweep(last).unwrap_err().contains("1,000,000"));
    }
}
