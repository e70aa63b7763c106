//! One player's best play, as tables that a person can follow.

use std::collections::HashSet;

use indexmap::IndexSet;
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
/// So many facts stay in a table even if the others imply them, since a reader may not see that they do.
const FEW_FACTS: usize = 3;
/// A pick that is rarer than this is left out.
const RARE: f64 = 0.005;

pub(super) fn blocks(best: &BestPlay, is_flag: bool) -> Vec<Block> {
    let mut blocks = of_one(best, &best.plays[0], is_flag);
    if let [first, second] = &best.plays[..] {
        let facts = |play: &Play, other: &Play| {
            let prefix = format!("{}.", other.player);
            Vec::from_iter(play.facts.iter().map(|fact| fact.text.replace(&prefix, ".")))
        };
        match grid(first).is_some()
            && grid(first) == grid(second)
            && facts(first, second) == facts(second, first)
        {
            true => blocks.push(Block::Paragraph(format!(
                "{} plays by the same table, with the names exchanged.",
                second.player
            ))),
            false => blocks.extend(of_one(best, second, is_flag)),
        }
    }
    blocks
}

fn grid(play: &Play) -> Option<&Thresholds> {
    play.thresholds.as_ref().filter(|_| play.decisions.len() > MOST_DECISIONS[1])
}

fn of_one(best: &BestPlay, play: &Play, is_flag: bool) -> Vec<Block> {
    if let Some(grid) = grid(play) {
        return thresholds(best, play, grid);
    }
    let (all, most) = (&play.decisions, MOST_DECISIONS[usize::from(!best.hints.is_empty())]);
    let met = all.partition_point(|it| it.visits > 0.0);
    let shown = &all[..if all.len() <= most { all.len() } else { met.min(MOST_DECISIONS[1]) }];
    Vec::from_iter(
        decisions(best, play, (shown, shown.len() == all.len()), is_flag).map(Block::Table),
    )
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
        if facts.len() > if is_whole || best.has_secrets { FEW_FACTS } else { MOST_FACTS }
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
                    .map(|it| (it.split(' ').count(), it.to_owned()))
            }))
        };
        // The fewer cards and deeds a row lists, the earlier in the game it tends to be.
        let length = |it: &Decision| words(it).iter().flatten().map(|it| it.0).sum::<usize>();
        shown.sort_by(|a, b| {
            (length(a), words(a))
                .cmp(&(length(b), words(b)))
                .then(values(&facts, a).partial_cmp(&values(&facts, b)).expect("they are numbers"))
        });
    }
    let in_words = |at: usize, decision: &Decision| match value_at(&play.facts[at], decision) {
        Value::String(words) => words,
        other => other.to_string(),
    };
    let row = |decision: &&Decision| {
        let when = facts.iter().map(|&at| in_words(at, decision));
        let value = briefly(
            match (decision.value * 1e8).round() / 1e8 + 0.0 {
                value if is_flag => value.clamp(0.0, 1.0),
                value => value,
            },
            is_flag,
        );
        let is_met = decision.visits > 0.0 || !decision.value.is_nan();
        let value = if is_met { value } else { "never met".to_owned() };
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
        let is_steady = |&at: &usize| {
            let values = &play.facts[at].values;
            let first = values[play.decisions[0].place as usize];
            different(&[at]) == 1
                && play.decisions.iter().any(|it| values[it.place as usize] != first)
        };
        let steady = (0..play.facts.len()).filter(is_steady);
        let steady = Vec::from_iter(
            steady.map(|at| format!("{} is {}", play.facts[at].text, in_words(at, shown[0]))),
        );
        let when = match steady.len() {
            0 => String::new(),
            1..=MOST_FACTS => format!(", in all of which {}", steady.join(" and ")),
            _ => ", which are alike in all else".to_owned(),
        };
        format!("The choices that come up most for {}{when}", play.player)
    };
    let table = Table {
        rows: Vec::from_iter(shown.iter().map(row).collect::<IndexSet<_>>()),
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
    let (number, [below, above]) =
        (&play.facts[*fact].text, picks.map(|label| format!("\"{}\"", pick(best, label))));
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
    let rule = |least: &str| {
        format!(
            "{} picks {below} until {number} is at least {least}, and then {above}.",
            play.player
        )
    };
    let mut title = format!("The {number} at which {} picks {above}", play.player);
    let headings = match axes.len() {
        0 => return vec![Block::Paragraph(rule(&cell(&[])))],
        1 => vec![name(0).clone(), number.clone()],
        _ => {
            title += &format!(", by {} (down) and {} (across)", name(0), name(1));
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
    let mut words = rule("the figure in the table");
    for (switch, meaning) in [
        (Switch::Never, format!(" Never means {below} throughout.")),
        (Switch::Always, format!(" Always means {above} at once.")),
        (Switch::Otherwise, " At a *, the play is not that simple.".to_owned()),
    ] {
        words.extend(cells.values().any(|it| *it == switch).then_some(meaning));
    }
    words += " The table sums the play up, and may leave out a few exceptions.";
    vec![Block::Paragraph(words), Block::Table(table)]
}
