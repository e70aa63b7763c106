//! Which of the built-in fields a table of players shows.

use sconce_rules::{Attribute, PlayerId};
use sconce_scenario::{Field, Gauge, Instruction, Scenario, Variable, Writable};
use sconce_world::{GameView, Reading};

/// The fields that are numbers, by their headings.
pub(super) const NUMBERS: [(&str, Field); 6] = [
    ("Health", Field::Health),
    ("Strength", Field::Strength),
    ("Level", Field::Level),
    ("Points", Field::Points),
    ("Macks", Field::Macks),
    ("Kills", Field::Kills),
];

fn is_written(scenario: &Scenario, field: Field) -> bool {
    let mut steps = scenario.rulebook.all_steps();
    steps.any(|step| match step.instruction {
        Instruction::Damage { .. } => field == Field::Health,
        Instruction::Write(Variable::Player(_, written), ..) => matches!(
            (written, field),
            (Writable::Gauge(Gauge::Health), Field::Health)
                | (Writable::Gauge(Gauge::Points), Field::Points)
                | (Writable::Gauge(Gauge::Macks), Field::Macks)
                | (Writable::Level, Field::Level)
        ),
        _ => false,
    })
}

/// Whether a step writes a field, or some of the `players` have not got what the first began with.
pub(super) fn can_change(game: &GameView<'_>, players: &[PlayerId], field: Field) -> bool {
    let scenario = game.scenario();
    let Some(cohort) = players.first().map(|&first| scenario.cohort_of(first)) else {
        return false;
    };
    // Strength also follows the meters, which tells nothing where nobody rolls it.
    let field = if field == Field::Strength { Field::BaseStrength } else { field };
    let start = match field {
        Field::Health => cohort.health.value.to_f64(),
        Field::BaseStrength => cohort.attributes[Attribute::Strength as usize].into(),
        Field::Level => cohort.level.into(),
        Field::Points => cohort.points as f64,
        Field::Macks => cohort.macks as f64,
        _ => 0.0,
    };
    is_written(scenario, field)
        || players.iter().any(|&player| game.field(player, field) != Reading::Number(start))
}
