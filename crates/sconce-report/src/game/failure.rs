//! Why a run failed.

use sconce_rules::{Keyword, limits};
use sconce_scenario::{Problem, Scenario, quoted};
use sconce_world::{Failure, Fault};

use super::wording::{Wording, plain};

pub fn explain(scenario: &Scenario, failure: &Failure) -> Problem {
    let words = Wording(scenario);
    let listed = |faces: &[u32]| faces.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
    let problem = match &failure.fault {
        Fault::False(terms) => {
            let sides = terms.iter().map(|(text, reading)| {
                let value = plain(words.reading(*reading));
                if text.trim_matches('"') == value {
                    format!("the other side is {value}")
                } else {
                    format!("{text} is {value}")
                }
            });
            let sides: Vec<_> = sides.collect();
            Problem::new(format!("this expectation is false: {}", sides.join(", and ")))
        }
        Fault::Refused { player, order, reason, marked } => {
            let (refusal, reason) =
                (words.refusal(*player, *order, *reason), reason.refusal.word());
            let instead =
                marked.map(|marked| format!(", not `{}`", marked.word())).unwrap_or_default();
            Problem::new(format!("refused as `{reason}`{instead}. {refusal}"))
                .fix(format!("if that is meant, end the line with `=> refused {reason}`"))
        }
        Fault::WentThrough => Problem::new("this is marked as refused, but it went through")
            .fix("if that is meant, remove the mark"),
        Fault::Misfit { player, faces, dice } if let Some(drawer) = player.drawer() => {
            let (place, drawer) = (listed(faces), words.player(drawer));
            Problem::new(format!("the forced lot {place} does not fit {drawer}'s draw"))
                .fix(format!("give a place from 1 to {}", dice.sides))
        }
        Fault::Unused { player, faces } if let Some(drawer) = player.drawer() => {
            let (place, drawer) = (listed(faces), words.player(drawer));
            Problem::new(format!("{drawer}'s forced lot {place} was left unused"))
                .fix("remove it, or add the rule that draws it")
        }
        Fault::Misfit { player, faces, dice } => Problem::new(format!(
            "the forced roll {} does not fit {}'s {dice}",
            listed(faces),
            words.player(*player)
        ))
        .fix(format!(
            "give {} faces from 1 to {}; a low or full meter changes the sides",
            dice.count, dice.sides
        )),
        Fault::Unused { player, faces } => Problem::new(format!(
            "{}'s forced roll {} was left unused",
            words.player(*player),
            listed(faces)
        ))
        .fix("remove it, or add the exchange, check or rule that draws it"),
        Fault::TooManyPeriods => {
            Problem::past_limit("periods in one game", limits::PERIODS).fix("play fewer")
        }
        Fault::Runaway(problem) | Fault::Unamendable(problem) | Fault::WrongAnswer(problem) => {
            problem.clone()
        }
        Fault::Unanswered(question) => {
            let player = words.player(question.player);
            Problem::new(format!(
                "{player} is asked for `{}`, and has no answer",
                scenario.names.ordinance(question.ordinance)
            ))
            .fix(format!(
                "first write `answer {}` and one of these: {}{}",
                quoted(&player),
                question.answers[..question.answers.len().min(20)].join("; "),
                if question.answers.len() > 20 { "; …" } else { "" }
            ))
        }
        Fault::Stopped => Problem::new("the game was interrupted here"),
    };
    Problem { place: failure.place.clone(), ..problem }
}
