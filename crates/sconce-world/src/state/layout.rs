//! Where each number of a scenario lies in the tables.

use std::sync::LazyLock;

use sconce_machine::{Field, Region, Shape, Width};
use sconce_rules::luck::rule_key;
use sconce_rules::{Keyword, LawId, OrdinanceId, PileId, ProposalId, ThingId, limits};
use sconce_scenario::{
    Effect, Footprint, Holds, Owner, Policy, Scenario, Setting, Stat, Thing, ThingKind, Usable,
    Values,
};

use super::components::*;
use super::copies::{CopyLayout, copies_differ};
use super::tables::*;
use super::tally::Tally;

/// A player has a place for every count if that takes few words, or if all players together take
/// no more than the last of these. Otherwise their counts are in the [`Overflow`].
const FEW_COUNTS: usize = 48;
const MOST_COUNTS: usize = 2_048;
const MOST_COUNTS_IN_ALL: usize = 1 << 25;
/// Clearing so many marks is quicker than asking whether a player has any.
const FEW_MARKS: usize = 16;
/// Rooms have a place for each Talisman if that takes no more counts than this.
const MOST_LYING: usize = 4_096;

#[derive(Clone, Debug)]
pub struct Layout {
    pub has_activity: bool,
    /// Whether the players' counts of things and marks are in the tables.
    pub is_dense: bool,
    /// How many types of Ability are counted in [`Abilities`].
    pub first_abilities: u32,
    pub timed: Vec<ThingId>,
    /// Without it, Talismans are only counted.
    pub copies: Option<CopyLayout>,
    /// The marks of turns and of winning that have a place.
    further_marks: Vec<Mark>,
    usables: Vec<Usable>,
    /// The place among them of each thing, and of the first Ordinance.
    usable_things: Vec<Option<u32>>,
    first_ordinance: u32,
    /// The keys of the rules that draw for a player, and of those that draw for the game. Both are sorted.
    keys: [Vec<u32>; 2],
    /// For each Ordinance, where its keepers begin.
    first_keepers: Vec<u32>,
    laws: u32,
    proposals: u32,
    game_stats: u32,
    rooms: u32,
    /// The words of each column, for each of its rows.
    widths: [u32; 36],
    columns: Vec<u8>,
}

impl Layout {
    /// The things that can have a time.
    pub fn timed_things(scenario: &Scenario, footprint: &Footprint) -> Vec<ThingId> {
        let times_all =
            footprint.has(Effect::TimesStatuses) || scenario.history.may_time_any_status();
        let is_timed =
            |thing: &Thing| thing.is_timed() || (times_all && thing.kind == ThingKind::Status);
        let things = (0..).map(ThingId).zip(&scenario.things);
        things.filter(|(_, thing)| is_timed(thing)).map(|(id, _)| id).collect()
    }

    /// `footprint` is that of the whole scenario. `further_marks` are those that its turns need.
    pub fn new(scenario: &Scenario, footprint: &Footprint, mut further_marks: Vec<Mark>) -> Self {
        let tells_apart = footprint.has(Effect::UsesCopies)
            || copies_differ(scenario)
            || scenario.things.iter().any(|it| it.each_copy);
        let has_choices =
            !further_marks.is_empty() || footprint.has(Effect::Asks) || has_choices(scenario);
        further_marks.extend(footprint.has(Effect::Wins).then_some(Mark::Won));
        let keepers = scenario.ordinances.iter().scan(0, |end, ordinance| {
            *end += ordinance.opens.map_or(0, |_| ordinance.rooms.len() as u32);
            Some(*end)
        });
        let stats = |owner| scenario.values_of(owner);
        let usables: Vec<_> = scenario.usables().collect();
        let place_of = |thing| {
            usables.binary_search(&Usable::Thing(ThingId(thing))).ok().map(|place| place as u32)
        };
        let mut layout = Self {
            has_activity: scenario.ordinances.iter().any(|ordinance| ordinance.ongoing),
            is_dense: true,
            first_abilities: scenario.ability_count.min(Abilities::default().copies.len() as u32),
            timed: Self::timed_things(scenario, footprint),
            copies: tells_apart.then(|| CopyLayout::new(scenario)),
            further_marks,
            usable_things: (0..scenario.things.len() as u32).map(place_of).collect(),
            first_ordinance: (usables.len() - scenario.ordinances.len()) as u32,
            usables,
            keys: keys_that_draw(scenario, has_choices),
            first_keepers: [0].into_iter().chain(keepers).collect(),
            laws: scenario.laws.len() as u32,
            proposals: scenario.proposals.len() as u32,
            game_stats: stats(Owner::Game) as u32,
            rooms: scenario.names.rooms.count(),
            widths: [0; _],
            columns: Vec::new(),
        };
        let (usables, things) = (layout.usables.len(), scenario.things.len());
        // A cooldown outlasts an amendment that removes it.
        let can_cool = scenario.history.amendments > 0
            || layout.usables.iter().any(|&usable| scenario.procedure(usable).cooldown.is_some());
        let marks =
            usables + scenario.proposals.len() + layout.keys[0].len() + layout.further_marks.len();
        let counts = [
            (Belongings::COLUMN, things - layout.first_abilities as usize),
            (Timers::COLUMN, layout.timed.len()),
            (Marks::COLUMN, marks + usize::from(marks > FEW_MARKS)),
            (Cooldowns::COLUMN, if can_cool { usables } else { 0 }),
        ];
        let total: usize = counts.iter().map(|count| count.1).sum();
        layout.is_dense = total <= FEW_COUNTS
            || (total <= MOST_COUNTS && total * scenario.players() <= MOST_COUNTS_IN_ALL);
        let has_lying =
            footprint.has(Effect::UsesLyingThings) && things * layout.rooms as usize <= MOST_LYING;
        let statutes = scenario.laws.len() + scenario.proposals.len();
        let settings = if layout.proposals > 0 || scenario.history.amendments > 0 {
            Setting::ALL.len()
        } else {
            0
        };
        fn row<R: Row>() -> (u8, usize) {
            (R::COLUMN, size_of::<R>() / 4)
        }
        let others = [
            row::<Identity>(),
            row::<Character>(),
            row::<Modifiers>(),
            row::<Vitals>(),
            row::<Location>(),
            row::<Link>(),
            row::<Abilities>(),
            row::<Ledger>(),
            (Activity::COLUMN, if layout.has_activity { row::<Activity>().1 } else { 0 }),
            (Stats::COLUMN, 2 * stats(Owner::Player)),
            row::<Progress>(),
            row::<Notes>(),
            row::<Tally>(),
            (Statutes::COLUMN, statutes + 2 * settings),
            (GameStats::COLUMN, 2 * stats(Owner::Game) + layout.keys[1].len().next_multiple_of(2)),
            (RoomStats::COLUMN, 2 * stats(Owner::Room)),
            (Keepers::COLUMN, layout.first_keepers[scenario.ordinances.len()] as usize),
            (Lying::COLUMN, if has_lying { things } else { 0 }),
        ];
        for (column, words) in counts.into_iter().filter(|_| layout.is_dense).chain(others) {
            layout.widths[usize::from(column)] = words as u32;
        }
        layout.columns =
            (0..layout.widths.len() as u8).filter(|&column| layout.width(column) > 0).collect();
        layout
    }

    /// The words of one row of a column.
    #[inline(always)]
    pub fn width(&self, column: u8) -> u32 {
        self.widths[usize::from(column)]
    }

    /// The words that one trial has in a column.
    #[inline]
    pub fn words(&self, column: u8, players: usize) -> usize {
        let rows = match column {
            ..PLAYER_COLUMNS => players,
            RoomStats::COLUMN | Lying::COLUMN => self.rooms as usize,
            _ => 1,
        };
        rows * self.width(column) as usize
    }

    pub fn shape(&self, players: usize, is_single: bool) -> Shape {
        let mut shape = Shape { bytes: [0; _], is_single };
        for column in self.columns() {
            let copy = if column < PLAYER_COLUMNS { column + PLAYER_COLUMNS } else { column };
            for place in [column, copy] {
                shape.bytes[usize::from(place)] = 4 * self.words(column, players) as u64;
            }
        }
        shape
    }

    /// Every column that holds any state.
    pub fn columns(&self) -> impl Iterator<Item = u8> {
        self.columns.iter().copied()
    }

    #[inline(always)]
    fn field(&self, column: u8, word: u32, width: Width, range: [i64; 2]) -> Field {
        Field {
            region: Region::Column(column),
            stride: 4 * self.width(column),
            offset: 4 * word,
            width,
            range,
        }
    }

    /// The count at this place in a row of a table.
    #[inline(always)]
    pub fn count(&self, column: u8, place: u32) -> Field {
        self.field(column, place, Width::U32, [0, u32::MAX.into()])
    }

    /// The stat at this place in a row of a table, whatever it may hold.
    #[inline(always)]
    pub fn number(&self, column: u8, place: u32) -> Field {
        self.field(column, 2 * place, Width::I64, ANY_I64)
    }

    #[inline(always)]
    /// The first value of a stat.
    pub fn stat(&self, stat: &Stat) -> Field {
        let first = match stat.owner {
            Owner::Player => self.number(Stats::COLUMN, 0),
            Owner::Room => self.number(RoomStats::COLUMN, 0),
            Owner::Game => self.number(GameStats::COLUMN, 0),
            Owner::Talisman => {
                self.copies.as_ref().expect("copies that have stats are told apart").value()
            }
        };
        let range = match &stat.values {
            Values::Numbers { range, .. } => [*range.start(), *range.end()],
            Values::Flag => [0, 1],
            Values::Choices(_) => [0, u32::MAX.into()],
            Values::Names(Holds::Copy) => COPY,
            Values::Names(_) => [-1, u32::MAX.into()],
        };
        Field { range, ..nth(first, stat.column as u32) }
    }

    /// A player's mark, unless it is in the [`Overflow`].
    #[inline(always)]
    pub fn mark(&self, mark: Mark) -> Option<Field> {
        let (usables, first) = (self.usables.len() as u32, u32::from(self.has_marked().is_some()));
        let place_of = |usable| match usable {
            Usable::Thing(thing) => *self.usable_things.get(thing.index())?,
            Usable::Ordinance(ordinance) => Some(self.first_ordinance + ordinance.0),
        };
        let (column, place) = match mark {
            Mark::Used(usable) => (Marks::COLUMN, first + place_of(usable)?),
            Mark::Voted(proposal) => (Marks::COLUMN, first + usables + proposal.0),
            Mark::Drew(key) => {
                let place = self.keys[0].binary_search(&key).ok()? as u32;
                (Marks::COLUMN, first + usables + self.proposals + place)
            }
            Mark::Cooling(usable) => (Cooldowns::COLUMN, place_of(usable)?),
            Mark::NextTurn | Mark::Picking | Mark::Won => {
                let place =
                    self.keys[0].len() + self.further_marks.iter().position(|&it| it == mark)?;
                (Marks::COLUMN, first + usables + self.proposals + place as u32)
            }
        };
        (self.width(column) > 0).then(|| self.count(column, place))
    }

    /// Whether a player has any of their [`Marks`], where there are many to clear.
    #[inline(always)]
    pub fn has_marked(&self) -> Option<Field> {
        (self.width(Marks::COLUMN) as usize > FEW_MARKS)
            .then(|| self.field(Marks::COLUMN, 0, Width::U32, [0, 1]))
    }

    /// Every mark that has a place in a player's rows, in their order.
    pub fn marks(&self) -> impl Iterator<Item = (Mark, Field)> {
        let usables = || self.usables.iter().copied();
        let all = (usables().map(Mark::Used))
            .chain((0..self.proposals).map(ProposalId).map(Mark::Voted))
            .chain(self.keys[0].iter().copied().map(Mark::Drew))
            .chain(usables().map(Mark::Cooling))
            .chain(self.further_marks.iter().copied());
        all.take_while(|_| self.is_dense).filter_map(|mark| Some((mark, self.mark(mark)?)))
    }

    /// The game's own draws by the rule with this key, unless they are in the [`Overflow`].
    #[inline]
    pub fn game_draws(&self, key: u32) -> Option<Field> {
        let place = self.keys[1].binary_search(&key).ok()? as u32;
        Some(self.count(GameStats::COLUMN, 2 * self.game_stats + place))
    }

    pub fn game_keys(&self) -> &[u32] {
        &self.keys[1]
    }

    #[inline(always)]
    pub fn in_force(&self, law: LawId) -> Field {
        self.field(Statutes::COLUMN, law.0, Width::U32, [0, 1])
    }

    /// 0 while it is open and 1 once it has failed. Those that pass count up from 2.
    #[inline(always)]
    pub fn standing(&self, proposal: ProposalId) -> Field {
        self.field(
            Statutes::COLUMN,
            self.laws + proposal.0,
            Width::U32,
            [0, 2 + limits::KINDS as i64],
        )
    }

    /// A setting as a save holds it, if settings can change.
    #[inline(always)]
    pub fn setting(&self, setting: Setting) -> Option<Field> {
        let word = self.laws + self.proposals + 2 * setting as u32;
        let field = || self.field(Statutes::COLUMN, word, Width::I64, setting.stored_range());
        (word < self.width(Statutes::COLUMN)).then(field)
    }

    /// Where an Ordinance's keepers begin in the row of a trial.
    pub fn first_keeper(&self, ordinance: OrdinanceId) -> u32 {
        self.first_keepers[ordinance.index()]
    }
}

/// The key of the lots by which players choose arguments and things, and make their later picks.
pub fn key_of_choices() -> u64 {
    static KEY: LazyLock<u64> = LazyLock::new(|| rule_key("choices"));
    *KEY
}

/// The key of the shuffle with which a pile begins.
pub fn key_of_pile(scenario: &Scenario, pile: PileId) -> u64 {
    rule_key(&format!("piles.{}", scenario.names.pile(pile).to_lowercase()))
}

/// Whether any player may have to choose more than a target or an exit.
pub fn has_choices(scenario: &Scenario) -> bool {
    let mut lines = scenario.policies.iter().flat_map(|policy| &policy.picks);
    scenario.usables().map(|it| scenario.procedure(it)).any(|it| it.must || !it.takes.is_empty())
        || lines.any(|line| line.choice_of_thing.is_some())
        || scenario
            .cohorts
            .iter()
            .filter_map(|it| it.policy)
            .any(|it| scenario.policies[it.index()].mind.is_some())
}

/// The keys of the rules that can draw luck: those that have a `self`, and those that have none.
fn keys_that_draw(scenario: &Scenario, has_choices: bool) -> [Vec<u32>; 2] {
    let (book, mut keys) = (&scenario.rulebook, [Vec::new(), Vec::new()]);
    let mut add = |has_no_self: bool, key: Option<u64>, footprint: &Footprint| {
        let further = footprint
            .iter()
            .filter_map(|it| if let Effect::DrawsUnder(key) = it { Some(key) } else { None });
        let all = key.filter(|_| footprint.has(Effect::Draws)).into_iter().chain(further);
        keys[usize::from(has_no_self)].extend(all.map(|key| key as u32));
    };
    let mut has_no_self = vec![false; book.lists.len()];
    (scenario.laws.iter().flat_map(|law| law.each_period.into_iter().chain(law.at_start)))
        .chain(scenario.proposals.iter().filter_map(|proposal| proposal.steps))
        .for_each(|list| has_no_self[list] = true);
    for ((list, footprint), has_no_self) in book.lists.iter().zip(&book.of_lists).zip(has_no_self) {
        add(has_no_self, Some(list.key), footprint);
    }
    for combat in &book.combat {
        add(
            false,
            Some(combat.key),
            &Footprint::of_expression(scenario, &combat.formula.expression),
        );
    }
    for condition in
        scenario.policies.iter().flat_map(Policy::lines).filter_map(|line| line.condition.as_ref())
    {
        add(false, None, &Footprint::of_expression(scenario, condition));
    }
    for (id, pile) in (0..).map(PileId).zip(&scenario.piles).filter(|it| it.1.is_shuffled) {
        keys[usize::from(pile.owner != Owner::Player)].push(key_of_pile(scenario, id) as u32);
    }
    keys[0].extend(has_choices.then(|| key_of_choices() as u32));
    let mut minds = scenario
        .cohorts
        .iter()
        .filter_map(|it| scenario.policies[it.policy?.index()].mind.as_ref());
    keys[0].extend(minds.any(|it| it.playouts > 0).then(|| rule_key("search") as u32));
    for keys in &mut keys {
        keys.sort_unstable();
        keys.dedup();
    }
    keys
}

/// Whether later play depends on a column, in a way that the other columns do not settle.
pub fn is_state(column: u8) -> bool {
    ![Notes::COLUMN, Tally::COLUMN, Modifiers::COLUMN, Keepers::COLUMN].contains(&column)
}
