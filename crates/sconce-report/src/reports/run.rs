//! The result of one game.

use std::cell::RefCell;
use std::io::{self, Write};
use std::sync::Arc;

use sconce_rules::luck::Seed;
use sconce_rules::{Halves, Keyword, PlayerId, ProposalId};
use sconce_scenario::{Edit, Field, Gauge, Problem, Scenario};
use sconce_world::{Event, Game, House};
use serde_json::{Value, json};

use crate::figures::counted;
use crate::game::listed;
use crate::json::{Entries, object_with};
use crate::page::{Block, Chart, Page, Plot, Point, Series, Unit};
use crate::{JSON_FORMAT, Report, player_json, players_table};

const TABLE_PLAYERS: usize = 50;

pub struct RunReport {
    pub game: RefCell<Game>,
    /// `None` for sealed dice.
    pub seed: Option<u64>,
    pub trial: Option<u64>,
    pub failure: Option<Problem>,
    /// Whether the players are left out.
    pub summary: bool,
    pub chronicle: Chronicle,
}

/// The start of a game's story, and the Health of its first fighters, kept for a page.
#[derive(Default)]
pub struct Chronicle {
    lines: Vec<String>,
    lines_left_out: u64,
    exchanges: u32,
    health: Vec<(PlayerId, Vec<Point>)>,
}

impl Chronicle {
    const LINES: usize = 2_000;
    const FIGHTERS: usize = 6;
    const POINTS: usize = 500;

    pub fn add_line(&mut self, line: String) {
        if self.lines.len() < Self::LINES {
            self.lines.push(line);
        } else {
            self.lines_left_out += 1;
        }
    }

    pub fn add_event(&mut self, event: &Event) {
        match *event {
            Event::Exchanged(ref exchange) => {
                let sides = [0, 1].map(|side| (exchange.rolls[side].player, side));
                for (player, side) in sides {
                    if self.health.len() < Self::FIGHTERS
                        && self.health.iter().all(|known| known.0 != player)
                    {
                        self.health.push((player, Vec::new()));
                    }
                    self.plot(player, exchange.before[side]);
                }
                self.exchanges = self.exchanges.saturating_add(1);
                sides
                    .into_iter()
                    .for_each(|(player, side)| self.plot(player, exchange.after[side]));
            }
            Event::Changed { player, gauge: Gauge::Health, after: halves, .. }
            | Event::Set { player, edit: Edit::Gauge(Gauge::Health, halves) } => {
                self.plot(player, Halves(halves as i32))
            }
            Event::Respawned { player, health } => self.plot(player, health),
            _ => {}
        }
    }

    fn plot(&mut self, player: PlayerId, health: Halves) {
        let point = Point { x: self.exchanges.into(), y: health.to_f64(), band: None };
        if let Some((_, points)) = self.health.iter_mut().find(|known| known.0 == player)
            && points.len() < Self::POINTS
            && points.last().is_none_or(|last| (last.x, last.y) != (point.x, point.y))
        {
            points.push(point);
        }
    }

    fn blocks(&self, scenario: &Scenario) -> impl Iterator<Item = Block> {
        let series = self.health.iter().map(|(player, points)| Series {
            name: scenario.names.player(*player).into_owned(),
            points: points.clone(),
        });
        let plot = Plot::Lines { x_label: "Exchange".to_owned(), series: series.collect() };
        let whose = if scenario.players() > Self::FIGHTERS {
            "Health of the first to fight"
        } else {
            "Health through the fighting"
        };
        let chart = Chart { title: whose.to_owned(), unit: Unit::Named("Health".to_owned()), plot };
        let cut = (self.lines_left_out > 0)
            .then(|| format!("… and {}.", counted(self.lines_left_out, "more line")));
        let story = Block::Story(self.lines.iter().cloned().chain(cut).collect());
        (self.exchanges > 0)
            .then_some(Block::Chart(chart))
            .into_iter()
            .chain((!self.lines.is_empty()).then_some(story))
    }
}

impl RunReport {
    /// A game as it stands, without its story.
    pub fn of(game: Game, seed: Seed, trial: u64) -> Self {
        Self {
            seed: if let Seed::Open(seed) = seed { Some(seed) } else { None },
            trial: Some(trial).filter(|&trial| trial > 1),
            game: game.into(),
            failure: None,
            summary: false,
            chronicle: Chronicle::default(),
        }
    }

    /// The JSON of the game, with `more` keys.
    pub(super) fn json_with(&self, out: &mut dyn Write, more: &[(&str, Value)]) -> io::Result<()> {
        self.read(|scenario, house| {
            let tally = house.tally();
            let mut head = json!({
                "format": JSON_FORMAT,
                "seed": self.seed,
                "period": house.period(),
                "ok": self.failure.is_none(),
                "state_hash": house.state_hash().to_string(),
                "totals": { "players": scenario.players(), "exchanges": tally.exchanges, "deaths": tally.deaths },
                "incidents": super::incidents::json(tally),
                "proposals": proposals(scenario, house).collect::<Value>(),
            });
            if let Some(trial) = self.trial {
                head["trial"] = trial.into();
            }
            if let Some(Problem { cause, place, .. }) = &self.failure {
                head["failure"] = json!({ "cause": cause, "place": place.as_ref().map(ToString::to_string) });
            }
            more.iter().for_each(|(key, value)| head[key] = value.clone());
            if self.summary {
                return crate::json::line(out, &head);
            }
            let entry = |player| (scenario.names.player(player), player_json(scenario, house, player));
            object_with(out, &head, "players", &Entries(|| everyone(scenario).map(entry)))
        })
    }

    fn read<R>(&self, read: impl FnOnce(&Scenario, &House<'_>) -> R) -> R {
        let mut game = self.game.borrow_mut();
        let scenario = Arc::clone(game.scenario());
        game.read(|house| read(&scenario, house))
    }
}

fn everyone(scenario: &Scenario) -> impl Iterator<Item = PlayerId> + use<> {
    (0..scenario.players() as u32).map(PlayerId)
}

fn proposals<'a>(
    scenario: &'a Scenario,
    house: &'a House<'_>,
) -> impl Iterator<Item = (String, &'static str)> {
    let all = (0..scenario.proposals.len() as u32).map(ProposalId);
    all.map(|proposal| {
        (scenario.names.proposal(proposal).into_owned(), house.standing(proposal).word())
    })
}

impl Report for RunReport {
    fn page(&self) -> Page {
        self.read(|scenario, house| {
            let tally = house.tally();
            let verb =
                if self.failure.is_some() { "The run failed in" } else { "The game stands in" };
            let (exchanges, deaths) =
                (counted(tally.exchanges, "exchange"), counted(tally.deaths, "death"));
            let players = counted(scenario.players() as u64, "player");
            let mut page = Page {
                title: scenario.title.clone().unwrap_or_else(|| "A game".to_owned()),
                finding: format!(
                    "{verb} period {}, after {exchanges} and {deaths} among {players}.",
                    house.period()
                ),
                seed: self.seed,
                ..Page::default()
            };
            page.warnings
                .extend(self.failure.as_ref().map(|failure| format!("Cause: {}.", failure.cause)));
            page.blocks.extend(self.chronicle.blocks(scenario));
            if !self.summary && scenario.players() > 0 {
                page.blocks.push(Block::Table(players_table(scenario, house, TABLE_PLAYERS)));
            }
            page.notes.extend(
                proposals(scenario, house).map(|(name, standing)| format!("{name}: {standing}.")),
            );
            page.notes.extend(super::incidents::of_game(tally));
            page.notes.extend(self.trial.map(|trial| format!("This is trial {trial}.")));
            page.notes.push(format!("State hash {}.", house.state_hash()));
            page
        })
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.json_with(out, &[])
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        row(["name"]
            .into_iter()
            .chain(Field::words())
            .chain(["abilities", "talismans"])
            .map(Value::from)
            .collect());
        self.read(|scenario, house| {
            for player in everyone(scenario) {
                let fields = player_json(scenario, house, player).into_iter();
                let cells =
                    fields.map(
                        |(_, value)| if value.is_object() { listed(&value).into() } else { value },
                    );
                row([scenario.names.player(player).into()].into_iter().chain(cells).collect());
            }
        });
    }
}
