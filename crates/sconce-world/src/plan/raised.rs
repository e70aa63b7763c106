//! Which rules each round can come to: by what it does itself, and by what those rules do in turn.

use sconce_rules::{Death, Keyword, Settings, StatId, Trait};
use sconce_scenario::*;

use crate::state::Round;

/// A rule that a round may come to.
#[derive(Clone, Copy)]
enum Rule<'a> {
    Lists(Hook, &'a Footprint),
    Trait(Trait, &'a Formula),
    /// A trait on a stat, or without one on `moves`.
    StatTrait(Option<StatId>, &'a Formula),
    Lasts(&'a Formula),
}

/// Of the rules that can step into a round, and of what the round does itself and `reads` for its policies. A round
/// that `is_heard` is taken to come to every rule that has no other home, since saves hold its events in that order.
pub fn of_rules(scenario: &Scenario, round: Round, reads: &Footprint, is_heard: bool) -> Footprint {
    let (book, mut footprint) = (&scenario.rulebook, of_deeds(scenario, round));
    let is_a_read = |it: &Effect| matches!(it, Effect::Reads(_) | Effect::Concerns(_));
    reads.iter().filter(is_a_read).for_each(|effect| footprint.add(effect));
    let lasting = || scenario.things.iter().filter_map(|it| it.lasts_formula);
    // A step that writes a status's time can make it expire in any round.
    let expires_early = lasting().next().is_some() || book.of_all_lists.has(Effect::SetsTime);
    let can_come_up = |rule, deeds: &Footprint| match rule {
        Rule::Lists(Hook::TurnStart | Hook::TurnEnd, _) => false,
        Rule::Lists(Hook::WouldRoll, _) => has_exchanges(round),
        Rule::Lists(Hook::Expire, _) if expires_early => true,
        Rule::Lists(hook, _) if let Some(home) = home_of(hook) => home == round,
        // A pick may do anything, and so may an answer.
        _ if is_heard || round == Round::Picks || deeds.has(Effect::Asks) => true,
        Rule::Lists(hook, _) => causes(deeds, hook),
        Rule::Trait(which, _) => needs(deeds, which, round),
        Rule::StatTrait(stat, _) => {
            stat.is_some_and(|it| deeds.has(Effect::Concerns(Topic::Stat(it))))
        }
        Rule::Lasts(_) => deeds.has(Effect::ChangesHoldings),
    };
    let of_trait = |&which| book.formulas(which).iter().map(move |it| Rule::Trait(which, &it.1));
    let mut waiting: Vec<_> = (book.of_hooks.iter().map(|it| Rule::Lists(it.0, &it.1)))
        .chain(Trait::ALL.iter().flat_map(of_trait))
        .chain(book.stat_traits.iter().map(|it| Rule::StatTrait(it.0, &it.2)))
        .chain(lasting().map(|id| Rule::Lasts(&book.combat[id.index()].formula)))
        .collect();
    let recovery_leads_on =
        || waiting.iter().any(|&it| comes_of_recovery(it) && can_come_up(it, &footprint));
    if round == Round::Recovery && !recovery_leads_on() {
        return Footprint::default();
    }
    let verbs = Verb::ALL.iter().filter(|&&verb| home_of(Hook::Action(verb)) == Some(round));
    (verbs.flat_map(|&verb| book.forbids(verb)).map(|filed| &filed.1))
        .chain(book.combat.iter().filter(|_| has_exchanges(round)).map(|combat| &combat.formula))
        .for_each(|formula| footprint.add_expression(scenario, &formula.expression));
    loop {
        let due = Vec::from_iter(waiting.extract_if(.., |&mut it| can_come_up(it, &footprint)));
        if due.is_empty() {
            return footprint;
        }
        for rule in due {
            match rule {
                Rule::Lists(_, of_lists) => footprint.add_all(of_lists),
                Rule::Trait(_, it) | Rule::StatTrait(_, it) | Rule::Lasts(it) => {
                    footprint.add_expression(scenario, &it.expression)
                }
            }
        }
    }
}

fn has_exchanges(round: Round) -> bool {
    matches!(round, Round::Exchanges | Round::Picks)
}

/// What the deeds of a round do by the built-in rules.
fn of_deeds(scenario: &Scenario, round: Round) -> Footprint {
    use Effect::*;
    let (mut footprint, changes) = (Footprint::default(), |it| Changes(Watched::Gauge(it)));
    let can_be = |test: fn(&Settings) -> bool| {
        let proposed = scenario.proposals.iter().map(|proposal| &proposal.settings.values);
        scenario.history.amendments > 0 || proposed.chain([&scenario.settings]).any(test)
    };
    let [points, macks] = [Gauge::Points, Gauge::Macks].map(changes);
    let effects = match round {
        Round::Picks | Round::Exchanges => vec![Damages, Harms],
        Round::Business => vec![points, macks, Changes(Watched::Level), ChangesHoldings],
        Round::Start | Round::Expiry => vec![ChangesHoldings],
        Round::FightEnds => vec![ReachesOpponent],
        Round::RoomEffects => {
            for effects in scenario.rooms.kinds.iter().map(|kind| &kind.each_period) {
                footprint.add_if(effects.move_to.is_some(), MovesPlayers);
                for (&gauge, amount) in Gauge::ALL.iter().zip(effects.amounts) {
                    footprint.add_if(amount != 0, changes(gauge));
                    footprint.add_if(amount < 0 && gauge == Gauge::Health, Harms);
                }
            }
            vec![]
        }
        Round::Recovery => {
            let respawns = can_be(|it| it.death == Death::Respawn);
            footprint.add_if(respawns && can_be(|it| it.respawn_room.is_some()), MovesPlayers);
            vec![points, macks, changes(Gauge::Alertness), changes(Gauge::Health)]
        }
        Round::PeriodStart | Round::PeriodEnd => vec![],
    };
    effects.into_iter().for_each(|effect| footprint.add(effect));
    footprint
}

/// The round that alone can raise a hook.
fn home_of(hook: Hook) -> Option<Round> {
    match hook {
        Hook::Start => Some(Round::Start),
        Hook::Action(verb) if verb.is_business() => Some(Round::Business),
        Hook::Action(_) | Hook::Attacked => Some(Round::Picks),
        Hook::PeriodEnd => Some(Round::PeriodEnd),
        Hook::PeriodStart => Some(Round::PeriodStart),
        Hook::Respawn => Some(Round::Recovery),
        Hook::Expire => Some(Round::Expiry),
        _ => None,
    }
}

/// Whether some deeds can raise a hook that has no home.
fn causes(deeds: &Footprint, hook: Hook) -> bool {
    use Hook::*;
    let changes = |what| match what {
        // Nearly anything can lower a maximum.
        Watched::Gauge(Gauge::Health) => true,
        // A kill scores.
        Watched::Gauge(Gauge::Points) if deeds.has(Effect::Harms) => true,
        _ => deeds.has(Effect::Changes(what)),
    };
    match hook {
        DealDamage | TakeDamage | WouldDealDamage | WouldTakeDamage => deeds.has(Effect::Damages),
        Die | Kill | WouldDie => deeds.has(Effect::Harms),
        Enter => deeds.has(Effect::MovesPlayers),
        Gain | Lose => deeds.has(Effect::ChangesHoldings),
        FightEnd => deeds.has(Effect::ReachesOpponent),
        FallAsleep | Awaken => changes(Watched::Gauge(Gauge::Alertness)),
        Change(what) | WouldGain(what) | WouldLose(what) => changes(what),
        Start | Attacked | Action(_) | WouldRoll | PeriodStart | PeriodEnd | TurnStart
        | TurnEnd | Respawn | Expire => {
            unreachable!("it has a home")
        }
    }
}

/// Whether the deeds of a round other than that of picks can work out a trait.
fn needs(deeds: &Footprint, which: Trait, round: Round) -> bool {
    let reads = |field| deeds.has(Effect::Reads(field));
    match which {
        Trait::Strength => has_exchanges(round) || reads(Field::Strength),
        Trait::Skill => reads(Field::Skill),
        Trait::Acuity => reads(Field::Acuity),
        Trait::VotePower => reads(Field::VotePower),
        Trait::RollBonus => has_exchanges(round),
        Trait::DamageDealt | Trait::DamageTaken => deeds.has(Effect::Damages),
        Trait::HealthGain => deeds.has(Effect::Changes(Watched::Gauge(Gauge::Health))),
        Trait::SpendDiscount => round == Round::Business,
    }
}

/// Unless recovery itself comes to one of these, it has no rules even when it is heard.
fn comes_of_recovery(rule: Rule) -> bool {
    use Hook::*;
    matches!(
        rule,
        Rule::Lists(Change(_) | WouldGain(_) | Awaken | Enter | Respawn, _)
            | Rule::Trait(Trait::HealthGain, _)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_is_part_of_only_the_rounds_that_can_come_to_it() {
        use Round::*;
        for (rules, expected) in [
            ("on.enter = ['end game']", &[Picks][..]),
            ("on.change.rage = ['end game']", &[Picks]),
            ("on.change.rage = ['end game']\non.kill = ['rage += 1']", &[Picks, Exchanges]),
            (
                "on.fall_asleep = ['end game']\non.period_end = ['asleep = true']",
                &[Picks, PeriodEnd],
            ),
            ("on.lose = ['end game']", &[Start, Business, Picks, Expiry]),
            ("on.change.points = ['end game']", &[Business, Picks, Recovery, Exchanges]),
            ("traits.strength = 'count(everyone)'", &[Picks, Exchanges]),
            ("traits.health_gain = 'count(everyone)'", &[Picks, Recovery]),
            (
                "traits.skill = 'count(everyone)'\non.period_end = ['rage = skill']",
                &[Picks, PeriodEnd],
            ),
        ] {
            let text = format!("players.Ann = {{}}\nstats.rage = {{}}\n[laws.Law]\n{rules}");
            let scenario = Draft::from_text("test.toml", &text, &[]).unwrap().check().unwrap();
            for round in Round::ALL {
                let footprint = of_rules(&scenario, round, &Footprint::default(), false);
                let reaches_house = footprint.has(Effect::ReachesHouse);
                assert_eq!(reaches_house, expected.contains(&round), "{round:?} under {rules}");
            }
        }
    }
}
