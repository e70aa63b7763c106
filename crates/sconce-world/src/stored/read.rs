//! From the stored types to the working state. Anyone can have written them, so nothing is trusted.

use std::sync::Arc;

use sconce_rules::luck::{Luck, Seed};
use sconce_rules::{Halves, Keyword, OrdinanceId, PlayerId, ProposalId, RoomId, ThingId, limits};
use sconce_scenario::{Holdings, Owner, Scenario, Setting, ThingKind, Usable};
use sconce_store::{format1, format2};

use crate::Game;
use crate::clauses::modifiers;
use crate::engine::trials::Trial;
use crate::engine::world::GameWorld;
use crate::state::*;

impl Game {
    /// The game in a stored state, or why that cannot be one of its states. `scenario` is as the
    /// game's amendments have left it.
    pub fn restore(
        scenario: Arc<Scenario>,
        seed: Seed,
        trial: u64,
        state: format2::State,
    ) -> Result<Self, String> {
        let world = world(scenario, Luck { seed, trial }, state)
            .ok_or("its state does not fit its scenario")?;
        let mut game = Self::restored(world, seed);
        game.read(|game| game.check_invariants()).map(|()| game)
    }
}

fn world(scenario: Arc<Scenario>, luck: Luck, state: format2::State) -> Option<GameWorld> {
    let format2::State { counts, game, players, mut extras } = state;
    let mut journal = Journal {
        tally: Tally::from_stored(counts).filter(Tally::is_plausible)?,
        ..Journal::after_a_break()
    };
    for (player, faces) in game.forced.iter().cloned() {
        let player = PlayerId(player);
        let whose = player.drawer().unwrap_or(player);
        // A roll may wait for the next player to join.
        (whose == PlayerId::GAME || whose.index() <= scenario.players()).then_some(())?;
        journal.forced.push(player, Forced { faces, place: None });
    }
    let mut of_players = std::mem::take(&mut extras.players).into_iter().peekable();
    let (globals, seating) = (globals(&scenario, luck, &game, extras)?, Seating::new(&scenario));
    (players.len() == seating.count()).then_some(())?;
    let (mut held, mut all_fit) = (0, true);
    let reader = PlayerReader {
        scenario: &scenario,
        seating: &seating,
        globals: &globals,
        stats: scenario.stats_of(Owner::Player).count(),
    };
    let players =
        (0..).zip(seating.players().into_iter().zip(players)).map_while(|(seat, (id, stored))| {
            let extras = of_players
                .next_if(|extras| extras.0 == seat)
                .map(|extras| extras.1)
                .unwrap_or_default();
            let player = reader.player(id, stored, extras);
            all_fit &= player.is_some();
            player.inspect(|player| held += player.belongings.0.total())
        });
    let players = Exactly(players, seating.count());
    let mut world = GameWorld::new(Arc::clone(&scenario), seating.clone(), Vec::new(), players);
    globals.held.set(held);
    world.trials().all().push(Trial::new(globals, journal));
    world.trials().playing.push(0);
    (all_fit && of_players.next().is_none()).then_some(world)
}

/// Tells `bevy_ecs` how many players to make room for, since it would otherwise grow by doubling.
struct Exactly<I>(I, usize);

impl<I: Iterator> Iterator for Exactly<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.1 = self.1.checked_sub(1)?;
        self.0.next().or_else(|| {
            self.1 = 0;
            None
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.1))
    }
}

fn below(id: u32, count: usize) -> Option<u32> {
    ((id as usize) < count).then_some(id)
}

fn globals(
    scenario: &Scenario,
    luck: Luck,
    game: &format1::Game,
    extras: format2::Extras,
) -> Option<Globals> {
    let mut globals = Globals {
        period: game.period,
        destructions: game.destructions,
        ended: extras.ended,
        ..Globals::at_start(scenario, luck)
    };
    (1..=limits::PERIODS).contains(&game.period).then_some(())?;
    for &proposal in &game.failed {
        *globals.standings.get_mut(proposal as usize)? = Standing::Failed;
    }
    for &proposal in &game.passed {
        *globals.standings.get_mut(proposal as usize)? = Standing::Passed;
        globals.passed.push(ProposalId(proposal));
        scenario.proposals[proposal as usize].settings.apply(&mut globals.settings);
    }
    for (name, value) in &extras.settings {
        Setting::from_word(name)?.restore(*value, &mut globals.settings, scenario)?;
    }
    let sizes = [extras.laws.len(), extras.stats.len(), extras.room_stats.len()];
    (sizes == [globals.in_force.len(), globals.stats.len(), globals.rooms.stats.len()])
        .then_some(())?;
    globals.traits_of_laws = scenario.traits_of_laws(extras.laws.iter().copied());
    (globals.in_force, globals.stats) = (extras.laws, extras.stats);
    globals.rooms.stats.iter().zip(extras.room_stats).for_each(|(stat, value)| stat.set(value));
    for (room, lying) in extras.lying {
        let lying = holdings(scenario, &lying).filter(|lying| {
            lying.iter().all(|held| scenario.thing(held.0).kind == ThingKind::Talisman)
        })?;
        globals.rooms.lay_out(
            scenario,
            RoomId(below(room, scenario.names.rooms.count() as usize)?),
            lying,
        );
    }
    later_marks(scenario, &extras.marks, &mut globals.marks)?;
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
    marks: &mut Marks,
) -> Option<()> {
    for &(mark, value) in stored {
        let mark = match mark {
            format2::Mark::Used(id) => Mark::Used(thing(scenario, id)?),
            format2::Mark::Performed(id) => Mark::Used(ordinance(scenario, id)?),
            format2::Mark::Drew(key) => Mark::Drew(key),
            format2::Mark::ThingCooling(id) => Mark::Cooling(thing(scenario, id)?),
            format2::Mark::OrdinanceCooling(id) => Mark::Cooling(ordinance(scenario, id)?),
        };
        marks.set(mark, value);
    }
    Some(())
}

struct PlayerReader<'a> {
    scenario: &'a Scenario,
    seating: &'a Seating,
    globals: &'a Globals,
    /// How many stats a player has.
    stats: usize,
}

impl PlayerReader<'_> {
    /// `None` if the stored player refers to something that the scenario does not have.
    fn player(
        &self,
        id: PlayerId,
        stored: format1::Player,
        extras: format2::PlayerExtras,
    ) -> Option<Player> {
        let (scenario, cohort) = (self.scenario, self.scenario.cohort_of(id));
        let room = RoomId(below(stored.room, scenario.names.rooms.count() as usize)?);
        let fits = |held: &Holdings| {
            held.total() <= limits::HELD && scenario.trait_load(held) <= limits::TRAIT_LOAD
        };
        let belongings = Belongings(holdings(scenario, &stored.holdings).filter(fits)?);
        let [health, calm, alertness] = extras.maxima.unwrap_or([
            cohort.base_max_health.0,
            cohort.calm.maximum,
            cohort.alertness.maximum,
        ]);
        let character = Character {
            attributes: stored.attributes,
            level: stored.level,
            base_max_health: Halves(
                Some(health)
                    .filter(|health| (0..=2 * limits::METER).contains(&i64::from(*health)))?,
            ),
            calm: sconce_rules::Meter { value: stored.calm, maximum: calm },
            alertness: sconce_rules::Meter { value: stored.alertness, maximum: alertness },
        };
        let (modifiers, maximum) =
            modifiers::sum(scenario, self.globals, &character, &belongings, room);
        let condition = match (extras.has_left, stored.health, stored.asleep) {
            (true, ..) => Condition::Gone,
            (_, 0, _) => Condition::Dead,
            (_, _, true) => Condition::Asleep,
            (_, _, false) => Condition::Awake,
        };
        let link = match stored.link {
            None => Link::NONE,
            Some(link) => {
                Link::to(self.seating.seat(PlayerId(below(link.opponent, self.seating.count())?)))
                    .with(Link::ATTACKER, link.attacker)
                    .with(Link::BROKEN, link.broken)
                    .with(Link::STOOD_DOWN, link.stood_down)
                    .with(Link::OPPONENT_STOOD_DOWN, link.opponent_stood_down)
            }
        };
        let activity = match stored.activity {
            Some(id) => Some((OrdinanceId(below(id, scenario.ordinances.len())?), room)),
            None => None,
        };
        activity
            .and_then(|activity| self.globals.rooms.keepers(scenario, activity))
            .into_iter()
            .for_each(|keepers| keepers.add(1));
        let mut marks = Marks::default();
        for mark in stored.marks {
            match mark {
                format1::Mark::Used(id) => marks.set(Mark::Used(thing(scenario, id)?), 1),
                format1::Mark::Performed(id) => marks.set(Mark::Used(ordinance(scenario, id)?), 1),
                format1::Mark::Voted(id, in_favour) => marks.set(
                    Mark::Voted(ProposalId(below(id, scenario.proposals.len())?)),
                    in_favour.into(),
                ),
            }
        }
        later_marks(scenario, &extras.marks, &mut marks)?;
        (extras.stats.len() == self.stats).then_some(())?;
        Some(Player {
            identity: Identity { player: id, policy: cohort.policy.unwrap_or(Identity::SCRIPTED) },
            character,
            modifiers,
            vitals: Vitals {
                health: sconce_rules::Meter { value: Halves(stored.health), maximum },
                condition,
                has_attacked: stored.attacked,
                moves: stored.moves,
            },
            location: Location(room),
            link,
            belongings,
            ledger: Ledger {
                points: stored.points,
                macks: stored.macks,
                kills: stored.kills.try_into().ok()?,
                deaths: stored.deaths.try_into().ok()?,
            },
            activity: Activity(activity),
            marks,
            stats: Stats(extras.stats.into()),
            timers: Timers(
                extras.timers.into_iter().map(|(status, left)| (ThingId(status), left)).collect(),
            ),
        })
    }
}
