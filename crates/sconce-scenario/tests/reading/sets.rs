use sconce_rules::RoomId;
use sconce_scenario::{Expression, Instruction, Place, Set, Source, Type};

use crate::{assert_errors, expressions, read, ruled, sound};

const HOUSE: &str = r#"
[stats]
owes = { per = "player" }
mood = { per = ["dawn", "dusk"], choices = ["calm", "wild"] }
charge = { of = "talisman" }
[piles]
hand = {}
market = { of = "room" }
[talismans.Wand]
[rooms.Square]
grid = [3, 2]
[players.Guards]
count = 3
[players.Ann]
"#;

#[test]
fn each_form_has_its_type() {
    let scenario = sound(read(HOUSE));
    let (numbers, copies) = (Type::set_of(Type::Number), Type::set_of(Type::Copy));
    for (text, kind) in [
        ("1..3", numbers),
        ("[]", numbers),
        ("[[1], [2, 3,]]", Type::set_of(numbers)),
        ("[Ann, Guards[2]][2]", Type::Player),
        ("Guards", Type::set_of(Type::Player)),
        ("Guards[1 + 1].health", Type::Number),
        ("Guards.points", numbers),
        ("Ann.owes", numbers),
        ("Guards[1].owes[Ann] + sum(Ann.owes) + max(Ann.owes) + min(Ann.health)", Type::Number),
        ("Ann.mood[dusk] in [calm, wild] and Ann not in Guards and 2 in 1..3", Type::Flag),
        ("Ann.hand[1]", Type::Copy),
        ("Ann.hand[1] == Wand and Wand in Ann.hand and Ann.hand[1].holder == Ann", Type::Flag),
        ("those(c in Square[2].market where c.charge > Wand.charge + Wand.price)", copies),
        ("sum(Ann.hand.charge) + count(Ann.things) + Ann.hand.owns(Wand)", Type::Number),
        ("those(r in Ann.room.exits of r.x + r.y)", numbers),
        ("any(p in Square[1].players where p.won)", Type::Flag),
        ("round(mean(Square.x))", Type::Number),
    ] {
        let term = scenario.parse_expression(&Place::whole(&Source::new("", text)));
        assert_eq!(term.map(|term| term.kind).map_err(|it| it.to_string()), Ok(kind), "{text}");
    }
}

#[test]
fn a_set_is_not_taken_for_a_member() {
    for (step, place, words) in [
        ("points = 1..3", ":3:10", "is a set of numbers, and a number is needed"),
        ("points = sum(everyone)", ":3:14", "is a set of players, not of numbers"),
        ("points = count(3)", ":3:16", "a set is needed"),
        ("done if [1] == [1]", ":3:9", "sets cannot be compared"),
        ("let x = [1, Alice]", ":3:13", "is a player, and a number is needed"),
        ("win [1]", ":3:6", "a player is needed"),
    ] {
        assert_errors(ruled(step, ""), &[(place, words)]);
    }
}

#[test]
fn lists_of_constants_are_kept_once() {
    let scenario = sound(ruled(
        "for each line in [[4, 5], [6], [4, 5]]:\n  for each n in line: points += n",
        "",
    ));
    assert_eq!(scenario.constants.0, [2.0, 4.0, 5.0, 1.0, 6.0, 3.0, 0.0, 3.0, 0.0]);
    let loops = scenario.rulebook.lists[0].all().filter_map(|step| match &step.instruction {
        Instruction::ForEach { members, .. } => Some(members),
        _ => None,
    });
    let loops: Vec<_> = loops.collect();
    assert_eq!((&loops[0].set, loops[1].bound), (&Set::Constant(5), Some(6)));
}

#[test]
fn a_grid_has_exits_to_the_rooms_beside() {
    let scenario = sound(read(HOUSE));
    let kind = &scenario.rooms.kinds[0];
    for (room, exits) in
        (0..).map(RoomId).zip([&[1, 3][..], &[0, 2, 4], &[1, 5], &[0, 4], &[1, 3, 5], &[2, 4]])
    {
        assert_eq!(Vec::from_iter(kind.exits_from(room).iter().map(|it| it.0)), exits);
        assert_eq!(Vec::from_iter((0..6).filter(|&to| kind.has_exit(room, RoomId(to)))), exits);
    }
    assert_errors(read("rooms.A.grid = [8]"), &[(":1:16", "two sizes")]);
    assert_errors(read("rooms.A.grid = [5000000, 5000000]"), &[(":1:7", "too many rooms")]);
}

#[test]
fn dice_are_read_with_their_endings() {
    for (dice, keeps_highest, explodes) in [
        ("d20", None, false),
        ("(level)d(skill)", None, false),
        ("4d6kh3", Some(true), false),
        ("2D20kl(1)", Some(false), false),
        ("3d6!kh2", Some(true), true),
        ("if(1d6!=3, 1, 0)", None, false),
        ("if(1d6! == 3, 1, 0)", None, true),
        ("Bob.roll(1, 20)", None, false),
    ] {
        let scenario = sound(ruled(&format!("points += {dice}"), ""));
        let found = expressions(&scenario).into_iter().find_map(|it| match it {
            Expression::Roll(roll) => {
                Some((roll.keep.as_ref().map(|keep| keep.0), roll.explodes.is_some()))
            }
            _ => None,
        });
        assert_eq!(found, Some((keeps_highest, explodes)), "{dice}");
    }
}

#[test]
fn another_notation_gets_the_way_to_write_it() {
    for (text, words) in [
        ("4d6dl1", "`4d6kh3`"),
        ("4d6dh1", "`4d6kl3`"),
        ("4d6k3", "`4d6kh3` to keep the highest"),
        ("2d6r1", "tools differ on rerolls"),
        ("1d%", "`1d100`"),
        ("d%", "`d100`"),
        ("4dF", "`4d3 - 2 * 4`"),
        ("3d6!!", "one `!`"),
        ("level×2", "`*` should"),
        ("6 ÷ 2", "`/` should"),
        ("1 if level ≠ 2", "`!=` should"),
        ("1 if alive && asleep", "`and` should"),
        ("1 if chance(30)", "from 0 to 1"),
        ("sum(faces(2d6 + 1))", "one roll of dice"),
    ] {
        assert_errors(ruled(&format!("points += {text}"), ""), &[("", words)]);
    }
}

#[test]
fn a_player_who_has_the_name_of_a_stat_is_reached_in_quotes() {
    assert_errors(ruled("Bob.points += 1", "[stats.bob]"), &[(":3:1", "as `'Bob'`")]);
    sound(ruled("'Bob'.points += 1", "[stats.bob]"));
}
