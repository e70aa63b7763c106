//! What a referee looks up in a game: its rules, a room, prices and legal actions.

use sconce_rules::{Keyword, LawId, PlayerId, ProposalId, RoomId, Settings, StatId, ThingId};
use sconce_scenario::{
    Action, Definition, Field, Gauge, Owner, Problem, Scenario, Setting, ThingKind, Usable,
    printable, quoted,
};
use sconce_world::{GameView, Reading};

use super::amendments::KINDS;
use super::piles::{contents, piles_of};
use super::players::{game_stats_json, listed, listed_stats, room_json};
use super::viewer::Viewer;
use super::wording::{Wording, amount, capitalised, plain};
use crate::figures::counted;
use crate::page::Table;

/// A longer list ends with a count of the rest.
const MOST_LISTED: usize = 200;

fn lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| format!("{}\n", printable(&line))).collect()
}

fn list(items: impl IntoIterator<Item = String>, if_empty: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(MOST_LISTED).collect();
    let rest = items.count();
    shown.extend((rest > 0).then(|| format!("and {}", counted(rest as u64, "other"))));
    if shown.is_empty() { if_empty.to_owned() } else { shown.join(", ") }
}

fn without_arguments(name: &str) -> &str {
    name.split('(').next().unwrap_or(name)
}

/// The words and the names that [`rules`] can be asked for.
pub fn topics(scenario: &Scenario) -> Vec<String> {
    let tables = KINDS.iter().map(|kind| kind.0);
    let all = tables.clone().flat_map(|table| scenario.definitions(table));
    let names = all.flat_map(|it| [without_arguments(&it.name).to_owned(), it.name]);
    ["settings"]
        .into_iter()
        .chain(tables)
        .chain(Setting::words())
        .map(Into::into)
        .chain(names)
        .collect()
}

/// The rules as they now stand: all but the rooms and the policies, or those of one topic.
pub fn rules(game: &GameView<'_>, topic: Option<&str>) -> String {
    let (scenario, topic) = (game.scenario(), topic.map(str::to_lowercase));
    let is_asked = |name: &str| topic.as_ref().is_some_and(|topic| *topic == name.to_lowercase());
    let setting = |&setting: &Setting| {
        let [value, usual] = [&game.settings(), &Settings::default()]
            .map(|settings| scenario.setting_as_toml(setting, settings));
        let note = if value == usual { String::new() } else { format!("   # usually {usual}") };
        format!("  {} = {value}{note}", setting.word())
    };
    let is_wanted = |it: &&Setting| topic.is_none() || is_asked("settings") || is_asked(it.word());
    let mut sections =
        vec![("Settings", Setting::ALL.iter().filter(is_wanted).map(setting).collect::<Vec<_>>())];
    for (table, _, heading) in KINDS {
        let is_whole =
            is_asked(table) || topic.is_none() && !["rooms", "policies"].contains(&table);
        let wanted = scenario
            .definitions(table)
            .filter(|it| is_whole || is_asked(&it.name) || is_asked(without_arguments(&it.name)));
        sections.push((heading, wanted.flat_map(|it| definition(game, table, it)).collect()));
    }
    sections.retain(|(_, entries)| !entries.is_empty());
    if sections.is_empty() {
        return "There are none.\n".to_owned();
    }
    let section =
        |(heading, entries): (&str, Vec<String>)| format!("{heading}\n{}", lines(entries));
    sections.into_iter().map(section).collect::<Vec<_>>().join("\n")
}

/// A name with what play has made of it, and then its keys.
fn definition(game: &GameView<'_>, table: &str, mut entry: Definition) -> Vec<String> {
    let (scenario, names) = (game.scenario(), &game.scenario().names);
    let state = match table {
        "laws" => names.laws.exactly(&entry.name).map(|law| {
            entry.keys.retain(|key| !key.to_lowercase().starts_with("in_force "));
            if game.is_in_force(LawId(law)) { "in force" } else { "not in force" }.to_owned()
        }),
        "proposals" => {
            let proposal = names.proposals.exactly(&entry.name).map(ProposalId);
            proposal.map(|proposal| game.standing(proposal).word().to_owned())
        }
        "stats" => {
            let stat = names.stats.exactly(&entry.name).map(StatId);
            let stat = stat.filter(|&stat| scenario.stat(stat).owner == Owner::Game);
            stat.map(|stat| {
                format!("now {}", plain(Wording(scenario).stat_value(stat, &game.game_stat(stat))))
            })
        }
        _ => None,
    };
    let state = state.map(|state| format!(" ({state})")).unwrap_or_default();
    let wording = scenario.wording(table, &entry.name);
    entry.keys.retain(|key| wording.is_none() || !key.to_lowercase().starts_with("text "));
    let wording = wording.into_iter().flat_map(str::lines).map(|line| format!("# {}", line.trim()));
    // A text of several lines is read best as it was written.
    let keys = entry.keys.iter().flat_map(|key| key.lines()).map(str::to_owned);
    let body = wording.chain(keys).map(|line| format!("    {line}"));
    [format!("  {}{state}", entry.name)].into_iter().chain(body).collect()
}

/// A sentence for the stats of the game itself, for each of its piles, and for whose turn it is.
pub(crate) fn game_facts(game: &GameView<'_>, viewer: Viewer) -> Vec<String> {
    let (scenario, mut stats) = (game.scenario(), game_stats_json(game));
    for (id, stat) in scenario.stats_of(Owner::Game) {
        if !viewer.sees(stat.seen_by, None) {
            stats[&*scenario.names.stat(id)] = "?".into();
        }
    }
    let stats = listed_stats(&stats);
    let pile = |(name, pile)| match contents(game, viewer, pile, MOST_LISTED).as_str() {
        "-" => format!("The {name} is empty."),
        contents => format!("The {name} has {contents}."),
    };
    let turn = game.turn().map(|player| format!("It is {}'s turn.", scenario.names.player(player)));
    let stats = (!stats.is_empty()).then(|| format!("The game's stats: {stats}."));
    stats.into_iter().chain(piles_of(game, Owner::Game, 0).map(pile)).chain(turn).collect()
}

/// The same, one to a line.
pub fn game_state(game: &GameView<'_>, viewer: Viewer) -> String {
    lines(game_facts(game, viewer))
}

fn occupants(game: &GameView<'_>, players: &[PlayerId]) -> String {
    let words = Wording(game.scenario());
    let described = |&player: &PlayerId| {
        let read = |field| game.field(player, field);
        let state = match (read(Field::Opponent), read(Field::Activity)) {
            _ if read(Field::Alive) == Reading::Flag(false) => " (dead)".to_owned(),
            _ if read(Field::Asleep) == Reading::Flag(true) => " (Asleep)".to_owned(),
            (Reading::Player(other), _) => format!(" (In Combat with {})", words.player(other)),
            (_, Reading::Source(ongoing)) => format!(" (keeping up {})", words.source(ongoing)),
            _ => String::new(),
        };
        format!("{}{state}", words.player(player))
    };
    list(players.iter().map(described), "nobody")
}

/// The exits of a room, with those that the `players` in it can hold open.
fn exits(game: &GameView<'_>, room: RoomId, players: &[PlayerId]) -> String {
    let (scenario, names) = (game.scenario(), &game.scenario().names);
    let kind = scenario.rooms.kind(room);
    let held = kind.openers.iter().filter_map(|&opener| {
        let (to, ordinance) = (scenario.ordinances[opener.index()].opens?, names.ordinance(opener));
        let keeps_up = |&player: &PlayerId| {
            let ongoing = Reading::Source(sconce_scenario::RuleSource::Ordinance(opener));
            game.field(player, Field::Activity) == ongoing
        };
        let state = if players.iter().any(keeps_up) { "held open by" } else { "shut, opened by" };
        Some(format!("{} ({state} {ordinance})", names.room(to)))
    });
    let always = kind.exits_from(room);
    list(always.iter().map(|exit| names.room(exit).into_owned()).chain(held), "none")
}

/// The first rooms, each with its exits and who is there.
pub fn rooms(game: &GameView<'_>) -> Table {
    let count = game.scenario().names.rooms.count() as usize;
    let title = format!("The first {MOST_LISTED} of {}", counted(count as u64, "room"));
    let title = if count > MOST_LISTED { title } else { String::new() };
    let row = |room| {
        let (name, players) = (game.scenario().names.room(room), game.players_in(room));
        vec![name.into_owned(), exits(game, room, &players), occupants(game, &players)]
    };
    let rows = (0..count.min(MOST_LISTED) as u32).map(RoomId).map(row).collect();
    Table { rows, ..Table::new(title, 3, ["Room", "Exits", "Who is there"]) }
}

/// One room, with all that is in it and all that it does.
pub fn room(game: &GameView<'_>, room: RoomId) -> String {
    let (scenario, players, json) = (game.scenario(), game.players_in(room), room_json(game, room));
    let ordinances = scenario.names.ordinances.defined().zip(&scenario.ordinances);
    let ordinances = ordinances.filter(|(_, it)| it.rooms.contains(&room.0)).map(|it| it.0.into());
    let facts = [
        ("Exits", exits(game, room, &players)),
        ("Who is there", occupants(game, &players)),
        ("Lying there", listed(&json["talismans"])),
        ("Stats", listed_stats(&json["stats"])),
        ("Ordinances", list(ordinances, "")),
    ];
    let piles = piles_of(game, Owner::Room, room.0)
        .map(|(name, pile)| (name, contents(game, Viewer::Referee, pile, MOST_LISTED)));
    let facts = facts.into_iter().map(|(label, fact)| (label.to_owned(), fact));
    let facts = facts.filter(|fact| !fact.1.is_empty()).chain(piles);
    let own = scenario.definitions("rooms").nth(scenario.rooms.kind_number(room) as usize);
    let is_rule = |key: &String| {
        let starts = ["traits.", "each_period.", "forbid.", "on.", "would.", "tags ", "text "];
        starts.iter().any(|start| key.to_lowercase().starts_with(start))
    };
    lines(
        [capitalised(&Wording(scenario).room(room))]
            .into_iter()
            .chain(facts.map(|(label, fact)| format!("  {label}: {fact}")))
            .chain(
                own.into_iter()
                    .flat_map(|it| it.keys)
                    .filter(is_rule)
                    .flat_map(|key| Vec::from_iter(key.lines().map(|line| format!("  {line}")))),
            ),
    )
}

/// All that has a price. For a `buyer`, also what they would pay and whether they may.
pub fn prices(game: &GameView<'_>, buyer: Option<PlayerId>) -> Table {
    let (scenario, words) = (game.scenario(), Wording(game.scenario()));
    let talismans = scenario.things_of(ThingKind::Talisman).map(ThingId);
    let sales = talismans.filter_map(|id| Some((Action::Buy(id), scenario.thing(id).price?)));
    let cost = |usable: Usable| (Action::Use(usable, None, None), scenario.procedure(usable).cost);
    let uses = scenario.usables().map(cost).filter(|(_, cost)| *cost > 0);
    let level = format!("{} × the new Level", amount(Gauge::Points, game.settings().level_cost));
    let mut rows = vec![vec![words.statement(Action::LevelUp), level]];
    let priced: Vec<_> = sales.chain(uses).collect();
    rows.extend(
        priced.iter().map(|&(it, macks)| vec![words.statement(it), amount(Gauge::Macks, macks)]),
    );
    let Some(buyer) = buyer else {
        return Table { rows, ..Table::new("", 2, ["Action", "Price"]) };
    };

    let number =
        |field| if let Reading::Number(it) = game.field(buyer, field) { it as i64 } else { 0 };
    let next_level = game.settings().level_price(number(Field::Level) as u16);
    let costs = priced.iter().map(|it| (Gauge::Macks, game.real_cost(buyer, it.1), Field::Macks));
    let costs = [(Gauge::Points, next_level, Field::Points)].into_iter().chain(costs);
    for (row, (gauge, cost, purse)) in rows.iter_mut().zip(costs) {
        let can = if cost <= number(purse) { "yes" } else { "no" };
        row.extend([amount(gauge, cost), can.to_owned()]);
    }
    let (points, macks) =
        (amount(Gauge::Points, number(Field::Points)), amount(Gauge::Macks, number(Field::Macks)));
    let name = words.player(buyer);
    let headings = ["Action", "Price", &format!("For {name}"), "Can afford"];
    Table { rows, ..Table::new(format!("{name} has {points} and {macks}."), 4, headings) }
}

/// Every statement by which a player can act now.
pub fn legal_statements(game: &GameView<'_>, player: PlayerId) -> Result<Vec<String>, Problem> {
    let words = Wording(game.scenario());
    let name = quoted(&words.player(player)).into_owned();
    match game.legal_actions(player) {
        (legal, None) => Ok(legal.iter().map(|it| format!("{name} {}", it.words)).collect()),
        (_, Some(problem)) => Err(problem),
    }
}

/// The same, one to a line.
pub fn actions(game: &GameView<'_>, player: PlayerId) -> Result<String, Problem> {
    let (name, legal) = (Wording(game.scenario()).player(player), legal_statements(game, player)?);
    if legal.is_empty() {
        return Ok(lines([format!("{name} can do nothing now.")]));
    }
    let spends = game.judge(player, Action::Spend(1)).is_ok();
    let note = spends.then(|| "`spend 1` stands for any amount that they can afford.".to_owned());
    let legal = legal.into_iter().map(|statement| format!("  {statement}"));
    Ok(lines([format!("{name} may now:")].into_iter().chain(legal).chain(note)))
}
