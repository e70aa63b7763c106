//! A session as the bytes of a save, in whichever format they have.

use std::sync::Arc;

use sconce_rules::limits;
use sconce_rules::luck::Seed;
use sconce_scenario::{Bundle, Draft, Problems, Scenario};
use sconce_store::{Error, Format, Kind, format1, format2, format3};
use sconce_world::Game;

use super::record::{Entry, Record};
use super::rewind::Start;

pub(super) struct Saved {
    pub game: Game,
    pub draft: Draft,
    pub start: Start,
    pub record: Record,
}

pub(super) fn write(draft: &Draft, start: &Start, record: &Record, game: &mut Game) -> Vec<u8> {
    let seed = match start.seed {
        Seed::Open(seed) => format1::Seed::Open(seed),
        Seed::Sealed(secret) => format1::Seed::Sealed(secret),
    };
    let earlier_entries = draft.bundle().is_of_format_2().then_some(record.earlier_entries as u64);
    let adopted = record.adopted.clone();
    let record = record.entries().iter().map(|entry| match entry {
        &Entry::Statement { ref text, hash } => {
            format1::Entry::Statement { text: text.into(), hash }
        }
        Entry::Undo => format1::Entry::Undo,
        Entry::Reveal => format1::Entry::Reveal,
    });
    let (bundle, trial, record) = (draft.bundle().stored(), start.trial, record.collect());
    game.stored(|state| {
        let save = format3::Save { bundle, seed, trial, record, earlier_entries, adopted, state };
        sconce_store::pack(Kind::Save, Format::Three, &save)
    })
}

pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Saved, Problems> {
    let payload = sconce_store::open(Kind::Save, name, bytes)?;
    let format3::Save { bundle, seed, trial, record, earlier_entries, adopted, state } =
        match payload.format {
            Format::One => format2::Save::from(payload.decode::<format1::Save>()?).into(),
            Format::Two => payload.decode::<format2::Save>()?.into(),
            Format::Three => payload.decode()?,
        };
    let draft = Draft::from_bundle(Bundle::from_stored(bundle, earlier_entries.is_some()))?;
    let scenario = Arc::new(draft.check()?);
    if !(1..=limits::TRIALS).contains(&trial) {
        return Err(Error::damaged(name, format!("there is no trial {trial}")).into());
    }
    let seed = match seed {
        format1::Seed::Open(seed) => Seed::Open(seed),
        format1::Seed::Sealed(secret) if trial == 1 => Seed::Sealed(secret),
        // Each trial has its own dice, and the published hash would fit them all.
        format1::Seed::Sealed(_) => {
            return Err(Error::damaged(name, "a sealed game must be trial 1").into());
        }
    };
    let record = record.into_iter().map(|entry| match entry {
        format1::Entry::Statement { text, hash } => Entry::Statement { text: text.into(), hash },
        format1::Entry::Undo => Entry::Undo,
        format1::Entry::Reveal => Entry::Reveal,
    });
    let mut record: Record = record.collect();
    record.earlier_entries =
        earlier_entries.unwrap_or(0).min(record.entries().len() as u64) as usize;
    record.adopted = adopted;
    let present = scenario_after(&scenario, &record)?;
    Game::check_memory(&present)?;
    let game =
        Game::restore(present, seed, trial, state).map_err(|why| Error::damaged(name, why))?;
    Ok(Saved { game, draft, start: Start { scenario, seed, trial }, record })
}

/// The scenario as the record's joins, leaves and amendments have left it.
fn scenario_after(start: &Arc<Scenario>, record: &Record) -> Result<Arc<Scenario>, Problems> {
    let mut scenario = Arc::clone(start);
    for at in 0..record.standing() {
        let (text, _) = record.statement(at);
        let opens_with = |word: &str| {
            text.trim_start()
                .get(..word.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        if ["join", "leave", "amend", "do"].into_iter().any(opens_with) {
            for statement in scenario.parse_script(&record.place(at))? {
                Scenario::follow(&mut scenario, &statement.command);
            }
        }
    }
    Ok(scenario)
}
