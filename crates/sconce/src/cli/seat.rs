//! `sconce play --as`: a game against the policies, in which one sees only what one's player knows.

use sconce_report::{Viewer, lookup, players_table, result, text};
use sconce_rules::PlayerId;
use sconce_scenario::{Problem, printable};
use sconce_world::{Decision, Event, GameView, Offer, PASS};

use super::input::Input;
use super::terminal::Terminal;
use crate::api::seat::{Next, Rivals, Seat};
use crate::api::{Host, Listener, Status};
use crate::console::{Line, Play};
use crate::library::sitting::{Moment, Sitting};
use crate::session::Story;
use crate::{Error, ErrorKind};

const TABLE_PLAYERS: usize = 30;

/// The story since the last choice, the game as it stands, and who has won it.
struct Seen {
    story: String,
    period: u32,
    table: String,
    result: String,
}

fn onlooker(player: PlayerId) -> impl FnMut(&GameView<'_>, Vec<Event>) -> Seen {
    let viewer = Viewer::Player(player);
    let mut story = Story::to(viewer, 1);
    move |game, mut events| {
        // The table says whose turn it is.
        events.pop_if(|last| matches!(last, Event::TurnBegan(_)));
        let mut telling = story.with(game.scenario());
        let players = players_table(game, TABLE_PLAYERS, viewer);
        Seen {
            story: events.iter().flat_map(|it| telling.tell(it)).map(|line| line + "\n").collect(),
            period: game.period(),
            table: if players.rows.iter().all(|it| it.len() == 1) {
                String::new()
            } else {
                text::table(&players)
            } + &lookup::game_state(game, viewer),
            result: result(game),
        }
    }
}

pub(super) fn take(
    name: &str,
    request: &Play,
    host: &Host,
    terminal: &Terminal,
) -> Result<Status, Error> {
    let Some(file) = &request.file else {
        return Err(Problem::new("--as needs a scenario")
            .fix("name one, like `sconce play game.toml --as Ann`")
            .into());
    };
    let Seat { scenario, player, seed } =
        Seat::take(file, Some(name), Rivals::default(), &request.playing, host)?;
    terminal.remark("Type the number of a choice, or `quit`. This game is not saved.");
    let name = printable(&scenario.names.player(player)).into_owned();
    let sitting = Sitting::begin(scenario, (seed, 1), true, onlooker(player))?;
    let (mut input, mut choice, mut business_in) = (Input::open(&[])?, None, None);
    loop {
        let Moment { seen: Seen { story, period, table, result }, next } = sitting.play(choice)?;
        // A table is not shown again between the pieces of business and the pick that follows them.
        let is_shown = business_in != Some(period) || !matches!(next, Next::Choice(_));
        terminal.print_line(if is_shown { format!("{story}\n{table}") } else { story });
        let offer = match next {
            Next::Choice(offer) => offer,
            Next::Failure(problem) => return Err(Error::new(ErrorKind::Failed, problem)),
            Next::End { is_finished } => {
                terminal.print_line(format!(
                    "The game is {}.{result}",
                    if is_finished { "over" } else { "cut short" }
                ));
                terminal.remark(&format!("Seed {seed}."));
                return Ok(Status::Done);
            }
        };
        business_in = (offer.decision == Decision::Business).then_some(period);
        terminal.print_line(menu(&name, period, &offer));
        terminal.flush();
        choice = loop {
            let Some(line) = input.next_after(|| (format!("{name}> "), None))? else {
                return Ok(Status::Done);
            };
            match line.text().trim() {
                "" => {}
                "quit" | "exit" => return Ok(Status::Done),
                "help" => terminal.print_line(menu(&name, period, &offer)),
                _ => match chosen(&line, &name, &offer) {
                    Ok(choice) => break Some(choice),
                    Err(problem) if input.is_typed() => terminal.complain(Error::from(problem)),
                    Err(problem) => return Err(Error::new(ErrorKind::Failed, problem)),
                },
            }
            terminal.flush();
        };
    }
}

fn menu(name: &str, period: u32, Offer { decision, choices, .. }: &Offer) -> String {
    let heading = match decision {
        Decision::Business => format!("{name} may do some business first:"),
        Decision::Pick => format!("{name} may:"),
        Decision::Answer => format!("{name} is asked:"),
    };
    let listed =
        choices.iter().zip(1..).map(|(it, number)| format!("\n  {number}. {}", printable(it)));
    format!("In period {period}, {heading}{}", listed.collect::<String>())
}

/// A line is a choice's number or its words, with or without the player's name.
fn chosen(line: &Line, name: &str, Offer { choices, .. }: &Offer) -> Result<usize, Problem> {
    let text = line.text().trim();
    let words = text.strip_prefix(name).unwrap_or(text).trim_start();
    let words = if words == "wait" { PASS } else { words };
    let numbered = text
        .parse::<usize>()
        .ok()
        .and_then(|it| it.checked_sub(1))
        .filter(|&it| it < choices.len());
    numbered.or_else(|| choices.iter().position(|it| it.eq_ignore_ascii_case(words))).ok_or_else(
        || {
            Problem::at(&line.whole(), format!("this is not one of the choices that {name} has"))
                .fix(format!("type a number from 1 to {}, or `quit`", choices.len()))
        },
    )
}
