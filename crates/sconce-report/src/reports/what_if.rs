//! The answer to `what if`. It leaves out the seed, so that it can be posted.

use sconce_lab::compare::{Effect, Forecast};

use super::{effects, incidents, warnings};
use crate::estimate::Estimate;
use crate::figures::counted;
use crate::page::{Block, Page, Table};

/// `premise` is the statements that were played.
pub fn forecast_page(forecast: &Forecast, premise: &str) -> Page {
    let Forecast { findings, effects, has_idle_players } = forecast;
    let trials = counted(findings.sampled.trials, "trial");
    let mut page = Page::saying(format!("From the present state, {trials} of: {premise}"));
    page.warnings = warnings::of_findings(findings);
    if let [cell] = &findings.sampled.cells[..] {
        let row = |(place, measured)| {
            let estimate = Estimate::of(measured, cell.trials);
            vec![findings.heading.label(place).clone(), estimate.value(), estimate.range()]
        };
        let rows = cell.measures.iter().enumerate().map(row).collect();
        let table = Table::new("", 1, ["Measure", "Estimate", "95% interval"]);
        page.blocks.push(Block::Table(Table { rows, ..table }));
    } else {
        let (same, moved): (Vec<Effect>, Vec<Effect>) =
            effects.iter().partition(|it| it.is_identical);
        // A few measures are all shown, since the reader has probably asked for them.
        let shown = if effects.len() <= 10 { effects } else { &moved };
        if !shown.is_empty() {
            page.blocks.push(effects::table(String::new(), findings, shown));
            page.notes.push(
                "Before is the same periods with nothing supposed, on the same luck. A change has its 95% interval."
                    .to_owned(),
            );
        }
        if shown.len() < effects.len() {
            let which = if moved.is_empty() { "any of" } else { "the other" };
            let measures = counted(same.len() as u64, "measure");
            page.blocks.push(Block::Paragraph(format!("No trial differed in {which} {measures}.")));
        }
    }
    page.notes.extend(incidents::of_cells(&findings.sampled.cells));
    page.notes.extend(has_idle_players.then(|| {
        "A player without a policy fights on if In Combat, but takes no other action.".to_owned()
    }));
    page.notes.push("The game itself has not changed.".to_owned());
    page
}
