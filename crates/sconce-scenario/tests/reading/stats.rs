use std::sync::Arc;

use sconce_rules::{PileId, ThingId};
use sconce_scenario::{Owner, Scenario};

use crate::{TWO, assert_errors, read, ruled, sound};

#[test]
fn a_stat_for_each_player_grows_as_they_join() {
    let file = r#"
        script = "join Cy owes={Bob=9}"
        stats = { owes = { per = "player", start = 1 }, rank = { per = "2..3", start = [5, 6] } }
        players = { Ann = { owes = { Bob = 3 }, rank = { 3 = 7 } }, Bob = { owes = 2 } }
    "#;
    let first = sound(read(file));
    let values =
        |scenario: &Scenario| Vec::from_iter(scenario.cohorts.iter().map(|it| it.stats.to_vec()));
    assert_eq!(values(&first), [[1, 3, 5, 7], [2, 2, 5, 6]]);
    let mut later = Arc::new(first.clone());
    Scenario::follow(&mut later, &first.script[0].command);
    assert_eq!(values(&later), [[1, 3, 1, 5, 7], [2, 2, 1, 5, 6], [1, 9, 1, 5, 6]]);
    assert_eq!(later.widened(&first, Owner::Player, &[7, 8, 9, 10]), [7, 8, 1, 9, 10]);
}

#[test]
fn copies_and_piles_start_as_their_keys_say() {
    let file = r#"
        stats.charge = { of = "talisman", start = 1 }
        talismans = { Wand = { charge = 3, text = "It burns." }, Coin = {} }
        piles.deck.talismans = { Coin = 2, Wand = 1 }
        players = { Ann = {}, Bob = { deck = ["Wand", "Coin"] } }
    "#;
    let (scenario, [wand, coin]) = (sound(read(file)), [5, 6].map(ThingId));
    assert_eq!([wand, coin].map(|kind| scenario.thing(kind).stats[0]), [3, 1]);
    assert_eq!(scenario.piles[0].talismans, [(coin, 2), (wand, 1)]);
    assert_eq!(scenario.cohorts[0].piles, None);
    assert_eq!(
        scenario.cohorts[1].piles.as_deref(),
        Some(&vec![(PileId(0), vec![(wand, 1), (coin, 1)])])
    );
    assert_eq!(scenario.wording("talismans", "wand"), Some("It burns."));
    let amended =
        sound(read(&format!("script = 'amend talismans.Coin=none, stats.charge=none'\n{file}")));
    assert_eq!(amended.after_each_amendment()[0].piles[0].talismans, [(wand, 1)]);
}

#[test]
fn faulty_stats_and_piles_are_refused() {
    for (keys, words) in [
        ("stats.a.per = '5..1'", "a range like"),
        ("stats.a.per = '1..2000000'", "too many values of one stat"),
        ("stats.a = { per = '1..2', start = [1, 2, 3] }", "has 2 values"),
        ("stats.a = { per = '1..2', start = { 3 = 1 } }", "no index `3`"),
        ("stats.a = { of = 'game', seen_by = 'owner' }", "no owner to see it"),
        ("stats.price.of = 'talisman'", "already has a meaning"),
        ("stats.a.of = 'game'\nlaws.L.traits.a = 1", "cannot be a trait"),
        ("stats.a = {}\nlaws.L.traits = { a = 1, skill = 'a' }", "`base_a`"),
        ("stats.a = {}\nlaws.L = { traits.a = 1, on.start = 'a += 1' }", "write `base_a`"),
        ("stats.a = {}\npiles.a = {}", "is a stat already"),
        ("piles.a = { of = 'game', usable = true }", "nobody can use"),
        ("piles.a.talismans = 'Savage'", "not a Talisman"),
        ("talismans.T = {}\npiles.a.talismans.T = 3000000", "too many copies"),
        ("talismans.T.prise = 1", "did you mean `price`"),
    ] {
        assert_errors(read(&format!("{keys}\n{TWO}")), &[("", words)]);
    }
}

#[test]
fn things_go_only_where_they_can_be() {
    let more = "[piles.deck]\n[talismans.Wand]\n[statuses.Haste]\n[stats.charge]\nof = 'talisman'";
    let steps = "give under deck 2 Wand with charge = 1\ngive Bob Haste for d4\nremaining(Haste) -= 1\n\
        transfer deck level bottom talisman under Bob.deck\ntake deck deck[1]\nshuffle deck";
    assert_eq!(sound(ruled(steps, more)).rulebook.lists[0].steps.len(), 6);
    for (step, words) in [
        ("give deck Haste", "only Talismans can be in a pile"),
        ("give under self Wand", "only a pile has a bottom"),
        ("give self Wand for 2", "only a status lasts"),
        ("give self Wand with chrge = 2", "did you mean `charge`"),
        ("Wand.charge = 1", "what new copies start with"),
        ("this.charge = 1", "there is no `this`"),
        ("shuffle self", "a pile is needed"),
    ] {
        assert_errors(ruled(step, more), &[("", words)]);
    }
}
