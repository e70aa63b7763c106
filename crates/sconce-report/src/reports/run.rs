//! The result of one game.

use std::cell::RefCell;
use std::io::{self, Write};

use sconce_rules::luck::Seed;
use sconce_rules::{Halves, Keyword, PlayerId, ProposalId, RoomId};
use sconce_scenario::{Gauge, Problem, Scenario, Writable};
use sconce_world::{Event, Game, GameView};
use serde_json::{Value, json};

use crate::figures::counted;
use crate::game::{flat_keys, flattened, listed, lookup};
use crate::json::Entries;
use crate::page::{Block, Chart, Page, Plot, Point, Series, Table, Unit};
use crate::{
    JSON_FORMAT, Report, Viewer, game_stats_json, piles_json, player_json, players_table, room_json,
};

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
    /// What `check` says of the scenario.
    pub warnings: Vec<String>,
    /// It tells only what they know.
    pub viewer: Viewer,
    /// Whether the game was stopped before its script ended.
    pub is_partial: bool,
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
                for side in &exchange.sides {
                    if self.health.len() < Self::FIGHTERS
                        && self.health.iter().all(|known| known.0 != side.player)
                    {
                        self.health.push((side.player, Vec::new()));
                    }
                    self.plot(side.player, side.before);
                }
                self.exchanges = self.exchanges.saturating_add(1);
                exchange.sides.iter().for_each(|side| self.plot(side.player, side.after));
            }
            Event::Changed { player, gauge: Gauge::Health, after: halves, .. }
            | Event::Set { player, field: Writable::Gauge(Gauge::Health), value: halves } => {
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
            warnings: Vec::new(),
            viewer: Viewer::Referee,
            is_partial: false,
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
                "ended": house.has_ended(),
                "ok": self.failure.is_none(),
                "state_hash": house.state_hash().to_string(),
                "totals": { "players": scenario.players_present(), "exchanges": tally.exchanges, "deaths": tally.deaths },
                "incidents": super::incidents::json(tally),
                "proposals": proposals(scenario, house).collect::<Value>(),
                "stats": game_stats_json(house),
            });
            piles_json(house, None).into_iter().for_each(|(key, value)| head[key] = value);
            if let Some(player) = house.turn() {
                head["turn"] = scenario.names.player(player).into();
            }
            if !self.warnings.is_empty() {
                head["warnings"] = self.warnings.clone().into();
            }
            if self.is_partial {
                head["partial"] = true.into();
            }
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
            let room = |room| (scenario.names.room(room), room_json(house, room));
            let rooms = Entries(|| (0..scenario.names.rooms.count()).map(RoomId).map(room));
            let player = |player| (scenario.names.player(player), player_json(house, player));
            let players = Entries(|| scenario.present_players().map(player));
            crate::json::line(out, &WholeGame { head, rooms, players })
        })
    }

    fn read<R>(&self, read: impl FnOnce(&Scenario, &GameView<'_>) -> R) -> R {
        self.game.borrow_mut().read(|game| read(game.scenario(), game))
    }
}

/// The rooms and the players are written as they are made, since there may be millions.
#[derive(serde::Serialize)]
struct WholeGame<Rooms, Players> {
    #[serde(flatten)]
    head: Value,
    rooms: Rooms,
    players: Players,
}

fn proposals<'a>(
    scenario: &'a Scenario,
    house: &'a GameView<'_>,
) -> impl Iterator<Item = (String, &'static str)> {
    let all = (0..scenario.proposals.len() as u32).map(ProposalId);
    all.map(|proposal| {
        (scenario.names.proposal(proposal).into_owned(), house.standing(proposal).word())
    })
}

/// Who has won a game that is over, as a further sentence.
pub fn result(house: &GameView<'_>) -> String {
    let scenario = house.scenario();
    if !(house.has_ended() && scenario.can_be_won()) {
        return String::new();
    }
    let winners: Vec<_> = scenario.present_players().filter(|&it| house.has_won(it)).collect();
    match winners[..] {
        [] => " It is a draw.".to_owned(),
        [winner] => format!(" {} won.", scenario.names.player(winner)),
        _ => format!(" {} won.", counted(winners.len() as u64, "player")),
    }
}

impl Report for RunReport {
    fn page(&self) -> Page {
        self.read(|scenario, house| {
            let tally = house.tally();
            let verb = match (&self.failure, house.has_ended()) {
                (Some(_), _) => "The run failed in",
                (None, true) => "The game ended in",
                (None, false) => "The game stands in",
            };
            let (exchanges, deaths) =
                (counted(tally.exchanges, "exchange"), counted(tally.deaths, "death"));
            let players = counted(scenario.players_present() as u64, "player");
            let toll = match (scenario.is_another_game() && tally.exchanges == 0, tally.deaths) {
                (false, _) => format!(", after {exchanges} and {deaths}"),
                (true, 0) => ",".to_owned(),
                (true, _) => format!(", after {deaths}"),
            };
            let mut page = Page {
                title: scenario.title.clone().unwrap_or_else(|| "A game".to_owned()),
                finding: format!(
                    "{verb} period {}{toll} among {players}.{}",
                    house.period(),
                    result(house)
                ),
                seed: self.seed,
                ..Page::default()
            };
            page.warnings
                .extend(self.failure.as_ref().map(|failure| format!("Cause: {}.", failure.cause)));
            page.warnings.extend(self.warnings());
            page.blocks.extend(self.chronicle.blocks(scenario));
            if !self.summary && scenario.players_present() > 0 {
                page.blocks.push(Block::Table(players_table(house, TABLE_PLAYERS, self.viewer)));
            }
            page.notes.extend(
                proposals(scenario, house).map(|(name, standing)| format!("{name}: {standing}.")),
            );
            page.notes.extend(lookup::game_facts(house, self.viewer));
            let is_told_all = !self.viewer.is_kept_from_secrets(scenario);
            page.notes.extend(super::incidents::of_game(tally).into_iter().filter(|_| is_told_all));
            page.notes.extend(self.trial.map(|trial| format!("This is trial {trial}.")));
            page.notes.extend(is_told_all.then(|| format!("State hash {}.", house.state_hash())));
            page
        })
    }

    fn warnings(&self) -> Vec<String> {
        super::warnings::of_partial(self.is_partial)
            .into_iter()
            .chain(self.warnings.clone())
            .collect()
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Viewer::Player(player) = self.viewer else { return self.json_with(out, &[]) };
        self.read(|scenario, house| {
            let Table { headings, rows, .. } = players_table(house, usize::MAX, self.viewer);
            let cells = |row: &[String]| {
                headings
                    .iter()
                    .zip(row)
                    .skip(1)
                    .map(|(key, it)| (key, it.as_str()))
                    .collect::<Value>()
            };
            let seen = json!({
                "format": JSON_FORMAT,
                "seed": self.seed,
                "period": house.period(),
                "ended": house.has_ended(),
                "ok": self.failure.is_none(),
                "as": scenario.names.player(player),
                "players": rows.iter().map(|row| (&row[0], cells(row))).collect::<Value>(),
                "facts": lookup::game_facts(house, self.viewer),
            });
            crate::json::line(out, &seen)
        })
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        self.read(|scenario, house| {
            if self.viewer != Viewer::Referee {
                let Table { headings, rows, .. } = players_table(house, usize::MAX, self.viewer);
                return [headings]
                    .into_iter()
                    .chain(rows)
                    .for_each(|it| row(it.into_iter().map(Value::from).collect()));
            }
            row(["name".to_owned()]
                .into_iter()
                .chain(flat_keys(scenario))
                .map(Value::from)
                .collect());
            for player in scenario.present_players() {
                let fields = flattened(house, player).into_iter();
                let cells = fields
                    .map(|value| if value.is_object() { listed(&value).into() } else { value });
                row([scenario.names.player(player).into()].into_iter().chain(cells).collect());
            }
        });
    }
}
