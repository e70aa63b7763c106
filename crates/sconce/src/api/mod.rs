//! Every job that Sconce does, as a typed request with a typed answer.
//!
//! The command line, the Python package and the rest of this crate are fronts on this module. A
//! request's fields are the flags of the command of the same name, and all its guards are here.
//! A job reaches files, the clock and entropy only through the [`Host`] that it is given, and
//! plays on the present `rayon` pool.
//!
//! ```
//! use sconce::api::{Host, Input, Job, Request, Sim};
//!
//! let text = "script = 'A attack B'\nplayers = { A = {}, B = {} }\nmeasures.hurt = 'B.health < 15'";
//! let mut sim = Sim::default();
//! sim.file = Input::text(text);
//! sim.playing.seed = Some(7.try_into()?);
//! let typed = sim.answer(&Host::native())?;
//!
//! // The same request, as a program in another language sends it.
//! let json = serde_json::json!({ "file": { "text": text }, "seed": 7 });
//! let sent = Request::from_json("sim", json)?.answer(&Host::native())?;
//! assert_eq!(typed.json(), sent.json());
//! # Ok::<(), sconce::Error>(())
//! ```

mod answer;
mod audience;
mod command;
mod host;
mod in_memory;
mod input;
mod job;
mod jobs;
#[doc(hidden)]
pub mod seat;
mod settings;
mod shared;
mod storage;
mod values;

pub use answer::{Answer, AnyReport, Status};
pub use host::{Host, Listener};
pub use in_memory::InMemory;
pub use input::Input;
pub use job::Job;
pub use jobs::*;
pub use sconce_lab::Control;
pub use sconce_report::Report;
#[cfg(feature = "cli")]
pub(crate) use sconce_report::figures::shell_word;
pub use sconce_scenario::{FileSource, OpenFile};
#[cfg(not(target_family = "wasm"))]
pub(crate) use shared::duel_draft;
pub use shared::{Aim, Fighters, HowMany, Playing};
pub use storage::{Access, Destination, Lock, Output, Storage};
pub use values::{Budget, Count, HalfWidth, Seed, States, Tolerance, Trials};
