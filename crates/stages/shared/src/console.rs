//! The observer of every command: it shows work on standard error, and keeps checkpoints as files.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bronca_artifact::{Origin, Savepoint};
use bronca_table::Table;
use bronca_task::{Failure, Observer};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Where no bar can be drawn, as in a log file, long work writes a line this often.
const LINE_EVERY: Duration = Duration::from_secs(5);

/// Tells the user something on standard error. If nobody is listening, the work goes on.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub struct Console {
    /// The savepoint of the whole work, if it keeps checkpoints.
    whole: Option<Savepoint>,
    draws_bar: bool,
    state: Mutex<State>,
}

struct State {
    bar: Option<ProgressBar>,
    last_line: Instant,
    /// The savepoint of the part in hand.
    part: Option<Savepoint>,
    kept: Vec<(Savepoint, &'static str)>,
}

impl Default for Console {
    /// Keeps no checkpoint.
    fn default() -> Self {
        let state = State { bar: None, last_line: Instant::now(), part: None, kept: Vec::new() };
        Self { whole: None, draws_bar: true, state: Mutex::new(state) }
    }
}

impl Console {
    /// Keeps checkpoints beside `out`, for a later run with the same origin to go on from.
    pub fn resumable(out: &Path, origin: &Origin) -> Self {
        Self { whole: Some(Savepoint::beside(out, origin)), ..Self::default() }
    }

    /// For work whose results go to the same terminal, and would tear a bar.
    pub fn in_lines() -> Self {
        Self { draws_bar: false, ..Self::default() }
    }

    /// Call this once the work's result is safe.
    pub fn discard_checkpoints(self) {
        self.state().kept.iter().for_each(|(savepoint, kind)| savepoint.discard(kind));
    }

    /// Progress, for work that nothing cancels.
    pub fn show(&self, work: &str, done: u64, total: Option<u64>) {
        let mut state = self.state();
        state.bar.take_if(|bar| bar.length() != total || total == Some(done));
        if total == Some(done) {
            return;
        }
        let bar = state.bar.get_or_insert_with(|| self.bar(total));
        if !bar.is_hidden() {
            bar.set_prefix(work.to_owned());
            bar.set_position(done);
        } else if state.last_line.elapsed() >= LINE_EVERY {
            state.last_line = Instant::now();
            let of_total = total.map_or(String::new(), |total| format!(" of {total}"));
            note(format!("{work}: {done}{of_total} done"));
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// It is drawn only on a terminal, and cleared when dropped.
    fn bar(&self, total: Option<u64>) -> ProgressBar {
        let template = match total {
            Some(_) => "{prefix} {wide_bar} {percent}%, {eta} left",
            None => "{prefix}: {pos} done in {elapsed}",
        };
        let target = match self.draws_bar {
            true => ProgressDrawTarget::stderr(),
            false => ProgressDrawTarget::hidden(),
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::with_draw_target(total, target).with_style(style);
        bar.with_finish(ProgressFinish::AndClear)
    }

    fn savepoint(&self, kind: &'static str) -> Option<Savepoint> {
        let mut state = self.state();
        let savepoint = state.part.as_ref().or(self.whole.as_ref())?.clone();
        state.kept.push((savepoint.clone(), kind));
        Some(savepoint)
    }
}

impl Observer for Console {
    fn begin(&self, part: &str) {
        self.note(&format!("training {part}"));
        self.state().part = self.whole.as_ref().map(|whole| whole.of_part(part));
    }

    fn progress(&self, work: &str, done: u64, total: Option<u64>) -> Result<(), Failure> {
        self.show(work, done, total);
        Ok(())
    }

    fn note(&self, message: &str) {
        match &self.state().bar {
            Some(bar) => bar.suspend(|| note(message)),
            None => note(message),
        }
    }

    fn save(
        &self,
        kind: &'static str,
        state: &dyn Fn() -> Result<Table, Failure>,
    ) -> Result<(), Failure> {
        let Some(savepoint) = self.savepoint(kind) else { return Ok(()) };
        Ok(savepoint.save(kind, &state()?)?)
    }

    fn saved(&self, kind: &'static str) -> Option<Table> {
        let savepoint = self.savepoint(kind)?;
        let state = savepoint.load(kind)?;
        self.note(&format!("resuming from {}", savepoint.path(kind).display()));
        Some(state)
    }
}
