//! Whether a connection is of use: a request of it is being handled, or an answer is flowing.
//!
//! Bytes that only arrive do not count, or a head sent a byte at a time would keep it open.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, ready};
use std::time::Instant;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

/// Since when it has been idle, if it is.
pub struct Activity(Mutex<Option<Instant>>);

impl Activity {
    pub fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::new(Some(Instant::now()))))
    }

    fn state(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.lock().expect("no holder panics")
    }

    pub fn idle_since(&self) -> Option<Instant> {
        *self.state()
    }

    pub async fn during<T>(self: Arc<Self>, request: impl Future<Output = T>) -> T {
        *self.state() = None;
        let answer = request.await;
        *self.state() = Some(Instant::now());
        answer
    }
}

/// A stream that tells its activity of each write.
pub struct Watched {
    pub stream: TcpStream,
    pub activity: Arc<Activity>,
}

type Polled<T> = Poll<io::Result<T>>;

impl AsyncRead for Watched {
    fn poll_read(mut self: Pin<&mut Self>, task: &mut Context, buffer: &mut ReadBuf) -> Polled<()> {
        Pin::new(&mut self.stream).poll_read(task, buffer)
    }
}

impl AsyncWrite for Watched {
    fn poll_write(self: Pin<&mut Self>, task: &mut Context, bytes: &[u8]) -> Polled<usize> {
        self.poll_write_vectored(task, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        parts: &[IoSlice],
    ) -> Polled<usize> {
        let written = ready!(Pin::new(&mut self.stream).poll_write_vectored(task, parts));
        if let Some(since) = &mut *self.activity.state() {
            *since = Instant::now();
        }
        Poll::Ready(written)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context) -> Polled<()> {
        Pin::new(&mut self.stream).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context) -> Polled<()> {
        Pin::new(&mut self.stream).poll_shutdown(task)
    }
}
