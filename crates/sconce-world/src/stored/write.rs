//! From the working state to the stored types.

use sconce_rules::{Keyword, ThingId};
use sconce_scenario::{Setting, Usable};
use sconce_store::{format1, format2};
use serde::{Serialize, Serializer};

use crate::state::*;
use crate::{Game, GameView};

/// Written as a list of players, without making one.
pub struct EveryPlayer<'a>(&'a GameView<'a>);

impl Serialize for EveryPlayer<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.0.seats.clone().map(|seat| player(self.0.0, Seat(seat))))
    }
}

impl Game {
    /// Shows `keep` the state of the first trial, as a save holds it.
    pub fn stored<R>(&mut self, keep: impl FnOnce(format2::State<EveryPlayer<'_>>) -> R) -> R {
        self.read(|view| {
            let (counts, players) = (view.tally().stored(), EveryPlayer(view));
            keep(format2::State { counts, game: game(view.0), players, extras: extras(view.0) })
        })
    }
}

pub fn game<P: Storage>(game: &View<P>) -> format1::Game {
    let globals = &*game.globals;
    let failed =
        (0..).zip(&globals.standings).filter(|(_, standing)| **standing == Standing::Failed);
    format1::Game {
        period: globals.period,
        passed: globals.passed.iter().map(|proposal| proposal.0).collect(),
        failed: failed.map(|(id, _)| id).collect(),
        destructions: globals.destructions,
        forced: game
            .journal
            .forced
            .to_vec()
            .into_iter()
            .map(|(player, forced)| (player.0, forced.faces))
            .collect(),
    }
}

pub fn player(game: &View<impl ReadsAll>, seat: Seat) -> format1::Player {
    let (character, vitals) = (game.get::<Character>(seat), game.get::<Vitals>(seat));
    let (link, ledger) = (*game.get::<Link>(seat), game.get::<Ledger>(seat));
    // The working marks are sorted as the stored ones are.
    let marks = game.get::<Marks>(seat).0.iter().filter_map(|&(mark, value)| match mark {
        Mark::Used(Usable::Thing(thing)) => Some(format1::Mark::Used(thing.0)),
        Mark::Used(Usable::Ordinance(ordinance)) => Some(format1::Mark::Performed(ordinance.0)),
        Mark::Voted(proposal) => Some(format1::Mark::Voted(proposal.0, value == 1)),
        Mark::Drew(_) | Mark::Cooling(_) => None,
    });
    format1::Player {
        room: game.room(seat).0,
        attributes: character.attributes,
        health: vitals.health.value.0,
        calm: character.calm.value,
        alertness: character.alertness.value,
        asleep: vitals.condition == Condition::Asleep,
        attacked: vitals.has_attacked,
        moves: vitals.moves,
        link: link.opponent().map(|opponent| format1::Link {
            opponent: game.id(opponent).0,
            attacker: link.has(Link::ATTACKER),
            broken: link.has(Link::BROKEN),
            stood_down: link.has(Link::STOOD_DOWN),
            opponent_stood_down: link.has(Link::OPPONENT_STOOD_DOWN),
        }),
        level: character.level,
        holdings: game.get::<Belongings>(seat).0.iter().map(numbered).collect(),
        points: ledger.points,
        macks: ledger.macks,
        kills: ledger.kills.into(),
        deaths: ledger.deaths.into(),
        activity: game.get::<Activity>(seat).0.map(|(ordinance, _)| ordinance.0),
        marks: marks.collect(),
    }
}

fn numbered((thing, count): (ThingId, u32)) -> (u32, u32) {
    (thing.0, count)
}

pub fn extras(game: &View<impl ReadsAll>) -> format2::Extras {
    let (scenario, globals) = (game.scenario, &*game.globals);
    let settings = Setting::ALL.iter().filter(|_| scenario.history.amendments > 0);
    let (mut cohort, nothing) = (scenario.cohorts.first(), format2::PlayerExtras::default());
    let players = game.seats().filter_map(|seat| {
        let (player, character) = (game.id(seat), game.get::<Character>(seat));
        let cohort = *cohort.insert(
            cohort
                .filter(|cohort| cohort.players.contains(&player.0))
                .unwrap_or_else(|| scenario.cohort_of(player)),
        );
        let maxima =
            [character.base_max_health.0, character.calm.maximum, character.alertness.maximum];
        let extras = format2::PlayerExtras {
            has_left: game.get::<Vitals>(seat).condition == Condition::Gone,
            maxima: (maxima
                != [cohort.base_max_health.0, cohort.calm.maximum, cohort.alertness.maximum])
            .then_some(maxima),
            stats: game.get::<Stats>(seat).0.to_vec(),
            timers: game.get::<Timers>(seat).0.iter().copied().map(numbered).collect(),
            marks: later_marks(game.get(seat)),
        };
        (extras != nothing).then_some((seat.0, extras))
    });
    format2::Extras {
        ended: globals.ended,
        settings: settings
            .map(|setting| (setting.word().to_owned(), setting.stored(&globals.settings)))
            .collect(),
        laws: globals.in_force.clone(),
        stats: globals.stats.clone(),
        room_stats: globals.rooms.stats.iter().map(SharedNumber::get).collect(),
        lying: globals
            .rooms
            .talismans
            .iter()
            .map(|(room, lying)| (room.0, lying.iter().map(numbered).collect()))
            .collect(),
        marks: later_marks(&globals.marks),
        players: players.collect(),
    }
}

/// The marks that format 1 has no place for.
fn later_marks(marks: &Marks) -> Vec<(format2::Mark, u32)> {
    let stored = marks.0.iter().filter_map(|&(mark, value)| {
        let mark = match mark {
            Mark::Used(Usable::Thing(thing)) if value > 1 => format2::Mark::Used(thing.0),
            Mark::Used(Usable::Ordinance(ordinance)) if value > 1 => {
                format2::Mark::Performed(ordinance.0)
            }
            Mark::Drew(key) => format2::Mark::Drew(key),
            Mark::Cooling(Usable::Thing(thing)) => format2::Mark::ThingCooling(thing.0),
            Mark::Cooling(Usable::Ordinance(ordinance)) => {
                format2::Mark::OrdinanceCooling(ordinance.0)
            }
            Mark::Used(_) | Mark::Voted(_) => return None,
        };
        Some((mark, value))
    });
    stored.collect()
}
