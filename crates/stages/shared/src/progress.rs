use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Tells the user something on standard error. If nobody is listening, the work goes on.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// A bar on standard error, drawn only on a terminal and cleared when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    /// For work of a known size; see [`set`](Self::set).
    pub fn new(task: &'static str) -> Self {
        Self::styled(task, "{prefix} {wide_bar} {percent}%, {eta} left")
    }

    /// For work of an unknown size; see [`say`](Self::say).
    pub fn open_ended(task: &'static str) -> Self {
        Self::styled(task, "{prefix} for {elapsed}: {msg}")
    }

    fn styled(task: &'static str, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::no_length().with_style(style).with_prefix(task);
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    /// Keeps the clock running between reports.
    pub fn ticking(self) -> Self {
        self.0.enable_steady_tick(Duration::from_secs(1));
        self
    }

    pub fn say(&self, state: String) {
        self.0.set_message(state);
    }

    pub fn set(&self, done: u64, total: u64) {
        self.0.set_length(total);
        self.0.set_position(done);
        if done == total {
            self.0.finish_and_clear();
        }
    }

    /// A [`note`] that does not tear the bar.
    pub fn note(&self, message: impl Display) {
        self.0.suspend(|| note(message));
    }
}
