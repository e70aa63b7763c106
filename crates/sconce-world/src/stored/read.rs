//! From the stored types to the working state. Anyone can have written them, so nothing is trusted.

use std::collections::BTreeMap;
use std::sync::Arc;

use sconce_rules::luck::Seed;
use sconce_rules::{Keyword, OrdinanceId, PileId, PlayerId, ProposalId, RoomId, ThingId, limits};
use sconce_scenario::{Holdings, Owner, Scenario, Setting, ThingKind, Usable};
use sconce_store::{format1, format2, format3};

use crate::engine::trials::Manner;
use crate::engine::world::GameWorld;
use crate::plan::Plan;
use crate::state::*;
use crate::{Game, invariants};

const UNFIT: &str = "its state does not fit its scenario";

impl Game {
    /// The game in a stored state, or why that cannot be one of its states. `scenario` is as the
    /// game's amendments have left it.
    pub fn restore(
        scenario: Arc<Scenario>,
        seed: Seed,
        trial: u64,
        state: format3::State,
    ) -> Result<Self, String> {
        let format3::State {
            earlier: format2::State { counts, game, players, mut extras },
            additions,
        } = state;
        let tally = Tally::from_stored(counts).ok_or(UNFIT)?;
        let mut of_players = std::mem::take(&mut extras.players).into_iter().peekable();
        let (mut globals, seating) =
            (globals(&scenario, &game, extras).ok_or(UNFIT)?, Seating::new(&scenario));
        let mut journal =
            journal(&scenario, game).filter(|_| players.len() == seating.count()).ok_or(UNFIT)?;
        let mut marks = add(&scenario, additions, &mut globals, &mut journal).ok_or(UNFIT)?;
        invariants::check_globals(&scenario, &globals)?;
        let plan = Plan::new(Arc::clone(&scenario), seating.clone(), &[&globals]);
        let reader = PlayerReader {
            scenario: &scenario,
            seating: &seating,
            stats: scenario.values_of(Owner::Player),
        };
        let (mut world, mut fault) = (GameWorld::new(plan, 1, Manner::new(seed)), None);
        let players = (0..).zip(seating.players().into_iter().zip(players)).map_while(
            |(seat, (id, stored))| {
                let extras = of_players.next_if(|extras| extras.0 == seat).map(|extras| extras.1);
                reader
                    .checked(id, stored, extras.unwrap_or_default())
                    .map(|mut player| {
                        player.marks.extend(marks.remove(&seat).into_iter().flatten());
                        player
                    })
                    .map_err(|why| fault = Some(why))
                    .ok()
            },
        );
        world.put(0, (trial, false), &globals, players);
        fault.or_else(|| of_players.next().map(|_| UNFIT.to_owned())).map_or(Ok(()), Err)?;
        world.keep(0, &tally, journal);
        let mut game = Self::restored(world);
        game.read(|game| game.check_invariants()).map(|()| game)
    }
}

/// Adds what format 3 has added. Returns the marks of each seat that has any.
fn add(
    scenario: &Scenario,
    additions: format3::Additions,
    globals: &mut Globals,
    journal: &mut Journal,
) -> Option<BTreeMap<u32, Vec<(Mark, u32)>>> {
    let (players, rooms) = (scenario.players(), scenario.names.rooms.count() as usize);
    let copy = |format3::StoredCopy { keeper, kind, stats }| {
        let keeper = match keeper {
            format3::Keeper::Player(player) => Keeper::Player(PlayerId(below(player, players)?)),
            format3::Keeper::Room(room) => Keeper::Room(RoomId(below(room, rooms)?)),
            format3::Keeper::Pile(pile, owner) => {
                let owners = match scenario.piles.get(pile as usize)?.owner {
                    Owner::Player => players,
                    Owner::Room => rooms,
                    Owner::Game | Owner::Talisman => 1,
                };
                Keeper::Pile(PileAt { pile: PileId(pile), owner: below(owner, owners)? })
            }
        };
        let fits = scenario.things_of(ThingKind::Talisman).contains(&kind)
            && stats.len() == scenario.values_of(Owner::Talisman);
        fits.then(|| CopyRecord { keeper, kind: ThingId(kind), stats: stats.into() })
    };
    globals.copies = additions.copies.into_iter().map(copy).collect::<Option<_>>()?;
    (globals.copies.len() as i64 <= limits::COPIES).then_some(())?;
    if let Some(format3::Turns { turn, next_turn, picks, turn_is_over }) = additions.turns {
        (turn.max(next_turn) as usize <= players && i64::from(picks) <= limits::PICKS)
            .then_some(())?;
        globals.turns = Some(TurnsSoFar { turn, next_turn, picks, turn_is_over });
    }
    for (player, text) in additions.answers {
        journal.get_mut().forced.answers.push(Answer {
            player: PlayerId(below(player, players)?),
            text,
            place: None,
        });
    }
    let mut marks = BTreeMap::<_, Vec<_>>::new();
    for (seat, mark, value) in additions.marks {
        let mark = match mark {
            format3::Mark::NextTurn => Mark::NextTurn,
            format3::Mark::Picking => Mark::Picking,
            format3::Mark::Won => Mark::Won,
        };
        marks.entry(below(seat, players)?).or_default().push((mark, below(value, players + 1)?));
    }
    Some(marks)
}

fn journal(scenario: &Scenario, game: format1::Game) -> Option<Journal> {
    let mut journal = Journal::default();
    for (player, faces) in game.forced {
        let player = PlayerId(player);
        let whose = player.drawer().unwrap_or(player);
        // A roll may wait for the next player to join.
        (whose == PlayerId::GAME || whose.index() <= scenario.players()).then_some(())?;
        journal.get_mut().forced.push(player, Forced { faces, place: None });
    }
    Some(journal)
}

fn below(id: u32, count: usize) -> Option<u32> {
    ((id as usize) < count).then_some(id)
}

fn globals(scenario: &Scenario, game: &format1::Game, extras: format2::Extras) -> Option<Globals> {
    let mut globals = Globals {
        period: game.period,
        destructions: game.destructions,
        ended: extras.ended,
        ..Globals::at_start(scenario)
    };
    (1..=limits::PERIODS).contains(&game.period).then_some(())?;
    for &proposal in &game.failed {
        *globals.standings.get_mut(proposal as usize)? = Standing::Failed;
    }
    for &proposal in &game.passed {
        *globals.standings.get_mut(proposal as usize).filter(|it| **it == Standing::Open)? =
            Standing::Passed;
        globals.passed.push(ProposalId(proposal));
        scenario.proposals[proposal as usize].settings.apply(&mut globals.settings);
    }
    (extras.settings.is_empty() || scenario.history.amendments > 0).then_some(())?;
    if scenario.history.amendments > 0 {
        let later = &Setting::ALL[Setting::OF_FORMAT_2..];
        later.iter().for_each(|setting| setting.copy(&Default::default(), &mut globals.settings));
    }
    for (name, value) in &extras.settings {
        Setting::from_word(name)?.restore(*value, &mut globals.settings, scenario)?;
    }
    let sizes = [extras.laws.len(), extras.stats.len(), extras.room_stats.len()];
    (sizes == [globals.in_force.len(), globals.stats.len(), globals.room_stats.len()])
        .then_some(())?;
    (globals.in_force, globals.stats, globals.room_stats) =
        (extras.laws, extras.stats, extras.room_stats);
    for (room, lying) in extras.lying {
        let lying = holdings(scenario, &lying).filter(|lying| {
            lying.iter().all(|held| scenario.thing(held.0).kind == ThingKind::Talisman)
        })?;
        globals.lay_out(
            scenario,
            RoomId(below(room, scenario.names.rooms.count() as usize)?),
            lying,
        );
    }
    let mut marks = BTreeMap::new();
    later_marks(scenario, &extras.marks, &mut marks)?;
    globals.marks.extend(marks);
    Some(globals)
}

fn holdings(scenario: &Scenario, stored: &[(u32, u32)]) -> Option<Holdings> {
    let mut holdings = Holdings::default();
    for &(thing, copies) in stored {
        holdings.add(ThingId(below(thing, scenario.things.len())?), copies);
    }
    Some(holdings)
}

fn thing(scenario: &Scenario, id: u32) -> Option<Usable> {
    scenario.things.get(id as usize)?.procedure.as_ref().map(|_| Usable::Thing(ThingId(id)))
}

fn ordinance(scenario: &Scenario, id: u32) -> Option<Usable> {
    below(id, scenario.ordinances.len()).map(|id| Usable::Ordinance(OrdinanceId(id)))
}

fn later_marks(
    scenario: &Scenario,
    stored: &[(format2::Mark, u32)],
    marks: &mut BTreeMap<Mark, u32>,
) -> Option<()> {
    for &(mark, value) in stored {
        let mark = match mark {
            format2::Mark::Used(id) => Mark::Used(thing(scenario, id)?),
            format2::Mark::Performed(id) => Mark::Used(ordinance(scenario, id)?),
            format2::Mark::Drew(key) => Mark::Drew(key),
            format2::Mark::ThingCooling(id) => Mark::Cooling(thing(scenario, id)?),
            format2::Mark::OrdinanceCooling(id) => Mark::Cooling(ordinance(scenario, id)?),
        };
        marks.insert(mark, value.checked_add(matches!(mark, Mark::Cooling(_)).into())?);
    }
    Some(())
}

struct PlayerReader<'a> {
    scenario: &'a Scenario,
    seating: &'a Seating,
    /// How many stats a player has.
    stats: usize,
}

impl PlayerReader<'_> {
    fn checked(
        &self,
        id: PlayerId,
        stored: format1::Player,
        extras: format2::PlayerExtras,
    ) -> Result<Player, String> {
        let player = self.player(id, stored, extras).ok_or(UNFIT)?;
        let checked = invariants::check_record(self.scenario, &player);
        checked
            .map_err(|invariant| invariants::untrue_of(self.scenario, &player, invariant))
            .map(|()| player)
    }

    /// `None` if the stored player refers to something that the scenario does not have.
    fn player(
        &self,
        id: PlayerId,
        stored: format1::Player,
        extras: format2::PlayerExtras,
    ) -> Option<Player> {
        let (scenario, cohort) = (self.scenario, self.scenario.cohort_of(id));
        let room = below(stored.room, scenario.names.rooms.count() as usize)?;
        let fits = |held: &Holdings| {
            held.total() <= limits::HELD && scenario.trait_load(held) <= limits::TRAIT_LOAD
        };
        let at_start = [cohort.base_max_health.0, cohort.calm.maximum, cohort.alertness.maximum];
        let [base_max_health, max_calm, max_alertness] = extras.maxima.unwrap_or(at_start);
        let format1::Player {
            attributes,
            level,
            health,
            calm,
            alertness,
            moves,
            points,
            macks,
            ..
        } = stored;
        let condition = match (extras.has_left, health, stored.asleep) {
            (true, ..) => condition::GONE,
            (_, 0, _) => condition::DEAD,
            (_, _, true) => condition::ASLEEP,
            (_, _, false) => condition::AWAKE,
        };
        let activity = match stored.activity {
            Some(id) => Activity { ordinance: below(id, scenario.ordinances.len())? as i32, room },
            None => Activity::NONE,
        };
        let mut marks = BTreeMap::new();
        for mark in stored.marks {
            match mark {
                format1::Mark::Used(id) => marks.insert(Mark::Used(thing(scenario, id)?), 1),
                format1::Mark::Performed(id) => {
                    marks.insert(Mark::Used(ordinance(scenario, id)?), 1)
                }
                format1::Mark::Voted(id, in_favour) => marks.insert(
                    Mark::Voted(ProposalId(below(id, scenario.proposals.len())?)),
                    1 + u32::from(in_favour),
                ),
            };
        }
        later_marks(scenario, &extras.marks, &mut marks)?;
        (extras.stats.len() == self.stats).then_some(())?;
        Some(Player {
            identity: Identity::of(cohort, id),
            character: Character {
                attributes,
                level,
                base_max_health,
                calm,
                max_calm,
                alertness,
                max_alertness,
            },
            vitals: Vitals {
                health,
                max_health: base_max_health,
                condition: condition as u8,
                has_attacked: stored.attacked.into(),
                moves,
            },
            location: Location { room },
            link: stored.link.map_or(Some(Link::default()), |link| self.link(link))?,
            ledger: Ledger {
                points,
                macks,
                kills: stored.kills.try_into().ok()?,
                deaths: stored.deaths.try_into().ok()?,
            },
            activity,
            holdings: holdings(scenario, &stored.holdings).filter(fits)?,
            stats: extras.stats.into(),
            timers: extras
                .timers
                .into_iter()
                .map(|(status, left)| (ThingId(status), left))
                .collect(),
            marks: marks.into_iter().collect(),
        })
    }

    fn link(&self, link: format1::Link) -> Option<Link> {
        let opponent = self.seating.seat(PlayerId(below(link.opponent, self.seating.count())?));
        let flags = [
            (Link::ATTACKER, link.attacker),
            (Link::BROKEN, link.broken),
            (Link::STOOD_DOWN, link.stood_down),
            (Link::OPPONENT_STOOD_DOWN, link.opponent_stood_down),
        ];
        let flags: u32 = flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0).sum();
        Some(Link { bits: opponent.0 << Link::FLAG_BITS | Link::EXISTS | flags })
    }
}
