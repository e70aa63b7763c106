use sconce_lab::sim::Measured;

use crate::*;

#[test]
fn a_study_finds_the_odds_of_the_duel() {
    let findings = played(&study(FIGHT, "", 1), Goal::Trials(200_000));
    let wins = findings.sampled.cells[0].measures[0].interval();
    assert!(wins.covers(0.581_46) && wins.half_width() < 0.002_2, "{wins:?}");
}

#[test]
fn where_a_study_stops_does_not_depend_on_threads() {
    let study = study(FIGHT, "rules.dice=2,3", 3);
    let [one, two, seven] =
        [1, 2, 7].map(|threads| on_threads(threads, || played(&study, Goal::Error(0.05))));
    assert!(one == two && one == seven);
    for (at, cell) in one.sampled.cells.iter().enumerate() {
        let widths = cell.measures.iter().flat_map(|it| [it.interval(), it.difference(at)]);
        assert!(widths.map(|it| it.half_width()).all(|width| width <= 0.05));
    }
}

#[test]
fn equal_results_at_the_start_do_not_stop_a_study() {
    // A blow of 17 needs 18 against 3, which comes once in 46,656.
    let rare = r#"
        script = "Alice attack Bob"
        players = { Alice = {}, Bob = { health = 17 } }
        measures = { deaths = "Bob.deaths" }"#;
    let findings = played(&study(rare, "", 1), Goal::Error(1e-5));
    assert!(findings.sampled.trials > 100_000);
    assert!(findings.sampled.cells[0].measures[0].interval().estimate > 0.0);
}

#[test]
fn a_trial_sees_nothing_of_the_others() {
    let (study, control) = (study(FIGHT, "rules.opening_bonus=0..2", 5), Control::default());
    let mut alone = study.play(1..2, &control).unwrap();
    for trial in 2..=300 {
        alone.join(study.play(trial..trial + 1, &control).unwrap()).unwrap();
    }
    assert_eq!(alone, study.play(1..301, &control).unwrap());
}

#[test]
fn a_curve_ends_at_its_measure() {
    let draft = Draft::from_text("study", FIGHT, &[]).unwrap();
    let study = Study::new(draft, sweep(""), true, &Control::default(), |_| Ok(1)).unwrap();
    let cell = played(&study, Goal::Trials(500)).sampled.cells.remove(0);
    for (measured, timeline) in cell.measures.iter().zip(&cell.timelines) {
        let curve: Vec<_> = timeline.curve(matches!(measured, Measured::Flag(_))).collect();
        assert_eq!(curve[curve.len() - 1], measured.interval());
        assert!(!curve[0].covers(measured.interval().estimate));
    }
}

/// A clock on which every look takes a second.
fn racing_clock() -> std::time::Duration {
    static LOOKS: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
    std::time::Duration::from_secs(LOOKS.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
}

#[test]
fn a_wide_sweep_is_stored_within_its_first_round_and_taken_up_from_there() {
    use sconce_lab::sim::Checkpoint;
    let (study, goal) = (study(FIGHT, "rules.opening_bonus=0..39", 1), Goal::Trials(300));
    let (blank, stored) = (study.blank(1, 0..40), std::cell::RefCell::new(Vec::new()));
    let keep = |bytes: &[u8]| {
        stored.borrow_mut().push(Checkpoint::from_bytes("it", bytes)?);
        Ok(())
    };
    let (mut whole, control) = (blank.clone(), Control::with_clock(racing_clock));
    assert!(study.play_on_storing(&mut whole, goal, &keep, &control).unwrap());
    let midway = stored.take().remove(2);
    let round = midway.findings.sampled.unfinished.clone().unwrap();
    assert!(midway.findings.sampled.trials == 0 && (2..40).contains(&round.cells.len()));
    for goal in [goal, Goal::Trials(10)] {
        let mut findings = midway.clone().take_up("it", &blank, goal).unwrap();
        assert!(study.play_on(&mut findings, goal, &Control::default()).unwrap());
        assert_eq!(findings, played(&study, goal));
    }
}

#[test]
fn values_that_were_not_kept_are_played_again() {
    let (mut study, control) = (study(FIGHT, "rules.dice=2,3", 1), Control::default());
    study.keep_values(1..2);
    let replayed = study.values(1, 5..900, &control).unwrap();
    played(&study, Goal::Trials(1_000));
    control.stop();
    assert_eq!((replayed.len(), study.values(1, 5..900, &control).unwrap()), (895, replayed));
}
