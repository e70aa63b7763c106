//! Which rules each round can set going: by what it does itself, and by what those rules do in turn.

use sconce_rules::{Death, Keyword, Settings, Trait};
use sconce_scenario::*;

use crate::state::Round;

/// Of the rules that can step into a round, and of what the round does itself. A round that `is_heard` is
/// taken to raise every hook without a home, since saves hold its events in that order.
pub fn of_rules(scenario: &Scenario, round: Round, is_heard: bool) -> Footprint {
    let (book, mut footprint) = (&scenario.rulebook, of_deeds(scenario, round));
    // A step that writes a status's time can make it expire in any round.
    let expires_early = scenario.things.iter().any(|it| it.lasts_formula.is_some())
        || book.of_all_lists.has(Effect::SetsTime);
    let can_come_up = |hook, footprint: &Footprint| match hook {
        Hook::TurnStart | Hook::TurnEnd => false,
        Hook::WouldRoll => has_exchanges(round),
        Hook::Expire if expires_early => true,
        _ if let Some(home) = home_of(hook) => home == round,
        // A pick, and so an answer, may do anything.
        _ => {
            is_heard
                || round == Round::Picks
                || footprint.has(Effect::Asks)
                || causes(footprint, hook)
        }
    };
    let mut waiting = Vec::from_iter(&book.of_hooks);
    if round == Round::Recovery
        && book.formulas(Trait::HealthGain).is_empty()
        && !waiting.iter().any(|it| comes_of_recovery(it.0) && can_come_up(it.0, &footprint))
    {
        return Footprint::default();
    }
    while let Some(at) = waiting.iter().position(|it| can_come_up(it.0, &footprint)) {
        footprint.add_all(&waiting.swap_remove(at).1);
    }
    let verbs = Verb::ALL.iter().filter(|&&verb| home_of(Hook::Action(verb)) == Some(round));
    let lasting = scenario.things.iter().filter_map(|it| it.lasts_formula);
    (book.all_formulas().chain(verbs.flat_map(|&verb| book.forbids(verb))).map(|filed| &filed.1))
        .chain(book.stat_traits.iter().map(|filed| &filed.2))
        .chain(book.combat.iter().filter(|_| has_exchanges(round)).map(|combat| &combat.formula))
        .chain(lasting.map(|id| &book.combat[id.index()].formula))
        .for_each(|formula| footprint.add_expression(scenario, &formula.expression));
    footprint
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
            vec![points, macks, changes(Gauge::Alertness)]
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
        _ => true,
    }
}

/// Unless recovery itself sets one of these going, no other rule can follow.
fn comes_of_recovery(hook: Hook) -> bool {
    matches!(
        hook,
        Hook::Change(_) | Hook::WouldGain(_) | Hook::Awaken | Hook::Enter | Hook::Respawn
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trigger_reaches_only_the_rounds_that_can_raise_it() {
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
        ] {
            let text = format!("players.Ann = {{}}\nstats.rage = {{}}\n[laws.Law]\n{rules}");
            let scenario = Draft::from_text("test.toml", &text, &[]).unwrap().check().unwrap();
            for round in Round::ALL {
                let can_end = of_rules(&scenario, round, false).has(Effect::EndsGame);
                assert_eq!(can_end, expected.contains(&round), "{round:?} under {rules}");
            }
        }
    }
}
