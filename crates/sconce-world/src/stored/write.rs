//! From the working state to the stored types.

use sconce_rules::{Keyword, ThingId};
use sconce_scenario::{Setting, Usable};
use sconce_store::{format1, format2, format3};
use serde::{Serialize, Serializer};

use crate::Game;
use crate::engine::records;
use crate::machine::{Now, View};
use crate::state::*;

/// Written as a list of players, without making one.
pub struct EveryPlayer<'a>(View<'a, Now>);

impl Serialize for EveryPlayer<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let game = &self.0;
        serializer.collect_seq(records::players(game).map(|record| player(game, &record)))
    }
}

impl Game {
    /// Shows `keep` the state of the first trial, as a save holds it.
    pub fn stored<R>(&mut self, keep: impl FnOnce(format3::State<EveryPlayer<'_>>) -> R) -> R {
        self.read(|view| {
            let (game, mut later) = game(view.0);
            each_record(view.0, &mut later, |_| {});
            let (counts, players, (extras, additions)) =
                (view.tally().stored(), EveryPlayer(*view.0), later);
            keep(format3::State {
                earlier: format2::State { counts, game, players, extras },
                additions,
            })
        })
    }
}

/// What format 1 has no place for.
type Later = (format2::Extras, format3::Additions);

/// What is later has nothing of the players' yet.
pub fn game(game: &View<Now>) -> (format1::Game, Later) {
    let globals = records::globals(game);
    let failed =
        (0..).zip(&globals.standings).filter(|(_, standing)| **standing == Standing::Failed);
    let is_stored = |(at, setting): &(usize, &Setting)| {
        let is_usual = setting.stored(&globals.settings) == setting.stored(&Default::default());
        game.scenario.history.amendments > 0 && (*at < Setting::OF_FORMAT_2 || !is_usual)
    };
    let settings = Setting::ALL.iter().enumerate().filter(is_stored).map(|it| it.1);
    let stored_copy = |CopyRecord { keeper, kind, stats }: &CopyRecord| {
        let keeper = match *keeper {
            Keeper::Player(player) => format3::Keeper::Player(player.0),
            Keeper::Room(room) => format3::Keeper::Room(room.0),
            Keeper::Pile(PileAt { pile, owner }) => format3::Keeper::Pile(pile.0, owner),
        };
        format3::StoredCopy { keeper, kind: kind.0, stats: stats.to_vec() }
    };
    let additions = format3::Additions {
        copies: globals.copies.iter().map(stored_copy).collect(),
        turns: globals.turns.map(|TurnsSoFar { turn, next_turn, picks, turn_is_over }| {
            format3::Turns { turn, next_turn, picks, turn_is_over }
        }),
        marks: Vec::new(),
        answers: game
            .journal()
            .lock()
            .forced
            .answers
            .iter()
            .map(|it| (it.player.0, it.text.clone()))
            .collect(),
    };
    let stored = format1::Game {
        period: globals.period,
        passed: globals.passed.iter().map(|proposal| proposal.0).collect(),
        failed: failed.map(|(id, _)| id).collect(),
        destructions: globals.destructions,
        forced: game
            .journal()
            .lock()
            .forced
            .iter()
            .map(|(player, forced)| (player.0, forced.faces.clone()))
            .collect(),
    };
    let extras = format2::Extras {
        ended: globals.ended,
        settings: settings
            .map(|setting| (setting.word().to_owned(), setting.stored(&globals.settings)))
            .collect(),
        laws: globals.in_force,
        stats: globals.stats,
        room_stats: globals.room_stats,
        lying: globals
            .lying
            .iter()
            .map(|(room, lying)| (room.0, lying.iter().map(numbered).collect()))
            .collect(),
        marks: later_marks(&globals.marks),
        players: Vec::new(),
    };
    (stored, (extras, additions))
}

/// Shows `visit` every player in the order of their seats. What format 1 has no place for is added to `later`.
pub fn each_record(
    game: &View<Now>,
    (extras, additions): &mut Later,
    mut visit: impl FnMut(&Player),
) {
    let mut cohort = game.scenario.cohorts.first();
    records::players(game).enumerate().for_each(|(seat, ref player)| {
        let seat = seat as u32;
        let known = cohort.filter(|cohort| cohort.players.contains(&player.id().0));
        let cohort = *cohort.insert(known.unwrap_or_else(|| game.scenario.cohort_of(player.id())));
        let Character { base_max_health, max_calm, max_alertness, .. } = player.character;
        let at_start = [cohort.base_max_health.0, cohort.calm.maximum, cohort.alertness.maximum];
        let own = format2::PlayerExtras {
            has_left: player.is(condition::GONE),
            maxima: Some([base_max_health, max_calm, max_alertness])
                .filter(|&maxima| maxima != at_start),
            stats: player.stats.to_vec(),
            timers: player.timers.iter().copied().map(numbered).collect(),
            marks: later_marks(&player.marks),
        };
        additions.marks.extend(player.marks.iter().filter_map(|&(mark, value)| match mark {
            Mark::NextTurn => Some((seat, format3::Mark::NextTurn, value)),
            Mark::Picking => Some((seat, format3::Mark::Picking, value)),
            Mark::Won => Some((seat, format3::Mark::Won, value)),
            _ => None,
        }));
        if !is_plain(&own) {
            extras.players.push((seat, own));
        }
        visit(player);
    })
}

/// It is not compared with the default, since comparing empty vectors is slow with AVX-512.
fn is_plain(own: &format2::PlayerExtras) -> bool {
    let format2::PlayerExtras { has_left, maxima, stats, timers, marks } = own;
    !has_left && maxima.is_none() && stats.is_empty() && timers.is_empty() && marks.is_empty()
}

#[inline]
pub fn player(game: &View<Now>, player: &Player) -> format1::Player {
    let Player { character, vitals, link, ledger, .. } = player;
    // The working marks are sorted as the stored ones are.
    let marks = player.marks.iter().filter_map(|&(mark, value)| match mark {
        Mark::Used(Usable::Thing(thing)) => Some(format1::Mark::Used(thing.0)),
        Mark::Used(Usable::Ordinance(ordinance)) => Some(format1::Mark::Performed(ordinance.0)),
        Mark::Voted(proposal) => Some(format1::Mark::Voted(proposal.0, value == 2)),
        Mark::Drew(_) | Mark::Cooling(_) | Mark::NextTurn | Mark::Picking | Mark::Won => None,
    });
    format1::Player {
        room: player.location.room,
        attributes: character.attributes,
        health: vitals.health,
        calm: character.calm,
        alertness: character.alertness,
        asleep: player.is(condition::ASLEEP),
        attacked: vitals.has_attacked != 0,
        moves: vitals.moves,
        link: link.opponent().map(|opponent| format1::Link {
            opponent: game.id(opponent.into()).0,
            attacker: link.has(Link::ATTACKER),
            broken: link.has(Link::BROKEN),
            stood_down: link.has(Link::STOOD_DOWN),
            opponent_stood_down: link.has(Link::OPPONENT_STOOD_DOWN),
        }),
        level: character.level,
        holdings: player.holdings.iter().map(numbered).collect(),
        points: ledger.points,
        macks: ledger.macks,
        kills: ledger.kills.into(),
        deaths: ledger.deaths.into(),
        activity: player.activity.ordinance.try_into().ok(),
        marks: marks.collect(),
    }
}

fn numbered((thing, count): (ThingId, u32)) -> (u32, u32) {
    (thing.0, count)
}

/// The marks that format 1 has no place for.
fn later_marks(marks: &[(Mark, u32)]) -> Vec<(format2::Mark, u32)> {
    let stored = marks.iter().filter_map(|&(mark, value)| {
        let is_cooling = matches!(mark, Mark::Cooling(_));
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
            Mark::Used(_) | Mark::Voted(_) | Mark::NextTurn | Mark::Picking | Mark::Won => {
                return None;
            }
        };
        Some((mark, value - u32::from(is_cooling)))
    });
    stored.collect()
}
