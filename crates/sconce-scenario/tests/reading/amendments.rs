//! A law that is added to amended rules leaves the others as they were read, if that is safe.

use std::sync::Arc;

use crate::{read, sound};

const RULES: &str = "stats.colour.choices = ['red', 'blue']
    laws.Old.on.start = ['let fine = 2', 'points -= fine if colour == blue']
    players = { Alice = {}, Bob = {} }";

fn amended(lines: &str) -> crate::Read {
    read(&format!("script = '''\namend rules.dice=2\n{lines}\n'''\n{RULES}"))
}

fn reads_the_old_law_again(lines: &str) -> bool {
    let stages = sound(amended(lines)).after_each_amendment();
    let [.., before, after] = &stages[..] else { panic!("there are two amendments") };
    !Arc::ptr_eq(&before.rulebook.lists[0], &after.rulebook.lists[0])
}

#[test]
fn only_a_new_law_with_a_new_name_spares_the_others() {
    assert!(!reads_the_old_law_again("amend laws.Tax.on.start='macks -= 1'"));
    assert!(!reads_the_old_law_again("amend laws.Tax={}\namend laws.Toll={}, laws.Duty={}"));
    for lines in [
        "amend laws.Old.in_force=false",
        "amend laws.Fine={}",
        "amend stats.moves={}\namend laws.Boots.traits.moves=2",
        "amend laws.Blue={}",
        "amend laws.Tax={}, stats.debt={}",
        "amend laws.Tax.on.start='let due = 1'\namend laws.Due={}",
        "join Carol\namend laws.Tax={}",
        "leave Bob\namend laws.Tax={}",
    ] {
        assert!(reads_the_old_law_again(lines), "{lines}");
    }
}

#[test]
fn a_new_law_is_held_to_every_check() {
    let heavy = |laws: std::ops::Range<u32>| {
        let laws = Vec::from_iter(laws.map(|law| format!("L{law}.traits.skill=1000")));
        format!(
            "amend laws={{{}}}
",
            laws.join(", ")
        )
    };
    for (lines, cause) in [
        ("amend laws.Tax.on.start='macs -= 1'".to_owned(), "macs"),
        ("amend laws.Tax.forbids=true".to_owned(), "forbids"),
        ("amend laws.Tax=none".to_owned(), "key to remove"),
        (heavy(0..10_000) + &heavy(10_000..10_001), "points of traits in laws"),
    ] {
        let said = amended(&lines).unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }
}
