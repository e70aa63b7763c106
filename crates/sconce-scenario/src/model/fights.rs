//! What a scenario means for a fight between two, as the duel tools need to know it.

use sconce_rules::combat::{Edge, Fighter};
use sconce_rules::{Attribute, LawId, RoomId, Settings, ThingId, Trait, Turns};

use super::{Cohort, Gauge, Holdings, Hook, Host, Scenario, Verb};

impl Scenario {
    /// What each player of a cohort brings to a fight at the start.
    pub fn fighter(&self, cohort: &Cohort) -> Fighter {
        let traits = self.starting_traits(&cohort.holdings, RoomId(cohort.rooms.start));
        let sway = cohort.calm.sway(&self.settings) + cohort.alertness.sway(&self.settings);
        let strength = cohort.attributes[Attribute::Strength as usize];
        Fighter { health: cohort.health, edge: Edge::new(strength, sway, &traits) }
    }

    /// The first rule that bears on a fight between players with these holdings, by its path in the
    /// file. It is more than a fixed trait, so only the whole game can play it (L10). Without their
    /// `room`, the steps of every room count.
    pub fn rule_in_a_fight(
        &self,
        settings: &Settings,
        in_force: &dyn Fn(LawId) -> bool,
        holdings: [&Holdings; 2],
        room: Option<RoomId>,
    ) -> Option<String> {
        let book = &self.rulebook;
        let has = |host: &Host| match *host {
            Host::Law(law) => in_force(law),
            Host::Thing(thing) => holdings.iter().any(|holdings| holdings.copies(thing) > 0),
            Host::Rooms(kind) => room.is_none_or(|room| self.rooms.kind_number(room) == kind),
        };
        let name = |host: Host| match host {
            Host::Law(law) => self.names.law(law),
            Host::Thing(thing) => self.names.thing(thing),
            Host::Rooms(kind) => {
                self.names.room(RoomId(self.rooms.kinds[kind as usize].rooms.start))
            }
        };
        let bears = |hook: Hook| match hook {
            Hook::Action(verb) => verb == Verb::Attack,
            _ => !matches!(
                hook,
                Hook::Enter | Hook::Gain | Hook::Lose | Hook::Respawn | Hook::FallAsleep
            ),
        };
        let formulas = [settings.roll, settings.damage]
            .into_iter()
            .flatten()
            .map(|id| book.combat[id.index()].path.clone());
        let hooks = book
            .hooks
            .iter()
            .filter(|(hook, host, _)| bears(*hook) && has(host))
            .map(|filed| filed.2);
        let laws = (0..)
            .map(LawId)
            .zip(&self.laws)
            .flat_map(|(id, law)| {
                [law.at_start, law.each_period].map(|list| list.filter(|_| in_force(id)))
            })
            .flatten();
        let traits = [Trait::Strength, Trait::RollBonus, Trait::DamageDealt, Trait::DamageTaken];
        let conditions = traits
            .into_iter()
            .flat_map(|which| book.formulas(which))
            .chain(book.forbids(Verb::Attack));
        let has_steps = |id| book.hooks.iter().any(|filed| filed.1 == Host::Thing(id));
        let timed = (0..).map(ThingId).zip(&self.things).filter(|(id, thing)| {
            (thing.lasts.is_some() || thing.lasts_formula.is_some())
                && (thing.load > 0 || has_steps(*id))
        });
        let of_stats =
            book.stat_traits.iter().filter(|filed| filed.0.is_some()).map(|filed| filed.1);
        let of_turns = [
            ("rules.turns", settings.turns != Turns::Together),
            ("rules.picks", settings.picks > 1),
            ("rules.actions", !Verb::Attack.exists_under(settings)),
        ];
        let hosts = conditions
            .map(|filed| filed.0)
            .chain(timed.map(|(id, _)| Host::Thing(id)))
            .chain(of_stats)
            .filter(has);
        let effects = room.filter(|&room| {
            let effects = &self.rooms.kind(room).each_period;
            let meters = [Gauge::Health, Gauge::Calm, Gauge::Alertness];
            effects.move_to.is_some() || meters.iter().any(|&it| effects.amounts[it as usize] != 0)
        });
        formulas
            .chain(of_turns.into_iter().filter(|it| it.1).map(|it| it.0.to_owned()))
            .chain(effects.map(|room| format!("rooms.{}.each_period", self.names.room(room))))
            .chain(hooks.chain(laws).map(|list| book.lists[list].name.clone()))
            .chain(hosts.map(|host| name(host).into()))
            .next()
    }
}
