//! The page's part on the findings that each proposal adds or removes.

use sconce_lab::audit::Finding;
use sconce_lab::compare::Comparison;

use crate::figures::counted;
use crate::page::Block;
use crate::reports::audit::text;

/// The findings that a file adds to those of the first, and those that it removes.
pub(super) fn changes(
    Comparison { audits, .. }: &Comparison,
    cell: usize,
) -> Option<[Vec<&Finding>; 2]> {
    let (first, own) = (audits.first()?, audits.get(cell)?);
    Some([own.beyond(first).collect(), first.beyond(own).collect()])
}

fn summary(comparison: &Comparison, cell: usize) -> Option<String> {
    let [added, removed] = changes(comparison, cell)?.map(|it| it.len() as u64);
    Some(format!(
        "{} adds {} and removes {removed}.",
        comparison.versions[cell].name,
        counted(added, "finding")
    ))
}

/// A sentence for the headline about each proposal that was audited.
pub(super) fn finding(comparison: &Comparison) -> impl Iterator<Item = String> {
    (1..comparison.versions.len()).filter_map(|cell| summary(comparison, cell))
}

pub(super) fn blocks(comparison: &Comparison, cell: usize) -> Vec<Block> {
    let Some([added, removed]) = changes(comparison, cell) else { return Vec::new() };
    let name = &comparison.versions[cell].name;
    let added = added.into_iter().map(|it| format!("{name} adds this finding. {}", text(it)));
    let removed =
        removed.into_iter().map(|it| format!("{name} removes this finding. {}", text(it)));
    added.chain(removed).map(Block::Paragraph).collect()
}
