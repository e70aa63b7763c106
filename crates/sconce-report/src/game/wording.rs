//! Phrases that the story, the events and the failures share.

use std::borrow::Cow;

use sconce_rules::{Keyword, PlayerId, Refusal, RoomId, StatId, grouped};
use sconce_scenario::{
    Action, Gauge, Order, Owner, Per, RuleSource, Scenario, ThingKind, Type, Usable, Writable,
    quoted,
};
use sconce_world::{Cause, Detail, Keeper, PileAt, Reading, Reason, Shown, Unfit};
use serde_json::Value;

use crate::figures::{counted, fixed};

/// The words for the things of one scenario.
#[derive(Clone, Copy)]
pub struct Wording<'a>(pub &'a Scenario);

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
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A value of the JSON as a sentence would have it.
pub(super) fn plain(value: Value) -> String {
    match value {
        Value::String(name) => name,
        Value::Null => "none".to_owned(),
        Value::Array(members) => members.into_iter().map(plain).collect::<Vec<_>>().join(" "),
        Value::Object(values) => {
            let set =
                values.into_iter().filter(|it| !(it.1.is_null() || it.1 == 0 || it.1 == false));
            format!(
                "{{{}}}",
                set.map(|(index, value)| format!("{index}: {}", plain(value)))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        other => other.to_string(),
    }
}

/// Names.
impl<'a> Wording<'a> {
    pub fn player(self, player: PlayerId) -> Cow<'a, str> {
        match player {
            PlayerId::GAME => "game".into(),
            _ if player.index() == self.0.players() => "newcomer".into(),
            _ => self.0.names.player(player),
        }
    }

    /// `the Conservatory`, but `Cell[3]` and `The Attic`.
    pub fn room(self, room: RoomId) -> String {
        let name = self.0.names.room(room);
        let stands_alone = name.ends_with(|last: char| last == ']' || last.is_ascii_digit())
            || name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("the "));
        if stands_alone { name.into_owned() } else { format!("the {name}") }
    }

    pub fn usable(self, usable: Usable) -> Cow<'a, str> {
        match usable {
            Usable::Thing(thing) => self.0.names.thing(thing),
            Usable::Ordinance(ordinance) => self.0.names.ordinance(ordinance),
        }
    }

    pub fn source(self, source: RuleSource) -> Cow<'a, str> {
        match source {
            RuleSource::Thing(thing) => self.0.names.thing(thing),
            RuleSource::Law(law) => self.0.names.law(law),
            RuleSource::Room(room) => self.0.names.room(room),
            RuleSource::Ordinance(ordinance) => self.0.names.ordinance(ordinance),
        }
    }

    pub(super) fn keeper(self, keeper: Keeper) -> Cow<'a, str> {
        match keeper {
            Keeper::Player(player) => self.player(player),
            Keeper::Room(room) => self.0.names.room(room),
            Keeper::Pile(PileAt { pile, owner }) => match self.0.pile(pile).owner {
                Owner::Player => {
                    format!("{}.{}", self.player(PlayerId(owner)), self.0.names.pile(pile)).into()
                }
                Owner::Room => {
                    format!("{}.{}", self.0.names.room(RoomId(owner)), self.0.names.pile(pile))
                        .into()
                }
                Owner::Game | Owner::Talisman => self.0.names.pile(pile),
            },
        }
    }

    /// `Ann`, `the Cellar` or `Ann's deck`.
    pub(super) fn keeper_in_words(self, keeper: Keeper) -> String {
        match keeper {
            Keeper::Player(player) => self.player(player).into(),
            Keeper::Room(room) => self.room(room),
            Keeper::Pile(pile) => Reading::Pile(pile).in_words(self.0),
        }
    }

    /// What the value at this place of a stat that has `per` is for.
    pub fn index(self, stat: StatId, place: usize) -> String {
        let names = &self.0.names;
        match &self.0.stat(stat).per {
            Some(Per::Player) => names.players.name(place as u32).into(),
            Some(Per::Room) => names.rooms.name(place as u32).into(),
            Some(Per::Talisman) => {
                names.things.name(self.0.things_of(ThingKind::Talisman).start + place as u32).into()
            }
            Some(Per::Range(range)) => (range.start() + place as i64).to_string(),
            Some(Per::Choices(choices)) => names.choices.name(choices[place] as u32).into(),
            None => String::new(),
        }
    }

    /// A stat that has `per` is an object, with a key for each index.
    pub fn stat_value(self, stat: StatId, shown: &Shown) -> Value {
        let is_there = |place: usize| {
            self.0.stat(stat).per != Some(Per::Player)
                || !self.0.history.left.contains(&PlayerId(place as u32))
        };
        match shown {
            Shown::One(reading) => self.reading(*reading),
            Shown::Set(values) => values
                .iter()
                .enumerate()
                .filter(|it| is_there(it.0))
                .map(|(place, it)| (self.index(stat, place), self.shown(it)))
                .collect(),
        }
    }

    pub fn shown(self, shown: &Shown) -> Value {
        match shown {
            Shown::One(reading) => self.reading(*reading),
            Shown::Set(members) => members.iter().map(|member| self.shown(member)).collect(),
        }
    }

    pub fn cause(self, cause: Cause) -> Cow<'a, str> {
        cause.name(self.0)
    }

    /// A field as a file writes it. An attribute is the base one.
    pub(super) fn key(self, field: Writable) -> Cow<'a, str> {
        match field {
            Writable::Gauge(gauge) => gauge.word().into(),
            Writable::Attribute(attribute) => attribute.word().into(),
            Writable::Level => "level".into(),
            Writable::Room => "room".into(),
            Writable::Asleep => "asleep".into(),
            Writable::BaseMaxHealth => "base_max_health".into(),
            Writable::MaxCalm => "max_calm".into(),
            Writable::MaxAlertness => "max_alertness".into(),
            Writable::Stat(stat) => self.0.names.stat(stat),
        }
    }

    /// A field as a sentence has it.
    pub(super) fn field(self, field: Writable) -> Cow<'a, str> {
        match field {
            Writable::Gauge(gauge) => gauge_name(gauge).into(),
            Writable::Attribute(attribute) => {
                format!("base {}", capitalised(attribute.word())).into()
            }
            Writable::Level => "Level".into(),
            Writable::BaseMaxHealth => "base maximum Health".into(),
            Writable::MaxCalm => "maximum Calm".into(),
            Writable::MaxAlertness => "maximum Alertness".into(),
            Writable::Room | Writable::Asleep | Writable::Stat(_) => self.key(field),
        }
    }
}

/// Values.
impl Wording<'_> {
    pub fn reading(self, reading: Reading) -> Value {
        match reading {
            Reading::Number(number) => crate::json::number(number),
            Reading::Flag(flag) => flag.into(),
            Reading::Player(player) => self.player(player).into(),
            Reading::Source(source) => self.source(source).into(),
            Reading::Choice(choice) => self.0.names.choices.name(choice).into(),
            Reading::Pile(pile) => self.keeper(Keeper::Pile(pile)).into(),
            Reading::Nothing => Value::Null,
        }
    }

    /// A value that is in the units of its field.
    pub(super) fn field_value(self, field: Writable, stored: i64) -> Value {
        let kind = match field {
            Writable::Stat(stat) => self.0.stat(stat).kind,
            Writable::Room => Type::Room,
            Writable::Asleep => Type::Flag,
            _ => Type::Number,
        };
        self.reading(Reading::stored(stored as f64 / field.parts() as f64, kind))
    }
}

/// Actions, and why they are refused.
impl Wording<'_> {
    pub(super) fn objects(self, target: Option<PlayerId>, amount: Option<i32>) -> String {
        let on = target.map(|target| format!(" on {}", self.player(target)));
        on.into_iter().chain(amount.map(|amount| format!(" with {amount}"))).collect()
    }

    /// An action as a script writes it after the player's name.
    pub fn statement(self, action: Action) -> String {
        let (names, verb) = (&self.0.names, action.verb().word());
        let with = |name: Cow<'_, str>| format!("{verb} {}", quoted(&name));
        match action {
            Action::StandDown | Action::Stop | Action::Sleep | Action::LevelUp => verb.to_owned(),
            Action::Attack(other) | Action::Wake(other) => with(names.player(other)),
            Action::Move(to) => with(names.room(to)),
            Action::Use(usable, target, amount) => {
                let on = target.map(|target| format!(" on {}", quoted(&names.player(target))));
                let amount = amount.map(|amount| format!(" with {amount}"));
                [with(self.usable(usable))].into_iter().chain(on).chain(amount).collect()
            }
            Action::Create(thing) | Action::Buy(thing) => with(names.thing(thing)),
            Action::Spend(macks) => format!("{verb} {macks}"),
            Action::Vote(proposal, true) => with(names.proposal(proposal)) + " for",
            Action::Vote(proposal, false) => with(names.proposal(proposal)) + " against",
        }
    }

    /// An action as it follows `cannot`.
    pub(super) fn action(self, action: Action) -> String {
        let names = &self.0.names;
        match action {
            Action::Attack(defender) => format!("attack {}", names.player(defender)),
            Action::StandDown => "Stand Down".to_owned(),
            Action::Move(to) => format!("move to {}", self.room(to)),
            Action::Use(usable, target, amount) => {
                format!(
                    "{} {}{}",
                    action.verb().word(),
                    self.usable(usable),
                    self.objects(target, amount)
                )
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

    /// `Bob cannot move to the Hall: In Combat with Alice`.
    pub fn refusal(self, player: PlayerId, order: Order, reason: Reason) -> String {
        let (name, mut why) = (self.player(player), self.reason(reason));
        if let (Order::Act(Action::Use(usable, ..)), Some(Detail::Argument(at))) =
            (order, reason.detail)
        {
            why = format!(
                "its `{}` is not among those allowed",
                self.0.procedure(usable).takes[at].name
            );
        }
        match order {
            Order::Act(action) => format!("{name} cannot {}: {why}", self.action(action)),
            Order::Set(field, _) => {
                format!("The referee cannot set {name}'s {}: {why}", self.field(field))
            }
            Order::Adjust(gauge, _) => {
                format!("The referee cannot adjust {name}'s {}: {why}", gauge_name(gauge))
            }
            Order::Transfer(thing, _) => {
                format!("The referee cannot take {} from {name}: {why}", self.0.names.thing(thing))
            }
        }
    }

    pub fn reason(self, Reason { refusal, detail }: Reason) -> String {
        match detail {
            None => in_general(refusal).to_owned(),
            Some(Detail::Opponent(opponent)) => format!("In Combat with {}", self.player(opponent)),
            Some(Detail::Target(target, unfit)) => {
                format!(
                    "not a legal target, since {} is {}",
                    self.player(target),
                    self.unfitness(unfit)
                )
            }
            Some(Detail::ForbiddenBy(source)) => format!("forbidden by {}", self.source(source)),
            Some(Detail::Argument(_)) => "an argument is not among those allowed".to_owned(),
            Some(Detail::Unasked) => "it can be performed only when a rule asks for it".to_owned(),
            Some(Detail::Missing) => "the setting `actions` leaves it out of this game".to_owned(),
            Some(Detail::Requirement) => "what it requires does not hold".to_owned(),
            Some(Detail::Cooling(0)) => "it has to cool down until the next period".to_owned(),
            Some(Detail::Cooling(periods)) => {
                format!(
                    "it has to cool down for {} after this one",
                    counted(periods.into(), "period")
                )
            }
        }
    }

    fn unfitness(self, unfit: Unfit) -> String {
        match unfit {
            Unfit::Oneself => "the same player".to_owned(),
            Unfit::Dead => "dead".to_owned(),
            Unfit::Alive => "alive".to_owned(),
            Unfit::Awake => "not Asleep".to_owned(),
            Unfit::Elsewhere(room) => format!("in {}", self.room(room)),
        }
    }
}

fn in_general(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::Ended => "the game has ended",
        Refusal::Dead => "dead",
        Refusal::Asleep => "Asleep",
        Refusal::NotHere => "it belongs to another room",
        Refusal::NotOwned => "none in hand",
        Refusal::InCombat => "In Combat with another",
        Refusal::NotInCombat => "not In Combat",
        Refusal::Already => "already done this period",
        Refusal::NoExit => "no open exit leads there",
        Refusal::BadTarget => "not a legal target",
        Refusal::Forbidden => "a rule forbids it",
        Refusal::NotForSale => "not for sale",
        Refusal::CannotAfford => "cannot afford it",
        Refusal::NoSlot => "as many Abilities as Levels",
        Refusal::NoActivity => "nothing is ongoing",
        Refusal::Closed => "it has been counted",
        Refusal::OutOfRange => "out of range, or past a limit",
    }
}
