//! Events as a referee's report.

use std::cmp::Ordering;

use sconce_rules::{Halves, Keyword, PlayerId};
use sconce_scenario::{Directory, Edit, Gauge, printable};
use sconce_world::{Cause, Event, Exchange, Means, Roll};

use super::wording::{Wording, amount, capitalised, level};
use crate::figures::{counted, fixed};

/// Turns events into lines, each safe to print.
pub struct Narrator<'a> {
    words: Wording<'a>,
    period: u32,
    /// Whether the period's heading has been told. A period in which nothing happens has none.
    headed: bool,
    /// The start of a line that the next exchange ends.
    attack: Option<String>,
}

impl<'a> Narrator<'a> {
    pub fn new(names: &'a Directory, period: u32) -> Self {
        Self { words: Wording(names), period, headed: false, attack: None }
    }

    /// The period of the last event.
    pub fn period(&self) -> u32 {
        self.period
    }

    /// The lines for one event: none, one, or a period's heading and one.
    pub fn tell(&mut self, event: &Event) -> impl Iterator<Item = String> + use<> {
        let indent = if is_consequence(event) { "    " } else { "  " };
        let line = self.sentence(event).map(|sentence| format!("{indent}{}", printable(&sentence)));
        let needs_heading = line.is_some() && !std::mem::replace(&mut self.headed, true);
        needs_heading.then(|| format!("Period {}", self.period)).into_iter().chain(line)
    }

    /// The line for an undo, which leaves the game in `period`.
    pub fn take_back(&mut self, statement: &str, period: u32) -> String {
        (self.period, self.headed) = (period, self.headed && period == self.period);
        format!("  The referee takes back `{}`.", printable(statement))
    }

    fn sentence(&mut self, event: &Event) -> Option<String> {
        let (words, names) = (&self.words, self.words.0);
        let name = |player: &PlayerId| names.player(*player);
        let for_macks = |paid: &i64| {
            if *paid == 0 { String::new() } else { format!(" for {}", amount(Gauge::Macks, *paid)) }
        };
        Some(match event {
            Event::PeriodOpened(period) => {
                (self.period, self.headed) = (*period, false);
                return None;
            }
            Event::Attacked { attacker, defender, room, again, wakes, frees } => {
                let again = if *again { " again" } else { "" };
                let freed: Vec<_> = frees.iter().flatten().map(name).collect();
                let wakes = wakes.then(|| format!("wakes {}", name(defender)));
                let frees = (!freed.is_empty()).then(|| format!("frees {}", freed.join(" and ")));
                let results: Vec<_> = wakes.into_iter().chain(frees).collect();
                let which = if results.is_empty() {
                    String::new()
                } else {
                    format!(", which {}", results.join(" and "))
                };
                self.attack = Some(format!(
                    "{} attacks {}{again} in {}{which}",
                    name(attacker),
                    name(defender),
                    words.room(*room)
                ));
                return None;
            }
            Event::Exchanged(exchange) => {
                let [first, second] = exchange.rolls.each_ref().map(|roll| name(&roll.player));
                let opening =
                    self.attack.take().unwrap_or_else(|| format!("{first} and {second} fight on"));
                format!("{opening}: {}", blows(exchange, [&first, &second]))
            }
            Event::StoodDown(player) => format!("{} Stands Down.", name(player)),
            Event::Disengaged { players: [first, second], broken } => {
                let why = if *broken { "their fight is broken off" } else { "both Stood Down" };
                format!("{} and {} are no longer In Combat: {why}.", name(first), name(second))
            }
            Event::Died { player, killer: None, .. } => format!("{} Dies.", name(player)),
            Event::Died { player, killer: Some(killer), reward } => {
                let reward = if *reward == 0 {
                    String::new()
                } else {
                    format!(" and {}", amount(Gauge::Points, *reward))
                };
                format!("{} Dies. {} scores a kill{reward}.", name(player), name(killer))
            }
            Event::Respawned { player, health } => {
                format!("{} lives again, with {health} Health.", name(player))
            }
            Event::FellAsleep(player) => format!("{} falls Asleep.", name(player)),
            Event::Woke { player, by: None } => format!("{} wakes.", name(player)),
            Event::Woke { player, by: Some(by) } => format!("{} wakes {}.", name(by), name(player)),
            Event::Moved { cause: Some(Cause::Referee), .. } => return None,
            Event::Moved { player, from, to, cause: None } => {
                format!("{} moves from {} to {}.", name(player), words.room(*from), words.room(*to))
            }
            Event::Moved { player, from, to, .. } => {
                format!(
                    "{} is moved from {} to {}.",
                    name(player),
                    words.room(*from),
                    words.room(*to)
                )
            }
            &Event::Changed { ref player, gauge, before, after, cause } => {
                let verb = if after < before { "loses" } else { "gains" };
                let change = amount(gauge, (after - before).abs());
                let why = match cause {
                    Cause::Means(_) => String::new(),
                    _ => format!(" {}", words.cause(cause)),
                };
                format!(
                    "{} {verb} {change}{why} ({} → {}).",
                    name(player),
                    level(gauge, before),
                    level(gauge, after)
                )
            }
            Event::Employed { player, means, target, paid } => {
                let verb = if matches!(means, Means::Talisman(_)) { "uses" } else { "performs" };
                format!(
                    "{} {verb} {}{}{}.",
                    name(player),
                    words.means(*means),
                    words.on(*target),
                    for_macks(paid)
                )
            }
            Event::Checked { roll, check, passed } => {
                let (attribute, verb) =
                    (capitalised(check.attribute.word()), if *passed { "passes" } else { "fails" });
                let rolled = sum(roll, &[], roll.total());
                format!(
                    "{} {verb} a check of {attribute}: {rolled}, with {} needed.",
                    name(&roll.player),
                    check.at_least
                )
            }
            Event::Began { player, .. } => format!("{} keeps it up.", name(player)),
            Event::Stopped { player, ordinance, interrupted } => {
                let verb = if *interrupted { "can no longer keep up" } else { "stops keeping up" };
                format!("{} {verb} {}.", name(player), names.ordinance(*ordinance))
            }
            Event::Consumed { player, talisman } => {
                format!("{} has used up one {}.", name(player), names.thing(*talisman))
            }
            Event::LevelledUp { player, level, paid } => {
                format!(
                    "{} goes up to Level {level} for {}.",
                    name(player),
                    amount(Gauge::Points, *paid)
                )
            }
            Event::Created { player, ability } => {
                format!("{} creates the Ability {}.", name(player), names.thing(*ability))
            }
            Event::Destroyed { player, ability } => {
                format!(
                    "{} has more Abilities than Levels, and one {} is destroyed.",
                    name(player),
                    names.thing(*ability)
                )
            }
            Event::Spent { player, macks, paid } => {
                let instead =
                    if paid == macks { String::new() } else { format!(" instead of {macks}") };
                format!("{} spends {}{instead}.", name(player), amount(Gauge::Macks, *paid))
            }
            Event::Bought { player, talisman, paid } => {
                format!("{} buys {}{}.", name(player), names.thing(*talisman), for_macks(paid))
            }
            Event::Income { points, macks } => {
                let incomes = [(Gauge::Points, *points), (Gauge::Macks, *macks)]
                    .into_iter()
                    .filter(|income| income.1 > 0);
                format!(
                    "Everyone gets {}.",
                    incomes
                        .map(|(gauge, steps)| amount(gauge, steps))
                        .collect::<Vec<_>>()
                        .join(" and ")
                )
            }
            Event::Voted { player, proposal, in_favour } => {
                format!(
                    "{} votes {} {}.",
                    name(player),
                    if *in_favour { "for" } else { "against" },
                    names.proposal(*proposal)
                )
            }
            Event::Counted { proposal, in_favour, against, passed, rival } => {
                let [in_favour, against] =
                    [in_favour, against].map(|tenths| fixed(*tenths as f64 / 10.0, 1));
                let rival = rival.map(|rival| {
                    format!(" It carried, but conflicts with {}.", names.proposal(rival))
                });
                let verb = if *passed { "passes" } else { "fails" };
                format!(
                    "{} {verb}, with {in_favour} for and {against} against.{}",
                    names.proposal(*proposal),
                    rival.unwrap_or_default()
                )
            }
            Event::LevelsReset => "Every Level is set to 0.".to_owned(),
            Event::Set { player, edit: Edit::Room(room) } => {
                format!("The referee puts {} in {}.", name(player), words.room(*room))
            }
            Event::Set { player, edit } => {
                let (field, value) = words.edit(*edit);
                format!("The referee sets {}'s {field} to {value}.", name(player))
            }
            Event::Transferred { thing, from, to: Some(to) } => {
                format!(
                    "The referee gives {}'s {} to {}.",
                    name(from),
                    names.thing(*thing),
                    name(to)
                )
            }
            Event::Transferred { thing, from, to: None } => {
                format!(
                    "The referee takes {} from {}, and it is destroyed.",
                    names.thing(*thing),
                    name(from)
                )
            }
            Event::Refused { player, order, reason, opponent } => {
                words.refusal(*player, *order, *reason, *opponent) + "."
            }
            Event::Dropped { player, action, reason, opponent } => {
                format!(
                    "{} meant to {}, but no longer can: {}.",
                    name(player),
                    words.action(*action),
                    words.reason(*reason, *opponent)
                )
            }
            Event::Unsettled(periods) => format!(
                "The fighting has not settled after {}.",
                counted((*periods).into(), "period")
            ),
        })
    }
}

/// Whether an event is a part of using a Talisman or performing an Ordinance, and so is told under it.
fn is_consequence(event: &Event) -> bool {
    matches!(
        event,
        Event::Checked { .. }
            | Event::Began { .. }
            | Event::Consumed { .. }
            | Event::Changed { cause: Cause::Means(_), .. }
            | Event::Moved { cause: Some(Cause::Means(_)), .. }
    )
}

/// `3+4+5 +2 opening = 14`.
fn sum(roll: &Roll, bonuses: &[(i32, &str)], total: i32) -> String {
    let faces: Vec<_> = roll.faces.iter().map(u32::to_string).collect();
    let bonuses: String = bonuses
        .iter()
        .filter(|bonus| bonus.0 != 0)
        .map(|(bonus, why)| format!(" {bonus:+} {why}"))
        .collect();
    if faces.len() == 1 && bonuses.is_empty() {
        total.to_string()
    } else {
        format!("{}{bonuses} = {total}", faces.join("+"))
    }
}

fn blows(exchange: &Exchange, names: [&str; 2]) -> String {
    let totals = exchange.totals();
    let [first, second] = [0, 1].map(|side| {
        let opening = if side == 0 { exchange.opening_bonus } else { 0 };
        sum(
            &exchange.rolls[side],
            &[(opening, "opening"), (exchange.roll_bonuses[side], "bonus")],
            totals[side],
        )
    });
    let loser = usize::from(totals[0] > totals[1]);
    let (damage, by_traits) = (
        exchange.damage[loser],
        exchange.damage[loser] - Halves::whole((totals[0] - totals[1]).abs()),
    );
    let result = match by_traits {
        _ if totals[0] == totals[1] => "A tie.".to_owned(),
        _ if damage == Halves::ZERO => format!("Traits keep {} from harm.", names[loser]),
        _ => {
            let traits = match by_traits.cmp(&Halves::ZERO) {
                Ordering::Less => format!(" Traits took {} off.", -by_traits),
                Ordering::Equal => String::new(),
                Ordering::Greater => format!(" Traits added {by_traits}."),
            };
            let (name, before, after) =
                (names[loser], exchange.before[loser], exchange.after[loser]);
            if damage > before {
                format!("{name} takes {damage} damage, with only {before} Health left.{traits}")
            } else {
                format!("{name} loses {damage} Health ({before} → {after}).{traits}")
            }
        }
    };
    format!("{first} against {second}. {result}")
}
