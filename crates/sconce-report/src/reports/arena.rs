//! The result of `builds` in duels.

use std::io::{self, Write};

use indexmap::IndexMap;
use sconce_lab::builds::{Arena, Ban, Build, Class};
use sconce_rules::grouped;
use sconce_scenario::Directory;
use serde::Serialize;
use serde_json::Value;

use super::warnings;
use crate::Report;
use crate::figures::{chance, counted, fixed};
use crate::game::listed;
use crate::json::{self, Head, Items};
use crate::page::{Bar, Block, Chart, Page, Plot, Table, Unit};

const MOST_ROWS: usize = 100;
const MOST_SQUARES: usize = 25;
const MOST_CYCLES: usize = 5;

/// The copies of each Ability, by its name.
pub(super) type Copies = IndexMap<String, u32>;

pub(super) fn copies(build: &Build, names: &Directory) -> Copies {
    build.0.iter().map(|&(ability, copies)| (names.thing(ability).into_owned(), copies)).collect()
}

pub(super) fn build_name(build: &Build, names: &Directory) -> String {
    match build.0.is_empty() {
        true => "no Abilities".to_owned(),
        false => listed(&copies(build, names).into_iter().collect()),
    }
}

#[derive(Serialize)]
struct ArenaJson<Matrix> {
    #[serde(flatten)]
    head: Head,
    level: u32,
    builds: Vec<BuildJson>,
    equilibrium: Vec<f64>,
    exploitability: f64,
    cycles: Vec<Vec<usize>>,
    bans: IndexMap<String, BanJson>,
    matrix: Matrix,
}

#[derive(Serialize)]
struct BuildJson {
    abilities: Copies,
    rank: usize,
    score: f64,
    worst: f64,
    dominated_by: Option<usize>,
    equivalent_to: Option<usize>,
}

#[derive(Serialize)]
struct BanJson {
    loss: f64,
    idle: bool,
}

impl Report for Arena {
    fn page(&self) -> Page {
        let mut blocks = vec![ranking_chart(self), matrix(self), ranking(self)];
        blocks.extend([Block::Paragraph(equilibrium(self)), cycles(self), bans(self)]);
        let notes = [
            "These figures are exact. Each build attacks half the time, and a stalemate counts half.",
            "A score is the mean chance against all builds. Builds that fight alike share a row.",
            "An idle Ability is any that does nothing in a duel.",
        ];
        Page {
            title: format!("Builds of Level {}", self.level),
            warnings: self.warnings(),
            blocks,
            notes: notes.map(str::to_owned).into(),
            ..Page::saying(finding(self))
        }
    }

    fn warnings(&self) -> Vec<String> {
        warnings::of_duels(&self.caveats)
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let builds = || 0..self.builds.len();
        let first_of = |class: usize| self.classes[class].builds[0];
        let build = |build: usize| {
            let class = &self.classes[self.class_of[build]];
            BuildJson {
                abilities: copies(&self.builds[build], &self.names),
                rank: self.class_of[build] + 1,
                score: class.score,
                worst: class.worst,
                dominated_by: class.dominated_by.map(first_of),
                equivalent_to: Some(class.builds[0]).filter(|&first| first != build),
            }
        };
        let ban = |&Ban { ability, loss, is_idle }: &Ban| {
            (self.names.thing(ability).into_owned(), BanJson { loss, idle: is_idle })
        };
        let cycle = |cycle: &Vec<usize>| cycle.iter().copied().map(first_of).collect();
        let row = |own| Items(move || builds().map(move |other| self.chance(own, other)));
        let json = ArenaJson {
            head: Head::new(self, None, false),
            level: self.level,
            builds: builds().map(build).collect(),
            equilibrium: builds().map(|build| self.share(build)).collect(),
            exploitability: self.exploitability,
            cycles: self.cycles.iter().map(cycle).collect(),
            bans: self.bans.iter().map(ban).collect(),
            matrix: Items(|| builds().map(row)),
        };
        json::line(out, &json)
    }

    /// A row for each build, the best first.
    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        let headings = ["build", "rank", "score", "worst", "equilibrium", "dominated_by"];
        let abilities =
            self.bans.iter().map(|ban| format!("abilities.{}", self.names.thing(ban.ability)));
        row(headings.map(Value::from).into_iter().chain(abilities.map(Value::from)).collect());
        for (rank, class) in (1_u32..).zip(&self.classes) {
            for &at in &class.builds {
                let (build, dominator) =
                    (&self.builds[at], class.dominated_by.map(|it| name(self, it)));
                let mut cells = vec![build_name(build, &self.names).into(), rank.into()];
                cells.extend([class.score, class.worst, self.share(at)].map(Value::from));
                cells.push(dominator.into());
                cells.extend(self.bans.iter().map(|ban| Value::from(build.copies(ban.ability))));
                row(cells);
            }
        }
    }
}

/// A class goes by its first build, in which any idle Ability could stand for another.
fn name(arena: &Arena, class: usize) -> String {
    let Build(held) = &arena.builds[arena.classes[class].builds[0]];
    let (idle, active): (Vec<_>, _) =
        held.iter().copied().partition(|held| arena.bans[held.0.index()].is_idle);
    match (idle.iter().map(|held| held.1).sum::<u32>(), Build(active)) {
        (0, active) => build_name(&active, &arena.names),
        (idle, active) if active.0.is_empty() => format!("{idle} idle"),
        (idle, active) => format!("{} + {idle} idle", build_name(&active, &arena.names)),
    }
}

fn played(arena: &Arena) -> Vec<(usize, &Class)> {
    arena.classes.iter().enumerate().filter(|(_, class)| class.share > 0.0).collect()
}

fn finding(arena: &Arena) -> String {
    let builds = counted(arena.builds.len() as u64, "build");
    match played(arena)[..] {
        _ if arena.classes.len() == 1 => {
            format!("There is no choice to make: {builds}, all alike in a duel.")
        }
        [(best, _)] => format!(
            "Of {builds}, {} is the one to take: no other beats it in a duel.",
            name(arena, best)
        ),
        ref mix => format!(
            "Of {builds}, none is safe alone: the best play mixes {}, and {} has the best score.",
            mix.len(),
            name(arena, 0)
        ),
    }
}

fn top(arena: &Arena, title: &str, most: usize) -> String {
    match arena.classes.len() {
        all if all > most => format!("{title}: the best {most} of {}", grouped(all)),
        _ => title.to_owned(),
    }
}

fn ranking_chart(arena: &Arena) -> Block {
    const MOST_BARS: usize = 10;
    let bar = |(at, class): (usize, &Class)| Bar {
        label: name(arena, at),
        value: class.score,
        shown: chance(class.score, 1),
        interval: None,
    };
    let plot = Plot::Bars(arena.classes.iter().take(MOST_BARS).enumerate().map(bar).collect());
    Block::Chart(Chart { title: top(arena, "Scores", MOST_BARS), unit: Unit::Chance, plot })
}

fn matrix(arena: &Arena) -> Block {
    let shown = arena.classes.len().min(MOST_SQUARES);
    let plot = Plot::Heat {
        x_label: "opponent, by rank".to_owned(),
        y_label: "build".to_owned(),
        x_names: (1..=shown).map(|rank| rank.to_string()).collect(),
        y_names: (0..shown).map(|class| format!("{}. {}", class + 1, name(arena, class))).collect(),
        values: arena.chances[..shown].iter().map(|row| row[..shown].to_vec()).collect(),
        centre: Some(0.5),
    };
    let title = top(arena, "Each build's chance against each", MOST_SQUARES);
    Block::Chart(Chart { title, unit: Unit::Chance, plot })
}

fn ranking(arena: &Arena) -> Block {
    // A small matrix fits beside the ranking, where a terminal shows it too.
    let against = if arena.classes.len() <= 10 { arena.classes.len() } else { 0 };
    let row = |(at, class): (usize, &Class)| {
        let alike = (class.builds.len() > 1).then(|| grouped(class.builds.len() - 1));
        let mut row = vec![(at + 1).to_string(), name(arena, at), alike.unwrap_or_default()];
        row.extend([class.score, class.worst].map(|value| chance(value, 1)));
        row.push(class.dominated_by.map(|by| (by + 1).to_string()).unwrap_or_default());
        row.extend(arena.chances[at][..against].iter().map(|&value| chance(value, 0)));
        row
    };
    let headings = ["Rank", "Build", "Others alike", "Score", "Worst", "Dominated by"];
    let headings =
        headings.map(str::to_owned).into_iter().chain((1..=against).map(|it| format!("v {it}")));
    let rows = arena.classes.iter().take(MOST_ROWS).enumerate().map(row).collect();
    Block::Table(Table { rows, ..Table::new(top(arena, "Ranking", MOST_ROWS), 2, headings) })
}

fn equilibrium(arena: &Arena) -> String {
    let shares = played(arena).into_iter();
    let shares =
        shares.map(|(at, class)| format!("{} {}", chance(class.share, 1), name(arena, at)));
    let gap = match arena.exploitability {
        gap if gap < 1e-9 => "under 1e-9".to_owned(),
        gap => format!("{gap:.1e}"),
    };
    format!("Equilibrium: {}. Its exploitability is {gap}.", shares.collect::<Vec<_>>().join("; "))
}

fn cycles(arena: &Arena) -> Block {
    if arena.cycles.is_empty() {
        return Block::Paragraph("No builds beat each other in a cycle.".to_owned());
    }
    let line = |cycle: &Vec<usize>| {
        let names = cycle.iter().chain(&cycle[..1]).map(|&class| name(arena, class));
        names.collect::<Vec<_>>().join(" > ")
    };
    let title = match arena.cycles.len() {
        all if all > MOST_CYCLES => {
            format!("Cycles, in which each beats the next: {MOST_CYCLES} of {all}")
        }
        _ => "Cycles, in which each beats the next".to_owned(),
    };
    Block::Listing { title, lines: arena.cycles.iter().take(MOST_CYCLES).map(line).collect() }
}

fn bans(arena: &Arena) -> Block {
    let row = |ban: &Ban| {
        let remark = if ban.is_idle { "idle in a duel; rank it in a season" } else { "" };
        vec![
            arena.names.thing(ban.ability).into_owned(),
            remark.to_owned(),
            fixed(100.0 * ban.loss, 2),
        ]
    };
    let title = "What a player loses if they alone may not take an Ability";
    let table = Table::new(title, 2, ["Ability", "Remark", "Percentage points"]);
    Block::Table(Table { rows: arena.bans.iter().map(row).collect(), ..table })
}
