//! Phrases that the story, the events and the failures share.

use std::borrow::Cow;

use sconce_rules::{Keyword, PlayerId, Refusal, RoomId, grouped};
use sconce_scenario::{Action, Directory, Edit, Gauge, Order};
use sconce_world::{Cause, Means, Reading};

use crate::figures::fixed;

pub(super) struct Wording<'a>(pub &'a Directory);

pub(super) fn gauge_name(gauge: Gauge) -> &'static str {
    match gauge {
        Gauge::Health => "Health",
        Gauge::Calm => "Calm",
        Gauge::Alertness => "Alertness",
        Gauge::Points => "points",
        Gauge::Macks => "macks",
    }
}

/// A number of a gauge's steps.
pub(super) fn level(gauge: Gauge, steps: i64) -> String {
    match steps % gauge.parts() {
        0 => grouped(steps / gauge.parts()),
        _ => fixed(steps as f64 / gauge.parts() as f64, 1),
    }
}

/// `1 point`, `2.5 Health`.
pub(super) fn amount(gauge: Gauge, steps: i64) -> String {
    let name = gauge_name(gauge);
    let is_one = steps == 1 && matches!(gauge, Gauge::Points | Gauge::Macks);
    format!("{} {}", level(gauge, steps), if is_one { &name[..name.len() - 1] } else { name })
}

pub(super) fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

impl<'a> Wording<'a> {
    /// `the Conservatory`, but `Cell[3]` and `The Attic`.
    pub fn room(&self, room: RoomId) -> String {
        let name = self.0.room(room);
        let stands_alone = name.ends_with(|last: char| last == ']' || last.is_ascii_digit())
            || name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("the "));
        if stands_alone { name.into_owned() } else { format!("the {name}") }
    }

    pub fn means(&self, means: Means) -> Cow<'a, str> {
        match means {
            Means::Talisman(talisman) => self.0.thing(talisman),
            Means::Ordinance(ordinance) => self.0.ordinance(ordinance),
        }
    }

    pub fn cause(&self, cause: Cause) -> String {
        match cause {
            Cause::Means(means) => format!("through {}", self.means(means)),
            Cause::Room(room) => format!("in {}", self.room(room)),
            Cause::Rest => "by resting".to_owned(),
            Cause::Sleep => "by sleeping".to_owned(),
            Cause::Respawn => "to live again".to_owned(),
            Cause::Referee => "by the referee's hand".to_owned(),
        }
    }

    pub fn on(&self, target: Option<PlayerId>) -> String {
        target.map(|target| format!(" on {}", self.0.player(target))).unwrap_or_default()
    }

    /// An action as it follows `cannot`.
    pub fn action(&self, action: Action) -> String {
        let names = self.0;
        match action {
            Action::Attack(defender) => format!("attack {}", names.player(defender)),
            Action::StandDown => "Stand Down".to_owned(),
            Action::Move(to) => format!("move to {}", self.room(to)),
            Action::Use(talisman, target) => {
                format!("use {}{}", names.thing(talisman), self.on(target))
            }
            Action::Perform(ordinance, target) => {
                format!("perform {}{}", names.ordinance(ordinance), self.on(target))
            }
            Action::Stop => "stop".to_owned(),
            Action::Sleep => "go to sleep".to_owned(),
            Action::Wake(sleeper) => format!("wake {}", names.player(sleeper)),
            Action::LevelUp => "go up a Level".to_owned(),
            Action::Create(ability) => format!("create {}", names.thing(ability)),
            Action::Spend(macks) => format!("spend {}", amount(Gauge::Macks, macks)),
            Action::Buy(talisman) => format!("buy {}", names.thing(talisman)),
            Action::Vote(proposal, _) => format!("vote on {}", names.proposal(proposal)),
        }
    }

    /// The field and the value of an edit.
    pub fn edit(&self, edit: Edit) -> (String, String) {
        match edit {
            Edit::Gauge(gauge, steps) => (gauge_name(gauge).to_owned(), level(gauge, steps)),
            Edit::Attribute(attribute, value) => {
                (format!("base {}", capitalised(attribute.word())), grouped(value))
            }
            Edit::Level(level) => ("Level".to_owned(), grouped(level)),
            Edit::Room(room) => ("room".to_owned(), self.room(room)),
        }
    }

    /// `Bob cannot move to the Hall: In Combat with Alice`.
    pub fn refusal(
        &self,
        player: PlayerId,
        order: Order,
        reason: Refusal,
        opponent: Option<PlayerId>,
    ) -> String {
        let (name, why) = (self.0.player(player), self.reason(reason, opponent));
        match order {
            Order::Act(action) => format!("{name} cannot {}: {why}", self.action(action)),
            Order::Set(edit) => {
                format!("The referee cannot set {name}'s {}: {why}", self.edit(edit).0)
            }
            Order::Adjust(gauge, _) => {
                format!("The referee cannot adjust {name}'s {}: {why}", gauge_name(gauge))
            }
            Order::Transfer(thing, _) => {
                format!("The referee cannot take {} from {name}: {why}", self.0.thing(thing))
            }
        }
    }

    pub fn reason(&self, reason: Refusal, opponent: Option<PlayerId>) -> String {
        match reason {
            Refusal::Dead => "dead",
            Refusal::Asleep => "Asleep",
            Refusal::NotHere => "it belongs to another room",
            Refusal::NotOwned => "none in hand",
            Refusal::InCombat => {
                return format!(
                    "In Combat with {}",
                    opponent.map_or("another".into(), |other| self.0.player(other))
                );
            }
            Refusal::NotInCombat => "not In Combat",
            Refusal::Already => "already done this period",
            Refusal::NoExit => "no open exit leads there",
            Refusal::BadTarget => "not a legal target",
            Refusal::NotForSale => "not for sale",
            Refusal::CannotAfford => "cannot afford it",
            Refusal::NoSlot => "as many Abilities as Levels",
            Refusal::NoActivity => "nothing is ongoing",
            Refusal::Closed => "it has been counted",
            Refusal::OutOfRange => "out of range, or past a limit",
        }
        .to_owned()
    }

    pub fn reading(&self, reading: Reading) -> serde_json::Value {
        match reading {
            Reading::Number(number) => crate::json::number(number),
            Reading::Flag(flag) => flag.into(),
            Reading::Player(player) => self.0.player(player).into(),
            Reading::Room(room) => self.0.room(room).into(),
            Reading::Ordinance(ordinance) => self.0.ordinance(ordinance).into(),
            Reading::Nothing => serde_json::Value::Null,
        }
    }
}
