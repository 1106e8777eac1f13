//! How readily work is skipped. The tests hold the three to one report.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Everything is read and compared.
    Exhaustive,
    /// A shortcut is taken where it saves time.
    Usual,
    /// It is taken wherever it is allowed, in the smallest repository too.
    Least,
}

impl Effort {
    pub fn from_environment() -> Self {
        match std::env::var_os("EVCOMPAT_EXHAUSTIVE") {
            None => Self::Usual,
            Some(value) if value == "0" => Self::Least,
            Some(_) => Self::Exhaustive,
        }
    }
}
