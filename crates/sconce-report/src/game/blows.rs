//! An exchange in words.

use std::cmp::Ordering;

use sconce_rules::Halves;
use sconce_world::{Exchange, Roll, Side};

fn faces(roll: &Roll) -> String {
    roll.faces.iter().map(u32::to_string).collect::<Vec<_>>().join("+")
}

/// `3+4+5 = 12`.
pub(super) fn sum(roll: &Roll) -> String {
    let listed = |dice: Vec<String>| dice.join(", ");
    match (roll.keep, &roll.faces[..]) {
        (Some(_), _) => {
            let kept = listed(roll.kept().iter().map(i64::to_string).collect());
            format!(
                "{}, keeping {kept}, for {}",
                listed(roll.faces.iter().map(u32::to_string).collect()),
                roll.total()
            )
        }
        (None, [_]) => faces(roll),
        (None, _) => format!("{} = {}", faces(roll), roll.total()),
    }
}

/// `4d6!kh3`.
pub(super) fn notation(roll: &Roll) -> String {
    let keep =
        roll.keep.map(|(highest, count)| format!("{}{count}", if highest { "kh" } else { "kl" }));
    format!("{}{}{}", roll.dice, if roll.explodes { "!" } else { "" }, keep.unwrap_or_default())
}

/// `3+4+5 +2 opening = 14`.
fn total(side: &Side, opening_bonus: i32) -> String {
    let rolled = match &side.rolls[..] {
        [] => side.rolled.to_string(),
        [roll] if roll.total() == i64::from(side.rolled) => faces(roll),
        rolls => format!(
            "{} (rolling {})",
            side.rolled,
            rolls.iter().map(faces).collect::<Vec<_>>().join(" and ")
        ),
    };
    let by_rules = side.total - side.rolled - side.roll_bonus - opening_bonus;
    let bonuses = [(opening_bonus, "opening"), (side.roll_bonus, "bonus"), (by_rules, "by rule")];
    let bonuses =
        bonuses.iter().filter(|bonus| bonus.0 != 0).map(|(bonus, why)| format!(" {bonus:+} {why}"));
    match bonuses.collect::<String>() {
        bonuses if bonuses.is_empty() && (rolled.contains(' ') || !rolled.contains('+')) => rolled,
        bonuses => format!("{rolled}{bonuses} = {}", side.total),
    }
}

/// Both totals, and what came of them.
pub(super) fn blows(exchange: &Exchange, names: [&str; 2]) -> String {
    let [first, second] = &exchange.sides;
    let totals = [total(first, exchange.opening_bonus), total(second, 0)];
    format!("{}. {}", totals.join(" against "), outcome(exchange, names))
}

pub(super) fn outcome(exchange: &Exchange, names: [&str; 2]) -> String {
    let [first, second] = &exchange.sides;
    match first.total.cmp(&second.total) {
        Ordering::Equal => "A tie.".to_owned(),
        Ordering::Less => harm(exchange, first, names[0]),
        Ordering::Greater => harm(exchange, second, names[1]),
    }
}

fn harm(exchange: &Exchange, &Side { damage, before, after, .. }: &Side, name: &str) -> String {
    let by_traits = exchange.offered - exchange.difference;
    let traits = match by_traits.cmp(&Halves::ZERO) {
        Ordering::Less => format!(" Traits took {} off.", -by_traits),
        Ordering::Equal => String::new(),
        Ordering::Greater => format!(" Traits added {by_traits}."),
    };
    match exchange.offered {
        Halves::ZERO if by_traits == Halves::ZERO => format!("{name} takes no damage."),
        Halves::ZERO => format!("Traits keep {name} from harm."),
        offered if exchange.is_replaced => format!("{name} would take {offered} damage.{traits}"),
        _ if damage > before => {
            format!("{name} takes {damage} damage, with only {before} Health left.{traits}")
        }
        _ => format!("{name} loses {damage} Health ({before} → {after}).{traits}"),
    }
}
