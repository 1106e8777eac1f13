//! An input is the old and the new text of one file, with a NUL between them. `FUZZ_FILE` is the file's path.

#![no_main]

use std::sync::LazyLock;

static PATH: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_FILE").expect("FUZZ_FILE, such as a.proto"));
static POOL: LazyLock<rayon::ThreadPool> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(32 << 20).build().unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (old, new) = input.iter().position(|byte| *byte == 0).map_or((input, input), |at| (&input[..at], &input[at + 1..]));
    POOL.install(|| evcompat::fuzz(&PATH, old, new));
});
