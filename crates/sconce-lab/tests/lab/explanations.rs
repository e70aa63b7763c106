//! The books of `--explain`.

use sconce_lab::compare::Files;
use sconce_lab::sim::{Checkpoint, Group};

use crate::*;

/// Health, points and macks change in every way that there is, and the rules change under them.
const BUSY: &str = r#"
script = """
next 6
join Eve policy=busy, points=7
amend abilities.Extra={traits={max_health=-4}}
do for each p in Mob: p.level += 1
do for each p in Mob: give p Extra
set Ann macks 90
next 6
amend talismans.Tonic=none, policies.busy=["attack random", "stand-down"]
next 3
"""
rules = { death = "respawn", rest_heal = 0.5, points_income = 4, macks_income = 2, kill_points = 9 }
rooms = { Hall = { exits = "Bog" }, Bog = { exits = "Hall", each_period.health = -1.5 } }
talismans.Tonic = { price = 3, consumed = true, user.health = 4 }
laws.Tax = { on.start = ["points += 1d6"], on.kill = ["macks -= 2"], would.die = ["cancel if 1d9 == 1"] }
policies.busy = ["level-up", "buy Tonic", "use Tonic if health < 6", "attack random", "move random"]
players = { Ann.policy = "busy", Mob = { count = 4, policy = "busy" } }

[measures]
ann_health = "Ann.health"
ann_points = "Ann.points"
ann_macks = "Ann.macks"
mob_health = "mean(Mob.health)"
mob_points = "mean(Mob.points)"
mob_macks = "mean(Mob.macks)"
eve_health = "Eve.health"
eve_points = "Eve.points"
eve_macks = "Eve.macks"
"#;

fn explained(trials: u64) -> Findings {
    played(&study(BUSY, "", 3).explaining(true), Goal::Trials(trials))
}

#[test]
fn the_start_and_all_causes_make_the_end() {
    let cell = &explained(700).sampled.cells[0];
    let groups: Vec<&Group> = cell.accounts.groups.values().collect();
    assert_eq!(Vec::from_iter(groups.iter().map(|group| &group.name)), ["Ann", "Mob", "Eve"]);
    for (group, measures) in groups.iter().zip(cell.measures.chunks(3)) {
        for (gauge, measured) in measures.iter().enumerate() {
            let causes: f64 = group.causes(gauge, 700).iter().map(|cause| cause.1).sum();
            let gap = group.ends(gauge, 700)[0] + causes - measured.interval().estimate;
            assert!(gap.abs() < 1e-9, "{} {gauge}: {gap}", group.name);
        }
    }
    let points = groups[0].causes(1, 700);
    assert_eq!(points[0], ("income", 60.0));
    assert!(points.iter().any(|&(cause, mean)| cause == "Tax" && (mean - 3.5).abs() < 0.3));
    assert_eq!(groups[1].periods.values().sum::<i128>(), 15 * 4 * 700);
    let picks = |at: usize| {
        let lines = groups.iter().flat_map(|group| &group.lines);
        lines
            .filter(|((_, line), _)| !["level-up", "buy Tonic"].contains(&&**line))
            .map(|line| line.1[at])
            .sum::<i128>()
    };
    assert_eq!(
        [picks(0) + picks(1), picks(1)],
        [cell.tally.picks().unwrap(), cell.tally.dropped].map(i128::from)
    );
}

#[test]
fn books_change_no_result_and_survive_threads_and_checkpoints() {
    let [mut one, three] = [1, 3].map(|threads| on_threads(threads, || explained(900)));
    assert_eq!(one, three);
    let (study, kept) = (study(BUSY, "", 3).explaining(true), std::cell::RefCell::new(Vec::new()));
    let keep = |bytes: &[u8]| {
        *kept.borrow_mut() = bytes.to_vec();
        Ok(())
    };
    let (blank, control) = (study.blank(1, 0..1), Control::default());
    study.play_on_storing(&mut blank.clone(), Goal::Trials(400), &keep, &control).unwrap();
    let checkpoint = Checkpoint::from_bytes("kept", &kept.borrow()).unwrap();
    let mut resumed = checkpoint.take_up("kept", &blank, Goal::Trials(900)).unwrap();
    study.play_on(&mut resumed, Goal::Trials(900), &control).unwrap();
    assert_eq!(resumed, one);
    one.sampled.cells[0].accounts = Default::default();
    assert_eq!(one.sampled, played(&crate::study(BUSY, "", 3), Goal::Trials(900)).sampled);
}

#[test]
fn a_comparison_warns_of_rules_that_never_fired() {
    let warnings = |more: &str, explains| {
        let files = [FIGHT.to_owned(), format!("{FIGHT}{more}")]
            .map(|text| ("file".to_owned(), draft(&text, "")));
        let mut files = Files::new(files.into(), false, &Control::default(), |_| 1).unwrap();
        files.study = files.study.explaining(explains);
        files.compare(Goal::Trials(3_200), None, &Control::default()).unwrap().warnings.concat()
    };
    for explains in [false, true] {
        assert!(
            warnings("laws.Toll.on.move = ['points -= 1']", explains)
                .contains("`laws.Toll.on.move` never fired")
        );
        assert!(
            warnings("talismans.Lamp.price = 1", explains).contains("`talismans.Lamp` never fired")
        );
        assert_eq!(warnings("laws.Luck.on.die = ['points += 1 if 1d500 == 1']", explains), "");
    }
}

#[test]
fn an_action_that_is_open_to_sleepers_does_not_make_them_wait() {
    let text = "script = 'next 3'\nordinances.Unused.open_to = 'anyone'\npolicies.idle = ['wait']
        players = { Ann = { policy = 'idle', alertness = 0 }, Bo.policy = 'idle' }";
    let findings = played(&study(text, "", 3).explaining(true), Goal::Trials(10));
    let groups = findings.sampled.cells[0].accounts.groups.values();
    let waits = groups.map(|group| group.lines.values().map(|it| it[0]).sum::<i128>());
    assert_eq!(Vec::from_iter(waits), [0, 30]);
}
