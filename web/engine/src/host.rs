//! A worker as the host of a job.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use sconce::api::{Answer, Control, Host, InMemory, Listener, Request};
use sconce_world::Game;
use wasm_bindgen::prelude::*;

use crate::crew::Workers;
use crate::reply;
use crate::scenes::Scenes;
use crate::sequel::Sequel;

/// The most that one game may take. Every worker holds a game of its own.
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
    #[wasm_bindgen(js_name = wantsReply)]
    fn wants_reply(is_before_a_search: bool) -> bool;
    #[wasm_bindgen(js_name = reportReply)]
    fn report_reply(so_far: &str);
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

struct Recorder {
    heard: Mutex<Heard>,
    request: Option<Arc<Request>>,
    control: Arc<Control>,
}

impl Recorder {
    fn heard(&self) -> MutexGuard<'_, Heard> {
        self.heard.lock().expect("a panic ends the worker")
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
        self.control.stand_at(game.read(|it| it.period()).saturating_sub(1).into(), 0);
    }

    fn offer(&self, so_far: &dyn Fn() -> Option<Answer>, is_before_a_search: bool) {
        let wanted = self.request.as_ref().filter(|_| wants_reply(is_before_a_search));
        if let Some((request, answer)) = wanted.and_then(|it| Some((it, so_far()?))) {
            report_reply(&reply::json(&answer, request, &self.heard(), &Sequel::default()));
        }
    }
}

/// A host for one job, and what it has heard.
pub struct Hearing {
    pub host: Host,
    recorder: Arc<Recorder>,
}

impl Hearing {
    /// A game in which the visitor has a seat has no `request`.
    pub fn new(files: &InMemory, request: Option<Arc<Request>>, workers: usize) -> Self {
        let keeps_scenes = matches!(request.as_deref(), Some(Request::Run(_) | Request::Replay(_)));
        let heard = Heard { scenes: keeps_scenes.then(Scenes::default), ..Heard::default() };
        let alone = Control::with_clock(clock).watched_by(watch);
        let control = Arc::new(if workers > 1 { alone.in_crew(Workers(workers)) } else { alone });
        let mut host = Host::new(Arc::new(files.clone()), entropy, clock);
        host.control = Arc::clone(&control);
        let recorder = Arc::new(Recorder { heard: heard.into(), request, control });
        host.keeps_story = keeps_scenes;
        host.listener = recorder.clone();
        Self { host, recorder }
    }

    pub fn heard(&self) -> MutexGuard<'_, Heard> {
        self.recorder.heard()
    }
}
