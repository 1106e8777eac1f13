//! Which files a run needs, and which format reads each. Cost follows the change: `untouched` sees that a change can
//! matter to no contract, and `spared` leaves out the files that it cannot reach.

mod code;
mod effort;
mod facts;
mod last_read;
mod left_out;
mod readers;
mod source_code;
mod spared;
mod untouched;

pub use code::{CodeSide, NamesInCode, add_code, load_code, reads_code};
pub use effort::Effort;
pub use facts::Facts;
pub use last_read::LastRead;
pub use readers::{Formats, Skim};
pub use source_code::SourceCode;
pub use spared::Spared;
pub use untouched::touches_no_contract;

/// For each thread that reads contracts. Nesting is limited, and the deepest allowed fits into this. Only the part that
/// is used takes memory.
pub const STACK_SIZE: usize = 32 << 20;
