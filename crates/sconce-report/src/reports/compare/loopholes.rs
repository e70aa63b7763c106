//! The page's part on what a clever player can gain in each file.

use sconce_lab::compare::{Comparison, Loophole, Opening};

use crate::estimate::Estimate;
use crate::figures::counted;
use crate::page::{Block, Table};
use crate::reports::exploit::{estimates, listing, measure};

fn verb(opening: Opening) -> Option<&'static str> {
    match opening {
        Opening::Opens => Some("opens"),
        Opening::Widens => Some("widens"),
        Opening::Unchanged => None,
        Opening::Narrows => Some("narrows"),
        Opening::Closes => Some("closes"),
    }
}

/// A sentence for the headline, if loopholes were searched for.
pub(super) fn finding(comparison: &Comparison) -> Option<String> {
    let changed = comparison.loopholes.iter().filter_map(|it| Some((it, verb(it.opening)?)));
    let size = |it: &Loophole| it.change.estimate.abs();
    let Some((loophole, verb)) = changed.max_by(|a, b| size(a.0).total_cmp(&size(b.0))) else {
        let none = "No loophole was found to open or to close.";
        return comparison.loopholes.first().map(|_| none.to_owned());
    };
    let (file, who) = (&comparison.versions[loophole.cell].name, &loophole.exploit.subject.name);
    Some(format!("{file} {verb} a loophole for {who}."))
}

pub(super) fn blocks(comparison: &Comparison) -> Vec<Block> {
    let mut blocks = Vec::new();
    for loopholes in comparison.loopholes.chunks(comparison.versions.len()) {
        let first = &loopholes[0].exploit;
        let file = |loophole: &Loophole| &comparison.versions[loophole.cell].name;
        let row = |loophole: &Loophole| {
            let [before, after, gain] = estimates(&loophole.exploit);
            let mut row =
                vec![file(loophole).clone(), before.value(), after.value(), gain.change()];
            row.extend(match loophole.cell {
                0 => Default::default(),
                _ => [
                    Estimate { interval: loophole.change, ..gain }.change(),
                    verb(loophole.opening)
                        .map_or("no clear change".to_owned(), |it| format!("{it} a loophole")),
                ],
            });
            row
        };
        let title = format!("What {} can make of {}", first.subject.name, measure(first));
        let headings = ["File", "As written", "Best found", "Gain", "Change in gain", "Verdict"];
        let rows = loopholes.iter().map(row).collect();
        blocks.push(Block::Table(Table { rows, ..Table::new(title, 1, headings) }));
        for loophole in loopholes.iter().filter(|it| it.exploit.is_found()) {
            let title = format!("The best policy for {} in {}", first.subject.name, file(loophole));
            blocks.push(listing(title, &loophole.exploit));
        }
    }
    blocks
}

pub(super) fn method(comparison: &Comparison) -> Option<String> {
    let exploit = &comparison.loopholes.first()?.exploit;
    Some(format!(
        "Each search had {}, and each file was also offered the policies found in the others. \
         Gains are from {}. A search can miss a loophole.",
        counted(exploit.budget, "trial"),
        counted(exploit.findings.sampled.trials, "fresh trial"),
    ))
}
