//! Reading a game from outside: fields, expressions and legal actions.

use sconce_rules::combat::Fighter;
use sconce_rules::{LawId, OrdinanceId, PlayerId, ProposalId, RoomId, Settings, StatId, ThingId};
use sconce_scenario::{
    Action, Field, Formula, Holdings, Measure, Property, Reach, RuleSource, Scenario, ThingKind,
    Type,
};

use crate::clauses::hooks::Names;
use crate::clauses::language::evaluate;
use crate::clauses::{actions, fields, moving, spending, targets, things};
use crate::engine::columns::Readable;
use crate::state::*;
use crate::{StateHash, invariants, stored};

/// A value with its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Number(f64),
    Flag(bool),
    Player(PlayerId),
    /// A room, a thing, an Ordinance or a law.
    Source(RuleSource),
    Choice(u32),
    /// `none`, or a value that does not exist.
    Nothing,
}

impl Reading {
    pub(crate) fn of(game: &View<impl Reads<Identity>>, value: f64, kind: Type) -> Self {
        match (kind, fields::seat(value)) {
            (Type::Player, Some(seat)) => Self::Player(game.id(seat)),
            _ => Self::stored(value, kind),
        }
    }

    /// A value as a stat keeps it, where a player is their number.
    pub fn stored(value: f64, kind: Type) -> Self {
        let id = value as u32;
        match kind {
            Type::Flag => Self::Flag(value == 1.0),
            Type::Number if value.is_finite() => Self::Number(value),
            _ if value.is_nan() || value < 0.0 => Self::Nothing,
            Type::Number => Self::Nothing,
            Type::Player => Self::Player(PlayerId(id)),
            Type::Room => Self::Source(RuleSource::Room(RoomId(id))),
            Type::Ordinance => Self::Source(RuleSource::Ordinance(OrdinanceId(id))),
            Type::Thing => Self::Source(RuleSource::Thing(ThingId(id))),
            Type::Source => RuleSource::from_value(value).map_or(Self::Nothing, Self::Source),
            Type::Choice(_) => Self::Choice(id),
        }
    }
}

/// One trial of a game, to be read.
pub struct GameView<'a>(pub(crate) &'a View<'a, Readable<'a>>);

/// The game as a whole.
impl<'a> GameView<'a> {
    /// The rules and the players as they are now.
    pub fn scenario(&self) -> &'a Scenario {
        self.0.scenario
    }

    pub fn period(&self) -> u32 {
        self.0.globals.period
    }

    pub fn has_ended(&self) -> bool {
        self.0.globals.ended
    }

    /// Whether `next until` has yet to see its condition hold, or `settle` everyone out of combat.
    pub fn goes_on(&self, until: Option<&Formula>) -> bool {
        crate::script::goes_on(self.0, until)
    }

    pub fn settings(&self) -> &'a Settings {
        self.0.settings()
    }

    pub fn tally(&self) -> &'a Tally {
        &self.0.journal.tally
    }

    pub fn standing(&self, proposal: ProposalId) -> Standing {
        self.0.globals.standings[proposal.index()]
    }

    pub fn is_in_force(&self, law: LawId) -> bool {
        self.0.globals.in_force[law.index()]
    }

    pub fn game_stat(&self, stat: StatId) -> Reading {
        let stat = self.scenario().stat(stat);
        Reading::stored(self.0.globals.stats[stat.column] as f64, stat.kind)
    }

    pub fn room_stat(&self, room: RoomId, stat: StatId) -> Reading {
        let stat = self.scenario().stat(stat);
        Reading::stored(self.0.globals.rooms.stat(room, stat).get() as f64, stat.kind)
    }

    /// The Talismans that lie in a room.
    pub fn lying_in(&self, room: RoomId) -> &'a Holdings {
        things::holdings(self.0, Keeper::Room(room))
    }

    /// Everyone in a room, the dead too, in the order of their definition.
    pub fn players_in(&self, room: RoomId) -> Vec<PlayerId> {
        let mut players: Vec<_> =
            targets::players_in(self.0, room).into_iter().map(|seat| self.0.id(seat)).collect();
        players.sort_unstable();
        players
    }

    /// The value of an expression that has no `self`. A player's value means nothing outside the game.
    pub fn value(&self, formula: &Formula) -> f64 {
        self.value_of(formula, None)
    }

    /// Each value has the whole limit on work to itself. One that passes it fails the trial.
    #[inline]
    fn value_of(&self, formula: &Formula, own: Option<Seat>) -> f64 {
        let (value, failure) =
            self.0.journal.aside(|| evaluate::formula(self.0, formula, own, Names::NONE));
        failure.into_iter().for_each(|problem| self.0.journal.fail(*problem));
        value
    }

    /// Reading a game changes nothing, whatever its rules have to work out for it.
    fn aside<R>(&self, read: impl FnOnce() -> R) -> R {
        self.0.journal.aside(read).0
    }

    /// The value of an expression whose bare fields are this player's.
    pub fn value_for(&self, player: PlayerId, formula: &Formula) -> f64 {
        self.value_of(formula, Some(self.seat(player)))
    }

    pub fn reading(&self, formula: &Formula, kind: Type) -> Reading {
        Reading::of(self.0, self.value(formula), kind)
    }

    /// A measure's value. It has none while its names do not exist.
    #[inline]
    pub fn measure(&self, measure: &Measure) -> f64 {
        measure.under(self.scenario()).map_or(f64::NAN, |formula| self.value(formula))
    }

    pub fn state_hash(&self) -> StateHash {
        stored::hash(self.0)
    }

    /// Names the first invariant that does not hold.
    pub fn check_invariants(&self) -> Result<(), String> {
        self.aside(|| invariants::check(self.0))
    }
}

/// One player.
impl<'a> GameView<'a> {
    fn seat(&self, player: PlayerId) -> Seat {
        self.0.seating.seat(player)
    }

    /// It has no value if one of the player's traits cannot be worked out within the limits.
    pub fn field(&self, player: PlayerId, field: Field) -> Reading {
        let read = || fields::read(self.0, self.seat(player), Property::Field(field));
        match self.0.journal.aside(read) {
            (value, None) => Reading::of(self.0, value, field.kind()),
            (_, Some(_)) => Reading::Nothing,
        }
    }

    pub fn stat(&self, player: PlayerId, stat: StatId) -> Reading {
        Reading::of(
            self.0,
            fields::read(self.0, self.seat(player), Property::Stat(stat)),
            self.scenario().stat(stat).kind,
        )
    }

    pub fn holdings(&self, player: PlayerId) -> &'a Holdings {
        &self.0.get::<Belongings>(self.seat(player)).0
    }

    /// The periods that a status has left, or 0.
    pub fn remaining(&self, player: PlayerId, status: ThingId) -> u32 {
        things::remaining(self.0, self.seat(player), status)
    }

    /// What a player would bring to an exchange now, apart from any rule.
    #[inline]
    pub fn fighter(&self, player: PlayerId) -> Fighter {
        let seat = self.seat(player);
        Fighter {
            health: self.0.get::<Vitals>(seat).health,
            edge: self.0.get::<Modifiers>(seat).edge,
        }
    }

    /// A player's opponent, unless their link is broken.
    pub fn fights_on_with(&self, player: PlayerId) -> Option<PlayerId> {
        let link = self.0.get::<Link>(self.seat(player));
        link.opponent().filter(|_| !link.has(Link::BROKEN)).map(|opponent| self.0.id(opponent))
    }

    /// What a voluntary spend of `macks` would really cost this player (5.5).
    pub fn real_cost(&self, player: PlayerId, macks: i64) -> i64 {
        self.aside(|| spending::real_cost(self.0, self.seat(player), macks))
    }

    pub fn open_exits(&self, player: PlayerId) -> Vec<RoomId> {
        moving::open_exits(self.0, self.seat(player)).iter().collect()
    }

    /// Whether a player may take an action now.
    pub fn judge(&self, player: PlayerId, action: Action) -> Result<(), Reason> {
        let (seat, action) =
            (self.seat(player), action.map(|target| self.seat(target), |room| room));
        let judged = self.aside(|| actions::refusals(self.0, seat, action)).check();
        judged.map_err(|refusal| self.aside(|| actions::explained(self.0, seat, action, refusal)))
    }

    /// Every action that a player may take now. `spend 1` stands for every spend, and of a range of
    /// more than a hundred amounts only the first 99 and the last are listed.
    pub fn legal_actions(&self, player: PlayerId) -> Vec<Action> {
        let (game, scenario, seat) = (self.0, self.scenario(), self.seat(player));
        if game.get::<Vitals>(seat).condition == Condition::Gone {
            return Vec::new();
        }
        let within = |reach| {
            let mut players: Vec<_> = targets::candidates(game, seat, reach)
                .into_iter()
                .map(|seat| game.id(seat))
                .collect();
            players.sort_unstable();
            players
        };
        let (mates, things) = (within(Reach::Room), |kind| scenario.things_of(kind).map(ThingId));
        let mut all: Vec<Action> =
            mates.iter().copied().map(Action::Attack).chain([Action::StandDown]).collect();
        all.extend(self.open_exits(player).into_iter().map(Action::Move));
        for usable in scenario.usables().filter(|&usable| {
            let action = Action::<(), ()>::Use(usable, None, None);
            self.aside(|| actions::refusals_of_actor(game, seat, &action)).is_empty()
        }) {
            let procedure = scenario.procedure(usable);
            let targets = procedure.targets.map_or(vec![None], |targets| {
                within(targets.reach).into_iter().map(Some).collect()
            });
            all.extend(targets.into_iter().flat_map(|target| {
                procedure.listed_amounts().map(move |amount| Action::Use(usable, target, amount))
            }));
        }
        all.extend(
            [Action::Stop, Action::Sleep].into_iter().chain(mates.into_iter().map(Action::Wake)),
        );
        all.extend(
            [Action::LevelUp].into_iter().chain(things(ThingKind::Ability).map(Action::Create)),
        );
        all.extend(
            [Action::Spend(1)].into_iter().chain(things(ThingKind::Talisman).map(Action::Buy)),
        );
        all.extend(
            (0..scenario.proposals.len() as u32)
                .flat_map(|id| [true, false].map(|side| Action::Vote(ProposalId(id), side))),
        );
        all.retain(|&action| self.judge(player, action).is_ok());
        all
    }
}
