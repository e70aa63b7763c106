//! What every request has in common.

use sconce_report::Report;
use sconce_scenario::{Place, Problem, Source};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::answer::Answer;
use super::host::Host;
use crate::Error;

/// A request. Its default is the command without any flags.
pub trait Job: Default + Serialize + DeserializeOwned {
    /// The type of its result.
    type Report: Report + Send + 'static;

    /// Checks the request and does the work.
    fn answer(&self, host: &Host) -> Result<Answer<Self::Report>, Error>;
}

/// Reads a request from a JSON object, in which `null` leaves a field out.
pub(super) fn from_json<J: Job>(json: Value) -> Result<J, Problem> {
    let Value::Object(mut given) = json else {
        return Err(Problem::new("a request is a JSON object").fix("give one, like {\"seed\": 7}"));
    };
    given.retain(|_, value| !value.is_null());
    let known = fields(&J::default());
    // Each field is tried alone, because serde names neither a wrong nor an unknown one inside a
    // flattened group.
    for (key, value) in &given {
        if !known.contains_key(key) {
            let place = Place::whole(&Source::new("request", key));
            return Err(Problem::unknown(&place, "field", key, known.keys().map(String::as_str)));
        }
        J::deserialize(Value::from_iter([(key, value.clone())]))
            .map_err(|error| Problem::new(format!("invalid value {value} for `{key}`: {error}")))?;
    }
    J::deserialize(Value::Object(given)).map_err(|error| Problem::new(error.to_string()))
}

/// A request that holds something which JSON cannot has no fields to show.
pub(super) fn fields(request: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(request) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}

/// A field of a request: its name on the command line, and whether it was given.
pub(super) type Flag = (&'static str, bool);

pub(super) fn exclusive((one, has_one): Flag, (other, has_other): Flag) -> Result<(), Problem> {
    if has_one && has_other {
        return Err(Problem::new(format!("{one} cannot be used with {other}")).fix("leave one out"));
    }
    Ok(())
}

pub(super) fn requires((one, has_one): Flag, (other, has_other): Flag) -> Result<(), Problem> {
    if has_one && !has_other {
        return Err(Problem::new(format!("{other} is required with {one}"))
            .fix(format!("add {other}, or leave {one} out")));
    }
    Ok(())
}
