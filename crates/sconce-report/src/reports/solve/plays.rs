//! One player's best play, as tables that a person can follow.

use std::collections::HashSet;

use sconce_lab::solve::{BestPlay, Decision, Play, Switch, Thresholds};
use serde_json::Value;

use super::page::briefly;
use super::{pick, value_at};
use crate::figures::rough;
use crate::page::{Block, Table};

/// A play with no more decisions than the first of these is shown whole. Otherwise so many are.
const MOST_DECISIONS: [usize; 2] = [150, 16];
/// With more facts than this, a table of decisions is too wide to read.
const MOST_FACTS: usize = 8;
/// A pick that is rarer than this is left out.
const RARE: f64 = 0.005;

pub(super) fn blocks(best: &BestPlay, play: &Play, is_flag: bool) -> impl Iterator<Item = Block> {
    let grid = play.thresholds.as_ref().filter(|_| play.decisions.len() > MOST_DECISIONS[1]);
    let most =
        if grid.is_none() && best.hints.is_empty() { MOST_DECISIONS[0] } else { MOST_DECISIONS[1] };
    // A search that goes by rounds leaves faint traces of the picks that it has given up.
    let faint = if best.has_secrets { 1e-7 } else { 0.0 };
    let met = play.decisions.partition_point(|it| it.visits > faint);
    let shown = &play.decisions[..if met <= most { met } else { MOST_DECISIONS[1] }];
    let list = decisions(best, play, (shown, shown.len() == met), is_flag);
    grid.map(|grid| thresholds(best, play, grid))
        .into_iter()
        .flatten()
        .chain(list.map(Block::Table))
}

fn decisions(
    best: &BestPlay,
    play: &Play,
    (shown, is_whole): (&[Decision], bool),
    is_flag: bool,
) -> Option<Table> {
    let values = |facts: &[usize], decision: &Decision| {
        Vec::from_iter(facts.iter().map(|&at| play.facts[at].values[decision.place as usize]))
    };
    let different = |facts: &[usize]| {
        shown
            .iter()
            .map(|it| Vec::from_iter(values(facts, it).into_iter().map(f64::to_bits)))
            .collect::<HashSet<_>>()
            .len()
    };
    let mut facts = Vec::from_iter((0..play.facts.len()).filter(|&at| different(&[at]) > 1));
    // A whole table needs no fact that the others imply. In a part of one, that may be mere chance.
    for at in (0..facts.len()).rev() {
        let others = [&facts[..at], &facts[at + 1..]].concat();
        if (is_whole || best.has_secrets || facts.len() > MOST_FACTS)
            && different(&others) == different(&facts)
        {
            facts = others;
        }
    }
    let mut shown = Vec::from_iter(shown);
    if is_whole {
        let words = |it: &Decision| {
            Vec::from_iter(facts.iter().map(|&at| {
                value_at(&play.facts[at], it)
                    .as_str()
                    .map(|it| (it.split(", ").count(), it.to_owned()))
            }))
        };
        shown.sort_by(|a, b| {
            words(a)
                .cmp(&words(b))
                .then(values(&facts, a).partial_cmp(&values(&facts, b)).expect("they are numbers"))
        });
    }
    let row = |decision: &&Decision| {
        let when = facts.iter().map(|&at| match value_at(&play.facts[at], decision) {
            Value::String(words) => words,
            other => other.to_string(),
        });
        let value = briefly(
            if is_flag {
                decision.value.clamp(0.0, 1.0)
            } else {
                (decision.value * 1e8).round() / 1e8 + 0.0
            },
            is_flag,
        );
        when.chain([picks(best, play.picks(decision)), value]).collect()
    };
    let worth = if best.plays.len() > 1 {
        format!("Worth to {}", best.plays[0].player)
    } else {
        "Worth".to_owned()
    };
    let headings =
        facts.iter().map(|&at| play.facts[at].text.clone()).chain(["Best pick".to_owned(), worth]);
    let title = if is_whole {
        format!("How {} plays", play.player)
    } else {
        format!("The choices that come up most for {}", play.player)
    };
    let table = Table {
        rows: shown.iter().map(row).collect(),
        ..Table::new(title, facts.len() + 1, headings)
    };
    (facts.len() <= MOST_FACTS && !shown.is_empty()).then_some(table)
}

fn picks(best: &BestPlay, picks: &[(u32, f64)]) -> String {
    const MOST_NAMED: usize = 12;
    let usual = &picks[..picks.partition_point(|it| it.1 >= RARE).max(1)];
    if let [(only, 0.5..)] = usual {
        return pick(best, *only).to_owned();
    }
    let named = usual
        .iter()
        .take(MOST_NAMED)
        .map(|&(label, chance)| format!("{} {:.0}%", pick(best, label), 100.0 * chance));
    Vec::from_iter(
        named.chain((usual.len() > MOST_NAMED || usual[0].1 < RARE).then(|| "others".to_owned())),
    )
    .join("; ")
}

fn thresholds(
    best: &BestPlay,
    play: &Play,
    Thresholds { fact, picks, axes, cells }: &Thresholds,
) -> Vec<Block> {
    let (number, [below, above]) = (&play.facts[*fact].text, picks.map(|label| pick(best, label)));
    let value = |axis: usize, at: usize| match axes[axis].1[at] {
        value if play.facts[axes[axis].0].is_flag => (value == 1.0).to_string(),
        value => rough(value),
    };
    let cell = |place: &[usize]| match cells.get(&place[..axes.len()]) {
        Some(Switch::At(value)) => rough(*value),
        Some(Switch::Never) => "never".to_owned(),
        Some(Switch::Always) => "always".to_owned(),
        Some(Switch::Otherwise) => "*".to_owned(),
        None => String::new(),
    };
    let (name, count) = (
        |axis: usize| &play.facts[axes[axis].0].text,
        |axis: usize| axes.get(axis).map_or(1, |it| it.1.len()),
    );
    let mut title = format!(
        "{} picks `{below}` until {number} is at least this, and then `{above}`",
        play.player
    );
    let headings = match axes.len() {
        0 => {
            return vec![Block::Paragraph(
                title.replace("at least this", &format!("at least {}", cell(&[]))) + ".",
            )];
        }
        1 => vec![name(0).clone(), number.clone()],
        _ => {
            title += &format!(". Each column is for one value of {}", name(1));
            [name(0).clone()].into_iter().chain((0..count(1)).map(|at| value(1, at))).collect()
        }
    };
    let row = |row: usize| {
        [value(0, row)]
            .into_iter()
            .chain((0..count(1)).map(|column| cell(&[row, column])))
            .collect()
    };
    let table = Table { rows: (0..count(0)).map(row).collect(), ..Table::new(title, 1, headings) };
    let odd = cells
        .values()
        .any(|it| *it == Switch::Otherwise)
        .then(|| "Where there is a *, the play is not that simple. --json has it.".to_owned());
    [Block::Table(table)].into_iter().chain(odd.map(Block::Paragraph)).collect()
}
