//! The result of `bench`, which is the only one with timings.

use std::io::{self, Write};
use std::time::Duration;

use indexmap::IndexMap;
use sconce_lab::bench::Timing;
use sconce_rules::{Keyword, grouped};
use serde::Serialize;
use serde_json::Value;

use super::warnings;
use crate::Report;
use crate::figures::{counted, fixed, rough};
use crate::json::{self, Head};
use crate::page::{Bar, Block, Chart, Page, Plot, Table, Unit};

fn nanoseconds_each(timing: &Timing, time: Duration) -> f64 {
    timing.each(1e9 * time.as_secs_f64())
}

#[derive(Serialize)]
struct TimingJson {
    #[serde(flatten)]
    head: Head,
    #[serde(flatten)]
    figures: Figures,
    phases: IndexMap<&'static str, f64>,
}

#[derive(Serialize)]
struct Figures {
    seed: u64,
    players: u64,
    rooms: u64,
    periods: u64,
    threads: usize,
    start_seconds: f64,
    seconds: f64,
    ns_per_player_period: f64,
    exchanges: u64,
    deaths: u64,
    peak_bytes: Option<u64>,
    state_hash: String,
}

fn figures(timing: &Timing) -> Figures {
    let &Timing { seed, players, rooms, periods, threads, peak_bytes, .. } = timing;
    Figures {
        seed,
        players,
        rooms,
        periods,
        threads,
        start_seconds: timing.start.as_secs_f64(),
        seconds: timing.play.as_secs_f64(),
        ns_per_player_period: nanoseconds_each(timing, timing.play),
        exchanges: timing.tally.exchanges,
        deaths: timing.tally.deaths,
        peak_bytes,
        state_hash: timing.state_hash.to_string(),
    }
}

impl Report for Timing {
    fn page(&self) -> Page {
        let finding = format!(
            "A period of {} takes {} ms on {}: {} ns a player.",
            counted(self.players, "player"),
            rough(1e3 * self.play.as_secs_f64() / self.periods as f64),
            counted(self.threads as u64, "thread"),
            fixed(nanoseconds_each(self, self.play), 1),
        );
        let bars = self.phases.iter().filter(|phase| !phase.1.is_zero()).map(|&(phase, time)| {
            let value = nanoseconds_each(self, time);
            Bar { label: phase.word().to_owned(), value, shown: fixed(value, 1), interval: None }
        });
        let (title, unit) = ("Time by phase, in ns a player-period", "ns".to_owned());
        let chart = Chart {
            title: title.to_owned(),
            unit: Unit::Named(unit),
            plot: Plot::Bars(bars.collect()),
        };
        let memory = |bytes: u64| {
            format!(
                "{} MiB, {} bytes a player",
                fixed(bytes as f64 / 1_048_576.0, 0),
                grouped(bytes / self.players)
            )
        };
        let rows = [
            ("Rooms", grouped(self.rooms)),
            ("Periods", grouped(self.periods)),
            ("Starting", format!("{} s", rough(self.start.as_secs_f64()))),
            ("Playing", format!("{} s", rough(self.play.as_secs_f64()))),
            ("Exchanges a player-period", fixed(self.each(self.tally.exchanges as f64), 3)),
            ("Deaths a player-period", fixed(self.each(self.tally.deaths as f64), 3)),
            ("Peak memory", self.peak_bytes.map_or("not known on this system".to_owned(), memory)),
        ];
        let rows = rows.map(|(label, figure)| vec![label.to_owned(), figure]).into();
        let table = Table { rows, ..Table::new("The run", 1, ["Figure", "Value"]) };
        Page {
            title: "The crowd, timed".to_owned(),
            finding,
            warnings: self.warnings(),
            blocks: vec![Block::Chart(chart), Block::Table(table)],
            notes: vec![format!("State hash {}.", self.state_hash)],
            seed: Some(self.seed),
        }
    }

    fn warnings(&self) -> Vec<String> {
        Vec::from_iter(warnings::of_partial(self.is_partial))
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let phases = self.phases.iter().map(|(phase, time)| (phase.word(), time.as_secs_f64()));
        let head = Head::new(self, None, self.is_partial);
        json::line(out, &TimingJson { head, figures: figures(self), phases: phases.collect() })
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        let Ok(Value::Object(figures)) = serde_json::to_value(figures(self)) else { return };
        let phases = self.phases.iter();
        let phases = phases
            .map(|(phase, time)| (format!("seconds.{}", phase.word()), time.as_secs_f64().into()));
        let (headings, values) =
            figures.into_iter().chain(phases).map(|(key, value)| (Value::from(key), value)).unzip();
        row(headings);
        row(values);
    }
}
