//! Passes the events of a game to the listener, the page and the file that want them.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::sync_channel;

use sconce_report::{Chronicle, Viewer, event_json, json};
use sconce_scenario::{Problem, Scenario, printable};
use sconce_world::{Event, Game, Watcher};

use super::host::Host;
use super::storage::{Access, Output, unwritable};
use crate::session::{Session, Story};

/// The most players whose events of one period are held all at once.
const MOST_HELD: usize = 100_000;

pub(super) struct Audience<'a> {
    host: &'a Host,
    story: Story,
    reader: Reader,
    chronicle: Option<Chronicle>,
    events: Option<(&'a Path, Box<dyn Output>)>,
    error: Option<Problem>,
}

/// How it stands with the host's listener.
#[derive(Clone, Copy, PartialEq)]
enum Reader {
    Absent,
    Waiting,
    Reading,
    Left,
}

impl<'a> Audience<'a> {
    /// Tells the title. Of a `summary`, no more is told.
    pub fn new(host: &'a Host, scenario: &Scenario, period: u32, summary: bool) -> Self {
        let wants_story = host.listener.wants_story();
        if let Some(title) = scenario.title.as_ref().filter(|_| wants_story) {
            let _ = host.listener.story(&format!("{}\n", printable(title)));
        }
        Self {
            host,
            story: Story::new(period),
            reader: if wants_story && !summary { Reader::Waiting } else { Reader::Absent },
            chronicle: (host.keeps_story && !summary).then(Chronicle::default),
            events: None,
            error: None,
        }
    }

    /// It is told only what the `viewer` knows.
    pub fn tell_to(&mut self, viewer: Viewer, period: u32) {
        self.story = Story::to(viewer, period);
    }

    pub fn write_events_to(&mut self, path: &'a Path) -> Result<(), Problem> {
        self.events = Some((path, self.host.files.begin(path, Access::Usual)?));
        Ok(())
    }

    pub fn is_listening(&self) -> bool {
        self.reader != Reader::Absent || self.chronicle.is_some() || self.events.is_some()
    }

    pub fn has_left(&self) -> bool {
        self.reader == Reader::Left
    }

    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    /// Calls `play` with a watcher that hears the game, and stops it once it `is_over`. A period of
    /// a large game has too many events to hold, so that is played on another thread and heard as it goes.
    pub fn attend<R: Send>(
        &mut self,
        session: &mut Session,
        is_over: impl Fn(&Self) -> bool,
        play: impl FnOnce(&mut Session, Watcher<'_>) -> R + Send,
    ) -> R {
        let control = &self.host.control;
        let unless = |stops| {
            if stops || control.is_stopped() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        // WebAssembly cannot start a thread.
        let can_stream = self.is_listening() && !cfg!(target_family = "wasm");
        if !can_stream || session.game.scenario().players() <= MOST_HELD {
            return play(session, &mut |game| {
                self.hear(game);
                unless(is_over(self))
            });
        }
        let (sender, batches) = sync_channel(2);
        std::thread::scope(|scope| {
            let playing = scope.spawn(move || {
                session.game.stream_to(Some(sender.clone()));
                let played = play(session, &mut |game| {
                    unless(sender.send((Arc::clone(game.scenario()), game.take_events())).is_err())
                });
                session.game.stream_to(None);
                played
            });
            for (scenario, events) in batches {
                self.hear_events(&scenario, events);
                if is_over(self) {
                    break;
                }
            }
            playing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Takes the events that the game holds.
    pub fn hear(&mut self, game: &mut Game) {
        let events = game.take_events();
        self.hear_events(game.scenario(), events);
        self.host.listener.watch(game);
    }

    fn hear_events(&mut self, scenario: &Scenario, events: Vec<Event>) {
        let mut story = self.story.clone();
        let mut telling = story.with(scenario);
        for event in events {
            telling.tell(&event).for_each(|line| self.pass_on(line));
            self.chronicle.iter_mut().for_each(|chronicle| chronicle.add_event(&event));
            if let Some((path, file)) = self.events.as_mut().filter(|_| self.error.is_none()) {
                let written = json::line(file, &event_json(scenario, telling.period(), &event));
                self.error = written.err().map(|error| unwritable(path, &error));
            }
        }
        self.story = story;
    }

    /// `statement` has been taken back, which left `game` as it is.
    pub fn hear_undo(&mut self, statement: &str, game: &mut Game) {
        let line = self.story.take_back(statement, game);
        self.pass_on(line);
        self.host.listener.watch(game);
    }

    fn pass_on(&mut self, line: String) {
        if matches!(self.reader, Reader::Waiting | Reader::Reading) {
            let has_left = self.host.listener.story(&line).is_break();
            self.reader = if has_left { Reader::Left } else { Reader::Reading };
        }
        if let Some(chronicle) = &mut self.chronicle {
            chronicle.add_line(line);
        }
    }

    pub fn finish(self) -> Result<Chronicle, Problem> {
        self.error.map_or(Ok(()), Err)?;
        if let Some((path, file)) = self.events {
            file.finish().map_err(|error| unwritable(path, &error))?;
        }
        if self.reader == Reader::Reading {
            let _ = self.host.listener.story("");
        }
        Ok(self.chronicle.unwrap_or_default())
    }
}
