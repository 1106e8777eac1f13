//! Input that Ctrl-C ends, even while nothing arrives.

use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

const CHUNK_SIZE: usize = 64 << 10;
const LONGEST_WAIT: Duration = Duration::from_millis(50);

/// While it lives, the first Ctrl-C or its like only ends the input. Any later one ends the program.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn catch() -> io::Result<Self> {
        let has_come = Arc::<AtomicBool>::default();
        for signal in signal_hook::consts::TERM_SIGNALS {
            signal_hook::flag::register_conditional_default(*signal, Arc::clone(&has_come))?;
            signal_hook::flag::register(*signal, Arc::clone(&has_come))?;
        }
        Ok(Self(has_come))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    /// The system resumes a read after a signal, so another thread does the waiting.
    pub fn ends(&self, mut input: impl Read + Send + 'static) -> impl Read {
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
        Input { interrupt: self, chunks, chunk: Cursor::default() }
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        self.0.store(true, Ordering::SeqCst);
    }
}

struct Input<'i> {
    interrupt: &'i Interrupt,
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.position() == self.chunk.get_ref().len() as u64 {
            if self.interrupt.has_come() {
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
