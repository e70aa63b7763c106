//! What is true between any two statements. Tests check it after each, and so does opening a save.

use std::collections::BTreeMap;

use sconce_rules::{Meter, limits};

use crate::House;
use crate::attributes::Modifiers;
use crate::combat::Link;
use crate::house::Seat;
use crate::ledger::Count;
use crate::meters::Condition;

fn require(holds: bool, invariant: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(invariant) }
}

impl House<'_> {
    /// Names the first invariant that does not hold.
    pub fn check_invariants(&self) -> Result<(), String> {
        let (mut held, mut keepers) = (0, BTreeMap::new());
        for seat in self.seats() {
            self.check_player(seat).and_then(|()| self.check_link(seat)).map_err(|invariant| {
                format!(
                    "it is not true of {} that {invariant}",
                    self.scenario.names.player(self.id(seat))
                )
            })?;
            held += self.players.belongings[seat].holdings.total();
            let opening = self
                .activity(seat)
                .filter(|(id, _)| self.scenario.ordinances[id.index()].opens.is_some());
            opening.into_iter().for_each(|activity| *keepers.entry(activity).or_insert(0) += 1);
        }
        require(held == limits::HELD - self.headroom(), "the count of holdings is stale")?;
        require(held <= limits::HELD, "too much is held")?;
        Ok(require(keepers == self.common.keepers.all(), "the count of open exits is stale")?)
    }

    fn check_player(&self, seat: Seat) -> Result<(), &'static str> {
        let players = &self.players;
        let (attributes, health, mind) =
            (players.attributes[seat], players.health[seat].0, players.mind[seat]);
        let (ledger, traits) = (players.ledger[seat], self.traits(seat));
        let in_range = |meter: Meter| meter.holds(meter.value);
        require(
            health.holds(health.value) && in_range(mind.calm) && in_range(mind.alertness),
            "meters are in range",
        )?;
        require(
            health.maximum == traits.maximum_health(attributes.max_health),
            "maximum Health is fresh",
        )?;
        require(health.is_empty() != self.is_alive(seat), "death is Health 0")?;
        let is_attribute = |&base: &u16| (1..=limits::ATTRIBUTE).contains(&base.into());
        require(attributes.base.iter().all(is_attribute), "attributes are in range")?;
        let is_wealth = |wealth| (0..=limits::WEALTH).contains(wealth);
        require(
            [ledger.points, ledger.macks].iter().all(is_wealth),
            "points and macks are in range",
        )?;
        require(
            self.counted(seat, Count::Kills).max(self.counted(seat, Count::Deaths))
                <= self.tally().deaths,
            "each kill and death was counted",
        )?;
        require(i64::from(players.level[seat].reached) <= limits::LEVEL, "the Level is in range")?;
        let abilities = self.scenario.abilities_held(&players.belongings[seat].holdings);
        require(players.level[seat].abilities == abilities, "the count of Abilities is fresh")?;
        require(self.free_slots(seat) >= 0, "the Level covers the Abilities")?;
        require(
            players.status[seat].moves <= self.settings().moves_per_period,
            "moves are within the allowance",
        )?;
        let fresh = Modifiers::new(&attributes, &mind, &traits, self.settings());
        require(players.modifiers[seat] == fresh, "modifiers are fresh")?;
        require(
            self.activity(seat).is_none_or(|activity| self.can_keep_up(seat, activity)),
            "the activity can go on",
        )
    }

    fn check_link(&self, seat: Seat) -> Result<(), &'static str> {
        let Some(opponent) = self.opponent(seat) else { return Ok(()) };
        require(opponent != seat && self.other_end(opponent) == seat, "the link is mutual")?;
        let [own, other] = [seat, opponent].map(|end| self.players.link[end]);
        require(
            own.has(Link::ATTACKER) != other.has(Link::ATTACKER),
            "one end of the link attacked",
        )?;
        require(own.has(Link::BROKEN) == other.has(Link::BROKEN), "both ends know of a break")?;
        require(
            own.has(Link::STOOD_DOWN) == other.has(Link::OPPONENT_STOOD_DOWN),
            "both ends know of a Stand Down",
        )?;
        let together = self.room(seat) == self.room(opponent);
        require(together || self.log.strayed, "a link across rooms is known")?;
        require(
            own.has(Link::BROKEN) || together && self.condition(seat) == Condition::Awake,
            "a whole link can fight",
        )
    }
}
