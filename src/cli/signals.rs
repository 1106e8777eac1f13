//! Keeps signals from ending the program at a bad moment. Handlers belong to the whole process, which may run several
//! commands, so all of them are registered here.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{SigId, flag, low_level};

/// A terminal that is closed.
#[cfg(unix)]
const HANG_UP: &[i32] = &[signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const HANG_UP: &[i32] = &[];

/// Once it is dropped, its signals end the program again.
pub struct Hold {
    are_fatal: Arc<AtomicBool>,
}

impl Hold {
    /// Ignores Ctrl-C, a request to end, and a terminal that is closed.
    pub fn all() -> io::Result<Self> {
        Self::on(&[TERM_SIGNALS, HANG_UP].concat(), false)
    }

    /// The first Ctrl-C or request to end is only noted. Any later one ends the program.
    pub fn first() -> io::Result<Self> {
        Self::on(TERM_SIGNALS, true)
    }

    /// Whether that first signal has come.
    pub fn is_interrupted(&self) -> bool {
        self.are_fatal.load(Ordering::SeqCst)
    }

    fn on(signals: &[i32], holds_only_one: bool) -> io::Result<Self> {
        // A signal with no handler left is ignored, so those of a hold stay until the next hold replaces them.
        static HANDLERS: Mutex<BTreeMap<i32, Vec<SigId>>> = Mutex::new(BTreeMap::new());
        let mut handlers = HANDLERS.lock().unwrap_or_else(PoisonError::into_inner);
        let hold = Self { are_fatal: Arc::default() };
        for &signal in signals {
            let mut own = vec![flag::register_conditional_default(signal, Arc::clone(&hold.are_fatal))?];
            if holds_only_one {
                own.push(flag::register(signal, Arc::clone(&hold.are_fatal))?);
            }
            for earlier in handlers.insert(signal, own).into_iter().flatten() {
                low_level::unregister(earlier);
            }
        }
        Ok(hold)
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.are_fatal.store(true, Ordering::SeqCst);
    }
}
