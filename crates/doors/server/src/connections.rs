//! Accepts connections until told to stop, keeps their number bounded, and closes those that idle.

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, mem};

use axum::Router;
use bronca_stage::note;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{interval, sleep};

use crate::activity::{Activity, Watched};
use crate::limits::{Limits, PATIENCE_WHEN_STOPPING};

const HEAD_BYTES: usize = 32 << 10;
/// How often idle connections are looked for.
const SWEEP: Duration = Duration::from_millis(250);
/// Left for uploads and the model, once connections have used up the process's files.
const SPARE_FILES: usize = 16;
const BETWEEN_WARNINGS: Duration = Duration::from_secs(60);

/// Turns true at the first Ctrl-C or SIGTERM. A second one ends the process.
#[derive(Clone, Default)]
pub struct Stopping(watch::Sender<bool>);

impl Stopping {
    /// Until this is called, as while a model downloads, the first one ends the process.
    pub fn begin_on_interrupt(&self) {
        let sender = self.0.clone();
        bronca_stage::on_interrupt(move || _ = sender.send_replace(true));
    }

    pub async fn begun(&self) {
        // It fails only without a sender, and this is one.
        let _ = self.0.subscribe().wait_for(|&has_begun| has_begun).await;
    }
}

pub async fn serve(listener: TcpListener, routes: Router, stopping: Stopping, limits: Limits) {
    let graceful = GracefulShutdown::new();
    let mut open =
        Connections { all: Vec::new(), most: limits.max_connections.get(), warned: None };
    let (mut sweeps, mut stop) = (interval(SWEEP), pin!(stopping.begun()));
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) if open.make_room().await => open.add(stream, &routes, &graceful),
                Ok(_) => {}
                Err(error) => open.recover_from(error).await,
            },
            _ = sweeps.tick() => open.close_idle(limits.idle_timeout),
            () = &mut stop => break,
        }
    }

    drop(listener);
    note("stopping once the requests in flight have finished");
    let mut drained = pin!(tokio::time::timeout(limits.file_time(), graceful.shutdown()));
    loop {
        tokio::select! {
            drained = &mut drained => {
                return drained.unwrap_or_else(|_| note("closed connections that never finished"));
            }
            _ = sweeps.tick() => open.close_idle(PATIENCE_WHEN_STOPPING),
        }
    }
}

struct Connections {
    all: Vec<(JoinHandle<hyper::Result<()>>, Arc<Activity>)>,
    most: usize,
    warned: Option<Instant>,
}

impl Connections {
    fn add(&mut self, stream: TcpStream, routes: &Router, graceful: &GracefulShutdown) {
        // Without it answers only come later.
        let _ = stream.set_nodelay(true);
        let activity = Activity::new();
        let (routes, used) = (TowerToHyperService::new(routes.clone()), Arc::clone(&activity));
        let service = service_fn(move |request| Arc::clone(&used).during(routes.call(request)));
        let stream = TokioIo::new(Watched { stream, activity: Arc::clone(&activity) });
        let connection =
            http1::Builder::new().max_header_size(HEAD_BYTES).serve_connection(stream, service);
        self.all.push((tokio::spawn(graceful.watch(connection)), activity));
    }

    fn forget_closed(&mut self) {
        self.all.retain(|(task, _)| !task.is_finished());
    }

    fn close_idle(&mut self, patience: Duration) {
        self.forget_closed();
        for (task, activity) in &self.all {
            if activity.idle_since().is_some_and(|since| since.elapsed() > patience) {
                task.abort();
            }
        }
    }

    /// Closes those that have idled longest, so that none can keep a newcomer out. False if all
    /// are at work.
    async fn make_room(&mut self) -> bool {
        if self.all.len() >= self.most {
            self.forget_closed();
        }
        while self.all.len() >= self.most {
            self.warn(format!("{} connections are open: closing the idlest", self.most));
            let idle = self.all.iter().zip(0..).filter_map(|((_, activity), place)| {
                activity.idle_since().map(|since| (since, place))
            });
            let Some((_, idlest)) = idle.min() else { return false };
            let (task, _) = self.all.swap_remove(idlest);
            task.abort();
            // Its file is free once it has ended.
            let _ = task.await;
        }
        true
    }

    async fn recover_from(&mut self, error: io::Error) {
        if bronca_platform::is_out_of_files(&error) {
            self.forget_closed();
            let most = self.all.len().saturating_sub(SPARE_FILES).max(SPARE_FILES).min(self.most);
            if mem::replace(&mut self.most, most) != most {
                note(format!(
                    "warning: out of open files, so only {most} connections are kept from now on: \
                     raise `ulimit -n`"
                ));
                self.make_room().await;
                return;
            }
        }
        if error.kind() != io::ErrorKind::ConnectionAborted {
            self.warn(format!("cannot accept a connection: {error}"));
            sleep(SWEEP).await;
        }
    }

    fn warn(&mut self, message: String) {
        if self.warned.is_none_or(|warned| warned.elapsed() > BETWEEN_WARNINGS) {
            self.warned = Some(Instant::now());
            note(format!("warning: {message}"));
        }
    }
}
