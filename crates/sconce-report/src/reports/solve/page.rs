//! Exact odds as a page.

use sconce_lab::Direction;
use sconce_lab::solve::{BestPlay, Exact, Solution, Solved};
use sconce_lab::stats::Interval;
use serde_json::Value;

use super::{facts, gain, line, pick};
use crate::estimate::{Estimate, signed};
use crate::figures::{chance, counted, fixed, rough};
use crate::page::{Bar, Block, Chart, Page, Plot, Table, Unit};
use crate::reports::{sweeps, warnings};

/// A chance or a difference below this is only rounding.
const ROUNDING: f64 = 1e-10;
/// A smaller chance than this may owe its digits to what the solver leaves unfollowed.
const FAINTEST: f64 = 1e-13;
const MOST_DECISIONS: usize = 12;
/// With more facts than this, a table of decisions is too wide to read.
const MOST_FACTS: usize = 8;

pub(super) fn of(solution: &Solution) -> Page {
    let mut page = match &solution.cells[..] {
        [only] if solution.sweep.axes().is_empty() => single(solution, only),
        _ => swept(solution),
    };
    page.title = solution.title.clone().unwrap_or("Exact odds".to_owned());
    page.warnings = warnings(solution);
    let states = solution.cells.iter().map(|cell| cell.states as u64).sum();
    page.notes.push(format!(
        "Every roll and lot was followed, through {}. The figures are exact to 1e-9.",
        counted(states, "state")
    ));
    page
}

pub(super) fn warnings(solution: &Solution) -> Vec<String> {
    let (mut all, cells) = (solution.warnings.clone(), &solution.cells);
    for (is_always, fate) in [(true, "is refused in every game"), (false, "can be refused")] {
        let lines = cells.iter().flat_map(|cell| &cell.refused).filter(|it| it.1 == is_always);
        all.extend(warnings::of_refused(lines.map(|it| &it.0), fate, cells.len()));
    }
    for (at, cell) in cells.iter().enumerate() {
        let within = match sweeps::name(&solution.sweep, at) {
            none if none.is_empty() => none,
            settings => format!(" with {settings}"),
        };
        all.extend(warnings_of_cell(solution, cell, &within));
    }
    all
}

fn warnings_of_cell<'a>(
    solution: &'a Solution,
    cell: &'a Solved,
    within: &'a str,
) -> impl Iterator<Item = String> {
    let endless = (cell.odds.never_ends > ROUNDING).then(|| {
        format!(
            "The game{within} never ends, with a chance of {}. There a measure counts with its average over the periods.",
            roughly(cell.odds.never_ends)
        )
    });
    let gaps = solution
        .measures
        .iter()
        .zip(&cell.odds.measures)
        .filter(|(_, exact)| exact.defined < 1.0 - ROUNDING);
    let cut_short = (cell.odds.cut_short > ROUNDING).then(|| {
        format!(
            "With a chance of {}, `settle` or `next until` hits its bound before its end has come{within}. Those games count as they then stand.",
            roughly(cell.odds.cut_short)
        )
    });
    endless.into_iter().chain(cut_short).chain(gaps.map(move |((name, _), exact)| {
        format!("With a chance of {}, {name} has no value{within}. Those games are left out of its mean.", roughly(1.0 - exact.defined))
    }))
}

/// A chance that is well above 0, and may be 1 but for its rounding.
fn roughly(value: f64) -> String {
    chance(if value > 1.0 - 1e-15 { 1.0 } else { value }, 2)
}

/// A measure's value. A chance is 0 or 1 only if that is certain.
fn value_of(exact: Exact, is_flag: bool) -> f64 {
    match exact.value {
        value if !is_flag => value,
        value if exact.is_certain => value.round(),
        value => value.clamp(FAINTEST, 1.0 - FAINTEST),
    }
}

/// A value to nine places.
fn in_full(value: f64, is_flag: bool) -> String {
    let places = if is_flag { fixed(100.0 * value, 7) } else { fixed(value, 9) };
    match places.trim_end_matches('0').trim_end_matches('.') {
        _ if value.is_nan() => "none".to_owned(),
        "0" | "100" if is_flag => briefly(value, is_flag),
        digits if is_flag => format!("{digits}%"),
        digits => digits.to_owned(),
    }
}

fn briefly(value: f64, is_flag: bool) -> String {
    match is_flag {
        _ if value.is_nan() => "none".to_owned(),
        true if value == FAINTEST => format!("under {:.0e}%", 100.0 * FAINTEST),
        true => chance(value, 2),
        false => rough(value),
    }
}

fn bar(label: &str, value: f64, is_flag: bool) -> Bar {
    let shown = briefly(value, is_flag);
    Bar {
        label: label.to_owned(),
        value: if value.is_nan() { 0.0 } else { value },
        shown,
        interval: None,
    }
}

fn single(solution: &Solution, cell: &Solved) -> Page {
    let all = || solution.measures.iter().zip(&cell.odds.measures);
    let mut page = match &cell.best {
        Some(best) => best_play(solution, cell, best),
        None => {
            let ((name, is_flag), first) = (&solution.measures[0], cell.odds.measures[0]);
            let what = if *is_flag { "chance" } else { "mean" };
            let mut page = Page::saying(format!(
                "The {what} of {name} is {}.",
                in_full(value_of(first, *is_flag), *is_flag)
            ));
            let bars: Vec<_> = all()
                .filter(|it| it.0.1)
                .map(|((name, _), exact)| bar(name, value_of(*exact, true), true))
                .collect();
            let chart = |bars| Chart {
                title: "How often each is true".to_owned(),
                unit: Unit::Chance,
                plot: Plot::Bars(bars),
            };
            page.blocks.extend((!bars.is_empty()).then(|| Block::Chart(chart(bars))));
            page
        }
    };
    let row = |(at, ((name, is_flag), exact)): (usize, (&(String, bool), &Exact))| {
        let as_written = cell.best.as_ref().map(|best| best.as_written.measures[at]);
        let values = as_written
            .into_iter()
            .chain([*exact])
            .map(|it| in_full(value_of(it, *is_flag), *is_flag));
        [name.clone()].into_iter().chain(values).collect()
    };
    let headings: &[&str] = if cell.best.is_some() {
        &["Measure", "As written", "With the best play"]
    } else {
        &["Measure", "Exactly"]
    };
    let table = Table::new("Every measure", 1, headings.iter().copied());
    page.blocks.push(Block::Table(Table { rows: all().enumerate().map(row).collect(), ..table }));
    page
}

fn best_play(solution: &Solution, cell: &Solved, best: &BestPlay) -> Page {
    let ((name, is_flag), who) = (&solution.measures[best.measure], &best.player);
    let [before, after] =
        [&best.as_written, &cell.odds].map(|odds| value_of(odds.measures[best.measure], *is_flag));
    let shown = |value| briefly(value, *is_flag);
    if gain(best, &cell.odds).abs() < ROUNDING {
        return Page::saying(format!(
            "The policy of {who} is already the best for {name}, which is {}.",
            shown(after)
        ));
    }
    let verb = if best.direction == Direction::Maximize { "raises" } else { "lowers" };
    let change = match is_flag {
        true => format!("{} percentage points", signed(rough(100.0 * (after - before)))),
        false => signed(rough(after - before)),
    };
    let mut page = Page::saying(format!(
        "With the best play, {who} {verb} {name} from {} to {} ({change}).",
        shown(before),
        shown(after)
    ));
    let mut bars =
        vec![bar("the policy as written", before, *is_flag), bar("the best play", after, *is_flag)];
    if !best.hints.is_empty() {
        let title = format!(
            "{who} tries these lines in order, where the policy allows them, and then the policy"
        );
        page.blocks.push(Block::Listing {
            title,
            lines: best.hints.iter().map(|hint| line(best, hint)).collect(),
        });
        if (best.with_hints - after).abs() < ROUNDING {
            page.blocks
                .push(Block::Paragraph("These lines do as well as any play can.".to_owned()));
        } else {
            bars.insert(1, bar("with these lines", best.with_hints, *is_flag));
        }
    }
    let unit = if *is_flag { Unit::Chance } else { Unit::Named(name.clone()) };
    page.blocks.push(Block::Chart(Chart { title: name.clone(), unit, plot: Plot::Bars(bars) }));
    page.blocks.extend(decisions(best, name, *is_flag).map(Block::Table));
    page.notes.push(format!(
        "--json lists the best pick in each of {}.",
        counted(best.decisions.len() as u64, "state")
    ));
    page.notes
        .push(format!("{who} sees the whole state, but not the other picks or the dice to come."));
    page
}

fn decisions(best: &BestPlay, measure: &str, is_flag: bool) -> Option<Table> {
    let likeliest = &best.decisions[..best.decisions.len().min(MOST_DECISIONS)];
    let differs =
        |&at: &usize| likeliest.iter().any(|decision| decision.facts[at] != likeliest[0].facts[at]);
    let shown: Vec<_> = (0..best.facts.len()).filter(differs).collect();
    let row = |decision: &sconce_lab::solve::Decision| {
        let values: Vec<Value> = facts(best, decision).map(|fact| fact.1).collect();
        let when = shown.iter().map(|&at| values[at].to_string());
        [pick(best, decision.action)]
            .into_iter()
            .chain(when)
            .chain([briefly(
                if is_flag { decision.value.clamp(0.0, 1.0) } else { decision.value },
                is_flag,
            )])
            .collect()
    };
    let when = shown.iter().map(|&at| best.facts[at].0.clone());
    let headings =
        ["Best pick".to_owned()].into_iter().chain(when).chain([format!("Then {measure}")]);
    let table = Table::new("The choices that come up most", 1, headings);
    (shown.len() <= MOST_FACTS)
        .then(|| Table { rows: likeliest.iter().map(row).collect(), ..table })
}

fn swept(solution: &Solution) -> Page {
    let (sweep, cells) = (&solution.sweep, &solution.cells);
    let value = |cell: usize, measure: usize| {
        value_of(cells[cell].odds.measures[measure], solution.measures[measure].1)
    };
    let ends = |measure| sweeps::extremes(cells.len(), |cell| value(cell, measure));
    let moved = |measure: usize| {
        let [least, most] =
            ends(measure).map_or([0.0; 2], |ends| ends.map(|cell| value(cell, measure)));
        (most - least)
            / most.abs().max(least.abs()).max(if solution.measures[measure].1 {
                0.5
            } else {
                ROUNDING
            })
    };
    let mut order: Vec<_> = (0..solution.measures.len()).collect();
    order.sort_by(|&a, &b| moved(b).total_cmp(&moved(a)));
    let (lead, (name, is_flag)) = (order[0], &solution.measures[order[0]]);
    let at = |cell| {
        format!("{} with {}", briefly(value(cell, lead), *is_flag), sweeps::name(sweep, cell))
    };
    let mut page = Page::saying(match ends(lead).filter(|_| moved(lead) > ROUNDING) {
        Some([least, most]) => format!("Exactly, {name} goes from {} to {}.", at(least), at(most)),
        None => "No measure differs between the cells.".to_owned(),
    });
    for &measure in &order {
        let (name, is_flag) = &solution.measures[measure];
        let exact = |cell| Estimate::new(Interval::exactly(value(cell, measure)), *is_flag);
        page.blocks.extend(sweeps::chart(name, (sweep, cells.len()), None, exact));
    }
    let names: Vec<_> = solution.measures.iter().map(|it| it.0.as_str()).collect();
    let figures = |cell| {
        (0..names.len()).map(|at| in_full(value(cell, at), solution.measures[at].1)).collect()
    };
    page.blocks.push(sweeps::table("Every measure", (sweep, cells.len()), &names, figures));
    page.notes.extend(cells[0].best.as_ref().map(|best| {
        format!(
            "In each cell {} plays as well as they can. Solve one alone, with --set, to see how.",
            best.player
        )
    }));
    page
}
