#!/bin/sh
# Fuzzes one target with libFuzzer, starting from the test data. It needs Rust, a C++ compiler and Python 3.11.
# Usage: fuzz/run.sh TARGET [SECONDS [OPTION OF LIBFUZZER]...]
#   proto, md, yaml, json, avsc, avdl   the reader, comparer, repair and outputs for that kind of file
#   cs, java, kt, go, ts, js, py, rs    the same for source code, from its front end to the JSON that is written
#   capture                             the readers of captures, and all of `validate` behind them
#   payload                             the decoders of protobuf, Avro and JSON payloads
set -eu
cd "$(dirname "$0")/.."
target=$1 seconds=${2:-600}
shift $(($# > 1 ? 2 : 1))
built=${CARGO_TARGET_DIR:-fuzz/target}

cp fuzz/manifest.toml fuzz/Cargo.toml
cp Cargo.lock fuzz/Cargo.lock
RUSTC_WRAPPER=$PWD/fuzz/instrument.sh cargo build --release --manifest-path fuzz/Cargo.toml

mkdir -p "fuzz/corpus/$target" fuzz/artifacts
python3 fuzz/seeds.py "$target" "fuzz/corpus/$target"
FUZZ_TARGET=$target "$built/release/evcompat-fuzz" "fuzz/corpus/$target" -max_total_time="$seconds" -timeout=20 \
  -max_len=8192 -artifact_prefix="fuzz/artifacts/$target-" -print_final_stats=1 "$@"
