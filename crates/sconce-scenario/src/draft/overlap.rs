//! Overrides that set one key twice, however they spell it.

use super::{Draft, duel};
use crate::{Override, Problem, plain};

impl Draft {
    /// The later of two such overrides would undo the earlier, and a sweep would show a false effect.
    pub(super) fn refuse_overlaps(&self, overrides: &[Override]) -> Result<(), Problem> {
        if overrides.len() < 2 {
            return Ok(());
        }
        let mut taken: Vec<(Vec<String>, &str)> = Vec::new();
        for set in overrides {
            let paths = self.paths_set_by(set)?;
            let overlaps =
                |one: &[String]| paths.iter().any(|it| it.starts_with(one) || one.starts_with(it));
            if let Some((_, earlier)) = taken.iter().find(|(path, _)| overlaps(path)) {
                let cause =
                    format!("one key is varied twice, as `{earlier}` and as `{}`", set.key());
                return Err(
                    Problem::at(&set.path[0].place, cause).fix("list all its values in one flag")
                );
            }
            taken.extend(paths.into_iter().map(|path| (path, set.key())));
        }
        Ok(())
    }

    /// The path of each value that an override gives, in one spelling.
    fn paths_set_by(&self, set: &Override) -> Result<Vec<Vec<String>>, Problem> {
        if let Some(inner) = set.entries() {
            let paths = inner.map(|inner| self.paths_set_by(&inner));
            return Ok(paths.collect::<Result<Vec<_>, _>>()?.concat());
        }
        if self.is_duel && duel::names_a_fighter(set) {
            return Ok(Vec::new());
        }
        let mut path = self.in_full(set)?.spelt_as_in(&self.document).folded();
        if path[0] == "players" && self.roster.is_some() {
            path = path.iter().map(|key| plain(key).into_owned()).collect();
        }
        // `would.gain_health` is also `would.gain.health`, and `forbid.level_up` is `forbid.level-up`.
        if path.len() > 3 && ["on", "would", "forbid"].contains(&path[2].as_str()) {
            let event = path.split_off(3).join("_").replace(['.', '-'], "_");
            path.push(event);
        }
        Ok(vec![path])
    }
}
