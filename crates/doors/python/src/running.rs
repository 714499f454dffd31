//! Runs work without the GIL, and so that Ctrl-C stops it.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{panic, process, thread};

use bronca_task::{Failure, Observer};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::texts::Texts;
use crate::value_error;

/// About how long Ctrl-C goes unheard.
const ATTENTION: Duration = Duration::from_millis(100);
const FIRST_BATCH: usize = 16;
/// What `bronca score` takes at once, and so what bounds a network's memory.
const LARGEST_BATCH: usize = bronca_input::limits::BATCH_ROWS;

/// `None` is all cores.
pub type Threads = Option<NonZeroUsize>;

/// A forked process, such as a worker of `multiprocessing`, inherits pools but not their threads, so
/// rayon's global pool would hang there. These are kept by process.
fn pool(threads: Threads) -> PyResult<Arc<ThreadPool>> {
    static POOLS: Mutex<BTreeMap<(u32, Threads), Arc<ThreadPool>>> = Mutex::new(BTreeMap::new());
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (process::id(), threads);
    if let Some(pool) = pools.get(&key) {
        return Ok(Arc::clone(pool));
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get)).build();
    Ok(Arc::clone(pools.entry(key).or_insert(Arc::new(pool.map_err(value_error)?))))
}

/// The result of `work` for each post of `column`, and `None` for each gap. Batches grow while they
/// are quick, so that any model both fills the cores and hears Ctrl-C.
pub fn for_each_post<T: Send>(
    column: &Bound<'_, PyAny>,
    threads: Threads,
    work: impl Fn(&[&str]) -> PyResult<Vec<T>> + Sync,
) -> PyResult<Vec<Option<T>>> {
    let (py, texts, pool) = (column.py(), Texts::of(column)?, pool(threads)?);
    let rows = texts.rows()?;
    let mut results = Vec::with_capacity(rows.len());
    let mut size = FIRST_BATCH;
    while results.len() < rows.len() {
        let batch = &rows[results.len()..rows.len().min(results.len() + size)];
        let took = py.detach(|| -> PyResult<_> {
            let start = Instant::now();
            let present: Vec<&str> = batch.iter().flatten().copied().collect();
            let mut done = pool.install(|| work(&present))?.into_iter();
            results.extend(batch.iter().map(|row| row.and_then(|_| done.next())));
            Ok(start.elapsed())
        })?;
        py.check_signals()?;
        if took < ATTENTION {
            size = LARGEST_BATCH.min(size * 2);
        }
    }
    Ok(results)
}

/// Links work on other threads to the Python thread that waits for it.
struct Caller {
    has_left: Arc<AtomicBool>,
    notes: mpsc::Sender<String>,
}

impl Observer for Caller {
    fn progress(&self, _: &str, _: u64, _: Option<u64>) -> Result<(), Failure> {
        if self.has_left.load(Ordering::Relaxed) { Err("interrupted".into()) } else { Ok(()) }
    }

    fn note(&self, message: &str) {
        // The caller may have left.
        let _ = self.notes.send(message.to_owned());
    }
}

/// Runs `work` on another thread, since only this one hears signals, and shows its notes at once.
/// Ctrl-C returns at once, and stops the work at its next step.
pub fn observed<T: Send + 'static>(
    py: Python<'_>,
    threads: Threads,
    work: impl FnOnce(&dyn Observer) -> T + Send + 'static,
) -> PyResult<T> {
    let (pool, has_left) = (pool(threads)?, Arc::new(AtomicBool::new(false)));
    let (notes, heard) = mpsc::channel();
    let caller = Caller { has_left: Arc::clone(&has_left), notes };
    let worker = thread::spawn(move || pool.install(|| work(&caller)));
    py.detach(move || {
        loop {
            match heard.recv_timeout(ATTENTION) {
                Ok(note) => tell_user(note),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            Python::attach(|py| py.check_signals())
                .inspect_err(|_| has_left.store(true, Ordering::Relaxed))?;
        }
        Ok(worker.join().unwrap_or_else(|bug| panic::resume_unwind(bug)))
    })
}

/// Through Python's `sys.stderr`, which is the one that a notebook shows.
fn tell_user(note: String) {
    // If nobody is listening, the work goes on.
    let _ = Python::attach(|py| {
        py.import("sys")?.getattr("stderr")?.call_method1("write", (note + "\n",)).map(drop)
    });
}
