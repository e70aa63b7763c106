//! Reads a script and the measures. A line may change the scenario that later lines are read against.

use std::collections::HashSet;
use std::sync::Arc;

use sconce_rules::{PlayerId, grouped, limits};

use crate::amend::{self, Patch};
use crate::build::Built;
use crate::keys::{MeasureKeys, TextOr};
use crate::place::{Locator, Text};
use crate::syntax::{Home, Reader, Scope, Warnings, Wording, never_seen};
use crate::{
    Adoption, Amendment, Command, Effect, Footprint, Measure, Place, Problem, Problems, Scenario,
    Statement, Term, Type, ensure_memory,
};

/// Finds the keys in the file that an `amend from` names.
pub type Patches<'a> = &'a mut dyn FnMut(&str) -> Result<Adoption, Problems>;

/// How many definitions and cohorts the amendments of one script keep, over all their rules.
const MOST_KEPT: usize = 10_000;

/// Reads what is left to read of a scenario that has been built.
pub(crate) fn complete(built: Built, patches: Patches<'_>) -> Result<Scenario, Problems> {
    let Built { mut scenario, mut problems, measures, forced_at_start, script } = built;
    let warnings = Warnings::default();
    let has_no_measures = measures.is_empty();
    let measures = measures.into_iter().filter_map(|(name, keys)| match keys {
        TextOr::Text(text) => Some((name, text, None)),
        TextOr::Table(MeasureKeys { is: Some(text), label }) => Some((name, text, label)),
        TextOr::Table(_) => problems.note(Err(Problem::at(
            &name.place,
            format!("`{}` measures nothing", name.text),
        )
        .fix(
            "give its expression as `is`, like { is = \"Alice.points\", label = \"Her points\" }",
        ))),
    });
    let measures: Vec<_> = measures.collect();
    let mut readings: Vec<Vec<_>> = measures.iter().map(|_| Vec::new()).collect();
    let mut measure = |scenario: &Scenario| {
        for ((_, text, _), readings) in measures.iter().zip(&mut readings) {
            readings.push(read_measure(Reader::new(scenario, &warnings), text));
        }
    };
    if let Some(text) = &forced_at_start {
        let forced = read(text, &scenario, &mut no_patches, None, &warnings, &mut problems);
        for other in forced.iter().filter(|it| !matches!(it.command, Command::Dice(_))) {
            let problem =
                Problem::at(&other.place, "only `dice` and `lot` can come before the start");
            problems.push(problem.fix("move this line to the script"));
        }
        scenario.forced_at_start = forced;
    }
    let script = match &script {
        Some(text) => read(text, &scenario, patches, Some(&mut measure), &warnings, &mut problems),
        None => {
            measure(&scenario);
            Vec::new()
        }
    };
    for ((name, _, label), readings) in measures.into_iter().zip(readings) {
        // The last rules under which it can be read say what it is.
        match readings.iter().flatten().last().map(|term| term.kind) {
            Some(kind) => {
                let expressions =
                    readings.into_iter().map(|term| term.ok().filter(|term| term.kind == kind));
                let expressions =
                    expressions.map(|term| term.map(|term| term.expression)).collect();
                let label = label.map(|label| label.text);
                scenario.measures.push(Measure {
                    name: name.text,
                    label,
                    expressions,
                    kind,
                    judging: Default::default(),
                });
            }
            None => readings
                .into_iter()
                .next_back()
                .into_iter()
                .for_each(|last| drop(problems.note(last))),
        }
    }
    if has_no_measures && scenario.can_be_won() {
        let amendments = script.iter().filter(|it| matches!(it.command, Command::Amend(_))).count();
        scenario.measures = scenario.measures_of_winning(amendments + 1);
    }
    scenario.script = script;
    scenario.warnings.extend(warnings.into_inner());
    // A text is read again for each use, if it is a formula or a procedure.
    let mut seen = HashSet::new();
    scenario.warnings.retain(|warning| {
        let place =
            warning.place.as_ref().map(|place| (Arc::as_ptr(&place.source), place.span.clone()));
        seen.insert((place, warning.cause.clone()))
    });
    if let Some(more @ 1..) = scenario.warnings.len().checked_sub(Problems::MOST) {
        scenario.warnings.truncate(Problems::MOST);
        scenario.warnings.push(Problem::new(format!("{} more are not shown", grouped(more))));
    }
    problems.or(scenario)
}

fn read_measure(reader: Reader<'_>, text: &Text) -> Result<Term, Problem> {
    let term = reader.term(text, Scope::without_self(Home::Script))?;
    if !matches!(term.kind, Type::Number | Type::Flag) {
        return Err(Problem::at(&text.place, "a measure must be a number, or true or false")
            .fix("compare the name with another, like `Alice.room == Hall`"));
    }
    Ok(term)
}

/// Reads the statements of `text`. `each_stage` is shown the scenario as it is just before each
/// amendment, and at the end.
fn read(
    text: &Text,
    first: &Scenario,
    patches: Patches<'_>,
    mut each_stage: Option<&mut dyn FnMut(&Scenario)>,
    warnings: &Warnings,
    problems: &mut Problems,
) -> Vec<Statement> {
    let (locator, mut changed, mut kept) = (Locator::new(text), None::<Arc<Scenario>>, 0);
    let Some(mut statements) = problems.note(room_for_statements(text)) else { return Vec::new() };
    let (mut start, mut period) = (0, 1_u64);
    for line in text.text.split('\n') {
        let line = start..start + line.len();
        start = line.end + 1;
        let scenario = changed.as_deref().unwrap_or(first);
        let reader = Reader::new(scenario, warnings);
        let read = (!problems.is_full()).then(|| reader.statement(&text.text, line, &locator));
        let Some((wording, span)) = read.and_then(|read| problems.note(read)).flatten() else {
            continue;
        };
        let (mut said, place) = (text.text[span.clone()].to_owned(), locator.place(span));
        let amend = |patch: Patch, adopts| {
            let amendment = patch.apply(scenario, &place)?;
            Ok(Command::Amend(Arc::new(Amendment { adopts, ..amendment })))
        };
        let mut command = match wording {
            Wording::Command(command) => Ok(command),
            Wording::Join(name, keys) => {
                amend::join(scenario, &name, &keys).map(|new| Command::Join(new.into()))
            }
            Wording::Amend(keys) => {
                Patch::of_keys(&keys).and_then(|patch| amend(patch, Vec::new()))
            }
            Wording::AmendFrom(file) => patches(&file.text).and_then(|file| {
                let (marks, patch) = (file.marks(), file.into_patch(scenario));
                said = format!("amend {}", patch.to_keys());
                amend(patch, marks)
            }),
        };
        match &mut command {
            Ok(Command::Next(periods)) if period <= limits::PERIODS.into() => {
                period += u64::from(*periods);
                if period > limits::PERIODS.into() {
                    let problem = Problem::past_limit("periods in one game", limits::PERIODS);
                    problems.push(problem.placed(&place).fix("play fewer"));
                }
            }
            Ok(Command::Amend(amendment)) => {
                each_stage.iter_mut().for_each(|show| show(scenario));
                let amended = amendment.applied_to(scenario);
                if kept > MOST_KEPT {
                    Arc::make_mut(amendment).kept = None;
                }
                kept += amended.cohorts.len() + amended.definition_count();
                changed = Some(amended);
            }
            // A copy takes time for each player, so none is made after the last line.
            Ok(command)
                if command.changes_scenario()
                    && (start < text.text.trim_end().len() || each_stage.is_some()) =>
            {
                Scenario::follow(changed.get_or_insert_with(|| Arc::new(first.clone())), command);
            }
            _ => {}
        }
        match command {
            Ok(command) => statements.push(Statement { command, text: said, place }),
            // Later lines may need the names that this one would have brought in.
            Err(found) => {
                for problem in found.as_slice().iter().cloned() {
                    problems
                        .push(Problem { place: problem.place.or(Some(place.clone())), ..problem });
                }
                return statements;
            }
        }
    }
    each_stage.into_iter().for_each(|show| show(changed.as_deref().unwrap_or(first)));
    statements
}

fn room_for_statements(text: &Text) -> Result<Vec<Statement>, Problem> {
    /// For a statement's own text, and the nodes of an expression.
    const PER_BYTE: usize = 16;
    let lines =
        text.text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let (count, bytes) = lines.fold((0, 0), |(count, bytes), line| (count + 1, bytes + line.len()));
    ensure_memory(count * size_of::<Statement>() + bytes * PER_BYTE, || "this script".to_owned())
        .map_err(|problem| problem.placed(&text.place))?;
    Ok(Vec::with_capacity(count))
}

/// The files that the `amend from` lines of a script name.
pub(crate) fn patch_files(script: &Text) -> Vec<Text> {
    let (locator, nothing, warnings) =
        (Locator::new(script), Scenario::default(), Warnings::default());
    let (reader, mut start) = (Reader::new(&nothing, &warnings), 0);
    let files = script.text.split('\n').filter_map(|line| {
        let span = start..start + line.len();
        start = span.end + 1;
        line.trim_start().get(..5).filter(|word| word.eq_ignore_ascii_case("amend"))?;
        match reader.statement(&script.text, span, &locator) {
            Ok(Some((Wording::AmendFrom(file), _))) => Some(file),
            _ => None,
        }
    });
    files.collect()
}

pub(crate) fn no_patches(file: &str) -> Result<Adoption, Problems> {
    Err(Problem::new(format!("there is no way to read `{file}` from here"))
        .fix("give its keys on the line, like `amend rules.dice=2, talismans.Lamp={price=5}`")
        .into())
}

fn typed(place: &Place) -> Text {
    Text { text: place.text().to_owned(), place: place.clone() }
}

impl Scenario {
    /// Reads more statements for this scenario's game.
    pub fn parse_script(&self, place: &Place) -> Result<Vec<Statement>, Problems> {
        self.parse_script_with(place, &mut no_patches)
    }

    /// The same, for statements that may `amend from` a file.
    pub fn parse_script_with(
        &self,
        place: &Place,
        patches: Patches<'_>,
    ) -> Result<Vec<Statement>, Problems> {
        self.more_statements(&typed(place), patches)
    }

    pub(crate) fn more_statements(
        &self,
        text: &Text,
        patches: Patches<'_>,
    ) -> Result<Vec<Statement>, Problems> {
        let mut problems = Problems::default();
        let statements = read(text, self, patches, None, &Warnings::default(), &mut problems);
        problems.or(statements)
    }

    /// Reads an expression about this scenario's game.
    pub fn parse_expression(&self, place: &Place) -> Result<Term, Problem> {
        self.reading(|reader| reader.term(&typed(place), Scope::without_self(Home::Script)))
    }

    /// Reads a measure, for the rules as they now are.
    pub fn parse_measure(&self, name: &str, place: &Place) -> Result<Measure, Problem> {
        let term = self.reading(|reader| read_measure(reader, &typed(place)))?;
        let mut expressions = vec![None; self.history.amendments];
        expressions.push(Some(term.expression));
        Ok(Measure {
            name: name.to_owned(),
            label: None,
            expressions: expressions.into(),
            kind: term.kind,
            judging: Default::default(),
        })
    }

    /// Reads an expression whose bare fields are those of some player, as in a policy.
    pub fn parse_own_expression(&self, place: &Place) -> Result<Term, Problem> {
        self.reading(|reader| reader.term(&typed(place), Scope::own(Home::Script, &[])))
    }

    /// The same for what that player observes. What they do not see has no value, and it is an error
    /// if they never could.
    pub fn parse_observation(&self, place: &Place) -> Result<Term, Problem> {
        let (mut scope, warnings) = (Scope::own(Home::Script, &[]), Warnings::default());
        scope.keeps_secrets = true;
        let term = Reader::new(self, &warnings).term(&typed(place), scope)?;
        match warnings.borrow().iter().find_map(never_seen) {
            Some(name) => Err(Problem::at(place, format!("the player does not see {name}"))
                .fix("observe only what they see, or change its `seen_by`")),
            None => Ok(term),
        }
    }

    /// Reads a list of players, with names written as in a script.
    pub fn parse_players(&self, place: &Place) -> Result<Vec<PlayerId>, Problem> {
        self.reading(|reader| reader.players(&typed(place)))
    }

    fn reading<T>(&self, read: impl FnOnce(Reader<'_>) -> T) -> T {
        read(Reader::new(self, &Warnings::default()))
    }

    fn definition_count(&self) -> usize {
        let tables = self.document.values().filter_map(|entry| entry.node.table());
        tables.map(|table| table.len()).sum()
    }

    /// The scenario as each amendment of its script leaves it.
    pub fn after_each_amendment(&self) -> Vec<Arc<Self>> {
        let (mut present, mut amended) = (None, Vec::new());
        for command in self.script.iter().map(|it| &it.command).filter(|it| it.changes_scenario()) {
            let present = present.get_or_insert_with(|| Arc::new(self.clone()));
            Self::follow(present, command);
            amended.extend(matches!(command, Command::Amend(_)).then(|| Arc::clone(present)));
        }
        amended
    }

    /// Makes `scenario` what it is after `command`.
    pub fn follow(scenario: &mut Arc<Self>, command: &Command) {
        match command {
            Command::Join(newcomer) => Arc::make_mut(scenario).admit(newcomer),
            Command::Leave(player) => drop(Arc::make_mut(scenario).history.left.insert(*player)),
            Command::Amend(amendment) => *scenario = amendment.applied_to(scenario),
            Command::Do(steps)
                if Footprint::of_steps(scenario, steps).has(Effect::TimesStatuses) =>
            {
                Arc::make_mut(scenario).history.has_timed_a_status = true
            }
            _ => {}
        }
    }
}
