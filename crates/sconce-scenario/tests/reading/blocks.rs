use sconce_scenario::{Instruction, Piece, Step, Type};

use crate::{TWO, assert_errors, read, ruled, sound};

/// The kinds of some steps, with their blocks in brackets.
fn outline(steps: &[Step]) -> String {
    let one = |step: &Step| match &step.instruction {
        Instruction::If(arms) => {
            arms.iter().map(|arm| format!("if[{}]", outline(&arm.1))).collect()
        }
        Instruction::ForEach { block, .. } => format!("for[{}]", outline(block)),
        Instruction::Repeat(_, block) => format!("repeat[{}]", outline(block)),
        Instruction::While(_, block) => format!("while[{}]", outline(block)),
        Instruction::Break => "break".to_owned(),
        _ => "step".to_owned(),
    };
    steps.iter().map(one).collect::<Vec<_>>().join(" ")
}

#[test]
fn indentation_makes_blocks() {
    let steps = "\
for each p in everyone by p.points:  # it's a comment (
    if p.alive:

        points += max(1,
  2)
        break
    else if p.asleep: done
    else:
\t\twhile points < 3: points += 1
repeat 2: macks += 1";
    let scenario = sound(ruled(steps, ""));
    assert_eq!(
        outline(&scenario.rulebook.lists[0].steps),
        "for[if[step break]if[step]if[while[step]]] repeat[step]"
    );
}

#[test]
fn the_texts_of_a_list_are_lines_and_one_step_may_run_over_several() {
    let list =
        r#"["if alive:", "  points += 1", "else: done", "points +=\n 1\n if alive", "  done"]"#;
    let scenario = sound(read(&format!("laws.Law.on.start = {list}\n{TWO}")));
    assert_eq!(outline(&scenario.rulebook.lists[0].steps), "if[step]if[step] step step");
}

#[test]
fn each_fault_in_a_text_is_found_on_its_own_line() {
    let steps = "\
if alive:
    let x = 1
    pionts += x
      macks += 1
points += x
else: done
break
if alive:
elif asleep: done
while points ≥ 3: done
say \"{1d6}\"";
    let expected = [
        (":5:5", "did you mean `points`"),
        (":7:11", "unknown word `x`"),
        (":9:1", "no loop to leave"),
        (":10:10", "indent the lines below"),
        (":11:1", "write `else if`"),
        (":12:14", "`>=` should come here"),
        (":13:7", "cannot roll dice"),
    ];
    assert_errors(ruled(steps, ""), &expected);
    assert_errors(ruled("done\nelse: done", ""), &[(":4:1", "follows no `if`")]);
    assert_errors(ruled("done\n  done", ""), &[(":4:3", "not indented like the others")]);
}

#[test]
fn a_written_let_is_whole_only_if_nothing_can_give_it_a_fraction() {
    let steps = "let a = 0\nlet b = 0\nlet c = 0\nlet p = self\nrepeat 2:\n  c += d6\n  b = a\n  a += 1/2\n  p = Bob";
    let scenario = sound(ruled(steps, ""));
    let written: Vec<_> =
        scenario.rulebook.lists[0].written.iter().map(|it| (it.1, it.2)).collect();
    let (fraction, whole) = ((Type::Number, None), (Type::Number, Some(10_i64.pow(15))));
    assert_eq!(written, [fraction, fraction, whole, (Type::Player, Some(u32::MAX.into()))]);
    assert_errors(ruled("for each n in 1..3: n += 1", ""), &[(":3:21", "cannot be written")]);
}

#[test]
fn what_is_said_keeps_its_signs() {
    let scenario = sound(ruled("say \"#1 {{(is}} {self}'s.\" to Bob\ndone", ""));
    let Instruction::Say { pieces, to: Some(_) } = &scenario.rulebook.lists[0].steps[0].instruction
    else {
        panic!()
    };
    assert!(
        matches!(&pieces[..], [Piece::Text(before), Piece::Value(_, Type::Player), Piece::Text(after)]
        if before == "#1 {(is} " && after == "'s.")
    );
    assert_errors(ruled("say \"never", ""), &[(":3:5", "never closed")]);
}

#[test]
fn a_defined_name_wins_over_each_newer_word() {
    let file = r#"
        stats = { win = {}, repeat = {}, round = {}, d20 = {}, lost = {}, won = {}, moves = {}, grid = { of = "room" } }
        rooms.Hall.grid = 4
        laws.Law.traits.moves = 1
        laws.Law.on.take_damage = ["win = d20 + lost + won", "repeat += round(round) + room.grid"]
    "#;
    let scenario = sound(read(file));
    assert_eq!((scenario.names.rooms.count(), &scenario.rooms.kinds[0].stats[..]), (1, &[4][..]));
    assert!(scenario.rulebook.stat_traits[0].0.is_some());
    let is_new = |it: &&sconce_scenario::Expression| {
        use sconce_scenario::{Expression::*, Property::Won};
        matches!(it, Roll(_) | Named(_) | ReadOwn(Won))
    };
    assert_eq!(crate::expressions(&scenario).into_iter().find(is_new), None);
}
