//! The exact solver on many dice, on special ones, and on those that `let`s name.

use sconce_lab::solve::Question;

use crate::solutions::{assert_values, attempt, counter, exact};

#[test]
fn many_dice_do_not_multiply() {
    let in_a_list = vec!["'x += 1d6'"; 30].join(",");
    let in_a_sum = format!("'x = {}'", vec!["1d6"; 30].join(" + "));
    let named =
        (0..30).map(|at| format!("'let d{at} = 1d6', 'x += d{at}'")).collect::<Vec<_>>().join(",");
    for steps in [
        &in_a_list,
        &in_a_sum,
        &named,
        "'for each p in Mob: x += 1d6'",
        "'x = sum(p in Mob of 1d6)'",
    ] {
        let text = counter("next", steps, "x = 'x'\nspread = '(x - 105) * (x - 105)'");
        let text = format!("players.Mob.count = 30\n{text}");
        let question = Question::default();
        assert_values(&attempt(&text, "", &question).unwrap(), &[105.0, 87.5]);
    }
    let laws: String = (0..20).map(|at| format!("laws.L{at} = {{ on.period_end = ['points += 1d4'], would.gain.macks = ['amount += 1d4'] }}\n")).collect();
    let text = format!(
        "script = \"next\\ndo Ann.macks += 1\"\nplayers.Ann = {{ points = 0, macks = 0 }}\nmeasures = {{ p = 'Ann.points', m = 'Ann.macks' }}\n{laws}"
    );
    assert_values(&exact(&text, ""), &[50.0, 51.0]);
}

#[test]
fn loops_and_special_dice_are_followed() {
    let law = |steps: &str| {
        format!(
            "script = 'next'\nplayers.Ann = {{}}\nstats.x.of = 'game'\nmeasures.x = 'x'\nlaws.L.each_period = '''\n{steps}'''"
        )
    };
    assert_values(&exact(&law("while d6 != 6: x += 1"), ""), &[5.0]);
    assert_values(&exact(&law("x = 2d6!"), ""), &[8.4]);
    assert_values(&exact(&law("repeat d4: x += 6 if chance(1/3)"), ""), &[5.0]);
    assert_values(&exact(&law("x = count(f in faces(4d10) where f >= 8)"), ""), &[1.2]);
    // Ways that have come equally far through different sets are not the same.
    for (steps, mean) in [
        ("for each i in 1..d6: x += 1", 3.5),
        ("for each i in [d2, d4]: x += i", 4.0),
        ("x = sum(i in 1..d4 of d2)", 3.75),
        ("x = count(i in [1, 1, 1, 1] where d2 == 1)", 2.0),
        ("x = sum(i in those(j in 1..4 where d2 == 1 of 1) of d2)", 3.0),
        ("x = count(i in 1..30 where d6 > 4)", 10.0),
    ] {
        assert_values(&exact(&law(steps), ""), &[mean]);
    }
    // Runs of `let`s are taken together, which must change nothing.
    let lets = "let a = d20\nlet b = if(a > 10, (a - 10)d6, d4)\nlet c = a > 3 and d6 > 2\nx = b + if(c, a, 0)";
    assert_values(&exact(&law(lets), ""), &[1.25 + 55.0 * 3.5 / 20.0 + 204.0 / 30.0]);
}

/// Each list is solved as it is, and with every `let` written to, which keeps its dice from being taken together.
#[test]
fn dice_that_later_steps_cannot_tell_apart_are_one_way() {
    let lists = [
        "let a = faces(3d6kh2)\nlet b = faces(2d6)\nfor each i in 1..2:\n  x += if(a[i] > b[i], 1, 0)",
        "let a = faces(3d6)\nlet b = faces(2d6)\nfor each die in a where die > b[1]: x += die",
        "let a = faces(3d6)\nlet b = faces(2d6)\nfor each die in a by -die: x = 2 * x + die - b[2]",
        "let a = faces(3d6)\nlet b = faces(2d6)\nlet c = if(a[1] > 4, a, b)\nx += c[1 + x % 2]",
        "let a = faces((2 + x % 2)d6)\nlet b = d12\nx += count(die in a where die + x > b)",
        "let a = d20\nlet b = max(d20, a) + x\nif b > 14:\n  let c = a + 1\n  x += c\nelse:\n  x -= 1",
        "x += d3\nlet kept = [x, 7]\nlet a = kept[d2] + d20\nlet b = d20\nx += sum(kept) if a > b",
        "let a = d20\nlet b = d20\nlet who = if(a > b, Ann, none)\nx += who.health + d2\nrepeat a % 3: x += 1",
    ];
    for steps in lists {
        let name = |line: &'static str| line.strip_prefix("let ")?.split(' ').next();
        let written = steps.lines().filter_map(name).map(|it| format!("\n{it} = {it}"));
        let values = [String::new(), written.collect()].map(|more| {
            let text = format!(
                "script = 'next 2'\nplayers.Ann = {{}}\nstats.x = {{ of = 'game', min = -999 }}\n\
                measures = {{ x = 'x', square = 'x * x' }}\nlaws.Law.each_period = '''\n{steps}{more}'''"
            );
            exact(&text, "")
        });
        assert_values(
            &values[0],
            &Vec::from_iter(values[1].odds.measures.iter().map(|it| it.value)),
        );
    }
}

#[test]
fn named_dice_that_are_mixed_with_a_stat_do_not_multiply() {
    let dice = (0..8).map(|at| format!("'let d{at} = d20', ")).collect::<String>();
    let each =
        |term: &str| (0..8).map(|at| term.replace('D', &format!("d{at}"))).collect::<String>();
    for (total, mean) in [(each(" + D"), 84.0), (each(" + if(D > x + 5, 1, 0)"), 6.0)] {
        let steps = format!("{dice}'let total = x{total}', 'x = total'");
        assert_values(&exact(&counter("next", &steps, "x = 'x'"), ""), &[mean]);
    }
}
