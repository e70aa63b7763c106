//! The round of picks: all are chosen from one state, and then carried out in order.

use sconce_rules::luck::word;
use sconce_rules::{Permits, PlayerId};
use sconce_scenario::{Action, Aim, Line, Rank, Scenario, Targets};

use super::agenda::{self, Entry, order_words};
use super::columns::{Readable, Writable};
use super::parts::{draw_for_seats, keep};
use super::pools::Pooled;
use super::trials::{Scratch, Tools};
use crate::clauses::hooks::finish_deed;
use crate::clauses::language::frame::Frame;
use crate::clauses::period::{Round, Turn};
use crate::clauses::policy;
use crate::state::*;

/// What can be known of the policies beforehand, to save trying their lines.
pub struct Shortcuts {
    /// For each policy, and last for players without one: whether it may have a pick for a player
    /// who is free, and for one who is In Combat without a permit.
    may_pick: Vec<[bool; 2]>,
    /// For each line, whether its targets are the usual ones, with no rule to ask about each.
    pooled: Vec<bool>,
}

impl Shortcuts {
    pub fn new(scenario: &Scenario) -> Self {
        let works_in_combat = |line: &Line| match line.action {
            Some(Action::Attack(()) | Action::Move(()) | Action::Sleep) => false,
            Some(Action::Use(usable, ..)) => scenario.procedure(usable).in_combat,
            _ => true,
        };
        let is_pooled = |line: &Line| {
            let Some(action) = line.action else { return false };
            let is_usual = match action {
                Action::Use(usable, ..) => {
                    let procedure = scenario.procedure(usable);
                    procedure.targets == Some(Targets::USUAL)
                        && procedure.requires.is_none()
                        && procedure.amount.is_none()
                }
                _ => true,
            };
            let is_plain = !matches!(line.aim, Aim::Ranked(Rank::Best(_))) && line.filter.is_none();
            is_usual && is_plain && scenario.rulebook.forbids(action.verb()).is_empty()
        };
        let may_pick = scenario
            .policies
            .iter()
            .map(|policy| [!policy.picks.is_empty(), policy.picks.iter().any(works_in_combat)]);
        let lines = scenario.policies.iter().flat_map(|policy| policy.lines());
        Self {
            may_pick: may_pick.chain([[false; 2]]).collect(),
            pooled: lines.map(is_pooled).collect(),
        }
    }

    #[inline(always)]
    fn may_pick(&self, game: &View<Readable>, seat: Seat) -> bool {
        let policy = game.get::<Identity>(seat).policy.index().min(self.may_pick.len() - 1);
        let is_tied = game.get::<Link>(seat).exists()
            & (game.get::<Modifiers>(seat).permits == Permits::default())
            & !game.settings().reattack;
        (game.get::<Vitals>(seat).condition == Condition::Awake)
            & self.may_pick[policy][usize::from(is_tied)]
    }
}

/// Lists every player's pick.
#[inline(always)]
pub fn choose(game: &mut View<Readable>, tools: &mut Tools) {
    let (setup, index, mut earlier) =
        (tools.setup, tools.room_index, std::mem::take(tools.earlier));
    earlier.look(game, &setup.plan.figures[1], false);
    let figures = &earlier.figures[..];
    agenda::list(
        game.through(|players| *players),
        tools,
        |game: &View<Readable>,
         places: std::ops::Range<usize>,
         scratch: &mut Scratch,
         entries: &mut Vec<Entry>| {
            let first_place = places.start;
            keep(index.seats(places).iter().copied(), &mut scratch.seats, |seat| {
                setup.shortcuts.may_pick(game, seat)
            });
            let (draw, order_word) = Round::Picks.order_draw(PlayerId(0), game.globals.period);
            draw_for_seats(game, draw, scratch);
            let Scratch { seats, players, blocks, slots, pools, .. } = scratch;
            slots.resize(setup.plan.most_slots as usize, 0.0);
            let mut frame = Frame { figures, ..Frame::new(None, slots) };
            let mut targeting = Pooled::new(pools, index, first_place, &setup.shortcuts.pooled);
            let [first, second, choice] = [word::ATTACK, word::ATTACK + 1, word::CHOICE]
                .map(|word| &blocks.column(word)[..seats.len()]);
            let order = &order_words(game, players, blocks.column(order_word))[..seats.len()];
            for (at, &seat) in seats.iter().enumerate() {
                if let Some(pick) =
                    policy::pick(game, seat, &mut frame, Some(choice[at]), &mut targeting)
                {
                    entries.push(Entry {
                        turn: Turn { seat, pick },
                        order: order[at],
                        luck: [first[at], second[at]],
                    });
                }
            }
        },
    );
    *tools.earlier = earlier;
}

/// Carries out the picks that have been listed.
#[inline(always)]
pub fn carry_out(game: &mut View<Writable>, tools: &mut Tools) {
    let spread = tools.setup.plan.spread(game, Round::Picks);
    agenda::play(
        game,
        tools,
        spread,
        #[inline(always)]
        |game, &Entry { turn: Turn { seat, pick }, luck, .. }| {
            // Naming the common actions lets each be compiled by itself.
            match game.scenario.line_actions[pick.line as usize] {
                Some(Action::Attack(())) => {
                    policy::carry_out(game, seat, pick, pick.action(Action::Attack(())), Some(luck))
                }
                Some(Action::Move(())) => {
                    policy::carry_out(game, seat, pick, pick.action(Action::Move(())), None)
                }
                Some(Action::StandDown) => {
                    policy::carry_out(game, seat, pick, Action::StandDown, None)
                }
                Some(action) => carry_out_other(game, seat, pick, action),
                None => {}
            }
            finish_deed(game);
        },
    );
}

#[inline(never)]
fn carry_out_other(
    game: &mut View<Writable>,
    seat: Seat,
    pick: policy::Pick,
    action: Action<(), ()>,
) {
    policy::carry_out(game, seat, pick, pick.action(action), None);
}
