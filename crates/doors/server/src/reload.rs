//! Takes up the model in the served folder whenever that changes.
//!
//! The folder is polled. Windows has no signal to send, and notices of changes follow a folder
//! that was renamed away, and miss links and network drives.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use bronca_stage::note;

use crate::health;
use crate::service::{Current, Service, Setting};

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
/// A failure may pass with no change in the folder, as when memory or the network was lacking.
const BETWEEN_ATTEMPTS: Duration = Duration::from_secs(30);

/// Starts the service, and for a model in a folder a thread that keeps it up to date.
pub fn start(setting: Setting) -> Result<Current> {
    let folder = setting.source.place.folder().cloned();
    // Taken before loading, so that a change meanwhile is not missed.
    let served = folder.as_deref().and_then(Listing::of);
    let current = Current::new(Service::start(setting.clone(), 1)?);
    if let Some(folder) = folder {
        let watcher = Watcher { folder, setting, current: current.clone(), served, failed: None };
        thread::Builder::new().name("reload".into()).spawn(|| watcher.run())?;
    }
    Ok(current)
}

/// The real place, size and time of each file. No file is opened, which on Windows would keep the
/// folder from being replaced.
#[derive(Clone, PartialEq)]
struct Listing(Vec<(PathBuf, u64, SystemTime)>);

impl Listing {
    /// `None` while there is no folder, as between the two renames that replace one.
    fn of(folder: &Path) -> Option<Self> {
        let describe = |entry: io::Result<fs::DirEntry>| {
            let path = entry?.path();
            let file = fs::symlink_metadata(&path)?;
            Ok((path, file.len(), file.modified()?))
        };
        let entries = bronca_platform::real_path(folder).and_then(fs::read_dir).ok()?;
        let mut files = entries.map(describe).collect::<io::Result<Vec<_>>>().ok()?;
        files.sort();
        Some(Self(files))
    }
}

struct Watcher {
    folder: PathBuf,
    setting: Setting,
    current: Current,
    served: Option<Listing>,
    /// What could not be loaded, and when it was last tried.
    failed: Option<(Listing, Instant)>,
}

impl Watcher {
    fn run(mut self) {
        let mut last_seen = None;
        loop {
            thread::sleep(BETWEEN_LOOKS);
            let seen = Listing::of(&self.folder);
            // A folder that is still being copied differs from one look to the next.
            if let Some(listing) = &seen
                && seen == last_seen
                && seen != self.served
            {
                self.take_up(listing);
            }
            last_seen = seen;
        }
    }

    fn take_up(&mut self, listing: &Listing) {
        let last_attempt = self.failed.as_ref().filter(|(failed, _)| failed == listing);
        if last_attempt.is_some_and(|(_, at)| at.elapsed() < BETWEEN_ATTEMPTS) {
            return;
        }
        let (is_news, folder) = (last_attempt.is_none(), self.folder.display());
        match self.load() {
            Ok(service) => {
                let heads = service.model.task().heads().join(", ");
                self.current.set(service);
                (self.served, self.failed) = (Some(listing.clone()), None);
                note(format!("now serving the new model in {folder}, which tells {heads}"));
            }
            Err(error) => {
                self.failed = Some((listing.clone(), Instant::now()));
                if is_news {
                    note(format!(
                        "warning: {folder} changed, but the earlier model stays: {error:#}"
                    ));
                }
            }
        }
    }

    fn load(&self) -> Result<Service> {
        let service = Service::start(self.setting.clone(), self.current.get().generation + 1)?;
        health::probe(&service.model)?;
        Ok(service)
    }
}
