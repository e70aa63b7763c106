//! The exact chances of a fight from the present state.

use sconce_lab::duel::{Duel, solve};
use sconce_report::figures::{chance, rough};
use sconce_scenario::{Place, Problem, Scenario, printable};
use sconce_world::GameView;

/// `place` holds the names of the two.
pub(super) fn tell(
    scenario: &Scenario,
    house: &GameView<'_>,
    place: &Place,
) -> Result<String, Problem> {
    let pair = <[_; 2]>::try_from(scenario.parse_players(place)?).ok();
    let pair = pair.filter(|[first, second]| first != second).ok_or_else(|| {
        Problem::at(place, "`odds` takes two different players")
            .fix("name the Attacker and then the Defender")
    })?;
    let fighters = pair.map(|player| house.fighter(player));
    let names = pair.map(|player| printable(&scenario.names.player(player)).into_owned());
    if let Some(side) = fighters.iter().position(|fighter| fighter.health.is_empty()) {
        let problem = Problem::at(place, format!("{} is dead", names[side]));
        return Err(problem.fix("name two living players"));
    }
    let ([first, second], settings) = (names, house.settings());
    let holdings = pair.map(|player| house.holdings(player));
    if let Some(rule) = scenario.rule_in_a_fight(
        &settings,
        &|law| house.is_in_force(law),
        holdings.each_ref(),
        None,
    ) {
        let cause = format!("`odds` cannot play the rule `{rule}`, which bears on this fight");
        return Err(Problem::at(place, cause).fix("ask `what if`, which plays every rule"));
    }
    let (premise, opening_bonus) = match house.fights_on_with(pair[0]) == Some(pair[1]) {
        true => (format!("If {first} and {second} fight on"), 0),
        false => (format!("If {first} attacks {second} and they fight"), settings.opening_bonus),
    };
    let odds = solve(&Duel { fighters, settings, opening_bonus })
        .map_err(|problem| problem.fix("estimate it with `sconce duel --trials`"))?;
    let mut lines = vec![
        format!("{premise} to the death, with nothing but exchanges to change them:"),
        format!("  {first} wins: {}", chance(odds.attacker_wins, 3)),
        format!("  {second} wins: {}", chance(odds.defender_wins, 3)),
    ];
    lines.extend(
        (odds.stalemate > 0.0).then(|| format!("  Stalemate: {}", chance(odds.stalemate, 3))),
    );
    lines.extend(
        odds.mean_exchanges.map(|mean| format!("  Exchanges, on average: {}", rough(mean))),
    );
    Ok(lines.join("\n") + "\n")
}
