//! Takes the inputs of libFuzzer, and hands them to the target that `FUZZ_TARGET` names. It runs in the project's root.

#![no_main]

use std::sync::LazyLock;

use evcompat::fuzzing::{self, FuzzedContracts};

const FOLDERS: [&str; 4] = ["fuzz/contracts", "examples/contracts", "examples/kafka", "examples/nats"];

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET"));
static POOL: LazyLock<rayon::ThreadPool> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(32 << 20).build().unwrap());

thread_local! {
    static CONTRACTS: [FuzzedContracts; 4] = FOLDERS.map(|folder| FuzzedContracts::read(folder.as_ref()));
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| POOL.install(|| run(input)));

fn run(input: &[u8]) {
    match TARGET.as_str() {
        "capture" => CONTRACTS.with(|all| all.iter().for_each(|contracts| contracts.capture(input))),
        "payload" => CONTRACTS.with(|all| all[0].payload(input)),
        // The old and the new text of one file, with a NUL between them.
        extension => {
            let mut sides = input.splitn(2, |byte| *byte == 0);
            let old = sides.next().unwrap_or_default();
            fuzzing::change(&format!("events.{extension}"), old, sides.next().unwrap_or(old));
        }
    }
}
