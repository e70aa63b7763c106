//! Events as a referee's report.

use sconce_rules::{Keyword, PlayerId, grouped};
use sconce_scenario::{Gauge, RuleSource, Scenario, Usable, Writable, printable};
use sconce_world::{Cause, Event};

use super::blows::{blows, outcome, sum};
use super::viewer::Viewer;
use super::wording::{Wording, amount, capitalised, level, plain};
use super::{amendments, rules};
use crate::figures::{counted, fixed};

/// Turns events into lines, each safe to print.
pub struct Narrator<'a> {
    words: Wording<'a>,
    period: u32,
    /// Whether the period's heading has been told. A period in which nothing happens has none.
    headed: bool,
    /// The start of a line that the next exchange ends.
    attack: Option<String>,
    viewer: Viewer,
    has_secrets: bool,
    /// The rule of the action that was told last, while the events are its own.
    action: Option<RuleSource>,
}

impl<'a> Narrator<'a> {
    pub fn new(scenario: &'a Scenario, period: u32) -> Self {
        Self::to(Viewer::Referee, scenario, period)
    }

    /// One who tells only what the `viewer` knows.
    pub fn to(viewer: Viewer, scenario: &'a Scenario, period: u32) -> Self {
        let (words, has_secrets) = (Wording(scenario), viewer.is_kept_from_secrets(scenario));
        Self { words, period, headed: false, attack: None, viewer, has_secrets, action: None }
    }

    /// How an event's line begins. Where all of a game is rules, to name each would tell nothing:
    /// an action's own doings stand under it, and the only law goes without saying.
    fn opening(&mut self, event: &Event) -> String {
        let (scenario, cause) = (self.words.0, rules::cause_of(event));
        let is_under = match (event, cause) {
            (&Event::Used { usable, .. }, _) => {
                self.action = scenario.is_another_game().then_some(match usable {
                    Usable::Thing(thing) => RuleSource::Thing(thing),
                    Usable::Ordinance(ordinance) => RuleSource::Ordinance(ordinance),
                });
                false
            }
            (Event::TurnBegan(_) | Event::PeriodOpened(_), _) => {
                self.action = None;
                false
            }
            (_, Some(Cause::Rule(rule))) => self.action == Some(rule),
            _ => false,
        };
        match cause {
            _ if is_under || is_consequence(event) => "    ".to_owned(),
            Some(Cause::Rule(RuleSource::Law(_)))
                if scenario.is_another_game() && scenario.laws.len() == 1 =>
            {
                "  ".to_owned()
            }
            Some(cause @ (Cause::Rule(_) | Cause::Proposal(_))) => {
                format!("  {}: ", self.words.cause(cause))
            }
            Some(Cause::RefereeStep) => "  The referee: ".to_owned(),
            _ => "  ".to_owned(),
        }
    }

    /// The period of the last event.
    pub fn period(&self) -> u32 {
        self.period
    }

    /// The lines for one event: usually one, after its period's heading if that is due.
    pub fn tell(&mut self, event: &Event) -> impl Iterator<Item = String> + use<> {
        let opening = self.opening(event);
        let is_heard = self.viewer.hears(self.words.0, self.has_secrets, event);
        let sentence = if is_heard { self.sentence(event) } else { None };
        let lines: Vec<_> = (sentence.into_iter().chain(amendments::lines(event)))
            .map(|sentence| printable(&format!("{opening}{sentence}")).into_owned())
            .collect();
        let needs_heading = !lines.is_empty() && !std::mem::replace(&mut self.headed, true);
        needs_heading.then(|| format!("Period {}", self.period)).into_iter().chain(lines)
    }

    /// The line for an undo, which leaves the game in `period`.
    pub fn take_back(&mut self, statement: &str, period: u32) -> String {
        (self.period, self.headed) = (period, self.headed && period == self.period);
        format!("  The referee takes back `{}`.", printable(statement))
    }

    fn sentence(&mut self, event: &Event) -> Option<String> {
        let (words, names) = (self.words, &self.words.0.names);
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
                let [first, second] = exchange.sides.each_ref().map(|side| name(&side.player));
                let opening =
                    self.attack.take().unwrap_or_else(|| format!("{first} and {second} fight on"));
                match self.has_secrets {
                    true => format!("{opening}. {}", outcome(exchange, [&first, &second])),
                    false => format!("{opening}: {}", blows(exchange, [&first, &second])),
                }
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
            Event::FellAsleep { player, .. } => format!("{} falls Asleep.", name(player)),
            Event::Woke { player, by: None, .. } => format!("{} wakes.", name(player)),
            Event::Woke { player, by: Some(by), .. } => {
                format!("{} wakes {}.", name(by), name(player))
            }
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
                    Cause::Room(room) => format!(" in {}", words.room(room)),
                    Cause::Combat => " in the exchange".to_owned(),
                    Cause::Rest => " by resting".to_owned(),
                    Cause::Sleep => " by sleeping".to_owned(),
                    Cause::Referee => " by the referee's hand".to_owned(),
                    _ => String::new(),
                };
                format!(
                    "{} {verb} {change}{why} ({} → {}).",
                    name(player),
                    level(gauge, before),
                    level(gauge, after)
                )
            }
            Event::Used { player, usable, .. }
                if !self.viewer.sees_action(words.0, *player, *usable) =>
            {
                format!("{} {} {}.", name(player), verb_of(*usable), words.usable(*usable))
            }
            Event::Used { player, usable, target, amount, arguments, paid } => {
                let given = words.0.procedure(*usable).takes.iter().zip(arguments);
                let given: Vec<_> = given
                    .map(|(it, value)| match self.viewer.sees_argument(words.0, *player, it) {
                        true => format!("{} {}", it.name, value.in_words(words.0)),
                        false => format!("{} unseen", it.name),
                    })
                    .collect();
                let joint = if amount.is_some() { ", " } else { " with " };
                let given = if given.is_empty() {
                    String::new()
                } else {
                    format!("{joint}{}", given.join(", "))
                };
                let verb = verb_of(*usable);
                format!(
                    "{} {verb} {}{}{given}{}.",
                    name(player),
                    words.usable(*usable),
                    words.objects(*target, *amount),
                    for_macks(paid)
                )
            }
            Event::Checked { roll, check, passed } => {
                let (attribute, verb) =
                    (capitalised(check.attribute.word()), if *passed { "passes" } else { "fails" });
                let rolled = sum(roll);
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
            Event::Set { player, field: Writable::Room, value } => {
                format!(
                    "The referee puts {} in {}.",
                    name(player),
                    words.room(sconce_rules::RoomId(*value as u32))
                )
            }
            &Event::Set { ref player, field, value } => {
                let value = match field {
                    Writable::Gauge(gauge) => level(gauge, value),
                    Writable::Attribute(_) | Writable::Level => grouped(value),
                    _ => plain(words.field_value(field, value)),
                };
                format!("The referee sets {}'s {} to {value}.", name(player), words.field(field))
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
            Event::Refused { player, order, reason } => {
                words.refusal(*player, *order, *reason) + "."
            }
            Event::Dropped { player, action, reason } => {
                format!(
                    "{} meant to {}, but no longer can: {}.",
                    name(player),
                    words.action(*action),
                    words.reason(*reason)
                )
            }
            Event::Unsettled { periods, until } => {
                let what = if *until {
                    "The condition still does not hold"
                } else {
                    "The fighting has not settled"
                };
                format!("{what} after {}.", counted((*periods).into(), "period"))
            }
            _ => return rules::sentence(words, self.viewer, event),
        })
    }
}

fn verb_of(usable: Usable) -> &'static str {
    if matches!(usable, Usable::Thing(_)) { "uses" } else { "performs" }
}

/// Whether an event is a part of using a Talisman or performing an Ordinance, and so is told under it.
fn is_consequence(event: &Event) -> bool {
    matches!(
        event,
        Event::Checked { .. }
            | Event::Began { .. }
            | Event::Consumed { .. }
            | Event::Changed { cause: Cause::Use(_), .. }
            | Event::Moved { cause: Some(Cause::Use(_)), .. }
    )
}
