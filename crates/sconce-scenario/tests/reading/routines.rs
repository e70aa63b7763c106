use std::collections::HashSet;

use sconce_scenario::{Command, Expression, Instruction};

use crate::{TWO, assert_errors, expressions, read, read_files, read_with, ruled, sound};

#[test]
fn each_use_of_a_routine_has_luck_of_its_own_and_shifts_no_other() {
    let draws = |body: &str| {
        let more =
            format!("[formulas]\nluck = '{body}'\n[procedures]\n'win()' = 'points += d6 + luck'");
        let scenario = sound(ruled("points += d6\nwin()\nwin()\npoints += d6 + luck", &more));
        let rolls = expressions(&scenario).into_iter().filter_map(|it| match it {
            Expression::Roll(roll) => Some((roll.draw.key, roll.draw.number)),
            _ => None,
        });
        rolls.collect::<Vec<_>>()
    };
    let (few, many) = (draws("d4"), draws("d4 + d4"));
    assert_eq!((few.len(), HashSet::<&_>::from_iter(&many).len()), (7, 10));
    assert!(few.iter().all(|draw| many.contains(draw)));
    assert!(few.contains(&(None, 0)) && few.contains(&(None, 1)));
}

#[test]
fn another_self_deals_the_damage_and_rolls_the_dice() {
    let scenario =
        sound(ruled("Bob.hit(self)", "[procedures]\n'hit(foe)' = ['damage foe d6', 'done']"));
    let Instruction::Call { own: Some((slot, _)), block, .. } =
        &scenario.rulebook.lists[0].steps[0].instruction
    else {
        panic!()
    };
    let Instruction::Damage { dealer, amount: Expression::Roll(roll), .. } = &block[0].instruction
    else {
        panic!()
    };
    assert_eq!([dealer, &roll.roller], [&Some(Expression::Named(*slot)); 2]);
    assert!(matches!(block[1].instruction, Instruction::Return));
}

#[test]
fn a_routine_works_only_where_its_contents_would() {
    let file = format!(
        "formulas.luck = 'd6'\nformulas.cash = 'macks'\nmeasures.a = 'Alice.luck'\nmeasures.b = 'cash'\n{TWO}"
    );
    assert_errors(
        read(&file),
        &[(":1:18", "`luck` is used at game.toml:3:21"), (":2:18", "whose `macks`")],
    );
    for (steps, more, place, words) in [
        ("done", "formulas.a = 'pionts'", ":5:15", "did you mean `points`"),
        ("done", "formulas.a = 'a + 1'", ":5:15", "uses itself: a → a"),
        ("let x = 1\nf()", "procedures.'f()' = 'points += x'", ":6:31", "unknown word `x`"),
        ("repeat 2: f()", "procedures.'f()' = 'break'", ":5:21", "no loop to leave"),
        ("f()", "procedures.'f()' = 'cancel'", ":5:21", "nothing to cancel"),
        ("f(1)", "procedures.'f(a, b)' = []", ":3:1", "takes 2 arguments, and is given 1"),
        ("f", "procedures.'f()' = []", ":3:1", "with parentheses"),
        ("cash = 1", "formulas.cash = 'macks'", ":3:1", "only read"),
        ("done", "formulas.'max(a)' = 'a'", ":5:10", "a function of the language"),
        ("done", "formulas.'f(a, A)' = 'a'", ":5:10", "two arguments"),
    ] {
        let whole = format!("laws.Law.on.start = [\n'''\n{steps}\n''']\n{more}\n{TWO}");
        assert_errors(read(&whole), &[(place, words)]);
    }
}

#[test]
fn routines_that_double_one_another_meet_a_limit() {
    let doubling: String = (1..40).map(|n| format!("f{n} = 'f{0} + f{0}'\n", n - 1)).collect();
    let problems =
        read(&format!("[formulas]\nf0 = 'points{}'\n{doubling}", " ".repeat(5_000))).unwrap_err();
    assert!(problems.to_string().contains("written out in one rule: the limit is 500,000"));
}

#[test]
fn a_later_routine_replaces_one_whatever_its_arguments_are_called() {
    let base = format!("formulas.'f(a, b)' = 'a - b'\nmeasures.m = 'f(1, 2)'\n{TWO}");
    let heading = |scenario: &sconce_scenario::Scenario| {
        Vec::from_iter(
            scenario.definitions("formulas").map(|it| format!("{} = {}", it.name, it.keys[0])),
        )
    };
    let over = read_files(&[
        ("top.toml", "include = 'base.toml'\nformulas.'F(x, y)' = 'y'"),
        ("base.toml", &base),
    ]);
    assert_eq!(heading(&sound(over)), ["F(x, y) = \"y\""]);
    assert_eq!(heading(&sound(read_with(&base, &["formulas.'f(x, y)'=y"]))), ["f(x, y) = \"y\""]);
    assert_eq!(heading(&sound(read_with(&base, &["formulas.f=b"]))), ["f(a, b) = \"b\""]);
    for keys in [r#"formulas."f(x, y)"="y""#, r#"formulas={"f(x, y)"="y"}"#] {
        let scenario = sound(read(&format!("script = 'amend {keys}'\n{base}")));
        assert!(matches!(scenario.script[0].command, Command::Amend(_)));
        assert_eq!(heading(&scenario.after_each_amendment()[0]), ["f(x, y) = \"y\""]);
    }
}

#[test]
fn routines_nest_as_deep_as_expressions_do() {
    let chain = |depth: usize| {
        let calls = (1..depth)
            .map(|n| format!("procedures.'p{n}()' = 'p{0}()'\nformulas.f{n} = 'f{0}'\n", n - 1));
        let first = "formulas.f0 = 'points'\nprocedures.'p0()' = 'points += f63'";
        read(&format!("{first}\n{}laws.L.on.start = 'p{}()'", calls.collect::<String>(), depth - 1))
    };
    assert_eq!(sound(chain(64)).rulebook.lists[0].all().count(), 65);
    assert!(chain(70).unwrap_err().to_string().contains("the limit is 64"));
}
