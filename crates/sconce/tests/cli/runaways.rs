//! A rule that runs away fails the run, and is named.

use crate::Desk;

const RULES: [(&str, &str); 4] = [
    (
        "on = { period_end = ['n += 1'], change.n = ['n += 1'] }",
        "loop through `laws.A.on.change.n`",
    ),
    ("on.period_end = ['for each p in everyone: n = n * n']", "`n` has run away"),
    ("on.period_end = ['n = roll(n * 100, 6)']", "too many dice"),
    (
        "on.period_end = ['for each a in everyone: for each b in everyone: for each c in everyone: n = 1']",
        "too many members of sets",
    ),
];

#[test]
fn run_and_sim_fail_and_the_console_goes_back() {
    for (rule, cause) in RULES {
        let text =
            format!("script = 'next'\nplayers.P.count = 100\nstats.n.start = 2\nlaws.A.{rule}");
        let desk = Desk::with(&[("game.toml", &text)]);
        let ran = desk.sh("run game.toml --summary");
        assert!(ran.err.contains("game.toml:4:"), "{}", ran.err);
        ran.fails(1, cause);
        desk.sh("sim game.toml --trials 1").fails(2, cause);

        let console = desk.fed("play game.toml --set script='' --json", "next");
        assert!(console.out.contains(r#""period":1,"#) && !console.out.contains(r#""n":3"#));
        console.fails(1, cause);
        let orders = "expect P[1].n == 2\namend laws.A=none\nnext";
        assert_eq!(desk.fed("play game.sconce --json", orders).json()["period"], 2);
    }
}

#[test]
fn too_many_laws_on_one_event_are_not_called_a_loop() {
    let laws = (0..1_100).map(|it| format!("laws.L{it}.on.period_end = ['points += 1']\n"));
    let text = format!("script = 'next'\nplayers.Ann = {{}}\n{}", String::from_iter(laws));
    let ran = Desk::with(&[("game.toml", &text)]).sh("run game.toml --summary");
    assert!(!ran.err.contains("loop"), "{}", ran.err);
    ran.fails(1, "other rules follow one deed: too many lists of steps");
}
