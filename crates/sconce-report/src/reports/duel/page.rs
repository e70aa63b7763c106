//! Duels as a page.

use sconce_lab::duel::{Cell, Duels, Odds, Outcome, Solution};
use sconce_lab::stats::Interval;
use sconce_rules::{Keyword, grouped};

use super::data::difference;
use super::weights;
use crate::estimate::Estimate;
use crate::figures::{chance, counted, rough};
use crate::page::{Bar, Block, Chart, Page, Plot, Table, Unit};
use crate::reports::{bins, sweeps};

const LABELS: [&str; 3] = ["Attacker wins", "Defender wins", "Stalemate"];
const ATTACKER_WINS: Outcome = Outcome::AttackerWins;

pub(super) fn of(duels: &Duels) -> Page {
    let mut page = match duels.cells.as_slice() {
        cells
            if cells.is_empty()
                || cells.iter().any(|cell| figure(cell, ATTACKER_WINS).is_none()) =>
        {
            Page::saying("There is no result yet.")
        }
        [cell] if duels.sweep.axes().is_empty() => single(cell, duels.solution.as_ref()),
        _ => swept(duels),
    };
    page.title = "A duel".to_owned();
    page.seed = duels.sampling.map(|sampling| sampling.seed);
    let first = duels.cells.first();
    if first.is_some_and(|cell| !cell.weights.is_empty()) {
        page.blocks.extend(weights::blocks(duels));
        page.notes.push(
            "A raised maximum is left unfilled, unless its meter is `max`. A point spent is one of the next Level's price."
                .to_owned(),
        );
    }
    if duels.cells.iter().any(|cell| cell.exact.is_none()) {
        page.notes
            .push("Where there is no exact figure, the duel is too large to solve.".to_owned());
    }
    page.notes.push(match first.and_then(|cell| cell.sampled.as_ref()) {
        Some(sample) => format!("{}; intervals are 95%.", counted(sample.trials(), "trial")),
        None => "These figures are exact, not sampled.".to_owned(),
    });
    page
}

/// An exact chance, which rounding must not turn into a certainty.
fn exact(odds: &Odds, outcome: Outcome, places: usize) -> String {
    let is_only = Outcome::ALL.iter().all(|&other| other == outcome || odds.of(other) == 0.0);
    match odds.of(outcome) {
        _ if is_only => chance(1.0, places),
        value => chance(value.min(1.0_f64.next_down()), places),
    }
}

fn sampled(cell: &Cell, outcome: Outcome) -> Option<Estimate> {
    cell.sampled.as_ref().map(|sample| Estimate::of_chance(sample.of(outcome).interval()))
}

/// The exact chance, or failing that the sampled one.
fn figure(cell: &Cell, outcome: Outcome) -> Option<Estimate> {
    let exact = cell.exact.map(|odds| Estimate::of_chance(Interval::exactly(odds.of(outcome))));
    exact.or_else(|| sampled(cell, outcome))
}

fn said(cell: &Cell, outcome: Outcome) -> String {
    let exact = cell.exact.map(|odds| exact(&odds, outcome, 1));
    exact.or_else(|| sampled(cell, outcome).map(Estimate::in_full)).unwrap_or_default()
}

fn mean_exchanges(cell: &Cell) -> String {
    let sampled = cell.sampled.as_ref().map(|sample| Estimate::of_number(sample.mean_exchanges()));
    match cell.exact {
        Some(odds) => odds.mean_exchanges.map_or("none".to_owned(), rough),
        None => sampled.map(Estimate::in_full).unwrap_or_default(),
    }
}

fn single(cell: &Cell, solution: Option<&Solution>) -> Page {
    let [attacker, defender, stalemate] = [0, 1, 2].map(|at| said(cell, Outcome::ALL[at]));
    // A smaller chance may be only that of the fights which the solver has left unfollowed.
    let stalls = figure(cell, Outcome::Stalemate).is_some_and(|it| it.interval.estimate > 1e-13);
    let finding = match stalls {
        true => format!(
            "The Attacker wins {attacker} of fights and the Defender {defender}; {stalemate} are stalemates."
        ),
        false => format!("The Attacker wins {attacker} of fights and the Defender {defender}."),
    };
    let bar = |(&outcome, label): (&Outcome, &str)| {
        Some(Bar { shown: said(cell, outcome), ..figure(cell, outcome)?.bar(label) })
    };
    let bars = Outcome::ALL.iter().zip(LABELS).filter_map(bar).collect();
    let chart = Chart { title: "Who wins".to_owned(), unit: Unit::Chance, plot: Plot::Bars(bars) };
    let mut blocks = vec![Block::Chart(chart)];
    blocks.extend(solution.into_iter().flat_map(distributions));
    blocks.push(Block::Table(figures(cell)));
    blocks.extend(solution.and_then(lengths));
    Page { finding, blocks, ..Page::default() }
}

fn figures(cell: &Cell) -> Table {
    let mut headings = vec!["Figure"];
    let mut rows: Vec<Vec<String>> =
        LABELS.iter().chain(&["Mean exchanges"]).map(|&label| vec![label.to_owned()]).collect();
    if let Some(odds) = &cell.exact {
        headings.push("Exact");
        let column = Outcome::ALL.iter().map(|&outcome| exact(odds, outcome, 3));
        rows.iter_mut()
            .zip(column.chain([mean_exchanges(cell)]))
            .for_each(|(row, it)| row.push(it));
    }
    if let Some(sample) = &cell.sampled {
        headings.extend(["Sampled", "95% interval", "Count"]);
        let outcomes = Outcome::ALL.iter().map(|&outcome| sample.of(outcome));
        let outcomes = outcomes.map(|it| (Estimate::of_chance(it.interval()), grouped(it.count)));
        let mean = (Estimate::of_number(sample.mean_exchanges()), String::new());
        for (row, (estimate, count)) in rows.iter_mut().zip(outcomes.chain([mean])) {
            row.extend([estimate.value(), estimate.range(), count]);
        }
    }
    let health_left = cell.exact.iter().flat_map(|odds| odds.mean_health_left);
    for (side, health) in ["Attacker", "Defender"].iter().zip(health_left) {
        let mut row = vec![format!("{side}'s mean Health on winning")];
        row.push(health.map_or("none".to_owned(), rough));
        row.resize(headings.len(), String::new());
        rows.push(row);
    }
    Table { rows, ..Table::new("The figures", 1, headings) }
}

fn distributions(solution: &Solution) -> impl Iterator<Item = Block> {
    // The far tail would squeeze the rest of the chart into a corner.
    let shown = solution.lengths.quantile(0.999);
    let lengths = (1..).zip(&solution.lengths.chances).take(shown.unwrap_or(0));
    let lengths: Vec<_> =
        lengths.map(|(exchanges, &chance)| (f64::from(exchanges), chance)).collect();
    let title = "How long a fight lasts, but for the longest 0.1%".to_owned();
    let health = ["Attacker", "Defender"].iter().zip(&solution.health_left).map(|(side, left)| {
        bins::histogram(format!("The {side}'s Health on winning"), "Health", left)
    });
    [bins::histogram(title, "exchanges", &lengths)].into_iter().chain(health).flatten()
}

fn lengths(solution: &Solution) -> Option<Block> {
    solution.odds.mean_exchanges?;
    let [half, most, nearly_all] = [0.5, 0.9, 0.99].map(|share| solution.lengths.quantile(share));
    let said = match (half, most, nearly_all) {
        (Some(half), Some(most), Some(nearly_all)) => format!(
            "Of the fights that end, half are over within {}, 90% within {} and 99% within {}.",
            counted(half as u64, "exchange"),
            grouped(most),
            grouped(nearly_all)
        ),
        _ => "The distribution of the fight's length is too large to work out.".to_owned(),
    };
    Some(Block::Paragraph(said))
}

fn swept(duels: &Duels) -> Page {
    let (cells, grid) = (&duels.cells, (&duels.sweep, duels.cells.len()));
    let wins = |cell: usize| figure(&cells[cell], ATTACKER_WINS).expect("each cell has a figure");
    let ends = sweeps::extremes(cells.len(), |cell| wins(cell).interval.estimate).unwrap_or([0; 2]);
    let [least, greatest] = ends.map(|cell| {
        format!("{} with {}", said(&cells[cell], ATTACKER_WINS), sweeps::name(&duels.sweep, cell))
    });
    let finding = match ends[0] == ends[1] {
        true => {
            format!("The Attacker wins {} of fights in every cell.", said(&cells[0], ATTACKER_WINS))
        }
        false => format!("The Attacker's chance runs from {least} to {greatest}."),
    };
    let mut blocks = Vec::from_iter(sweeps::chart("The Attacker's chance", grid, Some(0.5), wins));
    if cells.iter().any(|cell| cell.exact.is_some()) {
        let headings = [LABELS[0], "Change", LABELS[1], LABELS[2], "Mean exchanges"];
        blocks.push(sweeps::table("Exact", grid, &headings, |at| exact_row(cells, at)));
    }
    if cells[0].sampled.is_some() {
        let headings = [LABELS[0], "Change", LABELS[2], "Mean exchanges"];
        blocks.push(sweeps::table("Sampled", grid, &headings, |at| sampled_row(cells, at)));
    }
    let notes = vec![
        "A change is in the Attacker's chance, from the first cell, in percentage points."
            .to_owned(),
    ];
    Page { finding, blocks, notes, ..Page::default() }
}

fn exact_row(cells: &[Cell], at: usize) -> Vec<String> {
    let Some(odds) = cells[at].exact else { return vec![String::new(); 5] };
    let first = cells[0].exact.filter(|_| at > 0);
    let change = first.map(|first| weights::points(odds.attacker_wins - first.attacker_wins));
    let [attacker, defender, stalemate] = [0, 1, 2].map(|it| exact(&odds, Outcome::ALL[it], 2));
    vec![attacker, change.unwrap_or_default(), defender, stalemate, mean_exchanges(&cells[at])]
}

fn sampled_row(cells: &[Cell], at: usize) -> Vec<String> {
    let Some(sample) = &cells[at].sampled else { return vec![String::new(); 4] };
    let chance = |outcome| Estimate::of_chance(sample.of(outcome).interval());
    let change = Estimate::of_chance(difference(sample, ATTACKER_WINS, at));
    vec![
        chance(ATTACKER_WINS).in_full(),
        if at == 0 { String::new() } else { change.change() },
        chance(Outcome::Stalemate).in_full(),
        Estimate::of_number(sample.mean_exchanges()).in_full(),
    ]
}
