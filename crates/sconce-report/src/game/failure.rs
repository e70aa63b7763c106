//! Why a run failed.

use sconce_rules::{Keyword, limits};
use sconce_scenario::{Directory, Problem};
use sconce_world::{Failure, Fault};
use serde_json::Value;

use super::wording::Wording;

pub fn explain(names: &Directory, failure: &Failure) -> Problem {
    let words = Wording(names);
    let listed = |faces: &[u32]| faces.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
    let problem = match &failure.fault {
        Fault::False(terms) => {
            let sides = terms.iter().map(|(text, reading)| {
                let value = match words.reading(*reading) {
                    Value::String(name) => name,
                    Value::Null => "none".to_owned(),
                    other => other.to_string(),
                };
                if text.trim_matches('"') == value {
                    format!("the other side is {value}")
                } else {
                    format!("{text} is {value}")
                }
            });
            let sides: Vec<_> = sides.collect();
            Problem::new(format!("this expectation is false: {}", sides.join(", and ")))
        }
        Fault::Refused { player, order, reason, opponent, marked } => {
            let (refusal, reason) =
                (words.refusal(*player, *order, *reason, *opponent), reason.word());
            let instead =
                marked.map(|marked| format!(", not `{}`", marked.word())).unwrap_or_default();
            Problem::new(format!("refused as `{reason}`{instead}. {refusal}"))
                .fix(format!("if that is meant, end the line with `=> refused {reason}`"))
        }
        Fault::WentThrough => Problem::new("this is marked as refused, but it went through")
            .fix("if that is meant, remove the mark"),
        Fault::Misfit { player, faces, dice } => Problem::new(format!(
            "the forced roll {} does not fit {}'s {dice}",
            listed(faces),
            names.player(*player)
        ))
        .fix(format!(
            "give {} faces from 1 to {}; a low or full meter changes the sides",
            dice.count, dice.sides
        )),
        Fault::Unused { player, faces } => Problem::new(format!(
            "{}'s forced roll {} was left unused",
            names.player(*player),
            listed(faces)
        ))
        .fix("remove it, or add the exchange or check that draws it"),
        Fault::TooManyPeriods => {
            Problem::past_limit("periods in one game", limits::PERIODS).fix("play fewer")
        }
        Fault::Stopped => Problem::new("the game was interrupted here"),
    };
    Problem { place: failure.place.clone(), ..problem }
}
