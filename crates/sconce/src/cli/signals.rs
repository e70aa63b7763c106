//! Ctrl-C, and the SIGTERM and SIGHUP that batch queues send.
//!
//! Work that shows its progress is asked for what it has, and a second Ctrl-C ends it. Anything
//! else ends at once, leaving no temporary file. A signal that was ignored stays ignored.

use std::sync::Arc;

use crate::api::{Control, Status};
use crate::native::discard_all_for_exit;

const SIGINT: i32 = 2;

pub(super) fn watch(control: &Arc<Control>) {
    let control = Arc::clone(control);
    let react = move |signal| {
        let is_stoppable = control.progress().1 > 0;
        // A queue may send its signal twice, or both of them, and that must not cost a checkpoint.
        if !is_stoppable || control.stop() && signal == SIGINT {
            discard_all_for_exit();
            #[cfg(unix)]
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            std::process::exit(Status::Interrupted as i32);
        }
    };
    #[cfg(unix)]
    watch_termination(react.clone());
    // This declines if the signal is ignored.
    let _ = ctrlc::try_set_handler(move || react(SIGINT));
}

#[cfg(unix)]
fn watch_termination(react: impl Fn(i32) + Send + 'static) {
    use signal_hook::consts::{SIGHUP, SIGTERM};

    // Where the system does not say which signals are ignored, SIGHUP is left alone for `nohup`.
    let ignored = ignored_signals().unwrap_or(1 << (SIGHUP - 1));
    let watched = [SIGTERM, SIGHUP].into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0);
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(watched) {
        std::thread::spawn(move || signals.forever().for_each(react));
    }
}

/// A bit for each signal, from 1.
#[cfg(unix)]
fn ignored_signals() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(), 16)
        .ok()
}
