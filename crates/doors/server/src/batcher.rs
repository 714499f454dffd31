//! Runs the posts of concurrent requests through a model together.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use bronca_stage::note;
use bronca_task::{Failure, Observer};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use tokio::sync::oneshot;

/// What an empty post counts for, so that a batch's posts are bounded too.
const POST_OVERHEAD: usize = 16;

/// The model gave an error, which went to the log.
#[derive(Debug, PartialEq)]
pub struct BatchFailed;

struct Job<T> {
    texts: Vec<String>,
    bytes: usize,
    reply: oneshot::Sender<Vec<T>>,
}

/// A thread that takes whatever arrived during its last batch as its next one. It never waits for a
/// batch to fill, so a lone request pays nothing.
pub struct Batcher<T> {
    jobs: mpsc::Sender<Job<T>>,
    batch_bytes: usize,
    /// Its own, so that its batches never queue behind another batcher's.
    _threads: ThreadPool,
}

impl<T: Send + 'static> Batcher<T> {
    /// `work` gives one result for each text. A batch takes no more jobs past `batch_bytes`.
    pub fn start<E: Display>(
        batch_bytes: usize,
        mut work: impl FnMut(&[&str], &dyn Observer) -> Result<Vec<T>, E> + Send + 'static,
    ) -> Result<Self, ThreadPoolBuildError> {
        let (jobs, waiting) = mpsc::channel();
        let threads = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build()?;
        threads.spawn(move || {
            while let Some(batch) = next_batch(&waiting, batch_bytes) {
                answer(batch, &mut work);
            }
        });
        Ok(Self { jobs, batch_bytes, _threads: threads })
    }

    /// A large request queues a part at a time: small ones pass between its parts, and the rest is
    /// never run if it is dropped.
    pub async fn run(&self, texts: &[impl AsRef<str>]) -> Result<Vec<T>, BatchFailed> {
        let mut results = Vec::with_capacity(texts.len());
        while results.len() < texts.len() {
            let (reply, replied) = oneshot::channel();
            let mut job = Job { texts: Vec::new(), bytes: 0, reply };
            for text in &texts[results.len()..] {
                job.bytes += text.as_ref().len() + POST_OVERHEAD;
                job.texts.push(text.as_ref().to_owned());
                if job.bytes >= self.batch_bytes {
                    break;
                }
            }
            self.jobs.send(job).map_err(|_| BatchFailed)?;
            results.extend(replied.await.map_err(|_| BatchFailed)?);
        }
        Ok(results)
    }
}

/// Batchers for one kind of work, so that no request waits for a much longer one.
pub struct Lanes<T> {
    short: Batcher<T>,
    long: Batcher<T>,
    /// For a post that is more than a batch. It has no parts for others to pass between.
    huge: Batcher<T>,
    short_bytes: usize,
}

impl<T: Send + 'static> Lanes<T> {
    pub fn start<E: Display>(
        short_bytes: usize,
        batch_bytes: usize,
        work: impl FnMut(&[&str], &dyn Observer) -> Result<Vec<T>, E> + Clone + Send + 'static,
    ) -> Result<Self, ThreadPoolBuildError> {
        let lane = || Batcher::start(batch_bytes, work.clone());
        Ok(Self { short: lane()?, long: lane()?, huge: lane()?, short_bytes })
    }

    pub async fn run(&self, texts: &[impl AsRef<str>]) -> Result<Vec<T>, BatchFailed> {
        let mut sizes = texts.iter().map(|text| text.as_ref().len() + POST_OVERHEAD);
        let lane = if sizes.clone().sum::<usize>() <= self.short_bytes {
            &self.short
        } else if sizes.all(|bytes| bytes <= self.long.batch_bytes) {
            &self.long
        } else {
            &self.huge
        };
        lane.run(texts).await
    }
}

fn next_batch<T>(waiting: &mpsc::Receiver<Job<T>>, batch_bytes: usize) -> Option<Vec<Job<T>>> {
    let is_awaited = |job: &Job<T>| !job.reply.is_closed();
    let first = waiting.iter().find(is_awaited)?;
    let mut bytes = first.bytes;
    let mut batch = vec![first];
    while bytes < batch_bytes
        && let Some(job) = waiting.try_iter().find(is_awaited)
    {
        bytes += job.bytes;
        batch.push(job);
    }
    Some(batch)
}

/// Stops a batch's work once all of its requests have timed out, or their clients have left.
struct Awaited<'a, T>(&'a [Job<T>]);

impl<T> Awaited<'_, T> {
    fn is_abandoned(&self) -> bool {
        self.0.iter().all(|job| job.reply.is_closed())
    }
}

impl<T: Send> Observer for Awaited<'_, T> {
    fn progress(&self, _: &str, _: u64, _: Option<u64>) -> Result<(), Failure> {
        if self.is_abandoned() { Err("nobody waits for the answer".into()) } else { Ok(()) }
    }
}

/// On a failure the jobs are dropped, which is how their requests hear of it.
fn answer<T: Send, E: Display>(
    batch: Vec<Job<T>>,
    work: &mut impl FnMut(&[&str], &dyn Observer) -> Result<Vec<T>, E>,
) {
    let texts: Vec<&str> = batch.iter().flat_map(|job| &job.texts).map(String::as_str).collect();
    let mut results = match catch_unwind(AssertUnwindSafe(|| work(&texts, &Awaited(&batch)))) {
        Ok(Ok(results)) => results.into_iter(),
        Ok(Err(_)) if Awaited(&batch).is_abandoned() => return,
        Ok(Err(error)) => return note(format!("error: {error}")),
        Err(_) => return,
    };
    for job in batch {
        // The client may have left meanwhile.
        let _ = job.reply.send(results.by_ref().take(job.texts.len()).collect());
    }
}
