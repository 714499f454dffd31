//! Keeps long work off the threads that answer requests.

use std::path::Path;

use tokio::sync::oneshot;

use crate::refusal::Refusal;

/// False once the request has timed out, or its client has left.
pub type IsAwaited<'a> = &'a (dyn Fn() -> bool + Sync);

pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce(IsAwaited) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let (reply, replied) = oneshot::channel();
    tokio::task::spawn_blocking(move || {
        let outcome = work(&|| !reply.is_closed());
        let _ = reply.send(outcome);
    });
    replied.await.map_err(|_| Refusal::internal("the file met a bug: see the server's log"))?
}

/// Runs blocking work in a folder that other users cannot read, and removes the folder.
pub async fn in_private_folder<T: Send + 'static>(
    work: impl FnOnce(&Path, IsAwaited) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    blocking(|is_awaited| {
        let folder = bronca_platform::private_folder().map_err(Refusal::internal)?;
        work(folder.path(), is_awaited)
    })
    .await
}
