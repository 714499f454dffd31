//! Accepts connections until told to stop, then lets the requests in flight finish.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use bronca_stage::note;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Notify;

/// How long a connection may go without a whole request head. `axum::serve` has no such limit.
const IDLE: Duration = Duration::from_secs(75);
const HEAD_BYTES: usize = 32 << 10;

/// Ends at the first Ctrl-C or SIGTERM. A second one ends the process.
pub fn stop_signal() -> impl Future<Output = ()> {
    let interrupted = Arc::new(Notify::new());
    let notify = Arc::clone(&interrupted);
    bronca_stage::on_interrupt(move || notify.notify_one());
    async move { interrupted.notified().await }
}

pub async fn serve(
    mut listener: TcpListener,
    routes: Router,
    stop: impl Future<Output = ()>,
    longest_request: Duration,
) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE).max_header_size(HEAD_BYTES);
    let open = GracefulShutdown::new();
    let mut stop = pin!(stop);
    loop {
        let (stream, _) = tokio::select! {
            // axum's `accept` waits out a lack of file descriptors.
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => break,
        };
        // Without it answers only come later.
        let _ = stream.set_nodelay(true);
        let routes = TowerToHyperService::new(routes.clone());
        tokio::spawn(open.watch(http.serve_connection(TokioIo::new(stream), routes)));
    }

    drop(listener);
    note("stopping once the requests in flight have finished");
    if tokio::time::timeout(longest_request, open.shutdown()).await.is_err() {
        note("closed connections that never finished");
    }
}
