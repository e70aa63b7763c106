//! The progress bar of long work.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use sconce_lab::Control;
use sconce_rules::grouped;

/// Work that is quicker than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// Draws the progress of `work` on standard error, if that is a terminal.
pub fn with_bar<R>(control: &Control, work: impl FnOnce() -> R) -> R {
    std::thread::scope(|scope| {
        let (working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let goes_on = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !goes_on(PATIENCE) {
                return;
            }
            let bar = ProgressBar::no_length().with_style(style());
            while goes_on(TICK) {
                let (done, total) = control.progress();
                if total == 0 {
                    continue;
                }
                let is_new_stage = bar.length().is_none() || done < bar.position();
                bar.update(|state| {
                    state.set_len(total.max(done));
                    state.set_pos(done);
                });
                if is_new_stage {
                    bar.reset_eta();
                }
            }
            bar.finish_and_clear();
        });
        let result = work();
        drop(working);
        result
    })
}

fn style() -> ProgressStyle {
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = out.write_str(&grouped(state.per_sec().round() as u64));
    };
    // Short of the last column, or the terminal's echo of Ctrl-C would wrap and strand the bar.
    ProgressStyle::with_template("{bar:20} {human_pos} of {human_len}, {rate} a second, {eta} left")
        .expect("the template is valid")
        .with_key("rate", rate)
}
