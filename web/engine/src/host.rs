//! A worker as the host of a job.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use sconce::api::{Control, Host, InMemory, Listener};
use sconce_world::Game;
use wasm_bindgen::prelude::*;

use crate::scenes::Scenes;

/// The most that one game may take. Every worker of a study holds a game of its own.
const MEMORY: u64 = 128 << 20;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &mut [u8]);
    #[wasm_bindgen(js_namespace = console)]
    fn error(message: &str);
    /// Tells whether the work is to stop.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(done: f64, total: f64) -> bool;
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| error(&panic.to_string())));
    sconce_scenario::watch_memory(|| Some(MEMORY));
}

fn watch(control: &Control) {
    let (done, total) = control.progress();
    if report_progress(done as f64, total as f64) {
        control.stop();
    }
}

fn clock() -> Duration {
    Duration::from_secs_f64(now() / 1e3)
}

fn entropy() -> [u8; 32] {
    let mut bytes = [0; 32];
    fill_randomly(&mut bytes);
    bytes
}

/// What a job has said besides its report.
#[derive(Default)]
pub struct Heard {
    pub remarks: Vec<String>,
    pub scenes: Option<Scenes>,
}

struct Recorder(Mutex<Heard>);

impl Recorder {
    fn heard(&self) -> MutexGuard<'_, Heard> {
        self.0.lock().expect("a panic ends the worker")
    }
}

impl Listener for Recorder {
    fn remark(&self, remark: &str) {
        self.heard().remarks.push(remark.to_owned());
    }

    fn wants_story(&self) -> bool {
        self.heard().scenes.is_some()
    }

    fn story(&self, line: &str) -> ControlFlow<()> {
        self.heard().scenes.iter_mut().for_each(|scenes| scenes.tell(line));
        ControlFlow::Continue(())
    }

    fn watch(&self, game: &mut Game) {
        self.heard().scenes.iter_mut().for_each(|scenes| scenes.add(game));
    }
}

/// A host for one job, and what it has heard.
pub struct Hearing {
    pub host: Host,
    recorder: Arc<Recorder>,
}

impl Hearing {
    pub fn new(files: &InMemory, keeps_scenes: bool) -> Self {
        let heard = Heard { scenes: keeps_scenes.then(Scenes::default), ..Heard::default() };
        let recorder = Arc::new(Recorder(heard.into()));
        let mut host = Host::new(Arc::new(files.clone()), entropy, clock);
        host.keeps_story = keeps_scenes;
        host.listener = recorder.clone();
        host.control = Arc::new(Control::with_clock(clock).watched_by(watch));
        Self { host, recorder }
    }

    pub fn heard(&self) -> MutexGuard<'_, Heard> {
        self.recorder.heard()
    }
}
