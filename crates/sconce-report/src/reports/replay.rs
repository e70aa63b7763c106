//! What the replay of a save found.

use std::io::{self, Write};

use sconce_rules::Keyword;
use sconce_scenario::Problem;
use serde_json::{Value, json};

use super::RunReport;
use crate::Report;
use crate::page::{Block, Page, Table};

pub struct ReplayReport {
    /// The game as it was saved.
    pub saved: RunReport,
    /// The length of its record.
    pub entries: usize,
    pub verdict: Verdict,
    pub seal: Option<Seal>,
    /// The hash that the players were given at the start.
    pub published: Option<String>,
}

/// What a replay found.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// Everything in the record that was not left to the players and the dice.
    pub interventions: Vec<Intervention>,
    pub difference: Option<Difference>,
}

/// The first point at which a replay is not the recorded game.
#[derive(Clone, Debug)]
pub struct Difference {
    /// Its index in the record.
    pub entry: usize,
    pub period: u32,
    /// `None` after the last entry, where it is the saved state itself that differs.
    pub statement: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Intervention {
    /// Its index in the record.
    pub entry: usize,
    /// For an undo, the period in which the statement had been made.
    pub period: u32,
    pub kind: InterventionKind,
    /// The statement that was made, or taken back.
    pub text: String,
}

sconce_rules::keywords! {
    pub enum InterventionKind {
        ForcedDice = "forced dice",
        Edit = "referee's edit",
        Step = "referee's step",
        Join = "join",
        Leave = "leave",
        Amendment = "amendment",
        Undo = "undo",
        Reveal = "secret revealed",
    }
}

/// The secret of a sealed game, as it is published.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seal {
    /// 64 hexadecimal digits, to reveal at the end.
    pub secret: String,
    /// The SHA-256 of those digits, to publish at the start. `sha256sum` gives the same.
    pub hash: String,
}

/// Everything that was not left to the players and the dice, numbered as in the record.
pub fn interventions_table<'a>(interventions: impl Iterator<Item = &'a Intervention>) -> Table {
    let mut table = Table::new("Interventions", 4, ["Entry", "Period", "Kind", "Statement"]);
    table.rows.extend(interventions.map(|Intervention { entry, period, kind, text }| {
        // The story tells a long amendment whole.
        let text = match text.char_indices().nth(100) {
            Some((at, _)) if *kind == InterventionKind::Amendment => format!("{}…", &text[..at]),
            _ => text.clone(),
        };
        vec![(entry + 1).to_string(), period.to_string(), kind.word().to_owned(), text]
    }));
    table
}

impl ReplayReport {
    /// Each verification that did not hold.
    pub fn faults(&self) -> Vec<Problem> {
        let difference = self.verdict.difference.as_ref().map(|difference| {
            let Difference { entry, period, statement } = difference;
            let point = match statement {
                Some(text) => format!("at entry {}, `{text}`, in period {period}", entry + 1),
                None => "after the last entry: the saved state is not the one played".to_owned(),
            };
            Problem::new(format!("the replay first differs from the save {point}"))
                .fix("the save was rewritten and its checksum made anew: ask for the original")
        });
        let broken_seal = (self.matches_published() == Some(false)).then(|| {
            let cause = match &self.seal {
                Some(seal) => format!("its secret has the hash {}", seal.hash),
                None => "its dice were not sealed".to_owned(),
            };
            Problem::new(format!("this is not the game whose hash was published: {cause}"))
                .fix("check the hash against the one that was posted at the start")
        });
        difference.into_iter().chain(broken_seal).collect()
    }

    fn matches_published(&self) -> Option<bool> {
        let published = self.published.as_ref()?;
        Some(self.seal.as_ref().is_some_and(|seal| seal.hash == *published))
    }

    /// The secret, once the referee has shown it.
    fn secret(&self) -> Option<&str> {
        let mut kinds = self.verdict.interventions.iter().map(|intervention| intervention.kind);
        let is_revealed = kinds.any(|kind| kind == InterventionKind::Reveal);
        self.seal.as_ref().filter(|_| is_revealed).map(|seal| seal.secret.as_str())
    }

    fn seal_notes(&self, Seal { hash, .. }: &Seal) -> [String; 2] {
        let standing = match self.matches_published() {
            Some(true) => "which is the published one",
            Some(false) => "which is not the published one",
            None => "which was not checked: give the published one with --hash",
        };
        let secret = self.secret().map_or_else(
            || "The secret has not been revealed, but this save holds it.".to_owned(),
            |secret| format!("The secret is {secret}."),
        );
        [format!("The dice are sealed under the hash {hash}, {standing}."), secret]
    }
}

impl Report for ReplayReport {
    fn page(&self) -> Page {
        let (mut page, faults) = (self.saved.page(), self.faults());
        page.finding = match faults.is_empty() {
            true => format!("Verified: the record leads to the saved state. {}", page.finding),
            false => "Not verified.".to_owned(),
        };
        page.warnings.extend(faults.iter().map(|fault| format!("Cause: {}.", fault.cause)));
        if !self.verdict.interventions.is_empty() {
            page.blocks.push(Block::Table(interventions_table(self.verdict.interventions.iter())));
        } else if self.verdict.difference.is_none() {
            page.notes.push("The record has no forced dice, referee's edits or undos.".to_owned());
        }
        page.notes.extend(self.seal.iter().flat_map(|seal| self.seal_notes(seal)));
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let interventions = self.verdict.interventions.iter().map(|intervention| {
            let Intervention { entry, period, kind, text } = intervention;
            let statement = (*kind != InterventionKind::Reveal).then_some(text);
            json!({ "entry": entry + 1, "period": period, "kind": kind.word(), "statement": statement })
        });
        let difference = |Difference { entry, period, statement }: &Difference| {
            let entry = statement.as_ref().map(|_| entry + 1);
            json!({ "entry": entry, "period": period, "statement": statement })
        };
        let seal = |Seal { hash, .. }: &Seal| json!({ "hash": hash, "secret": self.secret(), "matches": self.matches_published() });
        let findings = [
            ("ok", self.faults().is_empty().into()),
            ("entries", self.entries.into()),
            ("interventions", interventions.collect()),
            ("difference", self.verdict.difference.as_ref().map(difference).into()),
            ("seal", self.seal.as_ref().map(seal).into()),
        ];
        self.saved.json_with(out, &findings)
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        self.saved.rows(row);
    }
}
