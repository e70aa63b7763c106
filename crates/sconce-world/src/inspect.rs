//! Reading a game from outside: fields, expressions and legal actions.

use sconce_rules::combat::{Edge, Fighter};
use sconce_rules::{Halves, LawId, Meter, PlayerId, ProposalId, RoomId, Settings, StatId, ThingId};
use sconce_scenario::{
    Action, Field, Formula, Holdings, Measure, Owner, Problem, Property, Reach, Scenario, Type,
};

use crate::clauses::actions::{self, Deed};
use crate::clauses::arguments::{Arguments, Using, stated};
use crate::clauses::copies::{piles, records, table};
use crate::clauses::hooks::Names;
use crate::clauses::language::evaluate;
use crate::clauses::rooms::{By, Near};
use crate::clauses::{choices, counts, fields, goals, players, spending, stats, statutes};
use crate::engine::columns::rows_of;
use crate::machine::*;
use crate::state::*;
use crate::{StateHash, invariants, stored};

/// A legal action, with all that it takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub action: Action,
    pub arguments: Vec<Shown>,
    /// As a statement would give it, after the player's name.
    pub words: String,
}

/// One trial of a game, to be read.
pub struct GameView<'a>(pub(crate) &'a View<'a, Now>);

/// The game as a whole.
impl<'a> GameView<'a> {
    /// The rules and the players as they are now.
    pub fn scenario(&self) -> &'a Scenario {
        self.0.scenario
    }

    pub fn period(&self) -> u32 {
        self.0.own(Progress::PERIOD).get() as u32
    }

    pub fn has_ended(&self) -> bool {
        self.0.has_ended().get()
    }

    /// Whether `next until` has yet to see its condition hold, or `settle` everyone out of combat.
    pub fn goes_on(&self, until: Option<&Formula>) -> bool {
        crate::script::goes_on(self.0, until)
    }

    pub fn settings(&self) -> Settings {
        statutes::settings(self.0)
    }

    pub fn tally(&self) -> &'a Tally {
        &rows_of(self.0.memory().fixed(Tally::COLUMN))[self.0.trial.get() as usize]
    }

    pub fn standing(&self, proposal: ProposalId) -> Standing {
        statutes::standing(self.0, proposal)
    }

    pub fn is_in_force(&self, law: LawId) -> bool {
        statutes::is_in_force(self.0, law).get()
    }

    pub fn game_stat(&self, stat: StatId) -> Shown {
        self.values(stat, 0.into())
    }

    pub fn room_stat(&self, room: RoomId, stat: StatId) -> Shown {
        self.values(stat, room.0.into())
    }

    /// A stat that has `per` is a set, with a value at each of its places.
    fn values(&self, stat: StatId, owner: Int<Now>) -> Shown {
        let stat = self.scenario().stat(stat);
        Shown::of_stat(
            stat,
            (0..stat.width)
                .map(|place| stats::Value { stat, owner, place: place.into() }.get(self.0).get()),
        )
    }

    /// The copies that a holder has, in their order, each with the values of a Talisman's stats. It is
    /// empty in a game that only counts them.
    pub fn copies(&self, keeper: Keeper) -> Vec<(ThingId, Vec<Shown>)> {
        let place = table::is_kept(self.0)
            .then(|| table::place_of(self.0, piles::holder_of(self.0, keeper)));
        let stats = |values: &[i64]| {
            let all = self.scenario().stats_of(Owner::Talisman);
            all.map(|(_, stat)| Shown::of_stat(stat, values[stat.columns()].iter().copied()))
                .collect()
        };
        place
            .into_iter()
            .flat_map(|place| records::in_place(self.0, place))
            .map(|copy| (copy.kind, stats(&copy.stats)))
            .collect()
    }

    /// The player whose turn it is, if play has stopped in one (M8.4).
    pub fn turn(&self) -> Option<PlayerId> {
        self.0.id_if_any(self.0.own(Progress::TURN) - 1).filter(|_| !self.has_ended())
    }

    /// The Talismans that lie in a room.
    pub fn lying_in(&self, room: RoomId) -> Holdings {
        counts::holdings(self.0, Keeper::Room(room.0.into()))
    }

    /// Everyone in a room, the dead too, in the order of their definition.
    pub fn players_in(&self, room: RoomId) -> Vec<PlayerId> {
        let (game, room, mut players) = (self.0, room.0.into(), Vec::new());
        Near::with(game, room, (Reach::Room, By::Definition), |near| {
            near.each_in(game, room, |seat| players.push(game.id(seat)));
        });
        players
    }

    /// The value of an expression that has no `self`. A player's value means nothing outside the game.
    pub fn value(&self, formula: &Formula) -> f64 {
        self.value_of(formula, None)
    }

    fn value_of(&self, formula: &Formula, own: Option<Int<Now>>) -> f64 {
        self.work_out(|| evaluate::formula(self.0, formula, own, Names::none()))
    }

    /// Each value has the whole limit on work to itself. One that passes it fails the trial.
    fn work_out(&self, value: impl FnOnce() -> Real<Now>) -> f64 {
        let (value, failure) = self.0.aside(|| value().get());
        failure.into_iter().for_each(|problem| self.0.fail_now(problem));
        value
    }

    /// Reading a game changes nothing, whatever its rules have to work out for it.
    fn aside<R>(&self, read: impl FnOnce() -> R) -> R {
        self.0.aside(read).0
    }

    /// The value of an expression whose bare fields are this player's.
    pub fn value_for(&self, player: PlayerId, formula: &Formula) -> f64 {
        self.value_of(formula, Some(self.seat(player)))
    }

    pub fn reading(&self, formula: &Formula, kind: Type) -> Reading {
        Reading::of(self.0, self.value(formula), kind)
    }

    /// A measure's value. It has none while its names do not exist.
    pub fn measure(&self, measure: &Measure) -> f64 {
        let sconce_scenario::Judging { goal_of, if_unfinished } = &measure.judging;
        let value = match goal_of {
            Some(players) => {
                players.clone().map(|it| self.goal(PlayerId(it))).sum::<f64>()
                    / players.len() as f64
            }
            None => match self.scenario().measures.element_offset(measure) {
                Some(at) => self.work_out(|| {
                    let (routine, players) = (Family::Measure.of(at as u32), self.0.plan.players());
                    self.0.call_for_many(routine, &[], players).as_bits_of_real()
                }),
                None => {
                    measure.under(self.scenario()).map_or(f64::NAN, |formula| self.value(formula))
                }
            },
        };
        match *if_unfinished {
            Some([least, most]) if self.tally().unsettled > 0 => value.max(least).min(most),
            _ => value,
        }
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
    fn seat(&self, player: PlayerId) -> Int<Now> {
        self.0.plan.seating.seat(player).into()
    }

    /// It has no value if one of the player's traits cannot be worked out within the limits.
    pub fn field(&self, player: PlayerId, field: Field) -> Reading {
        let read = || fields::read(self.0, self.seat(player), Property::Field(field)).get();
        match self.0.aside(read) {
            (value, None) => Reading::of(self.0, value, field.kind()),
            (_, Some(_)) => Reading::Nothing,
        }
    }

    /// With its traits, if it has any.
    pub fn stat(&self, player: PlayerId, stat: StatId) -> Shown {
        match self.scenario().stat(stat).has_traits {
            true => Shown::One(Reading::Number(
                self.aside(|| stats::with_traits(self.0, self.seat(player), stat).get() as f64),
            )),
            false => self.base_stat(player, stat),
        }
    }

    pub fn base_stat(&self, player: PlayerId, stat: StatId) -> Shown {
        self.values(stat, self.seat(player))
    }

    /// What the player wants to be high.
    pub fn goal(&self, player: PlayerId) -> f64 {
        self.aside(|| goals::goal(self.0, self.seat(player)).get())
    }

    /// Their points, with those that their Levels have cost.
    pub fn earnings(&self, player: PlayerId) -> f64 {
        goals::points_with_levels(self.0, self.seat(player)).get()
    }

    /// Whether any rule has a `win` step.
    pub fn can_be_won(&self) -> bool {
        self.0.plan.can_be_won
    }

    /// Shows `visit` each stat and pile as a number, as far as this player sees it, with a way to name it.
    pub fn numbers_seen(&self, player: PlayerId, visit: &mut dyn FnMut(&dyn Fn() -> String, f64)) {
        crate::search::people::numbers_seen(self.0, self.seat(player), visit);
    }

    pub fn has_won(&self, player: PlayerId) -> bool {
        counts::mark(self.0, Some(self.seat(player)), Mark::Won).get() > 0
    }

    pub fn holdings(&self, player: PlayerId) -> Holdings {
        counts::holdings(self.0, Keeper::Player(self.seat(player)))
    }

    /// The periods that a status has left, or 0.
    pub fn remaining(&self, player: PlayerId, status: ThingId) -> u32 {
        counts::remaining(self.0, self.seat(player), status.0.into()).get() as u32
    }

    /// What a player would bring to an exchange now, apart from any rule.
    pub fn fighter(&self, player: PlayerId) -> Fighter {
        let row = self.0.row(self.seat(player));
        let (Vitals { health, max_health, .. }, sums) =
            (self.0.load_row(row), self.0.load_row(row));
        let Modifiers { strength, roll_bonus, damage_dealt, damage_taken, .. } = sums;
        Fighter {
            health: Meter { value: Halves(health), maximum: Halves(max_health) },
            edge: Edge {
                strength,
                roll_bonus,
                damage_dealt: Halves(damage_dealt),
                damage_taken: Halves(damage_taken),
            },
        }
    }

    /// A player's opponent, unless their link is broken.
    pub fn fights_on_with(&self, player: PlayerId) -> Option<PlayerId> {
        let link: Link = self.0.load_row(self.0.row(self.seat(player)));
        link.opponent()
            .filter(|_| !link.has(Link::BROKEN))
            .map(|opponent| self.0.id(opponent.into()))
    }

    /// What a voluntary spend of `macks` would really cost this player (5.5).
    pub fn real_cost(&self, player: PlayerId, macks: i64) -> i64 {
        self.aside(|| spending::real_cost(self.0, self.seat(player), macks).get())
    }

    /// Whether a player may take an action now.
    pub fn judge(&self, player: PlayerId, action: Action) -> Result<(), Reason> {
        self.aside(|| actions::judge(self.0, self.seat(player), Deed::of(self.0, action)))
    }

    /// Every action that a player may take now. `spend 1` stands for every spend, and of a range of
    /// more than a hundred amounts only the first 99 and the last are listed. If the list is not whole,
    /// the reason comes with it.
    pub fn legal_actions(&self, player: PlayerId) -> (Vec<Move>, Option<Problem>) {
        let (game, seat) = (self.0, self.seat(player));
        let describe = |deed: Deed<Now>| {
            let arguments = match (deed.action, deed.arguments) {
                (Action::Use(usable, ..), Arguments::At(record)) => {
                    Using::new(game, seat, usable, deed.names(), record).shown(game)
                }
                _ => Vec::new(),
            };
            Move {
                action: deed.told(game),
                arguments,
                words: self.aside(|| stated::words(game, seat, deed)),
            }
        };
        let legal = || {
            if players::is_present(game, seat).get() {
                choices::legal(game, seat)
            } else {
                Vec::new()
            }
        };
        game.restoring(scratch::VALUES, || {
            let (legal, failure) = game.aside(legal);
            (legal.into_iter().map(describe).collect(), failure)
        })
    }
}
