//! Sorts a distribution into the equal bins of a histogram.

use crate::page::{Bin, Block, Chart, Plot, Unit};

const MOST_BINS: f64 = 40.0;

/// `shares` are values in order, each with its weight. There is no chart of a single value.
pub(super) fn histogram(title: String, x_label: &str, shares: &[(f64, f64)]) -> Option<Block> {
    let total: f64 = shares.iter().map(|share| share.1).sum();
    let (least, greatest) = (shares.first()?.0, shares.last()?.0);
    let span = greatest - least;
    if !(span > 0.0 && span.is_finite() && total > 0.0) {
        return None;
    }
    // Values on a lattice get bins of whole steps, or some bins would hold more steps than others.
    let step = shares.array_windows().map(|[low, high]| high.0 - low.0).fold(span, f64::min);
    let is_step = |value: f64| ((value - least) / step + 0.5).fract() - 0.5;
    let on_lattice = span / step < 1e6 && shares.iter().all(|share| is_step(share.0).abs() < 1e-6);
    let (width, slack) = match on_lattice {
        true => (step * ((span / step + 1.0).round() / MOST_BINS).ceil(), step),
        false => (span / MOST_BINS, 0.0),
    };
    let place = |value: f64| ((value - least + slack / 2.0) / width).min(MOST_BINS - 1.0) as usize;
    let bin = |at: usize| {
        let from = least + width * at as f64;
        Bin { from, to: (from + (width - slack)).min(greatest), share: 0.0 }
    };
    let mut bins: Vec<Bin> = (0..=place(greatest)).map(bin).collect();
    shares.iter().for_each(|&(value, weight)| bins[place(value)].share += weight / total);
    let plot = Plot::Histogram { x_label: x_label.to_owned(), bins };
    Some(Block::Chart(Chart { title, unit: Unit::Chance, plot }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bins(values: impl Iterator<Item = f64>) -> Vec<Bin> {
        let shares: Vec<_> = values.map(|value| (value, 1.0)).collect();
        match histogram(String::new(), "", &shares) {
            Some(Block::Chart(Chart { plot: Plot::Histogram { bins, .. }, .. })) => bins,
            _ => Vec::new(),
        }
    }

    #[test]
    fn an_even_spread_looks_even() {
        let bins = bins((0..90).map(|step| f64::from(step) / 2.0));
        assert_eq!((bins.len(), bins[1].from, bins[1].to), (30, 1.5, 2.5));
        assert!(bins.iter().all(|bin| (bin.share - 1.0 / 30.0).abs() < 1e-12));
    }

    #[test]
    fn the_last_bin_ends_at_the_greatest_value() {
        let bins = bins((0..=100).map(f64::from));
        assert_eq!(bins.last().map(|bin| (bin.from, bin.to)), Some((99.0, 100.0)));
    }

    #[test]
    fn every_value_lands_in_a_bin() {
        let bins = bins((1..500).map(|step| f64::from(step).sqrt()));
        assert_eq!(bins.len(), 40);
        assert!((bins.iter().map(|bin| bin.share).sum::<f64>() - 1.0).abs() < 1e-12);
    }
}
