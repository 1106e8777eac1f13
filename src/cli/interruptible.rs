//! Input that Ctrl-C ends, even while nothing arrives.

use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::signals::Hold;

const CHUNK_SIZE: usize = 64 << 10;
const LONGEST_WAIT: Duration = Duration::from_millis(50);

/// The system resumes a read after a signal, so another thread does the waiting.
pub fn until_interrupted(hold: &Hold, mut input: impl Read + Send + 'static) -> impl Read {
    let (sender, chunks) = mpsc::sync_channel(1);
    std::thread::spawn(move || {
        let mut buffer = vec![0; CHUNK_SIZE];
        loop {
            let chunk = match input.read(&mut buffer) {
                Ok(0) => return,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                read => read.map(|length| buffer[..length].to_vec()),
            };
            if sender.send(chunk).is_err() {
                return;
            }
        }
    });
    Input { hold, chunks, chunk: Cursor::default() }
}

struct Input<'i> {
    hold: &'i Hold,
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.position() == self.chunk.get_ref().len() as u64 {
            if self.hold.is_interrupted() {
                return Err(io::Error::other("interrupted"));
            }
            match self.chunks.recv_timeout(LONGEST_WAIT) {
                Ok(chunk) => self.chunk = Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.chunk.read(buffer)
    }
}
