//! Turns the state of a game into the frozen types of `sconce-store`, and back.

use std::sync::Arc;

use sconce_rules::luck::Seed;
use sconce_rules::{Halves, OrdinanceId, PlayerId, ProposalId, RoomId, ThingId, limits};
use sconce_scenario::{Holdings, Scenario};
use sconce_store::format1::{
    self, Game as StoredGame, Link as StoredLink, Mark as StoredMark, Player as StoredPlayer,
};
use serde::{Serialize, Serializer};

use crate::combat::Link;
use crate::house::{Seat, Seated};
use crate::ledger::{Count, Ledger};
use crate::meters::{Condition, Status};
use crate::procedures::Mark;
use crate::rolls::Forced;
use crate::{Game, House, Means, Standing, Tally};

/// Serialises as a list of stored players, without making one.
pub struct EveryPlayer<'a>(&'a House<'a>);

impl Serialize for EveryPlayer<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.seats().map(|seat| self.0.stored_player(seat)))
    }
}

impl Game {
    /// Shows `keep` the state of the first trial, as a save holds it.
    pub fn stored<R>(&mut self, keep: impl FnOnce(format1::State<EveryPlayer<'_>>) -> R) -> R {
        self.read(|house| {
            let (counts, game) = (house.tally().into(), house.stored_game());
            keep(format1::State { counts, game, players: EveryPlayer(house) })
        })
    }

    /// The game in a stored state, or why that cannot be one of its states.
    pub fn restore(
        scenario: Arc<Scenario>,
        seed: Seed,
        trial: u64,
        state: format1::State,
    ) -> Result<Self, String> {
        let misfit = || "its state does not fit its scenario".to_owned();
        let tally = Tally::from(state.counts);
        if state.players.len() != scenario.players() || !tally.is_plausible() {
            return Err(misfit());
        }
        let mut game = Self::new(scenario, seed, trial);
        game.with_first(|seated| {
            seated.trial.log.tally = tally;
            seated.restore(state.game, state.players).ok_or_else(misfit)?;
            seated.house().check_invariants()
        })?;
        Ok(game)
    }

    /// A game in the same state as the first trial, with the same luck to come.
    pub fn copy(&mut self) -> Self {
        let (luck, state) = self.stored(|format1::State { counts, game, players }| {
            let EveryPlayer(house) = players;
            let players = house.seats().map(|seat| house.stored_player(seat)).collect();
            (house.common.luck, format1::State { counts, game, players })
        });
        Self::restore(Arc::clone(self.scenario()), luck.seed, luck.trial, state)
            .expect("a game's own state fits it")
    }
}

impl House<'_> {
    pub(crate) fn stored_game(&self) -> StoredGame {
        let standings = (0..).zip(&self.common.standings);
        StoredGame {
            period: self.period(),
            passed: self.common.passed.iter().map(|proposal| proposal.0).collect(),
            failed: standings
                .filter(|(_, standing)| **standing == Standing::Failed)
                .map(|(id, _)| id)
                .collect(),
            destructions: self.log.destructions,
            forced: self
                .log
                .forced
                .iter()
                .map(|(player, forced)| (player.0, forced.faces.clone()))
                .collect(),
        }
    }

    pub(crate) fn stored_player(&self, seat: Seat) -> StoredPlayer {
        let players = &self.players;
        let (status, link, ledger) =
            (players.status[seat], players.link[seat], players.ledger[seat]);
        let marks =
            players.doings.get(seat.0 as usize).into_iter().flat_map(|doings| &doings.marks);
        let mut marks: Vec<_> = marks
            .map(|mark| match *mark {
                Mark::Used(Means::Talisman(talisman)) => StoredMark::Used(talisman.0),
                Mark::Used(Means::Ordinance(ordinance)) => StoredMark::Performed(ordinance.0),
                Mark::Voted(proposal, in_favour) => StoredMark::Voted(proposal.0, in_favour),
            })
            .collect();
        marks.sort_unstable();
        StoredPlayer {
            room: self.room(seat).0,
            attributes: players.attributes[seat].base,
            health: players.health[seat].0.value.0,
            calm: players.mind[seat].calm.value,
            alertness: players.mind[seat].alertness.value,
            asleep: status.condition == Condition::Asleep,
            attacked: status.attacked,
            moves: status.moves,
            link: self.opponent(seat).map(|opponent| StoredLink {
                opponent: self.id(opponent).0,
                attacker: link.has(Link::ATTACKER),
                broken: link.has(Link::BROKEN),
                stood_down: link.has(Link::STOOD_DOWN),
                opponent_stood_down: link.has(Link::OPPONENT_STOOD_DOWN),
            }),
            level: players.level[seat].reached,
            holdings: players.belongings[seat]
                .holdings
                .iter()
                .map(|(thing, copies)| (thing.0, copies))
                .collect(),
            points: ledger.points,
            macks: ledger.macks,
            kills: self.counted(seat, Count::Kills),
            deaths: self.counted(seat, Count::Deaths),
            activity: self.activity(seat).map(|(ordinance, _)| ordinance.0),
            marks,
        }
    }

    /// `None` if the stored player refers to something that the scenario does not have.
    fn restore(&mut self, seat: Seat, stored: StoredPlayer) -> Option<()> {
        let scenario = self.scenario;
        let room = RoomId(below(stored.room, scenario.names.rooms.count() as usize)?);
        let holdings = restore_holdings(scenario, &stored.holdings)?;
        self.log.gained += holdings.total() - self.players.belongings[seat].holdings.total();
        let condition = match (stored.health, stored.asleep) {
            (0, _) => Condition::Dead,
            (_, true) => Condition::Asleep,
            (_, false) => Condition::Awake,
        };
        self.players.link[seat] = match stored.link {
            None => Link::NONE,
            Some(link) => {
                Link::new(seat, self.seat_of(PlayerId(below(link.opponent, scenario.players())?)))
                    .with(Link::ATTACKER, link.attacker)
                    .with(Link::BROKEN, link.broken)
                    .with(Link::STOOD_DOWN, link.stood_down)
                    .with(Link::OPPONENT_STOOD_DOWN, link.opponent_stood_down)
            }
        };
        let players = &mut self.players;
        players.location[seat].0 = room;
        players.attributes[seat].base = stored.attributes;
        (players.mind[seat].calm.value, players.mind[seat].alertness.value) =
            (stored.calm, stored.alertness);
        players.status[seat] = Status { condition, attacked: stored.attacked, moves: stored.moves };
        players.level[seat].reached = stored.level;
        players.belongings[seat].holdings = holdings;
        players.ledger[seat] = Ledger { points: stored.points, macks: stored.macks };
        self.set_counts(seat, stored.kills, stored.deaths);
        self.refresh(seat);
        self.players.health[seat].0.value = Halves(stored.health);
        if let Some(ordinance) = stored.activity {
            self.keep_up(seat, (OrdinanceId(below(ordinance, scenario.ordinances.len())?), room));
        }
        for mark in stored.marks {
            let mark = match mark {
                StoredMark::Used(id) => {
                    scenario.things.get(id as usize)?.talisman.as_ref()?;
                    Mark::Used(Means::Talisman(ThingId(id)))
                }
                StoredMark::Performed(id) => {
                    Mark::Used(Means::Ordinance(OrdinanceId(below(id, scenario.ordinances.len())?)))
                }
                StoredMark::Voted(id, in_favour) => {
                    Mark::Voted(ProposalId(below(id, scenario.proposals.len())?), in_favour)
                }
            };
            self.mark(seat, mark);
        }
        Some(())
    }
}

fn below(id: u32, count: usize) -> Option<u32> {
    ((id as usize) < count).then_some(id)
}

fn restore_holdings(scenario: &Scenario, stored: &[(u32, u32)]) -> Option<Holdings> {
    let mut holdings = Holdings::default();
    for &(thing, copies) in stored {
        holdings.add(ThingId(below(thing, scenario.things.len())?), copies);
    }
    (holdings.total() <= limits::HELD && scenario.trait_load(&holdings) <= limits::TRAIT_LOAD)
        .then_some(holdings)
}

impl Seated<'_> {
    /// Lays a stored state over a trial that has just started.
    fn restore(&mut self, game: StoredGame, players: Vec<StoredPlayer>) -> Option<()> {
        let scenario = &self.setup.scenario;
        if players.len() != scenario.players() || !(1..=limits::PERIODS).contains(&game.period) {
            return None;
        }
        self.trial.common.period = game.period;
        for proposal in game.failed {
            *self.trial.common.standings.get_mut(proposal as usize)? = Standing::Failed;
        }
        for proposal in game.passed {
            self.amend(ProposalId(below(proposal, scenario.proposals.len())?));
        }
        let log = &mut self.trial.log;
        (log.destructions, log.strayed) = (game.destructions, true);
        for (player, faces) in game.forced {
            log.forced
                .push(PlayerId(below(player, scenario.players())?), Forced { faces, place: None });
        }
        let mut house = self.house();
        house.seats().zip(players).try_for_each(|(seat, stored)| house.restore(seat, stored))
    }
}
