//! An order of texts in which each is like those just before it, since gzip looks only 32 kB back.

use std::collections::HashMap;

/// Texts are alike by the runs of this many bytes that they share.
const RUN: usize = 6;
/// A run that more texts have says nothing of any.
const COMMON: usize = 200;
/// After so many more bytes, a text counts for about a third as much.
const FADING: f64 = 8_000.0;

/// The places of the texts, in their new order.
pub fn order(texts: &[&[u8]]) -> Vec<usize> {
    let mut numbers: HashMap<&[u8], usize> = HashMap::new();
    let (mut holders, mut runs) = (Vec::<Vec<usize>>::new(), vec![Vec::new(); texts.len()]);
    for (place, text) in texts.iter().enumerate() {
        for run in text.windows(RUN) {
            let number = *numbers.entry(run).or_insert(holders.len());
            holders.resize(numbers.len(), Vec::new());
            if holders[number].last() != Some(&place) {
                holders[number].push(place);
                runs[place].push(number);
            }
        }
    }
    let (mut left, mut order) = (Vec::from_iter(0..texts.len()), Vec::new());
    let mut likeness = vec![0.0_f64; texts.len()];
    while let Some(best) =
        (0..left.len()).max_by(|&a, &b| likeness[left[a]].total_cmp(&likeness[left[b]]))
    {
        let next = left.remove(best);
        order.push(next);
        let kept = (-(texts[next].len() as f64) / FADING).exp();
        left.iter().for_each(|&place| likeness[place] *= kept);
        for holders in runs[next].iter().map(|&run| &holders[run]).filter(|it| it.len() <= COMMON) {
            for &place in holders {
                likeness[place] += 1.0 / (holders.len() * (runs[place].len() + 30)) as f64;
            }
        }
    }
    order
}
