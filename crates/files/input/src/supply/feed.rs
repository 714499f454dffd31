//! Bytes that a thread of their own reads ahead, so that a reader can take just what has come.

use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

/// What a pipe holds.
const PIECE_BYTES: usize = 64 << 10;
const PIECES_AHEAD: usize = 32;
/// How long the first bytes wait for more by which to judge their layout.
const PATIENCE: Duration = Duration::from_millis(10);

type Piece = io::Result<Vec<u8>>;

pub struct Feed {
    pieces: Receiver<Piece>,
    current: Cursor<Vec<u8>>,
}

impl Feed {
    /// The thread ends with its next piece once the feed is dropped.
    pub fn of(produce: impl FnOnce(&SyncSender<Piece>) -> io::Result<()> + Send + 'static) -> Self {
        let (sender, pieces) = sync_channel(PIECES_AHEAD);
        std::thread::spawn(move || produce(&sender).or_else(|error| sender.send(Err(error))));
        Self { pieces, current: Cursor::default() }
    }

    pub fn pump(stream: &mut impl Read, sender: &SyncSender<Piece>) -> io::Result<()> {
        let mut buffer = vec![0; PIECE_BYTES];
        loop {
            match stream.read(&mut buffer) {
                Ok(0) => return Ok(()),
                Ok(count) if sender.send(Ok(buffer[..count].to_vec())).is_err() => return Ok(()),
                Err(error) if error.kind() != ErrorKind::Interrupted => return Err(error),
                _ => {}
            }
        }
    }

    /// At least a line or `least` bytes, and about `most` if they come soon. Also whether that is all.
    pub fn head(&mut self, least: usize, most: usize) -> io::Result<(Vec<u8>, bool)> {
        let mut head = Vec::new();
        while head.len() < least && !head.contains(&b'\n') {
            let Ok(piece) = self.pieces.recv() else { return Ok((head, true)) };
            head.extend(piece?);
        }
        let deadline = Instant::now() + PATIENCE;
        while head.len() < most {
            match self.pieces.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(piece) => head.extend(piece?),
                Err(cause) => return Ok((head, cause == RecvTimeoutError::Disconnected)),
            }
        }
        Ok((head, false))
    }
}

impl Read for Feed {
    /// Waits only while it has nothing to give.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = self.current.read(buffer)?;
        while filled < buffer.len() {
            let next =
                if filled == 0 { self.pieces.recv().ok() } else { self.pieces.try_recv().ok() };
            let Some(piece) = next else { break };
            self.current = Cursor::new(piece?);
            filled += self.current.read(&mut buffer[filled..])?;
        }
        Ok(filled)
    }
}
