//! Where the story of a game has got to. It holds no names, since play can change them.

use sconce_report::{Narrator, Viewer};
use sconce_scenario::Scenario;
use sconce_world::{Event, Game};

#[derive(Clone, Debug)]
pub struct Story {
    period: u32,
    /// Whether the heading of `period` has been told.
    is_headed: bool,
    viewer: Viewer,
}

impl Story {
    pub fn new(period: u32) -> Self {
        Self::to(Viewer::Referee, period)
    }

    /// One that holds only what the `viewer` knows.
    pub fn to(viewer: Viewer, period: u32) -> Self {
        Self { period, is_headed: false, viewer }
    }

    /// Goes on with some events, which are of this `scenario`.
    pub fn with<'a>(&'a mut self, scenario: &'a Scenario) -> Telling<'a> {
        Telling { narrator: Narrator::to(self.viewer, scenario, self.period), story: self }
    }

    /// Takes the events that the game holds, and shows `hear` their lines.
    pub fn tell(&mut self, game: &mut Game, hear: impl FnMut(String)) {
        let events = game.take_events();
        let mut telling = self.with(game.scenario());
        events.iter().flat_map(|event| telling.tell(event)).for_each(hear);
    }

    /// The line for an undo, which left `game` as it is.
    pub fn take_back(&mut self, statement: &str, game: &mut Game) -> String {
        let period = game.read(|house| house.period());
        if period != self.period {
            *self = Self::to(self.viewer, period);
        }
        Narrator::new(game.scenario(), period).take_back(statement, period)
    }
}

pub struct Telling<'a> {
    story: &'a mut Story,
    narrator: Narrator<'a>,
}

impl Telling<'_> {
    /// The period of the last event.
    pub fn period(&self) -> u32 {
        self.story.period
    }

    pub fn tell(&mut self, event: &Event) -> impl Iterator<Item = String> + use<> {
        let mut lines = self.narrator.tell(event).peekable();
        if self.narrator.period() != self.story.period {
            *self.story = Story::to(self.story.viewer, self.narrator.period());
        }
        // A new narrator opens with the heading, which is the only line that is not indented.
        lines.next_if(|line| !line.starts_with(' ') && self.story.is_headed);
        self.story.is_headed |= lines.peek().is_some();
        lines
    }
}
