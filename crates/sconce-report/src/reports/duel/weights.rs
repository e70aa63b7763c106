//! The page's part on what one more of each thing is worth.

use sconce_lab::duel::{Duels, Increase, Weight};

use crate::estimate::signed;
use crate::figures::fixed;
use crate::page::{Bar, Block, Chart, Plot, Table, Unit};
use crate::reports::sweeps;

const MOST_CELLS: usize = 50;

/// A change of a chance, in percentage points.
pub(super) fn points(change: f64) -> String {
    match 100.0 * change {
        points if points.abs() < 1e-10 => "0".to_owned(),
        points if points.abs() < 0.005 => format!("{points:+.1e}"),
        points => signed(fixed(points, 2)),
    }
}

pub(super) fn blocks(duels: &Duels) -> Vec<Block> {
    let title = "What one more adds to a fighter's own chance, in percentage points";
    let tables =
        duels.cells.iter().take(MOST_CELLS).enumerate().map(|(at, cell)| {
            match sweeps::name(&duels.sweep, at) {
                name if name.is_empty() => table(title.to_owned(), &cell.weights),
                name => table(format!("{title}, with {name}"), &cell.weights),
            }
        });
    let chart = (duels.cells.len() == 1).then(|| chart(&duels.cells[0].weights));
    let rest = (duels.cells.len() > MOST_CELLS)
        .then(|| Block::Paragraph("--csv has the weights of the other cells.".to_owned()));
    chart.into_iter().chain(tables).chain(rest).collect()
}

fn chart(weights: &[Weight]) -> Block {
    let bar = |weight: &Weight| {
        let gain = weight.sides[0]?.gain;
        Some(Bar {
            label: weight.name.clone(),
            value: 100.0 * gain,
            shown: points(gain),
            interval: None,
        })
    };
    let mut bars: Vec<Bar> =
        weights.iter().filter_map(bar).filter(|bar| bar.shown != "0").collect();
    bars.sort_by(|a, b| b.value.total_cmp(&a.value));
    let title = "What one more adds to the Attacker's chance".to_owned();
    let unit = Unit::Named("percentage points".to_owned());
    Block::Chart(Chart { title, unit, plot: Plot::Bars(bars) })
}

fn table(title: String, weights: &[Weight]) -> Block {
    let side = |increase: Option<Increase>| {
        [
            increase.map_or("at its limit".to_owned(), |increase| points(increase.gain)),
            increase.and_then(Increase::per_point).map(points).unwrap_or_default(),
        ]
    };
    let row = |weight: &Weight| {
        [weight.name.clone()].into_iter().chain(weight.sides.into_iter().flat_map(side)).collect()
    };
    let headings = ["One more", "Attacker", "a point spent", "Defender", "a point spent"];
    Block::Table(Table {
        rows: weights.iter().map(row).collect(),
        ..Table::new(title, 1, headings)
    })
}
