//! The result of `duel`.

mod data;
mod page;
mod weights;

use std::io::{self, Write};

use sconce_lab::duel::Duels;
use serde_json::Value;

use crate::{Page, Report};

impl Report for Duels {
    fn page(&self) -> Page {
        page::of(self)
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        data::json(self, out)
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        data::rows(self, row);
    }
}
