//! Changes from the first cell of a study, with their verdicts.

use sconce_lab::compare::{Effect, Verdict};
use sconce_lab::sim::Findings;

use crate::estimate::Estimate;
use crate::figures::rough;
use crate::page::{Bar, Block, Chart, Plot, Table, Unit};

const MOST_BARS: usize = 15;

pub(super) fn name<'a>(findings: &'a Findings, effect: &Effect) -> &'a str {
    findings.heading.label(effect.measure)
}

/// The measure in the first cell, in the effect's cell, and the change.
pub(super) fn estimates(findings: &Findings, effect: &Effect) -> [Estimate; 3] {
    let [before, after] =
        [0, effect.cell].map(|it| &findings.sampled.cells[it].measures[effect.measure]);
    let trials = findings.sampled.trials;
    let change = Estimate::of_change(after, effect.cell, trials);
    [Estimate::of(before, trials), Estimate::of(after, trials), change]
}

pub(super) fn table(title: String, findings: &Findings, effects: &[Effect]) -> Block {
    let row = |effect: &Effect| {
        let [before, after, change] = estimates(findings, effect);
        let scale = if change.is_chance { 100.0 } else { 1.0 };
        let margin: f64 = format!("{:.1e}", scale * effect.margin).parse().unwrap_or(f64::NAN);
        let verdict = match effect.verdict {
            Verdict::Higher => "higher".to_owned(),
            Verdict::Lower => "lower".to_owned(),
            Verdict::NoEffect => format!("no effect (within {})", rough(margin)),
            Verdict::TooFewTrials => "too few trials to tell".to_owned(),
        };
        vec![
            name(findings, effect).to_owned(),
            before.value(),
            after.value(),
            change.change(),
            verdict,
        ]
    };
    let table = Table::new(title, 1, ["Measure", "Before", "After", "Change", "Verdict"]);
    Block::Table(Table { rows: effects.iter().map(row).collect(), ..table })
}

/// The clear changes among `effects`, each to its own scale.
pub(super) fn chart(title: String, findings: &Findings, effects: &[Effect]) -> Option<Block> {
    let bar = |effect: &Effect| {
        let ([before, after, _], change) = (estimates(findings, effect), effect.difference);
        let scale = 100.0 * effect.size / change.estimate.abs();
        Bar {
            label: name(findings, effect).to_owned(),
            value: scale * change.estimate,
            shown: format!("{} → {}", before.value(), after.value()),
            interval: Some([scale * change.low, scale * change.high]),
        }
    };
    let bars: Vec<_> = effects.iter().filter(|it| it.is_clear()).take(MOST_BARS).map(bar).collect();
    let unit = Unit::Named("change, as a percentage of the measure's size".to_owned());
    (!bars.is_empty()).then_some(Block::Chart(Chart { title, unit, plot: Plot::Bars(bars) }))
}
