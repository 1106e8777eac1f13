//! A schema that is no event on its own side, but may be one on the other.

use std::sync::{Arc, LazyLock};

use super::{Contract, Standing};

type LazyContract = Box<dyn FnOnce() -> Arc<Contract> + Send>;

#[derive(Debug, Clone)]
pub enum NonEvent {
    Made(Arc<Contract>),
    /// A large API has many times more of these than events, and few changes ask for them.
    Deferred(Arc<LazyLock<Arc<Contract>, LazyContract>>),
}

impl NonEvent {
    /// Only for a formal contract without a key, since keys are reduced to their fields as a side is read.
    pub fn deferred(make: impl FnOnce() -> Contract + Send + 'static) -> Self {
        let make: LazyContract = Box::new(|| Arc::new(Contract { standing: Standing::Other, ..make() }));
        Self::Deferred(Arc::new(LazyLock::new(make)))
    }

    pub fn contract(&self) -> &Arc<Contract> {
        match self {
            Self::Made(contract) => contract,
            Self::Deferred(contract) => contract,
        }
    }

    pub fn if_made(&mut self) -> Option<&mut Arc<Contract>> {
        if let Self::Made(contract) = self { Some(contract) } else { None }
    }
}

impl From<Contract> for NonEvent {
    fn from(contract: Contract) -> Self {
        Self::Made(Arc::new(Contract { standing: Standing::Other, ..contract }))
    }
}
